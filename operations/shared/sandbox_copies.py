"""The copies that AstrBot leaves in its temp folder of the files that it takes from a sandbox.

A sandbox's row has no size and mtime of its own, so it keeps those of its latest copy. They tell
that copy from another chat's file of the same name.
"""

import os
import re
from collections.abc import Iterator

from ...support import files, paths
from ...support.file_times import Window
from ...support.records import Record, Stat
from ..compass import Compass

_COPY = re.compile(r"sandbox_[0-9a-f]{4}_(.+)")


def made_by_call(compass: Compass, path: str, window: Window, result: str) -> Stat | None:
    """The copy of ``path`` that a call's result names, or else the only one from its time."""
    copies = dict(_copies(compass, {paths.name(path)}))
    named = [stat for copy, stat in copies.items() if paths.name(copy) in result]
    found = named or [stat for stat in copies.values() if window.covers(stat.mtime or 0)]
    return found[0] if len(found) == 1 else None


def of_row(compass: Compass, row: Record) -> str | None:
    """The path of the row's copy, unless AstrBot has cleared it away."""
    for copy, stat in _copies(compass, {paths.name(at) for at in (row.path, row.moved_from)}):
        if (stat.size, stat.mtime) == (row.size, row.mtime):
            return copy
    return None


def _copies(compass: Compass, names: set[str]) -> Iterator[tuple[str, Stat]]:
    temp = compass.astrbot_data().temp
    listed = map(_COPY.fullmatch, os.listdir(temp) if files.is_folder(temp) else ())
    found = [os.path.join(temp, it[0]) for it in listed if it and it[1] in names]
    for path, look in zip(found, compass.disk.look(found), strict=True):
        if look.stat and look.stat.size is not None and look.path == path:
            yield path, look.stat
