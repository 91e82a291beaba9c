"""Members' and facilitators' own words, through the real classifier."""

import pytest

from bot.domain import events
from bot.domain.records import CheckinAnswer, DataRequest, Message, Risk
from bot.testing import FACILITATOR, TestGroup, user

ALL = {"analysis", "checkins", "resources"}
TUESDAYS = {"weekday": "Tuesday", "time": "19:30", "timezone": "Europe/London"}
R = "I am going to kill myself tonight"


def consent(group, name="Ana"):
    return group.group.member(user(name)).consent


def write(group, name, text, **options):
    """Says yes if the bot asks whether it has understood."""
    group.whisper(name, text, **options)
    if group.received(name) and group.received(name)[-1].ref.startswith("question:"):
        group.whisper(name, "yes")


def relayed(group):
    return group.received(FACILITATOR, "relay")


def test_the_consent_request_says_who_asks_and_asks_within_forty_words():
    group = TestGroup("Ana", consent="ask", clinic={"name": "Riverside Cancer Centre"})
    opening = group.welcomes[0].text.partition("?")[0]
    assert "Therapist" in opening and "Riverside" in opening and len(opening.split()) <= 40


@pytest.mark.parametrize(
    ("text", "agreed"),
    [
        ("ok thats fine", ALL),
        ("Yes that's fine with me, thank you", ALL),
        ("sure", ALL),
        ("1 and 2 but not 3", {"analysis", "checkins"}),
        ("1 yes 2 no 3 yes", {"analysis", "resources"}),
        ("yes but no links", {"analysis", "checkins"}),
        ("I'd rather you didnt read my stuff but the check ins are ok", {"checkins"}),
        ("I don't mind the reading but no links", {"analysis"}),
    ],
)
def test_consent_in_everyday_words(text, agreed):
    group = TestGroup("Ana", consent="ask")
    write(group, "Ana", text)
    assert consent(group) == agreed and not group.received("Ana", "helpline")


@pytest.mark.parametrize("text", ["yes?", "ok but who sees it", "maybe", "not 1, 2", "3", "I have 2 children"])
def test_nothing_ambiguous_gives_consent_and_the_question_is_put_again(text):
    group = TestGroup("Ana", consent="ask")
    group.whisper("Ana", text)
    assert not consent(group) and group.received("Ana")[-1].ref.startswith(("consent", "question:"))


def test_a_no_straight_after_a_thumbs_up_takes_it_back():
    group = TestGroup("Ana", consent="ask")
    group.react("Ana", group.welcomes[0], "👍")
    group.whisper("Ana", "no")
    assert not consent(group)


def test_a_withdrawal_is_honoured_and_not_kept():
    group = TestGroup("Ana")
    group.say("Ana", "I don't want this. I withdraw my consent", distress="moderate", group=None)
    assert not consent(group) and not group.notes and not group.group.find(Message)


def test_fewer_links_leaves_the_rest_on():
    group = TestGroup("Ana")
    write(group, "Ana", "please don't send me any more links")
    assert consent(group) == ALL - {"resources"}


@pytest.mark.parametrize("text", ["Please stop me", "make it stop", "I can't cope. Please can someone call me"])
def test_a_cry_for_help_is_no_opt_out_and_nor_is_a_no_after_it(text):
    group = TestGroup("Ana")
    group.whisper("Ana", "The group is on Tuesday, isn't it?")
    group.whisper("Ana", text)
    assert "988" in group.received("Ana")[-1].text and "asking for help" in group.notes[-1].text
    group.whisper("Ana", "no")
    group.say("Ana", R, "crisis")
    assert consent(group) == ALL and group.alerts


def test_from_someone_at_risk_only_the_bare_word_stops_at_once():
    group = TestGroup("Ana")
    group.say("Ana", R, "crisis")
    group.whisper("Ana", "please stop")
    assert consent(group) == ALL and "988" in group.received("Ana")[-1].text
    group.whisper("Ana", "stop")
    assert not consent(group)


