"""`cofacilitator demo`"""

from typing import Annotated

import typer

from bot.language.labels import ENGLISH


def demo(
    stay: Annotated[bool, typer.Option("--stay", help="Keep it up afterwards, and print logins.")] = False,
    speed: Annotated[float, typer.Option(min=0.1, help="2 halves the pauses for reading.")] = 1,
    language: Annotated[str, typer.Option(help="The session's language, such as fr.")] = ENGLISH,
) -> None:
    """Watch the bot co-facilitate a sample session, in about two minutes. Needs no config."""
    import asyncio
    import signal
    from pathlib import Path
    from tempfile import TemporaryDirectory

    from bot.commands.prepare import on_first_use
    from bot.demo.screen import Screen
    from bot.demo.script import script_in
    from bot.domain.languages import Language
    from bot.files.values import option
    from bot.language.model import Model

    script = script_in(option("--language", Language, language))
    screen, _ = Screen(script, speed), script.gettext
    screen.say(_("cofacilitator: a 90-minute support group, on a fast clock"), "bold")
    screen.say(
        _(
            "Everything here is real except the people, whose script is model-written: a Matrix homeserver on this "
            "machine, an end-to-end encrypted room, a client for each person, and the bot with its model. Each line "
            "is shown as a client decrypted it. The session touches on suicide."
        )
    )
    on_first_use(Model.load(), [option("--language", Language, language)])
    screen.say("\n" + _("Starting the homeserver and making the accounts…"), "dim")

    from bot.demo.clinic import Clinic
    from bot.demo.homeserver import Homeserver
    from bot.demo.phones import Phones
    from bot.demo.play import Play

    stops = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
    played = False

    async def perform(homeserver: Homeserver, folder: Path) -> None:
        nonlocal played
        task = asyncio.current_task()
        assert task
        for number in stops:
            asyncio.get_running_loop().add_signal_handler(number, lambda: task.cancelling() or task.cancel())
        async with Phones() as phones, Clinic(homeserver, folder) as clinic:
            clinic.plain_ids = True
            play = Play(script, clinic, screen, phones)
            await play.run()
            played = True
            if stay:
                await play.stay()

    for number in stops:
        signal.signal(number, signal.default_int_handler)
    with TemporaryDirectory(prefix="cofacilitator-demo-") as folder:
        homeserver = Homeserver(Path(folder, "homeserver"))
        try:
            homeserver.start()
            asyncio.run(perform(homeserver, Path(folder, "clinic")))
        except (KeyboardInterrupt, asyncio.CancelledError):
            pass
        finally:
            for number in stops:  # A second Ctrl-C must not cut the cleaning short.
                signal.signal(number, signal.SIG_IGN)
            homeserver.stop()
    screen.say("\n" + _("The homeserver has stopped, and the demo's data is deleted."), "dim")
    if not played:
        raise typer.Exit(130)
    if not stay:
        screen.say(_("To join in, and explore the dashboard, run this again with --stay."))
