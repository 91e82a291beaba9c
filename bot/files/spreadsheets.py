"""The one reader of tables: CSV or TSV with any common separator, xlsx, a JSON array, and JSON Lines."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from functools import lru_cache
from itertools import islice
from pathlib import Path

from bot.base.errors import InputError
from bot.base.text import plain

MAX_BYTES = 200_000_000
MAX_TEXT = 100_000
"""Characters in one cell or message: twice what a Matrix event can carry."""
MAX_COLUMNS = 1000
HEADER_WITHIN = 20
SEPARATORS = ",;\t|"
TEXT = {
    "text": (
        "message", "body", "content", "message_text", "texte", "contenu", "texto", "mensaje", "contenido", "nachricht",
        "inhalt", "本文", "メッセージ", "発言内容", "内容", "発言", "テキスト",
    )
}  # fmt: skip
WORKBOOKS = (".xlsx", ".xlsm")
_BETWEEN_ITEMS = re.compile(r"\s*,?\s*")

Columns = Mapping[str, Sequence[str]] | Sequence[str]
"""The columns that must be there, each optionally with other names for it."""
Cells = tuple[int, list[str]]


@dataclass
class Row:
    line: int
    cells: dict[str, str]
    """By column name, in lower case with underscores."""
    sheet: str = ""
    """Named only where the workbook has several."""

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def place(path: Path, sheet: str) -> str:
    """Where an error is, for `InputError`."""
    return f"{path}, sheet '{sheet}'" if sheet else str(path)


def read_bytes(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"is larger than {MAX_BYTES // 10**6} MB. Split it", path)
        return path.read_bytes()
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None


def read_text(path: Path, content: bytes | None = None) -> str:
    """`content` stands in for the file's own bytes."""
    cause = "is not UTF-8 text. Save it again as UTF-8 (in Excel, 'CSV UTF-8')"
    try:
        text = io.TextIOWrapper(io.BytesIO(read_bytes(path) if content is None else content), "utf-8-sig").read()
    except UnicodeDecodeError as error:
        raise InputError(cause, path, error.object.count(b"\n", 0, error.start) + 1) from None
    if "\0" in text:
        raise InputError(cause, path, 1)
    return text


def is_workbook(path: Path) -> bool:
    return path.suffix.lower() in WORKBOOKS


def read_table(path: Path, columns: Columns, text: str | None = None, *, rename: bool = True) -> list[Row]:
    """The rows below the first line that names every one of `columns`. Empty rows are left out.

    Without `rename`, a column that was found by another name keeps that name.
    """
    wanted = columns if isinstance(columns, Mapping) else dict.fromkeys(columns, ())
    if is_workbook(path):
        return read_workbook(path, wanted, rename=rename)[0]
    text = read_text(path) if text is None else text
    if is_json_array(text):
        return [_json_row(path, line, item, wanted, rename) for line, item in _json_array(path, text)]
    if is_json_lines(path, text):
        return [_json_row(path, line, item, wanted, rename) for line, item in _json_lines(path, text)]
    header = find_header(text, wanted)
    table = header and _below_header(path, _delimited(path, text, *header), wanted, rename)
    if table is None:
        raise _no_header(path, wanted)
    return table


def find_header(text: str, wanted: Mapping[str, Sequence[str]]) -> tuple[str, int] | None:
    """The separator that makes a header of one of the first lines, and splits it the most; and the lines above."""
    for start, line in enumerate(text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]):
        readers = {mark: csv.reader([line[:MAX_TEXT]], delimiter=mark, skipinitialspace=True) for mark in SEPARATORS}
        splits = {mark: next(reader, []) for mark, reader in readers.items()}
        if fitting := [mark for mark, cells in splits.items() if _header(cells, wanted)]:
            return max(fitting, key=lambda mark: len(splits[mark])), start
    return None


