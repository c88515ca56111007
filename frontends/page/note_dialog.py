"""The routes of the page's dialog for a note. They block, so each runs in a thread."""

from ...operations import pathforget, pathnote
from ...operations.compass import absolute
from ...operations.shared import name_lookup
from ...support import limits
from ...support.errors import CompassError
from ...support.records import OPERATOR, Place
from ..request import Request
from .request_fields import Fields, Json
from .saved_state import NoteDraft, SavedState


def current(request: Request, fields: Fields, saved: SavedState) -> Json:
    """The note as it is stored now, and the draft of it if there is one."""
    place = _place(fields)
    row, draft = name_lookup.row_at(request.compass, OPERATOR, place), saved.draft(place)
    return {
        "text": pathnote.stored(request.compass, place),
        "pinned": bool(row and row.pinned),
        "draft": draft.text if draft else None,
    }


def save(request: Request, fields: Fields, saved: SavedState) -> Json:
    place, seen = _place(fields), fields.optional_text("seen")
    if place.sandbox and not request.compass.store.has(OPERATOR, place):
        raise CompassError("bad_request", field="sandbox")
    if fields.flag("remove"):
        pathnote.remove_note(request.compass, place, seen)
    else:
        pathnote.note(request.compass, place, fields.text("text"), seen)
    saved.drop_draft(place)
    return {}


def keep_draft(request: Request, fields: Fields, saved: SavedState) -> Json:
    """Keep what has been typed so far or, without a text, drop the draft."""
    place, text = _place(fields), fields.optional_text("text")
    if text is None or pathforget.is_forgotten(request.compass, place.path):
        saved.drop_draft(place)
    elif len(text) > limits.MESSAGE_CHARS:
        raise CompassError("note_too_long", most=limits.NOTE_CHARS, count=len(text))
    else:
        saved.keep_draft(place, NoteDraft(text, fields.flag("open")))
    return {}


def _place(fields: Fields) -> Place:
    return Place(absolute(fields.text("path")), fields.text("sandbox"))
