"""Reading what was said of a file as if it were the file's name.

A set has no order. So it vouches for no request in which the order of the words matters.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...store import said as tables
from ...store.said import Link, WordSet
from ...store.visible_rows import Selection
from ...support import limits
from ...support.language import fingerprints, hanzi, terms
from ...support.records import RECEIVED, WRITTEN, Record, Sight
from ..said import tokens
from ..step3_parse import ParsedRequest
from ..step3_query_expansion import Span, between
from ..vocabulary import everyday_words
from ..vocabulary.glossary import forms_of
from ..vocabulary.word_keys import key_of


class Reading(NamedTuple):
    """What one turn's words account for in a request."""

    span: Span
    says_no_more: bool  # the request has every word with which the person named the file


def readings(
    rows: Selection, request: ParsedRequest, record: Record, links: Sequence[Link]
) -> Iterator[Reading]:
    """A reading for each turn whose words can be trusted to tell what the file now is."""
    text = hanzi.simplified(request.text)
    numbers = [number for number in terms.numbers(text) if not request.when >> number.start & 1]
    if re.search(everyday_words.DIRECTION, text.lower()) or numbers[1:]:
        return
    for link in links:
        said = tables.word_set(rows.db, link.word_set)
        # A stranger may say anything of a file.
        is_trusted = said.by_member == (rows.viewer.sight is Sight.MEMBER)
        if is_trusted and _made_it(link, record) and (found := _read(request, text, said)):
            yield found


def _made_it(link: Link, record: Record) -> bool:
    """Whether that turn made or brought the file as it is, since output.png is written again."""
    if link.generation or record.changed or not (link.did(WRITTEN) or link.did(RECEIVED)):
        return False
    is_rewritten = max(record.last_write or 0, record.last_received or 0) > link.at
    return not is_rewritten and (record.mtime or 0) <= link.at + 60 * limits.TURN_MINUTES


def _read(request: ParsedRequest, text: str, said: WordSet) -> Reading | None:
    """The words that the set has, and whether it names no more. None if it is of another time."""
    telling = fingerprints.unpacked(said.telling)
    every = telling | fingerprints.unpacked(said.lesser)

    def hashed(found: Sequence[str]) -> set[int]:
        return {fingerprints.of(token, said.salt) for token in found}

    span, asked = 0, set[int]()
    typed = list(tokens.of_words(text, request.words, request.glossary))
    for word in request.words:
        own = [token for token in typed if word.start <= token.start < word.end]
        asked |= hashed([token.text for token in own])
        spelled = [token.text for token in own if token.is_telling]
        key = key_of(text[word.start : word.end])
        others = request.glossary.translations(key) if spelled and not word.is_negated else ()
        for form in filter(None, [spelled, *(form for it in others for form in forms_of(it))]):
            if hashed(form) <= every:
                span, asked = span | between(word.start, word.end), asked | hashed(form)
    if request.time and not request.times_the_action and hashed([tokens.NAMES_A_TIME]) <= every:
        then = hashed(tokens.of_time(request.time, request.zone))
        if not (then and then <= every):
            return None
        span |= request.when
    return Reading(span, telling <= asked)
