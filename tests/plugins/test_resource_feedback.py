"""What members say of the resources that they were sent."""

import pytest

from bot.domain import events
from bot.domain.records import Suggestion
from bot.testing import TestGroup, user
from tests.plugins.resource_scenes import meet


def helpful(group, name):
    return [each.helpful for each in group.group.history(Suggestion, user(name))]


@pytest.mark.parametrize(
    ("typed", "verdicts"),
    [
        ("Helpful", [True, True]),
        ("very helpful, thank you!", [True, True]),
        ("not for me", [False, False]),
        ("Not helpful.", [False, False]),
        ("👍🏽", [True, True]),
        ("2 not for me", [None, False]),
        ("helpful 1", [True, None]),
        ("only the second helped", [False, True]),
        ("2", [None, None]),
    ],
)
def test_feedback_takes_one_step(typed, verdicts):
    group = meet(TestGroup("Ana"), Ana="sleep pain")
    group.wait(days=1)
    group.whisper("Ana", typed)
    assert helpful(group, "Ana") == verdicts


def test_feedback_does_not_swallow_a_crisis():
    group = meet(TestGroup("Ana"), Ana="sleep")
    group.wait(30)
    group.whisper(
        "Ana", "not for me, nothing is, I want to die", "crisis", replying=group.received("Ana", "resources")[0]
    )
    assert group.alerts


def test_feedback_changes_the_choice_for_others_until_its_writers_are_erased():
    def first_choice(name):
        group.wait(days=7)
        meet(group, **{name: "anxiety"})
        return group.group.find(Suggestion, user(name))[0].link

    critics = ["Ana", "Ben", "Cleo"]
    group = meet(TestGroup(*critics, "Dev", "Eve"), **dict.fromkeys(critics, "anxiety"))
    usual = group.group.find(Suggestion)[0].link
    group.wait(30)
    for name in critics:
        group.vote(name, group.received(name, "resources")[0], 1)
    assert first_choice("Dev") != usual
    group.happen(events.Erased, "Ana")
    assert first_choice("Eve") == usual