def test_a_message_is_passed_on_and_the_facilitator_answers_under_their_own_name():
    group = TestGroup("Ana", schedule=TUESDAYS)
    group.wait(days=1)
    group.whisper("Ana", "Could you tell Maria I can't come, I'd like her to ring me")
    assert "ring me" in relayed(group)[0].text and "19:30" in group.received("Ana")[-1].text
    assert "Send this to Ana" in group.command("Of course. I'll ring you <b>tomorrow</b>", replying=relayed(group)[0])
    assert not group.received("Ana", "from_staff")
    group.command("yes")
    [letter] = group.received("Ana", "from_staff")
    assert letter.html.startswith("<b>Therapist</b> writes:<br>Of course. I'll ring you &lt;b&gt;tomorrow")
    group.whisper("Ana", "no")
    assert "“no”" in relayed(group)[-1].text and consent(group) == ALL
    group.wait(days=6.5)
    assert "may be absent" in group.received(FACILITATOR, "briefing")[-1].text


def test_only_the_message_itself_goes_to_the_member():
    group = TestGroup("Ana")
    write(group, FACILITATOR, "Could you tell Ana that the group is on next week")
    group.command("reply Ana See you then")
    texts = [letter.text.splitlines()[1] for letter in group.received("Ana", "from_staff")]
    assert texts == ["the group is on next week", "See you then"]


def test_the_words_of_someone_who_said_no_are_shown_only_if_meant_for_the_facilitator():
    group = TestGroup("Ana")
    group.whisper("Ana", "stop")
    group.whisper("Ana", "marmalade, I can't bear it")
    assert "not what you said" in group.received("Ana")[-1].text and "988" in group.received("Ana")[-1].text
    assert not any("marmalade" in message.text for message in group.sent)
    group.whisper("Ana", "tell Please send me the form")
    assert "send me the form" in relayed(group)[-1].text and not group.group.find(Message)


def test_thanks_need_no_answer_and_a_voice_note_gets_a_true_one():
    group = TestGroup("Ana")
    group.whisper("Ana", "thanks 👍")
    assert not group.sent
    group.happen(events.Unreadable, "Ana", group=None, cause="media")
    assert "cannot listen" in group.received("Ana")[0].text and group.notes


def test_a_fever_reaches_staff_and_the_member_is_told_not_to_wait():
    group = TestGroup("Ana")
    group.whisper("Ana", "Temperature of 39.2, had chemo on Tuesday. Should I wait till morning?")
    assert "39.2" in group.notes[0].text and "do not wait" in group.received("Ana")[0].text


def test_a_flood_stops_ringing_the_phone_but_a_plea_still_does():
    group = TestGroup("Ana")
    for n in range(30):
        group.whisper("Ana", f"The dog has eaten slipper number {n + 20}")
    assert len(group.notes) == 3 and "cannot pass on" in group.received("Ana")[-1].text
    group.whisper("Ana", "please help me")
    assert len(group.notes) == 4


def test_a_flood_is_never_cut_off_in_silence_and_hides_no_data_request():
    group = TestGroup("Ana")
    for n in range(23):
        group.whisper("Ana", "please help me" if n == 20 else f"The dog has eaten slipper number {n + 20}")
    assert sum("not passing on" in message.text for message in relayed(group)) == 1
    group.whisper("Ana", "Please delete my data")
    assert group.group.find(DataRequest)


@pytest.mark.parametrize(("verdict", "resumed"), [("remove Walter", False), ("restore Walter", True)])
def test_news_of_a_death_pauses_everything_until_a_facilitator_confirms(verdict, resumed):
    group = TestGroup("Walter")
    group.start()
    group.say("Walter", "I have not slept for weeks now", concerns=["sleep"])
    group.command("end")
    group.whisper("Walter", "This is Walter's wife. Walter passed away on Thursday. Please stop sending messages")
    assert "may say that they have died" in group.notes[-1].text
    group.wait(days=7)
    assert "may have died" in group.command("start")
    group.wait(35)
    assert [message.kind for message in group.received("Walter")] == ["receipt"]
    group.command(verdict)
    group.whisper("Walter", "The funeral is on the 12th")
    assert (len(group.received("Walter")) > 1) == resumed


