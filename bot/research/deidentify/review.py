"""The list for a person's second pass. What they write in its `decision` column is applied at the next run."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from bot.base.errors import InputError
from bot.files.spreadsheets import read_table
from bot.files.writing import write_private
from bot.research.deidentify.masker import Masked, Masker
from bot.research.sheets import csv_text
from bot.research.training.terminal import Progress

HEADER = ("words", "decision", "now", "taken_for", "times", "first_message", "example")
DECISIONS = {"mask": True, "keep": False}
CONTEXT = 40


def mask_with_review(
    masker: Masker, texts: Sequence[str], roster: Iterable[str], review: Path, progress: Progress
) -> tuple[list[str], int, int]:
    """The masked texts, how many doubtful words await a decision in `review`, and how many texts are not English."""
    decisions = read_decisions(review) if review.exists() else {}
    results = masker.mask(texts, roster, decisions, progress)
    rows = _rows(results, decisions)
    write_private(review, csv_text(HEADER, rows))
    foreign = sum(finding.kind == "not English" for result in results for finding in result.findings)
    return [result.text for result in results], sum(row[1:3] == ("", "left") for row in rows), foreign


def read_decisions(review: Path) -> dict[str, bool]:
    decisions: dict[str, bool] = {}
    for row in read_table(review, HEADER[:2]):
        words, decision = row["words"].removeprefix("'").lower(), row["decision"].lower()
        if decision and (decision not in DECISIONS or not words):
            raise InputError("should have words, and a decision that is mask, keep or empty", review, row.line)
        if decision and decisions.setdefault(words, DECISIONS[decision]) != DECISIONS[decision]:
            raise InputError("contradicts an earlier decision on the same words", review, row.line)
    return decisions


def _rows(results: Sequence[Masked], decisions: dict[str, bool]) -> list[tuple[object, ...]]:
    """Doubtful words first, then what was masked, then the decisions already made."""
    times: Counter[tuple[str, str]] = Counter()
    first: dict[tuple[str, str], tuple[str, int, str]] = {}
    for number, result in enumerate(results, 1):
        for now, findings in (("left", result.doubts), ("masked", result.findings)):
            for start, end, kind in findings:
                words = result.original[start:end].lower()
                times[now, words] += 1
                example = result.text[max(0, start - CONTEXT) : start] + f"[{result.original[start:end]}]"
                first.setdefault((now, words), (kind, number, example + result.text[end : end + CONTEXT]))
    rows: list[tuple[object, ...]] = [
        (words, "", now, kind, times[now, words], number, example)
        for (now, words), (kind, number, example) in sorted(first.items())
        if words not in decisions
    ]
    return rows + [(words, "mask" if masked else "keep") for words, masked in decisions.items()]
