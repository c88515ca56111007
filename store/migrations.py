"""The steps from an empty file to today's tables. docs/formats.md describes each column.

A released step never changes. Each runs inside the caller's transaction, and its name is stored.
"""

import json
import sqlite3
from sqlite3 import Connection

from ..support.file_types import kind_of
from .derived_columns import name_words


def paths_chats_and_state(db: Connection) -> None:
    """Format 1: the rows, each chat's use of them, and named values."""
    run_script(
        db,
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
        CREATE TABLE migrations (version INTEGER PRIMARY KEY, name TEXT NOT NULL);
        """,
    )


def writes_journal_and_aliases(db: Connection) -> None:
    """Format 2: when files were written and received, their other names, and the journal."""
    db.create_function("name_words", 1, name_words)
    db.create_function("kind_of", 1, kind_of)
    run_script(
        db,
        """
        ALTER TABLE paths ADD COLUMN moved_from TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN last_write INTEGER;
        ALTER TABLE paths ADD COLUMN last_received INTEGER;
        ALTER TABLE paths ADD COLUMN sent_as TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN spellings TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN noted_as TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN folded_sent_as TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN folded_spellings TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN name_words TEXT NOT NULL DEFAULT '';
        ALTER TABLE paths ADD COLUMN kind TEXT NOT NULL DEFAULT '';
        UPDATE paths SET name_words = name_words(path), kind = kind_of(path);
        ALTER TABLE touches ADD COLUMN last_write INTEGER;
        ALTER TABLE touches ADD COLUMN last_received INTEGER;
        CREATE INDEX paths_by_time ON paths (last_hit, first_hit, last_write);
        CREATE INDEX paths_by_write ON paths (last_write) WHERE last_write IS NOT NULL;
        CREATE INDEX paths_by_receipt ON paths (last_received) WHERE last_received IS NOT NULL;
        CREATE INDEX paths_aliased ON paths (id) WHERE sent_as != '' OR spellings != '';
        CREATE INDEX paths_folders ON paths (id) WHERE is_dir;
        CREATE TABLE journal (
            path_id INTEGER NOT NULL,
            slot INTEGER NOT NULL,
            action TEXT NOT NULL,
            scope INTEGER NOT NULL,
            at REAL NOT NULL,
            times INTEGER NOT NULL,
            PRIMARY KEY (path_id, slot, action, scope)
        ) WITHOUT ROWID;
        CREATE INDEX journal_by_slot ON journal (slot);
        CREATE TABLE sheet_queue (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            path TEXT NOT NULL,
            sandbox TEXT NOT NULL,
            note TEXT NOT NULL,
            moved_to TEXT NOT NULL,
            spelled TEXT NOT NULL
        );
        DELETE FROM scopes WHERE id NOT IN (SELECT scope FROM touches);
        """,
    )
    for (saved,) in db.execute("SELECT value FROM state WHERE key = 'unsaved_notes'").fetchall():
        notes = (json.loads(saved) or {}).items()
        db.executemany("INSERT INTO sheet_queue VALUES (NULL, ?, '', ?, '', '')", notes)
    db.execute("DELETE FROM state WHERE key = 'unsaved_notes'")


def sightings_notes_and_words(db: Connection) -> None:
    """Format 3: what each chat last saw of a file, replaced notes, and what was said.

    A chat has seen a file as its row describes it if no other chat has used it, or if it was there
    and unchanged at the chat's last use. No file is a chat's own yet: format 2 credited a chat with
    files that others had saved, and with sends that went elsewhere.
    """
    run_script(
        db,
        """
        ALTER TABLE touches ADD COLUMN seen_size INTEGER;
        ALTER TABLE touches ADD COLUMN seen_mtime REAL;
        ALTER TABLE touches ADD COLUMN seen_ctime REAL;
        ALTER TABLE touches ADD COLUMN is_own INTEGER NOT NULL DEFAULT 0;
        UPDATE touches SET (seen_size, seen_mtime) = (
            SELECT p.size, p.mtime FROM paths p WHERE p.id = touches.path_id
            AND (p.hit_count = touches.hit_count OR p.mtime <= touches.last_hit AND moved_from = '')
        ) WHERE scope IN (SELECT id FROM scopes WHERE NOT members);
        CREATE TABLE earlier_notes (
            id INTEGER PRIMARY KEY,
            path_id INTEGER NOT NULL,
            note TEXT NOT NULL,
            UNIQUE (path_id, note)
        );
        CREATE TABLE salts (id INTEGER PRIMARY KEY, salt BLOB NOT NULL UNIQUE);
        CREATE TABLE word_sets (
            id INTEGER PRIMARY KEY,
            chat TEXT NOT NULL,
            by_member INTEGER,
            salt INTEGER NOT NULL,
            telling BLOB NOT NULL,
            lesser BLOB NOT NULL,
            checksum INTEGER NOT NULL
        );
        CREATE INDEX word_sets_by_checksum ON word_sets (checksum);
        CREATE TABLE word_index (
            block INTEGER NOT NULL,
            fingerprint BLOB NOT NULL,
            word_set INTEGER NOT NULL,
            chat_check INTEGER NOT NULL,
            PRIMARY KEY (block, fingerprint, word_set)
        ) WITHOUT ROWID;
        CREATE TABLE said (
            word_set INTEGER NOT NULL,
            path_id INTEGER NOT NULL,
            at INTEGER NOT NULL,
            actions INTEGER NOT NULL,
            generation INTEGER NOT NULL,
            PRIMARY KEY (word_set, path_id)
        ) WITHOUT ROWID;
        CREATE INDEX said_by_path ON said (path_id);
        """,
    )


def run_script(db: Connection, script: str) -> None:
    """Run statements that each end a line. Unlike ``executescript``, this does not commit."""
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            db.execute(statement)
            statement = ""
    db.execute(statement)
