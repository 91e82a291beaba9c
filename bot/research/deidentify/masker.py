"""Replaces identifiers with asterisks of the same length.

The name recognisers and the patterns know only English, so any other message is masked whole.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from bot.base.text import plain
from bot.language.folders import SHIPPED
from bot.language.languages import Languages
from bot.research.deidentify.patterns import Finding, age_after, shaped
from bot.research.deidentify.recogniser import MODELS, Recogniser
from bot.research.deidentify.words import Words
from bot.research.training.terminal import Progress


class Masked(NamedTuple):
    original: str
    text: str
    findings: list[Finding]
    doubts: list[Finding]
    """Words that were left, and might be identifiers."""


class Masker:
    def __init__(self, models: Sequence[str] = MODELS) -> None:
        """`models` are folders or Hugging Face ids. The first must be cased."""
        self._recognisers = [Recogniser(source) for source in models]
        self._languages = Languages(SHIPPED)
        self._vocabulary = self._recognisers[0].tokenizer.get_vocab()

    def mask(
        self,
        texts: Sequence[str],
        roster: Iterable[str] = (),
        decisions: Mapping[str, bool] | None = None,
        progress: Progress = lambda *_: None,
    ) -> list[Masked]:
        """`decisions` are a reviewer's: whether to mask each word or phrase, wherever it stands."""
        distinct, decisions = list(dict.fromkeys(texts)), decisions or {}
        if not distinct:
            return []
        words = Words(self._vocabulary, roster)
        wanted = "|".join(re.escape(phrase) for phrase in sorted(decisions, key=len, reverse=True) if decisions[phrase])
        reviewed = re.compile(rf"(?<!\w)(?:{wanted or '(?!)'})(?!\w)", re.IGNORECASE)
        kept = {plain(phrase) for phrase, masked in decisions.items() if not masked}
        recased = [words.recase(text) for text in distinct]
        guesses = [
            recogniser.guesses(recased, partial(progress, f"Finding names, pass {number}"))
            for number, recogniser in enumerate(self._recognisers, 1)
        ]
        for text, *own in zip(distinct, *guesses, strict=True):
            words.learn(text, own)
        results = {}
        for text, *own in zip(distinct, *guesses, strict=True):
            names, doubts = words.judge(text, own)
            ages = [age for name in names if name.kind == "name" for age in age_after(text, name)]
            found = [
                finding
                for finding in (*shaped(text), *names, *ages)
                if plain(text[finding.start : finding.end]) not in kept
            ]
            found += [Finding(*match.span(), "reviewed") for match in reviewed.finditer(text)]
            if not self._languages.is_english(text):
                found = [Finding(0, len(text), "not English")]
            masked = _blank(text, found)
            doubts = [
                finding
                for finding in doubts
                if masked[finding.start] != "*" and plain(text[finding.start : finding.end]) not in kept
            ]
            results[text] = Masked(text, masked, found, doubts)
        return [results[text] for text in texts]


def _blank(text: str, findings: Iterable[Finding]) -> str:
    characters = list(text)
    for start, end, _ in findings:
        characters[start:end] = re.sub(r"\S", "*", text[start:end])
    return "".join(characters)
