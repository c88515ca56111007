"""Removing rows in a way that can be undone."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from ..support import files, paths
from ..support.records import OPERATOR, Place, Record, Viewer
from .compass import Compass, operation

_PREVIEW_ROWS = 5
_TRASH_KEPT = 10


class Preview(NamedTuple):
    rows: int
    sample: list[Record]


def trash_files(compass: Compass) -> list[Path]:
    """Oldest first."""
    return sorted((compass.data_dir / "trash").glob("clean-*.jsonl"))


@operation
def preview(compass: Compass, viewer: Viewer, prefix: str, dead_only: bool = False) -> Preview:
    """The count is of all that would go; the sample shows only what ``viewer`` may see."""
    store = compass.store
    sample = store.sample(viewer, prefix, _PREVIEW_ROWS, alive=False if dead_only else None)
    return Preview(store.clean_by_prefix(prefix, dead_only=dead_only), sample)


@operation
def clean(compass: Compass, prefix: str, dead_only: bool = False) -> tuple[int, Path | None]:
    """Delete the rows under ``prefix``. Returns their number and the file that restores them."""
    store = compass.store
    if not store.clean_by_prefix(prefix, dead_only=dead_only):
        return 0, None
    trash = files.dated_name(compass.data_dir / "trash", "clean", ".jsonl", store.clock())
    under = store.spellings(prefix)

    def is_gone(place: Place) -> bool:
        if not any(paths.is_under(place.path, spelling) for spelling in under):
            return False
        return not dead_only or not store.has(OPERATOR, place)

    # A line left in the cheat sheet would file its path again.
    with compass.sheet.editing() as draft:
        count = store.clean_by_prefix(prefix, False, dead_only=dead_only, trash=trash)
        draft.remove(is_gone)
    for old in [file for file in trash_files(compass) if file != trash][: 1 - _TRASH_KEPT]:
        old.unlink(missing_ok=True)
    return count, trash
