"""Step 4: find the rows of the kind, time, size, action or glob that a request names."""

import math
from collections.abc import Collection, Iterator, Sequence
from datetime import date
from typing import NamedTuple

from ..store import index_tokens, journal, search_index
from ..store.visible_rows import BY_ID
from ..support.file_types import FOLDER
from ..support.language import numerals, terms
from ..support.language.case_folding import fold
from ..support.records import RECEIVED, SENDS, SENT, WRITTEN
from .filtered_index import CHAT_ROWS, FilteredIndex
from .step1_exact_matches import as_glob, fixed_parts
from .step2_tokenise import ACTION, HINT, KIND, SIZE, TIME
from .step3_parse import ParsedRequest
from .step3_query_expansion import Span, between, ends_of
from .step4_candidates_by_word import TermMatch
from .term_lookup import TermLookup
from .vocabulary.glossary import Form
from .vocabulary.periods import EVER, MONTHS, Period, ago, day_of, unit_of, units_in

# An everyday word weighs the same however many rows fit it.
_KIND, _OTHER_KIND, _TIME, _ACTION, _SIZE, _GLOB = 4.0, 1.0, 5.0, 3.5, 5.0, 8.0
_DATE_IN_NAME, _ACTION_THEN, _EXACTLY_THEN = 1.0, 2.0, 2.5
_YEARS_BACK, _YEARS_AHEAD = 30, 2  # of the dates in names, for a range with an open end
_MOST_PROBED = 4
_COLUMNS = {WRITTEN: "last_write", RECEIVED: "last_received"}
_LONGEST_IN_JOURNAL = 2 * 86_400 + 3_600  # a weekend; a longer period has too many entries


class Signal(NamedTuple):
    """A weight that those rows gain, and the ``span`` of the request that it stands for."""

    weight: float
    ids: Collection[int]
    span: Span = 0
    is_reason: bool = False  # to show the row, rather than only to raise it
    proves: Span = 0  # the words that it makes true of a row, beyond doubt


def attribute_signals(
    lookup: TermLookup, request: ParsedRequest, matches: Sequence[TermMatch], said_then: set[int]
) -> Iterator[Signal]:
    """The signals for each kind, time, size, action and glob in the request.

    ``said_then`` has the rows of which that time was said, which is like a date in the name.
    """
    index, rows = lookup.index, lookup.index.rows
    # The indexes of ``paths`` answer these alone, which is far quicker than reading rows.
    own = "SELECT id FROM paths WHERE" if rows.viewer.sees_all else f"{CHAT_ROWS} AND"

    def listed(sql: str) -> Collection[int]:
        return lookup.visible(index.ids(sql))

    def done(period: Period) -> Collection[int]:
        """The rows to which the request's action was done then, or which were used then."""
        if request.action == SENT:  # only the journal knows of that
            return listed(journal.ids_done(rows, SENDS, period))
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
    if time := request.time:
        dated = [] if request.times_the_action else _dated(lookup, request, time.period)
        dated = [ids | said_then for ids in dated]
        used = listed(_used(index, own, time.period))
        yield Signal(_TIME * stress, set(used).union(*dated), request.when, True)
        yield from (Signal(_DATE_IN_NAME * stress, ids) for ids in dated)
        is_rough = time.exact != time.period
        then = listed(_used(index, own, time.exact)) if is_rough else used
        if is_rough:
            yield Signal(_EXACTLY_THEN * stress, then)
        if is_rough and time.is_range:
            yield Signal(_EXACTLY_THEN * stress, _dated(lookup, request, time.exact)[0])
        if request.action:  # written yesterday, rather than written once and read yesterday
            yield Signal(_ACTION_THEN * stress, then := done(time.period))
            if is_rough:
                yield Signal(_ACTION_THEN * stress, then := done(time.exact))
        yield Signal(0, then, proves=request.when)
    if request.action:
        acted, span = done(Period()), request.span(ACTION, request.action)
        yield Signal(_ACTION * request.emphasis(ACTION), acted, request.span(ACTION), True, span)
        if request.action == RECEIVED:  # what the agent made is less likely to have been sent to it
            made = set(listed(f"{own} last_write IS NOT NULL"))
            yield Signal(-_ACTION_THEN, made.difference(acted))
    if request.just_now:
        yield Signal(_ACTION_THEN * stress, done(request.just_now))
    if size := request.size:
        ids = set(index.where(f"p.size BETWEEN {rows.bind(size.least)} AND {rows.bind(size.most)}"))
        span = between(size.start, size.end)
        yield Signal(_SIZE * request.emphasis(SIZE), ids, span, True, span)
    if request.glob:
        glob = fold(request.text[slice(*ends_of(request.glob))])
        yield Signal(_GLOB, _matching(index, glob), request.glob, True, request.glob)


def _matching(index: FilteredIndex, glob: str) -> set[int]:
    probe = index.probe(*map(search_index.in_path, fixed_parts(glob)[:_MOST_PROBED]))
    text = "('/' || p.folded_path)" if "/" in glob else "p.folded_name"
    where = f"p.id IN ({probe}) AND {text} GLOB {index.rows.bind(as_glob(glob))}"
    return set(index.where(where, BY_ID))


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


def _dated(lookup: TermLookup, request: ParsedRequest, period: Period) -> list[set[int]]:
    """The rows whose path has a date of the period; the period itself; and that with its year."""
    years = ago("year", _YEARS_BACK, -_YEARS_AHEAD, day_of(request.now, request.zone), request.zone)
    start = years.start if period.start == EVER else period.start
    end = years.end if period.end == math.inf else period.end
    units = list(units_in(Period(start, end), request.zone))
    # Q3 is more the third quarter than August is.
    itself = [it for it in units if unit_of(*it, request.zone) == period] or units
    inside = [form for unit in units for form in _as_in_names(*unit)]
    named = [_as_in_names(*unit) for unit in itself]
    levels = inside, [forms[0] for forms in named], [forms[-1] for forms in named]
    return [{*found.by_name, *found.by_folder} for found in map(lookup.any_of, levels)]


def _as_in_names(unit: str, first: date) -> list[Form]:
    """The forms in which a name may have a unit: first without its year, and last with it."""
    year, month, day = map(str, (first.year, first.month, first.day))
    if unit == "year":
        return [(year,)]
    if unit == "day":
        pairs = terms.number_pair(month, day), terms.number_pair(year, month)
        return [(terms.month(month), day), pairs[:1], (f"{month}{day:0>2}",), pairs]
    word = {"half": numerals.HALF, "quarter": numerals.QUARTER, "month": numerals.MONTH}[unit]
    counted = terms.counted(str((first.month - 1) // MONTHS[unit] + 1), word)
    return [(counted,), (counted, year)]


def _used(index: FilteredIndex, own: str, period: Period) -> str:
    times = (_within(index, at, period) for at in ("last_hit", "first_hit", "last_write"))
    since = index.rows.bind(period.start)
    used = f"{own} last_hit >= {since} AND coalesce({' OR '.join(times)}, 0)"
    # A file of that day may have been used again since.
    if period.end - period.start <= _LONGEST_IN_JOURNAL:
        used += f" UNION ALL {journal.ids_in(index.rows, *period)}"
    return used


def _within(index: FilteredIndex, column: str, period: Period) -> str:
    since, until = map(index.rows.bind, (max(period.start, 1), period.end))  # 0 is "never"
    return f"{column} >= {since} AND {column} < {until}"
