"""The reply to a search: a headline, the rows, and what to try next."""

import sys
from collections.abc import Sequence

from ...formats import export_lines
from ...operations import search as searching
from ...support import limits
from ...support.records import Matches, Query, Record, Sight, Viewer
from .. import query_options
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import Voice, Words

_BRIDGES = 4  # shown of the typed words that matched in other words


def run(request: Request, args: Arguments) -> list[str]:
    voice, viewer = request.voice, request.viewer_for(args)
    query = query_options.query(request, args)
    found = searching.search(request.compass, viewer, query)
    if not found.records:
        return miss(request, viewer, query)
    rows = voice.rows(found.records, found.words, found.lacking, found.recalled)
    lines = [_headline(voice, query.words, found), *rows]
    # To a member, a mere guess may be a miss too.
    is_guess = found.approximate and not found.sure
    hints = request.hints(viewer, is_guess and viewer.sight is Sight.MEMBER)
    if not voice.detailed:
        return lines + hints
    if found.approximate:
        hints += _unread_words(request, viewer)
    elif query.words and not found.sure:
        lines.append(voice.say("first_is_guess"))
    if found.more:
        hints.append(_how_many_match(request, viewer, query))
    if request.can_get_files:
        from ..chat import file_list

        hints += file_list.after_search(request, viewer, query, found)
    else:
        request.keep(viewer, found.records)  # a number still serves /pathnote
    return lines + hints


def run_in_script(request: Request, args: Arguments) -> list[str]:
    voice = request.voice
    if not args.has("json"):
        return voice.signed(run(request, args))
    query = query_options.query(request, args)
    found = searching.search(request.compass, request.viewer, query, with_tallies=True)
    if found.approximate:
        print(*voice.signed([_headline(voice, args.operands, found)]), file=sys.stderr)
    lines = []
    for n, record in enumerate(found.records):
        how = found.recalled.get(record.id)
        more = {"sure": found.sure and n == 0, "recalled": how and voice.recalled(record, how)}
        lines.append(export_lines.to_line(record, more))
    return lines


def miss(
    request: Request, viewer: Viewer, query: Query, closest: Sequence[Record] = ()
) -> list[str]:
    """The reply when no row matches."""
    voice, hints = request.voice, request.hints(viewer, True)
    head = _nothing_found(voice, query.words)
    if not voice.detailed:
        return [head, *hints]
    advice = [] if voice.say("empty_hint") in hints else [_what_to_try(voice, viewer, query)]
    if advice and request.file_sender:
        from ..chat import file_list

        advice = [*file_list.instead(request, query, closest), *advice]
    return [head, *advice, *hints, *_unread_words(request, viewer)]


def _nothing_found(voice: Voice, typed: Sequence[str]) -> str:
    words = " ".join(typed).strip()
    return voice.say("no_match" if words else "no_rows", words=words)


def _unread_words(request: Request, viewer: Viewer) -> list[str]:
    """A warning of the first line in the operator's own words that searches cannot use."""
    problems = searching.unread_words(request.compass) if viewer.sees_all else ()
    return [request.voice.error(problem) for problem in problems[:1]]


def _what_to_try(voice: Voice, viewer: Viewer, query: Query) -> str:
    """Advice after a miss. It never depends on the index, which a member must not learn of."""
    filtered = query_options.is_filtered(query)
    hint = voice.say("miss_filtered_hint" if filtered else "miss_hint")
    if viewer.sight is not Sight.MEMBER:
        return hint
    return voice.say("member_hint", hint=hint if query.words or filtered else Words()).strip()


def _how_many_match(request: Request, viewer: Viewer, query: Query) -> str:
    voice, most = request.voice, limits.RESULT_ROWS
    total, exact = searching.counts(request.compass, viewer, query)
    if exact == total:
        key = "more_brief" if voice.brief else "more_rows"
        return voice.say(key, total=Words(f"{most}+" if total > most else total), count=query.limit)
    loose = Words(f"{most - exact}+" if total > most else total - exact)
    key = "more_brief_loose" if voice.brief else "more_loose"
    return voice.say(key, exact=exact, loose=loose, count=query.limit)


def _headline(voice: Voice, typed: Sequence[str], found: Matches) -> str:
    words, count = " ".join(typed).strip(), len(found.records)
    if not count:
        return _nothing_found(voice, typed)
    loose = sum(row.is_loose for row in found.ranked[:count])
    if not (loose or found.approximate):
        key = "found" if words else "found_hottest"
        return voice.say("found_brief" if voice.brief else key, count=count, words=words)
    if bridges := ", ".join(f"{word} → {other}" for word, other in found.bridges[:_BRIDGES]):
        says_all = voice.brief or found.bridges[0][0] == words
        words = bridges if says_all else f"{words}; {bridges}"
    if not found.approximate:
        return voice.say("found_and_loose", count=count - loose, loose=loose, words=words)
    if not found.sure:
        return voice.say("found_guess", count=count, words=words)
    key = "found_sure_and_others" if count > 1 else "found_sure"
    return voice.say(key, count=count, words=words)
