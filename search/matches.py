"""One search from start to end, with what a reply needs to say how each row came to be there."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from ..support.language.case_folding import fold
from ..support.records import Counts, Matches, Query, Ranked
from . import sort_key
from .doubts import holds_by_chance
from .index_queries import Candidates
from .pipeline import Search
from .sort_key import Rank
from .step1_exact_matches import fixed_parts

# Rows that are always ranked, so that whether the first is sure does not depend on the limit.
_RIVALS = 9


def best(candidates: Candidates, query: Query, own_words: Path | None = None) -> Matches:
    """The first ``query.limit`` rows, and the best dead row beyond them."""
    search = _search(candidates, query._replace(limit=max(query.limit, _RIVALS)), own_words)
    every = search.ranks()
    beyond = [rank for rank in every[query.limit :] if rank.dead][:1]
    ranks = every[: query.limit] + beyond
    ranked = [
        Ranked(record, rank.if_alive, _fit(rank, search))
        for rank, record in zip(ranks, search.records(ranks), strict=True)
    ]
    page, accounts = ranked[: query.limit], {}
    if search.corrected:
        words, bridges = search.corrected, [(query.words[0], word) for word in search.corrected]
    else:
        accounts = {row.record.id: search.account(row.record) for row in ranked if row.is_loose}
        words = [mark for account in accounts.values() for mark in account.marks]
        bridges = [bridge for account in [*accounts.values()][:1] for bridge in account.bridges]
        if not ranked or len(accounts) < len(ranked):
            typed = map(fold, search.words)
            words[:0] = [mark for word in typed for mark in (word, *fixed_parts(word))]
    sure = bool(ranked and query.words) and not search.corrected and _clearly_leads(search, every)
    if sure and ranked[0].is_loose:
        sure = search.is_certain(ranked[0].record)
    elif sure and (search.words[1:] or ranks[0].tier > sort_key.EXACT_NAME):
        sure = not holds_by_chance(ranked[0].record, search.words)
    return Matches(
        [row.record for row in page],
        tuple(dict.fromkeys(words)),
        approximate=bool(ranked) and ranked[0].is_loose,
        ranked=tuple(ranked),
        lacking={id_: account.lacking for id_, account in accounts.items() if account.lacking},
        sure=sure,
        bridges=tuple(dict.fromkeys(bridges)),
    )


def counts(candidates: Candidates, query: Query, own_words: Path | None = None) -> Counts:
    """How many rows match, up to ``query.limit``."""
    search = _search(candidates, query, own_words)
    ranks = search.ranks()
    exact = 0 if search.corrected else sum(not rank.missing_words for rank in ranks)
    return Counts(min(len(ranks), query.limit), min(exact, query.limit))


def _search(candidates: Candidates, query: Query, own_words: Path | None) -> Search:
    return Search(candidates, query.words, query.limit, query.now, query.zone, own_words)


def _fit(rank: Rank, search: Search) -> tuple[int, float]:
    """How well a row matches, whatever its heat: by its evidence if it lacks a word."""
    if search.corrected:
        return 1, rank.tier
    if search.evidence and rank.missing_words:
        return rank.missing_words, -search.evidence.of[rank.id]
    return rank.missing_words, rank.tier


def _clearly_leads(search: Search, ranks: Sequence[Rank]) -> bool:
    """Heat is no lead. A dead row is a rival of a living one only if it matches better."""
    first, *others = ranks
    fit = _fit(first, search)
    if not first.dead and any(rank.dead and _fit(rank, search) < fit for rank in others):
        return False
    rivals = [rank for rank in others if rank.dead == first.dead][: _RIVALS - 1]
    if not rivals:
        return True
    if first.missing_words:
        from .step6_rank import LEAD

        return all(_fit(rank, search)[1] - fit[1] > LEAD - 1e-6 for rank in rivals)
    if not rivals[0].missing_words:
        return first.tier < rivals[0].tier
    if first.tier <= sort_key.EXACT_NAME:
        return True
    return not search.account(search.records(rivals[:1])[0]).is_whole
