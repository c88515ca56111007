"""How far a group may take a file for its own, when the disk shows it written during its call."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Mapping
from enum import Enum

from ...capture import Call
from ...readers.file_effects import REPLACES
from ...readers.found_paths import GLOB
from ...store.writer import Writer
from ...support import limits, paths
from ...support.credentials import is_credential
from ...support.disk import Disk
from ...support.file_times import TICK, Window
from ...support.records import Place, Sighting, Stat
from .output_search import Leads


class Credit(Enum):
    MADE = "made"  # the call or its result named it, and all that it holds is new
    EDITED = "edited"  # the same, but it may still hold what it held before
    GUESSED = "guessed"  # anyone may have saved it there; the chat may list it
    NONE = "none"  # it is indexed, but not as that chat's


def altered(stat: Stat) -> float:
    """When the file last changed in any way. Windows has the time of creation for a ctime."""
    return (stat.mtime if os.name == "nt" else stat.ctime) or 0


def predates(stat: Stat | None, call: Call) -> bool:
    return stat is not None and not Window(call.at).has_begun_by(altered(stat))


def credits_for(
    disk: Disk,
    call: Call,
    leads: Leads,
    window: Window,
    written: Collection[str],
    at_start: Mapping[str, Stat],
) -> dict[str, Credit]:
    """By real path. None are needed for an admin in private, who may have any file."""
    if call.is_private or not written:
        return {}

    def real(spellings: Iterable[str]) -> set[str]:
        return {look.path for look in disk.look(list(spellings), limits.OUTPUT_SECONDS)}

    whole_names = (glob for glob in leads.globs if not GLOB.search(glob))
    named = real({*leads.named, *leads.hinted, *whole_names}.difference(leads.recalled))
    printed, edited = real(leads.printed), real(leads.edited)
    replaced = real(path for path, access in leads.access.items() if access is REPLACES)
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
        if has_key or (path not in named and leads.lists_folders and not is_inside):
            return Credit.GUESSED
        # Many programs edit a file by putting a new one in its place.
        is_new = is_new and not predates(at_start.get(path), call)
        if (is_new or path in replaced) and path not in edited:
            return Credit.MADE
        return Credit.EDITED

    files = list(real(written))
    found = zip(files, disk.times(files), strict=True)
    return {path: credit(path, bool(times and window.covers(times.born))) for path, times in found}


class CallSightings:
    """``at_start`` has the call's files as they were when it began, as far as that is known.

    ``credits`` are those of its outputs, and nothing after ``until`` is its work.
    """

    def __init__(self, writer: Writer, call: Call) -> None:
        self._sightings, self._call = writer.sightings, call
        self.at_start: Mapping[str, Stat] = {}
        self.credits: Mapping[str, Credit] = {}
        self.until = math.inf

    def chat_for(self, place: Place) -> str:
        """The chat whose hit it is; empty for an output that may be anyone's."""
        return "" if self.credits.get(place.path) is Credit.NONE else self._call.owner

    def last(self, place: Place) -> Sighting | None:
        return self._sightings.last(place, self._call.owner)

    def used(self, place: Place, stat: Stat | None, has_worked: bool) -> None:
        """The call has not written the file, though it may have set its ctime, as chmod does."""
        last = self.last(place)
        was_intact = last is not None and last.is_of(self.at_start.get(place.path))
        if last and was_intact and last.is_like(stat):
            self._see(place, stat, last.is_own)
        # A command such as ls names a file without showing what it has become.
        elif has_worked and (last is None or self._call.tool.effect == "reads"):
            self._see(place, stat, bool(last and last.is_own and last.is_of(stat)))

    def moved(self, old: Place, new: Place, stat: Stat | None, last: Sighting | None) -> None:
        """``last`` is from its ``old`` place. The move itself has set the ctime."""
        if last is None:
            self._see(new, stat, is_own=False)
        elif last.is_like(stat) and not self._was_changed(old, last):
            self._see(new, stat, last.is_own)
        else:
            self._sightings.keep(new, self._call.owner, last._replace(is_own=False))

    def written(self, place: Place, stat: Stat | None) -> None:
        """An edit keeps what the file held, so the chat's right stays what it was."""
        credit, last = self.credits.get(place.path), self.last(place)
        if self._call.tool.effect == "writes":
            credit = Credit.MADE if self._call.tool.replaces else Credit.EDITED
        if credit is not Credit.EDITED or last is None:
            self._see(place, stat, credit is Credit.MADE)
        elif not self._was_changed(place, last):
            self._see(place, stat, last.is_own and last.is_of(self.at_start.get(place.path)))

    def shared(self, place: Place, stat: Stat | None, chat: str) -> None:
        """The file itself has been in that chat, sent to it or from it."""
        self._sightings.see(place, chat if self._is_as_left(stat) else "", stat, is_own=True)

    def _was_changed(self, place: Place, last: Sighting) -> bool:
        """Whether it is known to have been changed from elsewhere before the call."""
        was = self.at_start.get(place.path)
        return predates(was, self._call) and not last.is_of(was)

    def _see(self, place: Place, stat: Stat | None, is_own: bool) -> None:
        chat = self.chat_for(place) if self._is_as_left(stat) else ""
        self._sightings.see(place, chat, stat, is_own)

    def _is_as_left(self, stat: Stat | None) -> bool:
        """The disk is asked some time after the call, so the file may be someone else's by then."""
        return stat is None or altered(stat) <= self.until + TICK
