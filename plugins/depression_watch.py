"""For members who opt in to follow-up: the nine symptom areas of depression, over two weeks of what they wrote.

It counts what was written and shows the words. It is no questionnaire, and no diagnosis.
"""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal
from uuid import uuid4

from bot.api import (
    SYMPTOMS,
    Command,
    Deletion,
    Edit,
    FollowUp,
    Message,
    Mistake,
    Observation,
    Plugin,
    Record,
    SessionEnd,
    Text,
    Timer,
    Who,
    Words,
    asks,
    command,
    day,
    inline,
    joined,
    lines,
    on,
    plain,
    word_count,
)
from plugins._shared import naming

WINDOW = timedelta(days=14)
# Someone who writes between sessions is reviewed once they have had time to finish.
SETTLE = timedelta(minutes=15)
ALSO_FROM_TREATMENT = ("symptom_energy", "symptom_sleep", "symptom_appetite", "symptom_concentration")
POSITIVE = ("joy", "trust")
NEGATIVE = ("sadness", "anger", "fear", "disgust", "hopelessness", "loneliness")
ENOUGH_MESSAGES, ENOUGH_WORDS = 5, 50
MAX_FACTORS = 10

Level = Literal["none", "low", "moderate", "high"]
LEVELS: tuple[Level, ...] = ("none", "low", "moderate", "high")


class Watch(Record):
    """The highest level that the facilitators have been told of, since it was last low."""

    table = "depression_watch"

    told: Level = "none"


class RiskFactor(Record):
    table = "risk_factor"

    text: str


