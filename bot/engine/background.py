"""Runs the reading stage for the live bot, with its slow work off the engine's thread."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection
from concurrent.futures import Future
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple, TypeVar

from bot.domain import events
from bot.engine.intake import Arrival
from bot.engine.pool import Pool
from bot.engine.reading import (
    ALARM_LOOKS,
    FLOOD_LOOKS,
    INTENTS,
    LONG_FLOODS,
    LONG_MESSAGES,
    SECOND_LOOKS,
    Fetch,
    Findings,
    Lane,
    SlowWork,
    begin_reading,
    lane_of,
    tells_of_risk,
)
from bot.language.intents.classifier import Classifier, Interpreter

T = TypeVar("T")
DEADLINE_SECONDS = 10.0
FLOOD, FLOOD_WITHIN = 6, timedelta(seconds=20)
"""Someone who needs more second looks than this, this close together, no longer holds up the room."""
HUGE_MESSAGE = 12_000
"""Characters: about 2,000 words, which take seconds to read."""


class Job(NamedTuple):
    work: SlowWork
    future: Future[Findings]
    due: float


class BackgroundReading:
    def __init__(self, wake: Callable[[], object]) -> None:
        self.fetch: Fetch | None = None
        """Set by the transport."""
        self._wake = wake
        self._threads: dict[Lane, Pool] = {}
        self._jobs: dict[str, Job] = {}
        self._looked_at: defaultdict[str, deque[datetime]] = defaultdict(lambda: deque(maxlen=FLOOD))
        self._places: dict[str, tuple[Lane, str]] = {}
        self._waiting: Counter[tuple[Lane, str]] = Counter()
        self._fits: dict[tuple[str, str], Future[Classifier]] = {}
        self._haste: dict[str, tuple[Lane, float]] = {}
        """The lane and urgency that a first glance gave to each message that waits behind a second look."""

    def fit_intents(self, interpreter: Interpreter, first: Collection[str]) -> None:
        """Starts on every classifier, with the languages in `first`, so that the engine's thread never fits one."""
        for kind in interpreter.kinds(first):
            self._fits[kind] = self._submit(INTENTS, partial(interpreter.classifier, *kind))

    def after_fitting(self, work: Callable[[], object]) -> None:
        self._submit(INTENTS, work)

    def reserve(self, event: events.AnyEvent) -> events.AnyEvent:
        """Counts an event that has arrived against its sender's share. A message past that becomes word of a flood."""
        lane = lane_of(event)
        if not lane:
            return event
        place = (lane, event.sender)
        if self._waiting[place] < lane.most_waiting:
            self._waiting[place] += 1
            self._places[event.id] = place
        elif isinstance(event, events.Posted):
            return events.Unreadable.of(event, "flood")
        return event

    def outcome(self, arrival: Arrival, *, deleted: bool) -> Findings | Lane:
        """Begins to read an event, or looks in on it. While that is under way, it gives the lane."""
        event = arrival.event
        if isinstance(event, events.Pictured):
            if deleted or not arrival.photo_for:  # Either can come about while it waits its turn.
                return Findings(withdrawn=deleted)
            if event.id not in self._places:
                return Findings(problem="too_many")
        if self._awaits_fit(arrival):
            return INTENTS
        if event.id not in self._jobs:
            begun = begin_reading(arrival, self.fetch)
            if isinstance(begun, Findings):
                return begun
            if begun.lane.holds_room and self._is_flooding(event):
                begun = replace(begun, lane=FLOOD_LOOKS)
            elif begun.lane == LONG_MESSAGES and self._is_long_flood(arrival):
                begun = replace(begun, lane=LONG_FLOODS)
            future = self._submit(begun.lane, begun.finish, begun.urgency)
            self._jobs[event.id] = Job(begun, future, time.monotonic() + DEADLINE_SECONDS)
        work, future, due = self._jobs[event.id]
        if future.done():
            return future.result()
        return work.if_late if work.if_late and time.monotonic() > due else work.lane

    def hurry(self, holder: events.Event, behind: events.Event, admit: Callable[[], Arrival]) -> None:
        """Makes a second look at ordinary talk as urgent as the message that waits `behind` it."""
        job = self._jobs.get(holder.id)
        if not job or job.work.lane != SECOND_LOOKS or job.future.running() or lane_of(behind):
            return
        if behind.id not in self._haste:
            self._haste[behind.id] = SECOND_LOOKS, 0  # Even if the glance fails, it is not taken again.
            begun = begin_reading(admit())
            if isinstance(begun, SlowWork):
                self._haste[behind.id] = begun.lane, begun.urgency
            elif tells_of_risk(begun.reading):
                self._haste[behind.id] = ALARM_LOOKS, 1
        lane, urgency = self._haste[behind.id]
        if (lane == ALARM_LOOKS or urgency > job.work.urgency) and job.future.cancel():
            future = self._submit(lane, job.work.finish, urgency)
            self._jobs[holder.id] = Job(replace(job.work, lane=lane, urgency=urgency), future, job.due)

    def _awaits_fit(self, arrival: Arrival) -> bool:
        event, unfitted = arrival.event, {kind for kind, fit in self._fits.items() if not fit.done()}
        if not unfitted or not isinstance(event, events.Posted) or (event.group and not arrival.question):
            return False
        return any(
            (speaker, groups[0].interpreter.language_of(event.text)) in unfitted
            for speaker, groups in (("staff", arrival.led), ("member", [arrival.home] if arrival.home else []))
            if groups
        )

    def _is_flooding(self, event: events.Event) -> bool:
        """By the times of writing, so that a backlog after an outage is still read in order."""
        times = self._looked_at[event.sender]
        flooding = len(times) == FLOOD and event.time - times[0] < FLOOD_WITHIN
        times.append(event.time)
        return flooding

    def _is_long_flood(self, arrival: Arrival) -> bool:
        return len(arrival.text or "") > HUGE_MESSAGE or self._waiting[LONG_MESSAGES, arrival.event.sender] > FLOOD

    def _submit(self, lane: Lane, work: Callable[[], T], urgency: float = 0) -> Future[T]:
        if lane not in self._threads:
            self._threads[lane] = Pool(lane.threads, lane.name, gives_way=lane.gives_way)
        job = self._threads[lane].submit(work, urgency)
        job.add_done_callback(lambda _: self._wake())
        return job

    def release(self, event: events.Event) -> None:
        self._haste.pop(event.id, None)
        if event.id in self._jobs:
            self._jobs.pop(event.id).future.cancel()
        if event.id in self._places:
            self._waiting[self._places.pop(event.id)] -= 1

    def recount(self) -> None:
        """Forgets who is waiting, before the inbox is read afresh. Work under way is kept."""
        self._places.clear()
        self._waiting.clear()

    def close(self) -> None:
        """What is not finished stays in the inbox, for the next start."""
        for lane, threads in self._threads.items():
            threads.close(wait=lane.keeps_order)
