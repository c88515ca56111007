"""The order of results: what makes one row better than another."""

from __future__ import annotations

import math
from typing import NamedTuple

# A hit loses 63% of its weight in this time. Three days is long enough for a daily habit to
# beat one stray read, and short enough for today's work to beat last week's.
DECAY_SECONDS = 3 * 86_400

EXACT_NAME, IN_NAME, IN_PATH = TIERS = range(3)


def heat(at: float, hits: int = 1) -> float:
    """ln Σ exp(t / τ) over the hits. All rows cool alike, so this order can be indexed."""
    return at / DECAY_SECONDS + math.log(max(hits, 1))


def add_heat(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


class Rank(NamedTuple):
    """A row's sort key. Smaller is better in each field, and earlier fields weigh more."""

    dead: int
    missing_words: int
    tier: int
    unpinned: int
    elsewhere: int  # not touched in the asking chat
    cold: float
    age: int  # the negated id: of two equal rows, the one filed later comes first

    @property
    def id(self) -> int:
        return -self.age

    @property
    def level(self) -> tuple[int, int, int]:
        """How well the row matches, before its use is considered."""
        return self.dead, self.missing_words, self.tier

    @property
    def if_alive(self) -> tuple[float, ...]:
        """The key with being alive left aside."""
        _, *rest = self
        return tuple(rest)


def last_name(word: str) -> str:
    """The part of a word that a name can equal: models.py in auth/models.py."""
    return word.rstrip("/").rpartition("/")[2] or word


def rank_sql(words: int, private: bool) -> dict[str, str]:
    """SQL for each field of Rank.

    It reads the row ``p``, the asking chat's touch ``t``, the folded words ``:word0``… and
    their last names ``:name0``…. Notes and pins count only if the viewer may see them.
    """
    found, exact, named = ["0"], ["0"], ["0"]
    for n in range(words):
        in_path = f"instr(p.folded_path, :word{n})"
        in_note = f"instr(p.folded_note, :word{n})" if private else "0"
        in_spellings = f"instr(p.folded_spellings, :word{n})" if private else "0"
        sent_as = f"instr(p.folded_sent_as, :word{n})"
        in_note += f" OR {sent_as}" + ("" if private else " AND t.last_received IS NOT NULL")
        found.append(f"({in_path} OR {in_note} OR {in_spellings})")
        exact.append(f"(:name{n} IN (p.folded_name, p.folded_stem) AND {in_path})")
        named.append(f"(instr(p.folded_name, :name{n}) AND {in_path} OR {in_note})")
    return {
        "dead": "(NOT p.alive)",
        "missing_words": f"({words} - ({' + '.join(found)}))",
        "tier": f"CASE WHEN {' OR '.join(exact)} THEN {EXACT_NAME}"
        f" WHEN {' OR '.join(named)} THEN {IN_NAME} ELSE {IN_PATH} END",
        "unpinned": "(NOT p.pinned)" if private else "1",
        "elsewhere": "(t.scope IS NULL)",
        "cold": "-coalesce(t.heat, p.heat)",
        "age": "-p.id",
    }
