"""Making and dropping sets of words, each with its index entries. None outlasts its last row."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from sqlite3 import Connection

from ...support import limits
from ...support.language.fingerprints import BYTES
from ...support.records import Said
from .. import bulk, metadata
from ..said import BLOCK_SETS, chat_check, checksum
from ..visible_rows import id_in

Key = tuple[bytes, bytes, str, bool | None]
_STARTS = ",".join(f"({1 + BYTES * n})" for n in range(limits.SAID_WORDS))
# The start of a SELECT of each set's entries, with a place for more columns.
_ENTRIES = (
    f"SELECT id / {BLOCK_SETS}, substr(CAST(telling || lesser AS BLOB), column1, {BYTES}), id{{}}"
    f" FROM word_sets CROSS JOIN (VALUES {_STARTS})"
    " WHERE column1 < length(telling) + length(lesser)"
)


def key(said: Said) -> Key:
    """Turns with the same words, by the same sort of speaker in one chat, share a set."""
    return said.telling, said.lesser, said.chat, said.by_member


def find(db: Connection, turns: Sequence[Said]) -> dict[Key, int]:
    """The ids of the sets that those turns have, and perhaps of a few others."""
    found = db.execute(
        "SELECT telling, lesser, chat, by_member, id FROM word_sets"
        f" WHERE {id_in(map(checksum, turns), 'checksum')}"
    )
    return {row[:4]: row[4] for row in found}


def find_or_make(db: Connection, turns: Sequence[Said]) -> dict[Key, int]:
    ids = find(db, turns)
    new = {key(said): said for said in turns if key(said) not in ids}
    if not new:
        return ids
    for salt in dict.fromkeys(said.salt for said in new.values()):
        db.execute("INSERT OR IGNORE INTO salts (salt) VALUES (?)", (salt,))
    salts = dict(db.execute("SELECT salt, id FROM salts"))
    sets, by_chat = [], defaultdict(list)
    for id_, (its_key, said) in enumerate(new.items(), metadata.newest_id(db, "word_sets") + 1):
        ids[its_key] = id_
        by_chat[said.chat].append(id_)
        sets.append((*its_key, id_, salts[said.salt], checksum(said)))
    bulk.insert(db, "word_sets (telling, lesser, chat, by_member, id, salt, checksum)", sets)
    entries = f"INSERT OR IGNORE INTO word_index {_ENTRIES.format(', ?')}"
    for chat, of_chat in by_chat.items():
        db.execute(f"{entries} AND {id_in(of_chat, 'id')}", (chat_check(chat),))
    return ids


def unlink(db: Connection, ids: Collection[int]) -> None:
    """Take the words from rows that are about to be deleted."""
    found = db.execute(f"SELECT DISTINCT word_set FROM said WHERE {id_in(ids, 'path_id')}")
    sets = [id_ for (id_,) in found]
    db.execute(f"DELETE FROM said WHERE {id_in(ids, 'path_id')}")
    drop_unused(db, sets)


def drop_unused(db: Connection, sets: Collection[int]) -> None:
    unused = f"{id_in(sets, 'id')} AND NOT EXISTS (SELECT 1 FROM said WHERE word_set = id)"
    entries = db.execute(f"{_ENTRIES.format('')} AND {unused}").fetchall()
    # Not in one statement, for which an older SQLite would read the whole block.
    db.executemany(
        "DELETE FROM word_index WHERE block = ? AND fingerprint = ? AND word_set = ?", entries
    )
    db.execute(f"DELETE FROM word_sets WHERE {unused}")
