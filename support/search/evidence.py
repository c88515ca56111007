"""Ordering the rows that do not hold every word as typed: by weight of evidence, then by heat.

A shared term weighs ln(1 + rows / rows that have it), so a rare one says more than a common one.
Both counts are of the rows that this viewer may see.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Collection
from typing import NamedTuple

from .. import limits
from ..store import ranking
from ..store.ranking import Rank
from .candidates import BY_ID, Candidates
from .cues import Share, cues_of
from .lookup import Lookup
from .wording import Wanted, Wording

_IN_FOLDER = 0.6  # of a term's weight
# The hottest rows have a head start, which falls with the logarithm of their place.
# A pin counts as first.
_HEAD_START, _PLACES = 0.3, 256
_FEW = 256
# Terms are taken rarest first, until their rows add up to more than this, or an eighth of all.
# The commoner ones would cost most to read and say least. Some are taken whatever they cost.
_ROWS_READ, _LEAST_TERMS = 2_000, 2
_MOST_TERMS = 3 * limits.QUERY_WORDS  # a Chinese word of two characters is three terms


class Weighed(NamedTuple):
    ranks: list[Rank]
    evidence: dict[int, float]  # by id, without the head start
    matched: set[str]  # the tokens that some row has
    inside: set[str]  # what was found inside longer words, corrected or not


class _Clue(NamedTuple):
    shares: tuple[Share, Share]
    telling: bool


def weigh(candidates: Candidates, wording: Wording, limit: int, known: Collection[int]) -> Weighed:
    """The best ``limit`` living rows and the dead that rival them, leaving out the ``known``."""
    lookup = Lookup(candidates)
    clues = _clues(lookup, wording)
    cues = list(cues_of(lookup, candidates, wording))
    scores = _sums(clues, cues, wording.names_something)
    for id_ in known:
        scores.pop(id_, None)
    scores = _contenders(candidates, scores, limit)
    dead = {id_: scores.pop(id_) for id_ in candidates.dead_among(scores.keys())}
    plain: dict[int, float] = {}  # the evidence of those that get a head start
    if scores:
        hottest = itertools.islice(candidates.hottest_first(True), _PLACES)
        places = {id_: place for place, id_ in enumerate(hottest)} | dict.fromkeys(lookup.pinned, 0)
        plain = {id_: scores[id_] for id_ in places if id_ in scores}
        for id_ in plain:
            scores[id_] += _head_start(places[id_])
    ranks = _best(candidates, scores, limit, lookup.pinned, alive=True)
    ranks += _best(candidates, dead, limit, lookup.pinned, alive=False)
    evidence = {rank.id: plain.get(rank.id, -rank.tier) for rank in ranks}
    return Weighed(ranks, evidence, lookup.matched, lookup.inside)


def _head_start(place: int) -> float:
    return _HEAD_START * math.log((1 + _PLACES) / (1 + place))


def _contenders(candidates: Candidates, scores: dict[int, float], limit: int) -> dict[int, float]:
    """Without the rows that no head start could bring to the page, which are most of them."""
    if len(scores) <= _FEW:
        return scores
    leaders = heapq.nlargest(2 * limit, scores, key=scores.__getitem__)
    if len(leaders) - len(candidates.dead_among(set(leaders))) < limit:
        return scores
    least = scores[leaders[-1]] - _head_start(0)
    return {id_: score for id_, score in scores.items() if score >= least}


def _sums(clues: list[_Clue], cues: list[Share], names_something: bool) -> dict[int, float]:
    """The evidence of each row that has a reason to be shown."""
    reasons: list[Share] = []
    others: list[Share] = []
    for clue in clues:
        (reasons if clue.telling or not names_something else others).extend(clue.shares)
    (others if names_something else reasons).extend(cues)
    # The longest list starts the sums, which spares it the loop.
    first, *reasons = sorted(reasons, key=lambda share: -len(share.ids)) or [Share(0, ())]
    sums = dict.fromkeys(first.ids, first.weight)
    for weight, ids in reasons:
        for id_ in ids:
            sums[id_] = sums.get(id_, 0) + weight
    if names_something:
        # One everyday word is too little then: 护照照片 is not any photo.
        for a, b in itertools.combinations(cues, 2):
            sums |= dict.fromkeys(itertools.filterfalse(sums.__contains__, _both(a, b)), 0)
    for weight, ids in others:
        for id_ in filter(sums.__contains__, ids):
            sums[id_] += weight
    return sums


def _both(a: Share, b: Share) -> set[int]:
    fewer, more = sorted((a.ids, b.ids), key=len)
    return set(fewer).intersection(more)


def _clues(lookup: Lookup, wording: Wording) -> list[_Clue]:
    """Of the most telling terms."""
    if len(wording.wanted) <= _LEAST_TERMS:
        return list(filter(None, (_clue(lookup, term) for term in wording.wanted)))
    sizes = lookup.sizes([term.token for term in wording.wanted])
    clues: list[_Clue] = []
    room = max(_ROWS_READ, lookup.rows // 8)
    for term in sorted(wording.wanted, key=lambda term: (not term.telling, sizes[term.token])):
        if len(clues) == _MOST_TERMS:
            break
        if sizes[term.token] <= room or len(clues) < _LEAST_TERMS:
            room -= sizes[term.token]
            clues += filter(None, [_clue(lookup, term)])
    return clues


def _clue(lookup: Lookup, term: Wanted) -> _Clue | None:
    holders = lookup.term(term.token)
    if not holders and term.telling:
        holders = lookup.guess(term.typed)
    if not holders:
        return None
    weight = term.share * holders.certainty * math.log(1 + lookup.rows / len(holders))
    in_folder = Share(weight * _IN_FOLDER, holders.by_folder)
    if term.token.isdigit() and holders.by_name:
        # A number in some folder above them all, as in /mnt/disk8, leaves August as rare as it is.
        weight = term.share * math.log(1 + lookup.rows / len(holders.by_name))
    return _Clue((Share(weight, holders.by_name), in_folder), term.telling)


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
    sql = ranking.rank_sql(0, rows.viewer.sees_all)
    found = rows.select(
        ", ".join(sql[field] for field in Rank._fields),
        f"p.id IN ({','.join(map(str, chosen))})",
        "",
        BY_ID,
    )
    ranks = (Rank(*row) for row in found)
    return sorted(rank._replace(missing_words=1, tier=-scores[rank.id]) for rank in ranks)[:limit]
