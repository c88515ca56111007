"""Cheap ways to list the ids that a query could possibly return."""

from __future__ import annotations

from collections.abc import Sequence
from sqlite3 import Connection, Cursor

from ..folding import fold
from ..records import Query, Viewer
from ..store import index, ranking
from ..store.selection import Selection

CHAT_ROWS = "SELECT path_id AS id FROM touches WHERE scope = :scope"


class Candidates:
    """``rows`` pass the query's filters. Each list of ids here is a superset of those wanted."""

    def __init__(self, db: Connection, viewer: Viewer, query: Query, under: Sequence[str]) -> None:
        self.rows = rows = Selection(db, viewer, query.here)
        self._indexed = index.upto(db) if index.is_available(db) else 0
        self._narrowing: list[str] = []  # what the filters add to any index expression
        self._filters = [CHAT_ROWS] if rows.in_chat else []
        self._reading: dict[str, tuple[Cursor, set[int]]] = {}
        if query.role:
            rows.conditions.append(f"p.role = {rows.bind(query.role)}")
            self._narrowing.append(index.has_role(query.role))
        if under:
            self._filters.append(f"SELECT p.id FROM paths p WHERE {rows.under(under)}")
            names = (ranking.last_name(fold(prefix)) for prefix in under)
            self._narrowing.append(index.any_of(map(index.in_path, names)))
        if query.written:
            since = rows.bind(query.since or 0)
            rows.conditions.append(f"{rows.use}.last_write >= {since}")
            self._filters.append(f"SELECT id FROM paths WHERE last_write >= {since}")
        if query.since is not None:
            rows.conditions.append(f"{rows.use}.last_hit >= {rows.bind(query.since)}")
            # A row is at least as hot as its last hit alone would make it.
            least = rows.bind(ranking.heat(query.since - 1))
            self._filters.append(f"SELECT id FROM paths WHERE alive IN (0, 1) AND heat >= {least}")

    def probe(self, *expressions: str) -> str:
        """SQL for the ids that may satisfy all the index ``expressions``."""
        wanted = [*filter(None, expressions), *self._narrowing]
        if not self._indexed or not wanted:
            return "SELECT id FROM paths"
        return (
            "SELECT rowid AS id FROM path_index"
            f" WHERE path_index MATCH {self.rows.bind(index.all_of(wanted))}"
            f" UNION ALL SELECT id FROM paths WHERE id > {self._indexed}"
        )

    def within(self, probe: str, reach: int, most: int) -> set[int] | None:
        """At most ``most`` ids that cover ``probe``, from the lists that end before ``reach``."""
        best: set[int] | None = None
        for sql in (probe, *self._filters):
            if (ids := self._read(sql, reach)) is not None:
                best = ids if best is None else best & ids
                if len(best) <= most:
                    return best
        return None

    def close(self) -> None:
        """A statement left half read would keep the file open after its connection closed."""
        for cursor, _ in self._reading.values():
            cursor.close()

    def _read(self, sql: str, reach: int) -> set[int] | None:
        """All the ids of ``sql`` if they are fewer than ``reach``. A later call reads on."""
        if sql not in self._reading:
            self._reading[sql] = self.rows.db.execute(sql, self.rows.values), set()
        cursor, ids = self._reading[sql]
        if len(ids) < reach:
            ids.update(id_ for (id_,) in cursor.fetchmany(reach - len(ids)))
        return ids if len(ids) < reach else None
