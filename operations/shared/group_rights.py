"""A group's right to a file: to the version of it that the group last saw, and to no other."""

from collections.abc import Sequence
from enum import Enum

from ...support.records import Record, Sighting, Stat, Viewer
from ..compass import Compass, brief_operation

_LOOK_SECONDS = 0.5


class Right(Enum):
    """How a chat may have a file: at once, after a pick, or only with --all."""

    OWN = "own"  # it made the file, sent it in or was sent it, so the file may go at once
    SEEN = "seen"  # the file is named first, and goes on a pick
    CHANGED = "changed"  # from elsewhere, since the group saw it
    UNSEEN = "unseen"  # the group knows the path, but no call of its own got at the file
    NONE = "none"

    @property
    def needs_all(self) -> bool:
        return self not in (Right.OWN, Right.SEEN)


def present_stats(compass: Compass, rows: Sequence[Record]) -> list[Stat | None]:
    """What the disk says of each row now; None for a sandbox's, or if it takes too long."""
    on_host = [row.path for row in rows if not row.sandbox]
    stats = dict(zip(on_host, compass.disk.check(on_host, _LOOK_SECONDS), strict=True))
    return [None if row.sandbox else stats[row.path] for row in rows]


class Rights:
    """What the chat has seen of some rows. ``viewer`` is the asker as they are without --all."""

    def __init__(self, compass: Compass, viewer: Viewer, rows: Sequence[Record]) -> None:
        self._chat = viewer.chat
        self._seen = None if viewer.sees_all else _sightings(compass, viewer.chat, rows)

    def to(self, row: Record, stat: Stat | None) -> Right:
        if self._seen is None:  # an admin in private may have any file
            return Right.OWN
        if row.id not in self._seen:
            return Right.NONE
        if row.sandbox:  # nothing tells what has become of it, and only this chat may have done it
            return Right.SEEN if row.sandbox == self._chat else Right.NONE
        return _right(self._seen[row.id], stat)


@brief_operation
def _sightings(compass: Compass, chat: str, rows: Sequence[Record]) -> dict[int, Sighting | None]:
    return compass.store.sightings(chat, [row.id for row in rows])


def _right(last: Sighting | None, stat: Stat | None) -> Right:
    if stat is None or stat.size is None:  # nothing that could be sent, so nothing to warn of
        return Right.SEEN
    if last is None:
        return Right.UNSEEN
    if not last.is_of(stat):
        return Right.CHANGED
    return Right.OWN if last.is_own else Right.SEEN
