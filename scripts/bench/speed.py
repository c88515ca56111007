"""Times and sizes at several sizes of index. Read ratios within a run, not times across runs."""

from __future__ import annotations

import contextlib
import os
import platform
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from astrpathcompass.capture import Call
from astrpathcompass.operations import pathclean, pathimport, pathsweep
from astrpathcompass.operations.compass import Compass
from astrpathcompass.operations.intake.batch import Ticket
from astrpathcompass.operations.intake.call_queue import Recorder
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.operations.search import search
from astrpathcompass.readers import tool_table
from astrpathcompass.support.records import Hit, Place, Query, Sight, Viewer

from . import memory, peers, setup, versus
from .corpus import Corpus
from .setup import ADMIN_CHAT, GROUP_CHAT, Version
from .timing import percentile, process, timed, with_lag
from .versus import Side

Figures = Iterator[tuple[str, str]]
ADMIN, MEMBER = Viewer(Sight.EVERYTHING, ADMIN_CHAT), Viewer(Sight.MEMBER, GROUP_CHAT)
_CHURN_ROWS = 5_000
_PLAIN_KINDS = 5  # the kinds of query before the typo


def main(sizes: Sequence[int], against: Path | None = None, only_searches: bool = False) -> None:
    print(f"Python {platform.python_version()}, SQLite {sqlite3.sqlite_version},", end=" ")
    print(f"{os.cpu_count()} cores, {platform.system()} {platform.machine()}. Times in ms.")
    table: dict[str, list[str]] = {}
    versions = [Version(), *([Version(against.absolute())] if against else [])]
    others = () if only_searches else (_filters, _hooks, _starts, _bulk, _whole_index)
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(os.path.realpath(folder))
        corpus = Corpus(scratch)
        for size in sorted(sizes):
            print(f"Measuring {size:,} rows…", file=sys.stderr)
            corpus.grow(size)
            folders = (scratch / f"{size}-{n}" for n in range(len(versions)))
            sides = [
                Side(version, version.build(folder, corpus.paths, corpus.messages()))
                for version, folder in zip(versions, folders, strict=True)
            ]
            os.sync()
            compass = sides[0].compass
            figures = [*_sizes(compass, corpus), *_searches(compass, corpus)]
            figures += versus.figures(sides, corpus) if against else ()
            figures += (figure for part in others for figure in part(compass, corpus))
            for name, figure in figures:
                table.setdefault(name, []).append(figure)
    print("\n| measure |", " | ".join(f"{size:,} rows" for size in sorted(sizes)), "|")
    print("|---" * (len(sizes) + 1) + "|")
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")


def _spread(times: Sequence[float]) -> str:
    return f"{percentile(times, 0.5):.1f} / {percentile(times, 0.95):.1f}"


def _sizes(compass: Compass, corpus: Corpus) -> Figures:
    yield "mean path, characters", f"{sum(map(len, corpus.paths)) / len(corpus.paths):.0f}"
    yield "disk, bytes a row", f"{compass.store.file.stat().st_size / len(corpus.paths):.0f}"


def _searches(compass: Compass, corpus: Corpus) -> Figures:
    kinds = corpus.queries()
    others = peers.prepare(corpus.paths, compass.data_dir / "peers")
    ours: dict[str, list[float]] = {kind: [] for kind in kinds}
    theirs: dict[str, list[float]] = {name: [] for name in others}
    # Taking turns, so that a slow minute on the machine slows everyone.
    for turn, queries in enumerate(zip(*kinds.values(), strict=True)):
        for kind, words in zip(kinds, queries, strict=True):
            ours[kind].append(timed(search, compass, ADMIN, Query(words)))
        for name, peer in others.items() if turn % 4 == 0 else ():
            theirs[name].append(peer(queries[turn % _PLAIN_KINDS]))
    yield from ((f"search p50 / p95: {kind}", _spread(ours[kind])) for kind in ours)
    yield from ((f"`{name}` p50 / p95", _spread(theirs[name])) for name in theirs)


def _filters(compass: Compass, corpus: Corpus) -> Figures:
    pick = random.Random(5)
    cases = (
        ("no filter", ADMIN, Query()),
        ("as a member", MEMBER, Query()),
        ("`--role config`", ADMIN, Query(role="config")),
        ("`--under` a project", ADMIN, Query(under=pick.choice(corpus.projects))),
        ("`--here`", ADMIN, Query(here=True)),
        ("`--since 3d`", ADMIN, Query(since=time.time() - 3 * 86_400)),
    )
    mixed = [words for kind in [*corpus.queries().values()][:_PLAIN_KINDS] for words in kind[:60]]
    turns = [
        [timed(search, compass, viewer, query._replace(words=words)) for _, viewer, query in cases]
        for words in mixed
    ]
    for (name, _, _), times in zip(cases, zip(*turns, strict=True), strict=True):
        yield f"first five kinds mixed: {name}", _spread(times)


