"""`cofacilitator signin`"""

from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile


def signin(
    config: ConfigFile,
    user: Annotated[str, typer.Argument(help="The Matrix id of a member of staff or a privacy officer.")],
) -> None:
    """Print a single-use dashboard link for someone who was paged while chat is down."""
    from bot.operations.site import open_site
    from bot.store.signins import sign_in_link

    user = user.strip().lower()
    with open_site(config) as site:
        if user not in site.config.privacy_officers and not any(user in group.staff for group in site.config.groups):
            raise InputError(f"{user} is neither on any group's staff nor a privacy officer", config)
        site.audit(f"made a dashboard link for {user}")
        print(sign_in_link(site.store, site.config.web, user))
