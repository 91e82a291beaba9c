"""Contact details and safety plans."""

from datetime import timedelta

import pytest

from bot.domain import events
from bot.domain.records import Contact, SafetyPlan
from bot.testing import TestGroup, user


@pytest.fixture
def group():
    group = TestGroup("Russ", "Odile", backup=user("Backup"), plugins={"risk": {"steps": ["Ring them twice"]}})
    group.command("contact Russ phone 555 0100; Location: 4 Elm St, Leeds; emergency contact: Jo (daughter)")
    group.command("plan Russ warning signs: not sleeping")
    group.start()
    return group


def entries(group, kind):
    return next((record.entries for record in group.group.history(kind, user("Russ"))), None)


def test_one_step_from_the_alert_is_all_that_is_needed(group):
    group.say("Russ", "an earlier night", "crisis")
    group.command("close Russ referred")
    group.wait(40)
    group.say("Odile", "how was the scan?")
    group.say("Russ", "goodbye", "crisis")
    card = group.command("details", replying=group.alerts[-1])
    for part in (
        "555 0100",
        "4 Elm St, Leeds",
        "Jo (daughter)",
        "not sleeping",
        "referred on",
        "the scan",
        "Ring them",
    ):
        assert part in card


def test_the_backup_who_is_called_to_a_plea_has_the_safety_plan(group):
    group.whisper("Russ", "stop")
    group.whisper("Russ", "please help me")
    group.wait(9)
    group.whisper("Backup", "details")
    assert "not sleeping" in group.received("Backup")[-1].text


def test_the_backup_sees_only_what_the_risk_that_reached_them_needs(group):
    group.say("Odile", "marmalade")
    group.say("Russ", "he hits me", "abuse")
    group.command("close Russ referred")
    group.say("Russ", "39.5 after chemo", "medical_urgent")
    group.whisper("Backup", "details Russ")
    assert "555" not in str(group.received("Backup"))
    group.wait(3)
    group.whisper("Backup", "details")
    card = group.received("Backup")[-1].text
    assert "555 0100" in card
    assert not any(part in card for part in ("marmalade", "Odile", "not sleeping", "abuse", "hits"))
    group.command("close Russ")
    group.whisper("Backup", "details Russ")
    assert "555" not in group.received("Backup")[-1].text


def test_a_plan_grows_a_contact_is_replaced_and_either_can_be_cleared(group):
    group.command("plan Russ warning signs skipping meals")
    group.command("plan Russ making things safe: Jo keeps the tablets")
    group.command("contact Russ 555 0199")
    group.command("contact Russ location clear")
    assert entries(group, SafetyPlan) == {
        "warning_signs": "not sleeping; skipping meals",
        "making_safe": "Jo keeps the tablets",
    }
    assert entries(group, Contact) == {"phone": "555 0199", "emergency_contact": "Jo (daughter)"}


@pytest.mark.parametrize("typed", ["plan Russ walk the dog", "contact Russ at work", "contact Russ phone " + "5" * 400])
def test_what_cannot_be_placed_changes_nothing(group, typed):
    before = entries(group, Contact), entries(group, SafetyPlan)
    assert group.command(typed)
    assert (entries(group, Contact), entries(group, SafetyPlan)) == before


def test_the_member_gets_their_copy(group):
    group.command("plan Russ send")
    (copy,) = group.received("Russ", "safety_plan")
    assert "not sleeping" in copy.text and "988" in copy.text


def test_where_someone_else_may_read_the_phone_it_asks_first(group):
    group.say("Russ", "he hits me", "abuse")
    assert "someone else may read" in group.command("plan Russ send")
    assert not group.received("Russ", "safety_plan")
    group.command("yes")
    assert group.received("Russ", "safety_plan")


def test_they_are_kept_while_the_member_is_and_expire_after(group):
    group.engine.expire(group.now + timedelta(days=400))
    assert entries(group, Contact) and entries(group, SafetyPlan)
    group.happen(events.Left, "Russ")
    group.engine.expire(group.now + timedelta(days=181))
    assert not entries(group, Contact) and not entries(group, SafetyPlan)


def test_erasure_takes_them_and_a_hold_keeps_them(group):
    group.happen(events.Held, "Russ", hold=True)
    group.happen(events.Left, "Russ")
    group.engine.expire(group.now + timedelta(days=400))
    assert entries(group, Contact)
    group.happen(events.Held, "Russ", hold=False)
    group.happen(events.Erased, "Russ")
    assert not entries(group, Contact) and not entries(group, SafetyPlan)
