"""Deleting a message, erasing a member, and the legal hold that defers the one and forbids the other."""

from datetime import datetime
from typing import Any

from bot.api import decisions
from bot.api.events import Deletion, Edit, Erasure
from bot.domain.records import DeferredDeletion, Member, Message, Revision, Standing
from bot.engine.dispatch import Dispatcher
from bot.store.records import Fields, change_strings

NOBODY = "…"


def held(dispatcher: Dispatcher) -> list[str]:
    return [member.member for member in dispatcher.group.find(Member) if member.legal_hold]


def delete(dispatcher: Dispatcher, source: str, *, only_of: str | None = None) -> None:
    """`source` is a message, an edit, or anything else that records came from, such as a vote."""
    group, records = dispatcher.group, dispatcher.cache.store.records
    writers = [user for user in records.members_with(group.id, source) if user]
    message = dispatcher.stored_message(source)
    edit = None if message else next(iter(records.find(group.id, Revision, source=source)), None)
    writer = message.member if message else next(iter(writers), None)
    if only_of and writer not in (None, only_of):
        return
    if writer and group.member(writer).legal_hold:
        group.save(DeferredDeletion(member=writer, key=source))
    elif edit:
        _undo_edit(dispatcher, edit)
    else:
        for revision in _revisions(dispatcher, message) if message else ():
            if revision.key != source:
                _remove(dispatcher, revision.key, None)
        _remove(dispatcher, source, message)
        dispatcher.cache.store.inbox.note([_tombstone(source)], group.now)


def _tombstone(source: str) -> str:
    return f"tombstone {source}"


def was_deleted(dispatcher: Dispatcher, source: str) -> bool:
    return dispatcher.cache.store.inbox.handled(_tombstone(source))


def _revisions(dispatcher: Dispatcher, message: Message) -> list[Revision]:
    found = dispatcher.group.find(Revision, message.member, session=message.session)
    return [revision for revision in found if revision.of == message.key]


def _remove(dispatcher: Dispatcher, source: str, message: Message | None) -> None:
    dispatcher.cache.remove_source(source)
    if message and message.in_session:
        dispatcher.group.correct(message.session, message.time)
    # A plugin that still needs the quote, for an open risk, says so by returning True.
    if not dispatcher.emit(Deletion(source, message.session if message else None)):
        dispatcher.group.withdraw_quotes(source)


def _undo_edit(dispatcher: Dispatcher, edit: Revision) -> None:
    """Apps show the version before it again. What was made of the message goes, and is made afresh from that."""
    group, message = dispatcher.group, dispatcher.stored_message(edit.of)
    _remove(dispatcher, edit.key, None)
    left = _revisions(dispatcher, message) if message else []
    _remove(dispatcher, edit.of, message)
    for revision in left:
        group.delete(revision)
        group.save(revision)
    if message and left:
        message.text, message.reading, message.edited = left[-1].text, left[-1].reading, left[-1].key != message.key
        group.correct(group.save(message).session, message.time)
        dispatcher.emit(Edit(message, undone=True))


def set_hold(dispatcher: Dispatcher, user: str, *, hold: bool) -> None:
    member = dispatcher.group.member(user)
    member.legal_hold = hold
    decisions.save(dispatcher.group, dispatcher.cache.store, member)
    apply_deferred(dispatcher, member)


def apply_deferred(dispatcher: Dispatcher, member: Member) -> None:
    for deferred in () if member.legal_hold else dispatcher.group.find(DeferredDeletion, member.member):
        dispatcher.group.delete(deferred)
        delete(dispatcher, deferred.key)


def erase(dispatcher: Dispatcher, user: str) -> None:
    group, cache = dispatcher.group, dispatcher.cache
    member = group.member(user)
    # Erasing would take back an open risk's alert and stop its reminders.
    if member.legal_hold or (group.open_risks(user) and not dispatcher.ended):
        return
    name, known, was_here = group.name_of(user), group.get(Member, user), member in group.members
    purge(dispatcher, user)
    if not known:  # They only wrote to the bot from outside the group.
        return
    # Without this mark, their next message would enrol them again.
    mark = Member(member=user, in_room=member.in_room, revision=member.revision)
    erasure: dict[str, Any] = {"choices": frozenset(), "removed": True, "version": "erasure", "time": group.now}
    decisions.add_change(cache, mark, by="", how="erasure", **erasure)
    mark.erased = group.now
    decisions.save(group, cache.store, mark)
    if was_here:
        dispatcher.emit(Erasure(name))


def purge(dispatcher: Dispatcher, user: str, before: datetime | None = None) -> None:
    """Removes a member's records and the messages about them, and takes them out of everyone else's records."""
    group, store, spared = dispatcher.group, dispatcher.cache.store, held(dispatcher)
    names = {user, group.name_of(user)}

    def without_them(kind: str, fields: Fields) -> Fields | None:
        if fields["member"] in spared or kind == Member.stored_as:
            return fields
        if user in fields["key"]:
            return None
        return change_strings(fields, lambda value: NOBODY if value in names else value)

    attended = [standing.session for standing in group.history(Standing, user)]
    store.records.erase(group.id, user)
    store.records.rewrite(group.id, without_them)
    store.outbox.erase(group.id, user, before)
    dispatcher.cache.forget()
    for number in attended:
        group.correct(number)
