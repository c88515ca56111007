"""Finding the paths among one program's arguments, and what the program can do to each."""

import re
from collections import deque
from itertools import dropwhile, takewhile

from ..support import paths
from .file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access
from .found_paths import Found
from .program_options_table import TEXT_OPTIONS, USAGES, Usage
from .program_writes_table import DETACHERS, WRITINGS, Writing

_OWN_SCRIPT = "pathsearch.py"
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
    """Add the paths among a program's arguments, and those of any command that it wraps."""
    if not argv or depth > _MOST_WRAPPERS or _name(argv[0]) == _OWN_SCRIPT:
        return
    if "/" in argv[0] or "\\" in argv[0]:
        found.add(argv[0], cwd)
    name, args = _name(argv[0]), argv[1:]
    usage = USAGES.get(name) or USAGES.get(name.partition(":")[0] + ":*", Usage())
    writing = WRITINGS.get(name, Writing()) if _SYSTEM_PROGRAM.fullmatch(argv[0]) else Writing()
    invocation = _Invocation(usage, cwd, found, writing)
    found.effects.is_detached |= name in DETACHERS
    inner = None
    if name == "eval":
        found.queue("shell", " ".join(args), cwd)
    elif name == "find":
        inner = _find(args, cwd, found)
    elif usage.family:
        if rest := invocation.parse(args, stop=True):
            subcommand = rest[0] if re.fullmatch(r"[\w-]+", rest[0]) else "*"
            inner = [f"{usage.family}:{subcommand}", *rest[1:]]
    elif name in ("su", "runuser"):
        invocation.read_su(args)
    elif usage.language:
        inner = invocation.read_interpreter(args, stdin)
    elif usage.wraps:
        rest = invocation.parse(args, stop=True)[usage.skip :]
        inner = list(dropwhile(_KEY_VALUE.match, rest))
        if name.endswith(":run") and inner and inner[0].endswith(".py"):
            inner = ["python", *inner]
    else:
        invocation.read_program(name.removeprefix("git:"), args)
    if inner:
        read(inner, invocation.cwd, found, stdin, depth + 1)
        if name in ("find", "xargs"):  # they give the inner command more paths than its text has
            found.effects.open_end()
    elif not writing.is_closed:
        found.effects.open_end()


def _name(program: str) -> str:
    name = program.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return versioned[1] if (versioned := _VERSIONED.fullmatch(name)) else name


def _find(args: list[str], cwd: str | None, found: Found) -> list[str]:
    """Add the folders that find starts in, and return the command of its -exec."""
    for word in args:
        if word in ("-H", "-L", "-P"):
            continue
        if word.startswith("-") or word in ("(", "!"):
            break
        found.add(word, cwd, access=READS)
    command = list(dropwhile(lambda word: word not in ("-exec", "-execdir"), args))[1:]
    return list(takewhile(lambda word: word not in (";", "+"), command))


