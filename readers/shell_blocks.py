"""Grouping a shell command's words into commands, and those into branches, loops and functions."""

from __future__ import annotations

from dataclasses import dataclass, field

from .shell_tokens import Word

Command = list[Word | str]

_REDIRECTIONS = {"<", ">", ">>", ">|", "<>", "&>", "&>>", ">&", "<&", "<<<"}
_CLOSERS = {"(": ")", "{": "}", "if": "fi", "case": "esac"}
_CLOSERS |= dict.fromkeys(("for", "select", "while", "until"), "done")
_MOST_NESTING = 40


@dataclass
class Step:
    """A command or a block, with the operators before and after it."""

    body: Command | Block
    before: str = ""
    after: str = ""


@dataclass
class Block:
    """A group, branch or loop, as arms that each start with a keyword."""

    kind: str
    arms: list[tuple[str, list[Step]]] = field(default_factory=list)
    name: str = ""  # of the function whose body it is


def parse(stream: list[Word | str]) -> list[Step]:
    """Group tokens into steps. An unclosed block ends with the text; a stray closer is skipped."""
    parser = _Parser()
    for token in [*stream, ";"]:
        parser.take(token)
    return parser.blocks[0].arms[0][1]


def plain(token: Word | str) -> str:
    """Return a word's text if it has no quotes or variables, as a keyword has none."""
    parts = token.parts if isinstance(token, Word) else []
    return parts[0].text if len(parts) == 1 and parts[0].kind == "bare" else ""


class _Parser:
    def __init__(self) -> None:
        self.blocks = [Block("", [("", [])])]
        self._command: Command = []
        self._before = ""
        self._function = ""  # whose body comes next
        self._patterns = False  # between "case" or ";;" and ")"

    def take(self, token: Word | str) -> None:
        if self._patterns:
            self._pattern(token)
        elif isinstance(token, Word):
            self._word(token)
        elif token in _REDIRECTIONS:
            self._command.append(token)
        elif token == "(":
            name = plain(self._command[-1]) if self._command else ""
            self._command = []
            self._function = self._function if name.endswith("=") else name or self._function
            self._open("(")
        elif token != "\n" or self._command or not self._before:
            self._operator(token)

    def _word(self, word: Word) -> None:
        if len(self._command) == 2 and plain(self._command[0]) == "function":
            self._function, self._command = plain(self._command[1]), []
        keyword = "" if self._command else plain(word)
        if keyword in _CLOSERS:
            self._open(keyword)
            self._patterns = keyword == "case"
            if keyword in ("for", "select", "case"):
                self._command.append(word)
        elif keyword in ("then", "elif", "else", "do"):
            if self.blocks[-1].kind not in ("", "(", "{"):
                self.blocks[-1].arms.append((keyword, []))
        elif keyword in _CLOSERS.values():
            self._close(keyword)
        elif keyword != "!":
            self._command.append(word)

    def _pattern(self, token: Word | str) -> None:
        if token == ")" or plain(token) == "esac":
            self._patterns = False
            if not self._command or plain(self._command[0]) != "case":
                self._command = []
            self._operator(";")
            if token != ")":
                self._close("esac")
            elif self.blocks[-1].kind == "case":
                self.blocks[-1].arms.append(("then", []))
        elif isinstance(token, Word):
            self._command.append(token)

    def _operator(self, token: str) -> None:
        block = self.blocks[-1]
        steps = block.arms[-1][1]
        if self._command:
            steps.append(Step(self._command, self._before))
        if steps and not steps[-1].after:
            steps[-1].after = token
        self._command, self._before = [], token
        self._patterns = block.kind == "case" and token.startswith(";;")
        if token == ")" and block.kind == "(":
            self._close(")")
            if block.name and not steps:  # the "()" of a definition
                self.blocks[-1].arms[-1][1].pop()
                self._function = block.name

    def _open(self, kind: str) -> None:
        if len(self.blocks) < _MOST_NESTING:
            block = Block(kind, [(kind, [])], self._function)
            self.blocks[-1].arms[-1][1].append(Step(block, self._before))
            self.blocks.append(block)
        self._before, self._function = ";", ""

    def _close(self, closer: str) -> None:
        if _CLOSERS.get(self.blocks[-1].kind) == closer:
            self.blocks.pop()
            self._before = ""
