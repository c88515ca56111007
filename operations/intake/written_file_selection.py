"""Choosing which of a call's outputs to index, since it may have made thousands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...support import limits, paths

_FEW_OF_A_TYPE = 10


class Entry(NamedTuple):
    spelled: str
    at: float


Entries = dict[str, Entry]  # by real path


class OutputSelection:
    """Collects the files and folders that a search finds, and picks those to index."""

    def __init__(self) -> None:
        self.named: Entries = {}  # by the call itself, and so always indexed
        self.files: Entries = {}
        self.folders: Entries = {}  # the new ones
        self.clones: set[str] = set()  # those of them that are repositories
        self.from_leads: set[str] = set()  # the files that a lead named, not just a listing
        self._only_entry: dict[str, str] = {}

    def is_in_a_clone(self, path: str) -> bool:
        return bool(self.clones) and not self.clones.isdisjoint(paths.lineage(path)[1:])

    def note_listing(self, folder: str, names: Sequence[str]) -> None:
        shown = [name for name in names if not name.startswith((".", "__MACOSX"))]
        if len(shown) == 1:
            self._only_entry[folder] = paths.join(folder, shown[0])

    def chosen(self) -> tuple[dict[str, float], bool]:
        """Return the spellings to index, with their times, and whether some were left out."""
        files = {at: it for at, it in self.files.items() if not self.is_in_a_clone(at)}
        folders = {at: it for at, it in self.folders.items() if not self.is_in_a_clone(at)}
        unnamed = len(files.keys() - self.named), len(folders.keys() - self.named)
        is_cut = max(unnamed) > limits.OUTPUT_FILES
        if is_cut:
            kept = _first(files, self._rare_files(files))
            left_out = {at: files[at] for at in sorted(files.keys() - {*kept, *self.named})}
            kept |= self._enclosing_folders(left_out, folders)
        else:
            held = Counter(above for at in files for above in paths.lineage(at)[1:])
            kept = files | {at: it for at, it in folders.items() if held[at] > 1}
        kept |= _first(folders, sorted(self.clones & folders.keys()))
        # Of rows that tie, the one indexed later is shown first. So folders follow their files.
        ordered = sorted((kept | self.named).items(), key=lambda item: -len(paths.parts(item[0])))
        return {entry.spelled: entry.at for _, entry in ordered}, is_cut

    def _rare_files(self, files: Entries) -> list[str]:
        """Pick the files of a rare type, such as the film among its frames, rarest first."""
        leads = self.from_leads
        loose = (at for at in files if at in leads or paths.parent(at) not in self.folders)
        types = {at: (at in leads, ext) for at in loose if (ext := paths.extension(at))}
        counts = Counter(types.values())
        rare = [at for at in types if counts[types[at]] <= _FEW_OF_A_TYPE]
        return sorted(rare, key=lambda at: (at not in leads, counts[types[at]]))

    def _enclosing_folders(self, files: Entries, folders: Entries) -> Entries:
        """Pick the folders to index in place of ``files``, which are too many."""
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


def _first(entries: Entries, wanted: Iterable[str]) -> Entries:
    return {at: entries[at] for at in list(wanted)[: limits.OUTPUT_FILES]}
