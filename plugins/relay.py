"""Passes what a member writes to the bot on to the facilitators, and their answer back."""

import re
from datetime import timedelta

from bot.api import (
    Answer,
    Command,
    DataRequest,
    FollowUp,
    FreeText,
    Group,
    Plugin,
    Record,
    Text,
    Timer,
    Who,
    Words,
    clock,
    command,
    day,
    inline,
    joined,
    on,
)
from plugins._shared.naming import facilitator_names
from plugins._shared.pleas import UnreadPlea

# Someone who has not agreed to be read still means these for the facilitator.
ERRANDS = ("question", "absence", "data", "death")
PRESSING = ("plea", "medical")
TOPICS = (*ERRANDS, *PRESSING)
RELAY = "relay"
TELL_IN_JAPANESE = re.compile(
    r".{0,20}?(?:さん|本人)[にへ]、?「?(.+?)」?(?:と|って)(?:伝え|返信し|送っ)て(?:ください)?。?"
)
LONGEST = 4000
LAST_SENTENCES = 20
SAME_CONVERSATION = timedelta(minutes=10)
MOST_NOTIFIED, MOST_PASSED = 3, 20
"""In one conversation. A plea for help or a medical problem always notifies."""
REMIND_AFTER = timedelta(days=7)


class Conversation(Record):
    table = "relay_conversation"

    messages: int = 0
    cut_off: bool = False
    """Both sides have been told that no more is passed on."""


def _open_requests(group: Group, user: str | None = None) -> list[DataRequest]:
    return [request for request in group.find(DataRequest, user) if not request.answered]


def _requesters(group: Group) -> list[str]:
    return [request.member for request in _open_requests(group)]


