"""What a tool call changes in the index, when it begins and when it ends."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..capture import Call, Candidate, Extractor, Reading, Verdict
from ..support import paths
from ..support.disk import MISSING, Look
from ..support.errors import CompassError
from ..support.readers.found import Spelling
from ..support.records import Hit, Place
from ..support.store.writer import Writer
from ..support.tools import Outcome
from .compass import Compass
from .moves import Moved, Tracker

_LOCK_WAIT = 0.5
Identities = frozenset[tuple[str, str]]


@dataclass(eq=False, slots=True)
class Ticket:
    """Ties a call's two hooks together, so that it counts once for each path."""

    call: Call
    admitted: bool = False
    reading: Reading | None = None
    counted: Identities = frozenset()
    owner: object = None  # the recorder that it began with


class Step(NamedTuple):
    """One hook's firing."""

    ticket: Ticket
    outcome: Outcome | None  # None when the call begins


def extractor_of(compass: Compass) -> Extractor:
    return Extractor(
        compass.store, compass.settings, compass.astrbot_root, compass.disk, compass.bans
    )


def file_steps(compass: Compass, extractor: Extractor, steps: Sequence[Step]) -> None:
    """Store ``steps`` in one transaction. If that fails, they can be given again."""
    store = compass.store
    # A member can have any text passed to any tool. Only some tools prove that they used it.
    readings = {
        step: reading
        for step in steps
        if (reading := step.ticket.reading)
        and (reading.call.tool.vouches or not reading.call.by_member)
    }
    looks = extractor.look(readings.values())
    counted: dict[Ticket, Identities] = {}
    moved: list[Moved] = []
    with store.writing(_LOCK_WAIT) as writer:
        gate = compass.gate()  # read under the lock, so that a forget cannot slip between
        for (ticket, outcome), reading in readings.items():
            filing = _Filing(writer, reading, looks, counted.get(ticket, ticket.counted))
            worked = outcome is Outcome.WORKED
            candidates = extractor.judge(reading, looks, gate.banned, worked)
            wanted = [c for c in candidates if c.verdict is not Verdict.IGNORED]
            if outcome is None:
                filing.begin(wanted)
            else:
                tracker = Tracker(compass.disk, writer, filing.place, worked)
                for move in tracker.follow(reading.moves):
                    if not gate.refuses(move.new.path):
                        filing.move(move, gate.refuses)
                        tracker.revive(move.new)
                        moved.append(move)
                filing.end(wanted)
            counted[ticket] = frozenset(filing.counted)
    for ticket, identities in counted.items():
        ticket.counted = identities
    try:
        compass.sheet.follow([(move.old, move.new) for move in moved], gate.refuses)
    except CompassError as error:  # the hits are stored, so the steps must not be given again
        compass.log.warning(f"Path Compass left notes under a moved file's old path: {error}")


class _Filing:
    def __init__(
        self, writer: Writer, reading: Reading, looks: Mapping[str, Look], counted: Identities
    ) -> None:
        self._writer = writer
        self._reading = reading
        self._looks = looks
        self.counted = set(counted)
        self._done: set[tuple[str, str]] = set()

    def place(self, spelling: Spelling) -> Place:
        if self._reading.sandbox:
            return Place(paths.normalise(spelling.path), self._reading.sandbox)
        return Place(self._looks[spelling.path].path)

    def begin(self, candidates: list[Candidate]) -> None:
        """The tool may have run by now, so the two ends of a move are left for ``end``."""
        sources = {self.place(move.source) for move in self._reading.moves}
        dests = {self.place(move.dest) for move in self._reading.moves}
        for candidate in candidates:
            gone = candidate.place in sources and candidate.stat == MISSING
            if not gone and candidate.place not in dests:
                self._count(candidate)

    def move(self, move: Moved, refused: Callable[[str], bool]) -> None:
        """The call is one hit on a file that it named, whichever name that had at the time."""
        old, new, named = move
        self._writer.move(old, new, refused)
        if named and self._writer.find(new) is not None:
            self._writer.hit(self._hit(new), counted=old.identity in self.counted)
            self._done.add(new.identity)
        self._done.add(old.identity)

    def end(self, candidates: list[Candidate]) -> None:
        for candidate in candidates:
            place, stat = candidate.place, candidate.stat
            if place.identity not in self._done:
                self._count(candidate)
            if (id_ := self._writer.find(place)) is not None:
                self._writer.settle(id_, stat)
            if stat == MISSING:
                self._writer.bury(place.path)

    def _count(self, candidate: Candidate) -> None:
        place = candidate.place
        if place.identity in self.counted:
            return
        # Naming a file that is not there must not show a member that we have a row for it.
        if self._reading.call.by_member and candidate.verdict is Verdict.MISSING:
            return
        hit = self._hit(place)._replace(stat=candidate.stat)
        if not candidate.admitted:
            if (id_ := self._writer.find(place)) is None:
                return
            # Nor must naming one that their own call would not have filed.
            if hit.by_member and not self._writer.is_known_to_members(id_, hit.chat):
                hit = hit._replace(by_member=False)
        self._writer.hit(hit)
        self.counted.add(place.identity)

    def _hit(self, place: Place) -> Hit:
        call = self._reading.call
        return Hit(place, call.at, None, call.chat, call.by_member, call.plugin_name)
