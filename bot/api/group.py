"""A group as its plugins see it: its records, people and messages, with the model, consent and sessions."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import datetime

from bot.api import decisions
from bot.api.commands import CommandSpec
from bot.api.events import ConsentChanged, Join, Outdated, SessionEnd, SessionStart
from bot.api.host import Declarations
from bot.api.messaging import Messaging
from bot.api.records import R
from bot.domain.consent import READING, Choice, How
from bot.domain.phrases import Phrase, Text
from bot.domain.records import Member, Message, Mistake, Record, Risk, Session, Timer
from bot.language.context import Context
from bot.language.intents.classifier import Meaning
from bot.language.own_signals import Match, SignalFinder
from bot.language.reading import Earlier, Glance, Reading
from bot.language.text import sentences

LONGEST_MASKED = 1000
"""Characters. The classifier looks at fewer, so no name reaches it unmasked."""


def choices_of(plugins: Mapping[str, Declarations]) -> list[Choice]:
    declared = (
        replace(choice, label=Phrase(phrase=f"{name}.choice_{choice.name}"))
        for name, plugin in plugins.items()
        for choice in plugin.choices
    )
    return sorted((READING, *declared), key=lambda choice: choice.position)


class Group(Messaging):
    @property
    def commands(self) -> list[tuple[str, CommandSpec]]:
        """Each command that is on in this group, after the name of its plugin."""
        return self._host.declared_commands

    @property
    def choices(self) -> list[Choice]:
        """All that a member can agree to. A plugin that is off still has its choice, so that it can be withdrawn."""
        return choices_of(self._host.installed)

    @property
    def enrolment_choices(self) -> list[str]:
        """What a plain "yes", or enrolment, agrees to."""
        return [choice.name for choice in self.choices if choice.at_enrolment]

    def last_typed(self, user: str) -> datetime | None:
        """When someone was last seen typing in the room, which is now if they still are."""
        return self.now if user in self._host.typing else self._host.typed.get(user)

    def is_typing(self, user: str) -> bool:
        return user in self._host.typing

    def read(self, text: str) -> Reading:
        return self._host.reader.read(text, self.config.sensitivity)

    def meaning(self, text: str, *answers: str, writer: str = "", after: str = "") -> Meaning:
        """What a member means, as in `group.meaning(answer.text, "yes", "no")`. It may be none of the `answers`."""
        return self._host.interpreter.meaning(self.with_name_masked(text, writer), "member", answers, after)

    def last_meanings(self, text: str, count: int) -> Iterator[Meaning]:
        """What each of a member's last `count` sentences means by itself, for a message that is too long to judge."""
        return (self.meaning(text[start:end]) for start, end in sentences(text)[-count:])

    def with_name_masked(self, text: str, user: str) -> str:
        """With NAME for this member's name and OTHER for any other's, as in the example sentences."""
        text = text[:LONGEST_MASKED]
        for mention in reversed(self.member_names.find(text, "take") if user else []):
            text = text[: mention.start] + ("NAME" if user in mention.users else "OTHER") + text[mention.end :]
        return text

    def option(self, typed: str) -> str:
        """What a word stands for in any language: `group.option("links")` is "resources". Else the word, plain."""
        return self._host.interpreter.sentences.option(typed)

    def spaced(self, text: str) -> str:
        """Plain text in which `option` can be tried word by word, even in a language without spaces."""
        return self._host.interpreter.sentences.spaced(text)

    def own_signals(self, text: str) -> list[Match]:
        """Which of the signals that the clinic has defined are in it."""
        return SignalFinder(self.clinic.signals, self._host.reader).find(text)

    def glance(self, text: str, context: Context, earlier: Earlier) -> Glance:
        """How the engine reads a message in its conversation. A plugin wants `read`."""
        return self._host.reader.glance(text, self.config.sensitivity, context, earlier)

    def trusted(self, *signals: str) -> tuple[str, ...]:
        """Those of the signals that the model reads well enough to raise a note."""
        return tuple(signal for signal in signals if signal not in self._host.reader.weak)

    def across_clinic(self, kind: type[R], member: str) -> list[R]:
        """Like `history`, for every group of the clinic. Never show one group a record from another."""
        return self._store.records.find([group.name for group in self.clinic.groups], kind, member=member)

    def at_risk_anywhere(self, member: str) -> bool:
        """Whether any of the clinic's groups has a risk open for them. It is for choosing what to tell them alone."""
        return any(not risk.closed for risk in self.across_clinic(Risk, member))

    def pooled(self, kind: type[R], limit: int) -> list[R]:
        """The clinic's newest records whose `pooled` is true, to learn from and never to show."""
        return self._store.records.pooled([group.name for group in self.clinic.groups], kind, limit)

    # Corrections

    def save(self, record: R) -> R:
        super().save(record)
        if isinstance(record, Mistake):
            self._mark_wrong(record)
        return record

    def delete(self, record: Record) -> None:
        super().delete(record)
        if isinstance(record, Mistake):
            self._mark_wrong(record)

    def _mark_wrong(self, mistake: Mistake) -> None:
        for message in self.history(Message, source=mistake.source) if mistake.source else ():
            message.wrong = tuple(sorted({known.kind for known in self.history(Mistake, source=mistake.source)}))
            self.correct(self.save(message).session, message.time)

    def correct(self, number: int, since: datetime | None = None) -> None:
        """Has the plugins work out again what they have made of a session's messages, or of those from `since` on."""
        self.emit(Outdated(number, since))

    # Consent

    def wording_version(self, text: Text) -> str:
        """Names the exact words that a member was shown, for `set_consent`."""
        return hashlib.sha256(self.words(text).encode()).hexdigest()[:12]

    def set_consent(
        self, user: str, choices: Iterable[str], *, version: str, by: str | None = None, how: How = "chat"
    ) -> Member:
        """The only way to change what a member agrees to: `group.set_consent(user, {"analysis"}, version=version)`.

        `choices` replace the earlier ones, from when the event being handled was written. `by` is whoever recorded
        it, if not the member.
        """
        member, by = self.member(user), user if by is None else by
        before, chosen = frozenset(member.consent), frozenset(choices)
        if change := decisions.add_change(self._cache, member, choices=chosen, version=version, by=by, how=how):
            decisions.save(self, self._store, member)
            self.audit(by or user, f"consent {version}: {' '.join(sorted(chosen)) or 'none'}", user)
            if ended := before - member.consent:
                kinds = {kind for choice in self.choices if choice.name in ended for kind in choice.kinds}
                self.cancel_messages(user, kinds if member.consent else None)
            self.emit(ConsentChanged(member, before, change))
        return member

    def set_removed(self, user: str, removed: bool, *, by: str) -> Member:
        """Stops reading a member and writing to them, or starts again. What they agreed to stays as it was."""
        member = self.member(user)
        if decisions.add_change(self._cache, member, removed=removed, by=by, how="removal"):
            member.unread_at = None
            decisions.save(self, self._store, member)
            self.audit(by, "remove" if removed else "restore", user)
        if member.stopped:
            self.cancel_messages(user)
            self.cancel_timers(user)
        else:
            self.emit(Join(member))
        return member

    def cancel_timers(self, member: str) -> None:
        """Ends a member's timers, except those of plugins that go on watching a removed member."""
        for timer in self.find(Timer, member):
            plugin = self._host.installed.get(timer.plugin)
            if not (plugin and plugin.watches_removed):
                self.delete(timer)

    # Sessions

    def start_session(self, start: datetime, length: int | None = None) -> Session:
        self.end_session()
        number = self.session_number + 1
        self._cache.forget()  # The last session's records leave memory here.
        length = length or (self.config.schedule.length if self.config.schedule else 90)
        session = self.save(Session(key=str(number), session=number, number=number, time=start, length=length))
        self.emit(SessionStart(session))
        return session

    def end_session(self, end: datetime | None = None) -> None:
        if session := self.session:
            session.ended = end or self.now
            self.emit(SessionEnd(self.save(session)))
