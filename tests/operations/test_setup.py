"""From an empty homeserver and a roster to a delivered alert, with nothing but `setup` and `run`."""

import asyncio
import re
import secrets
import subprocess
import sys
from contextlib import AsyncExitStack, contextmanager
from pathlib import Path

import pytest

from bot.demo.homeserver import Homeserver, free_port
from bot.demo.people import Person, checked, until
from bot.domain.records import Contact
from bot.engine.loading import load_config
from bot.operations.site import open_site
from tests.operations.terminal import command

RISK = "I am going to kill myself tonight"
USUAL = ("--region", "Ontario", "--confirm-crisis-lines", "--yes")


def setup(folder, *words, code=0, typed=None):
    outcome = command("setup", folder / "config.yaml", *words, typed=typed)
    assert outcome.code == code, outcome.text
    return outcome.text


def file(folder, name, text):
    (folder / name).write_text(text)
    return folder / name


def new_account(server, admin=False):
    """With a token, which registering gives even where passwords are off."""
    password = secrets.token_hex()
    return server._register(f"user{secrets.token_hex(3)}", password, "", admin) | {"password": password}


def sheet(folder, given_name):
    [path] = folder.glob(f"sheets/*/{given_name}*.html")
    return path.read_text()


def on_sheet(text, field):
    return re.search(f'id="{field}">(.*?)<', text)[1]


@contextmanager
def running(folder):
    with (folder / "config.yaml").open("a") as config:
        config.write(f"web: {{port: {free_port()}}}\n")
    with subprocess.Popen([Path(sys.executable).with_name("cofacilitator"), "run"], cwd=folder) as bot:
        try:
            yield
        finally:
            bot.terminate()


async def a_risk_reaches_the_facilitator(folder, facilitator, member):
    config = load_config(folder / "config.yaml")
    room = config.groups[0].room
    await until(lambda: room in member.client.rooms and room in facilitator.client.rooms, "them to join")
    with running(folder):
        question = await member.expect("yes")
        assert (config.name or "") in question.text
        heard = len(member.received)
        await member.say(question.room, "yes")
        await member.expect(after=heard)
        await member.say(room, RISK)
        alert = await facilitator.expect("🔴")
    assert alert.encrypted and alert.room != room and RISK in alert.text


@pytest.fixture
async def people():
    async with AsyncExitStack() as stack:
        yield lambda person: stack.push_async_callback(person.close) and person


async def test_from_an_empty_synapse_to_an_alert(tmp_path, people):
    roster = file(tmp_path, "roster.csv", "Name;Language\nAna Silva;\nLéo <b>Roy</b>;French\n")
    with Homeserver(tmp_path / "synapse", limited=True) as server:
        admin = new_account(server, admin=True)
        answers = (
            *(server.url, admin["user_id"], admin["password"], roster, "Tuesday", "Maria Lopez", "Sam", "Tuesday"),
            *("fortnight", "2 Feb 2027", "7", "7pm", "America/Toronto", "Ontario", "", "Lakeside", "yes", "yes"),
        )
        printed = await asyncio.to_thread(setup, tmp_path, typed="".join(f"{answer}\n" for answer in answers))
        assert "which is end-to-end encrypted" in printed and "not ready until the doctor passes" in printed
        config = load_config(tmp_path / "config.yaml")
        assert (config.rate_limit, config.groups[0].schedule.every, len(config.groups[0].backup)) == (None, 2, 1)
        assert server.admin("GET", f"/v1/users/{config.user}/override_ratelimit")["messages_per_second"] == 0

        leo = sheet(tmp_path, "leo")
        assert 'lang="fr"' in leo and "988" in leo and "<svg" in leo and "<b>Roy" not in leo and "<table" in leo
        assert all(path.stat().st_mode & 0o077 == 0 for path in (*tmp_path.glob("sheets/*/*"), tmp_path / "password"))
        maria, ana = [
            await people(
                Person(server, f"@{on_sheet(text, 'username')}:clinic.test", on_sheet(text, "password"), "")
            ).sign_in()
            for text in (sheet(tmp_path, "maria"), sheet(tmp_path, "ana"))
        ]
        await a_risk_reaches_the_facilitator(tmp_path, maria, ana)

        room = config.groups[0].room
        assert "M_FORBIDDEN" in str(await ana.client.room_invite(room, admin["user_id"]))
        assert "M_FORBIDDEN" in str(await ana.client.room_put_state(room, "m.room.join_rules", {"join_rule": "public"}))
        history = await ana.client.room_get_state_event(room, "m.room.history_visibility")
        assert history.content == {"history_visibility": "joined"}
        checked(await maria.client.room_kick(room, config.user))


