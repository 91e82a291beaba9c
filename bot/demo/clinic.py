"""A group on a throwaway homeserver: its people, its room, a config, and the real bot on a clock that can skip."""

import asyncio
import secrets
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Self

import yaml

from bot.api.group import Group
from bot.base.clock import Clock
from bot.demo.homeserver import Homeserver
from bot.demo.people import Person, Received, until
from bot.language.reading import Reader
from bot.service.service import Service


@dataclass(frozen=True)
class SkippingClock(Clock):
    skips: list[tuple[datetime, timedelta]] = field(default_factory=list)

    def at(self, wall: datetime) -> datetime:
        return super().at(wall) + sum((length for when, length in self.skips if when <= wall), timedelta())

    def skip_to(self, time: datetime) -> None:
        self.skips.append((datetime.now(UTC), max(time - self.now(), timedelta())))


class Clinic:
    """`open` makes the people and the room, and `start` runs the bot. Without a `reader`, it uses the real model."""

    service: Service
    facilitator: Person
    room: str

    def __init__(self, homeserver: Homeserver, folder: Path, reader: Reader | None = None, speed: float = 1) -> None:
        self.homeserver = homeserver
        self.folder = folder
        self.path = folder / "config.yaml"
        self.reader = reader
        self.clock = SkippingClock(speed)
        self.people: dict[str, Person] = {}
        self.config: dict[str, Any] = {}
        self.bot = ""
        self.running = False
        self.plain_ids = False
        """Whether a person's id is just their name, which suits a homeserver that no other clinic shares."""

    def __getitem__(self, name: str) -> Person:
        return self.people[name]

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()
        await asyncio.gather(*(person.close() for person in self.people.values()))

    async def person(self, name: str) -> Person:
        """Someone with an account, who is in no room yet."""
        username = name.lower() if self.plain_ids and name.isascii() and name.isalpha() else None
        self.people[name] = await Person.create(self.homeserver, name, username)
        return self.people[name]

    async def open(
        self,
        *members: str,
        facilitator: str = "Therapist",
        backup: str | None = None,
        encrypted: bool = True,
        room_name: str = "Tuesday group",
        settings: dict[str, Any] | None = None,
        **group: Any,
    ) -> None:
        """Other keywords are the group's settings, and `settings` the clinic's. Consent defaults to enrolment."""
        password = secrets.token_urlsafe()
        self.folder.mkdir(parents=True, exist_ok=True)
        (self.folder / "password").write_text(password)
        username = f"cofacilitator.{secrets.token_hex(3)}"
        self.bot = await asyncio.to_thread(self.homeserver.register, username, password, "Cofacilitator")
        for name in (facilitator, *members, *([backup] if backup else ())):
            await self.person(name)
        self.facilitator = self[facilitator]
        self.room = await self.facilitator.create_room(encrypted=encrypted, name=room_name)
        for user in (self.bot, *(self[name].user for name in members)):
            await self.facilitator.invite(self.room, user)
        await self._people_catch_up()
        usual = {"name": "Tuesday", "room": self.room, "facilitators": [self.facilitator.user], "consent": "enrolment"}
        self.config = {
            "homeserver": self.homeserver.url,
            "user": self.bot,
            "password": {"file": "password"},
            "region": "CA",
            "web": {"port": 0},
            **({} if self.homeserver.limited else {"rate_limit": "off"}),
            "groups": [usual | ({"backup": [self[backup].user]} if backup else {}) | group],
            **(settings or {}),
        }
        self.write_config()

    async def add_on_call(self, name: str, **shift: str) -> None:
        """Someone who is on call at every hour, unless `shift` says otherwise."""
        person = await self.person(name)
        self.config["groups"][0].setdefault("on_call", []).append({"user": person.user, **shift})
        self.write_config()

    def set_pagers(self, addresses: dict[str, str], heartbeat: str = "") -> None:
        """An Apprise address for each of these people."""
        for name, address in (addresses | {"heartbeat": heartbeat}).items():
            (self.folder / f"{name}.address").write_text(address)
        self.config["paging"] = {
            "pagers": {self[name].user: {"file": f"{name}.address"} for name in addresses},
            "heartbeat": {"file": "heartbeat.address"} if heartbeat else None,
        }
        self.write_config()

    def write_config(self) -> None:
        """Saves `config`. A running bot picks it up."""
        self.path.write_text(yaml.safe_dump(self.config, allow_unicode=True), "utf-8")

    async def start(self, *, settle: bool = True) -> None:
        self.service = Service(self.path, self.clock, self.reader)
        await self.service.start()
        self.running = True
        if settle:
            await self.settle()

    async def stop(self) -> None:
        if self.running:
            self.running = False
            await self.service.stop()

    @property
    def group(self) -> Group:
        return next(iter(self.service.engine.groups.values()))

    def chat(self, name: str) -> str:
        """Someone's newest private chat with the bot."""
        return self[name].chats_with(self.bot, besides=self.room)[-1]

    def private(self, name: str) -> list[Received]:
        """What someone decrypted from the bot, outside the group's room."""
        return [message for message in self[name].messages(sender=self.bot) if message.room != self.room]

    async def say(self, name: str, text: str) -> str:
        """Someone writes in the group's room."""
        return await self[name].say(self.room, text)

    async def whisper(self, name: str, text: str) -> str:
        """Someone writes to the bot. Returns what it sent them for it."""
        before = len(self.private(name))
        await self[name].say(self.chat(name), text)
        await self.settle()
        return "\n".join(message.text for message in self.private(name)[before:])

    async def skip(self, minutes: float) -> None:
        """Lets time pass at once. Each timer fires when due, and what it sends arrives, before the next."""
        await self.settle()
        end, service = self.clock.now() + timedelta(minutes=minutes), self.service
        while self.clock.now() < end:
            self.clock.skip_to(min(end, service.engine.next_due))
            await self.bot_finishes()
        await self.settle()

    async def settle(self) -> None:
        """Waits until the bot has dealt with all that has happened, and everyone has what it could send."""
        matrix = self.service.matrix
        while True:
            done = matrix.sender.done, matrix.errands.finished
            await self._bot_hears()
            await self.bot_finishes()
            await self._people_catch_up()
            if (matrix.sender.done, matrix.errands.finished) == done:
                return

    async def _bot_hears(self) -> None:
        matrix = self.service.matrix
        await until(self._connected, "the bot to connect")
        await until(lambda: not matrix.errands.busy, "the bot's errands")
        # The sync under way may have begun too early, so wait for the next. A note to itself ends each.
        wanted = matrix.sync.rounds + 2
        while (rounds := matrix.sync.rounds) < wanted or not self.service.worker.caught_up:
            note: dict[str, Any] = {"messages": {self.bot: {"*": {"wake": True}}}}
            await matrix.connection.put("sendToDevice", "test.clinic.wake", secrets.token_hex(), body=note)
            await until(lambda: matrix.sync.rounds > rounds, "the bot to sync")

    def _connected(self) -> bool:
        self.service.check()
        return self.service.worker.caught_up

    def _turned_since(self, time: datetime) -> bool:
        self.service.worker.wake()
        return self.service.worker.last_turn >= time

    async def bot_finishes(self) -> None:
        service, now = self.service, self.clock.now()
        service.worker.wake()
        await until(lambda: not service.store.inbox.pending() and service.engine.next_due > now, "the engine")
        now = self.clock.now()
        # A step may still be open. Once the engine has turned again, it is stored.
        await until(lambda: self._turned_since(now), "the engine")
        service.matrix.sender.wake()
        await until(lambda: service.matrix.sender.idle, "the sender")

    async def _people_catch_up(self) -> None:
        await asyncio.gather(*(person.catch_up() for person in self.people.values()))
