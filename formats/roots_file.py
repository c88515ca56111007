"""``roots.json``: where the data folder is, and the moves of AstrBot that brought it there."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..support import files, paths
from ..support.errors import StorageError


class Move(NamedTuple):
    """One move of AstrBot. Bans are hashes and cannot move, so they are tried on the old paths."""

    folders: list[tuple[str, str]]  # data/ and then the root, as each was and as it became
    bans: list[str]  # those that stood then: a later one on the old place is about that alone

    def undone(self, path: str) -> str:
        return paths.mapped(path, [(new, old) for old, new in self.folders])


def read(file: Path) -> tuple[str, list[Move]]:
    """Where the data folder last was, and its moves, oldest first; empty without a file."""
    content = files.read_if_present(file)
    if not content:
        return "", []
    try:
        saved = json.loads(content)
        moves = [
            Move([(str(old), str(new)) for old, new in move["folders"]], list(move["bans"]))
            for move in saved["moves"]
        ]
        return str(saved["data_dir"]), moves
    except (ValueError, KeyError, TypeError):
        # Carrying on would quietly lift the bans that have moved.
        raise StorageError("roots_damaged", file=file) from None


def write(file: Path, data_dir: str, moves: Sequence[Move]) -> None:
    saved = {"data_dir": data_dir, "moves": [move._asdict() for move in moves]}
    with files.replacing(file) as scratch:
        scratch.write_text(json.dumps(saved), "ascii")


def with_former(prefixes: Iterable[str], moves: Sequence[Move]) -> list[str]:
    """The prefixes, and where all that is in them was before each move."""
    current = list(prefixes)
    found = list(current)
    for move in reversed(moves):
        olds, news = zip(*move.folders, strict=True)
        inside = [old for old, new in move.folders if paths.is_under_any(new, current)]
        # A path in the place that was left is a former one already.
        current = [
            at for at in current if paths.is_under_any(at, news) or not paths.is_under_any(at, olds)
        ]
        current = [*map(move.undone, current), *inside]
        found += current
    return list(dict.fromkeys(found))
