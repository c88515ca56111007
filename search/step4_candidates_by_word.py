"""Step 4: find the rows that have each term of a request, and weigh the term by its rarity."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from ..support import limits
from ..support.file_types import FOLDER
from ..support.language import terms
from .step2_tokenise import Word
from .step3_parse import ParsedRequest
from .step3_query_expansion import REWORDED, TYPED, QueryTerm, between
from .step4_spelling_variants import Spellings
from .term_lookup import Holders, TermLookup

# Rarity is reckoned as if there were at least so many rows, and is capped. So a word weighs about
# as much beside a time or a kind in a new index as in a large one.
_LEAST_ROWS, _RAREST = 200, 6.0
_OUT_OF_PLACE = 0.75  # of a term's weight: in a folder, or in a name if a folder was asked for
# Terms are read rarest first, until their rows add up to more than this, or a 16th of all.
# The commoner ones would cost most to read and say least. Some are read whatever they cost.
_ROWS_READ, _LEAST_TERMS = 2_000, 2
_MOST_TERMS = 4 * limits.QUERY_WORDS  # a Chinese word is two characters, a pair and a translation


class TermMatch(NamedTuple):
    """A term, the rows that have it, and its weight. A term too common to read has no holders."""

    term: QueryTerm
    holders: Holders | None = None
    in_name: float = 0  # the weight of a whole word found there
    in_folder: float = 0
    inside: tuple[str, ...] = ()  # the text that rows have, where that is no term


def term_matches(lookup: TermLookup, request: ParsedRequest, only_rare: bool) -> list[TermMatch]:
    """A match for each term that some row has, or may have."""
    forms = {form for term in request.terms for form in term.forms}
    incidental = _incidental(request)
    sizes = lookup.sizes([form[0] for form in forms], incidental)
    later = {token for form in forms if sizes[form[0]] for token in form} - sizes.keys()
    sizes |= lookup.sizes(list(later), incidental)

    def size(term: QueryTerm) -> int:
        """How many ids reading it costs. A form is given up if no row has its first token."""
        return sum(sum(map(sizes.__getitem__, form)) for form in term.forms if sizes[form[0]])

    matcher, matches = _Matcher(lookup, request, sizes), []
    room, owed = _ROWS_READ, 0
    if not only_rare:
        room, owed = max(room, lookup.rows // 16), _LEAST_TERMS
    taken = read = 0
    for term in sorted(request.terms, key=lambda term: (not term.telling, size(term))):
        is_owed = taken < owed and term.telling and not term.span & read
        if (size(term) <= max(room, 0) or is_owed) and taken < _MOST_TERMS:
            room -= size(term)
            if found := matcher.match(term):
                matches.append(found)
                taken, read = taken + 1, read | term.span
        elif size(term):
            matches.append(TermMatch(term))
    return matches


def rarity(lookup: TermLookup, holders: int) -> float:
    """The weight of a word that so many rows have."""
    rows = max(lookup.rows, _LEAST_ROWS)
    return min(math.log(1 + rows / max(holders, 1)), _RAREST)


def _incidental(request: ParsedRequest) -> set[str]:
    """Tokens that a path may have by chance: C:\\Users translates 用户, and /volume1 has a 1."""
    every = {token for term in request.terms for form in term.forms for token in form}
    typed = (term for term in request.terms if term.how == TYPED)
    return every - {t.token for t in typed if t.telling or (t.is_word and t.token.isalpha())}


def _word_of(request: ParsedRequest, term: QueryTerm) -> Word | None:
    """The telling word that the term lies within."""
    telling = (word for word in request.words if word.is_telling)
    return next((w for w in telling if not term.span & ~between(w.start, w.end)), None)


class _Matcher:
    def __init__(
        self, lookup: TermLookup, request: ParsedRequest, sizes: Mapping[str, int]
    ) -> None:
        self._lookup, self._request, self._sizes = lookup, request, sizes
        self._spellings = Spellings(lookup, request.glossary)
        self._wants_file = not request.kinds or FOLDER not in request.kinds[0]

    def match(self, term: QueryTerm) -> TermMatch | None:
        holders = self._lookup.any_of(term.forms)
        return self._weighed(term, holders) if holders else self._respelled(term)

    def _respelled(self, term: QueryTerm) -> TermMatch | None:
        is_itself = term.is_word and term.token == terms.stem(term.typed)
        if not (is_itself and (word := _word_of(self._request, term))):
            return None
        spelling = self._spellings.of(term.typed, is_real_word=word.is_known)
        if spelling is None:
            return None
        term = term._replace(telling=True, how=REWORDED, others=spelling.forms)
        return self._weighed(term, spelling.holders)._replace(inside=spelling.inside)

    def _weighed(self, term: QueryTerm, holders: Holders) -> TermMatch:
        share = term.share * holders.certainty
        # A translation is no rarer than the word that it stands for.
        words = (t for t in self._request.terms if t.is_word and not t.span & ~term.span)
        others = min((self._sizes[t.token] for t in words), default=0) if term.others else 0
        in_name = share * rarity(self._lookup, len(holders.by_name) + others)
        in_folder = share * rarity(self._lookup, len(holders) + others)
        if term.span & self._request.places:
            in_name = in_folder * _OUT_OF_PLACE
        else:
            in_folder *= _OUT_OF_PLACE
        if self._wants_file and (folders := self._lookup.folders.intersection(holders.by_name)):
            # A folder of that name says where the file is. It is not the file.
            files = set(holders.by_name) - folders
            holders = Holders(files, folders.union(holders.by_folder), holders.certainty)
        return TermMatch(term, holders, in_name, in_folder)
