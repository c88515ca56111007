"""Step 1: find the best few rows that hold every word as typed, without ranking them all.

Rows fall into levels, by whether they are alive and then by tier. The levels are searched best
first until the page is full. A level with few rows is fetched through an index and sorted. One
with many is found sooner by walking the rows from the hottest down. Not knowing which it is, we
try both on a small budget, and only then list the level's ids in full.
"""

import itertools
import re
from collections.abc import Sequence

from ..store import index_tokens, search_index
from ..store.visible_rows import BY_ID, PINS, id_in
from ..support.file_types import LITTER, is_litter
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.language.numerals import digits_of
from ..support.records import Record
from . import sort_key
from .filtered_index import CHAT_ROWS, FilteredIndex
from .sort_key import Rank, Shape

_FEW = 192  # rows, which are as quickly read as searched for
_STEPS_A_ROW = 4  # of a walk by heat, in the time that sorting takes for one row
_MOST_PROBED = 4  # words; more cost the index more than they save in checking
_NUMERALS = "0123456789零一二三四五六七八九十百千"
_MOST_NUMBERS = 8  # of one word, that are compared whole


class ExactMatches:
    """Finds the best ``limit`` living rows, and then dead ones. Use it once."""

    def __init__(self, index: FilteredIndex, typed: Sequence[str], limit: int) -> None:
        self._index, self._rows, self._limit = index, index.rows, limit
        as_typed = {fold(word): word for word in typed if fold(word)}
        self._words = list(as_typed)
        self._shapes = [_shape(word) for word in as_typed.values()]
        self._rows.values["phrase"] = self._phrase = " ".join(map(fold, typed))
        for n, word in enumerate(self._words):
            self._rows.values |= {
                f"word{n}": word,
                f"name{n}": sort_key.last_name(word),
                f"typed{n}": sort_key.last_name(as_typed[word].replace("\\", "/")),
                f"glob{n}": as_glob(word),
            }
        self._sql = sort_key.rank_sql(self._shapes, self._rows.viewer.sees_all)
        self._key = ", ".join(f"{self._sql[field]} AS {field}" for field in Rank._fields)
        self._holds = f"NOT {self._sql['missing_words']}"
        if self._words and not any(is_litter(f"/{word}") for word in self._words):
            self._holds += f" AND (p.kind != '{LITTER}' OR NOT {self._sql['unpinned']})"
        self._found: set[Rank] = set()
        self._sorted: set[int] = set()

    def ranks(self) -> list[Rank]:
        """At least ``limit`` rows in order, with the best dead one if it beats the living."""
        if self._rows.viewer.sees_all and self._index.has_pins:
            # Pins jump the order of heat, and their notes are not in the index.
            self._sort("pinned", PINS)
        pieces = [piece for word in self._words for piece in fixed_parts(word)]
        pieces = sorted(pieces, key=len)[-_MOST_PROBED:]
        words = search_index.all_of(map(search_index.in_path, pieces)) if pieces else ""
        # Usually so few rows have these words that there is no need to go tier by tier.
        if not self._sort_if_few(self._index.probe(words)):
            self._search_tiers(words, dead=False, need=self._limit)
            if self._index.has_dead:
                living = sum(not rank.dead for rank in self._found)
                self._search_tiers(words, dead=True, need=max(1, self._limit - living))
        return sorted(self._found)

    def _search_tiers(self, words: str, dead: bool, need: int) -> None:
        living = [rank.tier for rank in self._found if not rank.dead]
        for tier in self._tiers():
            if dead and len(living) >= self._limit and tier >= min(living):
                return
            ahead = sum(rank.dead == dead and rank.tier < tier for rank in self._found)
            if ahead >= need:
                return
            self._search_level(self._probe(tier, words), dead, tier, need - ahead)

    def _tiers(self) -> list[float]:
        """The tiers that a row can be in, given these words."""
        possible: dict[float, bool] = {
            sort_key.AS_TYPED: " " in self._phrase or any(it.minds_case for it in self._shapes),
            sort_key.IN_NAME: any(shape.is_letters or shape.numbers for shape in self._shapes),
            sort_key.IN_PATH: True,
        }
        return [tier for tier in sort_key.TIERS if possible.get(tier, bool(self._words))]

    def _probe(self, tier: float, words: str) -> str:
        index = self._index
        globs = [word for word in self._words if is_glob(word)]
        if globs and tier > sort_key.EXACT_NAME:  # no glob matched, so the signs are real
            return index.probe(words, *map(search_index.in_path, globs))
        if tier == sort_key.IN_PATH or any("/" in glob for glob in globs):
            return index.probe(words)
        names = [sort_key.last_name(word) for word in self._words]
        is_term = self._shapes[0].is_letters and names == [terms.stem(names[0])]
        if tier == sort_key.WORD_IN_NAME and is_term:
            return index.probe_terms(index_tokens.IN_NAME + names[0])
        options = list(
            map(
                search_index.is_name if tier <= sort_key.EXACT_NAME else search_index.in_name, names
            )
        )
        options += [
            search_index.all_of(map(search_index.in_name, fixed_parts(f"/{glob}/")))
            for glob in globs
        ]
        if tier == sort_key.AS_TYPED and names[1:]:
            options.append(search_index.is_name(self._phrase))
        if tier == sort_key.EXACT_NAME and names[1:]:
            options.append(search_index.all_of(map(search_index.in_name, names)))
        # A word in the name is in the path too, and the path's lists are far longer.
        implied = names == self._words[:1]
        return index.probe("" if implied else words, search_index.any_of(options))

    def _search_level(self, probe: str, dead: bool, tier: float, need: int) -> None:
        level = f"p.alive = {not dead:d} AND {self._holds} AND {self._sql['tier']} = {tier}"
        if self._sort_if_few(probe) or self._walk(level, dead, need):
            return
        ids = self._index.covering(probe) - self._sorted
        gone = self._index.dead_among(ids)
        ids = gone if dead else ids - gone
        # Walk on, but no further than it would cost to sort them all.
        steps = _STEPS_A_ROW * len(ids) if len(ids) > _FEW else 0
        walk = itertools.islice(self._index.hottest_first(alive=not dead), steps)
        in_order = filter(ids.__contains__, walk)
        size = 4 * need
        while need > 0 and (chunk := list(itertools.islice(in_order, size))):
            need -= self._take(f"{id_in(chunk)} AND {level}", "", BY_ID)
            size *= 2
        if need > 0:
            self._sort_ids(ids)

    def _sort_if_few(self, probe: str) -> bool:
        ids = self._index.within(probe, _FEW)
        if ids is not None:
            self._sort_ids(ids - self._sorted)
        return ids is not None

    def _sort_ids(self, ids: set[int]) -> None:
        if ids:
            self._sort(id_in(ids), BY_ID)
            self._sorted |= ids

    def _sort(self, where: str, source: str) -> None:
        order = f"ORDER BY {', '.join(Rank._fields)} LIMIT {self._limit}"
        found = self._take(f"{where} AND {self._holds}", order, source)
        # Beyond a full page, a dead row matters only if it could match better than the first.
        could_be_beaten = found == self._limit and min(self._found).tier > self._tiers()[0]
        if could_be_beaten and self._index.has_dead:
            self._take(f"{where} AND NOT p.alive AND {self._holds}", order, source)

    def _walk(self, level: str, dead: bool, need: int) -> bool:
        """Try to fill the page from one level, reading only a few rows."""

        def take(by_heat: str, where: str, most: int) -> int:
            # CROSS JOIN keeps the walk as the outer loop, so rows come out in its order.
            source = f"({by_heat} LIMIT {_FEW}) walk CROSS JOIN paths p ON p.id = walk.id"
            return self._take(where, f"LIMIT {most}", source)

        need -= take(f"{CHAT_ROWS} ORDER BY heat DESC, path_id DESC", level, need)
        if need and not self._rows.in_chat and not self._chat_exceeds(_FEW):
            others = f"SELECT id FROM paths WHERE alive = {not dead:d} ORDER BY heat DESC, id DESC"
            need -= take(others, f"{level} AND t.scope IS NULL", need)
        return not need

    def _take(self, where: str, tail: str, source: str) -> int:
        ranks = [Rank(*row) for row in self._rows.select(self._key, where, tail, source)]
        self._found.update(ranks)
        return len(ranks)

    def _chat_exceeds(self, rows: int) -> bool:
        beyond = self._rows.db.execute(f"{CHAT_ROWS} LIMIT 1 OFFSET {rows}", self._rows.values)
        return beyond.fetchone() is not None


