"""Checks of this machine: files, disk, the model and the running bot."""

import shutil
import stat
import time
from collections.abc import Iterator
from pathlib import Path

import aiohttp

from bot.base.errors import InputError
from bot.domain.config import Config
from bot.engine.background import DEADLINE_SECONDS
from bot.language.context import encode
from bot.language.model import Model
from bot.language.preparation import prepared_graph
from bot.language.second import SecondReader
from bot.operations.doctor.finding import Finding, fail, ok, warn
from bot.operations.site import Site
from bot.store.damage import find_damage
from bot.store.signins import local_address

GREETING = "Good evening, everyone. "
LOW_DISK = 500 * 2**20


def _anyone_reads(file: Path) -> bool:
    reachable = all(folder.stat().st_mode & stat.S_IXOTH for folder in file.resolve().parents)
    return reachable and bool(file.stat().st_mode & stat.S_IROTH)


def check_files(site: Site) -> Iterator[Finding]:
    """Opening the store has already closed the data folder to others."""
    config = site.config
    secrets = [secret.file for secret in (config.key, config.sign_in[1], config.database) if secret and secret.file]
    exposed = [path for path in secrets if path.exists() and _anyone_reads(path)]
    for path in exposed:
        yield fail("files", f"Every user of this machine can read {path}. Run: chmod o= {path}")
    if not exposed:
        yield ok("files", "The key opens the database, and no secret is open to every user of this machine.")
    if config.key.file and config.key.file.resolve().is_relative_to(config.data.resolve()):
        yield fail("files", "The key is in the data folder, so a copy of that folder can be read. Move it out.")
    for folder in site.store.replaced():
        yield warn("files", f"{folder} is left from a restore. It is deleted after a week, unless there is a hold.")
    if (free := shutil.disk_usage(config.data).free) < LOW_DISK:
        yield warn("disk", f"Only {free // 2**20} MB are free.")


def check_store(site: Site) -> Iterator[Finding]:
    damage = find_damage(site.store)
    advice = "Restore a backup." if damage.whole else "Restore a backup, or delete them with `cofacilitator repair`."
    yield fail("store", f"{damage} {advice}") if damage else ok("store", "Every stored row opens.")
    try:
        site.store.check(site.config.groups)
    except InputError as error:
        yield fail("config", f"{error}.")


def check_model(config: Config) -> Iterator[Finding]:
    try:
        model = Model.load(config.model)
    except InputError as error:
        yield fail("model", str(error))
        return
    if model.glance(GREETING).reading.unread:
        yield fail("model", f"Version {model.version} cannot read plain English.")
    else:
        yield ok("model", f"Version {model.version} loads and reads.")
    yield from map(_check_second_reader, model.second_readers(config.group_languages))


def _check_second_reader(second: SecondReader) -> Finding:
    name, graph = f"The second reader over {second.stock.repository}", prepared_graph(second.adapter)
    cure = "Run `cofacilitator prepare` with this config."
    if not second.prepared:
        return fail("model", f"{name} is not in {graph.parent}, so risks are judged less well. {cure}")
    try:
        ids = encode(second.network.tokenizer, GREETING * 20)
        began = time.monotonic()
        second.network.logits_after([], ids)
    except Exception:  # onnxruntime raises nothing narrower
        return fail("model", f"{name} is damaged. Delete {graph}. {cure}")
    if (seconds := time.monotonic() - began) > DEADLINE_SECONDS / 3:
        return warn("model", f"{name} takes {seconds:.0f} s, so it will often be late. Use a faster or idler machine.")
    return ok("model", f"{name} answers in {seconds:.1f} s.")


async def check_health(site: Site) -> Finding:
    address = f"{local_address(site.store, site.config.web)}/healthz"
    try:
        async with aiohttp.request("GET", address, timeout=aiohttp.ClientTimeout(total=30)) as response:
            checks = (await response.json())["checks"]
    except (aiohttp.ClientError, TimeoutError, KeyError):
        return fail("bot", f"It holds the data folder, but {address} does not answer.")
    if failing := [name for name, passed in checks.items() if not passed]:
        return fail("bot", f"It is running, but {address} fails on: {', '.join(failing)}.")
    return ok("bot", "It is running and healthy.")
