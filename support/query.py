"""Finding the best few rows without ranking every match.

Rows fall into levels: first by how many words they lack, then by name tier. The levels are
searched best first until the page is full. A level with few rows is fetched through an index
and sorted. One with many is found sooner by walking the rows from the hottest down. Not knowing
which it is, we try both on a small budget and raise the budget until one of them succeeds.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from sqlite3 import Connection

from . import index, ranking
from .folding import fold
from .ranking import Rank
from .records import Query, Record, Viewer
from .selection import Selection

_BUDGETS = (256, 1_024, 4_096, 16_384)
_MOST_COMBINATIONS = 20
_BY_ID = "paths p NOT INDEXED"
_CHAT_ROWS = "SELECT path_id AS id FROM touches WHERE scope = :scope"
_CHAT_BY_HEAT = f"{_CHAT_ROWS} ORDER BY heat DESC, path_id DESC"
_ALL_BY_HEAT = "SELECT id FROM paths WHERE alive = 1 ORDER BY heat DESC, id DESC"


class Candidates:
    """The rows that pass a query's filters, and the cheap ways to list a superset of them."""

    def __init__(self, db: Connection, viewer: Viewer, query: Query, under: Sequence[str]) -> None:
        self.rows = rows = Selection(db, viewer, query.here)
        self._indexed = index.upto(db) if index.is_available(db) else 0
        self._narrowing: list[str] = []  # what the filters add to any index expression
        self._lists = [_CHAT_ROWS] if rows.in_chat else []
        if query.role:
            rows.conditions.append(f"p.role = {rows.bind(query.role)}")
            self._narrowing.append(index.has_role(query.role))
        if under:
            self._lists.append(f"SELECT p.id FROM paths p WHERE {rows.under(under)}")
            names = (ranking.last_name(fold(prefix)) for prefix in under)
            self._narrowing.append(index.any_of(map(index.in_path, names)))
        if query.since is not None:
            rows.conditions.append(f"{rows.use}.last_hit >= {rows.bind(query.since)}")
            # A row is at least as hot as its last hit alone would make it.
            least = rows.bind(ranking.heat(query.since - 1))
            self._lists.append(f"SELECT id FROM paths WHERE alive IN (0, 1) AND heat >= {least}")

    def probe(self, *expressions: str) -> str:
        """SQL for the ids that may satisfy all ``expressions``."""
        wanted = [*filter(None, expressions), *self._narrowing]
        if not self._indexed or not wanted:
            return "SELECT id FROM paths"
        return (
            "SELECT rowid AS id FROM path_index"
            f" WHERE path_index MATCH {self.rows.bind(index.all_of(wanted))}"
            f" UNION ALL SELECT id FROM paths WHERE id > {self._indexed}"
        )

    def shortest(self, probe: str, budget: int, filters: bool) -> str | None:
        """The ids of the shortest list that fits ``budget``, comma-separated."""
        best = None
        for listing in (probe, *(self._lists if filters else ())):
            sql = f"SELECT count(*), group_concat(id) FROM ({listing} LIMIT {budget})"
            count, ids = self.rows.db.execute(sql, self.rows.values).fetchone()
            if count < budget:
                best, budget = ids or "", count
        return best


class Search:
    def __init__(self, candidates: Candidates, words: Sequence[str], limit: int) -> None:
        self._candidates, self._rows = candidates, candidates.rows
        self._words, self._limit = words, limit
        for n, word in enumerate(words):
            self._rows.values |= {f"word{n}": word, f"name{n}": ranking.last_name(word)}
        self._sql = ranking.rank_sql(len(words), self._rows.viewer.sees_all)
        self._key = ", ".join(self._sql[field] for field in Rank._fields)
        self._found: set[Rank] = set()

    def best(self) -> list[tuple[Rank, Record]]:
        if self._rows.viewer.sees_all:
            # Pins jump the order of heat, and their notes are not in the index.
            self._sort("SELECT id FROM paths INDEXED BY paths_pinned WHERE pinned")
        self._search_levels()
        ranks = sorted(self._found)[: self._limit]
        ids = ",".join(str(-rank.age) for rank in ranks)
        records = {r.id: r for r in self._rows.records(f"p.id IN ({ids})", source=_BY_ID)}
        return [(rank, records[-rank.age]) for rank in ranks]

    def _search_levels(self) -> None:
        count = len(self._words)
        everything = self._candidates.probe(self._at_least(1))
        too_small = 0
        levels = itertools.product(range(count), ranking.TIERS) if count else [(0, ranking.IN_PATH)]
        for missing, tier in levels:
            probe = self._candidates.probe(self._at_least(count - missing), self._in_tier(tier))
            for budget in _BUDGETS:
                if budget > too_small:
                    ids = self._candidates.shortest(everything, budget, filters=True)
                    if ids is not None:
                        return self._sort(ids)
                    too_small = budget
                if self._settle(missing, tier, probe, budget):
                    break
            else:
                return self._sort(everything)
            if self._ahead_of(missing, tier + 1) >= self._limit:
                break
        return None

    def _settle(self, missing: int, tier: int, probe: str, budget: int) -> bool:
        """Try to find all that one level gives to the page, reading ``budget`` rows at most."""
        ids = self._candidates.shortest(probe, budget, filters=False)
        if ids is not None:
            self._sort(ids)
            return True
        level = f"p.alive AND {self._sql['missing_words']} = {missing}"
        level += f" AND {self._sql['tier']} = {tier}"
        need = self._limit - self._ahead_of(missing, tier)
        need -= self._walk(_CHAT_BY_HEAT, budget, level, need)
        if need and not self._rows.in_chat and not self._chat_exceeds(budget):
            need -= self._walk(_ALL_BY_HEAT, budget, f"{level} AND t.scope IS NULL", need)
        return not need

    def _sort(self, ids: str) -> None:
        where = f"p.id IN ({ids}) AND {self._sql['missing_words']} < {len(self._words) or 1}"
        self._take(where, f"ORDER BY 1, 2, 3, 4, 5, 6, 7 LIMIT {self._limit}", _BY_ID)

    def _walk(self, by_heat: str, budget: int, where: str, need: int) -> int:
        # CROSS JOIN keeps the walk as the outer loop, so rows come out in its order.
        source = f"({by_heat} LIMIT {budget}) walk CROSS JOIN paths p ON p.id = walk.id"
        return self._take(where, f"LIMIT {need}", source)

    def _take(self, where: str, tail: str, source: str) -> int:
        ranks = [Rank(*row) for row in self._rows.select(self._key, where, tail, source)]
        self._found.update(ranks)
        return len(ranks)

    def _chat_exceeds(self, rows: int) -> bool:
        beyond = self._rows.db.execute(f"{_CHAT_ROWS} LIMIT 1 OFFSET {rows}", self._rows.values)
        return beyond.fetchone() is not None

    def _ahead_of(self, missing: int, tier: int) -> int:
        return sum(rank[:3] < (0, missing, tier) for rank in self._found)

    def _at_least(self, count: int) -> str:
        each = [index.in_path(word) for word in self._words]
        if math.comb(len(each), count) > _MOST_COMBINATIONS:
            count = 1
        return index.any_of(map(index.all_of, itertools.combinations(each, count))) if each else ""

    def _in_tier(self, tier: int) -> str:
        if tier == ranking.IN_PATH:
            return ""
        test = index.is_name if tier == ranking.EXACT_NAME else index.in_name
        return index.any_of(test(ranking.last_name(word)) for word in self._words)
