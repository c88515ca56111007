"""Work that keeps the index true and sound: start-up, the sweep and the check."""

from __future__ import annotations

from typing import Literal

from ..support.errors import CompassError
from ..sweeper import SweepReport
from . import recovery
from .compass import Compass, Progress, no_progress, operation


def start_up(compass: Compass) -> None:
    """Slow on a large or old file, so the bot runs it in the background."""
    if not compass.store.file.exists():
        return

    def prepare() -> None:
        recovery.clear_leftovers(compass.store)
        compass.store.prepare()
        compass.sheet.sync()
        recovery.refresh_snapshot(compass.store)

    recovery.recovering(compass.store, compass.log, prepare)


@operation
def sweep(compass: Compass, progress: Progress = no_progress) -> SweepReport:
    if not compass.settings.sweep_enabled:
        raise CompassError("sweep_off")
    report = compass.sweeper.sweep(progress)
    compass.store.prepare()
    recovery.refresh_snapshot(compass.store)
    return report


def check(compass: Compass, repair: bool) -> Literal["sound", "reindexed", "replaced"]:
    """Without ``repair`` this only looks, and damage is an error."""
    replaced = repair and recovery.recover(compass.store, compass.log)
    compass.store.verify()
    return "replaced" if replaced else "reindexed" if repair else "sound"
