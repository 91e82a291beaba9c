"""The bot's readings against questionnaires and LIWC."""

from collections.abc import Callable, Mapping, Sequence
from statistics import fmean
from textwrap import fill
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_curve, roc_curve

from bot.domain.records import Message
from bot.language.reading import Reading
from bot.research.cohort import Cohort
from bot.research.report import ACCENT, Plot, Section, Table, styled
from bot.research.statistics import alpha, average_precision, mean, pearson, roc_area
from bot.research.validation.imports import Response
from bot.research.validation.scales import COMBINED, SCALES
from bot.research.validation.signals import verdict
from bot.research.validation.small_cells import WITHHELD, enough, splits_safely, withheld_row

NEGATIVE = ("anger", "disgust", "fear", "sadness", "hopelessness", "loneliness")
POSITIVE = ("joy", "trust", "anticipation")
MEASURES: dict[str, Callable[[Reading], float]] = {
    "distress": lambda reading: reading.distress_score,
    "negative emotions": lambda reading: fmean(reading.scores.get(name, 0) for name in NEGATIVE),
    "positive emotions": lambda reading: fmean(reading.scores.get(name, 0) for name in POSITIVE),
}
CORRELATED = {
    "panas_positive": "positive emotions", "panas_negative": "negative emotions", "hads_anxiety": "negative emotions",
    "hads_depression": "negative emotions", "tfi": "cohesion",
}  # fmt: skip
LIWC_CORRELATED = {
    "i": "distress", "sadness": "sadness", "anxiety": "fear", "anger": "anger", "filler": "distress",
    "negative emotion": "negative emotions", "positive emotion": "positive emotions",
}  # fmt: skip
WITHIN_DAYS = 14
AREA_GOAL, CORRELATION_GOAL = 0.8, 0.7
PAIRING = (
    f"Each questionnaire is paired with the nearest session, within {WITHIN_DAYS} days, in which that member wrote."
)


class Paired(NamedTuple):
    response: Response
    nearest: list[Message]
    programme: list[Message]
    """Their messages in every session up to that one."""


def level(measure: str, messages: Sequence[Message]) -> float:
    read = MEASURES.get(measure, lambda reading: reading.scores.get(measure, 0))
    return fmean(read(message.reading) for message in messages)


def pair(responses: Sequence[Response], cohorts: Sequence[Cohort]) -> list[Paired]:
    paired = []
    for response in responses:
        options = [
            (abs((cohort.day(own[0].time) - response.day).days), number, cohort)
            for cohort in cohorts
            for number, own in cohort.spoken.get(response.person, {}).items()
        ]
        if near := [option for option in options if option[0] <= WITHIN_DAYS]:
            _, number, cohort = min(near, key=lambda option: option[:2])
            sessions = cohort.spoken[response.person]
            paired.append(
                Paired(
                    response, sessions[number], [message for n in sessions if n <= number for message in sessions[n]]
                )
            )
    return paired


def _cases(response: Response) -> dict[str, bool]:
    """Whether they are over each cut-off, by its title."""
    over = {key: score > bar for key, score in response.scores.items() if (bar := SCALES[key].cut_off)}
    found = {f"{SCALES[key].title} over {SCALES[key].cut_off}": case for key, case in over.items()}
    combined = [over[key] for key in COMBINED if key in over]
    return found | ({"Any of IES-R, HADS depression and BSI": any(combined)} if combined else {})


def criterion_section(paired: Sequence[Paired]) -> Section:
    section = Section(
        "Distress against questionnaires",
        f"{PAIRING} The bot's score is their mean distress in it, from 0 to 1. A precision-recall area means little "
        "unless it is well above the share of cases. The best cut-off, by Youden's index, was chosen on these same "
        "members, so it will do less well on others.",
        lacking="Give IES-R, HADS, BSI or distress thermometer scores with --scores.",
    )
    observed: dict[str, list[tuple[bool, float, str]]] = {}
    for response, messages, _ in paired:
        for title, case in _cases(response).items():
            observed.setdefault(title, []).append((case, level("distress", messages), response.person))
    header = ("Cut-off", "Cases", "ROC area", "Precision-recall area", f"Goal: {AREA_GOAL:.2f}", "Best cut-off")
    rows: list[Sequence[object]] = []
    curves = {}
    for title, own in observed.items():
        truth, scores, members = zip(*own, strict=True)
        if not enough(members):
            rows.append(withheld_row(header, title))
            continue
        # With few cases, a curve's steps and the best cut-off are single people's scores.
        countable = splits_safely(truth, members)
        area, best = average_precision(truth, scores, members), "–"
        if countable and len(set(truth)) == 2:
            curves[title] = truth, scores
            false, true, cuts = roc_curve(truth, scores)
            best = f"{cuts[1:][(true - false)[1:].argmax()]:.2f}"
        rows.append(
            (
                title,
                f"{sum(truth)} of {len(own)}" if countable else WITHHELD,
                roc_area(truth, scores, members).text(),
                area.text(),
                verdict(area, AREA_GOAL),
                best if countable else WITHHELD,
            )
        )
    section.tables.append(Table(header, rows))
    section.plots += [_curves(curves)] if curves else []
    return section


