"""Where AstrBot has been, so that a ban or a forget covers a file under each of its roots."""

import os
from collections.abc import Sequence

from ...db import PathStore
from ...formats import roots_file
from ...formats.bans import Bans
from ...formats.roots_file import Move
from ...support import files, paths


class FormerRoots:
    """Knows AstrBot's moves, also the latest one before that is recorded."""

    def __init__(self, store: PathStore) -> None:
        self._store = store
        self._data_dir = store.file.parent
        self.file = self._data_dir / "roots.json"

    def moves(self) -> list[Move]:
        """The moves of AstrBot, oldest first."""
        was, moves = roots_file.read(self.file)
        if not was and files.exists(self._store.file):
            was = self._store.state("data_dir") or ""
        if folders := self.moved_since(was):
            moves.append(Move(folders, Bans(self._data_dir).digests()))
        return moves

    def record(self) -> None:
        """Write down a new move. Call before a ban is added or the database's place is updated."""
        here = os.path.realpath(self._data_dir)
        with files.locked(self._data_dir, "roots", wait=10):
            if roots_file.read(self.file)[0] != here:
                roots_file.write(self.file, here, self.moves())

    def moved_since(self, was: str) -> list[tuple[str, str]]:
        """The old and new paths of AstrBot's data folder and root, if ours ``was`` elsewhere."""
        now = os.path.realpath(self._data_dir)
        if was == now or any(paths.name(paths.parent(at)) != "plugin_data" for at in (was, now)):
            return []
        old_data, new_data = (paths.parent(paths.parent(at)) for at in (was, now))
        old_root, new_root = paths.parent(old_data), paths.parent(new_data)
        if not paths.parts(old_root) or old_root == new_root:
            return [(old_data, new_data)]
        return [(old_data, new_data), (old_root, new_root)]

    def is_vacated(self, old: str, now_in: Sequence[str]) -> bool:
        """Whether ``old`` is gone or is a link to the new place, and so no folder of its own."""
        [look] = self._store.disk.look([old])
        return not look.exists or paths.is_under_any(look.path, now_in)

    def vacated(self) -> list[tuple[str, str]]:
        """The folders that AstrBot has left for good, each with the one that it is now."""
        found: list[tuple[str, str]] = []
        for move in self.moves():
            found = [*move.folders, *((old, paths.mapped(new, move.folders)) for old, new in found)]
        return [(old, new) for old, new in found if old != new and self.is_vacated(old, [new])]

    def with_former(self, prefixes: Sequence[str]) -> list[str]:
        """The prefixes, and where they were before each move unless that folder is still in use."""
        moves = self.moves()
        old_data = [move.folders[0][0] for move in moves]
        return [
            at
            for at in roots_file.with_former(prefixes, moves)
            if at in prefixes or paths.is_under_any(at, old_data) or self.is_vacated(at, prefixes)
        ]
