"""The bot's background thread: start-up, and then the search index whenever it falls behind."""

import threading

from ...support import error_causes, files
from ...support.errors import CompassError
from ..compass import Compass
from . import follow_astrbot_move, recovery
from .erase_words import erase_if_off

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 600.0


def start_up(compass: Compass) -> None:
    """Upgrade and index the database, follow a move, erase unwanted words, take a snapshot."""
    with error_causes.translated(compass.store.file):
        if not files.exists(compass.store.file):
            erase_if_off(compass)
            return

    def prepare() -> None:
        recovery.clear_leftovers(compass.store)
        compass.store.prepare()
        follow_astrbot_move.follow_root(compass)
        compass.sheet.reconsider()
        compass.catch_up()
        with error_causes.translated(compass.store.file):
            erase_if_off(compass)
        recovery.refresh_snapshot(compass.store)

    recovery.recovering(compass.store, compass.log, prepare)


def _finish_index(compass: Compass) -> None:
    recovery.recovering(compass.store, compass.log, compass.store.prepare)


class MaintenanceThread:
    """Runs start-up and later indexing, and tries again whatever storage has refused."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._thread = threading.Thread(target=self._work, name="pathcompass-upkeep", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """End the thread once the compass is closed. One that is stuck on the disk is left."""
        self._compass.store.behind.set()
        self._thread.join(2)

    def _work(self) -> None:
        store = self._compass.store
        job, pause, last_cause = start_up, _FIRST_PAUSE, ""
        while not store.closing.is_set():
            try:
                job(self._compass)
            except CompassError as error:  # /pathstatus meets the same cause, and names the remedy
                if str(error) != last_cause:
                    self._compass.log.warning(
                        f"Path Compass could not prepare its database yet: {error}"
                    )
                store.closing.wait(pause)
                pause, last_cause = min(2 * pause, _LONGEST_PAUSE), str(error)
                continue
            except Exception:
                self._compass.log.exception("Path Compass could not prepare its database")
            job, pause, last_cause = _finish_index, _FIRST_PAUSE, ""
            store.behind.wait()
            store.behind.clear()
