"""The numbered list that a file is picked from, written for a phone."""

from collections.abc import Iterator, Sequence

from ...operations.pathget import offer
from ...operations.pathget.offer import Offer
from ...operations.shared import kept_files
from ...operations.shared.group_rights import Right, Rights
from ...operations.shared.numbered_lists import Shortlist
from ...search.step2_tokenise import TIME
from ...support.records import Query, Record
from ..request import Request
from ..text.formatting import Voice, Words, clipped, file_size

_NAME_CHARS = 16  # in the line that numbers the rows of a search
_TAGS = {
    Right.CHANGED: "tag_changed_elsewhere",
    Right.UNSEEN: "tag_unseen",
    Right.NONE: "tag_other_chats",
}


def offered(request: Request, found: Offer, shortlist: Shortlist) -> list[str]:
    """The rows, and how to pick one. It notes which warnings the admin has now been shown."""
    say, rights = request.voice.say, rights_to(request, found.records, shortlist)
    shortlist.is_offered, shortlist.wants_original = True, found.wants_original
    for row, right in zip(shortlist.rows, rights, strict=True):
        row.told_of_change, row.told_of_detour = right is Right.CHANGED, True
    lines = rows(request, found, rights)
    plain = [n for n, right in enumerate(rights, 1) if not right.needs_all]
    marked = [n for n, right in enumerate(rights, 1) if right.needs_all]
    if found.more:
        lines.append(say("get_has_more"))
    most = request.file_sender.most_files if request.file_sender else 0
    if len(plain) > most:
        lines.append(say("get_pick_some", how=_how(request), number=plain[0], most=most))
    elif len(plain) > 1:
        key = "get_pick_all" if found.is_several else "get_pick"
        lines.append(say(key, how=_how(request), number=plain[0], other=plain[-1]))
    elif plain:
        lines.append(say("get_pick_this", how=_how(request), number=plain[0]))
    if marked:
        lines.append(say("get_pick_with_all", number=marked[0]))
    return lines + who_gets_it(request)


def rights_to(request: Request, records: Sequence[Record], shortlist: Shortlist) -> list[Right]:
    held = Rights(request.compass, request.viewer, records)
    return [held.to(it, row.stat) for it, row in zip(records, shortlist.rows, strict=True)]


def rows(request: Request, found: Offer, rights: Sequence[Right] = ()) -> list[str]:
    voice, places, lines = request.voice, request.places(), []
    cleared = kept_files.cleared(request.compass, request.viewer, found.records)
    folders = places.brief_folders(found.records)
    for n, (record, folder) in enumerate(zip(found.records, folders, strict=True)):
        when = voice.moment(record.dated)
        facts = [voice.literal(places.name(record)), when, *state(record, voice, cleared)]
        line = f"{n + 1}. {' · '.join([*facts, voice.literal(folder)])}"
        if record.is_from_member:
            line += " · " + voice.say("row_from_member")
        if lacking := found.lacking.get(record.id):
            line += " " + voice.say("tag_lacking", words=" ".join(lacking))
        if rights and rights[n] in _TAGS:
            line += " " + voice.say(_TAGS[rights[n]])
        lines.append(line)
        if how := found.recalled.get(record.id):
            lines.append(f"  ※ {voice.recalled(record, how)}")
    return lines


def state(record: Record, voice: Voice, cleared: set[int]) -> Iterator[str]:
    """A row's size, or why it has none."""
    if record.sandbox:
        yield voice.say("row_sandbox")
    elif not record.alive:
        yield voice.say("row_cleared" if record.id in cleared else "row_gone")
    elif record.is_dir:
        yield voice.say("row_folder")
    elif record.size is not None:
        yield file_size(record.size)


def numbers_of(request: Request, records: Sequence[Record], shortlist: Shortlist) -> list[str]:
    """For the rows of a search, which have no numbers: what to answer to get each."""
    voice, places = request.voice, request.places()
    living = {n: places.name(record) for n, record in enumerate(records, 1) if record.alive}
    if not living:
        return []
    shortlist.is_offered = True
    if len(records) == 1:
        return [voice.say("get_pick_this", how=_how(request), number=1), *who_gets_it(request)]
    names, folders = [], places.brief_folders(records)
    for n, name in living.items():
        has_namesake = list(living.values()).count(name) > 1
        where = f" ({voice.literal(folders[n - 1])})" if has_namesake else ""
        names.append(f"{n}. {voice.literal(clipped(name, _NAME_CHARS))}{where}")
    hint = voice.say("get_pick_row", how=_how(request), names=Words(" · ".join(names)))
    return [hint, *who_gets_it(request)]


def _how(request: Request) -> Words:
    return request.voice.say("how_in_private" if request.viewer.sees_all else "how_in_group")


def who_gets_it(request: Request) -> list[str]:
    if request.file_sender and request.file_sender.goes_elsewhere:
        return [request.voice.say("get_goes_to_webhook")]
    return [] if request.viewer.sees_all else [request.voice.say("get_goes_to_all")]


def instead(request: Request, query: Query, closest: Sequence[Record] = ()) -> list[str]:
    """After a miss: what was understood and, for whoever can be sent files, some others.

    ``closest`` are rows that fit the request in all but its telling words.
    """
    voice, asked = request.voice, offer.understood(request.compass, query)
    kind = offer.kind_meant(query, asked)
    telling = [asked.text[word.start : word.end] for word in asked.words if word.is_telling]
    times = [asked.text[word.start : word.end] for word in asked.words if word.sort == TIME]
    parts = {
        "understood_words": " ".join(telling),
        "understood_kind": kind and voice.sort(kind),
        "understood_time": " ".join(times[-1:]),
        "understood_action": asked.action and voice.action(asked.action),
    }
    said = [voice.say(key, text=text) for key, text in parts.items() if text]
    lines: list[str] = [voice.say("understood", parts=Words(" · ".join(said)))] if said else []
    if not request.can_get_files:
        return lines
    # Without --all, which was given for one request and not for whatever is recent.
    source, recent = offer.recent(request.compass, request.viewer, kind)
    others = offer.topped_up(closest, recent)
    if not others:
        return lines
    head = "recent_here" if source.here else "recent_anywhere"
    lines.append(voice.say("closest" if closest else head, kind=voice.sort(source.kind or "file")))
    shortlist = request.keep(request.viewer, others, " ".join(query.words))
    return lines + offered(request, Offer(others), shortlist)
