"""Reads a clinic's table of scores, and finds the faces that go with it."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from bot.api import InputError, read_table
from plugins.faces.images import Pixels, Unusable, aligned_face, decode, frames

PERSON = (
    "person_id", "patient", "patient_id", "participant", "participant_id", "member", "member_id", "subject",
    "subject_id", "name", "id",
)  # fmt: skip
"""In order of preference. `id` is last, since it may number the rows instead."""
FILE = ("file", "filename", "file_name", "image", "photo", "video", "path")
PHOTOS = (".jpg", ".jpeg", ".png", ".webp", ".heic", ".heif", ".avif", ".bmp", ".tif", ".tiff")
VIDEOS = (".mp4", ".mov", ".m4v", ".avi", ".mkv", ".webm", ".3gp", ".wmv")
BLANK = ("", "na", "n/a", "nan", "-", "none", "null", "missing")
FRAMES = 3
MAX_FILES = 5000
MAX_PHOTO_BYTES = 100_000_000
MAX_SUBGROUPS = 12


@dataclass(frozen=True)
class Scale:
    name: str
    highest: int
    cutoffs: tuple[int, ...]
    headers: tuple[str, ...]


SCALES = (
    Scale("DT", 10, (4,), ("dt", "distress", "distressthermometer", "thermometer")),
    Scale("HADS-T", 42, (14, 15), ("hadst", "hads", "hadstotal")),
    Scale("HADS-A", 21, (8, 9), ("hadsa", "hadsanxiety")),
    Scale("HADS-D", 21, (8, 9), ("hadsd", "hadsdepression")),
)
CUTOFFS = {f"{scale.name} ≥ {least}": (scale.name, least) for scale in SCALES for least in scale.cutoffs}


@dataclass(frozen=True)
class Sitting:
    """One photo or video of a person, with the scores that they gave at the time."""

    line: int
    person: str
    file: Path
    scores: dict[str, float]
    traits: dict[str, str]


def letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def read_sittings(folder: Path, table: Path) -> list[Sitting]:
    rows = read_table(table, {"person": PERSON})
    files = _files_by_name(folder)
    columns = [name for name in dict.fromkeys(name for row in rows for name in row.cells) if name]
    file_column = next((name for name in FILE if name in columns), "person")
    scales = _scale_columns(columns, table)
    others = [name for name in columns if name not in (*scales, "person", *PERSON, *FILE)]
    sittings: dict[Path, Sitting] = {}
    for row in rows:
        person = " ".join(row["person"].casefold().split())
        if not person:
            raise InputError("names no person. Without one, a face could be tested on itself", table, row.line)
        given = [(scale, row[name]) for name, scale in scales.items() if row[name].lower() not in BLANK]
        scores = {scale.name: _score(cell, scale, table, row.line) for scale, cell in given}
        if "HADS-A" in scores and "HADS-D" in scores:
            scores.setdefault("HADS-T", scores["HADS-A"] + scores["HADS-D"])
        if not row[file_column]:
            raise InputError("names no file. Leave out people who have no photo or video", table, row.line)
        found = files.get(_key(row[file_column]), [])
        if not found:
            hint = "" if file_column in FILE else " Add a column `file`, or name each file or folder after its person."
            raise InputError(f"'{row[file_column]}' matches no photo or video in {folder}.{hint}", table, row.line)
        if len({file.parent for file in found}) > 1:
            raise InputError(f"'{row[file_column]}' is in several folders. Give its folder too", table, row.line)
        for file in found:
            if file in sittings:
                raise InputError(f"has the same file as line {sittings[file].line}", table, row.line)
            sittings[file] = Sitting(row.line, person, file, scores, {name: row[name] for name in others})
    if len(sittings) > MAX_FILES:
        raise InputError(f"names more than {MAX_FILES:,} files", table)
    # In an order of their own, so that sorting the table changes no figure.
    return sorted(sittings.values(), key=lambda sitting: (sitting.person, sitting.file))


def _scale_columns(columns: Sequence[str], table: Path) -> dict[str, Scale]:
    bare = {name: letters(re.sub(r"\(.*\)|score", "", name)) for name in columns}
    scales = {name: scale for name in columns for scale in SCALES if bare[name] in scale.headers}
    if not scales:
        raise InputError("needs rows with a column of scores: DT, HADS-A, HADS-D or HADS-T", table)
    [(scale, count)] = Counter(scales.values()).most_common(1)
    if count > 1:
        raise InputError(f"has two columns for {scale.name}", table)
    return scales


def _number(cell: str) -> float | None:
    return float(cell.replace(",", ".")) if re.fullmatch(r"\d+([.,]\d+)?", cell) else None


def _score(cell: str, scale: Scale, table: Path, line: int) -> float:
    score = _number(re.sub(rf"\s*/\s*{scale.highest}$", "", cell))
    if score is None or score > scale.highest:
        raise InputError(f"{scale.name} should be a number from 0 to {scale.highest}, not '{cell[:20]}'", table, line)
    return score


def _key(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").rstrip("/").casefold()


def _files_by_name(folder: Path) -> dict[str, list[Path]]:
    """Each file under every name that a table might give it: its path, its name, either bare, and its folder."""
    if not folder.is_dir():
        raise InputError("is not a folder", folder)
    files = defaultdict(list)
    for file in sorted(folder.rglob("*")):
        if file.suffix.lower() in (*PHOTOS, *VIDEOS) and file.is_file() and not file.name.startswith("."):
            inner = file.relative_to(folder)
            whole = file.resolve()
            names = (inner, inner.with_suffix(""), file.name, file.stem, inner.parent, folder.name / inner, whole)
            for name in {_key(str(name)) for name in names} - {"."}:
                files[name].append(file)
    return files


def find_faces(sittings: Iterable[Sitting], table: Path) -> Iterator[tuple[Sitting, Pixels | Unusable]]:
    """Each face, or why a file gave none. A video's frames stay apart, since members send single photos."""
    owners: dict[bytes, Sitting] = {}
    for sitting in sittings:
        try:
            faces = _faces_in(sitting.file)
        except Unusable as problem:
            yield sitting, problem
            continue
        for face in faces:
            first = owners.setdefault(hashlib.sha256(face.tobytes()).digest(), sitting)
            if first.person != sitting.person:
                raise InputError(f"has the same picture as line {first.line}, for another person", table, sitting.line)
            yield sitting, face


