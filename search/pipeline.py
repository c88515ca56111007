"""One search from start to end. It runs the numbered steps, and stops as soon as it can.

Rows that hold every word as typed come first (step 1). Only if they do not fill the page is the
request read as everyday language (steps 2 to 7). Those steps are imported late, since their word
tables would slow the script's search for a plain name.
"""

from __future__ import annotations

import math
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from ..store import journal, search_index
from ..store.said import IS_A_PICK
from ..store.visible_rows import BY_ID, id_in
from ..support import limits
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.records import SENT, Counts, Matches, Query, Ranked, Record
from .filtered_index import FilteredIndex
from .sort_key import EXACT_NAME, Rank, rank_sql
from .step1_exact_matches import ExactMatches, fixed_parts, is_glob, is_numbered, splits_a_number
from .step8_confidence import rivals

if TYPE_CHECKING:
    from .said.candidates import Recollection
    from .step3_parse import ParsedRequest
    from .step4_candidates_by_attribute import Signal
    from .step7_coverage import Coverage, CoverageCheck

_HALF_A_TIER = 0.25


def best(index: FilteredIndex, query: Query, own_words: Path) -> Matches:
    """The first ``query.limit`` rows, and the best dead row beyond them."""
    # Enough rows are ranked that whether the first is sure does not depend on the limit.
    wider = query._replace(limit=max(query.limit, rivals.RIVALS))
    search = _Search(index, wider, own_words)
    every = search.ranks()
    search.records(every[: query.limit])  # in one query, for the steps below
    is_sure = bool(every and query.words) and search.is_sure(every)
    if is_sure and (copies := search.newer_copies(every[0])):
        ids = {copy.id for copy in copies}
        is_sure, every = False, sorted(copies + [rank for rank in every if rank.id not in ids])
    order = every
    if every and query.words and index.said.has(IS_A_PICK):
        order = search.with_picks_first(every)
        is_sure = is_sure and _is_sure_without_picks(index, wider, own_words, order[0])
    shown = [n for n in range(len(order)) if n < query.limit or order[n].dead][: query.limit + 1]
    records = search.records([order[n] for n in shown])
    # A row that a pick has moved takes the sort key of its new place.
    ranked = [
        Ranked(record, every[n].if_alive, search.fit(order[n]))
        for n, record in zip(shown, records, strict=True)
    ]
    loose: dict[int, Coverage] = {}
    if search.corrected:
        words, bridges = search.corrected, [(query.words[0], word) for word in search.corrected]
    else:
        loose = {row.record.id: search.coverage.of(row.record) for row in ranked if row.is_loose}
        words = [mark for coverage in loose.values() for mark in coverage.marks]
        bridges = [bridge for first in [*loose.values()][:1] for bridge in first.bridges]
        if not ranked or len(loose) < len(ranked):
            words[:0] = [m for word in map(fold, search.words) for m in (word, *fixed_parts(word))]
    return Matches(
        [row.record for row in ranked[: query.limit]],
        tuple(dict.fromkeys(words)),
        approximate=bool(ranked) and ranked[0].is_loose,
        ranked=tuple(ranked),
        lacking={id_: coverage.lacking for id_, coverage in loose.items() if coverage.lacking},
        sure=is_sure,
        bridges=tuple(dict.fromkeys(bridges)),
        recalled={id_: search.said.recalled(id_, it.said) for id_, it in loose.items() if it.said},
    )


def _is_sure_without_picks(
    index: FilteredIndex, query: Query, own_words: Path, first: Rank
) -> bool:
    """A pick may be a slip of the thumb, so it can take certainty away but never give it."""
    index.said.leave_out_picks()
    search = _Search(index, query, own_words)
    ranks = search.ranks()
    return bool(ranks) and ranks[0].id == first.id and search.is_sure(ranks)


def counts(index: FilteredIndex, query: Query, own_words: Path) -> Counts:
    """How many rows match, up to ``query.limit``."""
    search = _Search(index, query, own_words)
    ranks = search.ranks()
    exact = 0 if search.corrected else sum(not rank.missing_words for rank in ranks)
    return Counts(min(len(ranks), query.limit), min(exact, query.limit))


