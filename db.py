"""The scorer, and PathStore: the one door to SQLite."""

from __future__ import annotations

import math
import os
import re
import sqlite3
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from sqlite3 import Connection
from typing import TYPE_CHECKING, Any

from .formats import export_lines
from .formats.bans import Bans
from .search import pipeline
from .search.filtered_index import FilteredIndex
from .store import journal, metadata, reindex, said, search_index, summaries, trusted_time
from .store.journal import Entry
from .store.visible_rows import Selection, to_record, with_chats
from .store.writer import seen_versions
from .support import error_causes, files, paths
from .support.disk_probe import Disk
from .support.errors import DamageError, StorageError
from .support.pacing import paced
from .support.records import (
    OPERATOR,
    Baseline,
    Counts,
    Mark,
    Matches,
    Place,
    Query,
    Record,
    SheetChange,
    Sight,
    Sighting,
    Viewer,
)

if TYPE_CHECKING:
    from .search.said.long_shots import Wanted
    from .store.writer import Writer

SOURCES = {"exact": 0.60, "shell": 0.45, "code": 0.35, "url": 0.20}
HIGHEST_SCORE = 0.96
_SYSTEM = re.compile(
    r"((/private)?/(etc|tmp|usr|bin|sbin|lib|var|run|opt|srv)"
    r"|[a-z]:/(windows|users/[^/]+/appdata/local/temp))/"
)


def score(path: str, source: str, astrbot_root: str | None = None) -> float:
    """How likely it is that someone will look for ``path`` again."""
    base = SOURCES[source]
    value = base + 0.03 * min(len(paths.parts(path)), 8) + (0.12 if paths.extension(path) else 0)
    at_home = astrbot_root and paths.parts(astrbot_root) and paths.is_under(path, astrbot_root)
    if _SYSTEM.match(paths.key(path) + "/") and not at_home:
        value -= 0.25
    if base < 0.30:
        value = min(value, base + 0.12)
    return round(min(max(value, 0.05), 1.0), 2)


_WRITE_PRAGMAS = {
    "secure_delete": "ON",  # a removed path must not linger in free pages
    "cache_size": -32_768,  # KiB
}
_WAIT = 5.0
_INDEX_STEP = 2_000
_CLEAN_STEP = 1_000


