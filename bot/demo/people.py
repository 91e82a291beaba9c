"""A simulated person with a real, end-to-end encrypted Matrix client. It shares no code with the bot's."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import nio
from nio.store import SqliteMemoryStore

from bot.base.text import plain
from bot.demo.homeserver import Homeserver

T = TypeVar("T")

PATIENCE = 60
POLL = "org.matrix.msc3381.poll.start"
VOTE = "org.matrix.msc3381.poll.response"
POLL_TEXT = "org.matrix.msc1767.text"
MARKER = "test.clinic.marker"
ENCRYPTION = {"type": "m.room.encryption", "state_key": "", "content": {"algorithm": "m.megolm.v1.aes-sha2"}}


async def until(condition: Callable[[], T | None], what: object = "a condition", seconds: float = PATIENCE) -> T:
    """Waits for `condition` to give something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what() if callable(what) else what}")
        await asyncio.sleep(0.01)
    return result


def checked(response: Any) -> Any:
    """nio returns the server's refusals. This raises them."""
    if isinstance(response, nio.ErrorResponse):
        raise RuntimeError(str(response))
    return response


@dataclass
class Received:
    """A message or a poll, as a person's client shows it."""

    room: str
    id: str
    sender: str
    text: str
    """After any edits; for a poll, its question."""
    content: dict[str, Any] = field(repr=False)
    encrypted: bool
    choices: tuple[str, ...] = ()
    edits: int = 0
    redacted: bool = False
    arrived: float = field(default_factory=time.perf_counter, repr=False)


