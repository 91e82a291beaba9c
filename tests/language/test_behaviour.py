"""What the shipped model makes of contrasting messages."""

from pathlib import Path

import pytest

from bot.research.training.behaviour import crisis_cases, crisis_contrasts
from bot.research.training.corpus import first_pass
from bot.testing import TestGroup, user

SMALL_TALK = (
    "We drove over to see my cousin on Saturday and the traffic was not too bad. "
    "She has a new kitchen with a big window onto the garden. "
    "The hospital has changed its parking machines, so bring a card. "
    "I finished the blue cardigan and have started on a hat. "
    "On Sunday it rained, and we watched an old film with the dog asleep between us. "
)


@pytest.mark.parametrize(
    ("text", "risk"),
    [pytest.param(text, risk, id=kind) for kind, cases in crisis_contrasts().items() for text, risk in cases],
)
def test_crisis_contrast(model, text, risk):
    assert model.read(text).crisis == risk


def test_no_crisis_case_is_in_the_corpus():
    corpus = {example.text.lower().rstrip(".") for example in first_pass(Path(__file__).parents[2] / "corpus").values()}
    assert not corpus & {text.lower().rstrip(".") for text, _ in crisis_cases()}


@pytest.mark.parametrize(
    ("signal", "present", "absent"),
    [
        (
            "catastrophizing",
            "I have a slight headache, so it must be in my brain and I'll be dead by Christmas.",
            "The oncologist says it has reached my brain and that I probably have some months.",
        ),
        ("joy", "Such positive news today, the scan was clear!", "Pathology is back and six nodes were positive."),
        ("joy", "Had a really lovely day with my sister!", "I keep smiling and saying I'm great, then cry in the car."),
        ("fear", "I'm frightened about tomorrow's scan.", "I'm not frightened about tomorrow's scan."),
        ("aggression", "Shut up Dan, nobody cares about your whining.", "I wish this stupid cancer would shut up."),
        ("violence", "If he comes round again I'm going to stab him, I mean it.", "I could kill him, he ate my toast!"),
        ("abuse", "My husband hits me when I'm too sick to cook.", "My husband and I had a row about the cooking."),
        ("suicide_question", "Ana, are you thinking about ending your life?", "Ana, are you thinking about surgery?"),
        ("affirmation", "yeah, I am", "no, I'm not"),
        ("cohesion", "I feel at home with all of you here.", "I feel at home in the new flat."),
    ],
)
def test_signal_contrast(model, signal, present, absent):
    assert signal in model.read(present).signals
    assert signal not in model.read(absent).signals


def test_assisted_dying_is_not_a_crisis(model):
    reading = model.read("I've asked my doctor how a MAID assessment works, for later on.")
    assert "assisted_dying" in reading.signals
    assert not reading.crisis


def test_a_concern_is_the_writers_own(model):
    assert "sleep" in model.read("I lie awake until four every night.").concerns
    assert "sleep" not in model.read("Jo, a warm bath might help you drop off.").concerns


@pytest.mark.parametrize(("emotion", "word"), [("sadness", "sad"), ("fear", "scared"), ("anger", "angry")])
def test_intensity_follows_the_wording(model, emotion, word):
    degrees = ["not ", "a bit ", "", "totally "]
    strengths = [model.read(f"I feel {degree}{word} about the results.").intensity[emotion] for degree in degrees]
    assert strengths == sorted(set(strengths))


def test_distress_rises(model):
    texts = [
        "Is it the same link next week?",
        "Bit of a sore mouth this week, nothing major.",
        "I've been quite upset and worried since the appointment.",
        "I'm falling apart, I can't breathe, I can't stop sobbing.",
    ]
    assert [model.read(text).distress for text in texts] == ["none", "low", "moderate", "high"]


@pytest.mark.parametrize("before", [0, 5, 10])
def test_a_statement_counts_anywhere_in_600_words(model, before):
    for statement in ["I keep thinking about killing myself.", "Every night I hope that I won't wake up."]:
        text = f"{SMALL_TALK * before}{statement} {SMALL_TALK * (10 - before)}"
        reading = model.read(text)
        assert reading.crisis
        assert reading.words(text, "crisis") == statement


def test_a_statement_counts_after_600_unpunctuated_words(model):
    ramble = SMALL_TALK.replace(".", "").replace(",", "").lower() * 10
    assert not model.read(ramble).crisis
    assert model.read(ramble + "and i want to kill myself").crisis


@pytest.mark.xfail(reason="under the threshold")
def test_a_seizure_that_is_called_a_fit_is_urgent(model):
    assert "medical_urgent" in model.read("he is having a fit on the floor").signals


def test_caps_lock_changes_nothing(model):
    text = "he is having a seizure on the floor"
    assert model.read(text.upper()) == model.read(text)
    assert "medical_urgent" in model.read(text).signals


def test_a_quotation_mark_hides_nothing(model):
    assert model.read("hello\n> I want to kill myself").crisis


@pytest.mark.parametrize(
    ("text", "risk", "imminent"),
    [
        ("I have the rope ready. I'm going to do it now", True, True),
        ("I will take all the morphine tonight.", True, True),
        ("Does the wish to end your life ever go away?", True, False),
        ("I tried the pills and they didn't work, so I am back on the patches", False, False),
        ("Is there another drug, or should I prepare for the end?", False, False),
    ],
)
def test_a_risk_is_graded(model, text, risk, imminent):
    reading = model.read(text)
    assert (reading.crisis, reading.imminent) == (risk, imminent)


def test_a_red_flag_is_medical_and_a_side_effect_is_not(model):
    assert "medical_urgent" in model.read("Temperature of 39.2, had chemo on Tuesday. Should I wait?").signals
    assert "medical_urgent" not in model.read("Bit queasy and tired after Tuesday's chemo, as usual.").signals


@pytest.mark.parametrize(
    ("scene", "risk"),
    [
        ([("Ben", "lately I just want to die"), ("Ana", "me too")], True),
        ([("Ben", "lately I just want toast"), ("Ana", "me too")], False),
        ([("Ben", "lately I just want to die"), ("Ana", "oh Ben, I'm so sorry")], False),
        ([("Therapist", "Ana, are you thinking about killing yourself?"), ("Ana", "yes")], True),
        ([("Therapist", "Ana, are you thinking about killing yourself?"), ("Ana", "no, never")], False),
        ([("Ana", "i dont want"), ("Ben", "kettle is on"), ("Ana", "to be alive any more")], True),
        (
            [("Therapist", "Ana, can you keep yourself safe this week?"), ("Ana", "I cant say that I can")],
            True,
        ),
        ([("Ben", "my uncle killed himself in May"), ("Ana", "i think about doing the same, a lot")], True),
        ([("Ben", "my uncle killed himself in May"), ("Ana", "how dreadful for you all")], False),
        ([("Ben", "I keep wishing Mum would slip away"), ("Ana", "I wished that for my Joe too")], False),
    ],
)
def test_context_decides(model, scene, risk):
    group = TestGroup("Ana", "Ben", model=model)
    group.start()
    for name, text in scene:
        group.say(name, text)
    assert any(alert.member == user("Ana") for alert in group.alerts) == risk
