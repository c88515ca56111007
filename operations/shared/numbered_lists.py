"""The last list on each chat's screen, so that a number can pick one of its rows."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ...support import limits
from ...support.records import Place, Stat, Viewer


@dataclass
class Listed:
    """A row of a list. It keeps the place, not the row: what is picked is looked up again."""

    place: Place
    stat: Stat | None  # when it was listed
    told_of_change: bool = False
    told_of_detour: bool = False  # that the file will go to another chat


@dataclass
class Shortlist:
    """A numbered list, whom it was shown to, and what they had asked for."""

    rows: list[Listed]
    viewer: Viewer  # as they saw it, so with --all if they gave that
    person: str
    words: str = ""
    is_offered: bool = False  # its reply said that a number gets the file
    wants_original: bool = False
    long_shots: int = 0  # how many of the last rows "all" leaves out
    pictures: list[int] = field(default_factory=list)  # the numbers last sent as pictures
    replies: list[str] = field(default_factory=list)  # its own, and those to picks from it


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

    def last_of(self, room: str, chat: str, person: str) -> Shortlist | None:
        """The room's last list, if it was shown to that person."""
        with self._lock:
            self._drop_old()
            last = self._lists[room][0] if room in self._lists else None
        return last if last and (last.viewer.chat, last.person) == (chat, person) else None

    def drop(self, room_or_chat: str) -> None:
        with self._lock:
            for room, (shortlist, _) in list(self._lists.items()):
                if room_or_chat in (room, shortlist.viewer.chat):
                    del self._lists[room]

    def follow(self, was: Listed, now: Listed) -> None:
        """Let the lists that show a file go on doing so after a move of our own."""
        with self._lock:
            for row in (row for shortlist, _ in self._lists.values() for row in shortlist.rows):
                if (row.place, row.stat) == (was.place, was.stat):
                    row.place, row.stat = now.place, now.stat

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

    def show(self, shortlist: Shortlist) -> None:
        self._shown = shortlist if shortlist.rows else None

    @property
    def has_list(self) -> bool:
        return self._lists.last_of(self._room, *self._asker) is not None

    def list_to_pick_from(self) -> Shortlist | None:
        """The room's last list, if it is the asker's own. Asking for it keeps it alive."""
        self._is_picking = True
        return self._lists.last_of(self._room, *self._asker)

    def settle(self, reply: Sequence[str]) -> None:
        """Once the reply is ready, keep its list or end the one before."""
        if self._shown:
            self._lists.keep(self._room, self._shown)
        elif not self._is_picking:
            self._lists.drop(self._room)
        if current := self._lists.last_of(self._room, *self._asker):
            current.replies += reply
