"""`cofacilitator doctor`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.commands.options import ConfigFile

STYLES = {"ok": "green", "warn": "yellow", "FAIL": "bold red"}


def doctor(
    config: ConfigFile = Path("config.yaml"),
    alert: Annotated[bool, typer.Option(help="Send each facilitator and backup a test alert.")] = True,
    drill: Annotated[bool, typer.Option("--drill", help="Page all staff, and wait for each to confirm.")] = False,
    wait: Annotated[float, typer.Option(min=0, max=60, help="How many minutes a drill waits.")] = 10,
) -> None:
    """Check that an alert would reach the facilitators, and nobody else. Exits 1 if a check fails."""
    import asyncio
    import logging
    import os
    from collections import Counter

    from rich.console import Console
    from rich.text import Text

    from bot.base.logs import log_to_stderr
    from bot.base.text import inline
    from bot.operations.doctor import examine
    from bot.operations.site import Site, open_site

    console = Console(highlight=False, soft_wrap=True)
    verdicts: Counter[str] = Counter()

    async def report(site: Site) -> None:
        async for verdict, subject, text in examine(
            site, test_alert=alert and not drill, drill=wait if drill else None
        ):
            verdicts[verdict] += 1
            console.print(Text.assemble((f"{verdict:6}", STYLES[verdict]), (f"{subject}: ", "bold"), inline(text)))

    os.umask(0o077)
    log_to_stderr()
    logging.getLogger("bot").setLevel(logging.WARNING)
    with open_site(config, create=True) as site:
        asyncio.run(report(site))
    console.print(f"\nFailed: {verdicts['FAIL']}. Warnings: {verdicts['warn']}. Passed: {verdicts['ok']}.")
    if verdicts["FAIL"]:
        raise typer.Exit(1)
