"""The part of a group's records that research may use. Every research command and page starts here."""

from datetime import date, datetime
from functools import cached_property
from typing import TypeVar

from bot.base.errors import InputError
from bot.domain.config import Config, GroupConfig, Profile
from bot.domain.records import Member, Message, Record, Session
from bot.store import DATABASE_FILE, Store

R = TypeVar("R", bound=Record)
OPERATOR = "command line"


class Cohort:
    """One group's members who agree, now, to research use."""

    def __init__(self, store: Store, config: GroupConfig) -> None:
        self.store, self.config, self.name = store, config, config.name
        self.id = store.groups.id(self.name)
        self.everyone = {member.member: member for member in store.records.find(self.name, Member)}
        self.members = {
            user: member
            for user, member in self.everyone.items()
            if member.agreed("research") and user not in config.staff
        }

    def find(self, kind: type[R]) -> list[R]:
        return [record for record in self.store.records.find(self.name, kind) if record.member in self.members]

    @cached_property
    def messages(self) -> list[Message]:
        """What they wrote to the group. What they wrote privately to the bot is never used."""
        return [message for message in self.find(Message) if not message.private]

    @cached_property
    def spoken(self) -> dict[str, dict[int, list[Message]]]:
        """What the model could read during sessions, by member and session."""
        found: dict[str, dict[int, list[Message]]] = {}
        for message in self.messages:
            if message.in_session and not message.reading.unread:
                found.setdefault(message.member, {}).setdefault(message.session, []).append(message)
        return found

    @cached_property
    def sessions(self) -> list[Session]:
        return self.store.records.find(self.name, Session)

    def day(self, time: datetime) -> date:
        return time.astimezone(self.config.zone).date()

    def profile(self, user: str) -> Profile:
        own = self.members[user].profile.model_dump(exclude_none=True)
        return self.config.members.get(user, Profile()).model_copy(update=own)

    def names(self, user: str) -> set[str]:
        """What someone is called: by themselves, by the clinic, and in their Matrix id."""
        known, listed = self.everyone.get(user), self.config.members.get(user)
        return {name for name in (known and known.name, listed and listed.name, user[1:].split(":")[0]) if name}

    @property
    def roster(self) -> set[str]:
        """The names of everyone who has been in the group, whatever they agreed to."""
        return {
            name for user in (*self.everyone, *self.config.members, *self.config.staff) for name in self.names(user)
        }

    def pseudonym(self, letter: str, identity: str) -> str:
        """The same in every export, and meaningless without the clinic's key. The letter stops it being a number."""
        return letter + self.store.db.cipher.index("pseudonym", identity)[:12]


def open_cohorts(config: Config, purpose: str) -> list[Cohort]:
    """Every group's cohort, with `purpose` entered in the audit trail."""
    if not config.database and not (config.data / DATABASE_FILE).exists():
        raise InputError("the bot has stored nothing here yet", config.data)
    store = Store.open(config)
    cohorts = [cohort for group in config.groups if (cohort := Cohort(store, group)).members]
    if not cohorts:
        raise InputError("No member has agreed to research use. docs/research.md says how they do")
    for cohort in cohorts:
        store.audit.add(OPERATOR, purpose, cohort.name)
    return cohorts
