"""The changes that can be made inside one transaction that the store has opened."""

from sqlite3 import Connection

from ...support.records import Hit
from .. import metadata
from .aliases import Names
from .file_state import Flags
from .hits import Hits
from .moves import Moves
from .new_rows import NewRows
from .notes import EarlierNotes, Pins
from .repair import Repair
from .rows import Rows
from .said import Cut, SaidWords
from .seen_versions import Sightings


class Writer:
    """The changes that one transaction can make, grouped by subject. The connection is private."""

    def __init__(self, db: Connection, cut: Cut | None) -> None:
        self._db = db
        self.rows = Rows(db)
        self.flags = Flags(db, self.rows)
        self.names = Names(db, self.rows)
        self.earlier_notes = EarlierNotes(db)
        self.pins = Pins(db, self.earlier_notes)
        self.sightings = Sightings(db, self.rows)
        self.said = SaidWords(db, cut)
        self.hits = Hits(
            db, self.rows, self.flags, self.names, self.sightings, self.earlier_notes, self.said
        )
        self.new_rows = NewRows(db, self.rows, takes_words=cut is not None)
        self.moves = Moves(db, self.rows, self.hits, self.flags, self.pins)
        self.repair = Repair(db, self.rows, self.hits)

    def hit(self, hit: Hit, counted: bool = False) -> None:
        """Count one use of a path, and give it a row if it has none."""
        self.hits.hit(hit, counted)

    def set_state(self, key: str, value: object) -> None:
        metadata.set_state(self._db, key, value)
