"""People's words inside the bot's messages, and the loose matching of what they type."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

# Control characters and direction overrides, which could disguise a line or drive a terminal.
HIDDEN = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
# Variation selectors, keycaps and skin tones: the same emoji comes with and without them.
DECORATION = re.compile("[\ufe0e\ufe0f\u20e3\U0001f3fb-\U0001f3ff]")
UNSPACED_LETTERS = "\u0e00-\u0eff\u1100-\u11ff\u3005\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uff66-\uff9f"
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}]+")
"""Scripts in which a word is joined to the words around it."""
LETTERS_A_WORD = 2.5


def inline(text: str, limit: int = 600) -> str:
    """Someone's words on one line, so that they cannot pass for the bot's own, and unable to ping a room."""
    text = " ".join(HIDDEN.sub(" ", text).split())
    text = re.sub("(?i)@(?=room)", "@\u2060", text)
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def without_quotation(body: str) -> str:
    """A Matrix reply without the quoted lines that older clients put before it."""
    return re.sub(r"\A> (?:\* )?<@.*(?:\n>.*)*\n*", "", body)


def plain(text: str) -> str:
    """A typed word without its case, accents or the punctuation around it."""
    bare = unicodedata.normalize("NFKD", DECORATION.sub("", text).casefold())
    if not bare.isascii():
        bare = "".join(letter for letter in bare if not unicodedata.combining(letter))
    return " ".join(bare.split()).strip(" .,!?:;'\"`()/@“”’。、「」«»¿¡")


def asks(text: str) -> bool:
    """Whether it has a question mark, of either width."""
    return "?" in text or "\uff1f" in text


def word_count(text: str) -> int:
    """An estimate, where words are written without spaces."""
    if text.isascii() or not UNSPACED.search(text):
        return len(text.split())
    return sum(max(1, round(len("".join(UNSPACED.findall(word))) / LETTERS_A_WORD)) for word in text.split())


def closest(word: str, known: Iterable[str]) -> list[str]:
    """The known words that `word` is, or could be a slip for. A slip keeps its first letter."""
    known = list(known)
    if word in known:
        return [word]
    alike = [other for other in known if other[:1] == word[:1] and len(other) > 2]
    swapped = [other for other in alike if sorted(other) == sorted(word)]
    return swapped or difflib.get_close_matches(word, alike, cutoff=0.75)


def choice_in(text: str, choices: Sequence[str]) -> int | None:
    """Which choice a short answer picks: by its words, its emoji or its number. A sentence picks none."""
    answer = plain(text[:200])
    labels = [plain(choice) for choice in choices]
    for n, label in enumerate(labels):
        mark, _, words = label.partition(" ")
        if answer == label or (words and not mark.isalpha() and answer in (mark, words, mark * 2, mark * 3)):
            return n
    numbered = any(label[:1].isdigit() for label in labels)
    for n, label in enumerate(labels):
        if not numbered and answer in (f"{n + 1}", f"{n + 1} {label}", f"{n + 1} {label.partition(' ')[2]}"):
            return n
    return None
