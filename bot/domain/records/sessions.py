"""Sessions, and the messages written in and between them."""

from datetime import datetime, timedelta

from bot.domain.records.base import Record
from bot.language.reading import Reading


class Session(Record):
    """`time` is its start, and `key` its number."""

    table = "session"

    number: int
    length: int
    ended: datetime | None = None

    @property
    def kept(self) -> bool:
        return self.ended is None

    @property
    def planned_end(self) -> datetime:
        return self.at(self.length)

    def at(self, minute: float) -> datetime:
        return self.time + timedelta(minutes=minute)

    def minute(self, time: datetime) -> float:
        return (time - self.time).total_seconds() / 60


class Message(Record):
    """`member` wrote it, and `key` is its event id. Between sessions, `session` is the latest one, or 0."""

    table = "message"
    per_session = True

    text: str
    reading: Reading
    staff: bool = False
    private: bool = False
    """Written to the bot, not to the group."""
    in_session: bool = False
    reply_to: str | None = None
    thread: str | None = None
    """The message that started its thread."""
    addressed: tuple[str, ...] = ()
    """Whom it replies to, mentions or names."""
    link: str = ""
    edited: bool = False
    wrong: tuple[str, ...] = ()
    """The kinds of alert or note that it raised, and that a facilitator marked wrong."""

    @property
    def in_discussion(self) -> bool:
        """A member wrote it to the group during a session."""
        return self.in_session and not self.staff and not self.private

    @property
    def worrying(self) -> bool:
        return self.reading.worrying or self.reading.crisis

    def has(self, *signals: str) -> bool:
        return any(signal in self.reading.signals for signal in signals)


class Revision(Record):
    """One version of an edited message, the first included. `key` and `source` are the event that gave it."""

    table = "revision"
    per_session = True

    of: str
    """The message's key."""
    text: str
    reading: Reading


class DeferredDeletion(Record):
    """`key` was deleted during a legal hold, and is deleted here when that is lifted."""

    table = "deferred_deletion"

    @property
    def kept(self) -> bool:
        return True
