"""One search from start to end: the words as typed, and failing that their corrections."""

from __future__ import annotations

from .. import limits
from ..folding import fold
from ..records import Matches, Query
from ..store import index
from .candidates import Candidates
from .query import Search


def matches(candidates: Candidates, query: Query) -> Matches:
    words = tuple(dict.fromkeys(filter(None, map(fold, query.words))))
    best = Search(candidates, words, query.limit).best()
    approximate = False
    if not best:
        from .typos import corrections

        index.spot_check(candidates.rows.db)
        guesses = [guess for word in words for guess in corrections(candidates, word)]
        if guesses:
            words, approximate = tuple(dict.fromkeys(guesses))[: limits.QUERY_WORDS], True
            best = Search(candidates, words, query.limit).best()
    records = [record for _, record in best]
    return Matches(records, words, approximate, [rank.if_alive for rank, _ in best])
