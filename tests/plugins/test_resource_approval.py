"""Proposals of resources, and how a facilitator approves, drops or swaps them."""

import pytest

from bot.domain.records import FollowUp, Suggestion
from bot.testing import FACILITATOR, TestGroup, user
from tests.plugins.resource_scenes import got, meet, proposals, proposed


def test_ordinary_resources_are_proposed_in_one_list_and_go_out_after_half_an_hour():
    group = meet(TestGroup("Ana", "Ben", "Cleo"), Ana="sleep finances pain", Ben="work")
    [listed] = proposals(group)
    assert listed.level == "routine" and proposed(group) == {user("Ana"): ["sleep", "finances"], user("Ben"): ["work"]}
    assert all(
        words in listed.text for words in ("go out at 19:31", "1. Ana, sleep", "3. Ben, work", "not yet reviewed")
    )
    assert listed.html.count("<a href=") == 3
    group.wait(29)
    assert not got(group, "Ana")
    group.wait(1)
    assert (got(group, "Ana"), got(group, "Ben"), got(group, "Cleo")) == (["sleep", "finances"], ["work"], [])
    [message] = group.received("Ana", "resources")
    opening = message.text.splitlines()[0].lower()
    assert len(opening) > 100 and not any(word in opening for word in ("cancer", "sleep", "group", "http"))
    assert "Ben" not in message.text and not group.received(None, "resources")


@pytest.mark.parametrize("concern", ["end_of_life", "sexual_health", "fertility"])
def test_a_sensitive_resource_waits_for_approval_and_the_ordinary_one_does_not(concern):
    group = meet(TestGroup("Ana"), Ana=f"{concern} sleep")
    group.wait(days=1)
    assert got(group, "Ana") == ["sleep"] and group.group.find(FollowUp, user("Ana"))
    assert "Approved" in group.command("approve", replying=proposals(group)[0])
    assert got(group, "Ana") == ["sleep", concern] and not group.group.find(FollowUp, user("Ana"))
    group.command("approve Ana")
    assert len(got(group, "Ana")) == 2


def test_two_sensitive_concerns_do_not_crowd_out_an_ordinary_one():
    group = meet(TestGroup("Ana"), Ana="fertility sexual_health sleep")
    group.wait(30)
    assert proposed(group)[user("Ana")] == ["fertility", "sleep"] and got(group, "Ana") == ["sleep"]


def test_nothing_goes_by_itself_to_a_member_with_an_open_risk():
    group = TestGroup("Ana", "Ben")
    group.say("Ana", "I want to end it", "crisis")
    meet(group, Ana="sleep", Ben="sleep")
    group.wait(10)
    group.say("Ben", "I have the pills ready", "crisis")
    group.wait(60)
    assert "open or recent risk" in proposals(group)[0].text and not got(group, "Ana") and not got(group, "Ben")
    [held] = group.received(FACILITATOR, "resources_held")
    group.command("approve", replying=held)
    assert got(group, "Ben") == ["sleep"] and not got(group, "Ana")


@pytest.mark.parametrize(
    ("typed", "left"),
    [
        ("drop Ana", []),
        ("Veto ana!", []),
        ("drop 1", ["pain"]),
        ("drop #2", ["sleep"]),
        ("drop 1 and 2", []),
        ("drop 4", ["sleep", "pain"]),
    ],
)
def test_a_reply_drops_all_or_one(typed, left):
    group = meet(TestGroup("Ana", "Ben"), Ana="sleep pain", Ben="work")
    group.command(typed, replying=proposals(group)[0])
    group.wait(30)
    assert (got(group, "Ana"), got(group, "Ben")) == (left, ["work"])


def test_the_whole_list_is_approved_in_one_step():
    group = meet(TestGroup("Ana", "Ben"), Ana="fertility sleep", Ben="end_of_life")
    group.command("approve")
    assert (got(group, "Ana"), got(group, "Ben")) == (["fertility", "sleep"], ["end_of_life"])


def test_approving_the_list_says_nothing_of_a_risk_that_arose_after_it():
    group = meet(TestGroup("Ana", "Ben"), Ana="fertility", Ben="fertility")
    group.wait(5)
    group.say("Ben", "I want to end it", "crisis")
    group.wait(1)
    group.command("approve all")
    assert got(group, "Ana") and not got(group, "Ben")


