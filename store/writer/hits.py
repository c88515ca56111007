"""Counting the use of a path: its hits and heat, each chat's share of them, and its journal."""

from collections.abc import Mapping
from sqlite3 import Connection

from ...support import paths
from ...support.file_times import Window
from ...support.language.case_folding import is_through_link
from ...support.records import READ, RECEIVED, WRITTEN, Event, Hit, Record, Stat, Tally
from .. import derived_columns, heat, journal
from .aliases import Names
from .file_state import Flags
from .notes import EarlierNotes
from .rows import Rows
from .said import SaidWords
from .seen_versions import Sightings

# A row that is only known from a list has 0 for its times, which is no first hit.
_TIMES = (
    "first_hit = CASE WHEN first_hit = 0 OR :first BETWEEN 1 AND first_hit"
    " THEN :first ELSE first_hit END, last_hit = max(last_hit, :last),"
    " last_write = coalesce(max(last_write, :write), last_write, :write),"
    " last_received = coalesce(max(last_received, :received), last_received, :received)"
)
_ADD = f"{_TIMES}, hit_count = hit_count + :hits, heat = add_heat(heat, :heat)"
# Takes the larger of each, so that applying it twice changes nothing. An imported row may lack
# heat, so heat is left alone unless the other side knows of more or later hits.
_RAISE = (
    f"{_TIMES}, hit_count = max(hit_count, :hits),"
    " heat = CASE WHEN :hits > hit_count OR :last > last_hit THEN max(heat, :heat) ELSE heat END"
)
_STAMPED = {WRITTEN: "last_write", RECEIVED: "last_received"}
_Use = Mapping[str, float | None]  # the SQL parameters of _ADD and _RAISE


class Hits:
    """Adds hits to rows, and merges rows in."""

    def __init__(
        self,
        db: Connection,
        rows: Rows,
        flags: Flags,
        names: Names,
        sightings: Sightings,
        earlier_notes: EarlierNotes,
        said: SaidWords,
    ) -> None:
        self._db = db
        self._rows = rows
        self._flags = flags
        self._names = names
        self._sightings = sightings
        self._earlier_notes = earlier_notes
        self._said = said
        db.create_function("add_heat", 2, heat.add)

    def hit(self, hit: Hit, counted: bool = False) -> None:
        """Add a hit, and a row if need be. A hit that is ``counted`` goes only to the chat."""
        at = int(hit.at)
        use = {**_use(Tally("", False, 1, at, at)), "heat": heat.of_hits(hit.at)}
        id_ = self._rows.find(hit.place)
        if id_ is None:
            record = Record(*hit.place, plugin_name=hit.plugin_name, alive=bool(hit.place.sandbox))
            id_ = self._insert(record, use)
        elif not counted:
            self._db.execute(
                f"UPDATE paths SET {_ADD}, plugin_name = :plugin WHERE id = :id",
                {**use, "plugin": hit.plugin_name, "id": id_},
            )
        self._flags.settle(id_, hit.stat)
        if hit.chat:  # it counts for the chat, and for its members too if one made the call
            for members in {False, hit.by_member}:
                self._touch(id_, hit.chat, members, use, _ADD)
        if hit.spelled and is_through_link(hit.spelled, hit.place.path):
            self._names.add_spellings(hit.place, [paths.normalise(hit.spelled)])
        self.log(id_, hit)
        self._said.add(id_, hit)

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
        """Remove the read that was entered when a call began, before it was known what it did."""
        if (id_ := self._rows.find(hit.place)) is not None:
            journal.take_back_read(self._db, id_, _event(hit))

    def take_back_removal(self, row: Record, moved: Stat | None) -> None:
        """Mend the entry of a call that seemed to remove a file which the next has ``moved``."""
        if event := journal.take_back_removal(self._db, row.id, row.last_hit):
            mtime = moved.mtime if moved else None
            wrote = mtime and Window(event.at).has_begun_by(mtime)
            action = WRITTEN if wrote else READ
            self.log(
                row.id, Hit(row.place, event.at, None, event.chat, event.members, action=action)
            )

    def trim_journal(self, now: float) -> None:
        journal.trim(self._db, now)

    def merge(self, record: Record, add: bool = False) -> bool:
        """Merge in a row from elsewhere, and return whether it is new. ``add`` sums the hits."""
        rule = _ADD if add else _RAISE
        id_ = self._rows.find(record.place)
        new = id_ is None
        if id_ is None:
            id_ = self._insert(record, _use(record))
        else:
            self._db.execute(f"UPDATE paths SET {rule} WHERE id = :id", {**_use(record), "id": id_})
        if record.sent_as or record.last_received:
            record = self._merge_name(record)
        for tally in record.chats:
            self._touch(id_, tally.chat, tally.members, _use(tally), rule)
            if tally.seen:
                self._sightings.merge(id_, tally.chat, tally.seen)
        # Its note is an earlier one unless the cheat sheet, which may have another, takes it in.
        self._earlier_notes.keep(id_, [*record.earlier_notes, record.note])
        for event in record.journal:
            journal.write(self._db, id_, event, add)
        for said in record.said:
            self._said.merge(id_, record.path, said)
        if record.spellings:
            self._names.add_spellings(record.place, record.spellings)
        return new

    def _merge_name(self, record: Record) -> Record:
        """Keep the later of the two senders' names.

        If that is the stored one, ``record`` is returned without its chats' ``last_received``.
        """
        row = self._rows.record(record.place)
        assert row is not None
        if row.sent_as == record.sent_as or (record.last_received or 0) >= (row.last_received or 0):
            self._names.name_as_sent(record.place, record.sent_as)
            return record
        return record._replace(chats=tuple(t._replace(last_received=None) for t in record.chats))

    def _insert(self, record: Record, use: _Use) -> int:
        cursor = self._db.execute(
            "INSERT INTO paths (path, sandbox, plugin_name, hit_count, first_hit, last_hit, heat,"
            " last_write, last_received,"
            f" alive, changed, is_dir, size, mtime, moved_from, {derived_columns.COLUMNS})"
            " VALUES (:path, :sandbox, :plugin_name, :hits, :first, :last, :heat,"
            " :write, :received,"
            f" :alive, :changed, :is_dir, :size, :mtime, :moved_from, {derived_columns.VALUES})",
            {**record._asdict(), **use, **derived_columns.derive(record.path)._asdict()},
        )
        assert cursor.lastrowid is not None
        return cursor.lastrowid

    def _touch(self, id_: int, chat: str, members: bool, use: _Use, rule: str) -> None:
        values = {**use, "id": id_, "scope": self._rows.scope(chat, members)}
        update = f"UPDATE touches SET {rule} WHERE path_id = :id AND scope = :scope"
        if not self._db.execute(update, values).rowcount:
            insert = (
                "INSERT INTO touches"
                " (path_id, scope, hit_count, first_hit, last_hit, heat, last_write, last_received)"
                " VALUES (:id, :scope, :hits, :first, :last, :heat, :write, :received)"
            )
            self._db.execute(insert, values)


def _event(hit: Hit) -> Event:
    return Event(hit.action, round(hit.at, 3), 1, hit.chat, hit.by_member)


def _use(of: Record | Tally) -> _Use:
    return heat.use_of(of)._asdict()
