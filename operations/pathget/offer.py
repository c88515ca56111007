"""The rows that a request for a file may mean, and what to offer when there are none."""

import math
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ...search import step3_parse
from ...search.said.long_shots import Wanted
from ...search.step3_parse import ParsedRequest
from ...search.step7_coverage import MOST_LACKING
from ...search.vocabulary.glossary import Glossary
from ...support import limits
from ...support.credentials import is_credential
from ...support.file_types import FOLDER, KINDS, kind_of
from ...support.language.case_folding import fold
from ...support.records import PICKED, Matches, Query, Recalled, Record, Stat, Viewer
from ..compass import Compass, brief_operation
from ..search import search
from ..search_for_model import contenders
from ..shared.group_rights import present_stats
from . import wording

# More are read than listed, since what would be refused gives way to what would not.
_ROWS_READ = 2 * limits.SEND_FILES
_HOTTEST = 200
_SOURCES, _MADE = 3, 2  # rows whose turns are looked at, and files that are taken from those
_NEARLY_AS_GOOD = 0.25  # of the best row's score, what one of several wanted files may lack


class Offer(NamedTuple):
    """Rows to pick from. With ``sure`` there is one, and it is what was asked for."""

    records: list[Record]
    sure: bool = False
    lacking: Mapping[int, tuple[str, ...]] = MappingProxyType({})  # typed words, by row id
    recalled: Mapping[int, Recalled] = MappingProxyType({})
    is_several: bool = False  # the request is for all of these rows
    wants_original: bool = False
    more: bool = False  # other files would belong in the list too
    long_shots: int = 0  # how many of the last rows no word leads to


@brief_operation
def offer(compass: Compass, viewer: Viewer, query: Query) -> Offer:
    """The row that is sure, or else a few to choose from."""
    query, asked = query._replace(limit=_ROWS_READ), wording.read(query.words)
    found = search(compass, viewer, query, with_tallies=True)
    if _is_in_name(asked.cut, found):
        asked = asked._replace(how_many=None)
    elif asked.cut:
        found = search(compass, viewer, query._replace(words=asked.words), with_tallies=True)
    several = [] if asked.how_many is None else _several(compass, found, asked.how_many)
    is_sure = found.sure and asked.how_many is None
    is_sure = is_sure and not _is_strangers(found.records[0], viewer)
    if is_sure or several:
        rows = several or found.records[:1]
    else:
        # If even the best lacks a word, one that is far behind may still be the one.
        is_weak = found.records and found.records[0].id in found.lacking
        rows = _likely(compass, found.records if is_weak else contenders(found))
        rows = rows[: limits.GUESS_ROWS]
    shown = _as_now(compass, rows[: limits.SEND_FILES])
    more = len(rows) > len(shown)
    return Offer(
        shown, is_sure, found.lacking, found.recalled, bool(several), asked.wants_original, more
    )


def _is_in_name(texts: Sequence[str], found: Matches) -> bool:
    """Whether a row that fits the whole request has those words too, as 三张表.xlsx does."""
    whole = (row for row in found.records[:1] if row.id not in found.lacking)
    return any(fold(text) in fold(f"{it.path} {it.sent_as}") for it in whole for text in texts)


def _several(compass: Compass, found: Matches, count: int) -> list[Record]:
    """The files of one kind that fit about as well as the best, if there are as many as asked."""
    fits = {row.record.id: row.fit for row in found.ranked}
    rows = [row for row in _sendable(compass, found.records) if row.id not in found.lacking]
    if not rows:
        return []
    is_loose, best = fits[rows[0].id]
    worst = (is_loose, best + _NEARLY_AS_GOOD * abs(best) if is_loose else math.inf)
    alike = [
        it for it in rows if fits[it.id] <= worst and kind_of(it.path) == kind_of(rows[0].path)
    ]
    return alike if len(alike) >= max(count, 2) else []


def named(compass: Compass, rows: Sequence[Record]) -> Offer:
    """The rows that have a typed path. One alone is sure."""
    return Offer(_as_now(compass, rows[: limits.GUESS_ROWS]), sure=len(rows) == 1)


@brief_operation
def in_folder(compass: Compass, viewer: Viewer, query: Query, folder: str) -> Offer:
    """A folder's indexed files, the latest first."""
    rows = _latest(compass, viewer, query._replace(words=(), under=folder))
    shown = _as_now(compass, rows[: limits.SEND_FILES])
    return Offer(shown, is_several=True, more=len(rows) > len(shown))


