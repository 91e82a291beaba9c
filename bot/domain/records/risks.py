"""A risk from alert to outcome, and what staff need in order to act on it."""

from datetime import datetime, timedelta
from typing import ClassVar, Literal, get_args

from pydantic import BaseModel

from bot.domain.phrases import Text, joined, named
from bot.domain.records.base import Record


class Quote(BaseModel):
    source: str
    time: datetime
    text: str
    link: str = ""
    deleted: bool = False
    private: bool = False
    edited: bool = False
    """The message has since been changed. These are the words that raised the alert."""
    flagged: bool = True
    """False if it was passed on only because the risk was open."""


RiskReason = Literal["crisis", "violence", "abuse", "medical", "clinic", "plea"]
Outcome = Literal["spoke", "plan", "referred", "emergency", "unreached", "other"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)
Happening = Literal[
    "raised", "imminent", "told", "escalated", "paged", "unpaged", "seen", "unseen", "new_words", "note",
    "closed", "wrong", "reopened", "follow_up", "plan", "plan_sent",
]  # fmt: skip


class Step(BaseModel):
    """One line of a risk's timeline."""

    time: datetime
    what: Happening
    by: str = ""
    """The member of staff who did it. Empty for the bot."""
    to: str = ""
    """Who was told or paged."""
    text: Text = ""
    outcome: Outcome | None = None


class Risk(Record):
    table = "risk"

    reason: RiskReason
    title: str = ""
    """The name of the clinic's own signal, if that is the reason."""
    imminent: bool = False
    raised_by: str | None = None
    """The facilitator who raised it, if the bot did not."""
    quotes: list[Quote] = []
    steps: list[Step] = []
    seen: datetime | None = None
    seen_by: str | None = None
    closed: datetime | None = None
    closed_by: str | None = None
    outcome: Outcome | None = None
    follow_up: datetime | None = None
    wrong: bool = False
    alerted: datetime | None = None
    lag: timedelta = timedelta()
    """How long after they were written its latest words were read, which includes any difference between clocks."""
    told: int = 0
    """How many of the quotes the facilitators have been sent."""
    reminders: int = 0
    """Since it last became unseen. So are `escalated`, `involved` and `paged`."""
    escalated: bool = False
    involved: list[str] = []
    """Those who are not facilitators, but whom it has reached. They may see and act on this risk, and no other."""
    paged: list[str] = []
    informed: list[str] | None = None
    """The facilitators who know of it. None in a risk from format version 1."""

    @property
    def kept(self) -> bool:
        return self.closed is None

    @property
    def retained_from(self) -> datetime:
        return max(self.time, self.closed or self.time, self.follow_up or self.time)

    @property
    def ref(self) -> str:
        return f"risk:{self.key}"

    @property
    def topic(self) -> Text:
        return self.title or named(self.reason)

    @property
    def headline(self) -> Text:
        """What it is, and how grave."""
        what = self.title or named(f"{self.reason}_risk")
        return joined((named("imminent"), what), ": ") if self.imminent else what


class CareRecord(Record):
    """What staff have entered about a member. Other processes write it too, so read it with `history`."""

    headings: ClassVar[tuple[str, ...]]
    longest: ClassVar[int]
    """Characters under one heading."""

    entries: dict[str, str] = {}
    by: str = ""
    changed: datetime | None = None
    current: bool = True
    """The member is in the group, or has an open risk. Retention counts from when that ends."""

    @property
    def kept(self) -> bool:
        return self.current


class Contact(CareRecord):
    table = "contact"
    longest = 300
    headings = ("phone", "location", "emergency_contact", "emergency_phone", "record_number")


class SafetyPlan(CareRecord):
    table = "safety_plan"
    longest = 2000
    headings = ("warning_signs", "coping", "people", "professionals", "making_safe")


class Drill(Record):
    """`member` is the member of staff to whom it went."""

    table = "drill"

    by: str = ""
    code: int | None = None
    """The number in the page, if they were paged. Giving it back shows that the page arrived."""
    confirmed: datetime | None = None
    page_arrived: bool = False
