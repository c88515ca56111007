"""An index of the corpus, as months of use would leave it, in this or another version."""

from __future__ import annotations

import importlib
import logging
import os
import random
import sys
import time
import types
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import project

ADMIN_CHAT, GROUP_CHAT = "qq:FriendMessage:1", "qq:GroupMessage:0"
_DAY = 86_400
_BATCH = 2_000
_AGEING_HITS = 50_000
_WRITES = 0.1  # of the hits
# Where the last release has the modules that have moved since.
_IN_RELEASE = {
    "operations.intake.call_queue": "operations.intake.recorder",
    "operations.pathimport": "operations.importing",
    "operations.pathsweep": "operations.upkeep",
    "readers.tool_table": "support.tools",
}


class Version:
    """A tree of the plugin: this one, or a release that it is compared with."""

    def __init__(self, root: Path = project.ROOT) -> None:
        self.root = root
        self._package = project.NAME if root == project.ROOT else "other_version"
        sys.modules.setdefault(self._package, types.ModuleType(self._package)).__path__ = [
            str(root)
        ]
        self.records = self.module("support.records")

    def module(self, name: str) -> Any:
        if not (self.root / f"{name.replace('.', '/')}.py").exists():
            name = _IN_RELEASE[name]
        return importlib.import_module(f"{self._package}.{name}")

    def open(self, folder: Path) -> Any:
        settings = self.module("support.settings").Settings()
        return self.module("operations.compass").Compass(
            folder, settings, logging.getLogger("bench")
        )

    def build(self, folder: Path, paths: Sequence[str], messages: Iterator[str]) -> Any:
        """A hit with words on each path in the past 90 days, then more on favourites."""
        compass, pick, now = self.open(folder), random.Random(3), time.time()
        uses = [(path, now - pick.uniform(0, 90 * _DAY), next(messages)) for path in paths]
        favourites = pick.sample(paths, len(paths) // 4)
        for n in range(_AGEING_HITS):
            path = favourites[int(len(favourites) * pick.random() ** 4)]
            uses.append((path, now - 7 * _DAY * (1 - n / _AGEING_HITS), ""))
        for start in range(0, len(uses), _BATCH):
            with compass.store.writing() as writer:
                for path, at, said in uses[start : start + _BATCH]:
                    hit = self._hit(path, at, pick)
                    writer.hit(hit._replace(said=said) if "said" in hit._fields else hit)
        self.module("operations.pathsweep").sweep(compass)
        return compass

    def _hit(self, path: str, at: float, pick: random.Random) -> Any:
        """Half the calls are in the admin's private chat, the rest in ten groups."""
        records, group = self.records, pick.random() < 0.5
        chat = f"qq:GroupMessage:{pick.randrange(10)}" if group else ADMIN_CHAT
        stat = (
            records.Stat(True, False, 0, os.lstat(path).st_mtime)
            if os.path.exists(path)
            else records.Stat(False)
        )
        hit = records.Hit(records.Place(path), at, stat, chat, group and pick.random() < 0.4)
        is_write = pick.random() < _WRITES
        return hit._replace(action="written") if is_write and "action" in hit._fields else hit

    def search(self, compass: Any, words: tuple[str, ...]) -> object:
        viewer = self.records.Viewer(self.records.Sight.EVERYTHING, ADMIN_CHAT)
        return self.module("operations.search").search(compass, viewer, self.records.Query(words))


def open_compass(folder: Path) -> Any:
    return Version().open(folder)
