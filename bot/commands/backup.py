"""`cofacilitator backup` and `cofacilitator restore`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.commands.options import ConfigFile


def backup(
    config: ConfigFile,
    to: Annotated[Path, typer.Argument(help="A new file, or a folder in which to make one named for the time.")],
) -> None:
    """Copy the database, Matrix keys and clinic models into one encrypted file. The bot can stay running."""
    from datetime import UTC, datetime

    from bot.operations.backup import make_backup
    from bot.operations.site import open_site

    target = to / f"cofacilitator-{datetime.now(UTC):%Y%m%dT%H%M%SZ}.backup" if to.is_dir() else to
    with open_site(config) as site:
        make_backup(site, target)
    print(target)
    key = site.config.key.file or f"the variable {site.config.key.env}"
    typer.echo(f"Only the key in {key} opens it. Keep a copy of that key, and the config, somewhere else.", err=True)
    if site.config.database:
        typer.echo("It does not hold the PostgreSQL database. Copy that with pg_dump.", err=True)


def restore(
    config: ConfigFile,
    backup: Annotated[Path, typer.Argument(help="A file that `backup` made.")],
    check: Annotated[bool, typer.Option("--check", help="Only test that it opens. The bot can stay running.")] = False,
) -> None:
    """Put a backup in the data folder. What was there is moved aside."""
    import os

    from bot.engine.loading import load_config
    from bot.operations.restore import check_backup, restore_backup

    os.umask(0o077)
    clinic = load_config(config)
    if check:
        print(
            f"{backup} is whole, and the key opens it. It was made {check_backup(clinic, backup):%Y-%m-%d %H:%M} UTC."
        )
        return
    restored = restore_backup(clinic, backup)
    print(f"Restored the backup of {restored.made:%Y-%m-%d %H:%M} UTC. Start the bot, then run `cofacilitator doctor`.")
    print("It will read the rooms again from that time, so facilitators may get alerts again, marked late.")
    if restored.new_device:
        print("It will sign in as a new device, and tell facilitators whose messages since then it cannot decrypt.")
    if restored.choices_kept:
        print("Erasures, legal holds and consent are as they were before this restore.")
    else:
        print("It will first fetch later erasures, holds and consent from its encrypted copy on the homeserver.")
        print("Repeat any erasure or legal hold that `cofacilitator hold` or `export` shows to be missing after that.")
    if restored.replaced:
        print(f"What was there is in {restored.replaced}. The bot deletes that after a week.")
