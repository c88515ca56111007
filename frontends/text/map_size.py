"""Cutting the map to its size budget, in whichever form it is shown."""

import itertools
from collections.abc import Callable

from ...operations.pathmap import Overview
from ...support.records import Record

# Pins may not crowd out the folders, which are what tells a reader where things are.
_PIN_SHARE = 0.6
_NOTE_CHARS = 80


def fitted(
    overview: Overview, budget: int, lines: Callable[[Overview, bool], list[str]]
) -> list[str]:
    """The lines of as much of the map as fits: entries in order of worth, each day in turn.

    ``lines`` lays out a part of the map, and is told whether there is more.
    """
    shown = Overview([], {day: [] for day in overview.folders})

    def fits(share: float = 1.0) -> bool:
        return len("\n".join(lines(shown, True))) < budget * share

    def add_pins(share: float) -> None:
        for pin in overview.pins:
            if pin not in shown.pins:
                shown.pins.append(pin)
                if not fits(share):
                    shown.pins.pop()

    add_pins(_PIN_SHARE)
    for folders in itertools.zip_longest(*overview.folders.values()):
        for day, folder in zip(overview.folders, folders, strict=True):
            if folder is not None:
                shown.folders[day].append(folder)
                if not fits():
                    shown.folders[day].pop()
    add_pins(1.0)
    return lines(shown, len(shown.pins) < len(overview.pins) or shown.folders != overview.folders)


def short_note(pin: Record) -> str:
    return pin.note if len(pin.note) <= _NOTE_CHARS else pin.note[: _NOTE_CHARS - 1] + "…"
