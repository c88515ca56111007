"""Noting and pinning a path, removing its note, and bringing back the note before."""

import re
from contextlib import AbstractContextManager

from ..formats import cheat_sheet
from ..support import limits, paths
from ..support.errors import CompassError
from ..support.records import OPERATOR, Hit, Place, Stat
from .compass import Compass, operation
from .shared import kept_files
from .shared.cheat_sheet_editor import Draft

_MOST_SPACES = 12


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
    A received file is moved to where it lasts, so the place that is returned may be a new one.
    """
    spelled = place.path
    place, stat = _resolve(compass, place)
    if paths.is_under(place.path, compass.astrbot_data().kept):
        spelled = place.path  # its old path is no link to it
    if refusal := compass.gate().refusal(place.path, spelled, wanted=True):
        raise refusal
    if text is None:
        with compass.store.writing() as writer:
            writer.hit(Hit(place, compass.clock(), stat, spelled=spelled))
        return place, stat
    text = cheat_sheet.one_line(text)
    if len(text) > limits.NOTE_CHARS:
        raise CompassError("note_too_long", most=limits.NOTE_CHARS, count=len(text))
    with _editing(compass) as draft:
        if seen is not None and draft.note_at(place) not in (seen, text):
            raise CompassError("note_changed")
        draft.put(place, text, spelled)
    try:
        return kept_files.keep(compass, place), stat
    except CompassError as error:
        raise CompassError("note_not_kept", cause=error) from error


@operation
def remove_note(compass: Compass, typed: Place, seen: str | None) -> Place:
    """Drop the note and the pin; the row stays."""
    place, _ = _resolve(compass, typed)
    with _editing(compass) as draft:
        if draft.note_at(place) and not compass.store.has(OPERATOR, place):
            raise CompassError("note_has_no_row", path=typed.path)
        if seen is not None and draft.note_at(place) not in (seen, ""):
            raise CompassError("note_changed")
        if not draft.remove(lambda other: other.identity == place.identity):
            raise CompassError("no_note", path=typed.path)
    return place


@operation
def undo_note(compass: Compass, typed: Place) -> tuple[Place, str]:
    """Bring back the note before the present one, and return it. Each call goes one further."""
    place, _ = _resolve(compass, typed)
    with _editing(compass) as draft:
        with compass.store.writing() as writer:
            id_ = writer.rows.find(place)
            text = id_ and writer.earlier_notes.step_back(id_, draft.note_at(place))
        if not text:
            raise CompassError("no_earlier_note", path=typed.path)
        draft.put(place, text)
    return place, cheat_sheet.bounded(text)


@operation
def is_in_sandbox(compass: Compass, path: str, chat: str) -> bool:
    """Whether a path typed in a sandboxed chat is the container's: unless only the host has it."""
    boxed = Place(paths.normalise(path), chat)
    return compass.store.has(OPERATOR, boxed) or not compass.disk.look([path])[0].exists


def mend_split(compass: Compass, place: Place, text: str) -> tuple[Place, str]:
    """Mend an unquoted path whose last words were taken for its note, by asking the disk."""
    ends = [found.start() for found in re.finditer(r"\s|$", text)][:_MOST_SPACES]
    options = [(place.path, text)]
    options += [(place.path + gap + text[:at], text[at:]) for at in ends for gap in " \u3000"]
    looks = compass.disk.look([path for path, _ in options])
    existing = (option for option, look in zip(options, looks, strict=True) if look.exists)
    path, text = next(existing, options[0])
    return Place(path), text.strip()


def _editing(compass: Compass) -> AbstractContextManager[Draft]:
    """Open the cheat sheet to edit, after a sync: a replaced note is kept only if it was seen."""
    compass.sheet.sync(patient=True)
    return compass.sheet.editing()


def _resolve(compass: Compass, place: Place) -> tuple[Place, Stat | None]:
    if place.sandbox:
        return place._replace(path=paths.normalise(place.path)), None
    look = compass.disk.look([place.path])[0]
    if not look.exists:  # a note may have moved it
        [kept] = compass.disk.look([kept_files.kept_path(compass, look.path)])
        look = kept if kept.exists else look
    if not paths.is_storable(look.path):
        raise CompassError("bad_path")
    return Place(look.path), look.stat
