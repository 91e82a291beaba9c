"""Statistics whose intervals respect that one member gives many observations.

Each is a function of column totals. The bootstrap draws whole members, so it needs only each member's totals, and its
cost does not grow with how much they wrote.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Members = Sequence[Hashable]
Formula = Callable[..., Floats]
"""Takes one argument for each column of totals."""

RESAMPLES = 2000
FEWEST_MEMBERS = 5
"""With fewer, there is no interval."""
Z = 1.959964
NAN = float("nan")


class Estimate(NamedTuple):
    """A value and its 95% interval. What cannot be worked out is NaN."""

    value: float
    low: float = NAN
    high: float = NAN

    def text(self, digits: int = 2) -> str:
        value, low, high = (f"{number:.{digits}f}" for number in self)
        return "–" if np.isnan(self.value) else value if np.isnan(self.low) else f"{value} ({low} to {high})"


def _by_member(rows: ArrayLike, members: Members) -> Floats:
    table = np.asarray(rows, dtype=float)
    numbers: dict[Hashable, int] = {}
    owners = np.array([numbers.setdefault(member, len(numbers)) for member in members], dtype=int)
    totals = np.zeros((len(numbers), table.shape[1]))
    np.add.at(totals, owners, table)
    return totals


def _resampled(formula: Formula, totals: Floats) -> Floats:
    count = len(totals)
    draws = np.random.default_rng(0).multinomial(count, np.full(count, 1 / count), RESAMPLES)
    with np.errstate(all="ignore"):
        values = formula(*(draws @ totals).T)
    return values[np.isfinite(values)]


def _estimate(formula: Formula, rows: ArrayLike, members: Members) -> Estimate:
    totals = _by_member(rows, members)
    with np.errstate(all="ignore"):
        value = float(formula(*totals.sum(axis=0)))
    if not np.isfinite(value):
        return Estimate(NAN)
    if len(totals) < FEWEST_MEMBERS:
        return Estimate(value)
    values = _resampled(formula, totals)
    # Where the value rests on a member or two, or never varies, resampling would claim a certainty that it lacks.
    if len(values) < 0.975 * RESAMPLES:
        return Estimate(value)
    low, high = np.quantile(values, (0.025, 0.975)).tolist()
    return Estimate(value, low, high) if high - low > 1e-9 else Estimate(value)


def share(part: ArrayLike, whole: ArrayLike, members: Members) -> Estimate:
    """The total of `part` over the total of `whole`, which is at most 1."""
    rows = np.column_stack([np.asarray(part, float), np.asarray(whole, float)])
    found = _estimate(np.divide, rows, members)
    counted = np.count_nonzero(_by_member(rows, members)[:, 1])
    if counted < FEWEST_MEMBERS:
        return Estimate(found.value)
    # Resampling cannot doubt a perfect record. Wilson's bound can, counting each member once.
    doubt = Z**2 / (counted + Z**2)
    return {0.0: Estimate(0, 0, doubt), 1.0: Estimate(1, 1 - doubt, 1)}.get(found.value, found)


def mean(values: ArrayLike, members: Members) -> Estimate:
    return _estimate(np.divide, np.column_stack([np.asarray(values, float), np.ones(len(members))]), members)


class Confusion:
    """Yes-or-no findings against what was true."""

    def __init__(self, truth: ArrayLike, found: ArrayLike, members: Members) -> None:
        self._true, self._found, self._members = np.asarray(truth, bool), np.asarray(found, bool), members
        self._hits = self._true & self._found
        self._cells = np.column_stack(
            [self._hits, self._true & ~self._found, ~self._true & self._found, ~self._true & ~self._found]
        )
        self.table = self._cells.sum(axis=0).reshape(2, 2)
        """Hits and misses, over false alarms and rightly ignored."""

    def precision(self) -> Estimate:
        return share(self._hits, self._found, self._members)

    def recall(self) -> Estimate:
        """Also called sensitivity."""
        return share(self._hits, self._true, self._members)

    def specificity(self) -> Estimate:
        return share(self._cells[:, 3], ~self._true, self._members)

    def f1(self) -> Estimate:
        return share(2 * self._hits, self._true.astype(int) + self._found, self._members)

    def design_effect(self) -> float:
        """How many times less these observations say than independent ones would, for Rao and Scott's correction."""
        totals = _by_member(self._cells, self._members)
        if len(totals) < FEWEST_MEMBERS or not self.table.sum(axis=1).all():
            return NAN
        gaps = _resampled(lambda hit, miss, false, rest: hit / (hit + miss) - false / (false + rest), totals)
        rows = self.table.sum(axis=1)
        independent = (self.table.prod(axis=1) / rows**3).sum()
        return max(1.0, float(gaps.var() / independent)) if independent else 1.0