class Person:
    def __init__(self, homeserver: Homeserver, user: str, password: str, name: str) -> None:
        self.homeserver, self.user, self.password, self.name = homeserver, user, password, name
        config = nio.AsyncClientConfig(store=SqliteMemoryStore, encryption_enabled=True, max_timeout_retry_wait_time=1)
        self.client = nio.AsyncClient(homeserver.url, user, config=config)
        self.received: list[Received] = []
        """What others sent, in every room."""
        self.undecrypted: list[nio.MegolmEvent] = []
        self.accepts_invitations = True
        self.on_message: Callable[[Received], object] = lambda _: None
        self._marker = ""
        self._shown: set[str] = set()
        self._keys = asyncio.Lock()
        self._listening: asyncio.Task[None] | None = None
        logging.getLogger("nio").setLevel(logging.CRITICAL)

    @classmethod
    async def create(cls, homeserver: Homeserver, name: str, username: str | None = None) -> Self:
        """Registers an account and signs in."""
        username = username or f"{plain(name).replace(' ', '.')}.{secrets.token_hex(3)}"
        password = secrets.token_urlsafe(9)
        user = await asyncio.to_thread(homeserver.register, username, password, name)
        return await cls(homeserver, user, password, name).sign_in()

    async def sign_in(self) -> Self:
        """As a new device."""
        checked(await self.client.login(self.password))
        return await self.listen()

    async def listen(self) -> Self:
        """For a client that has its token."""
        checked(await self.client.keys_upload())
        self._listening = asyncio.create_task(self._listen())
        return self

    async def close(self) -> None:
        if self._listening:
            self._listening.cancel()
            with suppress(asyncio.CancelledError):
                await self._listening
        await self.client.close()

    # Reading

    def messages(self, room: str | None = None, *, sender: str | None = None) -> list[Received]:
        return [
            message for message in self.received if room in (None, message.room) and sender in (None, message.sender)
        ]

    async def expect(self, words: str = "", *, room: str | None = None, after: int = 0, poll: bool = False) -> Received:
        """Waits for a message, or a poll, with these words in any case, leaving out the first `after` received."""

        def matches(message: Received) -> bool:
            return (
                words.lower() in message.text.lower() and room in (None, message.room) and poll == bool(message.choices)
            )

        return await until(
            lambda: next(filter(matches, self.received[after:]), None),
            lambda: f"{self.name} to get {words!r}. They have {[message.text for message in self.received[after:]]}",
        )

    async def catch_up(self) -> None:
        """Waits until this client has all that the homeserver has now."""
        marker = secrets.token_hex()
        path = f"/_matrix/client/v3/user/{self.user}/account_data/{MARKER}"
        await asyncio.to_thread(self.homeserver.call, "PUT", path, {"marker": marker}, self.client.access_token)
        await until(lambda: self._marker == marker, f"{self.name} to catch up")
        if self.accepts_invitations and self.client.invited_rooms:
            await self.catch_up()

    async def _listen(self) -> None:
        while True:
            joining = self.accepts_invitations and self.client.invited_rooms  # Another server may refuse at first.
            response = await self.client.sync(200 if joining else 20_000, {"room": {"timeline": {"limit": 100}}})
            if not isinstance(response, nio.SyncResponse):
                await asyncio.sleep(0.2)
                continue
            waiting, self.undecrypted = self.undecrypted, []
            for event in waiting:
                self._take(event.room_id, self.client.olm.decrypt_event(event) or event)
            for room, news in response.rooms.join.items():
                for event in news.timeline.events:
                    self._take(room, event)
            for room in response.rooms.leave:
                self.client.rooms.pop(room, None)
                self.client.invited_rooms.pop(room, None)
            self.client.olm.uploaded_key_count = response.device_key_count.signed_curve25519 or 0
            if self.client.should_upload_keys:
                await self.client.keys_upload()
            for room in list(self.client.invited_rooms) if self.accepts_invitations else ():
                await self.client.join(room)
            for event in response.account_data_events:
                if getattr(event, "type", "") == MARKER:
                    self._marker = event.content["marker"]

    def _take(self, room: str, event: Any) -> None:
        source = getattr(event, "source", {})
        content = source.get("content", {})
        relation = content.get("m.relates_to", {})
        if source.get("sender") == self.user:
            return
        if isinstance(event, nio.MegolmEvent):
            self.undecrypted.append(event)
        elif isinstance(event, nio.RedactionEvent):
            for message in self.received:
                if message.id == event.redacts:
                    message.text, message.content, message.redacted = "", {}, True
        elif relation.get("rel_type") == "m.replace":
            for message in self.received:
                if (message.id, message.sender) == (relation["event_id"], event.sender):
                    message.text, message.edits = content["m.new_content"]["body"], message.edits + 1
        elif (isinstance(event, nio.RoomMessage) or POLL in content) and event.event_id not in self._shown:
            self._shown.add(event.event_id)  # After a change of name, Synapse may send a room's timeline again.
            poll = content.get(POLL, {})
            text = poll["question"][POLL_TEXT] if poll else content.get("body", "")
            choices = tuple(answer[POLL_TEXT] for answer in poll.get("answers", ()))
            self.received.append(Received(room, event.event_id, event.sender, text, content, event.decrypted, choices))
            self.on_message(self.received[-1])

    # Writing

    async def send(self, room: str, content: dict[str, Any], kind: str = "m.room.message") -> str:
        """Any event, encrypted if the room is. Returns its id."""
        await until(lambda: room in self.client.rooms, f"{self.name} to be in the room")
        async with self._keys:
            if self.client.should_query_keys:
                await self._query_keys()
            response = await self.client.room_send(room, kind, content, ignore_unverified_devices=True)
        return str(checked(response).event_id)

    async def _query_keys(self) -> None:
        # nio never revives a device that signs in again after being signed out. People's apps do.
        for user, devices in checked(await self.client.keys_query()).device_keys.items():
            for device in self.client.device_store[user].values():
                if device.deleted and device.id in devices:
                    device.deleted = False
                    for room in self.client.rooms:
                        self.client.invalidate_outbound_session(room)

    async def say(self, room: str, text: str) -> str:
        return await self.send(room, {"msgtype": "m.text", "body": text})

    async def reply(self, message: Received, text: str) -> str:
        """With the quotation that older clients put first."""
        quoted = "\n> ".join(message.text.splitlines())
        content = {"msgtype": "m.text", "body": f"> <{message.sender}> {quoted}\n\n{text}"}
        return await self.send(message.room, {**content, "m.relates_to": {"m.in_reply_to": {"event_id": message.id}}})

    async def edit(self, room: str, event: str, text: str) -> str:
        new = {"msgtype": "m.text", "body": text}
        relation = {"rel_type": "m.replace", "event_id": event}
        return await self.send(room, {**new, "body": f"* {text}", "m.new_content": new, "m.relates_to": relation})

    async def react(self, message: Received, key: str) -> str:
        relation = {"rel_type": "m.annotation", "event_id": message.id, "key": key}
        return await self.send(message.room, {"m.relates_to": relation}, "m.reaction")

    async def vote(self, poll: Received, choice: int) -> str:
        answers = {"answers": [poll.content[POLL]["answers"][choice]["id"]]}
        relation = {"rel_type": "m.reference", "event_id": poll.id}
        return await self.send(poll.room, {VOTE: answers, "m.relates_to": relation}, VOTE)

    async def delete(self, room: str, event: str) -> None:
        checked(await self.client.room_redact(room, event))

    # Rooms

    async def create_room(self, *invite: str, encrypted: bool = True, **options: Any) -> str:
        """Keywords are those of nio's `room_create`, such as `name`, `alias` and `is_direct`."""
        state = [ENCRYPTION] if encrypted else []
        response = checked(await self.client.room_create(invite=invite, initial_state=state, **options))
        await self.catch_up()
        return str(response.room_id)

    async def invite(self, room: str, user: str) -> None:
        checked(await self.client.room_invite(room, user))

    async def leave(self, room: str) -> None:
        checked(await self.client.room_leave(room))
        await self.catch_up()

    def chats_with(self, user: str, besides: str = "") -> list[str]:
        """The rooms that hold only this person and `user`, oldest first."""
        pair = {self.user, user}
        return [room for room, state in self.client.rooms.items() if set(state.users) == pair and room != besides]
