"""The reply to /pathget: the file itself, or a list to pick it from."""

import re
from collections.abc import Iterator
from contextlib import suppress

from ...operations import pathget
from ...operations.pathget import FileSender, Offer, Pick
from ...operations.shared.group_rights import Right, Rights
from ...operations.shared.numbered_lists import Listed
from ...operations.shared.typed_paths import is_name
from ...search.step1_exact_matches import is_glob
from ...support.errors import CompassError
from ...support.language.case_folding import fold
from ...support.records import Query, Record, Viewer
from .. import query_options
from ..arguments import Arguments
from ..replies.pathsearch import miss
from ..request import Request
from ..text.formatting import Voice, Words, file_size
from . import names_and_numbers

_YEAR_2500 = 16_725_225_600  # a file can claim a time that no calendar has
_TAGS = {
    Right.CHANGED: "tag_changed_elsewhere",
    Right.UNSEEN: "tag_unseen",
    Right.NONE: "tag_other_chats",
}


def run(request: Request, args: Arguments) -> list[str]:
    viewer, query = request.viewer_for(args), query_options.query(request, args)
    file_sender = request.file_sender
    if file_sender is None:
        raise CompassError("get_platform_cannot")
    file_sender.check_platform()
    words = " ".join(query.words)
    numbers = [names_and_numbers.number(word) for word in re.findall(r"[^\s,，、和]+", words)]
    if numbers and None not in numbers and not query_options.is_filtered(query):
        if numbers[1:]:
            raise CompassError("one_at_a_time")
        return _send_picked(request, file_sender, numbers[0] or 0, with_all=viewer.sees_all)
    found = _offer(request, viewer, query)
    if not found.records:
        return miss(request, viewer, query)
    listed = request.keep(viewer, found.records)
    # With --all in a group, the asker must see which file is about to reach everyone there.
    if found.sure and viewer == request.viewer:
        with suppress(pathget.WithheldError):  # then it is listed
            return _send(request, file_sender, found.records[0], None)
    hints = [] if found.sure else request.hints(viewer, False)
    return _list(request, file_sender, found, listed, words) + hints


def _list(
    request: Request, file_sender: FileSender, found: Offer, listed: list[Listed], words: str
) -> list[str]:
    """The numbered list to pick from. It notes which warnings the admin has now been shown."""
    say = request.voice.say
    held = Rights(request.compass, request.viewer, found.records)
    rights = [held.to(record, row.stat) for record, row in zip(found.records, listed, strict=True)]
    for row, right in zip(listed, rights, strict=True):
        row.told_of_change, row.told_of_detour = right is Right.CHANGED, True
    if not words:
        head = say("found_hottest", count=len(found.records))
    elif found.sure and rights == [Right.SEEN]:
        head = say("get_named_first", words=words)
    else:
        head = say("found_sure" if found.sure else "get_guess", words=words)
    lines = [head, *_rows(request, found, rights)]
    plain = [n for n, right in enumerate(rights, 1) if not right.needs_all]
    marked = [n for n, right in enumerate(rights, 1) if right.needs_all]
    if plain:
        lines.append(say("get_pick", number=plain[0]))
    if marked:
        lines.append(say("get_pick_with_all", number=marked[0]))
    return lines + _who_gets_it(request, file_sender)


def _rows(request: Request, found: Offer, rights: list[Right]) -> Iterator[str]:
    voice, places = request.voice, request.places()
    folders = places.brief_folders(found.records)
    for n, (record, folder) in enumerate(zip(found.records, folders, strict=True), 1):
        facts = [voice.literal(places.name(record)), voice.literal(folder), *_facts(record, voice)]
        line = f"{n}. {' · '.join(facts)}"
        if lacking := found.lacking.get(record.id):
            line += " " + voice.say("tag_lacking", words=" ".join(lacking))
        if tag := _TAGS.get(rights[n - 1]):
            line += " " + voice.say(tag)
        yield line
        if how := found.recalled.get(record.id):
            yield f"  ※ {voice.recalled(record, how)}"


def _facts(record: Record, voice: Voice) -> Iterator[str]:
    """A row's size or why it cannot be sent, and then when it was last changed or used."""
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


def _who_gets_it(request: Request, file_sender: FileSender) -> list[str]:
    if file_sender.goes_elsewhere:
        return [request.voice.say("get_goes_to_webhook")]
    return [] if request.viewer.sees_all else [request.voice.say("get_goes_to_all")]


def _send_picked(request: Request, file_sender: FileSender, nth: int, with_all: bool) -> list[str]:
    listed, record = names_and_numbers.picked(request, nth)
    try:
        return _send(request, file_sender, record, Pick(listed, with_all))
    except pathget.WithheldError as cause:
        listed.told_of_change |= cause.key == "get_changed"
        listed.told_of_detour = True
        command = f"/pathget {nth} --all" if cause.right.needs_all else f"/pathget {nth}"
        confirm = request.voice.say("get_confirm", cause=cause, command=Words(command))
        return [confirm, *_who_gets_it(request, file_sender)]


def _offer(request: Request, viewer: Viewer, query: Query) -> Offer:
    """The rows that the words may mean. A path means that very file, and not its .bak too."""
    typed = " ".join(query.words)
    if "/" in fold(typed) and not is_glob(fold(typed)):
        rows = names_and_numbers.rows_meant(request, viewer, typed)
        if rows or not is_name(typed):
            return pathget.as_offer(request.compass, rows)
    return pathget.offer(request.compass, viewer, query)


def _send(
    request: Request, file_sender: FileSender, record: Record, pick: Pick | None
) -> list[str]:
    say = request.voice.say
    [folder] = request.places().brief_folders([record])
    sent = pathget.send(request.compass, request.viewer, record, file_sender, pick)
    key = "get_sent" if sent.is_confirmed else "get_handed_over"
    if file_sender.goes_elsewhere:
        key = "get_sent_to_webhook"
    line = say(key, name=sent.file.name, folder=folder, size=Words(file_size(sent.file.size)))
    return [line, say("get_unrecorded", cause=sent.unrecorded)] if sent.unrecorded else [line]
