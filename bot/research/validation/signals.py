"""The model against the scorers, and the scorers against each other."""

from collections.abc import Sequence

from matplotlib.figure import Figure

from bot.language.reading import Reader
from bot.research.accuracy import against_scorers
from bot.research.cohort import Cohort
from bot.research.labels import agreement, scored
from bot.research.report import ACCENT, GUIDE, Plot, Section, Table, styled
from bot.research.statistics import Estimate

GOAL = 0.8


def words(name: str) -> str:
    return name.replace("_", " ") + (" or worse" if name in ("distress_low", "distress_moderate") else "")


def verdict(estimate: Estimate, goal: float) -> str:
    """Only an interval that lies wholly on one side of the goal settles it."""
    if estimate.low >= goal:
        return "met"
    if estimate.high < goal:
        return "not met"
    return "above, not certain" if estimate.value >= goal else "below, not certain" if estimate.value < goal else "–"


def accuracy_section(reader: Reader, unseen: Sequence[Cohort], percent: float) -> Section:
    section = Section(
        "Signals against the scorers",
        f"The model in use reads each scored sentence of the random {percent:g}% sample alone. The scorers' majority "
        "decides, and ties are left out. So are sentences that were queued only for being marked wrong, and groups "
        f"that the model learned from. Groups used: {', '.join(cohort.name for cohort in unseen) or 'none'}.",
        lacking="Score some sentences on the dashboard, in a group that the model has not learned from.",
    )
    confusions = against_scorers(reader, unseen, percent)
    f1 = {name: confusion.f1() for name, confusion in confusions.items()}
    rows = [
        (words(name), confusion.table.sum(), confusion.table[0].sum(), confusion.precision().text(),
         confusion.recall().text(), f1[name].text(), verdict(f1[name], GOAL))
        for name, confusion in confusions.items()
    ]  # fmt: skip
    section.tables.append(
        Table(("Signal", "Sentences", "Present", "Precision", "Recall", "F1", f"Goal: {GOAL:.2f}"), rows)
    )
    if rows:
        section.plots.append(_plot(f1))
    return section


@styled
def _plot(f1: dict[str, Estimate]) -> Plot:
    figure = Figure((7, 0.8 + 0.24 * len(f1)))
    axes, names = figure.subplots(), [words(name) for name in f1]
    values, lows, highs = zip(*f1.values(), strict=True)
    axes.hlines(range(len(f1)), lows, highs, color=ACCENT)
    axes.plot(values, range(len(f1)), "o", color=ACCENT)
    axes.axvline(GOAL, color=GUIDE, linestyle="--")
    axes.set_yticks(range(len(f1)), names)
    axes.set(
        xlim=(-0.02, 1.02), ylim=(len(f1) - 0.5, -0.5), xlabel="F1, with its 95% interval. The dashed line is the goal"
    )
    return Plot.of(figure, "Each signal's F1 against the goal, as in the table")


def agreement_section(cohorts: Sequence[Cohort]) -> Section:
    found = agreement([row for cohort in cohorts for row in scored(cohort)])
    letters = {scorer: n for n, scorer in enumerate(sorted({one for row in found for one in row.scorers}), 1)}
    pairs = {row.scorers: "Scorers {} and {}".format(*map(letters.get, row.scorers)) for row in found}
    cells = {(row.signal, row.scorers): f"{row.kappa.text()}, n = {row.sentences}" for row in found}
    rows = [
        (words(signal), *(cells.get((signal, pair), "–") for pair in pairs))
        for signal in dict.fromkeys(row.signal for row in found)
    ]
    return Section(
        "Agreement between scorers",
        "Cohen's kappa, unweighted, on the sentences that both scored, in every group.",
        [Table(("Question", *pairs.values()), rows)],
        lacking="Two facilitators of one group need to score.",
    )
