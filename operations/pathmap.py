"""Overviews of the index: the map for a reader, and the branches for the console's treemap."""

import math
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ..store.summaries import Branch, Folder
from ..support.records import Record, Viewer
from .compass import Compass, operation

# More than the map's size budget can ever show.
_PINS = 30
_FOLDERS = 24
_DAYS = 14
_FOLDERS_A_DAY = 8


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
    top, found = compass.store.branches(viewer, under)
    if not found:
        return under or "", []
    return top, found


def _by_day(
    compass: Compass, viewer: Viewer, under: str | None, days: int, zone: tzinfo | None
) -> dict[date | None, list[Folder]]:
    """The busiest folders of each of the last days that had any use, newest first."""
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
