"""Keeps a member's consent as a history, in the database and in the ledger that outlives it."""

from bisect import bisect_right
from datetime import datetime
from operator import attrgetter

from bot.api.people import People
from bot.domain.consent import ConsentChange, How
from bot.domain.records import Member
from bot.store import Store
from bot.store.record_cache import RecordCache


def add_change(
    cache: RecordCache,
    member: Member,
    *,
    by: str,
    how: How,
    choices: frozenset[str] | None = None,
    removed: bool | None = None,
    version: str | None = None,
    time: datetime | None = None,
) -> ConsentChange | None:
    """Puts a change in its place in the history. None if it is there already, or older than their erasure.

    Either happens when the rooms are read again after a restore.
    """
    event, history = cache.event, member.consent_history
    time, source = time or (min(event.time, cache.now) if event else cache.now), event.id if event else ""
    read_before = source and any(known.source == source and known.recorded != cache.now for known in history)
    if read_before or (member.erased and time < member.erased):
        return None
    change = ConsentChange(
        time=time,
        recorded=cache.now,
        choices=frozenset(member.consent) if choices is None else choices,
        removed=member.stopped if removed is None else removed,
        version=member.consent_version if version is None else version,
        by=by,
        how=how,
        source=source,
    )
    # Clocks differ, so a change normally goes last. Only a member's own yes, read late, goes before later decisions.
    if history and not (how == "chat" and change.choices >= member.consent):
        change.time = max(time, history[-1].time)
    place = bisect_right(history, change.time, key=attrgetter("time"))
    member.consent_history = [*history[:place], change, *history[place:]]
    if place == len(history):
        member.consent, member.stopped = set(change.choices), change.removed
        if choices is not None:
            member.consent_version, member.consent_time = change.version, cache.now
    return change


def save(group: People, store: Store, member: Member) -> None:
    """The ledger goes first: if the step then fails, the decision still stands at the next start."""
    member.revision += 1
    store.ledger.put(group.config.room, member)
    group.save(member)
