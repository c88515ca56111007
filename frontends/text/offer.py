"""The numbered rows from which a person picks a file."""

from __future__ import annotations

from collections.abc import Iterator

from ...support.records import Matches, Record
from .places import Places
from .voice import Voice, file_size


def rows(found: Matches, places: Places, voice: Voice) -> list[str]:
    lines = []
    folders = places.brief_folders(found.records)
    for n, (record, folder) in enumerate(zip(found.records, folders, strict=True), 1):
        facts = [voice.literal(places.name(record)), voice.literal(folder), *_facts(record, voice)]
        line = f"{n}. {' · '.join(facts)}"
        if lacking := found.lacking.get(record.id):
            line += " " + voice.say("tag_lacking", words=" ".join(lacking))
        lines.append(line)
    return lines


def _facts(record: Record, voice: Voice) -> Iterator[str]:
    """Its size, or why it cannot be sent; then when it was last changed or, failing that, used."""
    if record.sandbox:
        yield voice.say("row_sandbox")
    elif not record.alive:
        yield voice.say("row_gone")
    elif record.is_dir:
        yield voice.say("row_folder")
    elif record.size is not None:
        yield file_size(record.size)
    is_dated = record.mtime is not None and 0 < record.mtime < 2**35  # a file can claim any year
    yield voice.when(record.mtime if is_dated and record.mtime else record.last_hit)
