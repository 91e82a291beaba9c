"""`cofacilitator run`"""

from pathlib import Path

import typer

from bot.commands.options import ConfigFile


def run(config: ConfigFile = Path("config.yaml")) -> None:
    """Run the bot until it is stopped. Edits to the config take effect by themselves."""
    import asyncio
    import os
    import signal
    import sys
    from contextlib import suppress

    from bot.base.errors import InputError
    from bot.base.logs import log_failure, log_to_stderr
    from bot.service.service import Service

    async def serve() -> None:
        async with Service(config) as service:
            running = asyncio.create_task(service.wait())
            for number in (signal.SIGINT, signal.SIGTERM):
                asyncio.get_running_loop().add_signal_handler(number, running.cancel)
            with suppress(asyncio.CancelledError):
                await running

    os.umask(0o077)
    # After each query a thread waits this long for a busy one. The usual 5 ms would let a dashboard delay an alert.
    sys.setswitchinterval(0.0005)
    log_to_stderr()
    try:
        asyncio.run(serve())
    except InputError:
        raise
    except Exception as error:
        log_failure("The bot", error)
        raise typer.Exit(1) from None
