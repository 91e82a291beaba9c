"""What keeps the engine quick at scale must not change what it decides."""

import random
import subprocess
import sys
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import sqlalchemy

from bot.api import Climate, Interval, Message, Plugin, Standing, Startup, on
from bot.base.clock import Clock
from bot.domain import events
from bot.domain.config import Config
from bot.domain.records import Note
from bot.engine import worker
from bot.engine.engine import Engine
from bot.engine.loading import find_plugins
from bot.engine.reading import LONG_MESSAGES
from bot.store import Store
from bot.store.cipher import Cipher
from bot.store.database import Database
from bot.store.state import State
from bot.testing import Script, TestGroup, reading, user
from tests.host.test_engine import Slow
from tests.web.site import until


@pytest.mark.parametrize("seed", range(5))
def test_messages_read_the_same_from_memory_and_from_the_store(seed):
    chance, scene = random.Random(seed), TestGroup("Ann", "Bob")
    group, said = scene.group, {}
    scene.start()
    for n in range(80):
        scene.wait(chance.random())
        name, earlier = chance.choice(("Ann", "Bob")), chance.choice([*said, None])
        signals = chance.choice(((), (), ("crisis",)))
        if earlier and n % 7 == 0:
            scene.delete(said.pop(earlier), earlier)
        elif earlier and n % 5 == 0:
            scene.say(said[earlier], f"edit {n}", *signals, edits=earlier)
        else:
            late = timedelta(minutes=chance.choice((0, 0, 3, 15)))
            said[scene.say(name, f"message {n}", *signals, time=scene.now - late)] = name
        stored = sorted(scene.store.records.find(group.name, Message), key=lambda each: each.time)
        since = scene.now - timedelta(minutes=chance.uniform(0, 25))
        assert group.find(Message) == stored
        assert group.recent(Message, since) == [each for each in stored if each.time >= since]
        assert group.find(Message, user(name)) == [each for each in stored if each.member == user(name)]
        own = group.newest_messages(since, user(name))
        assert list(group.worrying_messages(since, user(name))) == [each for each in own if each.worrying]
        assert group.message(earlier) == next((each for each in stored if each.key == earlier), None)
    assert all(each.time >= stored[-1].time - timedelta(minutes=10) for each in group._cache.messages()._latest)


@pytest.mark.parametrize("seed", range(3))
def test_correcting_the_last_minutes_gives_the_same_scores_as_correcting_the_session(seed):
    chance, scene, said = random.Random(seed), TestGroup("Ann", "Bob", "Cy"), []
    group = scene.group

    def scores():
        kinds = (Standing, Interval, Climate)
        return {(kind, found.member, found.key): found.model_dump() for kind in kinds for found in group.find(kind)}

    scene.start()
    for n in range(90):
        scene.wait(0.1 + chance.random())
        name, level = chance.choice(("Ann", "Ann", "Bob", "Cy")), chance.choice(("none", "low", "high"))
        signals = chance.choice(((), (), ("support",), ("stepping_away",)))
        if n % 7 == 6:
            scene.delete(*said.pop(chance.choice((-1, -1, -3))))
        elif n % 9 == 8:
            scene.say(said[-1][0], f"edit {n}", *signals, distress=level, edits=said[-1][1])
        else:
            said.append((name, scene.say(name, f"message {n}", *signals, distress=level)))
        if n % 15 == 14:
            kept = scores()
            scene.engine.step(scene.engine.dispatchers.values(), scene.now, lambda: group.correct(1))
            assert scores() == kept


def test_a_message_that_is_read_late_does_not_hide_a_question_about_suicide():
    group = TestGroup("Ann", "Bob")
    group.start()
    group.wait(30)
    group.say("Therapist", "Ann, are you thinking of ending your life?", "suicide_question")
    group.say("Bob", "an essay from a while ago", time=group.now - timedelta(minutes=15))
    group.say("Ann", "yes", "affirmation")
    assert len(group.alerts) == 1


def test_a_deletion_takes_what_came_from_the_message_out_of_memory():
    group = TestGroup("Ann")
    group.start()
    said = group.say("Ann", "apple", distress="high")
    assert group.group.find(Note)
    group.delete("Ann", said)
    assert not group.group.find(Note) and not group.group.find(Message)


def test_only_a_repeatable_transaction_skips_the_wait_for_the_disk(tmp_path):
    db = Database(sqlalchemy.URL.create("sqlite", database=str(tmp_path / "db")), Cipher("key"))

    def waits():
        return db.rows(sqlalchemy.text("PRAGMA synchronous")) == [(2,)]

    with db.transaction(repeatable=True):
        assert not waits()
    assert waits()
    with pytest.raises(ZeroDivisionError), db.transaction(repeatable=True):
        State(db, "space").put("key", 1)
        _ = 1 / 0
    assert waits() and State(db, "space").get("key") is None
    db.engine.dispose()


@pytest.fixture
def working(tmp_path):
    """Makes a worker for some groups, called G0, G1 and so on, and stops it afterwards."""

    def make(groups, reader, **extra):
        usual = {"facilitators": user("T"), "consent": "enrolment"}
        listed = [{"name": f"G{n}", "room": f"!{n}", **usual} for n in range(groups)]
        account = {"homeserver": "localhost", "user": user("bot"), "region": "CA"}
        config = Config.model_validate({**account, "groups": listed}, context={"folder": tmp_path})
        engine = Engine(config, Store.open(config), reader, find_plugins() | extra, datetime.now(UTC))
        made.append(worker.Worker(engine, Clock()))
        made[-1].caught_up = True
        return made[-1]

    made = []
    yield make
    made[0].stop()


def posted(group, name, text):
    return events.Posted(id=text[:20], time=datetime.now(UTC), group=group, sender=user(name), text=text)


def test_an_alert_waits_for_its_own_groups_timers_and_for_no_others(working):
    order, script = [], Script()
    script.readings["goodbye"] = reading("crisis")

    class Busy(Plugin):
        @on(Startup)
        def begin(self, _):
            self.at(self.group.now, self.work)

        def work(self, _):
            order.append(self.group.name)
            if len(order) == 1:
                running.engine.store.inbox.accept([posted("G8", "Ann", "goodbye")])
                running.wake()

        @on(Message)
        def heard(self, message):
            order.append(message.text)

    running = working(10, script, busy=Busy)
    running.start()
    until(lambda: len(order) == 11)
    assert order[:3] == ["G0", "G8", "goodbye"]


def test_facilitators_hear_of_a_flood_while_it_is_still_being_read(working, monkeypatch):
    monkeypatch.setattr("bot.engine.reading.LONG_MESSAGES", replace(LONG_MESSAGES, most_waiting=2))
    running = working(1, model := Slow())
    store = running.engine.store
    store.inbox.accept(posted("G0", "Ann", f"{n} " * 2000) for n in range(3))
    running.start()
    try:
        until(lambda: any("more long messages" in each.text for each in store.outbox.queued(["G0"])))
    finally:
        model.go.set()
    until(lambda: len(store.records.find("G0", Message)) == 2)


@pytest.mark.skipif(sys.platform != "linux", reason="The caps are Linux's")
def test_the_parsers_stay_within_their_caps_on_hostile_input():
    root = Path(__file__).parents[2]
    done = subprocess.run([sys.executable, "-m", "benchmarks.fuzz", "20"], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0 and "100 commands" in done.stdout, done.stderr
