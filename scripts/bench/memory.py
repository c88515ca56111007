"""Run one operation in a fresh process, and print by how many MB it raised the peak RSS."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path

from astrpathcompass.operations import (
    pathclean,
    pathexport,
    pathforget,
    pathimport,
    pathmap,
    pathsweep,
)
from astrpathcompass.operations.compass import Compass
from astrpathcompass.operations.pathstatus import status
from astrpathcompass.operations.search import search
from astrpathcompass.support.records import OPERATOR, Query

from .setup import open_compass

_WORDS = (("py",), ("home", "src", "test"), ("confgi",), ())

# In an order in which each leaves work for the next: the clean takes every row.
OPERATIONS: dict[str, Callable[[Compass], object]] = {
    "search": lambda compass: [search(compass, OPERATOR, Query(words)) for words in _WORDS],
    "status": lambda compass: status(compass, OPERATOR),
    "map": lambda compass: pathmap.overview(compass, OPERATOR, None, None, None),
    "treemap": lambda compass: pathmap.branches(compass, OPERATOR, None),
    "sweep": pathsweep.sweep,
    "export": lambda compass: pathexport.export(compass, "all.jsonl", None, True),
    "forget": lambda compass: pathforget.forget(compass, "/never/indexed"),
    "clean": lambda compass: pathclean.clean(compass, "/"),
    "import": lambda compass: pathimport.import_file(compass, "all.jsonl"),
}


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1_024


if __name__ == "__main__":
    before = _peak()
    OPERATIONS[sys.argv[2]](open_compass(Path(sys.argv[1])))
    print(_peak() - before)
