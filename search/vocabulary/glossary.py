"""Other words for the same idea: from glossary.txt, and from the operator's own list."""

import itertools
import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from ...formats import user_glossary
from ...support.language import hanzi, terms
from .word_keys import key_of, pieces_of

# A row has a form if it has all of its tokens.
Form = tuple[str, ...]
_Idea = tuple[str, ...]


class Glossary:
    """Looks words up by ``word_keys.key_of``. ``own`` is the operator's file, if any."""

    def __init__(self, own: Path | None = None) -> None:
        self._own = _own(user_glossary.read(own).ideas) if own else {}

    def __contains__(self, key: str) -> bool:
        return key in self._own or bool(_shipped(key))

    def is_own(self, key: str) -> bool:
        return key in self._own

    def others(self, key: str) -> tuple[Form, ...]:
        """The forms of the other words that share a line with this one."""
        ideas = (*self._own.get(key, ()), *_shipped(key))
        return _others(key, ideas)

    def translations(self, key: str) -> set[str]:
        """The keys that mean the same beyond doubt: the other language's, and the operator's.

        A word that shares a line in the same language is only near: 合同 is not 协议.
        """
        shipped = (w for idea in _shipped(key) for w in idea if w.isascii() != key.isascii())
        return {*map(key_of, itertools.chain(shipped, *self._own.get(key, ())))}

    def sounding(self, syllables: Sequence[str]) -> list[str]:
        """The Chinese words that are read so."""
        word = "".join(f"[{hanzi.read_as(syllable)}]" for syllable in syllables)
        return re.findall(f" ({word})(?= )", f" {' '.join(self._own)} {_text()}")


@lru_cache(maxsize=1_024)
def _others(key: str, ideas: tuple[_Idea, ...]) -> tuple[Form, ...]:
    others = (word for idea in ideas for word in idea if key_of(word) != key)
    return tuple(dict.fromkeys(form for word in others for form in forms_of(word)))


def forms_of(word: str) -> tuple[Form, ...]:
    """How a name would have the word: a phrase may also be run together."""
    pieces = pieces_of(word)
    tokens: list[str] = []
    for is_character, run in itertools.groupby(pieces, key=lambda piece: piece.is_character):
        keys = [piece.key for piece in run]
        tokens += map("".join, itertools.pairwise(keys)) if is_character and keys[1:] else keys
    if re.fullmatch("[A-Za-z]+([ _-][A-Za-z]+)+", word):
        return tuple(tokens), (terms.stem(re.sub("[ _-]", "", word)),)
    return (tuple(tokens),)


@cache
def _text() -> str:
    """The shipped glossary, with a space on both sides of every word."""
    with open(os.path.join(os.path.dirname(__file__), "glossary.txt"), encoding="utf-8") as file:
        return file.read().replace("\n", " \n ")


def _shipped(key: str) -> list[_Idea]:
    """The shipped lines that have a word. Only those are parsed, to keep the script quick."""
    starts = [f"{key} "[:2]]
    if key.isascii():
        starts = [f"{key} "[:3], *(f"{key[:cut]}_" for cut in (1, 2) if key[cut:])]
    return [idea for start in starts for idea in _starting(start).get(key, ())]


@lru_cache(maxsize=4_096)
def _starting(start: str) -> dict[str, list[_Idea]]:
    text = _text()
    found: dict[str, list[_Idea]] = {}
    at = text.find(f" {start}")
    while at >= 0:
        word = text[at + 1 : text.index(" ", at + 1)]
        line = text[text.rfind("\n", 0, at) + 1 : text.index("\n", at)]
        if "#" not in line:
            found.setdefault(key_of(word), []).append(tuple(line.split()))
        at = text.find(f" {start}", at + 1)
    return found


@lru_cache(maxsize=1)
def _own(ideas: tuple[_Idea, ...]) -> dict[str, list[_Idea]]:
    found: dict[str, list[_Idea]] = {}
    for written in ideas:
        idea = tuple(map(hanzi.simplified, written))
        for word in idea:
            found.setdefault(key_of(word), []).append(idea)
    return found
