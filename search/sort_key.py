"""The key by which results are sorted, and the SQL that computes it."""

from collections.abc import Sequence
from typing import NamedTuple

# How well a row that holds every word matches, best first.
EXACT_NAME, IN_NAME, IN_PATH = range(3)
AS_TYPED, WORD_IN_NAME = -1, 0.5
TIERS = (AS_TYPED, EXACT_NAME, WORD_IN_NAME, IN_NAME, IN_PATH)
# Among the other rows, so much more score is a clear lead, and less is a tie.
LEAD = 1.0


class Rank(NamedTuple):
    """A row's sort key. Smaller is better in each field, and earlier fields weigh more."""

    dead: int
    missing_words: int  # 0 if it holds every word as typed, else 1
    tier: float  # one of TIERS, or else its negated score with the head start for heat
    unpinned: int
    elsewhere: int  # not touched in the asking chat
    cold: float
    age: int  # the negated id: of two equal rows, the one indexed later comes first

    @property
    def id(self) -> int:
        return -self.age

    @property
    def if_alive(self) -> tuple[float, ...]:
        """The key with being alive left aside."""
        _, *rest = self
        return tuple(rest)


class Shape(NamedTuple):
    """What a word of a query looks like, which decides how it is compared."""

    is_letters: bool  # so it can be a whole word of a name, or part of one
    minds_case: bool  # it has a capital or an extension; reads ``:typed0``…
    is_glob: bool  # reads ``:glob0``…
    has_folder: bool
    numbers: tuple[str, ...]  # which a name can have whole, or as part of a longer one


def last_name(word: str) -> str:
    """The part of a word that a name can equal: models.py in auth/models.py."""
    return word.rstrip("/").rpartition("/")[2] or word


def rank_sql(shapes: Sequence[Shape], private: bool) -> dict[str, str]:
    """SQL for each field of Rank, in their order, for words of those shapes.

    It reads the row ``p``, the asking chat's touch ``t``, the folded words ``:word0``…, their
    last names ``:name0``… and all of them as ``:phrase``. Notes, pins and links count only if the
    viewer may see them.
    """
    tests = [_tests(n, shape, private) for n, shape in enumerate(shapes)]

    def either(field: str) -> str:
        return " OR ".join(getattr(test, field) for test in tests) or "0"

    # A name made of all the words is as good as one that is a word, with the rest in folders.
    all_whole = " AND ".join(test.whole for test in tests) if tests[1:] else "0"
    is_phrase = ":phrase IN (p.folded_name, p.folded_stem)" if tests[1:] else "0"
    return {
        "dead": "(NOT p.alive)",
        "missing_words": f"(NOT ({' AND '.join(test.found for test in tests) or 1}))",
        "tier": f"CASE WHEN {either('as_typed')} OR {is_phrase} THEN {AS_TYPED}"
        f" WHEN {either('exact')} OR {all_whole} THEN {EXACT_NAME}"
        f" WHEN {either('whole')} THEN {WORD_IN_NAME}"
        f" WHEN {either('named')} THEN {IN_NAME} ELSE {IN_PATH} END",
        "unpinned": "(NOT p.pinned)" if private else "1",
        "elsewhere": "(t.scope IS NULL)",
        "cold": "-coalesce(t.heat, p.heat)",
        "age": "-p.id",
    }


class _Tests(NamedTuple):
    found: str
    named: str
    whole: str
    exact: str
    as_typed: str


def _tests(n: int, shape: Shape, private: bool) -> _Tests:
    word, name = f":word{n}", f":name{n}"
    note = f"instr(p.folded_note, {word})" if private else "0"
    link = f"instr(p.folded_spellings, {word})" if private else "0"
    sent = f"instr(p.folded_sent_as, {word})" + ("" if private else " AND t.last_received")
    glob = f"('/' || p.folded_path) GLOB :glob{n}" if shape.is_glob else "0"
    if shape.is_glob and not shape.has_folder:
        glob = f"p.folded_name GLOB :glob{n}"
    in_path = f"instr(p.folded_path, {word})"
    named = f"(instr(p.folded_name, {name}) AND {in_path} OR {note} OR {sent})"
    whole = named
    if shape.is_letters:
        whole = f"(instr(p.name_words, ' ' || {word} || ' ') OR {note})"
    elif shape.numbers:
        has_numbers = " AND ".join(f"instr(p.name_words, ' {n} ')" for n in shape.numbers)
        whole = f"({named} AND ({has_numbers} OR {note} OR {sent}))"
    is_sent = f"p.folded_sent_as = {word}" + ("" if private else " AND t.last_received")
    exact = f"({name} IN (p.folded_name, p.folded_stem) AND {in_path} OR {is_sent} OR {glob})"
    # a.yaml is the name of a.yaml rather than of a.yaml.bak.
    own = f"({name} = p.folded_name OR {name} = p.folded_stem AND NOT instr({name}, '.'))"
    as_typed = f"({own} AND {in_path} AND instr(substr(p.path, -length(p.folded_name)), :typed{n}))"
    found = f"({in_path} OR {note} OR {sent} OR {link} OR {glob})"
    return _Tests(found, named, whole, exact, as_typed if shape.minds_case else "0")
