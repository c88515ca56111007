"""AliveSweeper: checks that indexed paths still exist. It flips flags and deletes nothing."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from .db import PathStore
from .support import error_causes, files
from .support.errors import Log, StorageError
from .support.records import Baseline, Record

_BATCH = 4_000
# Together they keep a search within 200 ms.
PAGE_SECONDS = 0.15
PAGE_LOCK_WAIT = 0.02


class SweepReport(NamedTuple):
    """The counts of one sweep. ``dead``, ``revived`` and ``changed`` are only the new cases."""

    at: float
    checked: int = 0
    dead: int = 0
    revived: int = 0
    changed: int = 0
    errors: int = 0


class AliveSweeper:
    """Checks rows against the disk: all of them in a sweep, or a page that is about to be shown."""

    def __init__(self, store: PathStore, log: Log) -> None:
        self._store = store
        self._log = log

    def sweep(self, progress: Callable[[int], None] = lambda done: None) -> SweepReport:
        store = self._store
        report = SweepReport(store.clock())
        with (
            error_causes.translated(store.file),
            files.locked(store.file.parent, "sweep", wait=0, busy="sweep_running"),
        ):
            after = 0
            while rows := store.baselines(after, _BATCH):
                after, *_ = rows[-1]
                report = self._sweep_batch(rows, report)
                progress(report.checked)
            with store.writing() as writer:
                writer.set_state("last_sweep", report._asdict())
        return report

    def last_report(self) -> SweepReport | None:
        saved = self._store.state("last_sweep")
        return SweepReport(**saved) if saved else None

    def check_page(self, records: Sequence[Record], within: float = PAGE_SECONDS) -> list[Record]:
        """Check a few rows against the disk for ``within`` seconds, and return them updated."""
        on_host = [record for record in records if not record.sandbox]
        stats = self._store.disk.check([record.path for record in on_host], within)
        seen = {r.id: r.seen_as(stat) for r, stat in zip(on_host, stats, strict=True)}
        if changes := [(r, seen[r.id]) for r in on_host if seen[r.id] is not r]:
            try:
                with self._store.writing(PAGE_LOCK_WAIT) as writer:
                    writer.flags.flag(changes)
            except StorageError as error:  # the reply is right all the same
                self._log.warning(f"Path Compass left new flags to the next sweep: {error}")
        return [seen.get(record.id, record) for record in records]

    def _sweep_batch(self, rows: list[Baseline], report: SweepReport) -> SweepReport:
        stats = self._store.disk.check([path for _, path, _, _, _, _ in rows])
        changes = []
        for (id_, path, alive, changed, size, mtime), stat in zip(rows, stats, strict=True):
            if alive and stat and stat[:4] == (True, False, size, mtime):
                continue  # nearly every row, so it is worth not building a record
            row = Record(path, alive=alive, changed=changed, size=size, mtime=mtime, id=id_)
            if (seen := row.seen_as(stat)) is not row:
                changes.append((row, seen))
        if changes:
            with self._store.writing() as writer:
                writer.flags.flag(changes)
        return SweepReport(
            report.at,
            report.checked + len(rows),
            report.dead + sum(old.alive and not new.alive for old, new in changes),
            report.revived + sum(new.alive and not old.alive for old, new in changes),
            report.changed + sum(new.changed and not old.changed for old, new in changes),
            report.errors + stats.count(None),
        )
