"""Whether someone could be woken: the pagers, the heartbeat, and a drill that people confirm."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from datetime import UTC, datetime, timedelta
from uuid import uuid4

from bot.base.errors import InputError
from bot.delivery.pagers import check_addresses
from bot.domain.events import DrillAsked
from bot.domain.records import Drill
from bot.operations.doctor.finding import Finding, fail, ok, warn
from bot.operations.site import Site

DRILL_EVERY = timedelta(days=90)
LOOK_SECONDS = 0.5


def _drills(site: Site, user: str) -> list[Drill]:
    return site.store.records.find([group.name for group in site.config.groups], Drill, member=user)


def check_paging(site: Site) -> Iterator[Finding]:
    paging = site.config.paging
    try:
        check_addresses(paging)
    except InputError as error:
        yield fail("paging", str(error))
    if not paging.pagers:
        yield warn("paging", "Nobody has a pager, so an alert at night is only a chat message. See docs/on-call.md.")
        return
    if not paging.heartbeat:
        yield warn("paging", "There is no `heartbeat`, so nobody is paged if the bot itself stops.")
    recent = datetime.now(UTC) - DRILL_EVERY
    for user in site.alerted_staff():
        arrived = [drill.time for drill in _drills(site, user) if drill.page_arrived and drill.time > recent]
        if user not in paging.pagers:
            yield warn("paging", f"{user} has no pager.")
        elif arrived:
            yield ok("paging", f"{user} confirmed a page on {arrived[-1]:%Y-%m-%d}.")
        else:
            yield warn("paging", f"{user} has confirmed no page in {DRILL_EVERY.days} days. Run `doctor --drill`.")


async def run_drill(site: Site, minutes: float) -> AsyncIterator[Finding]:
    """Has the running bot send a drill, and reports each person as they confirm it."""
    waiting = site.alerted_staff()
    before = {user: len(_drills(site, user)) for user in waiting}
    for group in set(waiting.values()):
        users = tuple(user for user in waiting if waiting[user] == group)
        site.store.inbox.accept([DrillAsked(id=uuid4().hex, time=datetime.now(UTC), group=group, users=users)])
    site.audit("started a drill")
    deadline = time.monotonic() + 60 * minutes
    while waiting and time.monotonic() < deadline:
        await asyncio.sleep(LOOK_SECONDS)
        for user in [*waiting]:
            for drill in _drills(site, user)[before[user] :][-1:]:
                if drill.confirmed:
                    del waiting[user]
                    took = f"{user} confirmed after {(drill.confirmed - drill.time).total_seconds():.0f} s"
                    lost = drill.code and not drill.page_arrived
                    yield fail("drill", f"{took}, without the page's number.") if lost else ok("drill", f"{took}.")
    for user in waiting:
        yield fail("drill", f"{user} did not confirm within {minutes:g} min.")
