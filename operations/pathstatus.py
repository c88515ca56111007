"""How the plugin is doing, and what is wrong if anything is."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..db import HIGHEST_SCORE
from ..formats import user_glossary
from ..store import metadata, migrate_gbk_files
from ..store.summaries import Totals
from ..support import error_causes, files
from ..support.errors import CompassError, StorageError
from ..support.records import Viewer
from ..sweeper import SweepReport
from .compass import Compass, operation

_SHEET_PROBLEMS = 3


@dataclass
class Status:
    totals: Totals | None = None  # None if the database could not be read
    last_sweep: SweepReport | None = None
    warnings: list[CompassError] = field(default_factory=list)


def status(compass: Compass, viewer: Viewer) -> Status:
    """Gather the totals and warnings. A database that cannot be read is one more warning."""
    try:
        found = _from_database(compass, viewer)
    except StorageError as error:
        found = Status(warnings=[error])
    known = {warning.key for warning in found.warnings}
    others = list(_capture(compass))
    try:
        with error_causes.translated(compass.store.file):
            others += _surroundings(compass, viewer)
    except StorageError as error:
        others.append(error)
    found.warnings += [warning for warning in others if warning.key not in known]
    return found


@operation
def _from_database(compass: Compass, viewer: Viewer) -> Status:
    store = compass.store
    found = Status(store.totals(viewer), compass.sweeper.last_report(), [*store.shortcomings()])
    if found.last_sweep and found.last_sweep.errors:
        found.warnings.append(CompassError("sweep_errors", count=found.last_sweep.errors))
    if not store.remembers_words and store.has_words():
        found.warnings.append(CompassError("words_not_erased"))
    recovery = store.state("recovery")
    if recovery and files.exists(aside := compass.data_dir / recovery["file"]):
        if recovery["snapshot_at"] is None:
            found.warnings.append(CompassError("restarted_empty", file=aside))
        else:
            found.warnings.append(CompassError("restored", file=aside, at=recovery["snapshot_at"]))
    try:
        compass.bans.matcher()
        for line, cause in compass.sheet.problems()[:_SHEET_PROBLEMS]:
            found.warnings.append(CompassError("sheet_line", line=line, cause=cause))
    except StorageError as error:
        found.warnings.append(error)
    found.warnings += user_glossary.read(store.own_words).problems[:_SHEET_PROBLEMS]
    return found


def _capture(compass: Compass) -> Iterator[CompassError]:
    yield from compass.settings.problems
    if compass.settings.min_importance > HIGHEST_SCORE:
        yield CompassError("threshold_too_high", highest=HIGHEST_SCORE)
    if recorder := compass.recorder:
        if cause := recorder.blocked_by:
            yield CompassError("capture_waiting", cause=cause)
        if recorder.dropped:
            yield CompassError("calls_dropped", count=recorder.dropped)
        if recorder.cut:
            yield CompassError("calls_cut", count=recorder.cut)
        if recorder.failures:
            yield CompassError("calls_failed", count=recorder.failures, kind=recorder.last_failure)


def _surroundings(compass: Compass, viewer: Viewer) -> Iterator[CompassError]:
    if cause := error_causes.obstacle(compass.store.file):
        yield StorageError(cause, cause="stat")
    if hung := compass.disk.hung_folders():
        yield CompassError("mount_hung", folder=hung[0] if viewer.sees_all else "…")
    for copy in files.matching(compass.data_dir, "before-upgrade-*.db"):
        yield CompassError("foreign_copy" if _is_foreign(copy) else "upgrade_copy", file=copy)
    for copy in files.matching(compass.sheet.file.parent, f"*{migrate_gbk_files.COPY}"):
        yield CompassError("converted_copy", file=copy)


def _is_foreign(copy: Path) -> bool:
    """Whether another plugin wrote the copy. SQLite would leave files beside one that it opened."""
    with copy.open("rb") as binary:
        return not metadata.has_our_mark(binary.read(100))
