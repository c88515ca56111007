"""Which rows have each part of a request, and how much that says about them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..store.selection import BY_ID, id_in
from ..support import limits
from ..support.file_types import FOLDER
from ..support.language import terms
from ..support.language.case_folding import fold
from .index_queries import Candidates
from .query_terms import BRIDGED, TYPED, Wanted, between
from .spelling import Spellings
from .step2_tokenise import Word
from .step3_parse import Wording
from .term_lookup import Holders, Lookup

# Rarity is reckoned as if there were at least so many rows, and is capped. So a word weighs about
# as much beside a time or a kind in a new index as in a large one.
_LEAST_ROWS, _RAREST = 200, 6.0
_OUT_OF_PLACE = 0.75  # of a term's weight: in a folder, or in a name if a folder was asked for
# Terms are read rarest first, until their rows add up to more than this, or a 16th of all.
# The commoner ones would cost most to read and say least. Some are read whatever they cost.
_ROWS_READ, _LEAST_TERMS = 2_000, 2
_MOST_TERMS = 4 * limits.QUERY_WORDS  # a Chinese word is two characters, a pair and a translation
_BY_CHANCE = 0.5  # of a translation's share, where a folder above nearly all rows has it


class Clue(NamedTuple):
    """``holders`` is None for a term that was too common to read."""

    wanted: Wanted
    holders: Holders | None = None
    in_name: float = 0  # the weight of a whole word found there
    in_folder: float = 0
    inside: tuple[str, ...] = ()  # the text that rows have, where that is no term


def clues_of(lookup: Lookup, wording: Wording, only_rare: bool = False) -> list[Clue]:
    """Of each term that some row has, or may have."""
    forms = {form for term in wording.wanted for form in term.forms}
    incidental = _incidental(wording)
    sizes = lookup.sizes([form[0] for form in forms], incidental)
    later = {token for form in forms if sizes[form[0]] for token in form} - sizes.keys()
    sizes |= lookup.sizes(list(later), incidental)

    def size(term: Wanted) -> int:
        """Of what would have to be read. A form is given up at its first token that none has."""
        return sum(sum(map(sizes.__getitem__, form)) for form in term.forms if sizes[form[0]])

    reader, clues = _Reader(lookup, wording, sizes), []
    room, owed = _ROWS_READ, 0
    if not only_rare:
        room, owed = max(room, lookup.rows // 16), _LEAST_TERMS
    taken = read = 0
    for term in sorted(wording.wanted, key=lambda term: (not term.telling, size(term))):
        is_owed = taken < owed and term.telling and not term.span & read
        if (size(term) <= max(room, 0) or is_owed) and taken < _MOST_TERMS:
            room -= size(term)
            if found := reader.clues(term):
                clues += found
                taken, read = taken + 1, read | term.span
        elif size(term):
            clues.append(Clue(term))
        if term.telling and any(map(lookup.everywhere.issuperset, term.others)):
            clues.append(Clue(term._replace(share=_BY_CHANCE * term.share)))
    return clues


def as_typed(wording: Wording, clues: Sequence[Clue]) -> set[int]:
    """The rows that need no translation for any telling word, if others have one."""
    if not any(clue.holders and clue.wanted.others and clue.wanted.telling for clue in clues):
        return set()
    holders = {clue.wanted: clue.holders for clue in clues}
    words = [term for term in wording.wanted if term.is_word and _word_of(wording, term)]
    found = [holders.get(term) or Holders() for term in words] or [Holders()]
    first, *others = sorted(found, key=len)
    rows = {*first.by_name, *first.by_folder}
    for other in others:
        rows = rows and rows.intersection(other.by_name) | rows.intersection(other.by_folder)
    return rows


def named_just_so(candidates: Candidates, clues: Sequence[Clue]) -> list[int]:
    """The rows whose whole name is one word of the request, as will.pdf is of "find my will"."""
    ids = (id_ for clue in clues if clue.holders for id_ in clue.holders.by_name)
    names = ", ".join(candidates.rows.bind(fold(clue.wanted.typed)) for clue in clues)
    return candidates.where(f"{id_in(ids)} AND p.folded_stem IN ({names})", BY_ID)


def _incidental(wording: Wording) -> set[str]:
    """Tokens that a path may have by chance: C:\\Users translates 用户, and /volume1 has a 1."""
    every = {token for term in wording.wanted for form in term.forms for token in form}
    typed = (term for term in wording.wanted if term.how == TYPED)
    return every - {t.token for t in typed if t.telling or (t.is_word and t.token.isalpha())}


def _word_of(wording: Wording, term: Wanted) -> Word | None:
    """The telling word that the term lies within."""
    telling = (word for word in wording.words if word.is_telling)
    return next((w for w in telling if not term.span & ~between(w.start, w.end)), None)


class _Reader:
    def __init__(self, lookup: Lookup, wording: Wording, sizes: Mapping[str, int]) -> None:
        self._lookup, self._wording, self._sizes = lookup, wording, sizes
        self._spellings = Spellings(lookup, wording.glossary)
        self._wants_file = not wording.kinds or FOLDER not in wording.kinds[0]

    def clues(self, term: Wanted) -> list[Clue]:
        holders = self._lookup.any_of(term.forms)
        return [self._weighed(term, holders)] if holders else self._respelled(term)

    def _respelled(self, term: Wanted) -> list[Clue]:
        is_itself = term.is_word and term.token == terms.stem(term.typed)
        if not (is_itself and (word := _word_of(self._wording, term))):
            return []
        spelling = self._spellings.of(term.typed, is_real_word=word.is_known)
        if spelling is None:
            return []
        # Many words sound alike, so sound alone shows a row only if nothing else is named.
        words = sum(word.is_telling for word in self._wording.words)
        telling = not spelling.by_sound_alone or words == 1
        term = term._replace(telling=telling, how=BRIDGED, others=spelling.forms)
        return [self._weighed(term, spelling.holders)._replace(inside=spelling.inside)]

    def _weighed(self, term: Wanted, holders: Holders) -> Clue:
        share = term.share * holders.certainty
        # A translation is no rarer than the word that it stands for.
        words = (t for t in self._wording.wanted if t.is_word and not t.span & ~term.span)
        others = min((self._sizes[t.token] for t in words), default=0) if term.others else 0
        in_name = share * self._rarity(len(holders.by_name) + others)
        in_folder = share * self._rarity(len(holders) + others)
        if term.span & self._wording.places:
            in_name = in_folder * _OUT_OF_PLACE
        else:
            in_folder *= _OUT_OF_PLACE
        if self._wants_file and (folders := self._lookup.folders.intersection(holders.by_name)):
            # A folder of that name says where the file is. It is not the file.
            files = set(holders.by_name) - folders
            holders = Holders(files, folders.union(holders.by_folder), holders.certainty)
        return Clue(term, holders, in_name, in_folder)

    def _rarity(self, holders: int) -> float:
        rows = max(self._lookup.rows, _LEAST_ROWS)
        return min(math.log(1 + rows / max(holders, 1)), _RAREST)
