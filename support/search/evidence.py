"""Ordering the rows that do not hold every word as typed: by weight of evidence, then by heat.

A shared term weighs ln(1 + rows / rows that have it), so a rare one says more than a common one.
Both counts are of the rows that this viewer may see.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

from .. import limits
from ..kinds import FOLDER
from ..records import RECEIVED, WRITTEN
from ..store import journal, ranking, tokens
from ..store.ranking import Rank
from .candidates import BY_ID, Candidates
from .holders import Holders, Lookup
from .wording import Wording

_IN_FOLDER = 0.6  # of a term's weight
# An everyday word weighs the same however many rows fit it.
_KIND, _TIME, _ACTION = 3.5, 3.5, 2.5
# The hottest rows have a head start, which falls with the logarithm of their place.
# A pin counts as first.
_HEAD_START, _PLACES = 0.3, 256
_FEW = 256
_MOST_TERMS = 3 * limits.QUERY_WORDS  # a Chinese word of two characters is three terms


class Weighed(NamedTuple):
    ranks: list[Rank]
    evidence: dict[int, float]  # by id, without the head start
    matched: set[str]  # the tokens that some row has
    inside: set[str]  # what was found inside longer words, corrected or not


class _Clue(NamedTuple):
    weight: float
    holders: Holders
    telling: bool


def weigh(candidates: Candidates, wording: Wording, limit: int, known: Collection[int]) -> Weighed:
    """The best ``limit`` living rows and the best dead ones, leaving out the ``known``."""
    lookup = Lookup(candidates)
    evidence: dict[int, float] = {}
    shown: set[int] = set()
    for weight, holders, telling in _clues(lookup, wording):
        _add(evidence, holders.by_name, weight)
        _add(evidence, holders.by_folder, weight * _IN_FOLDER)
        if telling or not wording.names_something:
            shown.update(holders.by_name, holders.by_folder)
    cues = list(_cues(lookup, candidates, wording))
    for weight, ids in cues:
        _add(evidence, ids, weight)
    shown |= _by_cues_alone(wording, [ids for _, ids in cues])
    shown.difference_update(known)
    dead = shown & candidates.dead
    living = shown - dead
    scores = (
        {id_: evidence[id_] for id_ in living}
        if dead or len(living) < len(evidence)
        else dict(evidence)
    )
    if living:
        hottest = itertools.islice(candidates.hottest_first(True), _PLACES)
        places = {id_: place for place, id_ in enumerate(hottest)} | dict.fromkeys(lookup.pinned, 0)
        for id_ in places.keys() & scores.keys():
            scores[id_] += _HEAD_START * math.log((1 + _PLACES) / (1 + places[id_]))
    ranks = _best(candidates, scores, limit, lookup.pinned, alive=True)
    ranks += _best(
        candidates, {id_: evidence[id_] for id_ in dead}, limit, lookup.pinned, alive=False
    )
    return Weighed(ranks, {r.id: evidence[r.id] for r in ranks}, lookup.matched, lookup.inside)


def _add(evidence: dict[int, float], ids: Iterable[int], weight: float) -> None:
    so_far = evidence.get
    for id_ in ids:
        evidence[id_] = so_far(id_, 0) + weight


def _clues(lookup: Lookup, wording: Wording) -> list[_Clue]:
    clues = []
    for term in wording.wanted:
        holders = lookup.term(term.token)
        if not holders and term.telling:
            holders = lookup.guess(term.typed)
        if holders:
            weight = term.share * holders.certainty * math.log(1 + lookup.rows / len(holders))
            clues.append(_Clue(weight, holders, term.telling))
    return heapq.nlargest(_MOST_TERMS, clues, key=lambda clue: (clue.telling, clue.weight))


def _cues(
    lookup: Lookup, candidates: Candidates, wording: Wording
) -> Iterator[tuple[float, set[int]]]:
    """For each sort of everyday word in the request, the rows that fit it."""
    rows = candidates.rows
    if wording.kinds:
        kinds = {kind for fitting in wording.kinds for kind in fitting}
        wanted = (kind[1:] if kind[0] == "." else tokens.kind(kind) for kind in kinds - {FOLDER})
        ids = {id_ for token in wanted for id_ in lookup.term(token).by_name}
        if FOLDER in kinds:
            ids.update(candidates.where("is_dir", "paths p INDEXED BY paths_folders"))
        yield _KIND, ids
    if wording.period:
        start, end = map(rows.bind, wording.period)
        times = ("last_hit", "first_hit", "last_write")
        used = " OR ".join(
            f"{rows.use}.{at} >= {start} AND {rows.use}.{at} < {end}" for at in times
        )
        ids = set(candidates.where(f"({used})"))
        entries = f"SELECT path_id AS id FROM journal j WHERE {journal.seen(rows, *wording.period)}"
        yield _TIME, ids.union(lookup.visible(candidates.ids(entries)))
    if wording.action:
        column = {WRITTEN: "last_write", RECEIVED: "last_received"}[wording.action]
        done = f"p.{column} IS NOT NULL AND {rows.use}.{column} IS NOT NULL"
        yield _ACTION, set(candidates.where(done))


def _by_cues_alone(wording: Wording, fitting: list[set[int]]) -> set[int]:
    """With a name in the request, one everyday word is too little: 护照照片 is not any photo."""
    if not wording.names_something:
        return set().union(*fitting)
    return set().union(*(a & b for a, b in itertools.combinations(fitting, 2)))


def _best(
    candidates: Candidates, scores: dict[int, float], limit: int, pinned: set[int], alive: bool
) -> list[Rank]:
    if not scores:
        return []
    least = heapq.nlargest(limit, scores.values())[-1]
    chosen = [id_ for id_, score in scores.items() if score >= least]
    if len(chosen) > limit + _FEW:  # many tie for the last places, and the hottest take them
        tied = {id_ for id_ in chosen if scores[id_] == least}
        hottest = filter(tied.__contains__, candidates.hottest_first(alive))
        chosen = [*(set(chosen) - tied), *(tied & pinned), *itertools.islice(hottest, limit)]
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
