"""A database as hypxtmc/astrpathcompass leaves it, for the upgrade tests and the crash runs."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path


def create(file: Path, rows: Iterable[tuple[str, int, str]], later_columns: bool = True) -> None:
    """Each row is a path, its hits and its note."""
    later = ", size INTEGER DEFAULT 0, mtime REAL DEFAULT 0, changed INTEGER DEFAULT 0"
    with closing(sqlite3.connect(file)) as db, db:
        db.executescript(f"""
            PRAGMA journal_mode = WAL;
            CREATE TABLE records (
                id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, hit_count INTEGER,
                note TEXT, plugin_name TEXT DEFAULT 'devkit', role TEXT DEFAULT 'misc',
                keywords TEXT DEFAULT '', alive INTEGER DEFAULT 1,
                first_hit TEXT DEFAULT '2026-01-01T00:00:00+00:00',
                last_hit TEXT DEFAULT '2026-01-02T00:00:00.123456+00:00',
                updated_at TEXT DEFAULT '2026-01-02T00:00:00+00:00'{later * later_columns}
            );
            CREATE INDEX idx_records_alive ON records (alive);
            CREATE INDEX idx_records_role ON records (role);
            CREATE VIRTUAL TABLE records_fts
                USING fts5(record_id UNINDEXED, path, plugin_name, keywords, note);
            CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT);
            INSERT INTO meta VALUES ('schema_version', {1 + later_columns});
        """)
        db.executemany("INSERT INTO records (path, hit_count, note) VALUES (?, ?, ?)", rows)
        db.execute("INSERT INTO records_fts SELECT id, path, plugin_name, '', note FROM records")
