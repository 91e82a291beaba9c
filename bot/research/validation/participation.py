"""The emoji check-ins, attendance and dropout."""

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter
from numpy.typing import ArrayLike
from scipy.stats import chi2, chi2_contingency

from bot.api.turnout import Turnout
from bot.domain.records import CheckinAnswer
from bot.research.cohort import Cohort
from bot.research.population.cells import SMALLEST, showable
from bot.research.report import ACCENT, Plot, Section, Table, styled
from bot.research.statistics import Confusion, share
from bot.research.validation.small_cells import RULE, enough, splits_safely, withheld_row

WINDOW = timedelta(minutes=30)
MISSED_AT_MOST = 0.2


def chi_square(table: ArrayLike, design_effect: float = 1) -> str:
    """Pearson's test on two rows and two columns, with no continuity correction."""
    counts = np.asarray(table)
    if not (counts.sum(axis=0).all() and counts.sum(axis=1).all()) or np.isnan(design_effect):
        return "–"
    test = chi2_contingency(counts, correction=False)
    statistic = test.statistic / design_effect
    p = chi2.sf(statistic, 1)
    caution = " (unreliable: an expected count is under 5)" if test.expected_freq.min() < 5 else ""
    return f"{statistic:.2f}, {'p < 0.001' if p < 0.001 else f'p = {p:.3f}'}{caution}"


def checkin_section(cohorts: Sequence[Cohort]) -> Section:
    pairs, silent = [], 0
    for cohort in cohorts:
        for answer in cohort.find(CheckinAnswer):
            said = [
                message.reading.distress in ("moderate", "high")
                for message in cohort.spoken.get(answer.member, {}).get(answer.session, ())
                if answer.time - WINDOW <= message.time <= answer.time and message.source != answer.source
            ]
            silent += not said
            pairs += [(answer.mood < 0, any(said), answer.member)] if said else []
    section = Section(
        "Distress against the check-ins",
        "A check-in is low if its emoji has a mood below 0. The bot found distress if it read any of the member's "
        f"messages in the 30 minutes before as moderate or high. "
        f"Answers left out for having no message before them: {silent}.",
        lacking="No member has answered a check-in after writing.",
    )
    people = [member for _, _, member in pairs]
    if pairs and not enough(people):
        section.lacking = RULE
    elif pairs:
        confusion = Confusion(*zip(*pairs, strict=True))
        effect = confusion.design_effect()
        header = ("Check-in", "Distress found", "None found")
        counts = [("Low", *confusion.table[0]), ("Not low", *confusion.table[1])]
        if not splits_safely([pair[:2] for pair in pairs], people):
            counts = [withheld_row(header, title) for title, *_ in counts]
        figures = [
            ("Sensitivity", confusion.recall().text()),
            ("Specificity", confusion.specificity().text()),
            ("Positive predictive value", confusion.precision().text()),
            ("Chi-square, as if every answer were independent", chi_square(confusion.table)),
            ("Chi-square, corrected for members' repeated answers (Rao–Scott)", chi_square(confusion.table, effect)),
        ]
        section.tables += [
            Table(header, counts),
            Table(("Measure", "Result"), figures),
        ]
    return section


def attendance(cohort: Cohort) -> dict[str, dict[int, bool]]:
    """For each member whom the bot may read, whether they came to each session since they joined.

    Unlike on the dashboard, someone who has left the group goes on missing sessions: that is what dropout measures.
    """
    turnout = Turnout(partial(cohort.store.records.find, cohort.name))
    found = {}
    for user, member in cohort.members.items():
        came = {number for number, users in turnout.came.items() if user in users}
        first = min(came - {0}, default=np.inf)  # Session 0 is the time before the first.
        due = [
            session.number
            for session in cohort.sessions
            if session.ended and (session.number >= first or session.ended >= member.time)
            if turnout.can_tell(member, session)
        ]
        if due and member.agreed("analysis"):
            found[user] = {number: number in came for number in due}
    return found


def attendance_section(cohorts: Sequence[Cohort], usual: tuple[int, int] | None) -> Section:
    """`usual` is how many dropped out of earlier groups, and of how many."""
    section = Section(
        "Attendance and dropout",
        "A member attended if they wrote or answered a check-in. They dropped out if they missed more than 2 sessions "
        "in 10. A session is left out if nobody came, if the bot did not hear all of it, or if it could not read that "
        "member. Members who left may also have withdrawn from research, which would make dropout look lower.",
        lacking="No session has finished.",
    )
    groups = [(cohort.name, list(attendance(cohort).items())) for cohort in cohorts]
    everyone = [place for _, own in groups for place in own]
    if not enough(user for user, _ in everyone):
        section.lacking = RULE if everyone else section.lacking
        return section
    header = ("Group", "Members", "Attendance", "Dropped out", "Dropout")
    shown = [*showable({name: len(own) for name, own in groups if own}, SMALLEST), "All groups"]
    rows: list[Sequence[object]] = []
    for name, own in (*groups, ("All groups", everyone)):
        members = [user for user, _ in own]
        came, due = np.array([(sum(sessions.values()), len(sessions)) for _, sessions in own]).reshape(-1, 2).T
        dropped = (due - came) / np.maximum(due, 1) > MISSED_AT_MOST
        dropout = share(dropped, np.ones(len(own)), members)
        figures = (name, len(own), share(came, due, members).text(), dropped.sum(), dropout.text())
        rows.append(figures if name in shown else withheld_row(header, name))
    section.tables.append(Table(header, rows))
    if usual:
        test = chi_square([(gone, total - gone) for gone, total in ((dropped.sum(), len(everyone)), usual)])
        row = ("Earlier groups", f"{usual[0]} of {usual[1]}", f"{usual[0] / usual[1]:.2f}", test)
        section.tables.append(Table(("Compared with", "Dropped out", "Dropout", "Chi-square"), [row]))
    section.plots.append(_plot([sessions for _, sessions in everyone]))
    return section


@styled
def _plot(members: Sequence[dict[int, bool]]) -> Plot:
    due = Counter(number for sessions in members for number in sessions)
    numbers = sorted(number for number, people in due.items() if people >= SMALLEST)
    figure = Figure((7, 2.2))
    axes = figure.subplots()
    axes.bar(
        numbers,
        [np.mean([sessions[number] for sessions in members if number in sessions]) for number in numbers],
        color=ACCENT,
    )
    axes.set(xlabel="Session", ylabel="Attended", ylim=(0, 1))
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    return Plot.of(figure, "The share of members who attended each session")
