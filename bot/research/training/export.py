"""Writes a first reader as an int8 ONNX graph, and reads one back for further training."""

import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from bot.language import graph
from bot.language.folders import GRAPH, TOKENIZER
from bot.language.network import ABSENT
from bot.language.outputs import OUTPUTS
from bot.research.training.encoder import Encoder


def save(encoder: Encoder, folder: Path) -> None:
    weights, config = encoder.state_dict(), encoder.body.config
    model = graph.build(lambda name: weights[name].cpu().numpy(), config.to_dict(), {})
    helper.set_model_props(model, {"config": config.to_json_string()})
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / GRAPH)
    encoder.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def restore(folder: Path) -> Encoder:
    model = onnx.load(folder / GRAPH)
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in model.graph.initializer}
    # A model from an earlier version lacks the last outputs.
    lacking = len(OUTPUTS) - len(stored["head.bias"])
    stored["head.weight"] = np.pad(stored["head.weight"], ((0, 0), (0, lacking)))
    stored["head.bias"] = np.pad(stored["head.bias"], (0, lacking), constant_values=ABSENT)
    config = BertConfig.from_dict(json.loads(model.metadata_props[0].value))
    encoder = Encoder(BertModel(config, add_pooling_layer=False), Tokenizer.from_file(str(folder / TOKENIZER)))
    weights = {}
    for name, blank in encoder.state_dict().items():
        value = np.zeros(blank.shape) if "token_type" in name else stored[name] * stored.get(f"{name}.scale", 1)
        weights[name] = torch.tensor(value if "embeddings" in name else value.T)
    encoder.load_state_dict(weights)
    return encoder
