"""Finding the paths in a PowerShell command, which is what AstrBot's shell is on Windows."""

from __future__ import annotations

import re
from collections.abc import Iterator

from .. import paths
from . import programs
from .found import UNKNOWN, Found

# A construct that is never closed runs to the end, so no part of the text is read twice.
_TOKEN = re.compile(
    r"""(?P<blank>[ \t\r]+|`\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*)
    |(?P<here>@(?P<mark>['"])\r?\n(?P<body>.*?)(?:\n(?P=mark)@|\Z))
    |(?P<redirection>[\d*]?>&\d|[\d*]?>>?)
    |(?P<operator>&&|\|\||[$@]?\(|@?\{|[;|&)}\n,=])""",
    re.VERBOSE | re.DOTALL,
)
_PIECE = re.compile(
    r"""'(?P<single>[^']*(?:''[^']*)*)(?P<end1>'?)
    |"(?P<double>[^"`]*(?:(?:`.?|"")[^"`]*)*)(?P<end2>"?)
    |(?P<variable>\$(?:\{[^}\s]{0,200}\}|[\w:]+)(?=\s*=))
    |(?P<bare>(?:\$\{[^}\s]{0,200}\}|`.?|[^\s'"`;|&(){}>,$]+|\$)+)""",
    re.VERBOSE | re.DOTALL,
)
_EXPANSION = re.compile(r"`(.?)|\$\{([^}\s]{0,200})\}|\$((?:env:)?\w+)|(\$\()|\"\"", re.I | re.S)
_PROVIDER = re.compile(r"\w{2,}:")  # Env:, HKLM: and the like

# For each cmdlet and its aliases: what its unnamed arguments are, in order.
_POSITIONS = {
    name: positions
    for names, positions in {
        "set-location cd chdir sl push-location pushd": ("cd",),
        "move-item move mv mi": ("path", "destination"),
        "rename-item ren rni": ("path", "newname"),
        "copy-item copy cp cpi compress-archive expand-archive": ("path", "destination"),
        "select-string sls": ("pattern", "path"),
        "get-content gc cat type set-content add-content ac clear-content out-file tee-object tee"
        " get-childitem gci ls dir get-item gi new-item ni mkdir md remove-item ri rm del erase"
        " rmdir rd test-path resolve-path invoke-item ii import-csv export-csv import-clixml"
        " export-clixml get-filehash get-acl start-process": ("path",),
        "write write-output echo foreach where select sort if elseif else while switch try catch"
        " return throw function param % ?": (),
    }.items()
    for name in names.split()
}
_SYNONYMS = {"literalpath": "path", "filepath": "path", "destinationpath": "destination"}
_PATH_PARAMETERS = ("path", "destination", "outfile", "infile", "workingdirectory")
_SWITCHES = frozenset(
    "recurse r force raw append nonewline file directory hidden wait passthru simplematch"
    " casesensitive notmatch list quiet allmatches notypeinformation usebasicparsing whatif verbose"
    " nonewwindow noclobber update".split()
)
_MOST_NESTING = 100


def read(text: str, cwd: str | None, found: Found) -> None:
    _Reader(cwd, found).read(text)