def kappa(first: ArrayLike, second: ArrayLike, members: Members) -> Estimate:
    """Cohen's kappa between two scorers."""
    one, other = np.asarray(first), np.asarray(second)
    kinds = np.union1d(one, other)

    def formula(count: Floats, agreed: Floats, *margins: Floats) -> Floats:
        chance: Floats = (np.array(margins[: len(kinds)]) * margins[len(kinds) :]).sum(axis=0) / count**2
        return (agreed / count - chance) / (1 - chance)

    rows = np.column_stack([np.ones(len(one)), one == other, one[:, None] == kinds, other[:, None] == kinds])
    return _estimate(formula, rows, members)


def pearson(first: ArrayLike, second: ArrayLike, members: Members) -> Estimate:
    x, y = np.asarray(first, float), np.asarray(second, float)
    if len(x) < 3 or not np.ptp(x) or not np.ptp(y):
        return Estimate(NAN)
    x, y = x - x.mean(), y - y.mean()

    def formula(n: Floats, x: Floats, y: Floats, xx: Floats, yy: Floats, xy: Floats) -> Floats:
        return np.clip((xy - x * y / n) / np.sqrt((xx - x**2 / n) * (yy - y**2 / n)), -1, 1)

    return _estimate(formula, np.column_stack([np.ones(len(x)), x, y, x * x, y * y, x * y]), members)


def alpha(answers: ArrayLike, members: Members) -> Estimate:
    """Cronbach's alpha, with a row for each respondent and a column for each item."""
    items = np.asarray(answers, float)
    if len(items) < 2 or not np.ptp(items.sum(axis=1)):
        return Estimate(NAN)
    count = items.shape[1]
    columns = np.column_stack([items, items.sum(axis=1)])

    def formula(n: Floats, *sums: Floats) -> Floats:
        spread: Floats = np.array(sums[count + 1 :]) - np.array(sums[: count + 1]) ** 2 / n
        return np.asarray(count / (count - 1) * (1 - spread[:-1].sum(axis=0) / spread[-1]))

    return _estimate(formula, np.column_stack([np.ones(len(items)), columns, columns**2]), members)


def roc_area(truth: ArrayLike, scores: ArrayLike, members: Members) -> Estimate:
    def area(cases: Floats, others: Floats) -> Floats:
        beaten = others.sum(axis=0) - others.cumsum(axis=0) + others / 2
        return np.asarray((cases * beaten).sum(axis=0) / cases.sum(axis=0) / others.sum(axis=0))

    return _ranked(area, truth, scores, members)


def average_precision(truth: ArrayLike, scores: ArrayLike, members: Members) -> Estimate:
    """The area under the precision-recall curve, taken in steps."""

    def area(cases: Floats, others: Floats) -> Floats:
        precision = cases.cumsum(axis=0) / np.maximum(1, (cases + others).cumsum(axis=0))
        return np.asarray((cases * precision).sum(axis=0) / cases.sum(axis=0))

    return _ranked(area, truth, scores, members)


def _ranked(area: Formula, truth: ArrayLike, scores: ArrayLike, members: Members) -> Estimate:
    """Gives `area` the number of cases, and of others, at each score from the highest down."""
    cases, values = np.asarray(truth, bool)[:, None], np.asarray(scores, float)
    if cases.all() or not cases.any():
        return Estimate(NAN)
    at = values[:, None] == np.unique(values)[::-1]
    return _estimate(lambda *sums: area(*np.split(np.array(sums), 2)), np.hstack([at & cases, at & ~cases]), members)
