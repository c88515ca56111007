"""How far a group may take a file for its own, when the disk shows it written during its call."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterable, Mapping
from enum import Enum

from ...capture import Call
from ...support import limits, paths
from ...support.credentials import is_credential
from ...support.disk import Disk
from ...support.readers.effects import REPLACES
from ...support.readers.found import GLOB
from ...support.records import Stat
from ...support.window import Window
from .outputs import Leads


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
