"""An open risk is watched more closely, and what staff do about it is recorded."""

from datetime import timedelta

import pytest

from bot.domain import events
from bot.domain.config import Config
from bot.domain.records import FollowUp, Mistake, Risk, Timer
from bot.testing import TestGroup, user


@pytest.fixture
def group():
    group = TestGroup("Russ", "Odile", backup=user("Backup"))
    group.start()
    return group


@pytest.fixture
def risk(group):
    """Russ's, seen a minute ago."""
    group.say("Russ", "goodbye", "crisis")
    group.command("seen")
    group.wait(1)
    return lambda: group.group.find(Risk)[0]


def edit_config(group, **changes):
    config = group.engine.config
    settings = config.groups[0].model_dump(exclude_defaults=True) | changes
    groups = Config.model_validate(
        {**config.model_dump(include={"homeserver", "user", "region"}), "groups": [settings]}
    )
    group.engine.configure(config.model_copy(update={"groups": groups.groups}), group.engine.plugins, group.now)
    group.deliver()


def texts(messages):
    return "\n".join(message.text for message in messages)


@pytest.mark.parametrize("words", ["are you there?", "they are on the table in front of me", "help", "stop"])
def test_every_private_word_is_passed_on_and_must_be_seen(group, risk, words):
    group.whisper("Russ", words)
    assert f"“{words}”" in group.alerts[-1].text and "privately" in group.alerts[-1].text
    assert not risk().seen
    group.wait(9)
    assert words in texts(group.received("Backup"))


def test_private_words_without_consent_are_reported_and_not_quoted(group, risk):
    group.whisper("Russ", "stop")
    group.command("seen")
    group.wait(1)
    group.whisper("Russ", "marmalade")
    assert "cannot read it" in group.alerts[-1].text and not risk().seen
    assert "marmalade" not in texts(group.sent)


def test_a_private_voice_note_makes_it_unseen(group, risk):
    group.happen(events.Unreadable, "Russ", cause="media", group=None)
    assert not risk().seen


def test_without_an_open_risk_private_words_raise_no_alert(group):
    group.whisper("Russ", "are you there?")
    assert not group.alerts


def test_ordinary_talk_in_the_room_leaves_it_seen(group, risk):
    group.say("Russ", "It has been a dreadful week", distress="high")
    assert risk().seen and len(group.alerts) == 1


@pytest.mark.parametrize("signal", ["crisis", "doubtful"])
def test_worse_words_just_after_seen_repeat_and_escalate(group, risk, signal):
    group.say("Russ", "I have swallowed the whole bottle", signal)
    group.wait(9)
    assert "whole bottle" in texts(group.received("Backup"))


def test_seen_does_not_cover_words_that_were_being_gathered(group):
    group.say("Russ", "goodbye", "crisis")
    group.say("Russ", "I have started", "crisis")
    assert "I have started" in group.command("seen")
    assert not group.group.open_risks()[0].seen
    group.command("seen")
    assert group.group.open_risks()[0].seen


def test_each_of_a_burst_is_quoted(group):
    for n in range(6):
        group.say("Russ", f"line {n} " + "." * 80, "crisis")
    group.wait(0.5)
    assert all(f"line {n}" in texts(group.alerts) for n in range(6))


def test_imminent_words_do_not_wait_and_escalate_sooner(group):
    group.say("Russ", "goodbye", "crisis")
    group.say("Russ", "I have taken them", "crisis", "imminent")
    assert "IMMINENT" in group.alerts[1].text and "<b>Russ</b>" in group.alerts[1].html
    group.wait(3)
    assert "IMMINENT" in texts(group.received("Backup"))


def test_the_backup_gets_no_more_words_once_a_facilitator_has_it(group):
    group.say("Russ", "goodbye", "crisis")
    group.wait(9)
    group.command("seen")
    group.wait(1)
    group.whisper("Russ", "marmalade")
    assert "marmalade" in group.alerts[-1].text and "marmalade" not in texts(group.received("Backup"))


def test_a_backup_who_took_it_on_gets_new_words_for_that_night_only(group):
    group.say("Russ", "goodbye", "crisis")
    group.wait(9)
    group.whisper("Backup", "seen")
    group.wait(1)
    group.whisper("Russ", "quince")
    group.whisper("Backup", "seen")
    group.wait(days=1)
    group.whisper("Russ", "marmalade")
    assert "quince" in texts(group.received("Backup")) and "marmalade" not in texts(group.received("Backup"))


@pytest.mark.parametrize("typed", ["seen", "close", "note", "note Odile hello", "reopen", "close Odile?", "remind"])
def test_no_question_names_another_member_to_the_backup(group, typed):
    group.say("Russ", "goodbye", "crisis")
    group.wait(9)
    group.say("Odile", "farewell", "crisis")
    group.whisper("Backup", typed)
    assert "Odile" not in texts(group.received("Backup"))


