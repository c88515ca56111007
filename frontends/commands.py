"""The commands of chat and script: each turns parsed arguments into a call of ``replies``."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..compat import add_released_names
from ..operations import search as searching
from ..support import limits
from ..support.records import Matches, Query
from . import arguments, replies
from .arguments import Arguments, UsageError
from .request import Request
from .text.voice import Voice

if TYPE_CHECKING:
    from ..support.search.periods import Period


def query(request: Request, args: Arguments) -> Query:
    """What someone typed into any of the search boxes."""
    role, kind = args.value("role"), args.value("kind")
    return Query(
        words=words_of(args.operands),
        role=role and role.lower(),
        under=request.path(args.value("under")),
        here=args.has("here"),
        since=since(request, args.value("since")),
        limit=args.number("limit", limits.RESULT_ROWS) or request.compass.settings.search_limit,
        written=args.has("written"),
        kind=kind and kind.lower(),
        zone=request.voice.zone,
    )


def words_of(typed: Iterable[str]) -> tuple[str, ...]:
    """With ``~/`` spelled out, as it is in the index."""
    words = (word for word in typed if word.strip())
    return tuple(os.path.expanduser(w) if w.startswith(("~/", "~\\")) else w for w in words)


def since(request: Request, text: str | None) -> float | None:
    return None if text is None else period(request, text, "--since").start


def period(request: Request, text: str, option: str) -> Period:
    """A day or the like by its name or date, or the time since so long ago."""
    from ..support.search import periods

    now = request.compass.clock()
    if not text.strip():
        return periods.Period()
    named = periods.named(text, now, request.voice.zone)
    return named or periods.Period(now - arguments.duration(text, option))


def log(request: Request, args: Arguments) -> list[str]:
    when = period(request, " ".join(args.operands), request.voice.say("when"))
    under = request.path(args.value("under"))
    return replies.log(request, request.viewer_for(args), when, under, args.has("written"))


def find(request: Request, args: Arguments, offset: int = 0) -> Matches:
    """The rows themselves, for ``--json``."""
    viewer, asked = request.viewer_for(args), query(request, args)
    return searching.search(request.compass, viewer, asked, offset, with_tallies=args.has("json"))


def headline(voice: Voice, args: Arguments, found: Matches) -> str:
    return replies.headline(voice, args.operands, found)


def search(request: Request, args: Arguments) -> list[str]:
    return replies.search(request, request.viewer_for(args), query(request, args))


def yaml_map(request: Request, args: Arguments, budget: int = limits.MAP_CHARS) -> list[str]:
    under = request.path(args.operand(0))
    return replies.yaml_map(request, request.viewer_for(args), under, days(args), budget)


def chat_map(request: Request, args: Arguments) -> list[str]:
    under = request.path(args.operand(0))
    return replies.list_map(request, request.viewer_for(args), under, days(args))


def days(args: Arguments) -> int | None:
    return args.number("days", 3_650, units=("d", "天"))


def note(request: Request, args: Arguments) -> list[str]:
    if not args.has("remove"):
        return replies.note(request, args.operands[0], args.operand(1))
    if args.operand(1) is not None:
        raise UsageError("conflict", option="--remove")
    return replies.remove_note(request, args.operands[0])


def chat_note(request: Request, args: Arguments) -> list[str]:
    if len(args.operands) < 2 and not args.has("remove"):
        raise UsageError("too_few")
    return note(request, args)


def sweep(request: Request, args: Arguments) -> list[str]:
    return replies.sweep(request)


def status(request: Request, args: Arguments) -> list[str]:
    return replies.status(request, request.viewer_for(args))


def export(request: Request, args: Arguments) -> list[str]:
    from ..operations.exporting import export

    prefix = request.path(args.operand(1))
    file, count = export(request.compass, args.operands[0], prefix, args.has("force"))
    return [request.voice.say("exported", count=count, file=file)]


def import_(request: Request, args: Arguments) -> list[str]:
    if args.has("history"):
        if args.operands or args.has("map") or args.has("encoding"):
            raise UsageError("conflict", option="--history")
        return replies.import_history(request)
    name = args.operand(0) or request.attachment
    if name is None:
        raise UsageError("too_few")
    mappings = arguments.mappings(args.options.get("map", []))
    return replies.import_file(request, name, mappings, args.value("encoding"))


def clean(request: Request, args: Arguments) -> list[str]:
    from ..operations import cleaning

    if not (args.operands or args.has("dead")):
        raise UsageError("too_few")
    prefix = cleaning.prefix_of(request.compass, args.operands[0]) if args.operands else None
    reply = replies.clean if args.has("yes") else replies.clean_preview
    return reply(request, prefix, args.has("dead"))


def forget(request: Request, args: Arguments) -> list[str]:
    from ..operations import cleaning, forgetting

    prefix = cleaning.prefix_of(request.compass, args.operands[0])
    if args.has("undo"):
        if args.has("yes"):
            raise UsageError("conflict", option="--undo")
        forgetting.lift_ban(request.compass, prefix)
        return [request.voice.say("ban_lifted")]
    reply = replies.forget if args.has("yes") else replies.forget_preview
    return reply(request, prefix)


add_released_names(__name__)
