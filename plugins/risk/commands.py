"""A risk's life in the hands of staff: seen, noted, closed with an outcome, followed up, reopened or raised by hand."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from uuid import uuid4

from bot.api import (
    OUTCOMES,
    Command,
    FollowUp,
    Group,
    Message,
    Mistake,
    Number,
    OneOf,
    Outcome,
    Quote,
    Risk,
    RiskReason,
    Text,
    Timer,
    Who,
    Words,
    clock,
    command,
    day,
    inline,
    lines,
    named,
)
from plugins.risk import targets
from plugins.risk.days import day_meant
from plugins.risk.targets import ASKED, LONGEST_TEXT, Targets
from plugins.risk.watch import LATE, shortened

RAISED_AS: tuple[RiskReason, ...] = ("crisis", "violence", "abuse", "medical")
MISSED_WITHIN = timedelta(hours=24)
MISSED_MESSAGES = 3
FOLLOW_UP_AT = time(9)
PRESS_AGAIN_WITHIN = timedelta(minutes=5)
OPEN = Who(optional=True, everyone=True, among=targets.at_risk)
IN_HAND = Who(optional=True, among=targets.in_hand)
OUTCOME = OneOf("outcome", OUTCOMES)
TOLD_OUTCOMES = ("spoke", "referred", "unreached")
"""Those that a sentence can open with and mean nothing else. "Emergency over" involved no emergency service."""


def _outcome(group: Group, command: Command) -> Outcome | None:
    words = command.sentence.split()
    openings = (group.option(" ".join(words[:length])) for length in range(min(4, len(words)), 0, -1))
    chosen = command.values.get("outcome") or next((word for word in openings if word in TOLD_OUTCOMES), None)
    return next((outcome for outcome in OUTCOMES if outcome == chosen), "other" if command.text else None)


class Commands(Targets):
    def _announce(self, risk: Risk, sentence: str, command: Command, *more: Text, quiet: bool = True) -> None:
        """To all who were told of it, so that nobody is left wondering. It holds none of the member's words."""
        group = self.group
        group.save(risk)
        group.audit(command.sender, f"risk {sentence}", risk.member)
        text: Text = self.phrase(sentence, name=group.name_of(risk.member), by=group.name_of(command.sender))
        if sentence == "closed" and risk.outcome:
            text = lines(text, self._outcome_line(risk))
        others = self.holders(risk) if sentence == "noted" else risk.involved
        for user in dict.fromkeys((command.sender, *self.facilitators, *others)):
            own = lines(text, *more) if user == command.sender else text
            group.tell_staff([user], "risk_status", own, member=risk.member, ref=risk.ref, quiet=quiet)

    def _answer(self, command: Command, risk: Risk, sentence: str, **values: Text) -> None:
        text = self.phrase(sentence, name=self.group.name_of(risk.member), **values)
        self.group.reply(command, text, member=risk.member, ref=risk.ref)

    def _is_current(self, command: Command, risk: Risk) -> bool:
        """Whether they had been shown its latest words when they typed this."""
        return not self.flush(risk) and self.typed_after_alert(command, risk)

    @command(
        "seen",
        *("ok", "okay", "ack", "got it", "on it", "👍", "✅", "👀", "✔"),
        takes=(Who(optional=True, everyone=True, among=targets.unseen),),
        by="backup",
    )
    def seen(self, command: Command) -> bool:
        waiting = (risk for risk in self.meant(command) if not risk.closed)
        risks = [risk for risk in waiting if not risk.seen or risk.ref == command.ref]
        for risk in risks:
            if not self._is_current(command, risk) and not risk.seen:
                self._answer(command, risk, "still_unseen")
            elif risk.seen_by == command.sender:
                self._answer(command, risk, "seen", by=self.group.name_of(command.sender))
            else:
                self.make_seen(risk, command.sender)
                self.record(risk, "seen", by=command.sender, text=self.remark(command))
                self._announce(risk, "seen", command)
        return bool(risks)

    @command("unseen", "undo seen", "not seen", takes=(Who(optional=True, among=targets.seen),), by="backup")
    def unseen(self, command: Command) -> None:
        risk = self.latest(command, [risk for risk in self.meant(command) if risk.seen and not risk.closed])
        if risk:
            self.record(risk, "unseen", by=command.sender)
            involved = list(risk.involved)
            self.make_unseen(risk)
            risk.involved = involved  # They were told that someone had it.
            self._announce(risk, "unseen", command, quiet=False)

    @command("wrong", "false alarm", "👎", "❌", takes=(OPEN, Words()), by="backup", confirm=True)
    def wrong(self, command: Command) -> bool:
        risks = [risk for risk in self.meant(command) if not risk.closed]
        # A bare "wrong" closes a risk only if it could not be meant for anything said since.
        fresh = all(not risk.seen and risk.alerted and self.group.now - risk.alerted < LATE for risk in risks)
        if fresh or command.named or command.ref or command.everyone:
            self._close_all(risks, command, wrong=True)
        else:
            question = self.phrase("ask_wrong", name=self.group.name_of(risks[0].member))
            self.group.confirm(replace(command, named=True), question)
        return bool(risks)

    @command("close", "closed", "resolved", takes=(OPEN, OUTCOME, Words("note")), by="backup", confirm=True)
    def close(self, command: Command) -> None:
        risks = [risk for risk in self.meant(command) if not risk.closed]
        if not risks:
            self.group.reply(command, self.phrase("none_open"))
        self._close_all(risks, command, wrong=False)

    def _close_all(self, risks: list[Risk], command: Command, *, wrong: bool) -> None:
        if not risks or self.too_long(command):
            return
        if self.says_not_yet(command) and not self._pressed_again(risks[0], command):
            self._ask_before_closing(risks, command)
            return
        for risk in risks:
            if self._is_current(command, risk):
                self._close(risk, command, self.remark(command), wrong=wrong)
            else:
                self._answer(command, risk, "still_open")

    def _ask_before_closing(self, risks: list[Risk], command: Command) -> None:
        if command.source:
            question = self.phrase("ask_close_anyway", name=self.names(dict.fromkeys(risk.member for risk in risks)))
            self.group.confirm(replace(command, values=command.values | {ASKED: "yes"}), question)
            return
        # It came from a page, which has no way to answer yes.
        risk, due = risks[0], self.group.now + PRESS_AGAIN_WITHIN
        self.at(due, self.asked_on_page, member=risk.member, key=risk.key, background=True, by=command.sender)
        self._answer(command, risk, "press_again")

    def _pressed_again(self, risk: Risk, command: Command) -> bool:
        asked = self.timer(self.asked_on_page, member=risk.member, key=risk.key)
        return not command.source and asked is not None and asked.data["by"] == command.sender

    def asked_on_page(self, _: Timer) -> None:
        """While this timer is set, the same person's next press closes the risk."""

    def _close(self, risk: Risk, command: Command, text: str, *, wrong: bool) -> None:
        group, name = self.group, self.group.name_of(risk.member)
        if not risk.seen:
            self.make_seen(risk, command.sender)
        risk.closed, risk.closed_by, risk.wrong = group.now, command.sender, wrong
        risk.outcome = None if wrong else _outcome(group, command)
        self.record(risk, "wrong" if wrong else "closed", by=command.sender, text=text)
        risk.steps[-1].outcome = risk.outcome
        self.forget_deleted(risk)
        if wrong:
            self._queue_for_scoring(risk, [quote for quote in risk.quotes if quote.flagged], risk.reason)
            self._announce(risk, "wrong", command)
            return
        how_to_record = "" if risk.outcome else self._outcome_line(risk)
        self._announce(risk, "closed", command, how_to_record, self.phrase("offer_follow_up", name=name))

    def _outcome_line(self, risk: Risk) -> Text:
        if risk.outcome:
            return self.phrase("closed_as", outcome=named(f"outcome_{risk.outcome}"))
        return self.phrase("no_outcome", name=self.group.name_of(risk.member))

    def _queue_for_scoring(self, risk: Risk, quotes: list[Quote], kind: str) -> None:
        for quote in quotes:
            if not quote.deleted:
                key = f"{kind} {quote.source}"
                self.group.save(Mistake(member=risk.member, key=key, kind=kind, source=quote.source))

    @command("note", takes=(IN_HAND, OUTCOME, Words("note", optional=False)), by="backup")
    def add_note(self, command: Command) -> None:
        replied = [risk for risk in self.group.risks_for(command.sender) if risk.ref == command.ref]
        # In a reply, another member's name is part of the note, as in "note Ben is with her".
        about_another = bool(replied) and replied[0].member != command.member
        risk = self.latest(command, replied or self.meant(command))
        if not risk:
            return
        text = inline(command.sentence or command.words, LONGEST_TEXT) if about_another else self.remark(command)
        self.record(risk, "note", by=command.sender, text=text)
        # "note Ann referred: to the GP" corrects an outcome. "note Ann spoke to her GP" does not.
        corrects = "outcome" in command.values and text == inline(command.text, LONGEST_TEXT)
        if risk.closed and not risk.wrong and (corrects or not risk.outcome):
            risk.outcome = risk.steps[-1].outcome = _outcome(self.group, command)
        self._announce(risk, "noted", command, self._outcome_line(risk) if risk.steps[-1].outcome else "")

    @command("reopen", "re-open", takes=(Who(optional=True, among=targets.just_closed), Words("why")), by="backup")
    def reopen(self, command: Command) -> None:
        group = self.group
        risk = self.latest(command, [risk for risk in self.meant(command) if risk.closed])
        if not risk:
            return
        if any((other.reason, other.title) == (risk.reason, risk.title) for other in group.open_risks(risk.member)):
            self._answer(command, risk, "already_open")
            return
        marked = {f"{risk.reason} {quote.source}" for quote in risk.quotes}
        for mistake in group.history(Mistake, risk.member):
            if mistake.key in marked:
                group.delete(mistake)
        risk.closed, risk.closed_by, risk.wrong, risk.outcome = None, None, False, None
        risk.involved = [user for user in risk.involved if user == command.sender]
        self.make_seen(risk, command.sender)
        self.record(risk, "reopened", by=command.sender, text=self.remark(command))
        self.note_informed(risk)
        self._announce(risk, "reopened", command, quiet=False)

    @command("raise", takes=(Who(), OneOf("kind", RAISED_AS), Words("why")))
    def raise_missed(self, command: Command) -> None:
        group = self.group
        if not command.sure or not command.member:
            group.confirm(command)
            return
        reason = next((kind for kind in RAISED_AS if kind == command.values.get("kind")), RAISED_AS[0])
        risk = Risk(member=command.member, key=uuid4().hex, reason=reason, raised_by=command.sender)
        same = [other for other in group.open_risks(risk.member) if other.reason == reason]
        if same:
            self._answer(command, same[0], "already_open")
        elif not self.too_long(command):
            self._open_by_hand(risk, command, self.remark(command))

    def _open_by_hand(self, risk: Risk, command: Command, text: str) -> None:
        group = self.group
        risk.quotes = [
            Quote(
                source=message.key,
                time=message.time,
                text=shortened(message.text),
                link=message.link,
                private=message.private,
                flagged=False,
            )
            for message in group.history(Message, risk.member, since=group.now - MISSED_WITHIN)[-MISSED_MESSAGES:]
        ]
        risk.told, risk.alerted = len(risk.quotes), command.time
        self.record(risk, "raised", by=command.sender, text=text)
        self.make_seen(risk, command.sender)
        self.note_informed(risk)
        self._queue_for_scoring(group.save(risk), risk.quotes, f"missed {risk.reason}")
        group.audit(command.sender, "risk raised", risk.member)
        self._answer(command, risk, "raised")
        colleagues = [user for user in self.facilitators if user != command.sender]
        alert = self.about(risk, "inherited", risk.quotes, self.origin(risk), by=group.name_of(command.sender))
        self.send(risk, colleagues, "risk_handover", alert, risk.quotes)

    @command("remind", "remind me", takes=(IN_HAND, Words("day", optional=False)), by="backup")
    def set_follow_up(self, command: Command) -> None:
        group = self.group
        risk = self.latest(command, self.meant(command))
        if not risk:
            return
        today = group.now.astimezone(group.config.zone).date()
        chosen = day_meant(self, command.text, today, command.sender)
        due = datetime.combine(chosen, FOLLOW_UP_AT, group.config.zone) if chosen else None
        if not due or due <= group.now:
            self._answer(command, risk, "when", example=str(today + timedelta(days=7)))
            return
        risk.follow_up = due
        self.record(risk, "follow_up", by=command.sender, text=day(due))
        group.save(risk)
        line = self.phrase("follow_up_line", time=day(due), day=day(risk.time))
        group.save(FollowUp(member=risk.member, key=risk.key, text=line, stays=True))
        self.at(due, self.follow_up_due, member=risk.member, key=risk.key, background=True)
        self._answer(command, risk, "follow_up_set", time=clock(due))

    def follow_up_due(self, timer: Timer) -> None:
        group = self.group
        risk = group.get(Risk, timer.member, timer.key.rpartition(".")[2])
        # "followup NAME done" has cleared it, if it is gone.
        line = risk and group.get(FollowUp, risk.member, risk.key)
        if risk and line:
            line.stays = False
            group.save(line)
            text = self.phrase("follow_up_due", name=group.name_of(risk.member), day=day(risk.time), reason=risk.topic)
            group.tell_facilitators("follow_up", text, level="note", member=risk.member, ref=risk.ref)

    @command("snooze", takes=(Who(optional=True), Number("minutes")), by="backup")
    def snooze(self, command: Command) -> bool:
        if command.ref.startswith("risk:"):
            self.group.reply(command, self.phrase("no_snooze"))
        return command.ref.startswith("risk:")
