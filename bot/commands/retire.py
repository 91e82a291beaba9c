"""`cofacilitator retire`"""

from typing import Annotated

import typer

from bot.commands.options import ConfigFile


def retire(
    config: ConfigFile,
    account: Annotated[str, typer.Argument(help="The Matrix id of the bot that has stopped for good.")],
) -> None:
    """Free the groups of a stopped bot on a shared database. Its data passes to the care of this config's bot."""
    from bot.operations.site import open_site

    with open_site(config) as site:
        freed = site.store.retire(account.strip().lower())
        site.audit(f"retired the bot {account}")
    print(f"Nobody serves these groups now, and any bot's config may list them: {', '.join(freed) or 'none'}.")
