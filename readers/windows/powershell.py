"""Finding the paths in a PowerShell command, which is what AstrBot's shell is on Windows."""

import ntpath
import re
from dataclasses import dataclass, field

from ...support import limits
from ...support.pacing import paced
from ..file_effects import MAY_WRITE, READS, REPLACES, WRITES, Access, redirected
from ..found_paths import MOST_VALUES, UNKNOWN, ExhaustedError, Found, Values
from . import cmdlets, common
from .powershell_tokens import Token, joined, tokens

_MOST_NESTING = 100
_PASS_ON = ("where-object", "select-object", "sort-object", "write-output")


def read(text: str, cwd: str | None, found: Found) -> None:
    _Reader(cwd, found).read(text)


@dataclass
class _Statement:
    """The statement being read inside one pair of brackets, or outside them all."""

    method: str = ""  # whose brackets they are
    arguments: list[Token] = field(default_factory=list)
    piped: Values = field(default_factory=list)
    target: Values = field(default_factory=list)  # the variable that it sets, and any + of +=
    results: Values = field(default_factory=list)  # of the statements before it in there
    after: str = ""  # the sign before the brackets
    is_invoked: bool = False  # it began with &, so a quoted word is a program


class _Reader:
    def __init__(self, cwd: str | None, found: Found) -> None:
        self._cwd, self._found = cwd, found
        self._pushed: list[str | None] = []
        self._variables: dict[str, Values] = {}
        self._open = [_Statement()]

    def read(self, text: str) -> None:
        before = ""
        for count, token in enumerate(paced(tokens(text, self._variable))):
            if count > limits.CALL_WORDS:
                raise ExhaustedError
            self._found.spend(sum(map(len, token.values)))
            if token.kind in ("word", "value"):
                self._argument(token, before)
                before = ""
            elif token.kind == "redirection":
                before = "" if "&" in token.values[0] else token.values[0]
            else:
                before = self._operator(token, before)

    def _variable(self, name: str) -> Values:
        if name in self._variables:
            known = self._variables[name]
        elif name == "pwd":
            known = [self._cwd or UNKNOWN]
        elif name == "home" or name.startswith("env:"):
            known = [common.variable(name.removeprefix("env:"), self._found.home)]
        else:
            known = [UNKNOWN]
        self._found.spend(sum(map(len, known)))
        return known

    def _argument(self, token: Token, before: str) -> None:
        statement = self._open[-1]
        if before.endswith(">"):
            self._add(token.values, redirected(before))
        elif before == "," and statement.arguments and not statement.method:
            last = statement.arguments[-1]
            values = last.values + token.values
            statement.arguments[-1] = Token(last.kind, values[: limits.CALL_PATHS])
        else:
            statement.arguments.append(token)

    def _operator(self, token: Token, before: str) -> str:
        """Act on an operator, and return the sign that the next argument follows."""
        statement, sign = self._open[-1], token.values[0]
        if token.kind == "target":
            statement.target = token.values
        elif token.kind == "method" or sign[-1] in "({":
            if sign == "{" and statement.piped:
                self._variables["_"] = statement.piped
            if len(self._open) < _MOST_NESTING:
                self._open.append(_Statement(sign if token.kind == "method" else "", after=before))
        elif sign == "&":
            statement.is_invoked = True
        elif sign == "\n" and (before in (",", "|") or statement.method):
            return before  # the statement goes on
        elif sign != ",":
            self._end(sign)
        return sign if sign in (",", "|") else ""

    def _end(self, sign: str) -> None:
        statement = self._open[-1]
        result = self._run(statement)[:MOST_VALUES]
        statement.arguments, statement.is_invoked = [], False
        statement.piped = result if sign == "|" else []
        if statement.target and sign != "|":
            name, adds = statement.target
            self._variables[name] = [UNKNOWN] if adds or not result else result
            statement.target = []
        statement.results += result if sign != "|" else []
        if sign in ")}" and len(self._open) > 1:
            self._open.pop()
            values = statement.results[:MOST_VALUES] if sign == ")" else []
            self._argument(Token("value", values or [UNKNOWN]), statement.after)
        if sign == "}":
            self._variables.pop("_", None)

    def _run(self, statement: _Statement) -> Values:
        """Read one command, and return its value as far as the text gives it."""
        if statement.method:
            return self._method(statement.method, _concatenated(statement.arguments))
        arguments = [token.values for token in statement.arguments]
        if not arguments:
            return []
        if statement.arguments[0].kind == "value" and not statement.is_invoked:
            only, *others = _concatenated(statement.arguments)
            return [UNKNOWN] if others else only
        if arguments[0] == ["."] and arguments[1:]:
            arguments = arguments[1:]
        typed = arguments[0][0].lower()
        name = cmdlets.NAMES.get(typed, typed)
        if re.fullmatch("[a-z]+-[a-z]+", name) and name.partition("-")[0] in cmdlets.VERBS:
            return self._cmdlet(name, cmdlets.bind(name, arguments[1:]), statement.piped)
        argv = [word for argument in arguments for word in argument]
        common.read_program(argv, self._cwd, self._found, next(iter(statement.piped), None))
        return [UNKNOWN]

    def _cmdlet(self, name: str, given: dict[str, Values], piped: Values) -> Values:
        targets = [self._found.expand_home(word) for word in given.get("path", [])]
        if name in _PASS_ON:
            return given.get("inputobject") or piped
        if name == "join-path":
            return _join([targets, *(given[key] for key in given if key.endswith("childpath"))])
        if name == "split-path":
            return [UNKNOWN if "leaf" in given else ntpath.dirname(path) for path in targets]
        if name == "get-location":
            return [self._cwd or UNKNOWN]
        if name.endswith("-location"):
            self._change_folder(name, targets)
            return []
        if name in ("move-item", "rename-item"):
            self._move(targets or piped, given)
            return []
        if name == "start-process":
            self._start(targets, given)
            self._found.effects.is_detached |= "wait" not in given
            targets = []
        elif name == "new-item" and given.get("name"):
            targets = _join([targets or ["."], given["name"]])
        elif name == "get-childitem":
            targets = targets or ["."]
        access = cmdlets.access(name)
        if access is REPLACES and "append" in given:
            access = WRITES
        for parameter in cmdlets.PATH_PARAMETERS:
            self._add(targets if parameter == "path" else given.get(parameter, []), access)
        if access is MAY_WRITE:
            self._found.effects.open_end()
        elif access >= WRITES and (lines := given.get("value") or piped):
            for target in targets:
                self._found.note_body(target, self._cwd, "\n".join(lines))
        if name == "get-childitem":  # the file itself, or some of the folder's entries
            return targets + [ntpath.join(path, UNKNOWN) for path in targets if "*" not in path]
        return targets if name in ("get-item", "resolve-path", "new-item") else [UNKNOWN]

    def _change_folder(self, name: str, targets: Values) -> None:
        if name == "pop-location":
            self._cwd = self._pushed.pop() if self._pushed else None
        else:
            self._pushed += [self._cwd] if name == "push-location" else []
            is_certain = len(targets) == 1 and not common.is_provider(targets[0])
            self._cwd = self._found.folder(targets[0], self._cwd) if is_certain else None

    def _move(self, sources: Values, given: dict[str, Values]) -> None:
        if sources and given.get("newname"):
            folder = ntpath.dirname(sources[0].rstrip("\\/"))
            self._found.move(sources[:1], ntpath.join(folder, given["newname"][0]), self._cwd)
            return
        dest = self._found.expand_home((given.get("destination") or ["."])[0])
        for source in sources:  # one by one, since the disk tells whether ``dest`` is a folder
            self._found.move([source], dest, self._cwd)

    def _start(self, programs: Values, given: dict[str, Values]) -> None:
        cwd = self._cwd
        for folder in given.get("workingdirectory", [])[:1]:
            cwd = self._found.folder(folder, cwd)
        arguments = common.words(" ".join(given.get("argumentlist", [])))
        for program in programs:
            if ntpath.splitext(program)[1] not in ("", ".exe"):  # a document, opened by its program
                self._add([program])
            common.read_program([program, *arguments], cwd, self._found)

    def _method(self, name: str, arguments: list[Values]) -> Values:
        reads = name.startswith(("read", "get", "exists", "combine"))
        for values in arguments[: cmdlets.METHODS.get(name, 0)]:
            self._add(values, READS if reads else MAY_WRITE)
        if not reads:
            self._found.effects.open_end()
        if name == "move" and arguments[1:]:
            self._found.move(arguments[0], arguments[1][0], self._cwd)
        if name == "combine":
            return _join(arguments)
        if name == "gettemppath":
            return self._variable("env:temp")
        if name == "getfolderpath" and arguments:
            which = arguments[0][0].rpartition("::")[2].lower()
            variable, inside = cmdlets.SPECIAL_FOLDERS.get(which, ("", ""))
            folders = _join([self._variable(f"env:{variable}"), [inside]])
            return [path.rstrip("\\") for path in folders]
        return [UNKNOWN]

    def _add(self, values: Values, access: Access = MAY_WRITE) -> None:
        for word in values:
            common.add(word, self._cwd, self._found, access)


def _concatenated(arguments: list[Token]) -> list[Values]:
    """List the arguments' values, with each run of a + b + c joined into one."""
    runs: list[list[Values]] = []
    adding = False
    for token in arguments:
        is_plus = token == Token("word", ["+"]) and bool(runs)
        if adding and not is_plus:
            runs[-1].append(token.values)
        elif not is_plus:
            runs.append([token.values])
        adding = is_plus
    return [joined(run) if run[1:] else run[0] for run in runs]


def _join(parts: list[Values]) -> Values:
    """Join the parts of a path with one backslash between each two, as Join-Path does."""
    first = [[value.rstrip("\\/") for value in values] for values in parts[:1]]
    rest = [["\\" + value.lstrip("\\/") for value in values] for values in parts[1:]]
    return joined(first + rest) or [UNKNOWN]
