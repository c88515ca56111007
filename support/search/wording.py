"""Taking a request apart: the terms to look for, and what its everyday words say of the file."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from datetime import datetime, tzinfo
from functools import cache
from typing import NamedTuple

from .. import hanzi, terms
from ..records import RECEIVED, WRITTEN
from ..store import tokens
from ..terms import CHINESE, Term
from . import everyday, periods
from .periods import Period

_PARTICLES = set("的了吗呢吧啊呀")
# What a pasted error adds to a name: cart.py:118, cart.py(118,5) or "cart.py", line 118.
_POSITION = re.compile(r"(?<=[A-Za-z])(:\d+)+\b|(?<=[A-Za-z])\(\d+(,\d+)?\)|\bline \d+|第 ?\d+ ?行")
_FILE_NAME = re.compile(r"[\w+@.-]*\w\.([A-Za-z]\w{0,7})\b", re.ASCII)
# Letters that stand alone, unlike those of my_notes.txt, and runs of Chinese.
_PIECE = re.compile(rf"(?<![A-Za-z0-9_./\\-])[A-Za-z]+(?![A-Za-z0-9_/\\-]|\.\w)|[{CHINESE}]")
_LONGEST_PHRASE = 5

# Of a term's weight, by what it is.
_CHARACTER, _ASIDE = 1 / 3, 0.5


class Wanted(NamedTuple):
    """A term of the request. Only one that is ``telling`` is reason enough to show a row."""

    token: str
    share: float
    telling: bool
    typed: str


class Wording(NamedTuple):
    wanted: list[Wanted]
    kinds: list[tuple[str, ...]]  # for each word, the kinds and roles that fit it
    period: Period | None
    action: str  # WRITTEN, RECEIVED or nothing
    numbers: tuple[str, ...]  # as typed
    date: tuple[str, ...]  # the period as a file's name would have it

    @property
    def is_everyday(self) -> bool:
        """Whether it only describes a file, by its kind, its time or what was done to it."""
        return bool(self.kinds or self.period or self.action) and not self.names_something

    @property
    def names_something(self) -> bool:
        return any(term.telling for term in self.wanted)


class _Phrase(NamedTuple):
    start: int
    end: int
    sort: str  # filler, kind, time, number, WRITTEN or RECEIVED
    meaning: str = ""


def read(typed: Sequence[str], now: float, zone: tzinfo | None) -> Wording:
    text = _POSITION.sub(" ", terms.composed(" ".join(typed)))
    if not text.isascii():
        text = hanzi.simplified(text)
    dated = periods.first_in(text, datetime.fromtimestamp(now, zone).date(), zone)
    phrases = list(_phrases(text))
    period = next((periods.named(p.meaning, now, zone) for p in phrases if p.sort == "time"), None)
    if dated:
        period = dated.period
        phrases.append(_Phrase(dated.start, dated.end, "filler"))
    sorts = [""] * len(text)
    for phrase in phrases:
        sorts[phrase.start : phrase.end] = [phrase.sort] * (phrase.end - phrase.start)
    wanted: dict[str, Wanted] = {}
    for term in _wanted(text, sorts, phrases):
        known = wanted.setdefault(term.token, term)
        wanted[term.token] = max(known, term, key=lambda w: (w.telling, w.share))
    numbers = (found[0] for found in re.finditer(r"\d+", text) if not sorts[found.start()])
    return Wording(
        list(wanted.values()),
        list(dict.fromkeys(tuple(p.meaning.split()) for p in phrases if p.sort == "kind")),
        period,
        next((p.sort for p in reversed(phrases) if p.sort in (WRITTEN, RECEIVED)), ""),
        tuple(dict.fromkeys(numbers)),
        periods.as_numbers(period, zone) if period else (),
    )


def _wanted(text: str, sorts: list[str], phrases: list[_Phrase]) -> Iterator[Wanted]:
    names = list(_FILE_NAME.finditer(text))
    extensions = {name.start(1) for name in names}
    for name in names:
        yield Wanted(tokens.whole_name(name[0]), 1, True, name[0])
    for phrase in phrases:
        if phrase.sort == "number":
            yield Wanted(phrase.meaning, 1, False, "")
    for term in terms.terms(text):
        around = set(sorts[term.start : term.end])
        if around == {"filler"} or _PARTICLES & set(term.text):
            continue
        share = _CHARACTER if _is_character(term) else 1
        if not around & {"", "kind"}:
            share *= _ASIDE
        # A pair that reaches out of an everyday word may be a word itself: 发票, 个人, 报表.
        telling = "" in around and not _is_slight(term) and term.start not in extensions
        yield Wanted(term.text, share, telling, text[term.start : term.end])


def _is_character(term: Term) -> bool:
    return len(term.text) == 1 and not term.text.isdigit()


def _is_slight(term: Term) -> bool:
    """One character, or a number that could be a day, a month or a year."""
    return len(term.text) < (5 if term.text.isdigit() else 2)


def _phrases(text: str) -> Iterator[_Phrase]:
    """The everyday words, the longest first wherever two start together."""
    table, pieces = _table(), list(_PIECE.finditer(text))
    keys = [terms.stem(piece[0]) for piece in pieces]
    at = 0
    while at < len(pieces):
        for size in range(min(_LONGEST_PHRASE, len(pieces) - at), 0, -1):
            if found := table.get(tuple(keys[at : at + size])):
                start, end = pieces[at].start(), pieces[at + size - 1].end()
                if len(text[start:end].replace(" ", "")) == sum(
                    len(p[0]) for p in pieces[at : at + size]
                ):
                    yield _Phrase(start, end, *found)
                    break
        at += size


@cache
def _table() -> dict[tuple[str, ...], tuple[str, str]]:
    entries = [(word, "filler", "") for word in everyday.FILLER.split()]
    entries += [(word, "number", str(n)) for n, word in enumerate(everyday.ORDINALS.split(), 1)]
    entries += [
        (w, "kind", kinds) for words, kinds in everyday.KINDS.items() for w in words.split()
    ]
    entries += [(w, action, "") for words, action in everyday.WRITES.items() for w in words.split()]
    entries += [(w, "time", w.replace("_", " ")) for words in everyday.TIMES for w in words.split()]
    return {
        tuple(map(terms.stem, word.split("_")) if word.isascii() else word): (sort, meaning)
        for word, sort, meaning in entries
    }
