"""The code of the names that __init__.py lists. A class here lends its members to its base."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection, Sequence
from datetime import date, tzinfo
from typing import Any, NamedTuple

from .. import capture, db
from ..frontends import filters, replies, table
from ..frontends.arguments import Arguments, Syntax
from ..frontends.commands import TABLE
from ..frontends.page import noting
from ..frontends.request import Request
from ..frontends.text import help, platforms
from ..frontends.text.voice import Voice
from ..operations import cheatsheet, draft, notes, trash
from ..operations import search as searching
from ..operations.compass import Compass
from ..operations.intake import batch, call_changes, output_watcher
from ..support.errors import CompassError
from ..support.gate import Gate
from ..support.records import Matches, Place, Query, Record, Viewer
from ..support.search import lookup, periods, search
from ..support.search import matches as search_matches
from ..support.search.candidates import Candidates
from ..support.search.evidence import Evidence
from ..support.search.spellings import Spellings
from ..support.search.wording import Wording
from ..support.store import ranking, writer
from ..support.store.flags import Flags
from ..support.store.hits import Hits
from ..support.store.moves import Moves
from ..support.store.names import Names
from ..support.store.pins import Pins
from ..support.store.repair import Repair
from ..support.store.rows import Rows

# frontends

MARKDOWN_PLATFORMS = frozenset(name for name, it in platforms.PLATFORMS.items() if it.markdown)
messages = platforms.messages
health = replies.health
save_note = noting.save
Command = table.Command
SEARCH = TABLE.chat["pathsearch"].syntax
FILTERS = SEARCH.usage.removeprefix("[words] ")
query, words_of = filters.query, filters.words_of
since, period, days = filters.since, filters.period, filters.days
_HELPS = {name.removeprefix("path"): it.help for name, it in (TABLE.chat | TABLE.script).items()}
HELP = {topic: ("\n".join(it["zh"]), "\n".join(it["en"])) for topic, it in _HELPS.items()}


def help_for(topic: str, command: str, syntax: Syntax, voice: Voice) -> list[str]:
    return help.render(_HELPS[topic], command, syntax, voice)


def find(request: Request, args: Arguments, offset: int = 0) -> Matches:
    viewer, asked = request.viewer_for(args), filters.query(request, args)
    return searching.search(request.compass, viewer, asked, offset, with_tallies=args.has("json"))


def headline(voice: Voice, args: Arguments, found: Matches) -> str:
    return replies.headline(voice, args.operands, found)


def takes_value(usage: str, option: str) -> bool | None:
    return Syntax(usage).takes_value(option)


# capture and operations

file_steps = batch.store_steps
Settlement = call_changes.CallChanges
Watcher = output_watcher.OutputWatcher
TRASH, Trashed, cleaned_at = trash.TRASH, trash.Trashed, trash.cleaned_at
list_trash, trash_files = trash.list_trash, trash.trash_files


def tend_trash(compass: Compass) -> None:
    trash.clamp_times(compass)
    trash.drop_old(compass)


def count_matches(compass: Compass, viewer: Viewer, query: Query) -> int:
    return searching.counts(compass, viewer, query).total


def named(compass: Compass, viewer: Viewer, name: str) -> list[Record]:
    if found := notes.ending_in(compass, viewer, name):
        return found
    raise CompassError("name_unknown", name=name)


class PathStore(db.PathStore):
    def count(self, viewer: Viewer, query: Query) -> int:
        return self.counts(viewer, query).total


class Extractor(capture.Extractor):
    def is_ignored(self, place: Place, spelled: str) -> bool:
        """Whether the path is kept out, bans aside."""
        return Gate(self._noise, lambda path: False).refuses(place.path, spelled)


class CheatSheet(cheatsheet.CheatSheet):
    def follow(self, moves: draft.Moves, refused: Callable[[str], bool]) -> None:
        """Carry notes over to new paths."""
        with self.editing(moves=moves) as sheet:
            for old, new in moves:
                sheet.move(old, new, refused)


# support

BAN_ENTRIES = 200_000
matches = search_matches.best


def count(candidates: Candidates, query: Query) -> int:
    return search_matches.counts(candidates, query).total


def first_in(text: str, today: date, zone: tzinfo | None) -> periods.Mention | None:
    return next(periods.mentions(text, periods.midnight(today, zone), zone), None)


class Weighed(NamedTuple):
    ranks: list[ranking.Rank]
    evidence: dict[int, float]
    matched: set[str]  # the tokens that were looked for and found
    inside: set[str]


def weigh(candidates: Candidates, wording: Wording, limit: int, known: Collection[int]) -> Weighed:
    evidence = Evidence(candidates, wording, known)
    ranks, clues = evidence.ranks(limit), evidence.clues
    matched = {token for clue in clues for form in clue.wanted.forms for token in form}
    return Weighed(ranks, evidence.of, matched, {text for clue in clues for text in clue.inside})


class Lookup(lookup.Lookup):
    def guess(self, typed: str) -> lookup.Holders:
        spelling = Spellings(self).of(typed)
        return spelling.holders if spelling else lookup.Holders()

    def dated(self, date: Sequence[str]) -> Collection[int]:
        """The rows whose name has the last number of a date, and whose path has the others."""
        if not date:
            return ()
        found = self.all_of(date)
        return {*found.by_name, *found.by_folder}.intersection(self.term(date[-1]).by_name)


class Search(search.Search):
    def best(self) -> list[tuple[ranking.Rank, Record]]:
        ranks = self.ranks()[: self._limit]
        return list(zip(ranks, self.records(ranks), strict=True))


class Rank(ranking.Rank):
    @property
    def level(self) -> tuple[int, int, float]:
        """How well the row matches, before its use is considered."""
        return self.dead, self.missing_words, self.tier


def _of_part(part: str, method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def forward(self: writer.Writer, *args: Any, **kwargs: Any) -> Any:
        return method(getattr(self, part), *args, **kwargs)

    return forward


class Writer(writer.Writer):
    find = _of_part("rows", Rows.find)
    record = _of_part("rows", Rows.record)
    rows_at = _of_part("rows", Rows.rows_at)
    moved_to = _of_part("rows", Rows.moved_to)
    children = _of_part("rows", Rows.children)
    chunks = _of_part("rows", Rows.chunks)
    is_known_to_members = _of_part("rows", Rows.is_known_to_members)
    delete = _of_part("rows", Rows.delete)
    settle = _of_part("flags", Flags.settle)
    settle_at = _of_part("flags", Flags.settle_at)
    restore = _of_part("flags", Flags.restore)
    bury = _of_part("flags", Flags.bury)
    flag = _of_part("flags", Flags.flag)
    name_as_sent = _of_part("names", Names.name_as_sent)
    drop_spellings = _of_part("names", Names.drop_spellings)
    respell = _of_part("names", Names.respell)
    erase_mentions = _of_part("names", Names.erase_mentions)
    pin = _of_part("pins", Pins.pin)
    queue_note = _of_part("pins", Pins.queue_note)
    dequeue_notes = _of_part("pins", Pins.dequeue_notes)
    log = _of_part("hits", Hits.log)
    take_back_read = _of_part("hits", Hits.take_back_read)
    trim_journal = _of_part("hits", Hits.trim_journal)
    merge = _of_part("hits", Hits.merge)
    move = _of_part("moves", Moves.move)
    clamp_times = _of_part("repair", Repair.clamp_times)
    rederive = _of_part("repair", Repair.rederive)
