"""Merging an export, or a list of paths, into the index."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..formats import cheat_sheet
from ..store.writer import Writer
from ..support import files, limits, paths
from ..support.errors import CompassError
from ..support.language.case_folding import is_through_link
from ..support.pacing import one_ahead, paced
from ..support.records import Place
from .compass import Compass, Progress, absolute, no_progress, operation
from .pathexport import exports_folder
from .shared import import_lines, trash
from .shared.import_lines import Mappings, Row

_CAUSES_KEPT = 5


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


@operation
def import_file(
    compass: Compass,
    name: str,
    cwd: str | None = None,
    mappings: Mappings = (),
    progress: Progress = no_progress,
    encoding: str | None = None,
) -> ImportReport:
    """Merge the file's rows into the index. Each of ``mappings`` moves a prefix to another."""
    file = _find(compass, name, cwd)
    if not trash.holds(compass, file):
        return _merge(compass, file, encoding, mappings, progress, ImportReport())
    with trash.locked(compass):
        report = ImportReport(undoing=True, again=trash.label_of(file).restored)
        mappings = mappings or compass.former_roots.vacated()
        _merge(compass, file, encoding or "utf-8", mappings, progress, report)
        if report.added or report.merged:
            trash.set_label(file, trash.label_of(file)._replace(restored=True))
    return report


def _merge(
    compass: Compass,
    file: Path,
    encoding: str | None,
    mappings: Mappings,
    progress: Progress,
    report: ImportReport,
) -> ImportReport:
    # A slip in a mapping must not carry rows and notes off to nowhere.
    targets = [new for _, new in mappings if compass.disk.look([new])[0].exists]
    read = partial(import_lines.read, compass, mappings=mappings, undoing=report.undoing)
    # The next batch is read while SQLite stores this one, which holds the write lock only briefly.
    for batch in one_ahead(map(read, import_lines.batches(file, encoding))):
        with compass.store.writing() as writer:
            is_current = batch.bans == compass.bans.digests()  # or a forget has come between
            *_, rows, skipped = batch if is_current else read(batch.lines)
            for line, cause in skipped:
                report.skip(line, cause)
            if compass.settings.remember_words:
                rows = list(_with_few_salts(rows, writer.said.salts(), report))
            _store(writer, rows, report, targets)
        progress(batch.lines[-1].number)
    compass.sheet.sync(patient=True)
    return report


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


def _with_few_salts(rows: list[Row], salts: set[bytes], report: ImportReport) -> Iterator[Row]:
    """Skip the rows whose words bring a salt too many, since a search tries every one."""
    for row in rows:
        with_its = salts.union(said.salt for said in row.new.record.said)
        if len(with_its) > limits.SAID_SALTS:
            report.skip(row.line, CompassError("line_too_many_salts", most=limits.SAID_SALTS))
        else:
            salts = with_its
            yield row


def _store(writer: Writer, rows: list[Row], report: ImportReport, targets: list[str]) -> None:
    """Store one batch, with the notes that came with it. ``targets`` of mappings are on disk."""
    for row in rows:
        if paths.is_under_any(row.listed.path, targets):
            _absorb(writer, row)
    were_new = writer.new_rows.add([row.new for row in rows])
    for row, is_new in paced(zip(rows, were_new, strict=True)):
        record = row.new.record
        if not (is_new and row.new.is_whole):
            writer.hits.merge(record)
        report.count(is_new)
        # Since the first restore, someone may have deleted the note.
        if record.pinned and (is_new or not report.again):
            note = cheat_sheet.bounded(record.note)
            writer.pins.queue_note(record.place, note, spelled=row.noted_as)
        was_dead = report.undoing and not row.listed.alive  # a cleaned ✗ row is no news
        if not (record.alive or was_dead):
            report.missing += 1
            report.first_missing = report.first_missing or record.path


def _absorb(writer: Writer, row: Row) -> None:
    """Merge in the ✗ row that the same line left when it was imported without the mapping."""
    unmapped, record = row.unmapped, row.new.record
    if unmapped is None or unmapped.stat is None or unmapped.exists:
        return
    left = writer.rows.record(Place(unmapped.path))
    if left and left.place.identity != record.place.identity:
        keeps_chats = not is_through_link(row.listed.path, record.path)
        writer.moves.absorb(left, record, keeps_chats)
