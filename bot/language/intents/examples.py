"""The words and example sentences by which people address the bot, from files such as `sentences/risk.fr.toml`."""

import re
import tomllib
from collections import Counter, defaultdict
from functools import cache, cached_property
from math import log
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from bot.base.errors import InputError
from bot.base.text import UNSPACED, plain
from bot.language.labels import ENGLISH

SHIPPED = Path(__file__).with_name("sentences")
# Japanese has no spaces, so each of its characters counts as a word.
WORD = re.compile(r"[a-z]+|[^\W\d_]")
UNSEEN = log(1e-6)
FEWEST_WORDS = 10_000
"""Without this floor, a language with a handful of examples would make each of its words seem common."""
Part = Literal["staff", "member", "answer", "option"]


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid")

    words: list[str] = []
    """Typed alone, each means exactly this."""
    after: list[str] = []
    """Kinds of message after which it is likelier, each as its ref begins."""
    examples: str = ""
    """A sentence a line, with NAME for a member's name."""


FILE = TypeAdapter(dict[Part, dict[str, Entry]])


class Sentences:
    """Every language at once, since people answer in the one that comes to them."""

    def __init__(self, folders: tuple[Path, ...]) -> None:
        self.words: dict[Part, dict[str, str]] = defaultdict(dict)
        self._examples: dict[str, dict[tuple[Part, str], list[str]]] = defaultdict(lambda: defaultdict(list))
        """By language, and then by part and meaning."""
        self.answers: dict[str, set[str]] = defaultdict(set)
        """Each answer's exact words. One word, such as "ok", may answer several questions."""
        self.after: dict[str, set[str]] = defaultdict(set)
        for file in (file for folder in folders for file in sorted(folder.glob("*.toml"))):
            examples = self._examples[Path(file.stem).suffix.lstrip(".") or ENGLISH]
            for part, entries in _read(file).items():
                for meaning, entry in entries.items():
                    self.words[part] |= {plain(word): meaning for word in entry.words}
                    self.answers[meaning] |= set(map(plain, entry.words)) if part == "answer" else set()
                    for kind in entry.after:
                        self.after[kind].add(meaning)
                    examples[part, meaning] += filter(None, map(str.strip, entry.examples.splitlines()))

    @property
    def languages(self) -> list[str]:
        return sorted(self._examples, key=lambda language: language != ENGLISH)

    def examples(self, part: Part, language: str) -> dict[str, list[str]]:
        """By meaning. The encoder spans languages, so a meaning with no examples in one borrows the others'."""
        found: dict[str, list[str]] = {}
        for source in (*reversed(self.languages), language):
            found |= {meaning: own for (of, meaning), own in self._examples[source].items() if of == part and own}
        return found

    def language_of(self, text: str) -> str:
        """The language in whose examples the words of a text are likeliest."""
        words = _words(text)
        shares = self._word_shares
        return max(self.languages, key=lambda language: sum(shares[language].get(word, UNSEEN) for word in words))

    @cached_property
    def _word_shares(self) -> dict[str, dict[str, float]]:
        shares = {}
        for language, examples in self._examples.items():
            counts = Counter(_words(" ".join(text for own in examples.values() for text in own)))
            total = max(counts.total(), FEWEST_WORDS)
            shares[language] = {word: log(count / total) for word, count in counts.items()}
        return shares

    def option(self, typed: str) -> str:
        """The option that a word stands for in any language, or else the word."""
        return self.words["option"].get(plain(typed), plain(typed))

    def spaced(self, text: str) -> str:
        """Plain text, with spaces around each option that was joined to its neighbours: "資料はいらない"."""
        return self._unspaced_options.sub(r" \g<0> ", plain(text)).strip()

    @cached_property
    def _unspaced_options(self) -> re.Pattern[str]:
        words = sorted(filter(UNSPACED.search, self.words["option"]), key=len, reverse=True)
        # A single letter is part of many words, unless it follows a figure.
        return re.compile("|".join(re.escape(word) if word[1:] else rf"(?<=\d){word}" for word in words))


def _words(text: str) -> list[str]:
    return WORD.findall(plain(text.replace("NAME", " ").replace("OTHER", " ")))


@cache
def load_sentences(folders: tuple[Path, ...]) -> Sentences:
    return Sentences((SHIPPED, *folders))


def _read(file: Path) -> dict[Part, dict[str, Entry]]:
    try:
        return FILE.validate_python(tomllib.loads(file.read_text("utf-8-sig")))
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(f"{'.'.join(map(str, first['loc']))}: {first['msg']}", file) from None
    except ValueError as error:
        raise InputError(str(error), file) from None
