"""A message that the bot has decided to send."""

from datetime import datetime
from typing import Any, Literal
from uuid import uuid4

from pydantic import BaseModel, Field

from bot.domain.config import GroupConfig

Audience = Literal["facilitator", "member", "group", "officer"]
ChannelName = Literal["matrix", "pages"]
Level = Literal["urgent", "note", "routine"]


class Outgoing(BaseModel):
    id: str = Field(default_factory=lambda: uuid4().hex)
    """Stored before the first attempt, so it serves as a transaction id across restarts."""
    group: str
    time: datetime
    to: Audience
    user: str | None
    """The one recipient; None for the group's room."""
    channel: ChannelName = "matrix"
    """How it travels. To reach someone in two ways takes two messages, each with its own state in the outbox."""
    pager: int = 0
    """For a page, which of the recipient's pagers it goes to."""
    level: Level
    kind: str
    text: str
    """Plain text, never markup."""
    html: str = ""
    """The same with bold and short links, if it has any."""
    member: str | None = None
    """Whom it is about or for."""
    ref: str = ""
    """Names what it asks or reports, so that an answer finds its way back."""
    source: str | None = None
    """The member's message that it quotes."""
    sources: tuple[str, ...] = ()
    """Any others that it quotes. Deleting one of them takes it back."""
    names: tuple[str, ...] = ()
    """Any other members whom it names. Erasing one of them takes it back."""
    choices: tuple[str, ...] = ()
    poll: str = ""
    """A question to follow the text as a poll of `choices`. Some clients show no polls, so the text stands alone."""
    slot: str = ""
    """A later message with the same slot and recipient edits this one, without a notification."""
    quiet: bool = False
    lifeline: bool = False
    """It tells a member where to find help, so it goes whatever they have stopped."""
    despite_shadow: bool = False
    """It tells staff that shadow mode has begun, which is the one thing that shadow mode lets out."""
    expires: datetime | None = None
    details: dict[str, Any] = {}
    """Extra fields for `replay --json`."""

    @property
    def lane(self) -> str:
        """The queue that it waits in: one a recipient or, for pages, one for each pager and alert."""
        return f"{self.user} {self.pager} {self.source}" if self.channel == "pages" else self.user or self.group

    def allowed(self, group: GroupConfig | None, now: datetime) -> bool:
        """Whether the recipient still holds the role that this was written for."""
        if group is None or (group.shadow and not self.despite_shadow):
            return False
        return self.to != "facilitator" or self.user in (*group.on_duty(now), *group.responders)
