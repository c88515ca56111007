"""The journal as pages to read on a phone."""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence

from ...operations.pathlog import Line, shared_folder
from ...support import limits, paths
from .short_paths import ShortPaths
from .voice import Voice, Words, mark, size_of

_NAMES = 2  # shown of a call's many files


def pages(
    lines: Sequence[Line], budget: int, places: ShortPaths | None, voice: Voice
) -> Iterator[tuple[list[str], bool]]:
    """Each page, and whether another follows. Without ``places``, no line names its file."""
    while lines:
        count = min(len(lines), limits.LOG_LINES)
        while size_of(page := _page(lines[:count], places, voice)) > budget and count > 1:
            count -= 1
        lines = lines[count:]
        yield page, bool(lines)


def _page(lines: Sequence[Line], places: ShortPaths | None, voice: Voice) -> list[str]:
    page = []
    if places:
        places = places.explaining((shared_folder(line.records), line.records) for line in lines)
        page += places.legend(voice)
    for day, of_day in itertools.groupby(lines, lambda line: line.day):
        page.append(str(day))
        for line in of_day:
            when, done = voice.clock(line.at), voice.done(line.actions)
            if places:
                page.append(f"{when} {mark(line.records[0])} {done} {_files(line, places, voice)}")
            else:
                page.append(f"{when} {done}")
    return page


def _files(line: Line, places: ShortPaths, voice: Voice) -> str:
    first, *others = records = line.records
    if not others:
        ending = paths.separator(first.path) if first.is_dir else ""
        return voice.literal(places.file(first) + ending)
    names = Words(", ".join(voice.literal(places.name(record)) for record in records[:_NAMES]))
    if folder := shared_folder(records):
        where = places.folder(folder, records)
        return voice.say("log_files_in", count=len(records), folder=where, names=names)
    return voice.say("log_files", count=len(records), names=names)
