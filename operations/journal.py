"""What was read, written, received, sent, moved and removed, by day."""

from __future__ import annotations

from collections.abc import Collection
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from ..support.records import ACTIONS, USED, Record, Viewer
from ..support.search.periods import Period
from ..support.store import journal
from .compass import Compass, operation

ENTRIES = 5_000  # that one answer reads


class Activity(NamedTuple):
    """All that was done to one row on one day."""

    record: Record
    at: float  # the last time
    actions: dict[str, int]  # how often each


class Log(NamedTuple):
    days: dict[date, list[Activity]]  # newest first, and so within each
    more: bool


@operation
def log(
    compass: Compass,
    viewer: Viewer,
    period: Period,
    zone: tzinfo | None,
    under: str | None = None,
    written: bool = False,
    most: int = 100,
    actions: Collection[str] = (),
    ids: Collection[int] | None = None,
    by_day: bool = True,
) -> Log:
    """Of those ``actions`` and those rows, if given. Not ``by_day``, each time stands apart."""
    if not period.start:  # a row's own times reach further back, but only when that is asked for
        period = period._replace(start=journal.oldest(compass.clock()))
    entries = compass.store.journal(viewer, under, period, written, ENTRIES, actions, ids)
    folded: dict[tuple[date, int, float], Activity] = {}
    for record, event in entries:
        key = datetime.fromtimestamp(event.at, zone).date(), record.id, 0 if by_day else event.at
        done = folded.setdefault(key, Activity(record, event.at, {})).actions
        done[event.action] = done.get(event.action, 0) + event.times
    shown = list(folded.items())[:most]
    rows = {id_: found.record for (_, id_, _), found in shown}
    if compass.settings.sweep_enabled:
        rows = {row.id: row for row in compass.sweeper.check_page(list(rows.values()))}
    days: dict[date, list[Activity]] = {}
    for (day, id_, _), found in shown:
        in_order = {action: found.actions[action] for action in ACTIONS if action in found.actions}
        days.setdefault(day, []).append(Activity(rows[id_], found.at, in_order or {USED: 1}))
    return Log(days, more=len(folded) > most or len(entries) == ENTRIES)