@dataclass
class Fortnight:
    messages: list[Message]
    areas: dict[str, list[Message]]
    """The symptom areas found, each with the messages that show it."""

    @property
    def level(self) -> Level:
        # Only four areas can come from treatment, so they alone never reach five.
        return LEVELS[min(3, (len(self.areas) + 1) // 2)]

    @property
    def beyond_treatment(self) -> int:
        return len(set(self.areas) - set(ALSO_FROM_TREATMENT))

    @property
    def words(self) -> int:
        return sum(word_count(message.text) for message in self.messages)

    @property
    def thin(self) -> bool:
        return len(self.messages) < ENOUGH_MESSAGES or self.words < ENOUGH_WORDS

    @property
    def of_concern(self) -> bool:
        return self.level in ("moderate", "high") and self.beyond_treatment > 0


class DepressionWatch(Plugin):
    moved = naming.MOVED
    wording = {
        "title": "Depression watch",
        "heading": "Depression watch for {name}: {finding}",
        "finding": "{level}, {count} of 9 symptom areas in the two weeks to {date}",
        "finding_treatment": "{finding} ({count} that treatment also causes)",
        "finding_none": "no symptom areas in what they wrote in the two weeks to {date}",
        "too_little": "too little text to judge (messages: {messages}, words: {words})",
        "at_least": "{finding}; it could be higher, as there is little text",
        "low": "low",
        "moderate": "moderate",
        "high": "high",
        "area": "{area} (days: {days})",
        "from_treatment": "Also caused by treatment:",
        "area_from_treatment": "{area}, which treatment also causes",
        "balance_title": "Balance of emotion",
        "balance": "{positive} positive and {negative} negative, of {messages} messages",
        "life_event": "Life event",
        "private": "(written privately to me)",
        "factors": "Risk factors that you entered",
        "unread": "The model reads these too poorly to count",
        "caveat": "A model picked these out of what they wrote. It is not a diagnosis.",
        "see_words": "Reply “mood” to see their words.",
        "not_following": "{name} has not opted in to follow-up and reading, so I keep no watch. They can send me "
        "“followup”.",
        "factors_now": "Risk factors for {name}: {factors}.",
        "no_factors": "No risk factors are entered for {name}.",
        "too_many": "That is more than {most} risk factors. Send “factor {name} clear” and enter the main ones.",
        "symptom_interest": "Loss of interest",
        "symptom_mood": "Low mood",
        "symptom_sleep": "Sleep",
        "symptom_energy": "Fatigue",
        "symptom_appetite": "Appetite",
        "symptom_worth": "Guilt or worthlessness",
        "symptom_concentration": "Concentration",
        "symptom_movement": "Slowed or restless",
        "symptom_self_harm": "Thoughts of death or self-harm",
        "help_mood": "the depression watch for one member, with quotes",
        "help_factor": "enter a risk factor for the depression watch; “clear” removes them all",
    }

    def _watched(self, user: str) -> bool:
        member = self.group.member(user)
        return member.agreed("followup") and member.agreed("analysis") and member.in_room

    @on(Message, Edit)
    def written(self, event: Message | Edit) -> None:
        message = event.message if isinstance(event, Edit) else event
        if not self.group.session and self._watched(message.member):
            self._review_within(SETTLE, message.member)

    @on(Deletion)
    def deleted(self, _: Deletion) -> None:
        for watch in self.group.find(Watch):
            self._review_within(timedelta(), watch.member)

    def _review_within(self, delay: timedelta, member: str) -> None:
        timer, due = self.timer(self.due, member=member), self.group.now + delay
        if not timer or timer.due > due:
            self.at(due, self.due, member=member, background=True)

    @on(SessionEnd)
    def session_ended(self, _: SessionEnd) -> None:
        for member in self.group.members:
            if self._watched(member.member):
                self._review_within(timedelta(), member.member)

    def due(self, timer: Timer) -> None:
        group, member = self.group, timer.member
        for old in (*group.find(Observation, member), *group.find(FollowUp, member)):
            if old.key.startswith(self.name):
                group.delete(old)
        watch = group.get(Watch, member) or Watch(member=member)
        if not self._watched(member):
            group.delete(watch)
            return
        fortnight = self._fortnight(member)
        self._record(member, fortnight)
        if not fortnight.of_concern:
            watch.told = "none"
        elif LEVELS.index(fortnight.level) > LEVELS.index(watch.told) and not group.session:
            watch.told = fortnight.level
            # No quotes here: one message cannot be withdrawn for each of several that their writer may delete.
            text = self._report(member, fortnight, quotes=False)
            group.tell_facilitators(self.name, text, level="note" if watch.told == "high" else "routine", member=member)
        group.save(watch)
        if fortnight.messages:  # The window rolls on, even if they write no more.
            self._review_within(timedelta(days=1), member)

    def _fortnight(self, member: str) -> Fortnight:
        since = self.group.now - WINDOW
        written = self.group.history(Message, member, since=since)
        messages = [message for message in written if not message.reading.unread]
        mistakes = self.group.history(Mistake, member, since=since)
        mistaken = {mistake.source for mistake in mistakes if mistake.kind == "crisis"}
        areas = {area: [message for message in messages if message.has(area)] for area in self.group.trusted(*SYMPTOMS)}
        thoughts = areas.get("symptom_self_harm", [])
        areas["symptom_self_harm"] = [
            message
            for message in messages
            if (message.reading.crisis or message in thoughts) and message.key not in mistaken
        ]
        return Fortnight(messages, {area: found for area, found in areas.items() if found})

    def _finding(self, fortnight: Fortnight) -> Text:
        if fortnight.thin and len(fortnight.areas) < 3:
            return self.phrase("too_little", messages=len(fortnight.messages), words=fortnight.words)
        date = day(self.group.now)
        if not fortnight.areas:
            return self.phrase("finding_none", date=date)
        finding = self.phrase("finding", level=self.phrase(fortnight.level), count=len(fortnight.areas), date=date)
        if physical := len(fortnight.areas) - fortnight.beyond_treatment:
            finding = self.phrase("finding_treatment", finding=finding, count=physical)
        return self.phrase("at_least", finding=finding) if fortnight.thin else finding

    def _evidence(self, fortnight: Fortnight) -> list[tuple[str, Text, Message]]:
        """Each label with its heading and its clearest message: first what treatment does not explain."""
        found: list[tuple[str, Text, Message]] = []
        for area, messages in sorted(fortnight.areas.items(), key=lambda item: item[0] in ALSO_FROM_TREATMENT):
            days = len({message.time.astimezone(self.group.config.zone).date() for message in messages})
            clearest = max(messages, key=lambda message: message.reading.scores.get(area, 0))
            found.append((area, self.phrase("area", area=self.phrase(area), days=days), clearest))
        events = [message for message in fortnight.messages if message.has(*self.group.trusted("life_event"))]
        return [*(("life_event", self.phrase("life_event"), message) for message in events[-2:]), *found]

    def _context(self, member: str, fortnight: Fortnight) -> list[Text]:
        positive, negative = (
            sum(message.has(*kind) for message in fortnight.messages) for kind in (POSITIVE, NEGATIVE)
        )
        balance = self.phrase("balance", positive=positive, negative=negative, messages=len(fortnight.messages))
        context: dict[str, Text] = {
            "balance_title": "" if fortnight.thin else balance,
            "factors": self._factors(member),
            "unread": joined(self.phrase(area) for area in SYMPTOMS if not self.group.trusted(area)),
        }
        return [joined((self.phrase(title), value), ": ") for title, value in context.items() if value]

    def _record(self, member: str, fortnight: Fortnight) -> None:
        group, title, finding = self.group, self.phrase("title"), self._finding(fortnight)
        group.save(
            Observation(member=member, key=self.name, title=title, value=joined((finding, self.phrase("caveat")), ". "))
        )
        # An observation for each quote, so that deleting a message takes its quote with it.
        for n, (label, heading, message) in enumerate(self._evidence(fortnight)):
            value = self.phrase("area_from_treatment", area=heading) if label in ALSO_FROM_TREATMENT else heading
            quotes, key = (message.reading.words(message.text, label),), f"{self.name}:quote:{n}"
            group.save(Observation(member=member, key=key, source=message.key, title=title, value=value, quotes=quotes))
        for n, fact in enumerate(self._context(member, fortnight)):
            group.save(Observation(member=member, key=f"{self.name}:{n}", title=title, value=fact))
        if fortnight.of_concern or fortnight.thin:
            group.save(FollowUp(member=member, key=self.name, text=joined((title, finding), ": ")))

    def _report(self, member: str, fortnight: Fortnight, *, quotes: bool) -> Text:
        group = self.group
        report: list[Text] = [self.phrase("heading", name=group.name_of(member), finding=self._finding(fortnight))]
        for label, heading, message in self._evidence(fortnight):
            if label in ALSO_FROM_TREATMENT and self.phrase("from_treatment") not in report:
                report.append(self.phrase("from_treatment"))
            quote = group.quote(message.reading.words(message.text, label), 200) if quotes else ""
            private = self.phrase("private") if quote and message.private else ""
            report.append(joined(("•", heading, quote, private), " "))
        report += self._context(member, fortnight)
        return lines(*report, self.phrase("caveat"), "" if quotes else self.phrase("see_words"))

    @command("mood", takes=(Who(),))
    def show(self, given: Command) -> None:
        user = given.member or ""
        if self._watched(user):
            self.group.audit(given.sender, "mood", user)
            self.group.reply(given, self._report(user, self._fortnight(user), quotes=True), member=user)
        else:
            self.group.reply(given, self.phrase("not_following", name=self.group.name_of(user)), member=user)

    def _factors(self, member: str) -> str:
        return "; ".join(factor.text for factor in self.group.find(RiskFactor, member))

    @command("factor", "factors", "risk factor", takes=(Who(), Words()))
    def enter_factor(self, given: Command) -> None:
        group, user = self.group, given.member or ""
        text = "" if asks(given.sentence) else given.text
        name, known = group.name_of(user), group.find(RiskFactor, user)
        if plain(text) == "clear" or self.group.option(text) == "erasure":
            for factor in known:
                group.delete(factor)
        elif text and len(known) >= MAX_FACTORS:
            group.reply(given, self.phrase("too_many", most=MAX_FACTORS, name=name), member=user)
            return
        elif text:
            group.save(RiskFactor(member=user, key=uuid4().hex, text=inline(text, 200)))
        if self._watched(user):
            self._review_within(timedelta(), user)
        factors = self._factors(user)
        group.reply(
            given, self.phrase("factors_now" if factors else "no_factors", name=name, factors=factors), member=user
        )
