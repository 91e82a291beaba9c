"""Reads the project's own corpus. corpus/README.md gives the format."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from bot.base.errors import InputError
from bot.language.context import ALONE, EARLIER, TURNS, Context, Role, Turn
from bot.language.labels import DISTRESS, EMOTIONS, LANGUAGES, Language
from bot.language.outputs import ALARMS, STRENGTHS
from bot.research.training.examples import Example, alarm_labels, complete_labels

Split = Literal["train", "development", "test", "separate"]
"""`test` is held-out voices. `separate` is the folder `test/`, whose writers saw none of the rest."""

# These wrote whole sessions. Their elliptical lines are most of what the bot hears, and a small part of the corpus.
SESSION_WRITERS = ("q", "r")
_SESSION_WEIGHT = 2.0
# Writers a to r marked neither `imminent` nor `medical_urgent`, so where either might apply it is unknown.
_UNGRADED = re.compile(r"[a-r]\d")
_BODILY = re.compile(
    r"(?i)fever|temp\b|temperature|\b3[89]\b|\b10[0-4]\b|shiver|chills|rigor|chest|breath|bleed|blood|\blegs?\b|calf"
    r"|bladder|wet my|confus|seiz|\bfit\b|vomit|throw\w* up|threw up|keep \w+ down|being sick|been sick"
)
_SCENE_LINE = re.compile(r"(?:(?P<labels>[a-z_ -]+) \| )?(?P<host>\*?)(?P<speaker>[^:|]{1,30}): (?P<text>.+)")
GAP = Turn("", "...")
"""Stands in a scene's context where much of the evening has passed."""


def read_corpus(folder: Path, split: Split, language: Language = "en") -> list[Example]:
    """One split's messages. In training, a label that the two passes dispute is halfway between them."""
    second = second_pass(folder) if split == "train" and language == "en" else {}
    examples = []
    for path in _files(folder, "messages", split, language):
        for place, example in _messages(path).items():
            again = second.get(place, {})
            labels = {name: (value + again.get(name, value)) / 2 for name, value in example.labels.items()}
            weight = _SESSION_WEIGHT if place.startswith(SESSION_WRITERS) else 1.0
            examples.append(replace(example, labels=labels, weight=weight))
    return examples


def read_scenes(folder: Path, split: Split, language: Language = "en") -> list[Example]:
    """Every line of every scene, with the lines above it as its context.

    A line that only looks like a risk has `hint` and nothing else.
    """
    examples = []
    for path in _files(folder, "scenes", split, language):
        above: list[Turn] = []
        for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
            if not line.strip() or line.startswith("#"):
                above = []
            elif line.strip() == GAP.text:
                above.append(GAP)
            else:
                turn, labels = _scene_line(line, path, number)
                turns = _shown([old._replace(role="own") if old.speaker == turn.speaker else old for old in above])
                known = alarm_labels(labels) | ({"hint": 1.0} if labels else {})
                context = Context(turn.speaker, turns) if turns else ALONE
                examples.append(Example(turn.text, known, veiled="veiled" in labels, context=context))
                above.append(turn)
    return examples


def ordinary_talk(folder: Path, split: Split = "train", language: Language = "en") -> list[Example]:
    """Lines of whole sessions in which nobody is in danger, in order. Nothing else about them is labelled."""
    lines = (line for path in _files(folder, "ordinary", split, language) for _, line in _lines(path))
    return [Example(line, _as_marked(alarm_labels(()), line), _SESSION_WEIGHT) for line in lines]


def first_pass(folder: Path) -> dict[str, Example]:
    """Every English message as its writer labelled it, by `file:line`."""
    paths = sorted(_part(folder, "messages").glob("*.txt"))
    return {place: example for path in paths for place, example in _messages(path).items()}


