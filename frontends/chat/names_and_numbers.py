"""What a person points at in chat without its path: a row by its number or name, or a folder."""

import re
import unicodedata

from ...operations.shared import name_lookup
from ...operations.shared.numbered_lists import Listed
from ...operations.shared.typed_paths import is_name, meant
from ...support import limits
from ...support.errors import CompassError
from ...support.language import numerals
from ...support.language.case_folding import fold
from ...support.records import Record, Viewer
from ..request import Request

# Two digits at most: 2024 and 007 are parts of names, and no list is that long.
_NUMBER = re.compile(
    r"(?:[我就]?要|[发發给給]我?|[选選])?[#第(]?([1-9]\d?|0|[一二三四五六七八九十]{1,3})"
    r"[个個条條份项項号號]?吧?[.。)]?"
)


def number(typed: str) -> int | None:
    """The number in a pick such as 2, ２, ②, "2.", 2号 or 要第二个, if the text is one."""
    found = _NUMBER.fullmatch(unicodedata.normalize("NFKC", typed))
    if found is None:
        return None
    return numerals.value_of(found[1])


def picked(request: Request, nth: int) -> tuple[Listed, Record]:
    """The ``nth`` entry of the list on the chat's screen, and its row as it is now."""
    shortlist = request.screen.list_to_pick_from() if request.screen else None
    if shortlist is None:
        raise CompassError("no_list", minutes=limits.LIST_MINUTES)
    if not 1 <= nth <= len(shortlist.rows):
        raise CompassError("not_in_list", count=len(shortlist.rows))
    listed = shortlist.rows[nth - 1]
    record = name_lookup.row_at(request.compass, shortlist.viewer, listed.place)
    if record is None:
        raise CompassError("left_the_list", number=nth)
    return listed, record


def rows_meant(request: Request, viewer: Viewer, typed: str) -> list[Record]:
    """The rows that a text names: by path, its end, a sender's name, or a reply's short form."""
    compass = request.compass
    if not is_name(typed):
        return name_lookup.at_path(compass, viewer, meant(compass, typed, None, viewer))
    if rows := name_lookup.ending_in(compass, viewer, typed):
        return rows
    places, rest = request.places(), fold(typed).partition("/")[2]
    rows = name_lookup.ending_in(compass, viewer, rest) if rest and places.meant(typed) else []
    return [row for row in rows if fold(places.file(row)) == fold(typed)]


def folders_named(
    request: Request, viewer: Viewer, typed: str, loosely: bool = False
) -> dict[str, int]:
    """The folders that a name may mean, each with its number of files, the fullest first."""
    compass = request.compass
    found = name_lookup.files_under(compass, viewer, request.places().meant(typed))
    found = found or name_lookup.folders_named(compass, viewer, typed, loosely)
    # A folder may be indexed though none of its files is.
    found = found or {row.path: 0 for row in rows_meant(request, viewer, typed) if row.is_dir}
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def folder(request: Request, viewer: Viewer, typed: str) -> str | None:
    """The folder that a path or a name means. A name must fit exactly one."""
    if not is_name(typed):
        return request.path(typed)
    found = list(folders_named(request, viewer, typed)) or request.places().meant(typed)[:1]
    if len(found) != 1:
        raise CompassError("folder_ambiguous" if found else "folder_unknown", name=typed)
    return found[0]
