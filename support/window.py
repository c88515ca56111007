"""Telling from a file's times what happened to it while a call ran."""

from __future__ import annotations

import math
from typing import NamedTuple

# Systems stamp files from a clock that is up to one tick behind the one that we read.
TICK = 0.016


class Times(NamedTuple):
    """What ``lstat`` says of an entry. On Windows ``ctime`` is when it was created."""

    mtime: float
    ctime: float
    atime: float
    is_dir: bool
    is_link: bool


class Window(NamedTuple):
    """The time for which a call ran."""

    start: float
    end: float = math.inf

    def has_begun_by(self, stamp: float) -> bool:
        coarse = stamp == int(stamp)  # FAT and some shares round down to a second or two
        return stamp >= self.start - (2 if coarse else TICK)
