"""What the facilitator should know before the session starts."""

from datetime import datetime, timedelta

from bot.api import (
    Record,
    Session,
    SessionStart,
    Standing,
    Startup,
    Timer,
    attendance,
    clock,
    lines,
    on,
)
from plugins._shared import overview

BEFORE = timedelta(minutes=15)
STRUGGLED = 0.75


class Briefed(Record):
    table = "briefed"


class Briefing(overview.Overview):
    essential = True
    wording = overview.WITH_CLOSED_RISKS | {
        "title": "**Briefing for {group}, {time}**",
        "struggled": "Struggled last time: {names}",
        "missed": "Missed the last two sessions: {names}",
        "nothing": "Nothing is carried over.",
    }

    @on(Startup)
    def follow_schedule(self, _: Startup) -> None:
        self._plan(self.group.now)

    def _plan(self, after: datetime) -> None:
        schedule = self.group.config.schedule
        if start := schedule and schedule.next_start(after):
            self.at(start - BEFORE, self.due, background=True)
        else:
            self.cancel(self.due)

    def due(self, timer: Timer) -> None:
        start = timer.due + BEFORE
        self._plan(start)
        if self.group.now < start and not self.group.session:
            self._brief(start, self.group.session_number)

    @on(SessionStart)
    def unscheduled(self, event: SessionStart) -> None:
        if self.group.now < event.session.planned_end:
            self._brief(event.session.time, event.session.number - 1)

    def _brief(self, start: datetime, last: int) -> None:
        group = self.group
        if (briefed := group.get(Briefed)) and briefed.session == last and start - briefed.time <= BEFORE * 2:
            return
        group.save(Briefed(session=last))
        current = {member.member for member in group.members}
        struggled = [standing.member for standing in group.find(Standing, session=last) if standing.peak >= STRUGGLED]
        carried = [
            *self.risk_lines(),
            *self.closed_risk_lines(last),
            *self.follow_up_lines(),
            *self.listing("struggled", (member for member in struggled if member in current)),
            *self.listing("missed", self._missed(last)),
        ]
        title = self.phrase("title", group=group.name, time=clock(start))
        text = lines(title, *(carried or [self.phrase("nothing")]), *self.coverage_lines(), self.connection_line())
        group.tell_facilitators("briefing", text)

    def _missed(self, last: int) -> list[str]:
        group = self.group
        came = attendance(group, [session for session in group.find(Session) if session.number <= last])
        covered = (member.member for member in group.members if member.agreed("analysis"))
        return [user for user in covered if list(came[user].values())[-2:] == [False, False]]
