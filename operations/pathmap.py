"""Overviews of the index: the map for a reader, and the branches for the console's treemap."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ..store.summaries import Branch, Folder
from ..support import paths
from ..support.language.case_folding import fold
from ..support.records import Query, Record, Viewer
from .compass import Compass, operation
from .search import search

# More than the map's size budget can ever show.
_PINS = 30
_FOLDERS = 24
_DAYS = 14
_FOLDERS_A_DAY = 8
_SEARCHED = 20  # rows that may tell what a folder is called in other words


class Overview(NamedTuple):
    """The map before it is cut to size."""

    pins: list[Record]
    # The busiest folders: of each day, newest first, or of all time under None.
    folders: dict[date | None, list[Folder]]

    @property
    def all_folders(self) -> list[Folder]:
        return [folder for of_day in self.folders.values() for folder in of_day]


@operation
def overview(
    compass: Compass, viewer: Viewer, under: str | None, days: int | None, zone: tzinfo | None
) -> Overview:
    """What the map shows: of all time, or of each of the last ``days``."""
    store = compass.store
    pins = store.pins(viewer, under, _PINS)
    if days is None:
        return Overview(pins, {None: store.busiest(viewer, under, _FOLDERS, -math.inf, math.inf)})
    return Overview(pins, _by_day(compass, viewer, under, days, zone))


@operation
def branches(compass: Compass, viewer: Viewer, under: str | None) -> tuple[str, list[Branch]]:
    """The deepest folder that holds all the rows there, and its entries, the busiest first."""
    top, found = compass.store.branches(viewer, under, None)
    if not found:
        return under or "", []
    return top, found


@operation
def folders_named(compass: Compass, viewer: Viewer, name: str, loosely: bool) -> dict[str, int]:
    """The folders of that name, each with the number of files below it.

    Failing those, ``loosely`` takes the ones that have it in their name, or in other words.
    """
    folded = fold(name).strip("/")
    files = _files_below(compass, viewer, folded)
    found = [at for at in files if fold(at).endswith(f"/{folded}")]
    if loosely and not found:
        found = [at for at in files if folded in fold(paths.name(at))]
    if loosely and not found:
        return files_under(compass, viewer, _outermost(_in_other_words(compass, viewer, name)))
    return {at: files[at] for at in _outermost(found)}


@operation
def files_under(compass: Compass, viewer: Viewer, folders: Iterable[str]) -> dict[str, int]:
    """Those of the folders that have living files below them, and how many."""
    counts = {at: _files_below(compass, viewer, f"{fold(at)}/")[at] for at in folders}
    return {at: files for at, files in counts.items() if files}


def _files_below(compass: Compass, viewer: Viewer, folded: str) -> Counter[str]:
    """The count is whole for each folder whose path has that text."""
    files = Counter[str]()
    for folder, count in compass.store.folders_having(viewer, folded).items():
        files.update(dict.fromkeys(paths.lineage(folder), count))
    return files


def _in_other_words(compass: Compass, viewer: Viewer, name: str) -> list[str]:
    found = search(compass, viewer, Query(tuple(name.split()), limit=_SEARCHED))
    whole = (row for row in found.records if row.id not in found.lacking)
    above = {at for row in whole for at in paths.lineage(paths.parent(row.path))}
    return [at for at in above if any(word in fold(paths.name(at)) for word in found.words)]


def _outermost(folders: list[str]) -> list[str]:
    """The map of app covers app/app."""
    listed = set(folders)
    return [at for at in folders if listed.isdisjoint(paths.lineage(at)[1:])]


def _by_day(
    compass: Compass, viewer: Viewer, under: str | None, days: int, zone: tzinfo | None
) -> dict[date | None, list[Folder]]:
    store = compass.store
    first = datetime.fromtimestamp(compass.clock(), zone).date() - timedelta(days=days - 1)
    groups: dict[date | None, list[Folder]] = {}
    end = math.inf
    while len(groups) < _DAYS and (latest := store.last_use(viewer, under, end)) is not None:
        day = datetime.fromtimestamp(latest, zone).date()
        if day < first:
            break
        start = datetime.combine(day, time(), zone).timestamp()
        groups[day] = store.busiest(viewer, under, _FOLDERS_A_DAY, start, end)
        end = start
    return groups
