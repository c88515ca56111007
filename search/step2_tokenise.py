"""Step 2: cut a request into words, and tag each as telling or as an everyday sort."""

import bisect
import itertools
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ..support.language import numerals
from ..support.records import RECEIVED, SENT
from .vocabulary import everyday_words
from .vocabulary.glossary import Glossary
from .vocabulary.word_keys import Piece, key_of, pieces_of, stretches

# A telling word says which file is meant. The other sorts are the tables of everyday_words.py.
TELLING, FILLER, KIND, HINT, TIME = "telling", "filler", "kind", "hint", "time"
ACTION, EARLIER, ORDER, ORDINAL, LIGHT = "action", "earlier", "order", "ordinal", "light"
SIZE, NEGATION = "size", "negation"
_STAGES = frozenset(map(key_of, everyday_words.STAGES.split()))

# Letters are an everyday word only where they stand alone, unlike those of my_notes.txt.
_JOINED_BEFORE = re.compile(r"(?<=[A-Za-z0-9_./\\-])[A-Za-z]")
_JOINED_AFTER = re.compile(r"(?<=[A-Za-z])(?:[A-Za-z0-9_/\\-]|\.\w)", re.ASCII)
_CLAUSE_END = re.compile(r"[,;!?。、]|\. ")
_MINUS = re.compile(r"(?<=\s-)[^\W\d]")
# Of a sending in the past, unlike the 发给我 that asks for one. 转 alone also means to convert.
_TO = "(?:[我你您]们?|群里)"
_SENDING = re.compile(
    rf"(?:[给往在]{_TO}[发传转丢甩扔]送?|[发传转丢甩扔]送?过?[给到在]?{_TO}|[发传]送?|给{_TO})"
    "(?:过?来|出[来去])?(?=[过的])"
)
_SENDER = re.compile(r"(?<![给帮替跟])(我们|[你您我])$|(?:^|[\s,把找下]|那个)$")
_SENDERS = {"你": SENT, "您": SENT, "我": RECEIVED, "我们": RECEIVED}
# What a cut costs for each word. The fewest words win, and of equally few the everyday ones.
_EVERYDAY, _KNOWN, _UNKNOWN = 1.0, 1.01, 1.3
_LONG_MESSAGE, _SMALL_TALK = 24, 0.4  # pieces; of a word's weight


class Word(NamedTuple):
    start: int
    end: int
    sort: str = TELLING
    meaning: str = ""  # what its table in everyday_words.py says
    is_known: bool = False  # to a table or the glossary
    is_negated: bool = False
    emphasis: float = 1
    is_literal: bool = True  # a name may have its characters; not so the 11月 of 11月之前

    @property
    def is_telling(self) -> bool:
        return self.sort in (TELLING, HINT) and not self.is_negated


def tokenise(
    text: str, pieces: Sequence[Piece], phrases: Sequence[Word], glossary: Glossary
) -> list[Word]:
    """The words of a request in order, given its times and sizes. They hold every piece."""
    words = _joined(text, _cheapest_cut(text, pieces, phrases, glossary))
    words = _with_sendings(text, words)
    words = [part for word in words for part in _refined(text, word, glossary)]
    words = _without_reason(text, words)
    ends = [end.start() for end in _CLAUSE_END.finditer(text)]
    by_clause = itertools.groupby(words, lambda word: bisect.bisect(ends, word.start))
    clauses = [_with_negations(text, list(clause)) for _, clause in by_clause]
    if len(pieces) >= _LONG_MESSAGE:
        clauses = _with_emphasis(text, clauses)
    return [word for clause in clauses for word in clause]


