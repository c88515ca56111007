"""The trash: for each clean a file of its rows, and beside that a label."""

import json
import math
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, TextIO

from ...formats import export_lines
from ...formats.redact_paths import Mentions
from ...support import files, limits, paths
from ...support.errors import CompassError
from ...support.pacing import paced
from ...support.records import Said
from ..compass import Compass, operation

TRASH = "trash"
_KEPT = 10
_CLEAN_WAIT = 120.0
# A line can be megabytes long, so only its start is parsed.
_PATH = re.compile(r'\{"path": ("(?:[^"\\]|\\["\\]|\\u[0-9a-f]{4})*")')
_NOTED = re.compile(r'"note": "[^"]|"earlier_notes": \["')
_SAID = '"said": [{'


class Label(NamedTuple):
    """What was cleaned, and whether that has been undone. Older cleans have none."""

    prefix: str = ""  # empty if not known, or with ``dead_only`` for every folder
    dead_only: bool = False
    restored: bool = False


class Trashed(NamedTuple):
    """What one clean has left in the trash."""

    name: str
    at: float
    rows: int
    first: str  # the path of the first of them
    prefix: str
    dead_only: bool
    restored: bool


def locked(compass: Compass) -> AbstractContextManager[None]:
    """Keeps apart a clean, whose file grows in steps, an undo, a forget and an erasure."""
    return files.locked(compass.data_dir, TRASH, _CLEAN_WAIT, busy="cleaning")


def new_file(compass: Compass) -> Path:
    return files.dated_name(compass.data_dir / TRASH, "clean", ".jsonl", compass.clock())


def trash_files(compass: Compass) -> list[Path]:
    """The file of each clean, oldest first."""
    return sorted(files.matching(compass.data_dir / TRASH, "clean-*.jsonl"), key=cleaned_at)


def holds(compass: Compass, real: Path) -> bool:
    return real.parent == Path(os.path.realpath(compass.data_dir), TRASH)


def cleaned_at(trash: Path) -> float:
    """When a clean was made: the earlier of name and mtime, as a clock or a copy may shift one."""
    return min(files.stamp_in(trash.name) or math.inf, trash.stat().st_mtime)


def label_of(trash: Path) -> Label:
    """A clean's label, or an empty one if it cannot be read: the rows are in the other file."""
    try:
        saved = json.loads(files.read_if_present(_label_file(trash)))
        return Label(str(saved["prefix"]), bool(saved["dead_only"]), bool(saved["restored"]))
    except (ValueError, KeyError, TypeError):
        return Label()


def set_label(trash: Path, label: Label) -> None:
    with files.replacing(_label_file(trash)) as scratch:
        scratch.write_text(json.dumps(label._asdict(), ensure_ascii=False), "utf-8")


@operation
def list_trash(compass: Compass, most: int) -> list[Trashed]:
    """The last cleans, newest first. One without a label is named for its rows' folder."""
    found = []
    for file in reversed(trash_files(compass)[-most:]):
        label = label_of(file)
        with _lines(file) as lines:
            first = _path_in(next(lines, ""))
            rows = 1 + sum(1 for _ in lines)
        if not (label.prefix or label.dead_only):
            label = label._replace(prefix=paths.common_folder(_paths_in(file)))
        found.append(Trashed(file.name, cleaned_at(file), rows, first, *label))
    return found


def count_under(compass: Compass, prefixes: Sequence[str]) -> int:
    """Count the paths under the prefixes that a restore could bring back."""
    waiting: set[str] = set()
    restored: set[str] = set()
    for file in trash_files(compass):
        found = restored if label_of(file).restored else waiting
        found.update(path for path in _paths_in(file) if paths.is_under_any(path, prefixes))
    return len(waiting | (restored - compass.store.holding(restored)))


def clamp_times(compass: Compass) -> None:
    """Bring back to now the cleans that were made while the clock was ahead."""
    now = compass.clock()
    for file in trash_files(compass):
        if cleaned_at(file) > now:
            os.utime(file, (now, now))


def drop_old(compass: Compass) -> None:
    """Drop the files that are both old and not among the last few, but for rows with notes."""
    now = min(compass.clock(), compass.store.time_reached())
    for file in trash_files(compass)[:-_KEPT]:
        if now - cleaned_at(file) > limits.TRASH_DAYS * 86_400:
            _keep_only_noted(file)


