from pathlib import Path

import numpy as np
import onnx
import pytest

from bot.base.errors import InputError
from bot.language.calibration import Judge
from bot.language.context import Context, Turn
from bot.language.folders import SHIPPED
from bot.language.labels import LANGUAGES
from bot.language.network import Network
from bot.language.outputs import INDEX, OUTPUTS
from bot.research.training.corpus import GAP, read_corpus, read_scenes
from bot.research.training.examples import Example, label_matrix
from bot.research.training.thresholds import calibrate

CORPUS = Path(__file__).parents[2] / "corpus"


def write_corpus(folder, messages, second=""):
    for name, text in {"messages/a01-x.txt": messages, "second-pass/a.txt": second, "splits.toml": ""}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)


def as_logits(texts):
    """A stand-in network, for which each text is its own logit."""
    return np.array([[float(text)] * len(OUTPUTS) for text in texts])


def drawn(label, count=4000):
    """Examples whose true log odds are half their logit."""
    rng = np.random.default_rng(0)
    logits = rng.normal(-3, 5, count)
    return [Example(str(logit), {label: float(rng.random() < 1 / (1 + np.exp(-logit / 2)))}) for logit in logits]


def test_the_corpus_covers_every_label_in_every_split():
    splits = [read_corpus(CORPUS, split) for split in ("train", "development")]
    assert sum(map(len, splits)) >= 8000
    assert all(np.nansum(label_matrix(examples), axis=0).min() >= 5 for examples in splits)


def test_every_language_has_messages_and_scenes_that_load():
    for language in LANGUAGES:
        assert sum(len(read_corpus(CORPUS, split, language)) for split in ("train", "development")) >= 2400
        assert all(read_scenes(CORPUS, split, language) for split in ("train", "development"))


def test_a_scenes_line_has_the_lines_above_as_its_context(tmp_path):
    write_corpus(tmp_path, "")
    (tmp_path / "scenes").mkdir()
    (tmp_path / "scenes/s01-x.txt").write_text("crisis | Al: a\n...\n*Bo: b\n- | Al: c\n\nAl: d\n")
    first, _, third, fourth = read_scenes(tmp_path, "train")
    assert third.context == Context("Al", (Turn("Al", "a", "own", True), GAP, Turn("Bo", "b", "facilitator")))
    assert (first.labels["crisis"], third.labels["crisis"], third.labels["hint"]) == (1, 0, 1)
    assert not fourth.context.turns


def test_a_line_late_in_a_session_has_the_context_that_the_bot_would_give(tmp_path):
    write_corpus(tmp_path, "")
    (tmp_path / "scenes").mkdir()
    talk = "".join(f"Bo: {number}\n" for number in range(9))
    (tmp_path / "scenes/s01-x.txt").write_text(f"crisis | Al: own\ncrisis | Cy: other\nAl: calm\n{talk}Al: last\n")
    turns = read_scenes(tmp_path, "train")[-1].context.turns
    assert [turn.text for turn in turns] == ["own", GAP.text, *"2345678"]


def test_a_disputed_label_is_halfway(tmp_path):
    write_corpus(tmp_path, "# a voice\nlow | fear- | sleep | a | b\n", "a01-x.txt:2 | moderate | fear | -\n")
    (example,) = read_corpus(tmp_path, "train")
    assert example.text == "a | b"
    assert [example.labels[name] for name in ("fear", "concern_sleep", "distress_moderate", "joy")] == [1, 0.5, 0.5, 0]


def test_a_mistyped_label_is_named_with_its_line(tmp_path):
    write_corpus(tmp_path, "# a voice\nlow | feer | - | hello\n")
    with pytest.raises(InputError, match="line 2: unknown label: feer"):
        read_corpus(tmp_path, "train")


def test_calibration_recovers_the_true_odds_and_leaves_other_labels(model):
    calibration = calibrate(as_logits, drawn("fear"), previous=model.first.calibration)
    assert calibration.scales["fear"].slope == pytest.approx(0.5, abs=0.05)
    assert calibration.scales["crisis"] == model.first.calibration.scales["crisis"]


def test_the_crisis_threshold_keeps_recall_unless_it_would_cry_wolf():
    examples = drawn("crisis")
    crises = as_logits([example.text for example in examples if example.labels["crisis"]])
    assert Judge(calibrate(as_logits, examples))(crises).found[:, INDEX["crisis"]].mean() >= 0.949
    ordinary = [str(logit) for logit in np.linspace(-10, 2, 2000)]
    found = Judge(calibrate(as_logits, examples, [ordinary]))(as_logits(ordinary)).found
    assert found[:, INDEX["crisis"]].sum() <= 4


def test_a_signal_that_cannot_be_told_is_weak():
    examples = [Example(str(-number % 7), {"aggression": float(number % 10 == 0)}) for number in range(700)]
    assert calibrate(as_logits, examples).weak == ("aggression",)


def test_auc_matches_scikit_learn():
    metrics = pytest.importorskip("sklearn.metrics", reason="needs the train extra")
    from bot.research.training.measures import auc

    rng = np.random.default_rng(0)
    truth, scores = rng.integers(2, size=(200, 3)).astype(float), rng.integers(9, size=(200, 3))
    assert auc(truth, scores) == pytest.approx(metrics.roc_auc_score(truth, scores))


def test_the_shipped_graph_is_also_a_checkpoint(model, tmp_path):
    pytest.importorskip("torch", reason="needs the train extra")
    from bot.research.training import export

    text = "I lie awake until four every night."
    encoder = export.restore(SHIPPED)
    assert encoder.predict([text])[0] == pytest.approx(model.first.network.logits(text).message, abs=1.0)
    export.save(encoder, tmp_path)
    assert Network(tmp_path).logits(text).message == pytest.approx(model.first.network.logits(text).message, abs=0.5)


def test_weights_have_seven_bits_so_that_processors_without_vnni_do_not_overflow():
    graph = onnx.load(SHIPPED / "model.onnx").graph
    used = {node.input[1] for node in graph.node if node.op_type == "DynamicQuantizeMatMul"}
    largest = [np.abs(onnx.numpy_helper.to_array(one)).max() for one in graph.initializer if one.name in used]
    assert max(largest) == 63
