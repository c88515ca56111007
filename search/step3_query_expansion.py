"""The terms to look for: a request's own, and their translations, pinyin and opposites."""

import itertools
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..store import index_tokens
from ..support.language import terms
from ..support.language.terms import Term
from .step2_tokenise import ACTION, EARLIER, FILLER, HINT, TELLING, Word
from .vocabulary.glossary import Form, Glossary, forms_of
from .vocabulary.word_keys import Piece, stretches

# Some characters of the request, a bit for each.
Span = int
# How a term comes from the request: as it is typed, as a mere part of a word, or in other words.
TYPED, PART, REWORDED = "typed", "part", "reworded"

_PARTICLES = set("的了吗呢吧啊呀")
_FILE_NAME = re.compile(r"[\w+@.-]*\w\.([A-Za-z]\w{0,7})\b", re.ASCII)
# What a match is worth, where a word or its translation is 1.
_WHOLE_NAME, _DOUBTFUL, _PART = 1.25, 0.5, 0.25


class QueryTerm(NamedTuple):
    """One way for a row to match ``span`` of the request. A negative share counts against it."""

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
    """Where the first character of a span starts and its last one ends."""
    return max((span & -span).bit_length() - 1, 0), span.bit_length()


def span_of(words: Iterable[Word]) -> Span:
    return sum(between(word.start, word.end) for word in words)


class QueryExpansion:
    """Lists the terms of one request."""

    def __init__(
        self, text: str, pieces: Sequence[Piece], words: Sequence[Word], glossary: Glossary
    ) -> None:
        self._text, self._pieces, self._words, self._glossary = text, pieces, words, glossary
        self._word_at = {at: word for word in words for at in range(word.start, word.end)}
        self._names = list(_FILE_NAME.finditer(text))
        self._extensions = {name.start(1) for name in self._names}

    def all(self) -> Iterator[QueryTerm]:
        for name in self._names:
            whole = self._make(Term(index_tokens.whole_name(name[0]), *name.span()), _WHOLE_NAME)
            yield whole._replace(telling=whole.share > 0)
        aside = span_of(word for word in self._words if not word.is_literal)
        found = (*self._typed(), *self._translated(), *self._spaced_pinyin(), *self._opposites())
        yield from (term for term in found if not term.span & aside)

    def _typed(self) -> Iterator[QueryTerm]:
        for term in dict.fromkeys(terms.terms(self._text)):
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
            else:
                yield self._make(term, 1)

    def _is_part(self, term: Term) -> bool:
        """Whether a term is a mere part of a word: a character of 劳动, or a number of 1.2."""
        if not self._text[term.start : term.end].isdigit():
            return term.end - term.start == 1 and not term.text.isdigit()
        before, after = self._text[max(term.start - 2, 0) : term.start], self._text[term.end :]
        return bool(re.search(r"\d\.?$", before) or re.match(r"\.?\d", after))

    def _translated(self) -> Iterator[QueryTerm]:
        """Translate every stretch that the glossary has, since the cut into words may be wrong."""
        for first, piece in enumerate(self._pieces):
            for last, key in stretches(self._text, self._pieces, first):
                term = Term(key, piece.start, self._pieces[last].end)
                keys = (k for k in (key, *terms.without_ending(key)) if k in self._glossary)
                if (known := next(keys, "")) and not self._is_filler(term):
                    yield from self._translations(term, self._glossary.others(known))

    def _translations(self, term: Term, forms: Sequence[Form]) -> Iterator[QueryTerm]:
        """A translation counts half unless it is of whole words and longer than one character."""
        head, tail = self._word_at[term.start], self._word_at[term.end - 1]
        is_whole = (head.start, tail.end) == (term.start, term.end)
        if not (is_whole or head.sort in (TELLING, HINT)):
            return
        by_share: dict[float, list[Form]] = {}
        for form in forms:
            is_character = len(form) == len(form[0]) == 1  # 章 is part of 文章 too
            if is_character and (form[0] in term.text or head.sort == ACTION):
                continue  # 单 for 清单, or 发 for "sent", is in too many names
            by_share.setdefault(1 if is_whole and not is_character else _DOUBTFUL, []).append(form)
        for share, others in by_share.items():
            yield self._make(term, share, REWORDED)._replace(others=tuple(others))

    def _spaced_pinyin(self) -> Iterator[QueryTerm]:
        """Read words such as "bao xiao dan" as pinyin: each two syllables, and the whole run."""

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
                    yield self._make(term, 1, REWORDED)._replace(others=(form,))

    def _opposites(self) -> Iterator[QueryTerm]:
        """Look for a negated word as a name has it: 未签字 for 没签字, no_logo for "no logo"."""
        for negator, word in itertools.pairwise(self._words):
            if word.is_negated and word.sort in (TELLING, HINT):
                typed = self._text[word.start : word.end]
                prefixes = ("no_", "not_", "un") if typed.isascii() else terms.NEGATORS
                forms = tuple(form for prefix in prefixes for form in forms_of(prefix + typed))
                term = self._make(Term("", negator.start, word.end), 1, REWORDED)
                yield term._replace(telling=True, others=forms)

    def _around(self, term: Term) -> set[Word]:
        return {self._word_at[at] for at in range(term.start, term.end) if at in self._word_at}

    def _is_filler(self, term: Term) -> bool:
        return all(word.sort in (FILLER, EARLIER) for word in self._around(term))

    def _make(self, term: Term, share: float, how: str = TYPED) -> QueryTerm:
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
        return QueryTerm(term.text, share, telling, typed, span, how, is_word=is_word)
