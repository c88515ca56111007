"""The reply to /pathlog: the journal of a time, a file or a folder, in pages for a phone."""

import itertools
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from ...operations import pathlog, pathlog_question
from ...operations.pathlog import Line, shared_folder
from ...operations.pathlog_question import Question
from ...operations.search import check_length, search
from ...operations.search_for_model import contenders
from ...operations.shared import kept_files
from ...operations.shared.typed_paths import is_name
from ...search.vocabulary.periods import EVER, Period
from ...support import limits
from ...support.errors import CompassError
from ...support.records import Query, Record, Viewer
from .. import query_options
from ..arguments import Arguments, UsageError
from ..request import Request
from ..text.formatting import Voice, Words, mark, size_of
from ..text.short_paths import ShortPaths, shortest
from . import file_list, names_and_numbers
from .pathmap import which_folder

_DURATION = re.compile(r"\d+[mhdw]")
_MATCHES = 200  # whose history a name may ask for
_MOST_PAGES = 999
_NAMES = 2  # shown of a call's many files


class _Subject(NamedTuple):
    """What a name in a question to the journal stands for: some files, or else folders."""

    files: Sequence[Record] = ()
    folders: Mapping[str, int] = MappingProxyType({})  # each with its number of files
    heading: str = "log"


def run(request: Request, args: Arguments) -> list[str]:
    compass, voice, viewer = request.compass, request.voice, request.viewer_for(args)
    under, page = query_options.under(request, args), args.number("page", _MOST_PAGES) or 1
    asked, subject = _understood(request, viewer, _question(request, args.operands), under)
    if len(subject.folders) > 1:
        return which_folder(request, viewer, asked.name, subject.folders)
    under = next(iter(subject.folders), under)
    ids, is_of_one = [row.id for row in subject.files] or None, len(subject.files) == 1
    # A file's history reaches as far back as its own times.
    period = Period(EVER) if ids and not asked.period.start else asked.period
    found = pathlog.log(
        compass,
        viewer,
        period,
        voice.zone,
        under,
        args.has("written"),
        pathlog.ENTRIES,
        asked.actions,
        ids,
        by_day=not is_of_one,
        kinds=asked.kinds,
    )
    scratch = set() if ids else pathlog.scratch_files(compass, viewer, found)
    lines = list(pathlog.lines(found, scratch, under))
    hints = request.hints(viewer, not found.days)
    if scratch and page == 1:
        hints.insert(0, voice.say("log_scratch", count=len(scratch)))
    if not lines:
        return [voice.say("log_empty", days=limits.JOURNAL_DAYS), *hints]
    places = request.places()
    head = _heading(voice, places, asked.name, subject, under, lines[0].records[0])
    again = " ".join(["/pathlog", *args.without("page"), "--page", str(page + 1)])
    turn = voice.say("log_next", command=again)
    budget = limits.MAP_CHARS - size_of(voice.signed([*head, turn, *hints]))
    cleared = kept_files.cleared(compass, viewer, [line.records[0] for line in lines])
    pages = _pages(lines, budget, partial(_page, voice, None if is_of_one else places, cleared))
    turned = list(itertools.islice(pages, page))
    if len(turned) < page:
        raise CompassError("log_no_page", count=len(turned))
    shown, has_next = turned[-1]
    if has_next or found.more:
        hints.append(turn if has_next else voice.say("log_more"))
    return [*head, *shown, *hints]


def _question(request: Request, words: Sequence[str]) -> Question:
    """Read the words as a time, a path, or a sentence with a time, what was done and a name."""
    text = " ".join(words)
    check_length(text)
    with suppress(UsageError):  # it is more than a time
        return Question(query_options.period(request, text, "when"))
    names = [word for word in words if not is_name(word)][:1]
    spans = [word for word in words if _DURATION.fullmatch(word)][:1]
    rest = " ".join(word for word in words if word not in (*names, *spans))
    asked = pathlog_question.read(rest, request.compass.clock(), request.voice.zone)
    if names and asked.name:
        raise UsageError("too_many")
    if spans:
        asked = asked._replace(period=query_options.period(request, spans[0], "when"))
    return asked._replace(name=names[0], text="") if names else asked


