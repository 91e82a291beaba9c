"""`cofacilitator signals`: what the clinic's own signals would match."""

import json
from datetime import UTC
from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import DayFirst, Elapsed

NEAR = 0.8


def signals(
    config: Annotated[Path, typer.Argument(help="The config, or a file with only `signals:` in it.")],
    files: Annotated[list[Path], typer.Argument(help="Transcripts, as for `replay`.")],
    near: Annotated[bool, typer.Option("--near", help="Also show what nearly matched.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print a line of JSON for each match.")] = False,
    dayfirst: DayFirst = None,
    elapsed: Elapsed = None,
) -> None:
    """Show what the clinic's own signals would match in a transcript."""
    from bot.base.text import inline
    from bot.commands.progress import with_bar
    from bot.engine.loading import load_config
    from bot.files.transcripts import read_transcripts
    from bot.files.yamlfile import Section, read_yaml, tidy_key
    from bot.language.model import Model
    from bot.language.own_signals import OwnSignals, SignalFinder
    from bot.matrix.exports import read_export

    class SignalsFile(Section):
        signals: OwnSignals

    document = read_yaml(config)
    whole = isinstance(document.data, dict) and "groups" in map(tidy_key, document.data)
    clinic = load_config(config) if whole else None
    defined = (clinic or document.validate(SignalsFile)).signals
    if not defined:
        raise InputError("has nothing under `signals`. docs/signals.md shows how to write one", config)
    turns = [turn for week in read_transcripts(files, UTC, dayfirst, elapsed, [read_export]).weeks for turn in week]
    finder = SignalFinder(defined, Model.load(clinic.model if clinic else None))
    found = [
        (turn, match)
        for turn in with_bar(iter(turns), len(turns))
        for match in finder.find(turn.text, least=NEAR if near else 1)
    ]
    for signal in defined:
        own = sorted((pair for pair in found if pair[1].signal is signal), key=lambda pair: -pair[1].strength)
        if not as_json:
            matched = sum(match.strength >= 1 for _, match in own)
            print(f"{signal.name} ({signal.level}): {matched} of {len(turns)} messages")
        for turn, match in own:
            if as_json:
                line = {"signal": signal.name, "time": turn.time.isoformat(), "speaker": turn.speaker}
                print(json.dumps(line | {"text": match.sentence, "strength": round(match.strength, 3)}))
            else:
                why = "phrase" if match.phrase else f"{match.strength:.2f}" + " near" * (match.strength < 1)
                print(f"  {why:9}  {turn.time:%H:%M}  {inline(turn.speaker, 40)}: {inline(match.sentence)}")