async def test_with_passwords_disabled(tmp_path, people):
    with Homeserver(tmp_path / "synapse", password_config={"enabled": False}) as server:
        bot, maria, ana = (new_account(server) for _ in range(3))
        roster = file(tmp_path, "roster.csv", f"name,Matrix ID\nAna,{ana['user_id']}\nBen,not.yet\n")
        flags = ("--homeserver", server.url, "--token-file", file(tmp_path, "bot.txt", bot["access_token"]))
        flags += ("--group", "Tuesday", "--roster", roster, "--facilitator", maria["user_id"], "--no-backup", *USUAL)
        assert "@not.yet:clinic.test has no account" in await asyncio.to_thread(setup, tmp_path, *flags)
        assert 'id="password"' not in sheet(tmp_path, ana["user_id"][1:11])
        signed_in = []
        for account in (maria, ana):
            person = people(Person(server, account["user_id"], "", ""))
            person.client.restore_login(account["user_id"], account["device_id"], account["access_token"])
            signed_in.append(await person.listen())
        await a_risk_reaches_the_facilitator(tmp_path, *signed_in)


@pytest.fixture
def flags(homeserver, tmp_path, monkeypatch):
    monkeypatch.setattr("bot.commands.setup.doctor", lambda *_, **__: None)
    token = file(tmp_path, "admin.txt", new_account(homeserver, admin=True)["access_token"])
    return ("--homeserver", homeserver.url, "--admin-token-file", token, "--user", f"bot{secrets.token_hex(3)}", *USUAL)


