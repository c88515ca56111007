"""Removing rows in a way that can be undone."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..support import error_causes, paths
from ..support.errors import CompassError, StorageError
from ..support.records import OPERATOR, Mark, Place, Record, Viewer
from .compass import Compass, Progress, no_progress, operation
from .shared import trash
from .shared.typed_paths import meant

PREVIEW_ROWS = 5
_WILDCARD = re.compile(r"[*＊?？]|\{[^{}]*,[^{}]*\}")


class Preview(NamedTuple):
    """How many rows a clean or a forget would take, and a few of them."""

    rows: int
    sample: list[Record]
    trashed: int = 0  # those that a forget would take from the trash as well
    kept: int = 0  # the kept files that it would delete


class Cleaned(NamedTuple):
    """What a clean has removed, and the file in the trash whose import restores it."""

    rows: int
    trash: Path
    problem: StorageError | None  # why it stopped before the end


@operation
def preview(
    compass: Compass, viewer: Viewer, prefix: str | None, dead_only: bool, only: Place | None = None
) -> Preview:
    """Count all the rows that a clean would take, and sample those that ``viewer`` may see."""
    store = compass.store
    if only:
        rows = [row for row in store.rows_at(viewer, only) if not (dead_only and row.alive)]
        return Preview(len(rows), rows)
    sample = store.sample(viewer, prefix, PREVIEW_ROWS, alive=False if dead_only else None)
    totals = store.totals(OPERATOR, prefix)
    return Preview(totals.dead if dead_only else totals.rows, sample)


@operation
def clean(
    compass: Compass,
    prefix: str | None,
    dead_only: bool = False,
    only: Place | None = None,
    progress: Progress = no_progress,
) -> Cleaned | None:
    """Move the rows under ``prefix``, or ``only`` one, to the trash. Returns None for no rows."""
    count, problem = 0, None
    with trash.locked(compass):
        compass.sheet.sync(patient=True)  # the trash takes its notes from the database
        if only:
            marks = [*map(Mark.of, preview(compass, OPERATOR, prefix, dead_only, only).sample)]
        else:
            marks = compass.store.marks(prefix, dead_only)
        file = trash.new_file(compass)
        try:
            for removed in _remove(compass, marks, file):
                progress(count := count + len(removed))
        except StorageError as error:
            if not count:
                raise
            problem = error  # some rows are gone, so the way back must be told
        if not count:
            return None
        _label(compass, file, prefix, dead_only)
    return Cleaned(count, file, problem)


def _remove(compass: Compass, marks: list[Mark], file: Path) -> Iterator[list[Record]]:
    """The noted rows go last, so that the cheat sheet is free for /pathnote until then."""
    yield from compass.store.remove([mark for mark in marks if not mark.pinned], file)
    if noted := [mark for mark in marks if mark.pinned]:
        compass.sheet.sync(patient=True)
        gone: set[tuple[str, str]] = set()
        with compass.sheet.editing() as draft:
            for removed in compass.store.remove(noted, file):
                gone.update(record.place.identity for record in removed)
                yield removed
            # A line left in the cheat sheet would index its path again.
            draft.remove(lambda place: place.identity in gone)


def _label(compass: Compass, file: Path, prefix: str | None, dead_only: bool) -> None:
    under = compass.store.spellings(prefix)
    try:
        with error_causes.translated(file):
            trash.set_label(file, trash.Label(under[-1] if under else "", dead_only))
            trash.drop_old(compass)
    except StorageError as error:  # this must not hide the way back
        compass.log.warning(f"Path Compass could not tend its trash: {error}")


@operation
def prefix_of(compass: Compass, text: str) -> str:
    """The prefix that a text means. An old row that is no path goes by its exact text."""
    if paths.is_storable(text) and compass.store.has(OPERATOR, Place(text)):
        return text
    prefix = meant(compass, text)
    _refuse_pattern(compass, paths.normalise(prefix))
    return prefix


def _refuse_pattern(compass: Compass, prefix: str) -> None:
    """Refuse a wildcard such as /x/*, which as a name would match nothing and pass for done."""
    patterns = [at for at in paths.lineage(prefix) if _WILDCARD.search(paths.name(at))]
    if not patterns:
        return
    name = patterns[:1]
    is_real = compass.disk.look(name)[0].exists or compass.store.holding(name)
    if not (is_real or compass.bans.matcher()(prefix) or trash.count_under(compass, name)):
        raise CompassError("no_wildcards", folder=paths.parent(patterns[-1]))
