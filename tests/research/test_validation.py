import re
from datetime import date

import pytest

from bot.base.errors import InputError
from bot.domain.events import Trouble
from bot.research.validation import participation, questionnaires, small_cells
from bot.research.validation.imports import read_liwc, read_responses
from bot.testing import user


@pytest.fixture
def read(clinic, tmp_path):
    def read_file(text):
        (tmp_path / "scores.csv").write_text(text, encoding="utf-8")
        return read_responses([tmp_path / "scores.csv"], [clinic.cohort])

    return read_file


def items(prefix, answers, person="Ana"):
    header = ",".join(f"{prefix}{n}" for n in range(1, len(answers) + 1))
    return f"member,date,{header}\n{person},2027-02-02,{','.join(map(str, answers))}\n"


@pytest.mark.parametrize(
    ("text", "scores"),
    [
        # The example in Brooke (1996), which he scores 55.
        (items("sus_", [5, 4, 2, 1, 2, 3, 2, 4, 5, 2], "Therapist"), {"sus": 55}),
        (items("HADS ", [3, 1] * 7), {"hads_anxiety": 21, "hads_depression": 7}),
        (items("IES-R", [2] * 22), {"ies_r": 44}),
        (
            items("panas_", [5, 1, 5, 1, 5, 1, 1, 1, 5, 5, 1, 5, 1, 5, 1, 5, 5, 1, 5, 1]),
            {"panas_positive": 50, "panas_negative": 10},
        ),
        (items("bsi_", [1] * 18), {}),
    ],
)
def test_items_are_scored(read, text, scores):
    (response,), _ = read(text)
    assert response.scores == scores


def test_a_file_as_people_save_it_reads_like_a_clean_one(read):
    clean, _ = read(f"member,date,hads_depression,tfi\n{user('Ana')},2027-02-14,11,5.5\n")
    typed, _ = read("Spring study\n\nParticipant;Date;HADS-D;TFI total;IES-R\n;;;;\n ANA ;14/02/2027;11;5,5;n/a\n")
    assert typed == clean
    assert clean[0].day == date(2027, 2, 14)


def test_what_is_left_out_is_reported_by_line(read):
    found, notes = read("member,date,dt,hads_1,mood\nZed,2027-02-02,5\nAnna,2027-02-02,5\nBen,2027-02-02,,2,ok\n")
    assert not found
    assert [note.removeprefix("scores.csv: ") for note in notes] == [
        "left out for no consent to research: line 2.",
        "left out for nobody known by that name: line 3.",
        "left out for HADS anxiety with items missing: line 4.",
        "columns not used: mood.",
    ]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("Ana,2027-02-02,99", "line 2: hads_anxiety should be a number from 0 to 21"),
        ("Ana,2027-02-02,high", "line 2: hads_anxiety should be a number"),
        ("Ana,02/03/2027,4", "line 2: .*either number could be the day"),
        ("Ana,Feb 2,4", "line 2: needs a whole date"),
        ("Ana,2027-02,4", "line 2: needs a whole date"),
        ("Ana,Feb 2027,4", "line 2: needs a whole date"),
        ("Ana,,4", "line 2: needs a whole date"),
        ("Ana,2027-02-02,4\nana,2027-02-02,5", "line 3: gives a second, different"),
    ],
)
def test_bad_scores_are_refused(read, rows, cause):
    with pytest.raises(InputError, match=cause):
        read(f"member,date,hads_anxiety\n{rows}\n")


def test_liwc_files_of_both_editions(tmp_path):
    (tmp_path / "22.csv").write_text("ColumnID,Text,WC,i,emo_anx\nT1,words,9,11.1,0\n")
    (tmp_path / "15.csv").write_text("Source (A),WC,i,anx\nT1,9,11.1,0\n")
    assert read_liwc(tmp_path / "22.csv") == read_liwc(tmp_path / "15.csv") == {"t1": {"i": 11.1, "anxiety": 0}}


@pytest.fixture
def any_cell(monkeypatch):
    monkeypatch.setattr(small_cells, "SMALLEST", 1)


def test_no_figure_rests_on_one_person(clinic, read):
    clinic.start()
    names = ("Ana", "Ben", "Cy", "Dee", "Eve")
    for name in names:
        clinic.say(name, "I am so low.", distress="high")
    clinic.command("end")
    others = "".join(f"{name},2027-02-02,,,3\n" for name in names[1:])
    responses, _ = read(f"member,date,hads_d,sus,dt\nAna,2027-02-02,4,55,9\n{others}")
    paired = questionnaires.pair(responses, [clinic.cohort])
    criterion = questionnaires.criterion_section(paired)
    assert [row[1] for row in criterion.tables[0].rows] == ["withheld"] * 3 and not criterion.plots
    correlation = questionnaires.correlation_section(paired, {}, [clinic.cohort])
    assert set(correlation.tables[0].rows[0][2:]) == {"withheld"} and not correlation.plots
    assert set(questionnaires.experience_section(responses).tables[0].rows[0][2:]) == {"withheld"}


