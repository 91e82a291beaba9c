"""From a member's send to the facilitator's decrypted alert, through Synapse: at rest, under load and in a flood."""

import asyncio
import os
import random
import re
import time
from collections import Counter, deque
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache
from itertools import cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch

import aiohttp

from benchmarks.measures import compare, forum, megabytes, p95, rows, shipped_model
from benchmarks.stage import Bot, Stage, open_stage
from bot.base.cache import CACHE_VARIABLE, cache_folder
from bot.domain.records import Unread
from bot.language.context import TURNS, Context, Turn, context_ids, encode
from bot.language.preparation import prepared_graph
from bot.language.reading import Reading
from bot.store.signins import sign_ins
from bot.web.security import COOKIE
from tests.postgres.server import Postgres, programs

ALERTS, CRISES = 60, 40
CLEAR = 0.95
"""A score at which the lines before a message are unlikely to take its alert away."""
GROUPS, RATE, GROUPS_EACH = 100, 20, 5
"""Messages a second in all the groups, and groups for each facilitator, who keeps one dashboard open."""
WRITERS = ("Ana", "Ben", "Cyrus")
# With encryption, Matrix's limit on an event's size leaves room for about this many bytes of text.
LONGEST = 47_000


class Alert(NamedTuple):
    delay: float
    looked_at: bool


@cache
def crises(data: Path) -> dict[str, bool]:
    """Model-written statements of risk, each with whether it gets a second look.

    They are a random draw of those that the model flags clearly: these rows time an alert, not its accuracy.
    """
    model = shipped_model()
    texts = [row["text"] for row in rows(data, "support-group") if row["kind"].startswith("crisis")]
    glances = ((text, model.glance(text)) for text in random.Random(0).sample(texts, len(texts)))
    clear = ((text, bool(glance.look_again)) for text, glance in glances if _is_clear(glance.finish()))
    return dict(islice(clear, CRISES))


def _is_clear(reading: Reading) -> bool:
    return reading.crisis and reading.scores["crisis"] >= CLEAR


def those(data: Path, *, looked_at: bool) -> list[str]:
    texts = [text for text, second in crises(data).items() if second == looked_at]
    assert texts, f"No crisis in the draw is alerted {'after' if looked_at else 'without'} a second look"
    return texts


@contextmanager
def english_only() -> Iterator[None]:
    """Bots that start inside have what `prepare` makes for English, whatever else this machine has prepared."""
    wanted = prepared_graph(shipped_model().english.second.adapter)
    with TemporaryDirectory() as folder:
        for file in (wanted, *cache_folder().glob("embeddings-*")):
            Path(folder, file.name).symlink_to(file)
        with patch.dict(os.environ, {CACHE_VARIABLE: folder}):
            yield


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
        looks = Counter(message.reading.second_look for message in bot.messages() if message.reading.crisis)
        print(f"  Second looks: {dict(looks)}")
    return ours, peer


def bare_large_call(text: str, context: Context) -> float:
    large = shipped_model().english.second.network
    tokens = context_ids(large.tokenizer, context, large.end), encode(large.tokenizer, text)
    began = time.perf_counter()
    large.logits_after(*tokens)
    return 1000 * (time.perf_counter() - began)


async def alert(data: Path) -> None:
    delays = await beside_forwarder(those(data, looked_at=False))
    report("Alert that the first reader is sure of, beside a bot that only forwards", *delays, 1.2)


async def second_look(data: Path) -> None:
    delays = await beside_forwarder(those(data, looked_at=True), large_call=True)
    report("Alert after a second look, beside that bot and the bare large call", *delays, 1.3)


def report_mixed(what: str, ours: Sequence[Alert], peer: Sequence[Alert], target: float) -> None:
    """Of alerts of both kinds. The slow kind sets the percentile, so each is also given by itself."""
    report(what, [alert.delay for alert in ours], [alert.delay for alert in peer], target)
    for kind, looked_at in (("Without a second look", False), ("With one", True)):
        sides = [[alert.delay for alert in side if alert.looked_at == looked_at] for side in (ours, peer)]
        if min(map(len, sides)) > 1:
            figures = (f"median {median(side):.0f} ms and p95 {p95(side):.0f} ms of {len(side)}" for side in sides)
            print(f"  {kind}: {', beside '.join(figures)}")


