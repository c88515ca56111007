"""The map as a list to read on a phone."""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from functools import partial

from ...operations.pathmap import Overview
from ...store.summaries import Folder
from ...support import paths
from .map_size import fitted, short_note
from .short_paths import ShortPaths
from .voice import Voice, Words, mark

_CHOICES = 10


def render(overview: Overview, budget: int, voice: Voice, places: ShortPaths) -> list[str]:
    """A folder that was only entered or listed has no files to show, and is left out."""
    folders = {day: [f for f in listed if f.hottest] for day, listed in overview.folders.items()}
    return fitted(Overview(overview.pins, folders), budget, partial(_lines, voice, places))


def choices(found: Mapping[str, int], places: ShortPaths, voice: Voice) -> list[str]:
    """The first of the folders that share a name, with the number of files in each."""
    files, total = dict(itertools.islice(found.items(), _CHOICES)), len(found)
    places = places.explaining((folder, ()) for folder in files)
    lines = [voice.say("map_choice", folder=places.folder(at), count=files[at]) for at in files]
    more = [voice.say("map_choices_left", count=total - len(files))] if total > len(files) else []
    return [*places.legend(voice), *(f"▸ {line}" for line in lines), *more]


def _lines(voice: Voice, places: ShortPaths, overview: Overview, more: bool) -> list[str]:
    used = [(paths.parent(pin.path), [pin]) for pin in overview.pins]
    used += [(it.path, it.hottest) for listed in overview.folders.values() for it in listed]
    places = places.explaining(used)
    lines = places.legend(voice)
    if overview.pins:
        lines.append(voice.say("map_pins"))
    for pin in overview.pins:
        lines.append(f"{mark(pin)} {voice.literal(places.file(pin))}")
        if pin.note:
            lines.append(f"  ↳ {voice.literal(short_note(pin))}")
    for day, folders in overview.folders.items():
        if folders:
            lines.append(f"{day}:" if day else voice.say("map_folders"))
            lines += [line for folder in folders for line in _folder(voice, places, folder)]
    return [*lines, voice.say("map_more")] if more else lines


def _folder(voice: Voice, places: ShortPaths, folder: Folder) -> list[str]:
    tag = f"{voice.say('tag_sandbox')} " if folder.sandboxed else ""
    summary = voice.say(
        "map_folder",
        count=sum(folder.roles.values()),
        roles=Words(", ".join(f"{role} {count}" for role, count in folder.roles.items())),
        names=Words(", ".join(voice.literal(places.name(row)) for row in folder.hottest)),
    )
    return [f"▸ {tag}{voice.literal(places.folder(folder.path, folder.hottest))}", f"  {summary}"]
