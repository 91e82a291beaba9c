"""How a model is made: two large second readers learn the labels, and two small first readers imitate them."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import torch

from bot.language.labels import OTHER_LANGUAGES, Language
from bot.language.outputs import INDEX
from bot.research.training import adapter, export
from bot.research.training.augment import remix, run_ons
from bot.research.training.conversation import Conversations, is_alarm
from bot.research.training.encoder import Encoder
from bot.research.training.examples import Example
from bot.research.training.fit import Schedule, fit
from bot.research.training.lessons import Lessons
from bot.research.training.terminal import Progress

Source = tuple[Sequence[Example], int]
"""Examples, and how many of them go into an epoch."""

ENGLISH: tuple[Language, ...] = ("en",)
REMIXES, RUN_ONS, ROMAJI_REMIXES = 100_000, 15_000, 15_000


@dataclass(frozen=True)
class Recipe:
    lessons: Lessons
    progress: Progress
    seed: int = 0
    epochs: int | None = None
    """For the English first reader."""

    def _fit(self, encoder: Encoder, sources: list[Source], schedule: Schedule, stage: str) -> None:
        torch.manual_seed(self.seed)
        fit(encoder, sources, replace(schedule, seed=self.seed), self.progress, stage)

    def train_second(self, encoder: Encoder, rows: Sequence[int], out: Path, *, multilingual: bool) -> None:
        """Writes an adapter to `out`, and leaves `encoder` ready to teach."""
        lessons = self.lessons
        sources: list[Source] = [(lessons.posts, len(lessons.posts))]
        sources += self._conversations("en", 0.2 if multilingual else 1.0)
        if multilingual:
            sources += [source for language in OTHER_LANGUAGES for source in self._conversations(language, 1.5)]
            sources += [(lessons.romaji, len(lessons.romaji)), (lessons.mixed, 1500)]
        # XLM-R collapsed at RoBERTa's rate with every layer adapted.
        adapter.attach(encoder, first_layer=6 if multilingual else 0)
        schedule = Schedule(4, 1.5e-4, 56) if multilingual else Schedule(3, 2.5e-4, 80)
        self._fit(encoder, sources, schedule, "Training a second reader")
        typical = [example for examples, _ in sources for example in examples[:: len(examples) // 20 + 1]]
        adapter.save_and_merge(encoder, rows, typical, out)

    def _conversations(self, language: Language, repeats: float) -> list[Source]:
        messages, scenes = self.lessons.messages[language], self.lessons.scenes[language]
        talk = Conversations(messages, scenes or self.lessons.scenes["en"], random.Random(self.seed))
        alarms = [example for example in messages if is_alarm(example)]
        decided = [line for line in scenes if line.labels["hint"] and line.context.turns]
        pieces = [piece for piece in map(talk.in_pieces, messages + alarms) if piece]
        shares = [
            (messages, 0.8 * len(messages)),
            ([talk.in_company(example) for example in (messages + alarms) * 2], 0.45 * len(messages)),
            (pieces, 0.06 * len(messages)),
            ([talk.in_an_evening(line) for line in decided * 4], 1.5 * len(decided)),
            ([talk.in_an_evening(line) for line in scenes * 2], 0.35 * len(scenes)),
            (self.lessons.scene_lines(language), 0.25 * len(scenes)),
            (self.lessons.everyday[language], 0.3 * len(messages)),
        ]
        return [(examples, int(count * repeats)) for examples, count in shares]

    def texts_to_imitate(self, languages: Sequence[Language]) -> list[str]:
        """A small encoder learns far more of what its teacher knows from many rough messages than a few good ones."""
        rng, lessons, texts = random.Random(self.seed), self.lessons, []
        for language in languages:
            examples = lessons.messages[language] + lessons.scene_lines(language)
            texts += remix([example.text for example in examples], int(REMIXES / len(languages) ** 0.5), rng)
            texts += run_ons(
                [example.text for example in examples if not is_alarm(example)], RUN_ONS // len(languages), rng
            )
        if "ja" in languages:
            texts += remix([example.text for example in lessons.romaji], ROMAJI_REMIXES, rng)
        return texts

    def english_course(self, teacher: Encoder, invented: Sequence[str]) -> list[Source]:
        """The English first reader's examples, with the teacher's scores."""
        lessons, teach = self.lessons, _teaching(teacher)
        own = teach(lessons.messages["en"])
        rough = teach([Example(text) for text in (*self.texts_to_imitate(ENGLISH), *invented)])
        real = teach([Example(text) for text in lessons.unlabelled])
        everyday = teach(lessons.everyday["en"])
        return [
            (own, len(own) * 3 // 2),
            (teach(lessons.scene_lines("en")), 10_000),
            (teach(lessons.posts), len(lessons.posts) * 2),
            (everyday, 20_000),
            (real, 20_000),
            (rough, 110_000),
            (_hard(rough + real + everyday), 20_000),
        ]

    def multilingual_course(self, teacher: Encoder, english: Sequence[Source], invented: Sequence[str]) -> list[Source]:
        """The multilingual first reader's. Some of the English course goes in, and carries over to the others."""
        lessons, teach = self.lessons, _teaching(teacher)
        own = teach([example for language in OTHER_LANGUAGES for example in lessons.messages[language]])
        rough = teach([Example(text) for text in (*self.texts_to_imitate(OTHER_LANGUAGES), *invented)])
        return [
            (own, len(own) * 2),
            (teach([line for language in OTHER_LANGUAGES for line in lessons.scene_lines(language)]), 5000),
            (teach(lessons.romaji + lessons.mixed), 7000),
            (teach([example for language in OTHER_LANGUAGES for example in lessons.everyday[language]]), 8000),
            (rough, 80_000),
            (_hard(rough), 10_000),
            *((examples, count // 3) for examples, count in english),
        ]

    def train_english(self, encoder: Encoder, course: list[Source], out: Path) -> None:
        self._fit(encoder, course, Schedule(self.epochs or 12, 4e-4, 512), "Training the English first reader")
        export.save(encoder, out)

    def train_untaught(self, encoder: Encoder, out: Path) -> None:
        lessons = self.lessons
        parts = lessons.messages["en"], lessons.scene_lines("en"), lessons.posts
        sources: list[Source] = [(examples, len(examples)) for examples in parts]
        sources.append((lessons.everyday["en"], len(parts[0]) * 2 // 3))
        self._fit(encoder, sources, Schedule(self.epochs or 6, 1e-4, 32), "Training")
        export.save(encoder, out)

    def train_multilingual(self, encoder: Encoder, course: list[Source], out: Path) -> None:
        self._fit(encoder, course, Schedule(4, 2.5e-4, 384), "Training the multilingual first reader")
        export.save(encoder, out)


def _teaching(teacher: Encoder) -> Callable[[Sequence[Example]], list[Example]]:
    def teach(examples: Sequence[Example]) -> list[Example]:
        logits = teacher.predict([example.text for example in examples])
        return [replace(example, taught=row) for example, row in zip(examples, logits, strict=True)]

    return teach


def _hard(examples: Sequence[Example]) -> list[Example]:
    """The texts that the teacher finds even a little worrying are those on which a small model goes wrong."""
    return [example for example in examples if example.taught is not None and -4 < example.taught[INDEX["hint"]] < 5]
