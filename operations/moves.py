"""Telling which of the moves that a call asked for took place, and where to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..support import limits, paths
from ..support.disk import MISSING, Disk
from ..support.readers.found import Move, Spelling
from ..support.records import Place, Record, Stat
from ..support.store.writer import Writer

_WITNESSES = 20
_LONGEST_CHAIN = 6


class Moved(NamedTuple):
    """A move that did take place."""

    old: Place
    new: Place
    named: bool  # by the call itself, rather than by a glob or a loop


class Tracker:
    """``place`` resolves the call's spellings; ``worked`` if the call is known to have."""

    def __init__(
        self, disk: Disk, writer: Writer, place: Callable[[Spelling], Place], worked: bool
    ) -> None:
        self._disk = disk
        self._writer = writer
        self._place = place
        self._worked = worked

    def follow(self, moves: Sequence[Move]) -> Iterator[Moved]:
        """Lazy, so that the caller can carry out each before the next is looked for."""
        for n, move in enumerate(moves):
            source, named = self._place(move.source), not move.some_of
            for old in [source] if named else self._gone_from(source):
                rows = self._writer.rows_at(old, _WITNESSES)
                if not rows or paths.is_under(self._place(move.dest).path, old.path):
                    continue
                if old.sandbox:
                    new = self._in_sandbox(old.path, move)
                else:
                    new = self._on_host(old.path, rows, moves[n : n + _LONGEST_CHAIN])
                if new is not None and new != old.path:
                    yield Moved(old, old._replace(path=new), named)

    def revive(self, place: Place) -> None:
        """A search or a sweep during the call may have marked the rows ✗ under their old path."""
        for rows in self._writer.chunks([place.path], sandbox="", dead_only=True):
            stats = self._disk.check([row.path for row in rows])
            self._writer.flag((r, r.seen_as(stat)) for r, stat in zip(rows, stats, strict=True))

    def _gone_from(self, folder: Place) -> list[Place]:
        inside = [] if folder.sandbox else self._writer.children(folder.path, limits.CALL_PATHS)
        stats = self._disk.check(inside)
        return [Place(path) for path, stat in zip(inside, stats, strict=True) if stat == MISSING]

    def _in_sandbox(self, old: str, move: Move) -> str | None:
        dest = self._place(move.dest).path
        into = move.into or (paths.extension(old) and not paths.extension(dest))
        return self._landings(old, move)[0 if into else -1] if self._worked else None

    def _on_host(self, old: str, rows: list[Record], chain: Sequence[Move]) -> str | None:
        if self._disk.check([old]) != [MISSING]:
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
                _is_witness(*pair, trusted) for pair in zip(rows, stats, strict=True)
            )
        best = max(options, key=votes.__getitem__)
        return best if votes[best] else None

    def _landings(self, old: str, move: Move) -> list[str]:
        """After "mv a b", only the files can tell whether b was a folder that took a in."""
        dest = self._place(move.dest).path
        inside = paths.join(dest, paths.name(old))
        return [inside] if move.into else [inside, dest]


def _is_witness(row: Record, stat: Stat | None, trusted: bool) -> bool:
    """Whether ``stat`` is the row's file. Without a trusted call, it must be unchanged."""
    if stat is None or not stat.exists:
        return False
    if not row.alive and row.mtime is None:  # it was gone before we first looked
        return trusted
    return stat.is_dir == row.is_dir and ((trusted and row.alive) or stat.mtime == row.mtime)
