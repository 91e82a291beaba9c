"""The dates in researchers' spreadsheets, and the CSV that research commands write."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, date
from pathlib import Path

from bot.base.errors import InputError
from bot.files.spreadsheets import Row
from bot.files.transcripts.times import CLOCK, read_times

# A spreadsheet that expects another separator starts a new cell after a semicolon, tab or line break, quoted or not.
_FORMULA = re.compile(r"(^|[;\t\r\n])(?=[ \"\xa0]{0,100}[=+\-@＝＋－＠])")
_WHOLE_DATE = re.compile(
    r"(?i)\d+([/.-])\w+\1\d|^\d{8}|(?:\d\w*\W+(?:of )?[a-z]{3}|[a-z]{3}\W+\d\d?\b|[a-z]{3}\W+\d\d?[a-z]).*\d{4}"
)


def read_days(path: Path, rows: Sequence[Row], dayfirst: bool | None) -> list[date]:
    """Each row's `date`, with or without a time of day."""
    cells = []
    for row in rows:
        cell = row["date"]
        # The parser would fill in whatever part is left out.
        if not _WHOLE_DATE.search(cell[:80]):
            raise InputError("needs a whole date, like 2027-02-09", path, row.line)
        timed = CLOCK.search(cell) or (cell.isdigit() and len(cell) > 8)
        cells.append((row.line, cell if timed else f"{cell} 0:00"))
    return [time.date() for time in read_times(path, cells, UTC, dayfirst)]


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    out = io.StringIO()
    csv.writer(out).writerows(
        [_FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell for cell in row] for row in (header, *rows)
    )
    return out.getvalue()
