"""Turns people's coming, going, writing and editing into records and plugin events."""

from datetime import timedelta
from itertools import islice
from typing import Any

from bot.api import decisions
from bot.api.events import Edit, Join, Leave
from bot.api.group import Group
from bot.domain import events
from bot.domain.quotations import REMEMBERED
from bot.domain.records import UNSET, Member, Message, Revision
from bot.engine.dispatch import Dispatcher
from bot.engine.reading import Findings
from bot.engine.removal import was_deleted
from bot.language.reading import Reading
from bot.store.groups import GroupId

# Server and bot clocks differ a little.
SKEW = timedelta(minutes=1)
QUOTED_WITHIN = timedelta(hours=2)
"""How long a message that was deleted unread is likely to have been there to quote."""
QUESTION_MARKS = frozenset("?？")
LATELY = timedelta(minutes=10)


def note_presence(dispatcher: Dispatcher, event: events.Event) -> Member:
    """The sender's record, made or brought up to date."""
    group = dispatcher.group
    known = group.get(Member, event.sender)
    member = known or _new_member(dispatcher, event.sender)
    arrived = not member.in_room
    if arrived and member.stopped:
        member.unread_at = group.now
    if arrived or (event.name and event.name != member.name and not member.stopped):
        member.in_room, member.joined = True, member.joined or (member.time if known else event.time)
        member.was_staff |= event.sender in group.staff
        member.name = member.name if member.stopped else event.name or member.name
        group.save(member)
    if arrived and not member.stopped and event.sender not in group.staff:
        group.emit(Join(member))
    return member


def _new_member(dispatcher: Dispatcher, user: str) -> Member:
    group, store = dispatcher.group, dispatcher.cache.store
    member = store.ledger.get(group.config.room, user)  # Their record may have been damaged.
    if not member:
        member = Member(member=user, in_room=False)
        if group.config.consent == "enrolment" and user not in group.staff:
            choices = frozenset(group.enrolment_choices)
            enrolled: dict[str, Any] = {"choices": choices, "version": "enrolment", "time": UNSET}
            decisions.add_change(dispatcher.cache, member, by="", how="enrolment", **enrolled)
    everywhere: list[str] = [GroupId(stored.id) for stored in store.groups.all()]
    if any(elsewhere.legal_hold for elsewhere in store.records.find(everywhere, Member, member=user)):
        member.legal_hold = True
        decisions.save(group, store, member)
    return member


def note_leaving(group: Group, event: events.Left) -> None:
    member = group.get(Member, event.sender)
    if member and member.in_room:
        member.in_room, member.time = False, group.now
        group.save(member)
        if event.sender not in group.staff:
            group.cancel_messages(event.sender)
            group.emit(Leave(member))


def report_unread(dispatcher: Dispatcher, event: events.Unreadable) -> None:
    group = dispatcher.group
    member = group.member(event.sender)
    if event.cause == "encryption" and member.in_room and not member.unreadable:
        member.unreadable = True
        group.save(member)
    if event.group and member.in_room and event.sender not in group.staff and not member.agreed("analysis", event.time):
        member.unread_at = event.time
        group.save(member)
        if event.cause in ("encryption", "lost"):
            dispatcher.memory.miss(event.sender, event.time + REMEMBERED)
    if event.group and event.cause == "deleted":
        dispatcher.memory.miss(event.sender, event.time + QUOTED_WITHIN)
    dispatcher.outcomes.add("reported")
    # Someone who was removed or erased, and still writes, is simply not covered.
    group.emit(event.model_copy(update={"cause": "consent"}) if member.stopped else event)


def take_message(dispatcher: Dispatcher, event: events.Posted, findings: Findings) -> None:
    """Stores a message and hands it to the plugins, or reports it as not read. A second call does nothing."""
    group, text = dispatcher.group, findings.text
    if dispatcher.outcomes:
        return
    member = group.member(event.sender)
    if member.unreadable:
        member.unreadable = False
        group.save(member)
    original = dispatcher.stored_message(event.edits) if event.edits else None
    if original and original.member != event.sender:
        dispatcher.outcomes.add("void_edit")
        return
    if event.group:
        dispatcher.memory.add(event.sender, event.time, event.text if text is None else text, read=text is not None)
    if text is None:
        report_unread(dispatcher, events.Unreadable.of(event, "consent"))
    elif event.edits and not original and was_deleted(dispatcher, event.edits):  # Its key came late.
        report_unread(dispatcher, events.Unreadable.of(event, "deleted"))
    elif text.strip():
        _store(dispatcher, event, original, text, findings.reading)
    elif event.text.strip():  # They may mean someone else's words as their own.
        report_unread(dispatcher, events.Unreadable.of(event, "quotation"))
    else:
        dispatcher.outcomes.add("no_words")


def _store(
    dispatcher: Dispatcher, event: events.Posted, original: Message | None, text: str, found: Reading | None
) -> None:
    group, reading = dispatcher.group, found or Reading(unread=True)
    if original and not original.edited:
        _keep_revision(group, original, original.key)
    message = original or Message(
        member=event.sender,
        key=event.edits or event.id,
        source=event.edits or event.id,
        time=event.time,
        text=text,
        reading=reading,
        staff=event.sender in group.staff,
        private=event.group is None,
        in_session=group.session is not None and event.time >= group.session.time - SKEW,
        reply_to=_answered(group, event),
        thread=event.thread,
        addressed=_addressed(group, event, text),
        link=event.link if event.group else "",
    )
    message.text, message.reading, message.edited = text, reading, event.edits is not None
    if original:
        as_written = event.model_copy(update={"reply_to": original.reply_to, "time": original.time})
        message.addressed, message.wrong = _addressed(group, as_written, text), ()
    group.save(message)
    if original and message.in_session:
        group.correct(message.session, message.time)
    if event.edits:
        _keep_revision(group, message, event.id)
    dispatcher.outcomes.add("read")
    group.emit(Edit(message) if original else message)
    if reading.unread:
        report_unread(dispatcher, events.Unreadable.of(event, "language" if found else "model"))


def _answered(group: Group, event: events.Posted) -> str | None:
    """In a thread a message follows the one before it, which may be a bystander's and not the question it answers."""
    lately = group.newest_messages(event.time - LATELY) if event.thread else ()
    thread = [earlier for earlier in lately if event.thread in (earlier.thread, earlier.key)]
    # A reply to any but the last was picked by its writer.
    for earlier in thread if thread and thread[0].key == event.reply_to else ():
        if earlier.member == event.sender:
            break
        if earlier.has("suicide_question") or not QUESTION_MARKS.isdisjoint(earlier.text):
            return earlier.key
    return event.reply_to


def _keep_revision(group: Group, message: Message, event: str) -> None:
    kept = message.model_dump(include={"member", "session", "time", "text"})
    group.save(Revision(key=event, source=event, of=message.key, reading=message.reading, **kept))


def _addressed(group: Group, event: events.Posted, text: str) -> tuple[str, ...]:
    replied = [original.member] if (original := group.message(event.reply_to)) else []
    meant = {*replied, *event.mentions}
    for mention in group.names.find(text):
        users = set(mention.users) - {event.sender}
        if len(users) > 1 and not users & meant:  # A shared name is for whichever of them wrote last.
            writers = (message.member for message in group.newest_messages(event.time - LATELY) if not message.private)
            meant.update(islice((writer for writer in writers if writer in users), 1))
        elif len(users) == 1:
            meant |= users
    return tuple(person.member for person in group.find(Member) if person.member in meant - {event.sender})
