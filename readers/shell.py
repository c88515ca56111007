"""Following a POSIX shell command far enough to know its folder, variables and arguments."""

from __future__ import annotations

import re
from collections import ChainMap
from dataclasses import dataclass, field
from itertools import dropwhile

from ..support import limits
from . import program_paths
from .file_effects import redirected
from .found_paths import GLOB, MOST_VALUES, UNKNOWN, ExhaustedError, Found, Values
from .shell_blocks import Block, Command, Step, parse, plain
from .shell_tokens import Part, Word, tokens

_TESTS = {"[", "[[", "test", "false", "grep", "which", "command"}  # run to get a yes or a no
_DECLARERS = {"export", "local", "declare", "readonly", "typeset"}
_ASSIGNMENT = re.compile(r"(?P<name>[A-Za-z_]\w*)(?P<adds>\+?)=", re.ASCII)
_BRACES = re.compile(r"\{([^{},]*(?:,[^{},]*)+)\}")
_MOST_DEPTH = 100
# Loops and functions repeat words, up to about twice as many as a call may hold.
_WORD_COST = 4 * limits.CALL_CHARS // limits.CALL_WORDS


@dataclass
class _Shell:
    """The folder and the variables of a shell at one point of a command."""

    cwd: str | None
    variables: ChainMap[str, Values]
    # Where "cd -" and "popd" lead back to.
    previous: str | None = None
    pushed: list[str | None] = field(default_factory=list)

    def values(self, name: str) -> Values:
        return self.variables.get(name, [UNKNOWN])

    def child(self) -> _Shell:
        return _Shell(self.cwd, self.variables.new_child(), self.previous)

    def merge(self, ends: list[_Shell]) -> None:
        """Go on after one of several branches, keeping only what they all agree on."""
        if any(end.cwd != self.cwd for end in ends):
            self.previous, self.pushed = None, []
            self.cwd = ends[0].cwd if len({end.cwd for end in ends}) == 1 else None
        for name in {name for end in ends for name in end.variables.maps[0]}:
            first, *others = (end.values(name) for end in ends)
            self.variables[name] = first if all(first == other for other in others) else [UNKNOWN]


def read(text: str, cwd: str | None, found: Found) -> None:
    stream, cut = tokens(text)
    _Reader(found).run(parse(stream), _Shell(cwd, ChainMap({"HOME": [found.home or UNKNOWN]})))
    if cut:
        raise ExhaustedError


