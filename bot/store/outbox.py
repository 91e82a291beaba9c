"""Messages waiting to be sent, and enough about sent ones to follow an answer back or to redact them."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Select, and_, bindparam, delete, func, insert, or_, select, update

from bot.domain.outgoing import ChannelName, Outgoing
from bot.store.database import Database
from bot.store.groups import Groups
from bot.store.ledger import Ledger
from bot.store.tables import outbox

# A member's crisis line goes straight after the alerts; answers to a facilitator before a round of check-ins.
PRIORITY = {
    ("urgent", "facilitator"): 0, ("urgent", "member"): 1, ("note", "facilitator"): 2, ("routine", "facilitator"): 3,
    ("routine", "group"): 4,
}  # fmt: skip
LAST = 5
TO_STAFF = [priority for (_, to), priority in PRIORITY.items() if to == "facilitator"]
ROWS = select(outbox.c.group, outbox.c.payload, outbox.c.room, outbox.c.event, outbox.c.poll_event)
IN_STATE = ROWS.where(outbox.c.state == bindparam("state")).order_by(outbox.c.priority, outbox.c.seq)
ON_CHANNEL = IN_STATE.where(outbox.c.channel == bindparam("channel"))
BY_EVENT = ROWS.where(
    or_(outbox.c.event == bindparam("event"), outbox.c.poll_event == bindparam("event")), outbox.c.state != "recovered"
)
WAITING = select(outbox.c.seq).where(outbox.c.id == bindparam("message"), outbox.c.state.in_(("queued", "update")))
ADD = insert(outbox)
BY_ID = update(outbox).where(outbox.c.id == bindparam("message"))


@dataclass
class Sent:
    message: Outgoing
    """Without its text."""
    room: str
    event: str
    poll_event: str | None


class Outbox:
    """A row is one message to one recipient by one channel. It is queued, then sent, and at last due for redaction.

    In shadow mode it stays where it is put.
    """

    def __init__(self, db: Database, groups: Groups, ledger: Ledger) -> None:
        self._db = db
        self._groups = groups
        self._ledger = ledger
        self._index = db.cipher.index
        self.added = 0
        """Counts this process's messages, so that a sender can tell without a query that nothing is new."""

    def _slot(self, message: Outgoing) -> str:
        return self._index(self._groups.id(message.group), message.user, message.slot)

    def _find(self, query: Select[Any], **values: object) -> list[Sent]:
        return self._opened(self._db.rows(query, values))

    def _opened(self, rows: Iterable[Any]) -> list[Sent]:
        found = []
        for group, payload, *rest in rows:
            if message := self._db.open(payload, Outgoing.model_validate_json, group):
                message.group = self._groups.name(group)  # It may have been renamed since.
                found.append(Sent(message, *rest))
        return found

    def add(self, message: Outgoing, *, shadow: bool = False) -> None:
        state = "shadow" if shadow else "queued"
        if message.slot:  # Only the newest version is worth a place in the rate limit.
            self._db.run(delete(outbox).where(outbox.c.slot == self._slot(message), outbox.c.state == "update"))
            earlier = self._db.rows(select(outbox.c.seq).where(outbox.c.slot == self._slot(message)).limit(1))
            state = "update" if earlier and not shadow else state
        self._db.run(
            ADD, self._row(message) | {"state": state, "payload": self._db.cipher.seal(message.model_dump_json())}
        )
        self.added += 1

    def _row(self, message: Outgoing) -> dict[str, Any]:
        return {
            "id": message.id,
            "group": self._groups.id(message.group),
            "channel": message.channel,
            "priority": PRIORITY.get((message.level, message.to), LAST),
            "time": message.time.timestamp(),
            "recipient": self._index(message.user or ""),
            "member": self._index(message.member or ""),
            "source": message.source and self._index(message.source),
            "holds": " ".join(map(self._index, (*message.names, *message.sources))),
            "slot": self._slot(message) if message.slot else None,
        }

    def _in_state(self, state: str, groups: Collection[str], channel: ChannelName | None) -> list[Sent]:
        """Few rows are ever waiting, whereas a query that names a hundred groups is slow to make."""
        rows = self._db.rows(ON_CHANNEL if channel else IN_STATE, {"state": state, "channel": channel})
        ids = {*map(self._groups.id, groups)} if rows else ()
        return self._opened(row for row in rows if row.group in ids)

    def queued(self, groups: Collection[str], channel: ChannelName | None = None) -> list[Outgoing]:
        """What waits to be sent by this channel, or by any, most urgent first."""
        waiting = [row.message for state in ("queued", "update") for row in self._in_state(state, groups, channel)]
        return sorted(waiting, key=lambda message: PRIORITY.get((message.level, message.to), LAST))

    def waiting(self, message: Outgoing) -> bool:
        """Whether it is still to be sent: it may have been cancelled, withdrawn or replaced."""
        return bool(self._db.rows(WAITING, {"message": message.id}))

    def shadowed(self, group: str) -> list[Outgoing]:
        found = self._find(IN_STATE.where(self._of(group)), state="shadow")
        return sorted((each.message for each in found), key=lambda message: message.time)

    def mark_sent(self, message: Outgoing, room: str = "", event: str = "", poll_event: str | None = None) -> None:
        bare = self._db.cipher.seal(
            message.model_copy(update={"text": "", "html": "", "details": {}}).model_dump_json()
        )
        values = {"state": "sent", "payload": bare, "room": room, "event": event, "poll_event": poll_event}
        in_staff_chat = event and message.to == "facilitator"
        if self._db.run(BY_ID, {"message": message.id, **values}):
            if in_staff_chat:
                self._ledger.add_sent(self._row(message) | {"room": room, "event": event, "user": message.user})
        elif in_staff_chat:  # It was withdrawn while on its way.
            self._db.run(ADD, self._row(message) | values | {"state": "redact"})

    def recover_sent(self) -> None:
        """Takes up what was sent after a backup was made. It can be taken back, though no longer answered."""
        for row in self._ledger.sent():
            fields = {"id": row["id"], "time": row["time"], "user": row.pop("user")}
            blank = Outgoing(group="", to="facilitator", level="routine", kind="", text="", **fields)
            values = {"state": "recovered", "payload": self._db.cipher.seal(blank.model_dump_json())}
            self._db.run(delete(outbox).where(outbox.c.id == row["id"], outbox.c.event.is_(None)))
            self._db.run(self._db.upsert(outbox, ["id"]), row | values)

    def drop(self, message: Outgoing) -> None:
        """Forgets a message that is stale, has lost its recipient, or has been redacted."""
        self._db.run(delete(outbox).where(outbox.c.id == message.id))

    def original(self, message: Outgoing) -> Sent | None:
        """The sent message that this one edits, if any."""
        query = ROWS.where(outbox.c.slot == self._slot(message), outbox.c.state == "sent").order_by(outbox.c.seq)
        return next(iter(self._find(query.limit(1))), None) if message.slot else None

    def by_event(self, event: str) -> Outgoing | None:
        # Anyone can name any event, and PostgreSQL refuses a query with a NUL in it.
        return None if "\0" in event else next((each.message for each in self._find(BY_EVENT, event=event)), None)

    def latest(self, user: str, limit: int = 30) -> list[Outgoing]:
        """What was last sent to someone's chat, newest first."""
        query = ROWS.where(outbox.c.recipient == self._index(user), outbox.c.state == "sent")
        query = query.where(outbox.c.channel == "matrix")
        return [each.message for each in self._find(query.order_by(outbox.c.seq.desc()).limit(limit))]

    def to_redact(self, groups: Collection[str], channel: ChannelName | None = None) -> list[Sent]:
        return self._in_state("redact", groups, channel)

    def cancel(self, group: str, member: str, kinds: Collection[str] | None = None) -> None:
        """Drops what is waiting to go to a member, though never their crisis line."""
        query = ROWS.where(outbox.c.recipient == self._index(member), outbox.c.state.in_(("queued", "update")))
        for each in self._find(query.where(self._of(group))):
            if not each.message.lifeline if kinds is None else each.message.kind in kinds:
                self.drop(each.message)

    def _of(self, group: str) -> ColumnElement[bool]:
        return outbox.c.group == self._groups.id(group)

    def _holds(self, value: str) -> ColumnElement[bool]:
        """Most messages hold one member and one source, and the index passes over those."""
        return and_(outbox.c.holds > "", outbox.c.holds.contains(self._index(value)))

    def _spares(self, held: Collection[str]) -> list[ColumnElement[bool]]:
        members = [self._index(member) for member in held]
        holds = func.coalesce(outbox.c.holds, "")
        return [outbox.c.member.not_in(members), *(~holds.contains(member) for member in members)]

    def _withdraw(self, group: str, *conditions: ColumnElement[bool]) -> None:
        matches = (self._of(group), *conditions)
        self._db.run(delete(outbox).where(*matches, outbox.c.state.in_(("queued", "update", "shadow"))))
        self._db.run(update(outbox).where(*matches).values(state="redact"))

    def withdraw_source(self, group: str, source: str) -> None:
        """Takes back whatever quotes a deleted message."""
        self._withdraw(group, outbox.c.source == self._index(source))
        self._withdraw(group, self._holds(source))

    def erase(self, group: str, member: str, before: datetime | None = None) -> None:
        """Takes back whatever is about a member or names them."""
        # Format version 1 did not record whom a summary names.
        anyones = and_(outbox.c.holds.is_(None), outbox.c.member == self._index(""), outbox.c.priority.in_(TO_STAFF))
        early = [outbox.c.time <= before.timestamp()] if before else []
        self._withdraw(group, outbox.c.member == self._index(member), *early)
        self._withdraw(group, or_(self._holds(member), anyones), *early)

    def expire(self, group: str, before: datetime, held: Collection[str]) -> None:
        old = (outbox.c.time < before.timestamp(), *self._spares(held))
        # Only facilitators' chats hold quotes. What members were sent is theirs to keep.
        self._db.run(delete(outbox).where(self._of(group), *old, outbox.c.priority.not_in(TO_STAFF)))
        self._withdraw(group, *old)
