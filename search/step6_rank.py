"""Step 6: choose the candidates worth showing, and order them by score, version and heat."""

import heapq
import itertools
import math
import re
from collections.abc import Collection

from ..store.visible_rows import BY_ID, id_in
from ..support.language import terms
from .filtered_index import FilteredIndex
from .sort_key import LEAD, Rank, rank_sql
from .step5_score import HOTTEST, MOST_HEAD_START, Group, Scorer, with_signals
from .vocabulary.everyday_words import EARLY_VERSION, LATE_VERSION, NUMERAL, VERSION_NUMBER

_MOST_GUESSES = 3
_FEW = 256
_MOST_VERSIONS = 256  # taken by time, before their names are looked at
_Age = tuple[float, bool, bool, tuple[int, ...], float]


class Ranking:
    """Orders the rows for one request. ``scores`` has that of each ranked row, without its heat."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._request, self._index = scorer, scorer.request, scorer.lookup.index
        self.scores: dict[int, float] = {}

    def best(self, limit: int, exact: Collection[int]) -> list[Rank]:
        """The best ``limit`` living rows and the dead that rival them, but for the ``exact``."""
        shown = self._sharing_a_word(telling=True)
        fitting = sorted((it.ids for it in self._scorer.by_attribute if it.is_reason), key=len)
        if self._request.is_everyday and any(fitting):
            shown.update(*fitting)
        elif shown or exact:
            # One attribute is too little beside a name: 护照照片 is not any photo.
            shown.update(*(set(a).intersection(b) for a, b in itertools.combinations(fitting, 2)))
        else:
            shown = self._guesses(set[int]().union(*fitting))
        shown |= self._sharing_a_word(telling=False)
        shown.difference_update(exact)
        return self._ranked(shown, limit)

    def _sharing_a_word(self, telling: bool) -> set[int]:
        """The rows that have a telling word of the request, or those that have a lesser one."""
        found: set[int] = set()
        for term, holders, *_ in self._scorer.by_word:
            counts = term.is_word or (term.share > 0 and not self._request.names_something)
            if holders and term.telling == telling and (telling or counts):
                # Many a folder has a small number by chance, as /volume2 does.
                found.update(holders.by_name, () if term.is_small_number else holders.by_folder)
        return found

    def _guesses(self, fitting: set[int]) -> set[int]:
        """A few rows of the kind, time or filter that was named, for when none shares a word."""
        if not fitting and self._index.is_filtered:
            fitting = self._index.allowed or fitting
        elif not fitting and self._request.only_points:
            hottest = itertools.islice(self._index.hottest_first(True), HOTTEST)
            fitting = set(self._scorer.lookup.visible(list(hottest)))
        return {rank.id for rank in self._ranked(fitting, _MOST_GUESSES) if not rank.dead}

    def _ranked(self, ids: set[int], limit: int) -> list[Rank]:
        if not ids:
            return []
        groups = self._scorer.groups(ids)
        # Like heat, this changes the order but makes no answer sure.
        favour = self._scorer.used_before(groups)
        sums, gone = self._contenders(with_signals(groups, ids, [favour]), limit)
        living, dead = sums.copy(), {id_: sums[id_] for id_ in gone}
        for id_ in gone:
            del living[id_]
        for id_ in self._scorer.head_starts.keys() & living.keys():
            living[id_] += self._scorer.head_starts[id_]
        if self._request.order and living:
            self._put_in_order(living, sums)
            self._let_the_dead_rival(max(living, key=living.__getitem__), dead, sums)
        ranks = self._top(living, limit, alive=True) + self._top(dead, limit, alive=False)
        for rank in ranks:
            self.scores[rank.id] = sums[rank.id] - favour.weight * (rank.id in favour.ids)
        return ranks

    def _contenders(self, groups: list[Group], limit: int) -> tuple[dict[int, float], set[int]]:
        """The scores of the rows that could be among the best, and which of them are dead."""
        sums: dict[int, float] = {}
        gone: set[int] = set()
        # Rows are taken until the page is full, and with an order all that tie for the lead.
        least, waiting = -math.inf, limit
        for score, _, ids in groups:
            if score < least:
                if score + MOST_HEAD_START < least:
                    break
                ids = ids.intersection(self._scorer.head_starts)
            if ids:
                sums |= dict.fromkeys(ids, score)
                dead = self._index.dead_among(ids)
                gone |= dead
                waiting -= len(ids) - len(dead)
            if waiting <= 0 and least == -math.inf:
                least = score - LEAD * bool(self._request.order)
        return sums, gone

    def _put_in_order(self, living: dict[int, float], sums: dict[int, float]) -> None:
        """Give the newest or the oldest, as was asked for, a clear lead over the rows it ties."""
        top, newest = max(map(sums.__getitem__, living)), self._request.order == "newest"
        ages = _ages(self._index, [id_ for id_ in living if sums[id_] > top - LEAD], newest)
        places = {age: n for n, age in enumerate(sorted(set(ages.values()), reverse=newest))}
        for id_, age in ages.items():
            living[id_] = top + MOST_HEAD_START + 1 / (1 + places[age])
            sums[id_] = top + LEAD * (places[age] == 0)

    def _let_the_dead_rival(
        self, leader: int, dead: dict[int, float], sums: dict[int, float]
    ) -> None:
        """Score a deleted v3 above a living v2, which is only the newest that is left."""
        tied = [id_ for id_ in dead if sums[id_] > sums[leader] - 2 * LEAD]
        if not tied:
            return
        newest = self._request.order == "newest"
        ages = _ages(self._index, [leader, *tied], newest)
        first = (max if newest else min)(ages, key=ages.__getitem__)
        if ages[first] != ages.get(leader):
            dead[first] = sums[first] = max(sums[first], sums[leader] + LEAD)

    def _top(self, scores: dict[int, float], limit: int, alive: bool) -> list[Rank]:
        """The sort keys of the ``limit`` rows with the highest scores, in order."""
        if not scores:
            return []
        least, rows = heapq.nlargest(limit, scores.values())[-1], self._index.rows
        chosen = [id_ for id_, score in scores.items() if score >= least]
        if len(chosen) > limit + _FEW:  # many tie for the last places, and the hottest take them
            tied = (id_ for id_ in self._index.hottest_first(alive) if scores.get(id_) == least)
            pinned = self._scorer.lookup.pinned
            chosen = [id_ for id_ in chosen if scores[id_] > least or id_ in pinned]
            chosen += itertools.islice(tied, limit)
        columns = ", ".join(rank_sql((), rows.viewer.sees_all).values())
        ranks = map(Rank._make, rows.select(columns, id_in(chosen), source=BY_ID))
        return sorted(it._replace(missing_words=1, tier=-scores[it.id]) for it in ranks)[:limit]


def _ages(index: FilteredIndex, ids: Collection[int], newest: bool) -> dict[int, _Age]:
    """A key for each row that is larger for a newer one. Of many, only the likeliest get one.

    Versions of one name go by what their names say, since an old one is often opened or copied
    later. Other rows go by when they were written, received or first used.
    """
    rows = index.rows
    made = f"coalesce({rows.use}.last_write, {rows.use}.last_received, {rows.use}.first_hit)"
    listed = rows.select(
        f"p.id, p.folded_stem, {made}",
        id_in(ids),
        f"ORDER BY {made} {'DESC' if newest else 'ASC'}, p.id LIMIT {_MOST_VERSIONS}",
        BY_ID,
    )
    found = {}
    family_times: dict[str, float] = {}
    for id_, name, time in listed:
        family = re.sub(rf"{VERSION_NUMBER}|{EARLY_VERSION}|{LATE_VERSION}|[\W_]", "", name)
        numbers = re.findall(rf"\d+|{NUMERAL}", " ".join(re.findall(VERSION_NUMBER, name)))
        found[id_] = (
            family_times.setdefault(family, time),
            re.search(LATE_VERSION, name) is not None,
            re.search(EARLY_VERSION, name) is None,
            tuple(int(n) if n.isdecimal() else terms.value_of(n) for n in numbers),
            time,
        )
    return found
