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
_WANTS = r"(?:[我就]?要|[发给]我?|选|把|就?是|就|send )?"
_POLITELY = (
    r"(?:文件|图片?|照片)?(?:都?(?:[发给]+我|发过来|发来)|都要)?(?:一下|就[行好])?[吧呗]?"
    r"(?:,?谢谢|,? please)?[.。!~]*"
)
_ORDINALS = "first second third fourth fifth".split()
_TO = "[-–—~到至]"
_PART = re.compile(rf"{_ONE}(?:{_TO}{_ONE})?")
_STRAY_SPACE = rf"\s+(?={_TO}|[个号张])|(?:(?<={_TO})|(?<=第))\s+"
_BETWEEN = r"(?:[\s,、和跟与]|\band\b|还有)+"
_ALL = r"(?:全部|全都|所有|都|全)(?:都?[要发])?|all(?: of them)?"
_ALL_OF = r"([两二三四五六七八九2-9])[个张份]都(?:要|发给?我?)|both(?: of them)?"
_ORIGINAL = r"[,的]?\s*(?:原图|[-–—]*\boriginals?\b)\s*"
_MOST_CHARS = 60


class Choice(NamedTuple):
    """Some rows of a list. -1 is its last, and no numbers at all are its last pictures."""

    numbers: tuple[int, ...] = ()
    is_all: bool = False
    wants_original: bool = False
    of: int = 0  # how many rows 两个都要 takes the list to have

    def among(self, shortlist: Shortlist) -> list[int]:
        matches = len(shortlist.rows) - shortlist.long_shots
        if self.of not in (0, matches):
            return [0]  # which no list has
        if self.is_all:
            return list(range(1, matches + 1))
        numbers = (len(shortlist.rows) if nth == -1 else nth for nth in self.numbers)
        return list(dict.fromkeys(numbers)) or shortlist.pictures


def choice(typed: str) -> Choice | None:
    """The pick that a text is, if it is nothing else."""
    if len(typed) > _MOST_CHARS:
        return None
    text, originals = re.subn(_ORIGINAL, " ", _plain(typed))
    text = text.strip()
    if counted := re.fullmatch(f"(?:{_ALL_OF})[吧.。!]*", text):
        return Choice((), True, bool(originals), numerals.value_of(counted[1] or "2"))
    rest = re.fullmatch(rf"{_WANTS}\s*(.*?)\s*{_POLITELY}", text, re.DOTALL)
    assert rest is not None  # all around the group is optional
    if re.fullmatch(_ALL, rest[1]) or (not rest[1] and text.startswith("都")):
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
    text = re.sub('["“”「」]|\\b(?:number|no\\.) ?', "", hanzi.simplified(text).lower())
    for n, word in enumerate(_ORDINALS, 1):
        text = re.sub(rf"\b(?:the )?{word} one\b|\bthe {word}\b", str(n), text)
    return text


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
