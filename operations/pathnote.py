"""Noting and pinning a path."""

from __future__ import annotations

import re
from contextlib import AbstractContextManager

from ..formats import cheat_sheet
from ..support import limits, paths
from ..support.errors import CompassError
from ..support.language.case_folding import fold
from ..support.records import OPERATOR, Hit, Place, Query, Record, Stat, Viewer
from .compass import Compass, operation
from .shared.cheat_sheet_draft import Draft

_MOST_SPACES = 12
_MOST_AT_ONE_PATH = 20


@operation
def stored(compass: Compass, place: Place) -> str:
    """The note that the cheat sheet has now; empty for none."""
    return compass.sheet.read().note_at(_resolve(compass, place)[0])


@operation
def note(
    compass: Compass, place: Place, text: str | None, seen: str | None
) -> tuple[Place, Stat | None]:
    """Pin ``place`` with ``text``. Without text, just index it: a hit, whatever its score.

    ``seen`` is the note that the asker knows of. If it is another by now, nothing changes.
    """
    store = compass.store
    spelled = place.path
    place, stat = _resolve(compass, place)
    if refusal := compass.gate().refusal(place.path, spelled, wanted=True):
        raise refusal
    if text is None:
        with store.writing() as writer:
            writer.hit(Hit(place, compass.clock(), stat, spelled=spelled))
        return place, stat
    text = cheat_sheet.one_line(text)
    if len(text) > limits.NOTE_CHARS:
        raise CompassError("note_too_long", most=limits.NOTE_CHARS, count=len(text))
    with _editing(compass) as draft:
        if seen is not None and draft.note_at(place) not in (seen, text):
            raise CompassError("note_changed")
        draft.put(place, text, spelled)
    return place, stat


@operation
def remove_note(compass: Compass, place: Place, seen: str | None) -> Place:
    """Drop the note and the pin; the row stays."""
    typed = place.path
    place, _ = _resolve(compass, place)
    with _editing(compass) as draft:
        if draft.note_at(place) and not compass.store.has(OPERATOR, place):
            raise CompassError("note_has_no_row", path=typed)
        if seen is not None and draft.note_at(place) not in (seen, ""):
            raise CompassError("note_changed")
        if not draft.remove(lambda other: other.identity == place.identity):
            raise CompassError("no_note", path=typed)
    return place


@operation
def undo_note(compass: Compass, place: Place) -> tuple[Place, str]:
    """Bring back the note before the present one, and return it. Each call goes one further."""
    typed = place.path
    place, _ = _resolve(compass, place)
    with _editing(compass) as draft:
        with compass.store.writing() as writer:
            id_ = writer.rows.find(place)
            text = id_ and writer.earlier_notes.step_back(id_, draft.note_at(place))
        if not text:
            raise CompassError("no_earlier_note", path=typed)
        draft.put(place, text)
    return place, cheat_sheet.bounded(text)


@operation
def is_in_sandbox(compass: Compass, path: str, chat: str) -> bool:
    """In a sandboxed chat a path means the container's, unless only the host has it."""
    boxed = Place(paths.normalise(path), chat)
    return compass.store.has(OPERATOR, boxed) or not compass.disk.look([path])[0].exists


def is_name(typed: str) -> bool:
    return (
        paths.is_storable(typed)
        and not typed.startswith(("/", "\\", "~", "%", "$env:"))
        and not paths.is_absolute(f"{typed}/")  # D: is a drive
    )


@operation
def ending_in(compass: Compass, viewer: Viewer, name: str) -> list[Record]:
    """The rows whose path ends in ``name``, or that were sent under it."""
    rows = compass.store.search(viewer, Query((name,), limit=limits.RESULT_ROWS)).records
    ending = "/" + fold(name).rstrip("/")
    return [
        r for r in rows if any(f"/{fold(text)}".endswith(ending) for text in (r.path, r.sent_as))
    ]


@operation
def at_path(compass: Compass, viewer: Viewer, path: str) -> list[Record]:
    """The rows that have that whole path: the host's, and those of sandboxes."""
    keys = set(map(paths.key, compass.store.spellings(path, viewer)))
    rows = compass.store.sample(viewer, path, _MOST_AT_ONE_PATH)
    return [row for row in rows if paths.key(row.path) in keys]


@operation
def row_at(compass: Compass, viewer: Viewer, place: Place) -> Record | None:
    return next(iter(compass.store.rows_at(viewer, place)), None)


def mend_split(compass: Compass, place: Place, text: str) -> tuple[Place, str]:
    """A path pasted without quotes loses its end to the note. The disk knows where it ends."""
    ends = [found.start() for found in re.finditer(r"\s|$", text)][:_MOST_SPACES]
    options = [(place.path, text)]
    options += [(place.path + gap + text[:at], text[at:]) for at in ends for gap in " \u3000"]
    looks = compass.disk.look([path for path, _ in options])
    path, text = next(
        (o for o, look in zip(options, looks, strict=True) if look.exists), options[0]
    )
    return Place(path), text.strip()


def _editing(compass: Compass) -> AbstractContextManager[Draft]:
    """The database keeps a replaced note only if it has seen it, so it catches up first."""
    compass.sheet.sync(patient=True)
    return compass.sheet.editing()


def _resolve(compass: Compass, place: Place) -> tuple[Place, Stat | None]:
    if place.sandbox:
        return place._replace(path=paths.normalise(place.path)), None
    look = compass.disk.look([place.path])[0]
    if not paths.is_storable(look.path):
        raise CompassError("bad_path")
    return Place(look.path), look.stat
