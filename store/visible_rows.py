"""The SQL that decides which rows a viewer may see. Every read starts from here."""

import json
from collections.abc import Iterable, Sequence
from sqlite3 import Connection, Cursor
from typing import Any

from ..support import paths
from ..support.records import Event, Place, Record, Sight, Sighting, Tally, Viewer

# Sources for ``p`` that tell SQLite how to reach the rows.
BY_ID = "paths p NOT INDEXED"
PINS = "paths p INDEXED BY paths_pinned"
SIGHTING = "seen_size, seen_mtime, seen_ctime, is_own"  # columns of ``touches``

_SHARED = "path sandbox role plugin_name alive changed is_dir size mtime id".split()
_USE = "hit_count first_hit last_hit heat last_write last_received".split()
# What only those who see every row may know, and what the others get in its place.
_PRIVATE = {
    "note": "''",
    "pinned": "0",
    "moved_from": "''",
    "noted_as": "''",
    "spellings": "''",
    "sent_as": "CASE WHEN t.last_received IS NULL THEN '' ELSE p.sent_as END",
}
_FIELDS = (*_SHARED, *_USE, *_PRIVATE)
_COLUMNS = {
    True: ", ".join(f"p.{field}" for field in _FIELDS),
    False: ", ".join([*(f"p.{f}" for f in _SHARED), *(f"t.{f}" for f in _USE), *_PRIVATE.values()]),
}


class Selection:
    """Rows ``p`` of ``paths``, each with the viewer's own touch ``t``, narrowed step by step."""

    def __init__(self, db: Connection, viewer: Viewer, here: bool = False) -> None:
        self.db = db
        self.viewer = viewer
        self.in_chat = here or not viewer.sees_all
        scope = db.execute(
            "SELECT id FROM scopes WHERE chat = ? AND members = ?",
            (viewer.chat, viewer.sight is Sight.MEMBER),
        ).fetchone()
        self.values: dict[str, object] = {"scope": scope[0] if scope else 0}
        self._names: dict[object, str] = {}
        self.conditions: list[str] = []
        # Where hits, times and heat come from: a restricted viewer sees the chat's own.
        self.use = "p" if viewer.sees_all else "t"
        self.columns = _COLUMNS[viewer.sees_all]

    def bind(self, value: object) -> str:
        """The SQL parameter for a value. Equal values share one, so equal SQL has equal text."""
        name = self._names.setdefault(value, f"v{len(self._names)}")
        self.values[name] = value
        return f":{name}"

    def under(self, prefixes: Sequence[str]) -> str:
        """Keep only the rows at or below ``prefixes``, and return that condition."""
        ranges = []
        for prefix in prefixes:
            key = self.bind(paths.key(prefix))
            # "0" is the character after "/".
            ranges.append(
                f"(p.key >= {key} AND p.key < {key} || '0'"
                f" AND (p.key = {key} OR p.key > {key} || '/'))"
            )
        self.conditions.append(f"({' OR '.join(ranges) or 1})")
        return self.conditions[-1]

    def among(self, ids: Iterable[int]) -> None:
        self.conditions.append(id_in(ids))

    def select(self, what: str, where: str = "1", tail: str = "", source: str = "") -> Cursor:
        """Run a SELECT on these rows. A ``source`` for ``p`` is read first in the join."""
        if not self.in_chat:
            join = "LEFT"
        elif source:
            join = "CROSS"
        else:
            join = "INNER"
        return self.db.execute(
            f"SELECT {what} FROM {source or 'paths p'}"
            f" {join} JOIN touches t ON t.path_id = p.id AND t.scope = :scope"
            f" WHERE {' AND '.join([*self.conditions, where])} {tail}",
            self.values,
        )

    def records(self, where: str = "1", tail: str = "", source: str = "") -> list[Record]:
        return list(map(to_record, self.select(self.columns, where, tail, source)))

    def with_ids(self, ids: Iterable[int]) -> list[Record]:
        return self.records(id_in(ids), source=BY_ID)


def id_in(ids: Iterable[int], column: str = "p.id") -> str:
    """A condition with the ids spelled out, since they may be more than SQLite binds."""
    return f"{column} IN ({','.join(map(str, ids))})"


def concatenated_ids(cursor: Cursor) -> list[int]:
    """The ids in the one ``group_concat`` that a query has selected."""
    [(listed,)] = cursor
    ids: list[int] = json.loads(f"[{listed}]") if listed else []
    return ids


def to_record(row: Sequence[Any]) -> Record:
    """The record for the values of ``Selection.columns``."""
    fields = dict(zip(_FIELDS, row, strict=True))
    fields["spellings"] = tuple(fields["spellings"].splitlines())
    return Record(**fields)


def to_sighting(size: int | None, mtime: float, ctime: float | None, own: int) -> Sighting | None:
    return None if size is None else Sighting(size, mtime, ctime, bool(own))


def earlier_notes_of(db: Connection, id_: int) -> tuple[str, ...]:
    found = db.execute("SELECT note FROM earlier_notes WHERE path_id = ? ORDER BY id", (id_,))
    return tuple(note for (note,) in found)


def record_at(db: Connection, place: Place) -> Record | None:
    sql = f"SELECT {_COLUMNS[True]} FROM paths p WHERE key = ? AND sandbox = ?"
    return next(map(to_record, db.execute(sql, place.identity).fetchall()), None)


def with_chats(db: Connection, record: Record) -> Record:
    """``record`` with each chat's use of it, its journal and its earlier notes."""
    tallies = db.execute(
        "SELECT s.chat, s.members, t.hit_count, t.first_hit, t.last_hit, t.heat,"
        f" t.last_write, t.last_received, {SIGHTING} FROM touches t"
        " JOIN scopes s ON s.id = t.scope WHERE t.path_id = ? ORDER BY s.chat, s.members",
        (record.id,),
    )
    events = db.execute(
        "SELECT action, at, times, coalesce(chat, ''), coalesce(members, 0) FROM journal"
        " LEFT JOIN scopes ON scopes.id = scope WHERE path_id = ?"
        " ORDER BY at, action, chat, members",
        (record.id,),
    )
    return record._replace(
        chats=tuple(Tally._make([*row[:-4], to_sighting(*row[-4:])]) for row in tallies),
        journal=tuple(map(Event._make, events)),
        earlier_notes=earlier_notes_of(db, record.id),
    )
