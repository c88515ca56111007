"""Following AstrBot when its folder is renamed, or its data is copied to a new one."""

from __future__ import annotations

import os

from ..support import paths
from ..support.records import Place, Stat
from ..support.store.writer import Writer
from .compass import Compass


def follow_root(compass: Compass) -> None:
    """Rows that were under the old place go to the new one, where their file is there."""
    old, new = compass.store.state("data_dir"), os.path.realpath(compass.data_dir)
    if old == new:
        return
    with compass.store.writing() as writer:
        if old and all(paths.name(paths.parent(at)) == "plugin_data" for at in (old, new)):
            old_data, new_data = (paths.parent(paths.parent(at)) for at in (old, new))
            _follow(compass, writer, old_data, new_data)
            # The rest of the root has come along only if the old one is no more.
            old_root, new_root = paths.parent(old_data), paths.parent(new_data)
            if paths.parts(old_root) and not compass.disk.look([old_root])[0].exists:
                _follow(compass, writer, old_root, new_root)
        writer.set_state("data_dir", new)


def _follow(compass: Compass, writer: Writer, old: str, new: str) -> None:
    gate = compass.gate()
    there: dict[str, Stat] = {}
    for rows in writer.chunks([old], sandbox=""):
        wanted = [paths.rebase(row.path, old, new) for row in rows]
        for row, path, look in zip(rows, wanted, compass.disk.look(wanted), strict=True):
            # A link there leads to another file, which these chats have never seen.
            if not (look.stat and look.exists and look.path == path):
                continue
            if not gate.refuses(path, wanted=True):
                # A copy has its own mtime, which is no sign of a change.
                is_same = not row.changed and row.size == look.stat.size
                there[path] = look.stat if is_same else Stat(True, row.is_dir, row.size, row.mtime)
    writer.move(Place(old), Place(new), lambda path: path not in there, renamed=True)
    for path, stat in there.items():
        if row_now := writer.record(Place(path)):
            writer.restore(row_now._replace(alive=True, size=stat.size, mtime=stat.mtime))
