"""What a person points at in chat without its path: a row by its number or name, or a folder."""

from ...operations.shared import name_lookup
from ...operations.shared.numbered_lists import Shortlist
from ...operations.shared.typed_paths import is_name, meant
from ...support import limits
from ...support.errors import CompassError
from ...support.language.case_folding import fold
from ...support.records import Record, Viewer
from ..request import Request


def list_on_screen(request: Request) -> Shortlist:
    shortlist = request.screen.list_to_pick_from() if request.screen else None
    if shortlist is None:
        raise CompassError("no_list", minutes=limits.LIST_MINUTES)
    return shortlist


def picked(request: Request, nth: int) -> Record:
    """The ``nth`` row of the list on the chat's screen, as it is now."""
    shortlist = list_on_screen(request)
    if not 1 <= nth <= len(shortlist.rows):
        raise CompassError("not_in_list", count=len(shortlist.rows))
    record = name_lookup.row_at(request.compass, shortlist.viewer, shortlist.rows[nth - 1].place)
    if record is None:
        raise CompassError("left_the_list", number=nth)
    return record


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


def folder_at(request: Request, viewer: Viewer, path: str) -> list[str]:
    """The real folder at a typed path, as a list that is empty unless it holds indexed files."""
    spellings = request.compass.store.spellings(request.path(path), viewer)
    return list(name_lookup.files_under(request.compass, viewer, spellings))[:1]


def folder(request: Request, viewer: Viewer, typed: str) -> str | None:
    """The folder that a path or a name means. A name must fit exactly one."""
    if not is_name(typed):
        return request.path(typed)
    found = list(folders_named(request, viewer, typed)) or request.places().meant(typed)[:1]
    if len(found) != 1:
        raise CompassError("folder_ambiguous" if found else "folder_unknown", name=typed)
    return found[0]
