"""Searching, with a last look at the disk before the page is shown."""

import math
import re
import time
from collections.abc import Set

from ..support import limits, paths
from ..support.errors import CompassError, StorageError
from ..support.file_types import KINDS, ROLES
from ..support.language.case_folding import fold
from ..support.records import OPERATOR, Counts, Matches, Query, Ranked, Record, Viewer
from ..sweeper import PAGE_LOCK_WAIT, PAGE_SECONDS
from .compass import Compass, brief_operation

_MOST_PINS = 200


@brief_operation
def search(
    compass: Compass,
    viewer: Viewer,
    query: Query,
    offset: int = 0,
    with_tallies: bool = False,
    shown: Set[int] = frozenset(),
) -> Matches:
    """Search, and check the page against the disk. Rows whose id is in ``shown`` are left out."""
    query = _checked(compass, viewer, query)
    if query.limit < 1 or offset < 0 or offset + query.limit > limits.RESULT_ROWS:
        raise CompassError("bad_limit", most=limits.RESULT_ROWS)
    end = offset + query.limit
    found, rows, lost = _with_last_look(compass, viewer, query, offset, with_tallies, shown)
    if compass.settings.sweep_enabled and _follow_renames(compass, rows, lost):
        found, rows, _ = _with_last_look(compass, viewer, query, offset, with_tallies, shown)
    page = tuple(rows[offset:end])
    # If what the disk said could not be stored, the lead was judged on old facts.
    as_judged = {(row.record.id, row.record.alive) for row in found.ranked}
    is_current = all((row.record.id, row.record.alive) in as_judged for row in rows)
    # Words tell of a file as it was, and the disk may just have shown that it has changed.
    is_current &= not any(
        row.record.changed and row.record.id in found.recalled for row in rows[:1]
    )
    return found._replace(
        records=[row.record for row in page],
        ranked=page,
        more=len(rows) > end,
        sure=found.sure and is_current,
    )


@brief_operation
def counts(compass: Compass, viewer: Viewer, query: Query) -> Counts:
    """How many rows match. One more than ``RESULT_ROWS`` stands for any number above that."""
    query = _checked(compass, viewer, query)
    return compass.store.counts(viewer, query._replace(limit=limits.RESULT_ROWS + 1))


def check_length(typed: str) -> None:
    # A few characters each stand for a whole phrase, and are searched as that.
    if len(typed) > limits.QUERY_CHARS or len(fold(typed)) > 2 * limits.QUERY_CHARS:
        raise CompassError("query_too_long", chars=limits.QUERY_CHARS)


def _checked(compass: Compass, viewer: Viewer, query: Query) -> Query:
    check_length("".join(query.words))
    words = tuple(re.sub("[\t\r\n]+", " ", word) for word in query.words)  # as pasted text has
    if any(paths.CONTROL.search(word) for word in words):
        raise CompassError("bad_query")
    if query.role is not None and query.role not in ROLES:
        raise CompassError("bad_role", role=query.role, roles=ROLES)
    if query.kind is not None and query.kind not in KINDS:
        raise CompassError("bad_kind", kind=query.kind, kinds=KINDS)
    if query.here and not viewer.chat:
        raise CompassError("no_chat")
    return query._replace(words=words, now=compass.clock() if query.now is None else query.now)


