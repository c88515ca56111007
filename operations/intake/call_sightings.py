"""Which files one tool call lets its chat see as they are now, and which become the chat's own."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping

from ...capture import Call
from ...support.records import Place, Sighting, Stat
from ...support.store.writer import Writer
from ...support.window import TICK
from .credit import Credit


class CallSightings:
    """``credits`` are those of the call's outputs. Nothing after ``until`` is its work."""

    def __init__(self, writer: Writer, call: Call) -> None:
        self._sightings, self._call = writer.sightings, call
        self.credits: Mapping[str, Credit] = {}
        self.until = math.inf

    def chat_for(self, place: Place) -> str:
        """The chat whose hit it is; empty for an output that may be anyone's."""
        return "" if self.credits.get(place.path) is Credit.NONE else self._call.owner

    def last(self, place: Place) -> Sighting | None:
        return self._sightings.last(place, self._call.owner)

    def read(self, place: Place, stat: Stat | None) -> None:
        """A file stays the chat's own only if it is as the chat last saw it."""
        last = self.last(place)
        self._see(
            place, self.chat_for(place), stat, bool(last and last.is_own and last.is_of(stat))
        )

    def moved(self, place: Place, stat: Stat | None, last: Sighting | None) -> None:
        """``last`` is from its old place. The move itself has set the ctime."""
        is_own = bool(last and last.is_own and last._replace(ctime=None).is_of(stat))
        self._see(place, self.chat_for(place), stat, is_own)

    def written(self, place: Place, stat: Stat | None) -> None:
        """To edit a file is not to make it."""
        credit, last = self.credits.get(place.path), self.last(place)
        if self._call.tool.effect == "writes":
            credit = Credit.MADE if self._call.tool.replaces else Credit.EDITED
        is_own = credit is Credit.MADE or (credit is Credit.EDITED and bool(last and last.is_own))
        self._see(place, self.chat_for(place), stat, is_own)

    def shared(self, place: Place, stat: Stat | None, chat: str) -> None:
        """The file itself has been in that chat, sent to it or from it."""
        self._see(place, chat, stat, is_own=True)

    def _see(self, place: Place, chat: str, stat: Stat | None, is_own: bool) -> None:
        # The disk is asked some time after the call, so the file may be someone else's by then.
        altered = stat and (stat.mtime if os.name == "nt" else stat.ctime)
        is_as_left = (altered or 0) <= self.until + TICK
        self._sightings.see(place, chat if is_as_left else "", stat, is_own)
