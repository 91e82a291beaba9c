"""`cofacilitator check`: reads a config as the bot would, without contacting anything."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile


def check(
    config: ConfigFile = Path("config.yaml"),
    wording: Annotated[bool, typer.Option("--wording", help="Print every sentence that can be reworded.")] = False,
    language: Annotated[str | None, typer.Option(help="With --wording, print this language's, for review.")] = None,
) -> None:
    """Check a config, and say how the bot understands it."""
    import yaml

    from bot.delivery.pagers import check_addresses
    from bot.engine.loading import find_plugins, load_config
    from bot.engine.wording import group_wording
    from bot.operations.cover import cover
    from bot.operations.wording import sentences, wording_cautions
    from bot.store import DATABASE_FILE, Store

    clinic = load_config(config)
    plugins = find_plugins(clinic.plugin_folder)
    if wording:
        print(
            yaml.safe_dump(sentences(clinic, plugins, language), allow_unicode=True, sort_keys=False, width=120), end=""
        )
        return
    if not clinic.database and (clinic.data / DATABASE_FILE).exists():
        with closing(Store.open(clinic)) as store:
            store.check(clinic.groups)
    print(f"{config} is fine.")
    for group in clinic.groups:
        start = group.schedule and group.schedule.next_start(datetime.now(UTC))
        when = (
            f"{start.astimezone(group.zone):%A %d %B %Y at %H:%M %Z}" if start else "when a facilitator sends “start”"
        )
        print(f"\n{group.name} ({group.room})")
        print(f"  Next session: {when}")
        print(f"  Alerts go to: {'nobody, as shadow mode is on' if group.shadow else ', '.join(group.facilitators)}")
        nobody = "nobody" if group.responders else "nobody. A risk that no facilitator sees can go no further"
        print(f"  Backup: {', '.join(group.backup) or nobody}")
        for fact in cover(clinic, group):
            print(f"  {fact}")
        line = clinic.crisis_line(group.region or clinic.region) or ""
        print(f"  Members in crisis are told: {group_wording(clinic, group, plugins).render(line, datetime.now(UTC))}")
    for caution in wording_cautions(clinic, plugins):
        print(f"\n{caution}")
    setting, secret = clinic.sign_in
    try:
        secret.read()
    except InputError as error:
        typer.echo(f"\nBefore `cofacilitator run`, supply the bot's {setting.replace('_', ' ')}. {error}", err=True)
    try:
        check_addresses(clinic.paging)
    except InputError as error:
        typer.echo(f"\nBefore `cofacilitator run`, supply the addresses under `paging`. {error}", err=True)
