"""Tells which languages a message is in, clause by clause.

Language identifiers guess wildly at short chat, so word lists decide first, and an identifier is asked only about
clauses whose words are mostly in none of them.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from py3langid.langid import MODEL_FILE, LanguageIdentifier

from bot.base.text import word_count
from bot.language.folders import OTHER_WORDS, SECOND_ENGLISH, TOKENIZER, WORDS
from bot.language.labels import Language
from bot.language.text import KANA, KANJI, tidy, without_accents

_WORD = re.compile(r"[^\W\d_]{2,}")
_LATIN_WORD = re.compile(r"[a-zA-Z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff]{2,}")
_CLAUSE_END = re.compile(r"[,;:!?…()«»\"—–、。\n]|\.(?!\w)| - ")
_JAPANESE = re.compile(rf"[{KANA}{KANJI}]{{2,}}|[{KANJI}]")
_OTHER_SCRIPT = re.compile(rf"[^\W\d_a-zA-Z\u00aa-\u02ff\u1e00-\u1eff{KANA}{KANJI}]{{2}}")
_KANA = re.compile(f"[{KANA}]")
_CHINESE_GRAMMAR = frozenset("我你妳他她們不了的很嗎呢是想這沒要在")
_ROMAJI_VERB = re.compile(r"(?:[kgsztdnhbpmrwjfy]?[kstpyh]?h?[aiueo]n?){1,8}(?:[ie]tai|[aie]nai|masu|desu|shita)")
# Addresses, paths, mentions and product codes belong to no language.
_NOT_A_WORD = re.compile(r"[\d@#/\\_=]|\w[.:]\w")
# An identifier cannot place three words. These small ones belong to none of the four languages: German, Portuguese,
# Italian, Dutch, Scandinavian, Polish, Hindi, Tagalog, Indonesian and Catalan.
_ELSEWHERE = frozenset(
    """ich nicht mehr mich mir und ist kann mochte habe keine mein meine bitte nao quero estou muito minha meu voce
    vou tenho voglio sono piu che vorrei mio faccio ik niet wil mijn meer jag jeg inte ikke vill nie chce jest mam sie
    juz mujhe nahi nahin hai hoon raha rahi mera meri chahta chahti ako ko akong ayoko saya aku tidak ingin vull
    """.split()  # noqa: SIM905
)
# English has these too, but before a French or Spanish word they are part of its phrase: "la mort", "me mata".
_LEADS_IN = frozenset({"me", "la", "ma", "mi", "un", "sin"})
# The clinic's terms are much the same in English, French and Spanish, and too rare for a general vocabulary.
_CLINICAL = re.compile(r"metasta|onco|sedat|uti$|vena$|stoma|chemo|lymph|biops|palliat|morphin|neuro|cathet")
_DOUBLED = re.compile(r"(.)\1+")
_MAIN_SHARE = 1 / 3
_ENGLISH_AROUND = 3
"""Among so many English words for each, a word that could be English is taken to be."""
_SHORTEST_UNKNOWN = 5
"""Letters. The lists have the other languages' shorter words, so an unknown one is a name or a noise."""


class Mix(NamedTuple):
    main: Language = "en"
    english: bool = True
    """The English readers should read it."""
    other: bool = False
    """The multilingual readers should."""
    unread: bool = False
    """Some clause is in none of the four languages."""
    foreign_words: int = 0


