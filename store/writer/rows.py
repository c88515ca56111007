"""Finding and deleting rows inside a write transaction."""

import math
from collections.abc import Iterator, Sequence
from sqlite3 import Connection

from ...support import paths
from ...support.records import OPERATOR, Place, Record
from .. import search_index
from ..visible_rows import Selection, id_in, record_at
from . import word_sets
from .notes import mark_stale

_CHUNK = 500


class Rows:
    """Finds and deletes any row, whoever may see it."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._scopes: dict[tuple[str, bool], int] = {}

    def find(self, place: Place) -> int | None:
        """The id of the row, if there is one."""
        row = self._db.execute(
            "SELECT id FROM paths WHERE key = ? AND sandbox = ?",
            place.identity,
        ).fetchone()
        return row[0] if row else None

    def record(self, place: Place) -> Record | None:
        return record_at(self._db, place)

    def rows_at(self, place: Place, most: int) -> list[Record]:
        """Rows at or below ``place``, the living first."""
        rows = Selection(self._db, OPERATOR)
        rows.under([place.path])
        where = f"p.sandbox = {rows.bind(place.sandbox)}"
        return rows.records(where, f"ORDER BY p.alive DESC LIMIT {most}")

    def moved_to(self, place: Place) -> list[Record]:
        """The rows at or below ``place`` that came there by a move."""
        rows = Selection(self._db, OPERATOR)
        rows.under([place.path])
        return rows.records(f"p.sandbox = {rows.bind(place.sandbox)} AND p.moved_from != ''")

    def alike(self, record: Record) -> list[Record]:
        """The other rows on the host with that size and mtime."""
        rows = Selection(self._db, OPERATOR)
        same = f"p.size = {rows.bind(record.size)} AND p.mtime = {rows.bind(record.mtime)}"
        return rows.records(f"{same} AND p.sandbox = '' AND p.id != {record.id}")

    def children(self, folder: str, most: float = math.inf) -> list[str]:
        """The entries of a folder on the host that are rows or hold some."""
        key, depth = paths.key(folder), len(paths.parts(folder))
        found: dict[str, None] = {}
        start = f"{key}/"
        while len(found) < most and (
            row := self._db.execute(
                "SELECT path, key FROM paths WHERE key > ? AND key < ? AND sandbox = ''"
                " ORDER BY key LIMIT 1",
                (start, f"{key}0"),
            ).fetchone()
        ):
            path, row_key = row
            child = paths.join(folder, paths.parts(path)[depth])
            found[child] = None
            # Past this row, or past all that lies in the same child.
            start = row_key if row_key == paths.key(child) else f"{paths.key(child)}/\U0010ffff"
        return list(found)

    def chunks(
        self, prefixes: Sequence[str], sandbox: str | None = None, dead_only: bool = False
    ) -> Iterator[list[Record]]:
        """The rows under ``prefixes``, a few at a time. The caller may delete each chunk."""
        rows = Selection(self._db, OPERATOR)
        where = rows.under(prefixes) + (" AND NOT p.alive" if dead_only else "")
        if sandbox is not None:
            where += f" AND p.sandbox = {rows.bind(sandbox)}"
        # FTS5 writes a new segment whenever ids go backwards, so they are taken in order.
        self._db.execute("CREATE TEMP TABLE IF NOT EXISTS chosen (id INTEGER PRIMARY KEY)")
        self._db.execute("DELETE FROM chosen")
        self._db.execute(f"INSERT INTO chosen SELECT id FROM paths p WHERE {where}", rows.values)
        last = 0
        source = "chosen CROSS JOIN paths p USING (id)"
        while chunk := rows.records(f"chosen.id > {last}", f"ORDER BY id LIMIT {_CHUNK}", source):
            last = chunk[-1].id
            yield chunk

    def is_known_to_members(self, id_: int, chat: str) -> bool:
        touch = (
            "SELECT 1 FROM touches JOIN scopes ON scopes.id = scope"
            " WHERE path_id = ? AND chat = ? AND members"
        )
        return self._db.execute(touch, (id_, chat)).fetchone() is not None

    def scope(self, chat: str, members: bool) -> int:
        """The id of a chat, or of its members alone, which is made on first use."""
        scope = (chat, members)
        if scope not in self._scopes:
            self._db.execute("INSERT OR IGNORE INTO scopes (chat, members) VALUES (?, ?)", scope)
            found = self._db.execute("SELECT id FROM scopes WHERE chat = ? AND members = ?", scope)
            self._scopes[scope] = found.fetchone()[0]
        return self._scopes[scope]

    def delete(self, records: Sequence[Record]) -> None:
        ids = [record.id for record in records]
        search_index.remove(self._db, ids)
        if any(record.pinned for record in records):
            mark_stale(self._db)
        word_sets.unlink(self._db, ids)
        for table in ("touches", "journal", "earlier_notes"):
            self._db.execute(f"DELETE FROM {table} WHERE {id_in(ids, 'path_id')}")
        self._db.execute(f"DELETE FROM paths WHERE {id_in(ids, 'id')}")
        self._db.execute(
            "DELETE FROM scopes WHERE NOT EXISTS (SELECT 1 FROM touches WHERE scope = scopes.id)"
        )
        self._scopes.clear()
