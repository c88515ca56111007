"""Overviews of the index: the map for a reader, and the branches for the console's treemap."""

from __future__ import annotations

import math
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ..support.records import Record, Viewer
from ..support.store import summaries
from ..support.store.selection import Selection
from ..support.store.summaries import Branch, Folder
from .compass import Compass, operation

# More than the map's size budget can ever show.
_PINS = 30
_FOLDERS = 24
_DAYS = 14
_FOLDERS_A_DAY = 8
_BRANCHES = 60


class Atlas(NamedTuple):
    pins: list[Record]
    # The busiest folders: of each day, newest first, or of all time under None.
    folders: dict[date | None, list[Folder]]


@operation
def atlas(
    compass: Compass, viewer: Viewer, under: str | None, days: int | None, zone: tzinfo | None
) -> Atlas:
    with compass.store.selecting(viewer, under) as rows:
        pins = summaries.pins(rows, _PINS)
        if days is None:
            return Atlas(pins, {None: summaries.busiest(rows, _FOLDERS, -math.inf, math.inf)})
        return Atlas(pins, _by_day(rows, days, compass.store.clock(), zone))


@operation
def branches(compass: Compass, viewer: Viewer, under: str | None) -> tuple[str, list[Branch]]:
    with compass.store.selecting(viewer, under) as rows:
        top, found = summaries.branches(rows, _BRANCHES)
    return top if found else under or "", found


def _by_day(
    rows: Selection, days: int, now: float, zone: tzinfo | None
) -> dict[date | None, list[Folder]]:
    first = datetime.fromtimestamp(now, zone).date() - timedelta(days=days - 1)
    groups: dict[date | None, list[Folder]] = {}
    end = math.inf
    while len(groups) < _DAYS and (latest := summaries.last_use(rows, end)) is not None:
        day = datetime.fromtimestamp(latest, zone).date()
        if day < first:
            break
        start = datetime.combine(day, time(), zone).timestamp()
        groups[day] = summaries.busiest(rows, _FOLDERS_A_DAY, start, end)
        end = start
    return groups
