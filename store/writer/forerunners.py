"""Finding the files that a newly written one came from."""

from sqlite3 import Connection

from ...support import limits, paths
from ...support.language import versions
from ...support.records import WRITTEN, Said
from ..said import BITS

_MOST = 64
_TURN = 60 * limits.TURN_MINUTES


def by_name(
    db: Connection, id_: int, path: str, word_set: int | None, at: int
) -> tuple[list[int], list[int]]:
    """The rows that are its earlier versions, and those that it is a variant or a merger of."""
    name = paths.name(path)
    beside = _beside(db, id_, path)
    earlier = [old for old in beside if versions.is_revision(beside[old], name)]
    varied = [old for old in beside if versions.is_variant(beside[old], name)]
    inputs = _inputs(db, id_, word_set, at)
    sources = [old for old in inputs if versions.is_made_from(inputs[old], name)]
    if len(sources) == 1:
        return earlier + sources, varied
    return earlier, varied + sources


def just_made(db: Connection, path: str, word_set: int | None, said: Said) -> list[int]:
    """The files of its format that the same speakers' last turn wrote, if that was a moment ago."""
    found = db.execute(
        "SELECT p.id, p.path, word_set FROM paths p INDEXED BY paths_by_write"
        " CROSS JOIN said ON path_id = p.id CROSS JOIN word_sets w ON w.id = word_set"
        " WHERE last_write BETWEEN :since AND :at + :seconds AND at BETWEEN :since AND :at"
        f" AND actions & {BITS[WRITTEN]} AND NOT generation AND word_set IS NOT :word_set"
        " AND chat = :chat AND by_member IS :by_member"
        f" ORDER BY at DESC, word_set DESC LIMIT {_MOST}",
        {**said._asdict(), "word_set": word_set, "since": said.at - _TURN, "seconds": _TURN},
    ).fetchall()
    last = ((old, old_path) for old, old_path, its_set in found if its_set == found[0][2])
    return [old for old, old_path in last if paths.extension(old_path) == paths.extension(path)]


def _beside(db: Connection, id_: int, path: str) -> dict[int, str]:
    """The names in the same folder that start alike, by id, the last first."""
    start = paths.join(paths.parent(path), versions.start(paths.name(path)))
    found = db.execute(
        "SELECT id, path FROM paths INDEXED BY paths_by_key"
        " WHERE key >= :start AND key < :start || char(1114111) AND id != :id"
        " AND sandbox = (SELECT sandbox FROM paths WHERE id = :id)"
        f" AND NOT instr(substr(key, length(:start)), '/') ORDER BY id DESC LIMIT {_MOST}",
        {"start": paths.key(start), "id": id_},
    )
    return {old: paths.name(old_path) for old, old_path in found}


def _inputs(db: Connection, id_: int, word_set: int | None, at: int) -> dict[int, str]:
    """The names of the files that the turn has read or received, by id."""
    found = db.execute(
        "SELECT id, path, sent_as FROM said JOIN paths ON id = path_id"
        f" WHERE word_set = ? AND at > ? AND id != ? AND NOT actions & {BITS[WRITTEN]}"
        f" AND NOT generation ORDER BY path_id DESC LIMIT {_MOST}",
        (word_set, at - _TURN, id_),
    )
    return {old: sent_as or paths.name(path) for old, path, sent_as in found}
