"""Storing what was said of a file, and handing it on to the file's later versions."""

import os
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cache
from sqlite3 import Connection

from ...support import limits, paths
from ...support.language import fingerprints
from ...support.language.versions import says_nothing
from ...support.records import PICKED, READ, RECEIVED, SENDS, SENT, WRITTEN, Hit, Record, Said
from .. import said as tables
from ..said import BITS, LINK, CutWords, Link
from . import forerunners, word_sets

Cut = Callable[[str, float], CutWords]  # of what was said at that time
_WITH_SETS = "said JOIN word_sets w ON w.id = word_set"
_SAME_SPEAKERS = "w.chat = :chat AND w.by_member IS :by_member"
_PROGRAM = re.compile(r"/s?bin/[^/]+$|\.exe$")
_SLOT = 900  # seconds in which "today" stays the same day in any time zone


class SaidWords:
    """Links rows to sets of fingerprints.

    Without ``cut`` it takes no words, neither new ones nor an export's.
    """

    def __init__(self, db: Connection, cut: Cut | None) -> None:
        self._db, self._cut = db, cut and cache(cut)  # a turn has many hits

    def add(self, id_: int, hit: Hit, is_from_history: bool = False) -> None:
        """Store ``hit.said`` as said of that row. A new file takes over its forerunners' words."""
        if self._cut is None or not hit.said:
            return
        words = self._cut(hit.said, hit.at // _SLOT * _SLOT)
        said = self._said(hit, words)._replace(by_member=None if is_from_history else hit.by_member)
        if said.actions == (READ,) and self._is_passed_through(id_, hit.place.path):
            return
        if is_from_history and any(self._find(said._replace(by_member=b)) for b in (False, True)):
            return  # it was heard at the time, and more is known of it
        if said.actions == (READ,) and self._has_just_come(id_, said):
            said = said._replace(actions=(RECEIVED,))
        is_first_write = hit.action == WRITTEN and not self._was_written(id_, said)
        word_set = self._word_set(said) if said.telling or said.lesser else None
        if word_set is not None:
            self._link(id_, hit.place.path, word_set, said)
        if is_first_write:
            earlier, others = forerunners.by_name(self._db, id_, hit.place.path, word_set, said.at)
            if words.revises:
                earlier += forerunners.just_made(self._db, hit.place.path, word_set, said)
            elif not words.sets_a_task and says_nothing(paths.name(hit.place.path)):
                others += forerunners.just_made(self._db, hit.place.path, word_set, said)
            self._take_over(id_, hit.place.path, said, earlier, others)

    def add_pick(self, rows: Sequence[Record], request: str, chat: str, at: float) -> None:
        """Let a request lead to the rows that were picked for it, in place of earlier picks."""
        words = self._cut and self._cut(request, at)
        if not (words and words.telling and rows):
            return
        hit = Hit(rows[0].place, at, chat=chat, action=PICKED)
        said = self._said(hit, words.of_a_pick())
        word_set = self._word_set(said)
        self._db.execute("DELETE FROM said WHERE word_set = ?", (word_set,))
        for row in rows:
            self._link(row.id, row.path, word_set, said)

    def add_copy(self, id_: int, hit: Hit, original: int) -> None:
        """Let the copy that ``hit`` has written take over the words of its original."""
        said = Said(b"", b"", b"", hit.chat, hit.by_member, int(hit.at), ())
        self._take_over(id_, hit.place.path, said, [original], [])

    def merge(self, id_: int, path: str, said: Said) -> None:
        """Merge in what an export or a move has carried. A repeat changes nothing."""
        if self._cut:
            self._link(id_, path, self._word_set(said), said)

    def salts(self) -> set[bytes]:
        return set(tables.salts(self._db))

    def of_rows(self, ids: Collection[int]) -> list[Said]:
        return tables.of_rows(self._db, ids)

    def erase(self, turns: Iterable[Said]) -> None:
        """Erase those turns' words from their other files, and from later versions."""
        for said in turns:
            if word_set := self._find(said):
                self._db.execute(
                    "DELETE FROM said WHERE word_set = ? AND (generation OR abs(at - ?) <= ?)",
                    (word_set, said.at, 60 * limits.TURN_MINUTES),
                )
                word_sets.drop_unused(self._db, [word_set])

    def erase_all(self) -> None:
        for table in ("said", "word_index", "word_sets"):
            self._db.execute(f"DELETE FROM {table}")

    def drop_salts(self) -> None:
        """Drop the salts that no set has."""
        self._db.execute("DELETE FROM salts WHERE id NOT IN (SELECT salt FROM word_sets)")

    def _said(self, hit: Hit, words: CutWords) -> Said:
        salt = next(iter(tables.salts(self._db)), None) or os.urandom(fingerprints.SALT_BYTES)
        telling, lesser = (
            fingerprints.packed(fingerprints.of_all(tokens, salt))
            for tokens in (words.telling, words.lesser)
        )
        action = SENT if hit.action in SENDS else hit.action
        actions = (action if action in BITS else READ,)
        return Said(salt, telling, lesser, hit.chat, hit.by_member, int(hit.at), actions)

    def _is_passed_through(self, id_: int, path: str) -> bool:
        """Whether it is a folder or a program, which any turn may name whatever it is about."""
        [(is_dir,)] = self._db.execute("SELECT is_dir FROM paths WHERE id = ?", (id_,))
        return bool(is_dir or _PROGRAM.search(paths.key(path)))

    def _find(self, said: Said) -> int | None:
        return word_sets.find(self._db, [said]).get(word_sets.key(said))

    def _word_set(self, said: Said) -> int:
        return word_sets.find_or_make(self._db, [said])[word_sets.key(said)]

    def _link(self, id_: int, path: str, word_set: int, said: Said) -> None:
        actions = tables.action_bits(said.actions, path)
        link = Link(word_set, id_, said.at, actions, said.generation)._asdict()
        updated = self._db.execute(
            "UPDATE said SET at = max(at, :at), actions = actions | :actions"
            " WHERE word_set = :word_set AND path_id = :path_id",
            link,
        )
        if not updated.rowcount:
            self._db.execute(f"INSERT INTO said ({LINK}) VALUES (?, ?, ?, ?, ?)", [*link.values()])
            self._trim(id_, said)

    def _trim(self, id_: int, said: Said) -> None:
        """Keep a row's first turn and its latest ones, and drop mere reads before the others.

        The bound is for each chat, and its members apart, so that nobody pushes out others' words.
        """
        links = self._links(id_, said)
        if len(links) > limits.SAID_TURNS:
            _, *later = sorted(links, key=lambda link: (link.is_slight, link.at, link.word_set))
            least = min(later, key=lambda link: not link.is_slight)
            self._db.execute("DELETE FROM said WHERE word_set = ? AND path_id = ?", least[:2])
            word_sets.drop_unused(self._db, [least.word_set])

    def _links(self, id_: int, said: Said) -> list[Link]:
        """The row's links from the same chat and the same sort of speaker."""
        found = self._db.execute(
            f"SELECT {LINK} FROM {_WITH_SETS} WHERE path_id = :id AND {_SAME_SPEAKERS}",
            {**said._asdict(), "id": id_},
        )
        return list(map(Link._make, found))

    def _was_written(self, id_: int, said: Said) -> bool:
        return any(link.did(WRITTEN) or link.generation for link in self._links(id_, said))

    def _take_over(
        self, id_: int, path: str, said: Said, earlier: list[int], others: list[int]
    ) -> None:
        """Link a new file to the words of its earlier versions, and of its other forerunners."""
        own = {link.word_set for link in self._links(id_, said)}
        for old in earlier + others:
            for link in self._links(old, said):
                if link.word_set in own or (link.is_slight and not link.generation):
                    continue
                # Of a part or a variant, the words say no more than they do of an input.
                action = WRITTEN if old in earlier and not link.is_slight else READ
                taken = said._replace(actions=(action,), generation=link.generation + 1)
                self._link(id_, path, link.word_set, taken)
                own.add(link.word_set)

    def _has_just_come(self, id_: int, said: Said) -> bool:
        """Whether the file was sent in a moment ago, and nothing has been said of it yet."""
        found = self._db.execute(
            "SELECT 1 FROM touches JOIN scopes ON id = scope WHERE path_id = ? AND chat = ?"
            " AND members = ? AND last_received BETWEEN ? AND ?",
            (id_, said.chat, said.by_member, said.at - 60 * limits.TURN_MINUTES, said.at),
        )
        return bool(found.fetchall()) and not self._links(id_, said)
