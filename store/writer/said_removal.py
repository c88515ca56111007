"""Removing what was said, so that no set outlasts the last row that it was said of."""

from collections.abc import Collection
from sqlite3 import Connection

from ...support.language import fingerprints
from ..visible_rows import id_in


def unlink(db: Connection, ids: Collection[int]) -> None:
    """Take the words from rows that are about to be deleted."""
    found = db.execute(f"SELECT DISTINCT word_set FROM said WHERE {id_in(ids, 'path_id')}")
    sets = [id_ for (id_,) in found]
    db.execute(f"DELETE FROM said WHERE {id_in(ids, 'path_id')}")
    drop_unused(db, sets)


def drop_unused(db: Connection, sets: Collection[int]) -> None:
    unused = db.execute(
        f"SELECT id, telling, lesser FROM word_sets WHERE {id_in(sets, 'id')}"
        " AND NOT EXISTS (SELECT 1 FROM said WHERE word_set = id)"
    ).fetchall()
    entries = sorted((it, id_) for id_, a, b in unused for it in fingerprints.unpacked(a + b))
    db.executemany("DELETE FROM word_index WHERE fingerprint = ? AND word_set = ?", entries)
    db.executemany("DELETE FROM word_sets WHERE id = ?", [row[:1] for row in unused])
