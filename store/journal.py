"""The journal: what was done to which row, when, and in which chat."""

from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from ..support import limits, paths
from ..support.records import PICKED, READ, RECEIVED, REMOVED, USED, WRITTEN, Event, Record, Sight
from . import metadata, trusted_time
from .visible_rows import Selection, to_record

# Repeats within one slot share an entry. No time zone has its midnight inside a slot.
_SLOT = 900
_ITS_SLOT = f"CAST(:at AS INTEGER) / {_SLOT}"
_TRIM_EVERY = 3_600
# An entry belongs to a chat only while that chat may see the row. Otherwise its scope is 0.
_SCOPE = (
    "coalesce((SELECT scope FROM touches JOIN scopes ON scopes.id = scope"
    " WHERE path_id = :id AND chat = :chat AND members IN (:members, 0) ORDER BY members DESC), 0)"
)
_ENTRY = f"path_id = :id AND slot = {_ITS_SLOT} AND action = :action AND scope = {_SCOPE}"
WITH_ROWS = "journal j CROSS JOIN paths p ON p.id = j.path_id"
# A row's own times, each with what it tells of.
_OWN_TIMES = {"last_write": WRITTEN, "last_received": RECEIVED, "last_hit": USED, "first_hit": USED}


class Entry(NamedTuple):
    record: Record
    event: Event


def write(db: Connection, id_: int, event: Event, add: bool = True) -> None:
    """Add an entry. Without ``add`` the larger count stands, so a repeat changes nothing."""
    values = {**event._asdict(), "id": id_}
    times = "times + :times" if add else "max(times, :times)"
    update = f"UPDATE journal SET at = max(at, :at), times = {times} WHERE {_ENTRY}"
    if not db.execute(update, values).rowcount:
        insert = f"INSERT INTO journal VALUES (:id, {_ITS_SLOT}, :action, {_SCOPE}, :at, :times)"
        db.execute(insert, values)


def slot_of(event: Event) -> int:
    return int(event.at) // _SLOT


def take_back_read(db: Connection, id_: int, event: Event) -> None:
    values = {**event._asdict(), "action": READ, "id": id_}
    db.execute(f"UPDATE journal SET times = times - 1 WHERE {_ENTRY}", values)
    db.execute("DELETE FROM journal WHERE path_id = ? AND times < 1", (id_,))


def take_back_removal(db: Connection, id_: int, since: float) -> Event | None:
    """Drop a row's removal of that time or later, and return it."""
    where = "path_id = ? AND action = ? AND at >= ?"
    found = db.execute(
        "SELECT action, at, 1, coalesce(chat, ''), coalesce(members, 0) FROM journal"
        f" LEFT JOIN scopes ON scopes.id = scope WHERE {where}",
        (id_, REMOVED, since),
    ).fetchone()
    db.execute(f"DELETE FROM journal WHERE {where}", (id_, REMOVED, since))
    return found and Event._make(found)


def trim(db: Connection, now: float) -> None:
    """Drop the entries beyond the journal's limits, once an hour at most."""
    if abs(now - (metadata.get_state(db, "journal_trimmed") or 0)) < _TRIM_EVERY:
        return
    trusted_time.observe(db, now)
    db.execute("DELETE FROM journal WHERE at < ?", (oldest(min(now, trusted_time.reached(db))),))
    db.execute(
        "DELETE FROM journal WHERE (path_id, slot, action, scope) IN"
        " (SELECT path_id, slot, action, scope FROM journal ORDER BY at DESC LIMIT -1 OFFSET ?)",
        (limits.JOURNAL_ENTRIES,),
    )
    metadata.set_state(db, "journal_trimmed", now)


def clamp(db: Connection, now: int, ahead: int) -> None:
    update = f"UPDATE OR REPLACE journal SET at = :now, slot = :now / {_SLOT} WHERE at > :ahead"
    db.execute(update, {"now": now, "ahead": ahead})


def oldest(now: float) -> float:
    return now - limits.JOURNAL_DAYS * 86_400


def seen(rows: Selection, start: float, end: float) -> str:
    """SQL for the entries ``j`` of that time which the viewer may know of."""
    where = f"j.at >= {rows.bind(start)} AND j.at < {rows.bind(end)}"
    where += f" AND j.slot BETWEEN {rows.bind(start / _SLOT - 1)} AND {rows.bind(end / _SLOT)}"
    return f"{where} AND {_may_know(rows)}"


def ids_in(rows: Selection, start: float, end: float) -> str:
    """SQL for the rows that have an entry between two midnights, as far as the viewer may know."""
    slots = f"j.slot >= {rows.bind(start // _SLOT)} AND j.slot < {rows.bind(end // _SLOT)}"
    return f"SELECT path_id FROM journal j WHERE {slots} AND {_may_know(rows)}"


