"""Which resources are chosen for a member."""

import pytest

from bot.domain.records import Suggestion
from bot.testing import FACILITATOR, TestGroup, user
from tests.plugins.resource_scenes import got, meet, proposals, proposed


def test_a_resource_is_never_repeated_and_nothing_is_sent_once_they_run_out():
    group = TestGroup("Ana")
    for _ in range(8):
        meet(group, Ana="pain").wait(days=7)
    links = [each.link for each in group.group.history(Suggestion)]
    assert 1 < len(links) == len(set(links)) == len(got(group, "Ana")) < 8


def test_a_member_who_has_written_nothing_new_is_sent_nothing_new():
    group = meet(TestGroup("Ana", "Ben"), Ana="anxiety")
    group.wait(days=7)
    meet(group, Ben="work").wait(30)
    assert got(group, "Ana") == ["anxiety"]


def test_advice_to_someone_else_is_not_a_concern():
    group = TestGroup("Ana", "Ben")
    group.start()
    for n in range(6):
        group.say("Ana", f"Try ginger tea, Ben ({n})", "support", concerns=["nausea"])
    group.say("Ben", "Thanks, I am sick all day too", "support", "disclosure", concerns=["nausea"])
    group.command("end")
    assert list(proposed(group)) == [user("Ben")]


@pytest.mark.parametrize(("distress", "wanted"), [("none", ["sleep"]), ("high", ["sleep", "pain"])])
def test_one_mention_earns_a_second_resource_only_in_distress(distress, wanted):
    group = TestGroup("Ana")
    group.say(
        "Ana", "the pain in my back has been there every day since the last cycle", concerns=["pain"], distress=distress
    )
    assert proposed(meet(group, Ana="sleep"))[user("Ana")] == wanted


def test_the_more_intense_and_the_more_recent_concern_comes_first():
    group = TestGroup("Ana", "Ben")
    group.say("Ben", "I am going to lose my job", concerns=["work"], distress="high")
    group.wait(days=6)
    group.start()
    group.say("Ana", "I am going to lose my job", concerns=["work"])
    group.say(
        "Ana",
        "the pain in my back has been there every day since the last cycle",
        concerns=["pain"],
        distress="moderate",
    )
    group.say("Ben", "I lie awake night after night", concerns=["sleep"])
    group.command("end")
    assert list(proposed(group).values()) == [["pain"], ["sleep"]]


def test_a_members_own_profile_steers_the_choice_and_can_be_removed():
    group = TestGroup("Ana")
    group.whisper("Ana", "About me: I'm a carer, 61 years old, bowel cancer; Australia, likes cats")
    assert "caregiver; age 61; bowel cancer; living in Australia" in group.sent[-1].text
    assert "likes cats" in group.sent[-1].text
    meet(group, Ana="fatigue").wait(30)
    assert "Caring for yourself" in group.received("Ana", "resources")[0].text
    group.whisper("Ana", "about me clear")
    assert not group.group.profile(user("Ana")).model_dump(exclude_none=True)
    assert "bowel" not in str(group.store.records.everything(group.group.name, user("Ana"))["suggestion"])


def test_a_sentence_that_starts_like_a_profile_is_read_for_risk():
    group = TestGroup("Ana")
    group.whisper("Ana", "about me ending it all tonight", "crisis")
    assert group.alerts and not group.received("Ana", "reply")


def test_the_clinics_own_catalogue_can_change_or_break_while_the_bot_runs(tmp_path):
    file, header = tmp_path / "ours.csv", "title,link,description,concerns,reviewed\n"
    file.write_text(f"{header}Sleep clinic,604 555 0100,Our own.,sleep,2027-01-01\nJobs,www.x.test/j,Ours.,work,\n")
    group = TestGroup("Ana", plugins={"resources": {"catalogue": file}})
    meet(group, Ana="sleep work")
    file.write_text(f"{header}Sleep clinic,604 555 0100,Our own.,sleep,2027-01-01\n")
    group.wait(days=7)
    assert "Call 604 555 0100" in group.received("Ana", "resources")[0].text and got(group, "Ana") == ["sleep"]
    assert "no longer in the catalogue" in group.received(FACILITATOR, "resources_held")[0].text
    file.unlink()
    meet(group, Ana="sleep")
    assert "ours.csv" in group.received(FACILITATOR, "catalogue")[0].text


def test_a_passing_remark_on_a_sensitive_subject_is_not_proposed():
    group = TestGroup("Alf")
    group.start()
    group.say("Alf", "Jean and I could not have children", concerns=["fertility"], scores={"fertility": 0.8})
    group.command("end")
    assert not proposals(group)


def sent_to(group, name):
    return "\n".join(each.text for each in group.received(name, "resources"))


def test_each_member_is_sent_their_own_language_or_nothing():
    languages = {user("Ben"): {"language": "English"}, user("Cleo"): {"language": "Japanese"}}
    group = TestGroup("Ana", "Ben", "Cleo", language="fr", region="CA-QC", members=languages)
    meet(group, Ana="anxiety neuropathy", Ben="anxiety", Cleo="anxiety").wait(30)
    assert got(group, "Ana") == ["anxiety"] and "Fondation québécoise du cancer" in sent_to(group, "Ana")
    assert "cancer.ca/en/" in sent_to(group, "Ben") and not got(group, "Cleo")


def test_a_proposal_does_not_outlast_a_change_of_language():
    group = meet(TestGroup("Ana"), Ana="sleep")
    group.whisper("Ana", "language French")
    group.wait(30)
    [note] = group.received(FACILITATOR, "resources_held")
    assert not got(group, "Ana") and "not in the language" in note.text


def test_a_number_that_is_listed_in_two_languages_is_described_in_the_members_own():
    group = TestGroup("Ana", "Ben", region="US", members={user("Ana"): {"language": "es"}})
    for _ in range(2):
        meet(group, Ana="transport", Ben="transport").wait(days=7)
    assert all("1-800-227-2345" in sent_to(group, name) for name in ("Ana", "Ben"))
    assert "Línea de información" in sent_to(group, "Ana") and "Línea" not in sent_to(group, "Ben")
