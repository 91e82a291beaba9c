"""Checks of the account and the rooms, as the homeserver has them now."""

import math
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress

from bot.api.group import Group
from bot.domain.config import GroupConfig
from bot.engine.loading import find_plugins, plugin_section
from bot.matrix.chats import Chats
from bot.matrix.connection import Connection, Json, Limited, MatrixError
from bot.matrix.groups import Groups
from bot.matrix.identity import matrix_state
from bot.matrix.rooms import Room, Rooms
from bot.operations.doctor.finding import Finding, fail, ok, warn
from bot.operations.site import Site
from bot.store import Store

DEVICE = "DOCTOR"
CHECKIN_MINUTES = 10
"""A check-in that has waited this long is dropped."""
TOO_SLOW = "Some will be dropped as stale. Raise the limit on the homeserver and in the config."
DEAF = {
    "not_joined": "The bot is not in {room}. A facilitator must invite it.",
    "removed": "The bot was removed from {room}. A facilitator must invite it again.",
    "unencrypted": "{room} is not encrypted, so the bot reads nothing. Turn on its encryption.",
    "upgraded": "{room} has moved to a new room. A facilitator must invite the bot there.",
}


@asynccontextmanager
async def visit(site: Site) -> AsyncIterator[Connection]:
    """Signs in as a passing device with no keys. That proves the password, and leaves the bot's device alone.

    An access token is the bot's own, and is only borrowed.
    """
    state = Store.in_memory().state("visit")
    connection = Connection(site.config, state, DEVICE)
    try:
        try:
            await connection.get("account", "whoami")
        except Limited:
            # A homeserver allows few sign-ins. The bot's own token will do, so long as nothing here renews it.
            own = matrix_state(site.store, site.config.user).get("login")
            if not own or site.config.access_token:
                raise
            await connection.http.close()
            state.put("login", {"device_id": DEVICE, "access_token": own["access_token"]})
            connection = Connection(site.config, state, DEVICE)
        yield connection
    finally:
        if connection.sign_ins and not site.config.access_token:
            with suppress(MatrixError):
                await connection.post("logout")
        await connection.http.close()


async def check_account(site: Site, connection: Connection) -> list[Finding]:
    user, device = site.config.user, matrix_state(site.store, site.config.user).get("device")
    found = [
        ok("account", f"{user} signs in at {site.config.homeserver}.")
        if connection.sign_ins
        else warn("account", "The homeserver allows no more sign-ins for now, so the password was not checked.")
    ]
    keys = await connection.post("keys", "query", body={"device_keys": {user: []}})
    devices = keys.get("device_keys", {}).get(user, {})
    signers = keys.get("self_signing_keys", {}).get(user, {}).get("keys", {})
    if device not in devices:
        found.append(fail("encryption", "The homeserver has no keys for the bot, so nobody can encrypt for it."))
    elif signers.keys() & devices[device]["signatures"][user].keys():
        found.append(ok("encryption", f"The bot's device, {device}, is cross-signed."))
    else:
        remedy = matrix_state(site.store, user).get("unsigned") or ""
        text = f"The bot's device is not cross-signed. Strict clients will not encrypt for it. {remedy}"
        found.append(fail("encryption", text.strip()))
    if others := sorted(devices.keys() - {device}):
        advice = "They may be sent the keys of members' messages. Sign them out."
        found.append(warn("encryption", f"The account has other devices: {', '.join(others)}. {advice}"))
    return found


