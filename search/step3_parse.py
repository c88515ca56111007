"""Step 3: work out what a request asks for: terms, kinds of file, a time, an action, a version."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from typing import NamedTuple

from ..support.language import hanzi, terms
from ..support.language.mangled_names import readable
from ..support.records import WRITTEN
from .step2_tokenise import (
    ACTION,
    EARLIER,
    FILLER,
    HINT,
    KIND,
    LIGHT,
    ORDER,
    SIZE,
    TIME,
    Word,
    tokenise,
)
from .step3_query_expansion import QueryExpansion, QueryTerm, Span, between, span_of
from .vocabulary import everyday_words, size_phrases, time_phrases
from .vocabulary.glossary import Glossary
from .vocabulary.periods import Mention, Period
from .vocabulary.size_phrases import SizeMention
from .vocabulary.word_keys import Piece, pieces_of

# What a pasted error adds to a name: cart.py:118, cart.py(118,5) or "cart.py", line 118.
_POSITION = re.compile(r"(?<=[A-Za-z])(:\d+)+\b|(?<=[A-Za-z])\(\d+(,\d+)?\)|\bline \d+|第 ?\d+ ?行")
# 你给我排的 and "you tidied" tell of a write whatever the verb is, unless it is one of looking.
_YOU_DID = re.compile(
    r"你(?:[帮给替]我?)?[^\s,找发看翻查读用那这的]{1,10}[的过]|\byou (?!used|opened)[a-z]+ed\b"
)
# What is said to be a folder: by a slash, or as in 建筑大赛那边 and "in the otter folder".
_PLACE = re.compile(
    r"(?<!\S)\S*[/\\]"
    r"|[^\s,的]{1,12}(?=(?:文件夹|目录)[里下中]|那边|里[面的放那有])"
    r"|(?<=in the )\S+(?= folder)"
)
# What a word weighs by its sort, where a telling one is 1. Two characters make a word.
_WEIGHTS = {FILLER: 0.2, EARLIER: 0.2} | dict.fromkeys((TIME, ACTION, ORDER, LIGHT, KIND), 0.6)
_MAIN_KIND, _CHARACTER = 0.25, 0.5
_JUST_NOW = re.compile(f"(?i)({'|'.join(everyday_words.JUST_NOW.split()).replace('_', ' ')})$")
_JUST_NOW_SECONDS = 15 * 60
_OPPOSITE = {"newest": "oldest", "largest": "smallest", "smallest": "largest"}
# A name with wildcards in a sentence: from its first letter to the end of its extension.
_IN_GLOB = r"[^\x00- ,]"
_GLOB = re.compile(
    rf"{_IN_GLOB}*[*?]{_IN_GLOB}*?\.[A-Za-z0-9*]+|{_IN_GLOB}+\.[A-Za-z]*[*?]+[A-Za-z0-9]+"
)


class ParsedRequest(NamedTuple):
    terms: list[QueryTerm]
    kinds: list[tuple[str, ...]]  # the kinds and roles that fit each word; first the file's own
    time: Mention | None
    size: SizeMention | None
    glob: Span  # a name with wildcards
    action: str  # WRITTEN, RECEIVED, SENT or nothing
    numbers: tuple[str, ...]  # as typed
    order: str  # a meaning of everyday_words.ORDERS, or nothing
    text: str
    words: tuple[Word, ...]
    weights: tuple[float, ...]  # of each character of the text
    places: Span  # the words that name a folder
    glossary: Glossary
    when: Span  # the words that name the time
    just_now: Period | None  # the end of that time, if that is what was said
    now: float
    zone: tzinfo | None

    @property
    def period(self) -> Period | None:
        return self.time.period if self.time else None

    @property
    def times_the_action(self) -> bool:
        """Whether the time tells when it was done, as in 昨天改的, and not what it is about."""
        return bool(self.action and self.period and self.period.is_within_weeks)

    @property
    def is_everyday(self) -> bool:
        """Whether the request only describes a file: its kind, time or size, or what was done."""
        return (
            bool(self.kinds or self.time or self.size or self.action) and not self.names_something
        )

    @property
    def names_something(self) -> bool:
        return any(term.telling for term in self.terms)

    @property
    def only_points(self) -> bool:
        """Whether the request says no more than 上次那个 or "the latest"."""
        says_more = self.names_something or self.is_everyday or self.numbers
        return bool(self.span(EARLIER) or self.order) and not says_more

    def emphasis(self, *sorts: str) -> float:
        """The weight of such words: less than 1 if they are only in a long message's small talk."""
        return max((word.emphasis for word in self.words if word.sort in sorts), default=1)

    def span(self, sort: str, meaning: str | None = None) -> Span:
        """Where the words of that sort stand, negated ones aside."""
        words = (w for w in self.words if w.sort == sort and meaning in (None, w.meaning))
        return span_of(word for word in words if not word.is_negated)