class PathStore:
    """The index in one file.

    Each use opens its own connection. So a file that was deleted or swapped is noticed at once,
    any thread may call, and at rest there is no WAL for a backup to miss.
    """

    def __init__(
        self, file: Path, clock: Callable[[], float] = time.time, remembers_words: bool = True
    ) -> None:
        self.file = file.absolute()
        self.remembers_words = remembers_words
        self.snapshot = self.file.with_name("snapshot.db")
        self.own_words = self.file.parent / "_ref" / "words.txt"
        self.journals = [Path(f"{self.file}{suffix}") for suffix in ("-wal", "-shm", "-journal")]
        self.clock = clock
        self.disk = Disk()
        self.bans = Bans(self.file.parent)
        # Once set, long work stops at its next step, and takes back the one under way.
        self.closing = threading.Event()
        # Set by a write or a search that finds more to index than it may do itself.
        self.behind = threading.Event()
        self._shared = threading.local()

    # Reading

    def search(self, viewer: Viewer, query: Query, with_tallies: bool = False) -> Matches:
        """The best ``query.limit`` rows. With ``with_tallies`` each has its chats' use too."""
        with self._searching(viewer, query) as index:
            db = index.rows.db
            if reindex.is_under_way(db):
                self.behind.set()
            found = pipeline.best(index, query, self.own_words)
            if with_tallies and viewer.sees_all:
                ranked = tuple(
                    row._replace(record=with_chats(db, row.record)) for row in found.ranked
                )
                records = [row.record for row in ranked[: query.limit]]
                return found._replace(records=records, ranked=ranked)
            return found

    def counts(self, viewer: Viewer, query: Query) -> Counts:
        """How many rows match, up to ``query.limit``."""
        with self._searching(viewer, query) as index:
            return pipeline.counts(index, query, self.own_words)

    @contextmanager
    def _searching(self, viewer: Viewer, query: Query) -> Iterator[FilteredIndex]:
        under = self.spellings(query.under, viewer)
        with self._reading() as db:
            index = FilteredIndex(db, viewer, query, under, self.remembers_words)
            with closing(index):
                yield index

    @contextmanager
    def selecting(self, viewer: Viewer, prefix: str | None = None) -> Iterator[Selection]:
        """The rows under ``prefix`` that ``viewer`` may see, for a query to narrow further."""
        under = self.spellings(prefix, viewer)
        with self._reading() as db:
            rows = Selection(db, viewer)
            rows.under(under)
            yield rows

    def made_from(self, viewer: Viewer, wanted: Wanted) -> list[Record]:
        """What the chat has made from the rows that match best."""
        from .search.said import long_shots

        with self.selecting(viewer) as rows:
            return long_shots.made_from(rows, wanted)

    def undescribed(self, viewer: Viewer, wanted: Wanted) -> list[Record]:
        """What was sent in to the chat under a name that says nothing, the likeliest first."""
        from .search.said import long_shots

        with self.selecting(viewer) as rows:
            return long_shots.undescribed(rows, wanted)

    def totals(self, viewer: Viewer, prefix: str | None = None) -> summaries.Totals:
        with self.selecting(viewer, prefix) as rows:
            return summaries.totals(rows)

    def pins(self, viewer: Viewer, prefix: str | None, most: int) -> list[Record]:
        with self.selecting(viewer, prefix) as rows:
            return summaries.pins(rows, most)

    def busiest(
        self, viewer: Viewer, prefix: str | None, most: int, start: float, end: float
    ) -> list[summaries.Folder]:
        """The folders with most hits, of those used from ``start`` to ``end``."""
        with self.selecting(viewer, prefix) as rows:
            return summaries.busiest(rows, most, start, end)

    def folders_having(self, viewer: Viewer, folded: str) -> dict[str, int]:
        """The folders of the living files whose path has that text, and how many each holds."""
        with self.selecting(viewer) as rows:
            return summaries.folders_having(rows, folded)

    def last_use(self, viewer: Viewer, prefix: str | None, before: float) -> int | None:
        with self.selecting(viewer, prefix) as rows:
            return summaries.last_use(rows, before)

    def branches(self, viewer: Viewer, prefix: str | None) -> tuple[str, list[summaries.Branch]]:
        """The deepest folder that holds all the rows, and its entries, the busiest first."""
        with self.selecting(viewer, prefix) as rows:
            return summaries.branches(rows)

    def journal(
        self,
        viewer: Viewer,
        prefix: str | None,
        period: tuple[float, float],
        written: bool,
        most: int,
        actions: Collection[str] = (),
        ids: Collection[int] | None = None,
    ) -> list[Entry]:
        with self.selecting(viewer, prefix) as rows:
            if ids is not None:
                rows.among(ids)
            return journal.entries(rows, *period, written, most, actions)

    def last_times(self, viewer: Viewer, ids: Iterable[int], action: str) -> dict[int, float]:
        with self.selecting(viewer) as rows:
            return journal.last_times(rows, ids, action)

    def sightings(self, chat: str, ids: Iterable[int]) -> dict[int, Sighting | None]:
        """What the chat last saw of each of those rows that it has touched."""
        with self._reading() as db:
            return seen_versions.of_chat(db, chat, ids)

    def written_with(self, scripts: Iterable[str], chat: str, most: int) -> list[str]:
        """The files that earlier calls wrote while they used one of those real paths."""
        with self._reading() as db:
            return [path for at in scripts for path in journal.written_with(db, at, chat, most)]

    def baselines(self, after: int, most: int) -> list[Baseline]:
        """The next rows by id that a sweep can check against this machine's disk."""
        with self._reading() as db:
            return db.execute(
                "SELECT id, path, alive, changed, size, mtime FROM paths"
                " WHERE id > ? AND sandbox = '' ORDER BY id LIMIT ?",
                (after, most),
            ).fetchall()

    def sample(
        self, viewer: Viewer, prefix: str | None, most: int, alive: bool | None = None
    ) -> list[Record]:
        """The first rows under ``prefix`` in the order of their paths, its own row leading."""
        with self.selecting(viewer, prefix) as rows:
            where = "1" if alive is None else f"+p.alive = {int(alive)}"
            return rows.records(where, f"ORDER BY p.key LIMIT {most}")

    def count_and_sample(
        self, viewer: Viewer, under: Sequence[str], most: int
    ) -> tuple[int, list[Record]]:
        """How many rows lie under those prefixes, and the first few that ``viewer`` may see."""
        with self._reading() as db:
            every, seen = Selection(db, OPERATOR), Selection(db, viewer)
            every.under(under)
            seen.under(under)
            return summaries.totals(every).rows, seen.records("1", f"ORDER BY p.key LIMIT {most}")

    def has(self, viewer: Viewer, place: Place) -> bool:
        return bool(self.rows_at(viewer, place))

    def row(self, viewer: Viewer, id_: int) -> Record | None:
        with self.selecting(viewer) as rows:
            return next(iter(rows.with_ids([id_])), None)

    def rows_at(self, viewer: Viewer, place: Place) -> list[Record]:
        """The row at exactly that place, as a list that is empty if there is none."""
        with self.selecting(viewer) as rows:
            key, sandbox = map(rows.bind, place.identity)
            return rows.records(f"p.key = {key} AND p.sandbox = {sandbox}")

    def holding(self, folders: Iterable[str]) -> set[str]:
        """Those of the real paths ``folders`` that are a row or have one below them."""
        sql = "SELECT 1 FROM paths WHERE key = :key OR key > :key || '/' AND key < :key || '0'"
        with self._reading() as db:
            return {at for at in folders if db.execute(sql, {"key": paths.key(at)}).fetchone()}

    def folders(self, most: int = -1) -> list[str]:
        """The host's folders that are, or hold, one of the ``most`` hottest rows or a pin."""
        with self._reading() as db:
            rows = db.execute(
                "SELECT path, is_dir FROM paths WHERE pinned AND sandbox = '' UNION ALL"
                " SELECT * FROM (SELECT path, is_dir FROM paths WHERE sandbox = ''"
                " ORDER BY alive DESC, heat DESC LIMIT ?)",
                (most,),
            )
            nearest = {path if is_dir else paths.parent(path): None for path, is_dir in rows}
        return list({folder: None for at in nearest for folder in paths.lineage(at)})

    def gone(self, most: int) -> list[Record]:
        """The dead rows whose file was once seen on disk: pins first, and then the hottest."""
        with self.selecting(OPERATOR) as rows:
            order = f"ORDER BY p.pinned DESC, p.heat DESC LIMIT {most}"
            return rows.records("p.alive = 0 AND p.size IS NOT NULL", order)

    def dead_ids(self) -> set[int]:
        with self._reading() as db:
            return {id_ for (id_,) in db.execute("SELECT id FROM paths WHERE alive = 0")}

    def sheet_queue(self) -> list[SheetChange]:
        with self._reading() as db:
            rows = db.execute(
                "SELECT id, path, sandbox, note, moved_to, spelled FROM sheet_queue ORDER BY id"
            )
            return [SheetChange(id_, Place(path, box), *rest) for id_, path, box, *rest in rows]

    def linked_pins(self) -> dict[str, str]:
        """The cheat sheet's paths through links, each with the real path that it last led to."""
        with self._reading() as db:
            return dict(
                db.execute("SELECT noted_as, path FROM paths WHERE pinned AND noted_as != ''")
            )

    def chats(self) -> list[str]:
        with self._reading() as db:
            return [chat for (chat,) in db.execute("SELECT DISTINCT chat FROM scopes")]

    def state(self, key: str) -> Any:
        """What ``Writer.set_state`` stored, or None."""
        with self._reading() as db:
            return metadata.get_state(db, key)

    def time_reached(self) -> float:
        """A time that has surely come, whatever the clock says now."""
        with self._reading() as db:
            return trusted_time.reached(db)

    def spellings(self, prefix: str | None, viewer: Viewer = OPERATOR) -> list[str]:
        """A prefix with its links resolved and as typed, since a row may predate a link."""
        if prefix is None:
            return []
        if viewer.sight is Sight.MEMBER:  # to look at \\server\share is to log in there
            return [paths.normalise(prefix)]
        return list(dict.fromkeys([self.disk.look([prefix])[0].path, paths.normalise(prefix)]))

    def export_jsonl(self, dest: str | Path, prefix: str | None = None) -> int:
        """Write the rows under ``prefix`` to ``dest``, all or nothing, and return their number."""
        with self.selecting(OPERATOR, prefix) as rows:
            cursor = rows.select(rows.columns, tail="ORDER BY p.id")
            return export_lines.write(
                (self._whole(rows.db, to_record(row)) for row in cursor), Path(dest)
            )

    def _whole(self, db: Connection, record: Record) -> Record:
        return said.whole(db, record) if self.remembers_words else with_chats(db, record)

    def has_words(self) -> bool:
        """Whether the file may hold fingerprints. Their salts are the last to be erased."""
        with self._reading() as db:
            return bool(said.salts(db))

    # Writing

    @contextmanager
    def writing(self, wait: float = _WAIT) -> Iterator[Writer]:
        """One transaction, committed if the block ends well."""
        with self._transaction(wait) as db:
            yield self._writer(db)
            reindex.step(db, _INDEX_STEP)
            is_behind = reindex.is_under_way(db)
        if is_behind:  # only now can another connection see it
            self.behind.set()

    def clean_by_prefix(self, prefix: str | None, count_only: bool = True) -> int:
        """Count or delete the rows under ``prefix``."""
        if count_only:
            return self.totals(OPERATOR, prefix).rows
        return sum(map(len, self.remove(self.marks(prefix))))

    def marks(self, prefix: str | None, dead_only: bool = False) -> list[Mark]:
        """The rows under ``prefix`` as they are now, in the order in which they go quickest."""
        with self.selecting(OPERATOR, prefix) as rows:
            columns = ", ".join(f"p.{column}" for column in Mark._fields)
            found = rows.select(columns, "NOT p.alive" if dead_only else "1", "ORDER BY p.id")
            return list(map(Mark._make, paced(found)))

    def remove(self, marks: Sequence[Mark], trash: Path | None = None) -> Iterator[list[Record]]:
        """Delete rows in steps, and yield each step's. One that is used or noted meanwhile stays.

        A step's rows are safely in ``trash`` before they go, so a kill loses none.
        """
        for start in range(0, len(marks), _CLEAN_STEP):
            step = set(marks[start : start + _CLEAN_STEP])
            with self._transaction() as db:
                found = Selection(db, OPERATOR).with_ids(mark.id for mark in step)
                records = [record for record in found if Mark.of(record) in step]
                if trash and records:
                    export_lines.append((self._whole(db, record) for record in records), trash)
                self._writer(db).rows.delete(records)
            yield records

    # Upkeep

    def prepare(self) -> None:
        """Upgrade the file, return it to WAL if the disk allows, and finish its index."""
        with self._reading() as db:
            in_wal = metadata.in_wal(db)
        if not in_wal:
            with (
                error_causes.translated(self.file),
                files.locked(self.file.parent, "database", _WAIT),
            ):
                _open(self.file, into_wal=True).close()
        self._catch_up()

    def refresh_columns(self, within: float = math.inf) -> None:
        """Recompute the derived columns if their rules have changed, for ``within`` seconds."""
        self._in_steps(reindex.has_old_columns, reindex.refresh_columns, within)

    def shortcomings(self) -> list[StorageError]:
        """Why the store is slower than it could be."""
        with self._reading() as db:
            found = {
                "no_wal": not metadata.in_wal(db) and error_causes.obstacle(self.file) is None,
                "no_fts5": not search_index.has_fts5(db),
                "no_trigram": search_index.has_fts5(db) and not search_index.is_available(db),
                "indexing": reindex.is_under_way(db),
            }
        return [StorageError(key, version=sqlite3.sqlite_version) for key in found if found[key]]

    def verify(self) -> None:
        """Raise DamageError unless the tables and the search index are sound."""
        with self._reading() as db:
            metadata.check(db, "integrity_check")
            if reindex.has_edited_rows(db):
                raise DamageError("damaged", cause="rows edited by hand")
            search_index.verify(db)

    def rebuild_index(self) -> None:
        """Raise DamageError, and change nothing, if more than the index is damaged."""
        with self._transaction() as db:
            search_index.reset(db)
            metadata.check(db, "integrity_check")
            self._writer(db).repair.rederive()
        self._catch_up()

    def scrub(self) -> None:
        """Leave nothing of deleted rows in the file, its WAL or the snapshot."""
        with self._transaction() as db:
            search_index.compact(db)
        with self._connection(_WAIT, write=True) as db:
            try:
                files.remove(self.snapshot)  # first, since VACUUM may need its room
            finally:
                db.execute("VACUUM")
                if db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                    raise StorageError("busy")
        self.take_snapshot()

    def take_snapshot(self) -> None:
        # The lock keeps a copy begun before a scrub from replacing the one made after it.
        with (
            error_causes.translated(self.file),
            files.locked(self.file.parent, "snapshot", wait=60),
            self._reading() as db,
        ):
            self._copy(db, self.snapshot)

    def replace_damaged(self, aside: Path) -> bool:
        """Copy the file to ``aside``, and start over. Returns true if the snapshot was usable."""
        import shutil

        with error_causes.translated(self.file), files.locked(self.file.parent, "database", _WAIT):
            for suffix in ("", "-wal"):
                if files.exists(part := Path(f"{self.file}{suffix}")):
                    with files.replacing(Path(f"{aside}{suffix}")) as scratch:
                        shutil.copyfile(part, scratch)
            restored = self._snapshot_is_sound()
            # The file is never absent in between, which would read as "deleted on purpose".
            with files.replacing(self.file) as scratch:
                if restored:
                    shutil.copyfile(self.snapshot, scratch)
                    _open(scratch, into_wal=True).close()
                else:
                    _build(scratch)
                self._drop_journals()
            return restored

    def _snapshot_is_sound(self) -> bool:
        if not files.exists(self.snapshot):
            return False
        try:
            with error_causes.translated(self.snapshot), closing(_connect(self.snapshot)) as db:
                metadata.check(db, "quick_check")
        except DamageError:
            return False
        return True

    def _catch_up(self) -> None:
        self.refresh_columns()
        self._in_steps(reindex.is_under_way, reindex.step)

    def _in_steps(
        self,
        is_due: Callable[[Connection], bool],
        step: Callable[[Connection, int], None],
        within: float = math.inf,
    ) -> None:
        deadline, has_begun = time.monotonic() + within, False
        while (left := deadline - time.monotonic()) > 0:
            with self._reading() as db:
                if not is_due(db):
                    return
            with self._transaction(min(_WAIT, left)) as db:
                if has_begun and not search_index.is_current(db):
                    return  # a process with other rules has started over; we would undo its work
                step(db, _INDEX_STEP)
            has_begun = True

    def _copy(self, db: Connection, target: Path) -> None:
        with files.replacing(target) as scratch, closing(_connect(scratch)) as copy:
            copy.execute("PRAGMA journal_mode = OFF")
            db.backup(copy, pages=2_000, progress=lambda *_: self.stop_if_closing())
            copy.execute("PRAGMA journal_mode = DELETE")  # one file, whole by itself
            if target == self.snapshot:  # never trade a good snapshot for a damaged one
                copy.set_progress_handler(self.closing.is_set, 100_000)
                metadata.check(copy, "quick_check")

    # Connections

    @contextmanager
    def reading_often(self) -> Iterator[None]:
        """Let this thread's reads in the block share one connection, which is slow to open."""
        try:
            with ExitStack() as self._shared.stack:
                yield
        finally:
            self._shared.stack = self._shared.db = None

    def stop_if_closing(self) -> None:
        if self.closing.is_set():
            raise StorageError("stopped")

    @contextmanager
    def _reading(self) -> Iterator[Connection]:
        with ExitStack() as own:
            db = getattr(self._shared, "db", None)
            if db is None:
                lasting = getattr(self._shared, "stack", None)
                db = (lasting or own).enter_context(self._connection(_WAIT, write=False))
                self._shared.db = db if lasting else None
            with error_causes.translated(self.file):
                db.execute("BEGIN")  # one view of the file for all the statements of a read
                own.callback(db.rollback)
                yield db

    @contextmanager
    def _transaction(self, wait: float = _WAIT) -> Iterator[Connection]:
        with self._connection(wait, write=True) as db:
            deadline = time.monotonic() + wait
            # SQLite's lock is not fair. Whoever waits for it holds this one, so that long work
            # cannot begin its next step before the waiting writer has had a turn.
            with files.locked(self.file.parent, "turn", wait):
                db.execute(f"PRAGMA busy_timeout = {1_000 * (deadline - time.monotonic()):.0f}")
                db.execute("BEGIN IMMEDIATE")
            db.execute(f"PRAGMA busy_timeout = {1_000 * wait:.0f}")  # without WAL, a commit waits
            yield db
            db.execute("COMMIT")  # closing the connection rolls back otherwise

    @contextmanager
    def _connection(self, wait: float, write: bool) -> Iterator[Connection]:
        self.stop_if_closing()
        with error_causes.translated(self.file):
            if not files.exists(self.file):
                self._create(wait)
            with closing(_open(self.file, wait, write)) as db:
                db.set_progress_handler(self.closing.is_set, 1_000_000)
                for pragma, value in _WRITE_PRAGMAS.items() if write else ():
                    db.execute(f"PRAGMA {pragma} = {value}")
                if not metadata.is_current(db):
                    self._upgrade(wait)
                yield db

    def _create(self, wait: float) -> None:
        """Make the file. It appears whole, so one without our tables is known to be damaged."""
        with files.locked(self.file.parent, "database", wait):
            if not files.exists(self.file):
                self.snapshot.unlink(missing_ok=True)  # deleted means empty, now and later
                self._drop_journals()
                with files.replacing(self.file) as scratch:
                    _build(scratch)

    def _upgrade(self, wait: float) -> None:
        from .store import migrate_gbk_files, migrate_original_plugin

        with (
            files.locked(self.file.parent, "database", min(wait, 1.0), busy="upgrading"),
            closing(_connect(self.file, wait)) as db,
        ):
            if metadata.is_current(db):
                return
            was = metadata.version(db)
            foreign = not was and migrate_original_plugin.is_legacy(db)
            if not foreign and not metadata.is_ours(db):
                raise DamageError("damaged", cause="not a Path Compass database")
            # Named for the file's own time, so that a second attempt makes no second copy.
            stamp = files.stamp(self.file.stat().st_mtime)
            self._copy(db, self.file.with_name(f"before-upgrade-{stamp}.db"))
            db.set_progress_handler(self.closing.is_set, 1_000)
            db.execute("BEGIN IMMEDIATE")
            _migrate(db, self.file)
            if was in (1, 2):
                migrate_gbk_files.convert(db, self.own_words.parent)
            if foreign:
                bans = Bans(self.file.parent)  # ``self.bans`` may read this very file
                migrate_original_plugin.adopt(db, self.disk, bans.matcher(), self.clock())
            db.execute("COMMIT")
            db.execute("VACUUM")  # what was left behind is to be in the copy alone
        _open(self.file, into_wal=True).close()

    def _drop_journals(self) -> None:
        for file in self.journals:
            file.unlink(missing_ok=True)

    def _writer(self, db: Connection) -> Writer:
        from .store.writer import Writer  # most runs of the script only read

        return Writer(db, _cut if self.remembers_words else None)