def read_workbook(
    path: Path, wanted: Mapping[str, Sequence[str]], *, rename: bool = True
) -> tuple[list[Row], list[str]]:
    """The rows of every sheet, and the names of the sheets left out: the hidden, and those with no such header."""
    from openpyxl import load_workbook

    tables, left_out = [], []
    try:
        content = io.BytesIO(read_bytes(path))
        with zipfile.ZipFile(content) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_BYTES:
                raise InputError(f"unpacks to more than {MAX_BYTES // 10**6} MB. Split it", path)
        sheets = load_workbook(content, read_only=True, data_only=True).worksheets
        for sheet in sheets:
            sheet.reset_dimensions()
            lines = enumerate(sheet.iter_rows(values_only=True), 1)
            rows = ((line, [cell_text(value) for value in values[:MAX_COLUMNS]]) for line, values in lines)
            name = sheet.title if len(sheets) > 1 else ""
            table = _below_header(path, rows, wanted, rename, name) if sheet.sheet_state == "visible" else None
            if table is not None:
                tables.append(table)
            elif any(map(any, sheet.iter_rows(values_only=True))):
                left_out.append(sheet.title)
    except (zipfile.BadZipFile, OSError, LookupError, ValueError, SyntaxError):
        raise InputError("is not an Excel workbook, or has a password", path) from None
    if not tables:
        raise _no_header(path, wanted)
    return [row for table in tables for row in table], left_out


def read_texts(path: Path) -> list[str]:
    """Messages from a table with a `text` column, or one a line."""
    text = None if is_workbook(path) else read_text(path)
    if (
        text is not None
        and path.suffix.lower() not in (".csv", ".tsv")
        and not is_json_lines(path, text)
        and not is_json_array(text)
        and not _tabular(text)
    ):
        return _plain_lines(path, text)
    return [row["text"] for row in read_table(path, TEXT, text)] if text is None or text.strip() else []


def _tabular(text: str) -> bool:
    """Whether a plain file opens with a header. Further down, a line that says "text" is a message."""
    cells = re.split(f"[{SEPARATORS}]", text.lstrip().partition("\n")[0][:1000].replace('"', ""))
    return any(cell.strip().lower().replace(" ", "_") in ("text", *TEXT["text"]) for cell in cells)


def _plain_lines(path: Path, text: str) -> list[str]:
    return [bounded(line.strip(), path, n) for n, line in enumerate(text.split("\n"), 1) if line.strip()]


def is_json_lines(path: Path, text: str) -> bool:
    return path.suffix.lower() in (".jsonl", ".ndjson") or re.match(r'\s*\{\s*"', text) is not None


def is_json_array(text: str) -> bool:
    return re.match(r'\s*\[\s*(\{\s*"|\]\s*$)', text) is not None


def bounded(cell: str, path: Path | str, line: int) -> str:
    if len(cell) > MAX_TEXT:
        raise InputError(f"has a text longer than {MAX_TEXT:,} characters", path, line)
    return cell


@lru_cache(1000)
def _loosely(name: str) -> str:
    """A header without its accents, spacing, or a remark such as "(EST)"."""
    return re.sub(r"[\W_]+", "", re.sub(r"[(\[].*", "", plain(name[:100].replace(")", ""))))


def find_column(names: Sequence[str], choices: Sequence[str]) -> str | None:
    """The one of `names` that best fits one of `choices`, which are in order of preference."""
    loose = {_loosely(name): name for name in reversed(names)}
    found = (choice if choice in names else loose.get(_loosely(choice)) for choice in choices)
    return next(filter(None, found), None)


def _header(cells: Sequence[str], wanted: Mapping[str, Sequence[str]], rename: bool = True) -> list[str] | None:
    names = [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]
    for column, others in wanted.items():
        found = find_column(names, (column, *others))
        if found is None:
            return None
        names = [column if rename and name == found else name for name in names]
    return names


def _no_header(path: Path, wanted: Mapping[str, Sequence[str]]) -> InputError:
    return InputError(f"needs a header row that names the columns {', '.join(wanted)}", path, 1)