class _Search:
    # Both are set once a row that lacks a word has been ranked.
    coverage: CoverageCheck
    said: Recollection

    def __init__(self, index: FilteredIndex, query: Query, own_words: Path) -> None:
        self._index, self._query, self._own_words = index, query, own_words
        self.words = _distinct(query.words)
        self.corrected: list[str] = []  # the spellings that took the one word's place
        self._scores: dict[int, float] = {}  # of the rows that lack a word, by id
        self._picked: set[int] = set()  # the rows that "the newest" or the like has singled out
        self._signals: list[Signal] = []
        self._records: dict[int, Record] = {}

    def ranks(self) -> list[Rank]:
        """The best rows in order. There may be more than the limit, with the best dead row."""
        ranks = self._exact(self._query.words)
        if not ranks and any(" " in word.strip() for word in self.words):
            # No row has the phrase. A shell's quotes may be all that made it one.
            self.words = _distinct(" ".join(self.words).split())
            ranks = self._exact(self.words)
        if ranks and (by_value := self._with_whole_numbers(ranks)):
            return by_value
        if not self.words or sum(not rank.dead for rank in ranks) >= self._query.limit:
            return ranks
        is_one_word = len(self.words) == 1
        if ranks and is_one_word and not self.words[0].replace(" ", "").isalnum():
            return ranks  # it is a file's name
        request = self._request
        if is_one_word and ranks and not request.is_everyday:
            return sorted(ranks + self._in_other_forms(request, ranks))
        if is_one_word and not ranks and (corrected := self._with_typo_mended(request)):
            return corrected
        ranks = sorted(ranks + self._approximate(request, ranks))
        if not ranks:
            search_index.spot_check(self._index.rows.db)
        return ranks

    def records(self, ranks: Sequence[Rank]) -> list[Record]:
        if unread := [rank.id for rank in ranks if rank.id not in self._records]:
            self._records |= {row.id: row for row in self._index.rows.with_ids(unread)}
        return [self._records[rank.id] for rank in ranks]

    def fit(self, rank: Rank) -> tuple[int, float]:
        """How well a row matches, whatever its heat. Smaller is better."""
        if rank.missing_words:
            return 1, -self._scores[rank.id]
        return int(bool(self.corrected)), rank.tier

    def is_sure(self, ranks: Sequence[Rank]) -> bool:
        """Step 8: whether the first row can be sent without asking."""

        def is_whole_by_name(rank: Rank) -> bool:
            coverage = self.coverage.of(*self.records([rank]))
            return coverage.is_whole and not coverage.said

        if self.corrected or not rivals.clearly_leads(ranks, self.fit, is_whole_by_name):
            return False
        first, [record] = ranks[0], self.records(ranks[:1])
        if not first.missing_words and self._is_its_name(first, record):
            return True
        if first.missing_words and self.coverage.of(record).lacking:
            return False
        if first.missing_words and self._may_owe_it_to_a_pick(record):
            return False
        from .step8_confidence.said_as_name import readings
        from .step8_confidence.same_file import is_what_was_asked

        leader, is_picked = self._contender(first), first.id in self._picked
        others = (rank for rank in ranks[1 : rivals.RIVALS] if rank.missing_words)
        if not is_picked and rivals.has_rival_by_words(leader, map(self._contender, others)):
            return False
        said = readings(self._index.rows, self._request, record) if leader.needs_said else ()
        return is_what_was_asked(self._request, record, leader.proven, is_picked, said)

    def _may_owe_it_to_a_pick(self, record: Record) -> bool:
        """Whether "today's" or "that you sent me" may be true of it only since it was picked."""
        request = self._request
        if request.action != SENT and (request.action or not request.period):
            return False
        return journal.was_picked(self._index.rows, record.id, request.period or (0, math.inf))

    def _contender(self, rank: Rank) -> rivals.Contender:
        [record] = self.records([rank])
        if not rank.missing_words:
            return rivals.Contender(record)
        coverage, is_lesser = self.coverage.of(record), bool(self.said.behind.get(rank.id))
        proven = sum(signal.proves for signal in self._signals if rank.id in signal.ids)
        return rivals.Contender(record, coverage.is_whole, bool(coverage.said), is_lesser, proven)

    def with_picks_first(self, ranks: Sequence[Rank]) -> list[Rank]:
        from .said.picks import picked_before

        best = self.records(ranks[: 2 * limits.SEND_FILES])
        ids = picked_before(self._index.rows, self._query, best)
        return sorted(ranks, key=lambda rank: rank.id not in ids)

    def newer_copies(self, first: Rank) -> list[Rank]:
        """The rows that may have replaced the first, ranked right behind it."""
        if first.id in self._picked or any("/" in fold(word) for word in self.words):
            return []  # the request has said which
        ids, rows = rivals.newer_copies(self._index, *self.records([first])), self._index.rows
        if not ids:
            return []
        columns = ", ".join(rank_sql((), rows.viewer.sees_all).values())
        self._scores |= dict.fromkeys(ids, self._scores.get(first.id, 0))
        copies = map(Rank._make, rows.select(columns, id_in(ids), source=BY_ID))
        behind = first.tier + _HALF_A_TIER
        return [it._replace(missing_words=first.missing_words, tier=behind) for it in copies]

    def _is_its_name(self, rank: Rank, record: Record) -> bool:
        """Whether the request is the row's whole name, the end of its path, or a glob for it."""
        typed = fold(" ".join(self._query.words))
        if is_glob(typed) and len(self.words) == 1:
            return rank.tier <= EXACT_NAME
        names = (record.path, record.sent_as, *record.spellings)
        return any(f"/{fold(name)}".endswith(f"/{typed.strip('/')}") for name in names)

    def _exact(self, words: Sequence[str]) -> list[Rank]:
        """Step 1."""
        if len(_distinct(words)) > limits.QUERY_WORDS:
            return []
        return ExactMatches(self._index, words, self._query.limit).ranks()

    @cached_property
    def _request(self) -> ParsedRequest:
        """Steps 2 and 3."""
        from .step3_parse import parse
        from .vocabulary.glossary import Glossary

        now = time.time() if self._query.now is None else self._query.now
        return parse(self._query.words, now, self._query.zone, Glossary(self._own_words))

    def _approximate(self, request: ParsedRequest, exact: Sequence[Rank]) -> list[Rank]:
        """Steps 4 to 7, for the rows that do not hold every word as typed."""
        from .said.candidates import Recollection
        from .step4_candidates_by_attribute import attribute_signals
        from .step4_candidates_by_word import term_matches
        from .step5_score import Scorer
        from .step6_rank import Ranking
        from .step7_coverage import CoverageCheck
        from .term_lookup import TermLookup

        lookup = TermLookup(self._index)
        # Behind rows that have every word, those with only a common one are not worth reading.
        by_word = term_matches(lookup, request, only_rare=bool(exact))
        said = self.said = Recollection(lookup, request, by_word, is_behind=bool(exact))
        by_attribute = list(attribute_signals(lookup, request, by_word, said.dated))
        ranking = Ranking(Scorer(lookup, request, by_word, by_attribute, said))
        self.coverage = CoverageCheck(request, by_word, by_attribute, said)
        ranks = ranking.best(self._query.limit, {rank.id for rank in exact})
        self._scores, self._picked, self._signals = ranking.scores, ranking.picked, by_attribute
        return ranks

    def _with_whole_numbers(self, exact: Sequence[Rank]) -> list[Rank]:
        """Where ORD-0073 is only a part of ORD-00730, rank again if some row has 73 itself."""
        words = [word for word in map(fold, self.words) if is_numbered(word)]
        if not words or not splits_a_number(self.records(exact[:1])[0], words):
            return []
        from .term_lookup import TermLookup

        typed = fold(" ".join(self.words))
        parts = [*map(terms.stem, terms.words(typed)), *(n.digits for n in terms.numbers(typed))]
        if not all(map(TermLookup(self._index).is_known, parts)):
            return []
        ranks = sorted(self._approximate(self._request, ()))
        if not ranks or not self.coverage.of(*self.records(ranks[:1])).is_whole:
            return []
        rest = [rank._replace(missing_words=1) for rank in exact if rank.id not in self._scores]
        self._scores |= {rank.id: 0 for rank in rest}
        return sorted(ranks + rest)

    def _in_other_forms(self, request: ParsedRequest, exact: Sequence[Rank]) -> list[Rank]:
        """The rows that have all of the one word, translated, with another ending, or as said."""
        word = self.words[0]
        has_forms = terms.stem(word) != fold(word) or any(term.others for term in request.terms)
        has_forms = has_forms or self._was_said(word)
        if not has_forms and not all(rank.dead for rank in exact):
            return []
        ranks = self._approximate(request, exact)
        rows = zip(ranks, self.records(ranks), strict=True)
        return [rank for rank, record in rows if self.coverage.of(record).is_whole]

    def _with_typo_mended(self, request: ParsedRequest) -> list[Rank]:
        """The rows that hold the one word with a typo mended; none if it is spelled right."""
        from .step4_spelling_variants import corrections
        from .term_lookup import TermLookup

        # Only words of letters count here: a Chinese character must sound alike to be a slip.
        unknown = (word for word in request.words if word.is_telling and not word.is_known)
        parts = terms.words(" ".join(request.text[word.start : word.end] for word in unknown))
        is_known = TermLookup(self._index).is_known
        if all(is_known(terms.stem(part)) or self._was_said(part) for part in parts):
            return []
        self.corrected = corrections(self._index, fold(self.words[0]))
        best: dict[int, Rank] = {}
        for rank in sorted(rank for word in self.corrected for rank in self._exact([word])):
            best.setdefault(rank.id, rank)
        return list(best.values())

    def _was_said(self, word: str) -> bool:
        return any(self._index.said.has(term.text) for term in terms.terms(word))


def _distinct(words: Sequence[str]) -> list[str]:
    return list({fold(word): word for word in words if fold(word)}.values())