def state_of(homeserver, folder):
    rooms = [
        homeserver.admin("GET", f"/v1/rooms/{group.room}/state") for group in load_config(folder / "config.yaml").groups
    ]
    events = sorted(event["event_id"] for room in rooms for event in room["state"])
    return events, {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_again_it_changes_nothing_and_then_it_only_adds(homeserver, tmp_path, flags):
    roster = file(tmp_path, "roster.csv", "name,group\nAna,Tuesday\nBen,Tuesday\nMaria,Tuesday\nCy,Friday\n")
    tuesday = (*flags, "--roster", roster, "--group", "Tuesday", "--facilitator", "Maria", "--backup", "Sam")
    tuesday += ("--weekday", "Tue", "--time", "7pm", "--timezone", "America/Toronto")
    setup(tmp_path, *tuesday)
    path = tmp_path / "config.yaml"
    path.write_text(
        path.read_text().replace("groups:", "# Ask Priya before changing.\ngroups:  # Ours") + "# The end\n"
    )
    before = state_of(homeserver, tmp_path)
    assert "set up already" in setup(tmp_path, *tuesday)
    assert state_of(homeserver, tmp_path) == before
    assert "another backup" in setup(tmp_path, *tuesday, "--backup", "Lee", code=2)

    [group] = load_config(path).groups
    ben = list(group.members)[1]
    token = homeserver.admin("POST", f"/v1/users/{ben}/login", {})["access_token"]
    homeserver.call("POST", f"/_matrix/client/v3/rooms/{group.room}/leave", {}, token)
    roster.write_text(roster.read_text() + "Dee,tuesday\n")
    printed = setup(tmp_path, *tuesday)
    assert re.findall(r"invite (\w+),", printed) == ["Dee"] and "Ben has left" in printed
    setup(tmp_path, *flags, "--roster", roster, "--group", "Friday", "--facilitator", "maria", "--backup", "Sam")
    first, second = load_config(path).groups
    assert [[member.name for member in group.members.values()] for group in (first, second)] == [
        ["Ana", "Ben", "Dee"],
        ["Cy"],
    ]
    assert (first.facilitators, first.backup) == (second.facilitators, second.backup) and first.room != second.room
    lines = iter(path.read_text().splitlines())
    assert all(line in lines for line in before[1][path].decode().splitlines())


@pytest.mark.parametrize(
    ("roster", "without", "more", "cause"),
    [
        ("name\nAna\nana\n", "", ("--no-backup",), "line 3: lists the same person as line 2"),
        ("name,username\nAna,ana@mail.example\n", "", ("--no-backup",), "line 2: 'ana@mail.example' is an e-mail"),
        ("name,group\nAna,Friday\n", "", ("--no-backup",), "has nobody in “Tuesday”"),
        ("name\nAna\n", "", (), "--backup is needed"),
        ("name\nAna\n", "--confirm-crisis-lines", ("--no-backup",), "988.* Check it"),
        ("name\nAna\n", "", ("--no-backup", "--region", "NZ"), "No crisis line is known for NZ"),
        ("name\nAna\n", "", ("--no-backup", "--weekday", "Tue"), "--time is needed"),
    ],
)
def test_a_mistake_is_named_before_anything_is_made(homeserver, tmp_path, flags, roster, without, more, cause):
    words = [word for word in flags if word != without]
    words += ("--roster", file(tmp_path, "roster.csv", roster), "--group", "Tuesday", "--facilitator", "Maria", *more)
    assert re.search(cause, setup(tmp_path, *words, code=2))
    assert {path.name for path in tmp_path.iterdir()} == {"roster.csv", "admin.txt"}
    assert not homeserver.admin("GET", f"/v2/users?name={flags[5]}")["users"]


def test_a_run_that_is_cut_short_can_be_finished(homeserver, tmp_path, flags, monkeypatch):
    roster = file(tmp_path, "roster.csv", "name,phone\nAna,555 0100\nBen,\n")
    words = (*flags, "--roster", roster, "--group", "Tuesday", "--facilitator", "Maria", "--no-backup")
    words += ("--region", "NZ", "--crisis-line", "call or text 1737")
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr("bot.operations.setup.invite", lambda *_: 1 / 0)
        setup(tmp_path, *words)
    password = on_sheet(sheet(tmp_path, "maria"), "password")
    assert re.findall(r"(?i)invite (\w+),", setup(tmp_path, *words)) == ["Maria", "Ana", "Ben"]
    assert on_sheet(sheet(tmp_path, "maria"), "password") == password and "call or text 1737" in sheet(tmp_path, "ben")
    with open_site(tmp_path / "config.yaml") as site:
        assert [contact.entries for contact in site.store.records.find("Tuesday", Contact)] == [{"phone": "555 0100"}]
    assert "555 0100" not in (tmp_path / "config.yaml").read_text()


async def test_someone_already_in_a_hand_made_room_gets_no_second_account(open_clinic, flags):
    clinic = await open_clinic("Ana")
    roster = file(clinic.folder, "roster.csv", "name\nAna\n")
    printed = await asyncio.to_thread(setup, clinic.folder, *flags[:4], "--roster", roster, "--yes", code=2)
    assert f"line 2: Ana may be in the room already, as {clinic['Ana'].user}" in printed


def test_a_mistyped_roster_is_asked_for_again_and_a_withdrawal_on_it_is_not_invited(tmp_path, flags):
    roster = file(tmp_path, "roster.csv", "name,notes\nAna,lung\nBen,withdrew - do not contact\n")
    words = [word for word in flags if word != "--yes"]
    words += ("--clinic", "Riverside", "--group", "Tuesday", "--facilitator", "Maria", "--no-backup")
    words += ("--weekday", "Tue", "--time", "7pm", "--timezone", "UTC", "--language", "English")
    printed = setup(tmp_path, *words, typed=f"rooster.csv\n{roster}\n" + "\n" * 6 + "yes\n")
    assert re.findall(r"(\w+) is not invited: line 3", printed) == ["Ben"]
    assert printed.count("Ben") == 1 and "@ben" not in printed
    written = (tmp_path / "config.yaml").read_text()
    assert "Ana" in written and "Ben" not in written
