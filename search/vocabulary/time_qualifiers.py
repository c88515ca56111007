"""What narrows a named time to some hours, or widens it to all before, after or between."""

import math
import re
from collections.abc import Iterator, Sequence
from datetime import tzinfo

from ...support.language import numerals
from . import everyday_words
from .periods import EVER, Mention, Period, ago, day_of, midnight

_HOUR = 3_600
_PARTS = {word: hours for words, hours in everyday_words.HOURS.items() for word in words.split()}
_PART = "|".join(
    rf"(?:(?<=to)|\b){word}\b" if word.isascii() else word for word in _PARTS if word[1:]
)
# One character is a part of the day in 昨晚 or 周一早的, but not in 昨天晚会.
_PART += "|(?<=[今昨前明])[早晨晚夜]|[早晚](?=的)"
_CLOCK = (
    r"(?<![\d:])(?P<hour>\d\d?|[一二两三四五六七八九十]{1,3})"
    r"(?:[点时]钟?(?:(?P<half>半)|(?P<minutes>\d\d?)分?)?多?"
    r"|(?::(?P<minute>\d\d))?(?: ?(?P<meridiem>[ap])\.?m\b| o'?clock|(?(minute)|(?!))))"
    r"(?:左右|前后)?"
)
_BESIDE_DAY = r"[ ,的]*(?:'s |(?:at|around|about|on|of|in the) )*"
# Alone, these mean the last such hours. A mere "morning" or 三点 may be part of a name.
_ALONE = "[^ -~]{2}(?<![点时钟])|[ap]\\.?m$"

BEFORE = "before |prior to |earlier than |older than |pre-?|早于", "[之以往]前|前(?=[的那我你 ,]|$)"
AFTER = "after |later than |newer than |post-?|晚于", "[之以往]后|后(?=[的那我你 ,]|$)"
SINCE = "since |starting |自从", "以来|至今|到现在|开始|起(?=[的那我你 ,]|$)| (?:onwards?|or later)"
UNTIL = "until |till |up to |through |截[至止]到?|直到", "为止|[及或][之以]前| or earlier"
_BETWEEN = " ?(?:到|至|~|-|to|through|till|until) ?"


def with_hours(
    text: str, times: Sequence[Mention], now: float, zone: tzinfo | None
) -> list[Mention]:
    """The times, with each time of day joined to the day beside it."""
    times = list(times)
    if not any(map(text.lower().__contains__, (*_PARTS, *"点时:", "clock", "am", "pm", ".m"))):
        return times  # the patterns are slow to compile
    pattern = rf"(?P<part>{_PART})(?: ?(?:at |around |about )?{_CLOCK})?"
    for form in (pattern, f"(?P<part>){_CLOCK}"):
        for found in re.finditer(form, text, re.ASCII | re.IGNORECASE):
            if any(time.start <= found.start() < time.end and _has_hours(time) for time in times):
                continue
            if (hours := _hours(found)) is None:
                continue
            day = next((time for time in times if _is_day_beside(text, time, found)), None)
            if day:
                times[times.index(day)] = _at(day, hours, found)
            elif re.search(_ALONE, found[0], re.IGNORECASE):
                today = day_of(now, zone)
                back = int(midnight(today, zone) + hours[0] * _HOUR > now)
                whole = ago("day", back, back, today, zone)
                times.append(_at(Mention(whole, whole, *found.span()), hours, found))
    return sorted(times, key=lambda time: time.start)


def with_bounds(text: str, times: Sequence[Mention], now: float) -> Iterator[Mention]:
    """The times, each with a "before" or the like beside it, or with the other end of its range."""
    left = list(times)
    while left:
        time = left.pop(0)
        if left and _is_range(text, time, left[0]):
            last = left.pop(0)
            # In 9月到12月, a December that is still to come has been read as last year's.
            end = last.exact.end if last.exact.end > time.exact.start else math.inf
            period = Period(time.exact.start, end)
            yield Mention(period, period, time.start, last.end, is_range=True)
        else:
            yield _bounded(text, time, now)


def _bounded(text: str, time: Mention, now: float) -> Mention:
    start, end = time.exact
    since = Period(start)
    # 10月以后 may take in October or not.
    after = Period(end) if end <= now else since
    meanings = {
        UNTIL: (Period(EVER, end), Period(EVER, end)),
        BEFORE: (Period(EVER, start), Period(EVER, start)),
        SINCE: (since, since),
        AFTER: (since, after),
    }
    for (leads, tails), periods in meanings.items():
        lead = re.search(rf"(?<![a-z])(?:{leads})(?:the )?$", text[: time.start], re.IGNORECASE)
        tail = re.match(f" ?(?:{tails})", text[time.end :], re.IGNORECASE)
        if lead or tail:
            first = lead.start() if lead else time.start
            return Mention(*periods, first, time.end + (tail.end() if tail else 0), is_range=True)
    return time


def _is_range(text: str, first: Mention, last: Mention) -> bool:
    gap = text[first.end : last.start].lower()
    is_between = gap == " and " and text[: first.start].lower().endswith("between ")
    return is_between or re.fullmatch(_BETWEEN, gap) is not None


def _has_hours(time: Mention) -> bool:
    return time.exact.end - time.exact.start < 20 * _HOUR


def _is_day_beside(text: str, time: Mention, hours: re.Match[str]) -> bool:
    is_day = time.exact.end - time.exact.start <= 25 * _HOUR
    gap = text[time.end : hours.start()] + text[hours.end() : time.start]
    return is_day and re.fullmatch(_BESIDE_DAY, gap, re.IGNORECASE) is not None


def _at(day: Mention, hours: tuple[float, float], found: re.Match[str]) -> Mention:
    exact = Period(*(day.exact.start + hour * _HOUR for hour in hours))
    wide = Period(day.period.start, max(day.period.end, exact.end))
    return Mention(wide, exact, min(day.start, found.start()), max(day.end, found.end()))


def _hours(found: re.Match[str]) -> tuple[float, float] | None:
    """From and to how many hours after midnight; None if no clock shows that."""
    part = _PARTS.get(found["part"].lower())
    if not found["hour"]:
        return part
    hour = numerals.value_of(found["hour"])
    minutes = int(found["minute"] or found["minutes"] or 0) + 30 * bool(found["half"])
    if hour > 24 or minutes > 59:
        return None
    if found["meridiem"]:
        hour = hour % 12 + 12 * (found["meridiem"].lower() == "p")
    elif hour <= 12:  # the hour of that number which is nearest to the part, or to office hours
        middle = sum(part or (7, 18)) / 2
        hour = min((hour % 12, hour % 12 + 12, hour % 12 + 24), key=lambda it: abs(it - middle))
    return hour + minutes / 60 - 0.5, hour + minutes / 60 + (0.5 if minutes else 1)
