"""Follow-up between sessions, for members who opt in: a private question about distress, from 0 to 10."""

from datetime import UTC, datetime, time, timedelta
from typing import Annotated

from pydantic import Field

from bot.api import (
    Answer,
    Choice,
    Command,
    FollowUp,
    Member,
    Observation,
    Plugin,
    Record,
    SessionEnd,
    Settings,
    Startup,
    Text,
    TimeOfDay,
    Timer,
    asks,
    command,
    day,
    lines,
    on,
    word_count,
)
from plugins._shared.answers import FEW_WORDS, MOODS, feeling_in, number_in

DAY = timedelta(days=1)
# After downtime, a round this late waits for tomorrow rather than arrive at night.
LATE = timedelta(hours=3)
# The first question waits this long after a session.
AFTER_SESSION = timedelta(days=2)
INVITATION_OPEN = timedelta(days=3)
CORRECTABLE = timedelta(hours=1)
MISSES_TO_TELL = 2
SCORES = tuple(str(score) for score in range(11))


class Gauge(Record):
    """Where one member's follow-up stands. Their scores are kept as observations."""

    table = "thermometer"

    invited: datetime | None = None
    asked: datetime | None = None
    question: int = 0
    answered: datetime | None = None
    score: int | None = None
    before: int | None = None
    missed: int = 0
    in_words: bool = False
    """They answered the latest question, though perhaps with no number."""

    @property
    def kept(self) -> bool:
        return self.score is None and self.before is None  # So that nobody is invited twice.


class ThermometerSettings(Settings):
    every_days: Annotated[int, Field(ge=1, le=90)] = 7
    ask_at: TimeOfDay = time(11)
    tell_at: Annotated[int, Field(ge=1, le=10)] = 4
    weeks_after: Annotated[int, Field(ge=1, le=104)] = 12
    invite: bool = True