def _hooks(compass: Compass, corpus: Corpus) -> Figures:
    recorder = Recorder(compass, lambda chat: None)

    def hooks(pause: float) -> str:
        """After a pause, as in a bot, a hook meets cold caches and has to wake the worker."""
        times = []
        for path in corpus.paths[:500]:
            start = time.perf_counter()
            call = Call.of("astrbot_file_read_tool", {"path": path}, time.time(), chat=ADMIN.chat)
            ticket = recorder.begin(call)
            times.append((time.perf_counter() - start) * 1_000)
            rest(pause)
            times.append(timed(end, ticket))
            rest(pause)
        return f"{percentile(times, 0.99):.3f}"

    def rest(pause: float) -> None:
        if pause:
            time.sleep(pause)

    def end(ticket: Ticket) -> None:
        recorder.end(ticket, tool_table.outcome("file contents\n" * 100))

    def store_hit(path: str) -> None:
        with compass.store.writing() as writer:
            writer.hit(Hit(Place(path), time.time(), None, ADMIN.chat))

    yield "a hook p99: 10 ms apart / back to back", f"{hooks(0.01)} / {hooks(0)}"
    recorder.flush(60)
    with contextlib.closing(sqlite3.connect(compass.store.file, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield "the same, database locked", f"{hooks(0.01)} / {hooks(0)}"
    recorder.stop()
    with contextlib.closing(sqlite3.connect(compass.data_dir / "plain.db")) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (path TEXT PRIMARY KEY)")

        def write(path: str) -> None:
            with db:
                db.execute("INSERT INTO t VALUES (?)", (path,))

        times = [timed(write, path) for path in corpus.paths[:300]]
    yield "one committed write, bare table, p50", f"{percentile(times, 0.5):.3f}"
    times = [timed(store_hit, path) for path in corpus.paths[:300]]
    yield "one committed write, a hit in the store, p50", f"{percentile(times, 0.5):.3f}"


def _starts(compass: Compass, corpus: Corpus) -> Figures:
    def start() -> None:
        fresh = setup.open_compass(compass.data_dir)
        fresh.recorder = Recorder(fresh, lambda chat: None)
        start_up(fresh)
        fresh.close()

    yield "plugin start and stop", f"{percentile([timed(start) for _ in range(40)], 0.5):.1f}"
    side, bare = Side(Version(), compass), [sys.executable, "-c", "pass"]
    names = corpus.queries()["whole name"][:30]
    pairs = [(versus.cold_script(side, name), process(bare)) for name in names]
    yield "cold script search", f"{percentile([pair[0] for pair in pairs], 0.5):.1f}"
    yield "`python -c pass`", f"{percentile([pair[1] for pair in pairs], 0.5):.1f}"


def _bulk(compass: Compass, corpus: Corpus) -> Figures:
    def bare() -> None:
        for path in corpus.paths:
            os.path.lexists(path)

    turns = [(timed(pathsweep.sweep, compass), timed(bare)) for _ in range(5)]
    yield "sweep", f"{percentile([turn[0] for turn in turns], 0.5):.0f}"
    yield "bare `lstat` loop", f"{percentile([turn[1] for turn in turns], 0.5):.0f}"
    listing = compass.data_dir / "list.txt"
    lines = (f"/churn{path}\n" for path in corpus.paths[:_CHURN_ROWS])
    listing.write_text("".join(lines), "utf-8")
    insert, import_lag = with_lag(lambda: pathimport.import_file(compass, str(listing)))
    clean, clean_lag = with_lag(lambda: pathclean.clean(compass, "/churn"))
    yield "importing 5,000 rows", f"{insert:.0f}"
    yield "cleaning them", f"{clean:.0f}"
    yield "loop lag p99: idle", f"{with_lag(lambda: time.sleep(1))[1]:.2f}"
    yield "loop lag p99: sweep", f"{with_lag(lambda: pathsweep.sweep(compass))[1]:.2f}"
    yield "loop lag p99: import", f"{import_lag:.2f}"
    yield "loop lag p99: clean", f"{clean_lag:.2f}"


def _whole_index(compass: Compass, corpus: Corpus) -> Figures:
    for name in memory.OPERATIONS if sys.platform == "linux" else ():
        start = time.perf_counter()
        command = [sys.executable, "-m", "bench.memory", str(compass.data_dir), name]
        grown = float(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
        seconds = time.perf_counter() - start
        yield f"whole index, as a process: {name}", f"{seconds:.1f} s, +{grown:.0f} MB"
