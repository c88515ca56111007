"""Handing each text of a call to the reader of its language."""

from __future__ import annotations

from . import python, shell
from .found_paths import Found
from .windows import cmd, powershell

_READERS = {
    "shell": shell.read,
    "powershell": powershell.read,
    "cmd": cmd.read,
    "python": python.read,
}


def read_waiting(found: Found) -> None:
    """Read what ``Found.run`` was given, and the commands inside those."""
    while found.scripts:
        script = found.scripts.popleft()
        found.effects.after_writer = script in found.after_writers
        _READERS[script.language](script.text, script.cwd, found)
