"""The numbered rows from which a person picks a file."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ...operations.shared.group_rights import Right
from ...support.records import Matches, Record
from .short_paths import ShortPaths
from .voice import Voice, file_size

_YEAR_2500 = 16_725_225_600  # a file can claim a time that no calendar has
_TAGS = {
    Right.CHANGED: "tag_changed_elsewhere",
    Right.UNSEEN: "tag_unseen",
    Right.NONE: "tag_other_chats",
}


def rows(found: Matches, rights: Sequence[Right], places: ShortPaths, voice: Voice) -> list[str]:
    lines = []
    folders = places.brief_folders(found.records)
    for n, (record, folder) in enumerate(zip(found.records, folders, strict=True), 1):
        facts = [voice.literal(places.name(record)), voice.literal(folder), *_facts(record, voice)]
        line = f"{n}. {' · '.join(facts)}"
        if lacking := found.lacking.get(record.id):
            line += " " + voice.say("tag_lacking", words=" ".join(lacking))
        if tag := _TAGS.get(rights[n - 1]):
            line += " " + voice.say(tag)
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
    if record.is_from_member:
        yield voice.say("row_from_member")
    changed = record.mtime or 0
    yield voice.when(changed if 0 < changed < _YEAR_2500 else record.last_hit)
