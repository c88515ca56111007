"""The map as YAML, for the script and the tool."""

import json
import re

from ...operations import pathmap
from ...operations.pathmap import Overview
from ...store.summaries import Folder
from ...support import limits, paths
from ...support.records import Record
from .. import query_options
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import size_of
from ..text.map_size import fitted, short_note

_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def run(request: Request, args: Arguments) -> list[str]:
    return reply(request, request.path(args.operand(0)), query_options.days(args))


def reply(request: Request, under: str | None, days: int | None) -> list[str]:
    found = pathmap.overview(request.compass, request.viewer, under, days, request.voice.zone)
    hints = request.hints(request.viewer, not found.all_folders)
    comments = [f"# {hint}" for hint in hints]  # so that the whole stays YAML
    return fitted(found, limits.MAP_CHARS - size_of(comments), _lines) + comments


def _lines(overview: Overview, more: bool) -> list[str]:
    folders = [folder.path for folder in overview.all_folders]
    root = paths.best_root([paths.parent(pin.path) for pin in overview.pins] + folders)
    lines = [f"root: {_text(root)}"] if root else []
    if overview.pins:
        lines += ["pins:", *(_pin(pin, root) for pin in overview.pins)]
    heading = "folders:" if None in overview.folders else "days:"
    lines.append(heading if folders else f"{heading} []")
    for day, listed in overview.folders.items():
        if day is None:
            lines += [_folder(folder, root) for folder in listed]
        elif listed:
            lines += [f'- day: "{day}"', "  folders:"]
            lines += [f"  {_folder(folder, root)}" for folder in listed]
    return [*lines, "more: true"] if more else lines


def _pin(pin: Record, root: str) -> str:
    fields = [f"path: {_text(paths.relative(pin.path, root))}"]
    if pin.note:
        fields.append(f"note: {_text(short_note(pin))}")
    if pin.sandbox:
        fields.append("sandbox: true")
    if not pin.alive:
        fields.append("missing: true")
    return f"- {{{', '.join(fields)}}}"


def _folder(folder: Folder, root: str) -> str:
    fields = [f"dir: {_text(paths.relative(folder.path, root))}"]
    fields.append(f"files: {sum(folder.roles.values())}")
    if folder.hottest:
        fields.append(f"roles: {{{', '.join(f'{r}: {n}' for r, n in folder.roles.items())}}}")
        fields.append(f"hot: [{', '.join(_text(paths.name(r.path)) for r in folder.hottest)}]")
    if folder.sandboxed:
        fields.append("sandbox: true")
    return f"- {{{', '.join(fields)}}}"


def _text(value: str) -> str:
    """Quote a text for YAML: as JSON, with the few characters that YAML forbids escaped."""
    return _UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
