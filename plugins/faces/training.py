"""From a clinic's faces and scores to a report and, if they prove one, a model."""

import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.console import Console
from rich.progress import track

from bot.api import InputError
from plugins.faces.features import Describe, Encoder, gradients
from plugins.faces.images import Pixels, Unusable
from plugins.faces.model import Card, Evidence, Model
from plugins.faces.proof import FEWEST, Trial
from plugins.faces.study import CUTOFFS, Sitting, find_faces, letters, subgroups

WHY = {
    "not_a_photo": "cannot be opened as a photo or video",
    "too_large": "too large",
    "no_face": "no face found",
    "several_faces": "several faces",
    "no_eyes": "eyes not found",
    "too_dark": "too dark",
    "too_bright": "too bright",
}
MAX_FACES = 6000


@dataclass
class Line:
    label: str
    sides: tuple[int, int]
    """People over and under the cut-off."""
    evidence: Evidence | None


@dataclass
class Outcome:
    model: Model
    sections: dict[str, list[Line]]
    files: int
    """How many gave a face."""


def pick_cutoff(typed: str | None, sittings: Sequence[Sitting], table: Path) -> str:
    """Fixed before any figure is known: the best of seven would flatter."""
    scales = {scale for sitting in sittings for scale in sitting.scores}
    offered = [name for name, (scale, _) in CUTOFFS.items() if scale in scales]
    fitting = [name for name in offered if letters(typed or "") in ("", letters(name), letters(CUTOFFS[name][0]))]
    if not offered:
        raise InputError("has no scores", table)
    if not fitting:
        raise InputError(f"--cutoff should be one of: {', '.join(name.replace(' ≥ ', '-') for name in offered)}")
    return fitting[0]


def train(sittings: Sequence[Sitting], table: Path, cutoff: str, encoder: Encoder | None) -> Outcome:
    used, features = _describe(sittings, table, encoder)
    main, rows = _trial(cutoff, used, features)
    if not main.enough:
        over, under = main.sides()
        cause = f"has usable faces of {over} people with {cutoff} and {under} without. Each side needs {FEWEST}"
        raise InputError(cause, table)
    sections: dict[str, list[Line]] = {"Cut-offs": []}
    for name in CUTOFFS:
        trial = main if name == cutoff else _trial(name, used, features)[0]
        if trial.enough:
            print(f"Testing {name}", file=sys.stderr)
            trial.run()
        if any(trial.sides()):
            sections["Cut-offs"].append(Line(name, trial.sides(), trial.evidence()))
    if encoder:
        sections[f"Each kind of features, for {cutoff}"] = [
            Line(name, main.sides(), main.evidence(name)) for name in features
        ]
    if lines := list(_subgroup_lines(main, [used[row] for row in rows])):
        sections[f"Subgroups, for {cutoff}"] = lines
    fit = main.fit()
    card = Card.model_validate(
        {"cutoff": cutoff, "features": fit.features, "threshold": fit.threshold, "evidence": main.evidence()}
    )
    model = Model(card, fit.direction, encoder if fit.features == "encoder" else None)
    return Outcome(model, sections, len({sitting.file for sitting in used}))


def _describe(
    sittings: Sequence[Sitting], table: Path, encoder: Encoder | None
) -> tuple[list[Sitting], dict[str, Pixels]]:
    errors = Console(stderr=True)
    steps = track(sittings, "Finding faces", console=errors, transient=True, disable=not errors.is_terminal)
    used, faces = [], []
    for sitting, face in find_faces(steps, table):
        if isinstance(face, Unusable):
            print(f"Left out {sitting.file}: {WHY[face.cause]}", file=sys.stderr)
        else:
            used.append(sitting)
            faces.append(face)
        if len(faces) > MAX_FACES:
            raise InputError(f"gives more than {MAX_FACES:,} faces. Use fewer files for each person", table)
    ways: dict[str, Describe] = {"HOG": gradients, **({"encoder": encoder} if encoder else {})}
    return used, {name: np.array([describe(face) for face in faces]) for name, describe in ways.items()}


def _trial(cutoff: str, used: Sequence[Sitting], features: dict[str, Pixels]) -> tuple[Trial, list[int]]:
    """A trial on the faces that have this cut-off's score, and which those are."""
    scale, least = CUTOFFS[cutoff]
    rows = [row for row, sitting in enumerate(used) if scale in sitting.scores]
    people, distressed = [used[row].person for row in rows], [used[row].scores[scale] >= least for row in rows]
    return Trial({name: vectors[rows] for name, vectors in features.items()}, people, distressed), rows


def _subgroup_lines(trial: Trial, used: Sequence[Sitting]) -> Iterator[Line]:
    for column in used[0].traits:
        if (groups := subgroups(used, column)) is None:
            print(f"The column {column} has too many values to be subgroups", file=sys.stderr)
            continue
        for group in sorted(set(groups) - {""}):
            among = np.array(groups) == group
            yield Line(f"{column}: {group}", trial.sides(np.flatnonzero(among)), trial.evidence(among=among))
