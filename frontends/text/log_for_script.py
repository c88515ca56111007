"""The journal as lines, day by day, cut to its size budget."""

from __future__ import annotations

from collections.abc import Iterator

from ...operations.pathlog import Log
from .voice import Voice, size_of


def render(log: Log, budget: int, voice: Voice) -> list[str]:
    """As many entries as fit, and the first one however long it is."""
    root = voice.shared_folder([a.record.path for listed in log.days.values() for a in listed])
    lines: list[str] = [voice.say("log")]
    if root:
        lines.append(f"root: {root}")
    more = voice.say("log_more")
    room = budget - size_of(voice.signed([*lines, more]))
    for shown, entry in enumerate(_entries(log, voice, root)):
        room -= size_of(entry)
        if room < 0 and shown > 0:
            return [*lines, more]
        lines += entry
    return [*lines, more] if log.more else lines


def _entries(log: Log, voice: Voice, root: str) -> Iterator[list[str]]:
    """A day's heading comes with its first line, so that it is never shown alone."""
    for day, activities in log.days.items():
        first, *others = (voice.activity(a.record, a.at, a.actions, root) for a in activities)
        yield [str(day), first]
        yield from ([line] for line in others)
