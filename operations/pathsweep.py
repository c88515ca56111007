"""The sweep: check every row against the disk, follow renames, and drop what has expired."""

from ..support.errors import CompassError
from ..sweeper import SweepReport
from .compass import Compass, Progress, no_progress, operation
from .maintenance import follow_renames, recovery
from .shared import kept_files, trash

# The start of 2025. A clock that says less has been reset, and must not drag every row back.
_PLAUSIBLE = 1_735_689_600


@operation
def sweep(compass: Compass, progress: Progress = no_progress) -> SweepReport:
    if not compass.settings.sweep_enabled:
        raise CompassError("sweep_off")
    last, known_gone = compass.sweeper.last_report(), compass.store.dead_ids()
    report = compass.sweeper.sweep(progress)
    followed = follow_renames.follow(compass, last.at if last else 0)
    if not_dead := len(followed - known_gone):
        report = report._replace(dead=max(report.dead - not_dead, 0))
        with compass.store.writing() as writer:
            writer.set_state("last_sweep", report._asdict())
    kept_files.keep_all(compass)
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
