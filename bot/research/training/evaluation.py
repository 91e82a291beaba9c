"""Measures a model, and the baselines beside it, on text that none of them was trained on."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.metrics import cohen_kappa_score

from bot.language.ahead import in_parallel
from bot.language.calibration import Calibration, Judge, Verdict
from bot.language.context import ALONE, Context, Turn
from bot.language.labels import DISTRESS
from bot.language.model import Model
from bot.language.outputs import INDEX, LEVELS
from bot.language.reading import Reading
from bot.research.training import public
from bot.research.training.corpus import GAP, first_pass, ordinary_talk, read_corpus, second_pass
from bot.research.training.examples import Example
from bot.research.training.measures import Figure, Measure, measures
from bot.research.training.thresholds import Scorer, calibrate, development_data

System = Callable[[Measure], Verdict | None]
"""Gives None for a measure that does not apply to it."""


class Result(NamedTuple):
    section: str
    measure: Measure
    figures: dict[str, Figure]


class Agreement(NamedTuple):
    label: str
    messages: int
    positives: int
    kappa: float


def system(score: Scorer, calibration: Calibration) -> System:
    """A baseline, which reads English and has no use for context."""
    judge = Judge(calibration)
    verdict = cache(lambda texts: judge(score(texts)))
    return lambda measure: verdict(measure.texts) if measure.language == "en" else None


def model_system(model: Model) -> System:
    """The model as the bot runs it. A second look changes only alarms, so other measures are spared the wait."""
    glance = cache(lambda text: model.glance(text).reading)

    @cache
    def read(text: str, context: Context) -> Reading:
        # Whether an earlier line was worrying is for the model to say, as it would be live.
        turns: list[Turn] = []
        for at, turn in enumerate(context.turns):
            if turn != GAP:
                reading = read(turn.text, _as_seen_by(turn.speaker, context.turns[:at]))
                turn = turn._replace(worrying=reading.worrying, language=reading.language, dark=reading.dark)
            turns.append(turn)
        start = max((at + 1 for at, turn in enumerate(turns) if turn == GAP), default=0)
        earlier = [turn for turn in turns[:start] if turn.role == "own" and turn.worrying]
        return model.glance(text, "standard", Context(context.writer, turns[start:]), lambda: earlier).finish()

    def verdict(measure: Measure) -> Verdict:
        def one(example: Example) -> Reading:
            return read(example.text, example.context) if measure.of_alarms else glance(example.text)

        return _verdict(list(in_parallel(one, measure.examples)))

    return verdict


def _as_seen_by(speaker: str, turns: Sequence[Turn]) -> Context:
    if not turns:
        return ALONE
    others = (turn._replace(role="member") if turn.role == "own" else turn for turn in turns)
    return Context(speaker, tuple(turn._replace(role="own") if turn.speaker == speaker else turn for turn in others))


def _verdict(readings: Sequence[Reading]) -> Verdict:
    scores, found = np.zeros((len(readings), len(INDEX))), np.zeros((len(readings), len(INDEX)), dtype=bool)
    for row, reading in enumerate(readings):
        known = reading.scores | dict.fromkeys(LEVELS, reading.distress_score)
        scores[row] = [known.get(name, 0) for name in INDEX]
        grades = [name for name in ("crisis", "imminent") if getattr(reading, name)]
        names = {*grades, *reading.signals, *(f"concern_{concern}" for concern in reading.concerns)}
        found[row] = [name in names for name in INDEX]
    levels = np.array([DISTRESS.index(reading.distress) for reading in readings])
    return Verdict(scores, found, levels, np.array([reading.crisis or reading.doubtful for reading in readings]))


def baseline_systems(corpus: Path, data: Path, base: str) -> dict[str, System]:
    """Trains both baselines, and gives them thresholds by the model's own rule."""
    from bot.research.training.baselines import embedding_svm, tfidf_regression

    own = read_corpus(corpus, "train") + ordinary_talk(corpus)
    examples = own + public.risk_posts(data) + random.Random(0).sample(public.everyday_texts(data), 5000)
    scorers = {"TF-IDF regression": tfidf_regression(examples), "Embedding SVM": embedding_svm(examples, base)}
    tuning = development_data(corpus, data)
    return {name: system(score, calibrate(score, *tuning)) for name, score in scorers.items()}


def evaluate(systems: dict[str, System], corpus: Path, data: Path, half: public.Half) -> Iterator[Result]:
    for section, listed in measures(corpus, data, half).items():
        for measure in (measure for measure in listed if measure.applies):
            verdicts = {name: judge(measure) for name, judge in systems.items()}
            yield Result(section, measure, {name: measure.of(found) for name, found in verdicts.items() if found})


def label_agreement(corpus: Path) -> list[Agreement]:
    """Cohen's kappa between the corpus's two labelling passes."""
    first, second = first_pass(corpus), second_pass(corpus)
    found = []
    for name in INDEX:
        pairs = [
            (first[place].labels[name], labels[name])
            for place, labels in second.items()
            if name in labels and name in first[place].labels
        ]
        if any(one != other for one, other in pairs) or len(set(pairs)) > 1:
            ours, theirs = zip(*pairs, strict=True)
            found.append(Agreement(name, len(pairs), int(sum(ours)), cohen_kappa_score(ours, theirs)))
    return found
