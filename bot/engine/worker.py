"""Runs the engine on its own thread, fed from the inbox, so that the model never blocks syncing."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from itertools import count
from typing import Any
from uuid import uuid4

from sqlalchemy.exc import SQLAlchemyError

from bot.api.plugin import Plugins
from bot.base.clock import Clock
from bot.base.logs import log_failure
from bot.domain import events
from bot.domain.config import Config
from bot.domain.languages import N_
from bot.engine.background import BackgroundReading
from bot.engine.dispatch import Dispatcher
from bot.engine.engine import Engine
from bot.engine.reading import Findings, Lane
from bot.engine.retention import trusted_time
from bot.store.bots import SILENT_SECONDS, STOPPED
from bot.store.inbox import BATCH

POLL_SECONDS = 1.0
"""Other processes add to the inbox without waking this one."""
HEARING_GRACE = timedelta(seconds=30)
EXPIRE_EVERY = timedelta(hours=6)
FromPage = events.Instructed | events.Arranged | events.Consented | events.Amended | events.DrillAsked
"""These do not come through the homeserver, so their time does not show how much of the room has been heard."""


class Worker(threading.Thread):
    def __init__(self, engine: Engine, clock: Clock) -> None:
        super().__init__(name="engine", daemon=True)
        self.engine = engine
        self.clock = clock
        self.listeners: list[Callable[[], object]] = []
        """Called on this thread after each step, when the outbox or the records may have changed."""
        self.caught_up = False
        """The inbox holds all that the homeserver has. Until then timers wait, so nobody is wrongly called silent."""
        self.failing = False
        """The last attempt failed, as on a full disk. Nothing is lost, and it is tried again."""
        self.last_turn = clock.now()
        self.reading = BackgroundReading(self.wake)
        self._wake = threading.Event()
        self._stopping = False
        self._configs: deque[tuple[Config, Plugins]] = deque()
        self._held_rooms: dict[str, events.AnyEvent] = {}
        """By group, the message whose second look its later events and its timers are waiting for."""
        self._waiting: dict[int, events.AnyEvent] = {}
        self._next_expiry = self._last_heard = clock.now()
        self._damage_told: frozenset[str] = frozenset()

    @property
    def backlog(self) -> int:
        return len(self._waiting)

    @property
    def trouble(self) -> str:
        """Why what is stored may be out of date, or nothing."""
        if self.failing:
            return N_("The bot cannot store what it reads.")
        if not self.is_alive() or self.clock.seconds_until(self.last_turn) < -SILENT_SECONDS:
            return STOPPED
        return "" if self.caught_up else N_("The bot is not receiving messages from the chat server.")

    def wake(self) -> None:
        self._wake.set()

    def report(self, group: str, cause: str, **fields: Any) -> None:
        """Tells a group's facilitators of a trouble. Any thread may."""
        usual = {"id": uuid4().hex, "time": self.clock.now(), "group": group, "cause": cause}
        self.engine.store.inbox.accept([events.Trouble.model_validate(usual | fields)])
        self.wake()

    def reconfigure(self, config: Config, plugins: Plugins) -> None:
        self._configs.append((config, plugins))
        self.wake()

    def stop(self) -> None:
        self._stopping = True
        self.wake()
        self.join()
        self.reading.close()
        with suppress(SQLAlchemyError):
            self.engine.store.bots.pulse(self.trouble)

    def run(self) -> None:
        while not self._stopping:
            self._wake.clear()
            pause = POLL_SECONDS
            try:
                self._turn()
                self.failing = False
                self.engine.store.bots.pulse(self.trouble)
                if self.caught_up and not self._held_rooms:
                    pause = min(pause, max(0, self.clock.seconds_until(self.engine.next_due)))
            except Exception as error:
                if not self.failing:
                    log_failure("Storing a step", error)
                self.failing = True
                # A connection can break after its commit has held, so only the inbox knows what is still to do.
                self._waiting.clear()
                self.reading.recount()
            self._wake.wait(pause)

    def _turn(self) -> None:
        while self._configs:
            change = self._configs.popleft()
            try:
                self.engine.configure(*change, self.clock.now())
            except SQLAlchemyError:
                self._configs.appendleft(change)  # It may have held, and then other bots take it to be in force.
                raise
            self._waiting.clear()  # They carry their groups' old names.
            self.reading.recount()
            self._stepped()
        if self.engine.keep_time(self.clock.now()):
            self._next_expiry = self.clock.now()
            self._stepped()
        # Read before the inbox, so that no timer overtakes a backlog that arrives in between.
        caught_up, started = self.caught_up, self.clock.now()
        self.last_turn = started
        arrived = self.engine.store.inbox.pending(self._waiting)
        for seq, event in arrived.items():
            self._waiting[seq] = self.reading.reserve(event)
        self._handle_waiting(caught_up)
        self._report_damage()
        if len(arrived) >= BATCH:
            self.wake()
        elif caught_up:
            # Many groups' timers fall due at the same moment, and must not keep an alert waiting. Nor may they starve.
            free = [group for name, group in self.engine.dispatchers.items() if name not in self._held_rooms]
            for fired in count():
                if (fired > len(arrived) and self._wake.is_set()) or not self._fire_timer(started, free):
                    break
            if started >= self._next_expiry and self.engine.next_due > started:
                self.engine.expire(trusted_time(self.engine.store, started))
                self._next_expiry = started + EXPIRE_EVERY
                self._stepped()
        else:
            self._fire_urgent(started)
        if caught_up:
            self._last_heard = started

    def _fire_urgent(self, now: datetime) -> None:
        """Escalation goes on without the homeserver. After a restart it first waits for any "seen" that it missed."""
        if abs(now - self._last_heard) < HEARING_GRACE:
            return
        for dispatcher in self.engine.dispatchers.values():
            while not self._stopping and dispatcher.urgent_timer(now):
                self.engine.step([dispatcher], self.clock.now(), partial(dispatcher.fire_urgent, now))
                self._stepped()

    def _report_damage(self) -> None:
        damaged = self.engine.store.db.damaged
        news, self._damage_told = damaged - self._damage_told, damaged
        for name, group in self.engine.groups.items() if news else ():
            if group.id in news or "" in news:
                self.report(name, "damaged")

    def _handle_waiting(self, caught_up: bool) -> None:
        held_senders: dict[str, events.AnyEvent] = {}  # Each with the message that their later events wait for.
        held_events: set[str] = set()
        self._held_rooms.clear()
        deleted = {event.target for event in self._waiting.values() if isinstance(event, events.Deleted)}
        for seq, event in list(self._waiting.items()):
            if self._stopping:
                return
            # Each person's events stay in order, and a deletion stays behind the message that it deletes.
            behind = event.sender in held_senders or (isinstance(event, events.Deleted) and event.target in held_events)
            behind |= event.group in self._held_rooms and not isinstance(event, events.Trouble)
            # Word of a flood must not wait behind it.
            behind &= not (isinstance(event, events.Unreadable) and event.cause == "flood")
            outcome = None if behind else self._read(event, deleted)
            if behind or isinstance(outcome, Lane):
                room_holder = self._held_rooms.get(event.group or "")
                for holder in (held_senders.get(event.sender), room_holder):
                    if holder and isinstance(event, events.Posted):
                        self._hurry(holder, event)
                if not isinstance(outcome, Lane) or outcome.keeps_order:
                    held_senders.setdefault(event.sender, room_holder or event)
                    held_events.add(event.id)
                if isinstance(outcome, Lane) and outcome.holds_room and event.group:
                    self._held_rooms[event.group] = event
                continue
            # A trouble goes ahead of overdue timers, or a briefing would say that the room is being read.
            goes_first = isinstance(event, events.Trouble) or (isinstance(event, FromPage) and not caught_up)
            while not goes_first and self._fire_timer(min(event.time, self.clock.now()), self.engine.groups_for(event)):
                pass
            self.engine.handle(event, self.clock.now(), outcome)
            self.reading.release(event)
            del self._waiting[seq]
            self._stepped()

    def _read(self, event: events.AnyEvent, deleted: set[str]) -> Findings | Lane | None:
        """None if it failed. The engine then tries for itself, and reports what it cannot do."""
        withdrawn = isinstance(event, events.Pictured) and event.source in deleted
        try:
            return self.reading.outcome(self.engine.admit(event), deleted=withdrawn)
        except SQLAlchemyError:
            raise
        except Exception as error:
            log_failure("Reading an event", error)
            return None

    def _hurry(self, holder: events.AnyEvent, behind: events.Posted) -> None:
        with suppress(Exception):  # Whatever is wrong with it is reported when its turn comes.
            self.reading.hurry(holder, behind, partial(self.engine.admit, behind))

    def _fire_timer(self, until: datetime, groups: list[Dispatcher] | None = None) -> bool:
        if self._stopping or not (group := self.engine.due(until, groups)):
            return False
        self.engine.fire_next(group, self.clock.now())
        self._stepped()
        return True

    def _stepped(self) -> None:
        self.last_turn = self.clock.now()
        for listener in self.listeners:
            listener()
