"""The network in torch, as it is trained. `bot.language.network` runs the same sums in ONNX."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple, Self, TypeVar

import numpy as np
import torch
from tokenizers import Tokenizer
from torch.utils.data import DataLoader
from transformers import AutoModel, AutoTokenizer, PreTrainedModel

from bot.base.cores import CORES
from bot.base.errors import InputError
from bot.language.context import ALONE, Context, context_ids, encode
from bot.language.network import Floats
from bot.language.outputs import OUTPUTS

T = TypeVar("T")
MAX_TOKENS = 190

# cuDNN's attention gives NaN gradients at some lengths: https://github.com/pytorch/pytorch/issues/196678
torch.backends.cuda.enable_cudnn_sdp(False)


class Batch(NamedTuple):
    ids: torch.Tensor
    attended: torch.Tensor
    row: torch.Tensor
    """For each text, the row that it is in. Several texts may share a row, one after another."""
    own: torch.Tensor
    """For each text, which tokens of that row are its own."""


class Encoder(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, body: PreTrainedModel, tokenizer: Tokenizer) -> None:
        super().__init__()
        self.body = body
        self.head = torch.nn.Linear(body.config.hidden_size, len(OUTPUTS))
        torch.nn.init.constant_(self.head.bias, -6.0)  # Most labels are rare, and every token adds to the odds.
        self.tokenizer = tokenizer
        tokenizer.no_padding()
        tokenizer.no_truncation()

    @classmethod
    def pretrained(cls, source: str, revision: str = "main") -> Self:
        try:
            return cls(
                AutoModel.from_pretrained(source, revision=revision, dtype=torch.float32),
                AutoTokenizer.from_pretrained(source, revision=revision).backend_tokenizer,
            )
        except (OSError, ValueError) as error:
            raise InputError("this is neither an encoder's folder nor one on Hugging Face", source) from error

    def batch(self, rows: Sequence[Sequence[str]], contexts: Sequence[Context] = ()) -> Batch:
        start, end = self.tokenizer.encode("").ids
        encoded, places = [], []
        for number, texts in enumerate(rows):
            ids = [start, *context_ids(self.tokenizer, contexts[number] if contexts else ALONE, end)]
            for text in texts:
                own = encode(self.tokenizer, text) or [end]
                places.append((number, len(ids), len(ids) + len(own[:MAX_TOKENS])))
                ids += own[:MAX_TOKENS]
            encoded.append([*ids, end])
        width = -(-max(map(len, encoded)) // 8) * 8
        padding = self.body.config.pad_token_id or 0
        position = torch.arange(width)
        row, first, last = torch.tensor(places).T
        return Batch(
            torch.tensor([ids + [padding] * (width - len(ids)) for ids in encoded]),
            position < torch.tensor([len(ids) for ids in encoded])[:, None],
            row,
            (position >= first[:, None]) & (position < last[:, None]),
        )

    def hidden(self, batch: Batch) -> torch.Tensor:
        device = self.head.weight.device
        ids, attended = batch.ids.to(device, non_blocking=True), batch.attended.to(device, non_blocking=True)
        fast = device.type == "cuda" or torch.cpu._is_avx512_bf16_supported()
        with torch.autocast(device.type, torch.bfloat16, enabled=fast):
            hidden: torch.Tensor = self.body(input_ids=ids, attention_mask=attended).last_hidden_state
        return hidden.float()

    def forward(self, batch: Batch) -> torch.Tensor:
        """A row of logits for each text."""
        tokens: torch.Tensor = self.head(self.hidden(batch))
        row, own = batch.row.to(tokens.device, non_blocking=True), batch.own.to(tokens.device, non_blocking=True)
        return tokens[row].masked_fill(~own[..., None], -torch.inf).logsumexp(dim=1)

    def predict(
        self,
        texts: Sequence[str],
        read: Callable[[Batch], torch.Tensor] | None = None,
        contexts: Sequence[Context] = (),
    ) -> Floats:
        """Each text's logits, or whatever `read` makes of it."""
        self.eval()
        cuda = self.head.weight.is_cuda
        order = np.argsort([len(text) for text in texts])
        parts = np.array_split(order, len(texts) // (768 if cuda else 64) + 1)

        def prepare(step: int) -> Batch:
            return self.batch([[texts[at]] for at in parts[step]], [contexts[at] for at in parts[step] if contexts])

        with torch.no_grad():
            found = torch.cat([(read or self)(batch) for batch in prepared(prepare, len(parts), cuda)])
        return np.asarray(found.cpu())[np.argsort(order)]

    def keep_pieces(self, tokenizer: Tokenizer, rows: Sequence[int]) -> None:
        """Changes to a cut vocabulary, whose pieces had these `rows`."""
        table = self.body.get_input_embeddings()
        kept = torch.nn.Embedding.from_pretrained(table.weight[list(rows)], freeze=False, padding_idx=table.padding_idx)
        self.body.set_input_embeddings(kept)
        self.body.config.vocab_size, self.tokenizer = len(rows), tokenizer


def mean_state(hidden: torch.Tensor, batch: Batch) -> torch.Tensor:
    """Each row's mean hidden state, at unit length."""
    attended = batch.attended[..., None].to(hidden.device, non_blocking=True)
    return torch.nn.functional.normalize((hidden * attended).sum(dim=1))


def prepared(prepare: Callable[[int], T], steps: int, cuda: bool) -> Iterable[T]:
    """Each step's batch. A GPU would wait for them, so there other processes work ahead."""
    workers = min(CORES, 6) if cuda and steps > 20 else 0
    loader: Iterable[T] = DataLoader(
        range(steps), batch_size=None, collate_fn=prepare, num_workers=workers, pin_memory=cuda
    )
    return loader
