"""The database's mirror of the cheat sheet, and the changes that wait to enter the sheet."""

from __future__ import annotations

from collections.abc import Mapping
from sqlite3 import Connection

from ..folding import fold
from ..records import Place
from . import schema
from .earlier_notes import EarlierNotes


class Pins:
    """The sheet is the home of notes and pins; these methods only keep step with it."""

    def __init__(self, db: Connection, earlier_notes: EarlierNotes) -> None:
        self._db = db
        self._earlier_notes = earlier_notes

    def pin(self, notes: Mapping[Place, str], links: Mapping[Place, str] | None = None) -> None:
        """Make ``notes`` the only pins and notes there are. ``links`` spell some of their paths.

        A note that is replaced or removed, by a command or by hand, becomes an earlier note.
        """
        before = self._notes()
        self._db.execute(
            "UPDATE paths SET pinned = 0, note = '', folded_note = '', noted_as = '' WHERE pinned"
        )
        self._db.executemany(
            "UPDATE paths SET pinned = 1, note = ?, folded_note = ?, noted_as = ?"
            " WHERE key = ? AND sandbox = ?",
            [
                (note, fold(note), (links or {}).get(at, ""), *at.identity)
                for at, note in notes.items()
            ],
        )
        for id_, note in before.items() - self._notes().items():
            self._earlier_notes.keep(id_, [note])
        self._earlier_notes.drop_current()

    def _notes(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, note FROM paths WHERE pinned"))

    def mark_stale(self) -> None:
        mark_stale(self._db)

    def queue_note(
        self, place: Place, note: str = "", moved_to: str = "", spelled: str = ""
    ) -> None:
        """No transaction covers the cheat sheet, so its changes wait here until it has them."""
        insert = "INSERT INTO sheet_queue VALUES (NULL, ?, ?, ?, ?, ?)"
        self._db.execute(insert, (*place, note, moved_to, spelled))
        mark_stale(self._db)

    def dequeue_notes(self, upto: int) -> bool:
        """Drop the changes up to that id. True if none is left."""
        self._db.execute("DELETE FROM sheet_queue WHERE id <= ?", (upto,))
        return self._db.execute("SELECT 1 FROM sheet_queue").fetchone() is None


def mark_stale(db: Connection) -> None:
    """The mirror no longer matches the sheet, so the next operation must compare the two."""
    schema.set_state(db, "sheet_stamp", "stale")
