"""Connections, transactions and migrations."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, StaticPool, Table, create_engine, event
from sqlalchemy.dialects import postgresql, sqlite

from bot.base.errors import InputError
from bot.store.cipher import UNOPENED, Cipher
from bot.store.tables import metadata

# Either end gives up on a silent peer within about 20 seconds, so a lost machine neither hangs a bot nor keeps locks.
CLIENT_PATIENCE = {
    "connect_timeout": 5, "keepalives_idle": 5, "keepalives_interval": 5, "keepalives_count": 3,
    "tcp_user_timeout": 20_000,
}  # fmt: skip
SERVER_PATIENCE = {
    "tcp_keepalives_idle": 5, "tcp_keepalives_interval": 5, "tcp_keepalives_count": 3, "tcp_user_timeout": 20_000,
}  # fmt: skip
ONE_AT_A_TIME = "SELECT pg_advisory_xact_lock(1)"
T = TypeVar("T")


class Database:
    """With no URL, a database in memory, for replays and tests."""

    def __init__(self, url: URL | None, cipher: Cipher) -> None:
        self.cipher = cipher
        self.shared = url is not None and url.get_backend_name() != "sqlite"
        """Whether other bots may be using it."""
        self.guard: Callable[[], None] | None = None
        """Runs first on each connection, and raises to refuse it."""
        self.damaged: frozenset[str] = frozenset()
        """The ids of groups in which this process has met a row that does not open; "" for a row of no one group."""
        self._local = threading.local()
        if url is None:
            self.engine = create_engine("sqlite://", poolclass=StaticPool, connect_args={"check_same_thread": False})
            metadata.create_all(self.engine)
            return
        # There is a connection for every thread that asks, so that the engine never waits behind the dashboard.
        self.engine = create_engine(
            url,
            hide_parameters=True,
            max_overflow=-1,
            pool_pre_ping=self.shared,
            connect_args=CLIENT_PATIENCE if self.shared else {"timeout": 30},
        )
        event.listen(self.engine, "connect", _set_patience if self.shared else _set_pragmas)
        self._migrate()

    def _migrate(self) -> None:
        from alembic import command, config, util

        settings = config.Config()
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        with self.engine.begin() as connection:
            # Taking the write lock first makes a migration all or nothing, and one process's at a time.
            connection.exec_driver_sql(ONE_AT_A_TIME if self.shared else "BEGIN IMMEDIATE")
            settings.attributes["connection"] = connection
            try:
                command.upgrade(settings, "head")
            except util.CommandError:
                raise InputError("The database was written by a newer cofacilitator. Upgrade this one") from None

    @contextmanager
    def transaction(self, *, repeatable: bool = False) -> Iterator[Connection]:
        """Everything that this thread stores inside is stored together. Never await inside it.

        It is `repeatable` if it would be done again after a power cut that lost it whole. SQLite then does not wait
        for the disk, and the next transaction that does takes this one with it.
        """
        if (connection := getattr(self._local, "connection", None)) is not None:
            yield connection
            return
        with self.engine.connect() as connection, self._unflushed(connection, repeatable), connection.begin():
            self._local.connection = connection
            try:
                if self.guard and not connection.info.get("guarded"):
                    self.guard()
                    connection.info["guarded"] = True
                yield connection
            finally:
                self._local.connection = None

    @contextmanager
    def _unflushed(self, connection: Connection, wanted: bool) -> Iterator[None]:
        if not wanted or self.shared:
            yield
            return
        sqlite_connection: Any = connection.connection.driver_connection
        sqlite_connection.execute("PRAGMA synchronous=NORMAL")
        try:
            yield
        finally:
            sqlite_connection.rollback()  # A commit that failed leaves its transaction open.
            sqlite_connection.execute("PRAGMA synchronous=FULL")

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        """A transaction that the bots on one database enter one at a time."""
        with self.transaction() as connection:
            if self.shared:
                connection.exec_driver_sql(ONE_AT_A_TIME)
            yield

    def run(self, statement: Executable, values: Mapping[str, Any] | None = None) -> int:
        with self.transaction() as connection:
            return connection.execute(statement, values).rowcount

    def rows(self, statement: Executable, values: Mapping[str, Any] | None = None) -> Sequence[Any]:
        with self.transaction() as connection:
            return connection.execute(statement, values).all()

    def open(self, payload: bytes, parse: Callable[[bytes], T], group: str = "") -> T | None:
        """None for a damaged row. It is noted and passed over, so that it stops nothing else."""
        try:
            return parse(self.cipher.open(payload))
        except UNOPENED:
            self.damaged |= {group}
            return None

    def upsert(self, table: Table, identity: Sequence[str], update: Sequence[str] = ()) -> Executable:
        """An insert that, where the row exists, changes only the columns in `update`."""
        return _upsert(self.shared, table, tuple(identity), tuple(update))


@cache
def _upsert(postgres: bool, table: Table, identity: tuple[str, ...], update: tuple[str, ...]) -> Executable:
    insert = (postgresql if postgres else sqlite).insert(table)
    statement: Executable = (
        insert.on_conflict_do_update(index_elements=identity, set_={name: insert.excluded[name] for name in update})
        if update
        else insert.on_conflict_do_nothing(index_elements=identity)
    )
    return statement


def _set_patience(connection: Any, _: object) -> None:
    connection.execute("; ".join(f"SET {name} = {value}" for name, value in SERVER_PATIENCE.items()))
    connection.commit()


def _set_pragmas(connection: Any, _: object) -> None:
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
