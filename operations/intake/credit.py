"""How far a group may take a file for its own, when the disk shows it written during its call."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from enum import Enum

from ...capture import Call
from ...support import limits, paths
from ...support.credentials import is_credential
from ...support.disk import Disk
from ...support.readers.effects import REPLACES
from ...support.readers.found import GLOB
from ...support.window import Window
from .outputs import Leads


class Credit(Enum):
    MADE = "made"  # the call or its result named it, and all that it holds is new
    EDITED = "edited"  # the same, but it may still hold what it held before
    GUESSED = "guessed"  # anyone may have saved it there; the chat may list it
    NONE = "none"  # it is indexed, but not as that chat's


def credits_for(
    disk: Disk, call: Call, leads: Leads, window: Window, written: Collection[str]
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
    has_key = any(map(is_credential, leads.named))

    def credit(path: str, is_new: bool) -> Credit:
        is_inside = paths.is_under_any(path, workspace)
        if leads.claims.has(path):
            return Credit.NONE
        if path not in named and path not in printed:
            return Credit.GUESSED if is_inside else Credit.NONE
        # A listing prints other people's files too.
        if has_key or (path not in named and leads.lists_folders and not is_inside):
            return Credit.GUESSED
        if (is_new or path in replaced) and path not in edited:
            return Credit.MADE
        return Credit.EDITED

    files = list(real(written))
    found = zip(files, disk.times(files), strict=True)
    return {path: credit(path, bool(times and window.covers(times.born))) for path, times in found}
