"""Guessing what a word that matches nothing was meant to be."""

from __future__ import annotations

import re
from collections import Counter

from . import index
from .query import Candidates

_LENGTHS = range(5, 41)
_MOST_SPELLINGS = 3
# Rows read for each position of the slip. Any one row that holds the right word will do.
_SAMPLE = 40


def corrections(candidates: Candidates, word: str) -> list[str]:
    """The likeliest spellings one edit from ``word``, among the rows this viewer may see."""
    if len(word) not in _LENGTHS:
        return []
    rows = candidates.rows
    texts: set[str] = set()
    # One edit spoils two neighbouring characters at most, and leaves both sides intact.
    for at in range(len(word) - 1):
        sides = [side for side in (word[:at], word[at + 2 :]) if side]
        shapes = " OR ".join(
            f"p.folded_path GLOB {rows.bind(_glob(edit))}" for edit in _edits(word, at)
        )
        source = f"({candidates.probe(*map(index.in_path, sides))}) near"
        source += " CROSS JOIN paths p ON p.id = near.id"
        where = f"instr(p.folded_path, {rows.bind(max(sides, key=len))}) AND ({shapes})"
        texts.update(r[0] for r in rows.select("p.folded_path", where, f"LIMIT {_SAMPLE}", source))
    if rows.viewer.sees_all:
        pins = rows.select("p.folded_note", "pinned", source="paths p INDEXED BY paths_pinned")
        texts.update(note for (note,) in pins)
    return _likeliest(word, texts)


def _edits(word: str, at: int) -> list[tuple[str, ...]]:
    """The edits within ``word[at : at + 2]``, as pieces with any one character between them."""
    edits: list[tuple[str, ...]] = [
        (word[:at] + word[at + 1] + word[at] + word[at + 2 :],),
        (word[: at + 1], word[at + 1 :]),
    ]
    for n in (at, at + 1) if at == len(word) - 2 else (at,):
        edits += [(word[:n] + word[n + 1 :],), (word[:n], word[n + 1 :])]
    return edits


def _glob(pieces: tuple[str, ...]) -> str:
    return "*" + "?".join(re.sub(r"[*?\[]", r"[\g<0>]", piece) for piece in pieces) + "*"


def _likeliest(word: str, texts: set[str]) -> list[str]:
    """Whole words go before parts of words, and then the more common before the rarer."""
    joined = "\n".join(texts)
    whole: Counter[str] = Counter()
    partial: Counter[str] = Counter()
    for edit in {edit for at in range(len(word) - 1) for edit in _edits(word, at)}:
        if max(edit, key=len) not in joined:
            continue
        for found in re.finditer(".".join(map(re.escape, edit)), joined):
            start, end = found.span()
            inside = joined[start - 1 : start].isalpha() or joined[end : end + 1].isalpha()
            # A slip at either end must not drag in the dot or slash next to the word.
            if all(found[0][n].isalnum() or found[0][n] in word for n in (0, -1)):
                (partial if inside else whole)[found[0]] += 1
    counts = whole or partial
    spellings = [s for s in counts if not any(s != other and s in other for other in counts)]
    return sorted(spellings, key=lambda spelling: (-counts[spelling], spelling))[:_MOST_SPELLINGS]
