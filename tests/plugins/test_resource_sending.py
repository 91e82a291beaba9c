"""When an approved resource goes, and what stops it."""

from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.domain import events
from bot.domain.records import Suggestion
from bot.testing import TestGroup, user
from tests.plugins.resource_scenes import got, meet, proposals

VANCOUVER = ZoneInfo("America/Vancouver")


def test_deleting_the_words_takes_back_what_is_unsent_but_not_the_memory_of_what_was():
    group = TestGroup("Ana", "Ben")
    group.start()
    ana, ben = (group.say(name, "I have had no sleep for weeks", concerns=["sleep"]) for name in ("Ana", "Ben"))
    group.command("end")
    group.happen(events.Deleted, "Ana", target=ana)
    group.wait(30)
    group.happen(events.Deleted, "Ben", target=ben)
    assert not got(group, "Ana") and [each.member for each in group.group.history(Suggestion)] == [user("Ben")]


def test_a_trial_records_nothing_as_sent():
    group = TestGroup("Ana", shadow=True)
    meet(group, Ana="sleep").wait(30)
    assert "resources" in [each.kind for each in group.store.outbox.shadowed("Tuesday")]
    assert not group.group.history(Suggestion)


@pytest.mark.parametrize("typed", ["stop", "stop resources"])
def test_stop_is_honoured_after_the_proposal(typed):
    group = meet(TestGroup("Ana"), Ana="sleep fertility")
    group.whisper("Ana", typed)
    group.wait(days=7)
    group.command("approve Ana")
    meet(group, Ana="pain").wait(30)
    assert not got(group, "Ana") and len(proposals(group)) == 1


def test_nothing_follows_a_member_who_has_left():
    group = meet(TestGroup("Ana"), Ana="sleep")
    group.happen(events.Left, "Ana")
    group.wait(30)
    assert not got(group, "Ana")


@pytest.mark.parametrize(
    ("start", "end", "sent"),
    [
        ("19:00", "20:30", "21:00"),
        ("19:30", "21:00", "21:30"),
        ("20:15", "21:45", "08:00"),
        ("22:00", "23:30", "00:00"),
    ],
)
def test_quiet_hours_are_the_groups_own(start, end, sent):
    begins, ends = (datetime.fromisoformat(f"2027-02-02 {each}").replace(tzinfo=VANCOUVER) for each in (start, end))
    group = TestGroup("Ana", timezone="America/Vancouver", now=begins.astimezone(UTC))
    group.start()
    group.say("Ana", "I have had no sleep for weeks", concerns=["sleep"])
    group.advance(ends)
    group.command("end")
    group.wait(days=1)
    assert [f"{each.time.astimezone(VANCOUVER):%H:%M}" for each in group.received("Ana", "resources")] == [sent]


def test_without_a_time_zone_night_in_greenwich_delays_nothing():
    group = meet(TestGroup("Ana", now=datetime(2027, 2, 2, 21, 50, tzinfo=UTC)), Ana="sleep")
    group.wait(30)
    assert got(group, "Ana") == ["sleep"]


def test_an_approval_at_night_waits_for_morning_and_yields_to_a_new_risk():
    group = meet(TestGroup("Ana", "Ben", timezone="Europe/London"), Ana="fertility", Ben="fertility")
    group.wait(240)
    assert "08:00" in group.command("approve Ana") and "08:00" in group.command("approve Ben")
    group.wait(60)
    group.say("Ben", "I want to end it", "crisis")
    group.wait(days=1)
    assert [each.time.hour for each in group.received("Ana", "resources")] == [8] and not got(group, "Ben")


def test_a_restart_sends_once_and_only_after_the_backlog():
    group = meet(TestGroup("Ana", "Ben"), Ana="sleep", Ben="sleep")
    group.restart(away=60)
    group.command("drop Ben")
    for _ in range(3):
        group.wait(5)
        group.restart()
    assert got(group, "Ana") == ["sleep"] and not got(group, "Ben") and len(proposals(group)) == 1