def test_an_unclear_command_does_nothing_but_ask():
    group = meet(TestGroup("Ana Silva", "Ana Wu"), **{"Ana Silva": "fertility", "Ana Wu": "end_of_life"})
    assert "Ana Silva, Ana Wu" in group.command("approve ana")
    group.command("approve nothing yet", replying=proposals(group)[0])
    assert not got(group, "Ana Silva") and not got(group, "Ana Wu")
    group.command("approve ana wu")
    assert got(group, "Ana Wu") == ["end_of_life"] and "Ana Wu" not in group.command("resources")


def test_a_refusal_in_plain_words_drops_it():
    group = meet(TestGroup("Ana", "Ben"), Ana="sleep", Ben="work")
    assert "Who do you mean" in group.command("No, please don't send her that", replying=proposals(group)[0])
    group.command("ana")
    group.wait(30)
    assert (got(group, "Ana"), got(group, "Ben")) == ([], ["work"])


def test_a_risk_that_was_closed_that_day_still_holds_them_and_is_in_the_summary():
    group = TestGroup("Ana")
    group.say("Ana", "I want to end it", "crisis")
    group.command("close Ana spoke")
    meet(group, Ana="sleep").wait(days=2)
    assert not got(group, "Ana") and "recent risk" in proposals(group)[0].text
    assert "closed by Therapist" in group.received(FACILITATOR, "summary")[0].text


def test_a_doubtful_match_waits_with_the_members_words():
    group = TestGroup("Ana")
    group.start()
    group.say("Ana", "my feet felt a little odd", concerns=["neuropathy"], scores={"neuropathy": 0.8})
    group.command("end")
    group.wait(days=1)
    assert not got(group, "Ana") and "not sure that it fits. “my feet" in proposals(group)[0].text


def test_a_thumbs_up_approves_nothing():
    group = meet(TestGroup("Ana"), Ana="fertility")
    group.react(FACILITATOR, proposals(group)[0], "👍")
    group.wait(30)
    assert not got(group, "Ana")


def test_drop_all_stops_everyones():
    group = meet(TestGroup("Ana", "Ben"), Ana="sleep", Ben="work")
    group.command("drop all")
    group.wait(30)
    assert not got(group, "Ana") and not got(group, "Ben") and "No resources" in group.command("resources")


def test_a_swap_offers_the_next_best_or_another_concern():
    group = meet(TestGroup("Ana"), Ana="anxiety work")
    first = group.group.find(Suggestion)[0]
    group.command("swap Ana 1")
    assert "nothing else" in group.command("swap Ana 2")
    assert "wait for your approval" in group.command("swap Ana 2 end of life")
    group.wait(30)
    assert got(group, "Ana") == ["anxiety"] and first.link not in group.received("Ana", "resources")[0].text


def test_an_old_proposal_cannot_approve_a_new_one():
    group = meet(TestGroup("Ana"), Ana="fertility")
    group.wait(days=7)
    meet(group, Ana="end_of_life")
    assert "No resources are waiting" in group.command("approve", replying=proposals(group)[0])
    assert not got(group, "Ana")


def test_a_clinic_can_make_everything_wait():
    group = meet(TestGroup("Ana", plugins={"resources": {"automatic": "no", "most": 1}}), Ana="sleep pain")
    group.wait(days=1)
    assert not got(group, "Ana")
    group.command("approve")
    assert got(group, "Ana") == ["sleep"]


@pytest.mark.parametrize("others", [{"Ben": "work"}, {}])
@pytest.mark.parametrize("text", ["approve all except Ana", "dont send ana anything, the rest are fine"])
def test_what_an_approval_leaves_out_does_not_go_by_itself(text, others):
    group = meet(TestGroup("Ana", "Ben"), Ana="sleep", **others)
    group.command(text)
    while group.sent[-1].ref.startswith("question:"):
        assert "all Ana" not in group.sent[-1].text
        group.command("yes")
    group.wait(days=1)
    assert not got(group, "Ana") and got(group, "Ben") == list(others.values())


def test_a_proposal_says_when_its_quote_was_not_said_in_the_room():
    group = TestGroup("Ann", "Bob")
    group.start()
    for _ in range(3):
        group.say("Ann", "we have not touched since the surgery", concerns=["sexual_health"])
        group.say("Bob", "I have lost all desire", concerns=["sexual_health"], group=None)
    group.command("end")
    text = proposals(group)[-1].text
    assert "all desire” (written privately to me)" in text and text.count("privately") == 1
