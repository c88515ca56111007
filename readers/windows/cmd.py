"""Finding the paths in a command for cmd.exe."""

import ntpath
import re

from ...support import limits
from ..file_effects import MAY_WRITE, READS, redirected
from ..found_paths import UNKNOWN, ExhaustedError, Found
from . import common

_TOKEN = re.compile(
    r'(?P<sign>\d?>&\d|\d?>>?|<|&&?|\|\|?|[()\n])|(?:"[^"\n]*"?|\^.|[^\s"<>&|()^])+'
)
_VARIABLE = re.compile(r"%([^%\s\"]{1,50})%|%%?~?\w+")
_TAKE_PATHS = {
    **dict.fromkeys("type more del erase rd rmdir dir tree attrib".split(), READS),
    **dict.fromkeys("md mkdir copy mklink".split(), MAY_WRITE),
}
_TAKE_NONE = (
    "echo rem title color cls pause exit goto setlocal endlocal path ver cd chdir for".split()
)
_PREFIXES = ("if", "not", "do", "else", "call", "start", "")


def read(text: str, cwd: str | None, found: Found) -> None:
    _Reader(cwd, found).read(text)


class _Reader:
    def __init__(self, cwd: str | None, found: Found) -> None:
        self._cwd, self._found = cwd, found
        self._pushed: list[str | None] = []
        self._variables: dict[str, str] = {}

    def read(self, text: str) -> None:
        argv: list[str] = []
        before = ""
        for count, token in enumerate(_TOKEN.finditer(f"{text}\n")):
            if count > limits.CALL_WORDS:
                raise ExhaustedError
            sign = token["sign"] or ""
            if not sign and before.endswith(("<", ">")):
                common.add(self._word(token[0]), self._cwd, self._found, redirected(before))
            elif not sign:
                argv.append(self._word(token[0]))
            elif "<" not in sign and ">" not in sign:
                self._command(argv)
                argv = []
            before = sign

    def _word(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            name = (match[1] or "").lower()
            known = self._cwd if name == "cd" else self._variables.get(name)
            self._found.spend(len(known or ""))
            return known or common.variable(name, self._found.home)

        return _VARIABLE.sub(value, re.sub(r'"([^"]*)"?|\^(.)', r"\1\2", text))

    def _command(self, argv: list[str]) -> None:
        argv = self._without_prefixes(argv)
        if not argv:
            return
        name, found = argv[0].lower().lstrip("@"), self._found
        operands = [word for word in argv[1:] if not common.is_switch(word)]
        if name in ("cd", "chdir", "pushd") and operands:
            self._pushed += [self._cwd] if name == "pushd" else []
            self._cwd = found.folder(" ".join(operands), self._cwd)  # it needs no quotes
        elif name == "popd":
            self._cwd = self._pushed.pop() if self._pushed else None
        elif re.fullmatch("[a-z]:", name):  # another drive, whose current folder is not known
            self._cwd = self._cwd if (self._cwd or "").lower().startswith(name) else None
        elif name == "set":
            variable, _, value = " ".join(argv[1:]).partition("=")
            self._variables[variable.lower()] = value or UNKNOWN
        elif name == "move" and operands:
            found.move(operands[:1], (operands[1:] or ["."])[0], self._cwd)
        elif name in ("ren", "rename") and operands[1:]:
            old, new = operands[:2]
            found.move([old], ntpath.join(ntpath.dirname(old), new), self._cwd)
        elif name in _TAKE_PATHS:
            for word in operands or (["."] if name == "dir" else []):
                common.add(word, self._cwd, found, _TAKE_PATHS[name])
        elif name not in _TAKE_NONE:
            common.read_program(argv, self._cwd, found)

    def _without_prefixes(self, argv: list[str]) -> list[str]:
        """Return the command after ``if exist X``, ``do``, ``else``, ``call`` or ``start``."""
        at = 0
        while at < len(argv):
            word = argv[at].lower()
            if word == "exist" and 0 < at < len(argv) - 1:
                common.add(argv[at + 1], self._cwd, self._found)
                at += 1
            elif word not in _PREFIXES and not common.is_switch(word):
                break
            self._found.effects.is_detached |= word == "start"
            at += 1
        return argv[at:]
