"""`cofacilitator validate` and `cofacilitator population`."""

import re
import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile, DayFirst

Page = Annotated[Path, typer.Option(help="The HTML file to write.")]
Note = Annotated[str, typer.Option(help="A line for the top of the page.")]


def validate(
    config: ConfigFile = Path("config.yaml"),
    scores: Annotated[list[Path] | None, typer.Option(help="A table of questionnaire scores. Repeatable.")] = None,
    liwc: Annotated[Path | None, typer.Option(help="LIWC's output for the dataset's messages.csv.")] = None,
    usual_dropout: Annotated[str | None, typer.Option(help="Dropout in earlier groups, like 12/40.")] = None,
    out: Page = Path("validation.html"),
    note: Note = "",
    dayfirst: DayFirst = None,
) -> None:
    """Write a report on how well the bot does in the clinic's own groups."""
    require_research()
    _require_html(out)
    usual = None
    if usual_dropout:
        match = re.fullmatch(r"(\d{1,6}) ?(?:/|of) ?([1-9]\d{0,5})", usual_dropout.strip())
        usual = (int(match[1]), int(match[2])) if match else None
        if not usual or usual[0] > usual[1]:
            raise InputError("--usual-dropout should say how many dropped out, of how many, like 12/40")

    from bot.engine.loading import load_config
    from bot.files.writing import write_private
    from bot.research.cohort import open_cohorts
    from bot.research.validation.document import validation_report

    clinic = load_config(config)
    cohorts = open_cohorts(clinic, "made a validation report")
    page, notes = validation_report(clinic, cohorts, scores or (), liwc, usual, note, dayfirst)
    write_private(out, page)
    for line in notes:
        print(line, file=sys.stderr)
    print(f"Wrote {out}")


def population(
    config: Annotated[Path | None, typer.Argument(help="The config file.", show_default="config.yaml")] = None,
    archive: Annotated[Path | None, typer.Option(help="Forum posts to use instead of the clinic's groups.")] = None,
    smallest: Annotated[int, typer.Option(min=5, help="The fewest people in a cell that is shown.")] = 5,
    out: Page = Path("population.html"),
    note: Note = "",
    dayfirst: DayFirst = None,
) -> None:
    """Plot emotions and concerns by week, age band, cancer type, treatment and region."""
    require_research()
    _require_html(out)
    table = out.with_suffix(".cells.csv")

    from bot.commands.progress import with_bar
    from bot.engine.loading import load_config
    from bot.files.writing import write_private
    from bot.language.model import Model
    from bot.research.cohort import open_cohorts
    from bot.research.population import cells, posts, view

    if archive:
        rows, model = posts.read_archive(archive, dayfirst), Model.load(load_config(config).model if config else None)
        traits, account = posts.author_traits(rows)
        typer.echo(account, err=True)
        found, note = with_bar(posts.archive_posts(rows, traits, model), len(rows)), f"{note} {account}".strip()
    else:
        found = posts.group_posts(open_cohorts(load_config(config or Path("config.yaml")), "made a population view"))
    shown, withheld = cells.tabulate(found, smallest)
    if not shown:
        raise InputError(f"Fewer than {smallest} people wrote, so nothing can be shown", archive)
    write_private(out, view.page_of(shown, withheld, smallest, note))
    write_private(table, view.table_of(shown))
    print(f"Wrote {out} and {table}")


def require_research() -> None:
    if not all(map(find_spec, ("matplotlib", "scipy", "sklearn"))):
        raise InputError("this needs the extra `research`: pip install '.[research]'")


def _require_html(out: Path) -> None:
    if out.suffix.lower() not in (".html", ".htm"):
        raise InputError("--out should name an .html file", out)
