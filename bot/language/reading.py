"""What the model makes of one message. Importing this loads no model."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict

from bot.language.context import Context, Turn
from bot.language.labels import Distress, Language, Sensitivity

SecondLook = Literal["unneeded", "done", "missing", "late", "failed"]
"""With any of the last three, the first reader decided by itself."""


class Reading(BaseModel):
    model_config = ConfigDict(frozen=True)

    crisis: bool = False
    imminent: bool = False
    """With `crisis`: an act is under way, the means are at hand, or a time is set."""
    doubtful: bool = False
    """Not a crisis, but so near the threshold that it is worth a look."""
    distress: Distress = "none"
    distress_score: float = 0.0
    """The expected level, from 0 (none) to 1 (high)."""
    signals: tuple[str, ...] = ()
    """The signals that passed their thresholds."""
    concerns: dict[str, float] = {}
    """The concerns that passed their thresholds, strongest first, with their scores."""
    scores: dict[str, float] = {}
    """`crisis` and every signal, calibrated, from 0 to 1."""
    intensity: dict[str, float] = {}
    """How strongly each emotion is put, from 0 to 1."""
    evidence: dict[str, tuple[int, int]] = {}
    """Where the deciding sentence starts and ends, for `crisis`, `distress` and each signal and concern found."""
    unread: bool = False
    """The model could not read the message, so an absence of signals means nothing."""
    language: Language = "en"
    """The language of most of the words that were read."""
    second_look: SecondLook = "unneeded"
    in_context: bool = False
    """It is a risk only in the light of earlier lines."""
    worrying: bool = False
    """It might be a risk, or asks about one, so the lines that follow get a second look more readily."""
    dark: bool = False
    """It may be harmless, like news of a suicide, and still draw a risk from whoever answers."""
    version: str = ""

    def words(self, text: str, label: str) -> str:
        """The part of `text` that decided `label`, or all of it."""
        start, end = self.evidence.get(label, (0, len(text)))
        return text[start:end]


class Glance(NamedTuple):
    reading: Reading
    """The first reader's, which stands if there is no second look."""
    look_again: Callable[[], Reading] | None = None
    """Slow, and safe on any thread."""

    def finish(self) -> Reading:
        return self.look_again() if self.look_again else self.reading


Earlier = Callable[[], Sequence[Turn]]
"""Finds the writer's worrying lines from before the context. That costs a query, so it is called only at need."""


class Reader(Protocol):
    """The engine's view of a model. It may be called from several threads."""

    @property
    def weak(self) -> frozenset[str]:
        """Signals that measured too poorly to raise a note."""

    def read(self, text: str, sensitivity: Sensitivity = "standard") -> Reading:
        """A message by itself, with a second look if it needs one."""

    def glance(self, text: str, sensitivity: Sensitivity, context: Context, earlier: Earlier) -> Glance:
        """The quick part of reading a message in its conversation."""

    def embed(self, text: str) -> NDArray[np.floating]:
        """384 numbers of unit length. Texts of like meaning lie close together, whatever their language."""