def _shape(typed: str) -> Shape:
    word = fold(typed)
    numbers = re.findall("[0-9]+", sort_key.last_name(word))
    return Shape(
        is_letters=word.isascii() and word.isalpha(),
        minds_case=not is_glob(word) and (typed.replace("\\", "/") != word or "." in word),
        is_glob=is_glob(word),
        has_folder="/" in word,
        numbers=tuple(map(digits_of, numbers[:_MOST_NUMBERS])),
    )


def is_numbered(word: str) -> bool:
    """Whether a word starts or ends in a number, which a name may go on with."""
    return word[0] in _NUMERALS or word[-1] in _NUMERALS


def splits_a_number(record: Record, words: Sequence[str]) -> bool:
    """Whether a row holds a word only as 17 holds 7, or as 十一月 holds 一月."""
    text = fold("/".join((record.path, record.note, record.sent_as, *record.spellings)))
    for word in words:
        before = _NUMERALS if word[0] in _NUMERALS else ""
        after = _NUMERALS if word[-1] in _NUMERALS else ""
        pieces = itertools.pairwise(text.split(word))
        splits = [left[-1:] in set(before) or right[:1] in set(after) for left, right in pieces]
        if splits and all(splits):
            has = {term.text for term in terms.terms(text)}  # 007 is 7, and 20261012 has 2026
            if not has.issuperset(number.digits for number in terms.numbers(word)):
                return True
    return False


def is_glob(word: str) -> bool:
    """Whether a folded word has a wildcard. A question mark that ends it only asks."""
    return re.search(r"\*|\?[^?]|[._-]\?", word) is not None


def as_glob(word: str) -> str:
    """SQLite's pattern for a name or, if the word has a folder, for the end of a path."""
    return ("*/" if "/" in word else "") + word.lstrip("/").replace("[", "[[]")


def fixed_parts(word: str) -> list[str]:
    """What a path that matches ``word`` must hold."""
    return list(filter(None, re.split("[*?]", word))) if is_glob(word) else [word]
