"""The research export: pseudonyms for people, groups and messages, and session minutes in place of dates."""

from collections.abc import Callable, Sequence
from pathlib import Path

from bot.domain.quotations import QUOTED_LINE
from bot.domain.records import CheckinAnswer
from bot.files.writing import write_private
from bot.language.labels import SIGNALS
from bot.research.cohort import Cohort
from bot.research.labels import scored, sentences_of
from bot.research.sheets import csv_text

Mask = Callable[[Sequence[str], set[str]], list[str]]
"""Takes texts and a roster."""

SCORES = ("crisis", *SIGNALS)
PLACE = ("group", "member", "session")
HEADERS = {
    "messages": (
        "message",
        *PLACE,
        "minute",
        "text",
        "model",
        "distress",
        "distress_score",
        "concerns",
        *(f"score_{name}" for name in SCORES),
    ),
    "checkins": (*PLACE, "checkin", "feeling", "mood"),
    "labels": ("message", "sentence", "scorer", "distress", "present", "absent"),
}


def export(cohorts: Sequence[Cohort], out: Path, mask: Mask) -> int:
    """Returns the number of messages."""
    # A quoted line is someone else's, who may not have agreed.
    texts = [QUOTED_LINE.sub("", message.text) for cohort in cohorts for message in cohort.messages]
    masked = iter(mask(texts, {name for cohort in cohorts for name in cohort.roster}))
    tables: dict[str, list[Sequence[object]]] = {name: [] for name in HEADERS}
    for cohort in cohorts:
        group, alias = cohort.pseudonym("G", cohort.name), cohort.pseudonym
        sessions = {session.number: session for session in cohort.sessions}
        for message in cohort.messages:
            reading, session = message.reading, sessions.get(message.session)
            minute = round(session.minute(message.time), 1) if session and message.in_session else ""
            found = (
                reading.distress,
                reading.distress_score,
                " ".join(reading.concerns),
                *map(reading.scores.get, SCORES),
            )
            place = (alias("T", message.key), group, alias("M", message.member), message.session, minute)
            tables["messages"].append((*place, next(masked), reading.version, *(() if reading.unread else found)))
        for answer in cohort.find(CheckinAnswer):
            tables["checkins"].append(
                (group, alias("M", answer.member), answer.session, answer.key, answer.label, answer.mood)
            )
        for sentence, labels in scored(cohort):
            number = list(sentences_of(cohort, [sentence.message])).index(sentence) + 1
            for label in labels:
                signals = (
                    " ".join(name for name, said in label.signals.items() if said == side) for side in (True, False)
                )
                tables["labels"].append(
                    (alias("T", sentence.message.key), number, alias("S", label.scorer), label.distress, *signals)
                )
    for name, rows in tables.items():
        write_private(out / f"{name}.csv", csv_text(HEADERS[name], rows))
    return len(texts)
