import pytest

from bot.domain.events import Left
from bot.domain.records import Climate, Interval, Mistake, Standing
from bot.testing import TestGroup, user

NAMES = ("Ann", "Bob", "Cy", "Dee", "Eli", "Fay", "Gus", "Hal")


@pytest.fixture
def group():
    group = TestGroup(*NAMES)
    group.start()
    return group


def chatter(group, minutes, names=("Gus", "Hal")):
    for _ in range(minutes):
        for name in names:
            group.say(name, "and the weather has been fine here too")
        group.wait(1)


def kinds(group):
    return [note.kind for note in group.notes]


def test_sadness_alone_raises_nothing(group):
    group.say("Ann", "I miss my garden", "sadness", distress="moderate")
    chatter(group, 10)
    assert not group.notes


def test_a_note_says_when_its_quote_was_not_said_in_the_room(group):
    group.say("Ann", "I have been asking about MAID", "assisted_dying")
    group.whisper("Bob", "I have been asking about Dignitas", "assisted_dying")
    notes = [note.text for note in group.notes if note.kind == "assisted_dying"]
    assert ["(written privately to me)" in text for text in notes] == [False, True]


def test_high_distress_is_one_note_until_it_climbs(group):
    for n in range(6):
        group.say("Ann", f"I can't breathe {n}", distress="high")
        group.wait(1)
    assert ["climbing" in note.text for note in group.notes] == [False, True]


def test_rising_distress_is_judged_against_the_members_own_weeks(group):
    for _ in range(5):
        group.say("Ann", "it is a hard time", distress="moderate")
        group.say("Bob", "all fine here")
    group.wait(days=7)
    group.start()
    group.sent.clear()
    for _ in range(5):
        group.say("Ann", "it is a hard time")
        group.say("Bob", "it is a hard time")
    assert [note.member for note in group.notes] == [user("Bob")]


def test_a_rise_over_three_weeks_reaches_the_briefing(group):
    for distress in ("none", "low", "moderate"):
        group.say("Ann", f"feeling {distress}", distress=distress)
        group.wait(days=7)
        group.start()
    assert "Ann: distress has risen" in group.received("Therapist", "briefing")[-1].text


def test_an_unanswered_disclosure(group):
    group.say("Ann", "he left me on Sunday", "disclosure", distress="moderate")
    group.say("Bob", "so sorry Gus", "support")
    chatter(group, 10)
    assert kinds(group) == ["unanswered"] and "he left me" in group.notes[0].text


@pytest.mark.parametrize(("text", "signals"), [("Ann, when?", ()), ("oh no, I'm so sorry", ("support",))])
def test_an_answered_one(group, text, signals):
    group.say("Ann", "he left me on Sunday", "disclosure", distress="moderate")
    group.say("Bob", text, *signals)
    chatter(group, 10)
    assert not group.notes


def talk_then(group, last, *signals):
    chatter(group, 5, ("Ann", "Gus"))
    group.say("Ann", last, *signals)


def test_withdrawal(group):
    talk_then(group, "anyway")
    chatter(group, 50)
    assert kinds(group) == ["withdrawal"]
    assert group.group.get(Standing, user("Ann")).engagement == "silent"


@pytest.mark.parametrize("excuse", ["leaving", "stepping_away", "left the room", "typing", "slow", "stopped"])
def test_what_is_not_withdrawal(group, excuse):
    if excuse == "slow":
        for _ in range(4):
            group.say("Ann", "one finger")
            chatter(group, 10)
    else:
        talk_then(group, "anyway", *([excuse] if excuse in ("leaving", "stepping_away") else []))
    if excuse == "left the room":
        group.happen(Left, "Ann")
    if excuse == "typing":
        group.engine.typing("Tuesday", [user("Ann")], group.now)
    if excuse == "stopped":
        group.whisper("Ann", "stop")
    chatter(group, 27)
    assert not group.notes


def test_one_note_an_exchange(group):
    for name in ("Ann", "Bob") * 3:
        group.say(name, "you fool", "aggression", distress="high")
        group.wait(1)
    assert kinds(group) == ["conflict"]
    group.wait(30)
    group.say("Cy", "send me a picture", "harassment")
    assert "harassing" in group.notes[1].text


