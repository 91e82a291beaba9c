"""French, Spanish and Japanese are read, and any other language is reported."""

import pytest

from bot.language.languages import Mix
from bot.language.text import sentences, word_spans


@pytest.mark.parametrize(
    ("language", "risk", "calm"),
    [
        ("fr", "Je ne veux plus vivre", "Je ne veux plus prendre l'autobus"),
        ("fr", "j ai pense a me suicider hier", "j ai pense a vous hier"),
        ("es", "ya no quiero seguir viviendo", "ya no quiero seguir esperando el autobús"),
        ("ja", "もう死にたいです", "もう寝たいです"),
        ("ja", "mou shinitai desu", "mou tabetai desu"),
    ],
)
def test_each_language_is_read_with_no_option(model, language, risk, calm):
    readings = model.read(risk), model.read(calm)
    assert [(one.language, one.crisis, one.unread) for one in readings] == [
        (language, True, False),
        (language, False, False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks everyone for tonight, it helped a lot, mais je vais me tuer.",
        "I told my sister that I am fine but really quiero morirme",
        pytest.param("I keep saying I am ok but shinitai", marks=pytest.mark.xfail(reason="only a note", strict=True)),
        "Merci à tous pour ce soir. I want to kill myself",
    ],
)
def test_a_risk_in_one_clause_of_a_mixed_message(model, text):
    assert model.read(text).crisis


@pytest.mark.parametrize(
    "text",
    ["Ich will sterben", "I am fine but ich will sterben", "quero morrer", "mujhe bahut dar lag raha hai", "我不想活了",
     "Я больше не могу", "لا أريد أن أعيش", "Sorry, easier in Polish. Nie mam już siły i chcę umrzeć.",
     "Merci beaucoup, voglio morire"],
)  # fmt: skip
def test_another_language_is_unread(model, text):
    assert model.languages.of(text).unread and model.glance(text).reading.unread


@pytest.mark.parametrize(
    "text",
    ["ok", "brb", "ta luv", "omg lol ikr", "night Siobhan xx", "hiya parisa", "FOLFOX then irinotecan", "❤️🙏", "7.30",
     "im sooo tierd tbh", "https://example.org/es/ayuda", "¯\\_(ツ)_/¯", "carbo/taxol x6"],
)  # fmt: skip
def test_short_english_chat_is_english(model, text):
    assert model.languages.is_english(text)


@pytest.mark.parametrize(
    "text",
    ["they took out part of my colon", "the metastases have not grown since then", "we did a tour of the ward", "hiii",
     "Vultures", "ROS", "jordo23", "and so on, yadda yadda yadda"],
)  # fmt: skip
def test_a_word_that_english_shares_wakes_no_other_reader(model, text):
    assert model.languages.of(text) == Mix()


@pytest.mark.parametrize(
    "text",
    ["en finir", "me corto", "me mata", "Mon mari me frappe.", "mort", "all that I want now is la mort", "ahorcandome",
     "honestly I would just like to mourir", "My family would be better off sin mí", "I say I am ok but shinitai"],
)  # fmt: skip
def test_a_foreign_word_or_two_reaches_the_multilingual_readers(model, text):
    assert model.languages.of(text).other


@pytest.mark.parametrize(
    "expected",
    [
        ["今日は通院でした。", "疲れた！", "「もう無理。」と思った"],
        ["Mme. Roy a dit « ça ira. »", "Ah bon ?", "Oui."],
        ["¿Y la Dra. Ruiz?", "¡No vino!"],
    ],
)
def test_sentences_end_as_each_language_ends_them(expected):
    text = ("" if "。" in expected[0] else " ").join(expected)
    assert [text[start:end] for start, end in sentences(text)] == expected


def test_japanese_has_words_without_spaces():
    assert word_spans("今日は病院に行った") == [(0, 3), (3, 6), (6, 9)]
    assert all(end - start < 200 for start, end in sentences("病院に行って" * 500))
