"""Reading what was said: sets of fingerprints, and the rows that each was said of."""

import zlib
from collections.abc import Collection, Iterable
from sqlite3 import Connection
from typing import NamedTuple

from ..support import limits
from ..support.file_types import kind_of
from ..support.records import MENTIONED, PICKED, READ, RECEIVED, SENT, WRITTEN, Record, Said, Sight
from .metadata import newest_id
from .visible_rows import Selection, concatenated_ids, id_in, with_chats

# The bits of ``said.actions``. IS_SCRIPT spares a search the reading of each row.
BITS = {READ: 1, WRITTEN: 2, RECEIVED: 4, SENT: 8, MENTIONED: 16, PICKED: 64}
IS_SCRIPT = 32
# A token that keeps the words of a pick apart from the same words in a turn.
IS_A_PICK = "0mpick"
# ``word_index`` keeps so many sets together. Fingerprints are random, so in one order for all
# sets, each step of an import or a clean would rewrite the whole table.
BLOCK_SETS = 16_384


class CutWords(NamedTuple):
    """What is kept of a message, before its tokens become fingerprints."""

    telling: Collection[str]
    lesser: Collection[str]
    revises: bool  # it wants the last result again, but otherwise
    sets_a_task: bool

    def of_a_pick(self) -> "CutWords":
        """These words with the mark of a pick, for which the last may have to make room."""
        telling = [*self.telling][: limits.SAID_WORDS - 1]
        lesser = [*self.lesser][: limits.SAID_WORDS - 1 - len(telling)]
        return self._replace(telling=telling, lesser=[*lesser, IS_A_PICK])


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
    def is_slight(self) -> bool:
        """Whether the turn only read the file, or the words only stood beside it."""
        return not any(map(self.did, (WRITTEN, RECEIVED, SENT)))

    @property
    def is_script(self) -> bool:
        return bool(self.actions & IS_SCRIPT)


LINK = ", ".join(Link._fields)


def chat_check(chat: str) -> int:
    """One byte by which a group's search passes over most other chats' sets unread."""
    return zlib.crc32(chat.encode("utf-8", "replace")) % 128


def action_bits(actions: Iterable[str], path: str) -> int:
    bits = sum(BITS[action] for action in set(actions))
    return bits | IS_SCRIPT if kind_of(path) == "script" else bits


def checksum(said: Said) -> int:
    return zlib.crc32(said.telling + said.lesser)


def blocks(db: Connection) -> range:
    return range(newest_id(db, "word_sets") // BLOCK_SETS + 1)


def salts(db: Connection) -> list[bytes]:
    """The salt for new words, and then those that imports have brought."""
    return [salt for (salt,) in db.execute("SELECT salt FROM salts ORDER BY id")]


def known(db: Connection, blocks: range, fingerprints: Iterable[bytes]) -> set[bytes]:
    """Those that are in any set, whoever may know of it."""
    if not (listed := "),(".join(map(_literal, fingerprints))):
        return set()
    found = db.execute(
        f"SELECT column1 FROM (VALUES ({listed}))"
        f" WHERE EXISTS (SELECT 1 FROM word_index WHERE {id_in(blocks, 'block')}"
        " AND fingerprint = column1)"
    )
    return {fingerprint for (fingerprint,) in found}


def sets_having(rows: Selection, blocks: range, fingerprint: bytes, most: int) -> list[int]:
    """The newest sets that have the fingerprint, of those that the viewer may know of."""
    source = "word_index"
    where = f"{id_in(blocks, 'block')} AND fingerprint = {_literal(fingerprint)}"
    if not rows.viewer.sees_all:
        source += " CROSS JOIN word_sets ON id = word_set"
        where += f" AND chat_check = {chat_check(rows.viewer.chat)}"
        where += f" AND chat != '' AND chat = {rows.bind(rows.viewer.chat)}"
    if rows.viewer.sight is Sight.MEMBER:
        where += " AND by_member"
    order = "ORDER BY block DESC, word_set DESC"
    newest = f"SELECT word_set FROM {source} WHERE {where} {order} LIMIT {most}"
    listed = rows.db.execute(f"SELECT group_concat(word_set) FROM ({newest})", rows.values)
    return concatenated_ids(listed)


def links(db: Connection, word_set: int, most: int) -> list[Link]:
    """A set's links to its newest rows, whoever may see those."""
    newest = f"SELECT {LINK} FROM said WHERE word_set = ? ORDER BY path_id DESC LIMIT ?"
    return list(map(Link._make, db.execute(newest, (word_set, most))))


def made_beside(rows: Selection, id_: int) -> list[int]:
    """The rows, scripts aside, that the asking chat's turns with that row wrote, latest first."""
    found = rows.db.execute(
        "SELECT made.path_id FROM said used JOIN word_sets ON id = used.word_set"
        " JOIN said made ON made.word_set = id WHERE used.path_id = ? AND chat = ?"
        f" AND made.actions & {BITS[WRITTEN] | IS_SCRIPT} = {BITS[WRITTEN]}"
        " ORDER BY made.at DESC LIMIT 20",
        (id_, rows.viewer.chat),
    )
    return [id_ for (id_,) in found]


def chat_of(db: Connection, word_set: int) -> str:
    return str(db.execute(f"SELECT chat FROM word_sets WHERE id = {word_set}").fetchone()[0])


def of_rows(db: Connection, ids: Iterable[int]) -> list[Said]:
    """All that was said of those rows, oldest first, whoever may know of it."""
    found = db.execute(
        "SELECT salts.salt, telling, lesser, chat, by_member, at, actions, generation"
        " FROM said JOIN word_sets w ON w.id = word_set JOIN salts ON salts.id = w.salt"
        f" WHERE {id_in(ids, 'path_id')} ORDER BY at, chat, telling, lesser, by_member"
    )
    return [
        Said(salt, telling, lesser, chat, _flag(by_member), at, _names(actions), generation)
        for salt, telling, lesser, chat, by_member, at, actions, generation in found
    ]


def last_change(db: Connection, id_: int) -> int:
    """When the row's file was last written or received, in any chat; 0 if never."""
    times = db.execute("SELECT last_write, last_received FROM paths WHERE id = ?", (id_,))
    return max(filter(None, times.fetchone()), default=0)


def whole(db: Connection, record: Record) -> Record:
    """``record`` with all that an export, the trash or a move has to carry."""
    return with_chats(db, record)._replace(said=tuple(of_rows(db, [record.id])))


def _literal(fingerprint: bytes) -> str:
    return f"x'{fingerprint.hex()}'"


def _flag(value: int | None) -> bool | None:
    return None if value is None else bool(value)


def _names(actions: int) -> tuple[str, ...]:
    return tuple(action for action, bit in BITS.items() if actions & bit)
