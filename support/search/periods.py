"""The stretch of time that someone means by 昨天, last week, 3d or a date."""

from __future__ import annotations

import math
import re
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from .. import terms
from ..folding import fold
from . import everyday

_NAMED = {
    word.replace("_", " "): meaning
    for words, meaning in everyday.TIMES.items()
    for word in words.split()
}
_UNITS = {word: unit for words, unit in everyday.UNITS.items() for word in words.split()}
_COUNTS = {"a": 1} | {word: n for n, word in enumerate(everyday.COUNTS.split(), 1)}
_WEEKDAYS = {word: n for n, words in enumerate(everyday.WEEKDAYS) for word in words.split()}
# As text, since most searches never need them compiled.
_AGO = (
    rf"(?<![\da-z])(\d\d?|[一二两三四五六七八九十]{{1,3}}|{'|'.join(_COUNTS)}) ?"
    rf"({'|'.join(_UNITS)})(?:[以之]?前|s? ago)"
)
_WEEKDAY = (
    r"(上{0,2})个?(?:周|星期|礼拜)([一二三四五六日天])(?![下个])"
    rf"|(?:last )?\b({'|'.join(word for word in _WEEKDAYS if word.isascii())})\b"
)
_DATE = re.compile(r"(?:(\d{4})[-/.年])?(\d{1,2})[-/月](\d{1,2})[日号]?|(\d{4})(\d\d)(\d\d)")


class Period(NamedTuple):
    """In Unix seconds, from ``start`` up to ``end``."""

    start: float = 0
    end: float = math.inf


def named(text: str, now: float, zone: tzinfo | None) -> Period | None:
    """The period that the whole of ``text`` names. A date without a year is the last such."""
    text = fold(text).strip()
    today = datetime.fromtimestamp(now, zone).date()
    if text in _NAMED:
        return ago(*_NAMED[text], today, zone)
    if day := _date(text, today):
        return Period(midnight(day, zone), midnight(day + timedelta(days=1), zone))
    found = first_in(text, today, zone)
    return found.period if found and found.end - found.start == len(text) else None


class Mention(NamedTuple):
    period: Period
    start: int
    end: int


def first_in(text: str, today: date, zone: tzinfo | None) -> Mention | None:
    """A time that is counted, such as 三天前 or 2 weeks ago, or else a weekday."""
    if found := re.search(_AGO, text, re.IGNORECASE):
        count, unit = _count(found[1].lower()), _UNITS[found[2].lower()]
        # People are rough about how long ago, so the neighbouring units count too.
        period = ago(unit, count + 1, max(count - 1, 0), today, zone)
        return Mention(
            ago(unit, count, count, today, zone) if unit == "day" else period, *found.span()
        )
    if found := re.search(_WEEKDAY, text, re.IGNORECASE):
        back = today.weekday() - _WEEKDAYS[(found[2] or found[3]).lower()]
        back = back + 7 * len(found[1]) if found[1] else back % 7
        return Mention(ago("day", back, back, today, zone), *found.span())
    return None


def _count(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return _COUNTS.get(text) or terms.value_of(text)


def ago(unit: str, first: int, last: int, today: date, zone: tzinfo | None) -> Period:
    start, end = _start(unit, first, today), _start(unit, last - 1, today)
    return Period(midnight(start, zone), midnight(end, zone))


def as_numbers(period: Period, zone: tzinfo | None) -> tuple[str, ...]:
    """Year, month and day, as far as the period is exactly one of those."""
    first = datetime.fromtimestamp(period.start, zone).date()
    numbers = tuple(map(str, (first.year, first.month, first.day)))
    for count, unit in enumerate(("year", "month", "day"), 1):
        if period == ago(unit, 0, 0, first, zone):
            return numbers[:count]
    return ()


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