def _understood(
    request: Request, viewer: Viewer, asked: Question, under: str | None
) -> tuple[Question, _Subject]:
    """Find what the question is about. A text that names a file or folder is taken as a name."""
    is_sentence = asked.period.start and asked.actions  # spared a slow search for a name
    may_be_name = asked.text not in ("", asked.name) and not is_sentence
    whole = _named(request, viewer, asked.text) if may_be_name else None
    if whole and len(whole.folders) <= 1:
        return Question(name=asked.text), whole
    if not asked.name:
        return asked, _Subject()
    return asked, _named(request, viewer, asked.name) or _sought(request, viewer, asked.name, under)


def _named(request: Request, viewer: Viewer, name: str) -> _Subject | None:
    """The files or folders that have exactly that name or path, if any do."""
    rows = names_and_numbers.rows_meant(request, viewer, name)
    if files := [row for row in rows if not row.is_dir]:
        return _Subject(files)
    if not is_name(name):
        real, *_ = request.compass.store.spellings(request.path(name), viewer)
        return _Subject(folders={real: 0})
    folders = names_and_numbers.folders_named(request, viewer, name)
    return _Subject(folders=folders) if folders else None


def _sought(request: Request, viewer: Viewer, name: str, under: str | None) -> _Subject:
    """The files or the folder that a search finds for a name which no row has exactly."""
    query = Query(tuple(name.split()), under=under, limit=_MATCHES, zone=request.voice.zone)
    found = search(request.compass, viewer, query)
    if not found.records:
        raise UsageError("log_unknown", name=name)
    first = found.records[0]
    if found.sure:
        return _Subject(folders={first.path: 0}) if first.is_dir else _Subject([first])
    if found.approximate:
        return _Subject(contenders(found), heading="log_guess")
    return _Subject([row.record for row in found.ranked if not row.is_loose], heading="log_having")


def _heading(
    voice: Voice, places: ShortPaths, name: str, subject: _Subject, under: str | None, first: Record
) -> list[str]:
    if under and not subject.files:
        return [voice.say("log_under", folder=places.folder(under, [first]))]
    lines: list[str] = [voice.say(subject.heading, name=name)]
    if len(subject.files) == 1:
        lines.append(f"{mark(first)} {voice.literal(places.file(first))}")
        if first.moved_from:
            lines.append(voice.say("log_moved_from", path=places.folder(first.moved_from, [first])))
    return lines


def _pages(
    lines: Sequence[Line], budget: int, write: Callable[[Sequence[Line]], list[str]]
) -> Iterator[tuple[list[str], bool]]:
    """Yield each page, and whether another follows."""
    while lines:
        count = min(len(lines), limits.LOG_LINES)
        while size_of(page := write(lines[:count])) > budget and count > 1:
            count -= 1
        lines = lines[count:]
        yield page, bool(lines)


def _page(
    voice: Voice, places: ShortPaths | None, cleared: set[int], lines: Sequence[Line]
) -> list[str]:
    """Without ``places``, no line names a file."""
    page: list[str] = []
    wholes = [_folder(line, places) for line in lines]
    ends = dict(zip(wholes, shortest(wholes), strict=True))
    for day, of_day in itertools.groupby(zip(lines, wholes, strict=True), lambda it: it[0].day):
        page.append(str(day))
        for line, folder in of_day:
            facts = [f"{voice.clock(line.at)} {voice.done(line.actions)}"]
            if places:
                first, *others = line.records
                state = () if others and first.alive else file_list.state(first, voice, cleared)
                facts = [_names(line, places, voice), *facts, *state, voice.literal(ends[folder])]
            page.append(" · ".join(filter(None, facts)))
    return page


def _folder(line: Line, places: ShortPaths | None) -> str:
    folder = shared_folder(line.records)
    return places.folder(folder, line.records) if places and folder else ""


def _names(line: Line, places: ShortPaths, voice: Voice) -> str:
    names = [voice.literal(places.name(record)) for record in line.records[:_NAMES]]
    if len(line.records) == 1:
        return names[0]
    return voice.say("log_files", count=len(line.records), names=Words(", ".join(names)))
