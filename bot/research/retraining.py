"""Makes a new model from a clinic's labels, keeps it, and puts it in use if it is no worse."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from bot.base.errors import InputError
from bot.domain.config import Config
from bot.domain.versions import Version, Versions
from bot.language.folders import copy_model
from bot.language.model import Model
from bot.research.accuracy import among
from bot.research.cohort import Cohort
from bot.research.labels import Scored, scored
from bot.research.promotion import Check, compare
from bot.research.training.examples import Example
from bot.research.training.thresholds import FEWEST_POSITIVES, calibrate, scorer

FEWEST_SENTENCES = 50
"""On each side: to learn from, and to test on."""


class Outcome(NamedTuple):
    old: str
    new: str
    sentences: int
    held_out: list[str]
    checks: list[Check]


class Retraining:
    def __init__(self, config: Config, cohorts: Sequence[Cohort], hold_out: Sequence[str] = ()) -> None:
        self.versions, self.old = Versions(config), Model.load(config.model)
        self.parent = self.versions.history.versions.get(self.old.version) or Version(
            made=datetime.now(UTC), how="as installed"
        )
        self.rows = {cohort: rows for cohort in cohorts if (rows := scored(cohort))}
        if len(self.rows) < 2:
            raise InputError("This needs scored sentences in two groups or more: one to learn from, one to test on")
        self.held_out = self._hold_out(hold_out)
        tests = [row for cohort in self.held_out for row in self.rows[cohort]]
        found = Counter(name for row in tests for name, votes in row.votes().items() if votes > 0.5)
        if len(tests) < FEWEST_SENTENCES or max(found.values(), default=0) < FEWEST_POSITIVES:
            names = " and ".join(cohort.name for cohort in self.held_out)
            raise InputError(
                f"Score more in {names}. A test needs {FEWEST_SENTENCES} sentences, with some signal in at least "
                f"{FEWEST_POSITIVES}, and there are {len(tests)}"
            )

    def _hold_out(self, names: Sequence[str]) -> list[Cohort]:
        """Groups that no earlier version learned from: two, as in the protocol, or one of a small clinic's."""
        cohorts = list(self.rows)
        taught = among(cohorts, self.parent.taught)
        unseen = {cohort.name.casefold(): cohort for cohort in cohorts if cohort not in taught}
        if wrong := [name for name in names if name.casefold() not in unseen]:
            choices = ", ".join(cohort.name for cohort in unseen.values()) or "none"
            raise InputError(
                f"--hold-out {wrong[0]} should be a scored group that this model has not learned from: {choices}"
            )
        if not unseen:
            raise InputError("This model has learned from every scored group. Score another, to test on")
        if names:
            return list({unseen[name.casefold()]: None for name in names})
        return sorted(unseen.values(), key=lambda cohort: -len(self.rows[cohort]))[: 2 if len(cohorts) > 3 else 1]

    def _lessons(self, *, unlearned: bool) -> dict[Cohort, list[Scored]]:
        lessons = {cohort: rows for cohort, rows in self.rows.items() if cohort not in self.held_out}
        for name, until in self.parent.trained.items() if unlearned and lessons else ():
            for cohort in among(list(lessons), [name]):
                lessons[cohort] = [row for row in lessons[cohort] if all(label.scored > until for label in row.labels)]
        if (count := sum(map(len, lessons.values()))) < FEWEST_SENTENCES:
            which = "that this model has not trained on, " if unlearned and self.parent.trained else ""
            raise InputError(
                f"This needs {FEWEST_SENTENCES} scored sentences {which}outside the held-out groups. There are {count}"
            )
        return {cohort: rows for cohort, rows in lessons.items() if rows}

    def train(self, learn: Callable[[Path, list[Example], Path], None], cases: Sequence[tuple[str, bool]]) -> Outcome:
        """`learn` takes the old model's folder, the examples, and the folder to write."""
        return self._make(learn, cases, weights=True)

    def refit_thresholds(self, cases: Sequence[tuple[str, bool]]) -> Outcome:
        def refit(start: Path, examples: list[Example], out: Path) -> None:
            copy_model(start, out)
            calibrate(scorer(self.old.first.network), examples, previous=self.old.first.calibration).save(out)

        return self._make(refit, cases, weights=False)

    def _make(
        self, make: Callable[[Path, list[Example], Path], None], cases: Sequence[tuple[str, bool]], *, weights: bool
    ) -> Outcome:
        lessons = self._lessons(unlearned=not weights)
        examples = [Example(row.sentence.text, row.votes()) for rows in lessons.values() for row in rows]
        latest = {
            cohort.id: max(label.scored for row in rows for label in row.labels) for cohort, rows in lessons.items()
        }
        self.versions.keep(self.old.version, self.old.folder, self.parent)
        with TemporaryDirectory(dir=self.versions.folder) as draft:
            make(self.old.folder, examples, Path(draft))
            new = Model(Path(draft))
            checks = compare(self.old.by_itself(), new.by_itself(), self.held_out, cases)
            version = Version(
                made=datetime.now(UTC),
                how=f"{'trained' if weights else 'thresholds fitted'} on {len(examples):,} sentences",
                parent=self.old.version,
                taught=self.parent.taught | set(latest),
                trained=self.parent.trained | (latest if weights else {}),
                objections=[check.name for check in checks if check.worse],
            )
            self.versions.keep(new.version, Path(draft), version)
        if not version.objections and new.version != self.old.version:
            self.versions.promote(new.version)
        return Outcome(self.old.version, new.version, len(examples), [cohort.name for cohort in self.held_out], checks)
