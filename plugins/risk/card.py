"""What someone who answers an alert needs to hand, as plain data for the chat and the dashboard alike."""

import re
from dataclasses import dataclass
from datetime import timedelta
from typing import TypeVar

from bot.api import CareRecord, Contact, Message, People, Phrase, Risk, SafetyPlan, Text, named
from plugins.risk.alerts import RiskSettings

C = TypeVar("C", bound=CareRecord)
BEFORE, AFTER = 3, 2
NEARBY = timedelta(minutes=30)


def stored(group: People, kind: type[C], member: str) -> C:
    return next(iter(group.history(kind, member)), None) or kind(member=member)


def heading(key: str) -> Text:
    return Phrase(phrase=f"risk.heading_{key}")


def dialled(text: str) -> str:
    """The number to ring, if the text is one number and no more."""
    digits = re.sub(r"[ ().-]", "", text.replace("(0)", ""))
    return digits if re.fullmatch(r"\+?[0-9]{3,15}", digits) else ""


def outcome_of(risk: Risk) -> Text:
    if risk.outcome:
        return named(f"outcome_{risk.outcome}")
    state = "wrong" if risk.wrong else "closed" if risk.closed else "seen" if risk.seen else "unseen"
    return Phrase(phrase=f"risk.state_{state}")


@dataclass
class Card:
    risk: Risk | None
    """The one in hand."""
    contact: Contact
    plan: SafetyPlan | None
    """None if the viewer has no need of it."""
    earlier: list[Risk]
    around: list[Message]
    steps: tuple[str, ...]


def card_for(group: People, settings: RiskSettings, member: str, viewer: str, ref: str = "") -> Card | None:
    """None if this viewer may not see the member.

    Someone who is only called to a risk gets no other member's words, and no history that this risk does not need.
    """
    leads = viewer in group.config.on_duty(group.now)
    visible = [risk for risk in group.risks_for(viewer) if risk.member == member and (leads or not risk.closed)]
    if not leads and not visible:
        return None
    in_hand = [risk for risk in visible if not risk.closed]
    risk = max(in_hand, key=lambda risk: (risk.ref == ref, risk.reason == "crisis", risk.time), default=None)
    earlier = [other for other in group.find(Risk, member) if other is not risk]
    if risk and not leads:
        earlier = [other for other in earlier if other.topic == risk.topic and not other.wrong]
    needs_plan = leads or any(other.reason in ("crisis", "plea", "abuse") for other in in_hand)
    around = _around(group, risk) if risk and group.config.quotes else []
    if not leads:
        others = {quote.source for other in group.find(Risk, member) if other not in visible for quote in other.quotes}
        around = [message for message in around if message.member == member and message.key not in others]
    return Card(
        risk,
        stored(group, Contact, member),
        stored(group, SafetyPlan, member) if needs_plan else None,
        earlier[::-1],
        around,
        () if not risk else settings.medical_steps if risk.reason == "medical" else settings.steps,
    )


def _around(group: People, risk: Risk) -> list[Message]:
    """The lines before and after the last words that were flagged, in the room where they were written."""
    quotes = [quote for quote in risk.quotes if quote.flagged] or risk.quotes
    if not quotes:
        return []
    quote = quotes[-1]
    nearby = [
        message
        for message in group.history(Message, risk.member if quote.private else None, since=quote.time - NEARBY)
        if message.private == quote.private and message.time <= quote.time + NEARBY
        if message.staff or group.member(message.member).agreed("analysis") or message.key == quote.source
    ]
    earlier = sum(message.time < quote.time for message in nearby)
    place = next((n for n, message in enumerate(nearby) if message.key == quote.source), earlier)
    return nearby[max(0, place - BEFORE) : place + AFTER + 1]
