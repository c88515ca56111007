"""Reading a pick from a list as people type it: 2, 第二个, 1 3, 1-3, 全部, 2 原图."""

import re
import unicodedata
from typing import NamedTuple

from ...operations.shared.numbered_lists import Shortlist
from ...support.language import hanzi, numerals

# Two digits at most: 2024 and 007 are parts of names, and no list is that long.
_DIGITS = r"[1-9]\d?|0|[一二三四五六七八九十]{1,3}"
_UNIT = "[个条份项号张]?"
_ONE = rf"[#第(]?({_DIGITS}){_UNIT}[.。)]?"
_WANTS = r"(?:[我就]?要|[发给]我?|选|把|send )?"
_POLITELY = r"(?:[发给]+我)?(?:一下)?[吧呗]?(?:,?谢谢|,? please)?[.。!~]*"
_TO = "[-–—~到至]"
_PART = re.compile(rf"{_ONE}(?:{_TO}{_ONE})?")
_STRAY_SPACE = rf"\s+(?={_TO}|[个号张])|(?:(?<={_TO})|(?<=第))\s+"
_BETWEEN = r"(?:[\s,、和跟与]|\band\b|还有)+"
_ALL = r"(?:全部|全都|所有|都|全)(?:都?[要发]|给我)?|all|both"
_ORIGINAL = r"[,的]?\s*(?:原图|\boriginals?\b)\s*"
_MOST_CHARS = 60


class Choice(NamedTuple):
    """Some rows of a list. -1 is its last, and no numbers at all are its last pictures."""

    numbers: tuple[int, ...] = ()
    is_all: bool = False
    wants_original: bool = False

    def among(self, shortlist: Shortlist) -> list[int]:
        if self.is_all:
            return list(range(1, len(shortlist.rows) + 1))
        numbers = (len(shortlist.rows) if nth == -1 else nth for nth in self.numbers)
        return list(dict.fromkeys(numbers)) or shortlist.pictures


def choice(typed: str) -> Choice | None:
    """The pick that a text is, if it is nothing else."""
    if len(typed) > _MOST_CHARS:
        return None
    text, originals = re.subn(_ORIGINAL, " ", _plain(typed))
    rest = re.fullmatch(rf"{_WANTS}\s*(.*?)\s*{_POLITELY}", text.strip(), re.DOTALL)
    assert rest is not None  # all around the group is optional
    if re.fullmatch(_ALL, rest[1]):
        return Choice((), True, bool(originals))
    numbers = _numbers(rest[1]) if rest[1] else []
    if numbers is None or not (numbers or originals):
        return None
    return Choice(tuple(numbers), False, bool(originals))


def number(typed: str) -> int | None:
    """The number in a pick of one row."""
    found = choice(typed)
    is_one = found and len(found.numbers) == 1 and found.numbers[0] >= 0
    return found.numbers[0] if found and is_one and not found.wants_original else None


def _plain(typed: str) -> str:
    text = unicodedata.normalize("NFKC", typed).replace("\ufe0f\u20e3", "")  # the keycap 2️⃣
    return hanzi.simplified(text).lower()


def _numbers(text: str) -> list[int] | None:
    if re.fullmatch(f"最后一{_UNIT}|the last one", text):
        return [-1]
    if first := re.fullmatch(rf"前({_DIGITS}|两)[个条份项张]", text):
        return list(range(1, numerals.value_of(first[1]) + 1))
    numbers: list[int] = []
    for part in re.split(_BETWEEN, re.sub(_STRAY_SPACE, "", text)):
        # 两张 and 3个 say how many, and not which.
        if (found := _PART.fullmatch(part)) is None or re.fullmatch("[^第]*[个条份项张]", part):
            return None
        ends = sorted(numerals.value_of(it) for it in found.groups() if it)
        numbers += range(ends[0], ends[-1] + 1)
    return numbers
