"""The map as a list to read on a phone."""

from __future__ import annotations

from functools import partial

from ...operations.mapping import Atlas
from ...support import paths
from ...support.store.summaries import Folder
from .map_size import fitted, short_note
from .voice import Voice, Words, mark


def render(atlas: Atlas, budget: int, voice: Voice) -> list[str]:
    """A folder that was only entered or listed has no files to show, and is left out."""
    folders = {day: [f for f in listed if f.hottest] for day, listed in atlas.folders.items()}
    return fitted(Atlas(atlas.pins, folders), budget, partial(_lines, voice))


def _lines(voice: Voice, atlas: Atlas, more: bool) -> list[str]:
    lines: list[str] = [voice.say("map_pins")] if atlas.pins else []
    for pin in atlas.pins:
        lines.append(f"{mark(pin)} {voice.literal(pin.path)}")
        if pin.note:
            lines.append(f"  ↳ {voice.literal(short_note(pin))}")
    for day, folders in atlas.folders.items():
        if folders:
            lines.append(f"{day}:" if day else voice.say("map_folders"))
            lines += [line for folder in folders for line in _folder(voice, folder)]
    return [*lines, voice.say("map_more")] if more else lines


def _folder(voice: Voice, folder: Folder) -> list[str]:
    tag = f"{voice.say('tag_sandbox')} " if folder.sandboxed else ""
    summary = voice.say(
        "map_folder",
        count=sum(folder.roles.values()),
        roles=Words(", ".join(f"{role} {count}" for role, count in folder.roles.items())),
        names=Words(", ".join(voice.literal(paths.name(row.path)) for row in folder.hottest)),
    )
    return [f"▸ {tag}{voice.literal(folder.path)}", f"  {summary}"]
