"""A group for plugin tests: the real engine, a virtual clock, and readings that the test can dictate."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from typing import Any

from bot.api.group import Group
from bot.api.plugin import Plugin
from bot.domain import events
from bot.domain.config import Config
from bot.domain.outgoing import Outgoing
from bot.domain.quotations import QUOTED_LINE
from bot.engine.loading import find_plugins
from bot.engine.rehearsal import Rehearsal
from bot.language.context import Context
from bot.language.labels import DISTRESS, EMOTIONS, SIGNALS, Distress, Sensitivity
from bot.language.model import Model
from bot.language.network import Floats
from bot.language.reading import Earlier, Glance, Reader, Reading
from bot.store import Store

START = datetime(2027, 2, 2, 19, tzinfo=UTC)
FACILITATOR = "Therapist"


def user(name: str) -> str:
    return f"@{name.lower().replace(' ', '.')}:clinic.test"


def reading(
    *signals: str,
    distress: Distress = "none",
    concerns: Iterable[str] = (),
    scores: Mapping[str, float] | None = None,
) -> Reading:
    """A reading with these signals, among which may be "crisis", "imminent" and "doubtful".

    `scores` may name any label, or "distress".
    """
    given = scores or {}
    return Reading(
        crisis="crisis" in signals,
        imminent="imminent" in signals,
        doubtful="doubtful" in signals,
        distress=distress,
        distress_score=given.get("distress", DISTRESS.index(distress) / 3),
        signals=tuple(signal for signal in signals if signal not in ("crisis", "imminent", "doubtful")),
        concerns={concern: given.get(concern, 0.95) for concern in concerns},
        scores={name: given.get(name, 0.95 if name in signals else 0.01) for name in ("crisis", *SIGNALS)},
        intensity={name: 0.67 if name in signals else 0 for name in EMOTIONS},
        version="scripted",
    )


class Script:
    """A reader that gives the readings it was told, and otherwise asks a model or finds nothing."""

    def __init__(self, model: Reader | None = None) -> None:
        self.model = model
        self.weak = model.weak if model else frozenset[str]()
        self.readings: dict[str, Reading] = {}

    def read(self, text: str, sensitivity: Sensitivity = "standard") -> Reading:
        if text in self.readings:
            return self.readings[text]
        marked = (written for written in self.readings if QUOTED_LINE.search(written))
        whole = next((written for written in marked if all(line in written for line in text.splitlines())), "")
        return self.readings.get(whole) or (self.model.read(text, sensitivity) if self.model else reading())

    def glance(self, text: str, sensitivity: Sensitivity, context: Context, earlier: Earlier) -> Glance:
        if self.model and text not in self.readings:
            return self.model.glance(text, sensitivity, context, earlier)
        return Glance(self.read(text, sensitivity))

    def embed(self, text: str) -> Floats:
        return (self.model or _shipped_model()).embed(text)


@cache
def _shipped_model() -> Reader:
    return Model.load()


class TestGroup(Rehearsal):
    """One group, led by "Therapist", with every installed plugin and any `extra` ones.

    Other keywords are settings of the group, as in the config; `clinic` holds top-level ones. Members agreed at
    enrolment unless `consent="ask"`. What was sent while they joined is in `welcomes`, not `sent`.
    """

    __test__ = False

    def __init__(
        self,
        *members: str,
        extra: Mapping[str, type[Plugin]] | None = None,
        model: Reader | None = None,
        clinic: Mapping[str, Any] | None = None,
        store: Store | None = None,
        now: datetime = START,
        **settings: Any,
    ) -> None:
        group = {"name": "Tuesday", "room": "!room", "facilitators": [user(FACILITATOR)], "consent": "enrolment"}
        account = {"homeserver": "https://clinic.test", "user": user("bot"), "region": "CA"}
        config = Config.model_validate({**account, "groups": [group | settings], **(clinic or {})})
        self.script = Script(model)
        self._plugins = find_plugins() | dict(extra or {})
        self._ids = count()
        super().__init__(config, self.script, self._plugins, now, store)
        for name in (FACILITATOR, *members):
            self.happen(events.Joined, name)
        self.welcomes, self.sent = self.sent, []

    @property
    def group(self) -> Group:
        return next(iter(self.engine.groups.values()))

    def happen(self, kind: type[events.AnyEvent], name: str = "", /, **fields: Any) -> str:
        """Any event, from `name`, in the group's room unless `group=None`. Returns its id."""
        usual = {"id": f"$event{next(self._ids)}", "time": self.now, "group": self.group.name, "name": name}
        event = kind.model_validate({**usual, "sender": user(name) if name else "", **fields})
        self.handle(event)
        return event.id

    def say(
        self,
        name: str,
        text: str,
        *signals: str,
        distress: Distress = "none",
        concerns: Iterable[str] = (),
        scores: Mapping[str, float] | None = None,
        **fields: Any,
    ) -> str:
        """Someone writes in the room. Any signals, distress, concerns or scores given become its reading."""
        if signals or concerns or scores or distress != "none":
            self.script.readings[text] = reading(*signals, distress=distress, concerns=concerns, scores=scores)
        return self.happen(events.Posted, name, text=text, **{"link": "https://matrix.to/#/!room/$event", **fields})

    def whisper(self, name: str, text: str, *signals: str, replying: Outgoing | None = None) -> str:
        """Someone writes in their private chat with the bot."""
        return self.say(name, text, *signals, group=None, reply_to=replying and replying.id)

    def command(self, text: str, *, replying: Outgoing | None = None) -> str:
        """The facilitator gives a command. Returns what they were sent for it."""
        before = len(self.sent)
        self.whisper(FACILITATOR, text, replying=replying)
        return "\n".join(message.text for message in self.sent[before:] if message.user == user(FACILITATOR))

    def react(self, name: str, message: Outgoing, key: str) -> str:
        where = message.group if message.to == "group" else None
        return self.happen(events.Reacted, name, target=message.id, key=key, group=where)

    def vote(self, name: str, message: Outgoing, choice: int) -> str:
        return self.happen(events.Voted, name, target=message.id, choice=choice, group=None)

    def delete(self, name: str, event: str) -> None:
        self.happen(events.Deleted, name, target=event)

    def start(self) -> None:
        self.command("start")

    def wait(self, minutes: float = 0, *, days: float = 0) -> None:
        self.advance(self.now + timedelta(minutes=minutes, days=days))

    def restart(self, away: float = 0) -> None:
        """Loses all that was only in memory, as a crash would, and comes back after `away` minutes."""
        self.now += timedelta(minutes=away)
        self.engine.configure(self.engine.written, self._plugins, self.now)
        self.deliver()

    def received(self, name: str | None, kind: str | None = None) -> list[Outgoing]:
        """What someone was sent; for None, what the room was."""
        wanted = user(name) if name else None
        return [message for message in self.sent if message.user == wanted and kind in (None, message.kind)]

    @property
    def alerts(self) -> list[Outgoing]:
        return [message for message in self.received(FACILITATOR) if message.level == "urgent"]

    @property
    def notes(self) -> list[Outgoing]:
        return [message for message in self.received(FACILITATOR) if message.level == "note"]