class _Invocation:
    """One run of a program, with the options that have been read so far."""

    def __init__(self, usage: Usage, cwd: str | None, found: Found, writing: Writing) -> None:
        self._usage, self._writing, self._found = usage, writing, found
        self.cwd = cwd
        self._options: dict[str, str] = {}
        self._base = ""  # what a ``rebase`` option has put before the operands
        self._outputs: dict[str, None] = {}  # the words after its output options
        valued = usage.text, usage.path, usage.chdir, usage.code, usage.rebase, usage.into
        self._valued = TEXT_OPTIONS.union(" ".join(valued).split(), usage.mounts.split())

    def read_program(self, name: str, args: list[str]) -> None:
        usage = self._usage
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
        operands = operands[0 if self._given(usage.instead) else usage.skip :][: usage.most]
        folder = self._options.get("-t") or self._options.get("--target-directory")
        if name == "mv" and folder:
            self._found.move(operands, folder, self.cwd, into=True)
        elif name == "mv" and len(operands) > 1:
            self._found.move(operands[:-1], operands[-1], self.cwd)
        elif name in ("ls", "tree") and not operands:
            self._found.add(".", self.cwd, access=READS)
        elif not any(_name(word) == _OWN_SCRIPT for word in operands[:1]):
            if folder and self._writing.copies:
                operands.append(folder)
            self._add_operands(operands, self._is_in_place(args))

    def _add_operands(self, operands: list[str], in_place: bool) -> None:
        writing = self._writing
        target = operands[writing.target] if operands and writing.target is not None else None
        for word in operands:
            if not self._usage.named or re.search(r"[./\\]", word):
                # "sort -o a a" has its output among the operands too.
                if in_place or (word in self._outputs and "-o" in self._valued):
                    self._add_edited(word)
                elif word == target or word in self._outputs:
                    self._add_path(word, writing.to_target)
                else:
                    self._add_path(word, writing.operands)
        if target and writing.copies:
            for word in operands[:-1]:
                self._found.add_glob(f"{target}/{paths.name(word)}", self.cwd, WRITES)

    def _add_edited(self, word: str) -> None:
        self._add_path(word, WRITES)
        if spelling := self._found.locate(word, self.cwd):
            self._found.effects.edited.add(spelling.path)

    def _is_in_place(self, args: list[str]) -> bool:
        """Whether an option such as -i, -pi.bak or --in-place=.bak makes it edit its operands."""
        switches = self._writing.in_place.split()
        return bool(switches) and any(
            word.partition("=")[0] in switches or re.match("-[0Eanlprsuwz]*i", word)
            for word in args
        )

    def _add_outputs(self) -> None:
        """Add the output folder and the files in it, whose options may come in either order."""
        into = self._given(self._usage.into)
        for folder in into:
            self._add_path(folder, WRITES)
        for name in self._outputs if self._usage.into else ():
            self._add_path(paths.join(*into[:1], name), REPLACES)

    def read_interpreter(self, args: list[str], stdin: str | None) -> list[str] | None:
        """Queue the code that an interpreter is given, or return the command of ``python -m``."""
        usage = self._usage
        rest = self.parse(args, stop=True)
        code = next(iter(self._given(usage.code)), None)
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
            self._found.queue(usage.language, code, self.cwd)
        _Invocation(Usage(), self.cwd, self._found, Writing()).read_program("", rest)
        return None

    def read_su(self, args: list[str]) -> None:
        """Queue the command of su, which runs with another user's home."""
        if "-" in self.parse(args):
            self.cwd = None
        for command in self._given(self._usage.code):
            self._found.queue("shell", f"unset HOME\n{command}", self.cwd)

    def _given(self, options: str) -> list[str]:
        """List the values of those options that the program was given."""
        return [self._options[option] for option in options.split() if option in self._options]

    def parse(self, args: list[str], stop: bool = False) -> list[str]:
        """Read the options, up to the first operand if ``stop``, and return the operands."""
        operands: list[str] = []
        queue = deque(args)
        while queue:
            word = queue.popleft()
            if word == "--":
                break
            if word == "-" or not word.startswith("-"):
                operands.append(self._rebased(word))
                if stop:
                    break
            elif word in self._usage.pairs.split():
                for _ in range(min(2, len(queue))):
                    queue.popleft()
            else:
                option, value = self._split_option(word)
                takes_next = option in self._valued and option not in self._usage.flags.split()
                if value is None and queue and takes_next:
                    value = queue.popleft()
                if option in self._writing.outputs.split() and (value or queue):
                    self._outputs[value or queue[0]] = None
                self._read_option(option, value or "")
                if stop and self._usage.language and option in ("-c", "-m"):
                    break
        return [*operands, *map(self._rebased, queue)]

    def _rebased(self, word: str) -> str:
        self._found.spend(len(self._base))
        return paths.join(self._base, word) if self._base else word

    def _split_option(self, word: str) -> tuple[str, str | None]:
        """Split --name=value, or a cluster such as -rnA3, into an option and its value."""
        if word in self._valued:
            return word, None
        clusters = self._usage.language != "powershell"
        for n, letter in enumerate(word[1:8] if clusters else "", 2):
            if f"-{letter}" in self._valued:
                return f"-{letter}", word[n:] or None
            if not letter.isalpha():
                break
        option, equals, value = word.partition("=")
        return option, value if equals else None

    def _read_option(self, option: str, value: str) -> None:
        self._options[option] = value
        if option in self._usage.chdir.split():
            self.cwd = self._found.folder(value, self.cwd)
        elif option in self._usage.login.split():
            self.cwd = None
        elif option in self._usage.rebase.split():
            self._base = self._rebased(value)
            self._add_path(self._base)
        elif option in self._usage.mounts.split():
            if mounted := _MOUNTED.search(value):
                self._add_path(mounted[1])
        elif option in self._writing.outputs.split() and option not in self._usage.text.split():
            if value and not self._usage.into and self._takes_path(option, value):
                self._add_path(value, REPLACES)
        elif option in self._valued and option not in self._usage.path.split():
            if upload := re.fullmatch(r"(?:\w+=)?@(.+)", value):  # curl -d @body.json
                self._found.add(upload[1], self.cwd, doubtful=True)
        elif self._takes_path(option, value):
            self._add_path(value, min(self._writing.operands, MAY_WRITE))

    def _takes_path(self, option: str, value: str) -> bool:
        is_listed = option in self._usage.path.split()
        return is_listed or (self._usage.most != 0 and bool(re.search(r"[./\\]", value)))

    def _add_path(self, word: str, access: Access = MAY_WRITE) -> None:
        if word in ("-", "]", "]]", "{}") or "\n" in word:
            return
        self._found.add(word, self.cwd, access=access)
        if (pair := _KEY_VALUE.match(word)) and re.search(r"[./]", word[pair.end() :]):
            self._found.add(word[pair.end() :], self.cwd, doubtful=True)  # dd if=disk.img
