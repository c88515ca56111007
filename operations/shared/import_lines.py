"""Reading the file of an import into rows that are ready to be stored. It writes nothing."""

import itertools
import json
import os
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ...formats import export_lines, text_lines
from ...formats.text_lines import Line, unquote
from ...store.writer.new_rows import NewRow
from ...support import paths
from ...support.disk_probe import Disk, Look
from ...support.errors import CompassError
from ...support.language.case_folding import is_through_link
from ...support.pacing import paced
from ...support.records import Record
from ..compass import Compass

_BATCH = 2_000
_BATCH_CHARS = 4_000_000
_HEAD_BYTES = 4_096
Mappings = Sequence[tuple[str, str]]


class _Parsed(NamedTuple):
    line: int
    record: Record
    ours: bool  # from our own export, so it was wanted even if it looks like noise
    unmapped: str = ""  # the path as the line has it, if a mapping has moved it


class Row(NamedTuple):
    """A line, and the row that it stands for on this disk."""

    line: int
    listed: Record
    new: NewRow
    unmapped: Look | None  # the line's own path, if a mapping has moved it
    noted_as: str  # the link by which its note names it, if that still leads there


class Batch(NamedTuple):
    lines: list[Line]
    bans: list[str]  # those by which its rows were judged
    rows: list[Row]
    skipped: list[tuple[int, CompassError]]


def batches(file: Path, encoding: str | None) -> Iterator[list[Line]]:
    """The lines that say something, a few at a time."""
    lines = (it for it in _lines(file, encoding) if it.problem or it.text[:1] not in ("", "#"))
    while True:
        batch, chars = [], 0
        for line in paced(itertools.islice(lines, _BATCH)):
            batch.append(line)
            if (chars := chars + len(line.text)) > _BATCH_CHARS:
                break
        if not batch:
            return
        yield batch


def read(compass: Compass, lines: list[Line], mappings: Mappings, undoing: bool) -> Batch:
    """Parse the lines, look their paths up, and leave out those that may not be indexed."""
    batch, parsed, now = Batch(lines, compass.bans.digests(), [], []), [], compass.clock()
    for line in paced(lines):
        try:
            parsed.append(_parse(line, mappings, now))
        except CompassError as cause:
            batch.skipped.append((line.number, cause))
    on_host = (row for row in parsed if not row.record.sandbox)
    named = (path for r in on_host for path in (r.record.path, r.record.noted_as, r.unmapped))
    looks = _look(compass.disk, list(filter(None, named)))
    # Undoing a clean restores its rows, even those that are ignored by now.
    gate = compass.gate(ignoring=not undoing)
    for number, listed, ours, unmapped in paced(parsed):
        record = _as_found(listed, None if listed.sandbox else looks[listed.path])
        if refusal := gate.refusal(record.path, listed.path, wanted=ours or record.pinned):
            batch.skipped.append((number, refusal))
            continue
        if is_through_link(listed.path, record.path):
            record = record._replace(chats=())  # they knew the old place, not this one
        record = record.with_paths(lambda path: "" if gate.refuses(path, wanted=True) else path)
        link = looks.get(record.noted_as)
        noted_as = record.noted_as if link and link.path == record.path else ""
        batch.rows.append(Row(number, listed, NewRow.of(record), looks.get(unmapped), noted_as))
    return batch


def _lines(file: Path, given: str | None) -> Iterator[Line]:
    """The lines of a text file. A byte order mark counts for more than the ``given`` encoding."""
    try:
        with file.open("rb") as binary:
            head = binary.read(_HEAD_BYTES)
    except OSError as error:
        raise CompassError("unreadable", path=file, cause=error.strerror) from error
    encoding = text_lines.encoding_of(head)
    if given and encoding == "utf-8":
        encoding = given
    _refuse_unless_text(head, encoding)
    if not given:
        _refuse_unless_all_decodes(file, encoding)
    return text_lines.stream(file, encoding)


def _refuse_unless_all_decodes(file: Path, encoding: str) -> None:
    """In a file of another encoding, even the lines that do decode may be garbled."""
    for line in paced(text_lines.stream(file, encoding)):
        if line.problem == text_lines.UNDECODED:
            raise CompassError("import_not_utf8", line=line.number)


def _refuse_unless_text(head: bytes, encoding: str) -> None:
    """Keep the lines of an archive or a PDF that start with a slash from being taken for paths."""
    try:
        has_zeros = "\0" in head.decode(encoding, "replace")
    except (LookupError, ValueError):
        raise CompassError("bad_encoding", encoding=encoding) from None
    is_export = head.startswith(b'{"path"')  # a crash can leave zeros after its lines
    if head.startswith(b"%PDF") or (has_zeros and not is_export):
        raise CompassError("not_text")


def _parse(line: Line, mappings: Mappings, now: float) -> _Parsed:
    if line.problem:
        raise CompassError(line.problem)
    if line.text.startswith(("{", "[")):
        try:
            fields = {key.strip().lower(): value for key, value in json.loads(line.text).items()}
        except (ValueError, AttributeError, RecursionError):
            raise CompassError("line_bad_json") from None
        record = export_lines.from_fields(fields, now)
    else:
        fields, record = {}, export_lines.from_path(unquote(line.text))
    if not paths.is_storable(record.path):
        raise CompassError("line_bad_path")
    path = record.path if record.sandbox else os.path.expanduser(record.path)
    ours = "chats" in fields
    if not (ours or paths.is_absolute(path)):
        raise CompassError("line_not_absolute")
    if path != record.path:
        record = record._replace(path=path)
    if mappings and not record.sandbox:
        record = record.with_paths(lambda other: paths.mapped(other, mappings))
        if (moved := paths.mapped(path, mappings)) != path:
            # A copy has its own mtime, which is no sign of a change.
            record = record._replace(path=moved, size=None, mtime=None)
            return _Parsed(line.number, record, ours, unmapped=path)
    return _Parsed(line.number, record, ours)


def _look(disk: Disk, spellings: list[str]) -> dict[str, Look]:
    """Look each path up, also with its accents encoded the other way, as a Mac has them."""
    looks = dict(zip(spellings, disk.look(spellings), strict=True))
    for form in ("NFC", "NFD"):
        lost = [p for p in looks if not looks[p].exists and not unicodedata.is_normalized(form, p)]
        others = disk.look([unicodedata.normalize(form, path) for path in lost])
        looks |= {path: look for path, look in zip(lost, others, strict=True) if look.exists}
    return looks


def _as_found(record: Record, look: Look | None) -> Record:
    if look is None:
        return record._replace(path=paths.normalise(record.path), alive=True)
    stat = look.stat
    if stat is None:
        return record._replace(path=look.path)
    if not stat.exists:
        return record._replace(path=look.path, alive=False)
    if record.mtime is None:
        record = record._replace(size=stat.size, mtime=stat.mtime)
    if (record.path, record.alive, record.is_dir) == (look.path, True, stat.is_dir):
        return record
    return record._replace(path=look.path, alive=True, is_dir=stat.is_dir)
