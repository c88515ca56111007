"""Merging an export, or a list of paths, into the index."""

import itertools
import json
import os
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..formats import cheat_sheet, export_lines, text_lines
from ..formats.text_lines import Line, unquote
from ..store.writer import Writer
from ..support import files, limits, paths
from ..support.disk_probe import Disk, Look
from ..support.errors import CompassError
from ..support.language.case_folding import is_through_link
from ..support.pacing import paced
from ..support.records import Place, Record
from .compass import Compass, Progress, absolute, no_progress, operation
from .pathexport import exports_folder
from .shared import trash

_BATCH = 2_000
_BATCH_CHARS = 4_000_000
_CAUSES_KEPT = 5
_HEAD_BYTES = 4_096


@dataclass
class ImportReport:
    added: int = 0
    merged: int = 0
    skipped: int = 0
    causes: list[tuple[int, CompassError]] = field(default_factory=list)
    missing: int = 0  # of those added or merged, how many are not on this disk
    first_missing: str = ""
    undoing: bool = False  # the file is a clean's, in the trash
    again: bool = False  # it had been restored before, so rows that are there kept their notes

    def count(self, new: bool) -> None:
        self.added += new
        self.merged += not new

    def skip(self, line: int, cause: CompassError) -> None:
        self.skipped += 1
        self.causes = sorted([*self.causes, (line, cause)], key=lambda c: c[0])[:_CAUSES_KEPT]


class _Row(NamedTuple):
    line: int
    record: Record
    ours: bool  # from our own export, so it was wanted even if it looks like noise
    dated: bool
    unmapped: str = ""  # the path as the line has it, if a mapping has moved it


