"""Notes in the database: its mirror of the cheat sheet, and each row's earlier notes."""

from collections.abc import Callable, Iterable, Mapping
from sqlite3 import Connection

from ...formats.cheat_sheet import bounded, one_line
from ...support.language.case_folding import fold
from ...support.records import Place
from .. import metadata
from ..visible_rows import earlier_notes_of


class EarlierNotes:
    """Keeps the notes that were replaced or removed. The newest is the first to come back."""

    def __init__(self, db: Connection) -> None:
        self._db = db

    def keep(self, id_: int, notes: Iterable[str]) -> None:
        """Keep each of ``notes`` unless it is the row's present note or is kept already."""
        for note in filter(None, map(one_line, notes)):
            if note not in map(bounded, earlier_notes_of(self._db, id_)):
                self._db.execute(
                    "INSERT OR IGNORE INTO earlier_notes (path_id, note)"
                    " SELECT id, :note FROM paths WHERE id = :id AND note != :note",
                    {"id": id_, "note": note},
                )

    def drop_current(self) -> None:
        """Drop the earlier notes that have become their row's present note again."""
        self._db.execute(
            "DELETE FROM earlier_notes WHERE note = (SELECT note FROM paths WHERE id = path_id)"
        )

    def step_back(self, id_: int, current: str) -> str | None:
        """Return the latest earlier note, and put ``current`` at the back of the line."""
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


class Pins:
    """Keeps the database in step with the cheat sheet, which is the home of notes and pins."""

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
        """Queue a change for the cheat sheet, which no transaction can cover."""
        insert = "INSERT INTO sheet_queue VALUES (NULL, ?, ?, ?, ?, ?)"
        self._db.execute(insert, (*place, note, moved_to, spelled))
        mark_stale(self._db)

    def dequeue_notes(self, upto: int) -> bool:
        """Drop the queued changes up to that id, and return whether none is left."""
        self._db.execute("DELETE FROM sheet_queue WHERE id <= ?", (upto,))
        return self._db.execute("SELECT 1 FROM sheet_queue").fetchone() is None


def mark_stale(db: Connection) -> None:
    """Make the next operation compare the cheat sheet with the database's mirror of it."""
    metadata.set_state(db, "sheet_stamp", "stale")
