"""The order of a search: the rows that hold every word as typed, then the rest by evidence."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import tzinfo
from typing import TYPE_CHECKING

from .. import limits
from ..folding import fold
from ..records import Record
from ..store import index
from ..store.ranking import Rank
from .candidates import BY_ID, Candidates
from .literal import Literal

if TYPE_CHECKING:
    from .evidence import Weighed
    from .wording import Wording


class Search:
    """The best ``limit`` of the ``candidates`` for ``words``. Use it once.

    ``now`` and ``zone`` tell what "yesterday" is.
    """

    def __init__(
        self,
        candidates: Candidates,
        words: Sequence[str],
        limit: int,
        now: float | None = None,
        zone: tzinfo | None = None,
    ) -> None:
        self._candidates, self._words, self._limit = candidates, words, limit
        self._now, self._zone = time.time() if now is None else now, zone
        self.corrected: list[str] = []  # the spellings that took the one word's place
        self.wording: Wording | None = None
        self.weighed: Weighed | None = None

    def records(self, ranks: Sequence[Rank]) -> list[Record]:
        ids = ",".join(str(rank.id) for rank in ranks)
        found = {r.id: r for r in self._candidates.rows.records(f"p.id IN ({ids})", source=BY_ID)}
        return [found[rank.id] for rank in ranks]

    def ranks(self) -> list[Rank]:
        """The best rows in order. It may return more than the limit, and has the best dead row."""
        fits = len(self._words) <= limits.QUERY_WORDS
        ranks = self._literal(self._words) if fits else []
        if not self._words or sum(not rank.dead for rank in ranks) >= self._limit:
            return ranks
        is_one_word = len(self._words) == 1
        if ranks and is_one_word and not _may_be_everyday(self._words[0]):
            return ranks
        from . import evidence, wording

        worded = wording.read(self._words, self._now, self._zone)
        if ranks and is_one_word and not worded.is_everyday:
            return ranks
        if is_one_word and not ranks and (ranks := self._corrected(worded)):
            return ranks
        self.wording = worded
        self.weighed = evidence.weigh(self._candidates, worded, self._limit, {r.id for r in ranks})
        if not (ranks or self.weighed.ranks):
            index.spot_check(self._candidates.rows.db)
        return sorted(ranks + self.weighed.ranks)

    def _literal(self, words: Sequence[str]) -> list[Rank]:
        return Literal(self._candidates, words, self._limit).ranks()

    def _corrected(self, worded: Wording) -> list[Rank]:
        """The rows that hold the one word with a typo mended; none if it is spelled right."""
        from .lookup import Lookup
        from .typos import corrections

        lookup = Lookup(self._candidates)
        parts = (term.token for term in worded.wanted if term.telling and term.token.isalpha())
        if all(map(lookup.is_known, parts)):
            return []
        self.corrected = corrections(self._candidates, fold(self._words[0]))
        best: dict[int, Rank] = {}
        for rank in sorted(rank for word in self.corrected for rank in self._literal([word])):
            best.setdefault(rank.id, rank)
        return list(best.values())


def _may_be_everyday(word: str) -> bool:
    """A quick test, so that a search for a file's name need not load the word tables."""
    return word.replace(" ", "").isalpha()
