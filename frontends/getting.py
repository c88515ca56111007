"""The reply to /pathget: the file itself, or a list to pick it from."""

from __future__ import annotations

import re

from ..operations import notes, sending
from ..support.errors import CompassError
from ..support.folding import fold
from ..support.records import Matches, Query, Record, Viewer
from . import pointing, replies
from .request import Request
from .text import offer
from .text.voice import Words, file_size


def get(request: Request, viewer: Viewer, query: Query) -> list[str]:
    courier = request.courier
    if courier is None:
        raise CompassError("get_platform_cannot")
    courier.check_platform()
    words = " ".join(query.words)
    numbers = [pointing.number(word) for word in re.findall(r"[^\s,，、和]+", words)]
    if numbers and None not in numbers and not replies.is_filtered(query):
        if numbers[1:]:
            raise CompassError("one_at_a_time")
        return _send(request, courier, *pointing.picked(request, numbers[0] or 0))
    found = _offer(request, viewer, query)
    # With --all in a group, the asker must see which file is about to reach everyone there.
    is_widened = viewer.sight is not request.viewer.sight
    request.keep(viewer, found.records)
    if found.sure and not is_widened:
        return _send(request, courier, viewer, found.records[0])
    if not found.records:
        return replies.miss(request, viewer, query)
    say = request.voice.say
    if not words:
        head = say("found_hottest", count=len(found.records))
    else:
        head = say("found_sure" if found.sure else "get_guess", words=words)
    return [
        head,
        *offer.rows(found, request.places(), request.voice),
        say("get_pick_for_all" if is_widened else "get_pick"),
        *request.hints(viewer, False),
    ]


def _offer(request: Request, viewer: Viewer, query: Query) -> Matches:
    """A path means the very file, though a search would also find its .bak."""
    typed = " ".join(query.words)
    if "/" in fold(typed) and "*" not in typed:
        rows = pointing.rows_meant(request, viewer, typed)
        if rows or not notes.is_name(typed):
            return sending.as_offer(request.compass, rows)
    return sending.offer(request.compass, viewer, query)


def _send(request: Request, courier: sending.Courier, viewer: Viewer, record: Record) -> list[str]:
    say = request.voice.say
    [folder] = request.places().brief_folders([record])
    parcel, is_confirmed, unrecorded = sending.send(request.compass, viewer, record, courier)
    key = "get_sent" if is_confirmed else "get_handed_over"
    line = say(key, name=parcel.name, folder=folder, size=Words(file_size(parcel.size)))
    return [line, say("get_unrecorded", cause=unrecorded)] if unrecorded else [line]
