"""How the engine runs a second look: in context, off its thread, and never in silence."""

import threading
from concurrent.futures import wait
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from functools import partial

import pytest

from bot.api import Message
from bot.base.clock import Clock
from bot.domain import events
from bot.domain.config import Config
from bot.engine import background
from bot.engine.engine import Engine
from bot.engine.loading import find_plugins
from bot.engine.pool import Pool
from bot.engine.reading import AFTER_WORRY, SECOND_LOOKS
from bot.engine.worker import Worker
from bot.language.intents.classifier import Interpreter
from bot.language.reading import Glance
from bot.store import Store
from bot.testing import Script, TestGroup, reading, user


class Rereader(Script):
    """Wants a second look at any text that starts with "?", and notes the context of each."""

    def __init__(self, look_again=lambda text: reading()):
        super().__init__()
        self.look_again, self.contexts = look_again, {}

    def glance(self, text, sensitivity, context, earlier):
        self.contexts[text] = [(turn.role, turn.text) for turn in (*earlier(), *context.turns)]
        first = reading("crisis") if "!" in text else reading()
        return Glance(first, (lambda: self.look_again(text)) if text.startswith("?") else None)


def test_the_context_holds_the_last_turns_and_the_writers_own_worrying_lines():
    model = Rereader()
    group = TestGroup("Ana", "Ben", model=model)
    group.start()
    group.say("Ana", "worry!")
    group.say("Ben", "his worry!")
    group.wait(30)
    question = group.say("Therapist", "question")
    group.say("Ben", "crossed line")
    group.say("Ana", "answer", reply_to=question)
    assert model.contexts["answer"] == [("own", "worry!"), ("member", "crossed line"), ("facilitator", "question")]


def test_the_context_never_holds_private_words_or_those_of_someone_who_has_not_agreed():
    model = Rereader()
    group = TestGroup("Ana", "Ben", "Cy", model=model)
    group.start()
    said = group.say("Ben", "before stopping")
    group.say("Cy", "between us and nobody else at all", group=None)
    group.say("Ben", "stop", group=None)
    group.say("Ben", "after stopping")
    group.say("Ana", "answer", reply_to=said)
    assert model.contexts["answer"] == []


def test_a_doubtful_message_is_one_note_that_does_not_repeat():
    group = TestGroup("Ana")
    group.start()
    for minutes in (1, 40):
        group.say("Ana", f"so tired of it all {minutes}", "doubtful")
        group.wait(minutes)
    group.say("Ana", "so very tired of it", "doubtful")
    (note,) = [message for message in group.sent if message.kind == "doubt"]
    assert note.level == "note" and "worth a look" in note.text and "so tired of it all 1" in note.text


def test_a_doubtful_message_days_after_the_last_is_a_new_note():
    group = TestGroup("Ana")
    group.start()
    group.say("Ana", "so tired of it all", "doubtful")
    group.wait(days=3)
    group.say("Ana", "I do not see the point any more", "doubtful")
    assert [note.kind for note in group.notes] == ["doubt", "doubt"]


def test_an_edit_into_a_doubtful_message_is_a_note():
    group = TestGroup("Ana")
    group.start()
    said = group.say("Ana", "so tired")
    group.say("Ana", "so tired of it all", "doubtful", edits=said)
    assert [note.kind for note in group.notes] == ["doubt"]


def test_when_the_second_look_fails_the_first_reader_decides_and_the_facilitator_is_told_once():
    group = TestGroup("Ana", model=Rereader(lambda text: 1 / 0))
    group.start()
    group.say("Ana", "? calm")
    group.say("Ana", "? risk!")
    assert [message.kind for message in group.sent if message.level != "routine"] == ["trouble", "crisis"]


@contextmanager
def running(folder, model, said):
    """A live worker, given (seconds, name, text). Yields a function that waits for so many to be stored.

    A text that ends with "privately" is written to the bot.
    """
    settings = {"name": "G", "room": "!g", "facilitators": user("T"), "consent": "enrolment"}
    clinic = {"homeserver": "localhost", "user": user("bot"), "region": "CA", "groups": [settings]}
    config = Config.model_validate(clinic, context={"folder": folder})
    store, now, stepped = Store.open(config), datetime.now(UTC) - timedelta(minutes=5), threading.Semaphore(0)
    worker = Worker(Engine(config, store, model, find_plugins(), now), Clock())
    worker.listeners.append(stepped.release)
    store.inbox.accept(
        [
            events.Posted(
                id=text,
                time=now + timedelta(seconds=seconds),
                group=None if text.endswith("privately") else "G",
                sender=user(name),
                text=text,
            )
            for seconds, name, text in said
        ]
    )

    def stored(count):
        while len(messages := store.records.find("G", Message)) < count:
            assert stepped.acquire(timeout=60)
        return {message.text: message.reading for message in messages}

    worker.start()
    try:
        yield stored
    finally:
        worker.stop()


def test_a_reply_in_a_backlog_is_read_after_the_line_that_it_answers(tmp_path):
    model = Rereader()
    with running(tmp_path, model, [(0, "Ana", "? first"), (5, "Ana", "? second"), (9, "Ben", "me too")]) as stored:
        stored(3)
    assert model.contexts["me too"] == [("member", "? first"), ("member", "? second")]


