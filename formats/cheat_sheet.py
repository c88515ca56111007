"""The format of the cheat sheet: a Markdown list, one path and its note a line."""

import os
import re
from typing import NamedTuple

from ..support import limits, paths
from ..support.errors import CompassError
from ..support.records import Place
from .text_lines import split_quoted

_BULLET = re.compile(r"(?:[-*+•–—－·]|\d{1,4}[.)])\s*(?:\[[ xX]\]\s+)?")
_CODE = re.compile(r"(`+)(?!`)(.+?)(?<!`)\1(?!`)")
_BOLD = re.compile(r"^\*\*(.+?)\*\*")
_SANDBOX = re.compile(r"\s*\(sandbox ")
_SEPARATOR = re.compile(r"^(?:[:：]\s|：|[-–—]+\s)")
_BREAK = re.compile(r":?\s+|：")
# What would make a note more than text where the sheet is rendered: tags, links and images.
_ACTIVE = r"<(?=[A-Za-z/!?])|\](?=\()|^\((?=sandbox )|^[-–—:：\\]"
_MOST_BREAKS = 12


class Entry(NamedTuple):
    """A line of the sheet. A note written by hand may be longer than the limit."""

    place: Place
    note: str


def one_line(note: str) -> str:
    return " ".join(paths.CONTROL.sub(" ", note).split())


def bounded(note: str) -> str:
    """A note as one line, shortened to the limit."""
    note = one_line(note)
    return note if len(note) <= limits.NOTE_CHARS else note[: limits.NOTE_CHARS - 1] + "…"


def code_span(text: str) -> str:
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    pad = " " if "`" in text else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def to_line(entry: Entry) -> str:
    sandbox = f" (sandbox {code_span(entry.place.sandbox)})" if entry.place.sandbox else ""
    note = re.sub(_ACTIVE, r"\\\g<0>", entry.note)
    return f"- {code_span(entry.place.path)}{sandbox} {note}".rstrip()


def readings(line: str) -> list[Entry]:
    """The ways to read a line, shortest path first; none for a heading or prose.

    There are several only where a path has no quotes, so that any space might end it.
    """
    bullet = _BULLET.match(line)
    text = _BOLD.sub(r"\1", line[bullet.end() :]) if bullet else line
    quoted = _split_code(text) or split_quoted(text)
    start = os.path.expanduser(quoted[0] if quoted else text)
    if not paths.is_absolute(start):
        if bullet and quoted and re.search(r"[/\\]", start):
            raise CompassError("line_not_absolute")
        return []
    if not bullet:
        if len(paths.parts(start.split()[0])) > 1:
            raise CompassError("line_no_bullet")
        return []
    if quoted:
        rest, sandbox = quoted[1], ""
        if (marked := _SANDBOX.match(rest)) and (chat := _split_code(rest[marked.end() :])):
            sandbox, rest = chat[0], chat[1].removeprefix(")")
        options = [Entry(Place(start, sandbox), _note(rest))]
    elif len(paths.parts(start)) < 2:
        return []  # prose about a slash command
    else:
        cuts = [(m.start(), m.end()) for m in _BREAK.finditer(start)][:_MOST_BREAKS]
        options = [Entry(Place(start[:end]), _note(start[rest:])) for end, rest in cuts]
        options.append(Entry(Place(start), ""))
    if not paths.is_storable(options[0].place.path):
        raise CompassError("line_bad_path")
    return [option for option in options if paths.is_storable(option.place.path)]


def likeliest(options: list[Entry]) -> Entry:
    """Choose among the readings of a line when none of them names a known file."""
    for option in options:
        if paths.extension(option.place.path):
            return option
    if re.search(r"\S[/\\]", options[0].note):
        raise CompassError("line_ambiguous")
    return options[0]


def _split_code(text: str) -> tuple[str, str] | None:
    match = _CODE.match(text[: 2 * limits.PATH_CHARS])
    if match is None:
        return None
    padded = match[2].startswith(" ") and match[2].endswith(" ")
    return match[2][1:-1] if padded else match[2], text[match.end() :]


def _note(text: str) -> str:
    text = _SEPARATOR.sub("", text.strip()).strip()
    return one_line(re.sub(r"^\\([-–—:：(\\])|\\(<(?=[A-Za-z/!?])|\](?=\())", r"\1\2", text))
