"""What a row has of a request and what it lacks, so that a reply can say."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from ..store import index_tokens
from ..support import paths
from ..support.file_types import FOLDER
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.records import Record
from . import doubts, versions
from .query_terms import BRIDGED, PART, Span, between, ends_of, span_of
from .step2_tokenise import ACTION, KIND, ORDINAL, TIME, Word
from .step3_parse import Wording
from .step4_candidates import Clue
from .step6_rank import Evidence
from .vocabulary import everyday_words
from .vocabulary.word_keys import key_of

_CERTAIN = 0.8  # a clue that is less so is a guess at what was meant
_MOST_LACKING, _LONGEST_LACKING = 3, 24


class Account(NamedTuple):
    marks: tuple[str, ...]  # the folded stretches of the row's texts that match
    bridges: tuple[tuple[str, str], ...]  # what was typed, and the row's other word for it
    lacking: tuple[str, ...]
    is_whole: bool  # it has every telling word beyond doubt, and none that was negated


class Accountant:
    def __init__(self, wording: Wording, evidence: Evidence) -> None:
        self._wording, self._evidence = wording, evidence
        sorts = [KIND, TIME, ORDINAL]
        # Not every write is seen, so one is telling only where nothing is named.
        if not wording.names_something:
            sorts.append(ACTION)
        words = [word for word in wording.words if not word.is_negated]
        if wording.kinds and FOLDER not in wording.kinds[0]:  # as in "the pdf in the otter folder"
            words = [word for word in words if (word.sort, word.meaning) != (KIND, FOLDER)]
        self._telling = [word for word in words if word.is_telling or word.sort in sorts]
        stages = set(map(key_of, everyday_words.STAGES.split()))
        self._stages = [w for w in words if key_of(wording.text[w.start : w.end].lower()) in stages]
        # A name need not have what parts a phrase, nor the 第 of 第三周.
        gaps = sum(1 << at for at, char in enumerate(wording.text) if char in " _-第")
        self._needed = span_of(self._telling) & ~gaps

    def account(self, record: Record) -> Account:
        wording = self._wording
        texts = [record.path, record.note, record.sent_as, *record.spellings]
        parts = [part for text in texts for part in re.split(r"[/\\]", text) if part]
        has = frozenset().union(*map(_places, parts))
        clues = [clue for clue in self._evidence.clues if _holds(record, has, clue)]
        fitting = sum(cue.span for cue in self._evidence.cues if record.id in cue.ids)
        if fitting & wording.when and doubts.has_other_date(record, wording.date, wording.text):
            fitting &= ~wording.when
        marks: list[str] = []
        bridges = []
        found = sure = in_part = against = 0
        for clue in sorted(clues, key=_precedence):
            wanted = clue.wanted
            if wanted.share < 0:
                against |= 0 if wanted.how == PART else wanted.span & ~found
                continue
            if wanted.how == BRIDGED and not wanted.span & ~fitting:
                continue  # that 表 is xlsx goes without saying
            stretches = _stretches(parts, has, clue)
            marks += stretches
            if wanted.how == PART:
                in_part |= wanted.span
                continue
            other = " ".join(stretches[-2:])
            is_needed = wanted.how == BRIDGED and wanted.span & ~found
            if is_needed and other not in ("", fold(wanted.typed)):
                bridges.append((ends_of(wanted.span), other))
            found |= wanted.span
            if wanted.share * (clue.holders.certainty if clue.holders else 1) >= _CERTAIN:
                sure |= wanted.span
        absent = span_of(w for w in self._stages if not between(w.start, w.end) & found)
        return Account(
            tuple(marks),
            tuple((wording.text[slice(*ends)], other) for ends, other in sorted(bridges)),
            self._named(self._missing(found | fitting, in_part) | absent, found),
            bool(self._telling)
            and not (against or absent or self._missing(sure | fitting, in_part)),
        )

    def is_doubtful(self, record: Record, account: Account) -> bool:
        """Whether a row that has every word means something else all the same."""
        wording = self._wording
        if doubts.has_other_origin(record, wording.action):
            return True
        if wording.order:
            name = fold(paths.name(record.path))
            if versions.is_opposite(name, newest=wording.order == "newest"):
                return True
        # The numbers of a time are not a name's, and those of a negated word must not be.
        aside = span_of(w for w in wording.words if w.is_negated or w.sort == TIME)
        asked = "".join(" " if aside >> at & 1 else char for at, char in enumerate(wording.text))
        if doubts.has_other_numbers(record, account.marks, fold(asked)):
            return True
        negates = any(word.is_negated for word in wording.words)
        return not negates and doubts.is_negated(record, account.marks, fold(wording.text))

    def _missing(self, found: Span, in_part: Span) -> Span:
        """One character left over may be found by itself, as 卷 in 模拟卷B for 模拟B卷."""
        missing = self._needed & ~found
        alone = missing & ~(missing << 1) & ~(missing >> 1)
        return missing & ~(alone & in_part)

    def _named(self, missing: Span, found: Span) -> tuple[str, ...]:
        """Numbers, then the words nearest to what was found: the far ones may be small talk."""
        text, numbers = self._wording.text, self._wording.numbers
        spans = [
            span for word in (*self._telling, *self._stages) if (span := _missing_of(word, missing))
        ]
        places = [at for at in range(found.bit_length()) if found >> at & 1] or [0]
        spans.sort(key=lambda span: min(abs(at - span[0]) for at in places))
        spans.sort(key=lambda span: text[slice(*span)] not in numbers)
        nearest = sorted(spans[:_MOST_LACKING])
        return tuple(dict.fromkeys(text[start:end][:_LONGEST_LACKING] for start, end in nearest))


def _precedence(clue: Clue) -> tuple[int, ...]:
    """As typed first, and then the longest, so that a bridge is named only where it was needed."""
    return clue.wanted.share < 0, clue.wanted.how == BRIDGED, -len(clue.wanted.typed)


def _missing_of(word: Word, missing: Span) -> tuple[int, int] | None:
    """劳动 of 劳动合同. One character alone would not read as a word, so it takes its neighbour."""
    start, end = ends_of(missing & between(word.start, word.end))
    if end - start == 1 and word.end - word.start > 1:
        start = min(start - (start - word.start) % 2, word.end - 2)
        end = start + 2
    return (start, end) if end else None


def _holds(record: Record, has: frozenset[str], clue: Clue) -> bool:
    if clue.holders is None:
        return any(map(has.issuperset, clue.wanted.forms))
    return record.id in clue.holders.by_name or record.id in clue.holders.by_folder


def _stretches(parts: list[str], has: frozenset[str], clue: Clue) -> list[str]:
    """Where the row's texts have the clue."""
    if clue.inside:
        return [text for text in map(fold, clue.inside) if any(text in fold(p) for p in parts)]
    matched = {token for form in clue.wanted.forms if has.issuperset(form) for token in form}
    parts = [part for part in parts if not matched.isdisjoint(_places(part))]
    return list(dict.fromkeys(text for part in parts for text in _in_part(part, matched)))


def _in_part(part: str, matched: set[str]) -> Iterator[str]:
    """Terms that overlap or touch make one stretch."""
    text, places = terms.composed(terms.unescaped(part)), _places(part)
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
    for text, start, end in terms.terms(terms.unescaped(part)):
        for token in index_tokens.of_term(text):
            places.setdefault(token, []).append((start, end))
    return places