@operation
def import_file(
    compass: Compass,
    name: str,
    cwd: str | None = None,
    mappings: Sequence[tuple[str, str]] = (),
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> ImportReport:
    """Merge the file's rows into the index. Each of ``mappings`` moves a prefix to another."""
    file = _find(compass, name, cwd)
    report = ImportReport(undoing=trash.holds(compass, file))
    if report.undoing:
        encoding, report.again = encoding or "utf-8", trash.label_of(file).restored
        mappings = mappings or compass.former_roots.vacated()
    # A slip in a mapping must not carry rows and notes off to nowhere.
    targets = [new for _, new in mappings if compass.disk.look([new])[0].exists]
    for lines in _batches(_lines(file, encoding)):
        rows = []
        for line in paced(lines):
            try:
                rows.append(_parse(line, mappings, compass.clock()))
            except CompassError as cause:
                report.skip(line.number, cause)
        _merge(compass, rows, report, targets)
        progress(lines[-1].number)
    compass.sheet.sync(patient=True)
    if report.undoing and (report.added or report.merged):
        trash.set_label(file, trash.label_of(file)._replace(restored=True))
    return report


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


def _find(compass: Compass, name: str, cwd: str | None) -> Path:
    exports = os.path.realpath(exports_folder(compass))
    bases = filter(None, (cwd, exports, compass.data_dir))
    looks = compass.disk.look([absolute(name, str(base)) for base in bases])
    look = next((look for look in looks if look.exists), None)
    if look is None:
        raise CompassError("no_file", path=looks[0].path)
    file = Path(look.path)
    # Closing any handle on the live database would also drop SQLite's locks on it.
    live = map(os.path.realpath, (compass.store.file, *compass.store.journals))
    if not files.is_file(file) or look.path in live:
        raise CompassError("not_a_file", path=file)
    is_ours = trash.holds(compass, file) or paths.is_under(look.path, exports)
    if file.stat().st_size > limits.IMPORT_BYTES and not is_ours:
        raise CompassError("file_too_large", most=limits.IMPORT_BYTES // 2**20)
    return file


def _batches(lines: Iterator[Line]) -> Iterator[list[Line]]:
    lines = (line for line in lines if line.problem or line.text[:1] not in ("", "#"))
    while True:
        batch, chars = [], 0
        for line in paced(itertools.islice(lines, _BATCH)):
            batch.append(line)
            if (chars := chars + len(line.text)) > _BATCH_CHARS:
                break
        if not batch:
            return
        yield batch


def _parse(line: Line, mappings: Sequence[tuple[str, str]], now: float) -> _Row:
    if line.problem:
        raise CompassError(line.problem)
    if line.text.startswith(("{", "[")):
        try:
            fields = {key.strip().lower(): value for key, value in json.loads(line.text).items()}
        except (ValueError, AttributeError, RecursionError):
            raise CompassError("line_bad_json") from None
        record = export_lines.from_fields(fields, now)
    else:
        fields, record = {}, export_lines.from_path(unquote(line.text), now)
    if not paths.is_storable(record.path):
        raise CompassError("line_bad_path")
    path = record.path if record.sandbox else os.path.expanduser(record.path)
    ours = "chats" in fields
    if not (ours or paths.is_absolute(path)):
        raise CompassError("line_not_absolute")
    record = record._replace(path=path)
    dated = bool(fields.get("last_hit") or fields.get("first_hit"))
    if mappings and not record.sandbox:
        record = record.with_paths(lambda other: paths.mapped(other, mappings))
        if (moved := paths.mapped(path, mappings)) != path:
            # A copy has its own mtime, which is no sign of a change.
            record = record._replace(path=moved, size=None, mtime=None)
            return _Row(line.number, record, ours, dated, unmapped=path)
    return _Row(line.number, record, ours, dated)


def _merge(compass: Compass, rows: list[_Row], report: ImportReport, targets: list[str]) -> None:
    """Store one batch, with the notes that came with it. ``targets`` of mappings are on disk."""
    on_host = (row for row in rows if not row.record.sandbox)
    named = (path for r in on_host for path in (r.record.path, r.record.noted_as, r.unmapped))
    looks = _look(compass.disk, list(filter(None, named)))
    with compass.store.writing() as writer:
        # Undoing a clean restores its rows, even those that are ignored by now.
        gate = compass.gate(ignoring=not report.undoing)
        for line, listed, ours, dated, unmapped in paced(rows):
            record = _as_found(listed, None if listed.sandbox else looks[listed.path])
            refusal = gate.refusal(record.path, listed.path, wanted=ours or record.pinned)
            if refusal := refusal or writer.said.refusal(record.said):
                report.skip(line, refusal)
                continue
            if is_linked := is_through_link(listed.path, record.path):
                record = record._replace(chats=())  # they knew the old place, not this one
            record = record.with_paths(lambda path: "" if gate.refuses(path, wanted=True) else path)
            if unmapped and paths.is_under_any(listed.path, targets):
                _absorb(writer, looks[unmapped], record, keeps_chats=not is_linked)
            if not dated and writer.rows.find(record.place) is not None:
                record = record._replace(last_hit=0)  # being on a list is no new use
            report.count(is_new := writer.hits.merge(record))
            # Since the first restore, someone may have deleted the note.
            if record.pinned and (is_new or not report.again):
                link = looks.get(record.noted_as)
                spelled = record.noted_as if link and link.path == record.path else ""
                writer.pins.queue_note(
                    record.place, cheat_sheet.bounded(record.note), spelled=spelled
                )
            was_dead = report.undoing and not listed.alive  # a cleaned ✗ row is no news
            if not (record.alive or was_dead):
                report.missing += 1
                report.first_missing = report.first_missing or record.path


def _absorb(writer: Writer, unmapped: Look, record: Record, keeps_chats: bool) -> None:
    """Merge in the ✗ row that the same line left when it was imported without the mapping."""
    if unmapped.stat is None or unmapped.exists:
        return
    left = writer.rows.record(Place(unmapped.path))
    if left and left.place.identity != record.place.identity:
        writer.moves.absorb(left, record, keeps_chats)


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
    return record._replace(path=look.path, alive=True, is_dir=stat.is_dir)
