"""Draft notes of a session, for the health record: one for the group, and one for each member.

They hold stored facts in the clinic's wording, and nobody's words. The group's names nobody, so it can go in any chart.
"""

from collections import Counter
from typing import Any

from bot.api import (
    CheckinAnswer,
    Contact,
    Message,
    Phrase,
    Plugin,
    Risk,
    Session,
    Standing,
    Suggestion,
    Text,
    Unread,
    View,
    distress_level,
    joined,
    lines,
    named,
    page,
)

THEMES = 4
SHARED_BY = 2
"""A theme that fewer members raised would point at one of them."""


def _phrase(key: str, /, **values: Text | int) -> Phrase:
    return Phrase(phrase=f"drafts.{key}", values={**values})


def _heading(view: View, session: Session, key: str, **values: Text) -> Text:
    end = view.clock(session.ended) if session.ended else _phrase("under_way")
    when: dict[str, Text] = {"day": view.day(session.time), "start": view.clock(session.time), "end": end}
    return _phrase(key, number=session.number, **when, **values)


def _talk(view: View, session: Session, member: str | None = None) -> list[Message]:
    return [
        message
        for message in view.find(Message, None, [session])
        if message.in_discussion and member in (None, message.member)
    ]


def group_note(view: View, session: Session) -> Text:
    talk = _talk(view, session)
    raised = {(concern, message.member) for message in talk for concern in message.reading.concerns}
    shared = Counter(concern for concern, _ in sorted(raised)).most_common(THEMES)
    themes = joined(named(concern) for concern, count in shared if count >= SHARED_BY)
    leaders = (
        message.member for message in view.find(Message, None, [session]) if message.staff and message.in_session
    )
    answered = {answer.member for answer in view.find(CheckinAnswer, None, [session])}
    names = joined(map(view.name, dict.fromkeys(leaders)))
    return lines(
        _heading(view, session, "group_heading", group=view.group.name),
        _phrase("led_by", names=names) if names else "",
        _phrase("took_part", members=len({message.member for message in talk}), messages=len(talk)),
        _phrase("checked_in", members=len(answered)) if answered else "",
        _phrase("themes", themes=themes) if themes else "",
        _phrase("group_blanks"),
        _phrase("footer"),
    )


def member_note(view: View, session: Session, member: str) -> Text:
    talk = _talk(view, session, member)
    number = next((contact.entries.get("record_number") for contact in view.group.history(Contact, member)), None)
    standing = next((standing for standing in view.find(Standing, member, [session]) if standing.scored), None)
    answers = joined((answer.worded or answer.label for answer in view.find(CheckinAnswer, member, [session])), " → ")
    concerns = Counter(concern for message in talk for concern in message.reading.concerns).most_common(THEMES)
    suggestions = view.find(Suggestion, member, [session])
    sent = joined((suggestion.title for suggestion in suggestions if suggestion.state == "sent"), "; ")
    covered = bool(talk) or view.group.member(member).agreed("analysis", at=session.time)
    unread = sum(record.count for record in view.find(Unread, member, [session]))
    return lines(
        _heading(view, session, "member_heading", name=view.name(member)),
        _phrase("record_number", number=number) if number else "",
        _phrase("wrote", messages=len(talk)) if talk else _phrase("silent" if covered else "not_covered"),
        _phrase("unread", messages=unread) if unread else "",
        _phrase("check_ins", answers=answers) if answers else "",
        _phrase("distress", mean=distress_level(standing.mean), peak=distress_level(standing.peak)) if standing else "",
        _phrase("concerns", concerns=joined(named(concern) for concern, _ in concerns)) if concerns else "",
        *(_risk_lines(view, session, member) or [_phrase("no_alert") if covered else ""]),
        _phrase("resources", titles=sent) if sent else "",
        _phrase("member_blanks"),
        _phrase("footer"),
    )


def _risk_lines(view: View, session: Session, member: str) -> list[Text]:
    """Each risk that was open at any time in the session, with what staff wrote of it."""
    found: list[Text] = []
    for risk in view.group.find(Risk, member):
        if risk.time > (session.ended or view.now) or (risk.closed and risk.closed < session.time):
            continue
        state: Text = _phrase("wrong" if risk.wrong else "closed" if risk.closed else "open")
        state = named(f"outcome_{risk.outcome}") if risk.outcome else state
        when = f"{view.day(risk.time)} {view.clock(risk.time)}"
        found.append(_phrase("risk", reason=risk.headline, time=when, state=state))
        written = (step for step in risk.steps if step.by and step.text and step.what != "follow_up")
        mask = view.mask(member)
        found += [_phrase("risk_note", by=view.name(step.by), text=mask(view.words(step.text))) for step in written]
        if risk.follow_up:
            found.append(_phrase("follow_up", day=view.day(risk.follow_up)))
    return found


@page("drafts", "drafts.html", menu="menu")
def drafts(view: View) -> dict[str, Any] | None:
    session = next(reversed(view.window), None)
    if not session:
        return None if view.session else {"session": None}
    wrote = {message.member for message in _talk(view, session)}
    members = [
        member.member
        for member in view.members(wrote)
        if member.member in wrote or (not member.stopped and member.time <= (session.ended or view.now))
    ]
    return {
        "session": session,
        "group_note": group_note(view, session),
        "notes": {member: member_note(view, session, member) for member in members},
    }


class Drafts(Plugin):
    pages = (drafts,)
    wording = {
        "menu": "Draft notes",
        "group_heading": "Group note: {group}, session {number}, {day}, {start} to {end}. Online, by text.",
        "member_heading": "Progress note: {name}, group session {number}, {day}, {start} to {end}. Online, by text.",
        "under_way": "now",
        "led_by": "Led by: {names}.",
        "took_part": "Members who wrote: {members}. Messages: {messages}. Only those who agreed to be read count.",
        "checked_in": "Members who answered a check-in: {members}.",
        "themes": "Themes that several members raised: {themes}.",
        "group_blanks": "Interventions:\nThe group's response:\nPlan:",
        "record_number": "Record number: {number}.",
        "wrote": "Took part. Messages: {messages}.",
        "silent": "No message of theirs is stored for this session.",
        "not_covered": "Had not agreed to be read, so nothing is known of their part.",
        "unread": "Messages that the assistant could not read: {messages}.",
        "check_ins": "Their own check-ins: {answers}.",
        "distress": "Distress in their messages, as read by the assistant: {mean} on average, {peak} at its peak.",
        "concerns": "Concerns, as read by the assistant: {concerns}.",
        "no_alert": "No automatic risk alert was open. That is not a risk assessment.",
        "risk": "Risk alert, {time}: {reason}. Outcome: {state}.",
        "open": "still open",
        "closed": "closed, with none recorded",
        "wrong": "false alarm",
        "risk_note": "{by} noted: {text}",
        "follow_up": "Follow-up: {day}.",
        "resources": "Resources sent: {titles}.",
        "member_blanks": "Assessment:\nPlan:",
        "footer": "Drafted from stored facts by the group's assistant. Reviewed and signed by:",
    }
