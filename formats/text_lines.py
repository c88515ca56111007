"""Reading the text files that people save: UTF-8, unless a byte order mark says otherwise."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ..support import limits
from ..support.errors import CompassError, StorageError

# Blanks, and the invisible marks that copying and pasting leaves around a line.
PADDING = " \t\r\n\f\x1a\xa0\u3000\ufeff\u200b\u200e\u200f\u202a\u202c"
UNDECODED = "line_not_in_encoding"
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」", "＂": "＂"}
_ESCAPED_BYTE = re.compile("[\udc80-\udcff]")  # not U+FFFD, which a garbled name really has


class Line(NamedTuple):
    """A line of a file that is imported. ``problem`` is the key of why it cannot be read."""

    number: int
    text: str
    problem: str | None = None


def encoding_of(start: bytes) -> str:
    """The encoding of a file that starts with these bytes."""
    return json.detect_encoding(start)


def decode(content: bytes, name: str) -> list[str]:
    """The lines of a small file, each with its line ending. ``name`` is for the error."""
    encoding = encoding_of(content)
    try:
        return list(io.StringIO(content.decode(encoding), newline=""))
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise StorageError("not_utf8", name=name, line=line) from None


def stream(file: Path, encoding: str) -> Iterator[Line]:
    """The lines of a file of any size, one at a time."""
    most = limits.IMPORT_LINE_CHARS
    try:
        with file.open(encoding=encoding, errors="surrogateescape") as opened:
            for number, text in enumerate(iter(lambda: opened.readline(most), ""), 1):
                is_decoded = text.isascii() or not _ESCAPED_BYTE.search(text)
                rest, problem = text, None if is_decoded else UNDECODED
                while len(rest) == most and not rest.endswith("\n"):
                    rest, problem = opened.readline(most), "line_too_long"
                yield Line(number, "" if problem else text.strip(PADDING), problem)
    except UnicodeError:  # such as UTF-16 without the mark that says which way round
        raise CompassError("bad_encoding", encoding=encoding) from None


def unquote(text: str) -> str:
    quoted = len(text) > 1 and _QUOTES.get(text[0]) == text[-1]
    return text[1:-1] if quoted else text


def split_quoted(text: str) -> tuple[str, str] | None:
    """What a quote at the start of ``text`` encloses, and the rest."""
    end = text.find(_QUOTES[text[0]], 1) if text[:1] in _QUOTES else -1
    return (text[1:end], text[end + 1 :]) if end > 0 else None
