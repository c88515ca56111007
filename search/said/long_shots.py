"""The files that no word of a request leads to, and that may be meant all the same.

People ask by what a file holds, and that is often in neither its name nor their message.
"""

import re
from collections.abc import Sequence

from ...store import said as tables
from ...store.visible_rows import Selection
from ...support import paths
from ...support.language import fingerprints
from ...support.language.versions import says_nothing
from ...support.records import PICKED, Record, Said
from ..step3_parse import ParsedRequest
from .messages import Speech

_RECEIVED_READ = 100
_OF_A_PICTURE = re.compile("[那这這两几][张張幅]|拍")
# Unlike dzfp_2444200.pdf or CHY-1203.pdf.
_HAS_A_WORD = re.compile(r"[^\x00-\x7f]{2}|[A-Za-z][a-z]*[aeiou][a-z]+")


def made_from(rows: Selection, request: ParsedRequest, ids: Sequence[int]) -> list[Record]:
    """What the chat's turns with those rows have made: slides from a plan, a next version."""
    made = [id_ for source in ids for id_ in tables.made_beside(rows, source)]
    found = {row.id: row for row in rows.with_ids(made) if row.alive}
    in_order = (found[id_] for id_ in dict.fromkeys(made) if id_ in found)
    return sorted(in_order, key=lambda row: not _is_of_kind(row, request))


def undescribed(rows: Selection, request: ParsedRequest) -> list[Record]:
    """The files sent in to the chat whose names say nothing, the likeliest first.

    The less was said of one, the less it tells against it that the request matched nothing.
    """
    latest = f"ORDER BY t.last_received DESC LIMIT {_RECEIVED_READ}"
    received = rows.records("t.last_received IS NOT NULL AND p.alive", latest)
    words = Speech(request.text, request.now).cut()
    asked = [*words.telling, *words.lesser]

    def unlikeliness(row: Record) -> tuple[int, ...]:
        said = [it for it in tables.of_rows(rows.db, [row.id]) if it.chat == rows.viewer.chat]
        period = request.period
        is_then = period is None or period.start <= (row.last_received or 0) < period.end
        shared = max((_shared(it, asked) for it in said), default=0)
        told = sum(len(fingerprints.unpacked(it.telling)) for it in said)
        is_known = any(PICKED in it.actions for it in said)
        return not is_then, not _is_of_kind(row, request), is_known, -shared, told

    return sorted(filter(_has_no_name, received), key=unlikeliness)


def _has_no_name(row: Record) -> bool:
    name = row.sent_as or paths.name(row.path)
    return says_nothing(name) or not _HAS_A_WORD.search(name.rpartition(".")[0])


def _is_of_kind(row: Record, request: ParsedRequest) -> bool:
    hinted = ("image",) if _OF_A_PICTURE.search(request.text) else ()
    kinds = request.kinds[0] if request.kinds else hinted
    return not kinds or row.is_of(kinds)


def _shared(said: Said, tokens: Sequence[str]) -> int:
    asked = {fingerprints.of(token, said.salt) for token in tokens if not token.startswith("0")}
    return len(asked & fingerprints.unpacked(said.telling + said.lesser))
