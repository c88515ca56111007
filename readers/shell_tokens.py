"""Splitting a POSIX shell command into words and operators, in one pass."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..support import limits
from .found_paths import UNKNOWN, ExhaustedError

_MOST_NESTING = 40
_BLANK = re.compile(r"(?:[ \t\r]|\\\r?\n)+|#[^\n]*")
_OPERATOR = re.compile(
    r"\d{0,2}(?:<<<|<<-|<<|>>|>&|<&|>\||<>|[<>](?!\())|&>>?|&&|\|\||\|&|;;&?|[;&|()\n]"
)
_BARE = re.compile(r"""[^ \t\r\n;&|()<>'"\\$`]+""")
_SINGLE_QUOTED = re.compile(r"[^']+")
_DOUBLE_QUOTED = re.compile(r'[^"\\$`]+')
_VARIABLE = re.compile(
    r"\$(?:([A-Za-z_]\w*)|\{([A-Za-z_]\w*)\}|\{[^}\n]{0,500}\}|[\d@*#?$!-])", re.ASCII
)
_ANSI_PIECE = re.compile(r"[^'\\]+|\\.", re.DOTALL)
_ANSI = {"\\n": "\n", "\\t": "\t", "\\'": "'", '\\"': '"', "\\\\": "\\"}
_LINE = re.compile(r"([^\n]*)\n?")
_PARENTHESIS = re.compile(r"[()]")


class Part(NamedTuple):
    """A stretch of a word. ``split`` is an unquoted variable, which the shell splits at blanks."""

    kind: Literal["bare", "quoted", "variable", "split"]
    text: str


@dataclass
class Word:
    parts: list[Part] = field(default_factory=list)
    # The commands of each $(…) in the word.
    commands: list[list[Word | str]] = field(default_factory=list)


def tokens(text: str) -> tuple[list[Word | str], bool]:
    """Split a command into words and operators, and tell whether a limit cut them short.

    A here-document comes as ``<<<`` and one word, its body.
    """
    found: list[Word | str] = []
    try:
        _Lexer(text).read(found, depth=0)
    except ExhaustedError:
        return found, True
    return found, False


class _Lexer:
    def __init__(self, text: str) -> None:
        self._text = text
        self._at = 0
        self._count = 0
        # Here-documents that start on the next line: body, end mark, strip tabs, is literal.
        self._documents: list[tuple[Word, str, bool, bool]] = []

    def read(self, found: list[Word | str], depth: int, closer: str = "") -> None:
        if depth > _MOST_NESTING:
            raise ExhaustedError
        open_groups = 0
        while self._at < len(self._text):
            if self._take(_BLANK):
                continue
            if (closer == "`" or (closer and not open_groups)) and self._skip(closer):
                return
            self._count += 1
            if self._count > limits.CALL_WORDS:
                raise ExhaustedError
            if self._text.startswith("((", self._at):
                self._skip_arithmetic()
            elif operator := self._take(_OPERATOR):
                symbol = operator[0].lstrip("0123456789")
                open_groups = max(0, open_groups + (symbol == "(") - (symbol == ")"))
                if symbol in ("<<", "<<-"):
                    found += ["<<<", self._announce_document(symbol == "<<-", depth)]
                    continue
                found.append(symbol)
                if symbol == "\n":
                    self._read_documents(depth)
            else:
                found.append(word := Word())  # first, so that a cut inside it keeps its start
                self._word(word, depth, closer)

    def _word(self, word: Word, depth: int, closer: str = "") -> None:
        while self._at < len(self._text):
            char = self._text[self._at]
            if bare := self._take(_BARE):
                word.parts.append(Part("bare", bare[0]))
            elif self._skip("'"):
                text = "".join(self._take_all(_SINGLE_QUOTED))
                word.parts.append(Part("quoted", text if self._skip("'") else UNKNOWN))
            elif self._skip('"'):
                self._double_quoted(word, depth, '"')
            elif self._skip("$'"):
                text = "".join(_ANSI.get(piece, piece) for piece in self._take_all(_ANSI_PIECE))
                word.parts.append(Part("quoted", text if self._skip("'") else UNKNOWN))
            elif self._skip("\\"):
                if not self._skip("\n") and not self._skip("\r\n"):
                    word.parts.append(Part("quoted", self._text[self._at : self._at + 1]))
                    self._at += 1
            elif char in "$`" and char != closer:
                self._expansion(word, depth, "split")
            elif self._skip("<(") or self._skip(">("):
                self._substitution(word, depth, ")")
            else:
                break

    def _double_quoted(self, word: Word, depth: int, closer: str) -> None:
        word.parts.append(Part("quoted", ""))
        while self._at < len(self._text):
            if closer and self._skip(closer):
                return
            if self._text[self._at] in "$`":
                self._expansion(word, depth, "variable")
                continue
            if plain := self._take(_DOUBLE_QUOTED):
                text = plain[0]
            else:
                text = self._text[self._at : self._at + (2 if self._text[self._at] == "\\" else 1)]
                self._at += len(text)
                if len(text) == 2 and text[1] in f"$`\\\n{closer}":
                    text = text[1].strip("\n")
            word.parts.append(Part("quoted", text))
        if closer:
            word.parts.append(Part("quoted", UNKNOWN))

    def _expansion(self, word: Word, depth: int, kind: Literal["variable", "split"]) -> None:
        if self._skip("$(pwd)") or self._skip("`pwd`"):
            word.parts.append(Part(kind, "PWD"))
        elif self._text.startswith("$((", self._at):
            self._skip_arithmetic()
            word.parts.append(Part("quoted", UNKNOWN))
        elif self._skip("$("):
            self._substitution(word, depth, ")")
        elif self._skip("`"):
            self._substitution(word, depth, "`")
        elif variable := self._take(_VARIABLE):
            word.parts.append(Part(kind, variable[1] or variable[2] or UNKNOWN))
        else:
            self._at += 1
            word.parts.append(Part("quoted", UNKNOWN if self._skip("{") else "$"))

    def _substitution(self, word: Word, depth: int, closer: str) -> None:
        word.commands.append([])
        word.parts.append(Part("quoted", UNKNOWN))
        self.read(word.commands[-1], depth + 1, closer)

    def _announce_document(self, strip_tabs: bool, depth: int) -> Word:
        self._take(_BLANK)
        end, body = Word(), Word()
        self._word(end, depth + 1)
        literal = any(part.kind == "quoted" for part in end.parts)
        self._documents.append((body, "".join(p.text for p in end.parts), strip_tabs, literal))
        return body

    def _read_documents(self, depth: int) -> None:
        documents, self._documents = self._documents, []
        for body, end, strip_tabs, literal in documents:
            lines = []
            while self._at < len(self._text) and (line := self._take(_LINE)):
                text = line[1].lstrip("\t") if strip_tabs else line[1]
                if text.rstrip("\r") == end:
                    break
                lines.append(text + "\n")
            if literal:
                body.parts.append(Part("quoted", "".join(lines)))
            else:
                _Lexer("".join(lines))._double_quoted(body, depth + 1, "")
                body.commands.clear()  # backticks in a written file are mostly Markdown

    def _skip_arithmetic(self) -> None:
        level = 0
        for mark in _PARENTHESIS.finditer(self._text, self._at):
            level += 1 if mark[0] == "(" else -1
            if not level:
                self._at = mark.end()
                return
        self._at = len(self._text)

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        match = pattern.match(self._text, self._at)
        if match:
            self._at = match.end()
        return match

    def _take_all(self, pattern: re.Pattern[str]) -> Iterator[str]:
        while match := self._take(pattern):
            yield match[0]

    def _skip(self, text: str) -> bool:
        there = self._text.startswith(text, self._at)
        self._at += len(text) if there else 0
        return there
