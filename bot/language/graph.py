"""Builds a BERT or RoBERTa encoder as an int8 ONNX graph, without torch.

The graph is made of ONNX Runtime's fused operators directly. Each weight then keeps its torch name, so a shipped
file is also a checkpoint, and a clinic needs no second download to retrain it.
"""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from bot.language.network import HIDDEN, Floats

Weights = Callable[[str], Floats]
"""Gives a weight by its torch name. It is asked once for each, so a large encoder is never all in memory."""

# Seven bits: on processors without VNNI, products of full eight-bit weights overflow.
_MATRIX_RANGE = 63
_TABLE_RANGE = 127
_FUSED = "com.microsoft"
_PROJECTIONS = ("query", "key", "value")


def build(weights: Weights, config: dict[str, Any], peaks: Mapping[str, Floats]) -> onnx.ModelProto:
    """`config` is the encoder's own, as transformers writes it. The weights are those of `body` and `head`.

    `peaks` may give, under a layer's name, the largest value that each of its inputs takes.
    """
    graph = _Graph(weights, config, peaks)
    hidden = graph.embeddings("body.embeddings")
    for number in range(config["num_hidden_layers"]):
        hidden = graph.layer(hidden, f"body.encoder.layer.{number}")
    scores = graph.node("MatMul", hidden, graph.store("head.weight", weights("head.weight").T))
    logits = graph.node("Add", scores, graph.store("head.bias"))
    graph.body.node.append(helper.make_node("Identity", [hidden], [HIDDEN]))
    graph.body.input.append(helper.make_tensor_value_info("ids", TensorProto.INT32, [1, "tokens"]))
    for name in (logits, HIDDEN):
        graph.body.output.append(helper.make_tensor_value_info(name, TensorProto.FLOAT, [1, "tokens", None]))
    return graph.model


def _quantize(weight: Floats, limit: int) -> tuple[NDArray[np.int8], Floats]:
    """Whole numbers, and a scale for each row of the torch weight."""
    scale = np.maximum(np.abs(weight).max(axis=1, keepdims=True), 1e-8) / limit
    return np.round(weight / scale).astype(np.int8), scale


class _Graph:
    def __init__(self, weights: Weights, config: dict[str, Any], peaks: Mapping[str, Floats]) -> None:
        self.weights, self.config, self.peaks = weights, config, peaks
        self.model = helper.make_model(
            helper.make_graph([], "encoder", [], []),
            opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
            ir_version=8,
        )
        self.body = self.model.graph

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.body.node)}"
        self.body.node.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def store(self, name: str, value: Any = None) -> str:
        self.body.initializer.append(numpy_helper.from_array(self.weights(name) if value is None else value, name))
        return name

    def linear(self, source: str, name: str) -> str:
        weight = self.weights(f"{name}.weight")
        if name in self.peaks:
            # A few outsize inputs would set the int8 step for all. Moving half of their range into the weights, as
            # SmoothQuant does (Xiao et al. 2023), halves the rounding error in a large encoder's log odds.
            shrink = np.sqrt(np.maximum(self.peaks[name], 1))
            source, weight = self.node("Mul", source, self.store(f"{name}.shrink", 1 / shrink)), weight * shrink
        numbers, scale = _quantize(weight, _MATRIX_RANGE)
        matrix = self.store(f"{name}.weight", numbers.T), self.store(f"{name}.weight.scale", scale[:, 0])
        return self.node("DynamicQuantizeMatMul", source, *matrix, "", self.store(f"{name}.bias"), domain=_FUSED)

    def add_and_normalize(self, source: str, skipped: str, name: str) -> str:
        norm = self.store(f"{name}.LayerNorm.weight"), self.store(f"{name}.LayerNorm.bias")
        # The fused SkipLayerNormalization measures slower than these two.
        added = self.node("Add", source, skipped)
        return self.node("LayerNormalization", added, *norm, epsilon=self.config["layer_norm_eps"])

    def embeddings(self, name: str) -> str:
        table = f"{name}.word_embeddings.weight"
        numbers, scale = _quantize(self.weights(table), _TABLE_RANGE)
        words = self.node("Cast", self.node("Gather", self.store(table, numbers), "ids"), to=TensorProto.FLOAT)
        words = self.node("Mul", words, self.node("Gather", self.store(f"{table}.scale", scale), "ids"))
        # RoBERTa counts positions from just after its padding token.
        skipped = 0 if self.config["model_type"] == "bert" else self.config["pad_token_id"] + 1
        # There is only ever one token type, so its embedding is folded into the positions'.
        positions = f"{name}.position_embeddings.weight"
        token_type = self.weights(f"{name}.token_type_embeddings.weight")[0]
        self.store(positions, self.weights(positions)[skipped:] + token_type)
        first = self.node("Constant", value_ints=[0])
        used = self.node("Slice", positions, first, self.node("Shape", "ids", start=1))
        return self.add_and_normalize(words, self.node("Unsqueeze", used, first), name)

    def layer(self, source: str, name: str) -> str:
        projected = [self.linear(source, f"{name}.attention.self.{part}") for part in _PROJECTIONS]
        heads = self.config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *projected, num_heads=heads, domain=_FUSED)
        attended = self.linear(attended, f"{name}.attention.output.dense")
        middle = self.add_and_normalize(attended, source, f"{name}.attention.output")
        wide = self.node("Gelu", self.linear(middle, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.add_and_normalize(self.linear(wide, f"{name}.output.dense"), middle, f"{name}.output")