def _cut(text: str, at: float) -> said.CutWords:
    from .search.said.messages import Speech  # loads the word tables

    return Speech(text, at).cut()


def _open(
    file: Path, wait: float = _WAIT, write: bool = True, into_wal: bool = False
) -> Connection:
    """Connect, doing without WAL where the disk cannot have the files that it needs."""
    for _ in range(2):  # a full or read-only disk may have recovered just after the first try
        try:
            return _connect(file, wait, pragma="journal_mode = WAL" if into_wal else "")
        except sqlite3.OperationalError as error:
            if not error_causes.may_be_wal(error):
                raise
            if error_causes.obstacle(file) is None:
                continue
            # Even reading takes a shared-memory file, unless the file is promised not to change.
            wal = files.stat(f"{file}-wal")
            if write or (wal and wal.st_size):
                raise
            return _connect(file, wait, "immutable=1")
    # Nothing is in the way, so the disk refuses WAL itself. Alone, SQLite can still leave it.
    with closing(_connect(file, wait, pragma="locking_mode = EXCLUSIVE")) as db:
        db.execute("PRAGMA journal_mode = DELETE")
    return _connect(file, wait)


def _connect(
    file: Path, wait: float = _WAIT, options: str = "mode=rw", pragma: str = ""
) -> Connection:
    uri = re.sub("^file://(?!/)", "file:////", file.as_uri())  # SQLite's spelling of a UNC path
    db = sqlite3.connect(f"{uri}?{options}", timeout=wait, isolation_level=None, uri=True)
    try:
        if pragma:
            db.execute(f"PRAGMA {pragma}")
        metadata.version(db)  # SQLite opens the file only now
    except BaseException:
        db.close()
        raise
    return db


def _build(file: Path) -> None:
    with closing(_connect(file, pragma="journal_mode = MEMORY")) as db:
        db.execute("BEGIN")
        _migrate(db, file)
        db.execute("COMMIT")
    _open(file, into_wal=True).close()


def _migrate(db: Connection, file: Path) -> None:
    """Run the migrations, and note where the file is so that a move of AstrBot shows later."""
    metadata.migrate(db)
    if metadata.get_state(db, "data_dir") is None:
        metadata.set_state(db, "data_dir", os.path.realpath(file.parent))