def _cheapest_cut(
    text: str, pieces: Sequence[Piece], phrases: Sequence[Word], glossary: Glossary
) -> list[Word]:
    starts = [piece.start for piece in pieces]
    inside = {at for piece in pieces for at in range(piece.start + 1, piece.end)}
    whole = (phrase for phrase in phrases if inside.isdisjoint((phrase.start, phrase.end)))
    # A sign may stand before a phrase's first piece, as in >50M.
    phrase_at = {bisect.bisect_left(starts, phrase.start): phrase for phrase in whole}
    # By its first piece, the best cut of the rest: its cost, its first word, and the next piece.
    best = {len(pieces): (0.0, Word(0, 0), 0)}
    for first in reversed(range(len(pieces))):
        start = pieces[first].start
        options = [(_UNKNOWN, Word(start, pieces[first].end), first + 1)]
        for last, key in stretches(text, pieces, first):
            end = pieces[last].end
            if (
                key in _table()
                and _stands_alone(text, start, end)
                and not _is_own_word(key, glossary)
            ):
                options.append((_EVERYDAY, _everyday(text, start, end, key), last + 1))
            elif key in glossary:
                options.append((_KNOWN, Word(start, end, is_known=True), last + 1))
        if phrase := phrase_at.get(first):
            options.insert(0, (_EVERYDAY, phrase, bisect.bisect_left(starts, phrase.end)))
        totals = ((cost + best[after][0], word, after) for cost, word, after in options)
        best[first] = min(totals, key=lambda total: (round(total[0], 3), -total[2]))
    words, at = [], 0
    while at < len(pieces):
        _, word, at = best[at]
        words.append(word)
    return words


def _everyday(text: str, start: int, end: int, key: str) -> Word:
    sort, meaning = _table()[key]
    typed = text[start:end]
    if sort == FILLER and typed[1:] and typed.isupper() and text != text.upper():
        return Word(start, end)  # the IT of "IT budget"
    is_literal = meaning not in everyday_words.STEPS_BACK
    return Word(start, end, sort, meaning, is_known=True, is_literal=is_literal)


def _with_sendings(text: str, words: list[Word]) -> list[Word]:
    """Tag who sent the file: 你昨天发我的 is the agent, and 我昨天发你的 the person."""
    for verb in _SENDING.finditer(text):
        start = verb.start()
        for word in reversed(words):
            if word.end == start and word.sort in (TIME, EARLIER, ORDER):
                start = word.start
        sender = _SENDER.search(text[:start])
        if sender and sender[1]:
            action = _SENDERS[sender[1]]
        elif sender and re.fullmatch("[发传].*我们?|给我们?[发传]", verb[0]):
            action = SENT  # the "you" goes without saying
        else:
            continue
        if verb.end() in (word.end for word in words):
            # The cut may have taken the sender into the verb, as in 我发.
            inside = [w for w in words if verb.start() < w.end <= verb.end()]
            said = Word(inside[0].start, verb.end(), ACTION, action, is_known=True)
            words = sorted({*words, said}.difference({*inside} - {said}))
    return words


def _without_reason(text: str, words: list[Word]) -> list[Word]:
    """Make filler of a closing clause that tells why the file is wanted, such as 客人要."""
    reason = None if text.isascii() else re.search(everyday_words.REASON, text)
    if reason is None or not any(w.is_telling and w.end <= reason.start() for w in words):
        return words
    if any(w.start < reason.start("verb") < w.end and w.is_telling for w in words):
        return words  # 摘要 is no reason
    return [w if w.start < reason.start() else Word(w.start, w.end, FILLER) for w in words]


def _is_own_word(key: str, glossary: Glossary) -> bool:
    """Whether a filler word has been given a meaning in the operator's own words."""
    return _table()[key][0] == FILLER and glossary.is_own(key)


def _stands_alone(text: str, start: int, end: int) -> bool:
    if end - start == 1 and text[start].isascii():  # the A of 维生素A or "plan A" is no article
        is_capital = text[start].isupper() and text[start] != "I" and start > 0
        if is_capital or not text[max(start - 1, 0) : end + 1].isascii():
            return False
    return not (_JOINED_BEFORE.match(text, start) or _JOINED_AFTER.match(text, end))


def _joined(text: str, words: list[Word]) -> list[Word]:
    """Join the loose pieces that touch into one unknown word, such as 王小明 or v1.2."""
    joined = words[:1]
    for word in words[1:]:
        last = joined[-1]
        seam = text[last.end - 1 : word.start + 1]
        touches = len(seam) == 2 and seam[0].isascii() == seam[1].isascii()
        if _is_loose(last) and _is_loose(word) and (touches or re.fullmatch(r"\d\.\d", seam)):
            joined[-1] = Word(last.start, word.end)
        else:
            joined.append(word)
    return joined