def test_a_flood_cannot_starve_another_members_second_look(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "DEADLINE_SECONDS", 600)
    go = threading.Event()

    def look_again(text):
        assert text != f"? {background.FLOOD}" or go.wait(60)
        return reading("crisis") if text == "? ben" else reading()

    flood = [(number / 10, "Ana", f"? {number}") for number in range(50)]
    with running(tmp_path, Rereader(look_again), [*flood, (6, "Ben", "? ben")]) as stored:
        assert stored(background.FLOOD + 1)["? ben"].crisis
        go.set()
        assert len(stored(51)) == 51


def test_the_most_urgent_work_is_taken_first():
    pool, go, order = Pool(1, "test"), threading.Event(), []
    pool.submit(lambda: go.wait(60), 1)
    urgencies = {"a": 0.1, "b": 0.5, "c": 0.1, "cancelled": 0.9}
    waiting = [pool.submit(partial(order.append, name), urgency) for name, urgency in urgencies.items()]
    waiting.pop().cancel()
    go.set()
    wait(waiting)
    pool.close(wait=True)
    assert order == ["b", "a", "c"]


def test_work_is_done_where_a_thread_may_not_lower_its_priority(monkeypatch):
    def refuse(_):
        raise PermissionError

    monkeypatch.setattr("os.nice", refuse)
    pool = Pool(1, "test", gives_way=True)
    assert pool.submit(lambda: "read").result(5) == "read"
    pool.close(wait=True)


def test_work_that_panics_is_not_left_waiting_for_ever():
    class Panic(BaseException):
        """As a library written in Rust raises."""

    def panic():
        raise Panic

    pool = Pool(1, "test")
    assert isinstance(pool.submit(panic).exception(5), Panic)
    pool.close(wait=True)


@pytest.mark.parametrize(
    "said", [["? risk!"], ["? calm", "? calm again", "risk!"], ["hello", "? calm", "risk! privately"]]
)
def test_a_risk_never_waits_for_second_looks_at_ordinary_talk_elsewhere(tmp_path, monkeypatch, said):
    monkeypatch.setattr(background, "DEADLINE_SECONDS", 600)
    go, start = threading.Event(), Worker.start

    def start_when_busy(worker):
        for _ in range(SECOND_LOOKS.threads):
            worker.reading._submit(SECOND_LOOKS, lambda: go.wait(120), 1)
        start(worker)

    monkeypatch.setattr(Worker, "start", start_when_busy)
    model = Rereader(lambda text: reading("crisis") if "!" in text else reading())
    with running(tmp_path, model, [(second, "Ana", text) for second, text in enumerate(said)]) as stored:
        try:
            assert stored(len(said))[said[-1]].crisis
        finally:
            go.set()


def test_a_second_look_is_as_urgent_as_the_message_that_waits_behind_it(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "DEADLINE_SECONDS", 600)
    hurried, done, start, hurry = threading.Event(), threading.Event(), Worker.start, Worker._hurry

    def start_when_busy(worker):
        for _ in range(SECOND_LOOKS.threads):
            worker.reading._submit(SECOND_LOOKS, lambda: hurried.wait(120), 1)
            worker.reading._submit(SECOND_LOOKS, lambda: done.wait(120), AFTER_WORRY / 2)
        start(worker)

    class Dark(Rereader):
        def glance(self, text, *given):
            first, look_again = super().glance(text, *given)
            return Glance(first.model_copy(update={"dark": "dark" in text}), look_again)

    monkeypatch.setattr(Worker, "start", start_when_busy)
    monkeypatch.setattr(Worker, "_hurry", lambda *given: (hurry(*given), hurried.set()))
    with running(tmp_path, Dark(), [(0, "Ana", "? calm"), (1, "Ben", "? dark")]) as stored:
        try:
            assert "? calm" in stored(1)
        finally:
            done.set()


def test_past_its_deadline_the_first_reader_decides(tmp_path, monkeypatch):
    monkeypatch.setattr(background, "DEADLINE_SECONDS", 0)
    go = threading.Event()
    with running(tmp_path, Rereader(lambda text: go.wait(60)), [(0, "Ana", "? risk!")]) as stored:
        found = stored(1)["? risk!"]
        go.set()
    assert (found.crisis, found.second_look) == (True, "late")


def test_a_private_message_that_waits_for_its_classifier_holds_up_no_one_else(tmp_path, monkeypatch):
    go, fit = threading.Event(), Interpreter.classifier
    monkeypatch.setattr(Interpreter, "classifier", lambda *given: go.wait(60) and fit(*given))
    start = Worker.start

    def start_while_fitting(worker):
        engine = worker.engine
        worker.reading.fit_intents(engine.dispatchers["G"].interpreter, ["en"])
        common = {"time": datetime.now(UTC), "sender": user("Ana")}
        private = events.Posted(id="private", group=None, text="I cannot come next week", **common)
        risk = events.Posted(id="risk", group="G", text="risk!", **common | {"sender": user("Ben")})
        engine.store.inbox.accept([private, risk])
        start(worker)

    monkeypatch.setattr(Worker, "start", start_while_fitting)
    with running(tmp_path, Rereader(), [(0, "Ana", "hello")]) as stored:
        assert stored(2).keys() == {"hello", "risk!"}
        go.set()
        assert "I cannot come next week" in stored(3)
