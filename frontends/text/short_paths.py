"""Short names for folders, since a phone shows some twenty characters to a line."""

from __future__ import annotations

import itertools
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ...support import paths
from ...support.astrbot_data import is_as_received, known_name
from ...support.language.case_folding import fold
from ...support.records import Record
from .formatting import Voice

_WORTH_A_LINE, _WORTH_A_NAME = 20, 10  # characters that each must save


class ShortPaths(NamedTuple):
    """How one reply writes the host's paths. A sandbox's are another disk's, and stay whole."""

    words: Mapping[str, str]  # by folder; these need no explaining
    inboxes: Sequence[str]
    received: str  # the word for an inbox, where it holds files that people sent
    explained: Mapping[str, str] = MappingProxyType({})  # by folder; see ``legend``

    def name(self, record: Record) -> str:
        return known_name(record, self.inboxes)

    def file(self, record: Record) -> str:
        folder = self.folder(paths.parent(record.path), [record])
        return _joined(folder, self.name(record), record.path)

    def folder(self, path: str, holds: Sequence[Record] = ()) -> str:
        """The short form of a folder, given the rows that the reply shows in it."""
        if any(record.sandbox for record in holds):
            return path
        if self._is_inbox(path, holds):
            return self.received
        names = {**self.words, **self.explained}
        named = next((at for at in paths.lineage(path) if at in names), None)
        if named is None:
            return path
        if named == path:
            return names[named]
        return _joined(names[named], paths.relative(path, named), path)

    def brief_folders(self, records: Sequence[Record]) -> list[str]:
        """The end of each row's folder: as little as keeps it apart from the others."""
        return shortest([self.folder(paths.parent(record.path), [record]) for record in records])

    def inside(self, folder: str) -> ShortPaths:
        """A copy that calls the folder by its name, for a reply whose heading has its path."""
        if len(self.folder(folder)) - len(paths.name(folder)) < _WORTH_A_NAME:
            return self
        return self._replace(words={**self.words, folder: self._new_name(folder)})

    def explaining(self, used: Iterable[tuple[str, Sequence[Record]]]) -> ShortPaths:
        """A copy with a name for each long folder that would be written again and again.

        ``used`` has the arguments of each ``folder`` in the reply.
        """
        folders = [
            path
            for path, holds in used
            if not (self._is_inbox(path, holds) or any(record.sandbox for record in holds))
        ]
        places = self
        while best := places._most_repeated(folders):
            places = places._replace(explained={**places.explained, best: places._new_name(best)})
            folders.append(paths.parent(best))  # the legend will write its parent
        return places

    def legend(self, voice: Voice) -> list[str]:
        """A line for each name that ``explaining`` gave, with the folder that it stands for."""
        lines = []
        for folder, name in sorted(self.explained.items()):
            whole = _joined(self.folder(paths.parent(folder)), paths.name(folder), folder)
            lines.append(f"{voice.literal(name)} = {voice.literal(whole)}")
        return lines

    def meant(self, typed: str) -> list[str]:
        """The paths that a text may stand for, if it starts with one of our words."""
        first, _, rest = typed.replace("\\", "/").partition("/")
        words = [*self.words.items(), *((inbox, self.received) for inbox in self.inboxes)]
        folders = (folder for folder, word in words if fold(word) == fold(first))
        return [paths.normalise(paths.join(folder, rest)) for folder in folders]

    def _is_inbox(self, path: str, holds: Sequence[Record]) -> bool:
        return paths.is_under_any(path, self.inboxes) and any(map(is_as_received, holds))

    def _most_repeated(self, folders: Sequence[str]) -> str | None:
        def is_written_out(folder: str) -> bool:
            return folder not in self.words and folder not in self.explained

        written = (itertools.takewhile(is_written_out, paths.lineage(at)) for at in folders)
        saved = {
            at: (times - 1) * (len(self.folder(at)) - len(paths.name(at)))
            for at, times in Counter(itertools.chain.from_iterable(written)).items()
            if times > 1 and paths.parts(at)
        }
        best = max(saved, key=saved.__getitem__, default=None)
        return best if best and saved[best] >= _WORTH_A_LINE else None

    def _new_name(self, folder: str) -> str:
        """The shortest end of the folder that no other name starts as, so it can be typed back."""
        names = [*self.words.values(), *self.explained.values(), self.received]
        taken = {fold(name).partition("/")[0] for name in names}
        parts = paths.parts(folder)
        start = next((n for n in reversed(range(len(parts))) if fold(parts[n]) not in taken), None)
        return folder if start is None else paths.separator(folder).join(parts[start:])


def shortest(folders: Sequence[str]) -> list[str]:
    """The shortest end of each folder that none of the others has."""

    def end_of(folder: str) -> str:
        others = set(folders) - {folder}
        for most in itertools.count(1):
            last = _parts(folder)[-most:]
            if all(_parts(other)[-most:] != last for other in others) or last == _parts(folder):
                break
        # One part more is no longer than the "…" that would stand for it.
        is_whole = len(_parts(folder)) <= most + 1
        return folder if is_whole else ("\\" if "\\" in folder else "/").join(["…", *last])

    return list(map(end_of, folders))


def _parts(folder: str) -> list[str]:
    return folder.split("\\" if "\\" in folder else "/")


def _joined(folder: str, rest: str, like: str) -> str:
    separator = paths.separator(like)
    return folder.removesuffix(separator) + separator + rest
