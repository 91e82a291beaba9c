"""The sync loop. What a sync gave is stored together with its token, so a crash at any point loses nothing."""

import asyncio
import json
import logging
import random
import time
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from functools import partial
from uuid import uuid4

from bot.delivery.channel import log_error
from bot.delivery.lanes import backoff
from bot.delivery.sender import Sender
from bot.domain import events
from bot.matrix import timeline
from bot.matrix.account import Account
from bot.matrix.bookmark import Bookmark, LostPlace
from bot.matrix.connection import Json, Limited, MatrixError, Refused, SignInRefused
from bot.matrix.identity import SIGNED_KEY
from bot.matrix.invitations import Invitations
from bot.matrix.lookback import LookBack
from bot.matrix.poster import TRANSACTION, Poster
from bot.matrix.receiver import Receiver
from bot.matrix.rooms import Room, text_at
from bot.matrix.upkeep import Upkeep

log = logging.getLogger(__name__)

POLL_SECONDS = 15.0
LATE_SECONDS = 10.0
"""A sync this much overdue is given up: a dead connection can look just like a quiet room."""
FIRST_SYNC_SECONDS = 180
REVIEW_SECONDS = 1.0
LONGEST_BACKOFF = 15
AWAY_SECONDS = 60.0
"""A shorter break is not worth a facilitator's attention. Its messages are read all the same."""
SAVE_SECONDS = 10
LOOK_BACK_SECONDS = 7 * 24 * 3600
NOTHING: Json = {"types": []}
FILTER = json.dumps(
    {
        "presence": NOTHING,
        "account_data": NOTHING,
        "room": {"timeline": {"limit": 100}, "ephemeral": {"types": ["m.typing"]}, "account_data": NOTHING},
    }
)


