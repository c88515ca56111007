"""Keeping long loops on a worker thread from starving the event loop."""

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
