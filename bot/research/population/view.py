"""The population view as a page and as a table."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from bot.base.text import inline
from bot.language.labels import EMOTIONS
from bot.research.population.cells import EVERYONE, MEASURES, Cell
from bot.research.report import COLOURS, Plot, Section, Table, render, styled
from bot.research.sheets import csv_text

TITLES = {
    EVERYONE: "Everyone",
    "age": "By age band",
    "cancer": "By cancer type",
    "treatment": "By treatment",
    "region": "By region",
}
COLUMNS, PANELS = 4, 16


def table_of(cells: Sequence[Cell]) -> str:
    return csv_text((*Cell._fields[:4], *MEASURES), ((*cell[:4], *cell.shares.round(3).tolist()) for cell in cells))


def page_of(cells: Sequence[Cell], withheld: int, smallest: int, caveat: str = "") -> str:
    overall = np.sum([cell.shares * cell.people for cell in cells if cell.by == EVERYONE], axis=0)
    feelings = 1 + len(EMOTIONS)
    measures = [*range(feelings), *(feelings + np.argsort(-overall[feelings:], kind="stable"))][:PANELS]
    sections = []
    for by, title in TITLES.items():
        own = [cell for cell in cells if cell.by == by]
        weight: Counter[str] = Counter()
        for cell in own:
            weight[cell.category] += cell.people
        series = {name: [cell for cell in own if cell.category == name] for name in weight}
        largest = sorted(name for name, _ in weight.most_common(len(COLOURS)))
        rows = [(name, len(points), max(cell.people for cell in points)) for name, points in series.items()]
        sections.append(
            Section(
                title,
                f"The plot has the {len(COLOURS)} largest categories." if len(largest) < len(series) else "",
                [Table(("Category", "Weeks shown", "Most people in a week"), rows)],
                [_plot({name: series[name] for name in largest}, measures, title)] if own else [],
                "It was not supplied, or every cell is too small.",
            )
        )
    preface = [
        caveat,
        "Each point is the share of a person's posts that week in which the model found moderate or high distress, "
        "an emotion or a concern, averaged over people. Week 1 is the week of each person's first post. People who "
        "stop writing drop out of later weeks, so a trend may be a change in who is left.",
        f"A cell with fewer than {smallest} people is withheld, as is any that would give one away by subtraction. "
        f"Cells withheld: {withheld}. The plots have the commonest concerns; the CSV file has them all.",
    ]
    return render("Population view", list(filter(None, preface)), sections)


@styled
def _plot(series: dict[str, list[Cell]], measures: Sequence[int], title: str) -> Plot:
    figure = Figure((10, 7.5))
    weeks = range(1, max(cell.week for own in series.values() for cell in own) + 1)
    grid = figure.subplots(PANELS // COLUMNS, COLUMNS, sharex=True)
    for axes, measure in zip(grid.flat, measures, strict=True):
        for own in series.values():
            shares = {cell.week: cell.shares[measure] for cell in own}
            axes.plot(weeks, [shares.get(week, np.nan) for week in weeks], ".-", linewidth=1.2, clip_on=False)
        axes.set_title(MEASURES[measure].replace("concern_", "concern: ").replace("_", " "))
        axes.set_ylim(0, max(0.1, axes.get_ylim()[1]))
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.yaxis.set_major_locator(MaxNLocator(3, steps=(1, 2, 5, 10)))
        axes.yaxis.set_major_formatter(PercentFormatter(1, 0))
    figure.supxlabel("Week", fontsize=9)
    figure.legend(grid[0, 0].lines, [inline(name, 30) for name in series], loc="outside upper center", ncols=3)
    return Plot.of(figure, f"{title}: distress, emotions and concerns by week")
