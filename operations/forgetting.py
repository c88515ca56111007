"""Erasing a path that should never have been indexed, and keeping it out."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..support import files, paths
from ..support.errors import CompassError, StorageError
from ..support.formats.mentions import Mentions, forms_of
from .cleaning import trash_files
from .compass import Compass, operation

_BLOCK = 1_048_576
# What an import reads by itself, and the code pages that --encoding is mostly given for.
_ENCODINGS = "utf-8 utf-16-le utf-16-be utf-32-le utf-32-be gb18030 big5 shift_jis cp1252".split()


class Forgotten(NamedTuple):
    rows: int
    copies: list[Path]  # other files in the data folder that may still hold the text
    problem: StorageError | None = None  # why the snapshot is among them


@operation
def forget(compass: Compass, prefix: str) -> Forgotten:
    """Each step can be done again, so a run that was cut short is finished by the next."""
    store = compass.store
    under = store.spellings(prefix)
    mentions = Mentions(under)
    compass.bans.add(under)
    with compass.sheet.editing() as draft:
        rows = store.clean_by_prefix(prefix, count_only=False)
        compass.shortlists.clear()
        with store.writing() as writer:
            writer.names.erase_mentions(under)
        draft.remove(lambda place: paths.is_under_any(place.path, under))
        doubtful = [compass.sheet.file] if draft.redact(mentions) else []
    doubtful += [file for file in trash_files(compass) if _scrub_trash(file, under, mentions)]
    try:
        store.scrub()
    except StorageError as error:
        if error.key != "in_use":
            raise
        return Forgotten(rows, [store.snapshot, *doubtful, *_copies(compass, under)], error)
    return Forgotten(rows, doubtful + _copies(compass, under))


@operation
def lift_ban(compass: Compass, prefix: str) -> None:
    if not compass.bans.lift(compass.store.spellings(prefix)):
        raise CompassError("no_ban")
    compass.sheet.reconsider()


def _scrub_trash(file: Path, under: Sequence[str], mentions: Mentions) -> bool:
    """True if some note may mention the path all the same."""
    doubtful = False
    with (
        files.replacing(file) as scratch,
        file.open(encoding="utf-8", errors="surrogateescape") as old,
        scratch.open("w", encoding="utf-8", errors="surrogateescape", newline="\n") as new,
    ):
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
                left = row["note"] = mentions.redact(row["note"])
                new.write(json.dumps(row, ensure_ascii=False) + "\n")
            except (ValueError, KeyError, TypeError):  # someone edited it: treat it as prose
                new.write(left := mentions.redact(line))
            doubtful = doubtful or mentions.may_occur(left)
    if not file.stat().st_size:
        file.unlink()
    return doubtful


def _copies(compass: Compass, under: Sequence[str]) -> list[Path]:
    store = compass.store
    # As plain text, and as the two ways in which JSON may spell it.
    spelled = [form for prefix in under for form in forms_of(prefix)]
    spelled += [form.replace("\\", "/") for form in spelled]
    texts = {t for p in spelled for t in (p, json.dumps(p)[1:-1], p.replace("\\", "\\\\"))}
    needles = {needle for text in texts for needle in _encoded(text)}
    scrubbed = {store.file, *store.journals, store.snapshot, compass.sheet.file}
    scrubbed.update(trash_files(compass))
    others = (file for file in _files_below(compass.data_dir) if file not in scrubbed)
    return sorted(file for file in others if _holds(file, needles))


def _encoded(text: str) -> Iterator[bytes]:
    """In each encoding that can spell it."""
    for encoding in _ENCODINGS:
        encoded = text.encode(encoding, "ignore")
        if encoded.decode(encoding) == text:
            yield encoded


def _files_below(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed is an error: it may hold a copy."""
    for entry in folder.iterdir():
        if files.is_file(entry):
            yield entry
        elif files.is_folder(entry) and not entry.is_symlink():
            yield from _files_below(entry)


def _holds(file: Path, needles: set[bytes]) -> bool:
    overlap, window = max(map(len, needles)), b""
    with file.open("rb") as binary:
        while block := binary.read(_BLOCK):
            window = window[-overlap:] + block
            if any(needle in window for needle in needles):
                return True
    return False
