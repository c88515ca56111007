"""Stretches of time, and the calendar's days, weeks, months, quarters, halves and years."""

import math
from collections.abc import Iterator
from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

EVER = 1  # the start of all before some time, since a period that starts at 0 names no time
MONTHS = {"year": 12, "half": 6, "quarter": 3, "month": 1}


class Period(NamedTuple):
    """In Unix seconds, from ``start`` up to ``end``."""

    start: float = 0
    end: float = math.inf

    @property
    def is_within_weeks(self) -> bool:
        """Whether it is shorter than any month."""
        return self.end - self.start < 27 * 86_400

    def holds(self, other: "Period") -> bool:
        return self.start <= other.start and other.end <= self.end


class Mention(NamedTuple):
    """A time that a text names from ``start`` to ``end``.

    People are rough about times, so ``period`` is wide enough to rank by: the whole day for its
    morning. A filter and a sure answer take ``exact``.
    """

    period: Period
    exact: Period
    start: int
    end: int
    is_range: bool = False  # it is before, after or between the times that it names


def ago(unit: str, first: int, last: int, today: date, zone: tzinfo | None) -> Period:
    """From the start of the unit ``first`` ago to the end of the one ``last`` ago."""
    start, end = start_of(unit, first, today), start_of(unit, last - 1, today)
    return Period(midnight(start, zone), midnight(end, zone))


def unit_of(unit: str, day: date, zone: tzinfo | None) -> Period:
    """The week, month or the like that a day is in."""
    return ago(unit, 0, 0, day, zone)


def midnight(day: date, zone: tzinfo | None) -> float:
    return datetime.combine(day, time(), zone).timestamp()


def day_of(moment: float, zone: tzinfo | None) -> date:
    return datetime.fromtimestamp(moment, zone).date()


def start_of(unit: str, back: int, today: date) -> date:
    """The first day of the unit so many before today's."""
    if unit == "day":
        return today - timedelta(days=back)
    if unit == "week":
        return today - timedelta(days=today.weekday(), weeks=back)
    months = MONTHS[unit]
    year, month = divmod(((today.year * 12 + today.month - 1) // months - back) * months, 12)
    return date(year, month + 1, 1)


def units_in(period: Period, zone: tzinfo | None) -> Iterator[tuple[str, date]]:
    """The units that a period holds, each with its first day.

    A year stands for its parts and a month for its days, since a name with those has it too.
    """
    day = day_of(period.start, zone)
    while midnight(day, zone) < period.end:
        starting = [unit for unit in (*MONTHS, "day") if start_of(unit, 0, day) == day]
        held = [unit for unit in starting if period.holds(unit_of(unit, day, zone))]
        step = next((unit for unit in held if unit in ("year", "month")), "day")
        if step in held:
            yield from ((unit, day) for unit in held[: held.index(step) + 1])
        day = start_of(step, -1, day)
