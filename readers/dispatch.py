"""Handing each text of a call to the reader of its language."""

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
    """Read every queued script, and the commands nested in them."""
    while found.scripts:
        script = found.scripts.popleft()
        found.effects.after_writer = script.after_writer
        _READERS[script.language](script.text, script.cwd, found)
