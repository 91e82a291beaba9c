"""Invented questionnaire answers, and a stand-in for LIWC's output."""

import random
import re
from datetime import date
from pathlib import Path

from bot.files.spreadsheets import read_table
from bot.files.writing import write_private
from bot.research.sheets import csv_text
from bot.research.validation.scales import SCALES

# Not LIWC's dictionary, which is licensed: just enough words to make a file of its shape.
_WORDS = {
    "i": "i me my myself im", "emo_sad": "sad cry cried crying miss", "emo_anx": "scared afraid worry worried panic",
    "filler": "like well anyway",
}  # fmt: skip


class Questionnaires:
    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self._rows: list[dict[str, object]] = []

    def answer(self, person: str, day: date, levels: dict[str, float]) -> None:
        """`levels` says how high each scale should come out, from 0 to 1."""
        row: dict[str, object] = {"member": person, "date": day.isoformat()}
        for key, level in levels.items():
            scale, level = SCALES[key], level + self._rng.gauss(0, 0.1)
            if scale.items and scale.total:
                answers = scale.keyed([self._pick(scale.item_limits, level) for _ in scale.items])
                row |= {f"{scale.prefix}_{item}": answer for item, answer in zip(scale.items, answers, strict=True)}
            else:
                row[key] = self._pick(scale.limits, level)
        self._rows.append(row)

    def _pick(self, limits: tuple[int, int], level: float) -> int:
        return round(limits[0] + (limits[1] - limits[0]) * min(1, max(0, self._rng.gauss(level, 0.15))))

    def save(self, path: Path) -> None:
        header = list(dict.fromkeys(column for row in self._rows for column in row))
        write_private(path, csv_text(header, ([row.get(column) for column in header] for row in self._rows)))


def count_words(messages: Path, out: Path) -> None:
    rows = []
    for row in read_table(messages, ("message", "text")):
        words = re.findall(r"[a-z]+", row["text"].lower()) or [""]
        shares = (sum(word in listed.split() for word in words) / len(words) for listed in _WORDS.values())
        rows.append((row["message"], *(round(100 * share, 2) for share in shares)))
    write_private(out, csv_text(("message", *_WORDS), rows))