class Sync:
    def __init__(self, account: Account, poster: Poster, sender: Sender) -> None:
        self._account = account
        self._poster = poster
        self._sender = sender
        self._worker = account.worker
        self.receiver = Receiver(account)
        self._invitations = Invitations(account)
        self._upkeep = Upkeep(account, self._invitations, self.receiver)
        self._bookmark = Bookmark(account.connection, account.state)
        self.look_back = LookBack(account)
        saved = account.state.get("sync") or {}
        self._token: str | None = saved.get("token")
        self._joined: set[str] = set(saved.get("joined", ()))
        """The rooms that the bot was in at the token."""
        self.heard: float | None = saved.get("heard")
        """When the bot last had all that the homeserver did."""
        self._began: float = saved.get("began") or self.heard or time.time()
        """What was written before this is not the bot's to look back at."""
        self.prepare: Callable[[], Awaitable[None]] | None = None
        """Must succeed before anything is read."""
        self.rounds = 0
        self.failures = 0
        """In a row."""
        self.stalled = False
        """The last failure was the bot's own, such as a full disk, and not the homeserver's."""
        self._saved_at = 0.0

    async def run(self) -> None:
        while True:
            try:
                await self._account.identity.publish()
                if self.prepare and not self.rounds:
                    await self.prepare()
                try:
                    if self.failures or not self.rounds:
                        await self._resume()
                    response = await self._fetch()
                except LostPlace as error:
                    await self._start_afresh(error)
                    response = await self._fetch()
                await self._take(response)
                if self.failures:
                    log.info("Syncing again")
                self.rounds, self.failures = self.rounds + 1, 0
            except Exception as error:
                self._worker.caught_up = False
                self.stalled = not isinstance(error, MatrixError)
                if isinstance(error, SignInRefused) and not self.rounds:
                    raise
                if not self.failures:
                    log_error("Syncing", error)
                self.failures += 1
                pause = backoff(self.failures - 1, LONGEST_BACKOFF) * random.uniform(1, 1.2)
                await asyncio.sleep(max(pause, error.retry_after if isinstance(error, Limited) else 0))

    async def _resume(self) -> None:
        """After a break, goes back to the last position that the homeserver is sure to have."""
        if position := await self._bookmark.find():
            self._token, self._joined = position["token"], set(position["joined"])

    async def _start_afresh(self, cause: LostPlace) -> None:
        """Drops the token. The next sync gives the rooms as they are, and each is then read back."""
        account = self._account
        log.error("Reading back through every room, since %s", cause)
        self._worker.caught_up = False
        await account.errands.cancel()
        await account.identity.publish_again()
        account.encryption.start_afresh()
        with account.store.transaction():
            for name in account.engine.groups:
                self._worker.report(name, "rewound")
            account.state.put("sync", {"heard": self.heard or self._began, "began": self._began})
            self._bookmark.remove()
        self._token, self._joined, self.heard = None, set(), self.heard or self._began
        account.rooms.clear()

    async def _fetch(self) -> Json:
        """The next sync. While it waits for one, it sees to whatever time or a new config has changed."""
        waiting = self._worker.caught_up
        # Synapse answers a request that it has seen lately from a cache, so no two hurried ones are alike.
        timeout = int(POLL_SECONDS * 1000) if waiting else random.randint(1, 50)
        query: Json = {"filter": FILTER, "timeout": timeout, "set_presence": "offline"}
        if self._token:
            query |= {"since": self._token, "full_state": "false" if self.rounds else "true"}
        seconds = POLL_SECONDS + LATE_SECONDS if self.rounds and self._token else FIRST_SYNC_SECONDS
        request = asyncio.create_task(self._account.connection.get("sync", seconds=seconds, **query))
        try:
            while not (await asyncio.wait([request], timeout=REVIEW_SECONDS))[0]:
                if self._bookmark.missing:
                    await self._bookmark.find()
                if waiting:
                    await self._review({}, [], new_keys=False, complete=True)
            response: Json = request.result()
        except Refused as refusal:
            if refusal.status == 400 and self._token:
                raise LostPlace(f"the sync token was refused with {refusal}") from None
            raise
        finally:
            request.cancel()
        if self._bookmark.missing:
            await self._bookmark.find()
        return response

    async def _take(self, response: Json) -> None:
        account, rooms = self._account, response.get("rooms", {})
        news = rooms.get("join", {}) | rooms.get("leave", {})
        self.receiver.compare_clocks(
            event for each in news.values() for event in each.get("timeline", {}).get("events", ())
        )
        for room_id, each in news.items():
            changes = await timeline.state_changes(account.connection, room_id, each)
            room = account.rooms.setdefault(room_id, Room(room_id))
            room.apply(changes)
            account.chats.notice(room)
        # Removed and invited back since the last sync: what was said before that is out of reach.
        lost = [room for room in rooms.get("invite", ()) if room in self._joined]
        for room_id in lost:
            account.rooms.pop(room_id, None)
        self._invitations.note(rooms)
        timelines = {}
        for room_id, each in news.items():
            if room_id in self._joined or room_id in rooms.get("join", ()):
                found = await self._timeline(account.rooms[room_id], each.get("timeline", {}))
                timelines[room_id] = found.events
                lost += [] if found.whole else [room_id]
        crowded = [room for room in rooms.get("join", ()) if self._crowded(account.rooms[room])]

        keys = response.get("to_device", {}).get("events", [])
        if keys:
            account.encryption.take_keys(keys)
        devices = response.get("device_lists", {})
        account.encryption.devices_changed([*devices.get("changed", ()), *devices.get("left", ())])
        # Keys come a page at a time, so a bot that is catching up is done only when a sync brings none.
        complete = self._worker.caught_up or not keys
        joined = (self._joined - {*rooms.get("leave", ()), *rooms.get("invite", ())}) | rooms.get("join", {}).keys()
        position = {"token": response["next_batch"], "joined": sorted(joined)}
        await self._review(timelines, lost, new_keys=bool(keys) or not self.rounds, complete=complete, at=position)
        self._report_typing(news)
        for room_id in crowded:
            self._invitations.leave(room_id)

        count = response.get("device_one_time_keys_count", {}).get(SIGNED_KEY, 0)
        fallback = SIGNED_KEY in response.get("device_unused_fallback_key_types", [SIGNED_KEY])
        if complete:  # A new fallback key retires an old one, which keys still on their way may need.
            await account.identity.refill(count, has_fallback=fallback)
        self._bookmark.behind |= bool(keys) or any(timelines.values())

    async def _timeline(self, room: Room, given: Json) -> timeline.Timeline:
        """What is new in a room, as far as that can be had without waiting on another server."""
        account, new = self._account, room.id not in self._joined
        lately = max(self._began, (self.heard or 0) - LOOK_BACK_SECONDS) - self.receiver.skew
        if not self._token:
            if self.heard:  # Otherwise this is the first start, and the past is not the bot's to read.
                self.look_back.want(room.id, lately)
            return timeline.Timeline([])
        if (new or given.get("limited")) and any(timeline.is_remote(user, account.user) for user in room.memberships):
            self.look_back.want(room.id, 0 if new else lately)
            return timeline.Timeline(timeline.recent(account.user, given, new=new))
        return await timeline.complete(account.connection, room.id, given, None if new else self._token)

    def _crowded(self, room: Room) -> bool:
        """Whether this is someone's own chat with others in it. Staff's old chats hold quotes, still to be redacted."""
        account = self._account
        if len(room.people) <= 2 or room.id in account.groups.by_room() or not (owner := account.chats.owner(room)):
            return False
        return room.id not in self._joined or not any(owner in group.staff for group in account.engine.config.groups)

    async def _review(
        self,
        timelines: dict[str, list[Json]],
        lost: list[str],
        *,
        new_keys: bool,
        complete: bool,
        at: Json | None = None,
    ) -> None:
        """Tells the engine what is new. `at` is the position that a sync has reached."""
        account = self._account
        await self._upkeep.find_rooms()
        self._upkeep.tend_keys()
        timelines, gaps = self.look_back.merge(timelines)
        arriving = self.look_back.holding or self._upkeep.arriving
        settled = complete and (self._worker.caught_up or not arriving)
        batch = self.receiver.read(timelines, new_keys=new_keys, settled=settled)
        news, rosters = account.groups.frame(
            batch.heard, account.clock.now(), self._invitations.entering(), settled=settled
        )
        heard = time.time() if at and settled else self.heard
        news += self._troubles([*lost, *gaps], news[-1].time if news else account.clock.now(), heard)
        echoes = self._echoes(timelines)
        moved = at is not None and (set(at["joined"]) != self._joined or not self._token)
        due = at is not None and (self.stalled or time.time() - self._saved_at > SAVE_SECONDS)
        # Storing takes a disk write, which typing and the bot's own messages are not worth.
        if news or rosters or batch.locked or echoes or moved or due:
            # Events that are lost with their token are fetched again.
            with account.store.transaction(repeatable=at is not None):
                self._poster.recognise(echoes)
                account.store.inbox.accept(news)
                self.receiver.save(batch)
                account.groups.save(rosters)
                if at:
                    account.state.put("sync", {**at, "heard": heard, "began": self._began})
            self.receiver.saved(batch)
            account.groups.saved(rosters)
            self._saved_at, self.stalled = time.time(), False
        self.look_back.stored(timelines, gaps)
        if at:
            self._token, self._joined, self.heard = at["token"], set(at["joined"]), heard
        if settled and self._bookmark.due:
            position = {"token": self._token, "joined": sorted(self._joined)}
            account.errands.start("Moving the bookmark", "", partial(self._bookmark.move, position))
        changed = at is not None and settled != self._worker.caught_up
        if changed:
            self._worker.caught_up = settled
        if news or changed:
            self._worker.wake()
        if changed:
            self._sender.resume()

    def _echoes(self, timelines: dict[str, list[Json]]) -> dict[str, tuple[str, str]]:
        """The bot's own messages in a backlog. One may have gone out just before a crash or a lost connection."""
        if self._worker.caught_up:
            return {}
        return {
            transaction: (room, event["event_id"])
            for room, found in timelines.items()
            for event in found
            if event["sender"] == self._account.connection.user
            and (transaction := text_at(event, "content", TRANSACTION))
        }

    def _troubles(self, lost: list[str], when: datetime, heard: float | None) -> list[events.AnyEvent]:
        account = self._account
        by_room = account.groups.by_room() if lost else {}
        found: list[events.AnyEvent] = [
            events.Trouble(id=uuid4().hex, time=when, group=by_room[room].name, cause="gap")
            for room in lost
            if room in by_room
        ]
        chats = (account.rooms[room] for room in lost if room not in by_room and room in account.rooms)
        found += [
            events.Unreadable(id=uuid4().hex, time=when, group=None, sender=owner, cause="lost")
            for owner in filter(None, map(account.chats.owner, chats))
        ]
        if heard and self.heard and heard - self.heard > AWAY_SECONDS:
            since, now = account.clock.at(datetime.fromtimestamp(self.heard, UTC)), account.clock.now()
            found += [
                events.Trouble(id=uuid4().hex, time=now, group=name, cause="away", since=since)
                for name in account.engine.groups
            ]
        return found

    def _report_typing(self, news: Json) -> None:
        account = self._account
        for room, each in news.items():
            for event in each.get("ephemeral", {}).get("events", ()):
                if event["type"] == "m.typing" and (group := account.groups.by_room().get(room)):
                    account.engine.typing(group.name, event["content"]["user_ids"], account.clock.now())
