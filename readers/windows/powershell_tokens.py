"""Cutting a PowerShell command into words and operators, with its variables filled in."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Literal, NamedTuple

from ...support.pacing import paced
from ..found_paths import MOST_VALUES, UNKNOWN, Values

_SIMPLE = r"\$\( ?\$[\w:]{1,200}(?:\.(?:FullName|Path))? ?\)"  # $($name), which needs no brackets
# A construct that is never closed runs to the end, so no part of the text is read twice.
_TOKEN = re.compile(
    rf"""(?P<blank>[ \t\r]+|`\r?\n|<\#.*?(?:\#>|\Z)|\#[^\n]*)
    |(?P<here>@(?P<mark>['"])\r?\n(?P<body>.*?)(?:\n(?P=mark)@|\Z))
    |(?P<redirection>[\d*]?>&\d|[\d*]?>>?)
    |(?P<target>(?:\[[\w.\[\]]{{1,80}}\])?\$(?P<name>\{{[^}}\s]{{0,200}}\}}|[\w:]{{1,200}})
        [ ]{{0,20}}(?:(?P<adds>[-+*/])?=|[ ]in\b))
    |(?P<method>(?:\[[\w.]{{1,80}}\]::|\$?[\w.]{{0,200}}\.)(?P<called>\w{{1,80}})\()
    |(?P<operator>&&|\|\||(?!{_SIMPLE.replace(" ", "[ ]")})[$@]?\(|@?\{{|[;|&)}}\n,])""",
    re.VERBOSE | re.DOTALL,
)
_PIECE = re.compile(
    r"""'(?P<single>[^']*(?:''[^']*)*)(?P<end1>'?)"""
    r"""|"(?P<double>[^"`]*(?:(?:`.?|"")[^"`]*)*)(?P<end2>"?)"""
    rf"""|(?P<bare>(?:{_SIMPLE}|\$\{{[^}}\s]{{0,200}}\}}|`.?|[^\s'"`;|&(){{}}>,$]+|\$)+)""",
    re.DOTALL,
)
_EXPANSION = re.compile(
    r"`(?P<escaped>.?)|\$\{(?P<braced>[^}\s]{0,200})\}"
    r"|\$\( ?\$(?P<inner>[\w:]{1,200})(?:\.(?:FullName|Path))? ?\)"
    r'|\$(?P<name>(?:env:)?\w+)|(?P<command>\$\()|""',
    re.IGNORECASE | re.DOTALL,
)
# Outside quotes, $file.FullName is the file's path, and $a+'b' is the two joined.
_PROPERTY = re.compile(r"^(\$\w+)\.(?:FullName|Path)$", re.IGNORECASE)
_PLUS = re.compile(r"^\+|\+$|\+(?=\$)")
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}


class Token(NamedTuple):
    """A word or an operator. A ``value`` starts with a quote or $, and so names no command."""

    kind: Literal["word", "value", "operator", "redirection", "target", "method"]
    values: Values


def tokens(text: str, variable: Callable[[str], Values]) -> Iterator[Token]:
    """Yield a command's tokens one by one, so that each sees the variables set before it."""
    at = 0
    while at < len(text):
        if found := _TOKEN.match(text, at):
            at = found.end()
            if not found["blank"]:
                yield _token(found, variable)
            continue
        start, pieces = at, []
        is_value = text[at] in "'\"$["
        while piece := _PIECE.match(text, at):
            at = piece.end()
            pieces.append(_piece(piece, variable, is_value))
        at = max(at, start + 1)
        if pieces:
            yield Token("value" if is_value else "word", joined(pieces))
    yield Token("operator", [";"])


def joined(pieces: Iterable[Sequence[str]]) -> Values:
    """Concatenate one value of every piece, in each possible way up to a bound."""
    return ["".join(way) for way in itertools.islice(itertools.product(*pieces), MOST_VALUES)]


def _token(found: re.Match[str], variable: Callable[[str], Values]) -> Token:
    if found["here"]:
        body = found["body"]
        return Token("value", _expand(body, variable) if found["mark"] == '"' else [body])
    if found["target"]:
        return Token("target", [found["name"].strip("{}").lower(), found["adds"] or ""])
    if found["method"]:
        return Token("method", [found["called"].lower()])
    return Token("redirection" if found["redirection"] else "operator", [found[0]])


def _piece(piece: re.Match[str], variable: Callable[[str], Values], is_value: bool) -> Values:
    if piece["single"] is not None:
        return [piece["single"].replace("''", "'") if piece["end1"] else UNKNOWN]
    if piece["double"] is not None:
        return _expand(piece["double"], variable) if piece["end2"] else [UNKNOWN]
    bare = _PLUS.sub("", _PROPERTY.sub(r"\1", piece["bare"])) if is_value else piece["bare"]
    return _expand(bare, variable)


def _expand(text: str, variable: Callable[[str], Values]) -> Values:
    pieces: list[Sequence[str]] = []
    at = 0
    for found in paced(_EXPANSION.finditer(text)):
        pieces.append([text[at : found.start()]])
        at = found.end()
        if name := found["braced"] or found["inner"] or found["name"]:
            pieces.append(variable(name.lower()))
        elif found["escaped"] is not None:
            pieces.append([_ESCAPES.get(found["escaped"], found["escaped"])])
        else:
            pieces.append(['"' if found[0] == '""' else UNKNOWN])
    return joined([*pieces, [text[at:]]])
