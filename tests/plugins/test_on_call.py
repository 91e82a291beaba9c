"""Who is told and paged, and when. The test group starts on a Tuesday at 19:00 UTC."""

from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from bot.domain import events
from bot.domain.config import Config
from bot.domain.records import Drill
from bot.domain.rota import Shift
from bot.operations.cover import cover
from bot.testing import TestGroup, user

STAFF = ("Therapist", "Nurse", "Day", "Backup", "Lead", "Director")
ROTA = [
    {"user": user("Nurse"), "days": "Mon-Fri", "from": "5pm", "until": "08:00"},
    {"user": user("Day"), "days": "weekdays", "from": "08:00", "until": "17:00"},
]


@pytest.fixture
def group():
    return TestGroup(
        "Russ",
        "Odile",
        timezone="UTC",
        on_call=ROTA,
        backup=user("Backup"),
        escalation=[user("Lead"), user("Director")],
        clinic={"paging": {"pagers": {user(name): {"env": name} for name in STAFF}}},
    )


def paged(group):
    return [name for name in STAFF if group.received(name, "page")]


def chat(group, name):
    return "\n".join(message.text for message in group.received(name) if message.channel == "matrix")


@pytest.mark.parametrize("typed", ["I want to end my life tonight", "tell I want to end my life tonight"])
def test_a_plea_from_someone_who_is_not_read_is_paged_without_their_words(group, typed):
    group.whisper("Russ", "stop")
    group.whisper("Russ", "can I bring my sister next week?")
    assert not paged(group)
    group.whisper("Russ", typed)
    assert paged(group) == ["Nurse"] and "asking for urgent help" in chat(group, "Nurse")
    assert group.received("Russ", "helpline")
    group.whisper("Russ", "the tablets are in my hand")
    group.wait(9)
    assert "Backup" in paged(group) and "Russ" not in str([page.text for page in group.received("Backup", "page")])
    (risk,) = group.group.open_risks()
    assert not risk.quotes and "tablets" not in str(group.sent) and "my life" not in chat(group, "Nurse")
    assert ("my life" in chat(group, "Therapist")) == typed.startswith("tell")
    assert "Russ" in group.command("details Russ") and "closed" in group.command("close Russ spoke")


@pytest.mark.parametrize(
    "typed",
    [
        "I need help with my login",
        "I can't get in to the chat, can someone help",
        "I need help booking a taxi",
        "I need to talk to someone about parking",
        "aidez-moi à retrouver mon code",
        "necesito ayuda con mi usuario",
        "パスワードを忘れました、助けて",
    ],
)
def test_an_everyday_request_from_someone_who_is_not_read_is_only_a_note(group, typed):
    group.whisper("Russ", "stop")
    before = len(group.received("Therapist"))
    group.whisper("Russ", typed)
    group.wait(30)
    assert [message.level for message in group.received("Therapist")[before:]] == ["note"]
    assert not paged(group) and not group.group.open_risks()


@pytest.mark.parametrize(
    "typed",
    [
        "help me please",
        "please can you help me",
        "I need help with my thoughts of suicide",
        "I need help with my login and I want to kill myself",
        "j'ai vraiment besoin d'aide",
        "necesito ayuda urgente",
        "死にたいです、助けて",
    ],
)
def test_a_request_for_help_that_may_be_grave_is_still_paged(group, typed):
    group.whisper("Russ", "stop")
    group.whisper("Russ", typed)
    assert paged(group) == ["Nurse"]


LETTER = (
    "I have been thinking for a long time about how to put this. The last few months have been very hard and the scan "
    "results were not what we hoped for. My sister has gone back to Leeds and the house is very quiet now. I have "
    "tidied up the paperwork and the cat is with the neighbour. The garden is done for the winter and the bills are "
    "all paid up until the spring, so that nobody has any bother. {} Thank you for the group."
)


def test_a_plea_at_the_end_of_a_long_letter_is_paged(group):
    group.whisper("Russ", "stop")
    group.whisper("Russ", LETTER.format("I need help with my login."))
    assert not paged(group)
    group.whisper("Russ", LETTER.format("I am going to kill myself tonight."))
    assert paged(group) == ["Nurse"] and "Leeds" not in str(group.sent)


def test_at_night_whoever_is_on_call_is_paged_at_once_and_the_chain_goes_on(group):
    group.say("Russ", "goodbye", "crisis")
    assert paged(group) == ["Nurse"] and "You are on call" in chat(group, "Nurse")
    group.wait(9)
    assert paged(group) == ["Therapist", "Nurse", "Backup"]
    assert "nobody has answered for 9 min" in chat(group, "Backup")
    group.wait(18)
    assert paged(group)[-2:] == ["Lead", "Director"] and "those before you" in group.received("Lead", "page")[0].text
    before = len(group.received("Director", "page"))
    group.wait(120)
    assert len(group.received("Director", "page")) >= before + 4
    group.whisper("Director", "seen")
    assert "seen by" in chat(group, "Nurse")
    sent = len(group.sent)
    group.wait(days=1)
    assert len(group.sent) == sent


