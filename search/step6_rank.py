"""Step 6: choose the candidates worth showing, and order them by score, version and heat."""

import heapq
import itertools
import math
import re
from collections.abc import Collection

from ..store import index_tokens
from ..store.visible_rows import BY_ID, id_in
from ..support.file_types import LITTER
from ..support.language import numerals
from ..support.language.versions import EARLY_VERSION, LATE_VERSION, VERSION_NUMBER
from .filtered_index import FilteredIndex
from .sort_key import LEAD, Rank, rank_sql
from .step2_tokenise import ORDER
from .step3_query_expansion import ends_of
from .step5_score import HOTTEST, MOST_HEAD_START, Group, Scorer, with_signals
from .vocabulary.everyday_words import STEPS_BACK, SUPERLATIVE

_MOST_GUESSES = 3
_FEW = 256
_MOST_VERSIONS = 256  # taken by time, before their names are looked at
_BY_SIZE = ("largest", "smallest")
# Larger for a newer or a larger file. Versions of one name have the same first number.
_Key = tuple[float, ...]


class Ranking:
    """Orders the rows for one request. ``scores`` has that of each ranked row, without its heat."""

    def __init__(self, scorer: Scorer) -> None:
        self._scorer, self._request, self._index = scorer, scorer.request, scorer.lookup.index
        self.scores: dict[int, float] = {}
        self.picked: set[int] = set()  # the rows that the asked order has put ahead of others
        self._is_descending = self._request.order not in ("oldest", "smallest")

    def best(self, limit: int, exact: Collection[int]) -> list[Rank]:
        """The best ``limit`` living rows and the dead that rival them, but for the ``exact``."""
        shown = self._sharing_a_word(telling=True) | self._scorer.said.shown()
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
        elif not fitting and self._request.only_points and self._request.order in _BY_SIZE:
            fitting = set(self._index.where("p.size IS NOT NULL AND p.alive"))
        elif not fitting and self._request.only_points:
            hottest = itertools.islice(self._index.hottest_first(True), HOTTEST)
            fitting = set(self._scorer.lookup.visible(list(hottest)))
        return {rank.id for rank in self._ranked(fitting, _MOST_GUESSES) if not rank.dead}

    def _ranked(self, ids: set[int], limit: int) -> list[Rank]:
        lookup = self._scorer.lookup
        ids = ids - set(lookup.term(index_tokens.kind(LITTER)).by_name).difference(lookup.pinned)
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
            if self._request.order not in STEPS_BACK:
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
        """Give the newest, the largest or whichever was asked for a clear lead over its ties."""
        top = max(map(sums.__getitem__, living))
        keys = self._keys([id_ for id_ in living if sums[id_] > top - LEAD])
        in_order = sorted(set(keys.values()), reverse=self._is_descending)
        if back := STEPS_BACK.get(self._request.order):
            in_order.insert(0, in_order.pop(_steps_back(in_order, back)))
        places = {key: n for n, key in enumerate(in_order)}
        for id_, key in keys.items():
            living[id_] = top + MOST_HEAD_START + 1 / (1 + places[key])
            sums[id_] = top + LEAD * (places[key] == 0)
        if self._singles_out(len(in_order)):
            self.picked = {id_ for id_, key in keys.items() if key == in_order[0]}

    def _singles_out(self, choices: int) -> bool:
        """Whether the order leaves no doubt among so many. To some, 上一版 is the last one."""
        request = self._request
        if request.order in STEPS_BACK or (request.only_points and request.order not in _BY_SIZE):
            return False
        typed = request.text[slice(*ends_of(request.span(ORDER)))]
        return choices == 2 or (choices > 2 and bool(re.search(SUPERLATIVE, typed.lower())))

    def _keys(self, ids: Collection[int]) -> dict[int, _Key]:
        if self._request.order not in _BY_SIZE:
            return _ages(self._index, ids, self._is_descending)
        direction = "DESC" if self._is_descending else "ASC"
        tail = f"ORDER BY p.size {direction} LIMIT {_MOST_VERSIONS}"
        where = f"{id_in(ids)} AND p.size IS NOT NULL"
        listed = self._index.rows.select("p.id, p.size", where, tail, BY_ID)
        return {id_: (size,) for id_, size in listed}

    def _let_the_dead_rival(
        self, leader: int, dead: dict[int, float], sums: dict[int, float]
    ) -> None:
        """Score a deleted v3 above a living v2, which is only the newest that is left."""
        tied = [id_ for id_ in dead if sums[id_] > sums[leader] - 2 * LEAD]
        if not tied:
            return
        keys = self._keys([leader, *tied])
        first = (max if self._is_descending else min)(keys, key=keys.__getitem__, default=leader)
        if keys.get(first) != keys.get(leader):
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


def _steps_back(newest_first: list[_Key], back: int) -> int:
    """The place of the version so far behind the newest, of the first name that has one."""
    places = range(back, len(newest_first))
    of_one_name = (n for n in places if newest_first[n][0] == newest_first[n - back][0])
    return next(of_one_name, min(back, len(newest_first) - 1))


def _ages(index: FilteredIndex, ids: Collection[int], newest: bool) -> dict[int, _Key]:
    """A key for each row that is larger for a newer one. Of many, only the likeliest get one.

    Versions of one name go by what their names say, since an old one is often opened or copied
    later. Other rows go by when they were written, received or first used, or else by mtime.
    """
    rows = index.rows
    use = rows.use
    made = (
        f"coalesce({use}.last_write, {use}.last_received, nullif({use}.first_hit, 0), p.mtime, 0)"
    )
    listed = rows.select(
        f"p.id, p.folded_stem, {made}",
        id_in(ids),
        f"ORDER BY {made} {'DESC' if newest else 'ASC'}, p.id LIMIT {_MOST_VERSIONS}",
        BY_ID,
    )
    found: dict[int, _Key] = {}
    family_times: dict[str, float] = {}
    for id_, name, time in listed:
        family = re.sub(rf"{VERSION_NUMBER}|{EARLY_VERSION}|{LATE_VERSION}|[\W_]", "", name)
        numbers = re.findall(rf"\d+|{numerals.NUMERAL}", " ".join(re.findall(VERSION_NUMBER, name)))
        found[id_] = (
            family_times.setdefault(family, time),
            re.search(LATE_VERSION, name) is not None,
            re.search(EARLY_VERSION, name) is None,
            *map(numerals.value_of, numbers),
            -1,  # so v3 is older than v3.1, whatever their times
            time,
        )
    return found