def _with_last_look(
    compass: Compass, viewer: Viewer, query: Query, offset: int, with_tallies: bool, skip: Set[int]
) -> tuple[Matches, list[Ranked], list[Record]]:
    """What the store found, its rows in their true order, and those that were found dead."""
    end = offset + query.limit
    checked: dict[int, Record] = {}
    lost: list[Record] = []
    followed: set[int] = set()
    deadline = math.inf
    while True:
        # The more are found dead, the further it looks ahead.
        reach = end + len(checked)
        wider = query._replace(limit=len(skip) + reach + 1)
        found = compass.store.search(viewer, wider, with_tallies)
        # From the end of the first search, or a slow one would leave no time to check anything.
        deadline = min(deadline, time.monotonic() + PAGE_SECONDS)
        rows = _in_order(found, checked, query.limit, skip)
        if not compass.settings.sweep_enabled:
            break
        shown = [row.record for row in rows[offset:reach]]
        if _drop_stale_spellings(compass, shown, followed):
            continue
        unchecked = [row for row in shown if row.id not in checked]
        seen = compass.sweeper.check_page(unchecked, deadline - time.monotonic())
        checked |= {row.id: row for row in seen}
        # Look for a rename of a row that has just died, or of a pin. The sweep does the others.
        sought = {row.id for row in unchecked if row.alive or row.pinned}
        lost += [row for row in seen if not row.alive and row.id in sought]
        rows = _in_order(found, checked, query.limit, skip)
        flipped = any(was.alive != row.alive for was, row in zip(unchecked, seen, strict=True))
        if not flipped or time.monotonic() >= deadline:
            break
    return found, rows, lost


def _follow_renames(compass: Compass, rows: list[Ranked], lost: list[Record]) -> bool:
    """Look for ``lost`` rows and vanished pins under new names. Returns true if one moved."""
    if not any(row.record.alive and not row.is_loose for row in rows):
        pins = [row for row in compass.store.pins(OPERATOR, None, _MOST_PINS) if row.alive]
        lost = lost + [row for row in compass.sweeper.check_page(pins) if not row.alive]
    if not lost:
        return False
    from .maintenance import follow_renames

    try:
        return follow_renames.follow_soon(compass, [row.place for row in lost])
    except StorageError as error:
        compass.log.warning(f"Path Compass left a renamed file to the next sweep: {error}")
        return False


def _drop_stale_spellings(compass: Compass, shown: list[Record], followed: set[int]) -> bool:
    """Drop each spelling whose link no longer leads to its row. Returns true if any went."""
    rows = [row for row in shown if row.spellings and row.id not in followed]
    followed.update(row.id for row in rows)
    spelled = [path for row in rows for path in row.spellings]
    looks = zip(spelled, compass.disk.look(spelled), strict=True)
    leads_to = {path: look.path for path, look in looks if look.stat is not None}
    stale = {
        row.place: gone
        for row in rows
        if (gone := {path for path in row.spellings if leads_to.get(path, row.path) != row.path})
    }
    if not stale:
        return False
    try:
        with compass.store.writing(PAGE_LOCK_WAIT) as writer:
            for place, gone in stale.items():
                writer.names.drop_spellings(place, unwanted=gone.__contains__)
    except StorageError as error:
        compass.log.warning(f"Path Compass kept spellings that lead elsewhere by now: {error}")
        return False
    return True


def _in_order(
    found: Matches, checked: dict[int, Record], page_size: int, skip: Set[int]
) -> list[Ranked]:
    """Sort the rows again with what the disk has said, whether or not that could be stored.

    A dead row that matches better than any living one on the first page takes its last line.
    """
    rows = [row._replace(record=checked.get(row.record.id, row.record)) for row in found.ranked]
    rows.sort(key=lambda row: (not row.record.alive, row.rank))
    living = sum(row.record.alive for row in rows)
    if 1 < page_size <= living < len(rows):
        best_dead = min(rows[living:], key=lambda row: row.fit)
        if best_dead.fit < min(row.fit for row in rows[:page_size]):
            rows.remove(best_dead)
            rows.insert(page_size - 1, best_dead)
    return [row for row in rows if row.record.id not in skip]


def is_empty(compass: Compass) -> bool:
    return not compass.store.search(OPERATOR, Query(limit=1)).records


def unread_words(compass: Compass) -> tuple[CompassError, ...]:
    """Why searches leave out some of the operator's own words, or the cheat sheet's last edit."""
    from ..formats import user_glossary

    problems = user_glossary.read(compass.store.own_words).problems
    try:
        compass.sheet.check_readable()
    except StorageError as error:
        return error, *problems
    return problems
