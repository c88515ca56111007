"""The map as YAML, for the script and the tool."""

from __future__ import annotations

import json
import re
from datetime import date

from ...operations.pathmap import Overview
from ...store.summaries import Folder
from ...support import paths
from ...support.records import Record
from .map_size import fitted, short_note

_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def render(overview: Overview, budget: int) -> list[str]:
    return fitted(overview, budget, _lines)


def _lines(overview: Overview, more: bool) -> list[str]:
    folders = [folder for listed in overview.folders.values() for folder in listed]
    root = paths.best_root(
        [paths.parent(p.path) for p in overview.pins] + [f.path for f in folders]
    )
    lines = [f"root: {_text(root)}"] if root else []
    if overview.pins:
        lines += ["pins:", *(_pin(pin, root) for pin in overview.pins)]
    heading = "folders:" if None in overview.folders else "days:"
    lines.append(heading if folders else f"{heading} []")
    for day, listed in overview.folders.items():
        lines += _day(day, [_folder(folder, root) for folder in listed])
    return [*lines, "more: true"] if more else lines


def _day(day: date | None, folders: list[str]) -> list[str]:
    if day is None or not folders:
        return folders
    return [f'- day: "{day}"', "  folders:", *(f"  {folder}" for folder in folders)]


def _pin(pin: Record, root: str) -> str:
    fields = [f"path: {_relative(pin.path, root)}"]
    if pin.note:
        fields.append(f"note: {_text(short_note(pin))}")
    if pin.sandbox:
        fields.append("sandbox: true")
    if not pin.alive:
        fields.append("missing: true")
    return f"- {{{', '.join(fields)}}}"


def _folder(folder: Folder, root: str) -> str:
    fields = [f"dir: {_relative(folder.path, root)}", f"files: {sum(folder.roles.values())}"]
    if folder.hottest:
        fields.append(f"roles: {{{', '.join(f'{r}: {n}' for r, n in folder.roles.items())}}}")
        fields.append(f"hot: [{', '.join(_text(paths.name(r.path)) for r in folder.hottest)}]")
    if folder.sandboxed:
        fields.append("sandbox: true")
    return f"- {{{', '.join(fields)}}}"


def _relative(path: str, root: str) -> str:
    return _text(paths.relative(path, root))


def _text(value: str) -> str:
    """A JSON string is a YAML string, once the few characters that YAML forbids are escaped."""
    return _UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