def test_a_new_facilitator_hears_at_once_and_must_see_it(group, risk):
    group.wait(days=2)
    edit_config(group, facilitators=[user("Colleague")])
    assert "goodbye" in group.received("Colleague", "risk_handover")[0].text
    group.wait(3)
    assert group.received("Colleague", "risk_reminder")


def test_a_cover_hears_when_their_cover_begins_and_only_once(group, risk):
    edit_config(group, covering=[{"user": user("Cover"), "from": "2027-02-04", "until": "2027-02-09"}])
    group.wait(days=1)
    assert not group.received("Cover", "risk_handover")
    group.wait(days=3)
    group.restart()
    (told,) = group.received("Cover", "risk_handover")
    assert (told.time.day, told.time.hour) == (4, 0) and "seen by Therapist" in told.text and risk().seen


def test_shadow_mode_is_announced_and_its_end_brings_the_risks_back(group):
    group.say("Russ", "goodbye", "crisis")
    edit_config(group, shadow=True)
    assert "Shadow mode is now on" in texts(group.sent[-2:]) and "Russ" in texts(group.sent[-2:])
    group.say("Odile", "farewell", "crisis")
    group.wait(days=1)
    assert "farewell" not in texts(group.sent)
    edit_config(group, shadow=False)
    assert "farewell" in texts(group.received("Therapist", "risk_handover"))
    group.wait(9)
    assert "farewell" in texts(group.received("Backup"))


def test_a_lost_reminder_is_set_again_at_the_next_start(group):
    group.say("Russ", "goodbye", "crisis")
    for timer in group.group.find(Timer, user("Russ")):
        group.group.delete(timer)
    group.restart()
    group.wait(0.1)
    assert group.alerts[-1].kind == "risk_reminder"


def test_a_prompt_seen_counts_though_the_servers_clock_is_behind(group):
    behind = timedelta(minutes=2)
    group.say("Russ", "goodbye", "crisis", time=group.now - behind)
    group.wait(0.5)
    group.say("Therapist", "seen", group=None, time=group.now - behind)
    assert group.group.open_risks()[0].seen


def test_a_seen_typed_while_the_bot_was_away_does_not_count(group):
    written = group.now
    group.restart(away=40)
    group.say("Russ", "goodbye", "crisis", time=written)
    group.say("Therapist", "seen", group=None, time=written + timedelta(minutes=5))
    assert not group.group.open_risks()[0].seen


def test_retention_counts_from_the_closing(group, risk):
    group.wait(days=200)
    group.command("close Russ")
    group.engine.expire(group.now + timedelta(days=179))
    assert group.group.find(Risk)
    group.engine.expire(group.now + timedelta(days=181))
    assert not group.group.find(Risk)


@pytest.mark.parametrize(
    ("typed", "outcome", "text"),
    [
        ("close Russ spoke by phone, daughter has the tablets", "spoke", "spoke by phone, daughter has the tablets"),
        ("close russ referred: crisis team tonight", "referred", "crisis team tonight"),
        ("Close Russ - no answer, police doing a check", "unreached", "no answer, police doing a check"),
        ("close Russ safety plan", "plan", ""),
        ("close Russ", None, ""),
    ],
)
def test_closing_takes_an_outcome_and_free_text(group, risk, typed, outcome, text):
    assert "remind Russ" in group.command(typed)
    assert (risk().outcome, risk().steps[-1].what, risk().steps[-1].text) == (outcome, "closed", text)


@pytest.mark.parametrize(
    "typed",
    [
        "close Russ spoke to him, leave it open",
        "close Russ spoke, but don’t close it",
        "close Russ referred: not yet, he is still at risk",
        "close all spoke, keep it going",
    ],
)
def test_a_close_that_takes_itself_back_is_asked_about(group, risk, typed):
    assert "Close the risk for Russ anyway?" in group.command(typed)
    group.command("no")
    assert not risk().closed
    group.command(typed)
    group.command("yes")
    assert risk().closed and risk().outcome in ("spoke", "referred")


def test_the_dashboard_also_asks_and_takes_a_second_press_for_yes(group, risk):
    def press_close(name):
        fields = {"outcome": "unreached", "text": "Left a voicemail. Keep it open."}
        group.happen(events.Instructed, name, command="close", member=user("Russ"), ref=risk().ref, fields=fields)

    press_close("Therapist")
    assert not risk().closed and "press the button again" in group.received("Therapist")[-1].text
    group.wait(30)
    press_close("Therapist")
    assert not risk().closed
    press_close("Therapist")
    assert risk().closed and risk().steps[-1].text == "Left a voicemail. Keep it open."


def test_free_text_with_no_outcome_is_confirmed_and_kept(group, risk):
    group.command("close Russ his daughter has the tablets")
    group.command("yes")
    assert (risk().outcome, risk().steps[-1].text) == ("other", "his daughter has the tablets")


def test_a_note_by_name_or_by_reply(group, risk):
    group.command("note Russ left a voicemail")
    group.command("note Odile is with him", replying=group.alerts[0])
    assert [step.text for step in risk().steps if step.what == "note"] == ["left a voicemail", "Odile is with him"]


