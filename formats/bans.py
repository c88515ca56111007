"""Prefixes that must never be indexed again, kept as salted hashes so the file names none."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from ..support import files, paths
from ..support.errors import StorageError
from .roots_file import Move

_LINE = re.compile(r"[0-9a-f]{64}")


class Bans:
    """``bans.txt``: a line of salt, then a line for each banned prefix.

    ``moves`` gives those that AstrBot has made, which the bans follow.
    """

    def __init__(self, data_dir: Path, moves: Callable[[], Sequence[Move]] = tuple) -> None:
        self._file = data_dir / "bans.txt"
        self._moves = moves

    def matcher(self) -> Callable[[str], bool]:
        """A test for paths against the bans as they stand now."""
        salt, digests = self._read()
        if not digests:
            return lambda path: False
        earlier = [(move, digests.intersection(move.bans)) for move in reversed(self._moves())]

        def is_among(path: str, bans: set[str]) -> bool:
            return bool(bans) and any(_digest(salt, at) in bans for at in paths.lineage(path))

        def is_banned(path: str) -> bool:
            if is_among(path, digests):
                return True
            for move, bans in earlier:
                path = move.undone(path)
                if is_among(path, bans):
                    return True
            return False

        return is_banned

    def digests(self) -> list[str]:
        return sorted(self._read()[1])

    def count(self) -> int:
        """The number of bans. A prefix has one for each spelling, as through a link."""
        return len(self.digests())

    def add(self, prefixes: Iterable[str]) -> None:
        with files.locked(self._file.parent, "bans", wait=10):
            salt, digests = self._read()
            self._write(salt, digests | {_digest(salt, prefix) for prefix in prefixes})

    def lift(self, prefixes: Iterable[str]) -> bool:
        with files.locked(self._file.parent, "bans", wait=10):
            salt, digests = self._read()
            left = digests - {_digest(salt, prefix) for prefix in prefixes}
            if left != digests:
                self._write(salt, left)
            return left != digests

    def _read(self) -> tuple[str, set[str]]:
        lines = files.read_if_present(self._file).decode("utf-8-sig", "replace").split()
        if not all(map(_LINE.fullmatch, lines)):
            # Carrying on would quietly file what someone asked us to forget.
            raise StorageError("bans_damaged", file=self._file)
        return (lines[0], set(lines[1:])) if lines else (os.urandom(32).hex(), set())

    def _write(self, salt: str, digests: set[str]) -> None:
        with files.replacing(self._file) as scratch:
            scratch.write_text("\n".join([salt, *sorted(digests), ""]), "ascii")


def _digest(salt: str, prefix: str) -> str:
    from hashlib import sha256  # loads OpenSSL, which a search from the script has no use for

    return sha256((salt + paths.key(prefix)).encode("utf-8", "surrogatepass")).hexdigest()
