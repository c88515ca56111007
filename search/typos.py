"""Guessing what a word that matches nothing was meant to be."""

from __future__ import annotations

import math
import re
from collections import Counter

from ..store import search_index
from ..store.selection import PINS
from .index_queries import Candidates

_LENGTHS = range(5, 65)
_NUMBER = re.compile("[0-9〇零一二三四五六七八九十]+")
_MOST_SPELLINGS = 3
_MOST_STRETCHES = 5
# Rows read for each stretch. Any one row that holds the right word will do.
_SAMPLE = 40


def is_correctable(word: str) -> bool:
    return len(word) in _LENGTHS


def corrections(candidates: Candidates, word: str) -> list[str]:
    """The likeliest spellings one edit from ``word``, among the rows this viewer may see."""
    if not is_correctable(word):
        return []
    rows = candidates.rows
    texts: list[str] = []
    if rows.viewer.sees_all:
        pins = rows.select("p.folded_note", "pinned", source=PINS)
        texts += [note for (note,) in pins]

    def sample(stretch: range, where: str) -> list[str]:
        # One edit spoils two neighbouring characters at most, and leaves both sides intact.
        sides = filter(None, (word[: stretch[0]], word[stretch[-1] + 2 :]))
        source = f"({candidates.probe(*map(search_index.in_path, sides))}) near"
        source += " CROSS JOIN paths p ON p.id = near.id"
        return [text for (text,) in rows.select("p.folded_path", where, f"LIMIT {_SAMPLE}", source)]

    # A glance at each stretch of the word mostly settles it. If not, look where there was more.
    slips = range(len(word) - 1)
    step = math.ceil(len(slips) / _MOST_STRETCHES)
    glances = {slips[at : at + step]: sample(slips[at : at + step], "1") for at in slips[::step]}
    texts += [text for glance in glances.values() for text in glance]
    whole, partial = _spellings(word, texts)
    # The ends first: they leave the longest side, which the index narrows best.
    for stretch in sorted(glances, key=lambda s: min(s[0], slips[-1] - s[-1])):
        if not whole and len(glances[stretch]) == _SAMPLE:
            globs = (rows.bind(_glob(edit)) for at in stretch for edit in _edits(word, at))
            texts += sample(stretch, f"({' OR '.join(f'p.folded_path GLOB {g}' for g in globs)})")
            whole, partial = _spellings(word, texts)
    counts = whole or partial
    spellings = [s for s in counts if not any(s != other and s in other for other in counts)]
    return sorted(spellings, key=lambda spelling: (-counts[spelling], spelling))[:_MOST_SPELLINGS]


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


def _spellings(word: str, texts: list[str]) -> tuple[Counter[str], Counter[str]]:
    """How often each near spelling occurs as a whole word, and as part of a longer one."""
    joined = "\n".join(texts)
    whole: Counter[str] = Counter()
    partial: Counter[str] = Counter()
    for edit in {edit for at in range(len(word) - 1) for edit in _edits(word, at)}:
        if not all(piece in joined for piece in edit):
            continue
        for found in re.finditer(".".join(map(re.escape, edit)), joined):
            start, end = found.span()
            inside = joined[start - 1 : start].isalpha() or joined[end : end + 1].isalpha()
            if _NUMBER.findall(found[0]) != _NUMBER.findall(word):
                continue  # another month's sheet is another file
            # A slip at either end must not drag in the dot or slash next to the word.
            if all(found[0][n].isalnum() or found[0][n] in word for n in (0, -1)):
                (partial if inside else whole)[found[0]] += 1
    return whole, partial
