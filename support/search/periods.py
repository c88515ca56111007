"""The stretch of time that someone means by 昨天, last week, 3d or a date."""

from __future__ import annotations

import math
import re
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from ..folding import fold
from . import everyday

_NAMED = {
    word.replace("_", " "): meaning
    for words, meaning in everyday.TIMES.items()
    for word in words.split()
}
_DATE = re.compile(r"(?:(\d{4})[-/.年])?(\d{1,2})[-/月](\d{1,2})[日号]?|(\d{4})(\d\d)(\d\d)")


class Period(NamedTuple):
    """In Unix seconds, from ``start`` up to ``end``."""

    start: float = 0
    end: float = math.inf


def named(text: str, now: float, zone: tzinfo | None) -> Period | None:
    """The period of a word of the table, or of a date. A date without a year is the last such."""
    text = fold(text).strip()
    today = datetime.fromtimestamp(now, zone).date()
    if text in _NAMED:
        return ago(*_NAMED[text], today, zone)
    if (day := _date(text, today)) is None:
        return None
    return Period(midnight(day, zone), midnight(day + timedelta(days=1), zone))


def ago(unit: str, first: int, last: int, today: date, zone: tzinfo | None) -> Period:
    start, end = _start(unit, first, today), _start(unit, last - 1, today)
    return Period(midnight(start, zone), midnight(end, zone))


def midnight(day: date, zone: tzinfo | None) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def _start(unit: str, back: int, today: date) -> date:
    if unit == "day":
        return today - timedelta(days=back)
    if unit == "week":
        return today - timedelta(days=today.weekday(), weeks=back)
    if unit == "month":
        year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
        return date(year, month + 1, 1)
    return date(today.year - back, 1, 1)


def _date(text: str, today: date) -> date | None:
    found = _DATE.fullmatch(text)
    if found is None:
        return None
    *year, month, day = (int(part) for part in found.groups() if part)
    try:
        meant = date(year[0] if year else today.year, month, day)
        if not year and meant > today:
            meant = meant.replace(year=today.year - 1)
    except ValueError:
        return None
    return meant if 1971 <= meant.year <= 2999 else None
