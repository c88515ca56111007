"""Which of one program's arguments are paths."""

from __future__ import annotations

import re
from collections import deque

from ..support import paths
from .file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access
from .found_paths import Found
from .program_options import TEXT_OPTIONS, USAGES, Usage
from .program_writes import DETACHERS, WRITINGS, Writing

OWN_SCRIPT = "pathsearch.py"
_VERSIONED = re.compile(r"(python|pypy|ipython|pip)[\d.]*w?")
_KEY_VALUE = re.compile(r"[A-Za-z_][\w.-]*=")
# container:path or namespace/pod:path, but not a Windows drive
_ELSEWHERE = re.compile(r"(?![A-Za-z]:[/\\])\w[\w.-]*(/[\w.-]+)?:")
_MODE = re.compile(r"-[rwxXst][rwxXstugoa,+=-]*")
# A bare name is a volume's, not a folder's.
_MOUNTED = re.compile(r"(?:^(?=.+:)|\b(?:source|src)=)((?:[A-Za-z]:)?[./\\~][^:,]*)")
_SYSTEM_PROGRAM = re.compile(r"(/usr)?/bin/[^/]+|[^/\\]+")
_MOST_WRAPPERS = 8


def read(
    argv: list[str], cwd: str | None, found: Found, stdin: str | None = None, depth: int = 0
) -> None:
    if not argv or depth > _MOST_WRAPPERS or _name(argv[0]) == OWN_SCRIPT:
        return
    if "/" in argv[0] or "\\" in argv[0]:
        found.add(argv[0], cwd)
    name, args = _name(argv[0]), argv[1:]
    family_name, _, _ = name.partition(":")
    usage = USAGES.get(name) or USAGES.get(f"{family_name}:*", Usage())
    writing = WRITINGS.get(name, Writing()) if _SYSTEM_PROGRAM.fullmatch(argv[0]) else Writing()
    call = _Call(usage, cwd, found, writing)
    found.effects.is_detached |= name in DETACHERS
    inner = None
    if name == "eval":
        found.run("shell", " ".join(args), cwd)
    elif name == "find":
        inner = _find(args, cwd, found)
    elif family := call.usage.family:
        if rest := call.parse(args, stop=True):
            subcommand = rest[0] if re.fullmatch(r"[\w-]+", rest[0]) else "*"
            inner = [f"{family}:{subcommand}", *rest[1:]]
    elif name in ("su", "runuser"):
        call.as_user(args)
    elif call.usage.language:
        inner = call.interpreter(args, stdin)
    elif call.usage.wraps:
        rest = call.parse(args, stop=True)[call.usage.skip :]
        start = next((n for n, word in enumerate(rest) if not _KEY_VALUE.match(word)), len(rest))
        inner = rest[start:]
        if name.endswith(":run") and inner and inner[0].endswith(".py"):
            inner = ["python", *inner]
    else:
        call.program(name.removeprefix("git:"), args)
    if inner:
        read(inner, call.cwd, found, stdin, depth + 1)
    # These two give the inner command more paths than its text has.
    if inner and name in ("find", "xargs"):
        found.effects.open_end()
    if not inner and not writing.is_closed:
        found.effects.open_end()


def _name(program: str) -> str:
    name = program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return versioned[1] if (versioned := _VERSIONED.fullmatch(name)) else name


def _find(args: list[str], cwd: str | None, found: Found) -> list[str] | None:
    """Add the starting points, and return the command of an -exec."""
    for word in args:
        if word in ("-H", "-L", "-P"):
            continue
        if word.startswith("-") or word in ("(", "!"):
            break
        found.add(word, cwd, access=READS)
    runs = [n for n, word in enumerate(args) if word in ("-exec", "-execdir")]
    if not runs:
        return None
    command = args[runs[0] + 1 :]
    return command[: next((n for n, word in enumerate(command) if word in (";", "+")), None)]


