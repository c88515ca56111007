"""What PowerShell and cmd have in common: Windows' folders, and programs with /switches."""

from __future__ import annotations

import ntpath
import os
import re
from typing import NamedTuple

from ...support import paths
from .. import program_arguments
from ..file_effects import MAY_WRITE, READS, Access
from ..found_paths import UNKNOWN, Found

# Variables that name a folder, and where each usually is. ~ is the user's profile.
_FOLDERS = {
    "appdata": r"~\AppData\Roaming",
    "localappdata": r"~\AppData\Local",
    "temp": r"~\AppData\Local\Temp",
    "tmp": r"~\AppData\Local\Temp",
    "onedrive": r"~\OneDrive",
    "public": r"C:\Users\Public",
    "programdata": r"C:\ProgramData",
    "programfiles": r"C:\Program Files",
    "programfiles(x86)": r"C:\Program Files (x86)",
    "systemroot": r"C:\Windows",
    "windir": r"C:\Windows",
    "systemdrive": "C:",
}
_SWITCH = re.compile(r"/[A-Za-z?+-][\w-]{0,20}(?:[:,](.*))?", re.DOTALL)
_ATTACHED = re.compile(r"-[A-Za-z]{1,2}([A-Za-z]:\\.*)")  # as in 7z's -oC:\out
_WORD = re.compile(r'(?:"[^"]*"?|[^\s"])+')


class _Operands(NamedTuple):
    """Which operands are paths. Those of a program that is not listed are read as on POSIX."""

    start: int = 0
    stop: int | None = None


_SEARCHERS = ("findstr", "find")
_PROGRAMS = {
    **dict.fromkeys(_SEARCHERS, _Operands(1)),
    **dict.fromkeys("robocopy xcopy".split(), _Operands(0, 2)),
    **dict.fromkeys("icacls cacls takeown".split(), _Operands(0, 1)),
    **dict.fromkeys(
        "where reg sc net netsh wmic tasklist taskkill schtasks ipconfig setx chcp timeout".split(),
        _Operands(0, 0),
    ),
}


def variable(name: str, home: str | None) -> str:
    """The value of an environment variable, if it names a folder."""
    name = name.lower()
    if name in ("userprofile", "home"):
        return home or UNKNOWN
    if name not in _FOLDERS or home is None:
        return UNKNOWN
    actual = os.environ.get(name.upper(), "")
    return actual if paths.is_windows(actual) else _FOLDERS[name].replace("~", home)


def words(text: str) -> list[str]:
    """A command line as a Windows program cuts it up."""
    return [word.replace('"', "") for word in _WORD.findall(text)]


def is_switch(word: str) -> bool:
    return _SWITCH.fullmatch(word) is not None


def add(word: str, cwd: str | None, found: Found, access: Access = MAY_WRITE) -> None:
    """Add a word, unless it is a wildcard, a device or a place such as HKLM:."""
    if is_provider(word) or word.lower() in ("nul", "con"):
        return
    if re.search(r"[*?]", word.removeprefix("\\\\?\\")):
        found.expect(found.expand_home(word), cwd, access)
    else:
        found.add(found.expand_home(word), cwd, access=access)


def is_provider(word: str) -> bool:
    return re.match(r"\w{2,}:", word) is not None


def run(argv: list[str], cwd: str | None, found: Found, stdin: str | None = None) -> None:
    """Read the arguments of a program, as opposed to a command of the shell itself."""
    program, *args = (found.expand_home(word) for word in argv)
    name = ntpath.basename(program).lower().removesuffix(".exe")
    if name == "cmd":
        found.run("cmd", _line_after(args, "/[ck]"), cwd)
    elif name in ("powershell", "pwsh"):
        _powershell(args, cwd, found)
    elif name in _PROGRAMS:
        start, stop = _PROGRAMS[name]
        if any(word.lower().startswith(("/c:", "/g:")) for word in args):
            start = 0  # findstr has its pattern already
        for word in [word for word in args if not is_switch(word)][start:stop]:
            add(word, cwd, found, READS if name in _SEARCHERS else MAY_WRITE)
    else:
        if not ntpath.dirname(program) and re.search(r"\.(ps1|bat|cmd|py)$", name):
            add(program, cwd, found)
        program_arguments.read(
            [program, *(word for word in args if not is_switch(word))], cwd, found, stdin
        )
    for word in args if name not in ("cmd", *_SEARCHERS) else ():
        option = _SWITCH.fullmatch(word) or _ATTACHED.fullmatch(word)
        if option and paths.is_windows(option[1] or ""):
            add(option[1], cwd, found)
    if name in ("cmd", "powershell", "pwsh", *_PROGRAMS) and name not in _SEARCHERS:
        found.effects.open_end()


def _powershell(args: list[str], cwd: str | None, found: Found) -> None:
    for n, word in enumerate(args):
        if word.lower().endswith(".ps1"):
            return program_arguments.read([ntpath.join(".", word), *args[n + 1 :]], cwd, found)
        if word.lower() in ("-c", "-command"):
            return found.run("powershell", " ".join(args[n + 1 :]), cwd)
    return None


def _line_after(args: list[str], switch: str) -> str:
    """One argument is a whole command. Of several, those with spaces get their quotes back."""
    starts = (n + 1 for n, word in enumerate(args) if re.fullmatch(switch, word, re.IGNORECASE))
    rest = args[next(starts, len(args)) :]
    return " ".join(f'"{word}"' if rest[1:] and " " in word else word for word in rest)
