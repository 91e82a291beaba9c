"""The running bot: the store, the model, the engine, Matrix and the web pages, started and stopped together."""

import asyncio
import logging
from contextlib import AsyncExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Self

from aiohttp import web
from filelock import FileLock, Timeout

from bot.api.plugin import Plugins
from bot.base.clock import Clock
from bot.base.errors import InputError
from bot.base.logs import log_failure
from bot.delivery.pagers import check_addresses
from bot.delivery.pages import PagesChannel
from bot.delivery.sender import Sender
from bot.domain.config import Config
from bot.domain.versions import FOLDER, HISTORY
from bot.engine.engine import Engine
from bot.engine.loading import find_plugins, load_config
from bot.engine.worker import Worker
from bot.language.model import Model
from bot.language.own_signals import SignalFinder
from bot.language.reading import Reader
from bot.matrix.client import Client
from bot.matrix.connection import SignInRefused
from bot.matrix.ledger_copy import LedgerCopy
from bot.service.health import Health
from bot.service.heartbeat import keep_beating
from bot.service.lookout import Lookout
from bot.service.memory import settle
from bot.store import Store
from bot.store.signins import note_port
from bot.web import create_app

log = logging.getLogger(__name__)

LOCK_FILE = "run.lock"
WATCH_SECONDS = 1.0
APPLY_SECONDS = 30
NEED_RESTART = ("homeserver", "user", "password", "access_token", "key", "data", "database", "model", "web")


def lock_data(config: Config) -> FileLock:
    """Takes the data folder for this process. Two bots with one set of keys would spoil them."""
    lock = FileLock(config.data / LOCK_FILE, mode=0o600, thread_local=False)
    try:
        config.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(blocking=False)
    except Timeout:
        raise InputError("another cofacilitator is running on this data folder", config.data) from None
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", config.data) from None
    return lock


