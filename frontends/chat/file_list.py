"""The numbered list that a file is picked from, written for a phone."""

from collections.abc import Iterator, Sequence

from ...operations.pathget import offer
from ...operations.pathget.offer import Offer
from ...operations.shared import kept_files
from ...operations.shared.group_rights import Right, Rights
from ...operations.shared.numbered_lists import Shortlist
from ...search.step2_tokenise import TIME
from ...support.language.versions import says_nothing
from ...support.records import PICKED, Matches, Query, Record, Viewer
from .. import query_options
from ..request import Request
from ..text.formatting import Voice, Words, clipped, file_size

_NAME_CHARS = 20  # of one that says nothing, and of each in the line that numbers a search's rows
_TAGS = {
    Right.CHANGED: "tag_changed_elsewhere",
    Right.UNSEEN: "tag_unseen",
    Right.NONE: "tag_other_chats",
}


def offered(request: Request, found: Offer, shortlist: Shortlist) -> list[str]:
    """The rows, and how to pick one. It notes which warnings the admin has now been shown."""
    say, rights = request.voice.say, rights_to(request, found.records, shortlist)
    shortlist.is_offered, shortlist.wants_original = True, found.wants_original
    shortlist.long_shots = found.long_shots
    for row, right in zip(shortlist.rows, rights, strict=True):
        row.told_of_change, row.told_of_detour = right is Right.CHANGED, True
    lines = rows(request, found, rights)
    plain = [n for n, right in enumerate(rights, 1) if not right.needs_all]
    marked = [n for n, right in enumerate(rights, 1) if right.needs_all]
    if found.more:
        lines.append(say("get_has_more"))
    most = request.file_sender.most_files if request.file_sender else 0
    if len(plain) > most or (found.long_shots and len(plain) > 1):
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


def rows(request: Request, found: Offer, rights: Sequence[Right] = (), start: int = 0) -> list[str]:
    voice, places = request.voice, request.places()
    lines: list[str] = []
    cleared = kept_files.cleared(request.compass, request.viewer, found.records)
    folders = places.brief_folders(found.records)
    for n in range(start, len(found.records)):
        record, folder = found.records[n], folders[n]
        if n == len(found.records) - found.long_shots:
            lines.append(voice.say("long_shots"))
        when = [voice.moment(record.dated)] if record.dated else []
        name = places.name(record)
        name = clipped(name, _NAME_CHARS) if says_nothing(name) else name
        facts = [voice.literal(name), *when, *state(record, voice, cleared)]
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


def widened(request: Request, query: Query, found: Offer, is_miss: bool = False) -> Offer:
    """A guess, with the files that may be meant though no word leads to them."""
    if found.sure or found.is_several or query_options.is_filtered(query):
        return found
    compass = request.compass
    # The asker is taken without --all, which was given for what matches.
    ways = [found.recalled.get(row.id) for row in found.records]
    if not is_miss and all(how and how.action == PICKED for how in ways):  # it may have been a slip
        recent, is_miss = offer.recent(compass, request.viewer, None)[1], True
        found = found._replace(records=offer.topped_up(found.records, recent))
    return offer.with_long_shots(compass, request.viewer, query, found, is_miss)


def after_search(request: Request, viewer: Viewer, query: Query, matches: Matches) -> list[str]:
    """For the rows of a search, which have no numbers: what to answer to get each, and others."""
    found = Offer(matches.records, matches.sure, matches.lacking, matches.recalled)
    found = widened(request, query, found) if matches.approximate else found
    shortlist = request.keep(viewer, found.records, " ".join(query.words))
    shortlist.is_offered, shortlist.long_shots = True, found.long_shots
    others = rows(request, found, start=len(matches.records))
    if len(found.records) == 1 and found.records[0].alive:
        lines = [request.voice.say("get_pick_this", how=_how(request), number=1), *others]
    else:
        lines = [*_numbers_of(request, matches.records), *others]
    return lines and lines + who_gets_it(request)


def _numbers_of(request: Request, records: Sequence[Record]) -> list[str]:
    voice, places = request.voice, request.places()
    living = {n: places.name(record) for n, record in enumerate(records, 1) if record.alive}
    if not living:
        return []
    names, folders = [], places.brief_folders(records)
    for n, name in living.items():
        has_namesake = list(living.values()).count(name) > 1
        where = f" ({voice.literal(folders[n - 1])})" if has_namesake else ""
        names.append(f"{n}. {voice.literal(clipped(name, _NAME_CHARS))}{where}")
    return [voice.say("get_pick_row", how=_how(request), names=Words(" · ".join(names)))]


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
    found = widened(request, query, Offer(others), is_miss=True)
    shortlist = request.keep(request.viewer, found.records, " ".join(query.words))
    return lines + offered(request, found, shortlist)