def test_one_sarcastic_line_is_nothing_but_a_run_between_two_members_is_a_note(group):
    group.script.weak = frozenset({"covert_aggression"})
    group.say("Ann", "how nice for you", "covert_aggression")
    group.say("Bob", "how nice for you")
    assert not group.notes
    group.say("Ann", "how nice for you")
    assert kinds(group) == ["conflict"]


def test_a_weak_signal_raises_no_note(group):
    group.script.weak = frozenset({"aggression"})
    group.say("Ann", "you fool", "aggression")
    assert not group.notes


def test_assisted_dying_is_one_calm_note(group):
    group.say("Ann", "how do I apply for MAID", "assisted_dying")
    group.wait(40)
    group.say("Ann", "and who signs it", "assisted_dying")
    assert kinds(group) == ["assisted_dying"] and not group.alerts


def test_notes_are_rationed_with_room_for_the_gravest_and_the_rest_wait_for_the_sweep(group):
    for name in NAMES[:7]:
        group.say(name, "I can't cope", distress="high")
    group.say("Hal", "you fool", "aggression")
    assert kinds(group) == ["distress"] * 3 + ["conflict"]
    group.wait(80)
    (sweep,) = group.received("Therapist", "sweep")
    assert sweep.time == group.now and all(f"🟡 {name}" in sweep.text for name in NAMES)


def test_notes_about_one_member_merge_into_one_message(group):
    group.say("Ann", "I can't cope", distress="high")
    group.say("Ann", "how do I apply for MAID", "assisted_dying")
    first, update = (each for each in group.received("Therapist") if each.member == user("Ann"))
    assert update.slot == first.slot and update.quiet
    assert "high distress; has raised assisted dying" in update.text


def test_snooze_and_wrong(group):
    said = group.say("Ann", "I can't cope", distress="high")
    group.react("Therapist", group.notes[0], "👎")
    assert [each.source for each in group.group.find(Mistake)] == [said]
    assert "Bob until 19:30" in group.command("snooze bob 30 min")
    group.say("Bob", "I can't cope")
    group.say("Cy", "I can't cope")
    assert [note.member for note in group.notes] == [user("Ann"), user("Cy")]


def test_deleting_a_message_takes_back_the_note(group):
    group.delete("Ann", group.say("Ann", "marmalade", distress="high"))
    assert [sent.message.kind for sent in group.store.outbox.to_redact(["Tuesday"])] == ["distress"]
    assert "marmalade" not in str(group.store.records.everything("Tuesday", user("Ann")))


def test_scores_are_recorded_for_each_interval_and_cohesion_over_time(group):
    group.say("Ann", "we are in this together", "cohesion")
    group.wait(40)
    group.say("Ann", "you fool, I hate all of this and all of you", "aggression", distress="high")
    group.finish()
    scores = [each.strain for each in group.group.find(Interval, user("Ann"))]
    assert len(scores) == 3 and scores[0] == 0 < scores[1]
    climate = group.group.find(Climate)
    assert (climate[0].cohesion, climate[-1].cohesion) == (1, 0)


def test_the_summary_puts_open_risks_first_and_quotes_themes(group):
    group.say("Ann", "I can't knit any more", "occupation_problem", concerns=["neuropathy"])
    group.say("Bob", "goodbye", "crisis")
    group.finish()
    lines = group.received("Therapist", "summary")[0].text.splitlines()
    assert lines[1].startswith("🔴 Bob") and any("“I can't knit any more”" in line for line in lines)


def test_a_reaction_to_a_proposal_is_not_taken_for_one_to_a_note(group):
    group.say("Ann", "I have not slept well for weeks", concerns=["sleep"])
    group.command("end")
    (proposal,) = group.received("Therapist", "resources_proposed")
    group.react("Therapist", proposal, "👍")
    assert not group.received("Ann", "resources")
    group.react("Therapist", proposal, "👎")
    group.finish()
    assert not group.received("Ann", "resources")
