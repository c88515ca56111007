"""A model's search: the one row that is sure, or else the few that are worth its reading."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..support import limits
from ..support.records import SENT, Matches, Query, Ranked, Record, Viewer
from .compass import Compass, brief_operation
from .search import search

# What the model adds to the user's words follows a plus. C++ and +86 have none.
_PLUS = re.compile(r"(?<!\S)[+＋](?!\d)")
_FAR_BEHIND = 0.4  # a row that lacks so much of the best row's evidence
_LOOK_SECONDS = 0.05


class Finding(NamedTuple):
    records: list[Record]
    is_sure: bool
    words: tuple[str, ...]  # that matched, folded
    sizes: Mapping[int, int]  # by row id, as are the times
    sent: Mapping[int, float]


@brief_operation
def find(compass: Compass, viewer: Viewer, query: Query) -> Finding:
    """The model's own words are guesses: they order the rows, and never make one sure."""
    asked, *added = (part.split() for part in _PLUS.split(" ".join(query.words)))
    likely = [word for part in added for word in part]
    query = query._replace(limit=min(query.limit, limits.GUESS_ROWS))
    found = search(compass, viewer, query._replace(words=tuple(asked)))
    records, words = _contenders(found), found.words
    if found.sure:
        records = found.records[:1]
    elif likely:
        wider = search(compass, viewer, query._replace(words=(*asked, *likely)))
        # The model may have guessed wrong, so a row with all of the user's words stays.
        whole = [record for record in records if asked and record.id not in found.lacking]
        guessed = _contenders(wider)
        merged = {record.id: record for record in (*guessed[:1], *whole, *guessed)}
        records, words = list(merged.values())[: query.limit], (*words, *wider.words)
    sent = compass.store.last_times(viewer, [record.id for record in records], SENT)
    return Finding(records, found.sure, words, _sizes(compass, records), sent)


def _contenders(found: Matches) -> list[Record]:
    """Measured against the best living row, so that a file that is gone hides none that is not."""
    living = [row for row in found.ranked if row.record.alive] or found.ranked
    if not living:
        return []
    best = min(living, key=lambda row: row.fit)
    return [row.record for row in found.ranked if _is_close(row, best, found)]


def _is_close(row: Ranked, best: Ranked, found: Matches) -> bool:
    if row.record.id not in found.lacking:
        return True
    return best.is_loose and row.fit[1] <= best.fit[1] + _FAR_BEHIND * abs(best.fit[1])


def _sizes(compass: Compass, records: Sequence[Record]) -> dict[int, int]:
    """A row keeps the size of its last use, which a changed file may no longer have."""
    living = [record for record in records if record.alive]
    sizes = {record.id: None if record.changed else record.size for record in living}
    if compass.settings.sweep_enabled:
        unknown = [record for record in living if sizes[record.id] is None and not record.sandbox]
        stats = compass.disk.check([record.path for record in unknown], _LOOK_SECONDS)
        sizes |= {record.id: stat.size for record, stat in zip(unknown, stats, strict=True) if stat}
    return {id_: size for id_, size in sizes.items() if size is not None}
