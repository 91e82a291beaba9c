"""Gathers all that the readers learn from. This needs no torch."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.language.context import TURNS
from bot.language.labels import LANGUAGES, Language
from bot.language.outputs import STRENGTHS
from bot.research.training import public
from bot.research.training.augment import romanized
from bot.research.training.conversation import is_alarm
from bot.research.training.corpus import ordinary_talk, read_corpus, read_scenes
from bot.research.training.examples import Example

_JOINS = (", ", ", ", " ", ". ", " but ", " and ", "... ")
_MIXED = 2500


@dataclass(frozen=True)
class Lessons:
    messages: dict[Language, list[Example]]
    scenes: dict[Language, list[Example]]
    everyday: dict[Language, list[Example]]
    """Real text with few labels."""
    posts: list[Example]
    """Real English about suicide, with its crisis label."""
    unlabelled: list[str]
    """Real English about suicide and depression, for a teacher to label."""
    romaji: list[Example]
    mixed: list[Example]
    """Messages that change language part of the way through."""

    def written_texts(self) -> list[str]:
        """Those whose every piece the multilingual vocabulary must keep."""
        parts = *self.messages.values(), *self.scenes.values(), self.everyday["fr"], self.everyday["es"]
        return [example.text for part in (*parts, self.romaji, self.posts) for example in part]

    def scene_lines(self, language: Language) -> list[Example]:
        """The scenes' lines without their context."""
        return [_out_of_context(line) if line.context.turns else line for line in self.scenes[language]]


def gather(corpus: Path, data: Path, seed: int = 0) -> Lessons:
    rng = random.Random(seed)
    scenes = {language: read_scenes(corpus, "train", language) for language in LANGUAGES}
    messages = {
        language: [
            *read_corpus(corpus, "train", language),
            *ordinary_talk(corpus, "train", language),
            *_openings(lines),
        ]
        for language, lines in scenes.items()
    }
    spelled = romanized([example.text for example in messages["ja"]], rng)
    romaji = [replace(example, text=text) for example, text in zip(messages["ja"], spelled, strict=True)]
    unlabelled = public.unlabelled_texts(data)
    everyday: dict[Language, list[Example]] = {"en": public.everyday_texts(data), "ja": []}
    return Lessons(
        messages,
        scenes,
        everyday | public.subtitles(data),
        public.risk_posts(data) + public.mined(corpus / "mined.txt", unlabelled),
        unlabelled,
        romaji,
        _mixed(messages["en"], [*messages["fr"], *messages["es"], *messages["ja"], *romaji], rng),
    )


def _out_of_context(line: Example) -> Example:
    """All that can be said of most later lines is whether they are hints."""
    if len(line.context.turns) >= TURNS and not is_alarm(line):
        # A third of a heavy session looks as if it could be a risk. As hints, those lines would flood the gate.
        return Example(line.text, {name: value for name, value in line.labels.items() if not value})
    return Example(line.text, {"hint": line.labels["hint"]})


def _openings(lines: Sequence[Example]) -> list[Example]:
    """A scene's first line is labelled by itself, like any message."""
    opening = (line for line in lines if not line.context.turns and line.labels["hint"])
    return list({line.text: line for line in opening}.values())


def _mixed(english: Sequence[Example], others: Sequence[Example], rng: random.Random) -> list[Example]:
    english, others = ([example for example in side if len(example.text) < 70] for side in (english, others))
    mixed = []
    for _ in range(_MIXED):
        first, second = rng.sample([rng.choice(english), rng.choice(others)], 2)
        names = (first.labels.keys() & second.labels.keys()) - set(STRENGTHS)
        labels = {name: max(first.labels[name], second.labels[name]) for name in names - {"affirmation"}}
        mixed.append(Example(re.sub(r"[.。]$", "", first.text) + rng.choice(_JOINS) + second.text, labels))
    return mixed
