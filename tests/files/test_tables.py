import json
import random
import subprocess
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from openpyxl import Workbook

from bot.base.errors import InputError
from bot.files.spreadsheets import read_texts
from bot.files.transcripts import Turn, read_transcripts
from bot.matrix.exports import read_export

WEEKS = sorted((Path(__file__).parents[2] / "bot" / "demo").glob("week?.csv"))
TURNS = [
    Turn(datetime(2027, 2, 16, 19, 0, tzinfo=UTC), "Zoë", "Hello, all"),
    Turn(datetime(2027, 2, 16, 19, 5, tzinfo=UTC), "Bob", "two\nlines"),
]
CLEAN = 'time,speaker,text\n2027-02-16T19:00Z,Zoë,"Hello, all"\n2027-02-16T19:05Z,Bob,"two\nlines"\n'


def read_transcript(path):
    return [turn for week in read_transcripts([path], formats=[read_export]).weeks for turn in week]


def event(turn, **content):
    stamp = int(turn.time.timestamp() * 1000)
    return {"type": "m.room.message", "sender": f"@{turn.speaker}:x", "origin_server_ts": stamp, "content": content}


ELEMENT = {
    "room_name": "Tuesday",
    "messages": [
        *(
            {"type": "m.room.member", "state_key": f"@{t.speaker}:x", "content": {"displayname": t.speaker}}
            for t in TURNS
        ),
        event(TURNS[0], msgtype="m.text", body="Hello, all"),
        event(TURNS[1], msgtype="m.text", body="> <@Zoë:x> Hello, all\n\ntwo\nlines", **{"m.relates_to": {}}),
    ],
}
SAME = {
    "clean.csv": CLEAN,
    "notes.csv": CLEAN.replace("text", "text,notes").replace('all"', 'all", warm'),
    "excel.csv": '\ufeffWeek 3;;\r\n;;\r\nTime;Name;Message\r\n16.02.2027 19:00;Zoë;Hello, all\r\n'
    ';;\r\n16.02.2027 19:05;Bob;"two\r\nlines"\r\n',
    "us.tsv": 'Date\tTime\tSpeaker\tText\n2/16/27\t7:00 PM\tZoë\tHello, all\n2/16/27\t7:05 PM\tBob\t"two\nlines"\n',
    "newest-first.csv": 'text, speaker, time\n"two\nlines", Bob, 16 Feb 2027 20:05 GMT+1\n'
    '"Hello, all", Zoë, 16 Feb 2027 20:00 GMT+1\n',
    "lines.jsonl": "\n\n".join(json.dumps({"time": str(t.time), "Speaker": t.speaker, "text": t.text}) for t in TURNS),
    "array.json": json.dumps([{"time": str(t.time), "name": t.speaker, "text": t.text} for t in TURNS], indent=2),
    "element.json": json.dumps(ELEMENT, indent=2),
    "element.txt": "Tue, Feb 16, 2027, 18:59:00 - Bob joined the room\nTue, Feb 16, 2027, 19:00:00 - Zoë: Hello, all\n"
    'Tue, Feb 16, 2027, 19:05:00 - Bob: <@zoe:x "Hello, all"> two\nlines\n',
}  # fmt: skip