class Survey:
    """The bot's rooms, judged by the rules that the bot itself goes by."""

    def __init__(self, site: Site, connection: Connection) -> None:
        self._site = site
        self._connection = connection
        self._engine = site.engine()
        self._rooms: Rooms = {}
        self._settings: dict[str, dict[str, Json]] = {}
        self._groups = Groups(connection, self._engine, self._rooms)
        self._chats = Chats(connection, matrix_state(site.store, connection.user), self._rooms, self._groups)

    async def look(self) -> None:
        for room in (await self._connection.get("joined_rooms"))["joined_rooms"]:
            state = await self._connection.get("rooms", room, "state")
            self._rooms.setdefault(room, Room(room)).apply(state)
            self._chats.notice(self._rooms[room])
            self._settings[room] = {event["type"]: event["content"] for event in state if not event["state_key"]}
        await self._groups.locate()

    def findings(self) -> Iterator[Finding]:
        for group in self._engine.groups.values():
            if room := self._groups.room(group.config):
                yield from self._check_room(group.config, room)
                yield from self._check_members(group, room)
            else:
                yield fail(group.name, DEAF[self._groups.status(group.config)].format(room=group.config.room))
            yield from self._check_staff(group)

    def _check_room(self, group: GroupConfig, room: Room) -> Iterator[Finding]:
        name, settings = group.name, self._settings[room.id]
        if room.encrypted:
            yield ok(name, "The bot is in the room, which is end-to-end encrypted.")
        else:
            yield warn(name, "The room is not encrypted: whoever runs a member's homeserver can read it.")
        levels = settings.get("m.room.power_levels", {})
        own = levels.get("users", {}).get(self._connection.user, levels.get("users_default", 0))
        kind = "m.room.encrypted" if room.encrypted else "m.room.message"
        if int(own) < int(levels.get("events", {}).get(kind, levels.get("events_default", 0))):
            yield fail(name, "The bot may not post check-ins in the room. Raise its power level.")
        if settings.get("m.room.join_rules", {}).get("join_rule") == "public":
            yield fail(name, "Anyone can join the room and read along. Make it invite-only.")
        if settings.get("m.room.history_visibility", {}).get("history_visibility") == "world_readable":
            yield fail(name, "Anyone can see the room's history without joining. Limit it to members.")
        for user in group.facilitators:
            if not room.joined(user):
                yield warn(name, f"{user} is not in the room, so the links in their alerts will not open.")

    def _check_members(self, group: Group, room: Room) -> Iterator[Finding]:
        people = room.people - {self._connection.user}
        members = [user for user in people - group.staff if room.joined(user)]
        servers = ", ".join(sorted({user.partition(":")[2] for user in people}))
        yield ok(group.name, f"People in the room or invited, who can read it: {len(people)}, on {servers}.")
        if uncovered := sum(not group.member(user).agreed("analysis") for user in members):
            yield warn(group.name, f"Members who have not agreed to be read, and raise no alert: {uncovered}.")
        if limit := self._site.config.rate_limit:
            # One post in the room, and for each member a text and any poll. Half of the burst may be kept for alerts.
            messages = 1 + len(members) * (2 if _sends_polls(group) else 1)
            minutes = math.ceil(max(0, messages - limit.burst_count / 2) / limit.per_second / 60)
            text = f"By `rate_limit`, a check-in reaches everyone within {max(1, minutes)} min. Alerts go first."
            yield ok(group.name, text) if minutes < CHECKIN_MINUTES else fail(group.name, f"{text} {TOO_SLOW}")

    def _check_staff(self, group: Group) -> Iterator[Finding]:
        config = group.config
        if config.shadow:
            yield warn(group.name, "Shadow mode is on: nobody is alerted, even to a risk.")
            return
        for user in dict.fromkeys((*config.on_duty(group.now), *config.responders)):
            if self._chats.present(user):
                yield ok(group.name, f"{user} is in an encrypted chat with the bot and nobody else.")
            else:
                advice = (
                    "They must accept its invitation."
                    if self._chats.find(user)
                    else "They need an app that is signed in."
                )
                yield fail(group.name, f"{user} is not in a private chat with the bot, and gets no alert. {advice}")
        if not config.responders:
            yield warn(group.name, "There is no backup, so a risk that no facilitator sees can go no further.")


def _sends_polls(group: Group) -> bool:
    plugins = find_plugins(group.clinic.plugin_folder).items()
    sections = ((kind, plugin_section(group.clinic, group.config, name, kind)) for name, kind in plugins)
    return any(getattr(kind.Settings.model_validate(section), "poll", False) for kind, section in sections if section)
