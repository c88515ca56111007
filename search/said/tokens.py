"""The tokens that are kept of what someone said, and by which a request is compared with them.

They are of single words. A pair of characters never reaches from one word into the next, or the
pairs could be chained back into the sentence. Stored fingerprints cannot be made again, so the
spelling of a token is part of the stored format.
"""

import itertools
from collections.abc import Iterator, Sequence
from datetime import tzinfo
from typing import NamedTuple

from ...support.language import terms
from ..step2_tokenise import (
    EARLIER,
    FILLER,
    HINT,
    KIND,
    LIGHT,
    ORDINAL,
    TELLING,
    TIME,
    Word,
)
from ..vocabulary import turn_phrases
from ..vocabulary.glossary import Glossary
from ..vocabulary.periods import MONTHS, Mention, day_of, unit_of
from ..vocabulary.word_keys import key_of, pieces_of

NAMES_A_TIME, DENIED = "0t", "0n"
_HANDLING = frozenset(map(key_of, turn_phrases.HANDLING.split()))
_LONGEST_UNKNOWN = 4  # characters; a longer run that the glossary lacks may be half a sentence


class Token(NamedTuple):
    text: str
    start: int
    end: int
    is_telling: bool  # it says what the file is, as a word of its name would


def of_words(text: str, words: Sequence[Word], glossary: Glossary) -> Iterator[Token]:
    """The tokens of the words of a message or a request."""
    handling = _handling(text, words)
    for word, after in itertools.zip_longest(words, words[1:]):
        typed = text[word.start : word.end]
        if word.is_negated:  # 不是发票 must not be found by 发票, and says something all the same
            yield Token(f"{DENIED}{key_of(typed)}", word.start, word.end, True)
        elif word.sort not in (FILLER, EARLIER, TIME):
            is_telling = word.sort in (TELLING, HINT, ORDINAL, LIGHT) and word not in handling
            for token, start, end, spells in _of_word(typed, word.is_known):
                yield Token(token, word.start + start, word.start + end, is_telling and spells)
            if after and after.sort == KIND and key_of(text[word.start : after.end]) in glossary:
                seam = terms.terms(text[word.end - 1 : word.end + 1])  # the 目表 of 价目表
                yield from (Token(it, word.end, word.end, False) for it, *_ in seam if it[1:])


def of_time(time: Mention, zone: tzinfo | None) -> list[str]:
    """The tokens of a day, a month or the like: without its year, and then with it."""
    if time.is_range:
        return []
    day = day_of(time.exact.start, zone)
    units = (unit for unit in ("day", *MONTHS) if unit_of(unit, day, zone) == time.exact)
    if (unit := next(units, None)) is None:
        return []
    token = f"{NAMES_A_TIME}{unit}{day:%m%d}"
    with_year = f"{token}{day:%Y}"
    return [with_year] if unit == "year" else [token, with_year]


def _of_word(typed: str, is_known: bool) -> Iterator[Token]:
    """A word's tokens. Those that spell it are telling, unlike its other forms and its parts."""
    if not pieces_of(typed)[0].is_character or not typed.isalpha():
        spelled = set()
        for token, start, end in terms.terms(typed):
            if not token.startswith("0u"):
                yield Token(token, start, end, (start, end) not in spelled)
                spelled.add((start, end))
        return
    step = len(typed) if is_known else _LONGEST_UNKNOWN
    for start in range(0, len(typed), step):
        end = min(start + step, len(typed))
        yield from (Token(typed[at : at + 2], at, at + 2, True) for at in range(start, end - 1))
        yield from (Token(typed[at], at, at + 1, end - start == 1) for at in range(start, end))


def _handling(text: str, words: Sequence[Word]) -> set[Word]:
    """The words that only say what to do, or agree. The cut may have split one: 这 and 样."""
    runs = (words[at : at + size] for size in (1, 2, 3) for at in range(len(words)))
    found = (run for run in runs if key_of(text[run[0].start : run[-1].end]) in _HANDLING)
    return {word for run in found for word in run}
