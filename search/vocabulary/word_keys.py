"""The keys by which words are looked up in the tables, and the pieces that they are made of."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...support.language import terms
from ...support.language.numerals import digits_of

_ASPECTS = frozenset("过了完好个")
_LONGEST_WORD = 12  # pieces


class Piece(NamedTuple):
    """A character of Chinese, a number, or a word of letters without its plural."""

    key: str
    start: int
    end: int
    is_character: bool = False


def pieces_of(text: str) -> list[Piece]:
    pieces: list[Piece] = []
    for found in re.finditer(terms.RUN, text):
        if found[1]:
            characters = enumerate(found[1], found.start())
            pieces += (Piece(char, at, at + 1, is_character=True) for at, char in characters)
        elif found[2]:
            pieces.append(Piece(digits_of(found[2]), *found.span()))
        else:
            start = found.start()
            for part in terms.humps(found[0]):
                pieces.append(Piece(terms.stem(part), start, start + len(part)))
                start += len(part)
    return pieces


def key_of(word: str) -> str:
    """A word's key, which is the same for white_list, WhiteList and whitelists."""
    # The tables have few words of other shapes, and these two need no cutting.
    if re.fullmatch("[a-z_]+", word):
        return "".join(map(terms.stem, word.split("_")))
    if all("\u3400" <= char <= "\u9fff" for char in word):
        return word
    return "".join(piece.key for piece in pieces_of(word))


def stretches(text: str, pieces: Sequence[Piece], first: int) -> Iterator[tuple[int, str]]:
    """Each run of pieces from ``first`` that could be one word: its last piece, and its key."""
    key = ""
    for last in range(first, min(first + _LONGEST_WORD, len(pieces))):
        if key and (gap := text[pieces[last - 1].end : pieces[last].start]):
            parts_characters = pieces[last - 1].is_character and pieces[last].is_character
            if parts_characters or gap not in " _-.":
                return
        key += pieces[last].key
        yield last, key
        if last == first + 2 and pieces[first + 1].key in _ASPECTS:  # 降过噪 is 降噪
            yield last, pieces[first].key + pieces[last].key
