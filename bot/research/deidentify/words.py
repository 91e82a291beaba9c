"""Decides, word by word, what is a name, a place or an organisation."""

import re
import tomllib
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from bot.base.text import plain
from bot.research.deidentify.patterns import Finding, Kind
from bot.research.deidentify.recogniser import Guess

WORD = re.compile(r"[^\W\d_](?:[^\W_]|[\u0300-\u036f])*(?:(?<=\b[OoDd])['’][^\W\d_]{3,})?")
_LISTS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))
TITLES, CUES, INSTITUTIONS, HARMLESS = (
    frozenset(_LISTS[name].split()) for name in ("titles", "cues", "institutions", "harmless")
)
MEDICAL = frozenset(
    word for name in ("clinical", "cancers", "regimens", "cancer_drugs", "medicines") for word in _LISTS[name].split()
)
MEDICAL_ENDING = re.compile(
    r".{3}(?:mab|nib|parib|ciclib|lisib|zomib|platin|taxel|rubicin|mycin|rozole|mestane|lutamide|[ct]itabine|tecan"
    r"|poside|domide|famide|phamide|zolomide|uracil|[cb][rl][ia]stine|relin|relix|terone|dronate|dronic|grastim|statin|cycline|cillin|floxacin|bazine|phalan|limus|setron"
    r"|[aoi]sone|solone|codone|morphone|azepam|prazole|oxetine|faxine|opram|zapine|profen|(?:cin|ph|an|el|st|li)omas?"
    r"|a?emia|ectomy|ostomy|oscopy|ologist|ology|therapy|itis)$|sarcoma"
)
FAINT, POSSIBLE, LIKELY, CERTAIN = 0.01, 0.05, 0.4, 0.9
_INFLECTION = re.compile(r"(?:s|es|ed|d|ing|ly|ness|ful|less)$")
_SENTENCE_START = re.compile(r"(?:^|[.!?:…\n]|[^\w\s,;'’&/(-])[\s(]*$")
_SPOKEN_TO = re.compile(r"\s*(?:[,:!?.]|$)")
_GREETING = re.compile(
    r"(?i)(?:^|[,.!?@]|\b(?:thanks|thank you|hi|hello|hey|hugs|bye|night|welcome|sorry|same|too))\s*$"
)


@dataclass
class Word:
    start: int
    end: int
    plain: str
    ordinary: bool
    """It is usually written in lower case."""
    capital: bool
    """It has a capital that the start of a sentence, or a shout, does not explain."""
    guess: Guess
    kind: Kind | None = None


