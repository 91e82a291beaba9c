"""Starts sessions on schedule or on command, and ends them once the room has gone quiet."""

from datetime import datetime, timedelta
from typing import Any

from bot.api import Command, Message, Plugin, SessionStart, Startup, Timer, View, clock, command, on, panel

QUIET = timedelta(minutes=5)
LONGEST_OVERRUN = timedelta(hours=1)
# A session started by hand this close to its hour is the scheduled one.
EARLY = timedelta(minutes=45)
# After a long stop, or a leap of the clock, nobody wants a summary of every week in between.
LONG_MISSED = timedelta(days=7)


@panel("controls", "session_controls.html")
def controls(view: View) -> dict[str, Any] | None:
    return None if view.replay else {"running": view.group.session is not None}


class Sessions(Plugin):
    panels = (controls,)
    essential = True
    wording = {
        "started": "The session has started. It runs until {end}, or until you send “end”.",
        "running": "A session has been running since {start}.",
        "not_running": "No session is running.",
        "help_start": "start a session now",
        "ask_start": "Start a session now?",
        "ask_end": "End the session now?",
        "help_end": "end the session",
    }

    @on(Startup)
    def follow_schedule(self, _: Startup) -> None:
        timer, schedule = self.timer(self.begin), self.group.config.schedule
        if not (timer and timer.due <= self.group.now):  # One that came due during downtime still fires.
            self._plan(self.group.now - timedelta(minutes=schedule.length if schedule else 0))

    def _plan(self, after: datetime) -> None:
        schedule = self.group.config.schedule
        if start := schedule and schedule.next_start(after):
            self.at(start, self.begin, background=True)
        else:
            self.cancel(self.begin)

    def begin(self, timer: Timer) -> None:
        if timer.due < self.group.now - LONG_MISSED:
            self._plan(self.group.now - LONG_MISSED)
            return
        self._plan(timer.due)
        latest = self.group.latest_session
        if not (latest and latest.time > timer.due - EARLY and (latest.ended is None or latest.ended >= timer.due)):
            self.group.start_session(timer.due)

    @on(SessionStart)
    def plan_end(self, event: SessionStart) -> None:
        self.at(event.session.planned_end + QUIET, self.end_if_quiet)

    def end_if_quiet(self, timer: Timer) -> None:
        if session := self.group.session:
            talk = [message.time for message in self.group.recent(Message, timer.due - QUIET) if not message.private]
            if talk and talk[-1] + QUIET > timer.due and timer.due < session.planned_end + LONGEST_OVERRUN:
                self.at(talk[-1] + QUIET, self.end_if_quiet)
            else:
                self.group.end_session(timer.due)

    @command("start", "begin", "start session", scope="named")
    def start(self, command: Command) -> None:
        group = self.group
        if group.session:
            group.reply(command, self.phrase("running", start=clock(group.session.time)))
        else:
            session = group.start_session(min(command.time, group.now))
            group.reply(command, self.phrase("started", end=clock(session.planned_end)), quiet=True)

    @command("end", "finish", "end session", confirm=True)
    def end(self, command: Command) -> None:
        if self.group.session:
            self.cancel(self.end_if_quiet)
            self.group.end_session(min(command.time, self.group.now))
        else:
            self.group.reply(command, self.phrase("not_running"))