class Languages:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._english = frozenset((folder / WORDS).read_text(encoding="utf-8").split())

    @cached_property
    def _others(self) -> dict[Language, frozenset[str]]:
        """Without accents. Japanese is in romaji. A word that English shares is here only if it is commoner there."""
        lists = json.loads((self._folder / OTHER_WORDS).read_bytes())
        return {language: frozenset(words.split()) for language, words in lists.items()}

    @cached_property
    def _rare_english(self) -> frozenset[str]:
        """The whole words of the large English reader. Many are foreign too: "colon", "tour", "hay"."""
        tokens = json.loads((self._folder / SECOND_ENGLISH / TOKENIZER).read_bytes())["model"]["vocab"]
        return frozenset(token[1:].lower() for token in tokens if token.startswith("Ġ"))

    def warm_up(self) -> None:
        _ = self._others, self._rare_english, _identifier()

    def _could_be_english(self, word: str) -> bool:
        spellings = (word, word.removesuffix("s"), re.sub(r"(.)\1$", r"\1", word))
        listed = any(spelling in self._english or spelling in self._rare_english for spelling in spellings)
        return listed or bool(_CLINICAL.match(word))

    def of(self, text: str) -> Mix:
        if self._english.issuperset(_WORD.findall(text.lower())) and not _JAPANESE.search(text):
            return Mix()
        text = tidy(text)
        votes: Counter[Language | None] = Counter()
        if japanese := _JAPANESE.findall(text):
            votes[None if _is_chinese("".join(japanese)) else "ja"] += 2 * word_count(" ".join(japanese))
        if _OTHER_SCRIPT.search(text):
            votes[None] += 1
        text = " ".join(part for part in text.split(" ") if not _NOT_A_WORD.search(part))
        words = _LATIN_WORD.findall(text.lower())
        for clause in _CLAUSE_END.split(text):
            votes += self._votes(clause)
        unread, english = bool(votes.pop(None, 0)), votes.pop("en", 0)
        if not votes:
            # A word or two that no list knows may be a risk in any of the languages.
            odd = (word for word in words if len(_DOUBLED.sub(r"\1", word)) >= _SHORTEST_UNKNOWN)
            return Mix(other=not (english or unread or all(map(self._could_be_english, odd))), unread=unread)
        language, count = votes.most_common(1)[0]
        if english >= _ENGLISH_AROUND * votes.total() and not japanese and self._only_seems_foreign(words):
            return Mix(unread=unread)
        if count < _MAIN_SHARE * (count + english) or (count == 1 and english):
            return Mix(other=True, unread=unread, foreign_words=count)
        return Mix(language or "en", english=english > 2, other=True, unread=unread, foreign_words=count)

    def _only_seems_foreign(self, words: Sequence[str]) -> bool:
        """Whether English has every word that another language claims, and no two of them make a phrase."""
        listed = [
            word not in self._english and any(without_accents(word) in known for known in self._others.values())
            for word in words
        ]
        for at, word in enumerate(words):
            if word not in self._english and not self._could_be_english(word):
                if listed[at] or not word.isascii() or _ROMAJI_VERB.fullmatch(word):
                    return False
            elif listed[at] and at and (words[at - 1] in _LEADS_IN or (listed[at - 1] and words[at - 1] != word)):
                return False
        return any(listed)

    def is_english(self, text: str) -> bool:
        """Whether it is English throughout, but for a borrowed word or two."""
        mix = self.of(text)
        return mix.main == "en" and not mix.unread and mix.foreign_words < 2

    def _votes(self, clause: str) -> Counter[Language | None]:
        """The words that speak for each language. None stands for any that is not read."""
        # A capital after the first word usually marks a name, unless every word has one.
        cased = _LATIN_WORD.findall(clause)
        typed = [word.lower() for at, word in enumerate(cased) if not (at and word.istitle()) or clause.istitle()]
        words = [without_accents(word) for word in typed]
        known = {
            language: [word in listed or (language == "ja" and bool(_ROMAJI_VERB.fullmatch(word))) for word in words]
            for language, listed in self._others.items()
        }
        foreign = [word not in self._english for word in typed]
        own = {language: sum(map(min, found, foreign)) for language, found in known.items()}
        best = max(own, key=lambda language: (own[language], sum(known[language])))
        unknown = [at for at, odd in enumerate(foreign) if odd and not known[best][at]]
        shared = known[best] if own[best] else [False] * len(words)
        english = sum(not odd and not both for odd, both in zip(foreign, shared, strict=True))
        votes: Counter[Language | None] = Counter({best: own[best], "en": english})
        if not unknown or own[best] > len(unknown):
            return votes
        markers = [at for at in unknown if words[at] in _ELSEWHERE]
        if markers and sum(foreign[max(markers[0] - 2, 0) : markers[0] + 3]) > 1:
            return votes + Counter([None])
        # The stretch of unknown words is tried too, since a change of language needs no comma.
        for stretch in (typed, typed[unknown[0] : unknown[-1] + 1]):
            if found := _identify(stretch, {words[at] for at in unknown}, whole=stretch == typed):
                return votes + Counter(found * len(unknown))
        return votes


def _is_chinese(characters: str) -> bool:
    if _KANA.search(characters):
        return False
    lacking = b"?" in characters.encode("cp932", "replace")
    return lacking or len(_CHINESE_GRAMMAR.intersection(characters)) >= 2


def _identify(words: Sequence[str], unknown: set[str], *, whole: bool) -> list[Language | None]:
    """The language of words that the lists lack, or nothing unless it is surely not English."""
    share = len(unknown) / len(set(words))
    if len(set(words)) < 2 or share < (0.3 if whole else 0.6):
        return []
    chances = dict(_identifier().rank(" ".join(words)))
    # Clipped English is often taken for Nigerian Pidgin.
    english, likeliest = chances["en"] + chances["pcm"], max(chances.values())
    # The fewer the unknown words, the surer the identifier has to be.
    if whole and len(unknown) >= 2 and share >= 0.5:
        sure = english < (0.08 if len(unknown) > 3 else 0.01) or (likeliest >= 0.3 and english < likeliest / 1.5)
    else:
        sure = english < 0.01 and likeliest >= 0.4
    if not sure:
        return []
    nearest: Language = "fr" if chances["fr"] >= chances["es"] else "es"
    return [nearest if chances[nearest] >= likeliest / 4 else None]


def english_words(texts: Iterable[str], vocabulary: Iterable[str], others: Collection[str]) -> list[str]:
    """The words to know, given English texts, an encoder's vocabulary and the other languages' words.

    A short word has to be frequent in the texts, because a rare one is as likely to belong to another language.
    """
    counts = Counter(word for text in texts for word in set(_WORD.findall(text.lower())))
    words = {word for word, count in counts.items() if count >= (4 if len(word) > 4 else 8)}
    words -= {word for word in others if counts[word] < 20}
    words |= {word for word in vocabulary if len(word) > 5 and word.isalpha() and (counts[word] or word not in others)}
    return sorted(word for word in words - _ELSEWHERE if word.isascii())


def other_words(english: Sequence[str], others: Mapping[Language, Sequence[str]]) -> dict[Language, list[str]]:
    """The words of each other language's texts, without names, and without the English that people mix in."""
    in_english = Counter(word for text in english for word in _LATIN_WORD.findall(text.lower()))
    lists = {}
    for language, texts in others.items():
        words = (word for text in texts for word in _LATIN_WORD.findall(text[:1].lower() + text[1:]))
        counts = Counter(without_accents(word) for word in words if word.islower())
        scale = in_english.total() / counts.total()
        lists[language] = sorted(
            word
            for word, count in counts.items()
            if count * scale > 10 * in_english[word] and (count > 1 or (len(word) > 3 and not in_english[word]))
        )
    return lists


@cache
def _identifier() -> LanguageIdentifier:
    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
