"""A made-up home folder and requests for its files, from the two text files of a sample."""

from __future__ import annotations

import json
import os
import re
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

_DAY = 86_400
# The path stays inside the home, since its file is cut to size.
_FILE = r"(?!/|.*\.\./)(.+) \| (\d+) \| (\d+) \| (\d+|-) \| (\d+) \| (written|received|-)"
_REQUEST = r"(.+) \| (.+)"
_STAMPS = {"written": "last_write", "received": "last_received"}


class File(NamedTuple):
    """Times are in days before the run."""

    path: str
    size: int
    changed: int
    used: int | None  # None if the agent has never used it
    hits: int
    origin: str  # written, received or neither


def read_files(sample: Path) -> list[File]:
    return [
        File(path, int(size), int(changed), None if used == "-" else int(used), int(hits), origin)
        for series, size, changed, used, hits, origin in _lines(sample / "home.txt", _FILE)
        for path in _expanded(series)
    ]


def read_requests(sample: Path) -> dict[str, str]:
    """Each request, with the file that it means."""
    return dict(_lines(sample / "requests.txt", _REQUEST))


def furnish(folder: Path, files: Sequence[File]) -> None:
    """The files are sparse: they have their sizes and times, and take no room."""
    for file in files:
        (path := folder / file.path).parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        os.truncate(path, file.size)
        os.utime(path, (_ago(file.changed),) * 2)


def export_lines(folder: Path, files: Sequence[File]) -> str:
    """What the plugin would have recorded of the agent's work."""
    lines = []
    for file in files:
        if file.used is not None:
            row = {"path": str(folder / file.path), "hit_count": file.hits}
            row["first_hit"] = row["last_hit"] = _ago(file.used)
            if file.origin in _STAMPS:
                row["first_hit"] = row[_STAMPS[file.origin]] = _ago(file.changed)
            lines.append(json.dumps(row))
    return "\n".join(lines)


def first_named(answer: str, files: Sequence[File]) -> str | None:
    """The file that an answer names first: by its path, or by a name that no other has."""
    names = {file.path: file.path.rpartition("/")[2] for file in files}
    uses = Counter(names.values())
    spellings = {name if uses[name] == 1 else path: path for path, name in names.items()}
    found = [(answer.find(text), -len(text), text) for text in spellings if text in answer]
    return spellings[min(found)[2]] if found else None


def _lines(file: Path, pattern: str) -> Iterator[list[str]]:
    for number, line in enumerate(file.read_text("utf-8-sig").splitlines(), 1):
        if line.strip() and not line.startswith("#"):
            if not (fields := re.fullmatch(pattern, line.strip())):
                sys.exit(f"Line {number} of {file} is not like those in scripts/bench/sample.")
            yield list(fields.groups())


def _expanded(series: str) -> list[str]:
    """IMG_{01..12}.jpg is twelve files."""
    found = re.fullmatch(r"(.*)\{(\d+)\.\.(\d+)\}(.*)", series)
    if found is None:
        return [series]
    before, first, last, after = found.groups()
    return [f"{before}{n:0{len(first)}}{after}" for n in range(int(first), int(last) + 1)]


def _ago(days: int) -> float:
    return time.time() - days * _DAY
