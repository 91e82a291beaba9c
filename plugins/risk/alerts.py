"""Telling people of a risk: the alert, its reminders, the pages, and the chain that goes on until someone answers."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from math import ceil
from typing import Annotated

from pydantic import Field

from bot.api import (
    Happening,
    Minutes,
    PageReason,
    Plugin,
    Quote,
    Risk,
    Settings,
    Step,
    Text,
    Timer,
    Trouble,
    clock,
    joined,
    lines,
    link,
    on,
)

LONGEST_GAP = timedelta(hours=12)
LONGEST_PAGED_GAP = timedelta(minutes=30)
# Whoever took a risk on gets its new words for this long. After that they go to those who are responsible then.
HELD_FOR = timedelta(hours=12)
QUOTES_SHOWN = 10
LONGEST_QUOTE = 1000


class RiskSettings(Settings):
    repeat_after: Minutes = 3
    backup_after: Minutes = 9
    nurse_line: Annotated[str, Field(max_length=200)] = ""
    steps: Annotated[tuple[Annotated[str, Field(max_length=500)], ...], Field(max_length=20)] = ()
    """What the clinic wants staff to do about a risk."""
    medical_steps: Annotated[tuple[Annotated[str, Field(max_length=500)], ...], Field(max_length=20)] = ()


def cannot_wait(risk: Risk) -> bool:
    return risk.imminent or risk.reason == "medical"


class Alerts(Plugin):
    settings: RiskSettings

    @property
    def facilitators(self) -> tuple[str, ...]:
        return self.group.config.on_duty(self.group.now)

    @property
    def on_call(self) -> tuple[str, ...]:
        return self.group.config.on_call_at(self.group.now)

    def names(self, users: Iterable[str]) -> Text:
        return joined(map(self.group.name_of, users))

    def record(self, risk: Risk, what: Happening, *, by: str = "", to: str = "", text: Text = "") -> None:
        risk.steps.append(Step(time=self.group.now, what=what, by=by, to=to, text=text))

    def timed(self, timer: Timer) -> Risk | None:
        """The open risk that a timer is for."""
        risk = self.group.get(Risk, timer.member, timer.key.rpartition(".")[2])
        return risk if risk and not risk.closed else None

    def holders(self, risk: Risk) -> list[str]:
        """Those beyond the facilitators who get its new words."""
        if not risk.seen:
            return list(risk.involved)
        held = self.group.now - risk.seen < HELD_FOR
        return [user for user in risk.involved if user == risk.seen_by and held]

    def make_unseen(self, risk: Risk) -> None:
        """Starts the reminders and the chain from the beginning, unless they are already under way."""
        timer = self.timer(self.remind, member=risk.member, key=risk.key)
        if timer and not timer.background:
            return
        risk.involved = self.holders(risk)
        risk.seen, risk.seen_by, risk.reminders, risk.escalated, risk.paged = None, None, 0, False, []
        self.remind_in(risk, timedelta(minutes=self.settings.repeat_after))

    def make_seen(self, risk: Risk, by: str) -> None:
        risk.seen, risk.seen_by = self.group.now, by
        self.cancel(self.remind, member=risk.member, key=risk.key)
        self.group.withdraw_quotes(_pages_of(risk))

    def alert(self, risk: Risk, context: Sequence[Text] = ()) -> None:
        """Sends the words that have not yet been sent."""
        first, quotes = risk.alerted is None, risk.quotes[risk.told :]
        flagged = any(quote.flagged for quote in quotes)
        if first:
            context = [*context, self.phrase("details_hint")]
        elif not risk.seen and not risk.reminders:
            context = [*context, self.phrase("see_again")]
        text = self.about(risk, "alert" if first else "more", quotes, context)
        kind = risk.reason if first or flagged else "risk_words"
        self.send(risk, (*self.facilitators, *self.holders(risk)), kind, text, quotes)
        risk.alerted, risk.told = self.group.now, len(risk.quotes)
        self.note_informed(risk)
        if (first or flagged) and not risk.seen and (cannot_wait(risk) or not self.group.session):
            self.bring_in(risk, self.on_call, self.phrase("why_on_call"))
            self.page(risk, [user for user in self._to_page(risk) if user not in risk.paged])
        self.group.save(risk)

    def note_informed(self, risk: Risk) -> None:
        now_informed = [] if self.group.config.shadow else list(self.facilitators)
        for user in now_informed:
            if user not in (risk.informed or ()):
                self.record(risk, "told", to=user)
        risk.informed = now_informed

    def about(
        self, risk: Risk, sentence: str, quotes: Sequence[Quote], context: Sequence[Text] = (), **values: Text
    ) -> Text:
        group = self.group
        shown: list[Text] = [group.quote(quote.text, LONGEST_QUOTE, source=quote.source) for quote in _chosen(quotes)]
        if len(quotes) > len(shown):
            shown.insert(len(shown) // 2, self.phrase("not_shown", count=len(quotes) - len(shown)))
        return self.phrase(
            sentence,
            name=group.name_of(risk.member),
            reason=risk.headline,
            time=clock(quotes[-1].time if quotes else risk.time),
            words=lines(*shown, *context, link(quotes[-1].link) if quotes else ""),
            **values,
        )

    def send(self, risk: Risk, users: Iterable[str], kind: str, text: Text, quotes: Sequence[Quote] = ()) -> None:
        source = quotes[-1].source if quotes else None
        self.group.tell_staff(users, kind, text, level="urgent", member=risk.member, ref=risk.ref, source=source)

    def bring_in(self, risk: Risk, users: Iterable[str], why: Text) -> list[str]:
        """Tells those of them who do not yet know, with the reason that it has reached them. Returns who they were."""
        newcomers = [user for user in dict.fromkeys(users) if user not in (*self.facilitators, *risk.involved)]
        if not newcomers or self.group.config.shadow:
            return []
        quotes = risk.quotes[: risk.told]
        # Those on call are not in the group's room, so a link to it is no use to them.
        unlinked = [quote.model_copy(update={"link": ""}) for quote in quotes]
        text = self.about(risk, "reached", unlinked, [*self.origin(risk), self.phrase("details_hint")], why=why)
        self.send(risk, newcomers, "risk_reminder", text, quotes)
        for user in newcomers:
            self.record(risk, "told", to=user)
        risk.involved += newcomers
        return newcomers

    def origin(self, risk: Risk) -> list[Text]:
        """What a facilitator gave as the reason, if they raised it."""
        raised = (step for step in risk.steps if step.what == "raised" and step.by)
        return [self.phrase("raised_by", by=self.group.name_of(step.by), text=step.text) for step in raised]

    def _to_page(self, risk: Risk) -> list[str]:
        """Between sessions, the facilitators' pagers stay silent until whoever is on call has had their turn."""
        reachable = any(user in self.group.clinic.paging.pagers for user in self.on_call)
        if reachable and not self.group.session and not risk.escalated:
            return list(dict.fromkeys((*self.on_call, *risk.involved)))
        return list(dict.fromkeys((*self.facilitators, *risk.involved)))

    def page(self, risk: Risk, users: Iterable[str]) -> None:
        for user in users:
            why: PageReason = "unseen" if risk.reminders else "alert"
            if user not in risk.paged and user in self.on_call:
                why = "on_call"
            elif user not in (*risk.paged, *self.facilitators) and risk.escalated:
                why = "escalated"
            if self.group.page(user, why, source=_pages_of(risk)) and user not in risk.paged:
                risk.paged.append(user)
                self.record(risk, "paged", to=user)

    def remind_in(self, risk: Risk, gap: timedelta, *, background: bool = False) -> None:
        due = self.group.now + gap
        self.at(due, self.remind, member=risk.member, key=risk.key, background=background, urgent=True)

    def remind(self, timer: Timer) -> None:
        risk = self.timed(timer)
        if risk and not risk.seen:
            self._escalate(risk, risk.reminders + 1)

    def _reminders_a_step(self, risk: Risk) -> int:
        return 1 if cannot_wait(risk) else ceil(self.settings.backup_after / self.settings.repeat_after)

    def _escalate(self, risk: Risk, reminders: int) -> None:
        group, each_step = self.group, self._reminders_a_step(risk)
        chain, told = group.config.chain, list(dict.fromkeys((*self.facilitators, *risk.involved)))
        if reminders >= each_step and not risk.escalated:
            self.record(risk, "escalated")
        risk.reminders, risk.escalated = reminders, reminders >= each_step
        why = self.phrase("why_escalated", minutes=self._minutes_unseen(risk), names=self.names(told))
        newcomers = self.bring_in(risk, self.on_call, self.phrase("why_on_call"))
        newcomers += self.bring_in(risk, (user for step in chain[: reminders // each_step] for user in step), why)
        quotes = _latest(risk.quotes[: risk.told])
        if newcomers and set(newcomers) <= set(group.config.backup):
            text = self.about(risk, "escalation", quotes)
        else:
            also = [self.phrase("also_told", names=self.names(newcomers))] if newcomers else []
            text = self.about(risk, "reminder", quotes, also)
        self.send(risk, told, "risk_reminder", text, quotes)
        group.withdraw_quotes(_pages_of(risk))  # Pages do not pile up behind a pager that is down.
        self.page(risk, self._to_page(risk))
        # It never stops, but once everyone has been told, each wait is three times the last.
        gap = timedelta(minutes=self.settings.repeat_after)
        overdue = reminders - each_step * max(1, len(chain))
        longest = LONGEST_PAGED_GAP if risk.paged or cannot_wait(risk) else LONGEST_GAP
        if overdue >= 0:
            gap = max(gap, min(gap * 3 ** min(overdue + 1, 10), longest))
        self.remind_in(risk, gap, background=overdue >= 0)
        group.save(risk)

    def _minutes_unseen(self, risk: Risk) -> int:
        starts = (step.time for step in risk.steps if step.what in ("unseen", "new_words", "reopened"))
        return round((self.group.now - max(starts, default=risk.time)) / timedelta(minutes=1))

    @on(Trouble)
    def failed(self, trouble: Trouble) -> None:
        """A failure here may have cost an alert or a reminder, which is worth waking someone for."""
        group = self.group
        if (trouble.cause, trouble.detail) != ("plugin", self.name):
            return
        for risk in group.open_risks():
            if not risk.seen and not self.timer(self.remind, member=risk.member, key=risk.key):
                self.remind_in(risk, timedelta(minutes=self.settings.repeat_after), background=True)
        if not self.timer(self.rested):
            self.at(group.now + LONGEST_PAGED_GAP, self.rested, background=True, urgent=True)
            for user in dict.fromkeys((*self.on_call, *self.facilitators)):
                group.page(user, "stalled_alert", expires=group.now + LONGEST_GAP)

    def rested(self, _: Timer) -> None:
        """While this timer is set, a further failure pages nobody."""

    @on(Trouble)
    def page_failed(self, trouble: Trouble) -> None:
        """Nobody waits out the turn of someone whom a page is not reaching."""
        if trouble.cause != "unpaged":
            return
        for risk in self.group.open_risks():
            if not risk.seen and trouble.sender in risk.paged:
                self.record(risk, "unpaged", to=trouble.sender)
                each_step = self._reminders_a_step(risk)
                steps_taken = risk.reminders // each_step
                if steps_taken < max(1, len(self.group.config.chain)):
                    self._escalate(risk, (steps_taken + 1) * each_step)
                self.group.save(risk)


def _pages_of(risk: Risk) -> str:
    return f"pages:{risk.key}"


def _chosen(quotes: Sequence[Quote]) -> list[Quote]:
    """As many as one message can hold: the first and the latest, and flagged words before others."""
    last = len(quotes) - 1
    places = sorted(range(len(quotes)), key=lambda n: (0 < n < last, not quotes[n].flagged, min(n, last - n)))
    return [quotes[n] for n in sorted(places[:QUOTES_SHOWN])]


def _latest(quotes: Sequence[Quote]) -> list[Quote]:
    """The last words that were flagged, and the very last if those are others."""
    flagged = [quote for quote in quotes if quote.flagged][-1:]
    return [*flagged, *(quote for quote in quotes[-1:] if not quote.flagged)]
