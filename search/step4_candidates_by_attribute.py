"""Step 4: find the rows of the kind, the time and the action that a request names."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..store import index_tokens, journal
from ..support.file_types import FOLDER
from ..support.language import terms
from ..support.records import RECEIVED, SENT, WRITTEN
from .filtered_index import CHAT_ROWS, FilteredIndex
from .step2_tokenise import ACTION, HINT, KIND, TIME
from .step3_parse import ParsedRequest
from .step3_query_expansion import Span
from .step4_candidates_by_word import TermMatch
from .term_lookup import TermLookup
from .vocabulary.glossary import Form
from .vocabulary.time_phrases import Period

# An everyday word weighs the same however many rows fit it.
_KIND, _OTHER_KIND, _TIME, _ACTION = 4.0, 1.0, 5.0, 3.5
_DATE_IN_NAME, _ACTION_THEN = 1.0, 2.0
_COLUMNS = {WRITTEN: "last_write", RECEIVED: "last_received"}
_LONGEST_IN_JOURNAL = 2 * 86_400 + 3_600  # a weekend; a longer period has too many entries


class Signal(NamedTuple):
    """A weight that those rows gain, and the ``span`` of the request that it stands for."""

    weight: float
    ids: Collection[int]
    span: Span = 0
    is_reason: bool = False  # to show the row, rather than only to raise it


def attribute_signals(
    lookup: TermLookup, request: ParsedRequest, matches: Sequence[TermMatch]
) -> Iterator[Signal]:
    """The signals for each kind, time and action in the request."""
    index, rows = lookup.index, lookup.index.rows
    # The indexes of ``paths`` answer these alone, which is far quicker than reading rows.
    own = "SELECT id FROM paths WHERE" if rows.viewer.sees_all else f"{CHAT_ROWS} AND"

    def listed(sql: str) -> Collection[int]:
        return lookup.visible(index.ids(sql))

    def done(period: Period) -> Collection[int]:
        """The rows to which the request's action was done then, or which were used then."""
        if request.action == SENT:  # only the journal knows of that
            return listed(journal.ids_done(rows, SENT, period))
        column = _COLUMNS.get(request.action, "last_hit")
        return listed(f"{own} {_within(index, column, period)}")

    for n, kinds in enumerate(request.kinds):
        ids, span = _of_kind(lookup, kinds), request.span(KIND, " ".join(kinds))
        if n:
            yield Signal(_OTHER_KIND, ids, span)
        else:
            ids.update(*_named_so(matches, span))
            yield Signal(_KIND * request.emphasis(KIND, HINT), ids, span, True)
    for word in request.words:
        if word.sort == KIND and word.is_negated:
            yield Signal(-2 * _KIND, _of_kind(lookup, word.meaning.split()))
    stress = request.emphasis(TIME)
    if request.period:
        dated, *surer = (lookup.any_of(forms).by_name for forms in _as_in_names(request.date))
        used = listed(_used(index, own, request.period))
        yield Signal(_TIME * stress, {*used, *dated}, request.when, True)
        yield from (Signal(_DATE_IN_NAME * stress, ids) for ids in surer)
    if request.action:
        acted = done(Period())
        yield Signal(_ACTION * request.emphasis(ACTION), acted, request.span(ACTION), True)
        if request.action == RECEIVED:  # what the agent made is less likely to have been sent to it
            made = set(listed(f"{own} last_write IS NOT NULL"))
            yield Signal(-_ACTION_THEN, made.difference(acted))
        if request.period:  # written yesterday, rather than written once and read yesterday
            yield Signal(_ACTION_THEN * stress, done(request.period))
    if request.just_now:
        yield Signal(_ACTION_THEN * stress, done(request.just_now))


def _of_kind(lookup: TermLookup, kinds: Sequence[str]) -> set[int]:
    wanted = (
        kind[1:] if kind[0] == "." else index_tokens.kind(kind) for kind in {*kinds} - {FOLDER}
    )
    ids = set[int]().union(*(lookup.term(token).by_name for token in wanted))
    return ids | lookup.folders if FOLDER in kinds else ids


def _named_so(matches: Sequence[TermMatch], span: Span) -> Iterator[Collection[int]]:
    """The rows whose name has the kind's word: 视频脚本.docx is a 脚本, whatever its extension."""
    for term, holders, *_ in matches:
        if holders and term.is_word and not term.span & ~span:
            yield holders.by_name


def _as_in_names(date: Sequence[str]) -> list[list[Form]]:
    """The forms in which a name may have a year, a month or a day, and then ever surer ones."""
    if len(date) < 2:
        return [[(year,) for year in date]] * 2
    _, month, *day = date
    without_year = (terms.month(month), *day)
    in_full = tuple(itertools.starmap(terms.number_pair, itertools.pairwise(date)))
    bare = [in_full[1:], (f"{month}{day[0]:0>2}",)] if day else []
    return [[without_year, *bare], [without_year], [in_full]]


def _used(index: FilteredIndex, own: str, period: Period) -> str:
    times = (_within(index, at, period) for at in ("last_hit", "first_hit", "last_write"))
    since = index.rows.bind(period.start)
    used = f"{own} last_hit >= {since} AND coalesce({' OR '.join(times)}, 0)"
    # A file of that day may have been used again since.
    if period.end - period.start <= _LONGEST_IN_JOURNAL:
        used += f" UNION ALL {journal.ids_in(index.rows, *period)}"
    return used


def _within(index: FilteredIndex, column: str, period: Period) -> str:
    since, until = map(index.rows.bind, period)
    return f"{column} >= {since} AND {column} < {until}"
