"""Step 5: add up what speaks for each candidate, so that no character of the request counts twice.

Rows that match the same terms have the same score. So they are split into groups, term by term,
which leaves the work on single rows to set operations.
"""

import itertools
import math
from collections.abc import Collection, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from ..store.visible_rows import id_in
from .said.candidates import Recollection
from .step2_tokenise import EARLIER
from .step3_parse import ParsedRequest
from .step3_query_expansion import Span, ends_of
from .step4_candidates_by_attribute import Signal
from .step4_candidates_by_word import TermMatch
from .term_lookup import TermLookup

# The hottest rows have a head start, which falls with the logarithm of their place by heat.
_HEAD_START, HOTTEST = 0.3, 256
MOST_HEAD_START = _HEAD_START * math.log(1 + HOTTEST)
_MOST_CHECKED = 2_000


class Group(NamedTuple):
    """Rows with one score. ``counted`` is the part of the request that has gone into it."""

    score: float
    counted: Span
    ids: set[int]


class Scorer:
    """Scores rows for one request, by the terms that they match and the attributes they fit."""

    def __init__(
        self,
        lookup: TermLookup,
        request: ParsedRequest,
        by_word: Sequence[TermMatch],
        by_attribute: Sequence[Signal],
        said: Recollection,
    ) -> None:
        self.lookup, self.request = lookup, request
        self.by_word, self.by_attribute, self.said = by_word, by_attribute, said

    def groups(self, ids: set[int]) -> list[Group]:
        """The rows grouped by score, the best first."""

        @cache
        def weight_of(span: Span) -> float:
            return sum(self.request.weights[at] for at in range(*ends_of(span)) if span >> at & 1)

        groups = [Group(0, 0, set(ids))]
        # The strongest first, since a character is counted for the first term that has it.
        for signal in sorted(self._word_signals(), key=lambda it: (it.weight < 0, -abs(it.weight))):
            open_groups = [group for group in groups if signal.span & ~group.counted]
            for group, holders in _split(open_groups, ids, signal.ids):
                gain = signal.weight * weight_of(signal.span & ~group.counted)
                groups.append(Group(group.score + gain, group.counted | signal.span, holders))
            groups = [group for group in groups if group.ids]
        losses = itertools.starmap(Signal, self.said.losses())
        return with_signals(groups, ids, [*self.by_attribute, *losses])

    @cached_property
    def head_starts(self) -> dict[int, float]:
        """What the hottest rows gain in the order. A pin counts as the hottest."""
        hottest = itertools.islice(self.lookup.index.hottest_first(True), HOTTEST)
        places = {id_: place for place, id_ in enumerate(hottest)}
        places |= dict.fromkeys(self.lookup.pinned, 0)
        return {id_: MOST_HEAD_START - _HEAD_START * math.log(1 + n) for id_, n in places.items()}

    def used_before(self, groups: Sequence[Group]) -> Signal:
        """After 上次, a gain for the best rows that are known from more than an imported list."""
        index, request = self.lookup.index, self.request
        # All that a group sees was used there.
        if request.order or not (request.span(EARLIER) and index.rows.viewer.sees_all):
            return Signal(0, ())
        best: set[int] = set()
        for group in groups:
            if len(best) + len(group.ids) > _MOST_CHECKED:
                break
            best |= group.ids
        used = index.ids(
            f"SELECT id FROM paths p WHERE {id_in(best)} AND"
            " (EXISTS (SELECT 1 FROM touches WHERE path_id = p.id) OR last_hit > first_hit"
            " OR pinned OR coalesce(last_write, last_received) IS NOT NULL)"
        )
        return Signal(2 * MOST_HEAD_START, set(used))

    def _word_signals(self) -> Iterator[Signal]:
        for match in self.by_word:
            if match.holders:
                yield Signal(match.in_name, match.holders.by_name, match.term.span)
                yield Signal(match.in_folder, match.holders.by_folder, match.term.span)
        yield from itertools.starmap(Signal, self.said.gains())


def with_signals(groups: list[Group], ids: set[int], signals: Sequence[Signal]) -> list[Group]:
    """Split the groups of those ids again, by signals that count whatever else a row has."""
    for signal in signals:
        for group, holders in _split(list(groups), ids, signal.ids):
            groups.append(Group(group.score + signal.weight, group.counted, holders))
    # Rounded, so that equal sums tie in whatever order they were added.
    groups = [group._replace(score=round(group.score, 9)) for group in groups if group.ids]
    return sorted(groups, key=lambda group: -group.score)


def _split(
    groups: Sequence[Group], everyone: set[int], ids: Collection[int]
) -> Iterator[tuple[Group, set[int]]]:
    """Take those ids out of each group that has any."""
    if groups and ids and (here := everyone.intersection(ids)):
        for group in groups:
            if holders := group.ids & here:
                group.ids.difference_update(holders)
                yield group, holders
