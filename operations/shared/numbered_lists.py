"""The last list on each chat's screen, so that a number can pick one of its rows."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ...support import limits
from ...support.records import Place, Stat, Viewer


@dataclass
class Listed:
    """A row of a list. It keeps the place, not the row: what is picked is looked up again."""

    place: Place
    stat: Stat | None  # when it was listed
    told_of_change: bool = False
    told_of_detour: bool = False  # that the file will go to another chat


class Shortlist(NamedTuple):
    """A numbered list, and whom it was shown to."""

    rows: list[Listed]
    viewer: Viewer  # as they saw it, so with --all if they gave that
    person: str


class Shortlists:
    """Keeps the last list of each room, in memory and for a few minutes. Thread-safe."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._lists: dict[str, tuple[Shortlist, float]] = {}
        self._lock = threading.Lock()

    def keep(self, room: str, shortlist: Shortlist) -> None:
        with self._lock:
            self._drop_old()
            self._lists[room] = shortlist, self._clock()

    def last(self, room: str) -> Shortlist | None:
        with self._lock:
            self._drop_old()
            return self._lists[room][0] if room in self._lists else None

    def drop(self, room_or_chat: str) -> None:
        with self._lock:
            for room, (shortlist, _) in list(self._lists.items()):
                if room_or_chat in (room, shortlist.viewer.chat):
                    del self._lists[room]

    def clear(self) -> None:
        with self._lock:
            self._lists.clear()

    def _drop_old(self) -> None:
        now, life = self._clock(), limits.LIST_MINUTES * 60
        self._lists = {room: it for room, it in self._lists.items() if abs(now - it[1]) < life}


class Screen:
    """A room's screen during one command. Any reply but that to a pick ends the list there."""

    def __init__(self, lists: Shortlists, room: str, chat: str, person: str) -> None:
        self._lists, self._room, self._asker = lists, room, (chat, person)
        self._shown: Shortlist | None = None
        self._is_picking = False

    def show(self, rows: list[Listed], viewer: Viewer) -> None:
        self._shown = Shortlist(rows, viewer, self._asker[1]) if rows else None

    def list_to_pick_from(self) -> Shortlist | None:
        """The room's last list, if it is the asker's own. Asking for it keeps it alive."""
        self._is_picking = True
        last = self._lists.last(self._room)
        return last if last and (last.viewer.chat, last.person) == self._asker else None

    def settle(self) -> None:
        """Once the reply is ready, keep its list or end the one before."""
        if self._shown:
            self._lists.keep(self._room, self._shown)
        elif not self._is_picking:
            self._lists.drop(self._room)