@styled
def _curves(curves: Mapping[str, tuple[Sequence[bool], Sequence[float]]]) -> Plot:
    figure = Figure((9, 4.2))
    left, right = figure.subplots(1, 2)
    for title, (truth, scores) in curves.items():
        precision, recall, _ = precision_recall_curve(truth, scores)
        left.plot(recall, precision, drawstyle="steps-post", label=title)
        right.plot(*roc_curve(truth, scores)[:2])
    right.plot((0, 1), (0, 1), ":", color="grey")
    left.set(title="Precision-recall", xlabel="Recall (sensitivity)", ylabel="Precision", ylim=(0, 1.03))
    right.set(title="ROC", xlabel="1 − specificity", ylabel="Sensitivity", ylim=(0, 1.03))
    figure.legend(loc="outside lower center", ncols=3)
    return Plot.of(figure, "Precision-recall and ROC curves for each cut-off")


def correlation_section(
    paired: Sequence[Paired], liwc: dict[str, dict[str, float]], cohorts: Sequence[Cohort]
) -> Section:
    observed: dict[tuple[str, str], list[tuple[float, float, str]]] = {}
    for key, measure in CORRELATED.items():
        for response, nearest, programme in paired:
            if key in response.scores:
                ours = level(measure, programme if key == "tfi" else nearest)
                observed.setdefault((SCALES[key].title, measure), []).append(
                    (response.scores[key], ours, response.person)
                )
    drawn = {titles: own for titles, own in observed.items() if enough(row[2] for row in own)}
    plots = [_scatter(drawn)] if drawn else []
    for cohort in cohorts:
        for message in (message for message in cohort.messages if liwc and not message.reading.unread):
            for category, value in liwc.get(cohort.pseudonym("T", message.key).lower(), {}).items():
                measure = LIWC_CORRELATED[category]
                observed.setdefault((f"LIWC {category}", measure), []).append(
                    (value, level(measure, [message]), message.member)
                )
    header = ("Measure", "The bot's", "Pairs", "Pearson's r", f"Goal: {CORRELATION_GOAL:.2f}")
    rows: list[Sequence[object]] = []
    for (theirs, measure), own in observed.items():
        if enough(row[2] for row in own):
            r = pearson(*zip(*own, strict=True))
            rows.append((theirs, measure, len(own), r.text(), verdict(r, CORRELATION_GOAL)))
        else:
            rows.append(withheld_row(header, theirs, measure))
    return Section(
        "Correlations",
        f"{PAIRING} The Therapeutic Factor Inventory is paired with all their sessions up to then, and LIWC with each "
        "message. The bot's side is the mean of its scores.",
        [Table(header, rows)],
        plots,
        "Give PANAS, HADS or TFI scores with --scores, or LIWC's output for the export's messages.csv with --liwc.",
    )


@styled
def _scatter(observed: dict[tuple[str, str], list[tuple[float, float, str]]]) -> Plot:
    figure = Figure((1.9 * len(observed), 2.2))
    for axes, ((theirs, measure), own) in zip(
        figure.subplots(1, len(observed), squeeze=False)[0], observed.items(), strict=True
    ):
        axes.plot([row[0] for row in own], [row[1] for row in own], ".", color=ACCENT, alpha=0.5)
        axes.set(xlabel=fill(theirs, 20), ylabel=measure)
    return Plot.of(figure, "Each questionnaire's scores against the bot's")


def consistency_section(responses: Sequence[Response], cohorts: Sequence[Cohort]) -> Section:
    sessions = [own for cohort in cohorts for by_session in cohort.spoken.values() for own in by_session.values()]
    sets = {
        f"The bot's {title} emotions": [([level(name, own) for name in names], own[0].member) for own in sessions]
        for title, names in (("negative", NEGATIVE), ("positive", POSITIVE))
    } | {
        scale.title: [(response.items[key], response.person) for response in responses if key in response.items]
        for key, scale in SCALES.items()
    }
    header = ("Scale", "Items", "Observations", "Cronbach's alpha")
    rows = [
        (title, len(own[0][0]), len(own), alpha(*zip(*own, strict=True)).text())
        if enough(person for _, person in own)
        else withheld_row(header, title)
        for title, own in sets.items()
        if own
    ]
    return Section(
        "Internal consistency",
        f"The bot's items are a member's mean scores in one session. Negative: {', '.join(NEGATIVE)}. Positive: "
        f"{', '.join(POSITIVE)}. A questionnaire appears if its items were given.",
        [Table(header, rows)],
        lacking="No member has written in a session.",
    )


def experience_section(responses: Sequence[Response]) -> Section:
    header = ("Scale", "Range", "People", "Responses", "Mean", "Median")
    rows: list[Sequence[object]] = []
    for key in ("sus", "cases", "tfi"):
        if own := [(response.scores[key], response.person) for response in responses if key in response.scores]:
            scores, people = zip(*own, strict=True)
            scale = "{} to {}".format(*SCALES[key].limits)
            if not enough(people):
                rows.append(withheld_row(header, SCALES[key].title, scale))
                continue
            rows.append(
                (
                    SCALES[key].title,
                    scale,
                    len(set(people)),
                    len(own),
                    mean(scores, people).text(1),
                    f"{np.median(scores):.1f}",
                )
            )
    return Section(
        "Usability, self-efficacy and satisfaction",
        "Therapists give the first two, and members the Therapeutic Factor Inventory. "
        "From items, the last two are plain means.",
        [Table(header, rows)],
        lacking="Give SUS, CASES or TFI scores with --scores.",
    )
