"""The replies to /pathlog and /pathmap, which take a name where the script takes a path."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from ..operations import digest, journal, notes
from ..operations.finding import contenders
from ..operations.search import search
from ..support import limits
from ..support.errors import CompassError
from ..support.records import Place, Query, Record, Viewer
from ..support.search.periods import Period
from ..support.search.question import Question
from . import pointing, replies
from .arguments import UsageError
from .request import Request
from .text import chat_log, list_map
from .text.voice import mark, size_of

_FOLDERS = 10  # listed of those that share a name
_GUESSES = 20


class _Subject(NamedTuple):
    """What a name in a question to the journal stands for: some files, or else a folder."""

    files: Sequence[Record] = ()
    folder: str | None = None
    is_guess: bool = False


def zoomed_map(request: Request, viewer: Viewer, name: str, days: int | None) -> list[str]:
    """The map of the one folder that is called so, or a list of those that are."""
    voice = request.voice
    found = pointing.folders_named(request, viewer, name, loosely=True)
    if len(found) == 1:
        return replies.list_map(request, viewer, next(iter(found)), days)
    hints = request.hints(viewer, not found)
    if not found:
        return [voice.say("map_no_folder", name=name), *hints]
    shown = dict(itertools.islice(found.items(), _FOLDERS))
    head = voice.say("map_which", count=len(found), name=name)
    return [head, *list_map.choices(shown, len(found), request.places(), voice), *hints]


def log(
    request: Request,
    viewer: Viewer,
    asked: Question,
    under: str | None,
    written: bool,
    page: int,
    again: str,
) -> list[str]:
    """``again`` is the command as it was given, less its page."""
    compass, voice = request.compass, request.voice
    asked, subject = _understood(request, viewer, asked, under)
    ids, is_of_one = [row.id for row in subject.files] or None, len(subject.files) == 1
    period = asked.period
    if ids and not period.start:  # a file's history reaches as far back as its own times
        period = Period(1)
    under = subject.folder or under
    found = journal.log(
        compass,
        viewer,
        period,
        voice.zone,
        under,
        written,
        journal.ENTRIES,
        actions=asked.actions,
        ids=ids,
        by_day=not is_of_one,
    )
    scratch = set() if ids else digest.scratch_files(compass, viewer, found)
    lines = list(digest.lines(found, scratch, under))
    hints = request.hints(viewer, not found.days)
    if scratch and page == 1:
        hints.insert(0, voice.say("log_scratch", count=len(scratch)))
    if not lines:
        return [voice.say("log_empty", days=limits.JOURNAL_DAYS), *hints]
    head = _heading(request, asked.name, subject, lines[0].records[0])
    turn = voice.say("log_next", command=f"{again} --page {page + 1}")
    budget = limits.MAP_CHARS - size_of(voice.signed([*head, turn, *hints]))
    pages = chat_log.pages(lines, budget, None if is_of_one else request.places(), voice)
    turned = list(itertools.islice(pages, page))
    if len(turned) < page:
        raise CompassError("log_no_page", count=len(turned))
    shown, has_next = turned[-1]
    if has_next or found.more:
        hints.append(turn if has_next else voice.say("log_more"))
    return [*head, *shown, *hints]


def _heading(request: Request, name: str, subject: _Subject, first: Record) -> list[str]:
    voice, places = request.voice, request.places()
    if subject.is_guess:
        head = voice.say("log_guess", name=name)
    elif subject.folder:
        head = voice.say("log_under", folder=places.folder(subject.folder, [first]))
    else:
        head = voice.say("log")
    if len(subject.files) != 1:
        return [head]
    lines = [head, f"{mark(first)} {voice.literal(places.file(first))}"]
    if first.moved_from:
        lines.append(voice.say("log_moved_from", path=places.folder(first.moved_from, [first])))
    return lines


def _understood(
    request: Request, viewer: Viewer, asked: Question, under: str | None
) -> tuple[Question, _Subject]:
    """A text that is the name of a file or a folder is that, even if it reads as a question."""
    if asked.text not in ("", asked.name) and (subject := _named(request, viewer, asked.text)):
        return Question(name=asked.text), subject
    if not asked.name:
        return asked, _Subject(folder=under)
    return asked, _named(request, viewer, asked.name) or _sought(request, viewer, asked.name, under)


def _named(request: Request, viewer: Viewer, name: str) -> _Subject | None:
    if not notes.is_name(name):
        path = request.compass.store.spellings(request.path(name))[0]
        row = notes.row_at(request.compass, viewer, Place(path))
        return _Subject([row]) if row and not row.is_dir else _Subject(folder=path)
    if files := [row for row in pointing.rows_named(request, viewer, name) if not row.is_dir]:
        return _Subject(files)
    folders = pointing.folders_named(request, viewer, name)
    return _Subject(folder=next(iter(folders))) if len(folders) == 1 else None


def _sought(request: Request, viewer: Viewer, name: str, under: str | None) -> _Subject:
    query = Query(tuple(name.split()), under=under, limit=_GUESSES, zone=request.voice.zone)
    found = search(request.compass, viewer, query)
    if not found.records:
        raise UsageError("log_unknown", name=name)
    if not found.sure:
        return _Subject(contenders(found), is_guess=True)
    first = found.records[0]
    return _Subject(folder=first.path) if first.is_dir else _Subject([first])
