"""The search index: two FTS5 tables, of trigrams and of terms.

Trigrams only propose rows; every proposal is checked against the text.

It covers the rows up to the id ``indexed_upto``, and searches scan whatever lies beyond. That
one number lets a rebuild go in steps, and lets an SQLite without trigrams share the file.
An index of another ``VERSION`` covers no row, and so is built anew.
"""

import math
import sqlite3
import sys
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from ..support import paths
from ..support.errors import DamageError
from . import bulk, index_tokens, metadata
from .derived_columns import COLUMNS, Derived

# The rules and tables that the index and the derived columns follow from. Their checksum is the
# index's version, so nobody has to remember to raise one. A test fails if a file is missing here.
SOURCES = (
    "store/derived_columns.py",
    "store/index_tokens.py",
    "store/search_index.py",
    "support/file_types.py",
    "support/language/case_folding.py",
    "support/language/hanzi.py",
    "support/language/hanzi.txt",
    "support/language/mangled_names.py",
    "support/language/numerals.py",
    "support/language/terms.py",
    "support/limits.py",
    "support/paths.py",
)
# Read on import, since later the files may be newer than the code that is running.
VERSION = zlib.crc32(b"".join((Path(__file__).parents[1] / name).read_bytes() for name in SOURCES))

# Trigrams cannot match one or two characters, so text is indexed again with gaps in it.
_GAP = "\x01"
# Names are indexed again in full-width letters, which folded text never holds. That tells a
# match in the name from one in a folder without the cost of FTS5 columns.
_WIDE = {code: code + 0xFEE0 for code in range(0x21, 0x7F)}
# More trigrams than this cost more to intersect than they save in checking.
_MOST_TRIGRAMS = 4
_CREATE = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS path_index USING fts5"
    "(text, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1')"
)
_CREATE_TERMS = (
    "CREATE VIRTUAL TABLE IF NOT EXISTS term_index USING fts5"
    "(text, content='', detail=none, columnsize=0, tokenize=ascii)"
)
_TABLES = ("path_index", "term_index")
_COUNT = "SELECT count(*) FROM path_index WHERE path_index MATCH ?"


class _Row(NamedTuple):
    id: int
    path: str
    sent_as: str
    spellings: str
    derived: Derived


class Texts(NamedTuple):
    """What each of the two tables is given for a row."""

    trigrams: str
    terms: str


def _rows(db: Connection, where: str) -> Iterator[_Row]:
    found = db.execute(f"SELECT id, path, sent_as, spellings, {COLUMNS} FROM paths WHERE {where}")
    return (_Row._make([*row[:4], Derived._make(row[4:])]) for row in found)


def _texts(db: Connection, where: str) -> dict[int, Texts]:
    return {row.id: texts_of(*row[1:]) for row in _rows(db, where)}


def has_fts5(db: Connection) -> bool:
    return bool(db.execute("SELECT sqlite_compileoption_used('ENABLE_FTS5')").fetchone()[0])


def is_available(db: Connection) -> bool:
    return sqlite3.sqlite_version_info >= (3, 34) and has_fts5(db)


def is_current(db: Connection) -> bool:
    """Whether the index was begun under today's rules."""
    return bool(metadata.get_state(db, "index_version") == VERSION)


def upto(db: Connection) -> int:
    """The id up to which rows are indexed."""
    if not is_current(db):
        return 0
    return int(metadata.get_state(db, "indexed_upto") or 0)


def is_behind(db: Connection) -> bool:
    return is_available(db) and metadata.newest_id(db) > upto(db)


def size(db: Connection) -> int:
    """How many rows are indexed. FTS5 keeps the number, where SQLite would have to count."""
    [(totals,)] = db.execute("SELECT block FROM term_index_data WHERE id = 1")
    rows = 0
    for byte in totals:  # its first varint
        rows = rows << 7 | byte & 0x7F
        if byte < 0x80:
            break
    return rows


def in_path(word: str) -> str:
    """An FTS5 expression that every row whose path holds the folded ``word`` satisfies."""
    if len(word) < 3:
        trigrams = [_GAP.join(word) if len(word) == 2 else _GAP + word + _GAP]
    else:
        step = max(3, math.ceil((len(word) - 3) / (_MOST_TRIGRAMS - 1)))
        trigrams = [word[at : at + 3] for at in range(0, len(word) - 3, step)] + [word[-3:]]
    return all_of('"' + trigram.replace('"', '""') + '"' for trigram in trigrams)


def in_name(word: str) -> str:
    """An FTS5 expression that every row whose name holds the folded ``word`` satisfies."""
    return in_path(word.translate(_WIDE))


def is_name(word: str) -> str:
    """An FTS5 expression for the rows whose name is ``word``, with or without an extension."""
    return all_of([in_name(f"/{word}"), any_of(in_name(f"/{word}{end}"[-3:]) for end in "./")])


def has_role(role: str) -> str:
    return in_path(_role_mark(role))


def all_of(expressions: Iterable[str]) -> str:
    return f"({' AND '.join(dict.fromkeys(expressions))})"


def any_of(expressions: Iterable[str]) -> str:
    return f"({' OR '.join(dict.fromkeys(expressions))})"


def catch_up(db: Connection, most: int) -> None:
    """Index up to ``most`` of the rows that are not indexed yet."""
    if not is_behind(db):
        return
    _extend(db, _texts(db, f"id > {upto(db)} ORDER BY id LIMIT {most}"))


