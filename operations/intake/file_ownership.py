"""Deciding which files a chat may take for its own, and storing the version that it has seen."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from enum import Enum

from ...capture import Call
from ...readers.file_effects import REPLACES
from ...readers.found_paths import GLOB
from ...store.writer import Writer
from ...support import limits, paths
from ...support.credentials import is_credential
from ...support.disk_probe import Disk
from ...support.file_times import TICK, Window
from ...support.records import Place, Sighting, Stat
from .written_file_scan import Leads


class Credit(Enum):
    """How far the disk's evidence makes an output the calling chat's own."""

    MADE = "made"  # the call or its result named it, and all that it holds is new
    EDITED = "edited"  # it was named, but may still hold what it held before
    GUESSED = "guessed"  # anyone may have saved it there; the chat may list it
    NONE = "none"  # it is indexed, but not as that chat's


def _altered(stat: Stat) -> float:
    """Return when a file last changed in any way. Windows' ctime is the time of creation."""
    return (stat.mtime if os.name == "nt" else stat.ctime) or 0


def _predates(stat: Stat | None, call: Call) -> bool:
    return stat is not None and not Window(call.at).has_begun_by(_altered(stat))


def credits_for(
    disk: Disk,
    call: Call,
    leads: Leads,
    window: Window,
    written: Collection[str],
    at_start: Mapping[str, Stat],
) -> dict[str, Credit]:
    """Judge how far each written file is the calling chat's own, by real path."""
    if call.is_private or not written:  # an admin in private may have any file
        return {}

    def real(spellings: Iterable[str]) -> set[str]:
        return {look.path for look in disk.look(list(spellings), limits.OUTPUT_SECONDS)}

    effects = leads.effects
    whole_names = (glob for glob in effects.globs if not GLOB.search(glob))
    named = real({*leads.named, *leads.hinted, *whole_names}.difference(leads.recalled))
    printed, edited = real(leads.printed), real(effects.edited)
    replaced = real(path for path, access in effects.access.items() if access is REPLACES)
    workspace = [*real(filter(None, [call.workspace]))]
    # A copy or an archive of a key is as secret as the key.
    has_key = any(map(is_credential, [*leads.named, *leads.printed]))

    def credit(path: str, is_new: bool) -> Credit:
        is_inside = paths.is_under_any(path, workspace)
        if leads.claims.has(path):
            return Credit.NONE
        if path not in named and path not in printed:
            return Credit.GUESSED if is_inside else Credit.NONE
        # A listing prints other people's files too.
        if has_key or (path not in named and effects.lists_folders and not is_inside):
            return Credit.GUESSED
        # Many programs edit a file by putting a new one in its place.
        is_new = is_new and not _predates(at_start.get(path), call)
        if (is_new or path in replaced) and path not in edited:
            return Credit.MADE
        return Credit.EDITED

    files = list(real(written))
    found = zip(files, disk.times(files), strict=True)
    return {path: credit(path, bool(times and window.covers(times.born))) for path, times in found}


@dataclass
class CallSightings:
    """Stores the version of each file that a call's chat has seen, and whether it owns that."""

    writer: Writer
    call: Call
    at_start: Mapping[str, Stat]  # the call's files when it began, as far as they are known
    credits: Mapping[str, Credit]  # for its outputs
    until: float  # nothing later is its work

    def chat_for(self, place: Place) -> str:
        """Return the chat that a hit belongs to; empty for an output that may be anyone's."""
        return "" if self.credits.get(place.path) is Credit.NONE else self.call.owner

    def last(self, place: Place) -> Sighting | None:
        return self.writer.sightings.last(place, self.call.owner)

    def used(self, place: Place, stat: Stat | None, has_worked: bool) -> None:
        """Note a file that the call used without writing it, though a chmod sets its ctime."""
        last = self.last(place)
        was_intact = last is not None and last.is_of(self.at_start.get(place.path))
        if last and was_intact and last.is_like(stat):
            self._see(place, stat, last.is_own)
        # A command such as ls names a file without showing what it has become.
        elif has_worked and (last is None or self.call.tool.effect == "reads"):
            self._see(place, stat, bool(last and last.is_own and last.is_of(stat)))

    def moved(self, old: Place, new: Place, stat: Stat | None, last: Sighting | None) -> None:
        """Carry ``last``, the sighting at a file's old place, over a move, which sets the ctime."""
        if last is None:
            self._see(new, stat, is_own=False)
        elif last.is_like(stat) and not self._was_changed(old, last):
            self._see(new, stat, last.is_own)
        else:
            self.writer.sightings.keep(new, self.call.owner, last._replace(is_own=False))

    def written(self, place: Place, stat: Stat | None) -> None:
        """Note a file that the call wrote. An edit leaves the chat's right to it as it was."""
        credit, last = self.credits.get(place.path), self.last(place)
        if self.call.tool.effect == "writes":
            credit = Credit.MADE if self.call.tool.replaces else Credit.EDITED
        if credit is not Credit.EDITED or last is None:
            self._see(place, stat, credit is Credit.MADE)
        elif not self._was_changed(place, last):
            self._see(place, stat, last.is_own and last.is_of(self.at_start.get(place.path)))

    def shared(self, place: Place, stat: Stat | None, chat: str) -> None:
        """Note a file that was sent to or from ``chat``, which makes it that chat's own."""
        self.writer.sightings.see(place, chat if self._is_as_left(stat) else "", stat, is_own=True)

    def _was_changed(self, place: Place, last: Sighting) -> bool:
        """Whether the file is known to have been changed from elsewhere before the call."""
        was = self.at_start.get(place.path)
        return _predates(was, self.call) and not last.is_of(was)

    def _see(self, place: Place, stat: Stat | None, is_own: bool) -> None:
        chat = self.chat_for(place) if self._is_as_left(stat) else ""
        self.writer.sightings.see(place, chat, stat, is_own)

    def _is_as_left(self, stat: Stat | None) -> bool:
        """Whether the file is still as the call left it, since the disk is asked only later."""
        return stat is None or _altered(stat) <= self.until + TICK
