"""What the console page asks for and gets at once: fields in, JSON out. These may block."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from ...operations import cleaning, forgetting, journal, mapping, notes
from ...operations import search as searching
from ...operations.compass import absolute
from ...support import limits, paths
from ...support.errors import CompassError
from ...support.folding import split_matches
from ...support.kinds import KINDS
from ...support.records import OPERATOR, Place, Record
from .. import arguments, filters, replies
from ..commands import TABLE
from ..request import Request
from .fields import Fields

Json = dict[str, Any]
_PAGE_ROWS = 25
_ACTIVITIES = 300
_TRASH_FILES = 100
# The page is in no chat and sees every row, so it has no --here or --all.
_QUERY = TABLE.chat["pathsearch"].syntax._replace(flags=("written",))


def search(request: Request, fields: Fields) -> Json:
    compass, pages = request.compass, limits.RESULT_ROWS // _PAGE_ROWS
    page = arguments.number(fields.text("page") or "1", "page", pages)
    typed = arguments.parse(arguments.split(fields.text("q")), _QUERY)
    chosen = fields.options(*_QUERY.valued, "written")  # with the controls; what is typed wins
    query = filters.query(request, typed._replace(options=chosen | typed.options))
    offset = (page - 1) * _PAGE_ROWS
    found = searching.search(compass, OPERATOR, query._replace(limit=_PAGE_ROWS), offset)
    if not (found.more or offset):
        total, exact = len(found.records), sum(not row.is_loose for row in found.ranked)
    else:
        total, exact = searching.counts(compass, OPERATOR, query)
    return {
        "rows": [
            {**row, "lacking": found.lacking.get(row["id"], ())}
            for row in _rows(found.records, found.words)
        ],
        "guesses": found.words if found.approximate else [],
        "more": found.more and page < pages,
        "approximate": found.approximate,
        "total": min(total, limits.RESULT_ROWS),
        "capped": total > limits.RESULT_ROWS,
        "asked": query.words,
        "sure": found.sure,
        "exact": min(exact, limits.RESULT_ROWS),
        "bridges": found.bridges,
    }


def tree(request: Request, fields: Fields) -> Json:
    under = request.path(fields.text("under") or None)
    top, branches = mapping.branches(request.compass, OPERATOR, under)
    trail = [{"path": at, "name": paths.name(at) or at} for at in reversed(paths.lineage(top))]
    return {
        "trail": trail if top else [],
        "branches": [{**b._asdict(), "name": paths.name(b.path) or b.path} for b in branches],
    }


def health(request: Request, fields: Fields) -> Json:
    found, warnings, facts = replies.health(request, OPERATOR)
    totals = found.totals and {**found.totals._asdict(), "rows": found.totals.rows}
    return {"warnings": warnings, "facts": facts, "totals": totals, "kinds": KINDS}


def log(request: Request, fields: Fields) -> Json:
    period = filters.period(request, fields.text("when"), "when")
    under, written = request.path(fields.text("under") or None), bool(fields.text("written"))
    zone = request.voice.zone
    found = journal.log(request.compass, OPERATOR, period, zone, under, written, _ACTIVITIES)

    def entry(activity: journal.Activity) -> Json:
        [row] = _rows([activity.record])
        return {**row, "time": request.voice.clock(activity.at), "actions": activity.actions}

    days = [{"day": str(day), "entries": [*map(entry, found.days[day])]} for day in found.days]
    return {"days": days, "more": found.more}


def trash(request: Request, fields: Fields) -> Json:
    found = cleaning.list_trash(request.compass, _TRASH_FILES)
    return {"files": [item._asdict() for item in found]}


def bans(request: Request, fields: Fields) -> Json:
    return {"count": request.compass.bans.count()}


def lift(request: Request, fields: Fields) -> Json:
    forgetting.lift_ban(request.compass, prefix_of(request, fields))
    return {"lines": [request.voice.say("ban_lifted")]}


def note(request: Request, fields: Fields) -> Json:
    place = Place(absolute(fields.text("path")), fields.text("sandbox"))
    if place.sandbox and not request.compass.store.has(OPERATOR, place):
        raise CompassError("bad_request", field="sandbox")
    if fields.flag("remove"):
        notes.remove_note(request.compass, place)
    else:
        notes.note(request.compass, place, fields.text("text"))
    return {}


def preview(request: Request, fields: Fields) -> Json:
    count, sample = cleaning.preview(request.compass, OPERATOR, *what_to_clean(request, fields))
    return {"count": count, "rows": _rows(sample)}


def prefix_of(request: Request, fields: Fields) -> str:
    return cleaning.prefix_of(request.compass, fields.text("prefix"))


def what_to_clean(request: Request, fields: Fields) -> tuple[str | None, bool, Place | None]:
    """Returns the prefix, whether to take dead rows only, and the single row meant or None."""
    if fields.flag("dead") and not fields.text("prefix"):
        return None, True, None
    if not fields.flag("only"):
        return prefix_of(request, fields), fields.flag("dead"), None
    if not paths.is_storable(path := fields.text("prefix")):
        raise CompassError("bad_path")
    return path, fields.flag("dead"), Place(path, fields.text("sandbox"))


def _rows(records: Sequence[Record], words: Sequence[str] = ()) -> list[Json]:
    return [
        {
            **record._asdict(),
            "path_pieces": split_matches(record.path, words),
            "note_pieces": split_matches(record.note, words),
        }
        for record in records
    ]
