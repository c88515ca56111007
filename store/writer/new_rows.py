"""Storing an import's new rows in bulk. What needs no database is worked out beforehand."""

from collections.abc import Collection, Sequence
from sqlite3 import Connection
from typing import NamedTuple

from ...support import limits
from ...support.records import Event, Record
from .. import bulk, derived_columns, heat, journal, search_index
from .. import said as tables
from ..visible_rows import SIGHTING
from . import word_sets
from .rows import Rows

_USE = "hit_count, first_hit, last_hit, last_write, last_received, heat"
_STATE = "path sandbox plugin_name alive changed is_dir size mtime moved_from sent_as".split()
_PATHS = f"paths (id, {_USE}, {', '.join(_STATE)}, spellings, {derived_columns.COLUMNS})"
_TOUCHES = f"touches (path_id, scope, {_USE}, {SIGHTING})"
_NOT_SEEN = (None, None, None, False)


class NewRow(NamedTuple):
    """A record that is ready to be stored. Unless it ``is_whole``, it has to be merged as well."""

    record: Record
    identity: tuple[str, str]
    columns: tuple[object, ...]
    texts: search_index.Texts
    is_whole: bool

    @classmethod
    def of(cls, record: Record) -> "NewRow":
        spellings = "\n".join([*dict.fromkeys(record.spellings)][: limits.SPELLINGS])
        derived = derived_columns.derive(record.path, "", record.sent_as, spellings)
        state = [getattr(record, name) for name in _STATE]
        columns = (*heat.use_of(record), *state, spellings, *derived)
        texts = search_index.texts_of(record.path, record.sent_as, spellings, derived)
        return cls(record, (derived.key, record.sandbox), columns, texts, _is_tidy(record))


def _is_tidy(record: Record) -> bool:
    """Whether each of its parts becomes one row of a table, so that no rule of merging applies."""
    if record.note or record.earlier_notes or len(record.said) > limits.SAID_TURNS:
        return False
    scopes = {tally[:2] for tally in record.chats if not (tally.members and tally.seen)}
    entries = {(journal.slot_of(it), it.action, _scope_of(it, scopes)) for it in record.journal}
    sets = set(map(word_sets.key, record.said))
    parts = len(record.chats) + len(record.journal) + len(record.said)
    return len(scopes) + len(entries) + len(sets) == parts


def _scope_of(event: Event, scopes: Collection[tuple[str, bool]]) -> tuple[str, bool] | None:
    """An entry belongs to a chat only if that chat may see the row."""
    options = (event.chat, event.members), (event.chat, False)
    return next((scope for scope in options if scope in scopes), None)


class NewRows:
    """Gives the same tables as ``Hits.merge`` would, row by row, in a fraction of its time."""

    def __init__(self, db: Connection, rows: Rows, takes_words: bool) -> None:
        self._db, self._rows, self._takes_words = db, rows, takes_words

    def add(self, rows: Sequence[NewRow]) -> list[bool]:
        """Store the rows whose place has none yet, and return for each whether it was one."""
        taken = self._taken([row.identity[0] for row in rows])
        last = self._db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'paths'").fetchone()
        first_id = last[0] + 1 if last else 1
        new: dict[int, NewRow] = {}
        were_new = []
        for row in rows:
            were_new.append(row.identity not in taken)
            if were_new[-1]:
                taken.add(row.identity)
                new[first_id + len(new)] = row
        search_index.add_ahead(self._db, {id_: row.texts for id_, row in new.items()})
        bulk.insert(self._db, _PATHS, [(id_, *row.columns) for id_, row in new.items()])
        whole = {id_: row.record for id_, row in new.items() if row.is_whole}
        self._add_use(whole)
        if self._takes_words:
            self._add_words(whole)
        return were_new

    def _taken(self, keys: Sequence[str]) -> set[tuple[str, str]]:
        taken: set[tuple[str, str]] = set()
        for start in range(0, len(keys), bulk.MOST_VALUES):
            some = keys[start : start + bulk.MOST_VALUES]
            sql = f"SELECT key, sandbox FROM paths WHERE key IN ({','.join('?' * len(some))})"
            taken.update(self._db.execute(sql, some))
        return taken

    def _add_use(self, records: dict[int, Record]) -> None:
        touches, entries = [], []
        for id_, record in records.items():
            scopes = {tally[:2]: self._rows.scope(*tally[:2]) for tally in record.chats}
            for tally in record.chats:
                seen = tally.seen or _NOT_SEEN
                touches.append((id_, scopes[tally[:2]], *heat.use_of(tally), *seen))
            for event in record.journal:
                scope = _scope_of(event, scopes)
                key = (id_, journal.slot_of(event), event.action, scopes[scope] if scope else 0)
                entries.append((*key, event.at, event.times))
        bulk.insert(self._db, _TOUCHES, touches)
        bulk.insert(self._db, "journal", entries)

    def _add_words(self, records: dict[int, Record]) -> None:
        turns = [said for record in records.values() for said in record.said]
        ids = word_sets.find_or_make(self._db, turns)
        links = []
        for id_, record in records.items():
            for said in record.said:
                actions = tables.action_bits(said.actions, record.path)
                links.append((ids[word_sets.key(said)], id_, said.at, actions, said.generation))
        bulk.insert(self._db, f"said ({tables.LINK})", links)
