"""The names by which a row is found: its path's case, its sender's name and its spellings."""

import itertools
from collections.abc import Callable, Sequence
from sqlite3 import Connection

from ...support import limits, paths
from ...support.records import OPERATOR, Place, Record
from .. import derived_columns, search_index
from ..visible_rows import Selection
from .rows import Rows


class Names:
    """Changes a row's names, together with its derived columns and the search index."""

    def __init__(self, db: Connection, rows: Rows) -> None:
        self._db = db
        self._rows = rows

    def name_as_sent(self, place: Place, sent_as: str) -> None:
        """Store the latest sender's name for the file, and hide it from earlier senders' chats."""
        if (record := self._rows.record(place)) and record.sent_as != sent_as:
            unsent = "UPDATE touches SET last_received = NULL WHERE path_id = ?"
            self._db.execute(unsent, (record.id,))
            self._rewrite(record, record._replace(sent_as=sent_as))

    def name_as_copy(self, place: Place, original: Record) -> None:
        """Give a copy its original's sender's name, and count it as received in the same chats."""
        self.name_as_sent(place, original.sent_as)
        values = {"id": self._rows.find(place), "of": original.id, "at": original.last_received}
        self._db.execute("UPDATE paths SET last_received = :at WHERE id = :id", values)
        self._db.execute(
            "UPDATE touches SET last_received = (SELECT last_received FROM touches original"
            " WHERE original.path_id = :of AND original.scope = touches.scope) WHERE path_id = :id",
            values,
        )

    def add_spellings(self, place: Place, spellings: Sequence[str]) -> None:
        if record := self._rows.record(place):
            newest = tuple(dict.fromkeys([*spellings, *record.spellings]))[: limits.SPELLINGS]
            self._rewrite(record, record._replace(spellings=newest))

    def drop_spellings(self, place: Place, unwanted: Callable[[str], bool]) -> None:
        if record := self._rows.record(place):
            kept = tuple(itertools.filterfalse(unwanted, record.spellings))
            self._rewrite(record, record._replace(spellings=kept))

    def respell(self, place: Place) -> None:
        """Give a Windows row, and those below it, the case that ``place`` has."""
        for chunk in self._rows.chunks([place.path], sandbox=place.sandbox):
            for record in chunk:
                # The old prefix matches in any case, and the new one is written as it is.
                path = paths.rebase(record.path, place.path, place.path)
                self._rewrite(record, record._replace(path=path))

    def erase_mentions(self, prefixes: Sequence[str]) -> None:
        """Drop what other rows remember of paths under ``prefixes``."""
        rows = Selection(self._db, OPERATOR)
        for record in rows.records("p.moved_from != '' OR p.spellings != ''"):
            if any(paths.is_under_any(path, prefixes) for path in record.spellings):
                self.drop_spellings(record.place, lambda path: paths.is_under_any(path, prefixes))
            if paths.is_under_any(record.moved_from, prefixes):
                self._db.execute("UPDATE paths SET moved_from = '' WHERE id = ?", (record.id,))

    def _rewrite(self, old: Record, new: Record) -> None:
        if new == old:
            return
        spellings = "\n".join(new.spellings)
        columns = derived_columns.derive(new.path, new.note, new.sent_as, spellings)
        with search_index.updating(self._db, new.id):
            self._db.execute(
                f"UPDATE paths SET (path, sent_as, spellings, {derived_columns.COLUMNS})"
                f" = (:path, :sent_as, :spellings, {derived_columns.VALUES}) WHERE id = :id",
                {**new._asdict(), **columns._asdict(), "spellings": spellings},
            )
