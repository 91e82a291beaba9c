"""What a privacy officer can do, from the dashboard or the command line. Each act is audited."""

import time
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any
from uuid import uuid4

from bot.api.people import People
from bot.base.errors import InputError
from bot.base.text import plain
from bot.domain import events
from bot.domain.config import Config
from bot.domain.records import UNSET, Member
from bot.privacy.export import export_member
from bot.privacy.remains import clear_copies, remains
from bot.store import Store
from bot.store.state import AuditEntry

ENGINE_SECONDS = 60
LONG_AGO = datetime.fromtimestamp(0, UTC)
"""The time given to an operator's event. With the real time, timers would fire before a backlog had been read."""
Request = events.Erased | events.Held | events.Amended


class Desk:
    """Its methods block, and refuse with an `InputError`. `actor` is whom the audit trail names."""

    def __init__(self, config: Config, store: Store, actor: str) -> None:
        self.config = config
        self.store = store
        self.actor = actor

    def audit(self, action: str, group: str = "", member: str | None = None) -> None:
        self.store.audit.add(self.actor, action, group, member)

    def groups(self) -> list[People]:
        """As stored now, those that have ended included. Other bots' are left out."""
        served, now = self.config.groups, datetime.now(UTC)
        self.store.bots.check(served)
        every = (*served, *self.store.groups.ended(served))
        return [People.stored(self.config, group, self.store, now) for group in every]

    def groups_of(self, user: str) -> list[People]:
        return [group for group in self.groups() if self.store.records.newest(group.id, user) != UNSET]

    def people(self) -> dict[str, str]:
        """The name of everyone about whom something is stored, by their id."""
        return {known.member: group.given_name(known.member) for group in self.groups() for known in group.find(Member)}

    def member(self, typed: str) -> str:
        """The user id of the one person with this id or whole name. It never guesses."""
        if typed.strip() and self.groups_of(typed.strip()):
            return typed.strip()
        groups, wanted = self.groups(), plain(typed)
        known = [(member.member, group.given_name(member.member)) for group in groups for member in group.find(Member)]
        found = {user for user, name in known if wanted and wanted in (plain(user), plain(name))}
        if len(found) == 1:
            return found.pop()
        if found:
            raise InputError(f"“{typed}” could be {' or '.join(sorted(found))}. Give the Matrix id")
        near = sorted({member.member for group in groups for member in group.members_called(typed)})
        hint = f"Did you mean {' or '.join(near)}?" if near else "Give a Matrix id, like @pat:example.org"
        raise InputError(f"Nothing is stored about “{typed}”. {hint}")

    def export(self, user: str) -> dict[str, Any]:
        groups = self.groups_of(user)
        exported = export_member(self.store, user, groups)
        for group in groups:
            self.audit("exported", group.name, user)
        return exported

    def check_erasable(self, user: str) -> list[People]:
        """The groups that hold this person's data, unless something forbids erasing it."""
        groups = self.groups_of(user)
        for group in groups:
            if group.member(user).legal_hold:
                self.audit("erasure refused: legal hold", group.name, user)
                raise InputError(f"{user} is under a legal hold, so nothing was erased. `hold --lift` lifts it")
            if group.open_risks(user) and self.config.group(group.name):
                self.audit("erasure refused: open risk", group.name, user)
                raise InputError(
                    f"{user} has an open risk, so nothing was erased. Ask {group.name}'s facilitator first"
                )
        return groups

    def erase(self, user: str) -> list[str]:
        """Returns what remains elsewhere."""
        groups = self.check_erasable(user)
        self.apply([events.Erased(id=uuid4().hex, time=LONG_AGO, group=group.name, sender=user) for group in groups])
        self.check_erasable(user)  # A hold or a risk may have come first.
        for group in groups:
            self.audit("erased", group.name, user)
        clear_copies(self.config, self.store, user, held=bool(self._holds()))
        return remains(self.config, self.store, user)

    def set_hold(self, user: str, *, hold: bool) -> None:
        """It also covers any group that they join later."""
        groups = self.groups_of(user)
        usual: dict[str, Any] = {"time": LONG_AGO, "sender": user, "hold": hold}
        self.apply([events.Held(id=uuid4().hex, group=group.name, **usual) for group in groups])
        for group in groups:
            self.audit("placed a legal hold" if hold else "lifted a legal hold", group.name, user)

    def _holds(self) -> list[tuple[str, str]]:
        members = ((member, group.name) for group in self.groups() for member in group.find(Member))
        return [(member.member, name) for member, name in members if member.legal_hold]

    def holds(self) -> list[tuple[str, str]]:
        """Each person under a legal hold, with the name of each of their groups."""
        self.audit("listed the legal holds")
        return self._holds()

    def audit_trail(self, user: str | None = None) -> list[AuditEntry]:
        entries = [entry for entry in self.store.audit.entries() if user in (None, entry.member)]
        self.audit("read the audit trail", member=user)
        return entries

    def apply(self, requests: Sequence[Request]) -> None:
        """A running bot keeps records in memory, so it has to make the change itself. This waits until it has."""
        self.store.inbox.accept(requests)
        deadline = time.monotonic() + ENGINE_SECONDS
        while not all(self.store.inbox.handled(request.id) for request in requests):
            if time.monotonic() > deadline:
                raise InputError("The bot has not taken the request yet. Run `cofacilitator doctor`, then try again")
            time.sleep(0.05)
