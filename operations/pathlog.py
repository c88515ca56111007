"""The journal by day: reading it, filtering it, and folding it into lines for chat."""

import itertools
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from ..search.vocabulary.periods import Period
from ..store import journal
from ..support import paths
from ..support.file_types import kind_of
from ..support.records import ACTIONS, READ, REMOVED, SENDS, USED, WRITTEN, Event, Record, Viewer
from .compass import Compass, operation

ENTRIES = 5_000  # the most that one answer reads
_MANY = 4  # files of one call, which then share a line
_SCRATCH_SECONDS = 3_600


class Activity(NamedTuple):
    """All that was done to one row on one day."""

    record: Record
    at: float  # the last time
    actions: dict[str, int]  # how often each


class Log(NamedTuple):
    days: dict[date, list[Activity]]  # newest first, and so within each
    more: bool


class Line(NamedTuple):
    """What was done to one row, or by one call to several."""

    day: date
    at: float
    actions: dict[str, int]
    records: list[Record]


@operation
def log(
    compass: Compass,
    viewer: Viewer,
    period: Period,
    zone: tzinfo | None,
    under: str | None,
    written: bool,
    most: int,
    actions: Collection[str] = (),
    ids: Collection[int] | None = None,
    by_day: bool = True,
    kinds: Collection[str] = (),
) -> Log:
    """What was done in the period, to all rows or those ``ids``, by all or those ``actions``.

    A row has one activity a day or, unless ``by_day``, one for each time that it was used.
    ``kinds`` keeps it to rows of those kinds, roles or extensions.
    """
    if not period.start:  # a row's own times reach further back, but only when that is asked for
        period = period._replace(start=journal.oldest(compass.clock()))
    entries = compass.store.journal(viewer, under, period, written, ENTRIES, actions, ids)
    folded: dict[tuple[date, int, float], Activity] = {}
    for record, event in entries:
        if kinds and not record.is_of(kinds):
            continue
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


@operation
def scratch_files(compass: Compass, viewer: Viewer, log: Log) -> set[int]:
    """The ids of the files in ``log`` that the agent made for its own brief use, and are gone."""
    rows = {it.record.id: it.record for listed in log.days.values() for it in listed}
    brief = [id_ for id_, row in rows.items() if _was_brief(row)]
    if not brief:
        return set()
    events = defaultdict(list)
    for record, event in compass.store.journal(viewer, None, Period(), False, ENTRIES, ids=brief):
        events[record.id].append(event)
    return {id_ for id_ in events if _is_scratch(rows[id_], events[id_])}


def _was_brief(row: Record) -> bool:
    if row.alive or row.pinned or row.last_received or row.moved_from or not row.last_write:
        return False
    return row.last_hit - row.first_hit < _SCRATCH_SECONDS


def _is_scratch(row: Record, events: Sequence[Event]) -> bool:
    """Whether the agent made the file for itself. A report that a person deleted is not that."""
    first, done = min(events, key=lambda event: event.at), {event.action for event in events}
    # An entry of several writes has the time of the last.
    was_made = first.action == WRITTEN and (first.times > 1 or first.at - row.first_hit <= 1)
    is_for_people = kind_of(row.path) not in ("", "script")
    return was_made and done.isdisjoint(SENDS) and (REMOVED in done or not is_for_people)


def lines(log: Log, left_out: set[int], opened: str | None = None) -> Iterator[Line]:
    """The log's lines. One call's many files share a line, unless their folder is ``opened``."""
    for day, listed in log.days.items():
        shown = (it for it in listed if it.record.id not in left_out and not _is_a_visit(it))
        for at, of_one_call in itertools.groupby(shown, lambda activity: activity.at):
            alike = defaultdict(list)
            for activity in of_one_call:
                row = activity.record
                alike[_main_actions(activity), row.alive, row.sandbox].append(activity)
            for (actions, *_), group in alike.items():
                files = [it.record for it in group if not it.record.is_dir]
                files.sort(key=lambda record: record.path)
                if len(files) >= _MANY and shared_folder(files) != opened:
                    yield Line(day, at, dict.fromkeys(actions, 1), files)
                else:
                    yield from (Line(day, at, it.actions, [it.record]) for it in group)


def shared_folder(records: Sequence[Record]) -> str:
    """The deepest folder that holds all the rows; empty if that is only a root."""
    folder = paths.common_folder(list({paths.parent(record.path) for record in records}))
    return folder if paths.parts(folder) else ""


def _is_a_visit(activity: Activity) -> bool:
    """Whether a folder was only entered or listed, as by the cd that starts most commands."""
    return activity.record.is_dir and {READ, USED} >= activity.actions.keys()


def _main_actions(activity: Activity) -> tuple[str, ...]:
    """The actions by which files are grouped. A read counts only if nothing else was done."""
    changes = tuple(action for action in activity.actions if action not in (READ, USED))
    return changes or tuple(activity.actions)
