"""The map as YAML that fits a size budget."""

from __future__ import annotations

import itertools
import json
import re
from collections import Counter
from datetime import date

from ..operations.mapping import Atlas
from ..support import paths
from ..support.records import Record
from ..support.store.summaries import Folder

# Pins may not crowd out the folders, which are what tells a reader where things are.
_PIN_SHARE = 0.6
_NOTE_CHARS = 80
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def render(atlas: Atlas, budget: int) -> list[str]:
    """Add entries in order of worth for as long as they fit. Each day gets its turn."""
    shown = Atlas([], {day: [] for day in atlas.folders})

    def fits(share: float = 1.0) -> bool:
        return len("\n".join(_lines(shown, more=True))) < budget * share

    def add_pins(share: float) -> None:
        for pin in atlas.pins:
            if pin not in shown.pins:
                shown.pins.append(pin)
                if not fits(share):
                    shown.pins.pop()

    add_pins(_PIN_SHARE)
    for folders in itertools.zip_longest(*atlas.folders.values()):
        for day, folder in zip(atlas.folders, folders, strict=True):
            if folder is not None:
                shown.folders[day].append(folder)
                if not fits():
                    shown.folders[day].pop()
    add_pins(1.0)
    return _lines(shown, more=len(shown.pins) < len(atlas.pins) or shown.folders != atlas.folders)


def _lines(atlas: Atlas, more: bool) -> list[str]:
    folders = [folder for listed in atlas.folders.values() for folder in listed]
    root = _best_root([paths.parent(p.path) for p in atlas.pins] + [f.path for f in folders])
    lines = [f"root: {_text(root)}"] if root else []
    if atlas.pins:
        lines += ["pins:", *(_pin(pin, root) for pin in atlas.pins)]
    lines.append(("folders:" if None in atlas.folders else "days:") + ("" if folders else " []"))
    for day, listed in atlas.folders.items():
        lines += _day(day, [_folder(folder, root) for folder in listed])
    return lines + ["more: true"] * more


def _day(day: date | None, folders: list[str]) -> list[str]:
    if day is None or not folders:
        return folders
    return [f'- day: "{day}"', "  folders:", *(f"  {folder}" for folder in folders)]


def _pin(pin: Record, root: str) -> str:
    fields = [f"path: {_relative(pin.path, root)}"]
    if pin.note:
        cut = pin.note if len(pin.note) <= _NOTE_CHARS else pin.note[: _NOTE_CHARS - 1] + "…"
        fields.append(f"note: {_text(cut)}")
    fields += ["sandbox: true"] * bool(pin.sandbox) + ["missing: true"] * (not pin.alive)
    return f"- {{{', '.join(fields)}}}"


def _folder(folder: Folder, root: str) -> str:
    fields = [f"dir: {_relative(folder.path, root)}", f"files: {sum(folder.roles.values())}"]
    if folder.hottest:
        fields.append(f"roles: {{{', '.join(f'{r}: {n}' for r, n in folder.roles.items())}}}")
        fields.append(f"hot: [{', '.join(_text(paths.name(r.path)) for r in folder.hottest)}]")
    fields += ["sandbox: true"] * folder.sandboxed
    return f"- {{{', '.join(fields)}}}"


def _best_root(folders: list[str]) -> str:
    """The folder whose name saves most by being written once. Paths outside it stay absolute."""
    uses = Counter(above for folder in folders for above in paths.lineage(folder))
    shared = [at for at, count in uses.items() if count > 1 and paths.parts(at)]
    return max(shared, key=lambda at: (uses[at] - 1) * len(at), default="")


def _relative(path: str, root: str) -> str:
    if root and paths.is_under(path, root):
        path = paths.separator(path).join(paths.parts(path)[len(paths.parts(root)) :]) or "."
    return _text(path)


def _text(value: str) -> str:
    """A JSON string is a YAML string, once the few characters that YAML forbids are escaped."""
    return _UNPRINTABLE.sub(lambda m: f"\\u{ord(m[0]):04x}", json.dumps(value, ensure_ascii=False))
