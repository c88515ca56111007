"""The words and filters that someone typed, as the values that operations take."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ..support import limits
from ..support.records import Query
from . import arguments
from .arguments import Arguments
from .request import Request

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
    """The words to search for, with ``~/`` spelled out as it is in the index."""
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


def days(args: Arguments) -> int | None:
    return args.number("days", 3_650, units=("d", "天"))
