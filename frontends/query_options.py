"""The words and filters that someone typed, as the values that operations take."""

from __future__ import annotations

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..support import limits
from ..support.file_types import KINDS, ROLES
from ..support.records import Query
from . import arguments
from .arguments import Arguments, UsageError
from .request import Request
from .text.messages import SORTS

if TYPE_CHECKING:
    from ..search.vocabulary.periods import Period


def query(request: Request, args: Arguments) -> Query:
    """The query for what someone typed, in chat, script, tool or page."""
    since = args.value("since")
    return Query(
        words=tuple(_with_home(word) for word in args.operands if word.strip()),
        role=_one_of(ROLES, args.value("role")),
        under=under(request, args),
        here=args.has("here"),
        since=None if since is None else _start(request, since),
        limit=args.number("limit", limits.RESULT_ROWS) or request.compass.settings.search_limit,
        written=args.has("written"),
        kind=_one_of(KINDS, args.value("kind")),
        zone=request.voice.zone,
    )


def is_filtered(query: Query) -> bool:
    return any((query.role, query.kind, query.under, query.here, query.since, query.written))


def _one_of(known: Sequence[str], typed: str | None) -> str | None:
    """The kind or role that a word such as 表格 means, or else the word, for the error to name."""
    if not typed or typed.isascii():
        return typed and typed.lower()
    from ..search.vocabulary.everyday_words import KINDS as WORDS

    labels = {SORTS[name][0]: name for name in known}
    if typed in labels:
        return labels[typed]
    meant = " ".join(kinds for words, kinds in WORDS.items() if typed in words.split())
    return next((kind for kind in meant.split() if kind in known), typed)


def under(request: Request, args: Arguments) -> str | None:
    """The folder that ``--under`` gives: a path or, in chat, also a folder's name."""
    text = args.value("under")
    if text is None or not request.person:
        return request.path(text)
    from .chat import names_and_numbers

    return names_and_numbers.folder(request, request.viewer_for(args), text)


def _start(request: Request, text: str) -> float:
    """When the time of ``--since`` begins. 11月之前 has no beginning, and is refused."""
    from ..search.vocabulary.periods import EVER

    start = period(request, text, "--since").start
    if start == EVER:
        raise UsageError("bad_time", option="--since", value=text)
    return start


def _with_home(word: str) -> str:
    """The word with ``~/`` spelled out, as it is in the index."""
    return os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word


def period(request: Request, text: str, option: str) -> Period:
    """The period that a text means: a named day or the like, or a span such as 3d up to now."""
    from ..search.vocabulary import periods, time_phrases

    now = request.compass.clock()
    if not text.strip():
        return periods.Period()
    named = time_phrases.named(text, now, request.voice.zone)
    return named or periods.Period(now - arguments.duration(text, option))


def days(args: Arguments) -> int | None:
    return args.number("days", 3_650, units=("d", "天"))
