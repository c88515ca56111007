"""Ordering the rows that do not hold every word as typed: by weight of evidence, then by heat.

A shared term weighs ln(1 + rows / rows that have it), so a rare one says more than a common one.
Both counts are of the rows that this viewer may see.
"""

from __future__ import annotations

import heapq
import itertools
import math
from collections.abc import Collection, Iterator
from typing import NamedTuple

from .. import limits
from ..kinds import FOLDER
from ..records import RECEIVED, WRITTEN
from ..store import journal, ranking, tokens
from ..store.ranking import Rank
from .candidates import BY_ID, CHAT_ROWS, Candidates
from .holders import Holders, Lookup
from .wording import Wording

_IN_FOLDER = 0.6  # of a term's weight
# An everyday word weighs the same however many rows fit it.
_KIND, _TIME, _ACTION = 3.5, 3.5, 2.5
# The hottest rows have a head start, which falls with the logarithm of their place.
# A pin counts as first.
_HEAD_START, _PLACES = 0.3, 256
_FEW = 64
# Terms are taken rarest first, until their rows add up to more than this, or a quarter of all.
# The commoner ones would cost most to read and say least. Some are taken whatever they cost.
_ROWS_READ, _LEAST_TERMS = 2_000, 2
_TWO_DAYS = 2 * 86_400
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
    clues = _clues(lookup, wording)
    cues = list(_cues(lookup, candidates, wording))
    shown = _by_cues_alone(wording, [ids for _, ids in cues])
    for clue in clues:
        if clue.telling or not wording.names_something:
            shown.update(clue.holders.by_name, clue.holders.by_folder)
    shown.difference_update(known)
    evidence = dict.fromkeys(shown, 0.0)
    shares = [(clue.weight, clue.holders.by_name) for clue in clues]
    shares += [(clue.weight * _IN_FOLDER, clue.holders.by_folder) for clue in clues]
    for weight, ids in (*shares, *cues):
        for id_ in shown.intersection(ids):
            evidence[id_] += weight
    scores = evidence.copy()
    dead = {id_: scores.pop(id_) for id_ in (shown & candidates.dead if shown else ())}
    if scores:
        hottest = itertools.islice(candidates.hottest_first(True), _PLACES)
        places = {id_: place for place, id_ in enumerate(hottest)} | dict.fromkeys(lookup.pinned, 0)
        for id_ in places.keys() & scores.keys():
            scores[id_] += _HEAD_START * math.log((1 + _PLACES) / (1 + places[id_]))
    ranks = _best(candidates, scores, limit, lookup.pinned, alive=True)
    ranks += _best(candidates, dead, limit, lookup.pinned, alive=False)
    return Weighed(ranks, {r.id: evidence[r.id] for r in ranks}, lookup.matched, lookup.inside)


def _clues(lookup: Lookup, wording: Wording) -> list[_Clue]:
    """Of the most telling terms."""
    sizes = lookup.sizes([term.token for term in wording.wanted])
    clues: list[_Clue] = []
    room = max(_ROWS_READ, lookup.rows // 4)
    for term in sorted(wording.wanted, key=lambda term: (not term.telling, sizes[term.token])):
        if len(clues) == _MOST_TERMS:
            break
        if sizes[term.token] > room and len(clues) >= _LEAST_TERMS:
            continue
        room -= sizes[term.token]
        holders = lookup.term(term.token)
        if not holders and term.telling:
            holders = lookup.guess(term.typed)
        if holders:
            weight = term.share * holders.certainty * math.log(1 + lookup.rows / len(holders))
            clues.append(_Clue(weight, holders, term.telling))
    return clues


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
    # The indexes of ``paths`` answer these alone, which is far quicker than reading rows.
    own = "SELECT id FROM paths WHERE" if rows.viewer.sees_all else f"{CHAT_ROWS} AND"
    if wording.period:
        start, end = wording.period
        since, until = rows.bind(start), rows.bind(end)
        times = (
            f"{at} >= {since} AND {at} < {until}" for at in ("last_hit", "first_hit", "last_write")
        )
        used = f"{own} last_hit >= {since} AND coalesce({' OR '.join(times)}, 0)"
        if end - start < _TWO_DAYS:  # a file of that day may have been used again since
            used += f" UNION ALL {journal.ids_in(rows, start, end)}"
        yield _TIME, set(lookup.visible(candidates.ids(used)))
    if wording.action:
        column = {WRITTEN: "last_write", RECEIVED: "last_received"}[wording.action]
        yield _ACTION, set(lookup.visible(candidates.ids(f"{own} {column} IS NOT NULL")))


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
