"""The order of a search: the rows that hold every word as typed, then the rest by evidence."""

from __future__ import annotations

import time
from collections.abc import Sequence
from datetime import tzinfo
from pathlib import Path
from typing import TYPE_CHECKING

from ..store import search_index
from ..support import limits
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.records import Record
from .index_queries import Candidates
from .sort_key import Rank
from .step1_exact_matches import Literal

if TYPE_CHECKING:
    from .step3_parse import Wording
    from .step6_rank import Evidence
    from .step7_confidence import Account, Accountant


class Search:
    """The best ``limit`` of the ``candidates`` for ``words``. Use it once.

    ``now`` and ``zone`` tell what "yesterday" is. ``own_words`` is the operator's glossary.
    """

    def __init__(
        self,
        candidates: Candidates,
        words: Sequence[str],
        limit: int,
        now: float | None = None,
        zone: tzinfo | None = None,
        own_words: Path | None = None,
    ) -> None:
        self._candidates, self.words, self._limit = candidates, _distinct(words), limit
        self._now, self._zone = time.time() if now is None else now, zone
        self._own_words = own_words
        self._accountant: Accountant | None = None
        self.corrected: list[str] = []  # the spellings that took the one word's place
        self.evidence: Evidence | None = None

    def records(self, ranks: Sequence[Rank]) -> list[Record]:
        found = {row.id: row for row in self._candidates.rows.with_ids(rank.id for rank in ranks)}
        return [found[rank.id] for rank in ranks]

    def account(self, record: Record) -> Account:
        """Of a row that does not hold every word as typed."""
        assert self._accountant is not None
        return self._accountant.account(record)

    def is_certain(self, record: Record) -> bool:
        """Whether such a row has every telling word, and in the sense that was asked for."""
        assert self._accountant is not None
        account = self._accountant.account(record)
        return account.is_whole and not self._accountant.is_doubtful(record, account)

    def ranks(self) -> list[Rank]:
        """The best rows in order. It may return more than the limit, and has the best dead row."""
        ranks = self._literal(self.words)
        if not ranks and any(" " in word.strip() for word in self.words):
            # No row has the phrase. A shell's quotes may be all that made it one.
            self.words = _distinct(" ".join(self.words).split())
            ranks = self._literal(self.words)
        if not self.words or sum(not rank.dead for rank in ranks) >= self._limit:
            return ranks
        is_one_word = len(self.words) == 1
        # A quick test, so that a search for a file's name need not load the word tables.
        if ranks and is_one_word and not self.words[0].replace(" ", "").isalnum():
            return ranks
        from . import step3_parse
        from .vocabulary.glossary import Glossary

        worded = step3_parse.read(self.words, self._now, self._zone, Glossary(self._own_words))
        if is_one_word and ranks:
            return sorted(ranks + self._in_other_words(worded, ranks))
        if is_one_word and (ranks := self._corrected(worded)):
            return ranks
        ranks = sorted(ranks + self._by_evidence(worded, ranks))
        if not ranks:
            search_index.spot_check(self._candidates.rows.db)
        return ranks

    def _literal(self, words: Sequence[str]) -> list[Rank]:
        if len(words) > limits.QUERY_WORDS:
            return []
        return Literal(self._candidates, words, self._limit).ranks()

    def _by_evidence(self, worded: Wording, known: Sequence[Rank]) -> list[Rank]:
        from .step6_rank import Evidence
        from .step7_confidence import Accountant

        self.evidence = Evidence(self._candidates, worded, {rank.id for rank in known})
        self._accountant = Accountant(worded, self.evidence)
        return self.evidence.ranks(self._limit)

    def _in_other_words(self, worded: Wording, known: Sequence[Rank]) -> list[Rank]:
        """The rows of one word are followed only by those that have all of it in another form."""
        if worded.is_everyday:
            return self._by_evidence(worded, known)
        word = self.words[0]
        has_forms = terms.stem(word) != fold(word) or any(term.others for term in worded.wanted)
        if not has_forms and not all(rank.dead for rank in known):
            return []
        ranks = self._by_evidence(worded, known)
        rows = zip(ranks, self.records(ranks), strict=True)
        return [rank for rank, record in rows if self.account(record).is_whole]

    def _corrected(self, worded: Wording) -> list[Rank]:
        """The rows that hold the one word with a typo mended; none if it is spelled right.

        Chinese is left to the evidence: a character that does not sound alike is no slip.
        """
        from .term_lookup import Lookup
        from .typos import corrections

        unknown = (word for word in worded.words if word.is_telling and not word.is_known)
        parts = terms.words(" ".join(worded.text[word.start : word.end] for word in unknown))
        if all(map(Lookup(self._candidates).is_known, map(terms.stem, parts))):
            return []
        self.corrected = corrections(self._candidates, fold(self.words[0]))
        best: dict[int, Rank] = {}
        for rank in sorted(rank for word in self.corrected for rank in self._literal([word])):
            best.setdefault(rank.id, rank)
        return list(best.values())


def _distinct(words: Sequence[str]) -> list[str]:
    return list({fold(word): word for word in words if fold(word)}.values())
