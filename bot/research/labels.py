"""Which sentences are scored, what the scorers said, and how far they agree."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import combinations
from statistics import fmean
from typing import NamedTuple

from bot.domain.records import Message, Mistake, Record
from bot.language.labels import DISTRESS, Distress
from bot.language.text import sentences
from bot.research.cohort import Cohort
from bot.research.statistics import Estimate, kappa


class Label(Record):
    """One scorer's view of one sentence. Its member, source and time are the message's, so it goes when that does."""

    table = "label"
    per_session = True

    sentence: str
    """The sentence's id, which changes if the sentence is edited."""
    scorer: str
    scored: datetime
    distress: Distress | None
    """None if they could not tell."""
    signals: dict[str, bool] = {}


class Sentence(NamedTuple):
    id: str
    text: str
    message: Message
    draw: float
    """From 0 to 1, at random but the same every time, so that all scorers get one sample in one order."""

    def label(self, scorer: str, now: datetime, distress: Distress | None, signals: dict[str, bool]) -> Label:
        return Label(
            **self.message.model_dump(include={"member", "session", "time", "source"}),
            key=f"{self.id} {scorer}",
            sentence=self.id,
            scorer=scorer,
            scored=now,
            distress=distress,
            signals=signals,
        )


class Scored(NamedTuple):
    sentence: Sentence
    labels: list[Label]

    def votes(self) -> dict[str, float]:
        """For each signal, and each distress level or worse, the share of scorers who found it."""
        found = defaultdict(list)
        for label in self.labels:
            assert label.distress
            levels = {f"distress_{level}": DISTRESS.index(label.distress) >= n for n, level in enumerate(DISTRESS) if n}
            for name, present in (levels | label.signals).items():
                found[name].append(present)
        return {name: fmean(votes) for name, votes in found.items()}


class Agreement(NamedTuple):
    scorers: tuple[str, str]
    signal: str
    sentences: int
    kappa: Estimate


def sentences_of(cohort: Cohort, messages: Iterable[Message]) -> Iterator[Sentence]:
    for message in messages:
        for text in dict.fromkeys(message.text[start:end] for start, end in sentences(message.text)):
            identity = cohort.store.db.cipher.index("sentence", message.key, text)
            yield Sentence(identity, text, message, int(identity[:12], 16) / 16**12)


def queue(cohort: Cohort, percent: float) -> list[Sentence]:
    """The random sample, with the messages that facilitators marked wrong shuffled in unmarked."""
    wrong = {mistake.source for mistake in cohort.find(Mistake)}
    places = {}
    for sentence in sentences_of(cohort, cohort.messages):
        place = sentence.draw if sentence.message.source in wrong else sentence.draw * 100 / percent
        if place < 1:
            places[place, sentence.id] = sentence
    return [places[place] for place in sorted(places)]


def scored(cohort: Cohort) -> list[Scored]:
    """Each sentence that someone could score, and that still stands as they saw it."""
    labels = defaultdict(list)
    for label in cohort.find(Label):
        if label.distress:
            labels[label.source, label.sentence].append(label)
    sources = {source for source, _ in labels}
    standing = sentences_of(cohort, (message for message in cohort.messages if message.source in sources))
    return [
        Scored(sentence, found)
        for sentence in standing
        if (found := labels.get((sentence.message.source, sentence.id)))
    ]


def agreement(rows: Sequence[Scored]) -> list[Agreement]:
    """Cohen's kappa for each pair of scorers and each thing that both were asked."""
    answers = defaultdict(list)
    for sentence, labels in rows:
        for one, other in combinations(sorted(labels, key=lambda label: label.scorer), 2):
            pairs = {
                name: (str(said), str(other.signals[name]))
                for name, said in one.signals.items()
                if name in other.signals
            }
            for name, pair in {"distress": (str(one.distress), str(other.distress)), **pairs}.items():
                answers[(one.scorer, other.scorer), name].append((*pair, sentence.message.member))
    return [
        Agreement(scorers, name, len(given), kappa(*zip(*given, strict=True)))
        for (scorers, name), given in sorted(answers.items(), key=lambda item: item[0][0])
    ]