class Words:
    """`vocabulary` is a cased model's. It has a word in lower case only if people often write it so."""

    def __init__(self, vocabulary: Collection[str], roster: Iterable[str]) -> None:
        self._vocabulary = vocabulary
        names = [[plain(word) for word in WORD.findall(name)] for name in roster]
        self._roster = {word for name in names for word in name if len(word) > 1} - TITLES
        self._pairs = {pair for name in names for pair in pairwise(name)}

    def _ordinary(self, word: str) -> bool:
        stem = _INFLECTION.sub("", word)
        return word in self._vocabulary or (
            len(stem) > 3 and (stem in self._vocabulary or f"{stem}e" in self._vocabulary)
        )

    def recase(self, text: str) -> str:
        """The text as a careful typist would capitalise it, for the cased model. Its length stays the same."""

        def usual(match: re.Match[str]) -> str:
            word, lower = match[0], match[0].lower()
            if not word.isascii() or not (word.islower() or word.isupper()):
                return word
            if self._ordinary(lower):
                return lower if len(word) > 2 else word
            return word.title() if word.title() in self._vocabulary and len(word) > 2 else word

        return WORD.sub(usual, text)

    def learn(self, text: str, guesses: Sequence[dict[int, Guess]]) -> None:
        """Adds the plain names in `text` to the roster, so that they are also masked where the models miss them."""
        for word in self._split(text, guesses):
            if word.capital and word.guess.chance > CERTAIN and not word.ordinary and not _safe(word.plain):
                self._roster.add(word.plain)

    def judge(self, text: str, guesses: Sequence[dict[int, Guess]]) -> tuple[list[Finding], list[Finding]]:
        """What to mask, and what was left but deserves a look."""
        words = list(self._split(text, guesses))
        for before, word in zip([None, *words], words, strict=False):
            word.kind = self._kind(text, word, before if before and _adjacent(text, before, word) else None)
        for first, second in pairwise(words):
            if _adjacent(text, first, second) and (first.plain, second.plain) in self._pairs:
                first.kind = second.kind = "name"
        # A name runs on: "Sue Bell", "Toronto General".
        for pairs in (pairwise(words), pairwise(words[::-1])):
            for known, word in pairs:
                if known.kind and not word.kind and _adjacent(text, known, word) and self._continues(known, word):
                    word.kind = known.kind
        doubtful = [
            word
            for word in words
            if not word.kind
            and not _safe(word.plain)
            and (word.capital or word.plain in self._roster or word.guess.chance > (LIKELY if word.ordinary else FAINT))
        ]
        return (
            [Finding(word.start, word.end, word.kind) for word in words if word.kind],
            [Finding(word.start, word.end, word.guess.kind) for word in doubtful],
        )

    def _split(self, text: str, guesses: Sequence[dict[int, Guess]]) -> Iterator[Word]:
        for match in WORD.finditer(text):
            start, end = match.span()
            if text[max(0, start - 1) : start] in ("'", "’") and text[max(0, start - 2) : start - 1].isalpha():
                continue  # The end of "Joy's" or "we'll".
            bare = plain(match[0])
            capital = match[0][0].isupper() and not match[0].isupper()
            capital = capital and not _SENTENCE_START.search(text[max(0, start - 8) : start])
            own = (by_start[start] for by_start in guesses if start in by_start)
            guess = max(own, key=lambda found: found.chance, default=Guess("name", 0))
            yield Word(start, end, bare, self._ordinary(bare), capital, guess)

    def _kind(self, text: str, word: Word, before: Word | None) -> Kind | None:
        chance, previous = word.guess.chance, before.plain if before else ""
        if word.plain in self._roster or (word.plain[-1:] == "s" and word.plain[:-1] in self._roster):
            spoken_to = _SPOKEN_TO.match(text, word.end) and _GREETING.search(
                text[max(0, word.start - 12) : word.start]
            )
            if not word.ordinary or word.capital or chance > POSSIBLE or spoken_to:
                return "name"
        if previous in TITLES and (not word.ordinary or text[word.start].isupper() or chance > POSSIBLE):
            return None if word.plain in HARMLESS else "name"
        if _safe(word.plain) or len(word.plain) < (2 if text[word.start].isupper() else 3):
            return None
        if previous in CUES and (word.capital or chance > POSSIBLE):
            return "name"
        if (
            word.plain in CUES
            or word.plain == "cancer"
            or (word.plain in INSTITUTIONS and not word.capital and chance < CERTAIN)
        ):
            return None
        if word.ordinary:
            return word.guess.kind if chance > (LIKELY if word.capital else CERTAIN) else None
        return word.guess.kind if word.capital or chance > LIKELY else None

    def _continues(self, known: Word, word: Word) -> bool:
        if _safe(word.plain):
            return word.capital and word.guess.chance > CERTAIN and word.plain in HARMLESS
        return (
            word.capital
            or (
                word.guess.chance > LIKELY
                and word.plain not in CUES
                and (known.kind != "name" or word.start > known.start)
            )
            or (not word.ordinary and len(word.plain) > 3 and word.guess.chance > POSSIBLE)
            or (known.kind != "name" and word.plain in INSTITUTIONS and word.guess.chance > POSSIBLE)
        )


def _safe(word: str) -> bool:
    return (
        word in HARMLESS
        or word in TITLES
        or word in MEDICAL
        or word.removesuffix("s") in MEDICAL
        or bool(MEDICAL_ENDING.search(word))
    )


def _adjacent(text: str, one: Word, other: Word) -> bool:
    first, second = sorted((one, other), key=lambda word: word.start)
    gap = text[first.end : second.start]
    return gap in (" ", "-") or (gap in (".", ". ") and first.plain in (*TITLES, "st"))
