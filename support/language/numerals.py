"""Numbers however they are written, and what each counts: 105, 一百零五, "twenty-one", IV, S02."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
_POWERS = {"十": 10, "百": 100, "千": 1_000, "万": 10_000}
_CAPITALS = str.maketrans(
    dict(zip("壹贰叁肆伍陆柒捌玖拾佰仟", "一二三四五六七八九十百千", strict=True))
    | {"廿": "二十", "卅": "三十"}
)
# Patterns are left as text, since a search for a name needs none of them.
_STARTS = "零〇一二两三四五六七八九十廿卅壹贰叁肆伍陆柒捌玖拾"
NUMERAL = f"[{_STARTS}][{_STARTS}百千万佰仟]*"
# One numeral alone counts only where it numbers something: 一下, 三亚 and 最后一版 have none.
_COUNTERS = "年月号日版稿期章节集季课届级班组楼层栋单卷册区寸岁话回讲题的"
_NOT_BEFORE_ONE = "那这哪每后前上下新同"

CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen"
    " fifteen sixteen seventeen eighteen nineteen"
)
ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
WORDS = {word: n for n, word in enumerate(CARDINALS.split())}
WORDS |= {word: 10 * n for n, word in enumerate(_TENS.split(), 2)} | {"hundred": 100}
WORDS |= {re.sub("y$", "ie", word) + "th": n for word, n in WORDS.items() if n > 12}
WORDS |= {word: n for n, word in enumerate(ORDINALS.split(), 1)}
_ROMAN = {
    "x" * tens + ones: 10 * tens + n
    for tens in range(4)
    for n, ones in enumerate(" i ii iii iv v vi vii viii ix".split(" "))
}

# What a number may count, in a name's other words for it. A Chinese counter stands for itself.
MONTH, QUARTER, HALF, VERSION = "月", "季度", "半年", "版"
_UNITS = {
    "季": "s season",
    "集": "e ep episode 话",
    "章": "ch chap chapter",
    "卷": "vol volume book 册",
    "课": "lesson lecture 讲",
    "部": "pt part 部分",
    "页": "p page",
    "周": "w wk week",
    "单元": "unit 单元",
    "幕": "act",
    QUARTER: "q quarter 季度",
    HALF: "h half",
    VERSION: "v ver version rev draft 稿",
}
UNITS = {word: unit for unit, words in _UNITS.items() for word in words.split()}
_LONGEST_UNIT = 8


class Number(NamedTuple):
    """A number in a text: its digits without leading zeros, and where it stands."""

    digits: str
    start: int
    end: int
    unit: str = ""  # what it counts; then it reaches over the word that says so


def digits_of(run: str) -> str:
    return run.lstrip("0") or "0"


def value_of(numeral: str) -> int:
    """The value of 105, 一百零五, 一百五 (150) or, digit by digit, 二〇二六."""
    if numeral.isdecimal():
        return int(numeral)
    numeral = numeral.translate(_CAPITALS)
    total, digits, last_power = 0, 0, 10
    for char in numeral:
        if char in _DIGITS:
            digits = 10 * digits + _DIGITS[char]
            last_power = last_power if _DIGITS[char] else 10
        else:
            last_power = _POWERS[char]
            if char == "万":
                total = (total + digits) * last_power
            else:
                total += (digits or 1) * last_power
            digits = 0
    return total + digits * last_power // 10


def spelled_out(text: str) -> Iterator[Number]:
    """The numbers of a simplified text that are more than a run of digits."""
    if not text.isascii():
        yield from _in_characters(text)
    yield from _in_letters(text)
    if not re.search(r"\d[.,千万snrt]", text):
        return
    for found in re.finditer(
        r"(?<![\d.,])(?:\d{1,3}(?:,\d{3})+(?!\d)|\d{1,9}(?:\.\d+)?[千万])", text
    ):
        value = float(found[0].replace(",", "").rstrip("千万")) * _POWERS.get(found[0][-1], 1)
        yield Number(f"{value:.0f}", *found.span())
    for found in re.finditer(r"(?<!\d)(\d+)(?:st|nd|rd|th)(?![a-z])", text):
        yield Number(digits_of(found[1]), *found.span())


def with_unit(text: str, number: Number) -> Number | None:
    """The number with what it counts, if a word beside it says: 第3集, EP03, "third episode"."""
    _, start, end, _ = number
    lead = _unit_before(text, start)
    if lead and len(number.digits) <= 4:
        return number._replace(start=lead[1], unit=lead[0])
    after = text[end : end + _LONGEST_UNIT + 2]
    if counter := re.match(" ?([\u3400-\u9fff]{1,2})", after):
        word = counter[1] if counter[1] in UNITS else counter[1][0]
        return number._replace(end=end + counter.start(1) + len(word), unit=UNITS.get(word, word))
    noun = re.match("[ _-]([A-Za-z]{3,})", after)
    if noun and noun[1].lower() in UNITS and text[start:end].lower().endswith(("st", "d", "th")):
        return number._replace(end=end + noun.end(), unit=UNITS[noun[1].lower()])
    return None


def _unit_before(text: str, start: int) -> tuple[str, int] | None:
    """The unit that a word right before ``start`` names, and where that word starts."""
    first = max(start - _LONGEST_UNIT - 1, 0)
    found = re.search(r"([A-Z]?[a-z]+|[A-Z]+)([ ._#-]?)$", text[first:start])
    if not found or found[1].lower() not in UNITS:
        return None
    at = first + found.start()
    # A letter must touch its number, and the e3 of a91e3c is no episode, unlike that of S02E03.
    is_in_hash = text[:at][-1:].isdigit() and not re.search(r"(?i)(s\d\d?|\d{4})$", text[:at])
    if len(found[1]) == 1 and (found[2] or is_in_hash):
        return None
    return UNITS[found[1].lower()], at


def _in_characters(text: str) -> Iterator[Number]:
    for found in re.finditer(NUMERAL, text):
        start, end = found.span()
        before, after = text[:start][-1:], text[end : end + 1]
        ends_word = not "\u3400" <= after <= "\u9fff" or after in "发给在"
        if found[0] == "一" and before and before in _NOT_BEFORE_ONE:
            continue
        if found[0][1:] or before in ("第", "周") or ends_word or after in _COUNTERS:
            yield Number(str(value_of(found[0][:16])), start, end)


def _in_letters(text: str) -> Iterator[Number]:
    """English number words, and Roman numerals. "one", I, V and X must follow a unit."""
    last: Number | None = None
    for found in re.finditer("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", text):
        word = found[0].lower()
        if word not in WORDS and word not in _ROMAN:
            continue
        value = WORDS.get(word) or _ROMAN.get(word, 0)
        gap = text[last.end : found.start()].lower() if last and word in WORDS else ""
        if last and re.fullmatch("[ _-](and[ _-])?", gap) and (total := _joined(last, value)):
            last = Number(str(total), last.start, found.end())
            continue
        if last:
            yield last
        is_doubtful = len(word) == 1 or (word == "one" and "hundred" not in text.lower())
        last = Number(str(value), *found.span())
        if is_doubtful and not _unit_before(text, found.start()):
            last = None
    if last:
        yield last


def _joined(last: Number, value: int) -> int:
    """The value of "twenty" and then "one", or "two" and then "hundred"; 0 for two numbers."""
    so_far = int(last.digits)
    if value == 100:
        return so_far * value if so_far < 10 else 0
    is_round = so_far >= 20 and so_far % (10 if value < 10 else 100) == 0
    return so_far + value if is_round else 0
