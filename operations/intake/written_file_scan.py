"""Finding the files that a call has made or written. The evidence is the disk, never the text."""

import fnmatch
import math
import time
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...readers.file_effects import MAY_WRITE, READS, WRITES, Access, Effects
from ...readers.found_paths import GLOB
from ...support import limits, paths
from ...support.credentials import is_credential
from ...support.disk_probe import Disk
from ...support.exclusions import Gate
from ...support.file_times import Times, Window
from ...support.file_types import role_of
from .concurrent_calls import Claims
from .written_file_selection import Entry, OutputSelection


class Leads(NamedTuple):
    """Where to look for a call's outputs, as absolute spellings."""

    cwd: str | None
    named: Sequence[str]  # by the call itself
    effects: Effects  # a path whose access is not listed may be written
    hinted: Sequence[str] = ()  # by the rest of its text, and by the scripts that it runs
    recalled: Collection[str] = ()  # those of ``hinted`` that only the journal has
    printed: Sequence[str] = ()  # in its result
    other_cwds: Sequence[str] = ()  # where else a relative path that it prints may start
    attachments: str = ""  # the folder where the host keeps what is sent in every chat
    until: float = math.inf  # what appears later without a lead is not its work
    claims: Claims = Claims()

    @property
    def writable(self) -> list[str]:
        leads = dict.fromkeys([*self.named, *self.hinted])
        return [path for path in leads if self.effects.access.get(path) is not READS]

    @property
    def starting_points(self) -> list[str]:
        """The files to look at, and the folders to look into."""
        if not self.effects.is_open_ended:
            return self.writable
        given = [*self.named, *self.hinted]
        beside = (at for at in map(paths.parent, given) if not self.is_shared(at))
        return list(dict.fromkeys([*filter(None, [self.cwd]), *beside, *given, *self.printed]))

    def is_shared(self, folder: str) -> bool:
        """Whether a new file in that folder is most likely another chat's attachment."""
        return paths.key(folder) == paths.key(self.attachments)


class Outputs(NamedTuple):
    """The paths that a call has written, as spelled, each with its time."""

    made: dict[str, float]
    cut: bool = False  # a limit left some out


class _Folder(NamedTuple):
    spelled: str
    real: str
    is_new: bool


def written_among(
    disk: Disk, real_paths: Sequence[str], window: Window, access: Mapping[str, Access]
) -> dict[str, float]:
    """Pick the paths that were made or written within ``window``, each with its time."""
    found = zip(real_paths, disk.times(real_paths), strict=True)
    return {
        path: at
        for path, times in found
        if times and (at := _written_at(path, times, window, access.get(path, MAY_WRITE)))
    }


def _written_at(path: str, times: Times, window: Window, access: Access) -> float | None:
    if access is READS:
        return None
    if window.covers(times.born):
        return times.born if times.is_dir else max(times.born, times.mtime)
    if times.is_dir or not window.covers(times.mtime):
        return None
    # A log that grows while a program may only be reading it is being written by someone else.
    return times.mtime if access >= WRITES or role_of(path) != "log" else None


