"""The dates that a file's name has: 20261012, 2026Q3, 6月2日, "Nov 2026"."""

import math
import re
from collections.abc import Iterator
from datetime import date, tzinfo
from functools import cache
from typing import NamedTuple

from ...support.language import numerals, terms
from .periods import EVER, MONTHS, Period, day_of, unit_of

_YEAR = r"(?P<year>199\d|20[0-3]\d)"
_MONTH = r"(?P<month>1[0-2]|0?[1-9]|十[一二]?|[一二三四五六七八九])"
_DAY = r"(?P<day>3[01]|[12]\d|0?[1-9]|[二三]?十[一二三四五六七八九]?|[一二三四五六七八九])"
_PACKED = r"(?P<month>0[1-9]|1[0-2])(?P<day>0[1-9]|[12]\d|3[01])"
_CLOCK = r"(?:[ _t-]?\d\d[.:_-]?\d\d(?:[.:_-]?\d\d)?)?"
_SHARE = r"(?:第?(?P<quarter>[1-4一二三四])季度|q(?P<q>[1-4])|(?P<half>[上下])半年|h(?P<h>[12]))"
_MONTH_NAME = r"(?P<month>{})(?![a-z])".format("|".join(terms.MONTH_NUMBERS))
_FORMS = (
    rf"{_YEAR}{_PACKED}{_CLOCK}",
    rf"{_YEAR}(?P<month>0[1-9]|1[0-2])",
    rf"{_YEAR}[-_./]{_MONTH}(?:[-_./]{_DAY}{_CLOCK})?",
    rf"(?:{_YEAR}[ _年-]?)?{_MONTH}月份?(?:{_DAY}(?:[日号]|(?![^ -~])))?",
    rf"(?:{_YEAR}[ _年-]?)?{_SHARE}",
    rf"{_SHARE}[ _-]{_YEAR}",
    rf"(?:{_YEAR}[ _-]?)?{_MONTH_NAME}(?:[ _-]?{_DAY})?",
    rf"{_MONTH_NAME}(?:[ _-]?{_DAY})?,?[ _-]?{_YEAR}",
    rf"{_DAY}[ _-]?{_MONTH_NAME}(?:[ _-]?{_YEAR})?",
    rf"{_YEAR}(?:年度?)?",
)
# These may be a room or a section as well.
_DOUBTFUL = (_PACKED, rf"{_MONTH}[-.]{_DAY}")
_IN_NUMBER = r"\d一二三四五六七八九十"


class NameDate(NamedTuple):
    """A year, half, quarter, month or day. ``year`` is 0 where the name has none."""

    unit: str
    year: int
    month: int
    day: int
    start: int
    end: int
    is_doubtful: bool

    def near(self, period: Period, now: float, zone: tzinfo | None) -> list[Period]:
        """What the date may mean to someone who speaks of that period."""
        ends = (at if EVER < at < math.inf else now for at in (period.start, period.end - 1))
        years = {self.year} if self.year else {day_of(at, zone).year for at in ends}
        firsts = (date(year, self.month, 1).toordinal() + self.day - 1 for year in years)
        return [unit_of(self.unit, date.fromordinal(first), zone) for first in firsts]


def dates_in(text: str) -> Iterator[NameDate]:
    """The dates of a folded text, in order. Of two that overlap, the first or longer counts."""
    if not re.search(r"\d|[月季年]", text) and terms.MONTH_NUMBERS.keys().isdisjoint(
        terms.words(text)
    ):
        return  # the patterns are slow to compile
    found = [(match, doubt) for form, doubt in _patterns() for match in form.finditer(text)]
    end = 0
    for match, is_doubtful in sorted(found, key=lambda it: (it[0].start(), -it[0].end())):
        if match.start() >= end:
            end = match.end()
            yield NameDate(*_read(match), *match.span(), is_doubtful)


@cache
def _patterns() -> list[tuple[re.Pattern[str], bool]]:
    # No date starts inside a number, nor a month's name inside a word.
    whole = rf"(?<![{_IN_NUMBER}])(?:(?<![a-z])|(?![a-z])){{}}(?:(?<!\d)|(?!\d))".format
    return [(re.compile(whole(form), re.ASCII), form in _DOUBTFUL) for form in _FORMS + _DOUBTFUL]


def _read(found: re.Match[str]) -> tuple[str, int, int, int]:
    parts = {name: _number(text) for name, text in found.groupdict().items() if text}
    year = parts.get("year", 0)
    for unit in ("quarter", "half"):
        if nth := parts.get(unit) or parts.get(unit[0]):
            return unit, year, MONTHS[unit] * (nth - 1) + 1, 1
    unit = next(unit for unit in ("day", "month", "year") if unit in parts)
    return unit, year, parts.get("month", 1), parts.get("day", 1)


def _number(text: str) -> int:
    return numerals.value_of({"上": "1", "下": "2", **terms.MONTH_NUMBERS}.get(text, text))