class Relay(Plugin):
    essential = True
    order = 5  # Before anything else is asked of the member.
    watches_removed = True  # A data request still stands.
    wording = {
        # To facilitators
        "message": "✉️ **{name}** wrote to me:\n{quote}",
        "question": "✉️ **{name}** has a question:\n{quote}",
        "absence": "✉️ **{name}** may miss a session:\n{quote}",
        "plea": "🟠 **{name}** seems to be asking for help:\n{quote}",
        "medical": "🟠 **{name}** wrote about a medical problem. I told them to ring their care team.\n{quote}",
        "data": "📄 **{name}** asks about their data:\n{quote}\nPlease pass this to whoever handles data requests. "
        "I will remind you until you send “request done {name}”.",
        "death": "🕊️ A message from **{name}**'s account may say that they have died:\n{quote}\nI have paused all "
        "messages to them. Send “remove {name}” if it is true, or “restore {name}” if not.",
        "how_to_answer": "Reply to this message to answer them.",
        "wordless": "⚠️ **{name}** wrote to me privately, but has not agreed to be read. You may want to ask them "
        "about it.",
        "withheld": "They have not agreed to be read, so I am not showing their words.",
        "no_quotes": "This group's alerts go without quotes. Please ask them about it.",
        "flood": "⚠️ **{name}** keeps writing to me. I am not passing on any more for now, except a plea for help.",
        "briefing_absence": "may be absent, as they wrote on {date} {quote}",
        "briefing_plea": "asked for help on {date}",
        "data_reminder": "📄 **{name}**'s data request of {date} is still open. Send “request done {name}” once it "
        "has been dealt with.",
        "request_closed": "{name}'s data request is closed.",
        "no_request": "{name} has no open data request.",
        "ask_request done": "Has {name}'s data request been dealt with?",
        "ask_reply": "Send this to {name}, under your name?\n“{text}”\n",
        "answered": "Sent to {name}.",
        "answered_by": "{by} has answered {name}.",
        "cannot_answer": "Nothing was sent: {name} has been removed. Send “restore {name}” first.",
        "help_reply": "write to a member, under your name",
        "help_request done": "close a data request",
        # To members
        "passed": "I have passed your message to {facilitator}.",
        "passed_too": "I have passed that on too.",
        "only_told": "I have told {facilitator} that you wrote, but not what you said.",
        "how_to_tell": "To send them your words, begin with “tell”.",
        "not_passed": "I cannot pass on any more just now. {facilitator} knows that you are writing.",
        "alerted": "I am alerting them, but cannot tell how soon they will see it.",
        "in_session": "They are leading the session, so may not see it until that ends.",
        "next_session": "They may not see it before the next session, {time}.",
        "some_days": "They may not see it for some days.",
        "lifeline": "I am a program, not a person. **If you need someone now, {crisis_line}.**",
        "care_team": "I cannot give medical advice. **Please do not wait for an answer here: ring your care team's "
        "24-hour number now, or the emergency number if it is serious.**",
        "data_noted": "I will remind them until your request has been dealt with. Nothing has been deleted yet. "
        "To stop me reading and writing meanwhile, send “stop”.",
        "condolence": "I am an automatic assistant. If I have understood rightly, I am very sorry. I have paused my "
        "messages to this account and told {facilitator}. If you need someone to talk to, {crisis_line}.",
        "from_staff": "**{name}** writes:\n{text}\n\nIf you answer here, I will pass it on.",
    }

    @command("tell", takes=(Words(),), by="member")
    def tell(self, given: Command) -> bool:
        if not given.text:
            return False
        group = self.group
        meaning, member = group.meaning(given.text, writer=given.sender), group.member(given.sender)
        agreed = member.agreed("analysis", given.time)
        self._pass_on(FreeText(member, given.text, given.source, meaning, agreed=agreed), asked_to=True)
        return True

    @on(Answer)
    def answers_facilitator(self, answer: Answer) -> bool:
        """Claims a reply to a facilitator's message, so that a "no" is not taken to answer an older question."""
        recent = answer.time - answer.question.time < REMIND_AFTER
        answer.says_more |= answer.question.ref == RELAY and answer.direct and recent
        return answer.question.ref == RELAY and answer.says_more

    @on(FreeText)
    def free_text(self, event: FreeText) -> None:
        meaning, user = event.meaning, event.member.member
        # Even "ok" is worth passing on when it answers the facilitator.
        answering = event.answers == RELAY
        calm = not (event.reading and (event.reading.crisis or event.reading.doubtful or self.group.open_risks(user)))
        # Without the model's reading, "thank you for everything" could be a farewell.
        only_thanks = meaning.name == "thanks" and (meaning.likely if event.reading else meaning.exact)
        if not (only_thanks and calm and not answering):
            self._pass_on(event, asked_to=answering or self._is_errand(event))

    def _is_errand(self, event: FreeText) -> bool:
        """News, however clear, is for the facilitator only if it names them."""
        group, meaning = self.group, event.meaning
        named = (user for mention in group.names.find(event.text[:LONGEST]) for user in mention.users)
        addressed = meaning.name == "message" and any(user in group.staff for user in named)
        return meaning.certain and (addressed or meaning.name in ERRANDS)

    def _pass_on(self, event: FreeText, *, asked_to: bool) -> None:
        group, member = self.group, event.member
        unread_plea = not event.agreed and self._pleads(event)
        user, topic = member.member, "plea" if unread_plea else self._topic(event)
        talk = group.get(Conversation, user)
        if not talk or group.now - talk.time > SAME_CONVERSATION:
            talk = Conversation(member=user)
        talk.messages += 1
        group.save(talk)
        # An erased member has asked for no record to be kept, so theirs stays a note.
        if unread_plea and not member.erased:
            group.emit(UnreadPlea(user))
        shown = asked_to or event.agreed
        quote = group.quote(event.text, LONGEST, source=event.source) if shown else ""
        # While a risk is open, its own alerts carry every word.
        alerted = bool(group.open_risks(user)) and event.agreed
        flooding = talk.messages > MOST_PASSED and topic not in (*PRESSING, "data", "death") and not alerted
        if flooding:
            if not talk.cut_off:
                group.save(talk.model_copy(update={"cut_off": True}))
                group.tell_facilitators("relay", self.phrase("flood", name=group.name_of(user)), member=user)
                self._receipt(user, self.phrase("not_passed", facilitator=facilitator_names(group)), lifeline=True)
            return
        if not alerted or topic in ("data", "death"):
            quiet = talk.messages > MOST_NOTIFIED and topic not in PRESSING
            self._tell_facilitators(event, topic, quote, quiet=quiet)
        self._track(event, topic, quote)
        self._tell_member(event, topic, quoted=bool(quote), again=talk.messages > 1)

    def _pleads(self, event: FreeText) -> bool:
        if event.meaning.lead:
            return event.meaning.name == "plea" and event.meaning.likely
        # It was too long or too unusual to judge as a whole. What matters most is often left until last.
        meanings = self.group.last_meanings(event.text[-LONGEST:], LAST_SENTENCES)
        return any(meaning.name == "plea" and meaning.clear for meaning in meanings)

    def _topic(self, event: FreeText) -> str:
        meaning = event.meaning
        if (event.reading and event.reading.crisis) or (meaning.second == "plea" and not meaning.likely):
            return "plea"
        if meaning.name == "death" and (event.member.paused or event.member.stopped):
            return "message"
        if meaning.name in ("absence", "data") and not (meaning.certain if event.answers else meaning.likely):
            return "message"
        return meaning.name if meaning.name in TOPICS else "message"

    def _tell_facilitators(self, event: FreeText, topic: str, quote: Text, *, quiet: bool) -> None:
        group, user = self.group, event.member.member
        wordless = not quote and topic == "message" and not event.agreed
        name = group.name_of(user)
        quote_or_why = quote or self.phrase("withheld" if group.config.quotes else "no_quotes")
        text = self.phrase("wordless" if wordless else topic, name=name, quote=quote_or_why)
        answerable = topic not in ("data", "death") and not event.member.stopped
        group.tell_facilitators(
            "unread" if wordless else "relay",
            joined((text, self.phrase("how_to_answer") if answerable else ""), "\n"),
            level="routine" if quiet or (topic == "absence" and (quote or event.reading)) else "note",
            member=user,
            ref=RELAY if answerable else topic,
            source=event.source if quote else None,
            quiet=quiet,
            details={"topic": topic},
        )

    def _track(self, event: FreeText, topic: str, quote: Text) -> None:
        group, user, today = self.group, event.member.member, day(self.group.now)
        if topic in ("absence", "plea"):
            text = self.phrase(f"briefing_{topic}", date=today, quote=quote and group.quote(event.text, 120))
            group.save(FollowUp(member=user, key=topic, source=event.source, text=text))
        elif topic == "data":
            self._open_request(event)
        elif topic == "death":
            # Reading goes on: the writer may be the member, newly bereaved.
            group.save(group.member(user).model_copy(update={"paused": True}))
            group.cancel_messages(user)
            group.audit(user, "paused", user)

    def _tell_member(self, event: FreeText, topic: str, *, quoted: bool, again: bool) -> None:
        group, member = self.group, event.member
        user, facilitator = member.member, facilitator_names(group)
        if topic == "death":
            sorry = self.phrase("condolence", facilitator=facilitator, crisis_line=group.crisis_line(user))
            group.tell_member(user, "receipt", sorry, lifeline=True)
            return
        troubled = event.reading and (event.reading.doubtful or event.reading.distress in ("moderate", "high"))
        # What was not read, or not understood, may be anything.
        unknown = not event.meaning.likely or not (event.reading or quoted)
        grave = topic == "plea" or group.at_risk_anywhere(user)
        if (member.paused and not grave) or group.just_given_lifeline(user):
            return
        if again and quoted and not (grave or troubled) and topic not in ("data", "medical"):
            self._receipt(user, self.phrase("passed_too"), lifeline=False)
            return
        text = joined(
            (
                self.phrase("passed" if quoted else "only_told", facilitator=facilitator),
                self.phrase("data_noted") if topic == "data" else self._when(user),
                self.phrase("how_to_tell") if not quoted and group.config.quotes else "",
                self.phrase("care_team") if topic == "medical" else "",
            ),
            " ",
        )
        self._receipt(user, text, lifeline=bool(grave or ((troubled or unknown) and topic != "medical")))

    def _when(self, user: str) -> Text:
        group, schedule = self.group, self.group.config.schedule
        if group.at_risk_anywhere(user):
            return self.phrase("alerted")
        if group.session:
            return self.phrase("in_session")
        start = schedule and schedule.next_start(group.now)
        return self.phrase("next_session", time=clock(start)) if start else self.phrase("some_days")

    def _receipt(self, user: str, text: Text, *, lifeline: bool) -> None:
        """It answers their own words, so it goes whatever they have stopped."""
        group = self.group
        if lifeline:
            text = joined((text, self.phrase("lifeline", crisis_line=group.crisis_line(user))), "\n\n")
        kind, urgent = "helpline" if lifeline else "receipt", group.at_risk_anywhere(user)
        group.tell_member(user, kind, text, level="urgent" if urgent else "routine", lifeline=True)

    # Data requests

    def _open_request(self, event: FreeText) -> None:
        group, user = self.group, event.member.member
        words = {group.option(word) for word in group.spaced(event.text[:LONGEST]).split()}
        kind = next((kind for kind in ("erasure", "correction") if kind in words), "export")
        if all(request.key != kind for request in _open_requests(group, user)):
            group.save(DataRequest(member=user, key=kind))
            group.audit(user, f"data request: {kind}", user)
            self.at(group.now + REMIND_AFTER, self.remind_of_request, member=user, background=True)

    def remind_of_request(self, timer: Timer) -> None:
        group, user = self.group, timer.member
        if requests := _open_requests(group, user):
            text = self.phrase("data_reminder", name=group.name_of(user), date=day(requests[0].time))
            group.tell_facilitators("relay", text, level="note", member=user, ref="data")
            self.at(group.now + REMIND_AFTER, self.remind_of_request, member=user, background=True)

    @command("request done", takes=(Who(among=_requesters),), confirm=True, in_reply_to="data")
    def close_request(self, given: Command) -> None:
        group, user = self.group, given.member or ""
        requests = _open_requests(group, user)
        for request in requests:
            group.save(request.model_copy(update={"answered": group.now}))
            group.audit(given.sender, f"data request answered: {request.key}", user)
        text = self.phrase("request_closed" if requests else "no_request", name=group.name_of(user))
        group.reply(given, text, member=user, quiet=True)

    # The facilitator's answer

    @command("reply", takes=(Who(), Words(optional=False)), in_reply_to=RELAY)
    def answer(self, given: Command) -> None:
        group, user = self.group, given.member or ""
        name, by = group.name_of(user), group.name_of(given.sender)
        words = inline(self._without_lead_in(given.text, user) if given.sentence else given.text, LONGEST)
        if group.member(user).stopped:
            group.reply(given, self.phrase("cannot_answer", name=name), member=user)
        elif (given.sentence and not given.sure) or self._may_be_misaddressed(given):
            given.values["asked"] = "yes"
            group.confirm(given, self.phrase("ask_reply", name=name, text=words))
        else:
            letter = self.phrase("from_staff", name=by, text=words)
            group.tell_member(user, "from_staff", letter, ref=RELAY, lifeline=True)
            group.audit(given.sender, "reply", user)
            several = len(group.config.on_duty(group.now)) > 1
            text = self.phrase("answered_by" if several else "answered", name=name, by=by)
            group.tell_facilitators("reply", text, member=user, quiet=True)

    def _may_be_misaddressed(self, given: Command) -> bool:
        """The name was only near a member's, or is not that of the member whose message this answers."""
        typed = given.words.removesuffix(given.text).strip(" -–—:,")
        near = bool(typed) and not given.sentence and not self.group.members_called(typed, exactly=True)
        return (near or given.about not in (None, given.member)) and "asked" not in given.values

    def _without_lead_in(self, sentence: str, user: str) -> str:
        """Of "could you tell Ann that the group is on", only "the group is on" is for Ann."""
        if quoted := TELL_IN_JAPANESE.fullmatch(sentence):
            return quoted[1]
        group, words = self.group, sentence.split()
        masked = [group.with_name_masked(word, user) for word in words[:12]]
        start, told = 0, False
        while start < len(masked):
            ends = range(min(start + 5, len(masked)), start, -1)
            found = ((end, group.option(" ".join(masked[start:end]))) for end in ends)
            end, option = next((pair for pair in found if pair[1] in ("tell", "lead_in", "please")), (0, ""))
            if not option or (told and option != "lead_in"):
                break
            start, told = end, told or option == "tell"
        return " ".join(words[start:]) if told and words[start:] else sentence
