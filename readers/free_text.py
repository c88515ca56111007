"""Guessing at the paths in free text, such as a tool's result. Only the disk can confirm one."""

import itertools
import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ..support import limits
from .found_paths import ExhaustedError, Found

_MOST_PATHS = 500
_ESCAPES = re.compile(r'(?:\\u[0-9a-fA-F]{4}|\\["\\/nrt])+')
_QUOTED = re.compile(r"""(?=["'`“‘「《(（\[]([^\n]{1,500}?)["'`”’」》)）\]])""")
_WORD = re.compile(r"""[^\s"'`“”‘’「」《》<>|*=,;，。；：、！？]+""")
_ROOT = re.compile(r"(?<![A-Za-z0-9_./\\~:])(?:~?/|~\\|[A-Za-z]:[/\\])(?=[^/\\\s])")
_COLOURS = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
# Where a relative path may start: at a word with a folder, or after the Chinese that leads to it.
_RELATIVE = re.compile(
    r"(?<!\S)(?=[^\s/\\]{1,99}[/\\])|(?<=[到至为在于])|(?<=[\u4e00-\u9fff])(?=[A-Za-z.])"
)
_EXTENSION = re.compile(r"\.[A-Za-z0-9]{1,8}(?![A-Za-z0-9./\\])|\.[A-Za-z0-9]{1,8}(?=\.(?:\s|$))")
_LISTER = re.compile(
    r"(?<![\w/-])(ls|dir|find|fd|tree|du|gci|Get-ChildItem|(list|scan|iter)dir|walk|[ir]?glob)"
    r"(?![\w/.=-])",
    re.IGNORECASE,
)


def lists_folders(command: str) -> bool:
    """Whether a command or code seems to list a folder."""
    return _LISTER.search(command) is not None


def bounded(text: str) -> str:
    """Cut a long text to its two ends, where a program says what it does and has done."""
    half = limits.RESULT_CHARS // 2
    return text if len(text) <= 2 * half else f"{text[:half]}\n{text[-half:]}"


def mentioned(text: str, cwds: Sequence[str | None], found: Found) -> list[str]:
    """List the paths in a text, last first, with a relative one under each of ``cwds``."""
    if text.lstrip().startswith("{"):
        text = _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)
    paths: dict[str, None] = {}
    lines = reversed(_COLOURS.sub("", text).splitlines())
    with suppress(ExhaustedError):  # what was found until then stands
        for guess in itertools.chain.from_iterable(map(_guesses, lines)):
            # A stranger's page must not make us knock at a server, as \\host\share would.
            if guess.replace("\\", "/").startswith("//"):
                continue
            for cwd in cwds:
                if spelling := found.locate(found.expand_home(guess), cwd):
                    paths[spelling.path] = None
                if len(paths) >= _MOST_PATHS:
                    return list(paths)
    return list(paths)


def _guesses(line: str) -> Iterator[str]:
    """Yield each stretch of a line that may be a path, as spaces and Chinese hide its ends."""
    pieces = [*_WORD.findall(line), *_QUOTED.findall(line), re.split("[:：]", line)[-1]]
    pieces += [line[root.start() : root.start() + 500] for root in _ROOT.finditer(line)]
    for piece in map(str.strip, pieces):
        if "/" in piece or "\\" in piece:
            yield piece.rstrip(".:)")
        yield from (piece[: end.end()] for end in _EXTENSION.finditer(piece))
    for start in _RELATIVE.finditer(line):
        rest = line[start.start() : start.start() + 500].lstrip()
        if (end := _EXTENSION.search(rest)) and re.search(r"[/\\]", rest[: end.start()]):
            yield rest[: end.end()]