def parse(
    typed: Sequence[str], now: float, zone: tzinfo | None, glossary: Glossary | None = None
) -> ParsedRequest:
    glossary = glossary or Glossary()
    as_typed = terms.composed(readable(" ".join(typed)))
    if re.search(r"\.[A-Za-z]", as_typed):  # without a file's name, "line 2" is a railway
        as_typed = _POSITION.sub(" ", as_typed)
    text = hanzi.simplified(as_typed)
    pieces = pieces_of(text)
    times = {time.start: time for time in time_phrases.mentions(text, now, zone)}
    sizes = {size.start: size for size in size_phrases.mentions(text)}
    phrases = [Word(at, it.end, TIME, is_literal=not it.is_range) for at, it in times.items()]
    phrases += [Word(at, size.end, SIZE, is_literal=False) for at, size in sizes.items()]
    words = tokenise(text, pieces, phrases, glossary)
    # The later of two words of a sort corrects the earlier, unless it is small talk.
    said = sorted((w for w in words if not w.is_negated), key=lambda word: word.emphasis)
    last = {word.sort: word for word in said}
    time = times[last[TIME].start] if TIME in last else None
    is_just_now = time and _JUST_NOW.match(text, time.start, time.end)
    action = WRITTEN if _YOU_DID.search(text) else ""
    if ACTION in last:
        action = last[ACTION].meaning
    kinds = _kinds(text, said)
    return ParsedRequest(
        list(QueryExpansion(text, pieces, words, glossary).all()),
        list(dict.fromkeys(tuple(word.meaning.split()) for word in kinds)),
        time,
        sizes[last[SIZE].start] if SIZE in last else None,
        _glob(text, words),
        action,
        tuple(n for w in words if w.is_telling for n in re.findall(r"\d+", text[w.start : w.end])),
        _order(words),
        as_typed,
        tuple(words),
        _weights(text, pieces, words, kinds[:1]),
        sum(between(*place.span()) for place in _PLACE.finditer(text)),
        glossary,
        span_of(w for w in said if time and w.sort == TIME and times[w.start].exact == time.exact),
        Period(now - _JUST_NOW_SECONDS) if is_just_now else None,
        now,
        zone,
    )


def _glob(text: str, words: Sequence[Word]) -> Span:
    found = _GLOB.search(text) if "*" in text or "?" in text else None
    if found is None:
        return 0
    start = found.start()
    for word in words:  # the 把 of 把照片_??.jpg发我
        is_filler = word.sort in (FILLER, EARLIER) and text[word.start] != "第"
        if word.start == start and is_filler and not text[start].isascii():
            start = word.end
    return between(start, found.end())


def _kinds(text: str, said: Sequence[Word]) -> list[Word]:
    """The words for kinds, the file's own first: 音频 in 视频里的音频, or "audio of the video"."""
    kinds = [word for word in said if word.sort in (KIND, HINT)]
    starts = {word.start for word in kinds}

    def precedence(word: Word) -> tuple[float, ...]:
        if text.isascii():
            return word.emphasis, word.sort == KIND, word.end + 1 not in starts, -word.start
        return word.emphasis, word.sort == KIND, word.start

    return sorted(kinds, key=precedence, reverse=True)


def _order(words: Sequence[Word]) -> str:
    """The last order that is asked for; failing that, the opposite of one that is refused."""
    orders = sorted((w for w in words if w.sort == ORDER), key=lambda word: not word.is_negated)
    if not orders:
        return ""
    last = orders[-1]
    return _OPPOSITE.get(last.meaning, "newest") if last.is_negated else last.meaning


def _weights(
    text: str, pieces: Sequence[Piece], words: Sequence[Word], main_kind: Sequence[Word]
) -> tuple[float, ...]:
    weights = [0.0] * len(text)
    for piece in pieces:
        size = piece.end - piece.start
        is_slight = piece.is_character or (size == 1 and not piece.key.isdigit())
        weights[piece.start : piece.end] = [_CHARACTER if is_slight else 1 / size] * size
    said = set()
    for word in sorted(words, key=lambda word: -word.emphasis):
        weight = 1 if word.is_negated else _WEIGHTS.get(word.sort, 1)
        if word.sort == KIND and word in main_kind:
            weight = _MAIN_KIND  # fitting the kind has a weight of its own
        typed = text[word.start : word.end].lower()
        if (typed, word.is_negated) in said:
            weight = 0  # a word that is said again is no more evidence
        elif len(typed) > 1 and typed.isalpha():  # unlike the 洋 of 洋洋, or the 11 of 11月11日
            said.add((typed, word.is_negated))
        for at in range(word.start, word.end):
            weights[at] *= weight * word.emphasis
    return tuple(weights)
