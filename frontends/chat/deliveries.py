"""Sending what is sure or was picked, and saying what became of each file."""

import json
from collections.abc import Sequence

from ...operations.pathget import send
from ...operations.pathget.offer import Offer
from ...operations.pathget.send import Arrival, Delivery, FileSender, Pick
from ...operations.shared.numbered_lists import Listed, Shortlist
from ...support.errors import CompassError, StorageError
from ..request import Request
from ..text.formatting import Words, file_size
from . import file_list, names_and_numbers

_ARRIVALS = {
    Arrival.CONFIRMED: "get_sent",
    Arrival.UNTOLD: "get_handed_over",
    Arrival.TIMED_OUT: "get_timed_out",
}


def sender_of(request: Request) -> FileSender:
    if request.file_sender is None:
        raise CompassError("get_platform_cannot")
    return request.file_sender


def at_once(request: Request, found: Offer, shortlist: Shortlist, asked: str) -> list[str]:
    compass, viewer, record = request.compass, request.viewer, found.records[0]
    sent = send.send(compass, viewer, record, sender_of(request), None, found.wants_original)
    return [*_told(request, sent), *_afterwards(request, shortlist, {1: sent}, asked)]


def picked(
    request: Request, shortlist: Shortlist, numbers: list[int], with_all: bool, as_original: bool
) -> list[str]:
    """Send each row in turn. One that fails does not stop the others."""
    compass, voice, file_sender = request.compass, request.voice, sender_of(request)
    lines: list[str] = []
    delivered: dict[int, Delivery] = {}
    is_withheld = False
    for nth in numbers:
        listed = shortlist.rows[nth - 1]
        try:
            record, pick = names_and_numbers.picked(request, nth), Pick(listed, with_all)
            sent = send.send(compass, request.viewer, record, file_sender, pick, as_original)
        except send.WithheldError as cause:
            told, is_withheld = [_to_confirm(request, cause, listed, nth)], True
        except CompassError as error:
            told = [voice.error(error)]
        else:
            told, delivered[nth] = _told(request, sent), sent
        if numbers[1:]:
            told[0] = f"{nth}. {told[0]}"
        lines += told
    if numbers[1:]:
        failed = Words(", ".join(str(nth) for nth in numbers if nth not in delivered))
        key = "get_some_failed" if failed else "get_all_went"
        lines.insert(0, voice.say(key, count=len(numbers), failed=failed))
    if is_withheld:
        lines += file_list.who_gets_it(request)
    if delivered:
        asked = f"/pathget {shortlist.words}".strip()
        lines += _afterwards(request, shortlist, delivered, asked)
        lines += _learn(request, shortlist, list(delivered.values()))
    return lines


def _to_confirm(request: Request, cause: send.WithheldError, listed: Listed, nth: int) -> str:
    listed.told_of_change |= cause.key == "get_changed"
    listed.told_of_detour = True
    command = f"/pathget {nth} --all" if cause.right.needs_all else f"/pathget {nth}"
    return request.voice.say("get_confirm", cause=cause, command=Words(command))


def _told(request: Request, sent: Delivery) -> list[str]:
    say, key = request.voice.say, _ARRIVALS[sent.receipt.arrival]
    if sender_of(request).goes_elsewhere and sent.receipt.arrival is Arrival.CONFIRMED:
        key = "get_sent_to_webhook"
    [folder] = request.places().brief_folders([sent.record])
    size = Words(file_size(sent.file.size))
    lines: list[str] = [say(key, name=sent.file.name, folder=folder, size=size)]
    if sent.copied_at:
        lines.append(say("get_was_a_copy", at=sent.copied_at))
    if sent.file.as_original and sent.receipt.is_recompressed:
        lines.append(say("get_not_original"))
    if sent.unrecorded:
        lines.append(say("get_unrecorded", cause=sent.unrecorded))
    return lines


def _afterwards(
    request: Request, shortlist: Shortlist, delivered: dict[int, Delivery], asked: str
) -> list[str]:
    """Tell the model what was sent, and the person how to get a picture as it is."""
    if request.tell_model:
        request.tell_model(asked, "\n".join(_for_model(request, it) for it in delivered.values()))
    shortlist.pictures = [
        nth
        for nth, sent in delivered.items()
        if sent.receipt.is_recompressed and sent.receipt.can_be_original
    ]
    key = "get_original_hint" if request.viewer.sees_all else "get_original_hint_in_group"
    return [request.voice.say(key)] if shortlist.pictures else []


def _for_model(request: Request, sent: Delivery) -> str:
    key = "model_sent" if sent.receipt.arrival is Arrival.CONFIRMED else "model_handed_over"
    line = request.voice.say(key, name=_quoted(sent.file.name), path=_quoted(sent.record.path))
    return request.voice.signed([line])[0]


def moved(request: Request, path: str) -> str:
    """What the model is told when a note has kept a file."""
    return request.voice.signed([request.voice.say("model_moved", path=_quoted(path))])[0]


def _quoted(text: str) -> Words:
    """A stranger may have chosen a file's name, so it must not read as our own words."""
    return Words(json.dumps(text, ensure_ascii=False))


def _learn(request: Request, shortlist: Shortlist, delivered: Sequence[Delivery]) -> list[str]:
    if not (shortlist.words and shortlist.is_offered) or any(it.unrecorded for it in delivered):
        return []
    records = [sent.record for sent in delivered]
    try:
        send.learn(request.compass, request.viewer.chat, shortlist.words, records)
    except StorageError as error:  # the files have gone out all the same
        return [request.voice.say("get_unlearned", cause=error)]
    return []
