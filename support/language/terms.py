"""Cutting a name, a note or a request into terms, so that different wordings meet."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from . import hanzi, numerals
from .case_folding import fold
from .numerals import Number, digits_of

CHINESE = "\u3400-\u9fff\U00020000-\U0003ffff"
_UNSPACED = f"{CHINESE}\u3040-\u30ff\uac00-\ud7a3"  # with Japanese and Korean
# Patterns with wide ranges are left as text: they are slow to compile, and a search for a name
# needs none.
RUN = rf"([{_UNSPACED}]+)|(\d+)|[^\W\d_{_UNSPACED}]+"
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENT = "[\u0300-\u036f]"
_UNACCENTED = str.maketrans("ıøłđ", "iold")  # no accent comes off these by itself
_PACKED_DATE = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?(?:\d{4}|\d{6})?")
_BETWEEN_NUMBERS = frozenset(".-_/年月")
_ENDING = re.compile(r"([a-z]*[aeiouy][a-z]*?)(ied|ed|ing)")
NEGATORS = "不未非无没"
_MONTHS = "january february march april may june july august september october november december"
MONTH_NUMBERS = {
    name: str(n) for n, full in enumerate(_MONTHS.split(), 1) for name in (full, full[:3])
}


class Term(NamedTuple):
    """A term of a text: what is compared, and from where to where it stands."""

    text: str
    start: int
    end: int


def composed(text: str) -> str:
    """The text in the Unicode form that the positions of its terms refer to."""
    return text if text.isascii() else unicodedata.normalize("NFKC", text)


def terms(text: str) -> Iterator[Term]:
    """Cut a text into word stems, and numbers and Chinese characters singly and in pairs."""
    text = hanzi.simplified(composed(text))
    for run in re.finditer(RUN, text):
        if run[1]:
            yield from _characters(run[1], run.start())
        elif run[2]:
            yield from _packed_date(run[2], run.start())
        else:
            yield from _words(run[0], run.start())
    yield from _numbers(text)


def numbers(text: str) -> list[Number]:
    """The numbers of a simplified text, in order."""
    runs = (Number(digits_of(run[0]), *run.span()) for run in re.finditer(r"\d+", text))
    return sorted([*runs, *numerals.spelled_out(text)], key=lambda number: number.start)


def words(name: str) -> list[str]:
    """The runs of letters, cut where the case changes: ErrorLog.txt has error, log and txt."""
    runs = re.findall("[A-Za-z]+", composed(name))
    return [word.lower() for run in runs for word in dict.fromkeys([run, *_HUMP.split(run)])]


@lru_cache(maxsize=4_096)
def stem(word: str) -> str:
    """The form that a word's singular and plural share. It need not be a word."""
    if not word.isascii():
        bare = re.sub(_ACCENT, "", unicodedata.normalize("NFD", fold(word)))
        word = unicodedata.normalize("NFC", bare).translate(_UNACCENTED)
    word = word.lower()
    if len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        word = word[:-1]
    if len(word) > 3 and word.endswith("ie"):
        return word[:-2] + "y"
    return word[:-1] if word.endswith(("sse", "xe", "che", "she")) and len(word) > 3 else word


def humps(run: str) -> list[str]:
    """A run of letters, cut where the case changes."""
    return [run] if run.islower() else _HUMP.split(run)


def without_ending(word: str) -> list[str]:
    """What a word in -ed or -ing may be a form of: merged gives merg and merge."""
    found = _ENDING.fullmatch(word) if word.endswith(("ed", "ing")) else None
    if found is None or len(found[1]) < 3:
        return []
    base = found[1]
    if found[2] == "ied":
        return [base + "y"]
    return [base, base[:-1] if base[-1] == base[-2] else stem(base + "e")]


def number_pair(first: str, second: str) -> str:
    """The term of two numbers in a row, which tells v1.2 from v2.1 and 12-03 from 03-12."""
    return f"{digits_of(first)}x{digits_of(second)}"


def counted(digits: str, unit: str) -> str:
    """The term of a number with what it counts, which 第三集, E03 and "episode 3" share."""
    return f"0u{unit}{digits_of(digits)}"


def month(digits: str) -> str:
    """The term that 7月, 七月, July and 202607 share."""
    return counted(digits, numerals.MONTH)


def _words(run: str, start: int) -> Iterator[Term]:
    parts = humps(run)
    if parts[1:]:
        yield Term(stem(run), start, start + len(run))
    for part in parts:
        end = start + len(part)
        yield Term(word := stem(part), start, end)
        yield from (Term(base, start, end) for base in without_ending(word))
        if word in MONTH_NUMBERS:
            yield Term(MONTH_NUMBERS[word], start, end)
            yield Term(month(MONTH_NUMBERS[word]), start, end)
        start = end


def _numbers(text: str) -> Iterator[Term]:
    last = None
    for number in numbers(text):
        digits, start, end, _ = number
        yield Term(digits, start, end)
        if counts := numerals.with_unit(text, number):
            yield Term(counted(digits, counts.unit), counts.start, counts.end)
        if last and text[last.end : start] in _BETWEEN_NUMBERS:
            yield Term(number_pair(last.digits, digits), last.start, end)
            if _PACKED_DATE.fullmatch(last.digits + digits.zfill(2)) and len(last.digits) == 4:
                yield Term(month(digits), start, end)
        last = number
    for found in re.finditer(r"(?<![A-Za-z\d])(\d\d?)x(\d\d)(?![A-Za-z\d])|([上下])半年", text):
        if found[3]:
            yield Term(counted("1" if found[3] == "上" else "2", numerals.HALF), *found.span())
        else:  # 5x02
            yield Term(counted(found[1], numerals.UNITS["season"]), found.start(), found.end(1) + 1)
            yield Term(counted(found[2], numerals.UNITS["episode"]), *found.span(2))


def _packed_date(run: str, start: int) -> Iterator[Term]:
    if date := _PACKED_DATE.fullmatch(run):
        for n in filter(date.group, (1, 2, 3)):
            end = start + date.end(n)
            yield Term(digits_of(date[n]), start + date.start(n), end)
            if n > 1:
                yield Term(number_pair(date[n - 1], date[n]), start + date.start(n - 1), end)
        yield Term(month(date[2]), start + date.start(2), start + date.end(2))


def _characters(run: str, start: int) -> Iterator[Term]:
    for at, char in enumerate(run):
        yield Term(char, start + at, start + at + 1)
        if at:
            yield Term(run[at - 1 : at + 1], start + at - 1, start + at + 1)


def sounds(pair: str) -> Iterator[tuple[str, str]]:
    """Each way to read a pair of Chinese characters."""
    if len(pair) == 2 and "\u3400" <= pair[0] <= "\u9fff":
        for first in hanzi.readings(pair[0]):
            yield from ((first, second) for second in hanzi.readings(pair[1]))
