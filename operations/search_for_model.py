"""A model's search: the one row that is sure, or else the few that are worth its reading."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..support import limits
from ..support.records import SENT, Matches, Query, Ranked, Recalled, Record, Viewer
from .compass import Compass, brief_operation
from .search import search

# What the model adds to the user's words follows the last plus. That of C++ or a+b is none.
_PLUS = re.compile(r"(.*)(?<![A-Za-z0-9+])[+＋](.*)", re.DOTALL)
_FAR_BEHIND = 0.4  # a row that lacks so much of the best row's score
_OWN_ROWS = 2
_LOOK_SECONDS = 0.05


class ModelRows(NamedTuple):
    """The rows that a model is shown, with the facts that go beside them."""

    records: list[Record]
    is_sure: bool
    is_full: bool  # rows as good as these may have been left out
    words: tuple[str, ...]  # the folded words that matched
    sizes: Mapping[int, int]  # by row id
    sent: Mapping[int, float]  # when each was last sent, by row id
    recalled: Mapping[int, Recalled]


@brief_operation
def find(compass: Compass, viewer: Viewer, query: Query) -> ModelRows:
    """Search for the user's words. Those that the model adds order rows, but make none sure."""
    asked, likely = _parted(query.words)
    query = query._replace(limit=min(query.limit, limits.GUESS_ROWS))
    own = search(compass, viewer, query._replace(words=asked))
    records, words, is_sure = contenders(own), own.words, own.sure
    recalled = own.recalled
    if likely:
        wider = search(compass, viewer, query._replace(words=asked + likely))
        words, recalled = words + wider.words, {**wider.recalled, **own.recalled}
        is_sure = is_sure and not _has_rival(own, wider)
        records = _merged(own, wider)[: query.limit] if asked else contenders(wider)
    if is_sure:
        records = own.records[:1]
    sent = compass.store.last_times(viewer, [record.id for record in records], SENT)
    is_full = len(records) == query.limit
    return ModelRows(records, is_sure, is_full, words, _sizes(compass, records), sent, recalled)


def _parted(words: tuple[str, ...]) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Split the words at the plus into the user's and the model's. A quoted phrase stays one."""
    parts = _PLUS.fullmatch("\n".join(words))
    if parts is None:
        return words, ()
    return tuple(filter(None, map(str.strip, parts[1].split("\n")))), tuple(parts[2].split())


def _has_rival(own: Matches, wider: Matches) -> bool:
    """Whether only other rows have the words on both sides of the plus, as Tom + Jerry.mp4 has."""
    whole = {record.id for record in wider.records}.difference(wider.lacking)
    return bool(whole) and own.records[0].id not in whole


def _merged(own: Matches, wider: Matches) -> list[Record]:
    """The rows of both searches. The best for the user's words stay, as the model may be wrong."""
    rows = enumerate(contenders(own))
    kept = [record for n, record in rows if n < _OWN_ROWS or record.id not in own.lacking]
    guessed = contenders(wider)
    return list({record.id: record for record in (*guessed[:1], *kept, *guessed)}.values())


def contenders(found: Matches) -> list[Record]:
    """The rows that match nearly as well as the best living one, so a dead row hides none."""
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
    """The size of each living row by its id, from the disk if the stored one may be stale."""
    living = [record for record in records if record.alive]
    sizes = {record.id: None if record.changed else record.size for record in living}
    if compass.settings.sweep_enabled:
        unknown = [record for record in living if sizes[record.id] is None and not record.sandbox]
        stats = compass.disk.check([record.path for record in unknown], _LOOK_SECONDS)
        sizes |= {record.id: stat.size for record, stat in zip(unknown, stats, strict=True) if stat}
    return {id_: size for id_, size in sizes.items() if size is not None}
