"""Gives trained readers their word lists, gates and thresholds. This needs no torch."""

import json
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from bot.language.ahead import in_parallel
from bot.language.calibration import Calibration, Gate, Scale
from bot.language.context import Context
from bot.language.cues import names_harm
from bot.language.folders import OTHER_WORDS, TOKENIZER, WORDS
from bot.language.labels import OTHER_LANGUAGES, Language
from bot.language.languages import english_words, other_words
from bot.language.network import ABSENT, Floats, Network
from bot.language.outputs import INDEX, OUTPUTS, REREAD
from bot.language.pair import combine, worry
from bot.language.second import SecondReader
from bot.research.training import public
from bot.research.training.corpus import GAP, read_scenes
from bot.research.training.examples import Example, label_matrix
from bot.research.training.lessons import Lessons
from bot.research.training.thresholds import QUIET, development_data, fit_scales, scorer

GATE_SHARES, MULTILINGUAL_GATE_SHARES = (0.08, 0.35), (0.15, 0.5)
"""The shares of ordinary real text that pass: alone, and after a worrying line. The weaker reader passes more."""
LEAST_SURE = 8.0
PATIENTS_FLAGS = {"crisis": 1.8, "medical_urgent": 1.5}
"""What the English pair may raise in 1,000 real patients' sentences. Many of these flags are true ones."""


def write_word_lists(lessons: Lessons, out: Path) -> None:
    def texts(language: Language) -> list[str]:
        parts = lessons.messages[language], lessons.scenes[language], lessons.everyday[language]
        return [example.text for part in parts for example in part]

    english = texts("en") + [example.text for example in lessons.messages["en"] + lessons.posts]
    others = {language: texts(language) for language in OTHER_LANGUAGES}
    lists = other_words(english, others | {"ja": [example.text for example in lessons.romaji]})
    joined = {language: " ".join(words) for language, words in lists.items()}
    (out / OTHER_WORDS).write_text(json.dumps(joined, indent=1) + "\n", encoding="utf-8")
    vocabulary = Tokenizer.from_file(str(out / TOKENIZER)).get_vocab()
    words = english_words(english, vocabulary, {word for listed in lists.values() for word in listed})
    (out / WORDS).write_text("\n".join(words) + "\n", encoding="utf-8")


def calibrate_pair(folder: Path, second: SecondReader, corpus: Path, data: Path, *, multilingual: bool) -> None:
    """Writes the first reader's thresholds, the gate, and the thresholds at which the two decide together."""
    network = Network(folder)
    examples, ordinary = development_data(corpus, data, multilingual=multilingual)
    score = scorer(network)
    everyday = [score(texts) for texts in ordinary]
    blank = Calibration(scales=dict.fromkeys(OUTPUTS, Scale()))
    alone = fit_scales(score([example.text for example in examples]), label_matrix(examples), everyday, blank)
    quiet = QUIET
    if not multilingual:
        # Posts are darker than forum talk, so the pair's limits are set on both.
        ordinary[0] += [row["text"] for row in public.evaluation_rows(data, "cancer-posts", "development")]
        everyday[0], quiet = score(ordinary[0]), QUIET | PATIENTS_FLAGS
        examples += public.risk_titles(corpus / "test/risk-titles.tsv", data, "development")
    for language in OTHER_LANGUAGES if multilingual else ("en",):
        lines = read_scenes(corpus, "development", language)
        examples += [line for line in lines if line.context.turns and line.labels["hint"]]
    examples = [example for example in examples if "crisis" in example.labels]
    shares = np.array(MULTILINGUAL_GATE_SHARES if multilingual else GATE_SHARES)
    bars = np.quantile(worry(everyday[0]), 1 - shares).round(2)
    # The first reader is sure only past every harmless line, those that context made harmless included.
    harmless = score([example.text for example in examples if not example.labels["crisis"]])[:, INDEX["crisis"]]
    gate = Gate(alone=bars[0], after_worry=bars[1], sure=round(float(max(*harmless, LEAST_SURE)) + 0.1, 2))

    def both(example: Example) -> Floats:
        first = network.logits(example.text)
        turns = [turn for turn in example.context.turns if turn != GAP]
        if not (turns or worry(first.message) >= gate.alone or names_harm(example.text)):
            return np.full(len(OUTPUTS), ABSENT)
        context = Context(example.context.writer, turns)
        return combine(first.message, second.logits(example.text, first, context, gate.alone))

    logits = np.array(list(in_parallel(both, examples)))
    everyday = [np.array(list(in_parallel(both, map(Example, texts)))) for texts in ordinary]
    passed = logits[:, 0] > ABSENT
    joint = fit_scales(logits[passed], label_matrix(examples)[passed], everyday, alone, REREAD, quiet)
    together = {name: joint.scales[name] for name in REREAD}
    alone.model_copy(update={"gate": gate, "joint": together, "weak": joint.weak}).save(folder)
