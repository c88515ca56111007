"""Choosing which of all that a call has made is worth a row."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...support import limits, paths

_FEW_OF_A_TYPE = 10


class Entry(NamedTuple):
    spelled: str
    at: float


class OutputSelection:
    """What the disk has shown, by real path."""

    def __init__(self) -> None:
        self.named: dict[str, Entry] = {}  # by the call itself, and so always indexed
        self.files: dict[str, Entry] = {}
        self.folders: dict[str, Entry] = {}  # the new ones
        self.clones: set[str] = set()  # those of them that are repositories
        self.led_to: set[str] = set()  # the files that were not only found by listing a folder
        self._only_entry: dict[str, str] = {}

    def is_in_a_clone(self, path: str) -> bool:
        return bool(self.clones) and not self.clones.isdisjoint(paths.lineage(path)[1:])

    def note_listing(self, folder: str, names: Sequence[str]) -> None:
        shown = [name for name in names if not name.startswith((".", "__MACOSX"))]
        if len(shown) == 1:
            self._only_entry[folder] = paths.join(folder, shown[0])

    def chosen(self) -> tuple[dict[str, float], bool]:
        """Each path as spelled, with its time, and whether there were too many to take all."""
        files = {at: it for at, it in self.files.items() if not self.is_in_a_clone(at)}
        folders = {at: it for at, it in self.folders.items() if not self.is_in_a_clone(at)}
        unnamed = len(files.keys() - self.named), len(folders.keys() - self.named)
        is_cut = max(unnamed) > limits.OUTPUT_FILES
        if is_cut:
            kept = _first(files, self._standing_out(files))
            left_out = {at: files[at] for at in sorted(files.keys() - {*kept, *self.named})}
            kept |= self._standing_for(left_out, folders)
        else:
            held = Counter(above for at in files for above in paths.lineage(at)[1:])
            kept = files | {at: it for at, it in folders.items() if held[at] > 1}
        kept |= _first(folders, sorted(self.clones & folders.keys()))
        # Of rows that tie, the one indexed later is shown first. So folders follow their files.
        ordered = sorted((kept | self.named).items(), key=lambda item: -len(paths.parts(item[0])))
        return {entry.spelled: entry.at for _, entry in ordered}, is_cut

    def _standing_out(self, files: dict[str, Entry]) -> list[str]:
        """The film among its frames: of a rare type, and led to or not inside a new folder."""
        types = {
            at: (at not in self.led_to, paths.extension(at))
            for at in files
            if paths.extension(at) and (at in self.led_to or paths.parent(at) not in self.folders)
        }
        counts = Counter(types.values())
        rare = [at for at in types if counts[types[at]] <= _FEW_OF_A_TYPE]
        return sorted(rare, key=lambda at: (at not in self.led_to, counts[types[at]]))

    def _standing_for(self, files: dict[str, Entry], folders: dict[str, Entry]) -> dict[str, Entry]:
        """The outermost new folders, and the old ones that hold what is left out."""
        loose = {at: it for at, it in files.items() if folders.keys().isdisjoint(paths.lineage(at))}
        tops = [at for at in folders if folders.keys().isdisjoint(paths.lineage(at)[1:])]
        if len(tops) > limits.OUTPUT_FILES:
            loose |= {at: folders[at] for at in tops}
            tops = []
        for top in tops:  # grows while it is read: an archive's own folder, inside the one given
            if self._only_entry.get(top) in folders:
                tops.append(self._only_entry[top])
        holders = {
            paths.parent(at): Entry(paths.parent(it.spelled), it.at) for at, it in loose.items()
        }
        return _first(holders | folders, [*holders, *tops])


def _first(entries: dict[str, Entry], wanted: Iterable[str]) -> dict[str, Entry]:
    return {at: entries[at] for at in list(wanted)[: limits.OUTPUT_FILES]}
