"""One search from start to end, with what a reply needs to say how each row came to be there."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from .. import terms
from ..folding import fold
from ..records import Matches, Query, Ranked, Record
from ..store import tokens
from ..store.ranking import Rank
from .candidates import Candidates
from .search import Search

if TYPE_CHECKING:
    from .evidence import Weighed

_MOST_LACKING = 2


def best(candidates: Candidates, query: Query) -> Matches:
    """The first ``query.limit`` rows, and the best dead row beyond them."""
    search = _search(candidates, query)
    ranks = search.ranks()
    beyond = [rank for rank in ranks[query.limit :] if rank.dead][:1]
    ranks = ranks[: query.limit] + beyond
    ranked = [
        Ranked(record, rank.if_alive, _fit(rank, search.weighed))
        for rank, record in zip(ranks, search.records(ranks), strict=True)
    ]
    page = ranked[: query.limit]
    records = [row.record for row in page]
    typed = [piece for word in query.words for piece in _marks_of(fold(word))]
    guessed = [row.record for row, rank in zip(ranked, ranks, strict=True) if rank.missing_words]
    all_are_guessed = bool(ranked) and len(guessed) == len(ranked)
    words = list(search.corrected)
    if not words and not all_are_guessed:
        words = typed
    lacking = {}
    if search.weighed and search.wording:
        for record in guessed:
            words += _shared(record, search.weighed)
        if guessed and not words:  # they matched by a folder's note, which no row shows
            telling = {term.token for term in search.wording.wanted if term.telling}
            asked = terms.composed(" ".join(query.words))
            words += _stretches(asked, telling & search.weighed.matched)
        lacking = {row.id: _lacking(row, search.wording.numbers) for row in guessed}
    return Matches(
        records,
        tuple(dict.fromkeys(words)),
        approximate=bool(search.corrected or (ranks and ranks[0].missing_words)),
        ranks=[row.rank for row in page],
        ranked=tuple(ranked),
        lacking={id_: numbers for id_, numbers in lacking.items() if numbers},
    )


def count(candidates: Candidates, query: Query) -> int:
    """How many rows match, up to ``query.limit``."""
    return min(len(_search(candidates, query).ranks()), query.limit)


def _search(candidates: Candidates, query: Query) -> Search:
    words = list({fold(word): word for word in query.words if fold(word)}.values())
    return Search(candidates, words, query.limit, query.now, query.zone)


def _fit(rank: Rank, weighed: Weighed | None) -> tuple[int, float]:
    """How well a row matches, whatever its heat: by its evidence if it lacks a word."""
    if weighed and rank.missing_words:
        return rank.missing_words, -weighed.evidence[rank.id]
    return rank.missing_words, rank.tier


def _marks_of(word: str) -> list[str]:
    """What to highlight: the word and, for a glob, its literal pieces."""
    return [word, *filter(None, re.split("[*?]", word))] if "*" in word else [word]


def _texts(record: Record) -> Iterator[str]:
    return filter(None, (record.path, record.note, record.sent_as, *record.spellings))


def _shared(record: Record, weighed: Weighed) -> Iterator[str]:
    """The stretches of a row's texts that have a term of the request."""
    for text in _texts(record):
        for part in text.replace("\\", "/").split("/"):
            if not weighed.matched.isdisjoint(tokens.of_text(part)):
                yield from _stretches(terms.composed(part), weighed.matched)
        yield from (word for word in weighed.inside if word in fold(text))


def _stretches(text: str, matched: set[str]) -> Iterator[str]:
    """Terms that overlap or touch make one stretch."""
    found = (t for t in terms.terms(text) if not matched.isdisjoint(tokens.of_term(t.text)))
    spans: list[list[int]] = []
    for _, start, end in sorted(found, key=lambda term: term.start):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        else:
            spans.append([start, end])
    return (fold(text[start:end]) for start, end in spans)


def _lacking(record: Record, numbers: Sequence[str]) -> tuple[str, ...]:
    """The first few of the request's numbers that the row does not have."""
    if not numbers:
        return ()
    parts = (part for text in _texts(record) for part in text.split("/"))
    has = frozenset().union(*map(tokens.of_text, parts))

    def is_there(number: str) -> bool:
        whole, *parts = (term.text for term in terms.terms(number))
        return whole in has or bool(parts and has.issuperset(parts))

    return tuple(number for number in numbers if not is_there(number))[:_MOST_LACKING]
