"""Simplified forms and pinyin of Chinese characters. The table is read when first needed."""

import os
from functools import cache


@cache
def _table() -> tuple[dict[int, int], str]:
    """The simplified form of each other character, and a line for each syllable."""
    with open(os.path.join(os.path.dirname(__file__), "hanzi.txt"), encoding="utf-8") as file:
        traditional, simple, *syllables = (line for line in file if not line.startswith("#"))
    return str.maketrans(traditional, simple), "\n" + "".join(syllables)


def simplified(text: str) -> str:
    """The text in simplified characters, one for one so that positions hold."""
    return text if text.isascii() else text.translate(_table()[0])


@cache
def readings(char: str) -> tuple[str, ...]:
    """The pinyin of a simplified character, without tones and with v for ü."""
    _, lines = _table()
    found, at = [], lines.find(char)
    while at >= 0:
        start = lines.rfind("\n", 0, at) + 1
        found.append(lines[start : lines.index(" ", start)])
        at = lines.find(char, at + 1)
    return tuple(found)


@cache
def syllables() -> frozenset[str]:
    _, lines = _table()
    return frozenset(line.partition(" ")[0] for line in lines.splitlines() if line)


def read_as(syllable: str) -> str:
    """The characters with that reading."""
    _, lines = _table()
    return lines.partition(f"\n{syllable} ")[2].partition("\n")[0]
