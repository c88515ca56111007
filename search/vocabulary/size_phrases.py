"""The sizes that someone means by 超过50M, "under 1 MB" or 20兆左右."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

from ...support.language import numerals

_BYTES = {"b": 1, "字": 1, "k": 2**10, "m": 2**20, "兆": 2**20, "g": 2**30, "t": 2**40}
_AMOUNT = r"\d{1,12}(?:\.\d+)?|[一二两三四五六七八九十百千]{1,6}|半|half a|\ba|\bone"
_UNIT = r"(?:[kmgt]i?b?|megs?|gigs?|(?:kilo|mega|giga)?bytes?)(?![a-z\d])|兆|字节"
_OVER = r"超过|大于|高于|多于|不[小低少]于|至少|over|above|at least|(?:more|bigger|larger) than|>=?"
_UNDER = (
    r"不到|不足|不超过|没超过|不大于|[小低少]于|[至最]多|under|below|at most|up to"
    r"|(?:less|smaller|no (?:more|bigger|larger)) than|<=?"
)
_SIZE = (
    rf"(?:(?<![a-z])(?:(?P<over>{_OVER})|(?P<under>{_UNDER})|(?P<about>大[约概]|约|about|around|比)"
    rf"|between)了? ?)?(?<![a-z\d_.])"
    rf"(?:(?P<least>{_AMOUNT}) ?个?(?P<least_unit>{_UNIT})? ?(?:到|至|~|-|to|and) ?)?"
    rf"(?P<amount>{_AMOUNT}) ?个?(?P<many>多)?个? ?(?P<unit>{_UNIT})"
    r"(?P<more>以上|还?[要更]?大(?=的)|\+| or more)?"
    r"(?P<less>以[下内]|之内|还?[要更]?小(?=的)| or less)?"
    r"(?P<or_so>左右|上下|多)?(?![_.]\w)"
)
_ROUGHLY = 1.3


class SizeMention(NamedTuple):
    """The bytes, from ``least`` to ``most``, that a text names from ``start`` to ``end``."""

    least: float
    most: float
    start: int
    end: int


def mentions(text: str) -> Iterator[SizeMention]:
    """The sizes in a simplified text. 5G or 50m alone is none, since names have those."""
    if not re.search(r"(?i)[\d个半一二两三四五六七八九十百千] ?[kmgtb兆字]|gig|meg", text):
        return  # the pattern is slow to compile
    for found in re.finditer(_SIZE, text, re.ASCII | re.IGNORECASE):
        size = _bytes(found["amount"], found["unit"])
        is_plain = re.search("(?i)b|..g|[兆字]", found["unit"]) is not None
        if found["over"] or found["more"]:
            yield SizeMention(size, math.inf, *found.span())
        elif found["under"] or found["less"]:
            yield SizeMention(0, size, *found.span())
        elif found["least"]:
            least = _bytes(found["least"], found["least_unit"] or found["unit"])
            yield SizeMention(least, size, *found.span())
        elif is_plain or found["about"] or found["many"] or found["or_so"]:
            yield SizeMention(size / _ROUGHLY, size * _ROUGHLY, *found.span())


def _bytes(amount: str, unit: str) -> float:
    count = {"半": 0.5, "half a": 0.5, "a": 1, "one": 1}.get(amount.lower())
    count = count or (float(amount) if amount.isascii() else numerals.value_of(amount))
    return count * _BYTES[unit[0].lower()]
