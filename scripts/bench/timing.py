"""Stopwatches. All times are in milliseconds."""

from __future__ import annotations

import asyncio
import subprocess
import time
from collections.abc import Callable, Sequence
from typing import Any

from astrpathcompass.frontends.host.worker_threads import off_loop


def timed(work: Callable[..., object], *args: Any) -> float:
    start = time.perf_counter()
    work(*args)
    return (time.perf_counter() - start) * 1_000


def percentile(times: Sequence[float], share: float) -> float:
    return sorted(times)[min(len(times) - 1, int(share * len(times)))]


def process(command: Sequence[object], **options: Any) -> float:
    """A whole process, start included. Exit code 1 is the peers' "no match"."""
    start = time.perf_counter()
    done = subprocess.run([*map(str, command)], capture_output=True, check=False, **options)
    if done.returncode not in (0, 1):
        raise RuntimeError(f"{command[0]} failed: {done.stderr.decode()}")
    return (time.perf_counter() - start) * 1_000


def with_lag(work: Callable[[], object]) -> tuple[float, float]:
    """How long ``work`` takes off the loop, and how late a 1 ms timer fires meanwhile (p99)."""

    async def watch() -> tuple[float, float]:
        running = off_loop(lambda: timed(work))
        lags: list[float] = []
        while not running.done() or not lags:
            start = time.perf_counter()
            await asyncio.sleep(0.001)
            lags.append((time.perf_counter() - start) * 1_000 - 1)
        return await running, percentile(lags, 0.99)

    return asyncio.run(watch())