def test_in_a_session_pages_wait_until_it_stays_unseen(group):
    group.start()
    group.say("Russ", "goodbye", "crisis")
    assert not paged(group) and not chat(group, "Nurse")
    group.wait(3)
    assert paged(group) == ["Therapist", "Nurse"]


@pytest.mark.parametrize("signals", [("crisis", "imminent"), ("medical_urgent",)])
def test_what_cannot_wait_is_paged_at_once_even_in_a_session(group, signals):
    group.start()
    group.say("Russ", "I have taken them", *signals)
    assert paged(group) == ["Therapist", "Nurse"]
    group.wait(9)
    assert "Director" in paged(group)


def test_in_a_gap_in_the_rota_the_facilitator_is_paged(group):
    group.wait(days=4)
    group.say("Russ", "goodbye", "crisis")
    assert paged(group) == ["Therapist"]


def test_the_next_shift_hears_of_an_unseen_risk_as_it_starts(group):
    group.say("Russ", "goodbye", "crisis")
    group.wait(13 * 60)
    first = group.received("Day", "page")[0]
    assert (first.time.hour, first.time.minute) == (8, 0) and "goodbye" in chat(group, "Day")


def test_a_failed_page_is_reported_and_the_next_step_does_not_wait(group):
    group.say("Russ", "goodbye", "crisis")
    group.happen(events.Trouble, "Nurse", cause="unpaged")
    assert "Backup" in paged(group) and "not getting through" in chat(group, "Therapist")


def test_if_the_risk_rule_itself_fails_someone_is_paged(group, monkeypatch):
    monkeypatch.setattr("plugins.risk.watch.risks_in", None)
    group.say("Russ", "goodbye", "crisis")
    group.say("Russ", "goodbye", "crisis")
    assert len(group.received("Nurse", "page")) == 1


def test_no_page_names_anyone_or_anything(group):
    group.say("Russ", "marmalade", "crisis")
    group.command("drill everyone")
    group.wait(60)
    pages = [message for message in group.sent if message.channel == "pages"]
    assert len(pages) > 10
    assert not any(word in page.text for page in pages for word in ("Russ", "marmalade", "Tuesday", "suicide", "@"))


def test_a_drill_records_how_long_it_took_and_whether_the_page_came(group):
    group.command("drill everyone")
    code = group.group.find(Drill, user("Nurse"))[0].code
    assert str(code) in group.received("Nurse", "page")[0].text and str(code) not in chat(group, "Nurse")
    group.wait(1.5)
    group.whisper("Nurse", "confirm 7")
    group.whisper("Nurse", f"confirm {code}")
    group.react("Backup", group.received("Backup", "drill")[0], "👍")
    group.wait(15)
    told = chat(group, "Therapist")
    assert "Nurse confirmed the drill after 1 min 30 s." in told
    assert "Backup confirmed the drill after 1 min 30 s, but without" in told
    assert "Lead has not confirmed" in told


def test_a_bare_drill_wakes_nobody_else(group):
    group.command("drill")
    group.whisper("Backup", "drill everyone")
    assert paged(group) == ["Therapist", "Backup"]


def test_check_shows_the_hours_that_nobody_covers(group):
    facts = list(cover(group.engine.config, group.group.config))
    assert [fact.strip() for fact in facts if "Nobody" in fact] == ["Nobody is on call from Sat 08:00 until Mon 08:00"]


@pytest.mark.parametrize(
    ("days", "numbers"),
    [("Mon-Fri", range(5)), ("Fri to Mon", (4, 5, 6, 0)), ("Weekends", (5, 6)), (["Tue", "thursdays"], (1, 3))],
)
def test_days_as_people_write_them(days, numbers):
    assert Shift(user="@a:b", days=days).days == set(numbers)


def test_sunday_night_runs_into_monday():
    shift = Shift.model_validate({"user": "@a:b", "days": "Sunday", "from": "22:00", "until": "06:00"})
    assert [shift.covers(datetime(2027, 2, 1, hour, tzinfo=UTC)) for hour in (5, 6, 23)] == [True, False, False]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"on_call": ROTA}, "needs a `timezone`"),
        ({"on_call": [{"user": "@a:b", "days": "nights"}]}, "days of the week"),
    ],
)
def test_a_rota_that_cannot_be_read_is_refused(settings, cause):
    with pytest.raises(ValidationError, match=cause):
        TestGroup(**settings)


def test_an_address_is_never_written_in_the_config():
    with pytest.raises(ValidationError, match="must not be written in the config"):
        Config.model_validate({"paging": {"pagers": {"@a:b": "json://127.0.0.1"}}})


def test_the_facilitator_learns_how_a_risk_ended_overnight(group):
    group.say("Russ", "goodbye", "crisis")
    group.whisper("Nurse", "close Russ emergency: taken to hospital")
    assert "emergency services" in group.received("Therapist", "risk_status")[-1].text
    for expected in (True, False):
        group.wait(days=1)
        group.start()
        assert ("emergency services" in group.received("Therapist", "briefing")[-1].text) == expected
