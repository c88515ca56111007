"""The notes that a row used to have, so that none is lost by being replaced or removed."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from sqlite3 import Connection

from ..formats.sheet import bounded, one_line
from .selection import earlier_notes_of


class EarlierNotes:
    """A row has each text once. The higher its id, the sooner an undo brings it back."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def keep(self, id_: int, notes: Iterable[str]) -> None:
        """Add those that are neither the row's present note nor the start of one that is kept."""
        for note in filter(None, map(one_line, notes)):
            if note not in map(bounded, earlier_notes_of(self._db, id_)):
                self._db.execute(
                    "INSERT OR IGNORE INTO earlier_notes (path_id, note)"
                    " SELECT id, :note FROM paths WHERE id = :id AND note != :note",
                    {"id": id_, "note": note},
                )

    def drop_current(self) -> None:
        """A note that is in force again is no longer an earlier one."""
        self._db.execute(
            "DELETE FROM earlier_notes WHERE note = (SELECT note FROM paths WHERE id = path_id)"
        )

    def step_back(self, id_: int, current: str) -> str | None:
        """The latest earlier note. ``current`` goes last, so that each undo reaches another."""
        kept = earlier_notes_of(self._db, id_)
        others = [note for note in kept if bounded(note) != current]
        if others and current:
            whole = next((note for note in kept if bounded(note) == current), current)
            self._db.execute(
                "INSERT OR REPLACE INTO earlier_notes SELECT min(id) - 1, ?, ? FROM earlier_notes",
                (id_, whole),
            )
        return others[-1] if others else None

    def redact(self, redacted: Callable[[str], str]) -> None:
        for id_, note in self._db.execute("SELECT id, note FROM earlier_notes").fetchall():
            if (left := redacted(note)) != note:
                update = "UPDATE OR REPLACE earlier_notes SET note = ? WHERE id = ?"
                self._db.execute(update, (left, id_))
        self.drop_current()
