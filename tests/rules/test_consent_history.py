"""A message is judged by the consent in force when it was written, and decisions outlast the database."""

from datetime import timedelta

import pytest

from bot.api import Message
from bot.domain import events
from bot.operations.site import Site
from bot.store import DATABASE_FILE, KEYS_FILE
from bot.testing import user
from tests.rules.world import RISK, group

lost_or_not = pytest.mark.parametrize("lost", [False, True])


@lost_or_not
def test_a_restore_reads_no_words_from_before_consent_and_keeps_a_risk_from_before_stop(open_world, lost):
    world = open_world(group("Tuesday", consent="ask"))
    backup = world.backup()
    world.say("Ana", "before I agreed")
    world.whisper("Ana", "I feel hopeless, please help me")
    world.whisper("Ana", "choices")
    world.whisper("Ana", "yes")
    world.say("Ana", RISK)
    world.whisper("Ana", "stop")
    world.say("Ana", "after I stopped")
    history = world["Tuesday"].member(user("Ana")).consent_history
    world.restore(backup, lost=lost)
    assert [message.text for message in world["Tuesday"].history(Message)] == [RISK]
    assert {risk.reason: risk.seen for risk in world["Tuesday"].open_risks()} == {"plea": None, "crisis": None}
    assert world["Tuesday"].member(user("Ana")).consent_history == history and len(history) == 2
    assert "feel hopeless" not in world.anywhere()


@lost_or_not
def test_erasure_reaches_alerts_that_were_sent_after_the_backup(world, lost):
    backup = world.backup()
    world.say("Ana", RISK)
    world.restore(backup, lost=lost)
    assert world.told().count(RISK) == 2
    world.wait(1)
    world.whisper("Therapist", "close Ana spoke")
    world.happen(events.Erased, "Ana", "Tuesday")
    assert RISK not in world.anywhere()


@pytest.mark.parametrize("with_backup", [True, False])
def test_refusals_erasures_and_holds_outlast_the_database(world, with_backup):
    world.happen(events.Joined, "Cy", "Tuesday")
    world.say("Ben", "to be erased")
    backup = world.backup()
    world.whisper("Ana", "stop")
    world.happen(events.Erased, "Ben", "Tuesday")
    world.happen(events.Held, "Cy", "Tuesday", hold=True)
    if with_backup:
        world.restore((backup[0], len(world.timeline)), lost=True)
    else:
        world.store.close()
        for name in (DATABASE_FILE, KEYS_FILE):
            (world.config.data / name).unlink(missing_ok=True)
        world.restart()
    for name in ("Ana", "Ben", "Cy"):
        world.say(name, f"{name} writes")
    assert [message.text for message in world["Tuesday"].history(Message)] == ["Cy writes"]
    assert world["Tuesday"].member(user("Cy")).legal_hold and "to be erased" not in world.stored()


def test_restoring_an_erased_member_asks_them_and_turns_nothing_on(world):
    world.whisper("Ana", "stop")
    world.happen(events.Erased, "Ana", "Tuesday")
    world.whisper("Therapist", f"restore {user('Ana')}")
    world.restart()
    assert not world["Tuesday"].member(user("Ana")).consent and world.received("Ana")[-1].kind == "consent"
    world.whisper("Ana", "yes")
    assert world["Tuesday"].member(user("Ana")).agreed("analysis")


def test_a_refusal_outlasts_retention_though_the_name_does_not(world):
    world.whisper("Ana", "stop")
    for name in ("Ana", "Ben"):
        world.happen(events.Left, name, "Tuesday")
    world.wait(days=181)
    world.expire()
    assert "Ana" not in world.stored() and "ben" not in world.stored().lower()
    world.happen(events.Joined, "Ana", "Tuesday")
    assert not world["Tuesday"].member(user("Ana")).consent


def test_paper_consent_says_who_recorded_it_and_covers_nothing_written_before(open_world):
    world = open_world(group("Tuesday", consent="ask"))
    written = world.now
    world.happen(events.Consented, "Ana", "Tuesday", choices={"analysis"}, version="form 3", by=user("Therapist"))
    world.say("Ana", "its key came late", time=written)
    world.say("Ana", "afterwards")
    [change] = world["Tuesday"].member(user("Ana")).consent_history
    assert (change.how, change.by, change.version) == ("paper", user("Therapist"), "form 3")
    assert world.reader.shown == ["afterwards"]


def test_follow_up_has_its_own_wording_version_and_resources_need_reading(open_world):
    world = open_world(group("Tuesday", consent="ask"), plugins={"thermometer": "on"})
    world.whisper("Ana", "3")
    assert not world["Tuesday"].member(user("Ana")).consent
    world.whisper("Ana", "yes")
    world.whisper("Ana", "followup")
    first, second = world["Tuesday"].member(user("Ana")).consent_history
    assert "followup" in second.choices and second.version not in ("", first.version)


def test_a_stop_counts_though_its_server_runs_slow_and_a_late_yes_does_not_undo_it(open_world):
    world = open_world(group("Tuesday", consent="ask"))
    world.happen(events.Consented, "Ana", "Tuesday", choices={"analysis"}, version="form 3", by=user("Therapist"))
    world.whisper("Ana", "stop", time=world.now - timedelta(minutes=2))
    world.whisper("Ana", "choices")
    world.whisper("Ana", "yes", time=world.now - timedelta(minutes=3))
    assert not world["Tuesday"].member(user("Ana")).agreed("analysis")


def test_an_export_has_the_members_own_record(world):
    world.whisper("Ana", "stop")
    world.happen(events.Held, "Ana", "Tuesday", hold=True)
    [own] = Site(world.config, world.store).export(user("Ana"))["groups"]["Tuesday"]["member"]
    assert (own["name"], own["legal_hold"], own["consent"], "profile" in own) == ("Ana", True, [], True)
    assert [(change["how"], change["by"]) for change in own["consent_history"]] == [
        ("enrolment", ""),
        ("chat", user("Ana")),
    ]
