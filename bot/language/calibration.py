"""What turns a network's logits into scores and decisions. It is kept in the model's folder."""

from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, model_validator

from bot.language.folders import CALIBRATION
from bot.language.labels import DISTORTIONS, Sensitivity
from bot.language.network import Floats
from bot.language.outputs import ADDED, INDEX, LEVELS, OUTPUTS

_CRISIS = INDEX["crisis"]


def sigmoid(logits: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(logits / 2)


class Scale(BaseModel):
    """The score is sigmoid(slope * logit + offset), and counts from `threshold` up."""

    slope: float = Field(default=1.0, gt=0)
    offset: float = 0.0
    threshold: float = Field(default=0.5, gt=0, lt=1)


class Gate(BaseModel):
    """The first reader's log odds from which a message gets a second look."""

    alone: float = -3.0
    after_worry: float = -6.0
    """When a worrying line came before it."""
    sure: float = 30.0
    """From here up a crisis needs none, and is raised at once."""


class Calibration(BaseModel):
    scales: dict[str, Scale]
    sensitivity: dict[Sensitivity, float] = {"low": 1.0, "standard": 0.0, "high": -1.0}
    """How far each setting moves the crisis threshold, in log odds."""
    weak: tuple[str, ...] = ()
    """Signals that measured too poorly to raise a note."""
    doubt: float = 1.0
    """How far under the crisis threshold, in log odds, a message is still worth a look."""
    gate: Gate = Gate()
    joint: dict[str, Scale] = {}
    """For what the two readers decide together. `scales` is for the first reader by itself."""

    @model_validator(mode="after")
    def _has_every_output(self) -> Self:
        if tuple(self.scales) not in (OUTPUTS, OUTPUTS[: -len(ADDED)]):
            raise ValueError("the model's outputs are not the ones that this version of the bot reads")
        self.scales = {name: self.scales.get(name, Scale()) for name in OUTPUTS}
        return self

    def together(self) -> Self:
        return self.model_copy(update={"scales": self.scales | self.joint})

    @classmethod
    def load(cls, folder: Path) -> Self:
        return cls.model_validate_json((folder / CALIBRATION).read_bytes())

    def save(self, folder: Path) -> None:
        (folder / CALIBRATION).write_text(self.model_dump_json(indent=1) + "\n", encoding="utf-8")


class Verdict(NamedTuple):
    scores: Floats
    found: NDArray[np.bool_]
    level: NDArray[np.integer]
    """The place in `DISTRESS`."""
    near: NDArray[np.bool_] | np.bool_
    """Crisis is found, or nearly."""


class Judge:
    """Applies a calibration to the logits of one message, or to a row of them for each of many."""

    def __init__(self, calibration: Calibration) -> None:
        self._slopes, self._offsets, standard = np.array(
            [(scale.slope, scale.offset, scale.threshold) for scale in calibration.scales.values()]
        ).T
        is_crisis = np.array(OUTPUTS) == "crisis"
        self._bars = {
            sensitivity: np.log(standard / (1 - standard)) + shift * is_crisis
            for sensitivity, shift in calibration.sensitivity.items()
        }
        self._doubt = calibration.doubt
        self._levels = np.array([INDEX[name] for name in LEVELS])
        self._ranks = np.arange(1, len(LEVELS) + 1)
        self._distortions = np.array([INDEX[name] for name in (*DISTORTIONS, "any_distortion")])

    def __call__(self, logits: Floats, sensitivity: Sensitivity = "standard") -> Verdict:
        log_odds = logits * self._slopes + self._offsets
        found = log_odds >= self._bars[sensitivity]
        found[..., INDEX["any_distortion"]] = found[..., self._distortions].any(axis=-1)
        level = (found[..., self._levels] * self._ranks).max(axis=-1)
        near = log_odds[..., _CRISIS] >= self._bars[sensitivity][_CRISIS] - self._doubt
        return Verdict(sigmoid(log_odds), found, level, near)
