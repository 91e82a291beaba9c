"""`cofacilitator deidentify` and `cofacilitator dataset`: text that can go to researchers."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from bot.base.errors import InputError
from bot.commands.options import ConfigFile

SPEAKERS = ("speaker", "author", "name", "sender", "from", "user", "username", "member")

Recognisers = Annotated[
    list[str] | None, typer.Option(help="Another name recogniser's folder or Hugging Face id, cased first. Repeatable.")
]


def deidentify(
    file: Annotated[Path, typer.Argument(help="A table with a `text` column, or a message a line.")],
    roster: Annotated[Path | None, typer.Option(help="A table with a `name` column. Speakers count already.")] = None,
    keep: Annotated[list[str] | None, typer.Option(help="Another column to copy, unmasked. Repeatable.")] = None,
    review: Annotated[Path | None, typer.Option(help="The review list. By default, beside the file.")] = None,
    recogniser: Recognisers = None,
) -> None:
    """Print a file with names, places, hospitals, dates, ages and contact details masked."""
    from bot.files.spreadsheets import TEXT, read_table, read_texts
    from bot.research.sheets import csv_text

    texts, rows = read_texts(file), []
    with suppress(InputError):  # It is plain lines, then.
        table = read_table(file, TEXT)
        rows = table if len(table) == len(texts) else []
    columns = list(dict.fromkeys(column for row in rows for column in row.cells if column))
    kept = ["_".join(column.lower().split()) for column in keep or ()]
    if absent := [column for column in kept if column not in columns or column == "text"]:
        raise InputError(f"has no other column called {absent[0]}", file)
    speaker = next((column for column in SPEAKERS if column in columns), "")
    names = {row[column] for row in rows for column in SPEAKERS}
    names |= {row["name"] for row in read_table(roster, {"name": SPEAKERS})} if roster else set()
    masked = _mask(texts, names, review or file.with_suffix(".review.csv"), recogniser)
    if not rows:
        print("\n".join(masked))
        return
    numbers: dict[str, int] = {}
    for row, text in zip(rows, masked, strict=True):
        who = " ".join(row[speaker].casefold().split())
        row.cells |= {"speaker": f"Speaker {numbers.setdefault(who, len(numbers) + 1)}", "text": text}
    header = list(dict.fromkeys([*kept, *(["speaker"] if speaker else []), "text"]))
    sys.stdout.buffer.write(csv_text(header, ([row[column] for column in header] for row in rows)).encode())
    if dropped := [column for column in columns if column not in (*header, speaker)]:
        print(f"Left out, unless named with --keep: {', '.join(dropped)}", file=sys.stderr)


def dataset(
    config: ConfigFile = Path("config.yaml"),
    out: Annotated[Path, typer.Option(help="The folder to write.")] = Path("dataset"),
    unmasked: Annotated[bool, typer.Option("--unmasked", help="Leave identifiers in the text.")] = False,
    recogniser: Recognisers = None,
) -> None:
    """Export the messages, check-ins and labels of members who agreed to research, de-identified."""
    from bot.engine.loading import load_config
    from bot.research.cohort import open_cohorts
    from bot.research.dataset import export

    cohorts = open_cohorts(load_config(config), f"exported {'unmasked' if unmasked else 'de-identified'} research data")
    # The list holds the identifiers, so it stays out of the folder that is handed on.
    review = Path(f"{out.resolve()}.review.csv")
    count = export(
        cohorts, out, lambda texts, names: list(texts) if unmasked else _mask(texts, names, review, recogniser)
    )
    print(
        f"Wrote {count:,} messages by {len({user for cohort in cohorts for user in cohort.members})} members to {out}"
    )


def _mask(texts: Sequence[str], roster: Iterable[str], review: Path, models: Sequence[str] | None) -> list[str]:
    from bot.research.training.terminal import progress_bar, require_extra

    require_extra("torch", "transformers")

    from bot.research.deidentify.masker import Masker
    from bot.research.deidentify.recogniser import MODELS
    from bot.research.deidentify.review import mask_with_review

    with progress_bar() as progress:
        masked, doubts, foreign = mask_with_review(Masker(models or MODELS), texts, roster, review, progress)
    if foreign:
        print(f"Messages masked whole, because only English can be de-identified: {foreign:,}.", file=sys.stderr)
    print(
        f"Doubtful words left: {doubts}. Write mask or keep beside them in {review}, and run this again.\n"
        "That list holds identifiers: do not pass it on. Read the result before you share it.",
        file=sys.stderr,
    )
    return masked