def _below_header(
    file: Path, rows: Iterator[Cells], wanted: Mapping[str, Sequence[str]], rename: bool, sheet: str = ""
) -> list[Row] | None:
    path = place(file, sheet)
    headers = ((line, cells, _header(cells, wanted, rename)) for line, cells in islice(rows, HEADER_WITHIN))
    line, written, names = next((found for found in headers if found[2]), (1, [], None))
    if not names:
        return None
    if repeated := [name for name in wanted if names.count(name) > 1]:
        raise InputError(f"has two columns called {repeated[0]}", path, line)
    width = max(n for n, name in enumerate(names, 1) if name)
    table = []
    for line, cells in rows:
        if any(cell.strip() for cell in cells[width:]):
            raise InputError("has more cells than the header. Put text that holds the separator in quotes", path, line)
        if any(cell.strip() for cell in cells) and cells != written:
            values = (bounded(cell.strip(), path, line) for cell in cells)
            table.append(Row(line, dict(zip(names, values, strict=False)), sheet))
    return table


def _delimited(path: Path, text: str, separator: str, start: int) -> Iterator[Cells]:
    lines = io.StringIO(text).readlines()
    spaced = f"{separator} " in lines[start]
    column = None
    # Strict, because an unclosed quote would otherwise swallow the messages after it.
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True, strict=True)
    line = start + 1
    try:
        for cells in reader:
            if line == start + 1:
                names = _header(cells, TEXT) or []
                column = names.index("text") if "text" in names[:-1] else None
            elif column is not None and not spaced and any(cells[column + 1 : column + 2]):
                # A column after the text would quietly take the rest of an unquoted sentence.
                sentence = f"{separator} ".join(cells[column : column + 2])
                if separator + sentence in separator + "".join(lines[line - 1 : start + reader.line_num]):
                    raise InputError("has text that runs on into the next column. Put the text in quotes", path, line)
            yield line, cells
            line = start + reader.line_num + 1
    except csv.Error as error:
        cause = 'has a stray or unclosed quotation mark. Inside a quoted cell, write it twice ("")'
        raise InputError("has a cell that is too long" if "limit" in str(error) else cause, path, line) from None


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, object]]:
    for n, line in enumerate(text.split("\n"), 1):
        try:
            if line.strip():
                yield n, json.loads(line)
        except (ValueError, RecursionError):
            raise InputError("is not valid JSON. Each line should be one object", path, n) from None


def _json_array(path: Path, text: str) -> Iterator[tuple[int, object]]:
    """Item by item, to know the line of each."""
    decoder, counted, end, line = json.JSONDecoder(), 0, text.index("[") + 1, 1
    while gap := _BETWEEN_ITEMS.match(text, end):
        line, counted = line + text.count("\n", counted, gap.end()), gap.end()
        if text.startswith("]", counted) and not text[counted + 1 :].strip():
            return
        try:
            item, end = decoder.raw_decode(text, counted)
        except (ValueError, RecursionError) as error:
            raise InputError("is not valid JSON", path, getattr(error, "lineno", line)) from None
        yield line, item


def _json_row(path: Path, line: int, item: object, wanted: Mapping[str, Sequence[str]], rename: bool) -> Row:
    names = _header(list(item), wanted, rename) if isinstance(item, dict) else None
    if names is None or not isinstance(item, dict):
        raise InputError(f"should be an object with {', '.join(wanted)}", path, line)
    values = dict(zip(names, item.values(), strict=True))
    if odd := [name for name in wanted if isinstance(values.get(name, ""), dict | list | bool | None)]:
        raise InputError(f"has a `{odd[0]}` that is not text", path, line)
    return Row(line, {name: bounded(cell_text(value), path, line) for name, value in values.items()})


def cell_text(value: object) -> str:
    if isinstance(value, datetime | time):
        return value.isoformat().removesuffix("T00:00:00")
    # JSON can spell half of an emoji, which no later step could encode.
    return "" if value is None else str(value).encode(errors="replace").decode().strip()
