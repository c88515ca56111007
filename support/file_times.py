"""Telling from a file's times what happened to it while a call ran."""

import math
import os
import sys
from collections.abc import Callable
from functools import cache
from stat import S_ISDIR, S_ISLNK
from typing import NamedTuple

# Systems stamp files from a clock that is up to one tick behind the one that we read.
TICK = 0.016

# Of Linux's statx, which Python does not offer: AT_FDCWD, AT_SYMLINK_NOFOLLOW and STATX_BTIME.
_HERE, _NO_FOLLOW, _BIRTH = -100, 0x100, 0x800


class Times(NamedTuple):
    """When an entry was last written, last renamed or altered in any way, and created."""

    mtime: float
    ctime: float
    born: float
    is_dir: bool
    is_link: bool


class Window(NamedTuple):
    """The time for which a call ran."""

    start: float
    end: float = math.inf

    def has_begun_by(self, stamp: float) -> bool:
        coarse = stamp == int(stamp)  # FAT and some shares round down to a second or two
        return stamp >= self.start - (2 if coarse else TICK)

    def covers(self, stamp: float) -> bool:
        return self.has_begun_by(stamp) and stamp <= self.end + TICK


def times_of(path: str) -> Times | None:
    """The times of an entry, or None if they cannot be had for whatever cause."""
    try:
        found = os.lstat(path)
    except (OSError, ValueError):
        return None
    kind = found.st_mode
    return Times(found.st_mtime, found.st_ctime, _born(path, found), S_ISDIR(kind), S_ISLNK(kind))


def _born(path: str, found: os.stat_result) -> float:
    if os.name == "nt":
        return getattr(found, "st_birthtime", found.st_ctime)
    if born := _statx()(path):
        return born
    # A download or an unpacked file has an old mtime and a new ctime. Any other new file has a
    # new atime, which appending to an old one leaves alone.
    return (
        found.st_ctime
        if found.st_mtime < found.st_ctime - 2
        else min(found.st_atime, found.st_ctime)
    )


@cache
def _statx() -> Callable[[str], float | None]:
    import ctypes
    import struct

    statx = getattr(ctypes.CDLL(None), "statx", None) if sys.platform == "linux" else None

    def birth(path: str) -> float | None:
        answer = ctypes.create_string_buffer(256)
        if statx is None or statx(_HERE, os.fsencode(path), _NO_FOLLOW, _BIRTH, answer):
            return None
        known, seconds, nanoseconds = struct.unpack_from("=I76xqI", answer)
        return seconds + nanoseconds / 1e9 if known & _BIRTH else None

    return birth
