"""Heat: a row's hits as one number, in which each hit is worth less as it ages."""

import math

# A hit loses 63% of its weight in this time. Three days is long enough for a daily habit to
# beat one stray read, and short enough for today's work to beat last week's.
DECAY_SECONDS = 3 * 86_400


def of_hits(at: float, hits: int = 1) -> float:
    """ln Σ exp(t / τ) over the hits. All rows cool alike, so this order can be indexed."""
    return at / DECAY_SECONDS + math.log(max(hits, 1))


def add(a: float, b: float) -> float:
    return max(a, b) + math.log1p(math.exp(-abs(a - b)))
