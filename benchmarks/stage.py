"""Encrypted rooms on a throwaway Synapse, with people who write in them and bots that run as their own processes."""

import asyncio
import os
import secrets
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Iterable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, closing
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import unquote

import nio
import yaml

from benchmarks.measures import COMMAND
from bot.demo.homeserver import Homeserver, free_port
from bot.demo.people import ENCRYPTION, Person, Received, checked, until
from bot.domain import events
from bot.domain.records import Message
from bot.engine.loading import load_config
from bot.store import Store

PATIENCE = 300


async def few_at_a_time(jobs: Iterable[Awaitable]) -> list:
    limit = asyncio.Semaphore(4)

    async def run(job: Awaitable) -> object:
        async with limit:
            return await job

    return await asyncio.gather(*map(run, jobs))


@dataclass
class Bot:
    path: Path
    config: dict
    process: subprocess.Popen

    @cached_property
    def store(self) -> Store:
        return Store.open(load_config(self.path))

    @property
    def names(self) -> list[str]:
        return [group["name"] for group in self.config["groups"]]

    def messages(self) -> list[Message]:
        return self.store.records.find(self.names, Message)

    def cpu_seconds(self) -> float:
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

    async def rests(self) -> None:
        """Waits until it has gone a second with next to nothing to do."""
        while self.process.poll() is None:
            before = self.cpu_seconds()
            await asyncio.sleep(1)
            if self.cpu_seconds() - before < 0.06:
                return
        raise RuntimeError((self.path.parent / "log").read_text())

    async def start_sessions(self) -> None:
        usual = {"time": datetime.now(UTC), "command": "start"}
        self.store.inbox.accept(
            events.Instructed(id=group["name"], group=group["name"], sender=group["facilitators"][0], **usual)
            for group in self.config["groups"]
        )
        await self.finishes()

    async def finishes(self) -> None:
        await self.rests()
        while self.store.inbox.pending() or self.store.outbox.queued(self.names):
            await self.rests()


class Stage:
    """Each facilitator's rooms share a team of writers. Facilitators are only in their private chats."""

    def __init__(self, homeserver: Homeserver, folder: Path) -> None:
        self.homeserver, self.folder = homeserver, folder
        self.teams: list[list[Person]] = []
        self.facilitators: list[Person] = []
        self.rooms: list[str] = []
        self._arrived: dict[str, float] = {}
        self._sent: dict[str, float] = {}

    @property
    def writers(self) -> list[Person]:
        return [person for team in self.teams for person in team]

    def team(self, room: str) -> list[Person]:
        return self.teams[self.rooms.index(room) % len(self.teams)]

    async def build(self, rooms: int, writers: Sequence[str], facilitators: int) -> None:
        for _ in range(facilitators):
            self.teams.append([await Person.create(self.homeserver, name) for name in writers])
            await self.stop_listening()
        self.facilitators = [await Person.create(self.homeserver, f"Therapist {n}") for n in range(facilitators)]
        for person in self.facilitators:
            person.on_message = self._note_arrival
        hosts = islice(cycle(team[0].client for team in self.teams), rooms)
        options = {"preset": nio.RoomPreset.public_chat, "initial_state": [ENCRYPTION]}
        made = await few_at_a_time(host.room_create(**options) for host in hosts)
        self.rooms = [checked(room).room_id for room in made]
        await few_at_a_time(person.client.join(room) for room in self.rooms for person in self.team(room)[1:])

    async def stop_listening(self) -> None:
        """Writers only write. If each also synced every room, the run would measure the homeserver."""
        await asyncio.gather(*(person.close() for person in self.teams[-1]))

    async def refresh(self) -> None:
        for person in self.writers:
            checked(await person.client.sync(0, {"room": {"timeline": {"limit": 1}}}))

    def _note_arrival(self, message: Received) -> None:
        """The alert and the forwarded message both end up naming the event."""
        for part in unquote(message.text).split("$")[1:]:
            self._arrived.setdefault(f"${part[:43]}", message.arrived)

    async def say(self, writer: int, room: str, text: str) -> str:
        began = time.perf_counter()
        event = await self.team(room)[writer].say(room, text)
        self._sent[event] = began
        return event

    async def delay(self, event: str, seconds: float = 60) -> float:
        """Milliseconds from the start of a member's send until a facilitator had decrypted word of it."""
        return 1000 * (await until(lambda: self._arrived.get(event), "an alert", seconds) - self._sent[event])

    @asynccontextmanager
    async def bot(self, rooms: Sequence[str], *, peer: bool = False, **settings: object) -> AsyncIterator[Bot]:
        """A new account in these rooms, running the real bot or the peer, with every key already exchanged."""
        name, password = f"bot.{secrets.token_hex(3)}", secrets.token_hex()
        user = self.homeserver.register(name, password)
        async with AsyncExitStack() as stack:
            client = nio.AsyncClient(self.homeserver.url, user, config=nio.AsyncClientConfig(encryption_enabled=False))
            stack.push_async_callback(client.close)
            checked(await client.login(password))
            await few_at_a_time(map(client.join, rooms))
            await client.logout()
            leaders = [self.facilitators[n % len(self.facilitators)].user for n in range(len(rooms))]
            groups = [
                {"name": f"Group {n}", "room": room, "facilitators": [leaders[n]], "consent": "enrolment"}
                for n, room in enumerate(rooms)
            ]
            config = {"homeserver": self.homeserver.url, "user": user, "password": {"file": "password"}, "region": "CA"}
            config |= {"rate_limit": "off", "web": {"port": free_port()}, "groups": groups, **settings}
            (folder := self.folder / name).mkdir()
            (folder / "password").write_text(password)
            (path := folder / "config.yaml").write_text(yaml.safe_dump(config))
            command = [sys.executable, Path(__file__).with_name("forwarder.py")] if peer else [COMMAND, "run"]
            log = stack.enter_context((folder / "log").open("w"))
            bot = Bot(path, config, stack.enter_context(subprocess.Popen([*command, path], stderr=log)))
            stack.callback(bot.process.kill)
            led = [person for person in self.facilitators if person.user in leaders]
            await until(lambda: all(person.chats_with(user) for person in led), "the bot's chats", PATIENCE)
            await bot.rests()
            if not peer:
                stack.enter_context(closing(bot.store))
                await bot.start_sessions()
            await self.refresh()
            await few_at_a_time(self.say(n, room, "Hello") for room in rooms for n in range(len(self.teams[0])))
            await (bot.rests() if peer else bot.finishes())
            yield bot


@asynccontextmanager
async def open_stage(rooms: int, writers: Sequence[str], facilitators: int = 1) -> AsyncIterator[Stage]:
    with TemporaryDirectory() as folder, Homeserver(Path(folder, "synapse")) as homeserver:
        stage = Stage(homeserver, Path(folder))
        try:
            await stage.build(rooms, writers, facilitators)
            yield stage
        finally:
            await asyncio.gather(*(person.close() for person in (*stage.writers, *stage.facilitators)))
