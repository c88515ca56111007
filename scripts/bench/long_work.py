"""An import and a clean of the whole index: how long each takes, and holds up other writers."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from .corpus import Corpus
from .setup import ADMIN_CHAT, Version
from .timing import percentile, timed

_PAUSE = 1.0  # between one hit and note, and the next


def main(rows: int, rounds: int, against: Path | None) -> None:
    versions = [Version(), *([Version(against.absolute())] if against else [])]
    times: dict[str, list[list[float]]] = defaultdict(lambda: [[] for _ in versions])
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(os.path.realpath(folder))
        corpus = Corpus(scratch)
        corpus.grow(rows)
        built = versions[0].build(scratch / "built", corpus.paths, corpus.messages())
        built.store.export_jsonl(scratch / "export.jsonl")
        (scratch / "list.txt").write_text("\n".join(corpus.paths), "utf-8")
        for round_ in range(rounds):  # in turns, so that a slow minute slows both
            print(f"Round {round_ + 1} of {rounds}…", file=sys.stderr)
            for n, version in enumerate(versions):
                for name, took in _round(version, scratch, with_others=round_ == 0).items():
                    times[name][n].append(took / 1_000)
    print(
        f"\n| seconds at {rows:,} rows, median | this version |"
        + " other | ratio |" * bool(against)
    )
    print("|---|---|" + "---|---|" * bool(against))
    for name, each in times.items():
        medians = [percentile(it, 0.5) for it in each]
        cells = [*medians, *(medians[0] / other for other in medians[1:])]
        print(f"| {name} | {' | '.join(f'{cell:.2f}' for cell in cells)} |")


def _round(version: Version, scratch: Path, with_others: bool) -> dict[str, float]:
    data, found = scratch / "data", {}

    def importing(name: str) -> tuple[Any, Callable[[], object]]:
        shutil.rmtree(data, ignore_errors=True)
        os.sync()
        compass, module = version.open(data), version.module("operations.pathimport")
        return compass, partial(module.import_file, compass, str(scratch / name))

    found["import a list of paths"] = timed(importing("list.txt")[1])
    found["import an export"] = timed(importing("export.jsonl")[1])
    if with_others:
        compass, work = importing("export.jsonl")
        _, found["longest wait in an import"] = _beside(version, compass, work)
        clean = partial(version.module("operations.pathclean").clean, compass, str(scratch))
        found["clean"], found["longest wait in a clean"] = _beside(version, compass, clean)
    return found


def _beside(version: Version, compass: Any, work: Callable[[], object]) -> tuple[float, float]:
    """How long ``work`` takes, and the longest that a hit and then a note take meanwhile."""
    records, note = version.records, version.module("operations.pathnote").note
    place, waits = records.Place(os.path.abspath("/elsewhere/notes.md")), [0.0]

    def hit_and_note() -> None:
        with compass.store.writing(wait=600) as writer:
            writer.hit(records.Hit(place, time.time(), None, ADMIN_CHAT))
        note(compass, place, f"note {len(waits)}", None)

    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(timed, work)
        while not running.done():
            time.sleep(_PAUSE)
            waits.append(timed(hit_and_note))
        return running.result(), max(waits)
