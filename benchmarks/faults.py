"""Kills the real bot at random while people write, then counts what was unread, lost or sent twice.

python -m benchmarks.faults --kills 100 --restarts 3 --backlog 300
"""

import argparse
import asyncio
import json
import multiprocessing
import random
import re
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stderr, suppress
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import Any
from unittest.mock import patch

from benchmarks.mishaps import back_up, federating, lose_keys, reopen_channel, restore, survive_bad_keys
from bot.commands.run import run
from bot.demo.clinic import Clinic
from bot.demo.homeserver import Homeserver
from bot.demo.people import Person, until
from bot.domain.records import Message
from bot.engine.loading import load_config
from bot.language.intents.classifier import Interpreter
from bot.store import Store

LOCAL, REMOTE = ("Ana", "Ben"), ("Cleo", "Dev")
MEMBERS = (*LOCAL, *REMOTE)
CATCH_UP = 10
"""How many earlier events a homeserver fetches unasked, when another catches up with it."""
ALERT_EVERY = 4
NEW_KEY_CHANCE = 0.3
LONGEST_LIFE = 1.5
"""Seconds from one of the moments in `live` to a kill."""
DRAIN_EVERY = 25
PATIENCE = 600
# The risk rule merges a member's alerts and repeats them. This one sends exactly one for each marked message.
TALLY = """
from bot.api import Message, Plugin, on


class Tally(Plugin):
    @on(Message)
    def alert(self, message):
        if message.text.endswith("!"):
            self.group.tell_facilitators("tally", f"Tally: {message.text}", level="urgent", member=message.member)
"""


# Each life is a new process, forked from one that has imported the libraries and opened nothing.
PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["bot.service.service", "bot.demo.clinic", "alembic.command", "typer"])


def run_bot(config: Path, log: Path) -> None:
    """Nobody here sends a command, so it skips the seconds that it takes to learn them at each start."""
    with log.open("a", buffering=1) as output, redirect_stderr(output), patch.object(Interpreter, "prepare"):
        run(config)


