"""What a model reads of a search: whole paths, and plain words that need no legend."""

from __future__ import annotations

from collections.abc import Iterator

from ...operations.finding import Finding
from ...support.records import Record
from .voice import Voice, Words, other_names

_NOTE_CHARS = 80  # of each note among several rows
_UNITS = ("KB", "MB", "GB", "TB")


def rows(found: Finding, voice: Voice) -> list[str]:
    return [
        " | ".join([voice.literal(record.path), *_facts(record, found, voice)])
        for record in found.records
    ]


def _facts(record: Record, found: Finding, voice: Voice) -> Iterator[str]:
    """The note comes last, since it is free text."""
    states = {
        "row_gone": not record.alive,
        "row_sandbox": record.sandbox,
        "row_folder": record.is_dir,
        "row_changed": record.alive and record.changed,
    }
    yield from (voice.say(key) for key, holds in states.items() if holds)
    if record.id in found.sizes:
        yield _size(found.sizes[record.id])
    times = {
        "row_used": record.last_hit,
        "row_written": record.last_write,
        "row_received": record.last_received,
        "row_sent": found.sent.get(record.id),
    }
    yield from (voice.say(key, when=_when(at, voice)) for key, at in times.items() if at)
    yield from (voice.say("row_named", name=name) for name in other_names(record, found.words))
    if found.records[1:] and len(record.note) > _NOTE_CHARS:
        yield voice.say("row_note", note=f"{record.note[:_NOTE_CHARS]}…")
    elif record.note:
        yield voice.say("row_note", note=record.note)


def _when(at: float, voice: Voice) -> Words:
    """A model may not know today's date, and 今天早上 needs the hour."""
    key = {0: "today_at", 1: "yesterday_at"}.get(voice.days_since(at))
    return voice.say(key, clock=Words(voice.clock(at))) if key else Words(voice.day(at))


def _size(count: int) -> str:
    size, unit = float(count), "B"
    for larger in _UNITS:
        if size >= 999.5:
            size, unit = size / 1_024, larger
    return f"{size:.1f} {unit}" if unit != "B" and size < 9.95 else f"{size:.0f} {unit}"
