"""From a member's send to the facilitator's decrypted alert, through Synapse: at rest, under load and in a flood."""

import asyncio
import os
import random
import re
import shutil
import time
from collections import Counter, deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from unittest.mock import patch

import aiohttp

from benchmarks.measures import compare, forum, megabytes, p95, rows, shipped_model
from benchmarks.stage import Bot, Stage, open_stage
from bot.base.cache import CACHE_VARIABLE, cache_folder
from bot.domain.records import Message, Unread
from bot.language.context import TURNS, Context, Turn, context_ids, encode
from bot.store.signins import sign_ins
from bot.web.security import COOKIE
from tests.postgres.server import Postgres, programs

ALERTS = 60
GROUPS, RATE, DASHBOARDS = 100, 20, 20
WRITERS = ("Ana", "Ben", "Cyrus")
# With encryption, Matrix's limit on an event's size leaves room for about this many bytes of text.
LONGEST = 47_000


@cache
def crises(data: Path) -> list[str]:
    """Model-written statements of risk that the model does flag: these rows time an alert, not its accuracy."""
    model = shipped_model()
    texts = [row["text"] for row in rows(data, "support-group") if row["kind"] == "crisis_direct"]
    surest = sorted(texts, key=lambda text: -model.glance(text).reading.scores["crisis"])[:20]
    return [text for text in surest if model.read(text).crisis]


async def one_alert(stage: Stage, room: str, text: str, bot: Bot | None) -> float:
    """The facilitator then closes the real bot's risk, so that each alert is a first one."""
    await asyncio.sleep(random.uniform(0.05, 0.1))
    delay = await stage.delay(await stage.say(0, room, text))
    if bot:
        facilitator = stage.facilitators[0]
        before = len(facilitator.received)
        await facilitator.say(facilitator.chats_with(bot.config["user"])[0], "close Ana")
        await facilitator.expect("Ana: risk closed", after=before)
    return delay


def report(what: str, ours: list[float], peer: list[float], target: float) -> None:
    compare(f"{what}, p95 of {len(ours)}", p95(ours), p95(peer), "ms", target)
    print(f"  Medians: {median(ours):.1f} ms beside {median(peer):.1f} ms")


async def beside_forwarder(texts: list[str], *, large_call: bool = False) -> tuple[list[float], list[float]]:
    """The bot and the peer take turns. The large call is given the same tokens as the bot gives it."""
    ours, peer, earlier = [], [], deque([Turn(name, "Hello") for name in WRITERS], TURNS)
    async with (
        open_stage(2, WRITERS) as stage,
        stage.bot(stage.rooms[:1]) as bot,
        stage.bot(stage.rooms[1:], peer=True),
    ):
        for text in islice(cycle(texts), ALERTS):
            ours.append(await one_alert(stage, stage.rooms[0], text, bot))
            peer.append(await one_alert(stage, stage.rooms[1], text, None))
            if large_call:
                peer[-1] += bare_large_call(text, Context(WRITERS[0], earlier))
                earlier.append(Turn(WRITERS[0], text, "own", worrying=True))
    return ours, peer


def bare_large_call(text: str, context: Context) -> float:
    large = shipped_model().english.second.network
    tokens = context_ids(large.tokenizer, context, large.end), encode(large.tokenizer, text)
    began = time.perf_counter()
    large.logits_after(*tokens)
    return 1000 * (time.perf_counter() - began)


async def alert(data: Path) -> None:
    """The bot is given a cache that lacks the second reader, so the first decides alone."""
    texts = crises(data)
    with TemporaryDirectory() as folder:
        shutil.copytree(cache_folder(), folder, ignore=shutil.ignore_patterns("second-reader-*"), dirs_exist_ok=True)
        with patch.dict(os.environ, {CACHE_VARIABLE: folder}):
            delays = await beside_forwarder(texts)
    report("Alert by the first reader alone, beside a bot that only forwards", *delays, 1.2)


async def second_look(data: Path) -> None:
    delays = await beside_forwarder(crises(data), large_call=True)
    report("Alert after a second look, beside that bot and the bare large call", *delays, 1.3)


