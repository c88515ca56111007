"""Telling whether a move that a call asked for took place, and where to."""

from __future__ import annotations

from collections.abc import Sequence

from ..db import PathStore
from ..support import paths
from ..support.disk import MISSING
from ..support.records import Place, Record
from ..support.tools import Outcome
from ..support.writer import Writer
from .compass import Compass

_WITNESSES = 20


def destination(
    store: PathStore, writer: Writer, old: Place, dest: Place, into: bool, outcome: Outcome
) -> Place | None:
    """Where the rows at ``old`` belong now; None if they did not move or there are none."""
    rows = writer.living(old, _WITNESSES)
    if not rows or paths.is_under(dest.path, old.path):
        return None
    inside = paths.join(dest.path, paths.name(old.path))
    if old.sandbox:
        into = into or bool(paths.extension(old.path) and not paths.extension(dest.path))
        target = dest._replace(path=inside if into else dest.path)
        return target if outcome is Outcome.WORKED and target != old else None
    if store.disk.check([old.path]) != [MISSING]:
        return None
    # "mv a b" means b/a if b was a folder. Afterwards only the files themselves can tell.
    options = [inside] if into else [inside, dest.path]
    votes = {path: _witnesses(store, rows, old.path, path, outcome) for path in options}
    best = max(options, key=votes.__getitem__)
    return Place(best) if votes[best] else None


def carry_notes(compass: Compass, moved: Sequence[tuple[Place, Place]]) -> None:
    if moved and compass.sheet.file.exists():
        with compass.sheet.editing() as draft:
            for old, new in moved:
                draft.move(old, new)


def _witnesses(store: PathStore, rows: list[Record], old: str, new: str, outcome: Outcome) -> int:
    """How many of ``rows`` are found under ``new``. If the call failed, they must be unchanged."""
    stats = store.disk.check([paths.rebase(row.path, old, new) for row in rows])
    return sum(
        stat.is_dir == row.is_dir and (outcome is Outcome.WORKED or stat.mtime == row.mtime)
        for row, stat in zip(rows, stats, strict=True)
        if stat and stat.exists
    )
