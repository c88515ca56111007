"""Inserting many rows with few statements."""

import itertools
import sqlite3
from collections.abc import Sequence
from sqlite3 import Connection

# A longer statement costs more to compile than it saves. Before 3.32, SQLite takes no more.
MOST_VALUES = 8_000 if sqlite3.sqlite_version_info >= (3, 32) else 999


def insert(db: Connection, into: str, rows: Sequence[Sequence[object]]) -> None:
    """Unlike ``executemany``, this lets other threads run Python while SQLite works."""
    if not rows:
        return
    marks, most = f"({','.join('?' * len(rows[0]))})", MOST_VALUES // len(rows[0])
    for start in range(0, len(rows), most):
        some = rows[start : start + most]
        # With OR FAIL, SQLite keeps no copy of the pages by which to take back one statement.
        sql = f"INSERT OR FAIL INTO {into} VALUES {','.join([marks] * len(some))}"
        db.execute(sql, list(itertools.chain.from_iterable(some)))
