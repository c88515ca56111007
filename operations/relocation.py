"""Following AstrBot when its folder is renamed, or its data is copied to a new one."""

from __future__ import annotations

import math
import os
from collections import deque

from ..support import limits, paths
from ..support.records import Place, Record, Stat
from ..support.store.writer import Writer
from .compass import Compass


def follow_root(compass: Compass) -> None:
    """Rows and bans that were under the old place go to the new one, where their file is there."""
    was, now = compass.store.state("data_dir"), os.path.realpath(compass.data_dir)
    if was == now:
        return
    moves = _moves(compass, was, now) if was else []
    for old, new in moves:
        _carry_bans(compass, old, new)
    with compass.store.writing() as writer:
        for old, new in moves:
            _follow(compass, writer, old, new)
        writer.set_state("data_dir", now)


def is_due(compass: Compass) -> bool:
    return bool(compass.store.state("data_dir") != os.path.realpath(compass.data_dir))


def _moves(compass: Compass, was: str, now: str) -> list[tuple[str, str]]:
    """The folders that came along with the plugin's own."""
    if any(paths.name(paths.parent(at)) != "plugin_data" for at in (was, now)):
        return []
    old_data, new_data = (paths.parent(paths.parent(at)) for at in (was, now))
    moves = [(old_data, new_data)]
    # The rest of the root has come along only if the old one is no more.
    old_root, new_root = paths.parent(old_data), paths.parent(new_data)
    if paths.parts(old_root) and not compass.disk.look([old_root])[0].exists:
        moves.append((old_root, new_root))
    return moves


def _carry_bans(compass: Compass, old: str, new: str) -> None:
    """A ban is a hash, so the only way to move it is to try the names that are in the new place."""
    if not compass.bans.count():
        return
    gate, disk = compass.gate(), compass.disk
    found, folders, left = [], deque([new]), limits.BAN_ENTRIES
    while folders and left > 0:
        folder = folders.popleft()
        entries = [paths.join(folder, name) for name in disk.names(folder, left, math.inf)]
        left -= len(entries)
        for path, times in zip(entries, disk.times(entries), strict=True):
            if gate.banned(path) or gate.noise.is_in_noise(path):
                continue
            if gate.banned(paths.rebase(path, new, old)):
                found.append(path)
            elif times and times.is_dir and not times.is_link:
                folders.append(path)
    compass.bans.add(found)
    if left <= 0:
        compass.log.warning(f"Path Compass stopped looking for banned paths in {new}: too many")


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


def _carry_linked_note(compass: Compass, writer: Writer, row: Record, old: str, new: str) -> None:
    """Its line names the link, which may lead nowhere by now, rather than the row."""
    path, link = paths.rebase(row.path, old, new), paths.mapped(row.noted_as, [(old, new)])
    line_leads_to, link_leads_to = (look.path for look in compass.disk.look([row.noted_as, link]))
    spelled = link if link_leads_to == path else ""
    writer.pins.queue_note(Place(line_leads_to), moved_to=path, spelled=spelled)
