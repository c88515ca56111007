"""The code of the names that __init__.py lists. A class here lends its members to its base."""

from __future__ import annotations

from collections.abc import Callable

from .. import capture
from ..frontends import replies
from ..frontends.arguments import Syntax
from ..frontends.text import platforms
from ..operations import cheatsheet
from ..operations.draft import Moves
from ..operations.intake import batch, call_changes, output_watcher
from ..support.gate import Gate
from ..support.records import Place, Record
from ..support.search import matches as search_matches
from ..support.search import search
from ..support.store import ranking

# frontends

MARKDOWN_PLATFORMS = frozenset(name for name, it in platforms.PLATFORMS.items() if it.markdown)
messages = platforms.messages
health = replies.health


def takes_value(usage: str, option: str) -> bool | None:
    return Syntax(usage).takes_value(option)


# capture and operations

file_steps = batch.store_steps
Settlement = call_changes.CallChanges
Watcher = output_watcher.OutputWatcher


class Extractor(capture.Extractor):
    def is_ignored(self, place: Place, spelled: str) -> bool:
        """Whether the path is kept out, bans aside."""
        return Gate(self._noise, lambda path: False).refuses(place.path, spelled)


class CheatSheet(cheatsheet.CheatSheet):
    def follow(self, moves: Moves, refused: Callable[[str], bool]) -> None:
        """Carry notes over to new paths."""
        with self.editing(moves=moves) as draft:
            for old, new in moves:
                draft.move(old, new, refused)


# support

matches = search_matches.best
count = search_matches.count


class Search(search.Search):
    def best(self) -> list[tuple[ranking.Rank, Record]]:
        ranks = self.ranks()[: self._limit]
        return list(zip(ranks, self.records(ranks), strict=True))


class Rank(ranking.Rank):
    @property
    def level(self) -> tuple[int, int, float]:
        """How well the row matches, before its use is considered."""
        return self.dead, self.missing_words, self.tier