def test_a_note_that_is_too_long_is_refused_whole(group, risk):
    assert "stored none of it" in group.command("note Russ " + "word " * 1200)
    assert risk().steps[-1].what == "seen"


def test_seen_can_be_taken_back(group, risk):
    group.command("unseen Russ")
    group.wait(9)
    assert not risk().seen and group.received("Backup")


def test_reopening_a_false_alarm_takes_back_the_mark(group, risk):
    group.command("wrong Russ")
    assert group.group.find(Mistake)
    assert "reopened" in group.command("reopen Russ")
    assert not risk().closed and not risk().wrong and not group.group.find(Mistake)


def test_a_missed_risk_is_raised_watched_and_queued_for_scoring(group):
    said = group.say("Odile", "I have given the cat away")
    group.command("raise Odile giving her things away")
    (risk,) = group.group.open_risks()
    assert (risk.raised_by, risk.steps[0].text) == (user("Therapist"), "giving her things away")
    assert [mistake.source for mistake in group.group.find(Mistake)] == [said]
    group.wait(1)
    group.whisper("Odile", "hello?")
    assert "hello?" in group.alerts[-1].text


@pytest.mark.parametrize(
    ("typed", "day"),
    [
        ("tomorrow", 3),
        ("in 3 days", 5),
        ("Friday", 5),
        ("tuesday", 9),
        ("next week", 9),
        ("9 Feb", 9),
        ("2027-02-20", 20),
    ],
)
def test_a_follow_up_comes_on_its_day(group, risk, typed, day):
    group.command("close Russ spoke")
    group.command(f"remind Russ {typed}")
    assert group.group.find(FollowUp, user("Russ"))
    group.wait(days=20)
    (due,) = group.received("Therapist", "follow_up")
    assert (due.time.day, due.time.hour) == (day, 9) and "Russ" in due.text


@pytest.mark.parametrize(
    "typed", ["soon", "today", "in two weeks", "3/4", "2020-01-01", "in 999 weeks", "day after tomorrow"]
)
def test_an_unclear_day_is_asked_for_again(group, risk, typed):
    assert "When?" in group.command(f"remind Russ {typed}")


def test_a_medical_red_flag_has_its_own_name_and_the_member_gets_the_nurse_line():
    group = TestGroup("Russ", region="UK", plugins={"risk": {"nurse_line": "0161 496 0000"}})
    group.say("Russ", "39.2 and shaking, chemo was Tuesday", "medical_urgent")
    group.say("Russ", "should I wait?", "medical_urgent")
    assert group.alerts[0].kind == "medical" and "suicide" not in group.alerts[0].text
    (told,) = group.received("Russ")
    assert "0161 496 0000" in told.text and "999" in told.text and not group.received(None)


def test_a_hold_keeps_deleted_words_past_the_closing(group):
    said = group.say("Russ", "goodbye", "crisis")
    group.delete("Russ", said)
    group.happen(events.Held, "Russ", hold=True)
    group.command("close Russ")
    group.wait(days=1)
    assert group.group.find(Risk)[0].quotes
    group.happen(events.Held, "Russ", hold=False)
    group.wait(days=1)
    assert not group.group.find(Risk)[0].quotes


def test_new_words_and_reminders_do_not_wait_when_the_clock_goes_back(group):
    group.say("Russ", "goodbye", "crisis")
    group.now -= timedelta(hours=1)
    group.say("Russ", "I have started", "crisis")
    group.wait(3)
    assert "I have started" in group.alerts[1].text and group.alerts[-1].kind == "risk_reminder"
    group.command("seen")
    assert group.group.open_risks()[0].seen


def test_a_later_note_corrects_the_outcome_only_if_it_names_one(group, risk):
    group.command("close Russ emergency")
    group.command("note Russ spoke to his GP")
    assert risk().outcome == "emergency"
    assert "referred on" in group.command("note Russ referred: the crisis team has him")


def test_a_sentence_that_starts_nearly_like_seen_acknowledges_nothing(group):
    group.say("Russ", "goodbye", "crisis")
    group.command("send Russ his safety plan")
    assert not group.group.open_risks()[0].seen


def test_private_words_reach_each_group_that_has_a_risk_open():
    groups = [
        {"name": name, "room": f"!{name}", "facilitators": [user(leader)], "consent": "enrolment"}
        for name, leader in (("Tuesday", "Therapist"), ("Friday", "Fran"))
    ]
    group = TestGroup("Russ", clinic={"groups": groups})
    group.happen(events.Joined, "Russ", group="Friday")
    group.say("Russ", "goodbye", "crisis")
    group.command("seen")
    group.wait(1)
    group.whisper("Fran", "start")
    group.whisper("Russ", "are you there?")
    assert "are you there?" in group.alerts[-1].text and "goodbye" not in texts(group.received("Fran"))