class Thermometer(Plugin):
    Settings = ThermometerSettings
    settings: ThermometerSettings
    choices = (Choice("followup", aliases=("followups",), kinds=("thermometer",), position=10),)
    moved = {"invitation_poll": "", "poll": ""}
    wording = {
        "about": "every {days} days I ask you here for one number, from 0 to 10, about how you have been, and show "
        "it to your facilitator. If you have agreed to reading, I also show them any signs of low mood in your last "
        "two weeks of messages. This goes on for {weeks} weeks after the group's last session.",
        "invitation": "Hello {name}, here is something optional that you are free to ignore. Nothing changes unless "
        "you say yes.\n\n**Would you like follow-up between sessions?** If so, {about}\n\nReply **yes** or **no**. "
        "You can also send “followup” at any later time.",
        "yes": "Yes",
        "no": "No",
        "joined": "Thank you. Follow-up is on: {about} Send “stop followup” whenever you like.",
        "ask_join": "Just to be sure: would you like follow-up between sessions?",
        "declined": "That is fine. I will not ask again.",
        "question": "Hello {name}, here is your regular question, for whenever you have a moment. Skip it if today is "
        "not the day.\n\n**From 0 (none) to 10 (extreme), how much distress have you felt over the past week, "
        "counting today?**\n\nSend a number. Only your facilitators see it. “stop followup” ends these.",
        "ask_number": "Thank you for telling me. If you can, which number from 0 (no distress) to 10 (extreme) is "
        "nearest?",
        "in_words": "answered in words on {date}, with no number",
        "thanks": "Thank you, noted: {score}.",
        "thanks_high": "Thank you for telling me: {score}. I have let your facilitator know, but they may not see it "
        "today. If you need help now, {crisis_line}.",
        "finished": "Hello {name}, this is just to let you know that my regular questions have come to an end. There "
        "is nothing that you need to do.\n\nIf you ever need help quickly, {crisis_line}.",
        "choice_followup": "follow-up",
        "title": "Distress Thermometer",
        "value": "{score} out of 10 on {date}",
        "value_since": "{score} out of 10 on {date} (last time {before})",
        "high": "🟡 **{name}** rated their distress {value}.",
        "corrected": "{name} changed their distress rating from {old} to {value}.",
        "briefing": "Distress Thermometer: {value}",
        "silent": "{name} has not answered the last {count} Distress Thermometer questions.",
        "silent_briefing": "has not answered the last {count} Distress Thermometer questions",
        "ended": "Follow-up has ended for {name}, {weeks} weeks after the last session.",
    }

    @on(Startup, SessionEnd)
    def plan(self, event: object) -> None:
        timer = self.timer(self.daily_round)
        if not (timer and timer.due <= self.group.now):  # One that came due during downtime still fires.
            self._plan()

    def _plan(self) -> None:
        group, zone, wall = self.group, self.group.config.zone, self.settings.ask_at
        session = group.latest_session
        if not session and not any(member.agreed("followup") for member in group.members):
            return
        if zone is UTC:  # No time zone is set, so the only hour known to be a waking one is the group's own.
            wall = (session.time if session else group.now).astimezone(zone).time()
        today = group.now.astimezone(zone).date()
        times = (datetime.combine(today + days * DAY, wall, zone).astimezone(UTC) for days in range(3))
        self.at(next(moment for moment in times if moment > group.now), self.daily_round, background=True)

    def daily_round(self, timer: Timer) -> None:
        self._plan()
        group, session = self.group, self.group.latest_session
        if group.now - timer.due > LATE or group.session:
            return
        since_session = group.now - session.time if session else AFTER_SESSION
        for member in (member for member in group.members if not member.paused):
            gauge = group.get(Gauge, member.member) or Gauge(member=member.member)
            if member.agreed("followup"):
                self._follow(member, gauge, since_session)
            elif self.settings.invite and session and AFTER_SESSION <= since_session < 7 * DAY:
                self._invite(member, gauge)

    def _follow(self, member: Member, gauge: Gauge, since_session: timedelta) -> None:
        group, every = self.group, self.settings.every_days * DAY
        since_joining = group.now - gauge.invited if gauge.invited else since_session
        if min(since_session, since_joining) > timedelta(weeks=self.settings.weeks_after):
            self._finish(member)
        elif gauge.asked is None:
            if since_session >= AFTER_SESSION or every < 7 * DAY:
                self._ask(gauge)
        elif group.now - gauge.asked > every - DAY / 2:  # Half a day's slack, for clock changes and late rounds.
            self._ask(gauge)

    def _invite(self, member: Member, gauge: Gauge) -> None:
        if gauge.invited or self.group.config.shadow or not (member.agreed("analysis") and member.agreed("checkins")):
            return
        self._send_invitation(member, gauge)

    def _send_invitation(self, member: Member, gauge: Gauge) -> None:
        gauge.invited = self.group.now
        self.group.save(gauge)
        self.group.tell_member(
            member.member,
            "followup_invitation",
            self.phrase("invitation", name=self.group.given_name(member.member), about=self._about()),
            ref="followup",
            choices=(self.phrase("yes"), self.phrase("no")),
            expires=self.group.now + LATE,
        )

    def _about(self) -> Text:
        return self.phrase("about", days=self.settings.every_days, weeks=self.settings.weeks_after)

    @command("followup", "follow-up", "follow up", "start followup", "start follow-up", by="member")
    def opt_in(self, given: Command) -> bool:
        member = self.group.member(given.sender)
        guessed = given.sentence or not given.sure
        if guessed and not member.agreed("followup"):  # Only a yes to the invitation is consent.
            self._send_invitation(member, self.group.get(Gauge, given.sender) or Gauge(member=given.sender))
            return True
        return self._join(member)

    def _join(self, member: Member) -> bool:
        if member.stopped or not member.in_room:
            return False
        self._consent(member, member.consent | {"followup"})
        gauge = self.group.get(Gauge, member.member) or Gauge(member=member.member)
        self.group.save(gauge.model_copy(update={"invited": self.group.now, "asked": None, "missed": 0}))
        self.group.tell_member(member.member, "reply", self.phrase("joined", about=self._about()))
        self.plan(member)
        return True

    def _consent(self, member: Member, consent: set[str]) -> None:
        self.group.set_consent(member.member, consent, version=self.group.wording_version(self._about()))

    def _finish(self, member: Member) -> None:
        group, user = self.group, member.member
        self._consent(member, member.consent - {"followup"})
        text = self.phrase("finished", name=group.given_name(user), crisis_line=group.crisis_line(user))
        group.tell_member(user, "followup_ended", text)
        text = self.phrase("ended", name=group.name_of(user), weeks=self.settings.weeks_after)
        group.tell_facilitators("followup_ended", text, member=user)

    def _ask(self, gauge: Gauge) -> None:
        group, member = self.group, gauge.member
        gauge.missed = gauge.missed + 1 if gauge.asked and not (gauge.answered or gauge.in_words) else 0
        gauge.in_words = False
        if gauge.missed >= MISSES_TO_TELL:
            group.save(FollowUp(member=member, key=self.name, text=self.phrase("silent_briefing", count=gauge.missed)))
        if gauge.missed == MISSES_TO_TELL:
            text = self.phrase("silent", name=group.name_of(member), count=gauge.missed)
            group.tell_facilitators("thermometer", text, member=member)
        gauge.before = gauge.before if gauge.score is None else gauge.score
        gauge.question, gauge.asked, gauge.answered, gauge.score = gauge.question + 1, group.now, None, None
        group.save(gauge)
        group.tell_member(
            member,
            "thermometer",
            self.phrase("question", name=group.given_name(member)),
            ref=f"thermometer:{gauge.question}",
            choices=SCORES,
            expires=group.now + 2 * LATE,
        )

    @on(Answer)
    def take_answer(self, answer: Answer) -> bool:
        if not (gauge := self.group.get(Gauge, answer.member.member)):
            return False
        if answer.question.ref == "followup":
            return self._take_choice(answer, gauge)
        if not answer.question.ref.startswith("thermometer:") or not answer.member.agreed("followup", answer.time):
            return False
        if not (found := number_in(self.group, answer.text, 10)):
            return self._take_words(answer, gauge)
        score, answer.says_more = found
        # A later number is either a correction or, if it would tell the facilitator, too important to pass over.
        settled = gauge.answered is not None and answer.time - gauge.answered > CORRECTABLE
        if settled and score < self.settings.tell_at:
            return False
        if settled or score != gauge.score:
            self._record(answer, gauge, score, correction=not settled)
        return True

    def _take_words(self, answer: Answer, gauge: Gauge) -> bool:
        """No score is made up from words. Any but cheerful ones go to the facilitator as they stand."""
        group, member = self.group, gauge.member
        if gauge.answered or not answer.direct or not (feeling := feeling_in(group, answer.text)):
            return False
        gauge.missed, gauge.in_words = 0, True
        group.save(gauge)
        value, key = self.phrase("in_words", date=day(answer.time)), f"{self.name}:{gauge.question}"
        group.save(Observation(member=member, key=key, source=answer.source, title=self.phrase("title"), value=value))
        group.tell_member(member, "reply", self.phrase("ask_number"), ref=answer.question.ref, choices=SCORES)
        answer.says_more = MOODS[feeling] < 0 or word_count(answer.text) > FEW_WORDS
        return True

    def _take_choice(self, answer: Answer, gauge: Gauge) -> bool:
        group, member = self.group, answer.member
        if not gauge.invited or answer.time - gauge.invited > INVITATION_OPEN or not member.consent:
            return False
        meaning = group.meaning(answer.text, "yes", "no")
        if not answer.direct or not meaning.likely or answer.text.strip().isdigit():
            return False
        if meaning.name == "yes" and not (meaning.certain and not asks(answer.text)):
            group.confirm(Command(member.member, answer.time, name="followup"), self.phrase("ask_join"))
            return True
        if meaning.name == "yes":
            return member.agreed("followup") or self._join(member)
        if meaning.name == "no":
            if member.agreed("followup"):
                self._consent(member, member.consent - {"followup"})
            self.group.tell_member(member.member, "reply", self.phrase("declined"), quiet=True)
            return True
        return False

    def _record(self, answer: Answer, gauge: Gauge, score: int, *, correction: bool) -> None:
        group, member, old, limit = self.group, gauge.member, gauge.score, self.settings.tell_at
        if not correction:
            gauge.before, gauge.question = old, gauge.question + 1
        gauge.score, gauge.answered, gauge.missed = score, answer.time, 0
        group.save(gauge)
        wording = "value" if gauge.before is None else "value_since"
        value = self.phrase(wording, score=score, date=day(answer.time), before=gauge.before)
        key, source = f"{self.name}:{gauge.question}", answer.source
        group.save(Observation(member=member, key=key, source=source, title=self.phrase("title"), value=value))
        group.save(FollowUp(member=member, key=self.name, source=source, text=self.phrase("briefing", value=value)))
        name = group.name_of(member)
        if correction and old is not None and old >= limit:
            text = self.phrase("corrected", name=name, old=old, value=value)
            group.tell_facilitators("thermometer", text, level="note" if score > old else "routine", member=member)
        elif score >= limit:
            read = answer.member.agreed("analysis", answer.time)
            with_words = not answer.says_more and word_count(answer.text) > 1 and read
            quote = group.quote(answer.text, source=source) if with_words else ""
            note = lines(self.phrase("high", name=name, value=value), quote)
            group.tell_facilitators("thermometer", note, level="note", member=member)
        thanks = self.phrase(
            "thanks_high" if score >= limit else "thanks", score=score, crisis_line=group.crisis_line(member)
        )
        group.tell_member(member, "reply", thanks, quiet=score < limit)