def _keep_only_noted(trash: Path) -> None:
    """Cut an old clean down to its rows with notes, which are kept nowhere else."""
    with _lines(trash) as lines:
        kept = [line if _NOTED.search(line) else "" for line in lines]
    if label_of(trash).restored or not any(kept):
        _remove(trash)
    elif not all(kept):
        with files.replacing(trash) as scratch:
            scratch.write_bytes("".join(kept).encode("utf-8", "surrogateescape"))


def said_under(compass: Compass, under: Sequence[str]) -> Iterator[Said]:
    """What was said of the cleaned rows under those prefixes."""
    for file in trash_files(compass):
        with _lines(file) as lines:
            for line in lines:
                if _SAID in line and paths.is_under_any(_path_in(line), under):
                    with suppress(ValueError, CompassError):  # edited; it goes with its line
                        yield from export_lines.said_in(json.loads(line), compass.clock())


def erase_words(compass: Compass, turns: Collection[Said] | None = None) -> None:
    """Take the fingerprints from the cleaned rows: all, or those that came from those ``turns``."""
    times = defaultdict(list)
    for turn in turns or ():
        times[turn.telling, turn.lesser, turn.chat].append(turn.at)

    def stays(said: Said) -> bool:
        gaps = [abs(at - said.at) for at in times.get((said.telling, said.lesser, said.chat), ())]
        is_of_a_turn = gaps and (said.generation or min(gaps) <= 60 * limits.TURN_MINUTES)
        return turns is not None and not is_of_a_turn

    def without(line: str) -> str:
        if _SAID not in line:
            return line
        try:
            row = json.loads(line)
            read = export_lines.said_in(row, math.inf)
        except (ValueError, CompassError):  # someone edited it, and no import reads it
            return line.partition(_SAID)[0] + '"said": []}\n'
        kept = [fields for fields, said in zip(row["said"], read, strict=True) if stays(said)]
        return json.dumps({**row, "said": kept}, ensure_ascii=False) + "\n"

    for file in trash_files(compass):
        with _lines(file) as lines:
            if all(without(line) == line for line in lines):
                continue
        with _rewriting(file) as (old, new):
            new.writelines(map(without, old))


def scrub(file: Path, under: Sequence[str], mentions: Mentions) -> bool:
    """Erase what lies ``under`` those prefixes. True if some note may mention it all the same."""
    doubtful = False
    with _rewriting(file) as (old, new):
        for line in old:
            try:
                row = json.loads(line)
                if paths.is_under_any(row["path"], under):
                    continue
                for key in ("moved_from", "noted_as"):
                    if paths.is_under_any(row.get(key) or "", under):
                        row[key] = None
                if spellings := row.get("spellings"):
                    row["spellings"] = [at for at in spellings if not paths.is_under_any(at, under)]
                if earlier := row.get("earlier_notes"):
                    row["earlier_notes"] = [mentions.redact(it, unclear_too=True) for it in earlier]
                left = row["note"] = mentions.redact(row["note"])
                new.write(json.dumps(row, ensure_ascii=False) + "\n")
            except (ValueError, KeyError, TypeError):  # someone edited it: treat it as prose
                new.write(left := mentions.redact(line))
            doubtful = doubtful or mentions.may_occur(left)
    label = label_of(file)
    if not file.stat().st_size:
        _remove(file)
    elif label.prefix and paths.is_under_any(label.prefix, under):  # it was typed through a link
        set_label(file, Label(restored=label.restored))
    return doubtful


def _label_file(trash: Path) -> Path:
    return trash.with_suffix(".label")


def _remove(trash: Path) -> None:
    _label_file(trash).unlink(missing_ok=True)
    trash.unlink(missing_ok=True)


@contextmanager
def _lines(trash: Path) -> Iterator[Iterator[str]]:
    with trash.open(encoding="utf-8", errors="surrogateescape") as lines:
        yield paced(lines)


@contextmanager
def _rewriting(trash: Path) -> Iterator[tuple[Iterator[str], TextIO]]:
    with (
        files.replacing(trash) as scratch,
        _lines(trash) as old,
        scratch.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as new,
    ):
        yield old, new


def _paths_in(trash: Path) -> list[str]:
    with _lines(trash) as lines:
        return list(filter(None, map(_path_in, lines)))


def _path_in(line: str) -> str:
    found = _PATH.match(line)
    path = json.loads(found[1], strict=False) if found else ""
    return path if paths.is_storable(path) else ""