class Service:
    """Runs inside an `async with`, or from `start` to `stop`. A `reader` stands in for the config's model."""

    store: Store
    engine: Engine
    worker: Worker
    matrix: Client
    pages: Sender
    web_port: int

    def __init__(self, path: Path, clock: Clock | None = None, reader: Reader | None = None) -> None:
        self._path = path
        self._clock = clock or Clock()
        self._reader = reader
        self._cleanup = AsyncExitStack()
        self._tasks: list[asyncio.Task[None]] = []

    async def __aenter__(self) -> Self:
        await self.start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.stop()

    async def start(self) -> None:
        """Returns without waiting for the homeserver, which may be down."""
        text = _contents(self._path)
        config = load_config(self._path)
        self._history = config.data / FOLDER / HISTORY
        text += _contents(self._history)
        config.sign_in[1].read()  # Missing, it would only show on the day that the token expires.
        check_addresses(config.paging)
        async with AsyncExitStack() as cleanup:
            cleanup.callback(lock_data(config).release)
            self.store = Store.open(config)
            cleanup.callback(self.store.close)
            self.store.bots.start()
            reader = self._reader or await asyncio.to_thread(_load_model, config)
            await asyncio.to_thread(SignalFinder, config.signals, reader)  # The first message need not wait for this.
            self.engine = Engine(config, self.store, reader, find_plugins(config.plugin_folder), self._clock.now())
            self.worker = Worker(self.engine, self._clock)
            self.matrix = Client(self.worker)
            cleanup.push_async_callback(self.matrix.close)
            self.pages, self._health = Sender(PagesChannel(self.worker)), Health(self.matrix)
            ledger_copy = LedgerCopy(self.matrix)
            self.matrix.sync.prepare = ledger_copy.recover
            await self._serve(config, cleanup)
            if not self._reader and isinstance(reader, Model):
                interpreter = next(iter(self.engine.dispatchers.values())).interpreter
                self.worker.reading.fit_intents(interpreter, config.group_languages)
                self.worker.reading.after_fitting(partial(_load_rest, reader))
            self.worker.start()
            cleanup.push_async_callback(asyncio.to_thread, self.worker.stop)
            jobs = (self.matrix.sync.run(), self.matrix.sender.run(), self.matrix.alarm.run(), self._watch_config(text))
            paging = self.pages.run(), Lookout(self.matrix, self._health).run(), keep_beating(self.engine, self._health)
            upkeep = self._health.scan_store(), ledger_copy.run()
            self._tasks = [asyncio.create_task(job) for job in (*jobs, *paging, *upkeep)]
            self._cleanup = cleanup.pop_all()

    async def _serve(self, config: Config, cleanup: AsyncExitStack) -> None:
        app = create_app(self.worker)
        self._health.add_routes(app)
        # An access log would hold sign-in links.
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        cleanup.push_async_callback(runner.cleanup)
        try:
            await web.TCPSite(runner, config.web.host, config.web.port).start()
        except OSError as error:
            cause = f"`web` cannot listen on {config.web.host}, port {config.web.port}: {error.strerror}"
            raise InputError(cause, self._path) from None
        self.web_port = runner.addresses[0][1]
        note_port(self.store, self.web_port)
        log.info("Serving the dashboard, /healthz and /metrics on %s, port %d", config.web.host, self.web_port)

    def check(self) -> None:
        """Raises whatever has stopped the bot, if anything has."""
        try:
            for task in self._tasks:
                if task.done():
                    task.result()
        except SignInRefused as refusal:
            setting, _ = self.engine.config.sign_in
            raise InputError(f"Check `homeserver`, `user` and `{setting}`: {refusal}", self._path) from None

    async def wait(self) -> None:
        """Until the bot cannot go on."""
        await asyncio.wait(self._tasks, return_when=asyncio.FIRST_COMPLETED)
        self.check()

    async def stop(self) -> None:
        """Whatever is unread or unsent is in the store, for the next start."""
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._cleanup.aclose()

    async def _watch_config(self, in_force: bytes) -> None:
        last = in_force
        while True:
            await asyncio.sleep(WATCH_SECONDS)
            if self.store.bots.superseded:
                raise InputError("This bot lost its database for a while, and was replaced or retired meanwhile")
            text = _contents(self._path) + _contents(self._history)
            # An editor may be halfway through saving, so a change has to hold still first.
            if text == last != in_force:
                try:
                    await self._reload()
                    in_force = text
                except Exception as error:
                    log_failure("Reloading the config", error)
            last = text

    async def _reload(self) -> None:
        try:
            config, plugins = await asyncio.to_thread(self._load_changed)
            self.worker.reconfigure(config, plugins)
            async with asyncio.timeout(APPLY_SECONDS):  # A plugin may yet refuse it, or the disk be full.
                while self.engine.written is not config:
                    await asyncio.sleep(0.05)
        except Exception:
            # The mistake itself may quote the config, which names members.
            log.error("The changed config is not in force. `cofacilitator check` finds mistakes in it")
            for name in self.engine.groups:
                self.worker.report(name, "config")
        else:
            log.info("The changed config is in force")

    def _load_changed(self) -> tuple[Config, Plugins]:
        config = load_config(self._path)
        models = {self.engine.config.model, config.model}
        promoted = len(models) == 2 and any(Path(model or "").parent == self._history.parent for model in models)
        for key in NEED_RESTART:
            if getattr(config, key) != getattr(self.engine.config, key) and not (promoted and key == "model"):
                log.error("A change to `%s` takes a restart", key)
                raise InputError(f"a change to `{key}` takes a restart")
        try:
            self.store.check(config.groups)
        except InputError as refusal:  # It names groups and rooms, and no member.
            log.error("%s", refusal)
            raise
        check_addresses(config.paging)
        plugins = find_plugins(config.plugin_folder)
        if promoted:  # The groups take it up with the config.
            self.engine.reader = _load_model(config)
        SignalFinder(config.signals, self.engine.reader)
        return config, plugins


def _contents(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""


def _load_model(config: Config) -> Model:
    model = Model.load(config.model)
    model.warm_up(config.group_languages)
    settle()
    return model


def _load_rest(model: Model) -> None:
    """Any group says something foreign sooner or later. Loaded then, these would hold up every room for a second."""
    model.languages.warm_up()
    _ = model.multilingual
    settle()
