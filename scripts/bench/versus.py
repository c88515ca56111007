"""This tree beside another version of the plugin, in turns."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from .corpus import Corpus
from .setup import ADMIN_CHAT, Version
from .timing import percentile, process, timed


class Side(NamedTuple):
    version: Version
    compass: Any


def figures(sides: Sequence[Side], corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Each is our size or median time as a multiple of theirs."""
    queries = corpus.queries()

    def ratio(time_of: Callable[[Side, Any], float], cases: Sequence[Any]) -> str:
        turns = []
        for n, case in enumerate(cases):
            step = 1 if n % 2 else -1  # whoever goes first warms the disk's cache for the other
            turns.append([time_of(side, case) for side in sides[::step]][::step])
        ours, theirs = (percentile(times, 0.5) for times in zip(*turns, strict=True))
        return f"{ours / theirs:.2f}"

    ours, theirs = (side.compass.store.file.stat().st_size for side in sides)
    yield "to the other version: disk", f"{ours / theirs:.2f}"
    for kind in queries:
        yield f"to the other version: {kind}", ratio(_search, queries[kind])
    yield "to the other version: cold script", ratio(cold_script, queries["whole name"][:30])
    recorders = {side: _recorder(side) for side in sides}
    yield "to the other version: two hooks", ratio(partial(_hooks, recorders), corpus.paths[:200])
    for recorder in recorders.values():
        recorder.stop()


def cold_script(side: Side, words: Sequence[str]) -> float:
    script = side.version.root / "skills/pathsearch/scripts/pathsearch.py"
    # Python's default, whatever this shell says: compiled modules are kept.
    env = {**os.environ, "PYTHONDONTWRITEBYTECODE": ""}
    return process(
        [sys.executable, script, "--data-dir", side.compass.data_dir, "search", *words], env=env
    )


def _search(side: Side, words: tuple[str, ...]) -> float:
    return timed(side.version.search, side.compass, words)


def _recorder(side: Side) -> Any:
    module = side.version.module("operations.intake.call_queue")
    return module.Recorder(side.compass, lambda chat: None)


def _hooks(recorders: dict[Side, Any], side: Side, path: str) -> float:
    call, tools = side.version.module("capture").Call, side.version.module("readers.tool_table")
    recorder, result = recorders[side], "file contents\n" * 100

    def both() -> None:
        ticket = recorder.begin(
            call.of("astrbot_file_read_tool", {"path": path}, time.time(), chat=ADMIN_CHAT)
        )
        recorder.end(ticket, tools.outcome(result))

    took = timed(both)
    recorder.flush(60)
    return took