def ids_done(rows: Selection, actions: Iterable[str], period: tuple[float, float]) -> str:
    """SQL for the rows to which the viewer may know that one of ``actions`` was done then."""
    where = f"j.action IN ({', '.join(map(rows.bind, actions))}) AND {seen(rows, *period)}"
    return f"SELECT path_id AS id FROM journal j WHERE {where}"


def was_picked(rows: Selection, id_: int, period: tuple[float, float]) -> bool:
    sql = f"{ids_done(rows, [PICKED], period)} AND j.path_id = {id_}"
    return rows.db.execute(sql, rows.values).fetchone() is not None


def _may_know(rows: Selection) -> str:
    if rows.viewer.sight is Sight.MEMBER:
        return "j.scope = :scope"
    if rows.viewer.sight is Sight.GROUP:
        return f"j.scope IN (SELECT id FROM scopes WHERE chat = {rows.bind(rows.viewer.chat)})"
    return "1"


def entries(
    rows: Selection,
    start: float,
    end: float,
    written: bool,
    most: int,
    actions: Collection[str] = (),
) -> list[Entry]:
    """The entries of a period, newest first: only the writes, or only ``actions`` if given.

    An imported, upgraded or old row has no journal, so its own times stand in for one.
    """
    actions = [WRITTEN] if written else actions
    found = _logged(rows, start, end, actions, most)
    for column, action in _OWN_TIMES.items():
        if action in actions or not actions:
            found += _unlogged(rows, start, end, column, most)
    return sorted(found, key=lambda entry: -entry.event.at)[:most]


def last_times(rows: Selection, ids: Iterable[int], action: str) -> dict[int, float]:
    """When ``action`` was last done to each of those rows, as far as the viewer may know."""
    rows.among(ids)
    where = f"j.action = {rows.bind(action)} AND {_may_know(rows)}"
    return dict(rows.select("p.id, max(j.at)", where, "GROUP BY p.id", WITH_ROWS))


def written_with(db: Connection, script: str, chat: str, most: int) -> list[str]:
    """The files written by the calls that used ``script``, the latest first.

    An entry of several reads has lost the times of all but the last, so any write before it in
    its slot may have been theirs. That is trusted only within the asking chat.
    """
    found = db.execute(
        "SELECT p.path FROM paths script CROSS JOIN journal s ON s.path_id = script.id"
        " CROSS JOIN journal w ON w.slot = s.slot AND w.scope = s.scope AND w.action = :written"
        " CROSS JOIN paths p ON p.id = w.path_id"
        " WHERE script.key = :key AND script.sandbox = '' AND p.sandbox = ''"
        " AND p.id != script.id AND NOT p.is_dir"
        " AND (w.at = s.at OR w.at < s.at AND s.action = :read AND s.times > 1"
        " AND s.scope IN (SELECT id FROM scopes WHERE chat = :chat))"
        " GROUP BY p.id ORDER BY max(w.at) DESC LIMIT :most",
        {"key": paths.key(script), "chat": chat, "most": most, "read": READ, "written": WRITTEN},
    )
    return [path for (path,) in found]


def _logged(
    rows: Selection, start: float, end: float, actions: Collection[str], most: int
) -> list[Entry]:
    where = seen(rows, start, end)
    if actions:
        where += f" AND j.action IN ({', '.join(map(rows.bind, actions))})"
    found = rows.select(
        f"j.action, j.at, j.times, {rows.columns}",
        where,
        f"ORDER BY j.slot DESC, j.at DESC, p.id DESC LIMIT {most}",
        WITH_ROWS,
    )
    return [Entry(to_record(row), Event(action, at, times)) for action, at, times, *row in found]


def _unlogged(rows: Selection, start: float, end: float, column: str, most: int) -> list[Entry]:
    """Entries made from the times in a row's ``column``, where the journal has none."""
    at, action = f"{rows.use}.{column}", _OWN_TIMES[column]
    entry = f"j.path_id = p.id AND j.slot = {at} / {_SLOT} AND {_may_know(rows)}"
    if action != USED:
        entry += f" AND j.action = '{action}'"
    if action == RECEIVED:  # the agent's copy of a received file was written, not received
        entry = f"({entry}) OR (j.path_id = p.id AND j.action = '{WRITTEN}' AND j.at >= {at})"
    # A call that names a file which was never there counts as a hit, but did nothing to it.
    never_there = (
        "NOT p.alive AND NOT p.is_dir AND p.size IS NULL"
        " AND EXISTS (SELECT 1 FROM touches WHERE path_id = p.id)"
    )
    found = rows.select(
        f"{at}, {rows.columns}",
        f"{at} >= {rows.bind(max(start, 1))} AND {at} < {rows.bind(end)} AND NOT ({never_there})"
        f" AND NOT EXISTS (SELECT 1 FROM journal j WHERE {entry})",
        f"ORDER BY {at} DESC, p.id DESC LIMIT {most}",
    )
    return [Entry(to_record(row), Event(action, time)) for time, *row in found]
