"""One session's messages. Only the last few minutes are in memory: a hundred whole sessions would take a gigabyte."""

from bisect import bisect_left, insort
from collections.abc import Iterator
from datetime import datetime, timedelta
from operator import attrgetter

from bot.domain.records import Message
from bot.store.records import Records

# What the rules read for every message. Anything earlier costs a query.
AT_HAND = timedelta(minutes=10)
TIME = attrgetter("time")


class RecentMessages:
    """In the order of writing, even when a message was read late."""

    def __init__(self, records: Records, group: str, session: int, now: datetime) -> None:
        self.session = session
        self._records = records
        self._group = group
        self._since = now - AT_HAND
        self._latest = sorted(records.find(group, Message, session=session, since=self._since), key=TIME)
        """All that was written from `_since` on."""
        self._worries: dict[str, dict[str, datetime]] = {}
        """For each member who has been asked about, the keys and times of their worrying messages."""

    def get(self, key: str) -> Message | None:
        found = next((each for each in reversed(self._latest) if each.key == key), None)
        return found or next(iter(self._records.find(self._group, Message, session=self.session, source=key)), None)

    def newest(self, since: datetime | None, member: str | None) -> Iterator[Message]:
        for message in reversed(self._latest):
            if since and message.time < since:
                return
            if member in (None, message.member):
                yield message
        if not since or since < self._since:
            earlier = self._records.find(
                self._group, Message, session=self.session, member=member, since=since, before=self._since
            )
            yield from sorted(earlier, key=TIME)[::-1]

    def worrying(self, since: datetime, member: str) -> Iterator[Message]:
        """Newest first, without reading the calm ones between them."""
        if member not in self._worries:
            own = list(self.newest(None, member))[::-1]
            self._worries[member] = {message.key: message.time for message in own if message.worrying}
        times = self._worries[member]
        keys = sorted((key for key in times if times[key] >= since), key=times.__getitem__)
        return filter(None, map(self.get, reversed(keys)))

    def add(self, message: Message) -> None:
        worries = self._worries.get(message.member, {})
        if message.worrying:
            worries[message.key] = message.time
        else:
            worries.pop(message.key, None)
        if message.time >= self._since:
            place = bisect_left(self._latest, message.time, key=TIME)
            if all(each.key != message.key for each in self._latest[place:]):
                insort(self._latest, message, key=TIME)
            else:  # An edit keeps its message's time and place.
                self._latest = [message if each.key == message.key else each for each in self._latest]
        self._since = max(self._since, message.time - AT_HAND)
        del self._latest[: bisect_left(self._latest, self._since, key=TIME)]

    def remove(self, key: str) -> None:
        for worries in self._worries.values():
            worries.pop(key, None)
        self._latest = [each for each in self._latest if each.key != key]
