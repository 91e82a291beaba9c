"""The bot's own state: what it could not hear, and what it has still to do."""

from datetime import datetime
from typing import Any

from bot.domain.phrases import Text
from bot.domain.records.base import Record


class Outage(Record):
    """The bot cannot hear the room."""

    table = "outage"

    text: Text

    @property
    def kept(self) -> bool:
        return True


class Unread(Record):
    """How many of a member's messages went unread in a session."""

    table = "unread"
    per_session = True

    count: int = 0


class Gap(Record):
    """For some of a session, the bot could not hear the room or failed on what it heard."""

    table = "gap"
    per_session = True


class Timer(Record):
    table = "timer"

    plugin: str
    method: str
    due: datetime
    data: dict[str, Any] = {}
    background: bool = False
    """It recurs without end, so a replay does not wait for it."""
    urgent: bool = False
    """It fires even while the bot is cut off. Others wait, so that no member is reported as silent by mistake."""

    @property
    def kept(self) -> bool:
        return True
