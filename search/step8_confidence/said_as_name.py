"""Reading what was said of a file as if it were the file's name."""

from collections.abc import Iterator
from typing import NamedTuple

from ...store import said as tables
from ...store.visible_rows import Selection
from ...support import limits
from ...support.language import fingerprints, hanzi
from ...support.records import RECEIVED, WRITTEN, Record, Said, Sight
from ..said import messages, tokens
from ..step3_parse import ParsedRequest
from ..step3_query_expansion import Span, between
from ..vocabulary.glossary import forms_of
from ..vocabulary.word_keys import key_of


class Reading(NamedTuple):
    """What one turn's words account for in a request."""

    span: Span
    says_no_more: bool  # the request has every word with which the person named the file


def readings(rows: Selection, request: ParsedRequest, record: Record) -> Iterator[Reading]:
    """A reading for each turn whose words can be trusted to tell what the file now is."""
    viewer = rows.viewer
    # A stranger may say anything of a file, and 我的简历 in another chat is someone else's.
    trusted = [
        said
        for said in tables.of_rows(rows.db, [record.id])
        if said.by_member == (viewer.sight is Sight.MEMBER) and viewer.chat in (said.chat, "")
    ]
    corrections = [said for said in trusted if _has(said, messages.CORRECTS)]
    changed = tables.last_change(rows.db, record.id)  # output.png is written again and again
    for said in trusted:
        is_current = said.at >= changed and all(it.at < said.at for it in corrections)
        if is_current and _made_it(said, record) and (found := _read(request, said)):
            yield found


def _made_it(said: Said, record: Record) -> bool:
    """Whether that turn made or brought the file as it is on disk, and the words were of it."""
    is_newer = record.changed or (record.mtime or 0) > said.at + 60 * limits.TURN_MINUTES
    if said.generation or is_newer or _has(said, messages.IN_DOUBT):
        return False
    # What comes with 写个请假条 is no 请假条.
    return WRITTEN in said.actions or (RECEIVED in said.actions and not _has(said, messages.ORDERS))


def _read(request: ParsedRequest, said: Said) -> Reading | None:
    """The words that the set has, and whether it names no more. None if it is of another time."""
    text = hanzi.simplified(request.text)
    typed = list(tokens.of_words(text, request.words, request.glossary))
    span, asked = 0, [token.text for token in typed]
    for word in request.words:
        spelled = [it.text for it in typed if it.is_telling and word.start <= it.start < word.end]
        key = key_of(text[word.start : word.end])
        others = request.glossary.translations(key) if spelled and not word.is_negated else ()
        for form in filter(None, [spelled, *(form for it in others for form in forms_of(it))]):
            if _has(said, *form):
                span |= between(word.start, word.end)
                asked += form
    if request.time and not request.times_the_action and _has(said, tokens.NAMES_A_TIME):
        then = tokens.of_time(request.time, request.zone)
        if not (then and _has(said, *then)):
            return None
        span |= request.when
    return Reading(
        span, fingerprints.unpacked(said.telling) <= fingerprints.of_all(asked, said.salt)
    )


def _has(said: Said, *wanted: str) -> bool:
    every = fingerprints.unpacked(said.telling + said.lesser)
    return fingerprints.of_all(wanted, said.salt) <= every
