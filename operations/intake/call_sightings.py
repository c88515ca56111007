"""Which files one tool call lets its chat see as they are now, and which become the chat's own."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ...capture import Call
from ...support.records import Place, Sighting, Stat
from ...support.store.writer import Writer
from ...support.window import TICK
from .credit import Credit, altered, predates


class CallSightings:
    """``at_start`` has the call's files as they were when it began, as far as that is known.

    ``credits`` are those of its outputs, and nothing after ``until`` is its work.
    """

    def __init__(self, writer: Writer, call: Call) -> None:
        self._sightings, self._call = writer.sightings, call
        self.at_start: Mapping[str, Stat] = {}
        self.credits: Mapping[str, Credit] = {}
        self.until = math.inf

    def chat_for(self, place: Place) -> str:
        """The chat whose hit it is; empty for an output that may be anyone's."""
        return "" if self.credits.get(place.path) is Credit.NONE else self._call.owner

    def last(self, place: Place) -> Sighting | None:
        return self._sightings.last(place, self._call.owner)

    def used(self, place: Place, stat: Stat | None, has_worked: bool) -> None:
        """The call has not written the file, though it may have set its ctime, as chmod does."""
        last = self.last(place)
        was_intact = last is not None and last.is_of(self.at_start.get(place.path))
        if last and was_intact and last.is_like(stat):
            self._see(place, stat, last.is_own)
        # A command such as ls names a file without showing what it has become.
        elif has_worked and (last is None or self._call.tool.effect == "reads"):
            self._see(place, stat, bool(last and last.is_own and last.is_of(stat)))

    def moved(self, old: Place, new: Place, stat: Stat | None, last: Sighting | None) -> None:
        """``last`` is from its ``old`` place. The move itself has set the ctime."""
        if last is None:
            self._see(new, stat, is_own=False)
        elif last.is_like(stat) and not self._was_changed(old, last):
            self._see(new, stat, last.is_own)
        else:
            self._sightings.keep(new, self._call.owner, last._replace(is_own=False))

    def written(self, place: Place, stat: Stat | None) -> None:
        """An edit keeps what the file held, so the chat's right stays what it was."""
        credit, last = self.credits.get(place.path), self.last(place)
        if self._call.tool.effect == "writes":
            credit = Credit.MADE if self._call.tool.replaces else Credit.EDITED
        if credit is not Credit.EDITED or last is None:
            self._see(place, stat, credit is Credit.MADE)
        elif not self._was_changed(place, last):
            self._see(place, stat, last.is_own and last.is_of(self.at_start.get(place.path)))

    def shared(self, place: Place, stat: Stat | None, chat: str) -> None:
        """The file itself has been in that chat, sent to it or from it."""
        self._sightings.see(place, chat if self._is_as_left(stat) else "", stat, is_own=True)

    def _was_changed(self, place: Place, last: Sighting) -> bool:
        """Whether it is known to have been changed from elsewhere before the call."""
        was = self.at_start.get(place.path)
        return predates(was, self._call) and not last.is_of(was)

    def _see(self, place: Place, stat: Stat | None, is_own: bool) -> None:
        chat = self.chat_for(place) if self._is_as_left(stat) else ""
        self._sightings.see(place, chat, stat, is_own)

    def _is_as_left(self, stat: Stat | None) -> bool:
        """The disk is asked some time after the call, so the file may be someone else's by then."""
        return stat is None or altered(stat) <= self.until + TICK
