"""Cutting a name, a note or a request into terms, so that different wordings meet."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from . import hanzi
from .case_folding import fold

CHINESE = "\u3400-\u9fff"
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
DIGITS = dict(zip("零一二三四五六七八九", range(10), strict=True)) | {"〇": 0, "两": 2}
# A numeral counts only where it numbers something: 一下, 三亚 and 最后一版 have none.
_NUMERAL = (
    r"(?<=[第周])[一二三四五六七八九十]{1,3}"
    r"|(?!(?<=[那这哪每后前上下新])一)[一二三四五六七八九十两]{1,3}(?=[月号日版稿期章节集季课届级])"
)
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


def unescaped(name: str) -> str:
    """A downloaded file's name as it was meant: %E6%8B%9B is 招."""
    if "%" not in name:
        return name
    from urllib.parse import unquote

    return unquote(name)


def terms(text: str) -> Iterator[Term]:
    """Cut a text into word stems, and numbers and Chinese characters singly and in pairs."""
    text, last = composed(text), None
    for run in re.finditer(RUN, text):
        if run[1]:
            yield from _characters(hanzi.simplified(run[1]), run.start())
        elif run[2]:
            yield from _numbers(run[2], run.start())
            if last and text[last.end() : run.start()] in _BETWEEN_NUMBERS:
                yield Term(number_pair(last[0], run[0]), last.start(), run.end())
                if _PACKED_DATE.fullmatch(last[0] + run[0].zfill(2)) and len(last[0]) == 4:
                    yield Term(month(run[0]), *run.span())
            if text.startswith("月", run.end()):
                yield Term(month(run[0]), run.start(), run.end() + 1)
            last = run
        else:
            yield from _words(run[0], run.start())


def words(name: str) -> list[str]:
    """The runs of letters, cut where the case changes: ErrorLog.txt has error, log and txt."""
    runs = re.findall("[A-Za-z]+", composed(name))
    return [word.lower() for run in runs for word in dict.fromkeys([run, *_HUMP.split(run)])]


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
    return f"{number(first)}x{number(second)}"


def month(digits: str) -> str:
    """The term that 7月, 七月, July and 202607 share."""
    return f"0m{number(digits)}"


def number(digits: str) -> str:
    """The term of a run of digits."""
    return digits.lstrip("0") or "0"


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


def _numbers(run: str, start: int) -> Iterator[Term]:
    yield Term(number(run), start, start + len(run))
    if date := _PACKED_DATE.fullmatch(run):
        for n in filter(date.group, (1, 2, 3)):
            end = start + date.end(n)
            yield Term(number(date[n]), start + date.start(n), end)
            if n > 1:
                yield Term(number_pair(date[n - 1], date[n]), start + date.start(n - 1), end)
        yield Term(month(date[2]), start + date.start(2), start + date.end(2))


def _characters(run: str, start: int) -> Iterator[Term]:
    for at, char in enumerate(run):
        yield Term(char, start + at, start + at + 1)
        if at:
            yield Term(run[at - 1 : at + 1], start + at - 1, start + at + 1)
    for numeral in re.finditer(_NUMERAL, run):
        value, end = str(value_of(numeral[0])), start + numeral.end()
        yield Term(value, start + numeral.start(), end)
        if run.startswith("月", numeral.end()):
            yield Term(month(value), start + numeral.start(), end + 1)


def value_of(numeral: str) -> int:
    """The value of a Chinese numeral up to 99."""
    tens, ten, ones = numeral.rpartition("十")
    return (10 * DIGITS.get(tens, 1) if ten else 0) + DIGITS.get(ones[-1:], 0)


def sounds(pair: str) -> Iterator[tuple[str, str]]:
    """Each way to read a pair of Chinese characters."""
    if len(pair) == 2 and "\u3400" <= pair[0] <= "\u9fff":
        for first in hanzi.readings(pair[0]):
            yield from ((first, second) for second in hanzi.readings(pair[1]))
