"""Arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

ConfigFile = Annotated[Path, typer.Argument(help="The config file.")]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 02/03/2027.")]
Elapsed = Annotated[bool | None, typer.Option("--elapsed/--time-of-day", help="How to read 12:45.")]
