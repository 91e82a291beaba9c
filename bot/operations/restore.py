"""Puts a backup in place, keeping members' later choices and a Matrix device that can still decrypt."""

import shutil
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import insert, select
from sqlalchemy.exc import SQLAlchemyError

from bot.base.errors import InputError
from bot.domain.config import Config
from bot.domain.versions import FOLDER as MODELS
from bot.matrix.identity import matrix_state, open_device
from bot.operations.backup import is_sound, unpack
from bot.operations.site import Site, hold_if_stopped
from bot.store import DATABASE_FILE, KEYS_FILE, REPLACED, Store, tables
from bot.store.cipher import Cipher
from bot.store.damage import find_damage


@dataclass
class Restored:
    made: datetime
    new_device: bool
    choices_kept: bool
    """Whether the ledger was there, with the erasures, holds and consent since the backup."""
    replaced: Path | None


def check_backup(config: Config, backup: Path) -> datetime:
    with TemporaryDirectory() as name:
        folder = Path(name)
        made = unpack(backup, Cipher(config.key.read()), folder)
        if (folder / DATABASE_FILE).exists():
            with closing(Store.open(config.model_copy(update={"data": folder, "database": None}))) as store:
                if damage := find_damage(store):
                    raise InputError(
                        f"{damage} It can be restored without them, but an earlier one may be whole", backup
                    )
        return made


def restore_backup(config: Config, backup: Path) -> Restored:
    cipher, data = Cipher(config.key.read()), config.data
    try:
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        staging = TemporaryDirectory(dir=data, prefix=".restore-")
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", data) from None
    with staging as name, hold_if_stopped(config) as stopped:
        if not stopped:
            raise InputError("the bot is running on this folder. Stop it, or use --check to test the backup", data)
        folder = Path(name)
        made = unpack(backup, cipher, folder)
        if (folder / DATABASE_FILE).exists() == bool(config.database):
            raise InputError("was made with another kind of `database` than the config's", backup)
        staged = config.model_copy(update={"data": folder})
        with closing(Store.open(staged)) as store:
            site = Site(staged, store)
            if not config.database:
                _carry_over(config, store)
            new_device = not _keep_device(config, site)
            if new_device:
                _renew_device(site)
            site.audit(f"restored the backup of {made:%Y-%m-%d %H:%M} UTC")
        replaced = _swap(folder, data)
        with closing(Store.open(config)) as store:
            choices_kept = store.ledger.has_copy
            with store.transaction():
                store.outbox.recover_sent()
            _follow_ledger(Site(config, store))
        return Restored(made, new_device, choices_kept, replaced)


def _carry_over(config: Config, restored: Store) -> None:
    """Brings forward the audit trail from the database that is being replaced, and has that fill the ledger."""
    if not is_sound(config.data / DATABASE_FILE):
        return
    with suppress(InputError, SQLAlchemyError), closing(Store.open(config)) as old:
        _follow_ledger(Site(config, old))  # Format version 1 kept none.
        trail = old.db.rows(select(tables.audit).order_by(tables.audit.c.seq))
        with restored.transaction():
            known = {payload for (payload,) in restored.db.rows(select(tables.audit.c.payload))}
            for row in trail:
                if row.payload not in known and old.db.open(row.payload, bool):
                    restored.db.run(insert(tables.audit), {"time": row.time, "payload": row.payload})


def _follow_ledger(site: Site) -> None:
    engine, now = site.engine(), datetime.now(UTC)
    engine.follow_ledger([*engine.dispatchers.values(), *engine.ended_groups(now)], now)


def _keep_device(config: Config, restored: Site) -> bool:
    """Keys that are still in the data folder are newer than the backup's, and open everything sent since."""
    current, device = config.data / KEYS_FILE, matrix_state(restored.store, config.user).get("device")
    if not device or not is_sound(current):
        return False
    with TemporaryDirectory(dir=restored.config.data) as name:
        trial = config.model_copy(update={"data": Path(name)})
        shutil.copy(current, trial.data)
        try:
            olm = open_device(trial, restored.store)
        except ValueError:  # They belong to another clinic's key.
            return False
        olm.store.database.close()
        matrix_state(restored.store, config.user).put("device", device)
        if olm.device_id == device:
            shutil.copy(current, restored.config.data)
        return bool(olm.device_id == device)


def _renew_device(restored: Site) -> None:
    """Clients do not send a device a room key twice, so the old one would be deaf to all who sent it one since."""
    old = open_device(restored.config, restored.store)
    sessions = list(old.inbound_group_store)
    old.store.database.close()
    (restored.config.data / KEYS_FILE).unlink()
    new = open_device(restored.config, restored.store)
    with new.store.database.atomic():
        for session in sessions:
            new.store.save_inbound_group_session(session)
    new.store.database.close()


def _swap(folder: Path, data: Path) -> Path | None:
    """Moves what is there aside, and returns where. The database arrives last."""
    old = [path for name in (f"{DATABASE_FILE}*", f"{KEYS_FILE}*", MODELS) for path in data.glob(name)]
    aside = data / f"{REPLACED}{datetime.now(UTC):%Y%m%d-%H%M%S-%f}" if old else None
    if aside:
        aside.mkdir(mode=0o700)
        for path in old:
            path.rename(aside / path.name)
    for name in (MODELS, KEYS_FILE, DATABASE_FILE):
        if (folder / name).exists():
            (folder / name).rename(data / name)
    return aside
