"""Times one message through the model: python benchmarks/model.py DATA [--messages N]

The peers are a stock transformers pipeline with roberta-base and one task, the bare ONNX call, and the large
reader. They take turns on real forum sentences, so that all meet the same load.
Each keeps its default number of threads.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from transformers import pipeline

from bot.commands.prepare import on_first_use
from bot.language.context import encode
from bot.language.model import Model
from bot.research.training.public import rows

# In turns of one message, each would find the processor's cache full of the other's weights.
TURN = 25


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--messages", type=int, default=250)
    parser.add_argument("--processor-time", action="store_true", help="for a busy machine; set OMP_NUM_THREADS=1")
    options = parser.parse_args()
    clock = time.process_time if options.processor_time else time.perf_counter
    forum = [row["text"] for row in rows(options.data / "eval/cancer-forum.jsonl")]
    texts = random.Random(0).sample(forum, options.messages)

    model = on_first_use(Model.load())
    large = model.english.second.network
    # The task's head is untrained, which changes nothing about its speed.
    stock = pipeline("text-classification", "FacebookAI/roberta-base", device="cpu", truncation=True)
    ids = {text: np.array([model.first.network.tokenizer.encode(text).ids[:512]], dtype=np.int32) for text in texts}
    readers: dict[str, Callable[[str], object]] = {
        "Model.read, every signal": model.read,
        "Bare ONNX call": lambda text: model.first.network.session.run(None, {"ids": ids[text]}),
        "Stock pipeline, one task": stock,
        "Large reader on every message": lambda text: large.logits_after([], encode(large.tokenizer, text)[:150]),
    }
    times: dict[str, list[float]] = {name: [] for name in readers}
    for start in range(0, len(texts), TURN):
        for name, read in readers.items():
            read(texts[0])
            for text in texts[start : start + TURN]:
                began = clock()
                read(text)
                times[name].append(1000 * (clock() - began))

    for name, taken in times.items():
        print(f"{name:26} median {statistics.median(taken):6.2f} ms, mean {statistics.fmean(taken):6.2f} ms")
    ours, bare, peer, _ = (statistics.median(taken) for taken in times.values())
    print(f"{peer / ours:.1f} times faster than the stock pipeline (target: 20 or more)")
    print(f"{ours / bare:.2f} times the bare ONNX call (target: 1.3 or less)")
    ours, _, _, always = (statistics.fmean(taken) for taken in times.values())
    print(f"The mean, with second looks, is {ours / always:.2f} of the large reader's (target: 0.17 or less)")


if __name__ == "__main__":
    main()
