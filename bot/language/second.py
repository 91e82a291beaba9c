"""The large reader, which re-reads what might be a risk with the conversation before it."""

import threading
from functools import cache
from pathlib import Path

import numpy as np

from bot.base.cores import CORES
from bot.language.context import Context, context_ids, encode
from bot.language.network import Floats, Logits, Network
from bot.language.outputs import ALARMS, INDEX
from bot.language.preparation import Stock, prepared_graph

PASSAGE_TOKENS = 150
MOST_PASSAGES = 3
THREADS = min(CORES, 4)
"""A room waits for each second look, so one look uses several cores."""
_WORRIES = [INDEX[name] for name in (*ALARMS, "hint")]
_loading = threading.Lock()


class SecondReader:
    def __init__(self, adapter: Path, stock: Stock) -> None:
        self.adapter, self.stock = adapter, stock

    @property
    def prepared(self) -> bool:
        return prepared_graph(self.adapter).is_file()

    @property
    def network(self) -> Network:
        with _loading:
            return _network(self.adapter, prepared_graph(self.adapter))

    def logits(self, text: str, first: Logits, context: Context, gate: float) -> Floats:
        """Of a long message it reads the sentences that most worried the first reader, each among its neighbours."""
        network = self.network
        pieces = [encode(network.tokenizer, text)] if len(text) < PASSAGE_TOKENS * 10 else []
        if not pieces or len(pieces[0]) > PASSAGE_TOKENS:
            worry = first.by_sentence[:, _WORRIES].max(axis=1)
            worst, *others = np.argsort(-worry)[:MOST_PASSAGES].tolist()
            places = [worst, *(at for at in others if worry[at] >= gate)]
            pieces = [self._passage(text, first, at) for at in places]
        before = context_ids(network.tokenizer, context, network.end)
        found: Floats = np.max([network.logits_after(before, piece) for piece in pieces], axis=0)
        return found

    def _passage(self, text: str, first: Logits, at: int) -> list[int]:
        for before, after in ((2, 1), (1, 1), (1, 0), (0, 0)):
            spans = first.spans[max(at - before, 0) : at + after + 1]
            ids = encode(self.network.tokenizer, text[spans[0][0] : spans[-1][1]])
            if len(ids) <= PASSAGE_TOKENS:
                break
        return ids[:PASSAGE_TOKENS]


@cache
def _network(adapter: Path, graph: Path) -> Network:
    """Shared by every model in the process, since each copy would take 400 MB."""
    return Network(adapter, graph, THREADS)
