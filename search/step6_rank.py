"""Ordering the rows that do not hold every word as typed: by weight of evidence, then by heat."""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Collection
from functools import cached_property

from ..store.selection import BY_ID, id_in
from . import sort_key, versions
from .cues import Share, cues_of, worked_on
from .index_queries import Candidates
from .sort_key import Rank
from .step2_tokenise import EARLIER
from .step3_parse import Wording
from .step4_candidates import as_typed, clues_of, named_just_so
from .step5_score import Group, groups_of, with_shares
from .term_lookup import Lookup

# So much more evidence is a clear lead, and less is a tie.
LEAD = 1.0
# The hottest rows have a head start, which falls with the logarithm of their place.
# A pin counts as first.
_HEAD_START, _PLACES = 0.3, 256
_MOST_START = _HEAD_START * math.log(1 + _PLACES)
_NAMED_JUST_SO = 3.0
_MOST_GUESSES = 3
_MOST_CHECKED = 2_000
_FEW = 256


class Evidence:
    """Weighs the rows for one request, but for those ``known`` to hold its words as typed.

    ``of`` has the sum of each ranked row, by id.
    """

    def __init__(self, candidates: Candidates, wording: Wording, known: Collection[int]) -> None:
        self._candidates, self._wording, self._known = candidates, wording, known
        self._lookup = Lookup(candidates)
        # Behind rows that have every word, those with only a common one are not worth reading.
        self.clues = clues_of(self._lookup, wording, only_rare=bool(known))
        self.cues = list(cues_of(self._lookup, candidates, wording, self.clues))
        if not (wording.names_something or wording.is_everyday):
            self.cues.append(Share(_NAMED_JUST_SO, named_just_so(candidates, self.clues)))
        self.of: dict[int, float] = {}

    def ranks(self, limit: int) -> list[Rank]:
        """The best ``limit`` living rows and the dead that rival them."""
        shown = self._sharing_a_word(telling=True)
        fitting = sorted((cue.ids for cue in self.cues if cue.is_reason), key=len)
        if self._wording.is_everyday and any(fitting):
            shown.update(*fitting)
        elif shown or self._known:
            # One everyday word is too little then: 护照照片 is not any photo.
            shown.update(*(set(a).intersection(b) for a, b in itertools.combinations(fitting, 2)))
        else:
            shown = self._guesses(set[int]().union(*fitting))
        shown |= self._sharing_a_word(telling=False)
        shown.difference_update(self._known)
        return self._ranked(shown, limit)

    def _sharing_a_word(self, telling: bool) -> set[int]:
        """With the request: a telling word, or else any other that is more than a trifle."""
        found: set[int] = set()
        for wanted, holders, *_ in self.clues:
            counts = wanted.is_word or (wanted.share > 0 and not self._wording.names_something)
            if holders and wanted.telling == telling and (telling or counts):
                # Many a folder has a small number by chance, as /volume2 does.
                found.update(holders.by_name, () if wanted.is_small_number else holders.by_folder)
        return found

    def _guesses(self, fitting: set[int]) -> set[int]:
        """When no row shares a word: a few of the kind, the time or the filter that was named."""
        if not fitting and self._candidates.is_filtered:
            fitting = self._candidates.allowed or fitting
        elif not fitting and self._wording.only_points:
            hottest = itertools.islice(self._candidates.hottest_first(True), _PLACES)
            fitting = set(self._lookup.visible(list(hottest)))
        return {rank.id for rank in self._ranked(fitting, _MOST_GUESSES) if not rank.dead}

    def _ranked(self, ids: set[int], limit: int) -> list[Rank]:
        if not ids:
            return []
        wording = self._wording
        groups = groups_of(ids, self.clues, self.cues, wording.weights)
        favours = [] if wording.order else self._favours(groups)
        groups = with_shares(groups, ids, favours)
        sums, gone = self._contenders(groups, limit)
        scores, dead = sums.copy(), {id_: sums[id_] for id_ in gone}
        for id_ in gone:
            del scores[id_]
        for id_ in self._head_starts.keys() & scores.keys():
            scores[id_] += self._head_starts[id_]
        if wording.order and scores:
            self._put_in_order(scores, sums)
            self._let_the_dead_rival(max(scores, key=scores.__getitem__), dead, sums)
        ranks = _best(self._candidates, scores, limit, self._lookup.pinned, alive=True)
        ranks += _best(self._candidates, dead, limit, self._lookup.pinned, alive=False)
        for id_ in (rank.id for rank in ranks):
            self.of[id_] = sums[id_] - sum(favour.weight for favour in favours if id_ in favour.ids)
        return ranks

    def _favours(self, groups: list[Group]) -> list[Share]:
        """What outweighs any head start in the order, but like it makes no answer sure."""
        favours = [Share(_MOST_START, as_typed(self._wording, self.clues))]
        if self._wording.span(EARLIER):
            best: set[int] = set()
            for group in groups:
                if len(best) + len(group.ids) > _MOST_CHECKED:
                    break
                best |= group.ids
            favours.append(Share(2 * _MOST_START, set(worked_on(self._candidates, best))))
        return favours

    @cached_property
    def _head_starts(self) -> dict[int, float]:
        hottest = itertools.islice(self._candidates.hottest_first(True), _PLACES)
        places = {id_: place for place, id_ in enumerate(hottest)}
        places |= dict.fromkeys(self._lookup.pinned, 0)
        return {id_: _MOST_START - _HEAD_START * math.log(1 + n) for id_, n in places.items()}

    def _contenders(self, groups: list[Group], limit: int) -> tuple[dict[int, float], set[int]]:
        """The sums of the rows that could be among the best, and which of them are dead."""
        sums: dict[int, float] = {}
        gone: set[int] = set()
        # Rows are taken until the page is full, and with an order all that tie for the lead.
        least, waiting = -math.inf, limit
        for weight, _, ids in groups:
            if weight < least:
                if weight + _MOST_START < least:
                    break
                ids = ids.intersection(self._head_starts)
            if ids:
                sums |= dict.fromkeys(ids, weight)
                dead = self._candidates.dead_among(ids)
                gone |= dead
                waiting -= len(ids) - len(dead)
            if waiting <= 0 and least == -math.inf:
                least = weight - LEAD * bool(self._wording.order)
        return sums, gone

    def _put_in_order(self, scores: dict[int, float], sums: dict[int, float]) -> None:
        """Let the newest or the oldest lead, of the rows that tie for the lead.

        That was asked for, so unlike heat it is evidence, and the lead is a clear one.
        """
        top, newest = max(map(sums.__getitem__, scores)), self._wording.order == "newest"
        tied = [id_ for id_ in scores if sums[id_] > top - LEAD]
        ages = versions.ages(self._candidates, tied, newest)
        places = {age: n for n, age in enumerate(sorted(set(ages.values()), reverse=newest))}
        for id_, age in ages.items():
            scores[id_] = top + _MOST_START + 1 / (1 + places[age])
            sums[id_] = top + LEAD * (places[age] == 0)

    def _let_the_dead_rival(
        self, leader: int, dead: dict[int, float], sums: dict[int, float]
    ) -> None:
        """If v3 is gone, v2 is only the newest that is left."""
        tied = [id_ for id_ in dead if sums[id_] > sums[leader] - 2 * LEAD]
        if not tied:
            return
        newest = self._wording.order == "newest"
        ages = versions.ages(self._candidates, [leader, *tied], newest)
        first = (max if newest else min)(ages, key=ages.__getitem__)
        if ages[first] != ages.get(leader):
            dead[first] = sums[first] = max(sums[first], sums[leader] + LEAD)


def _best(
    candidates: Candidates, scores: dict[int, float], limit: int, pinned: set[int], alive: bool
) -> list[Rank]:
    if not scores:
        return []
    least = heapq.nlargest(limit, scores.values())[-1]
    chosen = [id_ for id_, score in scores.items() if score >= least]
    if len(chosen) > limit + _FEW:  # many tie for the last places, and the hottest take them
        tied = (id_ for id_ in candidates.hottest_first(alive) if scores.get(id_) == least)
        chosen = [id_ for id_ in chosen if scores[id_] > least or id_ in pinned]
        chosen += itertools.islice(tied, limit)
    rows = candidates.rows
    sql = sort_key.rank_sql(0, rows.viewer.sees_all)
    columns = ", ".join(sql[field] for field in Rank._fields)
    found = rows.select(columns, id_in(chosen), source=BY_ID)
    ranks = (Rank(*row) for row in found)
    return sorted(rank._replace(missing_words=1, tier=-scores[rank.id]) for rank in ranks)[:limit]
