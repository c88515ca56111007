"""SIGKILL the plugin at seeded random moments, and check what it leaves behind."""

from __future__ import annotations

import argparse
import itertools
import logging
import os
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Any

import legacy_db
import project

project.load()

from astrpathcompass.capture import Call  # noqa: E402
from astrpathcompass.operations import pathclean, pathimport, pathnote  # noqa: E402
from astrpathcompass.operations.compass import Compass  # noqa: E402
from astrpathcompass.operations.intake.call_queue import Recorder  # noqa: E402
from astrpathcompass.operations.maintenance.start_up import start_up  # noqa: E402
from astrpathcompass.operations.search import search  # noqa: E402
from astrpathcompass.operations.shared import trash  # noqa: E402
from astrpathcompass.support.records import OPERATOR, Place, Query  # noqa: E402
from astrpathcompass.support.settings import Settings  # noqa: E402

KINDS = ("capture", "import", "clean", "upgrade")
_PATHS = [f"/crash/folder{n % 50}/file{n}.py" for n in range(4_500)]
_NOTE = "kept through a kill"
_CAPTURE_SECONDS = 2.0
# Other work stops for the kill at one of its SQL statements, of which it has more than these.
_STATEMENTS = {"import": 300, "clean": 9_000, "upgrade": 9_000}


def main() -> None:
    parser = argparse.ArgumentParser(prog="dev.py crash", description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--victim", nargs=3, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.victim:
        _work(options.victim[0], Path(options.victim[1]), int(options.victim[2]))
        return
    killed = Counter(KINDS[seed % len(KINDS)] for seed in range(options.runs) if run(seed))
    print(f"{options.runs} runs sound. Killed before the work was done: {dict(killed)}")


def run(seed: int) -> bool:
    """Raises if anything is wrong afterwards. True if the kill came in the middle of the work."""
    kind = KINDS[seed % len(KINDS)]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        compass = _open(folder)
        (folder / "list.txt").write_text("\n".join(_PATHS))
        if kind == "clean":
            pathimport.import_file(compass, "list.txt")
            pathnote.note(compass, Place(_PATHS[0]), _NOTE, None)
        elif kind == "upgrade":
            legacy_db.create(compass.store.file, ((path, 3, "") for path in _PATHS))
        command = [sys.executable, __file__, "--victim", kind, scratch, str(seed)]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as victim:
            assert victim.stdout is not None
            assert victim.stdout.readline() == "ready\n", f"seed {seed}: the {kind} ended too soon"
            if kind == "capture":
                time.sleep(random.Random(seed).uniform(0, _CAPTURE_SECONDS))
            was_working = victim.poll() is None
            victim.kill()
            killed_at = time.time()
            calls = [float(line) for line in victim.stdout]
        assert was_working or not victim.returncode, f"seed {seed}: the {kind} failed by itself"
        try:
            _check(kind, compass, len(calls), sum(at < killed_at - 1 for at in calls))
        except Exception as error:
            raise AssertionError(f"seed {seed}: unsound after a kill during {kind}") from error
        return was_working


def _open(folder: Path) -> Compass:
    return Compass(folder, Settings(sweep_enabled=False), logging.getLogger("crash"))


def _pause_at(statement: int) -> None:
    """Wait for the kill there, so that it comes in the middle of the work on any machine."""
    connect, count = sqlite3.connect, itertools.count()

    def trace(sql: str) -> None:
        if next(count) == statement:
            print("ready", flush=True)
            time.sleep(60)

    def traced(*args: Any, **options: Any) -> Any:
        db = connect(*args, **options)
        db.set_trace_callback(trace)
        return db

    sqlite3.connect = traced


def _work(kind: str, folder: Path, seed: int) -> None:
    compass = _open(folder)
    if kind == "capture":
        start_up(compass)
        print("ready", flush=True)
    else:
        _pause_at(random.Random(seed).randrange(_STATEMENTS[kind]))
    if kind == "import":
        pathimport.import_file(compass, "list.txt")
    elif kind == "clean":
        pathclean.clean(compass, "/crash")
    elif kind == "upgrade":
        start_up(compass)
    else:
        recorder = Recorder(compass, lambda chat: None)
        for path in itertools.cycle(map(os.path.abspath, _PATHS[:100])):  # Windows needs a drive
            print(time.time(), flush=True)
            recorder.begin(Call.of("read_file", {"path": path}, time.time()))
            time.sleep(0.005)


def _check(kind: str, compass: Compass, calls: int, old_calls: int) -> None:
    def hits() -> list[int]:
        return [r.hit_count for r in compass.store.search(OPERATOR, Query(limit=10**6)).records]

    compass.store.verify()
    if kind == "capture":
        assert old_calls <= sum(hits()) <= calls
        return
    if kind == "import":
        pathimport.import_file(compass, "list.txt")
    elif kind == "clean":  # each row is still there, or in the trash
        for file in trash.trash_files(compass):
            pathimport.import_file(compass, str(file))
        assert pathnote.stored(compass, Place(_PATHS[0])) == _NOTE
    elif kind == "upgrade":
        start_up(compass)
    assert hits() == [3 if kind == "upgrade" else 1] * len(_PATHS)
    assert search(compass, OPERATOR, Query(("file4499",))).records[0].path == _PATHS[-1]
    assert not list(compass.data_dir.glob("damaged-*"))


if __name__ == "__main__":
    main()