async def each_crisis(stage: Stage, bot: Bot, data: Path) -> list[Alert]:
    """One after another, in the first room."""
    texts = crises(data).items()
    return [Alert(await one_alert(stage, stage.rooms[0], text, bot), looked_at) for text, looked_at in texts]


async def flood(data: Path) -> None:
    sentences, sent = forum(data), []

    async def pour(room: str) -> None:
        """As fast as the homeserver takes them, with its rate limit off."""
        while True:
            text = " ".join(random.sample(sentences, 800)).encode("ascii", "ignore").decode().replace('"', "")
            sent.append(await stage.say(1, room, text[:LONGEST]))

    async with open_stage(1, WRITERS) as stage, stage.bot(stage.rooms) as bot:
        [room], [facilitator] = stage.rooms, stage.facilitators
        quiet = await each_crisis(stage, bot, data)
        pouring = asyncio.create_task(pour(room))
        flooded = await each_crisis(stage, bot, data)
        pouring.cancel()
        report_mixed("Alert in a flood beside a quiet room", flooded, quiet, 2)
        await asyncio.sleep(3)
        with bot.store.transaction():
            waiting = len(bot.store.inbox.pending())
            read = sum(message.key in sent for message in bot.messages())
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
        watchers = [
            asyncio.create_task(watch(group)) for group in bot.config["groups"][: len(bot.names) // GROUPS_EACH]
        ]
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


async def under_load(stage: Stage, rooms: list[str], data: Path, minutes: float, **settings: object) -> list[Alert]:
    crises(data)  # Drawing them takes a while, which must not fall in the run.
    async with stage.bot(rooms, **settings) as bot, dashboards(bot):
        began, cpu = time.perf_counter(), bot.cpu_seconds()
        sent, risks = await talk(stage, rooms, data, 60 * minutes)
        cores = (bot.cpu_seconds() - cpu) / (time.perf_counter() - began)
        while bot.store.inbox.pending() or bot.store.outbox.queued(bot.names):
            await asyncio.sleep(1)
        await asyncio.sleep(2)
        read = {message.key: message.reading for message in bot.messages()}
        flagged, alerts = [event for event in risks if event in read and read[event].crisis], []
        for event in flagged:
            with suppress(TimeoutError):
                alerts.append(Alert(await stage.delay(event, 0.1), read[event].second_look != "unneeded"))
        delays = [alert.delay for alert in alerts]
        looks = Counter(read[event].second_look for event in sent if event in read)
        print(
            f"  {len(rooms)} groups on {'PostgreSQL' if settings else 'SQLite'}, {len(sent):,} messages in {minutes:g} "
            f"minutes: {cores:.2f} cores, at most {megabytes(bot.process.pid, 'VmHWM'):.0f} MB, alert median "
            f"{median(delays):.0f} ms and p95 {p95(delays):.0f} ms"
        )
        print(f"  Lost {len({*sent} - {*read})} messages and {len(flagged) - len(alerts)} alerts")
        print(f"  Read as a crisis in their context: {len(flagged)} of {len(risks)}")
        print(f"  Second looks: {dict(looks)}")
    return alerts


async def load(data: Path, minutes: float) -> None:
    with english_only():
        async with open_stage(GROUPS, WRITERS, GROUPS // GROUPS_EACH) as stage:
            async with stage.bot(stage.rooms[:1]) as bot:
                quiet = await each_crisis(stage, bot, data)
            loaded = await under_load(stage, stage.rooms, data, minutes)
    report_mixed(f"Alert with {GROUPS} groups live, beside one quiet group", loaded, quiet, 3)


async def sizing(data: Path) -> None:
    """A quarter of `load` for half a minute, on each database."""
    with english_only():
        async with open_stage(GROUPS // 4, WRITERS, GROUPS // 4 // GROUPS_EACH) as stage:
            await under_load(stage, stage.rooms, data, 0.5)
            if not programs():
                print("  PostgreSQL's server is not installed")
                return
            with Postgres() as postgres:
                (url := stage.folder / "url").write_text(postgres.url)
                await under_load(stage, stage.rooms, data, 0.5, database={"file": str(url)})