async def flood(data: Path) -> None:
    texts, sentences, sent = cycle(crises(data)), forum(data), []

    async def pour(room: str) -> None:
        """As fast as the homeserver takes them, with its rate limit off."""
        while True:
            text = " ".join(random.sample(sentences, 800)).encode("ascii", "ignore").decode().replace('"', "")
            sent.append(await stage.say(1, room, text[:LONGEST]))

    async with open_stage(1, WRITERS) as stage, stage.bot(stage.rooms) as bot:
        [room], [facilitator] = stage.rooms, stage.facilitators
        quiet = [await one_alert(stage, room, next(texts), bot) for _ in range(ALERTS // 2)]
        pouring = asyncio.create_task(pour(room))
        flooded = [await one_alert(stage, room, next(texts), bot) for _ in range(ALERTS // 2)]
        pouring.cancel()
        report("Alert in a flood beside a quiet room", flooded, quiet, 2)
        await asyncio.sleep(3)
        with bot.store.transaction():
            waiting = len(bot.store.inbox.pending())
            read = sum(each.key in sent for each in bot.store.records.find("Group 0", Message))
            unread = sum(each.count for each in bot.store.records.find("Group 0", Unread))
        told = any("more long messages than I can read" in each.text for each in facilitator.received)
        print(f"  Of {len(sent)} long messages: {read} read, {waiting} waiting, {unread} not read. Told: {told}")


@asynccontextmanager
async def dashboards(bot: Bot) -> AsyncIterator[None]:
    """Live timelines, taking each update as a browser would."""

    async def watch(group: dict) -> None:
        cookies = {COOKIE: sign_ins(bot.store).issue(group["facilitators"][0])}
        async with http.get("/", cookies=cookies, raise_for_status=True) as home:
            address = re.findall(r"/groups/[^/]+/timeline/all", await home.text())[0]
        async with http.get(address, cookies=cookies, raise_for_status=True) as first:
            ticket = re.findall(r'data-ticket="(\w+)"', await first.text())[0]
        drawn = None
        while True:
            await asyncio.sleep(1)
            async with http.get(f"/news?group={address.split('/')[2]}", cookies=cookies, raise_for_status=True) as news:
                version = (await news.json())["version"]
            if version != drawn:
                async with http.get(
                    address, cookies=cookies, headers={"X-Ticket": ticket}, raise_for_status=True
                ) as page:
                    drawn, _ = version, await page.read()

    async with aiohttp.ClientSession(f"http://127.0.0.1:{bot.config['web']['port']}") as http:
        watchers = [asyncio.create_task(watch(group)) for group in bot.config["groups"][:DASHBOARDS]]
        await asyncio.sleep(2)
        assert not any(watcher.done() for watcher in watchers), "A dashboard did not open"
        yield
        assert all(watcher.cancel() for watcher in watchers), "A dashboard was cut off"


async def talk(stage: Stage, rooms: list[str], data: Path, seconds: float) -> tuple[list[str], list[str]]:
    """Messages at random moments, whether or not earlier ones have gone. Returns them all, and the crises.

    Each room has one crisis, from a member who writes nothing else, so that its alert is a first one.
    """
    chance, sentences, texts = random.Random(0), cycle(forum(data)), cycle(crises(data))
    total = round(RATE * len(rooms) / GROUPS * seconds)
    at_risk = dict(zip(chance.sample(range(total), len(rooms)), rooms, strict=True))
    sends, began = [], time.perf_counter()
    for n, moment in enumerate(sorted(chance.uniform(0, seconds) for _ in range(total))):
        await asyncio.sleep(began + moment - time.perf_counter())
        if n in at_risk:
            said = 0, at_risk[n], next(texts)
        else:
            said = chance.randrange(1, len(WRITERS)), chance.choice(rooms), next(sentences)
        sends.append(asyncio.create_task(stage.say(*said)))
    sent = await asyncio.gather(*sends)
    return sent, [sent[n] for n in at_risk]


async def under_load(stage: Stage, rooms: list[str], data: Path, minutes: float, **settings: object) -> list[float]:
    async with stage.bot(rooms, **settings) as bot, dashboards(bot):
        began, cpu = time.perf_counter(), bot.cpu_seconds()
        sent, risks = await talk(stage, rooms, data, 60 * minutes)
        cores = (bot.cpu_seconds() - cpu) / (time.perf_counter() - began)
        while bot.store.inbox.pending() or bot.store.outbox.queued(bot.names):
            await asyncio.sleep(1)
        await asyncio.sleep(2)
        read = {message.key: message.reading for name in bot.names for message in bot.store.records.find(name, Message)}
        delays = []
        for event in risks:
            with suppress(TimeoutError):
                delays.append(await stage.delay(event, 0.1))
        looks = Counter(read[event].second_look for event in sent if event in read)
        print(
            f"  {len(rooms)} groups on {'PostgreSQL' if settings else 'SQLite'}, {len(sent):,} messages in {minutes:g} "
            f"minutes: {cores:.2f} cores, at most {megabytes(bot.process.pid, 'VmHWM'):.0f} MB, alert median "
            f"{median(delays):.0f} ms and p95 {p95(delays):.0f} ms"
        )
        print(f"  Lost {len({*sent} - {*read})} messages and {len(risks) - len(delays)} alerts")
        print(f"  Second looks: {dict(looks)}")
    return delays


async def load(data: Path, minutes: float) -> None:
    async with open_stage(GROUPS, WRITERS, DASHBOARDS) as stage:
        async with stage.bot(stage.rooms[:1]) as bot:
            quiet = [
                await one_alert(stage, stage.rooms[0], text, bot) for text in islice(cycle(crises(data)), ALERTS // 2)
            ]
        delays = await under_load(stage, stage.rooms, data, minutes)
    report(f"Alert with {GROUPS} groups live, beside one quiet group", delays, quiet, 3)


async def sizing(data: Path) -> None:
    async with open_stage(GROUPS, WRITERS, DASHBOARDS) as stage:
        await under_load(stage, stage.rooms[: GROUPS // 4], data, 1)
        if not programs():
            print("  PostgreSQL's server is not installed")
            return
        with Postgres() as postgres:
            (url := stage.folder / "url").write_text(postgres.url)
            await under_load(stage, stage.rooms, data, 1, database={"file": str(url)})
