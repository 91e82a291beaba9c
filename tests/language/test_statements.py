"""What writers state about themselves is told apart from what they say of others, fear, plan or deny."""

import random
import re

import pytest

from bot.language.statements import statements


def facts(text):
    return {f"{fact.field}={fact.value}" for fact in statements(text)}


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("my lung cancer is back", "cancer=lung;role=patient"),
        ("I’m 52 and my husband has lung cancer", "age=52"),
        (
            "Hi, 34F. I was just diagnosed with colon cancer",
            "age=34;gender=woman;cancer=bowel;role=patient;phase=diagnosis",
        ),
        ("i look after my dad, we live in Thunder Bay", "role=caregiver;place=Thunder Bay"),
        ("I was ill all spring, had surgery and then started chemo", "treatment=surgery;treatment=chemotherapy"),
        ("im Ana, 52, from Hamilton", "age=52;place=Hamilton"),
        ("I'm from Hamilton", "place=Hamilton"),
        ("my lung cancer has spread to my liver", "cancer=lung;role=patient;phase=advanced"),
        ("Mine is thyroid", "cancer=thyroid;role=patient"),
        ("my mum had breast cancer, mine's ovarian", "cancer=ovarian;role=patient"),
        ("I have cancer, it's ovarian", "cancer=ovarian;role=patient"),
        ("I'm in remission", "phase=survivorship"),
        ("my wife died in March", "phase=bereaved"),
        ("My dad was ill for years. He passed away in May", "phase=bereaved"),
        ("My oncologist rang. She says the cancer has shrunk", "role=patient"),
        ("I'm a fairly fit forty-two year old man", "age=42;gender=man"),
        ("I can't face my next round of chemo", "treatment=chemotherapy;phase=treatment"),
        ("I had my left kidney removed", "treatment=surgery"),
        ("I'm on chemo. It is stage 4", "treatment=chemotherapy;phase=advanced;role=patient"),
    ],
)
def test_own_facts(text, stated):
    assert facts(text) == set(stated.split(";"))


@pytest.mark.parametrize(
    "text",
    [
        "my husband's lung cancer is back",
        "Mum has myeloma. Diagnosed with stage 4 in May",
        "what if I have bowel cancer",
        "I don't have lymphoma, thank goodness",
        "I start chemo next week",
        "I may need chemo, radiation and surgery",
        "I'm having surgery on the 3rd",
        "our postman has lymphoma",
        "radiotherapy can burn",
        "I'm a nurse so I see lung cancer every day",
        "I'm from Glasgow originally",
        "mine is bowel trouble mostly",
        "my sister has cancer, it's ovarian",
        "I'm tired from Christmas",
        "my dad's cancer has spread to the liver",
        "I was diagnosed with gout last week",
        "my tumour was benign",
        "I'm 20 minutes late",
        "I feel like I'm 90",
        'she said "I am still having chemo every week"',
        "lol omg hun, knitting all day",
    ],
)
def test_nothing_is_taken_from_others_fears_plans_or_style(text):
    assert facts(text) == set()


def test_every_quote_is_part_of_its_message():
    words = re.findall(r"\S+|\n", "I my I'm 45 have had chemo lung cancer husband if not . , \n stage 4 “ ” died")
    chance, found = random.Random(0), 0
    for _ in range(2000):
        text = " ".join(chance.choices(words, k=chance.randint(0, 25)))
        for fact in statements(text):
            found += 1
            assert fact.quote and fact.quote in text
    assert found > 100
