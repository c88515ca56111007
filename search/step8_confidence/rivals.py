"""Whether another row may be meant as well: one that matches as closely, or a newer copy."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from ...store import index_tokens
from ...store.index_tokens import IN_ALIAS, IN_NAME
from ...support import paths
from ...support.file_types import kind_of, original_of
from ...support.language.case_folding import fold
from ...support.records import Record
from ..filtered_index import FilteredIndex
from ..sort_key import EXACT_NAME, LEAD, Rank

RIVALS = 9  # the rows that the first is compared with, itself included


class Contender(NamedTuple):
    """One of the best rows, as far as it matches in other ways than as typed."""

    record: Record
    is_whole: bool = True
    needs_said: bool = False  # only the words of its turns have some of the request
    is_lesser: bool = False  # another file of that turn comes before it
    proven: int = 0  # the span of the request that is true of it, beyond doubt


def clearly_leads(
    ranks: Sequence[Rank],
    fit: Callable[[Rank], tuple[int, float]],
    is_whole: Callable[[Rank], bool],
) -> bool:
    """Whether the first row matches clearly better than the others. Being hotter is no lead."""
    first, *others = ranks
    if not first.dead and any(rank.dead and fit(rank) < fit(first) for rank in others):
        return False
    rivals = [rank for rank in others if rank.dead == first.dead][: RIVALS - 1]
    if not rivals:
        return True
    if first.missing_words:
        return all(fit(rank)[1] - fit(first)[1] > LEAD - 1e-6 for rank in rivals)
    if not rivals[0].missing_words:
        return first.tier < rivals[0].tier
    return first.tier <= EXACT_NAME or not is_whole(rivals[0])


def has_rival_by_words(first: Contender, others: Iterable[Contender]) -> bool:
    """Whether all that is asked holds of another file too, where either is known by its turn.

    A script is no rival to what it made, and to a name nor are the lesser files of a turn.
    """
    for other in others:
        has_served = kind_of(other.record.path) == "script" != kind_of(first.record.path)
        counts = first.needs_said or (other.needs_said and not other.is_lesser)
        if counts and other.is_whole and not has_served and not first.proven & ~other.proven:
            return True
    return False


def newer_copies(index: FilteredIndex, record: Record) -> list[int]:
    """The rows, no older than 课表.xlsx, that are named 课表 (1).xlsx or were sent as the same."""
    name = fold(record.sent_as or paths.name(record.path))
    copy, same = index_tokens.copy_of(name), index_tokens.whole_name(name)
    ids = index.having(IN_NAME + copy, IN_ALIAS + copy, IN_ALIAS + same)
    return [
        row.id
        for row in (index.rows.with_ids(ids) if ids else ())
        # Asked again of the row, since not everyone may know its sender's name.
        if name in (original_of(fold(row.sent_as or paths.name(row.path))), fold(row.sent_as))
        if row.alive and row.id != record.id and (row.changed or _made(row) >= _made(record))
    ]


def _made(row: Record) -> float:
    """When the file got its contents. Its own time is believed unless that is after its use."""
    if row.mtime is None:
        return row.last_write or row.last_received or row.first_hit
    return min(row.mtime, row.last_hit + 1) if row.last_hit else row.mtime