def understood(compass: Compass, query: Query) -> ParsedRequest:
    glossary = Glossary(compass.store.own_words)
    return step3_parse.parse(wording.read(query.words).words, compass.clock(), query.zone, glossary)


def kind_meant(query: Query, request: ParsedRequest) -> str | None:
    """The kind of file that the filter or the words name, if any."""
    kinds = (kind_of(f"a{it}") or it for named in request.kinds[:1] for it in named)
    return query.kind or next((kind for kind in kinds if kind in KINDS), None)


def shares_no_word(found: Offer, request: ParsedRequest) -> bool:
    """Whether the rows are there only for their kind, their time or what was done to them."""
    return len(_unrelated(found, request)) == len(found.records)


def _unrelated(found: Offer, request: ParsedRequest) -> set[int]:
    telling = min(sum(word.is_telling for word in request.words), MOST_LACKING)
    lacks_all = (it.id for it in found.records if len(found.lacking.get(it.id, ())) >= telling > 0)
    return set(lacks_all).difference(found.recalled)


@brief_operation
def recent(compass: Compass, viewer: Viewer, kind: str | None) -> tuple[Query, list[Record]]:
    """Recent files, if possible this chat's and of that kind, and the query that found them."""
    kinds = dict.fromkeys([None if kind == FOLDER else kind, None])
    for query in (Query(kind=it, here=here) for it in kinds for here in (True, False)):
        rows = _latest(compass, viewer, query)
        if rows := [row for row in rows if query.kind or kind_of(row.path) != "script"]:
            return query, _as_now(compass, rows[: limits.GUESS_ROWS])
    return Query(), []


@brief_operation
def with_long_shots(
    compass: Compass, viewer: Viewer, query: Query, found: Offer, is_miss: bool
) -> Offer:
    """Add the files that words cannot find. ``is_miss`` if no word has led to the others either."""
    request, how_many = understood(compass, query), wording.read(query.words).how_many
    if not (request.names_something or how_many is not None):
        return found
    listed, unrelated = [row.id for row in found.records], _unrelated(found, request)
    best = [] if is_miss else [id_ for id_ in listed if id_ not in unrelated][:_SOURCES]
    wanted = Wanted(request, " ".join(query.words), how_many, best)

    def new(rows: list[Record]) -> list[Record]:
        return [row for row in _sendable(compass, rows) if row.id not in listed]

    added: list[Record] = []
    if how_many is None:
        added += new(compass.store.made_from(viewer, wanted))[:_MADE]
    if how_many is not None or is_miss or listed[0] in found.lacking:
        added += new(compass.store.undescribed(viewer, wanted))
    room = min(limits.GUESS_ROWS, max(limits.SEND_FILES - len(listed), _MADE + 1))
    added = _as_now(compass, [*{row.id: row for row in added}.values()][:room])
    return found._replace(records=found.records + added, long_shots=len(added))


def topped_up(rows: Sequence[Record], others: Sequence[Record]) -> list[Record]:
    return [*{row.id: row for row in (*rows, *others)}.values()][: limits.GUESS_ROWS]


def _latest(compass: Compass, viewer: Viewer, query: Query) -> list[Record]:
    """The living files among the hottest rows, in the order of the day that a list shows."""
    found = compass.store.search(viewer, query._replace(limit=_HOTTEST), with_tallies=True)
    living = (row for row in _sendable(compass, found.records) if row.alive)
    return sorted(living, key=lambda row: -row.dated)


def _likely(compass: Compass, rows: list[Record]) -> list[Record]:
    return _sendable(compass, rows) or rows


def _sendable(compass: Compass, rows: list[Record]) -> list[Record]:
    data = compass.astrbot_data()
    return [r for r in rows if not (r.is_dir or is_credential(r.path) or data.is_own(r.path))]


def _is_strangers(record: Record, viewer: Viewer) -> bool:
    """Whether a member sent it in another chat. Anyone there can name a file 最新报价单.

    It stays so until this chat has used it otherwise than by a pick, which may have been a slip.
    """
    uses = sum(it.hit_count for it in record.chats if it.chat == viewer.chat and not it.members)
    picks = sum(it.times for it in record.journal if (it.chat, it.action) == (viewer.chat, PICKED))
    return record.is_from_member and uses <= picks


def _as_now(compass: Compass, rows: Sequence[Record]) -> list[Record]:
    return list(map(_as_seen, rows, present_stats(compass, rows)))


def _as_seen(row: Record, stat: Stat | None) -> Record:
    if stat is None:
        return row
    return row._replace(alive=stat.exists, size=stat.size, mtime=stat.mtime)
