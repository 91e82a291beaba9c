"""A clinic's data as an operator's command reaches it, whether or not the bot is running."""

import getpass
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from uuid import uuid4

from bot.base.errors import InputError
from bot.domain import events
from bot.domain.config import Config
from bot.engine.engine import Engine
from bot.engine.loading import find_plugins, load_config
from bot.language.context import Context
from bot.language.labels import Sensitivity
from bot.language.network import Floats
from bot.language.reading import Earlier, Glance, Reading
from bot.matrix.forgetting import close_keys
from bot.privacy.desk import Desk, Request
from bot.store import DATABASE_FILE, Store


class NoModel:
    weak = frozenset[str]()

    def read(self, text: str, sensitivity: Sensitivity = "standard") -> Reading:
        return Reading(unread=True)

    def embed(self, text: str) -> Floats:
        raise NotImplementedError

    def glance(self, text: str, sensitivity: Sensitivity, context: Context, earlier: Earlier) -> Glance:
        return Glance(self.read(text))


def operator() -> str:
    """Who is typing, for the audit trail."""
    try:
        login = os.environ.get("SUDO_USER") or getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        login = f"user {os.getuid()}"
    return f"{login} (command line)"


@contextmanager
def hold_if_stopped(config: Config) -> Iterator[bool]:
    """Whether the bot is stopped. If it is, it cannot start until this ends."""
    from bot.service.service import lock_data

    with ExitStack() as held:
        stopped = False
        with suppress(InputError):
            held.callback(lock_data(config).release)
            stopped = True
        if stopped and config.database:  # It may be running on another machine.
            store = held.enter_context(closing(Store.open(config)))
            held.enter_context(store.transaction())
            stopped = not store.bots.running(config.user)
        yield stopped


class Site(Desk):
    def __init__(self, config: Config, store: Store) -> None:
        super().__init__(config, store, operator())

    def engine(self) -> Engine:
        """An engine that only looks, until it is given an event."""
        plugins = find_plugins(self.config.plugin_folder)
        return Engine(self.config, self.store, NoModel(), plugins, datetime.now(UTC), serve=False)

    def alerted_staff(self) -> dict[str, str]:
        """Each person who may get an alert now, with the name of one of their groups."""
        groups, now = [group for group in self.config.groups if not group.shadow], datetime.now(UTC)
        return {user: group.name for group in groups for user in (*group.on_duty(now), *group.responders)}

    def erase(self, user: str) -> list[str]:
        remains = super().erase(user)
        with hold_if_stopped(self.config) as stopped:
            if stopped:
                close_keys(self.config, self.store)
        return remains

    def apply(self, requests: Sequence[Request]) -> None:
        """While the bot is stopped, this process stands in for its engine."""
        with hold_if_stopped(self.config) as stopped:
            if stopped:
                engine = self.engine()
                for request in requests:
                    if isinstance(request, events.Erased):
                        self._drop_unread(request.sender)
                    engine.handle(request, datetime.now(UTC))
                return
        super().apply(requests)

    def _drop_unread(self, user: str) -> None:
        """What a stopped bot had fetched of theirs and not read. A running one gets to it before the erasure."""
        seen: set[int] = set()
        while pending := self.store.inbox.pending(seen):
            seen |= pending.keys()
            for event in pending.values():
                if event.sender == user and not isinstance(event, events.Held | events.Left | events.Deleted):
                    self.store.inbox.finish(event, "erased")


@contextmanager
def open_site(path: Path, *, create: bool = False) -> Iterator[Site]:
    config = load_config(path)
    if not (create or config.database or os.path.lexists(config.data / DATABASE_FILE)):
        raise InputError("the bot has stored nothing here, or this user may not read it", config.data)
    with closing(Store.open(config)) as store:
        yield Site(config, store)


@contextmanager
def new_private_file(path: Path) -> Iterator[Path]:
    """A draft that only its owner can read. It takes the name once it is whole, and never replaces a file."""
    if os.path.lexists(path):
        raise InputError("already exists. Name a new file", path)
    draft = path.with_name(f".{path.name}.{uuid4().hex[:8]}")
    try:
        draft.touch(mode=0o600)
        yield draft
        draft.replace(path)
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", path) from None
    finally:
        with suppress(OSError):
            draft.unlink()
