"""The tables, and the numbered steps that lead to them. docs/storage.md describes each column."""

from __future__ import annotations

import json
from sqlite3 import Connection
from typing import Any, Literal

from ..errors import DamageError, StorageError

APPLICATION_ID = 0x50434D50  # "PCMP"

# Append only: step n takes user_version from n - 1 to n.
MIGRATIONS = (
    (
        "paths, chats and state",
        """
        CREATE TABLE paths (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL,
            sandbox TEXT NOT NULL,
            role TEXT NOT NULL,
            plugin_name TEXT NOT NULL,
            hit_count INTEGER NOT NULL,
            first_hit INTEGER NOT NULL,
            last_hit INTEGER NOT NULL,
            heat REAL NOT NULL,
            alive INTEGER NOT NULL,
            changed INTEGER NOT NULL,
            is_dir INTEGER NOT NULL,
            size INTEGER,
            mtime REAL,
            pinned INTEGER NOT NULL DEFAULT 0,
            note TEXT NOT NULL DEFAULT '',
            key TEXT NOT NULL,
            folded_path TEXT NOT NULL,
            folded_name TEXT NOT NULL,
            folded_stem TEXT NOT NULL,
            folded_note TEXT NOT NULL DEFAULT ''
        );
        CREATE UNIQUE INDEX paths_by_key ON paths (key, sandbox);
        CREATE INDEX paths_by_heat ON paths (alive, heat);
        CREATE INDEX paths_pinned ON paths (id) WHERE pinned;
        CREATE TABLE scopes (
            id INTEGER PRIMARY KEY,
            chat TEXT NOT NULL,
            members INTEGER NOT NULL,
            UNIQUE (chat, members)
        );
        CREATE TABLE touches (
            path_id INTEGER NOT NULL,
            scope INTEGER NOT NULL,
            hit_count INTEGER NOT NULL,
            first_hit INTEGER NOT NULL,
            last_hit INTEGER NOT NULL,
            heat REAL NOT NULL,
            PRIMARY KEY (path_id, scope)
        ) WITHOUT ROWID;
        CREATE INDEX touches_by_heat ON touches (scope, heat);
        CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
        CREATE TABLE migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL)
        """,
    ),
)
VERSION = len(MIGRATIONS)


def version(db: Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def is_ours(db: Connection) -> bool:
    marked = db.execute("PRAGMA application_id").fetchone()[0] == APPLICATION_ID
    return marked and all(has_table(db, name) for name in ("paths", "scopes", "touches", "state"))


def is_current(db: Connection) -> bool:
    found = version(db)
    if found > VERSION:
        raise StorageError("newer_database", found=found, known=VERSION)
    return found == VERSION


def in_wal(db: Connection) -> bool:
    return bool(db.execute("PRAGMA journal_mode").fetchone()[0] == "wal")


def check(db: Connection, pragma: Literal["integrity_check", "quick_check"]) -> None:
    verdict = db.execute(f"PRAGMA {pragma}(1)").fetchone()[0]
    if verdict != "ok" or not is_ours(db):
        raise DamageError("damaged", cause=" ".join(verdict.split()))


def has_table(db: Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", (name,)).fetchone() is not None


def migrate(db: Connection) -> None:
    """Run the steps that are due, inside the caller's transaction."""
    done = version(db)
    for number, (name, script) in enumerate(MIGRATIONS[done:], done + 1):
        for statement in script.split(";"):  # executescript would commit
            db.execute(statement)
        db.execute("INSERT INTO migrations VALUES (?, ?)", (number, name))
        db.execute(f"PRAGMA user_version = {number}")
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


def get_state(db: Connection, key: str) -> Any:
    row = db.execute("SELECT value FROM state WHERE key = ?", (key,)).fetchone()
    return json.loads(row[0]) if row else None


def set_state(db: Connection, key: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", (key, json.dumps(value)))
