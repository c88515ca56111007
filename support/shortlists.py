"""The rows that each person was last shown in each chat, so that a number can pick one."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

from . import limits
from .records import Place, Record, Viewer


class Shortlist(NamedTuple):
    """It keeps places, not rows: what is picked is looked up again."""

    places: list[Place]
    viewer: Viewer  # as they saw it, so with --all if they gave that
    shown_at: float


class Shortlists:
    """In memory alone, and for a few minutes. Any thread may call."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lists: dict[tuple[str, str], Shortlist] = {}
        self._lock = threading.Lock()

    def keep(self, viewer: Viewer, person: str, records: Sequence[Record]) -> None:
        """An empty list replaces the last too, or a number would pick from an older search."""
        places = [record.place for record in records]
        with self._lock:
            self._drop_old()
            self._lists[viewer.chat, person] = Shortlist(places, viewer, self._clock())

    def last(self, chat: str, person: str) -> Shortlist | None:
        with self._lock:
            self._drop_old()
            found = self._lists.get((chat, person))
        return found if found and found.places else None

    def clear(self) -> None:
        with self._lock:
            self._lists.clear()

    def _drop_old(self) -> None:
        now, life = self._clock(), limits.LIST_MINUTES * 60
        self._lists = {key: it for key, it in self._lists.items() if abs(now - it.shown_at) < life}
