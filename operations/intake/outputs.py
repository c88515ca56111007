"""Finding the files that a call has made or written. The evidence is the disk, never the text."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ...support import limits, paths
from ...support.disk import Disk
from ...support.gate import Gate
from ...support.roles import role_of
from ...support.window import Times, Window


class Leads(NamedTuple):
    """Where to look for a call's outputs, as absolute spellings."""

    cwd: str | None
    named: Sequence[str]  # in the call's own text
    printed: Sequence[str] = ()  # in its result
    shared: str = ""  # where the host keeps what is sent in every chat


class Outputs(NamedTuple):
    """Each written path, as spelled, with its time. ``cut`` is true if a limit ended the search."""

    made: dict[str, float]
    cut: bool = False


class _Folder(NamedTuple):
    spelled: str
    real: str
    top: str  # the outermost new folder that it is or lies in, if any


def find_outputs(disk: Disk, gate: Gate, leads: Leads, window: Window) -> Outputs:
    return _Search(disk, gate, window).run(leads)


def written_among(disk: Disk, real_paths: Sequence[str], window: Window) -> dict[str, float]:
    """Those of the paths that the call has made or written, each with its time."""
    found = zip(real_paths, disk.times(real_paths), strict=True)
    return {path: at for path, times in found if times and (at := _written_at(path, times, window))}


def _written_at(path: str, times: Times, window: Window) -> float | None:
    if window.covers(times.born):
        return times.born if times.is_dir else max(times.born, times.mtime)
    # A log that grows while it is read is being written by someone else.
    if not times.is_dir and window.covers(times.mtime) and role_of(path) != "log":
        return times.mtime
    return None


class _Search:
    def __init__(self, disk: Disk, gate: Gate, window: Window) -> None:
        self._disk, self._gate, self._window = disk, gate, window
        self._deadline = time.monotonic() + limits.OUTPUT_SECONDS
        self._entries_left = limits.OUTPUT_ENTRIES
        self._pending: deque[_Folder] = deque()
        self._seen: set[str] = set()
        self._files: dict[str, dict[str, float]] = {}  # by their top folder; "" for none
        self._tops: dict[str, float] = {}
        self._clones: set[str] = set()
        self._real_files: set[str] = set()

    def run(self, leads: Leads) -> Outputs:
        named = self._follow(leads)
        while self._pending and not self._is_spent:
            self._list(self._pending.popleft())
        if len(self._real_files) > limits.OUTPUT_FILES:
            return Outputs(self._tops | named, self._is_spent)
        made = {top: self._tops[top] for top in self._clones}
        for top, files in self._files.items():
            if top not in self._clones:
                made |= {
                    p: at for p, at in files.items() if not paths.is_under_any(p, self._clones)
                }
        return Outputs(made | named, self._is_spent)

    @property
    def _is_spent(self) -> bool:
        return self._entries_left <= 0 or self._time_left <= 0

    @property
    def _time_left(self) -> float:
        return self._deadline - time.monotonic()

    def _follow(self, leads: Leads) -> dict[str, float]:
        """Look at the leads themselves. Returns the paths that the call both named and wrote."""
        parents = map(paths.parent, leads.named)
        # What appears beside a received file is most likely another chat's attachment.
        beside = (at for at in parents if paths.key(at) != paths.key(leads.shared))
        folders = [*filter(None, [leads.cwd]), *beside]
        spelled = list(dict.fromkeys([*folders, *leads.named, *leads.printed]))
        looks = zip(spelled, self._disk.look(spelled, self._time_left), strict=True)
        real = {path: look.path for path, look in looks if look.exists}
        found = zip(real, self._disk.times(list(real.values()), self._time_left), strict=True)
        named: dict[str, float] = {}
        new_folders: set[str] = set()
        in_text = set(leads.named)
        # Outermost first, so that a folder inside a new one is not taken for a top.
        for path, times in sorted(found, key=lambda item: len(real[item[0]])):
            if times is None or self._gate.refuses(real[path], path, wanted=True):
                continue
            written_at = _written_at(real[path], times, self._window)
            if written_at and path in in_text:
                named[path] = written_at
            if self._is_noise(real[path], path):
                continue
            if not times.is_dir:
                if written_at:
                    self._keep("", path, real[path], written_at)
            elif not paths.is_under_any(real[path], new_folders):
                # The host makes a chat's workspace on its first call. That is no output.
                is_new = bool(written_at) and path != leads.cwd
                if is_new:
                    new_folders.add(real[path])
                self._enter(_Folder(path, real[path], path if is_new else ""), times)
        return named

    def _enter(self, folder: _Folder, times: Times) -> None:
        if folder.real in self._seen:
            return
        self._seen.add(folder.real)
        if folder.top == folder.spelled:
            self._tops[folder.top] = times.born
        if folder.top or self._window.has_begun_by(times.mtime):  # else no entry of it is new
            self._pending.append(folder)

    def _list(self, folder: _Folder) -> None:
        if folder.top and len(self._real_files) > limits.OUTPUT_FILES:
            return  # only the top will be indexed
        names = self._disk.names(folder.real, self._entries_left, self._time_left)
        self._entries_left -= len(names)
        if folder.top == folder.spelled and ".git" in names:
            self._clones.add(folder.top)
            return
        reals = [paths.join(folder.real, name) for name in names]
        found = zip(names, reals, self._disk.times(reals, self._time_left), strict=True)
        for name, real, times in found:
            # An old file that was written and is not named may be anyone's work.
            if times is None or times.is_link or not self._window.covers(times.born):
                continue
            spelled = paths.join(folder.spelled, name)
            if self._gate.refuses(real, spelled, wanted=True) or self._is_noise(real, spelled):
                continue
            if times.is_dir:
                self._enter(_Folder(spelled, real, folder.top or spelled), times)
            else:
                self._keep(folder.top, spelled, real, max(times.born, times.mtime))

    def _is_noise(self, real: str, spelled: str) -> bool:
        """Whether it is in a cache or the like. Unlike the gate, this lets /tmp be searched."""
        return any(map(self._gate.noise.is_in_noise, (real, paths.normalise(spelled))))

    def _keep(self, top: str, spelled: str, real: str, at: float) -> None:
        self._files.setdefault(top, {})[spelled] = at
        self._real_files.add(real)
