"""Threads that take the most urgent of the waiting work first."""

import os
import sys
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from queue import PriorityQueue
from typing import Any, TypeVar

T = TypeVar("T")
NICENESS = 10
"""Against a busy thread it leaves a tenth of a core."""


def _give_way() -> None:
    if sys.platform == "linux":  # Only there does a thread have a priority of its own.
        with suppress(OSError):  # A sandbox may forbid it, and the work must still be done.
            os.nice(NICENESS)


class Pool:
    """Work of equal urgency is taken in the order in which it came."""

    def __init__(self, threads: int, name: str, *, gives_way: bool = False) -> None:
        self._threads = ThreadPoolExecutor(threads, name, initializer=_give_way if gives_way else None)
        self._waiting: PriorityQueue[tuple[float, int, Future[Any], Callable[[], Any]]] = PriorityQueue()
        self._numbers = count()

    def submit(self, work: Callable[[], T], urgency: float = 0) -> Future[T]:
        future: Future[T] = Future()
        self._waiting.put((-urgency, next(self._numbers), future, work))
        self._threads.submit(self._take_next)
        return future

    def _take_next(self) -> None:
        *_, future, work = self._waiting.get()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(work())
            except BaseException as error:  # Even a panic in a native library, or its message would wait for ever.
                future.set_exception(error)

    def close(self, *, wait: bool) -> None:
        """Work that has not begun never does."""
        self._threads.shutdown(wait=wait, cancel_futures=True)
