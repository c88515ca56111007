"""Heat: a row's hits as one number, in which each hit is worth less as it ages."""

import math
from typing import NamedTuple

from ..support.records import Record, Tally

# A hit loses 63% of its weight in this time. Three days is long enough for a daily habit to
# beat one stray read, and short enough for today's work to beat last week's.
DECAY_SECONDS = 3 * 86_400


def of_hits(at: float, hits: int = 1) -> float:
    """ln Σ exp(t / τ) over the hits. All rows cool alike, so this order can be indexed."""
    return at / DECAY_SECONDS + math.log(max(hits, 1))


def add(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))


class Use(NamedTuple):
    """The columns of a row's or a chat's use."""

    hits: int
    first: int
    last: int
    write: int | None
    received: int | None
    heat: float


def use_of(of: Record | Tally) -> Use:
    heat = of_hits(of.last_hit, of.hit_count)
    if of.heat is not None:  # no file may make a row hotter than its hits allow
        heat = min(of.heat, of_hits(of.last_hit + 1, of.hit_count))
    return Use(of.hit_count, of.first_hit, of.last_hit, of.last_write, of.last_received, heat)
