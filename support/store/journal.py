"""The journal: what was done to which row, when, and in which chat."""

from __future__ import annotations

from sqlite3 import Connection
from typing import NamedTuple

from .. import limits
from ..records import READ, WRITTEN, Event, Record, Sight
from . import schema
from .selection import Selection, to_record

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


class Entry(NamedTuple):
    record: Record
    event: Event


def write(db: Connection, id_: int, event: Event, add: bool = True) -> None:
    """Unless told to ``add``, the larger count stands, so that doing it twice changes nothing."""
    values = {**event._asdict(), "id": id_}
    times = "times + :times" if add else "max(times, :times)"
    update = f"UPDATE journal SET at = max(at, :at), times = {times} WHERE {_ENTRY}"
    if not db.execute(update, values).rowcount:
        insert = f"INSERT INTO journal VALUES (:id, {_ITS_SLOT}, :action, {_SCOPE}, :at, :times)"
        db.execute(insert, values)


def take_back_read(db: Connection, id_: int, event: Event) -> None:
    values = {**event._asdict(), "action": READ, "id": id_}
    db.execute(f"UPDATE journal SET times = times - 1 WHERE {_ENTRY}", values)
    db.execute("DELETE FROM journal WHERE path_id = ? AND times < 1", (id_,))


def trim(db: Connection, now: float) -> None:
    """Keep to the journal's limits. It reads every entry, so it does nothing most of the time."""
    if abs(now - (schema.get_state(db, "journal_trimmed") or 0)) < _TRIM_EVERY:
        return
    db.execute("DELETE FROM journal WHERE at < ?", (oldest(now),))
    db.execute(
        "DELETE FROM journal WHERE (path_id, slot, action, scope) IN"
        " (SELECT path_id, slot, action, scope FROM journal ORDER BY at DESC LIMIT -1 OFFSET ?)",
        (limits.JOURNAL_ENTRIES,),
    )
    schema.set_state(db, "journal_trimmed", now)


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
    """SQL for the rows with such an entry between two midnights, which the index alone answers."""
    slots = f"j.slot >= {rows.bind(start // _SLOT)} AND j.slot < {rows.bind(end // _SLOT)}"
    return f"SELECT path_id FROM journal j WHERE {slots} AND {_may_know(rows)}"


def _may_know(rows: Selection) -> str:
    if rows.viewer.sight is Sight.MEMBER:
        return "j.scope = :scope"
    if rows.viewer.sight is Sight.GROUP:
        return f"j.scope IN (SELECT id FROM scopes WHERE chat = {rows.bind(rows.viewer.chat)})"
    return "1"


def entries(rows: Selection, start: float, end: float, written: bool, most: int) -> list[Entry]:
    """Newest first. With ``written``, only the writes."""
    where = seen(rows, start, end) + (f" AND j.action = '{WRITTEN}'" if written else "")
    found = rows.select(
        f"j.action, j.at, j.times, {rows.columns}",
        where,
        f"ORDER BY j.slot DESC, j.at DESC, p.id DESC LIMIT {most}",
        "journal j CROSS JOIN paths p ON p.id = j.path_id",
    )
    return [Entry(to_record(row), Event(action, at, times)) for action, at, times, *row in found]
