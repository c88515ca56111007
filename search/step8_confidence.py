"""Step 8: judge whether the first row is sure. Nothing here changes the order.

It must clearly lead the others, and must not have the request's words in another sense.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING

from ..support import paths
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.records import RECEIVED, WRITTEN, Record
from .sort_key import EXACT_NAME, LEAD, Rank

if TYPE_CHECKING:
    from .step7_coverage import CoverageCheck

RIVALS = 9  # the rows that the first is compared with, itself included
_NUMBER = r"\d+(?:\.\d+)*"
_NUMERALS = "一二三四五六七八九十两"
_COUNTED = r"([a-z]{2,})\d\d?(?!\d)"  # a word and a small number
_LONG_WORD = 6  # letters, which no longer word holds by chance
_PACKED_DATE = 6  # digits, at least


def clearly_leads(
    ranks: Sequence[Rank],
    fit: Callable[[Rank], tuple[int, float]],
    is_whole: Callable[[Rank], bool],
) -> bool:
    """Whether the first row matches clearly better than the others. Being hotter is no lead."""
    first, *others = ranks
    if not first.dead and any(rank.dead and fit(rank) < fit(first) for rank in others):
        return False
    rivals = [rank for rank in others if rank.dead == first.dead][: RIVALS - 1]
    if not rivals:
        return True
    if first.missing_words:
        return all(fit(rank)[1] - fit(first)[1] > LEAD - 1e-6 for rank in rivals)
    if not rivals[0].missing_words:
        return first.tier < rivals[0].tier
    return first.tier <= EXACT_NAME or not is_whole(rivals[0])


def is_what_was_asked(record: Record, check: CoverageCheck) -> bool:
    """Whether a row that lacks a word as typed has every telling one, and in the right sense."""
    request, coverage = check.request, check.of(record)
    negates = any(word.is_negated for word in request.words)
    return coverage.is_whole and not (
        _has_other_origin(record, request.action)
        or _is_other_version(record, request.order)
        or _has_other_numbers(record, coverage.marks, fold(request.numbered))
        or (not negates and _is_negated(record, coverage.marks, fold(request.text)))
    )


def holds_by_chance(record: Record, typed: Sequence[str]) -> bool:
    """Whether a row holds the words only as parent.txt holds "rent", or 十一月 holds 一月."""
    words = [fold(word) for word in typed if "*" not in word]
    text, asked = _text_of(record), " ".join(words)
    has = {*map(terms.stem, terms.words(text)), *re.findall("[0-9]+", fold(text))}
    parts = [run for run in re.findall("[a-z]+|[0-9]+", asked) if terms.stem(run) not in has]
    if any(part.isdigit() or len(part) < _LONG_WORD for part in parts):
        return True
    return _has_other_numbers(record, words, asked) or _is_negated(record, words, asked)


def _text_of(record: Record) -> str:
    return " ".join((record.path, record.note, record.sent_as, *record.spellings))


def _is_other_version(record: Record, order: str) -> bool:
    """Whether the name calls itself a draft though the newest is asked for, or the reverse."""
    from .vocabulary.everyday_words import EARLY_VERSION, LATE_VERSION

    name = fold(paths.name(record.path))
    is_early, is_late = (bool(re.search(stage, name)) for stage in (EARLY_VERSION, LATE_VERSION))
    return is_early != is_late and order == ("newest" if is_early else "oldest")


def _is_negated(record: Record, matched: Iterable[str], asked: str) -> bool:
    """Whether the row says 未签字, no_logo or unpaid where the request does not."""
    text, said = fold(_text_of(record)), {*asked, *re.findall("[a-z]+", asked)}
    for word in matched:
        before = [piece[-4:] for piece in text.split(word)[:-1]]
        negators = [
            re.search(f"[{terms.NEGATORS}]$|(?<![a-z])(no[nt]?[ _-]|non|[iu]n|dis)$", piece)
            for piece in before
        ]
        if negators and all(found and found[0].strip(" _-") not in said for found in negators):
            return True
    return False


def _has_other_origin(record: Record, action: str) -> bool:
    """Whether the file was only ever received though a write is asked for, or the reverse."""
    times = {WRITTEN: record.last_write, RECEIVED: record.last_received}
    return action in times and times[action] is None and any(times.values())


def _has_other_numbers(record: Record, matched: Iterable[str], asked: str) -> bool:
    """Whether the row lacks a number of the request, or its order. v1 is v1.2, but not v2.1.

    The 1 of a folder user1 numbers the user, so it counts only if that word matched too.
    """
    if not (wanted := _numbers(asked)):
        return False
    folder, words = fold(paths.parent(record.path)), " ".join(matched)
    folder = re.sub(_COUNTED, lambda m: m[0] if m[1] in words else m[1], folder)
    text = _text_of(record._replace(path=paths.name(record.path)))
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
