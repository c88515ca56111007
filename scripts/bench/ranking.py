"""Replay recorded touches, and search for each known path just before it is touched again."""

from __future__ import annotations

import json
import posixpath
import tempfile
from pathlib import Path

from astrpathcompass.db import PathStore
from astrpathcompass.support import paths
from astrpathcompass.support.records import Hit, Place, Query, Sight, Stat, Viewer


def main(file: Path) -> None:
    seen: dict[str, set[str]] = {}  # each path, and the chats that have touched it
    places: list[int | None] = []
    new_in_chat: list[bool] = []
    with tempfile.TemporaryDirectory() as scratch, file.open(encoding="utf-8-sig") as lines:
        store = PathStore(Path(scratch, "pathcompass.db"))
        for touch in map(json.loads, filter(str.strip, lines)):
            path, chat = touch["path"], str(touch["session"])
            if path in seen:
                query = Query((posixpath.splitext(paths.name(path))[0],))
                found = [
                    r.path for r in store.search(Viewer(Sight.EVERYTHING, chat), query).records
                ]
                places.append(found.index(path) if path in found else None)
                if chat not in seen[path]:
                    new_in_chat.append(places[-1] == 0)
            seen.setdefault(path, set()).add(chat)
            with store.writing() as writer:
                writer.hit(Hit(Place(path), touch["at"], Stat(exists=True), chat))
    figures = {
        "searches": len(places),
        "first": _share([place == 0 for place in places]),
        "on_page": _share([place is not None for place in places]),
        "first_when_new_to_chat": _share(new_in_chat),
    }
    print(json.dumps(figures))


def _share(outcomes: list[bool]) -> float | None:
    return round(sum(outcomes) / len(outcomes), 4) if outcomes else None
