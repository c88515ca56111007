"""Work that keeps the index true and sound: start-up, the sweep and the check."""

from __future__ import annotations

from typing import Literal

from ..support import failures, files
from ..support.errors import CompassError
from ..sweeper import SweepReport
from . import recovery, relocation, renames, trash
from .compass import Compass, Progress, no_progress, operation

# The start of 2025. A clock that says less has been reset, and must not drag every row back.
_PLAUSIBLE = 1_735_689_600


def start_up(compass: Compass) -> None:
    """Slow on a large or old file, so the bot runs it in the background."""
    with failures.translated(compass.store.file):
        if not files.exists(compass.store.file):
            return

    def prepare() -> None:
        recovery.clear_leftovers(compass.store)
        compass.store.prepare()
        relocation.follow_root(compass)
        compass.sheet.reconsider()
        recovery.refresh_snapshot(compass.store)

    recovery.recovering(compass.store, compass.log, prepare)


def finish_index(compass: Compass) -> None:
    recovery.recovering(compass.store, compass.log, compass.store.prepare)


@operation
def sweep(compass: Compass, progress: Progress = no_progress) -> SweepReport:
    if not compass.settings.sweep_enabled:
        raise CompassError("sweep_off")
    last, known_gone = compass.sweeper.last_report(), compass.store.dead_ids()
    report = compass.sweeper.sweep(progress)
    followed = renames.follow(compass, last.at if last else 0)
    if not_dead := len(followed - known_gone):
        report = report._replace(dead=max(report.dead - not_dead, 0))
        with compass.store.writing() as writer:
            writer.set_state("last_sweep", report._asdict())
    _keep_time(compass)
    recovery.clear_leftovers(compass.store)
    compass.store.prepare()
    recovery.refresh_snapshot(compass.store)
    return report


def _keep_time(compass: Compass) -> None:
    """Drop what is old, and bring back what is ahead, unless it is the clock that is behind."""
    now = compass.clock()
    if now <= _PLAUSIBLE:
        return
    with compass.store.writing() as writer:
        writer.hits.trim_journal(now)
    if now >= compass.store.time_reached():
        with compass.store.writing() as writer:
            writer.repair.clamp_times(now)
        trash.clamp_times(compass)
    trash.drop_old(compass)


def check(compass: Compass, repair: bool) -> Literal["sound", "reindexed", "replaced"]:
    """Without ``repair`` this only looks, and damage is an error."""
    replaced = repair and recovery.recover(compass.store, compass.log)
    compass.store.verify()
    if replaced:
        return "replaced"
    return "reindexed" if repair else "sound"