def add_ahead(db: Connection, texts: Mapping[int, Texts]) -> None:
    """Index rows that are about to be inserted, unless older ones have to come first."""
    if texts and is_available(db) and not is_behind(db) and is_current(db):
        _extend(db, texts)


def _extend(db: Connection, texts: Mapping[int, Texts]) -> None:
    if not upto(db):
        reset(db)
        db.execute(_CREATE)
        db.execute(_CREATE_TERMS)
    _add(db, texts)
    metadata.set_state(db, "indexed_upto", max(texts))


def remove(db: Connection, ids: list[int]) -> None:
    """Take rows out of the index. Call before they go, since it must be told what it held."""
    last = upto(db)
    listed = ",".join(str(id_) for id_ in ids if id_ <= last)
    if listed and not is_available(db):
        reset(db)
    elif listed:
        texts = _texts(db, f"id IN ({listed}) ORDER BY id")
        for n, table in enumerate(_TABLES):
            rows = [("delete", id_, both[n]) for id_, both in texts.items()]
            bulk.insert(db, f"{table} ({table}, rowid, text)", rows)


@contextmanager
def updating(db: Connection, id_: int) -> Iterator[None]:
    """Keep the index true while the block changes the names of a row."""
    remove(db, [id_])
    yield
    if id_ <= upto(db):
        _add(db, _texts(db, f"id = {id_}"))


def _add(db: Connection, texts: Mapping[int, Texts]) -> None:
    for n, table in enumerate(_TABLES):
        bulk.insert(db, f"{table} (rowid, text)", [(id_, both[n]) for id_, both in texts.items()])


def unindexed(db: Connection, after: int) -> Iterator[tuple[int, list[str]]]:
    """The tokens that the rows beyond the index would have in it."""
    for row in _rows(db, f"id > {after}"):
        yield row.id, index_tokens.of_row(row.path, row.derived.role, row.sent_as, row.spellings)


def reset(db: Connection) -> None:
    """Empty the index, whatever state it is in."""
    for table in _TABLES:
        if metadata.has_table(db, f"{table}_data"):
            _empty(db, table)
    metadata.set_state(db, "indexed_upto", 0)
    if not is_current(db):  # then the derived columns are out of date too; see reindex.py
        metadata.set_state(db, "derived_upto", 0)
        metadata.set_state(db, "index_version", VERSION)


def _empty(db: Connection, table: str) -> None:
    """Empty an FTS5 table through its shadow tables, which works even where FTS5 cannot open it."""
    # Apple's SQLite guards those tables unless told not to. Before 3.26 there is no such guard.
    if sys.version_info >= (3, 12) and sqlite3.sqlite_version_info >= (3, 26):
        db.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, False)
    try:
        db.execute(f"DELETE FROM {table}_idx")
    except sqlite3.OperationalError as error:
        if "may not be modified" not in str(error):
            raise
        db.execute(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
        return
    db.execute(f"DELETE FROM {table}_data")
    # FTS5's two fixed records, as they are in an empty index: totals and structure.
    db.execute(f"INSERT INTO {table}_data VALUES (1, x''), (10, zeroblob(7))")


def compact(db: Connection) -> None:
    """Merge the index into one piece, which drops the last traces of removed rows."""
    if is_available(db) and upto(db):
        for table in _TABLES:
            db.execute(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    else:
        reset(db)


def verify(db: Connection) -> None:
    """Raise DamageError unless the index holds exactly the rows it should."""
    if is_available(db) and (last := upto(db)):
        rows = 0
        for id_, *_, row in _rows(db, f"id <= {last}"):
            path, name = in_path(row.folded_path or "/"), in_name(f"/{row.folded_name}/")
            _expect(db, id_, all_of([path, name, has_role(row.role)]), index_tokens.kind(row.role))
            rows += 1
        if db.execute(_COUNT, (in_name("/"),)).fetchone()[0] != rows:
            raise DamageError("damaged", cause="search index")


def spot_check(db: Connection) -> None:
    """Raise DamageError if the newest row is not found, as FTS5 reads some damage as empty."""
    newest = list(_rows(db, f"id <= {upto(db)} ORDER BY id DESC LIMIT 1"))
    for id_, path, *_, row in newest if is_available(db) else ():
        # Its name alone, since few rows share that and the lists are short.
        parts = paths.parts(path)
        term = index_tokens.whole_name(parts[-1]) if parts else index_tokens.kind(row.role)
        _expect(db, id_, in_name(f"/{row.folded_name}/"), term)


def _expect(db: Connection, id_: int, trigrams: str, term: str) -> None:
    for table, expression in zip(_TABLES, (trigrams, index_tokens.IN_NAME + term), strict=True):
        found = f"SELECT 1 FROM {table} WHERE {table} MATCH ? AND rowid = ?"
        if not db.execute(found, (expression, id_)).fetchall():
            raise DamageError("damaged", cause="search index")


def texts_of(path: str, sent_as: str, spellings: str, row: Derived) -> Texts:
    text = row.folded_path + f"/{row.folded_name}/".translate(_WIDE)
    if sent_as or spellings:
        text += f"{row.folded_spellings}/{row.folded_sent_as}"
        text += f"/{row.folded_sent_as}/".translate(_WIDE)
    terms = " ".join(index_tokens.of_row(path, row.role, sent_as, spellings))
    return Texts(f"{_role_mark(row.role)}{text}{_GAP}{_GAP.join(text)}{_GAP}", terms)


def _role_mark(role: str) -> str:
    """The trigram that marks a row's role. It is in capitals, which folded text never has."""
    return role.upper().ljust(3, "_")[:3]
