"""What a model reads of a search: whole paths, and plain words that need no legend."""

from __future__ import annotations

from collections.abc import Iterator

from ...operations.search_for_model import ModelRows
from ...support.records import Record
from .voice import Voice, file_size, other_names

_NOTE_CHARS = 80  # of each note among several rows


def rows(found: ModelRows, voice: Voice) -> list[str]:
    return [
        " | ".join([voice.literal(record.path), *_facts(record, found, voice)])
        for record in found.records
    ]


def _facts(record: Record, found: ModelRows, voice: Voice) -> Iterator[str]:
    """The note comes last, since it is free text."""
    states = {
        "row_gone": not record.alive,
        "row_sandbox": record.sandbox,
        "row_folder": record.is_dir,
        "row_changed": record.alive and record.changed,
    }
    yield from (voice.say(key) for key, holds in states.items() if holds)
    if record.id in found.sizes:
        yield file_size(found.sizes[record.id])
    times = {
        "row_used": record.last_hit,
        "row_written": record.last_write,
        "row_received": record.last_received,
        "row_sent": found.sent.get(record.id),
    }
    yield from (voice.say(key, when=voice.when(at)) for key, at in times.items() if at)
    yield from (voice.say("row_named", name=name) for name in other_names(record, found.words))
    if found.records[1:] and len(record.note) > _NOTE_CHARS:
        yield voice.say("row_note", note=f"{record.note[:_NOTE_CHARS]}…")
    elif record.note:
        yield voice.say("row_note", note=record.note)
