"""A first and a second reader of the same languages, and how they decide together."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.base.errors import InputError
from bot.base.text import word_count
from bot.language.calibration import Calibration, Gate, Judge, Verdict
from bot.language.context import NEAREST_TURNS, Context, Turn
from bot.language.labels import Sensitivity
from bot.language.network import Floats, Logits, Network
from bot.language.outputs import ALARMS, INDEX, REREAD
from bot.language.second import SecondReader

_ALARMS = [INDEX[name] for name in ALARMS]
# People often put their own risk as a question to others.
_WORRIES = [*_ALARMS, INDEX["hint"], INDEX["suicide_question"]]
# Vague lines are common, and a hint is all that they give.
_DISCOUNTS = 1.5 * (np.array(_WORRIES) == INDEX["hint"])
_REREAD = [INDEX[name] for name in REREAD]
_OTHER_ALARMS = [INDEX[name] for name in ALARMS if name != "crisis"]
_STANDS_ALONE = 30
"""Words."""
_CLEAR = 2.5
"""Log odds either side of even."""


class Look(NamedTuple):
    logits: Logits
    verdict: Verdict
    worry: float

    @property
    def alarmed(self) -> bool:
        return bool(self.verdict.found[_ALARMS].any())

    def sure(self, gate: Gate) -> bool:
        """A plain crisis, with nothing else about it that a second reader might settle differently."""
        logits = self.logits.message
        plain = logits[INDEX["crisis"]] >= gate.sure and self.verdict.found[INDEX["crisis"]]
        return bool(plain and abs(logits[INDEX["imminent"]]) >= _CLEAR and logits[_OTHER_ALARMS].max() < gate.alone)


class FirstReader:
    def __init__(self, folder: Path) -> None:
        try:
            self.calibration = Calibration.load(folder)
            self.network = Network(folder)
        except Exception as error:  # onnxruntime and tokenizers raise nothing narrower
            raise InputError(f"the model is damaged, or made for another version: {error}", folder) from error
        self._judge = Judge(self.calibration)

    def look(self, text: str, sensitivity: Sensitivity) -> Look:
        logits = self.network.logits(text)
        return Look(logits, self._judge(logits.message, sensitivity), float(worry(logits.message)))


class Pair:
    def __init__(self, first: FirstReader, second: SecondReader) -> None:
        self.first, self.second = first, second
        self.gate = first.calibration.gate
        self._judge = Judge(first.calibration.together())

    def look_again(self, text: str, look: Look, context: Context, sensitivity: Sensitivity) -> Look:
        def joint(turns: Sequence[Turn]) -> Floats:
            second = self.second.logits(text, look.logits, context._replace(turns=turns), self.gate.alone)
            return combine(look.logits.message, second)

        logits = joint(context.turns)
        verdict = self._judge(logits, sensitivity)
        cleared = (look.verdict.found & ~verdict.found)[_ALARMS].any()
        # Other talk lulls the second reader. Only the nearest lines may explain away an alarm, if it is short.
        if word_count(text) > _STANDS_ALONE and context.turns:
            if cleared or (verdict.near and not verdict.found[INDEX["crisis"]]):
                logits = np.maximum(logits, joint(()))
        elif cleared and len(context.turns) > NEAREST_TURNS:
            logits = np.maximum(logits, joint(context.turns[-NEAREST_TURNS:]))
        return look._replace(verdict=self._judge(logits, sensitivity))


def worry(logits: Floats) -> Floats:
    """How much a message needs a second look, in the first reader's log odds."""
    most: Floats = (logits[..., _WORRIES] - _DISCOUNTS).max(axis=-1)
    return most


def combine(first: Floats, second: Floats) -> Floats:
    """The first reader's logits, with those of the alarms decided by both.

    The first reader never sees the context, so on a crisis it only tips a second reader that is in doubt. Context
    seldom decides the other alarms, and there it has more of the say.
    """
    joint = first.copy()
    joint[..., _REREAD] = 0.9 * second[..., _REREAD] + 0.1 * np.clip(first[..., _REREAD], -2, 6)
    joint[..., _OTHER_ALARMS] = 0.7 * second[..., _OTHER_ALARMS] + 0.3 * np.clip(first[..., _OTHER_ALARMS], -6, 6)
    return joint
