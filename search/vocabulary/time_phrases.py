"""The stretch of time that someone means by 昨天, 十月初, the past week or a date."""

import re
from collections.abc import Callable, Iterator
from datetime import date, timedelta, tzinfo
from functools import cache

from ...support.language import numerals, terms
from ...support.language.case_folding import fold
from . import everyday_words, time_qualifiers
from .periods import MONTHS, Mention, Period, ago, day_of, midnight, start_of, unit_of

_NAMED = {
    word.replace("_", " "): meaning
    for words, meaning in everyday_words.TIMES.items()
    for word in words.split()
}
_UNITS = {word: unit for words, unit in everyday_words.UNITS.items() for word in words.split()}
_COUNTS = {"a": 1} | {word: numerals.WORDS[word] for word in numerals.CARDINALS.split()[1:13]}
_WEEKDAYS = {word: n for n, words in enumerate(everyday_words.WEEKDAYS) for word in words.split()}
_YEARS_BACK = {"今年": 0, "去年": 1, "前年": 2, "this year": 0, "the year": 0, "last year": 1}
_DAYS_OF_PART = {"初": (1, 10), "中": (11, 20), "底": (21, 31), "末": (21, 31)}
_DAYS_OF_PART |= {"上旬": (1, 10), "中旬": (11, 20), "下旬": (21, 31)}
_DAYS_OF_PART |= {"early": (1, 10), "mid": (11, 20), "late": (21, 31)}
_DAY = 86_400
_IN_EVERY_TIME = (*_NAMED, *_UNITS, *terms.MONTH_NUMBERS, *"月号日-时钟季", "hour", "minute")
_IN_EVERY_TIME += ("quarter", "half", "q1", "q2", "q3", "q4", "h1", "h2")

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
_ENGLISH_YEAR = r"(?:,? (?:of )?(?P<year>(?:19|20)\d\d|(?:this|the|last) year))?"
_ENGLISH_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
# These are a date only alone or with "before" and the like. Elsewhere they may be part of a name.
_NUMERIC = (
    r"(?:(?P<year>\d{4})[-/.])?(?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<year>\d{4})(?P<month>\d\d)(?P<day>\d\d)",
    r"(?P<year>\d{4})[-/.](?P<month>\d\d?)",
)
_BARE_YEAR = r"(?P<year>(?:19|20)\d\d)"


def named(text: str, now: float, zone: tzinfo | None) -> Period | None:
    """The period that the whole of ``text`` names. A date without a year is the last such."""
    text = re.sub("^(?:in|on) |的$", "", fold(text).strip())
    for pattern in _NUMERIC:
        if found := re.fullmatch(pattern, text):
            return _Calendar(now, zone).dated(found)
    whole = (time for time in mentions(text, now, zone) if time.end - time.start == len(text))
    return next((time.exact for time in whole), None)


def mentions(text: str, now: float, zone: tzinfo | None) -> list[Mention]:
    """The times in a simplified text, in order."""
    calendar = _Calendar(now, zone)
    # The patterns are slow to compile.
    has_days = any(map(text.lower().__contains__, _IN_EVERY_TIME))
    times = list(_in_words(text, calendar)) if has_days else []
    times = time_qualifiers.with_hours(text, times, now, zone)
    numeric = [
        date
        for date in _numeric(text, calendar)
        if not any(time.start < date.end and date.start < time.end for time in times)
    ]
    in_order = sorted([*times, *numeric], key=lambda time: time.start)
    bounded = time_qualifiers.with_bounds(text, in_order, now)
    return [time for time in bounded if time not in numeric]


def _in_words(text: str, calendar: "_Calendar") -> Iterator[Mention]:
    """The times that the patterns find. Of two that overlap, the first or longer counts."""
    end = 0
    found = [(match, read) for pattern, read in _patterns() for match in pattern.finditer(text)]
    for match, read in sorted(found, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= end and (exact := read(calendar, match)):
            end = match.end()
            rough = calendar.roughly(match) if read is _Calendar.counted else None
            yield Mention(rough or exact, exact, *match.span())


def _numeric(text: str, calendar: "_Calendar") -> Iterator[Mention]:
    for run in re.finditer(r"(?<![\w./])\d[\d./-]*\d(?![\w/]|\.\w)", text, re.ASCII):
        found = (re.fullmatch(pattern, run[0]) for pattern in (*_NUMERIC, _BARE_YEAR))
        if (date := next(filter(None, found), None)) and (period := calendar.dated(date)):
            yield Mention(period, period, *run.span())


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
        rf"(?:(?P<part>early|mid|late)[ -]|(?:in|from|(?P<last>last)) |(?!may .)|"
        rf"(?<=before )|(?<=after )|(?<=since )|(?<=to )){_MONTH}{_ENGLISH_YEAR}": _Calendar.dated,
        rf"{_YEAR}?(?:第?(?P<quarter>[1-4一二三四])季度|(?P<half>[上下])半年)": _Calendar.share,
        rf"(?:(?P<early_year>\d{{4}}|{'|'.join(_YEARS_BACK)})(?:'s|年)?的? ?)?"
        rf"(?:q(?P<quarter>[1-4])|h(?P<half>[12])){_ENGLISH_YEAR}": _Calendar.share,
        r"(?:(?P<quarter>first|second|third|fourth|[1-4]..) quarter|(?P<half>first|second) half"
        rf"(?= of (?:\d|\w+ year))){_ENGLISH_YEAR}": _Calendar.share,
        r"(?P<year>(?:19|20)\d\d)年度?": _Calendar.dated,
    }
    # Letters and digits must stand alone, unlike those of report_may.csv.
    before = r"(?:(?<![\w./\\-])|(?=[^\x00-\x7f]))"
    after = r"(?:(?![\w/\\-]|\.\w)|(?<=[^\x00-\x7f]))"
    flags = re.ASCII | re.IGNORECASE
    whole = f"{before}(?P<when>{{}})(?:刚刚?)?{after}".format
    return [(re.compile(whole(form), flags), read) for form, read in table.items()]


