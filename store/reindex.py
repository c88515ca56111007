"""Bringing derived columns and the search index up to date, a few rows at a time.

When ``index.VERSION`` changes, both start again from the first row. The state ``derived_upto``
is the id that the columns have reached, and null once they have reached the end.
"""

import math
from sqlite3 import Connection

from ..support import paths
from . import derived_columns, metadata, search_index


def derived_upto(db: Connection) -> float:
    """The id up to which the derived columns follow today's rules."""
    if not search_index.is_current(db):
        return 0
    last = metadata.get_state(db, "derived_upto")
    return math.inf if last is None else int(last)


def has_old_columns(db: Connection) -> bool:
    done = derived_upto(db)
    return done < math.inf and metadata.newest_id(db) > done


def is_under_way(db: Connection) -> bool:
    return has_old_columns(db) or search_index.is_behind(db)


def has_edited_rows(db: Connection) -> bool:
    """Whether a row's columns disagree with its path, other than for want of a rebuild."""
    done = derived_upto(db)
    waiting = db.execute("SELECT path, key FROM paths WHERE id > ?", (done,)).fetchall()
    return any(paths.key(path) != key for path, key in waiting) or any(
        derived_columns.stale(db, upto=done)
    )


def step(db: Connection, most: int) -> None:
    """Bring the next ``most`` rows up to date: their columns, then the index made from those."""
    refresh_columns(db, most)
    search_index.catch_up(db, most)


def refresh_columns(db: Connection, most: int) -> None:
    """Recompute the derived columns of the next ``most`` rows."""
    if not has_old_columns(db):
        return
    if not search_index.is_current(db):
        search_index.reset(db)
    start = derived_upto(db)
    next_rows = "SELECT id FROM paths WHERE id > ? ORDER BY id LIMIT ?"
    [(end,)] = db.execute(f"SELECT max(id) FROM ({next_rows})", (start, most))
    # A key is a row's identity, so only a repair, which can merge two rows, may change it.
    columns = ", ".join(
        f"{name} = :{name}" for name in derived_columns.Derived._fields if name != "key"
    )
    for id_, values in list(derived_columns.stale(db, start, end)):
        db.execute(f"UPDATE paths SET {columns} WHERE id = :id", {**values._asdict(), "id": id_})
    metadata.set_state(db, "derived_upto", end if end < metadata.newest_id(db) else None)