class OutputSearch:
    """One bounded search of the disk: first the leads, then the folders that have changed."""

    def __init__(self, disk: Disk, gate: Gate, leads: Leads, window: Window) -> None:
        self._disk, self._gate, self._leads, self._window = disk, gate, leads, window
        # A file that no lead names must have appeared within this time.
        self._listing_window = window._replace(end=min(window.end, leads.until))
        self._deadline = time.monotonic() + limits.OUTPUT_SECONDS
        self._entries_left = limits.OUTPUT_ENTRIES
        self._pending: deque[_Folder] = deque()
        self._seen: set[str] = set()
        self._listed_as_new = 0
        self._selection = OutputSelection()

    def run(self) -> Outputs:
        self._check_leads()
        while self._pending and not self._is_spent:
            self._list(self._pending.popleft())
        made, is_cut = self._selection.chosen()
        return Outputs(made, is_cut or self._is_spent)

    @property
    def _is_spent(self) -> bool:
        return self._entries_left <= 0 or self._time_left <= 0

    @property
    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def _check_leads(self) -> None:
        """Take the leads that were written, and queue those that are folders for listing."""
        leads, globs = self._leads, self._leads.effects.globs
        matched = {path: how for glob, how in globs.items() for path in self._matches(glob)}
        spelled = list(dict.fromkeys([*leads.starting_points, *matched]))
        looks = zip(spelled, self._disk.look(spelled, self._time_left), strict=True)
        real = {path: look.path for path, look in looks if look.exists}
        access: dict[str, Access] = {}
        for path, how in (*leads.effects.access.items(), *matched.items()):
            if path in real:
                access[real[path]] = max(how, access.get(real[path], READS))
        named = set(leads.named)
        found = zip(real, self._disk.times(list(real.values()), self._time_left), strict=True)
        # Outermost first, and of two spellings the one that the call itself has.
        for path, times in sorted(found, key=lambda it: (len(real[it[0]]), it[0] not in named)):
            at = real[path]
            if times is None or self._gate.refuses(at, path, wanted=True):
                continue
            # Folders are among the leads for what is in them, so a new one proves less.
            window = self._listing_window if times.is_dir and path not in named else self._window
            written_at = _written_at(at, times, window, access.get(at, MAY_WRITE))
            if path == leads.cwd:  # the host makes a chat's workspace on its first call
                written_at = None
            if written_at and path in named:
                self._selection.named[at] = Entry(path, written_at)
            elif leads.claims.has(at):
                written_at = None
            if self._is_unwanted(at, path):
                continue
            if times.is_dir:
                self._enter(_Folder(path, at, bool(written_at)), times)
            elif written_at:
                self._selection.files.setdefault(at, Entry(path, written_at))
                self._selection.from_leads.add(at)

    def _matches(self, glob: str) -> list[str]:
        """List the paths that match a glob and were written during the call."""
        line = paths.lineage(glob)
        found = [line[-1]]
        for name in map(paths.name, reversed(line[:-1])):
            found = [path for folder in found for path in self._fitting(folder, name)]
        checked = zip(found, self._disk.times(found, self._time_left), strict=True)
        window = self._listing_window
        return [at for at, times in checked if times and _written_at(at, times, window, WRITES)]

    def _fitting(self, folder: str, glob: str) -> Iterator[str]:
        if not GLOB.search(glob):
            yield paths.join(folder, glob)
        elif not (self._is_spent or self._leads.is_shared(folder)):
            for name in self._names(folder):
                is_hidden = name.startswith(".") and not glob.startswith(".")
                if name == glob or (fnmatch.fnmatch(name, glob) and not is_hidden):
                    yield paths.join(folder, name)

    def _enter(self, folder: _Folder, times: Times) -> None:
        if folder.real in self._seen:
            return
        self._seen.add(folder.real)
        if folder.is_new:
            self._selection.folders[folder.real] = Entry(folder.spelled, times.born)
        if folder.is_new or self._window.has_begun_by(times.mtime):  # else no entry of it is new
            self._pending.append(folder)

    def _list(self, folder: _Folder) -> None:
        selection = self._selection
        if folder.is_new and self._listed_as_new > 4 * limits.OUTPUT_FILES:
            return  # far too many to index one by one
        if selection.is_in_a_clone(folder.real):
            return
        names = self._names(folder.real)
        if folder.is_new and ".git" in names:
            selection.clones.add(folder.real)
            return
        if folder.is_new:
            selection.note_listing(folder.real, names)
        reals = [paths.join(folder.real, name) for name in names]
        found = zip(names, reals, self._disk.times(reals, self._time_left), strict=True)
        for name, real, times in found:
            # An old file that was written and is not named may be anyone's work.
            if times is None or times.is_link or not self._listing_window.covers(times.born):
                continue
            spelled = paths.join(folder.spelled, name)
            if self._gate.refuses(real, spelled, wanted=True) or self._is_unwanted(real, spelled):
                continue
            if self._leads.claims.has(real) or self._leads.claims.may_have(real, times.born):
                continue
            self._listed_as_new += 1
            if times.is_dir:
                self._enter(_Folder(spelled, real, is_new=True), times)
            else:
                selection.files.setdefault(real, Entry(spelled, max(times.born, times.mtime)))

    def _names(self, folder: str) -> list[str]:
        names = self._disk.names(folder, self._entries_left, self._time_left)
        self._entries_left -= max(len(names), 1)
        return names

    def _is_unwanted(self, real: str, spelled: str) -> bool:
        """Whether a path is a credential or in a cache. Unlike the gate, this allows /tmp."""
        both = (real, paths.normalise(spelled))
        return any(self._gate.noise.is_in_noise(path) or is_credential(path) for path in both)
