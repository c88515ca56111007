"""An index of the corpus, as months of use would leave it."""

from __future__ import annotations

import logging
import os
import random
import time
from collections.abc import Sequence
from pathlib import Path

from astrpathcompass.operations.compass import Compass
from astrpathcompass.support.records import Hit, Place, Sight, Stat, Viewer
from astrpathcompass.support.settings import Settings

ADMIN = Viewer(Sight.EVERYTHING, "qq:FriendMessage:1")
MEMBER = Viewer(Sight.MEMBER, "qq:GroupMessage:0")
_DAY = 86_400
_BATCH = 2_000


def open_compass(folder: Path) -> Compass:
    return Compass(folder, Settings(), logging.getLogger("bench"))


def fill(compass: Compass, paths: Sequence[str]) -> None:
    """One hit each, at some time in the past 90 days."""
    pick, now = random.Random(3), time.time()
    _hit(compass, [(path, now - pick.uniform(0, 90 * _DAY)) for path in paths], pick)


def age(compass: Compass, paths: Sequence[str], hits: int) -> None:
    """More hits over the past week, most of them on a few favourites."""
    pick, now = random.Random(4), time.time()
    favourites = pick.sample(paths, len(paths) // 4)
    chosen = [favourites[int(len(favourites) * pick.random() ** 4)] for _ in range(hits)]
    _hit(compass, [(p, now - 7 * _DAY * (1 - n / hits)) for n, p in enumerate(chosen)], pick)


def _hit(compass: Compass, uses: list[tuple[str, float]], pick: random.Random) -> None:
    """Half the calls are in the admin's private chat, the rest in ten groups."""
    for start in range(0, len(uses), _BATCH):
        with compass.store.writing() as writer:
            for path, at in uses[start : start + _BATCH]:
                group = pick.random() < 0.5
                chat = f"qq:GroupMessage:{pick.randrange(10)}" if group else ADMIN.chat
                stat = Stat(True, False, 0, os.lstat(path).st_mtime)
                writer.hit(Hit(Place(path), at, stat, chat, group and pick.random() < 0.4))