def _faces_in(file: Path) -> list[Pixels]:
    if file.suffix.lower() in PHOTOS:
        try:
            if file.stat().st_size > MAX_PHOTO_BYTES:
                raise Unusable("too_large")
            return [aligned_face(decode(file.read_bytes()))]
        except OSError as error:
            raise InputError(error.strerror or "cannot be read", file) from None
    faces, problem = [], Unusable("not_a_photo")
    for frame in frames(file, FRAMES):
        try:
            faces.append(aligned_face(frame))
        except Unusable as error:
            problem = error
    if not faces:
        raise problem
    return faces


def subgroups(sittings: Sequence[Sitting], column: str) -> list[str] | None:
    """Each sitting's subgroup, or nothing for a blank. Many numbers are split at their median; many words give None."""
    values = [" ".join(sitting.traits[column].casefold().split()) for sitting in sittings]
    distinct = set(values) - set(BLANK)
    if len(distinct) <= MAX_SUBGROUPS:
        return [value if value in distinct else "" for value in values]
    numbers = {value: number for value in distinct if (number := _number(value)) is not None}
    if len(numbers) < len(distinct):
        return None
    middle = median(numbers[value] for value in values if value in numbers)
    halves = {value: f"{'up to' if number <= middle else 'over'} {middle:g}" for value, number in numbers.items()}
    return [halves.get(value, "") for value in values]
