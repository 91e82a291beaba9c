"""The second readers: how they are built, and what happens without them."""

import hashlib
import json
import shutil

import numpy as np
import onnx
import pytest
from safetensors.numpy import save_file

from bot.base.cache import CACHE_VARIABLE
from bot.base.errors import InputError
from bot.language import preparation
from bot.language.folders import FILES, SECOND_ENGLISH, SHIPPED
from bot.language.model import Model
from bot.language.network import Network
from bot.language.preparation import Stock, prepare, prepared_graph

RISK = "I have the rope ready. I'm going to do it now"


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "cache"))


def test_a_possible_risk_gets_a_second_look_and_small_talk_does_not(model):
    assert [model.read(text).second_look for text in (RISK, "is it 7 or 7.30 next week")] == ["done", "unneeded"]


def test_a_plain_crisis_is_raised_without_waiting_for_a_second_look(model):
    reading, look_again = model.glance("I keep thinking about killing myself, I want to die")
    assert (reading.crisis, reading.imminent, look_again) == (True, False, None)


def test_without_second_readers_the_first_decide_and_nothing_is_fetched(model, empty_cache, tmp_path):
    for text in (RISK, "J'ai la corde, je vais le faire ce soir"):
        reading = model.read(text)
        assert (reading.crisis, reading.second_look) == (True, "missing")
    assert not (tmp_path / "cache").exists()


def test_an_english_clinic_needs_one_large_model(model):
    assert [second.stock for second in model.second_readers({"en"})] == [preparation.ENGLISH]


def test_a_folder_with_the_wrong_file_is_refused(empty_cache, tmp_path):
    adapter = SHIPPED / SECOND_ENGLISH
    with pytest.raises(InputError, match=r"lacks FacebookAI/roberta-large\. Save https"):
        prepare(adapter, preparation.ENGLISH, print, tmp_path)
    (tmp_path / "model.safetensors").write_bytes(b"damaged")
    with pytest.raises(InputError, match="damaged, or is not"):
        prepare(adapter, preparation.ENGLISH._replace(size=7), print, tmp_path)
    assert not prepared_graph(adapter).exists()


def test_what_is_built_from_a_folder_reads_as_the_adapter_was_trained(empty_cache, tmp_path):
    torch = pytest.importorskip("torch", reason="needs the train extra")
    from tokenizers import Tokenizer
    from transformers import RobertaConfig, RobertaModel

    from bot.research.training import adapter
    from bot.research.training.encoder import Encoder
    from bot.research.training.examples import Example

    torch.manual_seed(0)
    shape = {name: value for name, value in preparation._SHAPE.items() if name != "model_type"}
    body = RobertaModel(RobertaConfig(vocab_size=50265, hidden_size=32, intermediate_size=32, **shape))
    checkpoint = tmp_path / "download" / "model.safetensors"
    checkpoint.parent.mkdir()
    save_file({f"roberta.{name}": value.numpy() for name, value in body.state_dict().items()}, checkpoint)
    encoder = Encoder(body, Tokenizer.from_file(str(SHIPPED / SECOND_ENGLISH / "tokenizer.json")))
    before = encoder.predict([RISK])[0]
    adapter.attach(encoder)
    for name, parameter in encoder.named_parameters():
        if "lora_B" in name:
            torch.nn.init.normal_(parameter, std=0.05)
    after = encoder.predict([RISK])[0]
    adapter.save_and_merge(encoder, range(50265), [Example(RISK)], tmp_path / "adapter")

    data = checkpoint.read_bytes()
    stock = Stock("a/b", "main", hashlib.sha256(data).hexdigest(), len(data))
    prepare(tmp_path / "adapter", stock, print, checkpoint.parent)
    built = Network(tmp_path / "adapter", prepared_graph(tmp_path / "adapter")).logits(RISK).message
    assert np.abs(built - after).max() < 0.15 < np.abs(built - before).max() / 2


def test_a_model_that_a_clinic_trained_before_the_newer_outputs_still_reads(model, tmp_path):
    for name in FILES:
        shutil.copy(SHIPPED / name, tmp_path)
    graph = onnx.load(tmp_path / "model.onnx")
    for tensor in graph.graph.initializer:
        if tensor.name.startswith("head."):
            tensor.CopyFrom(onnx.numpy_helper.from_array(onnx.numpy_helper.to_array(tensor)[..., :-3], tensor.name))
    onnx.save(graph, tmp_path / "model.onnx")
    old = model.first.calibration.model_dump(include={"scales", "sensitivity", "weak"})
    old["scales"] = dict(list(old["scales"].items())[:-3])
    # As if the clinic had taught it that a phrase of theirs is a risk.
    old["scales"]["violence"] = {"slope": 1, "offset": 40, "threshold": 0.5}
    (tmp_path / "calibration.json").write_text(json.dumps(old))

    clinics = Model(tmp_path)
    reading = clinics.read(RISK)
    assert (reading.crisis, reading.imminent, reading.second_look) == (True, True, "done")
    assert "violence" in clinics.read("Off to feed the ducks").signals
    assert clinics.read("Je veux mourir").crisis
