"""Has a session's scores worked out again when its messages change, without letting a flood of edits delay an alert."""

from datetime import datetime, timedelta
from functools import partial

from bot.api import Correction, Message, Outdated, Plugin, Session, Timer, on

AT_ONCE = 3
"""A correction may read the whole session, so any more within `PAUSE` are made together at its end."""
PAUSE = timedelta(seconds=3)


class Corrections(Plugin):
    essential = True

    @on(Outdated)
    def pace(self, outdated: Outdated) -> None:
        key = str(outdated.session)
        pause = self.timer(self.catch_up, key=key)
        count = pause.data["count"] + 1 if pause else 1
        self.at(pause.due if pause else self.group.now + PAUSE, self.catch_up, key=key, number=key, count=count)
        if count <= AT_ONCE:
            self._correct(key, outdated.since)

    def catch_up(self, timer: Timer) -> None:
        if timer.data["count"] > AT_ONCE:
            self._correct(timer.data["number"])

    def _correct(self, number: str, since: datetime | None = None) -> None:
        if session := self.group.get(Session, key=number):
            self.group.emit(Correction(session, since, partial(self.group.find, Message, session=session.number)))
