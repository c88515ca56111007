"""Following a file that a person has renamed or moved, where the disk leaves no doubt."""

import math
import os
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from ...store.writer import Writer
from ...support import limits, paths
from ...support.disk_probe import MISSING
from ...support.file_times import TICK, Times, Window
from ...support.records import OPERATOR, Place, Record
from ..compass import Compass
from . import follow_astrbot_move

_WITNESSES, _MOST_GONE = 20, 5_000
# A search has time only for the folders of the hottest rows.
_SEARCH_ROWS, _SEARCH_SECONDS, _SEARCH_WAIT = 2_000, 0.5, 0.05
_SWEEP_WAIT = 5.0


class _Departure(NamedTuple):
    """A file that is gone, by itself or with a folder, at some time up to ``at``."""

    path: str
    files: list[Record]
    at: float


def follow(compass: Compass, since: float) -> set[int]:
    """Follow what was renamed ``since`` the last sweep, and return the ids that those rows had."""
    moves = _Finder(compass, since, limits.RENAME_SECONDS).moves(compass.store.gone(_MOST_GONE), -1)
    return _carry(compass, moves, _SWEEP_WAIT)


def follow_soon(compass: Compass, gone: Sequence[Place]) -> bool:
    """Follow the renames of a few rows within a search's time. Returns true if any has moved."""
    store, last = compass.store, compass.sweeper.last_report()
    rows = (row for at in gone[:_WITNESSES] for row in store.sample(OPERATOR, at.path, _WITNESSES))
    files = {row.id: row for row in rows if not row.sandbox}
    finder = _Finder(compass, last.at if last else 0, _SEARCH_SECONDS)
    return bool(_carry(compass, finder.moves([*files.values()], _SEARCH_ROWS), _SEARCH_WAIT))


class _Finder:
    def __init__(self, compass: Compass, since: float, seconds: float) -> None:
        self._store, self._disk = compass.store, compass.disk
        self._since, self._seconds = since, seconds
        self._deadline = time.monotonic() + seconds / 2

    @property
    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def moves(self, gone: Sequence[Record], most_rows: int) -> dict[str, str]:
        """The new path of each of the ``gone`` files and folders that was found, folders first."""
        # Windows shows less of a rename, so there only a note is worth the risk.
        files = [row for row in gone if row.size and (row.pinned or os.name != "nt")]
        departures = self._departures(files)
        if not departures:
            return {}
        known_since = min(row.first_hit or row.dated for it in departures for row in it.files)
        arrivals = dict(self._arrivals(max(self._since, known_since), most_rows))
        # One huge folder must not leave no time for what the others have shown.
        self._deadline = time.monotonic() + self._seconds / 2
        folders = [path for path, times in arrivals.items() if times.is_dir]
        files_by_mtime: dict[float | None, list[str]] = defaultdict(list)
        for path, times in arrivals.items():
            if not times.is_dir:
                files_by_mtime[times.mtime].append(path)
        found = {}
        for departure in departures:
            first = departure.files[0]
            options = files_by_mtime[first.mtime] if departure.path == first.path else folders
            if new := self._only_one(departure, {path: arrivals[path] for path in options}):
                found[departure.path] = new
        return found

    def _departures(self, files: Sequence[Record]) -> list[_Departure]:
        """The files and folders that left since the last look, by the mtime of the folder above."""
        lineage = cache(paths.lineage)
        lines = [[row.path, *lineage(paths.parent(row.path))] for row in files]
        every = list({path for line in lines for path in line})
        times = dict(zip(every, self._disk.times(every, self._time_left), strict=True))
        folders: dict[str, _Departure] = {}
        alone = []
        for row, line in zip(files, lines, strict=True):
            depth = next((n for n, at in enumerate(line) if times[at]), 0)
            left = times[line[depth]]
            if left and depth and Window(self._since).has_begun_by(left.mtime):
                alone.append(_Departure(row.path, [row], left.mtime))
                if depth > 1:
                    top = line[depth - 1]
                    folders.setdefault(top, _Departure(top, [], left.mtime)).files.append(row)
        return [*folders.values(), *alone]

    def _arrivals(self, since: float, most_rows: int) -> Iterator[tuple[str, Times]]:
        """What may have come into the known folders, those that changed last first."""
        window, room = Window(since), limits.RENAME_ENTRIES
        known = self._store.folders(most_rows)
        found = zip(known, self._disk.times(known, self._time_left), strict=True)
        changed = [(it.mtime, at) for at, it in found if it and window.has_begun_by(it.mtime)]
        for _, folder in sorted(changed, reverse=True):
            if room <= 0 or self._time_left <= 0:
                return
            names = self._disk.names(folder, room, self._time_left)
            room -= len(names)
            entries = [paths.join(folder, name) for name in names]
            found = zip(entries, self._disk.times(entries, self._time_left), strict=True)
            yield from ((at, it) for at, it in found if it and _may_be_renamed(it, window))

    def _only_one(self, departure: _Departure, options: dict[str, Times]) -> str | None:
        """The one option that is the departed file itself, not a copy with its size and date."""
        alike, originals = [], []
        witnesses = departure.files[:_WITNESSES]
        for option in options:
            if self._time_left <= 0:
                break
            there = [paths.rebase(row.path, departure.path, option) for row in witnesses]
            stats = zip(there, witnesses, self._disk.check(there, self._time_left), strict=True)
            same = [
                at for at, row, it in stats if it and (it.size, it.mtime) == (row.size, row.mtime)
            ]
            if 2 * len(same) > len(witnesses):
                alike.append(option)
                found = self._disk.times(same, self._time_left)
                if any(times and times.born <= times.mtime for times in found):
                    originals.append(option)
        if len(originals) == 1:
            return originals[0]
        # A download is born after its date too. It may have arrived at the instant that it left.
        at_once = [path for path in alike if abs(options[path].ctime - departure.at) <= TICK]
        return at_once[0] if len(alike) == len(at_once) == 1 and os.name != "nt" else None


