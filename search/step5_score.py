"""Adding up each row's evidence, so that no character of the request counts twice.

Rows that have the same clues have the same sum. So they are split into groups, clue by clue,
which leaves the work on single rows to set operations.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .cues import Share
from .query_terms import Span, ends_of
from .step4_candidates import Clue


class Group(NamedTuple):
    evidence: float
    counted: Span
    ids: set[int]


def groups_of(
    ids: set[int], clues: Sequence[Clue], cues: Sequence[Share], weights: Sequence[float]
) -> list[Group]:
    """The best first. ``weights`` are those of the request's characters."""

    @cache
    def weight_of(span: Span) -> float:
        return sum(weights[at] for at in range(*ends_of(span)) if span >> at & 1)

    groups = [Group(0, 0, set(ids))]
    # The strongest first, since a character is counted for the first clue that has it.
    for share in sorted(_shares(clues), key=lambda share: (share.weight < 0, -abs(share.weight))):
        open_groups = [group for group in groups if share.span & ~group.counted]
        for group, holders in _split(open_groups, ids, share.ids):
            gain = share.weight * weight_of(share.span & ~group.counted)
            groups.append(Group(group.evidence + gain, group.counted | share.span, holders))
        groups = [group for group in groups if group.ids]
    return with_shares(groups, ids, cues)


def with_shares(groups: list[Group], ids: set[int], shares: Sequence[Share]) -> list[Group]:
    """The groups of those ids, split again by shares that count whatever else a row has."""
    for share in shares:
        for group, holders in _split(list(groups), ids, share.ids):
            groups.append(Group(group.evidence + share.weight, group.counted, holders))
    # Rounded, so that equal sums tie in whatever order they were added.
    groups = [group._replace(evidence=round(group.evidence, 9)) for group in groups if group.ids]
    return sorted(groups, key=lambda group: -group.evidence)


def _shares(clues: Sequence[Clue]) -> Iterator[Share]:
    for clue in clues:
        if clue.holders:
            yield Share(clue.in_name, clue.holders.by_name, clue.wanted.span)
            yield Share(clue.in_folder, clue.holders.by_folder, clue.wanted.span)


def _split(
    groups: Sequence[Group], everyone: set[int], ids: Collection[int]
) -> Iterator[tuple[Group, set[int]]]:
    """Take those ids out of each group that has any."""
    if groups and ids and (here := everyone.intersection(ids)):
        for group in groups:
            if holders := group.ids & here:
                group.ids.difference_update(holders)
                yield group, holders
