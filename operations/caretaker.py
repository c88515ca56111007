"""The bot's background upkeep: start-up, and then the search index whenever it falls behind."""

from __future__ import annotations

import threading

from ..support.errors import CompassError
from . import upkeep
from .compass import Compass

_FIRST_PAUSE, _LONGEST_PAUSE = 0.5, 600.0


class Caretaker:
    """Works on a thread of its own, and tries again whatever storage has refused."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._thread = threading.Thread(target=self._work, name="pathcompass-upkeep", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        """Call once the compass is closed. A thread that is stuck on the disk is left behind."""
        self._compass.store.behind.set()
        self._thread.join(2)

    def _work(self) -> None:
        store = self._compass.store
        job, pause, last_cause = upkeep.start_up, _FIRST_PAUSE, ""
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
            job, pause, last_cause = upkeep.finish_index, _FIRST_PAUSE, ""
            store.behind.wait()
            store.behind.clear()