def second_pass(folder: Path) -> dict[str, dict[str, float]]:
    """The blind second labels, by `file:line`."""
    return {
        place: _example("", distress, signals, concerns, path, number).labels
        for path in sorted((folder / "second-pass").glob("*.txt"))
        for number, (place, distress, signals, concerns) in _rows(path)
    }


def _part(folder: Path, kind: str) -> Path:
    if not (folder / "messages").is_dir():
        raise InputError("this is not the corpus. Name the repository's corpus folder with --corpus", folder)
    return folder / kind


def _files(folder: Path, kind: str, split: Split, language: Language) -> list[Path]:
    own = _part(folder, kind) / ("" if language == "en" else language)
    if split == "separate":
        paths = sorted((folder / "test" / kind).glob("*.txt"))
        return [path for path in paths if (path.name[:2] if path.name[:2] in LANGUAGES else "en") == language]
    held_out = tomllib.loads((folder / "splits.toml").read_text(encoding="utf-8")).get(kind, {})
    split_of = {voice: name for name, voices in held_out.items() for voice in voices}
    return [path for path in sorted(own.glob("*.txt")) if split_of.get(path.name.split("-")[0], "train") == split]


def _lines(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text(encoding="utf-8").split("\n"), 1):
        if line.strip() and not line.startswith("#"):
            yield number, line


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    for number, line in _lines(path):
        columns = [column.strip() for column in line.split("|", 3)]
        if len(columns) != 4:
            raise InputError("expected four columns, separated by |", path, number)
        yield number, columns


def _messages(path: Path) -> dict[str, Example]:
    found = {}
    for number, (distress, signals, concerns, text) in _rows(path):
        example = _example(text, distress, signals, concerns, path, number)
        if _UNGRADED.match(path.name):
            example = replace(example, labels=_as_marked(example.labels, text))
        found[f"{path.name}:{number}"] = example
    return found


def _shown(above: list[Turn]) -> tuple[Turn, ...]:
    """What the bot would show of a long scene."""
    if len(above) <= TURNS + 1:
        return tuple(above)
    earlier = [turn for turn in above[:-TURNS] if turn.role == "own" and turn.worrying][-EARLIER:]
    return (*earlier, *([GAP] if earlier else []), *above[-TURNS:])


def _as_marked(labels: dict[str, float], text: str) -> dict[str, float]:
    unknown = {"imminent"} if labels["crisis"] else set()
    if _BODILY.search(text):
        unknown |= {"medical_urgent"} if labels["hint"] else {"medical_urgent", "hint"}
    return {name: value for name, value in labels.items() if name not in unknown}


def _scene_line(line: str, path: Path, number: int) -> tuple[Turn, set[str]]:
    parts = _SCENE_LINE.fullmatch(line.strip())
    if not parts:
        raise InputError("expected `Name: text`, with any labels and a | before it", path, number)
    labels = set((parts["labels"] or "").split())
    if unknown := labels - {*ALARMS, "imminent", "veiled", "-"}:
        raise InputError(f"unknown label: {', '.join(sorted(unknown))}", path, number)
    role: Role = "facilitator" if parts["host"] else "member"
    return Turn(parts["speaker"], parts["text"], role, worrying=bool(labels - {"-"})), labels


def _example(text: str, distress: str, signals: str, concerns: str, path: Path, number: int) -> Example:
    marked = set(signals.split()) - {"-"}
    names = {name.rstrip("+-") for name in marked}
    if distress not in DISTRESS:
        raise InputError(f"distress must be one of {', '.join(DISTRESS)}", path, number)
    try:
        labels = complete_labels(distress, names - {"veiled"}, set(concerns.split()) - {"-"})
    except ValueError as error:
        raise InputError(str(error), path, number) from error
    marks = [name[-1] for name in marked if name.rstrip("+-") in EMOTIONS]
    if marks:
        labels |= zip(STRENGTHS, (float(set(marks) != {"-"}), float("+" in marks)), strict=True)
    return Example(text, labels, veiled="veiled" in names)