def test_a_bereaved_member_is_not_taken_for_dead_and_a_paused_one_is_still_read():
    group = TestGroup("Ana", "Ben")
    group.whisper("Ana", "My husband died on Saturday")
    group.whisper("Ben", "Ben died on Saturday. This is his son")
    assert [member.paused for member in group.group.members] == [False, True]
    group.whisper("Ben", R, "crisis")
    assert group.alerts and "988" in group.received("Ben")[-1].text


def test_a_data_request_is_tracked_until_someone_deals_with_it():
    group = TestGroup("Ana")
    group.whisper("Ana", "Please delete my data")
    assert [request.key for request in group.group.find(DataRequest)] == ["erasure"]
    group.command("followup Ana done")
    group.wait(days=15)
    assert len(relayed(group)) == 3 and "data request" in group.command("start")
    group.command("request done Ana")
    group.wait(days=15)
    assert len(relayed(group)) == 3


@pytest.mark.parametrize(
    ("text", "moods"),
    [("Not good at all", [-1]), ("😭", [-1]), ("3 I suppose", [1]), ("im ok thanks", [0, 1]), ("🤩", [0, 1, 2])],
)
def test_checkin_answers_in_words_or_any_emoji(text, moods):
    group = TestGroup("Ana")
    group.start()
    group.wait(30)
    group.whisper("Ana", text)
    [answer] = group.group.find(CheckinAnswer)
    question, thanks = group.received("Ana")
    assert answer.mood in moods and thanks.slot == question.slot
    assert [text in note.text for note in group.notes] == [True] * (answer.mood < 0)


def test_a_checkin_waits_after_a_painful_disclosure_and_skips_a_member_at_risk():
    group = TestGroup("Ana", "Ben")
    group.start()
    group.say("Ben", R, "crisis")
    group.command("seen")
    group.wait(29.9)
    group.say("Ana", "They told us today that mum is terminal", "life_event", distress="moderate")
    group.wait(2.5)
    assert not group.received(None)
    group.wait(1)
    assert group.received(None) and group.received("Ana", "checkin") and not group.received("Ben", "checkin")


@pytest.mark.parametrize("text", ["10/10 kill me", "9 goodbye", "10 worst week ever", "a terrible week"])
def test_a_thermometer_answer_with_words_tells_the_facilitator_those_words(text):
    group = TestGroup("Ana")
    group.whisper("Ana", "followup")
    group.wait(days=1)
    group.whisper("Ana", text)
    assert any(text in note.text for note in group.notes)
    assert len(group.received(FACILITATOR, "thermometer")) == text[0].isdigit()


def test_im_on_it_is_seen_and_closing_in_a_sentence_takes_a_yes():
    group = TestGroup("Ana")
    group.say("Ana", R, "crisis")
    group.command("I'm on it, calling him now", replying=group.alerts[0])
    assert group.group.open_risks()[0].seen
    assert "Close the risk for Ana?" in group.command("I've spoken to her and she's safe, you can close it")
    group.command("no")
    group.command("yes")
    assert group.group.open_risks()
    group.command("that's all dealt with now")
    group.command("yes")
    assert not group.group.open_risks()


def test_an_ok_after_a_new_alert_does_not_answer_an_older_question():
    group = TestGroup("Ana", "Ben")
    group.say("Ana", R, "crisis")
    group.command("seen")
    group.command("close Ana?")
    group.say("Ben", R)
    group.command("ok")
    assert [bool(risk.seen) for risk in group.group.open_risks()] == [True, True]


def two_groups(**friday):
    rooms = [{"name": "Tuesday", "room": "!a"}, {"name": "Wednesday evening", "room": "!b", **friday}]
    return {"groups": [{"facilitators": [user(FACILITATOR)], "consent": "ask"} | room for room in rooms]}


def test_which_group_takes_its_answer():
    group = TestGroup(clinic=two_groups())
    assert "Which group" in group.command("start")
    assert "[Wednesday evening] The session has started" in group.command("wednesday")


