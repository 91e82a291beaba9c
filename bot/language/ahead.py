"""Reads a file's messages on every core. The model releases the interpreter's lock while it works."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from bot.base.cores import CORES

S = TypeVar("S")
T = TypeVar("T")
AHEAD = 200


def in_parallel(read: Callable[[S], T], texts: Iterable[S]) -> Iterator[T]:
    """The results in order, with only so many worked out ahead of the caller."""
    with ThreadPoolExecutor(min(CORES, 8)) as pool:
        pending: deque[Future[T]] = deque()
        for text in texts:
            pending.append(pool.submit(read, text))
            if len(pending) > AHEAD:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
