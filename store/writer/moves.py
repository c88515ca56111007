"""Carrying rows to the path that their files have moved to."""

from collections.abc import Callable
from sqlite3 import Connection

from ...support import paths
from ...support.records import Place, Record
from ..said import whole
from .file_state import Flags
from .hits import Hits
from .notes import Pins
from .rows import Rows


class Moves:
    """Moves rows to new paths, with their hits, their journal, their words and their notes."""

    def __init__(self, db: Connection, rows: Rows, hits: Hits, flags: Flags, pins: Pins) -> None:
        self._db = db
        self._rows = rows
        self._hits = hits
        self._flags = flags
        self._pins = pins

    def move(
        self, old: Place, new: Place, refused: Callable[[str], bool], renamed: bool = False
    ) -> None:
        """Carry the rows at and below ``old``, and their notes, over to ``new``.

        The chats that knew them no longer see them. They still do with ``renamed``, which is for
        a move of AstrBot's whole folder.
        """
        for chunk in self._rows.chunks([old.path], sandbox=old.sandbox):
            carried = []
            for record in chunk:
                path = paths.rebase(record.path, old.path, new.path)
                if refused(path):
                    continue
                carried.append(record)
                moved = whole(self._db, record)._replace(path=path)
                if renamed:
                    moved = moved.with_paths(lambda at: paths.mapped(at, [(old.path, new.path)]))
                else:
                    events = tuple(event._replace(chat="") for event in moved.journal)
                    moved = moved._replace(chats=(), journal=events, moved_from=record.path)
                self._carry(record, moved)
            self._rows.delete(carried)

    def absorb(self, old: Record, into: Record, keeps_chats: bool) -> None:
        """Merge ``old`` into the row ``into``, where both tell of the same use of one file."""
        old = whole(self._db, old)
        merged = into._replace(
            hit_count=old.hit_count,
            first_hit=old.first_hit,
            last_hit=old.last_hit,
            heat=old.heat,
            chats=old.chats if keeps_chats else (),
            journal=old.journal,
            earlier_notes=(*old.earlier_notes, old.note),
            said=old.said,
        )
        self._hits.merge(merged)
        if old.pinned:
            self._pins.queue_note(old.place, moved_to=into.path)
        self._rows.delete([old])

    def _carry(self, old: Record, new: Record) -> None:
        self._hits.merge(new, add=True)
        id_ = self._rows.find(new.place)
        assert id_ is not None
        if old.alive:
            self._flags.restore(new._replace(id=id_))
        self._db.execute(
            "UPDATE paths SET moved_from = ?, pinned = max(pinned, ?) WHERE id = ?",
            (new.moved_from, old.pinned, id_),
        )
        if old.pinned:
            self._pins.queue_note(old.place, moved_to=new.path)
