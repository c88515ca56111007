"""The changes that can be made to rows, inside one transaction that the store has opened."""

from __future__ import annotations

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from sqlite3 import Connection

from .. import limits, paths
from ..folding import fold, is_through_link
from ..records import OPERATOR, RECEIVED, WRITTEN, Event, Hit, Place, Record, Stat, Tally
from . import derived, index, journal, ranking, schema
from .selection import Selection, record_at, with_chats

_CHUNK = 500
_CLOCK_SLACK = 60  # seconds by which a hit may be ahead of the clock that judges it
_TIMES = (
    "first_hit = min(first_hit, :first), last_hit = max(last_hit, :last),"
    " last_write = coalesce(max(last_write, :write), last_write, :write),"
    " last_received = coalesce(max(last_received, :received), last_received, :received)"
)
_ADD = f"{_TIMES}, hit_count = hit_count + :hits, heat = add_heat(heat, :heat)"
# Takes the larger of each, so that applying it twice changes nothing. Not every file has heat, so
# heat is left alone unless the other side knows of more or later hits.
_RAISE = (
    f"{_TIMES}, hit_count = max(hit_count, :hits),"
    " heat = CASE WHEN :hits > hit_count OR :last > last_hit THEN max(heat, :heat) ELSE heat END"
)
_STAMPED = {WRITTEN: "last_write", RECEIVED: "last_received"}
_Use = Mapping[str, float | None]  # the values of those rules


