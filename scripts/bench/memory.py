"""Run one operation in a fresh process, and print by how many MB it raised the peak RSS."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from pathlib import Path

from astrpathcompass.operations import cleaning, exporting, forgetting, importing, mapping, upkeep
from astrpathcompass.operations.compass import Compass
from astrpathcompass.operations.search import search
from astrpathcompass.operations.status import status
from astrpathcompass.support.records import OPERATOR, Query

from .setup import open_compass

_WORDS = (("py",), ("home", "src", "test"), ("confgi",), ())

# In an order in which each leaves work for the next: the clean takes every row.
OPERATIONS: dict[str, Callable[[Compass], object]] = {
    "search": lambda compass: [search(compass, OPERATOR, Query(words)) for words in _WORDS],
    "status": lambda compass: status(compass, OPERATOR),
    "map": lambda compass: mapping.atlas(compass, OPERATOR, None, None, None),
    "treemap": lambda compass: mapping.branches(compass, OPERATOR, None),
    "sweep": upkeep.sweep,
    "export": lambda compass: exporting.export(compass, "all.jsonl", None, True),
    "forget": lambda compass: forgetting.forget(compass, "/never/indexed"),
    "clean": lambda compass: cleaning.clean(compass, "/"),
    "import": lambda compass: importing.import_file(compass, "all.jsonl"),
}


def _peak() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1_024


if __name__ == "__main__":
    before = _peak()
    OPERATIONS[sys.argv[2]](open_compass(Path(sys.argv[1])))
    print(_peak() - before)
