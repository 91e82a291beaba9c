"""Whether a new model may replace the one in use."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from bot.language.outputs import URGENT
from bot.language.reading import Reader
from bot.research.accuracy import against_scorers
from bot.research.cohort import Cohort
from bot.research.training.thresholds import FEWEST_POSITIVES


class Check(NamedTuple):
    name: str
    old: float
    new: float

    @property
    def worse(self) -> bool:
        return self.new < self.old


def _measure(reader: Reader, held_out: Sequence[Cohort]) -> dict[str, float]:
    """In each figure, more is better."""
    confusions = against_scorers(reader, held_out)
    f1 = [confusion.f1().value for confusion in confusions.values() if confusion.table[0].sum() >= FEWEST_POSITIVES]
    figures = {f"Held-out groups: mean F1 of {len(f1)} signals": fmean(f1)} if f1 else {}
    urgent = [confusion.table for name, confusion in confusions.items() if name in URGENT]
    for row, words in enumerate(("risks caught", "rightly raised no risk")):
        total = sum(table[row].sum() for table in urgent)
        figures[f"Held-out groups: {words}, of {total}"] = int(sum(table[row, row] for table in urgent))
    return figures


def compare(old: Reader, new: Reader, held_out: Sequence[Cohort], cases: Sequence[tuple[str, bool]]) -> list[Check]:
    """`cases` are texts, each with whether it must raise a risk."""
    before, after = _measure(old, held_out), _measure(new, held_out)
    crises, others = ({text for text, crisis in cases if crisis == side} for side in (True, False))
    was, now = ({text for text, _ in cases if reader.read(text).crisis} for reader in (old, new))
    return [
        *(Check(name, before[name], after[name]) for name in before),
        Check(f"Behaviour tests: crises caught, of {len(crises)}", len(crises & was), len(crises & now)),
        # Catching one kind of crisis is no excuse for losing another.
        Check("Behaviour tests: the old model's catches kept", len(crises & was), len(crises & was & now)),
        Check(f"Behaviour tests: rightly raised no crisis, of {len(others)}", len(others - was), len(others - now)),
    ]
