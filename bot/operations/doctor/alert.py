"""A test alert, by the way that a real one goes."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime

from bot.base.clock import Clock
from bot.domain.outgoing import Outgoing
from bot.engine.worker import Worker
from bot.matrix.client import Client
from bot.operations.doctor.finding import Finding, fail, ok
from bot.operations.site import Site

TEXT = "🔔 This is a test alert, from whoever runs me. Nobody is at risk. If it made no sound, turn on notifications."
CONNECT_SECONDS = 60
SEND_SECONDS = 30


@asynccontextmanager
async def stand_in(site: Site) -> AsyncIterator[None]:
    """The Matrix side of a stopped bot. With no engine running, it reads nobody and starts no conversation."""
    client = Client(Worker(site.engine(), Clock()))
    tasks = [asyncio.create_task(job) for job in (client.sync.run(), client.sender.run())]
    try:
        with suppress(TimeoutError):  # The checks say what is missing.
            async with asyncio.timeout(CONNECT_SECONDS):
                while not (client.sender.idle or tasks[0].done()):
                    await asyncio.sleep(0.05)
        yield
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await client.close()


async def send_test_alerts(site: Site) -> list[Finding]:
    """One to each person who may get a real one."""
    now, outbox = datetime.now(UTC), site.store.outbox
    alerts = {
        user: Outgoing(group=name, time=now, to="facilitator", user=user, level="urgent", kind="test", text=TEXT)
        for user, name in site.alerted_staff().items()
    }
    for alert in alerts.values():
        outbox.add(alert)
    site.audit("sent test alerts")

    def unsent() -> set[str]:
        return {user for user, alert in alerts.items() if all(sent.id != alert.id for sent in outbox.latest(user))}

    limit = site.config.rate_limit
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(SEND_SECONDS + (len(alerts) / limit.per_second if limit else 0)):
                while unsent():
                    await asyncio.sleep(0.1)
    finally:
        for user in (failed := unsent()):
            outbox.drop(alerts[user])
    return [
        fail("test alert", f"It could not be sent to {user}.")
        if user in failed
        else ok("test alert", f"Sent to {user}. Ask them whether it made a sound.")
        for user in alerts
    ]