def _may_be_renamed(times: Times, window: Window) -> bool:
    """Whether an entry was altered without being written, as by a rename. Windows cannot tell."""
    was_altered = times.ctime > times.mtime and window.has_begun_by(times.ctime)
    return not times.is_link and (was_altered or os.name == "nt")


def _carry(compass: Compass, moves: dict[str, str], wait: float) -> set[int]:
    # When AstrBot itself has moved, start-up carries the rows, and their chats too.
    if not moves or follow_astrbot_move.is_due(compass):
        return set()
    carried: set[int] = set()
    with compass.store.writing(wait) as writer:
        gate = compass.gate()
        for old, new in moves.items():
            chunks = writer.rows.chunks([old], sandbox="")
            rows = [row for chunk in chunks for row in chunk]
            if not rows or _has_a_twin(compass, writer, rows[0], old, new):
                continue
            writer.moves.move(Place(old), Place(new), gate.refuses)
            there = [paths.rebase(row.path, old, new) for row in rows]
            for row, path, stat in zip(rows, there, compass.disk.check(there), strict=True):
                if (moved := writer.rows.record(Place(path))) and not gate.refuses(path):
                    writer.flags.flag([(moved, moved.seen_as(stat))])
                    carried.add(row.id)
    compass.catch_up()  # the cheat sheet takes in the moves
    return carried


def _has_a_twin(compass: Compass, writer: Writer, row: Record, old: str, new: str) -> bool:
    """Whether the file at ``new`` may be another row's, with the same size and mtime."""
    if row.path != old or row.is_dir:
        return False
    twins = writer.rows.alike(row)
    [times] = compass.disk.times([new])
    arrived_at = times.ctime if times and os.name != "nt" else math.inf
    was_there = any(twin.path == new and 0 < twin.first_hit < arrived_at - 1 for twin in twins)
    return was_there or MISSING in compass.disk.check([twin.path for twin in twins])
