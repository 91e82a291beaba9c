"""The emoji check-in: posted in the room, answered in private, and shown live to the facilitators."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import Annotated, Any

from pydantic import Field

from bot.api import (
    Answer,
    CheckinAnswer,
    Choice,
    Command,
    Deletion,
    Message,
    Minutes,
    Note,
    Plugin,
    Record,
    Section,
    SessionStart,
    Settings,
    Text,
    Timer,
    View,
    asks,
    choice_in,
    clock,
    command,
    joined,
    lines,
    on,
    panel,
    plain,
    word_count,
)
from plugins._shared.answers import FEW_WORDS, MOODS, correction_in, feeling_in, number_in

STALE = timedelta(minutes=10)
OPEN_FOR = timedelta(hours=3)
# How long a lone emoji in the room is taken for an answer rather than for chat.
IN_ROOM = timedelta(minutes=5)
CHEERFUL_WITHIN = timedelta(minutes=20)
# The room is left to answer a painful disclosure, though not for so long that the check-in is lost.
PAUSE_AFTER_PAIN, LONGEST_PAUSE = timedelta(minutes=3), timedelta(minutes=4)
HELD_FOR_RISK = timedelta(minutes=15)
FEELINGS_PER_ROW = 3


class Feeling(Section):
    emoji: Annotated[str, Field(pattern=r"^\S+$")]
    label: str
    mood: Annotated[int, Field(ge=-2, le=2)]

    def __str__(self) -> str:
        return f"{self.emoji} {self.label}"


FEELINGS = tuple(
    Feeling(emoji=emoji, label=label, mood=mood)
    for emoji, label, mood in (
        ("😊", "happy", 2), ("🤗", "supported", 2), ("😌", "calm", 1), ("😐", "so-so", 0), ("😴", "tired", 0),
        ("😟", "worried", -1), ("😢", "sad", -1), ("😠", "angry", -1), ("😞", "hopeless", -2),
    )
)  # fmt: skip


class Round(Record):
    """One check-in, with the feelings that it offered, in case the config changes before it is answered."""

    table = "checkin_round"
    per_session = True

    feelings: tuple[Feeling, ...]
    shown: int = 0

    @property
    def ref(self) -> str:
        return f"checkin:{self.session}:{self.key}"


def _is_painful(message: Message) -> bool:
    reading = message.reading
    grave = message.has("life_event") or not {"end_of_life", "grief"}.isdisjoint(reading.concerns)
    return message.in_discussion and (reading.distress == "high" or (grave and reading.distress != "none"))


class CheckinSettings(Settings):
    every: Annotated[Minutes, Field(ge=5)] = 30
    feelings: Annotated[tuple[Feeling, ...], Field(min_length=2, max_length=20)] = FEELINGS
    poll: bool = False
    """Whether a poll follows the private message. Some apps show none."""


@panel("controls", "checkin_controls.html", position=10)
def controls(view: View) -> dict[str, Any] | None:
    planned = [timer.due for timer in view.group.find(Timer) if timer.plugin == "checkin"]
    return {"due": min(planned, default=None)} if view.group.session else None


class Checkins(Plugin):
    panels = (controls,)
    Settings = CheckinSettings
    choices = (Choice("checkins", aliases=("checkin",), kinds=("checkin",), at_enrolment=True, position=2),)

    wording = {
        "room": "**Check-in: how are you feeling?** Tell me privately, or react here, where all can see.\n{feelings}",
        "private": "**How are you feeling right now?**\n{feelings}\nSend a number, an emoji or a few words, if you "
        "like. Only your facilitators see it.",
        "poll": "How are you feeling right now?",
        "thanks": "Thank you, noted: {feeling}.",
        "board": "**Check-in at {time}**\n{answers}",
        "low": "answered the check-in with {feeling}",
        "low_but_cheerful": "answered the check-in with {feeling}, while sounding cheerful in the room",
        "held": "I am holding the check-in back while the risk is unseen. Send “checkin” to post it anyway.",
        "feeling_happy": "happy",
        "feeling_supported": "supported",
        "feeling_calm": "calm",
        "feeling_so-so": "so-so",
        "feeling_tired": "tired",
        "feeling_worried": "worried",
        "feeling_sad": "sad",
        "feeling_angry": "angry",
        "feeling_hopeless": "hopeless",
        "skipped": "I will skip the check-in at {time}.",
        "none_left": "No more check-ins are planned in this session.",
        "no_session": "No session is running. Send “start” first.",
        "choice_checkins": "check-ins",
        "ask_checkin": "Post a check-in now?",
        "ask_skip": "Skip the next check-in?",
        "help_checkin": "post a check-in now",
        "help_skip": "skip the next check-in",
    }

    @on(SessionStart)
    def plan(self, event: SessionStart) -> None:
        self.cancel(self.retry)
        self._plan_after(event.session.time)

    def _plan_after(self, last: datetime) -> None:
        due = last + timedelta(minutes=self.settings.every)
        if self.group.session and due <= self.group.session.planned_end:
            self.at(due, self.due)
        else:
            self.cancel(self.due)

    def due(self, timer: Timer) -> None:
        self.cancel(self.retry)
        self._plan_after(timer.due)
        if self.group.session and self.group.now - timer.due < STALE:
            if self._risk_unseen():
                self.group.tell_facilitators("checkin_held", self.phrase("held"), quiet=True)
            self._post_unless_held(0)

    def retry(self, timer: Timer) -> None:
        if self.group.session and self.group.now - timer.due < STALE:
            self._post_unless_held(timer.data.get("waited", 0))

    def _post_unless_held(self, waited: int) -> None:
        if self._risk_unseen() or (timedelta(minutes=waited) < LONGEST_PAUSE and self._in_pain()):
            self.at(self.group.now + timedelta(minutes=1), self.retry, waited=waited + 1)
        else:
            self._post()

    def _risk_unseen(self) -> bool:
        """Only a recent one counts, so that a risk that nobody answers does not stop every check-in."""
        now = self.group.now
        return any(not risk.seen and now - risk.time < HELD_FOR_RISK for risk in self.group.open_risks())

    def _in_pain(self) -> bool:
        return any(map(_is_painful, self.group.newest_messages(self.group.now - PAUSE_AFTER_PAIN)))

    def _shown(self, emoji: str, label: str) -> Text:
        return joined((emoji, self._label(label)), " ")

    def _label(self, label: str) -> Text:
        return self.phrase(f"feeling_{label}") if label in MOODS else label

    def _question(self, checkin: Round) -> Text:
        shown = (self._shown(feeling.emoji, feeling.label) for feeling in checkin.feelings)
        entries = [joined((str(number), feeling), " ") for number, feeling in enumerate(shown, 1)]
        starts = range(0, len(entries), FEELINGS_PER_ROW)
        rows = (joined(entries[start : start + FEELINGS_PER_ROW], " · ") for start in starts)
        return self.phrase("private", feelings=lines(*rows))

    def _post(self) -> None:
        group = self.group
        checkin = group.save(Round(key=str(len(group.find(Round)) + 1), feelings=self.settings.feelings))
        choices = tuple(self._shown(feeling.emoji, feeling.label) for feeling in checkin.feelings)
        ref, expires = checkin.ref, group.now + STALE
        post = self.phrase("room", feelings=joined(choices, " · "))
        group.post_checkin(post, ref=ref, choices=choices, expires=expires)
        text, poll = self._question(checkin), self.phrase("poll") if self.settings.poll else ""
        for user in (member.member for member in group.members if member.agreed("checkins")):
            if not group.open_risks(user):  # They need a person, not a row of emoji.
                group.tell_member(user, "checkin", text, ref=ref, slot=ref, choices=choices, poll=poll, expires=expires)

    @command("checkin", "check-in", "check in")
    def post_now(self, command: Command) -> None:
        if not self.group.session:
            self.group.reply(command, self.phrase("no_session"))
        elif self.group.now - command.time < STALE:
            self.cancel(self.retry)
            self._post()
            if (timer := self.timer(self.due)) and timer.due - self.group.now < STALE:
                self._plan_after(timer.due)

    @command("skip", "skip checkin", "skip check-in")
    def skip(self, command: Command) -> None:
        timer = self.timer(self.retry) or self.timer(self.due)
        if not timer or not self.group.session:
            self.group.reply(command, self.phrase("none_left"))
            return
        self.group.delete(timer)
        if timer.method == "due":
            self._plan_after(timer.due)
        self.group.reply(command, self.phrase("skipped", time=clock(timer.due)), quiet=True)

    @on(Answer)
    def answered(self, answer: Answer) -> bool:
        kind, *place = answer.question.ref.split(":")
        if kind != "checkin" or not answer.member.agreed("checkins", answer.time):
            return False
        checkin, user = self.group.get(Round, key=place[1], session=int(place[0])), answer.member.member
        if not checkin or answer.time - checkin.time > OPEN_FOR:
            return False
        if not (feeling := self._feeling(answer, checkin)):
            return False
        # The feeling is only a guess at their own words, so a note about it shows them.
        words = answer.text if answer.choice is None and not answer.says_more else ""
        self._record(checkin, user, feeling, answer.source, private=answer.private, words=words)
        if answer.private and answer.question.slot:  # The thanks are edited into the question, so no phone rings.
            thanks = self.phrase("thanks", feeling=self._shown(feeling.emoji, feeling.label))
            ref, choices, text = checkin.ref, answer.question.choices, lines(self._question(checkin), thanks)
            self.group.tell_member(user, "reply", text, ref=ref, slot=ref, choices=choices, quiet=True)
        return True

    def _feeling(self, answer: Answer, checkin: Round) -> Feeling | None:
        group, text, feelings = self.group, answer.text, checkin.feelings
        if answer.choice is not None:
            return feelings[answer.choice]
        # Words in the room are part of the discussion, and are read as such.
        if not answer.direct or (not answer.private and any(letter.isalnum() for letter in text)):
            return None
        answered = group.get(CheckinAnswer, answer.member.member, checkin.key, session=checkin.session)
        if answered and (corrected := correction_in(group, text)):
            text = corrected
        elif answered and group.meaning(text).name == "thanks":
            return None
        number, says_more = number_in(group, text, len(feelings)) or (0, False)
        if number and "/" not in text and (not says_more or text[1:2] in ",.-"):
            answer.says_more = says_more
            return feelings[number - 1]
        if not (name := feeling_in(group, text)):
            return None
        answer.says_more = word_count(text) > FEW_WORDS
        return min(feelings, key=lambda feeling: (feeling.label != name, abs(feeling.mood - MOODS[name])))

    @on(Message)
    def answered_in_room(self, message: Message) -> None:
        group = self.group
        checkin = next(reversed(group.recent(Round, message.time - IN_ROOM)), None)
        if not checkin or not message.in_discussion or message.reply_to or message.time < checkin.time:
            return
        choice = choice_in(message.text, [str(feeling) for feeling in checkin.feelings])
        if choice is None and not any(letter.isalnum() for letter in message.text):
            found = group.meaning(message.text[:1], *MOODS)
            # A heart or a thumbs-up here is more likely meant for another member.
            low = [n for n, one in enumerate(checkin.feelings) if one.label == found.name and one.mood < 0]
            choice = low[0] if low and found.exact else None
        if choice is None or group.get(CheckinAnswer, message.member, checkin.key):
            return
        # After a question from the facilitator, a number may be the answer to that.
        asked = any(other.staff and asks(other.text) for other in group.recent(Message, checkin.time - IN_ROOM / 2))
        if group.member(message.member).agreed("checkins", message.time) and not (
            asked and plain(message.text).isdigit()
        ):
            self._record(checkin, message.member, checkin.feelings[choice], message.key, private=False)

    def _record(
        self, checkin: Round, member: str, feeling: Feeling, source: str, *, private: bool, words: str = ""
    ) -> None:
        group = self.group
        if earlier := group.get(CheckinAnswer, member, checkin.key, session=checkin.session):
            group.delete(earlier)
        place = {"member": member, "session": checkin.session, "key": checkin.key, "source": source}
        answer = {**feeling.model_dump(), "worded": self._label(feeling.label), "private": private}
        group.save(CheckinAnswer.model_validate(place | answer))
        self._show(checkin)
        if feeling.mood < 0:
            said = list(group.newest_messages(group.now - CHEERFUL_WITHIN, member))
            calm = all(message.reading.distress_score < 0.5 for message in said)
            cheerful = calm and any(message.has("joy") for message in said)
            shown = self._shown(feeling.emoji, feeling.label)
            text = self.phrase("low_but_cheerful" if cheerful else "low", feeling=shown)
            importance = 3 if feeling.mood == -2 else 2 if cheerful else 1
            note = Note(member=member, key=source, source=source, kind="low_checkin", text=text, quote=words)
            group.emit(note.model_copy(update={"importance": importance}))

    def _answers(self, checkin: Round) -> list[CheckinAnswer]:
        answers = self.group.find(CheckinAnswer, session=checkin.session)
        return [answer for answer in answers if answer.key == checkin.key]

    def _show(self, checkin: Round) -> None:
        """One message a session, with each member's answers in turn and the lowest first."""
        group, by_member = self.group, defaultdict(list)
        rounds = group.find(Round, session=checkin.session)
        for answer in sorted(group.find(CheckinAnswer, session=checkin.session), key=lambda answer: int(answer.key)):
            by_member[answer.member].append(answer)
        rows = (
            joined((group.name_of(user), joined((self._shown(one.emoji, one.label) for one in own), " → ")), ": ")
            for user, own in sorted(by_member.items(), key=lambda item: item[1][-1].mood)
        )
        text = self.phrase("board", time=joined(clock(held.time) for held in rounds), answers=lines(*rows))
        group.tell_facilitators("checkin_answers", text, slot=f"checkins:{checkin.session}", quiet=True)
        checkin.shown = len(self._answers(checkin))
        group.save(checkin)

    @on(Deletion)
    def answer_withdrawn(self, _: Deletion) -> None:
        for checkin in self.group.find(Round):
            if len(self._answers(checkin)) != checkin.shown:
                self._show(checkin)
