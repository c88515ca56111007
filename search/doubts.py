"""Ways in which a row has the words of a request and still means something else.

Each keeps an answer from being sure. None changes the order.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from ..support import paths
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.records import RECEIVED, WRITTEN, Record

NEGATORS = "不未非无没"
_NUMBER = r"\d+(?:\.\d+)*"
_NUMERALS = "一二三四五六七八九十两"
_COUNTED = r"([a-z]{2,})\d\d?(?!\d)"  # a word and a small number
_LONG_WORD = 6  # letters, which no longer word holds by chance
_PACKED_DATE = 6  # digits, at least


def text_of(record: Record) -> str:
    return " ".join((record.path, record.note, record.sent_as, *record.spellings))


def holds_by_chance(record: Record, typed: Sequence[str]) -> bool:
    """Of a row that holds the words as typed: as parent.txt holds "rent", or 十一月 holds 一月."""
    words = [fold(word) for word in typed if "*" not in word]
    text, asked = text_of(record), " ".join(words)
    has = {*map(terms.stem, terms.words(text)), *re.findall("[0-9]+", fold(text))}
    parts = [run for run in re.findall("[a-z]+|[0-9]+", asked) if terms.stem(run) not in has]
    if any(part.isdigit() or len(part) < _LONG_WORD for part in parts):
        return True
    return has_other_numbers(record, words, asked) or is_negated(record, words, asked)


def is_negated(record: Record, matched: Iterable[str], asked: str) -> bool:
    """Whether the row says 未签字, no_logo or unpaid where the request does not."""
    text, said = fold(text_of(record)), {*asked, *re.findall("[a-z]+", asked)}
    for word in matched:
        before = [piece[-4:] for piece in text.split(word)[:-1]]
        negators = [
            re.search(f"[{NEGATORS}]$|(?<![a-z])(no[nt]?[ _-]|non|[iu]n|dis)$", piece)
            for piece in before
        ]
        if negators and all(found and found[0].strip(" _-") not in said for found in negators):
            return True
    return False


def has_other_origin(record: Record, action: str) -> bool:
    """Whether it was only ever received where a write is asked for, or the reverse."""
    times = {WRITTEN: record.last_write, RECEIVED: record.last_received}
    return action in times and times[action] is None and any(times.values())


def has_other_numbers(record: Record, matched: Iterable[str], asked: str) -> bool:
    """Unless it has them all, in that order. v1 is v1.2, but not v2.1.

    The 1 of a folder user1 numbers the user, so it counts only if that word matched too.
    """
    if not (wanted := _numbers(asked)):
        return False
    folder, words = fold(paths.parent(record.path)), " ".join(matched)
    folder = re.sub(_COUNTED, lambda m: m[0] if m[1] in words else m[1], folder)
    text = text_of(record._replace(path=paths.name(record.path)))
    has = iter(_numbers(f"{folder} {fold(text)}"))

    def fits(number: str, other: str) -> bool:
        shorter, longer = sorted((number, other), key=len)
        is_date = len(longer) >= _PACKED_DATE and longer.startswith(("19", "20"))
        return f"{other}.".startswith(f"{number}.") or (is_date and shorter in longer)

    return not all(any(fits(number, other) for other in has) for number in wanted)


def _numbers(text: str) -> list[str]:
    found = {
        m.start(): ".".join(map(terms.number, m[0].split("."))) for m in re.finditer(_NUMBER, text)
    }
    if not set(_NUMERALS).isdisjoint(text):
        numerals = (t for t in terms.terms(text) if text[t.start] in _NUMERALS and t.text.isdigit())
        found |= {term.start: term.text for term in numerals}
    return [found[at] for at in sorted(found)]


def has_other_date(record: Record, date: Sequence[str], asked: str) -> bool:
    """Last month's payroll is used this month. What its name says counts for more.

    ``date`` is a year, with its month and day as far as they were asked for.
    """
    name = paths.name(record.path)
    has = {term.text for term in terms.terms(name)}
    folder = {term.text for term in terms.terms(paths.name(paths.parent(record.path)))}
    year, month, day = [*date, "", "", ""][:3]
    sorts = [
        (year, r"(19|20)\d\d", has | folder),
        (month and terms.month(month), r"0m\d+", has),
        (day and terms.number_pair(month, day), rf"{month}x\d+", has),
        ("".join(re.findall("周[一二三四五六日]", asked)), "周[一二三四五六日]", has),
    ]
    return any(
        wanted and wanted not in found and any(re.fullmatch(sort, term) for term in found)
        for wanted, sort, found in sorts
    )