def _is_loose(word: Word) -> bool:
    return word.sort == TELLING and (not word.is_known or word.end - word.start == 1)


def _refined(text: str, word: Word, glossary: Glossary) -> list[Word]:
    """Tag a light verb, or split a kind off the end of a word, as in 课程表 or "passport photo"."""
    if word.sort != TELLING:
        return [word]
    typed = text[word.start : word.end]
    if typed in set(everyday_words.LIGHT):
        return [word._replace(sort=LIGHT)]
    for piece in pieces_of(typed)[1:] if word.is_known else ():
        rest, at = typed[: piece.start].strip(), word.start + piece.start
        sort, kinds = _table().get(key_of(typed[piece.start :]), ("", ""))
        if sort in (KIND, HINT) and _stands_alone(text, at, word.end):
            if rest[1:] and key_of(rest) in glossary:
                return [word._replace(end=word.start + len(rest)), Word(at, word.end, sort, kinds)]
            return [word._replace(sort=HINT, meaning=kinds)]
    return [word]


def _with_negations(text: str, clause: list[Word]) -> list[Word]:
    """Mark the negated words: after 不要 or a minus, or before a closing 不要了."""
    marked = [w._replace(is_negated=bool(_MINUS.match(text, w.start))) for w in clause]
    for at, word in enumerate(clause):
        if word.sort != NEGATION:
            continue
        typed = text[word.start : word.end]
        marked[at] = word._replace(sort=FILLER, meaning=NEGATION)
        target = _nearest(text, clause, range(at + 1, len(clause)))
        if target is None and typed in everyday_words.DISMISSALS.split():
            target = _nearest(text, clause, range(at - 1, -1, -1))
        if target is not None:
            marked[target] = marked[target]._replace(is_negated=True)
            if len(typed) == 1:  # 没签字 and 不锈钢 are what a name says, and must be found there
                marked[at] = word._replace(sort=TELLING)
    return marked


def _nearest(text: str, clause: list[Word], side: range) -> int | None:
    for at in side:
        word = clause[at]
        if text[word.start : word.end].lower() not in everyday_words.AROUND_NEGATION.split():
            return None if word.sort in (FILLER, NEGATION) else at
    return None


def _with_emphasis(text: str, clauses: list[list[Word]]) -> list[list[Word]]:
    pointers = set(everyday_words.POINTERS.split())
    asks = [any(text[w.start : w.end].lower() in pointers for w in clause) for clause in clauses]
    if not any(asks):
        return clauses
    return [
        clause if is_request else [word._replace(emphasis=_SMALL_TALK) for word in clause]
        for clause, is_request in zip(clauses, asks, strict=True)
    ]


def is_stage(text: str, word: Word) -> bool:
    """Whether a name would have the word if the file were that version, as it would 定稿."""
    return key_of(text[word.start : word.end].lower()) in _STAGES


@cache
def _table() -> dict[str, tuple[str, str]]:
    """Each everyday word's sort and meaning, by its key."""
    verbs = everyday_words.WRITING.split()
    we_write = " ".join(f"{who}_{verb}" for who in ("we", "you", "i") for verb in verbs)
    listed = {
        FILLER: {everyday_words.FILLER: ""},
        ORDINAL: {numerals.ORDINALS: ""},
        KIND: everyday_words.KINDS,
        HINT: everyday_words.HINTS,
        ACTION: {**everyday_words.WRITES, we_write: "written"},
        EARLIER: {everyday_words.EARLIER: ""},
        ORDER: everyday_words.ORDERS,
        NEGATION: {everyday_words.NEGATIONS: "", everyday_words.DISMISSALS: ""},
    }
    return {
        key_of(word): (sort, meaning)
        for sort, table in listed.items()
        for words, meaning in table.items()
        for word in words.split()
    }
