"""Telling which of the moves that a call asked for took place, and where to."""

from __future__ import annotations

import math
import os
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ...readers.found_paths import Move, Spelling
from ...store.writer import Writer
from ...support import paths
from ...support.disk import MISSING, Disk
from ...support.file_times import Window
from ...support.records import Place, Record, Stat

_WITNESSES = 20
_LONGEST_CHAIN = 6


class Moved(NamedTuple):
    """A move that did take place."""

    old: Place
    new: Place
    named: bool  # by the call itself, rather than by a glob or a loop


class Tracker:
    """Checks one call's moves against the disk.

    ``place`` resolves the call's spellings. ``worked`` is true if the call surely succeeded.
    """

    def __init__(
        self,
        disk: Disk,
        writer: Writer,
        place: Callable[[Spelling], Place],
        worked: bool,
        window: Window | None = None,
    ) -> None:
        self._disk = disk
        self._writer = writer
        self._place = place
        self._worked = worked
        self._window = window or Window(-math.inf)

    def follow(self, moves: Sequence[Move]) -> Iterator[Moved]:
        """The moves that took place. Store each before taking the next, which may build on it."""
        for n, move in enumerate(moves):
            named = not move.some_of
            sources = [self._source(move)] if named else self._gone_from(self._place(move.source))
            for old in sources:
                rows = self._writer.rows.rows_at(old, _WITNESSES)
                if not rows or paths.is_under(self._place(move.dest).path, old.path):
                    continue
                if old.sandbox:
                    new = self._in_sandbox(old.path, move)
                else:
                    new = self._on_host(old.path, rows, moves[n : n + _LONGEST_CHAIN])
                if new is not None and new != old.path:
                    yield Moved(old, old._replace(path=new), named)

    def returns(self, gone: Place) -> list[Moved]:
        """The rows to move back to their old names, now that ``gone`` is deleted.

        Their file was renamed to a backup, and a new file has taken its place.
        """
        rows = self._writer.rows.moved_to(gone)
        looks = self._disk.look([row.moved_from for row in rows])
        return [
            Moved(row.place, Place(look.path), named=False)
            for row, look in zip(rows, looks, strict=True)
            if look.stat and look.exists and not (row.is_dir or look.stat.is_dir)
        ]

    def revive(self, place: Place) -> None:
        """Check the moved rows again: a search or sweep during the call may have marked them ✗."""
        for rows in self._writer.rows.chunks([place.path], sandbox="", dead_only=True):
            stats = self._disk.check([row.path for row in rows])
            changes = [(row, row.seen_as(stat)) for row, stat in zip(rows, stats, strict=True)]
            self._writer.flags.flag(changes)

    def _gone_from(self, folder: Place) -> list[Place]:
        inside = [] if folder.sandbox else self._writer.rows.children(folder.path)
        return list(map(Place, self._gone(inside)))

    def _gone(self, old: list[str]) -> list[str]:
        """Those of the paths that are missing, or are now a link or a name in another case."""
        looks = zip(old, self._disk.look(old), strict=True)
        return [
            at for at, look in looks if look.stat == MISSING or (look.exists and look.path != at)
        ]

    def _source(self, move: Move) -> Place:
        """Where the file was. The call may have left a link there, which is not followed."""
        place, spelled = self._place(move.source), paths.normalise(move.source.path)
        if place.sandbox or place.path == spelled:
            return place
        folder = self._disk.look([paths.parent(spelled)])[0].path
        return Place(paths.join(folder, paths.name(spelled)))

    def _in_sandbox(self, old: str, move: Move) -> str | None:
        """Where the file went, judged by the names alone, since that disk cannot be seen."""
        if not self._worked:
            return None
        dest = self._place(move.dest).path
        is_folder = move.into or (paths.extension(old) and not paths.extension(dest))
        return paths.join(dest, paths.name(old)) if is_folder else dest

    def _on_host(self, old: str, rows: list[Record], chain: Sequence[Move]) -> str | None:
        """Where the file went: of the places that the moves allow, the one with most ``rows``."""
        if not self._gone([old]):
            return None
        options = self._landings(old, chain[0])
        for later in chain[1:]:
            source = self._place(later.source).path
            for option in [at for at in options if paths.is_under(at, source)]:
                start = option if later.some_of else source
                options += [paths.rebase(option, start, at) for at in self._landings(start, later)]
        trusted = self._worked and not chain[0].some_of
        votes = {}
        for option in options:
            stats = self._disk.check([paths.rebase(row.path, old, option) for row in rows])
            votes[option] = sum(
                self._is_witness(*pair, trusted) for pair in zip(rows, stats, strict=True)
            )
        likely = sorted((at for at in options if votes[at] > 0), key=lambda at: -votes[at])
        ends = [self._place(move.dest).path for move in chain]
        return next((option for option in likely if self._arrived(option, ends)), None)

    def _arrived(self, path: str, ends: list[str]) -> bool:
        """Whether ``path`` came there during the call.

        Renaming an entry sets its ctime; on Windows, only the mtime of its new folder.
        """
        # A later move of the chain may have taken a folder that holds it.
        line = [at for at in paths.lineage(path) if at == path or paths.is_under_any(at, ends[1:])]
        if os.name == "nt":
            found = self._disk.times([paths.parent(at) for at in line])
            return any(times and self._window.has_begun_by(times.mtime) for times in found)
        found = self._disk.times(line)
        return any(times and self._window.has_begun_by(times.ctime) for times in found)

    def _is_witness(self, row: Record, stat: Stat | None, trusted: bool) -> bool:
        """Whether ``stat`` is the row's file. Without a trusted call, it must be unchanged."""
        if stat is None or not stat.exists:
            return False
        if not row.alive and row.mtime is None:  # it was gone before we first looked
            return trusted
        if stat.is_dir != row.is_dir:
            return False
        if stat.mtime == row.mtime:
            return True
        # Windows cannot show that this very file arrived, only that the call changed it.
        return trusted and (os.name != "nt" or self._window.has_begun_by(stat.mtime or 0))

    def _landings(self, old: str, move: Move) -> list[str]:
        """Where ``old`` may be now: after "mv a b" that is b/a or b, as b was a folder or not."""
        dest = self._place(move.dest).path
        inside = paths.join(dest, paths.name(old))
        return [inside] if move.into else [inside, dest]
