"""The words and filters that someone typed, as the values that operations take."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from ..operations.search import check_length
from ..support import limits
from ..support.file_types import KINDS, ROLES
from ..support.records import Query
from . import arguments
from .arguments import Arguments, UsageError
from .request import Request

if TYPE_CHECKING:
    from ..search.log_question import Question
    from ..search.vocabulary.time_phrases import Period

_DURATION = re.compile(r"\d+[mhdw]")


def query(request: Request, args: Arguments) -> Query:
    """What someone typed into any of the search boxes."""
    return Query(
        words=words_of(args.operands),
        role=_one_of(ROLES, args.value("role")),
        under=under(request, args),
        here=args.has("here"),
        since=since(request, args.value("since")),
        limit=args.number("limit", limits.RESULT_ROWS) or request.compass.settings.search_limit,
        written=args.has("written"),
        kind=_one_of(KINDS, args.value("kind")),
        zone=request.voice.zone,
    )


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


def words_of(typed: Iterable[str]) -> tuple[str, ...]:
    """The words to search for, with ``~/`` spelled out as it is in the index."""
    words = (word for word in typed if word.strip())
    return tuple(os.path.expanduser(w) if w.startswith(("~/", "~\\")) else w for w in words)


def since(request: Request, text: str | None) -> float | None:
    return None if text is None else period(request, text, "--since").start


def period(request: Request, text: str, option: str) -> Period:
    """A day or the like by its name or date, or the time since so long ago."""
    from ..search.vocabulary import time_phrases

    now = request.compass.clock()
    if not text.strip():
        return time_phrases.Period()
    named = time_phrases.named(text, now, request.voice.zone)
    return named or time_phrases.Period(now - arguments.duration(text, option))


def question(request: Request, words: Sequence[str]) -> Question:
    """A time, a path, or a sentence with a time, what was done and a name."""
    from ..operations.pathnote import is_name
    from ..search.log_question import Question, read

    text = " ".join(words)
    check_length(text)
    with suppress(UsageError):  # it is more than a time
        return Question(period(request, text, "when"))
    names = [word for word in words if not is_name(word)][:1]
    spans = [word for word in words if _DURATION.fullmatch(word)][:1]
    rest = " ".join(word for word in words if word not in (*names, *spans))
    asked = read(rest, request.compass.clock(), request.voice.zone)
    if names and asked.name:
        raise UsageError("too_many")
    if spans:
        asked = asked._replace(period=period(request, spans[0], "when"))
    return asked._replace(name=names[0], text="") if names else asked


def days(args: Arguments) -> int | None:
    return args.number("days", 3_650, units=("d", "天"))
