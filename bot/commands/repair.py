"""`cofacilitator repair`"""

from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile


def repair(config: ConfigFile, yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False) -> None:
    """Delete the stored rows that no longer open. Restoring a backup instead gets them back."""
    from bot.operations.site import hold_if_stopped, open_site
    from bot.store.damage import find_damage

    with open_site(config) as site, hold_if_stopped(site.config) as stopped:
        if not stopped:
            raise InputError("the bot is running on this folder. Stop it first", site.config.data)
        damage = find_damage(site.store)
        if not damage:
            print("Nothing is damaged.")
            return
        if damage.whole:
            raise InputError(f"{damage} Restore a backup")
        if not yes:
            typer.confirm(f"{damage} Delete them for good?", abort=True, err=True)
        damage.remove(site.store)
        site.audit(f"deleted what was damaged: {damage.summary}")
    print(f"Deleted what was damaged: {damage.summary}. If that includes a risk, tell the facilitators.")
