"""Which rows fit a request's everyday words: those for a kind, a time and a write."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..kinds import FOLDER
from ..records import RECEIVED, WRITTEN
from ..store import journal, tokens
from .candidates import CHAT_ROWS, Candidates
from .lookup import Lookup
from .periods import Period
from .wording import Wording

# An everyday word weighs the same however many rows fit it.
_KIND, _TIME, _ACTION, _ACTION_THEN = 3.5, 3.5, 2.5, 2.0
_TWO_DAYS = 2 * 86_400


class Share(NamedTuple):
    """What each of those rows gains."""

    weight: float
    ids: Collection[int]


def cues_of(lookup: Lookup, candidates: Candidates, wording: Wording) -> Iterator[Share]:
    """One for each sort of everyday word in the request."""
    rows = candidates.rows
    # The indexes of ``paths`` answer these alone, which is far quicker than reading rows.
    own = "SELECT id FROM paths WHERE" if rows.viewer.sees_all else f"{CHAT_ROWS} AND"
    if wording.kinds:
        yield Share(_KIND, _of_kind(lookup, candidates, wording))
    if wording.period:
        used = lookup.visible(candidates.ids(_used(candidates, own, wording.period)))
        yield Share(_TIME, {*used, *lookup.dated(wording.date)})
    if wording.action:
        column = {WRITTEN: "last_write", RECEIVED: "last_received"}[wording.action]
        yield Share(_ACTION, lookup.visible(candidates.ids(f"{own} {column} IS NOT NULL")))
        if wording.period:  # written yesterday, rather than written once and read yesterday
            then = _within(candidates, column, wording.period)
            yield Share(_ACTION_THEN, lookup.visible(candidates.ids(f"{own} {then}")))


def _of_kind(lookup: Lookup, candidates: Candidates, wording: Wording) -> set[int]:
    kinds = {kind for fitting in wording.kinds for kind in fitting}
    wanted = (kind[1:] if kind[0] == "." else tokens.kind(kind) for kind in kinds - {FOLDER})
    ids = set[int]().union(*(lookup.term(token).by_name for token in wanted))
    if FOLDER in kinds:
        ids.update(candidates.where("is_dir", "paths p INDEXED BY paths_folders"))
    return ids


def _used(candidates: Candidates, own: str, period: Period) -> str:
    times = (_within(candidates, at, period) for at in ("last_hit", "first_hit", "last_write"))
    since = candidates.rows.bind(period.start)
    used = f"{own} last_hit >= {since} AND coalesce({' OR '.join(times)}, 0)"
    if period.end - period.start < _TWO_DAYS:  # a file of that day may have been used again since
        used += f" UNION ALL {journal.ids_in(candidates.rows, *period)}"
    return used


def _within(candidates: Candidates, column: str, period: Period) -> str:
    since, until = map(candidates.rows.bind, period)
    return f"{column} >= {since} AND {column} < {until}"
