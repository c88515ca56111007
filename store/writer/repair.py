"""Mending what a wrong clock or an edit by hand has left in the tables."""

from sqlite3 import Connection

from ...support.records import OPERATOR
from .. import derived_columns, heat, journal
from ..said import whole
from ..visible_rows import Selection
from .hits import Hits
from .notes import mark_stale
from .rows import Rows

_CLOCK_SLACK = 60  # seconds by which a hit may be ahead of the clock that judges it


class Repair:
    """Mends rows. Each method changes nothing in a sound database."""

    def __init__(self, db: Connection, rows: Rows, hits: Hits) -> None:
        self._db = db
        self._rows = rows
        self._hits = hits

    def clamp_times(self, now: float) -> None:
        """Bring back to ``now`` what was stored while the clock was ahead."""
        values = {"now": int(now), "ahead": int(now) + _CLOCK_SLACK, "heat": heat.of_hits(now)}
        for table in ("paths", "touches"):
            self._db.execute(
                f"UPDATE {table} SET first_hit = min(first_hit, :now), last_hit = :now,"
                " last_write = min(last_write, :now), last_received = min(last_received, :now),"
                " heat = :heat WHERE last_hit > :ahead",
                values,
            )
        self._db.execute("UPDATE said SET at = :now WHERE at > :ahead", values)
        journal.clamp(self._db, int(now), int(now) + _CLOCK_SLACK)

    def rederive(self) -> None:
        """Recompute what follows from each path. Call with the search index emptied."""
        stale = dict(derived_columns.stale(self._db))
        # Two edited rows may have swapped their keys, so all are freed first.
        freed = [(f"\0{id_}", id_) for id_ in stale]
        self._db.executemany("UPDATE paths SET key = ? WHERE id = ?", freed)
        rows = Selection(self._db, OPERATOR)
        for id_, columns in stale.items():
            [record] = rows.records(f"p.id = {id_}")
            if self._rows.find(record.place) is None:
                self._db.execute(
                    f"UPDATE paths SET ({derived_columns.COLUMNS}) = ({derived_columns.VALUES})"
                    " WHERE id = :id",
                    {**columns._asdict(), "id": id_},
                )
            else:  # it was given the path of another row
                kept = whole(self._db, record)._replace(chats=(), journal=())
                self._hits.merge(kept, add=True)
                self._rows.delete([record])
        if stale:
            mark_stale(self._db)
