"""The third stage: stores what an event changes, and dispatches it to the plugins."""

from collections.abc import Sequence

from bot.api.events import Photo, PrivateMessage
from bot.domain import events
from bot.engine import instructions, private, removal, room
from bot.engine.dispatch import Dispatcher
from bot.engine.intake import Arrival, Response
from bot.engine.reading import Findings, tells_of_risk


def route(arrival: Arrival, findings: Findings, ended: Sequence[Dispatcher]) -> events.Outcome:
    """Every event ends in one outcome. `ended` are the groups outside the config that it concerns."""
    event = arrival.event
    if isinstance(event, events.Ignored):
        return event.reason
    if arrival.groups and _is_only_an_officer(arrival):
        instructions.send_privacy_link(arrival.groups[0], event.sender)
        return "staff"
    if arrival.stranger:
        [nearest] = arrival.groups
        unread = events.Unreadable.of(event, "stranger")
        nearest.emit(unread.model_copy(update={"group": event.group and nearest.group.name}))
        return "staff" if event.sender in nearest.group.staff else "reported"
    if isinstance(event, events.Deleted | events.Erased | events.Held | events.Amended):
        for dispatcher in (*arrival.groups, *ended):
            _remove(dispatcher, event)
    elif event.group is None:
        _in_private(arrival, findings)
    elif arrival.home:
        _in_room(arrival.home, arrival, findings)
    if isinstance(event, events.Posted) and arrival.home:
        _leave_nothing_unread(arrival.home, event, arrival, findings)
    if isinstance(event, events.Posted) and event.group is None and not arrival.as_staff:
        _announce_private(event, arrival)
    return _outcome(arrival)


def _is_only_an_officer(arrival: Arrival) -> bool:
    """A privacy officer who leads no group has one thing to ask for, so any words will do."""
    event, clinic = arrival.event, arrival.groups[0].group.clinic
    wrote = isinstance(event, events.Posted) and event.group is None
    return wrote and event.sender in clinic.privacy_officers and not (arrival.led or arrival.joined)


def _leave_nothing_unread(home: Dispatcher, event: events.Posted, arrival: Arrival, findings: Findings) -> None:
    """Words that were taken as a command or an answer can still tell of a risk."""
    if tells_of_risk(findings.reading):
        room.take_message(home, event, private.without_their_members(arrival, findings))
    if arrival.withheld and event.group:
        home.memory.add(event.sender, event.time, event.text, read=False)
    if arrival.withheld and "reported" not in home.outcomes:
        room.report_unread(home, events.Unreadable.of(event, "quotation"))


def _outcome(arrival: Arrival) -> events.Outcome:
    event, done = arrival.event, {outcome for dispatcher in arrival.groups for outcome in dispatcher.outcomes}
    staff = all(event.sender in dispatcher.group.staff for dispatcher in arrival.groups)
    if "reported" in done:
        return "staff" if staff else "reported"
    if done:
        return done.pop()
    return "answer" if isinstance(event, Response) else "no_words"


def _remove(dispatcher: Dispatcher, event: events.Deleted | events.Erased | events.Held | events.Amended) -> None:
    match event:
        case events.Deleted():
            # In the room, the homeserver has decided who may delete what.
            removal.delete(dispatcher, event.target, only_of=None if event.group else event.sender)
        case events.Held():
            removal.set_hold(dispatcher, event.sender, hold=event.hold)
        case events.Amended():
            instructions.amend(dispatcher.group, event)
        case events.Erased():
            removal.erase(dispatcher, event.sender)


def _in_private(arrival: Arrival, findings: Findings) -> None:
    match event := arrival.event:
        case events.Posted() | events.Reacted() | events.Voted():
            private.take_private(event, arrival, findings)
        case events.Pictured():
            # A photo that no plugin reads is reported like any other picture.
            if not _show_photo(event, arrival.photo_for, findings):
                _report_unread(arrival, events.Unreadable.of(event, "media"))
        case events.Unreadable():
            _report_unread(arrival, event)


def _announce_private(event: events.Posted, arrival: Arrival) -> None:
    """To each of the sender's groups, since any may have a risk open."""
    for dispatcher in arrival.groups:
        group = dispatcher.group
        if event.sender not in group.staff:
            readable = dispatcher is arrival.home or group.member(event.sender).agreed("analysis", event.time)
            text = (arrival.text or "") if readable else ""
            group.emit(PrivateMessage(event.sender, event.edits or event.id, event.time, text))


def _in_room(dispatcher: Dispatcher, arrival: Arrival, findings: Findings) -> None:
    group, event = dispatcher.group, arrival.event
    if isinstance(event, events.Posted | events.Joined | events.Unreadable):
        room.note_presence(dispatcher, event)
    match event:
        case events.Posted() | events.Reacted() | events.Voted():
            answered = arrival.question and private.take_answer(group, event, arrival.question)
            if not answered and isinstance(event, events.Posted):
                room.take_message(dispatcher, event, findings)
        case events.Left():
            room.note_leaving(group, event)
        case events.Unreadable():
            room.report_unread(dispatcher, event)
        case events.Trouble() | events.DrillAsked():
            group.emit(event)
        case events.Instructed():
            dispatcher.run_command(event.command, instructions.command_of(event))
        case events.Arranged():
            instructions.arrange(group, event)
        case events.Consented():
            group.set_consent(event.sender, event.choices, version=event.version, by=event.by, how="paper")


def _report_unread(arrival: Arrival, event: events.Unreadable) -> None:
    for dispatcher in (arrival.joined or arrival.groups)[:1]:
        room.report_unread(dispatcher, event)


def _show_photo(event: events.Pictured, dispatcher: Dispatcher | None, findings: Findings) -> bool:
    if not dispatcher or findings.withdrawn:
        return False
    taken = False
    for handler in dispatcher.listeners[Photo]:
        name, member = handler.plugin.name, dispatcher.group.member(event.sender)
        problem = None if name in findings.photo else findings.problem
        photo = Photo(member, event.source, event.time, findings.photo.get(name), problem)
        taken |= dispatcher.call(handler, photo) is True
    if taken:
        dispatcher.outcomes.add("read")
    return taken
