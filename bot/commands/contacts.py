"""`cofacilitator contacts`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.commands.options import ConfigFile


def contacts(
    config: ConfigFile,
    roster: Annotated[Path, typer.Argument(help="A spreadsheet with a row for each member.")],
) -> None:
    """Store members' phone numbers, addresses, emergency contacts and record numbers. Exits 1 if a row is left out."""
    from bot.files.roster import read_roster
    from bot.operations.contacts import import_contacts
    from bot.operations.site import open_site

    entries = read_roster(roster)
    with open_site(config, create=True) as site:
        stored, unmatched = import_contacts(site, entries)
    print(f"Contact details stored: {stored}. They are encrypted, so the roster need not stay on this machine.")
    for entry in unmatched:
        typer.echo(entry.error("matches no member's Matrix id or whole name, and was left out"), err=True)
    if unmatched:
        raise typer.Exit(1)
