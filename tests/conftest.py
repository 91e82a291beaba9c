"""A real Synapse on loopback for the whole run, and clinics on it."""

import threading
from contextlib import AsyncExitStack, contextmanager
from itertools import count
from unittest.mock import patch

import peewee
import pytest

from bot.demo.homeserver import Homeserver


@pytest.fixture(scope="session", autouse=True)
def one_key_store_at_a_time():
    """nio binds its tables for the whole process, and tests run commands on a thread beside other people's clients."""
    lock, bind = threading.RLock(), peewee.Database.bind_ctx

    @contextmanager
    def bind_alone(*arguments, **options):
        with lock, bind(*arguments, **options):
            yield

    with patch.object(peewee.Database, "bind_ctx", bind_alone):
        yield


@pytest.fixture(scope="session")
def homeserver(tmp_path_factory):
    """Shared, with its rate limits raised. A test that stops it or needs other settings makes its own."""
    with Homeserver(tmp_path_factory.mktemp("synapse")) as server:
        yield server


@pytest.fixture
async def open_clinic(homeserver, tmp_path):
    """`clinic = await open_clinic("Ana", "Ben")` runs a bot in an encrypted room that "Therapist" leads.

    Readings are scripted, in `clinic.reader.readings`, unless `reader` is given; None is the real model.
    Other keywords are those of `Clinic.open`.
    """
    # Imported here, so that tests without a homeserver do not wait for the whole service to load.
    from bot.demo.clinic import Clinic
    from bot.testing import Script

    numbers = count()

    async def open_one(*members, server=homeserver, reader=..., speed=1, start=True, **options):
        clinic = Clinic(server, tmp_path / f"clinic{next(numbers)}", Script() if reader is ... else reader, speed)
        await clinics.enter_async_context(clinic)
        await clinic.open(*members, **options)
        if start:
            await clinic.start()
        return clinic

    async with AsyncExitStack() as clinics:
        yield open_one
