"""What a row says of its file: alive or not, changed or not, its size and its mtime."""

from collections.abc import Iterable
from sqlite3 import Connection

from ...support import paths
from ...support.records import Place, Record, Stat
from .rows import Rows


class Flags:
    """Stores in a row what the disk has said of its file."""

    def __init__(self, db: Connection, rows: Rows) -> None:
        self._db = db
        self._rows = rows

    def settle(self, id_: int, stat: Stat | None) -> None:
        """Take ``stat`` as the state in which the agent left the file."""
        if stat is None:
            return
        if stat.exists:
            self._db.execute(
                "UPDATE paths SET alive = 1, changed = 0, is_dir = ?, size = ?, mtime = ?"
                " WHERE id = ?",
                (stat.is_dir, stat.size, stat.mtime, id_),
            )
        else:
            self._db.execute("UPDATE paths SET alive = 0, changed = 0 WHERE id = ?", (id_,))

    def settle_at(self, place: Place, stat: Stat | None) -> None:
        if (id_ := self._rows.find(place)) is not None:
            self.settle(id_, stat)

    def restore(self, record: Record) -> None:
        """Put a row's state back to what ``record`` has."""
        self._db.execute(
            "UPDATE paths SET alive = :alive, changed = :changed, size = :size, mtime = :mtime"
            " WHERE id = :id",
            record._asdict(),
        )

    def bury(self, folder: str) -> None:
        """Mark as dead every row below a folder that is gone from the host."""
        key = paths.key(folder)
        self._db.execute(
            "UPDATE paths INDEXED BY paths_by_key SET alive = 0"
            " WHERE key > ? AND key < ? AND sandbox = '' AND alive",
            (f"{key}/", f"{key}0"),
        )

    def flag(self, changes: Iterable[tuple[Record, Record]]) -> None:
        """Store checked flags, except on rows that the agent has touched since they were read."""
        self._db.executemany(
            "UPDATE paths SET alive = ?, changed = ?"
            " WHERE id = ? AND alive = ? AND size IS ? AND mtime IS ?",
            [(new.alive, new.changed, r.id, r.alive, r.size, r.mtime) for r, new in changes],
        )
