"""The replies to /pathlog and /pathmap, which take a name where the script takes a path."""

from __future__ import annotations

import itertools
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ...operations import pathlog, pathnote
from ...operations.search import search
from ...operations.search_for_model import contenders
from ...search.log_question import Question
from ...search.vocabulary.time_phrases import Period
from ...support import limits
from ...support.errors import CompassError
from ...support.records import Query, Record, Viewer
from .. import filters, replies
from ..arguments import Arguments, UsageError
from ..request import Request
from ..text import log_for_chat, map_as_list
from ..text.short_paths import ShortPaths
from ..text.voice import Voice, mark, size_of
from . import names_and_numbers

_MATCHES = 200  # whose history a name may ask for
_MOST_PAGES = 999


class _Subject(NamedTuple):
    """What a name in a question to the journal stands for: some files, or else folders."""

    files: Sequence[Record] = ()
    folders: Mapping[str, int] = MappingProxyType({})  # each with its number of files
    heading: str = "log"


def zoomed_map(request: Request, viewer: Viewer, name: str, days: int | None) -> list[str]:
    """The map of the one folder that is called so, or a list of those that are."""
    found = names_and_numbers.folders_named(request, viewer, name, loosely=True)
    if len(found) == 1:
        return replies.list_map(request, viewer, next(iter(found)), days)
    if not found:
        return [request.voice.say("map_no_folder", name=name), *request.hints(viewer, True)]
    return _which(request, viewer, name, found)


def _which(request: Request, viewer: Viewer, name: str, folders: Mapping[str, int]) -> list[str]:
    head = request.voice.say("which_folder", count=len(folders), name=name)
    lines = map_as_list.choices(folders, request.places(), request.voice)
    return [head, *lines, *request.hints(viewer, False)]


def log(request: Request, viewer: Viewer, args: Arguments) -> list[str]:
    compass, voice = request.compass, request.voice
    under, page = filters.under(request, args), args.number("page", _MOST_PAGES) or 1
    asked, subject = _understood(request, viewer, filters.question(request, args.operands), under)
    if len(subject.folders) > 1:
        return _which(request, viewer, asked.name, subject.folders)
    under = next(iter(subject.folders), under)
    ids, is_of_one = [row.id for row in subject.files] or None, len(subject.files) == 1
    # A file's history reaches as far back as its own times.
    period = Period(1) if ids and not asked.period.start else asked.period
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
    )
    if asked.kinds:
        found = pathlog.of_kinds(found, asked.kinds)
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
    if under and not ids:
        places = places.inside(under)
    pages = log_for_chat.pages(lines, budget, None if is_of_one else places, voice)
    turned = list(itertools.islice(pages, page))
    if len(turned) < page:
        raise CompassError("log_no_page", count=len(turned))
    shown, has_next = turned[-1]
    if has_next or found.more:
        hints.append(turn if has_next else voice.say("log_more"))
    return [*head, *shown, *hints]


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


def _understood(
    request: Request, viewer: Viewer, asked: Question, under: str | None
) -> tuple[Question, _Subject]:
    """A text that is the name of a file or a folder is that, even if it reads as a question."""
    is_sentence = asked.period.start and asked.actions  # spared a slow search for a name
    may_be_name = asked.text not in ("", asked.name) and not is_sentence
    whole = _named(request, viewer, asked.text) if may_be_name else None
    if whole and len(whole.folders) <= 1:
        return Question(name=asked.text), whole
    if not asked.name:
        return asked, _Subject()
    return asked, _named(request, viewer, asked.name) or _sought(request, viewer, asked.name, under)


def _named(request: Request, viewer: Viewer, name: str) -> _Subject | None:
    if files := [
        row for row in names_and_numbers.rows_meant(request, viewer, name) if not row.is_dir
    ]:
        return _Subject(files)
    if not pathnote.is_name(name):
        real, *_ = request.compass.store.spellings(request.path(name), viewer)
        return _Subject(folders={real: 0})
    folders = names_and_numbers.folders_named(request, viewer, name)
    return _Subject(folders=folders) if folders else None


def _sought(request: Request, viewer: Viewer, name: str, under: str | None) -> _Subject:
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
