"""Following AstrBot when its folder is renamed, or its data is copied to a new one."""

import os

from ...store.writer import Writer
from ...support import paths
from ...support.records import Place, Record, Stat
from ..compass import Compass


def follow_root(compass: Compass) -> None:
    """Move the rows under AstrBot's old place to the new one, if their file is there."""
    compass.former_roots.record()
    was, now = compass.store.state("data_dir"), os.path.realpath(compass.data_dir)
    if was == now:
        return
    moves = compass.former_roots.moved_since(was or "")
    # The rest of the root has come along only if the old one is no more.
    moves[1:] = [
        (old, new) for old, new in moves[1:] if compass.former_roots.is_vacated(old, [new])
    ]
    with compass.store.writing() as writer:
        for old, new in moves:
            _follow(compass, writer, old, new)
        writer.set_state("data_dir", now)


def is_due(compass: Compass) -> bool:
    return bool(compass.store.state("data_dir") != os.path.realpath(compass.data_dir))


def _follow(compass: Compass, writer: Writer, old: str, new: str) -> None:
    gate = compass.gate()
    there: dict[str, Stat] = {}
    for rows in writer.rows.chunks([old], sandbox=""):
        wanted = [paths.rebase(row.path, old, new) for row in rows]
        for row, path, look in zip(rows, wanted, compass.disk.look(wanted), strict=True):
            # A link there leads to another file, which these chats have never seen.
            if not (look.stat and look.exists and look.path == path):
                continue
            if not gate.refuses(path, wanted=True):
                # A copy has its own mtime, which is no sign of a change.
                is_same = not row.changed and row.size == look.stat.size
                there[path] = look.stat if is_same else Stat(True, row.is_dir, row.size, row.mtime)
                if row.noted_as:
                    _carry_linked_note(compass, writer, row, old, new)
    writer.moves.move(Place(old), Place(new), lambda path: path not in there, renamed=True)
    for path, stat in there.items():
        if row_now := writer.rows.record(Place(path)):
            writer.flags.restore(row_now._replace(alive=True, size=stat.size, mtime=stat.mtime))
            writer.sightings.accept_copy(row_now.id)


def _carry_linked_note(compass: Compass, writer: Writer, row: Record, old: str, new: str) -> None:
    """Move a note whose line in the cheat sheet names a link, which may be broken by now."""
    path, link = paths.rebase(row.path, old, new), paths.mapped(row.noted_as, [(old, new)])
    line_leads_to, link_leads_to = (look.path for look in compass.disk.look([row.noted_as, link]))
    spelled = link if link_leads_to == path else ""
    writer.pins.queue_note(Place(line_leads_to), moved_to=path, spelled=spelled)
