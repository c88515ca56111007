"""Searching, with a last look at the disk before the page is shown."""

from __future__ import annotations

import time

from ..support import limits, paths
from ..support.errors import CompassError, StorageError
from ..support.records import OPERATOR, Matches, Query, Record, Viewer
from ..support.roles import ROLES
from .compass import Compass, operation

# The rest of a search's 200 ms is for storing what the check found.
_CHECK_SECONDS = 0.15
_LOCK_WAIT = 0.02


@operation
def search(
    compass: Compass, viewer: Viewer, query: Query, offset: int = 0, with_tallies: bool = False
) -> Matches:
    """The ``query.limit`` rows after the first ``offset``."""
    if len(query.words) > limits.QUERY_WORDS or sum(map(len, query.words)) > limits.QUERY_CHARS:
        raise CompassError("query_too_long", words=limits.QUERY_WORDS, chars=limits.QUERY_CHARS)
    if query.limit < 1 or offset < 0 or offset + query.limit > limits.RESULT_ROWS:
        raise CompassError("bad_limit", most=limits.RESULT_ROWS)
    if any(paths.CONTROL.search(word) for word in query.words):
        raise CompassError("bad_query")
    if query.role is not None and query.role not in ROLES:
        raise CompassError("bad_role", role=query.role, roles=" ".join(ROLES))
    if query.here and not viewer.chat:
        raise CompassError("no_chat")
    end = offset + query.limit
    checked: dict[int, Record] = {}
    followed: set[int] = set()
    deadline = time.monotonic() + _CHECK_SECONDS
    while True:
        found = compass.store.search(
            viewer, query._replace(limit=end + 1 + len(checked)), with_tallies
        )
        if compass.settings.sweep_enabled and _drop_stale_spellings(compass, found, followed):
            continue
        rows = _in_order(found, checked)
        # The more are found dead, the further it looks ahead.
        unchecked = [row for row, _ in rows[offset : end + len(checked)] if row.id not in checked]
        if not compass.settings.sweep_enabled or not unchecked:
            break
        seen = compass.sweeper.check_page(unchecked, deadline - time.monotonic())
        checked |= {row.id: row for row in seen}
        rows = _in_order(found, checked)
        is_settled = all(
            row.alive or not was.alive for was, row in zip(unchecked, seen, strict=True)
        )
        if is_settled or time.monotonic() >= deadline:
            break
    page = rows[offset:end]
    return found._replace(
        records=[row for row, _ in page], ranks=[rank for _, rank in page], more=len(rows) > end
    )


def _drop_stale_spellings(compass: Compass, found: Matches, followed: set[int]) -> bool:
    """True if a row had a path through a link that no longer leads to it."""
    rows = [row for row in found.records if row.spellings and row.id not in followed]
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
        with compass.store.writing(_LOCK_WAIT) as writer:
            for place, gone in stale.items():
                writer.drop_spellings(place, gone.__contains__)
    except StorageError as error:
        compass.log.warning(f"Path Compass kept spellings that lead elsewhere by now: {error}")
        return False
    return True


def _in_order(found: Matches, checked: dict[int, Record]) -> list[tuple[Record, tuple[float, ...]]]:
    """With what the disk has said since, whether or not that could be stored."""
    rows = zip((checked.get(row.id, row) for row in found.records), found.ranks, strict=True)
    return sorted(rows, key=lambda ranked: (not ranked[0].alive, ranked[1]))


def is_empty(compass: Compass) -> bool:
    return not compass.store.search(OPERATOR, Query(limit=1)).records