class _Reader:
    def __init__(self, found: Found) -> None:
        self._found = found
        self._functions: dict[str, Block] = {}
        self._depth = 0

    def run(self, steps: list[Step], shell: _Shell) -> None:
        self._depth += 1
        self._found.spend(1)
        if self._depth > _MOST_DEPTH:
            raise ExhaustedError
        piped = None
        branch = None  # the rest of a chain, once it depends on a test or a failure
        for step in steps:
            if step.before == "||":
                if branch:
                    shell.merge([branch, shell.child()])
                branch = shell.child()
            current = branch or shell
            if step.after in ("|", "|&", "&") or step.before in ("|", "|&"):
                current = current.child()
            self._found.effects.is_detached |= step.after == "&"
            if isinstance(step.body, Block):
                piped = None
                self._block(step.body, current)
            else:
                piped = self._command(step.body, current, piped if step.before == "|" else None)
                if step.after == "&&" and plain(step.body[0]) in _TESTS:
                    branch = branch or shell.child()
            if branch and step.after not in ("&&", "|", "|&"):
                shell.merge([branch, shell.child()])
                branch = None
        self._depth -= 1

    def _block(self, block: Block, shell: _Shell) -> None:
        head = block.arms[0][1]
        if block.name:
            self._functions[block.name] = Block(block.kind, block.arms)
        elif block.kind in ("(", "{"):
            self.run(head, shell.child() if block.kind == "(" else shell)
        elif block.kind == "for" and head and isinstance(words := head[0].body, list):
            self.run(head, shell)
            name = plain(words[1]) if len(words) > 1 else ""
            for value in shell.values(name):
                shell.variables[name] = [value]
                for _, steps in block.arms[1:]:
                    self.run(steps, shell)
        else:
            self._branches(block, shell)

    def _branches(self, block: Block, shell: _Shell) -> None:
        """Read each arm from the same state, as the text does not tell which one runs."""
        ends = []
        for keyword, steps in block.arms:
            if keyword in ("then", "else", "do"):
                ends.append(shell.child())
                self.run(steps, ends[-1])
            else:
                self.run(steps, shell)
        if block.arms[-1][0] != "else":
            ends.append(shell.child())
        shell.merge(ends)

    def _command(self, command: Command, shell: _Shell, stdin: str | None) -> str | None:
        """Read one simple command, and return its output if the text itself gives it."""
        self._found.spend(_WORD_COST * len(command))
        words, redirection, outputs = [], "", []
        for token in command:
            if isinstance(token, str):
                redirection = token
                continue
            for inner in token.commands:
                self._found.spend(_WORD_COST * len(inner) // 4)
                self.run(parse(inner), shell.child())
            if redirection == "<<<":
                stdin = self._expand(token, shell, split=False)[0]
            elif not redirection:
                words.append(token)
            else:
                for target in self._expand(token, shell):
                    if redirection[-1] != "&" or not (target.isdigit() or target == "-"):
                        self._found.add(target, shell.cwd, access=redirected(redirection))
                        outputs += [target] if ">" in redirection else []
            redirection = ""
        if not words or self._sets_variables(words, shell):
            return None
        words = list(dropwhile(_assignment, words))
        argv = [value for word in words for value in self._expand(word, shell)]
        if not argv:
            return None
        if argv[0] in ("cd", "pushd", "popd"):
            self._change_folder(argv, shell)
            return None
        if body := self._functions.pop(argv[0], None):  # taken out, so that recursion ends
            self._block(body, shell)
            self._functions[argv[0]] = body
        program_paths.read(argv, shell.cwd, self._found, stdin)
        printed = _printed(argv, stdin)
        for target in outputs + (argv[1:] if argv[0] == "tee" else []):
            if printed:
                self._found.note_body(target, shell.cwd, printed)
        return printed

    def _sets_variables(self, words: list[Word], shell: _Shell) -> bool:
        name = plain(words[0])
        if name in ("for", "select") and len(words) > 1:
            values = [value for word in words[3:] for value in self._expand(word, shell)]
            shell.variables[plain(words[1])] = values[:MOST_VALUES] or [UNKNOWN]
        elif name in ("read", "unset"):
            shell.variables.update({plain(word): [UNKNOWN] for word in words[1:]})
        elif name in _DECLARERS or all(map(_assignment, words)):
            for word in words:
                if match := _assignment(word):
                    value = Word([Part("bare", word.parts[0].text[match.end() :]), *word.parts[1:]])
                    values = [UNKNOWN] if match["adds"] else self._expand(value, shell, split=False)
                    shell.variables[match["name"]] = values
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

    def _expand(self, word: Word, shell: _Shell, split: bool = True) -> Values:
        """List every value that a word may take: several where a loop or braces multiply it."""
        results: list[list[str]] = [[]]
        for n, (kind, text) in enumerate(word.parts):
            if kind == "quoted":
                values = [text]
            elif kind == "bare":
                values = _braces(_expand_tilde(text, shell) if n == 0 else text) if text else [""]
                values = [GLOB.sub(rf"\g<0>{UNKNOWN}", value, 1) for value in values]
            else:
                values = [shell.cwd or UNKNOWN] if text == "PWD" else shell.values(text)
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


def _expand_tilde(text: str, shell: _Shell) -> str:
    """Expand a leading ~, also after "--option=", where most programs do so themselves."""
    option, equals, value = text.partition("=") if text[0] == "-" else ("", "", text)
    if not value.startswith("~"):
        return text
    user, slash, rest = value.partition("/")
    home = shell.variables["HOME"][0] if user == "~" else UNKNOWN
    return option + equals + home + slash + rest


def _printed(argv: list[str], stdin: str | None) -> str | None:
    if argv[0] == "echo":
        return " ".join(argv[1:])
    return stdin if argv == ["cat"] or argv[0] == "tee" else None


def _braces(text: str) -> list[str]:
    if len(text) > limits.PATH_CHARS or not (match := _BRACES.search(text)):
        return [text]
    head, tail = text[: match.start()], text[match.end() :]
    choices = match[1].split(",")
    if len(choices) > MOST_VALUES or _BRACES.search(tail):
        return [UNKNOWN]
    return [head + choice + tail for choice in choices]


def _assignment(word: Word) -> re.Match[str] | None:
    first = word.parts[0] if word.parts else None
    return _ASSIGNMENT.match(first.text) if first and first.kind == "bare" else None
