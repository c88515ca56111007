"""Queries of the search index, narrowed to the viewer's rows that pass a search's filters."""

from collections.abc import Iterator, Sequence, Set
from functools import cached_property
from sqlite3 import Connection, Cursor

from ..store import index_tokens, search_index
from ..store.visible_rows import BY_ID, PINS, Selection, concatenated_ids, id_in
from ..support.file_types import FOLDER, kind_of
from ..support.language.case_folding import fold
from ..support.records import Query, Viewer
from . import sort_key
from .said.lookup import SaidLookup

CHAT_ROWS = "SELECT path_id AS id FROM touches WHERE scope = :scope"
_LOOKED_UP = 500  # rows; for more, a list from an index is quicker
_BOUND = 900  # values in one statement; an old SQLite takes 999


class FilteredIndex:
    """Lists ids for one search. ``rows`` pass its filters; a probe may list more than those."""

    def __init__(
        self, db: Connection, viewer: Viewer, query: Query, under: Sequence[str], by_said: bool
    ) -> None:
        self.rows = rows = Selection(db, viewer, query.here)
        self.said = SaidLookup(rows, by_said)
        self._indexed = search_index.upto(db) if search_index.is_available(db) else 0
        self._narrowing: list[str] = []  # what the filters add to any index expression
        self._filters = [CHAT_ROWS] if rows.in_chat else []
        self._reading: dict[str, tuple[Cursor, set[int]]] = {}
        self._cursors: list[Cursor] = []
        self._role = query.role
        if query.role:
            rows.conditions.append(f"p.role = {rows.bind(query.role)}")
            self._narrowing.append(search_index.has_role(query.role))
        if under:
            self._filters.append(f"SELECT p.id FROM paths p WHERE {rows.under(under)}")
            names = (sort_key.last_name(fold(prefix)) for prefix in under)
            self._narrowing.append(search_index.any_of(map(search_index.in_path, names)))
        if query.kind == FOLDER:
            rows.conditions.append("p.is_dir")
            self._filters.append("SELECT id FROM paths WHERE is_dir")
        elif query.kind:
            rows.conditions.append(f"p.kind = {rows.bind(query.kind)} AND NOT p.is_dir")
            if not viewer.sees_all:  # the kind may come from a sender's name that is hidden
                db.create_function("kind_of", 1, kind_of)
                is_shown = "p.sent_as = '' OR t.last_received IS NOT NULL OR kind_of(p.path) != ''"
                rows.conditions.append(f"({is_shown})")
            kind = index_tokens.kind(query.kind)
            self._filters.append(
                self.probe_terms(index_tokens.IN_NAME + kind, index_tokens.IN_ALIAS + kind)
            )
        if query.written:
            since = rows.bind(query.since or 0)
            rows.conditions.append(f"{rows.use}.last_write >= {since}")
            self._filters.append(f"SELECT id FROM paths WHERE last_write >= {since}")
        if query.since is not None:
            since = rows.bind(max(query.since, 1))  # 0 is "never"
            rows.conditions.append(f"{rows.use}.last_hit >= {since}")
            self._filters.append(f"SELECT id FROM paths WHERE last_hit >= {since}")
        self.is_filtered = bool(query.here or rows.conditions)

    def probe(self, *expressions: str) -> str:
        """SQL for the ids that may satisfy all the index ``expressions``."""
        wanted = [*filter(None, expressions), *self._narrowing]
        if not self._indexed or not wanted:
            return "SELECT id FROM paths"
        return (
            "SELECT rowid AS id FROM path_index"
            f" WHERE path_index MATCH {self.rows.bind(search_index.all_of(wanted))}"
            f" UNION ALL SELECT id FROM paths WHERE id > {self._indexed}"
        )

    def probe_terms(self, *wanted: str) -> str:
        """SQL for the ids that may have any of those tokens."""
        if not self._indexed:
            return "SELECT id FROM paths"
        return (
            "SELECT rowid AS id FROM term_index"
            f" WHERE term_index MATCH {self.rows.bind(' OR '.join(wanted))}"
            f" UNION ALL SELECT id FROM paths WHERE id > {self._indexed}"
        )

    def having(self, *wanted: str) -> list[int]:
        """Exactly the rows that have any of those tokens, whoever may see them."""
        found = [id_ for token in wanted for id_ in self._unindexed.get(token, ())]
        if not self._indexed:
            return found
        sql = "SELECT group_concat(rowid) FROM term_index WHERE term_index MATCH ?"
        return concatenated_ids(self.rows.db.execute(sql, (" OR ".join(wanted),))) + found

    def how_many(self, wanted: Sequence[str]) -> dict[str, int]:
        """How many rows have each token, at a fraction of the cost of listing them."""
        counts = {token: len(self._unindexed.get(token, ())) for token in wanted}
        wanted = list(counts)
        if self._indexed and counts:
            sql = f"SELECT term, doc FROM {self._vocabulary} WHERE term IN ({{}})"
            for at in range(0, len(wanted), _BOUND):
                some = wanted[at : at + _BOUND]
                for token, rows in self.rows.db.execute(
                    sql.format(",".join("?" * len(some))), some
                ):
                    counts[token] += rows
        return counts

    @cached_property
    def _vocabulary(self) -> str:
        module = "fts5vocab(main, term_index, row)"
        self.rows.db.execute(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.vocabulary USING {module}")
        return "vocabulary"

    def ids(self, sql: str) -> list[int]:
        """The ids that ``sql`` lists, fetched as one text since that is three times as quick."""
        return concatenated_ids(
            self.rows.db.execute(f"SELECT group_concat(id) FROM ({sql})", self.rows.values)
        )

    def where(self, condition: str, source: str = "") -> list[int]:
        """The ids of the ``rows`` that meet an SQL condition."""
        return concatenated_ids(self.rows.select("group_concat(p.id)", condition, "", source))

    def covering(self, probe: str) -> set[int]:
        """All the ids that ``probe`` and the filters both list."""
        ids = set(self.ids(probe))
        for sql in self._filters:
            ids.intersection_update(self.ids(sql))
        return ids

    def hottest_first(self, alive: bool) -> Iterator[int]:
        """The ids by heat: first the asking chat's own, dead or not, and then the others."""
        own = set()
        for (id_,) in self._run(f"{CHAT_ROWS} ORDER BY heat DESC, path_id DESC"):
            own.add(id_)
            yield id_
        if not self.rows.in_chat:
            others = f"SELECT id FROM paths WHERE alive = {alive:d} ORDER BY heat DESC, id DESC"
            yield from (id_ for (id_,) in self._run(others) if id_ not in own)

    @cached_property
    def allowed(self) -> set[int] | None:
        """Exactly the ids of ``rows``, or None if that is every row."""
        conditions = [condition for condition in self.rows.conditions if condition != "(1)"]
        if self._role and len(conditions) == 1:  # the index knows that, and no row need be read
            ids = set(self.having(index_tokens.IN_NAME + index_tokens.kind(self._role)))
            return ids.intersection(self.ids(CHAT_ROWS)) if self.rows.in_chat else ids
        if conditions:
            if not self._filters:
                return set(self.where("1"))
            return set(self.where(f"p.id IN ({self._filters[-1]})", BY_ID))
        return set(self.ids(CHAT_ROWS)) if self.rows.in_chat else None

    @cached_property
    def is_indexed(self) -> bool:
        """Whether the index covers every row."""
        return bool(self._indexed) and not self._unindexed

    def dead_among(self, ids: Set[int]) -> set[int]:
        if len(ids) < _LOOKED_UP:
            return set(self.ids(f"SELECT id FROM paths p WHERE +alive = 0 AND {id_in(ids)}"))
        return set(filter(ids.__contains__, self._dead))

    @cached_property
    def _dead(self) -> list[int]:
        return self.ids("SELECT id FROM paths WHERE alive = 0")

    @cached_property
    def has_dead(self) -> bool:
        return bool(self.rows.db.execute("SELECT 1 FROM paths WHERE alive = 0 LIMIT 1").fetchall())

    @cached_property
    def has_pins(self) -> bool:
        return bool(self.rows.db.execute(f"SELECT 1 FROM {PINS} WHERE pinned LIMIT 1").fetchall())

    @cached_property
    def _unindexed(self) -> dict[str, list[int]]:
        found: dict[str, list[int]] = {}
        for id_, its_tokens in search_index.unindexed(self.rows.db, self._indexed):
            for token in its_tokens:
                found.setdefault(token, []).append(id_)
        return found

    def within(self, probe: str, most: int) -> set[int] | None:
        """A superset of ``covering`` if one of at most ``most`` ids is quick to get; else None."""
        best: set[int] | None = None
        for sql in (probe, *self._filters):
            if (ids := self._read(sql, most)) is not None:
                best = ids if best is None else best & ids
                if len(best) <= most:
                    return best
        return None

    def close(self) -> None:
        """Close the half-read statements, which would keep the file open."""
        for cursor in self._cursors:
            cursor.close()

    def _run(self, sql: str) -> Cursor:
        self._cursors.append(self.rows.db.execute(sql, self.rows.values))
        return self._cursors[-1]

    def _read(self, sql: str, reach: int) -> set[int] | None:
        """All the ids of ``sql`` if they are fewer than ``reach``. A later call reads on."""
        if sql not in self._reading:
            self._reading[sql] = self._run(sql), set()
        cursor, ids = self._reading[sql]
        if len(ids) < reach:
            ids.update(id_ for (id_,) in cursor.fetchmany(reach - len(ids)))
        return ids if len(ids) < reach else None
