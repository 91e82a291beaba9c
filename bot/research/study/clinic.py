"""Runs invented groups through the real engine, model and store.

Each member has a hidden level of distress. It decides what they write, which emoji they pick and how they answer
questionnaires, so the bot has something to find.
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path
from typing import Any

import yaml

from bot.domain import events
from bot.engine.loading import find_plugins, load_config
from bot.engine.rehearsal import Rehearsal
from bot.files.writing import write_private
from bot.language.labels import DISTRESS
from bot.language.model import Model
from bot.language.outputs import LEVELS
from bot.language.text import sentences
from bot.research.cohort import Cohort
from bot.research.labels import queue
from bot.research.study import idiom
from bot.research.study.paperwork import Questionnaires
from bot.research.training.corpus import read_corpus
from bot.research.training.examples import Example
from bot.research.training.terminal import Progress
from bot.store import Store

GROUPS = ("Alder", "Birch", "Cedar", "Hazel", "Maple", "Rowan")
NAMES = ("Amara", "Bruno", "Chen", "Dolores", "Eitan", "Farah", "Gordon", "Hope")
THERAPISTS = ("@ines:study.invalid", "@tomas:study.invalid", "@wanjiru:study.invalid")
TRAITS = {
    "cancer": ("breast", "colorectal", "lung"),
    "treatment": ("chemotherapy", "radiotherapy"),
    "region": ("CA-BC", "CA-ON"),
}
# Positions in the default check-in.
LOW_FEELINGS, OTHER_FEELINGS = (5, 6, 7), (0, 1, 2, 3, 4)


@dataclass
class Person:
    user: str
    name: str
    distress: float
    last_week: int


def simulate(
    folder: Path,
    corpus: Path,
    progress: Progress,
    *,
    groups: int = len(GROUPS),
    weeks: int = 10,
    sample: int = 20,
    seed: int = 0,
) -> Path:
    """Leaves a config, a store with scored sentences, and questionnaires.csv in `folder`. Returns the config's path."""
    rng = random.Random(seed)
    # Voices that the model never trained on. A message's labels fit a sentence only if it has just the one.
    pool = [
        example
        for split in ("development", "test")
        for example in read_corpus(corpus, split)
        if len(sentences(example.text)) == 1
    ]
    rng.shuffle(pool)
    people = {
        group: [
            Person(
                f"@{name}.{group}:study.invalid".lower(),
                name,
                rng.uniform(0.05, 0.85),
                rng.choice([weeks] * 6 + [weeks // 2]),
            )
            for name in NAMES
        ]
        for group in GROUPS[:groups]
    }
    path = folder / "config.yaml"
    write_private(path, yaml.safe_dump(_config(people, rng) | {"research": {"sample": sample}}, sort_keys=False))
    # The key decides the scorers' sample. This one protects nothing, and makes the study the same every time.
    write_private(folder / "cofacilitator.key", rng.randbytes(32).hex())
    study = _Study(path, rng, weeks)
    for week in range(weeks):
        for number, (group, members) in enumerate(people.items()):
            with study.store.transaction():
                # Groups share no corpus sentence, so holding one out is a fair test.
                study.meet(group, members, pool[number::groups], week, timedelta(weeks=week, hours=2 * number))
        progress("Simulating the weeks", week + 1, weeks)
    with study.store.transaction():
        study.score()
    study.questionnaires.save(folder / "questionnaires.csv")
    study.store.close()
    return path


def _config(people: dict[str, list[Person]], rng: random.Random) -> dict[str, Any]:
    groups = [
        {
            "name": group,
            "room": f"!{group.lower()}",
            "facilitators": [THERAPISTS[(number + offset) % len(THERAPISTS)] for offset in range(2)],
            "consent": "enrolment",
            "members": {
                person.user: {"age": rng.randint(45, 74), **{trait: rng.choice(own) for trait, own in TRAITS.items()}}
                for person in members
            },
        }
        for number, (group, members) in enumerate(people.items())
    ]
    return {"homeserver": "https://study.invalid", "user": "@bot:study.invalid", "region": "CA", "groups": groups}


class _Study(Rehearsal):
    def __init__(self, path: Path, rng: random.Random, weeks: int) -> None:
        self.config, self.rng, self.weeks = load_config(path), rng, weeks
        today = datetime.now(UTC).replace(hour=8, minute=0, second=0, microsecond=0)
        self.first_day = today - timedelta(weeks=weeks)
        self.questionnaires = Questionnaires(rng)
        self.truth: dict[str, dict[str, float]] = {}
        self._ids = count()
        super().__init__(self.config, Model.load(), find_plugins(), self.first_day, Store.open(self.config))

    def happen(self, kind: type[events.AnyEvent], group: str | None, sender: str, **fields: Any) -> None:
        usual = {"id": f"$study{next(self._ids)}", "time": self.now, "group": group, "sender": sender}
        self.handle(kind.model_validate(usual | fields))

    def meet(self, group: str, members: list[Person], pool: Sequence[Example], week: int, offset: timedelta) -> None:
        rng, start = self.rng, self.first_day + offset
        self.advance(start)
        therapist = self.engine.groups[group].config.facilitators[0]
        for person in members if week == 0 else ():
            self.happen(events.Joined, group, person.user, name=person.name)
            if person is not members[-1] or rng.random() < 0.5:
                self.happen(events.Posted, None, person.user, text="allow research")
        present = [person for person in members if week < person.last_week and (week == 0 or rng.random() < 0.93)]
        for person in members:
            person.distress = min(0.95, max(0.02, person.distress + rng.gauss(-0.015, 0.06)))
        self.happen(events.Instructed, group, therapist, command="start")
        for third in range(3):
            heard, turns = len(self.sent), rng.sample(present * 2, len(present) * 2)
            for number, person in enumerate(turns, 1):
                self.advance(start + timedelta(minutes=30 * third + 1 + 28 * number / len(turns)))
                said = self._utterance(person, pool)
                self.truth[said.text] = said.labels
                self.happen(events.Posted, group, person.user, text=said.text)
                for risk in self.engine.groups[group].open_risks():
                    command = "close" if said.labels.get(risk.reason) else "wrong"
                    self.happen(
                        events.Instructed, group, therapist, command=command, member=risk.member, ref=f"risk:{risk.key}"
                    )
            self.advance(start + timedelta(minutes=30 * third + 31))
            asked = {message.user: message.id for message in self.sent[heard:] if message.kind == "checkin"}
            for person in (person for person in present if person.user in asked and rng.random() < 0.85):
                choice = rng.choice(LOW_FEELINGS if rng.gauss(person.distress, 0.15) > 0.5 else OTHER_FEELINGS)
                self.happen(events.Voted, None, person.user, target=asked[person.user], choice=choice)
        self.happen(events.Instructed, group, therapist, command="end")
        self._fill_in(present, therapist, week, first=group == GROUPS[GROUPS.index(group) % len(THERAPISTS)])

    def _utterance(self, person: Person, pool: Sequence[Example]) -> Example:
        rng = self.rng
        level = round(min(3, max(0, rng.gauss(3 * person.distress - 0.4, 0.7))))
        if rng.random() < (0.2 if level == 2 else 0.03 if level == 0 else 0):
            return idiom.saying(rng) if level else idiom.literal(rng)
        crisis = level == 3 and rng.random() < 0.3
        fitting = [
            example
            for example in pool
            if sum(map(example.labels.__getitem__, LEVELS)) == level and example.labels["crisis"] == crisis
        ]
        return rng.choice(fitting or pool)

    def _fill_in(self, present: list[Person], therapist: str, week: int, *, first: bool) -> None:
        day, last = self.now.date(), week == self.weeks - 1
        for person in present:
            level = person.distress
            levels = {"panas_positive": 0.8 - 0.7 * level, "panas_negative": 0.7 * level}
            if week == 0 or last:
                levels |= dict.fromkeys(("hads_anxiety", "hads_depression", "bsi_t"), 0.15 + 0.6 * level)
                levels |= {"ies_r": 0.55 * level, "distress_thermometer": 0.8 * level}
            self.questionnaires.answer(person.user, day, levels | ({"tfi": 0.9 - 0.3 * level} if last else {}))
        if first:
            self.questionnaires.answer(therapist, day, {"sus": 0.75} | ({"cases": 0.8} if last else {}))

    def score(self) -> None:
        """Both facilitators score the whole queue. They know what was meant, and sometimes slip."""
        rng, asked = self.rng, ("crisis", *self.config.research.signals)
        for group in self.config.groups:
            for sentence in sorted(
                queue(Cohort(self.store, group), self.config.research.sample),
                key=lambda sentence: sentence.message.time,
            ):
                truth = self.truth[sentence.message.text]
                for scorer in group.facilitators:
                    level = sum(truth[name] for name in LEVELS) + rng.choices((-1, 0, 1), (1, 18, 1))[0]
                    signals = {name: rng.random() < (0.92 if truth[name] else 0.005) for name in asked}
                    label = sentence.label(scorer, self.now, DISTRESS[int(min(3, max(0, level)))], signals)
                    self.store.records.put(group.name, label)
