"""Taking over a database that hypxtmc/astrpathcompass left in our place."""

from collections.abc import Callable
from sqlite3 import Connection
from typing import Any

from ..formats import export_lines
from ..support import paths
from ..support.disk_probe import Disk
from ..support.errors import CompassError
from ..support.records import Place, Record
from . import metadata
from .writer import Writer


def is_legacy(db: Connection) -> bool:
    columns = {row[1] for row in db.execute("PRAGMA table_info(records)")}
    return {"path", "hit_count"} <= columns


def adopt(db: Connection, disk: Disk, banned: Callable[[str], bool], now: float) -> None:
    """Move the old rows into our tables and drop theirs, inside the caller's transaction."""
    writer = Writer(db, cut=None)
    notes: dict[str, str] = {}
    db.text_factory = lambda raw: raw.decode("utf-8", "surrogateescape")
    cursor = db.execute("SELECT * FROM records ORDER BY last_hit DESC")  # the newest alias leads
    names = [column[0] for column in cursor.description]
    while rows := cursor.fetchmany(500):
        fields = [dict(zip(names, row, strict=True)) for row in rows]
        records = [_read(row, now) for row in fields if _is_path(row["path"])]
        for record, look in zip(records, disk.look([r.path for r in records]), strict=True):
            path = look.path if _is_path(look.path) else record.path
            if banned(path):
                continue
            is_dir = look.stat is not None and look.stat.is_dir
            as_found = record._replace(path=path, is_dir=is_dir).seen_as(look.stat)
            writer.hits.merge(as_found, add=True)
            if record.pinned and record.note not in notes.get(path, ""):
                notes[path] = f"{notes[path]}; {record.note}" if path in notes else record.note
    for path, note in notes.items():
        writer.pins.queue_note(Place(path), paths.CONTROL.sub(" ", note))
    for table in ("records_fts", "records", "meta"):
        if metadata.has_table(db, table):
            db.execute(f"DROP TABLE {table}")


def _is_path(value: object) -> bool:
    return isinstance(value, str) and bool(value) and not paths.CONTROL.search(value)


def _read(fields: dict[str, Any], now: float) -> Record:
    """One old row as a record. A column that cannot be read takes its default."""
    while True:
        try:
            return export_lines.from_fields(fields, now)
        except CompassError as error:
            del fields[str(error.values["field"])]
