"""Searching, with a last look at the disk before the page is shown."""

from __future__ import annotations

from ..support import limits, paths
from ..support.errors import CompassError
from ..support.records import OPERATOR, Matches, Query, Viewer
from ..support.roles import ROLES
from .compass import Compass, operation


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
    found = compass.store.search(viewer, query._replace(limit=end + 1), with_tallies)
    records, ranks = found.records[offset:end], found.ranks[offset:end]
    if compass.settings.sweep_enabled:
        records = compass.sweeper.check_page(records)
    page = sorted(zip(records, ranks, strict=True), key=lambda row: (not row[0].alive, row[1]))
    return found._replace(
        records=[row[0] for row in page],
        ranks=[row[1] for row in page],
        more=len(found.records) > end,
    )


def is_empty(compass: Compass) -> bool:
    return not compass.store.search(OPERATOR, Query(limit=1)).records
