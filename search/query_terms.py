"""The terms to look for: those of a request as typed, and those of its other forms."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..store import index_tokens
from ..support.language import terms
from ..support.language.terms import Term
from .doubts import NEGATORS
from .step2_tokenise import ACTION, EARLIER, FILLER, HINT, ORDINAL, TELLING, Word
from .vocabulary.glossary import Form, Glossary, forms_of
from .vocabulary.word_keys import Piece, stretches

# Some characters of the request, a bit for each.
Span = int
# How a term comes from the request: as it is typed, as a mere part of a word, or in other words.
TYPED, PART, BRIDGED = "typed", "part", "bridged"

_PARTICLES = set("的了吗呢吧啊呀")
_FILE_NAME = re.compile(r"[\w+@.-]*\w\.([A-Za-z]\w{0,7})\b", re.ASCII)
# What a match is worth, where a word or its translation is 1.
_WHOLE_NAME, _DOUBTFUL, _PART = 1.25, 0.5, 0.25


class Wanted(NamedTuple):
    """A way for a row to have ``span`` of the request. A negative ``share`` counts against it."""

    token: str
    share: float
    telling: bool
    typed: str
    span: Span = 0
    how: str = TYPED
    others: tuple[Form, ...] = ()  # looked for in the token's place
    is_word: bool = False  # as typed, and more than a letter, a number or an extension

    @property
    def forms(self) -> tuple[Form, ...]:
        return self.others or ((self.token,),)

    @property
    def is_small_number(self) -> bool:
        return self.token.isdigit() and len(self.token) <= 2


def between(start: int, end: int) -> Span:
    return (1 << end) - (1 << start)


def ends_of(span: Span) -> tuple[int, int]:
    """Where its first character starts and its last one ends."""
    return max((span & -span).bit_length() - 1, 0), span.bit_length()


def span_of(words: Iterable[Word]) -> Span:
    return sum(between(word.start, word.end) for word in words)


def wanted_in(
    text: str, pieces: Sequence[Piece], words: Sequence[Word], glossary: Glossary
) -> list[Wanted]:
    return list(_Terms(text, pieces, words, glossary).wanted())


class _Terms:
    def __init__(
        self, text: str, pieces: Sequence[Piece], words: Sequence[Word], glossary: Glossary
    ) -> None:
        self._text, self._pieces, self._words, self._glossary = text, pieces, words, glossary
        self._word_at = {at: word for word in words for at in range(word.start, word.end)}
        self._names = list(_FILE_NAME.finditer(text))
        self._extensions = {name.start(1) for name in self._names}

    def wanted(self) -> Iterator[Wanted]:
        for name in self._names:
            whole = self._make(Term(index_tokens.whole_name(name[0]), *name.span()), _WHOLE_NAME)
            yield whole._replace(telling=whole.share > 0)
        for word in self._words:
            if word.sort == ORDINAL:
                yield self._make(Term(word.meaning, word.start, word.end), 1)
        yield from self._typed()
        yield from self._translated()
        yield from self._spaced_pinyin()
        yield from self._opposites()

    def _typed(self) -> Iterator[Wanted]:
        for term in terms.terms(self._text):
            word, typed = self._word_at[term.start], self._text[term.start : term.end]
            is_whole = term.start <= word.start and word.end <= term.end
            if len(typed) > 1 and _PARTICLES & set(typed) and len(self._around(term)) > 1:
                continue
            if self._is_filler(term) and not (is_whole and term.end == word.end):
                continue
            # The 发 of 我发的 is not that of 随手发.pdf.
            is_slight = self._is_filler(term) or word.sort == ACTION
            if is_slight and len(typed) == 1 and typed not in self._text.split():
                continue
            if self._is_part(term) and not is_whole:
                yield self._make(term, _PART, PART)
            elif typed.isalpha() and term.text in terms.without_ending(terms.stem(typed)):
                yield self._make(term, 1, BRIDGED)
            else:
                yield self._make(term, 1)

    def _is_part(self, term: Term) -> bool:
        """As a character is of 劳动, and a number of 1.2 or 202612 but not of v2 or 第二."""
        if not self._text[term.start : term.end].isdigit():
            return term.end - term.start == 1 and not term.text.isdigit()
        before, after = self._text[max(term.start - 2, 0) : term.start], self._text[term.end :]
        return bool(re.search(r"\d\.?$", before) or re.match(r"\.?\d", after))

    def _translated(self) -> Iterator[Wanted]:
        """Every stretch that the glossary has, since the cut into words may be wrong."""
        for first, piece in enumerate(self._pieces):
            for last, key in stretches(self._text, self._pieces, first):
                term = Term(key, piece.start, self._pieces[last].end)
                keys = (k for k in (key, *terms.without_ending(key)) if k in self._glossary)
                if not (known := next(keys, "")) or self._is_filler(term):
                    continue
                if share := self._share_of_translation(term):
                    yield from self._translations(term, share, self._glossary.others(known))

    def _share_of_translation(self, term: Term) -> float:
        head, tail = self._word_at[term.start], self._word_at[term.end - 1]
        if term.start in self._extensions:
            return 0
        if (head.start, tail.end) == (term.start, term.end):
            return 1
        if head != tail:
            return _DOUBTFUL
        if head.sort not in (TELLING, HINT):
            return 0
        return 1 if term.end - term.start > 1 else _DOUBTFUL

    def _translations(self, term: Term, share: float, forms: Sequence[Form]) -> Iterator[Wanted]:
        """A character may be part of any word, as 章 is of 文章. A part of the word is not it."""
        by_share: dict[float, list[Form]] = {}
        for form in forms:
            is_character = len(form) == len(form[0]) == 1
            if is_character and self._word_at[term.start].sort == ACTION:
                continue
            if not all(token in term.text for token in form) or term.text.isascii():
                by_share.setdefault(_DOUBTFUL if is_character else share, []).append(form)
        for its_share, others in by_share.items():
            yield self._make(term, its_share, BRIDGED)._replace(others=tuple(others))

    def _spaced_pinyin(self) -> Iterator[Wanted]:
        """As in "bao xiao dan": each two syllables, and the whole run."""

        def syllable(piece: Piece) -> str:
            typed = self._text[piece.start : piece.end]
            return index_tokens.syllable(typed.lower()) if typed.isascii() else ""

        for is_pinyin, group in itertools.groupby(self._pieces, lambda p: bool(syllable(p))):
            run = tuple(group)
            for part in dict.fromkeys([run, *itertools.pairwise(run)]):
                term = Term("", part[0].start, part[-1].end)
                if is_pinyin and part[1:] and not self._is_filler(term):
                    pairs = itertools.pairwise(map(syllable, part))
                    form = tuple(itertools.starmap(index_tokens.pinyin, pairs))
                    yield self._make(term, 1, BRIDGED)._replace(others=(form,))

    def _opposites(self) -> Iterator[Wanted]:
        """A name may say what the file is not: 未签字 for 没签字, no_logo for "without logo"."""
        for negator, word in itertools.pairwise(self._words):
            if word.is_negated and word.sort in (TELLING, HINT):
                typed = self._text[word.start : word.end]
                prefixes = ("no_", "not_", "un") if typed.isascii() else NEGATORS
                forms = tuple(form for prefix in prefixes for form in forms_of(prefix + typed))
                term = self._make(Term("", negator.start, word.end), 1, BRIDGED)
                yield term._replace(telling=True, others=forms)

    def _around(self, term: Term) -> set[Word]:
        return {self._word_at[at] for at in range(term.start, term.end) if at in self._word_at}

    def _is_filler(self, term: Term) -> bool:
        return all(word.sort in (FILLER, EARLIER) for word in self._around(term))

    def _make(self, term: Term, share: float, how: str = TYPED) -> Wanted:
        typed = self._text[term.start : term.end]
        if term.start in self._word_at and self._word_at[term.start].is_negated:
            share = -share
        # A small number could be a day, a month or a year, and a letter anything.
        is_slight = len(typed) < 5 if term.text.isdigit() else len(typed) < 2 and typed.isascii()
        says_little = how == PART or is_slight or term.start in self._extensions
        # A pair that reaches out of an everyday word may be a word itself.
        telling = any(word.is_telling for word in self._around(term))
        telling = telling and share > 0 and not says_little
        span = between(term.start, term.end)
        is_word = how == TYPED and share > 0 and typed.isalpha() and not says_little
        return Wanted(term.text, share, telling, typed, span, how, is_word=is_word)
