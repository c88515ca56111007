"""The files that no word of a request leads to, and that may be meant all the same.

People ask by what a file holds, and that is often in neither its name nor their message.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...store import said as tables
from ...store.visible_rows import Selection
from ...support import limits, paths
from ...support.language import fingerprints
from ...support.language.versions import says_nothing
from ...support.records import PICKED, Record, Said
from ..step3_parse import ParsedRequest
from .messages import Speech

_RECEIVED_READ = 100
_OF_A_PICTURE = re.compile(r"[那这這几两二三四五六七八九\d][张張幅]|拍")
# Unlike dzfp_2444200.pdf or CHY-1203.pdf.
_HAS_A_WORD = re.compile(r"[^\x00-\x7f]{2}|[A-Za-z][a-z]*[aeiou][a-z]+")


class Wanted(NamedTuple):
    request: ParsedRequest
    typed: str  # with the words for how many
    how_many: int | None  # 0 for several
    best: Sequence[int]  # the rows that its words have led to


def made_from(rows: Selection, wanted: Wanted) -> list[Record]:
    """What the chat's turns with the best rows have made: slides from a plan, a next version."""
    made = [id_ for source in wanted.best for id_ in tables.made_beside(rows, source)]
    found = {row.id: row for row in rows.with_ids(made) if row.alive}
    in_order = (found[id_] for id_ in dict.fromkeys(made) if id_ in found)
    return sorted(in_order, key=lambda row: not _is_of_kind(row, wanted))


def undescribed(rows: Selection, wanted: Wanted) -> list[Record]:
    """The files sent in to the chat whose names say nothing, the likeliest first.

    The less was said of one, the less it tells against it that the request matched nothing.
    """
    latest = f"ORDER BY t.last_received DESC LIMIT {_RECEIVED_READ}"
    received = rows.records("t.last_received IS NOT NULL AND p.alive", latest)
    words, period = Speech(wanted.request.text, wanted.request.now).cut(), wanted.request.period
    asked = [it for it in (*words.telling, *words.lesser) if not it.startswith("0")]

    def unlikeliness(row: Record) -> tuple[int, ...]:
        said = [it for it in tables.of_rows(rows.db, [row.id]) if it.chat == rows.viewer.chat]
        is_then = period is None or period.start <= (row.last_received or 0) < period.end
        return (
            not is_then,
            not _is_of_kind(row, wanted),
            _batch_misfit(row, received, wanted),
            any(PICKED in it.actions for it in said),  # it is known to be something else
            -max((_shared(it, asked) for it in said), default=0),
            sum(len(fingerprints.unpacked(it.telling)) for it in said),
        )

    return sorted(filter(_has_no_name, received), key=unlikeliness)


def _batch_misfit(row: Record, received: Sequence[Record], wanted: Wanted) -> int:
    """For several files: 0 if it came with one that matches, 1 if as one of that many, else 2."""
    if wanted.how_many is None:
        return 0
    at, near = row.last_received or 0, 60 * limits.NEIGHBOUR_MINUTES
    batch = {it.id for it in received if abs((it.last_received or 0) - at) <= near}
    if batch.intersection(wanted.best):
        return 0
    return 1 if len(batch) > 1 and wanted.how_many in (0, len(batch)) else 2


def _has_no_name(row: Record) -> bool:
    name = row.sent_as or paths.name(row.path)
    return says_nothing(name) or not _HAS_A_WORD.search(name.rpartition(".")[0])


def _is_of_kind(row: Record, wanted: Wanted) -> bool:
    hinted = ("image",) if _OF_A_PICTURE.search(wanted.typed) else ()
    kinds = next(iter(wanted.request.kinds), hinted)
    return not kinds or row.is_of(kinds)


def _shared(said: Said, tokens: Sequence[str]) -> int:
    asked = fingerprints.of_all(tokens, said.salt)
    return len(asked & fingerprints.unpacked(said.telling + said.lesser))
