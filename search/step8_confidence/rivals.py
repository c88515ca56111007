"""Whether another row may be meant as well: one that matches as closely, or a newer copy."""

import posixpath
import re
from collections.abc import Callable, Sequence

from ...store import search_index
from ...store.visible_rows import BY_ID
from ...support import paths
from ...support.language.case_folding import fold
from ...support.records import Record
from ..filtered_index import FilteredIndex
from ..sort_key import EXACT_NAME, LEAD, Rank

RIVALS = 9  # the rows that the first is compared with, itself included
# What a browser, a chat program or a file manager adds to the name of a second copy.
COPY_MARK = r" ?\(\d{1,3}\)|(?: - | |的|-)?(?:副本|copy)(?: ?\(\d+\)| ?\d+)?"
_MARK_STARTS = " (-副的"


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


def newer_copies(index: FilteredIndex, record: Record) -> list[int]:
    """The rows, no older than 课表.xlsx, that are named 课表 (1).xlsx or were sent as the same."""
    name = fold(record.sent_as or paths.name(record.path))
    stem, extension = posixpath.splitext(name)
    starts = [search_index.in_name(f"/{stem}{start}"[-3:]) for start in _MARK_STARTS]
    marked = search_index.all_of([search_index.in_name(f"/{stem}"), search_index.any_of(starts)])
    where = (
        f"p.id IN ({index.probe(marked)} UNION ALL SELECT id FROM paths"
        f" WHERE (sent_as != '' OR spellings != '') AND folded_sent_as = {index.rows.bind(name)})"
        f" AND p.alive AND instr(p.folded_name || p.folded_sent_as, {index.rows.bind(stem)})"
    )

    def is_copy(other: str) -> bool:
        mark = fold(other).removeprefix(stem).removesuffix(extension)
        is_marked = re.fullmatch(rf"(?:{COPY_MARK}| \d\d?){{1,4}}", mark) is not None
        return is_marked and fold(other) == stem + mark + extension

    return [
        row.id
        for row in index.rows.records(where, source=BY_ID)
        if is_copy(row.sent_as or paths.name(row.path)) or fold(row.sent_as) == name
        if row.id != record.id and (row.changed or _made(row) >= _made(record))
    ]


def _made(row: Record) -> float:
    """When the file got its contents. Its own time is believed unless that is after its use."""
    if row.mtime is None:
        return row.last_write or row.last_received or row.first_hit
    return min(row.mtime, row.last_hit + 1)
