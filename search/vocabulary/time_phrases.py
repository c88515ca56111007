"""The stretch of time that someone means by 昨天, 十月初, the past week or a date."""

import math
import re
from collections.abc import Callable, Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from functools import cache
from typing import NamedTuple

from ...support.language import hanzi, terms
from ...support.language.case_folding import fold
from . import everyday_words


class Period(NamedTuple):
    """In Unix seconds, from ``start`` up to ``end``."""

    start: float = 0
    end: float = math.inf


class Mention(NamedTuple):
    """A time that a text names from ``start`` to ``end``.

    People are rough about how long ago, so ``period`` is wide enough to rank by. A filter
    takes ``exact``, if that differs.
    """

    period: Period
    start: int
    end: int
    exact: Period | None = None


_NAMED = {
    word.replace("_", " "): meaning
    for words, meaning in everyday_words.TIMES.items()
    for word in words.split()
}
_UNITS = {word: unit for words, unit in everyday_words.UNITS.items() for word in words.split()}
_COUNTS = {"a": 1} | {word: n for n, word in enumerate(everyday_words.COUNTS.split(), 1)}
_WEEKDAYS = {word: n for n, words in enumerate(everyday_words.WEEKDAYS) for word in words.split()}
_YEARS_BACK = {"今年": 0, "去年": 1, "前年": 2}
_DAYS_OF_PART = {"初": (1, 10), "中": (11, 20), "底": (21, 31), "末": (21, 31)}
_DAYS_OF_PART |= {"上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31)}
_DAYS_OF_PART |= {"early": (1, 10), "mid": (11, 20), "late": (21, 31)}
_DAY = 86_400
_IN_EVERY_TIME = (*_NAMED, *_UNITS, *terms.MONTH_NUMBERS, *"月号日-时钟", "hour", "minute")

_NUMBER = r"(?:\d{1,3}|[一二两三四五六七八九十]{1,3})"
_AMOUNT = rf"(?P<count>{_NUMBER}|{'|'.join(_COUNTS)}) ?(?P<unit>{'|'.join(_UNITS)})s?"
_HOURS = (
    rf"(?P<count>{_NUMBER}|半|half an|an|{'|'.join(_COUNTS)})? ?个?"
    "(?P<unit>小时|钟头|hour|分钟|minute)s?"
)
_YEAR = rf"(?:(?P<year>\d{{4}} ?年|{'|'.join(_YEARS_BACK)})的? ?)"
_PART = r"(?P<part>[上中下]旬|[初中底末])"
_WEEK = r"(?P<back>上{0,2})(?:[这本]?个?)(?:周|星期|礼拜)"
_MONTH = rf"(?P<month>{'|'.join(terms.MONTH_NUMBERS)})"
# Alone these mean today. After a day they belong to it.
_HOUR = r" ?(?:早上|早晨|上午|中午|下午|傍晚|晚上|夜里|刚刚?)| (?:morning|afternoon|evening|night)"
_ENGLISH_YEAR = r"(?:,? (?P<year>(?:19|20)\d\d))?"
_ENGLISH_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# These are a date only when nothing else is typed; in a sentence they may be part of a name.
_NUMERIC = (
    r"(?:(?P<year>\d{4})[-/.])?(?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)",
)


def named(text: str, now: float, zone: tzinfo | None) -> Period | None:
    """The period that the whole of ``text`` names. A date without a year is the last such."""
    text = re.sub("^(?:in|on|since) |(?:的|以来)$", "", hanzi.simplified(fold(text)).strip())
    for pattern in _NUMERIC:
        if found := re.fullmatch(pattern, text):
            return _Calendar(now, zone).dated(found)
    for mention in mentions(text, now, zone):
        if mention.end - mention.start == len(text):
            return mention.exact or mention.period
    return None


def mentions(text: str, now: float, zone: tzinfo | None) -> Iterator[Mention]:
    """The times in a simplified text, in order. Of two that overlap, the first or longer counts."""
    if not any(map(text.lower().__contains__, _IN_EVERY_TIME)):
        return  # the patterns are slow to compile
    calendar, end = _Calendar(now, zone), 0
    found = [(match, read) for pattern, read in _patterns() for match in pattern.finditer(text)]
    for match, read in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= end and (period := read(calendar, match)):
            end = match.end()
            if read is _Calendar.counted:
                yield Mention(calendar.roughly(match) or period, *match.span(), period)
            else:
                yield Mention(period, *match.span())


@cache
def _patterns() -> list[tuple[re.Pattern[str], Callable[..., Period | None]]]:
    weekdays = "|".join(word for word in _WEEKDAYS if word.isascii())
    table = {
        "|".join(sorted(_NAMED, key=len, reverse=True)): _Calendar.called,
        rf"{_AMOUNT}(?:[以之]?前| ago)": _Calendar.counted,
        rf"(?:过去的?|最?近|这|(?:the )?(?:past|last) ) ?{_AMOUNT}(?:[以之]?内)?": _Calendar.past,
        rf"{_AMOUNT}[以之]?内": _Calendar.past,
        rf"(?:过去的?|最?近|这|(?:the )?(?:past|last) ) ?{_HOURS}(?:[以之]?内)?": _Calendar.hours,
        rf"{_HOURS}[以之]?内": _Calendar.hours,
        r"(?:(?:the )?past|the last) (?P<unit>day|week|month|year)": _Calendar.past,
        rf"{_WEEK}(?P<day>[一二三四五六日天末])(?![下个])": _Calendar.weekday,
        rf"(?:(?P<last>last) |this )?(?P<day>{weekdays}|weekend)": _Calendar.weekday,
        rf"{_YEAR}?(?P<month>{_NUMBER}) ?月份?(?: ?(?P<day>{_NUMBER}) ?[号日]|{_PART}|"
        r"(?P<bare_day>\d\d?))?": _Calendar.dated,
        rf"(?P<back>上{{1,2}}|[这本])个?月(?:(?P<day>{_NUMBER})[号日]|月?{_PART})": _Calendar.dated,
        r"月(?P<part>[初中底末])": _Calendar.dated,
        rf"(?P<day>{_NUMBER})[号日](?=[的那我你 ]|$)": _Calendar.dated,  # 3号楼 is no day
        r"(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)": _Calendar.dated,
        rf"{_MONTH} {_ENGLISH_DAY}{_ENGLISH_YEAR}": _Calendar.dated,
        rf"{_ENGLISH_DAY} (?:of )?{_MONTH}{_ENGLISH_YEAR}": _Calendar.dated,
        # Alone, "may" is a verb.
        rf"(?:(?P<part>early|mid|late)[ -]|(?:in|from|(?P<last>last)) |(?!may .)){_MONTH}"
        + _ENGLISH_YEAR: _Calendar.dated,
        r"(?P<year>(?:19|20)\d\d)年度?": _Calendar.dated,
    }
    # Letters and digits must stand alone, unlike those of report_may.csv.
    before = r"(?:(?<![\w./\\-])|(?=[^\x00-\x7f]))"
    after = r"(?:(?![\w/\\-]|\.\w)|(?<=[^\x00-\x7f]))"
    flags = re.ASCII | re.IGNORECASE
    whole = f"{before}(?P<when>{{}})(?:{_HOUR})?{after}".format
    return [(re.compile(whole(form), flags), read) for form, read in table.items()]


class _Calendar:
    """Turns the match of each pattern into a period; into None if there is no such date."""

    def __init__(self, now: float, zone: tzinfo | None) -> None:
        self._now, self._zone = now, zone
        self._today = datetime.fromtimestamp(now, zone).date()

    def called(self, found: re.Match[str]) -> Period:
        return ago(*_NAMED[found["when"].lower()], self._today, self._zone)

    def counted(self, found: re.Match[str]) -> Period | None:
        """The period of "two weeks ago": it starts 14 days back, and lasts a week."""
        unit, count = _amount(found)
        first, beyond = (_earlier(self._today, unit, n) for n in (count, count - 1))
        return self._days(first, beyond)

    def roughly(self, found: re.Match[str]) -> Period | None:
        unit, count = _amount(found)
        slack = 0 if unit == "day" else 1
        backs = count + slack, max(count - slack, 0) - 1
        return self._days(*(_start(unit, back, self._today) for back in backs))

    def past(self, found: re.Match[str]) -> Period | None:
        first = _earlier(self._today, *_amount(found))
        days = self._days(first, self._today + timedelta(1))
        return days and days._replace(start=self._now - (self._today - first).days * _DAY)

    def hours(self, found: re.Match[str]) -> Period:
        typed = (found["count"] or "an").lower()
        count = {"半": 0.5, "half an": 0.5, "an": 1}.get(typed) or _count(typed)
        seconds = 60 if found["unit"].lower() in ("分钟", "minute") else 3_600
        return Period(self._now - count * seconds, ago("day", 0, 0, self._today, self._zone).end)

    def weekday(self, found: re.Match[str]) -> Period | None:
        parts = found.groupdict()
        is_weekend = parts["day"].lower() in ("末", "weekend")
        day = _WEEKDAYS["saturday" if is_weekend else parts["day"].lower()]
        length, back = 1 + is_weekend, self._today.weekday() - day
        if parts.get("back"):
            back += 7 * len(parts["back"])
        elif back < (length if parts.get("last") else 0):  # "last" is one that is over
            back += 7
        first = self._today - timedelta(back)
        return self._days(first, first + timedelta(length))

    def dated(self, found: re.Match[str]) -> Period | None:
        """The period of a date. For a part that it leaves out, the last that has begun is taken."""
        parts = {name: text.lower() for name, text in found.groupdict().items() if text}
        today, day = self._today, parts.get("day") or parts.get("bare_day")
        if "year" in parts:
            back = _YEARS_BACK.get(parts["year"])
            years = [int(parts["year"][:4]) if back is None else today.year - back]
        else:
            years = [today.year, today.year - 1]
        if "month" in parts:
            month = _count(terms.MONTH_NUMBERS.get(parts["month"], parts["month"]))
            months = [(year, month) for year in years]
        elif "year" in parts:
            return self._days(date(years[0], 1, 1), date(years[0] + 1, 1, 1))
        else:
            backs = [parts["back"].count("上")] if "back" in parts else [0, 1]
            months = [_start("month", back, today).timetuple()[:2] for back in backs]
        days = (_count(day),) * 2 if day else _DAYS_OF_PART.get(parts.get("part", ""), (1, 31))
        spans = [span for year, month in months if (span := _in_month(year, month, *days))]
        if "last" in parts:  # one that is over
            spans = [span for span in spans if span[1] <= today]
        begun = [span for span in spans if span[0] <= today or len(months) == 1]
        return self._days(*begun[0]) if begun else None

    def _days(self, first: date, beyond: date) -> Period | None:
        if not 1971 <= first.year <= 2999:
            return None
        return Period(midnight(first, self._zone), midnight(beyond, self._zone))


def _amount(found: re.Match[str]) -> tuple[str, int]:
    return _UNITS[found["unit"].lower()], _count(found.groupdict().get("count", "a").lower())


def _count(text: str) -> int:
    if text.isdecimal():
        return int(text)
    return _COUNTS.get(text) or terms.value_of(text)


def _in_month(year: int, month: int, first: int, last: int) -> tuple[date, date] | None:
    """The first of those days and the day after the last; None if the first does not exist."""
    try:
        start = date(year, month, first)
        return start, min(start + timedelta(last - first + 1), _start("month", -1, start))
    except (ValueError, OverflowError):
        return None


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


def _earlier(today: date, unit: str, count: int) -> date:
    """The same day so many units back, or the last day of a month that is too short."""
    if unit in ("day", "week"):
        return today - timedelta(days=count * (7 if unit == "week" else 1))
    month = _start("month", count * (12 if unit == "year" else 1), today)
    return min(month + timedelta(today.day - 1), _start("month", -1, month) - timedelta(1))
