"""Erasing a path that should never have been filed, and keeping it out."""

from __future__ import annotations

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from ..support import files, paths
from ..support.errors import CompassError
from .cleaning import trash_files
from .compass import Compass, operation

_BLOCK = 1_048_576


class Forgotten(NamedTuple):
    rows: int
    copies: list[Path]  # other files in the data folder that still hold the text


@operation
def forget(compass: Compass, prefix: str) -> Forgotten:
    """Each step can be done again, so a run that was cut short is finished by the next."""
    store = compass.store
    under = store.spellings(prefix)
    mention = _mention(under)
    store.bans.add(under)
    with compass.sheet.editing() as draft:
        rows = store.clean_by_prefix(prefix, count_only=False)
        draft.remove(lambda place: _is_under(place.path, under))
        draft.redact(mention)
    for file in trash_files(compass):
        _scrub_trash(file, under, mention)
    store.scrub()
    return Forgotten(rows, _copies(compass, under))


@operation
def lift_ban(compass: Compass, prefix: str) -> None:
    if not compass.store.bans.lift(compass.store.spellings(prefix)):
        raise CompassError("no_ban")


def _is_under(path: str, prefixes: Sequence[str]) -> bool:
    return any(paths.is_under(path, prefix) for prefix in prefixes)


def _mention(prefixes: Sequence[str]) -> re.Pattern[str]:
    """The prefix in running text, with whatever lies below it but not /h/app2 for /h/app."""
    spelled = "|".join(
        f"(?i:{re.escape(prefix)})" if paths.is_windows(prefix) else re.escape(prefix)
        for prefix in prefixes
    )
    return re.compile(rf"(?:{spelled})(?:[/\\][^\s`]*|(?![\w-]|\.\w))", re.ASCII)


def _scrub_trash(file: Path, under: Sequence[str], mention: re.Pattern[str]) -> None:
    with (
        files.replacing(file) as scratch,
        file.open(encoding="utf-8", errors="surrogateescape") as old,
        scratch.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as new,
    ):
        for line in old:
            try:
                row = json.loads(line)
                if not _is_under(row["path"], under):
                    row["note"] = mention.sub("…", row["note"])
                    new.write(json.dumps(row, ensure_ascii=False) + "\n")
            except (ValueError, KeyError, TypeError):  # someone edited it: treat it as prose
                new.write(mention.sub("…", line))
    if not file.stat().st_size:
        file.unlink()


def _copies(compass: Compass, under: Sequence[str]) -> list[Path]:
    store = compass.store
    # As plain text, and as the two ways in which JSON may spell it.
    texts = {t for p in under for t in (p, json.dumps(p)[1:-1], p.replace("\\", "\\\\"))}
    needles = {text.encode(encoding) for text in texts for encoding in ("utf-8", "utf-16-le")}
    scrubbed = {store.snapshot, compass.sheet.file, *trash_files(compass)}
    return sorted(
        file
        for file in compass.data_dir.rglob("*")
        if file.is_file()
        and not file.name.startswith(store.file.name)
        and file not in scrubbed
        and _holds(file, needles)
    )


def _holds(file: Path, needles: set[bytes]) -> bool:
    overlap, window = max(map(len, needles)), b""
    with file.open("rb") as binary:
        while block := binary.read(_BLOCK):
            window = window[-overlap:] + block
            if any(needle in window for needle in needles):
                return True
    return False