class Writer:
    """Changes rows, their chats and the search index together. ``PathStore.writing`` gives one."""

    def __init__(self, db: Connection) -> None:
        self._db = db
        self._scopes: dict[tuple[str, bool], int] = {}
        db.create_function("add_heat", 2, ranking.add_heat)

    def find(self, place: Place) -> int | None:
        """The id of the row, if there is one."""
        row = self._db.execute(
            "SELECT id FROM paths WHERE key = ? AND sandbox = ?",
            place.identity,
        ).fetchone()
        return row[0] if row else None

    def record(self, place: Place) -> Record | None:
        return record_at(self._db, place)

    def rows_at(self, place: Place, most: int) -> list[Record]:
        """Rows at or below ``place``, the living first."""
        rows = Selection(self._db, OPERATOR)
        rows.under([place.path])
        where = f"p.sandbox = {rows.bind(place.sandbox)}"
        return rows.records(where, f"ORDER BY p.alive DESC LIMIT {most}")

    def children(self, folder: str, most: float = math.inf) -> list[str]:
        """The entries of a folder on the host that are rows or hold some."""
        key, depth = paths.key(folder), len(paths.parts(folder))
        found: dict[str, None] = {}
        start = f"{key}/"
        while len(found) < most and (
            row := self._db.execute(
                "SELECT path, key FROM paths WHERE key > ? AND key < ? AND sandbox = ''"
                " ORDER BY key LIMIT 1",
                (start, f"{key}0"),
            ).fetchone()
        ):
            path, row_key = row
            child = paths.join(folder, paths.parts(path)[depth])
            found[child] = None
            # Past this row, or past all that lies in the same child.
            start = row_key if row_key == paths.key(child) else f"{paths.key(child)}/\U0010ffff"
        return list(found)

    def is_known_to_members(self, id_: int, chat: str) -> bool:
        touch = (
            "SELECT 1 FROM touches JOIN scopes ON scopes.id = scope"
            " WHERE path_id = ? AND chat = ? AND members"
        )
        return self._db.execute(touch, (id_, chat)).fetchone() is not None

    def hit(self, hit: Hit, counted: bool = False) -> None:
        """File or warm a path. If it is ``counted`` already, only the chat's tallies grow."""
        at = int(hit.at)
        use = {**_use(Tally("", False, 1, at, at)), "heat": ranking.heat(hit.at)}
        id_ = self.find(hit.place)
        if id_ is None:
            record = Record(*hit.place, plugin_name=hit.plugin_name, alive=bool(hit.place.sandbox))
            id_ = self._insert(record, use)
        elif not counted:
            self._db.execute(
                f"UPDATE paths SET {_ADD}, plugin_name = :plugin WHERE id = :id",
                {**use, "plugin": hit.plugin_name, "id": id_},
            )
        self.settle(id_, hit.stat)
        if hit.chat:
            for members in {False, hit.by_member}:
                self._touch(id_, hit.chat, members, use, _ADD)
        if hit.spelled and is_through_link(hit.spelled, hit.place.path):
            self._add_spellings(hit.place, [paths.normalise(hit.spelled)])
        self.log(id_, hit)

    def log(self, id_: int, hit: Hit) -> None:
        """Enter ``hit.action`` in the row's journal, without counting a hit."""
        if hit.action:
            journal.write(self._db, id_, _event(hit))
        if column := _STAMPED.get(hit.action):
            stamp = f"SET {column} = max(coalesce({column}, 0), :at)"
            values = {**_event(hit)._asdict(), "at": int(hit.at), "id": id_}
            self._db.execute(f"UPDATE paths {stamp} WHERE id = :id", values)
            self._db.execute(
                f"UPDATE touches {stamp} WHERE path_id = :id AND scope IN"
                " (SELECT id FROM scopes WHERE chat = :chat AND members IN (0, :members))",
                values,
            )

    def take_back_read(self, hit: Hit) -> None:
        """For a call that was entered as a read before its end could tell what it did."""
        if (id_ := self.find(hit.place)) is not None:
            journal.take_back_read(self._db, id_, _event(hit))

    def trim_journal(self, now: float) -> None:
        journal.trim(self._db, now)

    def name_as_sent(self, place: Place, sent_as: str) -> None:
        """A row has its last sender's name for it, which earlier senders' chats must not see."""
        if (record := self.record(place)) and record.sent_as != sent_as:
            unsent = "UPDATE touches SET last_received = NULL WHERE path_id = ?"
            self._db.execute(unsent, (record.id,))
            self._rename(record, sent_as, record.spellings)

    def _add_spellings(self, place: Place, spellings: Sequence[str]) -> None:
        if record := self.record(place):
            newest = tuple(dict.fromkeys([*spellings, *record.spellings]))[: limits.SPELLINGS]
            self._rename(record, record.sent_as, newest)

    def drop_spellings(self, place: Place, unwanted: Callable[[str], bool]) -> None:
        if record := self.record(place):
            kept = tuple(itertools.filterfalse(unwanted, record.spellings))
            self._rename(record, record.sent_as, kept)

    def _rename(self, record: Record, sent_as: str, spellings: tuple[str, ...]) -> None:
        if (sent_as, spellings) == (record.sent_as, record.spellings):
            return
        joined = "\n".join(spellings)
        columns = derived.derive(record.path, record.note, sent_as, joined)
        with index.updating(self._db, record.id):
            self._db.execute(
                f"UPDATE paths SET (sent_as, spellings, {derived.COLUMNS})"
                f" = (:sent_as, :spellings, {derived.VALUES}) WHERE id = :id",
                {**columns._asdict(), "sent_as": sent_as, "spellings": joined, "id": record.id},
            )

    def settle(self, id_: int, stat: Stat | None) -> None:
        """Take ``stat`` as the state in which the agent left the file."""
        if stat is None:
            return
        if stat.exists:
            self._db.execute(
                "UPDATE paths SET alive = 1, changed = 0, is_dir = ?, size = ?, mtime = ?"
                " WHERE id = ?",
                (stat.is_dir, stat.size, stat.mtime, id_),
            )
        else:
            self._db.execute("UPDATE paths SET alive = 0, changed = 0 WHERE id = ?", (id_,))

    def respell(self, place: Place) -> None:
        """A Windows path, and those below it, take the case that ``place`` has."""
        for chunk in self.chunks([place.path], sandbox=place.sandbox):
            for record in chunk:
                path = paths.rebase(record.path, place.path, place.path)
                columns = derived.derive(
                    path, record.note, record.sent_as, "\n".join(record.spellings)
                )
                with index.updating(self._db, record.id):
                    self._db.execute(
                        f"UPDATE paths SET (path, {derived.COLUMNS}) = (:path, {derived.VALUES})"
                        " WHERE id = :id",
                        {**columns._asdict(), "path": path, "id": record.id},
                    )

    def settle_at(self, place: Place, stat: Stat | None) -> None:
        if (id_ := self.find(place)) is not None:
            self.settle(id_, stat)

    def restore(self, record: Record) -> None:
        """Put a row's state back to what ``record`` has."""
        self._db.execute(
            "UPDATE paths SET alive = :alive, changed = :changed, size = :size, mtime = :mtime"
            " WHERE id = :id",
            record._asdict(),
        )

    def bury(self, folder: str) -> None:
        """A path is gone from the host, and with it everything below."""
        key = paths.key(folder)
        self._db.execute(
            "UPDATE paths INDEXED BY paths_by_key SET alive = 0"
            " WHERE key > ? AND key < ? AND sandbox = '' AND alive",
            (f"{key}/", f"{key}0"),
        )

    def merge(self, record: Record, add: bool = False) -> bool:
        """Take in a row from elsewhere; true if it is new. Hits add up only if ``add``."""
        rule = _ADD if add else _RAISE
        id_ = self.find(record.place)
        new = id_ is None
        if id_ is None:
            id_ = self._insert(record, _use(record))
        else:
            self._db.execute(f"UPDATE paths SET {rule} WHERE id = :id", {**_use(record), "id": id_})
        if record.sent_as or record.last_received:
            record = self._merge_name(record)
        for tally in record.chats:
            self._touch(id_, tally.chat, tally.members, _use(tally), rule)
        for event in record.journal:
            journal.write(self._db, id_, event, add)
        if record.spellings:
            self._add_spellings(record.place, record.spellings)
        return new

    def _merge_name(self, record: Record) -> Record:
        """``record``, with chats that know of no receipt if the row has a later sender's name."""
        row = self.record(record.place)
        assert row is not None
        if row.sent_as == record.sent_as or (record.last_received or 0) >= (row.last_received or 0):
            self.name_as_sent(record.place, record.sent_as)
            return record
        return record._replace(chats=tuple(t._replace(last_received=None) for t in record.chats))

    def flag(self, changes: Iterable[tuple[Record, Record]]) -> None:
        """Store checked flags, except on rows that the agent has touched since they were read."""
        self._db.executemany(
            "UPDATE paths SET alive = ?, changed = ?"
            " WHERE id = ? AND alive = ? AND size IS ? AND mtime IS ?",
            [(new.alive, new.changed, r.id, r.alive, r.size, r.mtime) for r, new in changes],
        )

    def move(
        self, old: Place, new: Place, refused: Callable[[str], bool], renamed: bool = False
    ) -> None:
        """Carry the rows at and below ``old``, and their notes, over to ``new``.

        Their chats stay behind, unless nothing moved but a folder above was ``renamed``.
        """
        for chunk in self.chunks([old.path], sandbox=old.sandbox):
            carried = []
            for record in chunk:
                path = paths.rebase(record.path, old.path, new.path)
                if refused(path):
                    continue
                carried.append(record)
                moved = with_chats(self._db, record)._replace(path=path)
                if renamed:
                    moved = moved.with_paths(lambda at: paths.mapped(at, [(old.path, new.path)]))
                else:
                    events = tuple(event._replace(chat="") for event in moved.journal)
                    moved = moved._replace(chats=(), journal=events, moved_from=record.path)
                self._carry(record, moved)
            self.delete(carried)

    def moved_to(self, place: Place) -> list[Record]:
        """The rows at or below ``place`` that came there by a move."""
        rows = Selection(self._db, OPERATOR)
        rows.under([place.path])
        return rows.records(f"p.sandbox = {rows.bind(place.sandbox)} AND p.moved_from != ''")

    def _carry(self, old: Record, new: Record) -> None:
        self.merge(new, add=True)
        id_ = self.find(new.place)
        assert id_ is not None
        if old.alive:
            self.restore(new._replace(id=id_))
        self._db.execute(
            "UPDATE paths SET moved_from = ?, pinned = max(pinned, ?) WHERE id = ?",
            (new.moved_from, old.pinned, id_),
        )
        if old.pinned:
            self.queue_note(old.place, moved_to=new.path)

    def chunks(
        self, prefixes: Sequence[str], sandbox: str | None = None, dead_only: bool = False
    ) -> Iterator[list[Record]]:
        """The rows under ``prefixes``, a few at a time. The caller may delete each chunk."""
        rows = Selection(self._db, OPERATOR)
        where = rows.under(prefixes) + (" AND NOT p.alive" if dead_only else "")
        if sandbox is not None:
            where += f" AND p.sandbox = {rows.bind(sandbox)}"
        # FTS5 writes a new segment whenever ids go backwards, so they are taken in order.
        self._db.execute("CREATE TEMP TABLE IF NOT EXISTS chosen (id INTEGER PRIMARY KEY)")
        self._db.execute("DELETE FROM chosen")
        self._db.execute(f"INSERT INTO chosen SELECT id FROM paths p WHERE {where}", rows.values)
        last = 0
        source = "chosen CROSS JOIN paths p USING (id)"
        while chunk := rows.records(f"chosen.id > {last}", f"ORDER BY id LIMIT {_CHUNK}", source):
            last = chunk[-1].id
            yield chunk

    def delete(self, records: Sequence[Record]) -> None:
        ids = [record.id for record in records]
        index.remove(self._db, ids)
        if any(record.pinned for record in records):
            self.set_state("sheet_stamp", "stale")  # the mirror no longer matches the sheet
        listed = ",".join(map(str, ids))
        self._db.execute(f"DELETE FROM touches WHERE path_id IN ({listed})")
        self._db.execute(f"DELETE FROM journal WHERE path_id IN ({listed})")
        self._db.execute(f"DELETE FROM paths WHERE id IN ({listed})")
        self._db.execute(
            "DELETE FROM scopes WHERE NOT EXISTS (SELECT 1 FROM touches WHERE scope = scopes.id)"
        )
        self._scopes.clear()

    def pin(self, notes: Mapping[Place, str], links: Mapping[Place, str] | None = None) -> None:
        """Make ``notes`` the only pins and notes there are. ``links`` spell some of their paths."""
        self._db.execute(
            "UPDATE paths SET pinned = 0, note = '', folded_note = '', noted_as = '' WHERE pinned"
        )
        self._db.executemany(
            "UPDATE paths SET pinned = 1, note = ?, folded_note = ?, noted_as = ?"
            " WHERE key = ? AND sandbox = ?",
            [
                (note, fold(note), (links or {}).get(at, ""), *at.identity)
                for at, note in notes.items()
            ],
        )

    def queue_note(
        self, place: Place, note: str = "", moved_to: str = "", spelled: str = ""
    ) -> None:
        """No transaction covers the cheat sheet, so its changes wait here until it has them."""
        insert = "INSERT INTO sheet_queue VALUES (NULL, ?, ?, ?, ?, ?)"
        self._db.execute(insert, (*place, note, moved_to, spelled))
        self.set_state("sheet_stamp", "stale")

    def dequeue_notes(self, upto: int) -> bool:
        """Drop the changes up to that id. True if none is left."""
        self._db.execute("DELETE FROM sheet_queue WHERE id <= ?", (upto,))
        return self._db.execute("SELECT 1 FROM sheet_queue").fetchone() is None

    def clamp_times(self, now: float) -> None:
        """Bring back to ``now`` what was stored while the clock was ahead."""
        values = {"now": int(now), "ahead": int(now) + _CLOCK_SLACK, "heat": ranking.heat(now)}
        for table in ("paths", "touches"):
            self._db.execute(
                f"UPDATE {table} SET first_hit = min(first_hit, :now), last_hit = :now,"
                " last_write = min(last_write, :now), last_received = min(last_received, :now),"
                " heat = :heat WHERE last_hit > :ahead",
                values,
            )
        journal.clamp(self._db, int(now), int(now) + _CLOCK_SLACK)

    def erase_mentions(self, prefixes: Sequence[str]) -> None:
        """Drop what other rows remember of paths under ``prefixes``."""
        rows = Selection(self._db, OPERATOR)
        for record in rows.records("p.moved_from != '' OR p.spellings != ''"):
            if any(paths.is_under_any(path, prefixes) for path in record.spellings):
                self.drop_spellings(record.place, lambda path: paths.is_under_any(path, prefixes))
            if paths.is_under_any(record.moved_from, prefixes):
                self._db.execute("UPDATE paths SET moved_from = '' WHERE id = ?", (record.id,))

    def rederive(self) -> None:
        """Recompute what follows from each path. Call with the search index emptied."""
        stale = dict(derived.stale(self._db))
        # Two edited rows may have swapped their keys, so all are freed first.
        freed = [(f"\0{id_}", id_) for id_ in stale]
        self._db.executemany("UPDATE paths SET key = ? WHERE id = ?", freed)
        rows = Selection(self._db, OPERATOR)
        for id_, columns in stale.items():
            [record] = rows.records(f"p.id = {id_}")
            if self.find(record.place) is None:
                self._db.execute(
                    f"UPDATE paths SET ({derived.COLUMNS}) = ({derived.VALUES}) WHERE id = :id",
                    {**columns._asdict(), "id": id_},
                )
            else:  # it was given the path of another row
                self.merge(record, add=True)
                self.delete([record])
        if stale:
            self.set_state("sheet_stamp", "stale")

    def set_state(self, key: str, value: object) -> None:
        schema.set_state(self._db, key, value)

    def _insert(self, record: Record, use: _Use) -> int:
        cursor = self._db.execute(
            "INSERT INTO paths (path, sandbox, plugin_name, hit_count, first_hit, last_hit, heat,"
            " last_write, last_received,"
            f" alive, changed, is_dir, size, mtime, moved_from, {derived.COLUMNS})"
            " VALUES (:path, :sandbox, :plugin_name, :hits, :first, :last, :heat,"
            " :write, :received,"
            f" :alive, :changed, :is_dir, :size, :mtime, :moved_from, {derived.VALUES})",
            {**record._asdict(), **use, **derived.derive(record.path)._asdict()},
        )
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def _touch(self, id_: int, chat: str, members: bool, use: _Use, rule: str) -> None:
        values = {**use, "id": id_, "scope": self._scope(chat, members)}
        update = f"UPDATE touches SET {rule} WHERE path_id = :id AND scope = :scope"
        if not self._db.execute(update, values).rowcount:
            insert = (
                "INSERT INTO touches"
                " VALUES (:id, :scope, :hits, :first, :last, :heat, :write, :received)"
            )
            self._db.execute(insert, values)

    def _scope(self, chat: str, members: bool) -> int:
        scope = (chat, members)
        if scope not in self._scopes:
            self._db.execute("INSERT OR IGNORE INTO scopes (chat, members) VALUES (?, ?)", scope)
            found = self._db.execute("SELECT id FROM scopes WHERE chat = ? AND members = ?", scope)
            self._scopes[scope] = found.fetchone()[0]
        return self._scopes[scope]


def _event(hit: Hit) -> Event:
    return Event(hit.action, round(hit.at, 3), 1, hit.chat, hit.by_member)


def _use(of: Record | Tally) -> _Use:
    heat = ranking.heat(of.last_hit, of.hit_count)
    if of.heat is not None:  # no file may make a row hotter than its hits allow
        heat = min(of.heat, ranking.heat(of.last_hit + 1, of.hit_count))
    return {
        "hits": of.hit_count,
        "first": of.first_hit,
        "last": of.last_hit,
        "heat": heat,
        "write": of.last_write,
        "received": of.last_received,
    }
