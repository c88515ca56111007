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

from ..records import Record
from ..store import index, ranking
from ..store.ranking import Rank
from .candidates import CHAT_ROWS, Candidates

# Each round: how many ids may be listed, and how many rows read. An id costs a tenth of a row.
_ROUNDS = ((192, 192), (768, 512), (3_072, 1_024), (16_384, 4_096), (65_536, 16_384))
_MOST_COMBINATIONS = 20
_BY_ID = "paths p NOT INDEXED"
_CHAT_BY_HEAT = f"{CHAT_ROWS} ORDER BY heat DESC, path_id DESC"
_ALL_BY_HEAT = "SELECT id FROM paths WHERE alive = 1 ORDER BY heat DESC, id DESC"


class Search:
    """The best ``limit`` of the ``candidates`` for the folded ``words``. Use it once."""

    def __init__(self, candidates: Candidates, words: Sequence[str], limit: int) -> None:
        self._candidates, self._rows = candidates, candidates.rows
        self._words, self._limit = words, limit
        for n, word in enumerate(words):
            self._rows.values |= {f"word{n}": word, f"name{n}": ranking.last_name(word)}
        self._sql = ranking.rank_sql(len(words), self._rows.viewer.sees_all)
        self._key = ", ".join(f"{self._sql[field]} AS {field}" for field in Rank._fields)
        self._found: set[Rank] = set()
        self._sorted: set[int] = set()

    def best(self) -> list[tuple[Rank, Record]]:
        if self._rows.viewer.sees_all:
            # Pins jump the order of heat, and their notes are not in the index.
            self._sort("SELECT id FROM paths INDEXED BY paths_pinned WHERE pinned")
        self._search_levels()
        ranks = sorted(self._found)[: self._limit]
        ids = ",".join(str(rank.id) for rank in ranks)
        records = {r.id: r for r in self._rows.records(f"p.id IN ({ids})", source=_BY_ID)}
        return [(rank, records[rank.id]) for rank in ranks]

    def _search_levels(self) -> None:
        count = len(self._words)
        for missing in range(count or 1):
            words = self._at_least(count - missing)
            # Usually so few rows have these words that there is no need to go tier by tier.
            if self._sort_if_few(self._candidates.probe(words), *_ROUNDS[0]):
                if self._ahead_of(missing + 1, 0) >= self._limit:
                    return
                continue
            for tier in ranking.TIERS if count else [ranking.IN_PATH]:
                if not self._search_level(missing, tier, words):
                    self._sort(self._candidates.probe(self._at_least(1)))
                    return
                if self._ahead_of(missing, tier + 1) >= self._limit:
                    return

    def _search_level(self, missing: int, tier: int, words: str) -> bool:
        """False if no budget was enough, and every match has to be sorted after all."""
        in_tier = self._in_tier(tier)
        # A word in the name is in the path too, and the path's lists are far longer.
        implied = in_tier and missing == len(self._words) - 1 and "/" not in "".join(self._words)
        probe = self._candidates.probe("" if implied else words, in_tier)
        return any(
            self._sort_if_few(probe, reach, budget) or self._walk_level(missing, tier, budget)
            for reach, budget in _ROUNDS
        )

    def _sort_if_few(self, probe: str, reach: int, budget: int) -> bool:
        ids = self._candidates.within(probe, reach, budget)
        if ids is not None and (unseen := ids - self._sorted):
            self._sort(",".join(map(str, unseen)))
            self._sorted |= unseen
        return ids is not None

    def _walk_level(self, missing: int, tier: int, budget: int) -> bool:
        """Try to fill the page from one level, reading ``budget`` rows at most."""
        level = f"p.alive AND {self._sql['missing_words']} = {missing}"
        level += f" AND {self._sql['tier']} = {tier}"
        need = self._limit - self._ahead_of(missing, tier)
        need -= self._walk(_CHAT_BY_HEAT, budget, level, need)
        if need and not self._rows.in_chat and not self._chat_exceeds(budget):
            need -= self._walk(_ALL_BY_HEAT, budget, f"{level} AND t.scope IS NULL", need)
        return not need

    def _sort(self, ids: str) -> None:
        where = f"p.id IN ({ids}) AND {self._sql['missing_words']} < {len(self._words) or 1}"
        self._take(where, f"ORDER BY {', '.join(Rank._fields)} LIMIT {self._limit}", _BY_ID)

    def _walk(self, by_heat: str, budget: int, where: str, need: int) -> int:
        # CROSS JOIN keeps the walk as the outer loop, so rows come out in its order.
        source = f"({by_heat} LIMIT {budget}) walk CROSS JOIN paths p ON p.id = walk.id"
        return self._take(where, f"LIMIT {need}", source)

    def _take(self, where: str, tail: str, source: str) -> int:
        ranks = [Rank(*row) for row in self._rows.select(self._key, where, tail, source)]
        self._found.update(ranks)
        return len(ranks)

    def _chat_exceeds(self, rows: int) -> bool:
        beyond = self._rows.db.execute(f"{CHAT_ROWS} LIMIT 1 OFFSET {rows}", self._rows.values)
        return beyond.fetchone() is not None

    def _ahead_of(self, missing: int, tier: int) -> int:
        return sum(rank.level < (0, missing, tier) for rank in self._found)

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
