"""One member over a session or the programme. It holds nothing about anyone else, so it can go in their file."""

from typing import Any

from bot.api.pages import page
from bot.api.view import View
from bot.domain.records import Message, Observation, Risk, Standing, Unread


@page("profile", "profile.html")
def profile(view: View) -> dict[str, Any] | None:
    user, member = view.member, view.group.member(view.member)
    if not user or view.group.is_staff(member):
        return None
    numbers = {session.number for session in view.window}
    whole = not view.session and not view.since
    return {
        "member": member,
        "supplied": view.group.profile(user).model_dump(exclude_none=True, exclude={"name"}),
        "standings": view.find(Standing, user),
        "unread": sum(record.count for record in view.find(Unread, user)),
        "risks": [risk for risk in view.group.find(Risk, user) if whole or risk.session in numbers or not risk.closed],
        "observations": [(found, _is_private(view, found)) for found in view.find(Observation, user)],
    }


def _is_private(view: View, found: Observation) -> bool:
    """Quotes are marked private unless the message that they came from is known to have been written to the group."""
    if not (found.quotes and found.source and view.session):
        return False
    return all(message.private for message in view.group.history(Message, source=found.source))
