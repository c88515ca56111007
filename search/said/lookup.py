"""Looking up which sets of words have a token, among those that a viewer may know of."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ...store import said as tables
from ...store.visible_rows import Selection
from ...support.language import fingerprints

_ALL = -1


class SaidLookup:
    """Finds sets by their tokens. Make one for each search."""

    def __init__(self, rows: Selection, is_on: bool) -> None:
        self._rows, self._is_on = rows, is_on
        self._stored: dict[str, list[bytes]] = {}  # each token's fingerprints that some set has
        self._sets: dict[str, set[int]] = {}
        self._left_out: set[int] = set()

    @cached_property
    def salts(self) -> list[bytes]:
        return tables.salts(self._rows.db) if self._is_on else []

    @cached_property
    def _blocks(self) -> range:
        return tables.blocks(self._rows.db)

    def prepare(self, tokens: Iterable[str]) -> None:
        """Ask in one query which of the tokens were ever said, since most were not."""
        new = set(tokens).difference(self._stored)
        hashed = {token: [fingerprints.of(token, salt) for salt in self.salts] for token in new}
        every = (it for found in hashed.values() for it in found)
        known = tables.known(self._rows.db, self._blocks, every)
        self._stored |= {token: [it for it in hashed[token] if it in known] for token in new}

    def has(self, token: str) -> bool:
        self.prepare([token])
        return any(self._sets_of(it, 1) for it in self._stored[token])

    def any_of(self, forms: Iterable[Sequence[str]], most: int) -> set[int]:
        """The sets with all the tokens of any form. Of a common token, the newest ``most``."""
        found: set[int] = set()
        for form in forms:
            if all(map(self._stored.__getitem__, form)):
                found |= set.intersection(*(self._having(token, most) for token in form))
        return found - self._left_out

    def leave_out_picks(self) -> None:
        """From now on, answer as if nobody had picked a file from a list."""
        self.prepare([tables.IS_A_PICK])
        self._left_out = self._having(tables.IS_A_PICK, _ALL)

    def _having(self, token: str, most: int) -> set[int]:
        if token not in self._sets:
            lists = (self._sets_of(it, most) for it in self._stored[token])
            self._sets[token] = set[int]().union(*lists)
        return self._sets[token]

    def _sets_of(self, fingerprint: bytes, most: int) -> list[int]:
        return tables.sets_having(self._rows, self._blocks, fingerprint, most)
