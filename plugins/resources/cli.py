"""`cofacilitator resources`: checks a catalogue, and exports one for the clinic to edit."""

import csv
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated

import typer
from pydantic import TypeAdapter, ValidationError

from bot.api import CONCERNS, InputError, Profile, Region, Several
from plugins.resources.catalogue import MAX_AGE, SHIPPED, Person, Resource, load_catalogue

app = typer.Typer(no_args_is_help=True, help="Check or export the catalogue of resources.")


@app.command()
def check(
    file: Annotated[Path | None, typer.Argument(help="A catalogue: YAML, CSV or xlsx. Default: the starter.")] = None,
    region: Annotated[
        list[str] | None, typer.Option(help="Where your members live. Default: each country in the catalogue.")
    ] = None,
    language: Annotated[str, typer.Option(help="The language of the members to find gaps for.")] = "English",
    months: Annotated[int, typer.Option(min=1, max=120, help="A review older than this is stale.")] = 12,
    links: Annotated[bool, typer.Option("--links", help="Also open every link. This contacts those sites.")] = False,
) -> None:
    """Find concerns with no resource, entries due for review and, on request, dead links. Exits 1 if there are any."""
    catalogue = load_catalogue(file or SHIPPED)
    readable = [entry for entry in catalogue if entry.language in _patient("", language).reads]
    regions = _regions(region) or sorted({place.split("-")[0] for entry in readable for place in entry.region})
    findings = {
        "Gaps": list(gaps(catalogue, regions or ["anywhere"], language)),
        "Stale": list(stale(catalogue, datetime.now(UTC).date(), months)),
    }
    notes = {"Covered only by a page from another country": list(borrowed(catalogue, regions, language))}
    others = {entry.language for entry in catalogue} - {entry.language for entry in readable}
    notes["Other languages, to check with --language"] = sorted(name.title() for name in others)
    if links:
        from plugins.resources.links import check_links

        findings["Dead links"], notes["Links to open by hand"] = check_links(catalogue)
    unreviewed = [entry.name for entry in catalogue if not entry.reviewed]
    notes["Awaiting the clinic's review"] = ["every entry"] if len(unreviewed) == len(catalogue) else unreviewed
    print(f"{len(readable)} resources for {', '.join(regions) or 'anywhere'}.")
    for heading, lines in (findings | notes).items():
        if lines or heading in findings:
            print(f"\n{heading}:" + ("".join(f"\n  {line}" for line in lines) or " none"))
    raise typer.Exit(1 if any(findings.values()) else 0)


def _regions(typed: list[str] | None) -> tuple[str, ...]:
    try:
        return TypeAdapter[tuple[str, ...]](Several[Region]).validate_python(",".join(typed)) if typed else ()
    except ValidationError as error:
        raise InputError(f"--region {error.errors()[0]['msg'].removeprefix('Value error, ')}") from None


def _patient(region: str, language: str) -> Person:
    return Person(region, Profile(language=language))


def _open_to_all(catalogue: Sequence[Resource], region: str, language: str, concern: str) -> list[Resource]:
    """What a patient who has given only their language could be sent."""
    patient = _patient(region, language)
    return [entry for entry in catalogue if entry.fit(patient, concern) is not None]


def gaps(catalogue: Sequence[Resource], regions: Sequence[str], language: str) -> Iterator[str]:
    for region in regions:
        if missing := [concern for concern in CONCERNS if not _open_to_all(catalogue, region, language, concern)]:
            yield f"{region}: {', '.join(missing)}"


def borrowed(catalogue: Sequence[Resource], regions: Sequence[str], language: str) -> Iterator[str]:
    for region in regions:
        fitting = {concern: _open_to_all(catalogue, region, language, concern) for concern in CONCERNS}
        if far := [name for name, found in fitting.items() if found and not any(e.local_to(region) for e in found)]:
            yield f"{region}: {', '.join(far)}"


def stale(catalogue: Sequence[Resource], today: date, months: int) -> Iterator[str]:
    for entry in catalogue:
        if entry.reviewed and entry.reviewed > today:
            yield f"{entry.name}: {entry.reviewed} is in the future. Give the date of its last review"
        elif entry.reviewed and (today - entry.reviewed).days > months * 30.5:
            yield f"{entry.name}: last reviewed on {entry.reviewed}"


@app.command()
def export(
    file: Annotated[Path, typer.Argument(help="A new file, ending in .yaml, or in .csv for a spreadsheet.")],
) -> None:
    """Write a copy of the starter catalogue, for the clinic to review and own."""
    if file.suffix.lower() not in (".yaml", ".yml", ".csv"):
        raise InputError("should end in .yaml or .csv", file)
    as_sheet = file.suffix.lower() == ".csv"
    try:
        # Excel needs the byte-order mark to read UTF-8.
        with file.open("x", encoding="utf-8-sig" if as_sheet else "utf-8", newline="") as stream:
            if as_sheet:
                csv.writer(stream).writerows([list(Resource.model_fields), *map(_cells, load_catalogue(SHIPPED))])
            else:
                stream.write(SHIPPED.read_text(encoding="utf-8"))
    except OSError as error:
        raise InputError(error.strerror or "cannot be written", file) from None
    print(f"Wrote {file}. Review it, then name it in the config as `catalogue`, under `plugins` and `resources`.")


def _cells(entry: Resource) -> list[str]:
    youngest, oldest = entry.age or (0, MAX_AGE)
    # "15 to 39", since a spreadsheet would make a date of "15-39".
    values = entry.model_dump() | {
        "age": entry.age and f"{youngest} to {oldest}",
        "elsewhere": entry.elsewhere and "yes",
    }
    return [", ".join(value) if isinstance(value, tuple) else str(value or "") for value in values.values()]
