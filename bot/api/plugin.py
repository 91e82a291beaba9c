"""The base of every plugin."""

from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from typing import Any, ClassVar
from uuid import uuid4

from bot.api.group import Group
from bot.api.pages import Page, Panel
from bot.domain.consent import Choice
from bot.domain.phrases import BOLD, Phrase, Text
from bot.domain.records import Message, Note, Timer
from bot.files.yamlfile import Section


class Settings(Section):
    """A plugin's part of the config. Subclass it, and set the plugin's `Settings` to the subclass."""

    wording: dict[str, str] = {}


class Plugin:
    """One clinical rule, for one group. Keep state in records: an instance can be replaced between any two events."""

    Settings: ClassVar[type[Settings]] = Settings
    wording: ClassVar[Mapping[str, str]] = {}
    """Every sentence that it sends, with {placeholders}. The clinic can reword each."""
    moved: ClassVar[Mapping[str, str]] = {}
    """Keys that a clinic's config may still reword, each with the full key that took its place, or "" if none did."""
    order: ClassVar[int] = 50
    """Lower numbers hear of an event first."""
    essential: ClassVar[bool] = False
    on_by_default: ClassVar[bool] = True
    needs: ClassVar[Mapping[str, str]] = {}
    """Settings that the clinic or the group must give wherever it is on, each with a few words on what it is."""
    choices: ClassVar[Sequence[Choice]] = ()
    """What members must agree to before it acts for them."""
    panels: ClassVar[Sequence[Panel]] = ()
    pages: ClassVar[Sequence[Page]] = ()
    """What it adds to the dashboard. See `panel` and `page`."""
    watches_removed: ClassVar[bool] = False
    """Whether its timers for a member go on after that member is removed."""
    in_replay: ClassVar[bool] = True
    """False if it has no part in replaying a transcript."""

    def __init__(self, name: str, group: Group, settings: Any) -> None:
        self.name = name
        self.group = group
        self.settings = settings

    def phrase(self, key: str, /, **values: Text | int | float | None) -> Phrase:
        """A sentence from the wording, as in `self.phrase("note", count=3)`, put into words for each of its readers.

        Pass people's words through `inline` or `group.quote` first.
        """
        if key not in self.wording:
            raise KeyError(key)
        given = {name: value for name, value in values.items() if value is not None}
        return Phrase(phrase=f"{self.name}.{key}", values=given)

    def say(self, key: str, /, **values: object) -> str:
        """Like `phrase`, but put into words at once, in the group's own wording."""
        words = {name: self.group.words(value) for name, value in values.items() if isinstance(value, Text)}
        template = BOLD.sub(r"\1", self.group.wording.templates[f"{self.name}.{key}"])
        return template.format_map(values | words).strip()

    def examine(self, photo: bytes) -> Any:
        """The `finding` of a `Photo`. It runs on another thread, so it must leave `self.group` alone."""

    def note(self, message: Message, kind: str, text: Text, *, importance: int = 2, label: str = "") -> None:
        """Offers the facilitators a note about a message; `label` picks the sentence to quote. Notes are rationed."""
        quote = _quote(message, label)
        note = Note(member=message.member, key=uuid4().hex, kind=kind, text=text, importance=importance)
        self.group.emit(note.model_copy(update={"quote": quote, "link": message.link, "source": message.key}))

    def revise_notes(self, message: Message, kind: str, *, holds: bool, label: str = "") -> bool:
        """After an edit, has its notes quote the new words, or takes them back. True if any is left."""
        notes = self.group.find(Note, message.member, session=message.session)
        own = [note for note in notes if note.source == message.key and note.kind == kind]
        for note in own:
            if holds:
                note.quote = _quote(message, label)
                self.group.save(note)
            else:
                self.group.delete(note)
        return holds and bool(own)

    def at(
        self,
        due: datetime,
        method: Callable[[Timer], None],
        *,
        member: str = "",
        key: str = "",
        background: bool = False,
        urgent: bool = False,
        **data: Any,
    ) -> None:
        """Calls one of this plugin's methods later, across restarts.

        It replaces any timer with the same method, member and key.
        """
        name = method.__name__
        self.group.save(
            Timer(
                plugin=self.name,
                method=name,
                member=member,
                key=f"{self.name}.{name}.{key}",
                due=due,
                data=data,
                background=background,
                urgent=urgent,
            )
        )

    def timer(self, method: Callable[[Timer], None], *, member: str = "", key: str = "") -> Timer | None:
        return self.group.get(Timer, member, f"{self.name}.{method.__name__}.{key}")

    def cancel(self, method: Callable[[Timer], None], *, member: str = "", key: str = "") -> None:
        if timer := self.timer(method, member=member, key=key):
            self.group.delete(timer)


def _quote(message: Message, label: str) -> str:
    return message.text if len(message.text) <= 300 else message.reading.words(message.text, label)


Plugins = Mapping[str, type[Plugin]]
