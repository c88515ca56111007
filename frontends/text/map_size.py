"""Cutting the map to its size budget, in whichever form it is shown."""

from __future__ import annotations

import itertools
from collections.abc import Callable

from ...operations.mapping import Atlas
from ...support.records import Record

# Pins may not crowd out the folders, which are what tells a reader where things are.
_PIN_SHARE = 0.6
_NOTE_CHARS = 80


def fitted(atlas: Atlas, budget: int, lines: Callable[[Atlas, bool], list[str]]) -> list[str]:
    """Add entries in order of worth for as long as they fit. Each day gets its turn.

    ``lines`` shows a part of the map, and is told whether there is more.
    """
    shown = Atlas([], {day: [] for day in atlas.folders})

    def fits(share: float = 1.0) -> bool:
        return len("\n".join(lines(shown, True))) < budget * share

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
    return lines(shown, len(shown.pins) < len(atlas.pins) or shown.folders != atlas.folders)


def short_note(pin: Record) -> str:
    return pin.note if len(pin.note) <= _NOTE_CHARS else pin.note[: _NOTE_CHARS - 1] + "…"
