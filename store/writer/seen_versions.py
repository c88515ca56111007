"""Which version of a file each chat last saw, and whether that version is the chat's own."""

from collections.abc import Iterable
from sqlite3 import Connection

from ...support.records import Place, Sighting, Stat
from ..visible_rows import SIGHTING, id_in, to_sighting
from .rows import Rows

_OF_CHAT = "scope IN (SELECT id FROM scopes WHERE chat = :chat AND NOT members)"
_SET = f"UPDATE touches SET ({SIGHTING}) = (:size, :mtime, :ctime, :is_own)"


class Sightings:
    """Stores sightings on each chat's touch, so one lasts only while the chat sees the row."""

    def __init__(self, db: Connection, rows: Rows) -> None:
        self._db = db
        self._rows = rows

    def last(self, place: Place, chat: str) -> Sighting | None:
        id_ = self._rows.find(place)
        return None if id_ is None else of_chat(self._db, chat, [id_]).get(id_)

    def see(self, place: Place, chat: str, stat: Stat | None, is_own: bool) -> None:
        """Record that ``chat`` saw the file as in ``stat``. Other versions become no chat's own."""
        if stat is None or stat.size is None or stat.mtime is None:
            return
        seen = Sighting(stat.size, stat.mtime, stat.ctime, is_own)
        self._db.execute(
            "UPDATE touches SET is_own = 0 WHERE path_id = :id AND is_own"
            " AND (seen_size != :size OR seen_mtime != :mtime OR seen_ctime != :ctime)",
            {**seen._asdict(), "id": self._rows.find(place)},
        )
        self.keep(place, chat, seen)

    def keep(self, place: Place, chat: str, seen: Sighting) -> None:
        values = {**seen._asdict(), "id": self._rows.find(place), "chat": chat}
        self._db.execute(f"{_SET} WHERE path_id = :id AND {_OF_CHAT}", values)

    def merge(self, id_: int, chat: str, seen: Sighting) -> None:
        """Take in a sighting from an export, unless the chat has one here."""
        values = {**seen._asdict(), "id": id_, "chat": chat}
        self._db.execute(f"{_SET} WHERE path_id = :id AND {_OF_CHAT} AND seen_size IS NULL", values)

    def carry(self, place: Place, was: Stat | None, now: Stat | None) -> None:
        """Let the chats that had seen a file as it ``was`` keep it through a move of our own."""
        if was and now:
            self._db.execute(
                "UPDATE touches SET seen_mtime = ?, seen_ctime = ? WHERE path_id = ?"
                " AND seen_mtime = ? AND seen_ctime = ?",
                (now.mtime, now.ctime, self._rows.find(place), was.mtime, was.ctime),
            )

    def accept_copy(self, id_: int) -> None:
        """Stop comparing the file's ctime, which it lost by being copied along with AstrBot."""
        self._db.execute("UPDATE touches SET seen_ctime = NULL WHERE path_id = ?", (id_,))


def of_chat(db: Connection, chat: str, ids: Iterable[int]) -> dict[int, Sighting | None]:
    """What the chat last saw of each row that it has touched; None if it never saw the file."""
    found = db.execute(
        f"SELECT path_id, {SIGHTING} FROM touches WHERE {id_in(ids, 'path_id')} AND {_OF_CHAT}",
        {"chat": chat},
    )
    return {id_: to_sighting(*columns) for id_, *columns in found}
