"""Opening a risk, and watching its member more closely for as long as it is open."""

from collections.abc import Sequence
from datetime import timedelta
from uuid import uuid4

from pydantic import TypeAdapter

from bot.api import (
    Answer,
    Deletion,
    Edit,
    Flag,
    Message,
    PrivateMessage,
    Quote,
    Record,
    Risk,
    RiskReason,
    Text,
    Timer,
    Unreadable,
    clock,
    on,
)
from plugins._shared.pleas import UnreadPlea
from plugins.risk.alerts import LONGEST_QUOTE, Alerts
from plugins.risk.detection import Light, risks_in

LATE = timedelta(minutes=2)
# Further words wait this long at most, so that one member's stream cannot queue ahead of another's alert.
GATHER = timedelta(seconds=20)
NURSE_LINE_EVERY = timedelta(minutes=30)
HOLD_REVIEW = timedelta(hours=6)
MOST_QUOTES = 200
EMERGENCY_NUMBERS = {
    "CA": "911", "US": "911", "UK": "999", "AU": "000", "FR": "15", "ES": "112", "MX": "911", "JP": "119",
}  # fmt: skip
CONTEXT = TypeAdapter(list[Text])


class NurseLineGiven(Record):
    table = "nurse_line_given"


class Watch(Alerts):
    @on(Message, Edit)
    def read(self, event: Message | Edit) -> None:
        message = event.message if isinstance(event, Edit) else event
        if message.staff or (isinstance(event, Edit) and event.undone):
            return
        if isinstance(event, Edit):
            self._mark_edited(message)
        for reason, quotes, light in risks_in(self.group, message):
            self._raise(message, reason, quotes, light=light)
        if message.has("medical_urgent"):
            self._medical(message)
        # In a session a facilitator is there, and distress is to be expected of someone who is at risk.
        worrying = message.reading.doubtful or (message.reading.distress == "high" and not message.in_session)
        if worrying and not message.private:
            self._pass_on(message.member, _whole(message, message.reading.words(message.text, "crisis"), flagged=False))

    @on(Flag)
    def flagged(self, flag: Flag) -> None:
        self._raise(flag.message, "clinic", [_whole(flag.message, flag.words)], title=flag.title)

    @on(UnreadPlea)
    def pleaded(self, plea: UnreadPlea) -> None:
        """The model may not read their words, so a person must ask. With a risk open, `wrote_privately` alerts."""
        if not self.group.open_risks(plea.member):
            risk = Risk(member=plea.member, key=uuid4().hex, reason="plea")
            self.record(risk, "raised")
            self._add(risk, [], [self.phrase("not_agreed")])

    def _medical(self, message: Message) -> None:
        group, member = self.group, message.member
        # An overdose is one emergency, not two, but the member is given the number either way.
        if not message.reading.crisis:
            self._raise(message, "medical", [_whole(message, message.reading.words(message.text, "medical_urgent"))])
        given = group.get(NurseLineGiven, member)
        if given and group.now - given.time < NURSE_LINE_EVERY:
            return
        group.save(NurseLineGiven(member=member))
        emergency = EMERGENCY_NUMBERS.get(group.region_of(member)[:2]) or self.phrase("emergency_number")
        nurse_line = self.settings.nurse_line
        call = self.phrase("nurse_line" if nurse_line else "care_team", nurse_line=nurse_line, emergency=emergency)
        group.tell_member(member, "nurse_line", self.phrase("medical_call", call=call), level="urgent", lifeline=True)

    def _raise(
        self, message: Message, reason: RiskReason, quotes: list[Quote], *, light: Light = "", title: str = ""
    ) -> None:
        group = self.group
        same = (risk for risk in group.open_risks(message.member) if (risk.reason, risk.title) == (reason, title))
        risk = next(same, None) or Risk(member=message.member, key=uuid4().hex, reason=reason, title=title)
        known = {(quote.source, quote.text) for quote in risk.quotes if quote.flagged}
        new = [quote for quote in quotes if (quote.source, quote.text) not in known]
        if not new:
            return
        if not risk.alerted:
            self.record(risk, "raised")
        for quote in new:
            quote.private = message.private
        graver = reason == "crisis" and message.reading.imminent and not risk.imminent
        if graver:
            risk.imminent, risk.paged = True, []
            self.record(risk, "imminent")
        facts = {
            "said_yes": light == "said_yes",
            "in_context": light == "in_context",
            "late": group.now - message.time > LATE and not message.edited,
            "no_session": not message.in_session,
            "private": message.private,
        }
        context = [self.phrase(key, time=clock(message.time)) for key, holds in facts.items() if holds]
        self._add(risk, new, context, at_once=graver)
        group.emit(risk)

    def _add(
        self, risk: Risk, quotes: list[Quote], context: Sequence[Text], *, at_once: bool = False, calm: bool = False
    ) -> None:
        group = self.group
        risk.quotes += quotes
        while len(risk.quotes) > MOST_QUOTES:  # The first and the latest stay. The messages themselves are stored.
            del risk.quotes[MOST_QUOTES // 2]
            risk.told -= risk.told > MOST_QUOTES // 2
        risk.lag = group.now - quotes[-1].time if quotes else risk.lag
        if not calm:
            if risk.seen:
                self.record(risk, "new_words")
            self.make_unseen(risk)
        if risk.alerted and timedelta() <= group.now - risk.alerted < GATHER and not at_once:
            due = risk.alerted + GATHER
            self.at(due, self.send_gathered, member=risk.member, key=risk.key, urgent=True, context=context)
            group.save(risk)
        else:
            self.cancel(self.send_gathered, member=risk.member, key=risk.key)
            self.alert(risk, context)

    def send_gathered(self, timer: Timer) -> None:
        if risk := self.timed(timer):
            self.alert(risk, CONTEXT.validate_python(timer.data["context"]))

    def flush(self, risk: Risk) -> bool:
        """Sends at once whatever was being gathered. False if nothing was."""
        timer = self.timer(self.send_gathered, member=risk.member, key=risk.key)
        if timer:
            self.group.delete(timer)
            self.send_gathered(timer)
        return timer is not None

    def _gravest(self, member: str) -> Risk | None:
        """The open risk that their further words join."""
        risks = self.group.open_risks(member)
        return max(risks, key=lambda risk: (risk.reason == "crisis", risk.time), default=None)

    def _pass_on(self, member: str, quote: Quote, *, calm: bool = False) -> None:
        """Adds words that the model did not flag to the member's open risk, if there is one."""
        quoted = (known for risk in self.group.open_risks(member) for known in risk.quotes)
        already = any(known.source == quote.source and not known.edited for known in quoted)
        risk = self._gravest(member)
        if risk and not already:
            self._add(risk, [quote], [self.phrase("private")] if quote.private else [], calm=calm)

    @on(Answer)
    def answered(self, answer: Answer) -> None:
        """Picking one of the bot's own choices is passed on too, but need not be seen again."""
        if answer.private and answer.choice is not None:
            words = answer.question.choices[answer.choice]
            quote = Quote(source=answer.source, time=answer.time, text=words, private=True, flagged=False)
            self._pass_on(answer.member.member, quote, calm=True)

    @on(PrivateMessage)
    def wrote_privately(self, message: PrivateMessage) -> None:
        if not message.text.strip():
            self._unread(message.member)
            return
        text = shortened(message.text)
        quote = Quote(source=message.source, time=message.time, text=text, private=True, flagged=False)
        self._pass_on(message.member, quote)

    @on(Unreadable)
    def unreadable(self, event: Unreadable) -> None:
        if event.group is None and event.cause not in ("consent", "language", "model"):  # Those are private messages.
            self._unread(event.sender)

    def _unread(self, member: str) -> None:
        if risk := self._gravest(member):
            self._add(risk, [], [self.phrase("not_read")])

    def _mark_edited(self, message: Message) -> None:
        for risk in self.group.find(Risk, message.member):
            own = [quote for quote in risk.quotes if quote.source == message.key]
            for quote in own:
                quote.edited = quote.text != message.text
                quote.deleted &= quote.edited  # Deleting an edit brings back the words before it.
            if own:
                self.group.save(risk)

    @on(Deletion)
    def keep_open_quotes(self, deletion: Deletion) -> bool:
        needed = False
        for risk in self.group.find(Risk):
            quotes = [quote for quote in risk.quotes if quote.source == deletion.source]
            for quote in quotes:
                quote.deleted = True
                needed |= risk.closed is None
            if quotes:
                self.forget_deleted(risk)
        return needed

    def forget_deleted(self, risk: Risk) -> None:
        """Saves a risk. Words that the member deleted stay in it only while it is open, or under a hold."""
        due = risk.closed and any(quote.deleted for quote in risk.quotes)
        if due and self.group.member(risk.member).legal_hold:
            self.at(self.group.now + HOLD_REVIEW, self.review_hold, member=risk.member, key=risk.key, background=True)
        elif due:
            for quote in risk.quotes:  # One alert may hold several of them.
                self.group.withdraw_quotes(quote.source)
            risk.quotes = [quote for quote in risk.quotes if not quote.deleted]
            risk.told = len(risk.quotes)
        self.group.save(risk)

    def review_hold(self, timer: Timer) -> None:
        for risk in self.group.find(Risk, timer.member):
            self.forget_deleted(risk)


def _whole(message: Message, deciding: str, *, flagged: bool = True) -> Quote:
    text = message.text if len(message.text) <= LONGEST_QUOTE else shortened(deciding or message.text)
    return Quote(source=message.key, time=message.time, text=text, link=message.link, flagged=flagged)


def shortened(text: str) -> str:
    """A long message's start and end. What matters most is often left until last."""
    half = LONGEST_QUOTE // 2 - 2
    return text if len(text) <= LONGEST_QUOTE else f"{text[:half]} … {text[-half:]}"
