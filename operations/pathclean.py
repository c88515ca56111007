"""Removing rows in a way that can be undone."""

import re
from pathlib import Path
from typing import NamedTuple

from ..support import error_causes, paths
from ..support.errors import CompassError, StorageError
from ..support.records import OPERATOR, Place, Record, Viewer
from .compass import Compass, operation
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
    sheet_problem: StorageError | None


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
    return Preview(store.clean_by_prefix(prefix, dead_only=dead_only), sample)


@operation
def clean(
    compass: Compass, prefix: str | None, dead_only: bool = False, only: Place | None = None
) -> Cleaned | None:
    """Move the rows under ``prefix``, or ``only`` one, to the trash. Returns None for no rows."""
    store = compass.store
    compass.sheet.sync(patient=True)  # the trash takes its notes from the database
    if not preview(compass, OPERATOR, prefix, dead_only, only).rows:
        return None
    file = trash.new_file(compass)
    under = store.spellings(prefix)

    # A line without a row, such as one that is ignored, stays: the trash would not have its note.
    with_rows = store.holding(place.path for place in compass.sheet.read().notes)

    def is_gone(place: Place) -> bool:
        if place.path not in with_rows or (under and not paths.is_under_any(place.path, under)):
            return False
        return not (dead_only or only) or not store.has(OPERATOR, place)

    count, problem = 0, None
    try:
        with compass.sheet.editing() as draft:
            count = store.clean_by_prefix(prefix, False, dead_only=dead_only, trash=file, only=only)
            draft.remove(is_gone)  # a line left in the cheat sheet would index its path again
    except StorageError as error:
        if not count:
            raise
        problem = error  # the rows are gone, so the way back must be told
    try:
        with error_causes.translated(file):
            trash.set_label(file, trash.Label(under[-1] if under else "", dead_only))
            trash.drop_old(compass)
    except StorageError as error:  # nor may this hide the way back
        compass.log.warning(f"Path Compass could not tend its trash: {error}")
    return Cleaned(count, file, problem)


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
