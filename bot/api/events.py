"""What plugins hear of, besides stored records."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any, Literal, TypeVar

from bot.domain.consent import ConsentChange
from bot.domain.outgoing import Outgoing
from bot.domain.phrases import Text
from bot.domain.records import Member, Message, Session
from bot.language.intents.classifier import Meaning
from bot.language.reading import Reading

F = TypeVar("F", bound=Callable[..., Any])


def on(*events: type) -> Callable[[F], F]:
    """Calls the method with each event of these types. An `Answer` handler returns True if it took the answer."""

    def mark(method: F) -> F:
        method.events = events  # type: ignore[attr-defined]
        return method

    return mark


@dataclass
class Startup:
    """The bot has started, or its config has changed. Timers from before are still set."""


@dataclass
class SessionStart:
    session: Session


@dataclass
class SessionEnd:
    session: Session


@dataclass
class Edit:
    message: Message
    undone: bool = False
    """An edit was deleted, so the message is back to words that have been read before. A `Deletion` came first."""


@dataclass
class Deletion:
    source: str
    session: int | None = None
    """The deleted message's, if it was stored."""


@dataclass
class Outdated:
    """Asks for a `Correction`."""

    session: int
    since: datetime | None = None


@dataclass
class Correction:
    """A session's messages have changed since they were counted: one was edited, deleted, marked wrong or late."""

    session: Session
    since: datetime | None
    """No message from before this has changed. None if any may have."""
    _find: Callable[[], list[Message]]

    @cached_property
    def messages(self) -> list[Message]:
        """All that the session has now, oldest first. They are read from the store only if a plugin asks."""
        return self._find()


@dataclass
class Join:
    member: Member


@dataclass
class Leave:
    member: Member


@dataclass
class ConsentChanged:
    member: Member
    before: frozenset[str]
    change: ConsentChange


@dataclass
class Erasure:
    """The data of a member who is still in the room has been erased. Their name is stored nowhere now."""

    name: str


@dataclass
class FreeText:
    """A member wrote to the bot, and it was neither a command nor an answer."""

    member: Member
    text: str
    source: str
    meaning: Meaning
    reading: Reading | None = None
    """None unless they agreed to be read."""
    answers: str = ""
    """The ref of a question that it began by answering."""
    agreed: bool = False
    """When they wrote it, they had agreed to be read."""


@dataclass
class PrivateMessage:
    """Whatever a member wrote to the bot, a command or an answer included. It comes after the events that it caused."""

    member: str
    source: str
    time: datetime
    text: str
    """Empty if this group may not read it."""


@dataclass
class Flag:
    """Emit it to open a risk under a name of your own, with the alerts, pages and escalation of any other."""

    message: Message
    title: str
    words: str = ""
    """The part of the message to quote, if it is long."""


@dataclass
class Summing:
    """A session's summary is being written. Add to `lines` what belongs in it."""

    lines: list[Text]


@dataclass
class Answer:
    """A member's vote, reaction or typed reply to one of the bot's messages."""

    member: Member
    question: Outgoing
    text: str
    choice: int | None
    """The position in the question's choices that they picked, if any."""
    private: bool
    source: str
    time: datetime
    direct: bool = True
    """False if it was typed without replying, after a newer message from the bot."""
    says_more: bool = False
    """A handler that takes the answer sets this if there is more in it, which then goes on to a person."""


PhotoProblem = Literal["too_large", "too_many", "elsewhere", "failed"]


@dataclass
class Photo:
    """A member who agreed to "photos" sent one to the bot. A handler returns True if it read the photo."""

    member: Member
    source: str
    time: datetime
    finding: Any
    """What this plugin's `examine` returned, unless there is a `problem`."""
    problem: PhotoProblem | None
