"""`cofacilitator replay`: what the bot would have sent during a past session."""

import json
from datetime import UTC
from pathlib import Path
from typing import Annotated, Any

import typer

from bot.base.errors import InputError
from bot.commands.options import DayFirst, Elapsed
from bot.language.labels import Sensitivity

REMINDERS = "The alert about {} repeats until someone replies “seen”. Its reminders are left out here."
STYLES = {"urgent": "bold red", "note": "yellow", "routine": "dim"}


def replay(
    files: Annotated[list[Path], typer.Argument(help="One group's weeks: spreadsheets, or exports of a chat.")],
    facilitator: Annotated[list[str], typer.Option(help="The facilitator's name in the transcript. May be repeated.")],
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each message.")] = False,
    report: Annotated[Path | None, typer.Option(help="Also write the dashboard's views to this HTML file.")] = None,
    region: Annotated[str | None, typer.Option(help="For resources and crisis lines.", show_default="CA")] = None,
    sensitivity: Annotated[Sensitivity, typer.Option(help="How readily a risk is raised.")] = "standard",
    config: Annotated[Path | None, typer.Option(help="Use this config's model, wording and catalogue.")] = None,
    timezone: Annotated[str | None, typer.Option(help="For times without an offset.", show_default="UTC")] = None,
    length: Annotated[int, typer.Option(min=10, max=360, help="Of each session, in minutes.")] = 90,
    dayfirst: DayFirst = None,
    elapsed: Elapsed = None,
) -> None:
    """Play transcripts through the bot and print what it would have sent."""
    from bot.commands.prepare import ready_for
    from bot.commands.progress import with_bar
    from bot.engine.loading import load_config
    from bot.engine.replay import Replay
    from bot.files.transcripts import read_transcripts
    from bot.files.values import Region, Zone, option
    from bot.language.model import Model
    from bot.matrix.exports import read_export

    zone = option("--timezone", Zone, timezone) if timezone else UTC
    transcripts = read_transcripts(files, zone, dayfirst, elapsed, [read_export])
    weeks = transcripts.weeks
    if report and any(report.resolve() == file.resolve() for file in files):
        raise InputError("the report would overwrite this transcript", report)
    clinic = load_config(config) if config else None
    played = Replay(
        weeks,
        facilitator,
        ready_for(Model.load(clinic.model if clinic else None), [turn.text for week in weeks for turn in week]),
        region=option("--region", Region, region) if region else None,
        sensitivity=sensitivity,
        clinic=clinic,
        length=length,
    )
    typer.echo("\n".join(transcripts.account), err=True)
    show = _print_json if as_json else _Readable()
    shown = 0
    for _ in with_bar(played.play(), sum(map(len, weeks))):
        show(played.lines(shown, whole=not as_json))
        shown = len(played.sent)
    show(played.lines(shown, whole=not as_json))
    if report:
        from bot.web.report import write_report

        write_report(played, report)


def _print_json(lines: list[dict[str, Any]]) -> None:
    for line in lines:
        print(json.dumps(line))


class _Readable:
    def __init__(self) -> None:
        from rich.console import Console

        self.console = Console(highlight=False, markup=False, emoji=False, soft_wrap=True)
        self.day = ""
        self.reminded: set[str] = set()

    def __call__(self, lines: list[dict[str, Any]]) -> None:
        for line in lines:
            if line["kind"] == "checkin" and line["to"] == "member":
                continue
            reminder = line["kind"] == "risk_reminder"
            if reminder and line["member"] in self.reminded:
                continue
            self.reminded |= {line["member"]} if reminder else set()
            day, _, time = line["time"].partition("T")
            if day != self.day:
                self.console.print(day, style="bold underline")
                self.day = day
            to = {"facilitator": "the facilitator", "group": "the group", "member": line["member"]}[line["to"]]
            heading = f"{time[:5]}  to {to} · {line['kind'].replace('_', ' ')}"
            heading += ", and to each member privately" if line["kind"] == "checkin" else ""
            text = REMINDERS.format(line["member"]) if reminder else line["text"]
            self.console.print("".join(filter(str.isprintable, heading)), style=STYLES[line["level"]])
            self.console.print("".join(f"       {words}\n" for words in text.splitlines() if words))
