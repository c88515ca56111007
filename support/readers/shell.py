"""Following a POSIX shell command far enough to know its folder, variables and arguments."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import dataclass, field

from .. import limits
from . import programs
from .found import MOST_VALUES, UNKNOWN, ExhaustedError, Found
from .shell_words import Part, Word, tokens

_KEYWORDS = {"!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done"}
_DECLARERS = {"export", "local", "declare", "readonly", "typeset"}
_REDIRECTIONS = {"<", ">", ">>", ">|", "<>", "&>", "&>>", ">&", "<&", "<<<"}
_ASSIGNMENT = re.compile(r"([A-Za-z_]\w*)(\+?)=", re.ASCII)
_GLOB = re.compile(r"[*?]|\[[^\[\]]+\]")
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*)+)\}")
_MOST_SUBSHELLS = 100


@dataclass
class _Shell:
    cwd: str | None
    variables: ChainMap[str, list[str]]
    # Where "cd -" and "popd" lead back to.
    previous: str | None = None
    pushed: list[str | None] = field(default_factory=list)

    def child(self) -> _Shell:
        return _Shell(self.cwd, self.variables.new_child(), self.previous)


def read(text: str, cwd: str | None, found: Found) -> None:
    stream, cut = tokens(text)
    _Reader(found).run(stream, _Shell(cwd, ChainMap({"HOME": [found.home or UNKNOWN]})))
    if cut:
        raise ExhaustedError


class _Reader:
    def __init__(self, found: Found) -> None:
        self._found = found

    def run(self, stream: list[Word | str], shell: _Shell) -> None:
        shells = [shell]
        command: list[Word | str] = []
        before, piped = "", None
        for token in [*stream, ";"]:
            if isinstance(token, Word) or token in _REDIRECTIONS:
                command.append(token)
                continue
            if token == "\n" and not command:
                continue
            # Words before "(" name a function; before an unopened ")", they are case patterns.
            if token != "(" and (token != ")" or len(shells) > 1 or len(command) > 1):
                apart = token in ("|", "|&", "&") or before in ("|", "|&")
                shell = shells[-1].child() if apart else shells[-1]
                start = shell.cwd
                piped = self._command(command, shell, piped if before == "|" else None)
                if before == "||" and shell.cwd != start:
                    shell.cwd = None  # it ran only if something else failed
            if token == "(" and len(shells) < _MOST_SUBSHELLS:
                shells.append(shells[-1].child())
            elif token == ")" and len(shells) > 1:
                shells.pop()
            command, before = [], token

    def _command(self, command: list[Word | str], shell: _Shell, stdin: str | None) -> str | None:
        """Read one simple command, and return its output if the text itself gives it."""
        words, redirection = [], ""
        for token in command:
            if isinstance(token, str):
                redirection = token
                continue
            for inner in token.commands:
                self.run(inner, shell.child())
            if redirection == "<<<":
                stdin = self._expand(token, shell, split=False)[0]
            elif not redirection:
                words.append(token)
            else:
                for target in self._expand(token, shell):
                    if redirection[-1] != "&" or not (target.isdigit() or target == "-"):
                        self._found.add(target, shell.cwd)
            redirection = ""
        start = next((n for n, word in enumerate(words) if _plain(word) not in _KEYWORDS), None)
        if start is None or self._sets_variables(words[start:], shell):
            return None
        start += next(n for n, word in enumerate(words[start:]) if not _assignment(word))
        argv = [value for word in words[start:] for value in self._expand(word, shell)]
        if not argv:
            return None
        if argv[0] in ("cd", "pushd", "popd"):
            self._change_folder(argv, shell)
            return None
        programs.read(argv, shell.cwd, self._found, stdin)
        return " ".join(argv[1:]) if argv[0] == "echo" else stdin if argv == ["cat"] else None

    def _sets_variables(self, words: list[Word], shell: _Shell) -> bool:
        name = _plain(words[0])
        if name in ("for", "select") and len(words) > 1:
            values = [value for word in words[3:] for value in self._expand(word, shell)]
            shell.variables[_plain(words[1])] = values[:MOST_VALUES] or [UNKNOWN]
        elif name in ("read", "unset"):
            shell.variables.update({_plain(word): [UNKNOWN] for word in words[1:]})
        elif name in _DECLARERS or all(map(_assignment, words)):
            for word in words:
                if match := _assignment(word):
                    value = Word([Part("bare", word.parts[0].text[match.end() :]), *word.parts[1:]])
                    known = not match[2]
                    shell.variables[match[1]] = (
                        self._expand(value, shell, split=False) if known else [UNKNOWN]
                    )
        else:
            return False
        return True

    def _change_folder(self, argv: list[str], shell: _Shell) -> None:
        targets = [word for word in argv[1:] if word not in ("-L", "-P", "--")]
        if argv[0] == "popd":
            target = shell.pushed.pop() if shell.pushed else None
        elif targets == ["-"]:
            target = shell.previous
        elif len(targets) > 1:
            target = None
        else:
            target = self._found.folder((targets or shell.variables["HOME"])[0], shell.cwd)
        if argv[0] == "pushd":
            shell.pushed.append(shell.cwd)
        shell.previous, shell.cwd = shell.cwd, target

    def _expand(self, word: Word, shell: _Shell, split: bool = True) -> list[str]:
        """Every value the word may take: several where a loop or braces multiply it."""
        results: list[list[str]] = [[]]
        for n, (kind, text) in enumerate(word.parts):
            if kind == "quoted":
                values = [text]
            elif kind == "bare":
                values = _braces(self._tilde(text, shell) if n == 0 else text) if text else [""]
                values = [v + UNKNOWN if _GLOB.search(v) else v for v in values]
            else:
                values = (
                    [shell.cwd or UNKNOWN]
                    if text == "PWD"
                    else shell.variables.get(text, [UNKNOWN])
                )
                if kind == "split" and split and len(word.parts) == 1:
                    self._found.spend(sum(map(len, values)))
                    return [piece for value in values for piece in value.split()]
            if len(values) * len(results) > MOST_VALUES:
                values = [UNKNOWN]
            self._found.spend(len(results) * sum(len(value) + 1 for value in values))
            if len(values) == 1:
                for result in results:
                    result.append(values[0])
            else:
                results = [[*result, value] for result in results for value in values]
        return ["".join(result) for result in results]

    @staticmethod
    def _tilde(text: str, shell: _Shell) -> str:
        """Also after "--option=", where programs mostly expand it themselves."""
        option, equals, value = text.partition("=") if text[0] == "-" else ("", "", text)
        if not value.startswith("~"):
            return text
        user, slash, rest = value.partition("/")
        return (
            option
            + equals
            + (shell.variables["HOME"][0] if user == "~" else UNKNOWN)
            + slash
            + rest
        )


def _braces(text: str) -> list[str]:
    if len(text) > limits.PATH_CHARS or not (match := _BRACES.search(text)):
        return [text]
    head, tail = text[: match.start()], text[match.end() :]
    choices = match[1].split(",")
    if len(choices) > MOST_VALUES or _BRACES.search(tail):
        return [UNKNOWN]
    return [head + choice + tail for choice in choices]


def _plain(word: Word) -> str:
    return word.parts[0].text if len(word.parts) == 1 and word.parts[0].kind == "bare" else ""


def _assignment(word: Word) -> re.Match[str] | None:
    first = word.parts[0] if word.parts else None
    return _ASSIGNMENT.match(first.text) if first and first.kind == "bare" else None
