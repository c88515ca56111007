"""Which format a database has, bringing it up to date, and its few named values."""

import json
from sqlite3 import Connection
from typing import Any, Literal

from ..support.errors import DamageError, StorageError
from . import migrations

APPLICATION_ID = 0x50434D50  # "PCMP"

# Append only: step n takes user_version from n - 1 to n.
MIGRATIONS = (
    migrations.paths_chats_and_state,
    migrations.writes_journal_and_aliases,
    migrations.sightings_notes_and_words,
)
VERSION = len(MIGRATIONS)


def version(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_ours(db: Connection) -> bool:
    marked = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    return marked and all(has_table(db, name) for name in ("paths", "scopes", "touches", "state"))


def has_our_mark(header: bytes) -> bool:
    """Whether a file that starts with ``header`` has our application id."""
    return header[68:72] == APPLICATION_ID.to_bytes(4, "big")


def is_current(db: Connection) -> bool:
    """Whether the database has today's format. A newer format is an error."""
    found = version(db)
    if found > VERSION:
        raise StorageError("newer_database", found=found, known=VERSION)
    return found == VERSION


def in_wal(db: Connection) -> bool:
    return bool(db.execute("PRAGMA journal_mode").fetchone()[0] == "wal")


def check(db: Connection, pragma: Literal["integrity_check", "quick_check"]) -> None:
    """Raise DamageError unless SQLite finds the file sound and it has our tables."""
    verdict = db.execute(f"PRAGMA {pragma}(1)").fetchone()[0]
    if verdict != "ok" or not is_ours(db):
        raise DamageError("damaged", cause=" ".join(verdict.split()))


def has_table(db: Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone() is not None


def newest_id(db: Connection, table: str = "paths") -> int:
    """The highest id of a row, or 0 if there is none."""
    return int(db.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0)


def migrate(db: Connection) -> None:
    """Run the steps that are due, inside the caller's transaction."""
    done = version(db)
    for number, step in enumerate(MIGRATIONS[done:], done + 1):
        step(db)
        db.execute("INSERT INTO migrations VALUES (?, ?)", (number, step.__name__))
        db.execute(f"PRAGMA user_version = {number}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def get_state(db: Connection, key: str) -> Any:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else None


def set_state(db: Connection, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))
