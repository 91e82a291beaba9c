"""Trains the second reader: a low-rank adapter over a large stock encoder, which stays as it is."""

import re
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path

import numpy as np
import torch
from peft import LoraConfig, inject_adapter_in_model
from peft.tuners.lora import Linear
from safetensors.numpy import save_file

from bot.language.folders import ADAPTER, TOKENIZER
from bot.language.preparation import PEAKS
from bot.research.training.encoder import Encoder
from bot.research.training.examples import Example

RANK, SCALE = 16, 2
_MATRICES = "(query|key|value|dense)"


def attach(encoder: Encoder, first_layer: int = 0) -> None:
    encoder.body.pooler = None
    layers = "|".join(map(str, range(first_layer, encoder.body.config.num_hidden_layers)))
    matrices = rf"encoder\.layer\.({layers})\..*{_MATRICES}"
    inject_adapter_in_model(LoraConfig(r=RANK, lora_alpha=RANK * SCALE, target_modules=matrices), encoder.body)
    if torch.cuda.is_available():
        # Autocast would otherwise convert every frozen matrix at every step.
        for layer in _adapted(encoder).values():
            layer.base_layer.to(torch.bfloat16)
            layer.cast_input_dtype_enabled = False


def save_and_merge(encoder: Encoder, rows: Sequence[int], typical: Sequence[Example], folder: Path) -> None:
    """Writes what `bot.language.preparation` adds to the stock encoder. `rows` are those of the vocabulary it keeps."""
    tensors = {f"head.{name}": value for name, value in encoder.head.state_dict().items()} | _peaks(encoder, typical)
    for name, layer in _adapted(encoder).items():
        tensors[f"body.{name}.weight.down"] = layer.lora_A["default"].weight.half()
        tensors[f"body.{name}.weight.up"] = (layer.lora_B["default"].weight * SCALE).half()
        layer.base_layer.float()
        layer.merge()
    folder.mkdir(parents=True, exist_ok=True)
    arrays = {name: value.detach().cpu().numpy() for name, value in tensors.items()}
    save_file(arrays | {"rows": np.array(rows, dtype=np.int32)}, folder / ADAPTER)
    encoder.tokenizer.save(str(folder / TOKENIZER), pretty=False)


def _peaks(encoder: Encoder, typical: Sequence[Example]) -> dict[str, torch.Tensor]:
    peaks: dict[str, torch.Tensor] = {}

    def watch(name: str, _: torch.nn.Module, inputs: tuple[torch.Tensor]) -> None:
        peak = inputs[0].abs().amax(dim=(0, 1)).float()
        peaks[name] = torch.maximum(peak, peaks.get(name, peak))

    with ExitStack() as hooks:
        for name, layer in encoder.body.named_modules():
            if re.fullmatch(rf".*\.{_MATRICES}", name):
                hooks.enter_context(layer.register_forward_pre_hook(partial(watch, f"body.{name}{PEAKS}")))
        encoder.predict([example.text for example in typical], contexts=[example.context for example in typical])
    return peaks


def _adapted(encoder: Encoder) -> dict[str, Linear]:
    return {name: module for name, module in encoder.body.named_modules() if isinstance(module, Linear)}
