"""Step 4 for what was said: the rows whose turns had a request's words, and how much that tells."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ...store import said as tables
from ...store.said import Link
from ...support.records import (
    MENTIONED,
    PICKED,
    READ,
    RECEIVED,
    SENT,
    WRITTEN,
    Recalled,
    is_one_to_one,
)
from ..step2_tokenise import KIND
from ..step3_parse import ParsedRequest
from ..step3_query_expansion import PART, QueryTerm, Span, between, ends_of, span_of
from ..step4_candidates_by_word import TermMatch, rarity
from ..term_lookup import TermLookup
from . import standing, tokens

# Of a word's weight, if some name has the word too: the name is to lead.
_BESIDE_A_NAME = 0.8
# People reword more than they rename, so a shared character tells more here than in a name.
_PART = 0.5
_BEHIND = 6.0  # what a file loses for all the strength that it lacks beside the best of its turn
# Sets are read by id for each token and for all, and only the best few then have their rows read.
_MANY_SETS, _SOME_SETS, _SETS_READ = 1_000, 200, 4_000
_MOST_SETS, _SETS_BEHIND, _MOST_LINKS = 32, 12, 400


class SaidMatch(NamedTuple):
    """A term, its weight at full strength, and the rows of which it was said."""

    term: QueryTerm
    weight: float
    holders: dict[int, float]  # each with the strength of its best link


class _TermSets(NamedTuple):
    term: QueryTerm
    weight: float
    sets: set[int]


class Recollection:
    """What the words that a viewer may know of tell about one request."""

    def __init__(
        self,
        lookup: TermLookup,
        request: ParsedRequest,
        by_word: Sequence[TermMatch],
        is_behind: bool,
    ) -> None:
        """``is_behind`` if rows that have every word lead, and few others are worth reading."""
        self._lookup, self._request = lookup, request
        self.matches: list[SaidMatch] = []
        self.strengths: dict[Link, float] = {}  # of the links of the sets that match best
        self.dated: set[int] = set()  # the rows of which the time that is asked for was said
        self._links: dict[int, list[Link]] = {}  # by set
        if lookup.index.said.salts and request.names_something:
            self._read(by_word, is_behind)

    def gains(self) -> Iterator[tuple[float, set[int], Span]]:
        """For each term and strength: the weight, the rows, and the part of the request."""
        for match in self.matches:
            for strength, ids in _by_value(match.holders).items():
                yield match.weight * strength, ids, match.term.span

    def losses(self) -> Iterator[tuple[float, set[int]]]:
        """What sets a turn's files in order, even where their names have the words too."""
        return ((-_BEHIND * gap, ids) for gap, ids in _by_value(self.behind).items() if gap)

    @cached_property
    def behind(self) -> dict[int, float]:
        """How much weaker each row is than the best file of a matching turn, at the least."""
        found: dict[int, float] = {}
        for links in self._links.values():
            best = max(map(self.strengths.__getitem__, links), default=0)
            for link in links:
                gap = round(best - self.strengths[link], 2)
                found[link.path_id] = min(gap, found.get(link.path_id, gap))
        return found

    def shown(self) -> set[int]:
        """The rows of which a telling word was said, or else two characters of such words."""
        shared: Counter[int] = Counter()
        for match in self.matches:
            if match.term.telling or _is_character(match.term):
                shared.update(dict.fromkeys(match.holders, 2 if match.term.telling else 1))
        return {id_ for id_, count in shared.items() if count >= 2}

    def recalled(self, id_: int, span: Span) -> Recalled:
        """How to tell the asker that those words of their request were said of the row."""
        request, rows = self._request, self._lookup.index.rows
        parts = (span & between(word.start, word.end) for word in request.words)
        words = dict.fromkeys(request.text[slice(*ends_of(part))] for part in parts if part)
        links = (link for link in self.strengths if link.path_id == id_)
        link = max(links, key=lambda link: (not link.did(PICKED), self.strengths[link]))
        action = next((it for it in (RECEIVED, SENT, WRITTEN, PICKED) if link.did(it)), READ)
        action = RECEIVED if link.did(MENTIONED) else action
        chat = tables.chat_of(rows.db, link.word_set)
        is_askers = chat == rows.viewer.chat and is_one_to_one(chat)
        return Recalled(tuple(words), link.at, WRITTEN if link.generation else action, is_askers)

    def _read(self, by_word: Sequence[TermMatch], is_behind: bool) -> None:
        request, said = self._request, self._lookup.index.said
        span = span_of(word for word in request.words if word.is_telling or word.sort == KIND)
        wanted = [term for term in request.terms if term.share > 0 and term.span & span]
        then = tokens.of_time(request.time, request.zone)[:1] if request.time else []
        said.prepare([*then, *(token for term in wanted for form in term.forms for token in form)])
        found, room = [], _SETS_READ
        for term in sorted(wanted, key=lambda term: (not term.telling, term.how == PART)):
            most = _MANY_SETS if term.telling and not is_behind else _SOME_SETS
            sets = said.any_of(term.forms, most) if room > 0 else set()
            room -= len(sets)
            if sets and (term.telling or len(sets) < most):  # a common character says nothing
                found.append(_TermSets(term, self._weight(term, len(sets), by_word), sets))
        dated = said.any_of([(token,) for token in then], _MANY_SETS) if found else set()
        self._follow(_best_sets(found, dated, _SETS_BEHIND if is_behind else _MOST_SETS))
        for term, weight, sets in found:
            if followed := sets & self._links.keys():
                self.matches.append(SaidMatch(term, weight, self._holders(followed)))
        self.dated = {link.path_id for link in self.strengths if link.word_set in dated}

    def _holders(self, sets: set[int]) -> dict[int, float]:
        found: dict[int, float] = {}
        for link in (link for id_ in sets for link in self._links[id_]):
            found[link.path_id] = max(self.strengths[link], found.get(link.path_id, 0))
        return found

    def _weight(self, term: QueryTerm, sets: int, by_word: Sequence[TermMatch]) -> float:
        in_names = (match.holders for match in by_word if match.term.span == term.span)
        named = max((len(holders.by_name) for holders in in_names if holders), default=0)
        share = _PART if _is_character(term) else term.share * (_BESIDE_A_NAME if named else 1)
        return share * rarity(self._lookup, sets + named)

    def _follow(self, sets: Sequence[int]) -> None:
        """Read the rows of those sets, the best set first, until there are enough."""
        for id_ in sets:
            links = tables.links(self._lookup.index.rows.db, id_, _MOST_LINKS)
            visible = set(self._lookup.visible([link.path_id for link in links]))
            self._links[id_] = [link for link in links if link.path_id in visible]
            self.strengths |= standing.strengths(links, self._request)
            if len(self.strengths) >= _MOST_LINKS:
                break


def _is_character(term: QueryTerm) -> bool:
    return term.how == PART and not term.token.isdigit()


def _best_sets(matches: Sequence[_TermSets], dated: set[int], most: int) -> list[int]:
    """The sets with most of the request, and of equal ones the newest."""
    sums: dict[int, float] = defaultdict(float)
    for match in matches:
        for id_ in match.sets:
            sums[id_] += match.weight
    keys = [(total, id_ in dated, id_) for id_, total in sums.items()]
    return [id_ for _, _, id_ in sorted(keys, reverse=True)[:most]]


def _by_value(values: Mapping[int, float]) -> dict[float, set[int]]:
    groups: dict[float, set[int]] = defaultdict(set)
    for id_, value in values.items():
        groups[value].add(id_)
    return groups