class _Call:
    def __init__(self, usage: Usage, cwd: str | None, found: Found, writing: Writing) -> None:
        self.usage = usage
        self._writing = writing
        self.cwd = cwd
        self._found = found
        self._options: dict[str, str] = {}
        self._base = ""  # what a ``rebase`` option has put before the operands
        self._outputs: dict[str, None] = {}  # the words after its output options
        valued = (usage.text, usage.path, usage.chdir, usage.code, usage.rebase)
        self._valued = {*" ".join((*valued, usage.into, usage.mounts)).split()}
        if usage.language == "python":
            self._valued.add("-m")

    def program(self, name: str, args: list[str]) -> None:
        usage = self.usage
        if name == "tar" and args and args[0].isalpha():
            args = [f"-{args[0]}", *args[1:]]  # tar czf
        if name == "chmod":  # -x is a mode
            args = [f"a{word}" if _MODE.fullmatch(word) else word for word in args]
        operands = self.parse(args, usage.stops)
        self._add_outputs()
        if usage.remote:
            operands = [word for word in operands if not _ELSEWHERE.match(word)]
        if name in ("sed", "gsed") and operands[:1] == [""]:
            del operands[0]  # BSD's sed -i ''
        by_option = any(option in self._options for option in usage.instead.split())
        operands = operands[0 if by_option else usage.skip :][: usage.most]
        folder = self._options.get("-t") or self._options.get("--target-directory")
        if name == "mv" and folder:
            self._found.move(operands, folder, self.cwd, into=True)
        elif name == "mv" and len(operands) > 1:
            self._found.move(operands[:-1], operands[-1], self.cwd)
        elif name in ("ls", "tree") and not operands:
            self._found.add(".", self.cwd, access=READS)
        elif not any(_name(word) == OWN_SCRIPT for word in operands[:1]):
            if folder and self._writing.copies:
                operands.append(folder)
            self._add_operands(operands, self._is_in_place(args))

    def _add_operands(self, operands: list[str], in_place: bool) -> None:
        writing = self._writing
        target = operands[writing.target] if operands and writing.target is not None else None
        for word in operands:
            if not self.usage.named or re.search(r"[./\\]", word):
                # "sort -o a a" has its output among the operands too.
                if in_place or (word in self._outputs and "-o" in self._valued):
                    self._edit(word)
                elif word == target or word in self._outputs:
                    self._operand(word, writing.to_target)
                else:
                    self._operand(word, writing.operands)
        if target and writing.copies:
            for word in operands[:-1]:
                self._found.expect(f"{target}/{paths.name(word)}", self.cwd, WRITES)

    def _edit(self, word: str) -> None:
        self._operand(word, WRITES)
        if spelling := self._found.locate(word, self.cwd):
            self._found.effects.edited.add(spelling.path)

    def _is_in_place(self, args: list[str]) -> bool:
        """Also in a cluster such as -pi.bak, and with a suffix as in --in-place=.bak."""
        switches = self._writing.in_place.split()
        return bool(switches) and any(
            word.partition("=")[0] in switches or re.match("-[0Eanlprsuwz]*i", word)
            for word in args
        )

    def _add_outputs(self) -> None:
        """The options for the folder and for the file in it may come in either order."""
        into = [self._options[o] for o in self.usage.into.split() if o in self._options]
        for folder in into:
            self._operand(folder, WRITES)
        for name in self._outputs if self.usage.into else ():
            self._operand(paths.join(*into[:1], name), REPLACES)

    def interpreter(self, args: list[str], stdin: str | None) -> list[str] | None:
        """Pass its program to the right reader. Returns the command of ``python -m``."""
        usage = self.usage
        rest = self.parse(args, stop=True)
        code = next((self._options[o] for o in usage.code.split() if o in self._options), None)
        if usage.language == "python" and "-m" in self._options:
            module = self._options["-m"]
            if script := self._found.locate(f"{module.replace('.', '/')}.py", self.cwd):
                self._found.effects.use(script.path, MAY_WRITE)  # it may be one of the agent's
            return [module, *rest]
        if code is not None and usage.language == "powershell":
            code, rest = " ".join([code, *rest]), []
        if code is None and rest[:1] in ([], ["-"]):
            code = stdin
        if code is not None:
            self._found.run(usage.language, code, self.cwd)
        _Call(Usage(), self.cwd, self._found, Writing()).program("", rest)
        return None

    def as_user(self, args: list[str]) -> None:
        """su takes options after the user's name too, and gives the command another home."""
        if "-" in self.parse(args):
            self.cwd = None
        for option in self.usage.code.split():
            if option in self._options:
                self._found.run("shell", f"unset HOME\n{self._options[option]}", self.cwd)

    def parse(self, args: list[str], stop: bool = False) -> list[str]:
        """Deal with the options and return the operands. With ``stop``, the first ends them."""
        operands: list[str] = []
        queue = deque(args)
        while queue:
            word = queue.popleft()
            if word == "--":
                break
            if word == "-" or not word.startswith("-"):
                operands.append(self._based(word))
                if stop:
                    break
            elif word in self.usage.pairs.split():
                for _ in range(min(2, len(queue))):
                    queue.popleft()
            else:
                option, value = self._split(word)
                valued = option in self._valued or option in TEXT_OPTIONS
                if value is None and queue and valued and option not in self.usage.flags.split():
                    value = queue.popleft()
                if option in self._writing.outputs.split() and (value or queue):
                    self._outputs[value or queue[0]] = None
                self._option(option, value or "")
                if stop and self.usage.language and option in ("-c", "-m"):
                    break
        return [*operands, *map(self._based, queue)]

    def _based(self, word: str) -> str:
        self._found.spend(len(self._base))
        return paths.join(self._base, word) if self._base else word

    def _split(self, word: str) -> tuple[str, str | None]:
        """--name=value, or the first option with a value in a cluster such as -rnA3."""
        if word in self._valued or word in TEXT_OPTIONS:
            return word, None
        if word.startswith("--"):
            option, equals, value = word.partition("=")
            return option, value if equals else None
        clusters = self.usage.language != "powershell"
        for n, letter in enumerate(word[1:8] if clusters else "", 2):
            if f"-{letter}" in self._valued:
                return f"-{letter}", word[n:] or None
            if not letter.isalpha():
                break
        option, equals, value = word.partition("=")
        return option, value if equals else None

    def _option(self, option: str, value: str) -> None:
        self._options[option] = value
        if option in self.usage.chdir.split():
            self.cwd = self._found.folder(value, self.cwd)
        elif option in self.usage.login.split():
            self.cwd = None
        elif option in self.usage.rebase.split():
            self._base = self._based(value)
            self._operand(self._base)
        elif option in self.usage.mounts.split():
            if mounted := _MOUNTED.search(value):
                self._operand(mounted[1])
        elif option in self._writing.outputs.split() and option not in self.usage.text.split():
            if value and not self.usage.into and self._takes_path(option, value):
                self._operand(value, REPLACES)
        elif option in self.usage.path.split():
            self._operand(value, min(self._writing.operands, MAY_WRITE))
        elif option in self._valued or option in TEXT_OPTIONS:
            if upload := re.fullmatch(r"(?:\w+=)?@(.+)", value):  # curl -d @body.json
                self._found.add(upload[1], self.cwd, doubtful=True)
        elif self._takes_path(option, value):
            self._operand(value, min(self._writing.operands, MAY_WRITE))

    def _takes_path(self, option: str, value: str) -> bool:
        is_listed = option in self.usage.path.split()
        return is_listed or (self.usage.most != 0 and bool(re.search(r"[./\\]", value)))

    def _operand(self, word: str, access: Access = MAY_WRITE) -> None:
        if word in ("-", "]", "]]", "{}") or "\n" in word:
            return
        self._found.add(word, self.cwd, access=access)
        if (pair := _KEY_VALUE.match(word)) and re.search(r"[./]", word[pair.end() :]):
            self._found.add(word[pair.end() :], self.cwd, doubtful=True)  # dd if=disk.img
