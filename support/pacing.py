"""Long loops on a worker thread: sparing the event loop, and working ahead."""

import time
from collections.abc import Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")

_SLICE = 0.001
_PAUSE = 0.00002


def paced(items: Iterable[T]) -> Iterator[T]:
    """Yield the items with a pause each millisecond, in which the event loop can run."""
    due = time.perf_counter() + _SLICE
    for item in items:
        yield item
        if time.perf_counter() > due:
            time.sleep(_PAUSE)
            due = time.perf_counter() + _SLICE


def one_ahead(items: Iterator[T]) -> Iterator[T]:
    """Yield the items, while another thread already makes the next."""
    from concurrent.futures import ThreadPoolExecutor  # slow to load, and few commands need it

    with ThreadPoolExecutor(1, "pathcompass-ahead") as thread:
        coming = thread.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = thread.submit(next, items, None)
            yield item
