"""The group's cohesion and mood, every five minutes."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from statistics import fmean
from typing import Any

from bot.api import Climate, Correction, Message, Plugin, Session, SessionStart, Timer, View, labels_of, on, panel
from plugins._shared import charts
from plugins._shared.measures import cohesion_by_thirds, distress_of
from plugins._shared.reviews import EVERY, WINDOW, reviews_so_far, talk_before

# The share of warm or answering messages at which a group counts as fully cohesive.
FULL = 0.5
LIMITS = {"cohesion": (0, 10), "mood": (-1, 1)}


@panel("group", "climate.html", position=30)
def climate(view: View) -> dict[str, Any] | None:
    records = sorted(view.find(Climate), key=lambda record: record.time)
    if not records:
        return None
    titles = {"cohesion": view.gettext("Group cohesion"), "mood": view.gettext("Group mood")}
    draw = _through_session if view.session else _by_session
    drawn = {name: draw(view, records, name, title) for name, title in titles.items()}
    return {"titles": titles, "charts": drawn, "thirds": cohesion_by_thirds(records)}


class Cohesion(Plugin):
    panels = (climate,)

    @on(SessionStart)
    def begin(self, event: SessionStart) -> None:
        self.at(event.session.time + EVERY, self.measure, background=True)

    def measure(self, timer: Timer) -> None:
        if session := self.group.session:
            self.at(timer.due + EVERY, self.measure, background=True)
            measured = _climate(session, timer.due, self.group.recent(Message, timer.due - WINDOW))
            if measured:
                self.group.save(measured)

    @on(Correction)
    def measure_again(self, correction: Correction) -> None:
        session = correction.session
        times = list(reviews_so_far(session, self.timer(self.measure)))
        if correction.since and not session.ended and all(time <= correction.since for time in times):
            return  # The change has yet to be measured.
        measured = (_climate(session, time, correction.messages) for time in times)
        self.group.replace(Climate, session.number, filter(None, measured))


def _climate(session: Session, time: datetime, messages: Iterable[Message]) -> Climate | None:
    talk = [message for message in talk_before(time, messages) if not message.reading.unread]
    if not talk:
        return None
    cohesion = min(1.0, max(0.0, fmean(map(_warmth, talk)) / FULL))
    mood = fmean(_joy(message) - (distress_of(message) or 0) for message in talk)
    minute = str(round(session.minute(time)))
    return Climate(session=session.number, key=minute, time=time, cohesion=round(cohesion, 2), mood=round(mood, 2))


def _joy(message: Message) -> float:
    withheld = message.has("joy") and "joy" not in labels_of(message)
    return 0 if withheld else message.reading.scores.get("joy", 0)


def _warmth(message: Message) -> float:
    if message.has("aggression", "covert_aggression", "harassment") and "conflict" not in message.wrong:
        return -1
    return 1 if message.has("cohesion", "support") else 0.5 if message.addressed else 0


def _value(record: Climate, name: str) -> float:
    """Cohesion is out of 10, as in the chat's summary."""
    return round(10 * record.cohesion, 1) if name == "cohesion" else record.mood


def _through_session(view: View, records: list[Climate], name: str, title: str) -> charts.Chart:
    [session] = view.window
    marks = [
        {
            "x": int(record.key),
            "y": _value(record, name),
            "tip": f"{view.clock(record.time)} · {title} {view.score(_value(record, name))}",
            "opens": {"from": int(record.key) - WINDOW / timedelta(minutes=1), "to": int(record.key)},
        }
        for record in records
        if int(record.key) <= charts.span(view, session)
    ]
    words = view.link("words", session.number)
    return charts.on_timeline(view, session, "climate", words, marks=marks, range=LIMITS[name])


def _by_session(view: View, records: list[Climate], name: str, title: str) -> charts.Chart:
    words = {session.number: view.link("words", session.number) for session in view.window}
    means = {
        number: fmean(_value(record, name) for record in records if record.session == number)
        for number in {record.session for record in records}
    }
    return charts.trend(view, words, {title: means}, LIMITS[name])
