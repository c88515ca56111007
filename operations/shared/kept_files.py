"""Keeping a received file that has a note, since AstrBot empties the folder where it saved it."""

import os
import shutil
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from ...support import error_causes, files, limits, paths
from ...support.astrbot_data import is_as_received
from ...support.errors import CompassError
from ...support.records import OPERATOR, REMOVED, Place, Record, Viewer
from ..compass import Compass
from .numbered_lists import Listed


def keep(compass: Compass, place: Place) -> Place:
    """Move a received file out of the temp folder, with its row. Returns where the row now is."""
    data = compass.astrbot_data()
    if place.sandbox or not paths.is_under(place.path, data.temp):
        return place
    rows = [row for row in compass.store.rows_at(OPERATOR, place) if is_as_received(row)]
    if not (rows and compass.disk.is_readable_file(place.path)):
        return place
    new = paths.rebase(place.path, data.temp, data.kept)
    if refusal := compass.gate().refusal(new, wanted=True):
        raise refusal
    with error_causes.translated(Path(new)):
        if files.exists(new):  # the name was used before, and now stands for the later file
            _move(
                compass, new, paths.rebase(new, data.kept, paths.join(data.kept, files.random_id()))
            )
        _move(compass, place.path, new)
    return Place(new)


def _move(compass: Compass, old: str, new: str) -> None:
    [was] = compass.disk.check([old])
    with ExitStack() as undo:
        with compass.store.writing() as writer:
            writer.moves.move(Place(old), Place(new), lambda _: False, renamed=True)
            os.makedirs(os.path.dirname(new), exist_ok=True)
            undo.callback(_take_back, old, new)
            shutil.move(old, new)
            [now] = compass.disk.check([new])
            writer.sightings.carry(Place(new), was, now)
        undo.pop_all()
    compass.shortlists.follow(Listed(Place(old), was), Listed(Place(new), now))
    compass.sheet.sync(patient=True)


def keep_all(compass: Compass) -> None:
    """Keep those that were noted in the cheat sheet itself, or that could not be moved before."""
    for row in compass.store.pins(OPERATOR, compass.astrbot_data().temp, limits.RESULT_ROWS):
        try:
            keep(compass, row.place)
        except CompassError as error:
            compass.log.warning(f"Path Compass could not keep a noted file: {error}")


def _take_back(old: str, new: str) -> None:
    if files.exists(old):  # it never left, though a part may have reached another disk
        files.remove(Path(new))
    else:
        shutil.move(new, old)


def kept_path(compass: Compass, path: str) -> str:
    """Where a path of the temp folder would be kept, unless another file has that path by now."""
    data = compass.astrbot_data()
    kept = paths.mapped(path, [(data.temp, data.kept)])
    return path if kept == path or files.is_file(path) else kept


def with_kept(compass: Compass, prefixes: Sequence[str]) -> list[str]:
    return list(dict.fromkeys([*prefixes, *(kept_path(compass, it) for it in prefixes)]))


def under(compass: Compass, prefixes: Sequence[str]) -> list[Path]:
    """The kept files under the prefixes, whether or not they still have a row."""
    every = files.below(Path(compass.astrbot_data().kept))
    return [file for file in every if paths.is_under_any(str(file), prefixes)]


def cleared(compass: Compass, viewer: Viewer, rows: Sequence[Record]) -> set[int]:
    """The ids of the rows that are gone from the temp folder, and not by the agent's hand."""
    temp = compass.astrbot_data().temp
    gone = {row.id for row in rows if not row.alive and paths.is_under(row.path, temp)}
    return gone.difference(compass.store.last_times(viewer, gone, REMOVED)) if gone else gone
