"""Reading a name from end to end in the words of a request, and in their order."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...support.language import hanzi, numerals, terms
from ...support.language.terms import Term
from ..step2_tokenise import FILLER, NEGATION, ORDER, TIME, Word
from ..step3_parse import ParsedRequest
from ..step3_query_expansion import Span, between, span_of
from ..vocabulary import everyday_words, name_dates
from ..vocabulary.word_keys import key_of, pieces_of, stretches

# Signs that tell C# from C++ and -20 from 20, unlike those that only part two words.
SIGN = (
    r"#(?!\d)|[%°$¥€£±*<=>×÷\u2190-\u27bf]|\++(?![a-z\d])|\+\+|(?<![^\s_(])(?:-(?=\d)|\.(?=[a-z]))"
    r"|(?<=[a-z])(?<![a-z\d][a-z])-(?![a-z\d-])"
)
# A name may have these where a request does not, and the reverse.
GLUE = r"[的第]|(?<![a-z])(?:the|of|and|no(?=\.? ?\d)|v(?=\d)|(?<=')s)(?![a-z])|(?<=\d)版"
_MOST_READINGS, _LONGEST_SOUNDED = 16, 8


class _Place(NamedTuple):
    """Where a request has something that a name may have too."""

    start: int
    end: int
    is_ordered: bool  # its place among the other words changes the meaning


class Aligner:
    """Matches names with one request. ``needed`` is what a sure answer must account for."""

    def __init__(self, request: ParsedRequest, text: str, needed: Span) -> None:
        self._request, self._text, self._needed = request, text, needed
        self._typed: dict[str, set[_Place]] = defaultdict(set)
        self._meant: dict[str, set[_Place]] = defaultdict(set)  # by the keys of other words for it
        negated = span_of(word for word in request.words if word.is_negated)
        keys = [term for term in _keys(text) if not between(term.start, term.end) & negated]
        anywhere = _labelled(request, keys)
        for key, start, end in keys:
            self._add(key, _Place(start, end, is_ordered=(start, end) not in anywhere))
        for negation, word in _negations(request.words):
            typed = text[word.start : word.end]
            for key in (key_of(no + typed) for no in everyday_words.DENIALS.split()):
                self._add(key, _Place(negation.start, word.end, is_ordered=False))
        self._pivot = _pivot(request, text, needed)

    def read(self, name: str, skips: Iterable[tuple[int, int]]) -> Span | None:
        """The part of the request that spells the whole name; None if the name says more.

        ``skips`` has the start and end of each stretch that need not be in the request.
        """
        silent = [*skips, *(found.span() for found in re.finditer(GLUE, name.lower()))]
        signs = {at for found in re.finditer(SIGN, name.lower()) for at in range(*found.span())}
        matches: dict[int, list[tuple[int, _Place]]] = defaultdict(list)
        for term in _keys(name):
            matches[term.start] += ((term.end, place) for place in self._places(term.text))
        # For each position in the name: by how far the request has been read, the parts used.
        reached: dict[int, dict[int, Span]] = defaultdict(dict, {0: {0: 0}})

        def reach(at: int, cursor: int, used: Span) -> None:
            reached[at][cursor] = max(used, reached[at].get(cursor, 0), key=self._worth)

        for at, char in enumerate(name):
            for cursor, used in reached[at].items():
                for end in (end for start, end in silent if start == at):
                    reach(end, cursor, used)
                if not char.isalnum() and at not in signs:
                    reach(at + 1, cursor, used)
                    if self._may_turn(used):
                        reach(at + 1, 0, used)
                for end, place in matches[at]:
                    span = between(place.start, place.end)
                    if not span & used and not (place.is_ordered and place.start < cursor):
                        reach(end, place.end if place.is_ordered else cursor, used | span)
        return max(reached[len(name)].values(), key=self._worth, default=None)

    def has(self, word: str) -> bool:
        """Whether the request has the word, in any language."""
        return any(self._places(key_of(word)))

    def _add(self, key: str, place: _Place) -> None:
        self._typed[key].add(place)
        glossary = self._request.glossary
        known = next((k for k in (key, *terms.without_ending(key)) if k in glossary), "")
        for other in (*(glossary.translations(known) if known else ()), *self._sounds(key)):
            self._meant[other].add(place)

    def _places(self, key: str) -> Iterator[_Place]:
        yield from self._typed.get(key, ())
        # "banned" is 封禁, but "training" is a word of its own, and no 火车.
        bases = [] if key in self._request.glossary else terms.without_ending(key)
        yield from (place for base in (key, *bases) for place in self._meant.get(base, ()))
        yield from (place for sound in self._sounds(key) for place in self._typed.get(sound, ()))

    def _sounds(self, key: str) -> Iterator[str]:
        """The pinyin of Chinese characters, where that is no English word."""
        if 1 < len(key) <= _LONGEST_SOUNDED and re.fullmatch("[^ -~]+", key):
            readings = itertools.product(*map(hanzi.readings, key))
            for syllables in itertools.islice(readings, _MOST_READINGS):
                if (sound := terms.stem("".join(syllables))) not in self._request.glossary:
                    yield sound

    def _may_turn(self, used: Span) -> bool:
        """Whether the name has so far given just what follows the 的: 简历_刘洋 for 刘洋的简历."""
        after = self._needed >> self._pivot << self._pivot
        return bool(self._pivot) and used & self._needed == after

    def _worth(self, used: Span) -> tuple[int, int]:
        return (used & self._needed).bit_count(), used.bit_count()


def _keys(text: str) -> Iterator[Term]:
    """Each stretch of a simplified text that could be one word, number, date or sign."""
    lower = text.lower()
    # A dotted number is one: v3 is not v3.1, and 1.05 is not 1.5.
    dotted = list(re.finditer(r"(v?)(\d+(?:\.\d+)+)(版?)", lower))
    dates = [date for date in name_dates.dates_in(lower) if not date.is_doubtful]
    in_number = sum(between(*found.span(2)) for found in dotted)
    for found in dotted:
        yield Term(f"0n{found[2]}", *found.span(2))
        if found[1] or found[3]:
            yield Term(terms.counted(found[2], numerals.VERSION), *found.span())
    yield from (Term(f"0d{date[:4]}", date.start, date.end) for date in dates)
    signs = [Term(found[0], *found.span()) for found in re.finditer(SIGN, lower)]
    yield from signs
    apart = in_number | sum(between(sign.start, sign.end) for sign in signs)
    pieces = pieces_of(text)
    for first, piece in enumerate(pieces):
        for last, key in stretches(text, pieces, first):
            end = pieces[last].end
            if re.search(r"\d\D\d", text[piece.start : end]):
                break  # 1_2 is not 12
            if not between(piece.start, end) & apart:
                yield Term(key, piece.start, end)
    for term in terms.terms(text):
        is_number = term.text.startswith("0u") and not text[term.start : term.end].isdigit()
        if is_number and not between(term.start, term.end) & in_number:
            yield term
    yield from (Term(*number[:3]) for number in numerals.spelled_out(text))


def _labelled(request: ParsedRequest, keys: list[Term]) -> set[tuple[int, int]]:
    """The stretches that mean the same anywhere in a name: 第二版, unless there is a 第一版 too."""
    by_label = defaultdict(set)
    for word in request.words:
        if word.sort in (TIME, ORDER):
            by_label[word.sort].add((word.start, word.end))
    for key, start, end in keys:
        if label := re.match(r"0u\D+|0d", key):
            by_label[label[0]].add((start, end))
    return {span for spans in by_label.values() if len(spans) == 1 for span in spans}


def _negations(words: tuple[Word, ...]) -> Iterator[tuple[Word, Word]]:
    """Each word that denies the next, with that one."""
    return (pair for pair in itertools.pairwise(words) if pair[1].is_negated and _denies(pair[0]))


def _denies(word: Word) -> bool:
    return word.meaning == NEGATION or word.end - word.start == 1


def _pivot(request: ParsedRequest, text: str, needed: Span) -> int:
    """Where the last 的 or "of" ends that has needed words on both sides; 0 if none has."""
    pivots = (
        word.end
        for word in request.words
        if word.sort == FILLER and text[word.start : word.end] in everyday_words.PIVOTS.split()
    )
    return max((at for at in pivots if needed >> at and needed & between(0, at)), default=0)
