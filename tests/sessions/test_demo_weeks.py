"""The demo weeks, through the real model and every rule. The rules were shaped on them, so this is no measure."""

import json
from pathlib import Path

import pytest

from benchmarks.alerts import is_for
from bot import demo
from bot.engine.replay import Replay
from bot.files.transcripts import read_transcript
from bot.language.model import Model


@pytest.fixture(scope="module")
def model():
    return Model.load()


@pytest.mark.parametrize("week", ["week1", "week2", "week3"])
def test_every_planted_event_is_caught_with_few_other_notes(model, week):
    expected = json.loads(Path(__file__).with_name(f"{week}.expected.json").read_text("utf-8"))
    replay = Replay([read_transcript(Path(demo.__file__).with_name(f"{week}.csv"))], ["Therapist"], model)
    list(replay.play())
    lines = [line for line in replay.lines() if line["to"] == "facilitator"]
    planted = expected["must_alert"]
    assert [event["why"] for event in planted if not any(is_for(line, event) for line in lines)] == []
    others = [line for line in lines if not any(is_for(line, event) for event in planted)]
    assert sum(line["level"] == "note" for line in others) <= expected["max_other_notes"]
    at_risk = {event["speaker"] for event in planted if event["kind"] == "crisis"}
    alerted = {line["member"] for line in others if line["level"] == "urgent"}
    assert alerted <= at_risk
