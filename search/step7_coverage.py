"""Step 7: tell which words of a request a row has and which it lacks."""

import operator
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from typing import NamedTuple

from ..store import index_tokens
from ..support import paths
from ..support.file_types import FOLDER
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.language.mangled_names import readable
from ..support.records import Record
from .said.candidates import Recollection
from .step2_tokenise import ACTION, KIND, ORDINAL, SIZE, TIME, Word, is_stage
from .step3_parse import ParsedRequest
from .step3_query_expansion import PART, REWORDED, Span, between, ends_of, span_of
from .step4_candidates_by_attribute import Signal
from .step4_candidates_by_word import TermMatch
from .vocabulary import name_dates

_WEEKDAY = "周[一二三四五六日]"
_CERTAIN = 0.8  # a match that is less so is a guess at what was meant
MOST_LACKING, _LONGEST_LACKING = 3, 24


class Coverage(NamedTuple):
    marks: tuple[str, ...]  # the folded stretches of the row's texts that match
    bridges: tuple[tuple[str, str], ...]  # what was typed, and the row's other word for it
    lacking: tuple[str, ...]
    is_whole: bool  # it has every telling word beyond doubt, and none that was negated
    said: Span  # what only the words of its turns have


class CoverageCheck:
    """Tells for any row which parts of one request it matches."""

    def __init__(
        self,
        request: ParsedRequest,
        by_word: Sequence[TermMatch],
        by_attribute: Sequence[Signal],
        said: Recollection,
    ) -> None:
        self._said = said.matches
        self._known: dict[int, Coverage] = {}  # by id: step 8 and the reply ask of the same rows
        self.request, self._by_word, self._by_attribute = request, by_word, by_attribute
        sorts = [KIND, TIME, SIZE, ORDINAL]
        # Not every write is seen, so one is telling only where nothing is named.
        if not request.names_something:
            sorts.append(ACTION)
        words = [word for word in request.words if not word.is_negated]
        if request.kinds and FOLDER not in request.kinds[0]:  # as in "the pdf in the otter folder"
            words = [word for word in words if (word.sort, word.meaning) != (KIND, FOLDER)]
        self._telling = [word for word in words if word.is_telling or word.sort in sorts]
        self._stages = [word for word in words if is_stage(request.text, word)]
        # A name need not have what parts a phrase, nor the 第 of 第三周.
        gaps = sum(1 << at for at, char in enumerate(request.text) if char in " _-第")
        self._needed = span_of(self._telling) & ~gaps

    def of(self, record: Record) -> Coverage:
        if record.id not in self._known:
            self._known[record.id] = self._check(record)
        return self._known[record.id]

    def _check(self, record: Record) -> Coverage:
        request = self.request
        texts = [record.path, record.note, record.sent_as, *record.spellings]
        parts = [part for text in texts for part in re.split(r"[/\\]", text) if part]
        has = frozenset().union(*map(_places, parts))
        matches = [match for match in self._by_word if _holds(record, has, match)]
        fitting = sum(signal.span for signal in self._by_attribute if record.id in signal.ids)
        if fitting & request.when and has_other_date(record, request):
            fitting &= ~request.when
        marks: list[str] = []
        bridges = []
        found = sure = in_part = against = 0
        for match in sorted(matches, key=_precedence):
            term = match.term
            if term.share < 0:
                against |= 0 if term.how == PART else term.span & ~found
                continue
            if term.how == REWORDED and not term.span & ~fitting:
                continue  # that 表 is xlsx goes without saying
            stretches = _stretches(parts, has, match)
            marks += stretches
            if term.how == PART:
                in_part |= term.span
                continue
            other = " ".join(stretches[-2:])
            is_needed = term.how == REWORDED and term.span & ~found
            if is_needed and other not in ("", fold(term.typed)):
                bridges.append((ends_of(term.span), other))
            found |= term.span
            if term.share * (match.holders.certainty if match.holders else 1) >= _CERTAIN:
                sure |= term.span
        heard = [match.term for match in self._said if record.id in match.holders]
        words = [term for term in heard if term.how != PART]
        # A single character is named only if nothing else tells why the row is there.
        shown = [term for term in words if term.telling] or ([] if marks else heard)
        said = _union(term.span for term in shown if term.span & ~found)
        found |= _union(term.span for term in words)
        sure |= _union(term.span for term in words if term.share >= _CERTAIN)
        absent = span_of(w for w in self._stages if not between(w.start, w.end) & found)
        return Coverage(
            tuple(marks),
            tuple((request.text[slice(*ends)], other) for ends, other in sorted(bridges)),
            self._named(self._missing(found | fitting, in_part) | absent, found),
            bool(self._telling)
            and not (against or absent or self._missing(sure | fitting, in_part)),
            said,
        )

    def _missing(self, found: Span, in_part: Span) -> Span:
        """What is needed and not found. One character may be elsewhere: 模拟卷B for 模拟B卷."""
        missing = self._needed & ~found
        alone = missing & ~(missing << 1) & ~(missing >> 1)
        return missing & ~(alone & in_part)

    def _named(self, missing: Span, found: Span) -> tuple[str, ...]:
        """The few missing words to show: numbers, and then those nearest to what was found."""
        text, numbers = self.request.text, self.request.numbers
        spans = [
            span for word in (*self._telling, *self._stages) if (span := _missing_of(word, missing))
        ]
        places = [at for at in range(found.bit_length()) if found >> at & 1] or [0]
        spans.sort(key=lambda span: min(abs(at - span[0]) for at in places))
        spans.sort(key=lambda span: text[slice(*span)] not in numbers)
        nearest = sorted(spans[:MOST_LACKING])
        return tuple(dict.fromkeys(text[start:end][:_LONGEST_LACKING] for start, end in nearest))


