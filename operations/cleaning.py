"""Removing rows in a way that can be undone."""

from __future__ import annotations

import json
import math
import os
import re
from pathlib import Path
from typing import NamedTuple

from ..support import files, limits, paths
from ..support.errors import StorageError
from ..support.records import OPERATOR, Place, Record, Viewer
from .compass import Compass, operation
from .typed_paths import meant

TRASH = "trash"
_PREVIEW_ROWS = 5
_TRASH_KEPT = 10
_FIRST_PATH = re.compile(r'\{"path": ("(?:[^"\\]|\\["\\])*")')


class Preview(NamedTuple):
    """How many rows a clean or a forget would take, and a few of them."""

    rows: int
    sample: list[Record]


class Cleaned(NamedTuple):
    rows: int
    trash: Path  # importing it restores them
    sheet_problem: StorageError | None


class Trashed(NamedTuple):
    """What one clean has left in the trash."""

    name: str
    at: float
    rows: int
    first: str  # the path of the first of them


def trash_files(compass: Compass) -> list[Path]:
    """Oldest first."""
    return sorted(files.matching(compass.data_dir / TRASH, "clean-*.jsonl"), key=cleaned_at)


def cleaned_at(trash: Path) -> float:
    """Its name can be ahead because a clock was, and its mtime because it was copied."""
    return min(files.stamp_in(trash.name) or math.inf, trash.stat().st_mtime)


@operation
def list_trash(compass: Compass, most: int) -> list[Trashed]:
    """Newest first."""
    found = []
    for file in reversed(trash_files(compass)[-most:]):
        with file.open(encoding="utf-8", errors="replace") as lines:
            first = _FIRST_PATH.match(lines.readline())
            path = json.loads(first[1]) if first else ""
            found.append(Trashed(file.name, cleaned_at(file), 1 + sum(1 for _ in lines), path))
    return found


def tend_trash(compass: Compass) -> None:
    """Drop the files that are both old and not among the last few."""
    now, found = compass.clock(), trash_files(compass)
    for file in found:
        if cleaned_at(file) > now:
            os.utime(file, (now, now))
    for file in found[:-_TRASH_KEPT]:
        if now - cleaned_at(file) > limits.TRASH_DAYS * 86_400:
            file.unlink(missing_ok=True)


@operation
def preview(
    compass: Compass,
    viewer: Viewer,
    prefix: str | None,
    dead_only: bool = False,
    only: Place | None = None,
) -> Preview:
    """The count is of all that would go; the sample shows only what ``viewer`` may see."""
    store = compass.store
    if only:
        rows = [row for row in store.rows_at(viewer, only) if not (dead_only and row.alive)]
        return Preview(len(rows), rows)
    sample = store.sample(viewer, prefix, _PREVIEW_ROWS, alive=False if dead_only else None)
    return Preview(store.clean_by_prefix(prefix, dead_only=dead_only), sample)


@operation
def clean(
    compass: Compass, prefix: str | None, dead_only: bool = False, only: Place | None = None
) -> Cleaned | None:
    """Delete the rows under ``prefix``, or ``only`` that one. None if there are none."""
    store = compass.store
    compass.sheet.sync(patient=True)  # the trash takes its notes from the database
    if not preview(compass, OPERATOR, prefix, dead_only, only).rows:
        return None
    trash = files.dated_name(compass.data_dir / TRASH, "clean", ".jsonl", compass.clock())
    under = store.spellings(prefix)

    def is_gone(place: Place) -> bool:
        if under and not paths.is_under_any(place.path, under):
            return False
        return not (dead_only or only) or not store.has(OPERATOR, place)

    count, problem = 0, None
    try:
        with compass.sheet.editing() as draft:
            count = store.clean_by_prefix(
                prefix, False, dead_only=dead_only, trash=trash, only=only
            )
            draft.remove(is_gone)  # a line left in the cheat sheet would file its path again
    except StorageError as error:
        if not count:
            raise
        problem = error  # the rows are gone, so the way back must be told
    tend_trash(compass)
    return Cleaned(count, trash, problem)


@operation
def prefix_of(compass: Compass, text: str) -> str:
    """An upgraded database may have rows that are no paths; those go by their exact text."""
    is_row = paths.is_storable(text) and compass.store.has(OPERATOR, Place(text))
    return text if is_row else meant(compass, text)