def test_checkins_are_compared_with_the_half_hour_before(clinic, any_cell):
    clinic.start()
    clinic.say("Ana", "I cannot bear it.", distress="high")
    clinic.say("Cy", "It is all too much.", distress="moderate")
    clinic.say("Zed", "Nor can I.", distress="high")
    clinic.wait(35)
    for name in ("Ben", "Cy"):
        clinic.say(name, "Nice weather.")
    clinic.say("Ana", "Still awful.", distress="moderate")
    clinic.wait(26)
    for name, feeling in {"Ana": 6, "Ben": 5, "Cy": 0, "Dee": 6, "Zed": 6}.items():
        clinic.vote(name, clinic.received(name, "checkin")[-1], feeling)
    section = participation.checkin_section([clinic.cohort])
    assert section.tables[0].rows == [("Low", 1, 1), ("Not low", 0, 1)]
    assert section.method.endswith(": 1.")


def test_dropout_is_missing_more_than_two_sessions_in_ten(clinic):
    for week in range(10):
        clinic.start()
        for name, missed in {"Ana": 0, "Ben": 2, "Cy": 3, "Dee": 0, "Eve": 10}.items():
            if week >= missed:
                clinic.say(name, "Hello.")
        clinic.command("end")
        clinic.wait(days=7)
    _, members, attendance, dropped, _ = participation.attendance_section([clinic.cohort], None).tables[0].rows[0]
    assert (members, attendance[:4], dropped) == (5, "0.70", 2)


def test_nobody_misses_a_session_that_the_bot_could_not_hear_them_in(clinic):
    def session(*speakers, cut_off=False):
        clinic.start()
        for name in speakers:
            clinic.say(name, "Hello.")
        if cut_off:
            clinic.happen(Trouble, cause="gap")
        clinic.command("end")
        clinic.wait(days=7)

    session("Ana", "Ben", "Cy")
    session()
    session("Ana", cut_off=True)
    clinic.whisper("Cy", "stop")
    session("Ana", "Cy")
    for typed in ("choices", "yes", "allow research"):
        clinic.whisper("Cy", typed)
    came = participation.attendance(clinic.cohort)
    assert came[user("Ana")] == {1: True, 4: True}
    assert came[user("Ben")] == {1: True, 4: False}
    assert came[user("Cy")] == {1: True}


def test_cut_offs_are_the_protocols_and_scores_meet_the_nearest_session(clinic, read, any_cell):
    for levels in (("high", "low"), ("low", "high")):
        clinic.start()
        for name, level in zip(("Ana", "Ben"), levels, strict=True):
            clinic.say(name, f"My distress is {level}.", distress=level)
        clinic.command("end")
        clinic.wait(days=7)
    responses, _ = read(
        "member,date,ies_r,hads_a,hads_d,bsi_t,dt\nAna,2027-02-01,25,11,11,61,4\nBen,2027-02-03,24,10,10,60,3\n"
        "Ana,2027-02-10,24,10,10,60,3\nAna,2027-06-01,88,21,21,80,10\n"
    )
    rows = questionnaires.criterion_section(questionnaires.pair(responses, [clinic.cohort])).tables[0].rows
    assert [row[1:4] for row in rows] == [("1 of 3", "1.00", "1.00")] * 6


def test_a_report_with_little_data_says_what_is_missing_and_names_nobody(clinic, command, tmp_path):
    clinic.say("Ana", "Something I told only this group.")
    code, _, _ = command("validate", clinic.path, "--out", tmp_path / "report.html", "--note", "<script>x</script>")
    page = (tmp_path / "report.html").read_text()
    assert code == 0
    assert page.count("Not measured.") == 9
    assert not re.search(r"\bAna\b|only this group|<script|\bnan\b", page)
    assert clinic.store.audit.entries()[-1].action == "made a validation report"


def test_traits_need_no_session_near_their_date(clinic, command, tmp_path):
    clinic.say("Ana", "Hello.")
    scores, report = tmp_path / "scores.csv", tmp_path / "report.html"
    scores.write_text("member,date,openness,dt\nAna,2020-02-20,3,\nBen,2020-02-20,3,5\n")
    assert command("validate", clinic.path, "--scores", scores, "--out", report)[0] == 0
    assert "within 14 days: 1." in report.read_text()
