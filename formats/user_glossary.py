"""``_ref/words.txt``: an operator's own words, one idea a line."""

import re
import unicodedata
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from ..support import limits
from ..support.errors import CompassError
from ..support.language.terms import CHINESE
from . import text_lines

# As text, since most data folders have no such file.
_BULLET = r"^[-*•·]|^\d+[.)、](?!\d)"
_COMMENT = r"(?<!\b[CcFf])#.*|(?:^|\s)//.*"
_SEPARATOR = r"[,、;:=|/→←↔\t()。]|<?->|—+| (?:-|就?是|[也就又]?叫|即|等于|is|means) "
_QUOTED = r"""["“「『`]([^"”」』`]*)["”」』`]"""
_BESIDE_CHINESE = rf"(?<=[{CHINESE}]) +| +(?=[{CHINESE}])"

_ONE_WORD = CompassError("line_one_word")


class OwnWords(NamedTuple):
    """The lines that were read, and why others were not. A search goes on without those."""

    ideas: tuple[tuple[str, ...], ...] = ()
    problems: tuple[CompassError, ...] = ()


def read(file: Path) -> OwnWords:
    try:
        with file.open("rb") as binary:
            return _parsed(binary.read(limits.WORDS_BYTES + 1))
    except FileNotFoundError:
        return OwnWords()
    except OSError as error:
        return OwnWords(problems=(CompassError("words_unreadable", cause=error.strerror),))


@lru_cache(maxsize=1)
def _parsed(saved: bytes) -> OwnWords:
    if len(saved) > limits.WORDS_BYTES:
        most = limits.WORDS_BYTES // 1_024
        return OwnWords(problems=(CompassError("words_too_large", most=most),))
    try:
        lines = text_lines.decode(saved, "_ref/words.txt")
    except CompassError as error:
        return OwnWords(problems=(error,))
    ideas, problems = [], []
    for number, line in enumerate(lines, 1):
        words = _words(line.strip(text_lines.PADDING))
        if len(words) > 1:
            ideas.append(tuple(words))
        elif words:
            problems.append(CompassError("words_line", line=number, cause=_ONE_WORD))
    return OwnWords(tuple(ideas), tuple(problems))


def _words(line: str) -> list[str]:
    """The words of a line. Where punctuation parts them, a space is inside a phrase."""
    line = re.sub(_BULLET, "", re.sub(_COMMENT, "", unicodedata.normalize("NFKC", line)))
    line = re.sub(_QUOTED, lambda quoted: f" {'_'.join(quoted[1].split())} ", line)
    pieces = [piece for piece in re.split(_SEPARATOR, line) if piece.strip()]
    if len(pieces) > 1:
        words = [word for piece in pieces for word in re.split(_BESIDE_CHINESE, piece.strip())]
    else:
        words = "".join(pieces).split()
    return [word for word in words if any(map(str.isalnum, word))]