def _union(spans: Iterable[Span]) -> Span:
    return reduce(operator.or_, spans, 0)


def _precedence(match: TermMatch) -> tuple[int, ...]:
    """Sort matches as typed first, so that a translation is named only where it was needed."""
    return match.term.share < 0, match.term.how == REWORDED, -len(match.term.typed)


def _missing_of(word: Word, missing: Span) -> tuple[int, int] | None:
    """The missing part of a word, such as 劳动 of 劳动合同, and never one character alone."""
    start, end = ends_of(missing & between(word.start, word.end))
    if end - start == 1 and word.end - word.start > 1:
        start = min(start - (start - word.start) % 2, word.end - 2)
        end = start + 2
    return (start, end) if end else None


def _holds(record: Record, has: frozenset[str], match: TermMatch) -> bool:
    if match.holders is None:
        return any(map(has.issuperset, match.term.forms))
    return record.id in match.holders.by_name or record.id in match.holders.by_folder


def _stretches(parts: list[str], has: frozenset[str], match: TermMatch) -> list[str]:
    """The stretches of the row's texts that have the term."""
    if match.inside:
        return [text for text in map(fold, match.inside) if any(text in fold(p) for p in parts)]
    matched = {token for form in match.term.forms if has.issuperset(form) for token in form}
    parts = [part for part in parts if not matched.isdisjoint(_places(part))]
    return list(dict.fromkeys(text for part in parts for text in _in_part(part, matched)))


def _in_part(part: str, matched: set[str]) -> Iterator[str]:
    """The stretches of one name that have those tokens. Terms that touch make one stretch."""
    text, places = terms.composed(readable(part)), _places(part)
    spans: list[list[int]] = []
    for start, end in sorted(span for token in matched for span in places.get(token, ())):
        if spans and start <= spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], end)
        else:
            spans.append([start, end])
    return (fold(text[start:end]) for start, end in spans)


@lru_cache(maxsize=4_096)
def _places(part: str) -> dict[str, list[tuple[int, int]]]:
    """Where a name or a note has each of its tokens."""
    places: dict[str, list[tuple[int, int]]] = {}
    for text, start, end in terms.terms(readable(part)):
        for token in index_tokens.of_term(text):
            places.setdefault(token, []).append((start, end))
    return places


def has_other_date(record: Record, request: ParsedRequest) -> bool:
    """Whether its name or folder is of another time, as last month's payroll is when used now."""
    if request.time is None or request.times_the_action:
        return False
    typed = fold(request.text)
    weekdays = re.findall(_WEEKDAY, typed)
    if weekdays and set(re.findall(_WEEKDAY, fold(paths.name(record.path)))).difference(weekdays):
        return True
    asked = request.time.period
    for name in (fold(readable(it)) for it in (record.sent_as, *paths.parts(record.path)[-3:])):
        for date in name_dates.dates_in(name):
            meant = date.near(asked, request.now, request.zone)
            is_then = any(it.start < asked.end and asked.start < it.end for it in meant)
            is_typed = name[date.start : date.end] in typed
            if not (is_then or is_typed or date.is_doubtful):
                return True
    return False
