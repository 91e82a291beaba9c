"""Builds a second reader from a stock encoder and the adapter that ships with the bot. This needs no torch."""

import hashlib
import shutil
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from filelock import FileLock

from bot.base.cache import CACHE_VARIABLE, cache_folder
from bot.base.errors import InputError
from bot.language.folders import ADAPTER
from bot.language.network import Floats

PEAKS = ".peaks"
"""Ends the names under which an adapter holds the range of each layer's inputs."""
_CHECKPOINT = "model.safetensors"
_SHAPE = {
    "model_type": "roberta", "num_hidden_layers": 24, "num_attention_heads": 16, "layer_norm_eps": 1e-5,
    "pad_token_id": 1,
}  # fmt: skip


class Stock(NamedTuple):
    repository: str
    revision: str
    sha256: str
    size: int

    @property
    def address(self) -> str:
        return f"https://huggingface.co/{self.repository}/resolve/{self.revision}/{_CHECKPOINT}"


ENGLISH = Stock(
    "FacebookAI/roberta-large",
    "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "047c85f0b96269cd62e6f732644f067004eebd95af5b5d35965ae2528f13bf38",
    1_421_700_479,
)
MULTILINGUAL = Stock(
    "FacebookAI/xlm-roberta-large",
    "c23d21b0620b635a76227c604d44e43a9f0ee389",
    "2dfa19f172412917cab174da04b46e2134811b723666965fd0aabd97caa6e23b",
    2_244_817_354,
)


def prepared_graph(adapter: Path) -> Path:
    """Where the reader built from the adapter in this folder is, or will be."""
    return cache_folder() / f"second-reader-{_digest(adapter / ADAPTER)[:16]}.onnx"


def prepare(adapter: Path, stock: Stock, say: Callable[[str], object], source: Path | None = None) -> None:
    """Does nothing if it has been done. With `source`, a folder that holds the stock encoder, nothing is fetched."""
    target = prepared_graph(adapter)
    if target.is_file():
        return
    downloads, draft = target.with_suffix(".download"), target.with_suffix(".new")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_suffix(".lock")):
            if target.is_file():
                return
            checkpoint = _find(stock, source) if source else _fetch(stock, downloads, say)
            say(f"Checking {stock.repository} and building the second reader")
            if _sha256(checkpoint) != stock.sha256:
                shutil.rmtree(downloads, ignore_errors=True)
                raise InputError(f"this is damaged, or is not {stock.address}", checkpoint)
            draft.write_bytes(_build(checkpoint, adapter / ADAPTER, _SHAPE))
            draft.replace(target)
            shutil.rmtree(downloads, ignore_errors=True)
    except OSError as error:
        advice = f"{CACHE_VARIABLE} can name another folder"
        raise InputError(f"the second reader cannot be kept here ({error.strerror}). {advice}", target.parent) from None


def _find(stock: Stock, folder: Path) -> Path:
    for path in sorted(folder.rglob("*.safetensors")):
        if path.stat().st_size == stock.size:
            return path
    raise InputError(f"this folder lacks {stock.repository}. Save {stock.address} in it", folder)


def _fetch(stock: Stock, folder: Path, say: Callable[[str], object]) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = try_to_load_from_cache(stock.repository, _CHECKPOINT, revision=stock.revision)
    if isinstance(cached, str):
        return Path(cached)
    say(f"Fetching {stock.repository} ({stock.size / 1e9:.1f} GB, once) from Hugging Face")
    try:
        return Path(hf_hub_download(stock.repository, _CHECKPOINT, revision=stock.revision, local_dir=folder))
    except Exception as error:  # The client raises the errors of whichever HTTP library it uses.
        raise InputError(
            f"{stock.repository} could not be fetched ({type(error).__name__}). Without a network, save "
            f"{stock.address} in a folder and run: cofacilitator prepare --from FOLDER"
        ) from error


def _build(checkpoint: Path, adapter: Path, shape: dict[str, Any]) -> bytes:
    from safetensors import safe_open
    from safetensors.numpy import load_file

    from bot.language import graph

    learned: dict[str, Any] = load_file(adapter)
    with safe_open(checkpoint, "np") as stock:

        def weight(name: str) -> Floats:
            value: Floats = learned[name] if name in learned else stock.get_tensor(name.replace("body", "roberta", 1))
            if f"{name}.up" in learned:
                value = value + learned[f"{name}.up"].astype("f4") @ learned[f"{name}.down"].astype("f4")
            return value[learned["rows"]] if "word_embeddings" in name else value

        peaks = {name.removesuffix(PEAKS): value for name, value in learned.items() if name.endswith(PEAKS)}
        built: bytes = graph.build(weight, shape, peaks).SerializeToString()
    return built


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


_digest = cache(_sha256)
