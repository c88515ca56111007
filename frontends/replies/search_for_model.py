"""What a model reads of a search: whole paths, and plain words that need no legend."""

from collections.abc import Iterator

from ...operations.search_for_model import ModelRows, find
from ...support.records import Query, Record, Sight
from .. import query_options
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import Voice, file_size, other_names

_NOTE_CHARS = 80  # of each note among several rows


def run(request: Request, args: Arguments) -> list[str]:
    return reply(request, query_options.query(request, args))


def reply(request: Request, query: Query) -> list[str]:
    voice, viewer = request.voice, request.viewer
    found = find(request.compass, viewer, query)
    lines = [" | ".join(_columns(record, found, voice)) for record in found.records]
    hints = request.hints(viewer, not lines)
    if found.is_sure:
        advice = [] if found.records[0].alive else [voice.say("find_next_after_gone")]
        return [voice.say("find_sure"), *lines, *advice, *hints]
    if lines:
        key = "find_guess_of_more" if found.is_full else "find_guess"
        head = voice.say(key if query.words else "found_hottest", count=len(lines))
        return [head, *lines, voice.say("find_next"), *hints]
    is_filtered = query_options.is_filtered(query)
    hint = voice.say("miss_filtered_hint" if is_filtered else "find_next_after_nothing")
    if viewer.sight is Sight.MEMBER:
        hint = voice.say("member_hint", hint=hint)
    return [voice.say("find_nothing"), hint, *hints]


def _columns(record: Record, found: ModelRows, voice: Voice) -> Iterator[str]:
    """A row's path, then what is known of it. The note comes last, since it is free text."""
    yield voice.literal(record.path)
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
    if how := found.recalled.get(record.id):
        yield voice.recalled(record, how)
    if found.records[1:] and len(record.note) > _NOTE_CHARS:
        yield voice.say("row_note", note=f"{record.note[:_NOTE_CHARS]}…")
    elif record.note:
        yield voice.say("row_note", note=record.note)
