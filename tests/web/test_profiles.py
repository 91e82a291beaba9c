"""What profiles and the group page hold, and the totals behind them."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.api.evidence import pieces
from bot.base.errors import InputError
from bot.domain.events import Deleted, Joined, Trouble
from bot.domain.records import Message, Observation, Session, Suggestion
from bot.language.reading import Reading
from bot.testing import user
from bot.web.report import write_report
from plugins.dashboard.digest import Digest, digests
from tests.web.site import evening, read


@pytest.fixture
def site(new_site):
    site = new_site(members={user("Ana"): {"age": 54, "cancer": "ovarian"}})
    evening(site)
    return site


def test_a_profile_holds_their_session_and_nothing_of_anyone_else(site):
    site.say("Ben", "my own secret")
    site.say("Ana", "> my own secret\nCY, thanks. I hurt all over, @ben:clinic.test", distress="low", concerns=["pain"])
    site.group.save(Observation(member=user("Ana"), title="Mood", value="flat, says Ben", quotes=("ben knows",)))
    for key, state in (("Sleeping well", "sent"), ("Never sent", "dropped")):
        site.group.save(Suggestion(member=user("Ana"), key=key, title=key, link="", concerns=("sleep",), state=state))
    site.command("end")
    profile = read(site, "profile", 1, "Ana")
    assert "Age 54 Cancer ovarian" in profile
    assert "Sleep 1 message fear The kettle is on. I lie awake dreading the scan, like [name] does." in profile
    assert "Catastrophizing 1 message" in profile
    assert re.search(r"😟 worried \d\d:\d\d high distress at its peak", profile)
    assert "Sleeping well" in profile and "Never sent" not in profile
    for text in (profile, read(site, "profile", None, "Ana"), read(site, "own-words", 1, "Ana")):
        assert "I hurt all over" in text
        assert not re.search(r"(?i)\b(ben|cy|secret|shifts)\b", text)
    assert "Occupation problem 1 message sadness I cannot manage my shifts" in read(site, "profile", 1, "Ben")


def test_the_depression_watch_marks_what_was_written_privately(site):
    site.whisper("Ana", "followup")
    site.say("Ana", "I hardly sleep.", "symptom_sleep")
    site.whisper("Ana", "I am no use to anyone.", "symptom_worth")
    site.command("end")
    site.wait(1)
    findings = read(site, "profile", 1, "Ana").split("Other findings")[1]
    assert "I am no use to anyone. private" in findings
    assert "I hardly sleep." in findings and findings.count("private") == 1
    mood = site.command("mood Ana")
    assert "no use to anyone.” (written privately to me)" in mood and mood.count("privately") == 1


def test_a_false_alarm_is_not_filed_as_a_risk(site):
    site.say("Cy", "This heat is killing me.", "crisis")
    assert "This heat is killing me. possible risk" in read(site, "profile", 1, "Cy")
    site.command("wrong", replying=site.alerts[-1])
    assert "marked wrong" in read(site, "profile", 1, "Cy")
    assert "This heat" not in read(site, "profile", 1, "Cy")


def test_the_programme_shows_attendance_and_who_answers_whom(site):
    site.wait(days=7)
    site.start()
    site.say("Ben", "Has anyone heard from Ana?")
    site.wait(days=7)
    evening(site)
    assert "Attended 2 of 3 Messages 4" in read(site, "profile", None, "Ana")
    assert "Sleep session 1 , session 3" in read(site, "profile", None, "Ana")
    group = read(site, "group", None)
    assert "Ana 44% 2 of 3 2 – 2 Ben 56% 3 of 3 2 1 2 Cy 0% 0 of 2 – –" in group
    assert "Ana 2 · Ben 3 · Cy · · Received 3 2 0" in group


def test_attendance_counts_from_joining_and_only_sessions_that_were_held(site):
    site.wait(days=7)
    site.start()
    site.command("end")
    site.wait(days=7)
    site.happen(Joined, "Dee")
    evening(site)
    site.say("Dee", "Hello, I am new.")
    site.command("end")
    attended = [
        re.search(r"Attended (\d of \d)", read(site, "profile", None, name))[1] for name in ("Ana", "Cy", "Dee")
    ]
    assert attended == ["2 of 2", "0 of 2", "1 of 1"]


def test_a_session_that_the_bot_heard_only_in_part_is_missed_by_nobody(site):
    site.wait(days=7)
    site.start()
    site.say("Ben", "Good evening.")
    site.happen(Trouble, cause="gap")
    site.command("end")
    assert "Attended 1 of 1" in read(site, "profile", None, "Ana")
    assert "Attended 2 of 2" in read(site, "profile", None, "Ben")


def test_a_former_cover_is_not_listed_as_a_member(new_site):
    site = new_site(covering=[{"user": user("Locum"), "from": "2020-01-01", "until": "2020-01-02"}])
    site.happen(Joined, "Locum")
    config = site.engine.config
    without = config.groups[0].model_copy(update={"covering": ()})
    site.engine.configure(config.model_copy(update={"groups": (without,)}), site.engine.plugins, site.now)
    assert "Locum" not in read(site, "timeline") + read(site, "group")


def test_suicidal_words_are_never_shown_as_joy_and_private_ones_are_marked(site):
    site.whisper("Cy", "I am at peace, it ends tonight.", "crisis", "joy")
    site.say("Cy", "So glad it is nearly over for good.", "crisis", "joy")
    profile = read(site, "profile", 1, "Cy")
    assert "it ends tonight. private possible risk" in profile and "joy 0.00" in profile
    assert "joy" not in read(site, "words", 1, "Cy")
    assert "private: the group has not seen this I am at peace" in read(site, "timeline")


def test_the_programme_reads_no_messages_of_ended_sessions_but_its_quotes(site, monkeypatch):
    site.command("end")
    loaded, parse = set(), Message.model_validate_json
    monkeypatch.setattr(Message, "model_validate_json", lambda data: loaded.add(parse(data).text) or parse(data))
    read(site, "profile", None, "Ana")
    read(site, "group", None)
    assert loaded == {"The kettle is on. I lie awake dreading the scan, like Ben does."}


def test_totals_follow_edits_and_deletions_after_the_session(site):
    risky = site.say("Cy", "I have a plan, and the pain is the reason.", "crisis", concerns=["pain"])
    edited = site.say("Ana", "Money is tight.", concerns=["finances"])
    site.wait(days=7)
    site.start()
    site.happen(Deleted, "Cy", target=risky)
    site.say("Ana", "Work is hard.", concerns=["work"], edits=edited)
    records = site.store.records
    fresh = digests(records.find("Tuesday", Session)[0], records.find("Tuesday", Message, session=1))
    assert records.find("Tuesday", Digest) == fresh
    assert {*fresh[0].topics} == {"sleep", "catastrophizing", "work"}
    assert "Pain" not in read(site, "profile", None, "Cy")


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(), st.dictionaries(st.sampled_from(["fear", "joy", "anger"]), st.tuples(*[st.integers(0, 30)] * 2)))
def test_highlighting_loses_no_words_and_marks_exactly_the_evidence(text, spans):
    evidence = {name: tuple(sorted(min(at, len(text)) for at in span)) for name, span in spans.items()}
    parts = pieces(Message(text=text, reading=Reading(signals=tuple(evidence), evidence=evidence)))
    assert "".join(part.text for part in parts) == text
    for name, (start, end) in evidence.items():
        assert "".join(part.text for part in parts if name in part.labels) == text[start:end]


def test_a_report_is_private_and_a_bad_path_is_explained(site, tmp_path):
    write_report(site, tmp_path / "report.html")
    assert (tmp_path / "report.html").stat().st_mode & 0o077 == 0
    with pytest.raises(InputError, match="No such file"):
        write_report(site, tmp_path / "missing" / "report.html")
