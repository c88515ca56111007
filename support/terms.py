"""Cutting a name, a note or a request into terms, so that different wordings meet."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from . import hanzi
from .folding import fold

CHINESE = "\u3400-\u9fff"
_UNSPACED = f"{CHINESE}\u3040-\u30ff\uac00-\ud7a3"  # with Japanese and Korean
# Patterns with wide ranges are left as text: they are slow to compile, and a search for a name
# needs none.
_RUN = rf"([{_UNSPACED}]+)|(\d+)|[^\W\d_{_UNSPACED}]+"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = "[\u0300-\u036f]"
_UNACCENTED = str.maketrans("ıøłđ", "iold")  # no accent comes off these by itself
_PACKED_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?(?:\d{4}|\d{6})?")
DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
# A numeral counts only where it numbers something: 一下 and 三亚 are no numbers.
_NUMERAL = (
    r"(?<=[第周])[一二三四五六七八九十]{1,3}"
    r"|[一二三四五六七八九十两]{1,3}(?=[月号日版期章节集季课届])"
)
_MONTHS = "january february march april may june july august september october november december"
_MONTH_NUMBERS = {
    name: str(number)
    for number, month in enumerate(_MONTHS.split(), 1)
    for name in (month, month[:3])
}


class Term(NamedTuple):
    """``text`` is what is compared. It stands for ``start`` to ``end`` of the source."""

    text: str
    start: int
    end: int


def composed(text: str) -> str:
    """The source that the positions of terms refer to."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


def terms(text: str) -> Iterator[Term]:
    """Words without plural or accents, numbers, and Chinese characters singly and in pairs."""
    for run in re.finditer(_RUN, composed(text)):
        if run[1]:
            yield from _characters(hanzi.simplified(run[1]), run.start())
        elif run[2]:
            yield from _numbers(run[2], run.start())
        else:
            yield from _words(run[0], run.start())


def words(name: str) -> list[str]:
    """The runs of letters, cut where the case changes: ErrorLog.txt has error, log and txt."""
    runs = re.findall("[A-Za-z]+", composed(name))
    return [word.lower() for run in runs for word in dict.fromkeys([run, *_HUMP.split(run)])]


def stem(word: str) -> str:
    """One form for singular and plural. It need not be a word."""
    if not word.isascii():
        bare = re.sub(_ACCENT, "", unicodedata.normalize("NFD", fold(word)))
        word = unicodedata.normalize("NFC", bare).translate(_UNACCENTED)
    word = word.lower()
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith(("sse", "xe", "che", "she")) and len(word) > 3 else word


def _words(run: str, start: int) -> Iterator[Term]:
    parts = [run] if run.islower() else _HUMP.split(run)
    if parts[1:]:
        yield Term(stem(run), start, start + len(run))
    for part in parts:
        end = start + len(part)
        yield Term(word := stem(part), start, end)
        if word in _MONTH_NUMBERS:
            yield Term(_MONTH_NUMBERS[word], start, end)
        start = end


def _numbers(run: str, start: int) -> Iterator[Term]:
    yield Term(run.lstrip("0") or "0", start, start + len(run))
    if date := _PACKED_DATE.fullmatch(run):
        for part in range(1, 4):
            if date[part]:
                yield Term(str(int(date[part])), start + date.start(part), start + date.end(part))


def _characters(run: str, start: int) -> Iterator[Term]:
    for at, char in enumerate(run):
        yield Term(char, start + at, start + at + 1)
        if at:
            yield Term(run[at - 1 : at + 1], start + at - 1, start + at + 1)
    for numeral in re.finditer(_NUMERAL, run):
        yield Term(str(value_of(numeral[0])), start + numeral.start(), start + numeral.end())


def value_of(numeral: str) -> int:
    """Of a Chinese numeral up to 99."""
    tens, ten, ones = numeral.rpartition("十")
    return (10 * DIGITS.get(tens, 1) if ten else 0) + DIGITS.get(ones[-1:], 0)


def sounds(pair: str) -> Iterator[tuple[str, str]]:
    """Each way to read a pair of Chinese characters."""
    if len(pair) == 2 and "\u3400" <= pair[0] <= "\u9fff":
        for first in hanzi.readings(pair[0]):
            yield from ((first, second) for second in hanzi.readings(pair[1]))
