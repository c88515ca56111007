"""The page's routes that answer at once: fields in, JSON out. Each runs in a thread."""

from collections.abc import Sequence

from ...operations import pathclean, pathforget, pathlog, pathmap
from ...operations import search as searching
from ...operations.pathget import for_console
from ...operations.shared.trash import list_trash
from ...support import limits, paths
from ...support.astrbot_data import known_name
from ...support.errors import CompassError
from ...support.file_types import KINDS
from ...support.language.case_folding import split_matches
from ...support.records import OPERATOR, Place, Record
from .. import arguments, query_options
from ..commands import FILTERS
from ..replies import pathstatus
from ..replies.pathforget import lift_ban
from ..request import Request
from .request_fields import Fields, Json
from .saved_state import SavedState

_PAGE_ROWS = 25
_TILES = 60
_LISTED_BRANCHES = 500
_ACTIVITIES = 300
_TRASH_FILES = 100
# The page is in no chat and sees every row, so it has no --here or --all.
_QUERY = arguments.Syntax(FILTERS.replace("[--here]", ""), most=None)


def search(request: Request, fields: Fields, saved: SavedState) -> Json:
    """One page of a search: the best rows that earlier pages did not show, in today's order."""
    compass, pages = request.compass, limits.RESULT_ROWS // _PAGE_ROWS
    page = arguments.number(fields.text("page") or "1", "page", pages)
    typed = arguments.parse(arguments.split(fields.text("q")), _QUERY)
    chosen = fields.options(*_QUERY.valued, "written")  # with the controls; what is typed wins
    query = query_options.query(request, typed._replace(options=chosen | typed.options))
    listing = tuple(map(fields.text, ("reader", "q", *_QUERY.valued, "written")))
    earlier = saved.pages_before(listing, page)
    shown = {id_ for ids in earlier for id_ in ids}
    offset = (page - 1 - len(earlier)) * _PAGE_ROWS  # for the pages that were never asked for
    asked = query._replace(limit=_PAGE_ROWS)
    found = searching.search(compass, OPERATOR, asked, offset, shown=shown)
    saved.keep_page(listing, page, [row.id for row in found.records])
    if page == 1 and not found.more:
        total, exact = len(found.records), sum(not row.is_loose for row in found.ranked)
    else:
        total, exact = searching.counts(compass, OPERATOR, query)

    inboxes = compass.astrbot_data().inboxes

    def row(record: Record) -> Json:
        how = found.recalled.get(record.id)
        return {
            **_row(record, inboxes, found.words),
            "lacking": found.lacking.get(record.id, ()),
            "recalled": how and request.voice.recalled(record, how),
        }

    return {
        "rows": [*map(row, found.records)],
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
    top, every = pathmap.branches(request.compass, OPERATOR, under)
    trail = [{"path": at, "name": paths.name(at) or at} for at in reversed(paths.lineage(top))]
    skip = arguments.number(fields.text("skip"), "skip", 10**8) if fields.text("skip") else 0
    end = skip + (_LISTED_BRANCHES if skip else _TILES)
    shown, rest = every[skip:end], every[end:]
    return {
        "trail": trail if top else [],
        "branches": [{**it._asdict(), "name": paths.name(it.path) or it.path} for it in shown],
        "rest": {"count": len(rest), "hits": sum(it.hits for it in rest)},
    }


def health(request: Request, fields: Fields) -> Json:
    found, warnings, facts = pathstatus.health(request, OPERATOR)
    totals = found.totals and {**found.totals._asdict(), "rows": found.totals.rows}
    most = {"note": limits.NOTE_CHARS, "upload": limits.UPLOAD_BYTES}
    return {"warnings": warnings, "facts": facts, "totals": totals, "kinds": KINDS, "most": most}


def log(request: Request, fields: Fields) -> Json:
    period = query_options.period(request, fields.text("when"), "when")
    under, written = request.path(fields.text("under") or None), bool(fields.text("written"))
    zone, kinds = request.voice.zone, filter(None, [fields.choice("kind", "", *KINDS)])
    found = pathlog.log(
        request.compass, OPERATOR, period, zone, under, written, _ACTIVITIES, kinds=[*kinds]
    )

    inboxes = request.compass.astrbot_data().inboxes

    def entry(activity: pathlog.Activity) -> Json:
        time = request.voice.clock(activity.at)
        return {**_row(activity.record, inboxes), "time": time, "actions": activity.actions}

    days = [{"day": str(day), "entries": [*map(entry, found.days[day])]} for day in found.days]
    return {"days": days, "more": found.more}


def trash(request: Request, fields: Fields) -> Json:
    found = list_trash(request.compass, _TRASH_FILES)
    return {"files": [item._asdict() for item in found]}


def bans(request: Request, fields: Fields) -> Json:
    return {"count": request.compass.bans.count()}


def lift(request: Request, fields: Fields) -> Json:
    return {"lines": lift_ban(request, prefix_of(request, fields))}


def preview(request: Request, fields: Fields) -> Json:
    if fields.text("kind") == "forget":
        found = pathforget.preview(request.compass, OPERATOR, prefix_of(request, fields))
    else:
        found = pathclean.preview(request.compass, OPERATOR, *what_to_clean(request, fields))
    inboxes = request.compass.astrbot_data().inboxes
    sample = [_row(record, inboxes) for record in found.sample]
    return {"count": found.rows, "rows": sample, "trashed": found.trashed, "kept": found.kept}


def prefix_of(request: Request, fields: Fields) -> str:
    return pathclean.prefix_of(request.compass, fields.text("prefix"))


def what_to_clean(request: Request, fields: Fields) -> tuple[str | None, bool, Place | None]:
    """The prefix of a clean, whether it takes only dead rows, and its single row if it has one."""
    if fields.flag("dead") and not fields.text("prefix"):
        return None, True, None
    if not fields.flag("only"):
        return prefix_of(request, fields), fields.flag("dead"), None
    if not paths.is_storable(path := fields.text("prefix")):
        raise CompassError("bad_path")
    return path, fields.flag("dead"), Place(path, fields.text("sandbox"))


def _row(record: Record, inboxes: Sequence[str], words: Sequence[str] = ()) -> Json:
    return {
        **record._asdict(),
        "name": known_name(record, inboxes),
        "path_pieces": split_matches(record.path, words),
        "note_pieces": split_matches(record.note, words),
        "shown_as": for_console.shown_as(record),
    }
