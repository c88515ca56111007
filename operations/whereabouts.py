"""Where AstrBot has been, so that a ban or a forget covers a file under each of its roots."""

from __future__ import annotations

import os

from ..db import PathStore
from ..support import files, paths
from ..support.disk import Disk
from ..support.formats import roots
from ..support.formats.bans import Bans
from ..support.formats.roots import Move


class Whereabouts:
    """It knows of a move from the first call after it, whether or not that is recorded yet."""

    def __init__(self, store: PathStore, disk: Disk) -> None:
        self._store = store
        self._disk = disk
        self._data_dir = store.file.parent
        self.file = self._data_dir / "roots.json"

    def moves(self) -> list[Move]:
        """Oldest first."""
        was, moves = roots.read(self.file)
        if not was and files.exists(self._store.file):
            was = self._store.state("data_dir") or ""
        if folders := self.moved_since(was):
            moves.append(Move(folders, Bans(self._data_dir).digests()))
        return moves

    def record(self) -> None:
        """Call before a ban is added, and before the database forgets where it was."""
        here = os.path.realpath(self._data_dir)
        with files.locked(self._data_dir, "roots", wait=10):
            if roots.read(self.file)[0] != here:
                roots.write(self.file, here, self.moves())

    def moved_since(self, was: str) -> list[tuple[str, str]]:
        """The folders that have come along with the plugin's own, since that ``was`` there."""
        now = os.path.realpath(self._data_dir)
        if was == now or any(paths.name(paths.parent(at)) != "plugin_data" for at in (was, now)):
            return []
        old_data, new_data = (paths.parent(paths.parent(at)) for at in (was, now))
        folders = [(old_data, new_data)]
        old_root, new_root = paths.parent(old_data), paths.parent(new_data)
        if paths.parts(old_root) and old_root != new_root:
            # The rest of the root has come too if the old one is gone, or is a link to the new.
            [left] = self._disk.look([old_root])
            if not left.exists or left.path == new_root:
                folders.append((old_root, new_root))
        return folders