@pytest.mark.parametrize("name", SAME)
def test_files_as_people_bring_them(tmp_path, name):
    (tmp_path / name).write_bytes(SAME[name].encode())
    assert read_transcript(tmp_path / name) == TURNS


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in (
        ["Week 3"],
        [],
        ["Time", "Speaker", "Text"],
        *([t.time.replace(tzinfo=None), t.speaker, t.text] for t in TURNS),
    ):
        book.active.append(row)
    book.save(tmp_path / "week.xlsx")
    assert read_transcript(tmp_path / "week.xlsx") == TURNS


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (b"time,speaker,text\n02/03/2027 19:00,A,hi\n", "line 2: in 02/03/2027, either number could be the day"),
        (b"time,speaker,text\n19:00,A,hi\nsoon,A,hi\n", "line 3: 'soon' is not a time"),
        (b"time,speaker,text\n19:00,A,hi, all\n", "line 2: has more cells"),
        (b"time,speaker,text,notes\n19:00,A,Honestly, I give up\n", "line 2: has text that runs on"),
        (b'time,speaker,text\n19:00,A,"hi\n19:01,B,lost\n', "line 2: has a stray or unclosed quotation mark"),
        (b"time,speaker,text\n19:00,,hi\n", "line 2: the speaker is missing"),
        (b"time,speaker,text\n19:00,Zo\xeb,hi\n", "line 2: is not UTF-8"),
        (b"when,text\n19:00,hi\n", "needs a header row"),
        (b"time,speaker,text\n", "has no messages"),
        (b'{"time": "19:00", "speaker": "A", "text": "hi"}\n{"time"\n', "line 2: is not valid JSON"),
    ],
)
def test_what_cannot_be_read_is_named(tmp_path, content, expected):
    (tmp_path / "week.csv").write_bytes(content)
    with pytest.raises(InputError, match=expected):
        read_transcript(tmp_path / "week.csv")


@pytest.mark.parametrize("times", [("23:59", "00:01"), ("12:59", "1:01"), ("11:59 pm", "12:01 am")])
def test_times_of_day_run_past_midnight_and_noon(tmp_path, times):
    (tmp_path / "week.csv").write_text("time,speaker,text\n{},A,first\n{},A,second\n".format(*times))
    first, second = read_transcript(tmp_path / "week.csv")
    assert (first.text, (second.time - first.time).seconds) == ("first", 120)


def test_plain_lines_keep_their_commas_and_quotes(tmp_path):
    lines = ['"well, no', "text", "b; c"]
    (tmp_path / "messages.txt").write_text("\n\n".join(lines))
    assert read_texts(tmp_path / "messages.txt") == lines


def test_a_damaged_transcript_never_crashes(tmp_path):
    chance, refused = random.Random(1), 0
    for _ in range(1500):
        name = chance.choice(list(SAME))
        content, at = SAME[name], chance.randrange(len(SAME[name]))
        junk = chance.choice(('"', ",", "\n", "\0", "{", "9" * 30, "\r", "-", "", "\\ud800", "null", "+99:99"))
        (tmp_path / name).write_bytes((content[:at] + junk + content[at + chance.randrange(4) :]).encode())
        try:
            read_transcript(tmp_path / name)
        except InputError:
            refused += 1
    assert 0 < refused < 1500


def replay(*arguments):
    command = [Path(sys.executable).with_name("cofacilitator"), "replay", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_replay_takes_several_weeks_and_keeps_the_contract():
    result = replay(*WEEKS[::-1], "--facilitator", "therapist", "--json")
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.returncode == 0
    assert all({"time", "to", "level", "kind", "member", "text"} <= set(line) for line in lines)
    assert [line["time"] for line in lines] == sorted(line["time"] for line in lines)
    assert [line["time"][:10] for line in lines if line["kind"] == "summary"] == [
        "2027-02-02",
        "2027-02-09",
        "2027-02-16",
    ]
    assert {(line["kind"], line["member"]) for line in lines if line["to"] == "group"} == {("checkin", None)}
    assert "week1.csv: read as a table. 166 messages from" in result.stderr
    assert all(line["concerns"] for line in lines if line["kind"] == "resources")


def test_a_short_session_has_no_checkin_after_its_end(tmp_path):
    path = tmp_path / "short.csv"
    path.write_text("time,speaker,text\n2027-02-02 18:00,Maria,Hello\n2027-02-02 18:40,Ana,See you next week\n")
    result = replay(path, "--facilitator", "Maria", "--json", "--length", "45")
    times = [line["time"][11:16] for line in map(json.loads, result.stdout.splitlines()) if line["to"] == "group"]
    assert times == ["18:30"]


def test_replay_names_the_speakers_when_the_facilitator_is_not_one():
    result = replay(WEEKS[0], "--facilitator", "Maria")
    assert (result.returncode, result.stdout) == (2, "") and "Therapist" in result.stderr
