"""The reply to /pathmap: the map as a list to read on a phone."""

from collections.abc import Mapping
from functools import partial

from ...operations import pathmap
from ...operations.pathmap import Overview
from ...operations.shared.typed_paths import is_name
from ...store.summaries import Folder
from ...support import limits, paths
from ...support.records import Viewer
from .. import query_options
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import Voice, Words, mark, size_of
from ..text.map_size import fitted, short_note
from ..text.short_paths import ShortPaths
from . import names_and_numbers

_CHOICES = 10


def run(request: Request, args: Arguments) -> list[str]:
    viewer, days = request.viewer_for(args), query_options.days(args)
    typed = " ".join(args.operands)
    if not is_name(typed):
        return _map(request, viewer, request.path(typed or None), days)
    folders = names_and_numbers.folders_named(request, viewer, typed, loosely=True)
    if not folders:
        return [request.voice.say("map_no_folder", name=typed), *request.hints(viewer, True)]
    if len(folders) > 1:
        return which_folder(request, viewer, typed, folders)
    return _map(request, viewer, next(iter(folders)), days)


def which_folder(
    request: Request, viewer: Viewer, name: str, files: Mapping[str, int]
) -> list[str]:
    """The reply that lists the folders which share a name, with the number of ``files`` in each."""
    say, shown = request.voice.say, list(files)[:_CHOICES]
    places = request.places().explaining((folder, ()) for folder in shown)
    lines = [say("which_folder", count=len(files), name=name), *places.legend(request.voice)]
    for folder in shown:
        lines.append("▸ " + say("map_choice", folder=places.folder(folder), count=files[folder]))
    if len(files) > len(shown):
        lines.append(say("map_choices_left", count=len(files) - len(shown)))
    return lines + request.hints(viewer, False)


def _map(request: Request, viewer: Viewer, under: str | None, days: int | None) -> list[str]:
    voice, places = request.voice, request.places()
    found = pathmap.overview(request.compass, viewer, under, days, voice.zone)
    head, hints = voice.say("map"), request.hints(viewer, not found.all_folders)
    if under:
        rows = [row for folder in found.all_folders for row in folder.hottest]
        head = voice.say("map_of", folder=places.folder(under, rows))
        places = places.inside(under)
    # A folder that was only entered or listed has no files to show.
    folders = {day: [it for it in listed if it.hottest] for day, listed in found.folders.items()}
    budget = limits.MAP_CHARS - size_of(voice.signed([head, *hints]))
    lines = fitted(Overview(found.pins, folders), budget, partial(_lines, voice, places))
    return [head, *lines, *hints] if lines else [voice.say("no_rows"), *hints]


def _lines(voice: Voice, places: ShortPaths, overview: Overview, more: bool) -> list[str]:
    used = [(paths.parent(pin.path), [pin]) for pin in overview.pins]
    used += [(folder.path, folder.hottest) for folder in overview.all_folders]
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
        roles=Words(", ".join(f"{voice.value(role)} {n}" for role, n in folder.roles.items())),
        names=Words(", ".join(voice.literal(places.name(row)) for row in folder.hottest)),
    )
    return [f"▸ {tag}{voice.literal(places.folder(folder.path, folder.hottest))}", f"  {summary}"]
