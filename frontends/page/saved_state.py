"""What the page keeps between requests. Its frame has no storage, so that is here, in memory."""

import threading
from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

from ...formats.redact_paths import Mentions
from ...support import paths
from ...support.records import Place

T = TypeVar("T")

_LISTINGS = 64
_DRAFTS = 100


class NoteDraft(NamedTuple):
    """A note that was typed and not saved."""

    text: str
    is_open: bool  # the page went away with its dialog open, as when a login lapses


class SavedState:
    """The page's last view, its drafts of notes, and the rows on each page. Thread-safe."""

    def __init__(self) -> None:
        self.view: dict[str, str] = {}
        self._drafts: dict[Place, NoteDraft] = {}
        self._listings: dict[Hashable, dict[int, list[int]]] = {}  # the ids on each page
        self._lock = threading.Lock()

    def pages_before(self, listing: Hashable, page: int) -> list[list[int]]:
        """The ids of the rows on each earlier page of a listing that was shown."""
        with self._lock:
            return [ids for n, ids in self._listings.get(listing, {}).items() if n < page]

    def keep_page(self, listing: Hashable, page: int, ids: list[int]) -> None:
        with self._lock:
            earlier = {n: it for n, it in self._listings.get(listing, {}).items() if n < page}
            _put(self._listings, listing, earlier | {page: ids}, _LISTINGS)

    def draft(self, place: Place) -> NoteDraft | None:
        with self._lock:
            return self._drafts.get(place)

    def left_open(self) -> Place | None:
        """The row whose note was being typed when the page last went away."""
        with self._lock:
            return next((at for at in reversed(self._drafts) if self._drafts[at].is_open), None)

    def keep_draft(self, place: Place, draft: NoteDraft) -> None:
        with self._lock:
            _put(self._drafts, place, draft, _DRAFTS)

    def drop_draft(self, place: Place) -> None:
        with self._lock:
            self._drafts.pop(place, None)

    def forget(self, under: Sequence[str]) -> None:
        """Erase forgotten paths from the drafts, and drop all searches: any may spell one."""
        mentions = Mentions(under)
        with self._lock:
            self.view, self._listings = {}, {}
            self._drafts = {
                place: draft._replace(text=mentions.redact(draft.text))
                for place, draft in self._drafts.items()
                if not paths.is_under_any(place.path, under)
            }


def _put(kept: dict[Any, T], key: Hashable, value: T, most: int) -> None:
    kept.pop(key, None)
    kept[key] = value
    if len(kept) > most:
        del kept[next(iter(kept))]
