"""Reading what was said: sets of fingerprints, and the rows that each was said of."""

import json
import zlib
from collections.abc import Iterable
from sqlite3 import Connection
from typing import NamedTuple

from ..support.records import READ, RECEIVED, SENT, WRITTEN, Record, Said, Sight
from .visible_rows import Selection, with_chats

# The bits of ``said.actions``. The last spares a search the reading of each row.
BITS = {READ: 1, WRITTEN: 2, RECEIVED: 4, SENT: 8}
IS_SCRIPT = 16


class Link(NamedTuple):
    """A row of ``said``: the turns with that set of words did ``actions`` to that row."""

    word_set: int
    path_id: int
    at: int
    actions: int
    generation: int

    def did(self, action: str) -> bool:
        return bool(self.actions & BITS[action])

    @property
    def is_script(self) -> bool:
        return bool(self.actions & IS_SCRIPT)


class WordSet(NamedTuple):
    salt: bytes
    telling: bytes
    lesser: bytes
    chat: str
    by_member: bool | None


_SET = "salts.salt, telling, lesser, chat, by_member"
_SETS = "word_sets w JOIN salts ON salts.id = w.salt"
LINK = ", ".join(Link._fields)


def chat_check(chat: str) -> int:
    """One byte by which a group's search passes over most other chats' sets unread."""
    return zlib.crc32(chat.encode("utf-8", "replace")) % 128


def salts(db: Connection) -> list[bytes]:
    """The salt for new words, and then those that imports have brought."""
    return [salt for (salt,) in db.execute("SELECT salt FROM salts ORDER BY id")]


def known(db: Connection, fingerprints: Iterable[int]) -> set[int]:
    """Those that are in any set, whoever may know of it."""
    if not (listed := "),(".join(map(str, fingerprints))):
        return set()
    found = db.execute(
        f"SELECT column1 FROM (VALUES ({listed}))"
        " WHERE EXISTS (SELECT 1 FROM word_index WHERE fingerprint = column1)"
    )
    return {fingerprint for (fingerprint,) in found}


def sets_having(rows: Selection, fingerprint: int, most: int) -> list[int]:
    """The newest sets that have the fingerprint, of those that the viewer may know of."""
    source, where = "word_index", f"fingerprint = {fingerprint}"
    if not rows.viewer.sees_all:
        source += " CROSS JOIN word_sets ON id = word_set"
        where += f" AND chat_check = {chat_check(rows.viewer.chat)}"
        where += f" AND chat != '' AND chat = {rows.bind(rows.viewer.chat)}"
    if rows.viewer.sight is Sight.MEMBER:
        where += " AND by_member"
    newest = f"SELECT word_set FROM {source} WHERE {where} ORDER BY word_set DESC LIMIT {most}"
    [(listed,)] = rows.db.execute(f"SELECT group_concat(word_set) FROM ({newest})", rows.values)
    ids: list[int] = json.loads(f"[{listed or ''}]")
    return ids


def links(db: Connection, word_set: int, most: int) -> list[Link]:
    """A set's links to its newest rows, whoever may see those."""
    newest = f"SELECT {LINK} FROM said WHERE word_set = ? ORDER BY path_id DESC LIMIT ?"
    return list(map(Link._make, db.execute(newest, (word_set, most))))


def word_set(db: Connection, id_: int) -> WordSet:
    return WordSet._make(db.execute(f"SELECT {_SET} FROM {_SETS} WHERE w.id = {id_}").fetchone())


def whole(db: Connection, record: Record) -> Record:
    """``record`` with all that an export, the trash or a move has to carry."""
    found = db.execute(
        f"SELECT {_SET}, at, actions, generation FROM {_SETS} JOIN said ON word_set = w.id"
        " WHERE path_id = ? ORDER BY at, chat, telling, lesser",
        (record.id,),
    )
    said = (
        Said(salt, telling, lesser, chat, _flag(by_member), at, _names(actions), generation)
        for salt, telling, lesser, chat, by_member, at, actions, generation in found
    )
    return with_chats(db, record)._replace(said=tuple(said))


def _flag(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def _names(actions: int) -> tuple[str, ...]:
    return tuple(action for action, bit in BITS.items() if actions & bit)