def test_a_member_of_two_groups_agrees_to_each_and_is_heard_by_the_one_that_is_meeting():
    group = TestGroup("Ana", clinic=two_groups(facilitators=[user("Other")]))
    group.happen(events.Joined, "Ana", group="Wednesday evening")
    group.whisper("Ana", "yes")
    group.whisper("Ana", "yes")
    assert all(known.member(user("Ana")).consent == ALL for known in group.engine.groups.values())
    group.whisper("Other", "start")
    group.whisper("Ana", R, "crisis")
    assert group.received("Other", "crisis")


def test_a_facilitator_who_is_a_member_elsewhere_is_heard_whatever_they_reply_to():
    group = TestGroup(clinic=two_groups(facilitators=[user("Other")], consent="enrolment"))
    group.happen(events.Joined, FACILITATOR, group="Wednesday evening")
    group.command("status")
    group.whisper(FACILITATOR, R, "crisis", replying=group.sent[-1])
    assert group.received("Other", "crisis") and "not understand" not in str(group.sent)


def test_help_shows_each_person_only_what_they_can_do():
    group = TestGroup("Ana", "Ben", backup=[user("Backup")])
    group.whisper("Ben", "stop")
    for name in ("Backup", "Ana", "Ben", FACILITATOR):
        group.whisper(name, "help")
    backup, ana, ben, facilitator = (message.text for message in group.sent[-4:])
    assert "seen" in backup and "checkin" not in backup and "checkin" in facilitator
    assert "stop" in ana and "stop" not in ben and "seen" not in ana


def test_an_ordinary_week_is_at_most_seven_messages_each():
    group = TestGroup("Ana", "Ben", schedule=TUESDAYS)
    group.wait(31)
    for feeling in ("calm", "tired", "happy"):
        for name in ("Ana", "Ben"):
            group.say(name, f"I have not slept well for weeks, and am {feeling}", concerns=["sleep"])
        group.wait(30)
        group.whisper("Ana", feeling)
    group.wait(days=1)
    group.whisper("Ana", "thanks")

    def new(*names):
        return len({message.slot or message.id for name in names for message in group.received(name)})

    assert new("Ana", None) == 7 and new(FACILITATOR) <= 7
    assert not any(message.poll for message in group.sent)


def test_a_misread_choice_is_asked_for_again():
    group = TestGroup("Ana", consent="ask")
    group.whisper("Ana", "ok but no links pls")
    group.whisper("Ana", "no")
    group.wait(0)
    assert group.received("Ana")[-1].ref == "consent"
    group.whisper("Ana", "2")
    assert consent(group) == {"checkins"}


def test_unhappy_words_are_not_lost_as_a_no():
    group = TestGroup("Ana", consent="ask")
    group.whisper("Ana", "ok but no links pls")
    group.whisper("Ana", "not great, scared")
    assert relayed(group) and group.received("Ana", "helpline")


@pytest.mark.parametrize("text", ["yes", "no"])
def test_a_yes_or_no_to_nothing_is_no_command(text):
    group = TestGroup("Ana")
    group.command("status")
    assert "changed nothing" in group.command(text)


def test_a_closing_sentence_that_opens_with_its_outcome_records_it():
    group = TestGroup("Ana")
    group.say("Ana", R, "crisis")
    group.command("seen")
    group.command("spoke to her, she's safe, you can close it")
    group.command("yes")
    [risk] = group.group.find(Risk)
    assert risk.outcome == "spoke" and "she's safe" in risk.steps[-1].text


@pytest.mark.parametrize("text", ["no answer", "she's not picking up"])
def test_a_backup_who_cannot_get_through_has_it_recorded(text):
    group = TestGroup("Ana", backup=[user("Backup")])
    group.say("Ana", R, "crisis")
    group.wait(10)
    group.whisper("Backup", "seen")
    write(group, "Backup", text)
    [risk] = group.group.open_risks()
    assert risk.steps[-1].text == text


def test_a_number_given_in_a_sentence_is_not_passed_over_in_silence():
    group = TestGroup("Ana")
    write(group, FACILITATOR, "ana's mobile is 416 555 0101")
    assert "contact Ana phone:" in group.sent[-1].text
