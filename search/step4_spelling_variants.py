"""What a word that no row has may stand for: a typo, pinyin, a short form, or a part of a word."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..store import index_tokens, search_index
from ..store.visible_rows import BY_ID, PINS
from ..support import paths
from ..support.language import hanzi, terms
from ..support.language.case_folding import fold
from .filtered_index import FilteredIndex
from .term_lookup import Holders, TermLookup
from .vocabulary.glossary import Form, Glossary

_LENGTHS = range(5, 65)
_NUMBER = re.compile("[0-9〇零一二三四五六七八九十]+")
_MOST_SPELLINGS = 3
_MOST_STRETCHES = 5
# Rows read for each stretch. Any one row that holds the right word will do.
_SAMPLE = 40

# How sure each reading is, where the word itself would be 1.
_SPELLED_OUT, _SHORTENED, _CORRECTED, _INITIALS = 1, 0.75, 0.75, 0.75
_INSIDE = 0.6
_MOST_WORDS, _MOST_CORRECTIONS, _MOST_READINGS = 16, 2, 4
_SHORTEST_PART, _LONGEST_SYLLABLE, _LONGEST_WORD = 3, 6, 40
_MOST_LEFT_OUT = 3  # characters between the two of a short form
_MOST_CHECKED = 500


def is_correctable(word: str) -> bool:
    return len(word) in _LENGTHS


def corrections(index: FilteredIndex, word: str) -> list[str]:
    """The likeliest spellings one edit from ``word``, among the rows this viewer may see."""
    if not is_correctable(word):
        return []
    rows = index.rows
    texts: list[str] = []
    if rows.viewer.sees_all:
        pins = rows.select("p.folded_note", "pinned", source=PINS)
        texts += [note for (note,) in pins]

    def sample(stretch: range, where: str) -> list[str]:
        # One edit spoils two neighbouring characters at most, and leaves both sides intact.
        sides = filter(None, (word[: stretch[0]], word[stretch[-1] + 2 :]))
        source = f"({index.probe(*map(search_index.in_path, sides))}) near"
        source += " CROSS JOIN paths p ON p.id = near.id"
        return [text for (text,) in rows.select("p.folded_path", where, f"LIMIT {_SAMPLE}", source)]

    # A glance at each stretch of the word mostly settles it. If not, look where there was more.
    slips = range(len(word) - 1)
    step = math.ceil(len(slips) / _MOST_STRETCHES)
    glances = {slips[at : at + step]: sample(slips[at : at + step], "1") for at in slips[::step]}
    texts += [text for glance in glances.values() for text in glance]
    whole, partial = _spellings(word, texts)
    # The ends first: they leave the longest side, which the index narrows best.
    for stretch in sorted(glances, key=lambda s: min(s[0], slips[-1] - s[-1])):
        if not whole and len(glances[stretch]) == _SAMPLE:
            globs = (rows.bind(_glob(edit)) for at in stretch for edit in _edits(word, at))
            texts += sample(stretch, f"({' OR '.join(f'p.folded_path GLOB {g}' for g in globs)})")
            whole, partial = _spellings(word, texts)
    counts = whole or partial
    spellings = [s for s in counts if not any(s != other and s in other for other in counts)]
    return sorted(spellings, key=lambda spelling: (-counts[spelling], spelling))[:_MOST_SPELLINGS]


def _edits(word: str, at: int) -> list[tuple[str, ...]]:
    """The edits within ``word[at : at + 2]``, as pieces with any one character between them."""
    edits: list[tuple[str, ...]] = [
        (word[:at] + word[at + 1] + word[at] + word[at + 2 :],),
        (word[: at + 1], word[at + 1 :]),
    ]
    for n in (at, at + 1) if at == len(word) - 2 else (at,):
        edits += [(word[:n] + word[n + 1 :],), (word[:n], word[n + 1 :])]
    return edits


def _glob(pieces: tuple[str, ...]) -> str:
    return "*" + "?".join(re.sub(r"[*?\[]", r"[\g<0>]", piece) for piece in pieces) + "*"


def _spellings(word: str, texts: list[str]) -> tuple[Counter[str], Counter[str]]:
    """How often each near spelling occurs as a whole word, and as part of a longer one."""
    joined = "\n".join(texts)
    whole: Counter[str] = Counter()
    partial: Counter[str] = Counter()
    for edit in {edit for at in range(len(word) - 1) for edit in _edits(word, at)}:
        if not all(piece in joined for piece in edit):
            continue
        for found in re.finditer(".".join(map(re.escape, edit)), joined):
            start, end = found.span()
            inside = joined[start - 1 : start].isalpha() or joined[end : end + 1].isalpha()
            if _NUMBER.findall(found[0]) != _NUMBER.findall(word):
                continue  # another month's sheet is another file
            # A slip at either end must not drag in the dot or slash next to the word.
            if all(found[0][n].isalnum() or found[0][n] in word for n in (0, -1)):
                (partial if inside else whole)[found[0]] += 1
    return whole, partial


class Spelling(NamedTuple):
    """The rows that have the word so spelled, and what they have of it: tokens, or mere text."""

    holders: Holders
    forms: tuple[Form, ...] = ()
    inside: tuple[str, ...] = ()


class Spellings:
    """Guesses at the unknown words of one search, of which it tries only so many."""

    def __init__(self, lookup: TermLookup, glossary: Glossary) -> None:
        self._glossary = glossary
        self._lookup, self._index = lookup, lookup.index
        self._words = self._corrections = 0

    def of(self, typed: str, is_real_word: bool = False) -> Spelling | None:
        """The likeliest spelling that some row has. A real word is no typo and no pinyin."""
        word = fold(typed)
        self._words += 1
        if not word.isalpha() or len(word) > _LONGEST_WORD or self._words > _MOST_WORDS:
            return None
        found = self._of_letters(word, is_real_word) if word.isascii() else self._of_pair(word)
        return next((spelling for spelling in found if spelling.holders), None)

    def _of_pair(self, pair: str) -> Iterator[Spelling]:
        if sounds := list(terms.sounds(pair)):
            yield self._any_of([(terms.stem(a + b),) for a, b in sounds], _SPELLED_OUT)
            yield self._shortened(pair)
            yield self._one_character_off(pair, [index_tokens.pinyin(*sound) for sound in sounds])

    def _of_letters(self, word: str, is_real_word: bool) -> Iterator[Spelling]:
        readings = [] if is_real_word else _syllables(word)
        yield self._any_of([*map(_spoken, readings)], _SPELLED_OUT)
        yield self._inside([word], _INSIDE)
        yield from self._run_together(word)
        if not is_real_word:
            yield self._any_of([*map(_abridged, _syllables(word, or_initials=True))], _INITIALS)
            yield self._corrected(word)
            yield self._translated(readings)

    def _translated(self, readings: list[list[str]]) -> Spelling:
        """Read pinyin through the glossary: lirun is profit, by way of 利润."""
        meant = (word for reading in readings for word in self._glossary.sounding(reading))
        forms = [form for word in meant for form in self._glossary.others(word)]
        return self._any_of(forms, _CORRECTED)

    def _one_character_off(self, pair: str, spoken: list[str]) -> Spelling:
        """Allow one wrong character of the same sound: 记要 for 纪要."""
        found = self._any_of([(token, char) for token in spoken for char in pair], _CORRECTED)
        return found._replace(forms=tuple((token,) for token in spoken))

    def _any_of(self, forms: list[Form], certainty: float) -> Spelling:
        found = self._lookup.any_of(filter(None, forms))
        return Spelling(Holders(found.by_name, found.by_folder, certainty), tuple(forms))

    def _shortened(self, pair: str) -> Spelling:
        """Find the long form of a pair, with its characters close together: 国奖, 国家奖学金."""
        both = sorted(self._lookup.all_of(pair).by_name)[-_MOST_CHECKED:]
        near = re.compile(f"{pair[0]}[^ -~]{{1,{_MOST_LEFT_OUT}}}?{pair[1]}")
        rows = self._index.rows.with_ids(both)
        texts = {row.id: f"{paths.name(row.path)}/{row.note}/{row.sent_as}" for row in rows}
        found = {id_: near.search(hanzi.simplified(text)) for id_, text in texts.items()}
        ids = [id_ for id_ in found if found[id_]]
        inside = tuple({texts[id_][slice(*m.span())] for id_, m in found.items() if m})
        return Spelling(Holders(ids, (), _SHORTENED), inside=inside)

    def _run_together(self, word: str) -> Iterator[Spelling]:
        """Split it in two words as in worldbackup, or in a word and pinyin as in aikecheng."""
        for cut in range(2, len(word) - 1):
            longer, shorter = sorted((word[:cut], word[cut:]), key=len, reverse=True)
            for known, rest in ((longer, shorter), (shorter, longer)):
                forms = [*map(_spoken, _syllables(rest))]
                if known is longer and len(rest) >= _SHORTEST_PART:
                    forms.append((terms.stem(rest),))
                if forms and self._lookup.is_known(terms.stem(known)):
                    yield self._any_of([(*form, terms.stem(known)) for form in forms], _SPELLED_OUT)

    def _inside(self, words: list[str], certainty: float) -> Spelling:
        words = [word for word in words if len(word) >= _SHORTEST_PART]
        if not words:
            return Spelling(Holders())
        rows = self._index.rows
        in_name, in_path = (
            " OR ".join(f"instr(p.{column}, {rows.bind(word)})" for word in words)
            for column in ("folded_name", "folded_path")
        )
        probe = self._index.probe(search_index.any_of(map(search_index.in_path, words)))
        found = rows.select(
            f"p.id, {in_name}", f"p.id IN ({probe}) AND ({in_path})", "", BY_ID
        ).fetchall()
        by_name = [id_ for id_, is_in_name in found if is_in_name]
        by_folder = [id_ for id_, is_in_name in found if not is_in_name]
        return Spelling(Holders(by_name, by_folder, certainty), inside=tuple(words))

    def _corrected(self, word: str) -> Spelling:

        if is_correctable(word):
            self._corrections += 1
        if self._corrections > _MOST_CORRECTIONS:
            return Spelling(Holders())
        return self._inside(corrections(self._index, word), _CORRECTED)


def _syllables(word: str, or_initials: bool = False) -> list[list[str]]:
    """The few best ways to cut a word into two syllables or more, the longest first."""
    ways: dict[int, list[list[str]]] = {len(word): [[]]}
    for start in reversed(range(len(word))):
        ends = range(min(len(word), start + _LONGEST_SYLLABLE), start, -1)
        parts = [(end, index_tokens.syllable(word[start:end])) for end in ends]
        if or_initials:
            parts.append((start + 1, word[start]))
        found = [[part, *rest] for end, part in parts if part for rest in ways[end]]
        ways[start] = found[:_MOST_READINGS]
    return [way for way in ways[0] if way[1:]]


def _spoken(syllables: Sequence[str]) -> Form:
    return tuple(itertools.starmap(index_tokens.pinyin, itertools.pairwise(syllables)))


def _abridged(parts: Sequence[str]) -> Form:
    """The pinyin tokens of syllables of which some are only their first letter."""
    pairs = itertools.pairwise(parts)
    return tuple(
        index_tokens.pinyin(a, b) if a[1:] and b[1:] else index_tokens.initials(a, b)
        for a, b in pairs
    )
