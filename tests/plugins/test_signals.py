"""The clinic's own signals, with the real encoder."""

import json

import numpy as np
import pytest
from pydantic import ValidationError

from bot.language.own_signals import OwnSignal, SignalFinder
from bot.testing import Script, TestGroup
from tests.operations.terminal import command

HOME = {
    "name": "losing their home",
    "examples": [
        "The landlord has given us notice and we have nowhere to go.",
        "We are behind on the mortgage and the bank wants the house.",
        "I'm being evicted next month.",
        "I might be homeless by the time chemo ends.",
    ],
    "counter_examples": ["We are moving house to be nearer the hospital."],
}
EVICTED = "We can't pay the rent and they are evicting us."


def found(signal, text, reader=None):
    return [match.sentence for match in SignalFinder([OwnSignal(**signal)], reader or Script()).find(text)]


def test_examples_find_a_paraphrase_inside_a_message_and_not_ordinary_talk():
    assert EVICTED in found(HOME, f"Evening all. The scan was fine, thank goodness. {EVICTED} See you next week.")[0]
    assert not found(HOME, "The scan was fine. My sister made soup.")
    assert not found(HOME, "") and not found(HOME, "🙂 …")


def test_a_false_match_is_cured_by_listing_it():
    assert not found({**HOME, "counter_examples": [EVICTED]}, EVICTED)


def test_the_threshold_follows_the_encoder():
    class Narrow(Script):
        """In its space, every sentence is nearly parallel to every other."""

        def embed(self, text):
            vector = super().embed(text) + 1
            return vector / np.linalg.norm(vector)

    assert found(HOME, EVICTED, Narrow()) and not found(HOME, "My sister made soup.", Narrow())


@pytest.mark.parametrize(
    ("phrase", "text", "matches"),
    [
        ("can't afford", "We CANT  afford it!", True),
        ("evict*", "The eviction is Friday", True),
        ("fell", "What a good fellow", False),
        ("arrêté", "j'ai arrete le traitement", True),
        ("転倒", "昨日転倒しました", True),
        ("a.*(b", "axxb", False),
    ],
)
def test_phrases(phrase, text, matches):
    assert bool(found({"name": "x", "phrases": phrase}, text)) == matches


@pytest.mark.parametrize("signal", [{}, {"examples": ["one", "two"]}, {"phrases": "*"}, {"phrases": "a", "level": "x"}])
def test_a_signal_that_cannot_work_is_refused(signal):
    with pytest.raises(ValidationError):
        OwnSignal(name="x", **signal)


def test_each_level_goes_its_own_way():
    signals = [
        {"name": f"the {level} one", "level": level, "phrases": f"{level}word"} for level in ("risk", "note", "summary")
    ]
    group = TestGroup("Ana", "Ben", "Cleo", clinic={"signals": signals})
    group.say("Cleo", "summaryword, between sessions")
    group.start()
    group.say("Therapist", "riskword")
    group.say("Ana", "riskword")
    group.say("Ben", "noteword")
    group.say("Cleo", "summaryword again")
    group.delete("Ben", group.say("Ben", "summaryword"))
    group.wait(3)
    assert [alert.kind for alert in group.alerts] == ["clinic", "risk_reminder"]
    assert "Ana: the risk one" in group.alerts[0].text and "the note one" in group.notes[0].text
    summary = group.command("end")
    assert "Cleo, the summary one “summaryword again” (2 times)" in summary and "Ben, the summary" not in summary
    group.wait(days=7)
    group.start()
    assert "summary one" not in group.command("end")


def test_one_command_shows_the_matches_in_a_transcript(tmp_path):
    (tmp_path / "signals.yaml").write_text(json.dumps({"signals": [HOME]}))
    (tmp_path / "week.csv").write_text(
        f"time,speaker,text\n09/02/2027 19:00,Ana,Hello\n09/02/2027 19:01,Ben,{EVICTED}\n"
    )
    shown = command("signals", tmp_path / "signals.yaml", tmp_path / "week.csv", "--day-first")
    assert "1 of 2 messages" in shown.text and f"Ben: {EVICTED}" in shown.text


def test_phrases_on_one_line_are_split_at_commas():
    group = TestGroup("Ann", clinic={"signals": [{"name": "falls", "phrases": "had a fall, fell over"}]})
    group.start()
    group.say("Ann", "I fell over in the kitchen")
    assert ["falls" in note.text for note in group.notes] == [True]