class _Reader:
    def __init__(self, cwd: str | None, found: Found) -> None:
        self._cwd = cwd
        self._found = found
        self._pushed: list[str | None] = []
        home = found.home or UNKNOWN
        self._variables = {"home": home, "env:home": home, "env:userprofile": home}

    def read(self, text: str) -> None:
        # Each open bracket has a statement in progress; an argument is a list, for a,b,c.
        statements: list[list[list[str]]] = [[]]
        piped: str | None = None
        before = ""
        for kind, value in self._tokens(text):
            statement = statements[-1]
            if kind == "word" and before == ">":
                self._add(value)
            elif kind == "word" and before == "," and statement:
                statement[-1].append(value)
            elif kind == "word" or value == "=":
                statement.append([value])
            elif value[-1] in "({" and len(statements) < _MOST_NESTING:
                statements.append([])
            elif value not in (",", "&") and kind == "operator":
                result = self._statement(statement, piped)
                statement.clear()
                piped = result if value == "|" else None
                if value in ")}" and len(statements) > 1:
                    statements.pop()
                    statements[-1].append([result if value == ")" else UNKNOWN])
            to_file = kind == "redirection" and "&" not in value
            before = ">" if to_file else value if kind == "operator" else ""

    def _tokens(self, text: str) -> Iterator[tuple[str, str]]:
        """Lazy, so that a word sees the variables set by the statements before it."""
        at = 0
        while at < len(text):
            if token := _TOKEN.match(text, at):
                at = token.end()
                if token["here"]:
                    body = token["body"]
                    yield "word", self._expand(body) if token["mark"] == '"' else body
                elif not token["blank"]:
                    yield "redirection" if token["redirection"] else "operator", token[0]
                continue
            start, pieces = at, []
            while piece := _PIECE.match(text, at):
                at = piece.end()
                pieces.append(self._piece(piece))
                if piece["variable"]:
                    break
            at = max(at, start + 1)
            if pieces:
                yield "word", "".join(pieces)
        yield "operator", ";"

    def _piece(self, piece: re.Match[str]) -> str:
        if piece["single"] is not None:
            return piece["single"].replace("''", "'") if piece["end1"] else UNKNOWN
        if piece["double"] is not None:
            return self._expand(piece["double"]) if piece["end2"] else UNKNOWN
        return piece["variable"] or self._expand(piece["bare"])

    def _expand(self, text: str) -> str:
        def value(match: re.Match[str]) -> str:
            escaped, braced, name, command = match.groups()
            if escaped is not None:
                return {"n": "\n", "t": "\t", "r": "\r"}.get(escaped, escaped)
            if not (name := (braced or name or "").lower()):
                return UNKNOWN if command or braced is not None else '"'
            known = (self._cwd if name == "pwd" else self._variables.get(name)) or UNKNOWN
            self._found.spend(len(known))
            return known

        return _EXPANSION.sub(value, text)

    def _statement(self, arguments: list[list[str]], piped: str | None) -> str:
        """Read one command, and return its value if the text itself gives it."""
        words = [word for argument in arguments for word in argument]
        if words[1:2] == ["="] and words[0].startswith("$"):
            rest = [] if words[3:4] == ["="] else arguments[2:]
            self._variables[words[0].strip("${}").lower()] = self._statement(rest, piped)
            return UNKNOWN
        if not words:
            return UNKNOWN
        name = words[0].lower()
        if name == "join-path":
            pieces = [word for word in words[1:] if not word.startswith("-")]
            return paths.join(*pieces[:1] or [UNKNOWN], *(p.lstrip("\\/") for p in pieces[1:]))
        if name in ("pop-location", "popd"):
            self._cwd = self._pushed.pop() if self._pushed else None
        elif name in _POSITIONS or re.fullmatch(r"[a-z]+-[a-z]+", name):
            self._cmdlet(name, arguments[1:])
        elif name in ("cmd", "cmd.exe") and len(words) > 2:
            self._found.run("powershell", " ".join(words[2:]), self._cwd)
        elif len(words) > 1 or piped is not None or re.search(r"\.(ps1|exe|bat|cmd)$", name):
            argv = [self._found.expand_home(word) for word in words]
            programs.read(argv, self._cwd, self._found, piped)
        return words[0] if len(words) == 1 else UNKNOWN

    def _cmdlet(self, name: str, arguments: list[list[str]]) -> None:
        given: dict[str, list[str]] = {}
        unnamed = []
        waiting = ""
        for argument in arguments:
            if match := re.fullmatch(r"-([A-Za-z]+)(?::(.*))?", argument[0], re.DOTALL):
                parameter = _SYNONYMS.get(match[1].lower(), match[1].lower())
                waiting = "" if match[2] or parameter in _SWITCHES else parameter
                given[parameter] = [match[2]] if match[2] else []
            elif waiting:
                given[waiting], waiting = argument, ""
            else:
                unnamed.append(argument)
        positions = _POSITIONS.get(name, ())
        given |= zip((p for p in positions if p not in given), unnamed, strict=False)
        targets = [
            self._found.expand_home(word) for word in given.get("cd") or given.get("path", [])
        ]
        dests = given.get("destination")
        if positions == ("cd",):
            if name.startswith("push"):
                self._pushed.append(self._cwd)
            local = targets and not _PROVIDER.match(targets[0])
            self._cwd = self._found.folder(targets[0], self._cwd) if local else None
        elif targets and given.get("newname"):
            renamed = paths.name(targets[0].replace("\\", "/").rstrip("/"))
            folder = targets[0].rstrip("\\/").removesuffix(renamed)
            self._found.move(targets[:1], folder + given["newname"][0], self._cwd)
        elif targets and dests and name.startswith("m"):
            self._found.move(targets, self._found.expand_home(dests[0]), self._cwd)
        elif name != "split-path":
            if name in ("get-childitem", "gci", "ls", "dir"):
                given.setdefault("path", ["."])
            for parameter in _PATH_PARAMETERS:
                for word in given.get(parameter, []):
                    self._add(word)

    def _add(self, word: str) -> None:
        if not _PROVIDER.match(word) and not re.search(r"[*?]", word.removeprefix("\\\\?\\")):
            self._found.add(self._found.expand_home(word), self._cwd)
