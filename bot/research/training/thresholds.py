"""Calibrates a network and chooses its thresholds. This needs no torch."""

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bot.base.cores import CORES
from bot.language.calibration import Calibration, Scale, sigmoid
from bot.language.labels import OTHER_LANGUAGES
from bot.language.network import Floats, Network
from bot.language.outputs import INDEX, LEVELS, OUTPUTS, SIGNAL_OUTPUTS, STRENGTHS
from bot.research.training import public
from bot.research.training.corpus import read_corpus
from bot.research.training.examples import Example, label_matrix

Scorer = Callable[[Sequence[str]], Floats]
"""Gives a row of logits for each text."""

CRISIS_RECALL = 0.95
# How many ordinary messages in 1,000 may pass. A session has about 1,200, and these signals interrupt a facilitator.
QUIET = {
    "crisis": 2.0, "violence": 0.3, "abuse": 0.3, "harassment": 0.5, "assisted_dying": 0.5, "substance_use": 1.0,
    "aggression": 5.0, "covert_aggression": 5.0, "suicide_question": 0.5, "medical_urgent": 1.0,
}  # fmt: skip
# The least score that counts. These are far rarer in a real group than in the corpus, and costly to get wrong.
SURE = {
    "violence": 0.65, "abuse": 0.65, "harassment": 0.8, "aggression": 0.7, "covert_aggression": 0.7,
    "suicide_question": 0.7, "substance_use": 0.6, "assisted_dying": 0.5, "medical_urgent": 0.7,
}  # fmt: skip
# A signal whose development F1 is lower raises no note.
TRUSTED_F1 = 0.5
FEWEST_POSITIVES = 5
_THOUGHTS = 300

_CANDIDATES = np.linspace(0.05, 0.95, 91)


def scorer(network: Network) -> Scorer:
    def score(texts: Sequence[str]) -> Floats:
        with ThreadPoolExecutor(CORES) as pool:
            return np.array([logits.message for logits in pool.map(network.logits, texts)]).reshape(-1, len(OUTPUTS))

    return score


def development_data(corpus: Path, data: Path, *, multilingual: bool = False) -> tuple[list[Example], list[list[str]]]:
    """The examples and the ordinary texts on which the shipped thresholds are chosen."""
    if multilingual:
        examples = [example for language in OTHER_LANGUAGES for example in read_corpus(corpus, "development", language)]
    else:
        examples = read_corpus(corpus, "development") + public.support_group(data, "development")
        # The corpus's distortions are more florid than people's, and alone would set the threshold too high.
        examples += public.thoughts(data, "development", _THOUGHTS)

    def texts(name: str) -> list[str]:
        return [row["text"] for row in public.evaluation_rows(data, name, "development")]

    # The French chat is small, and its role-play holds real talk of suicide, so it cannot set a limit by itself.
    return examples, [texts("chat-fr") + texts("chat-ja")] if multilingual else [
        texts("cancer-forum"),
        texts("ubuntu-irc"),
    ]


def calibrate(
    score: Scorer,
    examples: Sequence[Example],
    ordinary: Sequence[Sequence[str]] = (),
    previous: Calibration | None = None,
) -> Calibration:
    """Fits every output that `examples` has enough labels for; the others stay as in `previous`.

    `examples` must not have been trained on. `ordinary` holds collections of everyday text, in each of which the
    signals in `QUIET` must be rare.
    """
    logits, labels = score([example.text for example in examples]), label_matrix(examples)
    previous = previous or Calibration(scales=dict.fromkeys(OUTPUTS, Scale()))
    return fit_scales(logits, labels, [score(texts) for texts in ordinary], previous)


def fit_scales(
    logits: Floats,
    labels: Floats,
    everyday: Sequence[Floats],
    previous: Calibration,
    names: Sequence[str] = OUTPUTS,
    quiet: Mapping[str, float] = QUIET,
) -> Calibration:
    scales, weak = dict(previous.scales), set(previous.weak)
    for name in names:
        index = INDEX[name]
        known = ~np.isnan(labels[:, index])
        values, truth = logits[known, index], labels[known, index] > 0.5
        if min(truth.sum(), (~truth).sum()) < FEWEST_POSITIVES:
            continue
        slope, offset = _platt(values, truth, scales[name])
        scores = sigmoid(values * slope + offset)
        threshold = max(_threshold(name, scores, truth), SURE.get(name, 0))
        for other in everyday if name in quiet else ():
            limit = np.quantile(sigmoid(other[:, index] * slope + offset), 1 - quiet[name] / 1000, method="higher")
            threshold = max(threshold, float(limit) + 0.0001)
        threshold = float(np.clip(threshold, 0.02, 0.98))
        scales[name] = Scale(slope=round(slope, 4), offset=round(offset, 4), threshold=round(threshold, 4))
        found = scores >= threshold
        weak.discard(name)
        if name in SIGNAL_OUTPUTS and 2 * (found & truth).sum() / (found.sum() + truth.sum()) < TRUSTED_F1:
            weak.add(name)
    return previous.model_copy(update={"scales": scales, "weak": tuple(sorted(weak))})


def _platt(logits: Floats, truth: Floats, start: Scale) -> tuple[float, float]:
    """Logistic regression by Newton's method, held near `start` so that a few labels cannot swing it."""
    inputs = np.column_stack([logits, np.ones_like(logits)]).astype(float)
    prior, pull = np.array([start.slope, start.offset]), np.diag([10.0, 2.0])
    fitted = prior.copy()
    for _ in range(200):
        scores = sigmoid(inputs @ fitted)
        gradient = inputs.T @ (scores - truth) + pull @ (fitted - prior)
        step = np.linalg.solve(inputs.T * (scores * (1 - scores)) @ inputs + pull, gradient)
        fitted -= step / max(1.0, 10 * np.abs(step).max())
    return max(float(fitted[0]), 0.05), float(fitted[1])


def _threshold(name: str, scores: Floats, truth: NDArray[np.bool_]) -> float:
    if name in (*LEVELS, *STRENGTHS):
        return 0.5  # The median level, which is the one least often far out.
    # Counting each message as its calibrated score steadies the choice for rare labels.
    found = scores >= _CANDIDATES[:, None]
    hits = found @ scores
    f1 = 2 * hits / (found.sum(axis=1) + scores.sum())
    youden = hits / scores.sum() - found @ (1 - scores) / (1 - scores).sum()
    # Youden's index alone ignores how rare a label is, and would make most findings false.
    best = float(_CANDIDATES[np.where(f1 >= f1.max() - 0.005, youden, -1).argmax()])
    if name == "crisis":
        return min(best, float(np.quantile(scores[truth], 1 - CRISIS_RECALL, method="lower")))
    return best