class FaultRun:
    def __init__(self, clinic: Clinic, remote: Homeserver, seed: int) -> None:
        self.clinic = clinic
        self.remote = remote
        self.random = random.Random(seed)
        self.written: dict[str, str] = {}
        self.quiet = asyncio.Lock()
        """Held while nobody is writing."""
        self.faults: Counter[str] = Counter()
        self.process: BaseProcess | None = None
        self.log = clinic.folder / "bot.log"
        self.log.touch()

    async def write(self, *, marked: bool = False, writers: Sequence[str] = MEMBERS) -> str:
        person, number = self.clinic[self.random.choice(writers)], len(self.written)
        text = f"This is message number {number} of the evening" + ("!" if marked or number % ALERT_EVERY == 0 else ".")
        if self.random.random() < NEW_KEY_CHANCE:
            person.client.invalidate_outbound_session(self.clinic.room)
        self.written[await person.say(self.clinic.room, text)] = text
        return text

    async def keep_writing(self) -> None:
        while True:
            async with self.quiet:
                await self.write()
            await asyncio.sleep(self.random.expovariate(3))

    async def keep_in_touch(self) -> None:
        """As apps and homeservers do, only sooner: reopens a broken channel, and wakes a link that has failed."""
        clinic = self.clinic
        while True:
            await asyncio.sleep(2)
            if self.unreadable:
                await reopen_channel(clinic.facilitator, clinic.bot)
            for typing in (True, False):
                await asyncio.gather(*(clinic[name].client.room_typing(clinic.room, typing) for name in ("Ana", "Dev")))

    async def start(self) -> None:
        self.process = PROCESSES.Process(target=run_bot, args=(self.clinic.path, self.log), daemon=True)
        await asyncio.to_thread(self.process.start)

    async def logs(self, words: str, before: int) -> None:
        await until(lambda: words in self.log.read_text()[before:], lambda: self.log.read_text()[-2000:], PATIENCE)

    async def live(self) -> None:
        """Starts the bot, and waits until it is loading, catching up, or sending alerts."""
        logged, alerts, moment = len(self.log.read_text()), self.alerts.total(), self.random.random()
        await self.start()
        if moment > 0.1:
            await self.logs("Serving", logged)
        if moment > 0.5:
            await until(lambda: self.alerts.total() > alerts, "an alert", PATIENCE)

    async def kill(self) -> None:
        if self.process:
            if not self.process.is_alive():
                self.faults["unprompted exits"] += 1
            self.process.kill()
            await asyncio.to_thread(self.process.join)
        self.process = None

    async def drain(self) -> None:
        """Everyone writes once more: while a message waits for its second look, other people's can overtake it."""
        last = {f"Tally: {await self.write(marked=True, writers=[name])}" for name in (*REMOTE, *LOCAL)}
        await until(lambda: last <= self.alerts.keys(), last, PATIENCE)

    async def restart_homeserver(self) -> None:
        """The remote members write on. Their own homeserver restarts too, and so never sends most of that."""
        async with self.quiet:
            self.clinic.homeserver.stop()
            for _ in range(2 * CATCH_UP):
                await self.write(writers=REMOTE)
            self.remote.stop()
            await asyncio.gather(*(asyncio.to_thread(server.start) for server in (self.clinic.homeserver, self.remote)))
        self.faults["homeserver restarts"] += 1

    async def restore_homeserver(self) -> None:
        """It loses messages that the bot has read, and the bot is down while the first new ones are written."""
        clinic = self.clinic
        async with self.quiet:
            await self.drain()
            backup = back_up(clinic.homeserver)
            for _ in range(CATCH_UP):
                await self.write()
            await self.drain()
            await self.kill()
            await restore(clinic.homeserver, backup, [clinic[name] for name in ("Therapist", *LOCAL)])
            for _ in range(CATCH_UP):
                await self.write()
        await self.start()
        self.faults["homeserver restores"] += 1

    async def revoke(self) -> None:
        """Signs the bot out. Nobody writes meanwhile: clients rightly encrypt nothing for a device that is gone."""
        clinic, path = self.clinic, f"/v2/users/{self.clinic.bot}/devices"
        async with self.quiet:
            await self.drain()
            [device] = (await asyncio.to_thread(clinic.homeserver.admin, "GET", path))["devices"]
            logged = len(self.log.read_text())
            await asyncio.to_thread(clinic.homeserver.admin, "DELETE", f"{path}/{device['device_id']}")
            await self.logs("Published", logged)
            await asyncio.gather(*(person.catch_up() for person in clinic.people.values()))
        self.faults["revoked tokens"] += 1

    async def run(self, kills: int, restarts: int, restores: int, losses: int, revocations: int, backlog: int) -> None:
        await self.start()
        for name in MEMBERS:
            await until(partial(self.clinic[name].chats_with, self.clinic.bot), f"the bot to greet {name}")
            await self.clinic[name].catch_up()
        counts = (restarts, restores, losses, revocations)
        restart_at, restore_at, lose_at, revoke_at = (self.random.sample(range(kills), count) for count in counts)
        in_touch = asyncio.create_task(self.keep_in_touch())
        writing = asyncio.create_task(self.keep_writing())
        try:
            for n in range(kills):
                if n in revoke_at:
                    await self.revoke()
                if n in restore_at:
                    await self.restore_homeserver()
                if n in lose_at:
                    lose_keys(self.clinic.facilitator)
                    self.faults["lost keys"] += 1
                await asyncio.sleep(self.random.uniform(0, LONGEST_LIFE))
                if n in restart_at:
                    await self.restart_homeserver()
                    await asyncio.sleep(self.random.uniform(0, LONGEST_LIFE))
                await self.kill()
                self.faults["kills"] += 1
                if n == kills // 2:
                    async with self.quiet:
                        for _ in range(backlog):
                            await self.write()
                await self.live()
                if n % DRAIN_EVERY == DRAIN_EVERY - 1:  # Or on a slow machine, later kills would all hit a backlog.
                    async with self.quiet:
                        await self.drain()
                print(f"{n + 1} of {kills} kills, {len(self.written)} messages", end="\r", file=sys.stderr)
            async with self.quiet:
                if writing.done():
                    writing.result()
                writing.cancel()
            with suppress(TimeoutError):
                await self.drain()
                await until(lambda: not self.expected - self.alerts, seconds=60)
        finally:
            writing.cancel()
            in_touch.cancel()
            await self.kill()

    @property
    def expected(self) -> Counter[str]:
        return Counter(f"Tally: {text}" for text in self.written.values() if text.endswith("!"))

    @property
    def alerts(self) -> Counter[str]:
        return Counter(each.text for each in self.clinic.private("Therapist") if each.text.startswith("Tally"))

    @property
    def unreadable(self) -> int:
        """The bot's messages that the facilitator has no key for."""
        return sum(event.sender == self.clinic.bot for event in self.clinic.facilitator.undecrypted)

    def count(self) -> dict[str, Any]:
        store = Store.open(load_config(self.clinic.path))
        read = {message.key: message.text for message in store.records.find("Tuesday", Message)}
        store.close()
        return {
            **self.faults,
            "messages": len(self.written),
            "alerts": self.expected.total(),
            "unread": sum(read.get(event) != text for event, text in self.written.items()),
            "alerts lost": (self.expected - self.alerts).total(),
            "alerts sent twice": (self.alerts - self.expected).total(),
            "undecryptable for the facilitator": self.unreadable,
            "errors logged": len(re.findall(" ERROR ", self.log.read_text())),
        }


async def fault_run(folder: Path, seed: int, **faults: int) -> dict[str, Any]:
    """The keywords are those of `FaultRun.run`."""
    # Tokens also expire all through the run, and syncs are cached as on a real homeserver.
    with federating(folder / "synapse", refreshable_access_token_lifetime="10s", caches={}) as (homeserver, remote):
        async with Clinic(homeserver, folder / "clinic") as clinic:
            await clinic.open(*LOCAL, settings={"plugin_folder": "plugins"})
            for name in REMOTE:
                clinic.people[name] = await Person.create(remote, name)
                await clinic.facilitator.invite(clinic.room, clinic[name].user)
            for person in clinic.people.values():
                survive_bad_keys(person)
            (clinic.folder / "plugins").mkdir()
            (clinic.folder / "plugins" / "tally.py").write_text(TALLY)
            trial = FaultRun(clinic, remote, seed)
            await trial.run(**faults)
            return trial.count()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in {
        "kills": 200,
        "restarts": 5,
        "restores": 2,
        "losses": 5,
        "revocations": 2,
        "backlog": 500,
        "seed": 1,
    }.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    parser.add_argument("--keep", type=Path, help="a new folder in which to leave the data and the logs")
    options = vars(parser.parse_args())
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        result = asyncio.run(fault_run(options.pop("keep") or Path(folder), **options))
    print(json.dumps({**result, "minutes": round((time.monotonic() - started) / 60, 1)}, indent=2))
    sys.exit(any(result[count] for count in ("unread", "alerts lost", "alerts sent twice")))


if __name__ == "__main__":
    main()
