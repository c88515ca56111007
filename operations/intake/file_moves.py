"""Telling which of the moves that a call asked for took place, and where to."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...readers.found_paths import Move, Spelling
from ...store.writer import Writer
from ...support import paths
from ...support.disk_probe import MISSING, Disk
from ...support.file_times import Window
from ...support.records import Place, Record, Stat

_SAMPLE_ROWS = 20
_LONGEST_CHAIN = 6


class Moved(NamedTuple):
    """A move that did take place."""

    old: Place
    new: Place
    named: bool  # by the call itself, rather than by a glob or a loop


@dataclass
class MoveTracker:
    """Checks one call's moves against the disk."""

    disk: Disk
    writer: Writer
    place: Callable[[Spelling], Place]  # resolves the call's spellings
    worked: bool  # the call surely succeeded
    window: Window

    def follow(self, moves: Sequence[Move]) -> Iterator[Moved]:
        """Yield the moves that took place. Store each before the next, which may build on it."""
        for n, move in enumerate(moves):
            for old in self._sources(move):
                rows = self.writer.rows.rows_at(old, _SAMPLE_ROWS)
                if not rows or paths.is_under(self.place(move.dest).path, old.path):
                    continue
                if old.sandbox:
                    new = self._in_sandbox(old.path, move)
                else:
                    new = self._on_host(old.path, rows, moves[n : n + _LONGEST_CHAIN])
                if new is not None and new != old.path:
                    yield Moved(old, old._replace(path=new), named=not move.is_partial)

    def restored(self, gone: Place) -> list[Moved]:
        """List the rows that get their old names back, now that the backup ``gone`` is deleted."""
        rows = self.writer.rows.moved_to(gone)
        looks = self.disk.look([row.moved_from for row in rows])
        return [
            Moved(row.place, Place(look.path), named=False)
            for row, look in zip(rows, looks, strict=True)
            if look.stat and look.exists and not (row.is_dir or look.stat.is_dir)
        ]

    def revive(self, place: Place) -> None:
        """Check the moved rows again: a search or sweep during the call may have marked them ✗."""
        for rows in self.writer.rows.chunks([place.path], sandbox="", dead_only=True):
            stats = self.disk.check([row.path for row in rows])
            changes = [(row, row.seen_as(stat)) for row, stat in zip(rows, stats, strict=True)]
            self.writer.flags.flag(changes)

    def _sources(self, move: Move) -> list[Place]:
        """List where the moved files were, without following a link that the call left there."""
        place, spelled = self.place(move.source), paths.normalise(move.source.path)
        if move.is_partial:
            inside = [] if place.sandbox else self.writer.rows.children(place.path)
            return list(map(Place, self._gone(inside)))
        if place.sandbox or place.path == spelled:
            return [place]
        folder = self.disk.look([paths.parent(spelled)])[0].path
        return [Place(paths.join(folder, paths.name(spelled)))]

    def _gone(self, old: list[str]) -> list[str]:
        """Pick the paths that are missing, or are now a link or a name in another case."""
        looks = zip(old, self.disk.look(old), strict=True)
        return [
            at for at, look in looks if look.stat == MISSING or (look.exists and look.path != at)
        ]

    def _in_sandbox(self, old: str, move: Move) -> str | None:
        """Tell from the names alone where a file went, as a sandbox's disk cannot be seen."""
        if not self.worked:
            return None
        dest = self.place(move.dest).path
        is_folder = move.into or (paths.extension(old) and not paths.extension(dest))
        return paths.join(dest, paths.name(old)) if is_folder else dest

    def _on_host(self, old: str, rows: list[Record], chain: Sequence[Move]) -> str | None:
        """Tell where a file went: to the possible destination that holds most of its ``rows``."""
        if not self._gone([old]):
            return None
        options = self._destinations(old, chain[0])
        for later in chain[1:]:
            source = self.place(later.source).path
            for option in [at for at in options if paths.is_under(at, source)]:
                start = option if later.is_partial else source
                options += [
                    paths.rebase(option, start, at) for at in self._destinations(start, later)
                ]
        trusted = self.worked and not chain[0].is_partial
        votes = {}
        for option in options:
            stats = self.disk.check([paths.rebase(row.path, old, option) for row in rows])
            pairs = zip(rows, stats, strict=True)
            votes[option] = sum(self._is_same_file(row, stat, trusted) for row, stat in pairs)
        likely = sorted((at for at in options if votes[at] > 0), key=lambda at: -votes[at])
        ends = [self.place(move.dest).path for move in chain]
        return next((option for option in likely if self._arrived(option, ends)), None)

    def _arrived(self, path: str, ends: list[str]) -> bool:
        """Whether ``path`` came there during the call."""
        # A later move of the chain may have taken a folder that holds it.
        line = [at for at in paths.lineage(path) if at == path or paths.is_under_any(at, ends[1:])]
        if os.name == "nt":  # there a rename sets no ctime, only the mtime of the new folder
            found = self.disk.times([paths.parent(at) for at in line])
            return any(times and self.window.has_begun_by(times.mtime) for times in found)
        found = self.disk.times(line)
        return any(times and self.window.has_begun_by(times.ctime) for times in found)

    def _is_same_file(self, row: Record, stat: Stat | None, trusted: bool) -> bool:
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
        return trusted and (os.name != "nt" or self.window.has_begun_by(stat.mtime or 0))

    def _destinations(self, old: str, move: Move) -> list[str]:
        """List where ``old`` may be now: after "mv a b", at b/a if b was a folder, else at b."""
        dest = self.place(move.dest).path
        inside = paths.join(dest, paths.name(old))
        return [inside] if move.into else [inside, dest]
