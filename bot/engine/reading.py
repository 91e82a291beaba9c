"""The second stage: what the model makes of a message, or the plugins of a photo. It stores nothing."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from sqlalchemy.exc import SQLAlchemyError

from bot.api.events import Photo, PhotoProblem
from bot.api.group import Group
from bot.api.plugin import Plugin
from bot.base.cores import CORES
from bot.base.logs import log_failure
from bot.domain import events
from bot.engine.context import Conversation
from bot.engine.intake import Arrival
from bot.language.context import Context
from bot.language.reading import Earlier, Reading, SecondLook

LONG_MESSAGE = 1500
"""Characters past which a message is slow work, so that one person's essay never delays another's alert."""
MAX_PHOTO_BYTES = 25_000_000
RISKS = frozenset({"violence", "abuse", "medical_urgent"})
AFTER_WORRY = 0.1
"""The least urgency of a dark line, or one after a dark or worrying one. A bare "yes" scores nothing by itself."""

Fetch = Callable[[events.Attachment], bytes]
"""Gives a decrypted file of at most MAX_PHOTO_BYTES, or raises."""


class NotOpened(Exception):
    def __init__(self, problem: PhotoProblem) -> None:
        self.problem = problem


@dataclass(frozen=True)
class Findings:
    text: str | None = None
    """What was read, which is stale if consent has changed since."""
    reading: Reading | None = None
    """None if there was nothing to read, or the model failed."""
    photo: Mapping[str, Any] = field(default_factory=dict)
    """All that outlives a photo's bytes: what each plugin found, by its name."""
    problem: PhotoProblem = "failed"
    """Why a plugin found nothing in a photo."""
    withdrawn: bool = False
    """The photo was deleted before it was opened."""


@dataclass(frozen=True)
class Lane:
    """Threads for one kind of slow work, so that no kind waits behind another."""

    name: str
    threads: int
    most_waiting: int
    """For one person. Further ones are reported as not read."""
    keeps_order: bool
    """Whether the sender's later events wait for it."""
    holds_room: bool = False
    """Whether everyone's later messages in the room wait too, because they are read in its light."""
    gives_way: bool = False
    """Whether all other work comes first when the machine is busy."""


LONG_MESSAGES = Lane("long-messages", threads=2, most_waiting=100, keeps_order=True)
LONG_FLOODS = Lane("long-floods", threads=2, most_waiting=1, keeps_order=True, gives_way=True)
"""Huge messages, and the long ones of someone who has many waiting. They are still counted in `LONG_MESSAGES`."""
PHOTOS = Lane("photos", threads=2, most_waiting=10, keeps_order=False)
# One look uses up to four cores. More looks at once would finish no sooner, and would slow everything else.
_LOOKS_AT_ONCE = max(1, CORES // 4)
SECOND_LOOKS = Lane("second-looks", threads=_LOOKS_AT_ONCE, most_waiting=1, keeps_order=True, holds_room=True)
ALARM_LOOKS = Lane("alarm-looks", threads=2, most_waiting=1, keeps_order=True, holds_room=True)
"""Second looks at what the first reader takes for a risk. They never wait behind those at ordinary talk."""
FLOOD_LOOKS = Lane("flood-looks", threads=1, most_waiting=1, keeps_order=True)
"""Second looks at someone who is posting very fast. Nobody else waits for these."""
INTENTS = Lane("intents", threads=1, most_waiting=1, keeps_order=True)
"""Fitting the classifiers of plain words, after a start. Only someone who writes to the bot waits for that."""


@dataclass(frozen=True)
class SlowWork:
    """The rest of a reading. The live bot runs it on another thread, so it must leave the records alone."""

    lane: Lane
    finish: Callable[[], Findings]
    if_late: Findings | None = None
    """What stands if it is not finished by its deadline. Without this it has none."""
    urgency: float = 0
    """The highest in its lane goes first."""


def tells_of_risk(reading: Reading | None) -> bool:
    return reading is not None and (reading.crisis or reading.doubtful or not RISKS.isdisjoint(reading.signals))


def lane_of(event: events.Event) -> Lane | None:
    """Where an event will wait, as far as can be told before it is read."""
    if isinstance(event, events.Posted) and len(event.text) > LONG_MESSAGE:
        return LONG_MESSAGES
    return PHOTOS if isinstance(event, events.Pictured) else None


def begin_reading(arrival: Arrival, fetch: Fetch | None = None) -> Findings | SlowWork:
    event = arrival.event
    if isinstance(event, events.Pictured) and arrival.photo_for and fetch:
        if event.file.size > MAX_PHOTO_BYTES:
            return Findings(problem="too_large")
        plugins = [handler.plugin for handler in arrival.photo_for.listeners[Photo]]
        return SlowWork(PHOTOS, partial(_examine, fetch, event.file, plugins))
    if not arrival.home or not arrival.text or not isinstance(event, events.Posted):
        return Findings(arrival.text)
    group, text = arrival.home.group, arrival.text
    staff = event.sender in group.staff
    conversation = Conversation(group, event, arrival)
    if lane_of(event):
        earlier = conversation.earlier()
        glance = partial(_glance, group, text, conversation.context, lambda: earlier, staff=staff)
        return SlowWork(LONG_MESSAGES, lambda: _finished(glance()))
    return _glance(group, text, conversation.context, conversation.earlier, staff=staff)


def read_now(arrival: Arrival) -> Findings:
    return _finished(begin_reading(arrival))


def _finished(begun: Findings | SlowWork) -> Findings:
    return begun.finish() if isinstance(begun, SlowWork) else begun


def _glance(group: Group, text: str, context: Context, earlier: Earlier, *, staff: bool) -> Findings | SlowWork:
    try:
        reading, look_again = group.glance(text, context, earlier)
    except SQLAlchemyError:
        raise
    except Exception as error:
        log_failure("The model", error)
        return Findings(text)

    def by_itself(why: SecondLook) -> Findings:
        return Findings(text, reading.model_copy(update={"second_look": why}))

    if staff:  # Their words raise no alert.
        return by_itself("unneeded")
    if not look_again:
        return Findings(text, reading)

    def finish() -> Findings:
        try:
            return Findings(text, look_again())
        except Exception as error:
            log_failure("The second reader", error)
            return by_itself("failed")

    least = AFTER_WORRY if reading.dark or any(turn.worrying or turn.dark for turn in context.turns) else 0
    urgency = max(least, *(reading.scores.get(name, 0) for name in ("crisis", *RISKS)))
    return SlowWork(ALARM_LOOKS if tells_of_risk(reading) else SECOND_LOOKS, finish, by_itself("late"), urgency)


def _examine(fetch: Fetch, file: events.Attachment, plugins: Sequence[Plugin]) -> Findings:
    found = {}
    try:
        data = fetch(file)
        for plugin in plugins:
            found[plugin.name] = plugin.examine(data)
    except NotOpened as refusal:
        return Findings(problem=refusal.problem)
    except Exception as error:
        log_failure("Examining a photo", error)
    return Findings(photo=found)
