"""Which of several rows that fit equally well is the newest, or the oldest."""

from __future__ import annotations

import re
from collections.abc import Collection

from ..store.selection import BY_ID, id_in
from ..support.language import terms
from .index_queries import Candidates

_MOST = 256  # by time, before their names are looked at
_EARLY = r"草稿|初稿|初版|旧版?|原版|原稿|(?<![a-z])(?:draft|old|orig|original|bak)(?![a-z])"
_LATE = (
    r"最终版?|终稿|终版|定稿|最新版?|新版|修[改订][版稿]?|(?<![a-z])(?:final|new|revised)(?![a-z])"
)
# Numbers that count versions or tell a date. That of 客户007 does neither.
_NUMERAL = "[一二三四五六七八九十]+"
_VERSION = (
    r"(?<![a-z])(?:v|ver|version|rev|r|draft)\.?\d+(?:\.\d+)*|\d+(?:\.\d+)+|\(\d+\)"
    r"|(?<!\d)(?:19|20)\d\d(?:[-_.年月]?\d\d?)*"
    rf"|第?(?:\d+|{_NUMERAL})[版稿月期周]"
)

_Age = tuple[float, bool, bool, tuple[int, ...], float]


def ages(candidates: Candidates, ids: Collection[int], newest: bool) -> dict[int, _Age]:
    """A key for each row by which newer is larger; for the ``newest`` or oldest few if many.

    Versions of one name go by what their names say, since an old one is often opened or copied
    later. Other rows go by when they were written, received or first used.
    """
    rows = candidates.rows
    made = f"coalesce({rows.use}.last_write, {rows.use}.last_received, {rows.use}.first_hit)"
    listed = rows.select(
        f"p.id, p.folded_stem, {made}",
        id_in(ids),
        f"ORDER BY {made} {'DESC' if newest else 'ASC'}, p.id LIMIT {_MOST}",
        BY_ID,
    )
    found = {}
    family_times: dict[str, float] = {}
    for id_, name, time in listed:
        family = re.sub(rf"{_VERSION}|{_EARLY}|{_LATE}|[\W_]", "", name)
        numbers = re.findall(rf"\d+|{_NUMERAL}", " ".join(re.findall(_VERSION, name)))
        found[id_] = (
            family_times.setdefault(family, time),
            re.search(_LATE, name) is not None,
            re.search(_EARLY, name) is None,
            tuple(int(n) if n.isdecimal() else terms.value_of(n) for n in numbers),
            time,
        )
    return found


def is_opposite(name: str, newest: bool) -> bool:
    """Whether a folded name calls itself a draft though the newest is asked for, or the reverse."""
    is_early, is_late = (re.search(stage, name) is not None for stage in (_EARLY, _LATE))
    return is_early != is_late and is_early == newest
