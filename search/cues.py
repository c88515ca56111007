"""Which rows fit a request's everyday words: those for a kind, a time, a write and a sending."""

from __future__ import annotations

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..store import index_tokens, journal
from ..store.selection import id_in
from ..support.file_types import FOLDER
from ..support.language import terms
from ..support.records import RECEIVED, SENT, WRITTEN
from .index_queries import CHAT_ROWS, Candidates
from .query_terms import Span
from .step2_tokenise import ACTION, HINT, KIND, TIME
from .step3_parse import Wording
from .step4_candidates import Clue
from .term_lookup import Lookup
from .vocabulary.glossary import Form
from .vocabulary.time_phrases import Period

# An everyday word weighs the same however many rows fit it.
_KIND, _OTHER_KIND, _TIME, _ACTION = 4.0, 1.0, 5.0, 3.5
_DATE_IN_NAME, _ACTION_THEN = 1.0, 2.0
_COLUMNS = {WRITTEN: "last_write", RECEIVED: "last_received"}
_LONGEST_IN_JOURNAL = 2 * 86_400 + 3_600  # a weekend; a longer period has too many entries


class Share(NamedTuple):
    """What each of those rows gains, and the ``span`` of the request that this accounts for."""

    weight: float
    ids: Collection[int]
    span: Span = 0
    is_reason: bool = False  # to show the row, rather than only to raise it


def cues_of(
    lookup: Lookup, candidates: Candidates, wording: Wording, clues: Sequence[Clue] = ()
) -> Iterator[Share]:
    """One or two for each sort of everyday word in the request."""
    rows = candidates.rows
    # The indexes of ``paths`` answer these alone, which is far quicker than reading rows.
    own = "SELECT id FROM paths WHERE" if rows.viewer.sees_all else f"{CHAT_ROWS} AND"

    def listed(sql: str) -> Collection[int]:
        return lookup.visible(candidates.ids(sql))

    def done(period: Period) -> Collection[int]:
        """The rows to which the request's action was done then, or which were used then."""
        if wording.action == SENT:  # only the journal knows of that
            return listed(journal.ids_done(rows, SENT, period))
        column = _COLUMNS.get(wording.action, "last_hit")
        return listed(f"{own} {_within(candidates, column, period)}")

    for n, kinds in enumerate(wording.kinds):
        ids, span = _of_kind(lookup, kinds), wording.span(KIND, " ".join(kinds))
        if n:
            yield Share(_OTHER_KIND, ids, span)
        else:
            ids.update(*_named_so(clues, span))
            yield Share(_KIND * wording.emphasis(KIND, HINT), ids, span, True)
    for word in wording.words:
        if word.sort == KIND and word.is_negated:
            yield Share(-2 * _KIND, _of_kind(lookup, word.meaning.split()))
    stress = wording.emphasis(TIME)
    if wording.period:
        dated, *surer = (lookup.any_of(forms).by_name for forms in _as_in_names(wording.date))
        used = listed(_used(candidates, own, wording.period))
        yield Share(_TIME * stress, {*used, *dated}, wording.when, True)
        yield from (Share(_DATE_IN_NAME * stress, ids) for ids in surer)
    if wording.action:
        acted = done(Period())
        yield Share(_ACTION * wording.emphasis(ACTION), acted, wording.span(ACTION), True)
        if wording.action == RECEIVED:  # what the agent made is less likely to have been sent to it
            yield Share(-_ACTION_THEN, {*listed(f"{own} last_write IS NOT NULL")}.difference(acted))
        if wording.period:  # written yesterday, rather than written once and read yesterday
            yield Share(_ACTION_THEN * stress, done(wording.period))
    if wording.just_now:
        yield Share(_ACTION_THEN * stress, done(wording.just_now))


def worked_on(candidates: Candidates, ids: Collection[int]) -> list[int]:
    """Those of the rows that are known from more than an imported list of paths."""
    if not candidates.rows.viewer.sees_all:
        return []  # all that such a viewer sees were used in the chat
    return candidates.ids(
        f"SELECT id FROM paths p WHERE {id_in(ids)} AND"
        " (EXISTS (SELECT 1 FROM touches WHERE path_id = p.id) OR last_hit > first_hit OR pinned"
        " OR coalesce(last_write, last_received) IS NOT NULL)"
    )


def _of_kind(lookup: Lookup, kinds: Sequence[str]) -> set[int]:
    wanted = (
        kind[1:] if kind[0] == "." else index_tokens.kind(kind) for kind in {*kinds} - {FOLDER}
    )
    ids = set[int]().union(*(lookup.term(token).by_name for token in wanted))
    return ids | lookup.folders if FOLDER in kinds else ids


def _named_so(clues: Sequence[Clue], span: Span) -> Iterator[Collection[int]]:
    """视频脚本.docx is a 脚本, whatever its extension."""
    for wanted, holders, *_ in clues:
        if holders and wanted.is_word and not wanted.span & ~span:
            yield holders.by_name


def _as_in_names(date: Sequence[str]) -> list[list[Form]]:
    """How a name has a year, a month or a day: the forms that may mean it, and ever surer ones."""
    if len(date) < 2:
        return [[(year,) for year in date]] * 2
    _, month, *day = date
    without_year = (terms.month(month), *day)
    in_full = tuple(itertools.starmap(terms.number_pair, itertools.pairwise(date)))
    bare = [in_full[1:], (f"{month}{day[0]:0>2}",)] if day else []
    return [[without_year, *bare], [without_year], [in_full]]


def _used(candidates: Candidates, own: str, period: Period) -> str:
    times = (_within(candidates, at, period) for at in ("last_hit", "first_hit", "last_write"))
    since = candidates.rows.bind(period.start)
    used = f"{own} last_hit >= {since} AND coalesce({' OR '.join(times)}, 0)"
    # A file of that day may have been used again since.
    if period.end - period.start <= _LONGEST_IN_JOURNAL:
        used += f" UNION ALL {journal.ids_in(candidates.rows, *period)}"
    return used


def _within(candidates: Candidates, column: str, period: Period) -> str:
    since, until = map(candidates.rows.bind, period)
    return f"{column} >= {since} AND {column} < {until}"