class _Calendar:
    """Turns the match of each pattern into a period; into None if there is no such date."""

    def __init__(self, now: float, zone: tzinfo | None) -> None:
        self._now, self._zone = now, zone
        self._today = day_of(now, zone)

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
        return self._days(*(start_of(unit, back, self._today) for back in backs))

    def past(self, found: re.Match[str]) -> Period | None:
        first = _earlier(self._today, *_amount(found))
        days = self._days(first, self._today + timedelta(1))
        return days and days._replace(start=self._now - (self._today - first).days * _DAY)

    def hours(self, found: re.Match[str]) -> Period:
        typed = (found["count"] or "an").lower()
        count = {"半": 0.5, "half an": 0.5, "an": 1}.get(typed) or _count(typed)
        seconds = 60 if found["unit"].lower() in ("分钟", "minute") else 3_600
        return Period(self._now - count * seconds, unit_of("day", self._today, self._zone).end)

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
        years = self._years(parts.get("year"))
        if "month" in parts:
            month = _count(terms.MONTH_NUMBERS.get(parts["month"], parts["month"]))
            months = [(year, month) for year in years]
        elif "year" in parts:
            return self._days(date(years[0], 1, 1), date(years[0] + 1, 1, 1))
        else:
            backs = [parts["back"].count("上")] if "back" in parts else [0, 1]
            months = [start_of("month", back, today).timetuple()[:2] for back in backs]
        days = (_count(day),) * 2 if day else _DAYS_OF_PART.get(parts.get("part", ""), (1, 31))
        spans = [span for year, month in months if (span := _in_month(year, month, *days))]
        if "last" in parts:  # one that is over
            spans = [span for span in spans if span[1] <= today]
        begun = [span for span in spans if span[0] <= today or len(months) == 1]
        return self._days(*begun[0]) if begun else None

    def share(self, found: re.Match[str]) -> Period | None:
        """The period of a quarter or a half of a year; without a year, the last that has begun."""
        parts = {name: text.lower() for name, text in found.groupdict().items() if text}
        unit = "quarter" if "quarter" in parts else "half"
        nth = {"上": 1, "下": 2}.get(parts[unit]) or numerals.WORDS.get(parts[unit])
        month = MONTHS[unit] * ((nth or _count(parts[unit][0])) - 1) + 1
        years = self._years(parts.get("year") or parts.get("early_year"))
        begun = (year for year in years if (year, month) <= self._today.timetuple()[:2])
        first = date(max(next(begun, years[0]), 1), month, 1)
        return self._days(first, first) and unit_of(unit, first, self._zone)

    def _years(self, typed: str | None) -> list[int]:
        """The years that may be meant, the later first."""
        if typed is None:
            return [self._today.year, self._today.year - 1]
        back = _YEARS_BACK.get(typed)
        return [int(typed[:4]) if back is None else self._today.year - back]

    def _days(self, first: date, beyond: date) -> Period | None:
        if not 1971 <= first.year <= 2999:
            return None
        return Period(midnight(first, self._zone), midnight(beyond, self._zone))


def _amount(found: re.Match[str]) -> tuple[str, int]:
    return _UNITS[found["unit"].lower()], _count(found.groupdict().get("count", "a").lower())


def _count(text: str) -> int:
    return _COUNTS.get(text) or numerals.value_of(text)


def _in_month(year: int, month: int, first: int, last: int) -> tuple[date, date] | None:
    """The first of those days and the day after the last; None if the first does not exist."""
    try:
        start = date(year, month, first)
        return start, min(start + timedelta(last - first + 1), start_of("month", -1, start))
    except (ValueError, OverflowError):
        return None


def _earlier(today: date, unit: str, count: int) -> date:
    """The same day so many units back, or the last day of a month that is too short."""
    if unit in ("day", "week"):
        return today - timedelta(days=count * (7 if unit == "week" else 1))
    month = start_of("month", count * (12 if unit == "year" else 1), today)
    return min(month + timedelta(today.day - 1), start_of("month", -1, month) - timedelta(1))
