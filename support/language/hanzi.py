"""Simplified forms and pinyin of Chinese characters. The table is read when first needed."""

import os
from functools import cache


@cache
def _table() -> tuple[str, str, str]:
    """Traditional characters, their simplified forms, and a line for each syllable."""
    with open(os.path.join(os.path.dirname(__file__), "hanzi.txt"), encoding="utf-8") as file:
        traditional, simple, *syllables = (line for line in file if not line.startswith("#"))
    return traditional, simple, "\n" + "".join(syllables)


def simplified(text: str) -> str:
    """The text in simplified characters, one for one so that positions hold."""
    return "".join(map(_simple, text))


@cache
def _simple(char: str) -> str:
    traditional, simple, _ = _table()
    at = traditional.find(char)
    return char if at < 0 else simple[at]


@cache
def readings(char: str) -> tuple[str, ...]:
    """The pinyin of a simplified character, without tones and with v for ü."""
    _, _, lines = _table()
    found, at = [], lines.find(char)
    while at >= 0:
        start = lines.rfind("\n", 0, at) + 1
        found.append(lines[start : lines.index(" ", start)])
        at = lines.find(char, at + 1)
    return tuple(found)


@cache
def syllables() -> frozenset[str]:
    _, _, lines = _table()
    return frozenset(line.partition(" ")[0] for line in lines.splitlines() if line)


def read_as(syllable: str) -> str:
    """The characters with that reading."""
    _, _, lines = _table()
    return lines.partition(f"\n{syllable} ")[2].partition("\n")[0]
