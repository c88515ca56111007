"""What PowerShell and cmd have in common: Windows' folders, and programs with /switches."""

import ntpath
import os
import re
from itertools import dropwhile

from ...support import paths
from .. import program_paths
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
# How many leading operands are paths. A program that is not listed is read as on POSIX.
_PATH_COUNTS = {
    **dict.fromkeys("robocopy xcopy".split(), 2),
    **dict.fromkeys("icacls cacls takeown".split(), 1),
    **dict.fromkeys("where reg sc net netsh wmic tasklist taskkill schtasks ipconfig".split(), 0),
    **dict.fromkeys("setx chcp timeout".split(), 0),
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
    """Split a command line into words, as a Windows program does."""
    return [word.replace('"', "") for word in _WORD.findall(text)]


def is_switch(word: str) -> bool:
    return _SWITCH.fullmatch(word) is not None


def add(word: str, cwd: str | None, found: Found, access: Access = MAY_WRITE) -> None:
    """Add a word, unless it is a wildcard, a device or a place such as HKLM:."""
    if is_provider(word) or word.lower() in ("nul", "con"):
        return
    if re.search(r"[*?]", word.removeprefix("\\\\?\\")):
        found.add_glob(found.expand_home(word), cwd, access)
    else:
        found.add(found.expand_home(word), cwd, access=access)


def is_provider(word: str) -> bool:
    """Whether a word is on a PowerShell drive that holds no files, such as HKLM: or Env:."""
    return re.match(r"\w{2,}:", word) is not None


def read_program(argv: list[str], cwd: str | None, found: Found, stdin: str | None = None) -> None:
    """Read the arguments of a program, as opposed to a command of the shell itself."""
    program, *args = (found.expand_home(word) for word in argv)
    name = ntpath.basename(program).lower().removesuffix(".exe")
    operands = [word for word in args if not is_switch(word)]
    if name in ("findstr", "find"):
        has_pattern = any(word.lower().startswith(("/c:", "/g:")) for word in args)
        for word in operands if has_pattern else operands[1:]:
            add(word, cwd, found, READS)
        return
    if name == "cmd":
        found.queue("cmd", _cmd_line(args), cwd)
        found.effects.open_end()
        return
    if name in ("powershell", "pwsh"):
        _read_powershell(args, cwd, found)
        found.effects.open_end()
    elif name in _PATH_COUNTS:
        for word in operands[: _PATH_COUNTS[name]]:
            add(word, cwd, found)
        found.effects.open_end()
    else:
        if not ntpath.dirname(program) and re.search(r"\.(ps1|bat|cmd|py)$", name):
            add(program, cwd, found)
        program_paths.read([program, *operands], cwd, found, stdin)
    for word in args:
        option = _SWITCH.fullmatch(word) or _ATTACHED.fullmatch(word)
        if option and paths.is_windows(option[1] or ""):
            add(option[1], cwd, found)


def _read_powershell(args: list[str], cwd: str | None, found: Found) -> None:
    for n, word in enumerate(args):
        if word.lower().endswith(".ps1"):
            return program_paths.read([ntpath.join(".", word), *args[n + 1 :]], cwd, found)
        if word.lower() in ("-c", "-command"):
            return found.queue("powershell", " ".join(args[n + 1 :]), cwd)
    return None


def _cmd_line(args: list[str]) -> str:
    """Rebuild the command after cmd's /c or /k. Of several words, those with spaces are quoted."""
    rest = list(dropwhile(lambda word: word.lower() not in ("/c", "/k"), args))[1:]
    return " ".join(f'"{word}"' if rest[1:] and " " in word else word for word in rest)
