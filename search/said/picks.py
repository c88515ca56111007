"""Putting first what a chat has picked before, when it makes the same request again."""

import time
from collections.abc import Sequence

from ...store import said as tables
from ...store.visible_rows import Selection
from ...support.language import fingerprints
from ...support.records import PICKED, Query, Record, Said
from .messages import MARK, Speech


def picked_before(rows: Selection, query: Query, best: Sequence[Record]) -> set[int]:
    """The ids of those among the ``best`` rows that the chat picked for these very words.

    A pick says nothing of a file that has come since, so it gives way to a newer first row.
    """
    first = best[0]
    came = max(first.first_hit or first.dated, first.last_write or 0, first.last_received or 0)
    picks = [
        (row.id, said)
        for row in best
        for said in tables.of_rows(rows.db, [row.id])
        if PICKED in said.actions and said.chat == rows.viewer.chat and said.at >= came
        if row.alive
    ]
    if not picks:
        return set()
    words = Speech(" ".join(query.words), query.now or time.time()).cut().of_a_pick()
    return {id_ for id_, said in picks if _is_same_request(said, words)}


def _is_same_request(said: Said, words: tables.CutWords) -> bool:
    telling = fingerprints.of_all(words.telling, said.salt)
    lesser = fingerprints.of_all((it for it in words.lesser if not it.startswith(MARK)), said.salt)
    has_lesser = lesser <= fingerprints.unpacked(said.lesser)
    return has_lesser and telling == fingerprints.unpacked(said.telling)
