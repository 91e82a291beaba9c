"""Plays transcripts through the engine, as the weeks of one group."""

from collections.abc import Iterator, Sequence
from datetime import timedelta
from functools import partial
from typing import Any

from bot.base.errors import InputError
from bot.base.text import plain
from bot.domain import events
from bot.domain.config import Config, GroupConfig
from bot.domain.names import REGIONS
from bot.domain.outgoing import Outgoing
from bot.engine.loading import find_plugins
from bot.engine.rehearsal import Rehearsal
from bot.files.transcripts import Turn
from bot.language.labels import Sensitivity
from bot.language.model import Model
from bot.language.transcript_reader import TranscriptReader

GROUP = "the group"
MAX_SPEAKERS = 500
# Within one file, the facilitator's first words after a pause this long open another session.
NEW_SESSION = timedelta(hours=6)


def _person(speaker: str) -> str:
    """The same for every spelling of a speaker's name."""
    return plain(speaker) or speaker


class Replay(Rehearsal):
    """`clinic` lends its wording, catalogue and plugins; the group is the transcript's."""

    def __init__(
        self,
        weeks: Sequence[Sequence[Turn]],
        facilitators: Sequence[str],
        model: Model,
        *,
        region: str | None = None,
        sensitivity: Sensitivity = "standard",
        clinic: Config | None = None,
        length: int | None = None,
    ) -> None:
        self._length = length
        self.weeks = sorted(weeks, key=lambda week: week[0].time)
        speakers = {_person(turn.speaker): turn.speaker for week in self.weeks[::-1] for turn in reversed(week)}
        if len(speakers) > MAX_SPEAKERS:
            raise InputError(f"The transcript has more than {MAX_SPEAKERS} speakers. Is that the right column?")
        self._users = {key: f"@{n}:replay" for n, key in enumerate(sorted(speakers))}
        self.names = {self._users[key]: name for key, name in speakers.items()}
        first = self.weeks[0][0].time
        self._zone = first.tzinfo
        group = GroupConfig(
            name=GROUP,
            room="!replay",
            facilitators=tuple(map(self._facilitator, facilitators)),
            consent="enrolment",
            sensitivity=sensitivity,
        )
        clinic = clinic or Config(homeserver="https://replay.invalid", user="@bot:replay", region="CA", groups=(group,))
        group = group.model_copy(update={"timezone": self._zone})
        config = clinic.model_copy(update={"groups": (group,), "region": region or clinic.region})
        if not config.crisis_line(config.region):
            raise InputError(f"There is no crisis line for the region {config.region}. Use {REGIONS}")
        installed = find_plugins(config.plugin_folder)
        plugins = {name: plugin for name, plugin in installed.items() if plugin.in_replay}
        self._reader = TranscriptReader(model)
        super().__init__(config, self._reader, plugins, first)

    def _facilitator(self, name: str) -> str:
        wanted = _person(name)
        if wanted not in self._users:
            speakers = ", ".join(sorted(self.names.values())[:20])
            raise InputError(f"--facilitator: nobody called '{name}' speaks. The speakers are: {speakers}")
        return self._users[wanted]

    def play(self) -> Iterator[None]:
        """Yields after each message, then runs the clock on until nothing is pending."""
        group = self.engine.groups[GROUP]
        turns = sorted(((turn, week) for week in self.weeks for turn in week), key=lambda each: each[0].time)
        ids = {id(turn): str(n) for n, (turn, _) in enumerate(turns)}
        last = self.now
        ahead = self._reader.follow([turn.text for turn, _ in turns], group.config.sensitivity)
        for n, ((turn, week), _) in enumerate(zip(turns, ahead, strict=True)):
            if turn.time - last > NEW_SESSION:
                self.advance(last + NEW_SESSION)
                self._acknowledge_risks()
            self.advance(turn.time)
            sender = self._users[_person(turn.speaker)]
            if turn is week[0]:
                for user in dict.fromkeys(self._users[_person(each.speaker)] for each in week):
                    self.handle(
                        events.Joined(id=f"{n}{user}", time=turn.time, group=GROUP, sender=user, name=self.names[user])
                    )
            if turn is week[0] or (sender in group.staff and not group.session and turn.time - last > NEW_SESSION):
                self._zone = turn.time.tzinfo
                group.config = group.config.model_copy(update={"timezone": self._zone})
                start = partial(group.start_session, turn.time, self._length)
                self.engine.step([self.engine.dispatchers[GROUP]], self.now, start)
            last = turn.time if group.session else last
            common: dict[str, Any] = {"time": turn.time, "group": GROUP, "sender": sender}
            if turn.text:
                reply_to, edits = ids.get(id(turn.reply_to)), ids.get(id(turn.edits))
                posted = events.Posted(id=str(n), text=turn.text, reply_to=reply_to, edits=edits, **common)
                self.handle(posted)
            if turn.unread:
                self.handle(events.Unreadable(id=f"media {n}", cause="media", **common))
            yield
        self.finish()

    def _acknowledge_risks(self) -> None:
        """A transcript holds no "seen", and without one a risk would hold back every later week's check-ins."""
        group = self.engine.groups[GROUP]
        for risk in group.open_risks():
            if not risk.seen:
                by, ref = group.config.facilitators[0], f"risk:{risk.key}"
                about: dict[str, Any] = {"group": GROUP, "member": risk.member, "ref": ref}
                self.handle(
                    events.Instructed(id=f"{ref} {self.now}", time=self.now, sender=by, command="seen", **about)
                )

    def line(self, message: Outgoing) -> dict[str, Any]:
        """A message as `replay --json` prints it."""
        return {
            "time": message.time.astimezone(self._zone).isoformat(timespec="seconds"),
            "to": message.to,
            "level": message.level,
            "kind": message.kind,
            "member": self.names.get(message.member or ""),
            "text": message.text,
            **message.details,
        }

    def lines(self, start: int = 0, *, whole: bool = False) -> list[dict[str, Any]]:
        """What was sent from `start` on, once each however many facilitators got it.

        Unless `whole`, a message with details for `each_member` gives a line for each of them.
        """
        first, lines = self.engine.config.groups[0].facilitators[0], []
        for message in self.sent[start:]:
            if message.to != "facilitator" or message.user == first:
                line = self.line(message)
                parts = line.pop("each_member", [])
                own = [line | part | {"member": self.names.get(part["member"])} for part in parts if not whole]
                lines += own or [line]
        return lines
