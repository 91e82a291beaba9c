"""Finding and saving one group's records."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import takewhile
from typing import TypeVar, cast

from bot.domain.records import UNSET, Message, Record, Risk, Session
from bot.store.record_cache import RecordCache

R = TypeVar("R", bound=Record)


class GroupRecords:
    def __init__(self, cache: RecordCache) -> None:
        self.name = cache.name
        self.id = cache.id
        """Stays the same when the group is renamed, and is never another group's."""
        self._cache = cache
        self._store = cache.store

    @property
    def now(self) -> datetime:
        """The time of the step under way."""
        return self._cache.now

    @property
    def latest_session(self) -> Session | None:
        return self._cache.latest_session

    @property
    def session(self) -> Session | None:
        """The session under way, if any."""
        latest = self.latest_session
        return latest if latest and latest.ended is None else None

    @property
    def session_number(self) -> int:
        return self._cache.session_number

    def get(self, kind: type[R], member: str = "", key: str = "", *, session: int | None = None) -> R | None:
        """One record, as in `group.get(Standing, message.member)`.

        For a kind that each session has, it is the latest session's unless another is named.
        """
        if kind is Message:
            found = self._cache.messages(session).get(key)
            return cast(R, found) if found and found.member == member else None
        return cast("R | None", self._cache.page(kind, session).get((member, key)))

    def find(self, kind: type[R], member: str | None = None, *, session: int | None = None) -> list[R]:
        """Like `get`, but all of them, oldest first. For `Message`, it is too slow to call for each message."""
        if kind is Message:
            return cast(list[R], list(self._cache.messages(session).newest(None, member))[::-1])
        found = cast(list[R], list(self._cache.page(kind, session).values()))
        return found if member is None else [record for record in found if record.member == member]

    def recent(self, kind: type[R], since: datetime) -> list[R]:
        """The latest session's records from `since` on, oldest first, at a cost that ignores the earlier ones."""
        if kind is Message:
            return cast(list[R], list(self.newest_messages(since))[::-1])
        newest = reversed(self._cache.page(kind, None).values())
        return cast(list[R], list(takewhile(lambda record: record.time >= since, newest))[::-1])

    def newest_messages(self, since: datetime, member: str | None = None) -> Iterator[Message]:
        """The latest session's messages back to `since`, newest first. Only those that are taken cost anything."""
        return self._cache.messages().newest(since, member)

    def worrying_messages(self, since: datetime, member: str) -> Iterator[Message]:
        """Those of a member's `newest_messages` that are or might be a risk. The others cost nothing."""
        return self._cache.messages().worrying(since, member)

    def message(self, key: str | None) -> Message | None:
        """One of the latest session's messages, whoever wrote it."""
        return self._cache.messages().get(key) if key else None

    def history(
        self,
        kind: type[R],
        member: str | None = None,
        *,
        since: datetime | None = None,
        session: int | None = None,
        source: str | None = None,
    ) -> list[R]:
        """Records of every session, from the store. Too slow to call for each message."""
        return self._store.records.find(self.id, kind, member=member, since=since, session=session, source=source)

    def open_risks(self, member: str | None = None) -> list[Risk]:
        return [risk for risk in self.find(Risk, member) if risk.closed is None]

    def save(self, record: R) -> R:
        """Stores a record, in place of any with the same member and key."""
        if record.time == UNSET:
            record.time = self.now
        if "session" not in record.model_fields_set:
            record.session = self.session_number
        self._cache.put(record)
        return record

    def delete(self, record: Record) -> None:
        self._cache.remove(record)

    def replace(self, kind: type[R], session: int, records: Iterable[R]) -> None:
        """Makes these all of a session's records of one kind."""
        old = {(record.member, record.key): record for record in self.find(kind, session=session)}
        for record in records:
            if old.pop((record.member, record.key), None) != record:
                self.save(record)
        for record in old.values():
            self.delete(record)

    def audit(self, actor: str, action: str, member: str | None = None) -> None:
        self._store.audit.add(actor, action, self.name, member)
