"""Keeping one chat's outputs from being credited to another chat's call that runs alongside."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...capture import Call
from ...support import limits, paths
from ...support.disk_probe import Disk
from ...support.file_times import Window

_MOST_CALLS = 256


class Claims(NamedTuple):
    """What other chats' calls were writing meanwhile, as keys of real paths."""

    paths: frozenset[str] = frozenset()  # what they write, and the folders above that
    folders: tuple[tuple[frozenset[str], Window], ...] = ()  # where and when they could make more

    def has(self, real: str) -> bool:
        return paths.key(real) in self.paths

    def may_have(self, real: str, born: float) -> bool:
        folder = paths.key(paths.parent(real))
        return any(
            folder in folders and window.has_begun_by(born) and born <= window.end
            for folders, window in self.folders
        )


@dataclass(slots=True)
class _Work:
    paths: list[str]
    folders: list[str]
    end: float


class ConcurrentCalls:
    """Remembers where and when the latest calls could write."""

    def __init__(self, disk: Disk) -> None:
        self._disk = disk
        self._calls: dict[Call, _Work] = {}

    def begin(self, call: Call, writes: Iterable[str], works_in: Iterable[str]) -> None:
        # The second hook does not always fire.
        self._calls[call] = _Work([*writes], [*works_in], call.at + 60 * limits.COMMAND_MINUTES)
        if len(self._calls) > _MOST_CALLS:
            del self._calls[next(iter(self._calls))]

    def end(self, call: Call, at: float = math.inf, made: Iterable[str] = ()) -> None:
        if work := self._calls.get(call):
            work.paths += made
            work.end = min(work.end, at)

    def claims_against(self, call: Call, window: Window) -> Claims:
        """Collect what the calls of other chats claim during ``window``."""
        claimed: set[str] = set()
        folders = []
        for other, work in self._calls.items():
            overlaps = other.at <= window.end and window.has_begun_by(work.end)
            if overlaps and _audience(other) != _audience(call):
                claimed.update(*map(paths.lineage, self._keys(work.paths)))
                # A private chat shows nothing to strangers, so it keeps what may be either's.
                if not call.is_private:
                    folders.append((self._keys(work.folders), Window(other.at, work.end)))
        return Claims(frozenset(claimed), tuple(folders))

    def _keys(self, spellings: list[str]) -> frozenset[str]:
        looks = self._disk.look(spellings, limits.OUTPUT_SECONDS)
        return frozenset(paths.key(look.path) for look in looks)


def _audience(call: Call) -> tuple[str, bool]:
    return call.owner, call.by_member
