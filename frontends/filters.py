"""The words and filters that someone typed, as the values that operations take."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..support import limits
from ..support.file_types import KINDS, ROLES
from ..support.records import Query
from . import arguments
from .arguments import Arguments
from .request import Request

if TYPE_CHECKING:
    from ..search.vocabulary.time_phrases import Period


def query(request: Request, args: Arguments) -> Query:
    """What someone typed into any of the search boxes."""
    since = args.value("since")
    return Query(
        words=tuple(_with_home(word) for word in args.operands if word.strip()),
        role=_one_of(ROLES, args.value("role")),
        under=under(request, args),
        here=args.has("here"),
        since=None if since is None else period(request, since, "--since").start,
        limit=args.number("limit", limits.RESULT_ROWS) or request.compass.settings.search_limit,
        written=args.has("written"),
        kind=_one_of(KINDS, args.value("kind")),
        zone=request.voice.zone,
    )


def is_filtered(query: Query) -> bool:
    return any((query.role, query.kind, query.under, query.here, query.since, query.written))


def _one_of(known: Sequence[str], typed: str | None) -> str | None:
    """表格 stands for sheet. A word that stands for none stays, so that the refusal can name it."""
    if not typed or typed.isascii():
        return typed and typed.lower()
    from ..search.vocabulary.everyday_words import KINDS as WORDS

    meant = " ".join(kinds for words, kinds in WORDS.items() if typed in words.split())
    return next((kind for kind in meant.split() if kind in known), typed)


def under(request: Request, args: Arguments) -> str | None:
    """In chat, a folder's name will do."""
    text = args.value("under")
    if text is None or not request.person:
        return request.path(text)
    from .chat import names_and_numbers

    return names_and_numbers.folder(request, request.viewer_for(args), text)


def _with_home(word: str) -> str:
    """The word with ``~/`` spelled out, as it is in the index."""
    return os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word


def period(request: Request, text: str, option: str) -> Period:
    """A day or the like by its name or date, or the time since so long ago."""
    from ..search.vocabulary import time_phrases

    now = request.compass.clock()
    if not text.strip():
        return time_phrases.Period()
    named = time_phrases.named(text, now, request.voice.zone)
    return named or time_phrases.Period(now - arguments.duration(text, option))


def days(args: Arguments) -> int | None:
    return args.number("days", 3_650, units=("d", "天"))
