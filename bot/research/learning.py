"""Teaches an existing model a clinic's labels, in minutes on a CPU, without losing what it knew."""

import random
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from bot.language.calibration import Calibration, Judge
from bot.language.folders import copy_model
from bot.language.outputs import URGENT
from bot.research.training import export
from bot.research.training.examples import Example, label_matrix
from bot.research.training.fit import Schedule, fit
from bot.research.training.terminal import Progress

RATE, BATCH, EPOCHS = 1.5e-4, 16, 2
FEWEST_STEPS = 30
"""In an epoch. A handful of labels is repeated, or it would amount to only a step or two."""
LONGEST_REHEARSED = 240
TRAINED_LAYERS = 6


def learn(
    start: Path,
    examples: Sequence[Example],
    out: Path,
    *,
    corpus: Sequence[Example],
    progress: Progress,
    epochs: int | None = None,
    seed: int = 0,
) -> None:
    """Writes to `out` the model in `start`, trained further on `examples`. Its thresholds are carried over.

    Meanwhile it repeats its old readings of `corpus`. The clinic's unscored messages would not do for that: its old
    readings of those hold the very mistakes that are being corrected.
    """
    encoder, rng, epochs = export.restore(start), random.Random(seed), epochs or EPOCHS
    # Dropout's noise would drown a few corrections, and a deeper model's lower layers hold general English.
    for module in encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = 0
    layers = encoder.body.config.num_hidden_layers
    for name in ("embeddings", *(f"encoder.layer.{number}" for number in range(layers - TRAINED_LAYERS))):
        encoder.body.get_submodule(name).requires_grad_(False)

    old, labels = encoder.predict([example.text for example in examples]), label_matrix(examples)
    mistakes = (np.abs(labels - Judge(Calibration.load(start))(old).found) > 0.5).sum(axis=1)
    lessons = [
        replace(example, weight=3, taught=unasked)
        for example, unasked, wrong in zip(examples, np.where(np.isnan(labels), old, np.nan), mistakes, strict=True)
        for _ in range(1 + wrong)
    ]
    count = max(len(lessons), FEWEST_STEPS * BATCH)
    sources = [(lessons, count)]
    # A clinic's labels hold few risks, so half of what is rehearsed is risk.
    short = [example for example in corpus if len(example.text) <= LONGEST_REHEARSED]
    for risky in (True, False):
        texts = [example.text for example in short if any(example.labels[name] for name in URGENT) == risky]
        kept = rng.sample(texts, min(len(texts), epochs * count // 2))
        sources.append(
            ([Example(text, taught=row) for text, row in zip(kept, encoder.predict(kept), strict=True)], count // 2)
        )
    fit(encoder, sources, Schedule(epochs, RATE, BATCH, seed), progress)
    copy_model(start, out)
    export.save(encoder, out)
