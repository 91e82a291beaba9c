"""How time and memory grow with messages, weeks and groups: the engine, every plugin and SQLite, on a virtual clock.

The model reads each sentence once beforehand. Its cost is the same at any size, and would hide the rest.
"""

import random
import sys
import time
import tracemalloc
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks import waits
from benchmarks.measures import compare, forum, megabytes, shipped_model
from bot.demo.homeserver import NAME
from bot.domain import events
from bot.engine.loading import find_plugins, load_config
from bot.engine.rehearsal import Rehearsal
from bot.language.ahead import in_parallel
from bot.language.reading import Reading
from bot.service.memory import settle
from bot.store import DATABASE_FILE, Store
from bot.testing import Script, user

MESSAGES, MINUTES = 300, 85
SENTENCES = 500
YEAR = 52


@cache
def readings(data: Path) -> Script:
    script, texts = Script(), forum(data)[:SENTENCES]
    script.readings = dict(zip(texts, in_parallel(shipped_model().read, texts), strict=True))
    return script


class Programme(Rehearsal):
    """Groups of eight that all meet at the same hour, each week up to this one."""

    def __init__(self, folder: Path, script: Script, groups: int, weeks: int) -> None:
        self.people = {f"Group {n}": [f"{name} {n}" for name in waits.SPEAKERS] for n in range(groups)}
        listed = [
            {"name": name, "room": f"!{n}:{NAME}", "facilitators": [user(people[0])], "consent": "enrolment"}
            for n, (name, people) in enumerate(self.people.items())
        ]
        account = {"homeserver": f"https://{NAME}", "user": user("bot"), "region": "CA", "retention_days": 400}
        self.path = folder / "config.yaml"
        self.path.write_text(yaml.safe_dump({**account, "groups": listed}))
        config, self.weeks = load_config(self.path), weeks
        super().__init__(config, script, find_plugins(), datetime.now(UTC) - timedelta(weeks=weeks), Store.open(config))
        self._texts, self._ids, self._chance = list(script.readings), count(), random.Random(0)
        for group, people in self.people.items():
            for name in people:
                self.happen(events.Joined, group, name)
                self.happen(events.Posted, None, name, text="allow research")

    def happen(self, kind: type[events.AnyEvent], group: str | None, name: str, **fields: object) -> str:
        event = kind(id=f"${next(self._ids)}", time=self.now, group=group, sender=user(name), name=name, **fields)
        self.handle(event)
        return event.id

    def play(self, messages: int) -> Iterator[int]:
        """Yields as each week's talk ends. One message in five is a reply, and one in fifty is deleted."""
        first, chance = self.now, self._chance
        for week in range(self.weeks):
            self.advance(start := first + timedelta(weeks=week))
            with self.store.transaction():  # Or the run would be mostly waits for the disk, the same for each step.
                last = dict.fromkeys(self.people)
                self.command("start")
                for n in range(messages):
                    self.advance(start + timedelta(minutes=MINUTES * n / messages))
                    for group, people in self.people.items():
                        name, text = chance.choice(people), chance.choice(self._texts)
                        reply_to = last[group] if n % 5 == 0 else None
                        last[group] = self.happen(events.Posted, group, name, text=text, reply_to=reply_to)
                        if n % 50 == 49:
                            self.happen(events.Deleted, group, name, target=last[group])
                yield week + 1
                self.command("close all")
                self.finish()
                self.engine.expire(self.now)
            self.sent.clear()

    def command(self, text: str) -> None:
        for people in self.people.values():
            self.happen(events.Posted, None, people[0], text=text)


def cpu_seconds(data: Path, messages: int = MESSAGES, weeks: int = 1, groups: int = 1) -> float:
    with TemporaryDirectory() as folder:
        programme = Programme(Path(folder), readings(data), groups, weeks)
        with closing(programme.store):
            began = time.process_time()
            list(programme.play(messages))
            return time.process_time() - began


def tenfold(data: Path) -> None:
    cpu_seconds(data)  # Fills the caches.
    short = {"messages": MESSAGES // 3}
    sizes = {"messages": (MESSAGES, {}), "weeks": (4, short), "groups": (10, short)}
    for name, (size, rest) in sizes.items():
        before, large, after = (cpu_seconds(data, **{name: each}, **rest) for each in (size, 10 * size, size))
        compare(f"{10 * size} {name} beside {size}, processor time", large, (before + after) / 2, "s", 12)


class Fresh(Script):
    """Gives each message a reading of its own, as the model would, so that memory is counted in full."""

    def read(self, text: str, sensitivity: str = "standard") -> Reading:
        return Reading.model_validate_json(super().read(text).model_dump_json())


def busy_session(data: Path) -> None:
    script = Fresh()
    script.readings = readings(data).readings
    with TemporaryDirectory() as folder:
        programme = Programme(Path(folder), script, 1, 1)
        with closing(programme.store):
            tracemalloc.start()
            for _ in programme.play(waits.FULL_PACE):
                held, _ = tracemalloc.get_traced_memory()
                tracemalloc.stop()
                began = time.process_time()
    print(f"After {waits.FULL_PACE} messages in a session, a group holds {held / 2**20:.1f} MB")
    print(f"Ending that session takes {time.process_time() - began:.2f} s of processor time")


def year(data: Path) -> None:
    busy_session(data)
    sizes = []
    with TemporaryDirectory() as folder:
        programme = Programme(Path(folder), readings(data), 1, YEAR)
        with closing(programme.store):
            for week in programme.play(MESSAGES):
                if week % (YEAR // 4) == 0 or week == 4:
                    settle()
                    sizes.append(megabytes("self", "VmRSS"))
                    print(f"Week {week}: {sizes[-1] - sizes[0]:+.1f} MB, {sys.getallocatedblocks():,} objects")
        messages, size = YEAR * MESSAGES, Path(folder, "data", DATABASE_FILE).stat().st_size
        print(f"The year's {messages:,} messages take {size / 2**20:.0f} MB, or {size / messages / 1024:.1f} kB each")
        waits.over_a_year(programme.path, user(programme.people["Group 0"][1]))
