"""What a tool call changes in the index, when it begins and when it ends."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from ..capture import Call, Candidate, Extractor, Reading, Verdict
from ..support import paths
from ..support.disk import MISSING, Disk, Look
from ..support.errors import CompassError
from ..support.gate import Gate
from ..support.readers.found import Spelling
from ..support.records import Hit, Place, Record
from ..support.store.writer import Writer
from ..support.tools import Outcome
from ..support.window import Window
from .compass import Compass
from .moves import Moved, Tracker

_LOCK_WAIT = 0.5
Identity = tuple[str, str]
Identities = frozenset[Identity]


@dataclass(eq=False, slots=True)
class Ticket:
    """Ties a call's two hooks together, so that it counts once for each path."""

    call: Call
    admitted: bool = False
    reading: Reading | None = None
    counted: Identities = frozenset()
    owner: object = None  # the recorder that it began with
    resumed: bool = False  # it began before a reload
    # The rows that the first hook counted, as they were until then; None for those it made.
    before: Mapping[Identity, Record | None] = field(default_factory=dict)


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
    has_moves = any(reading.moves for reading in readings.values())
    if has_moves:  # only a note that the database knows of can follow its file
        _sync_sheet(compass)
    filings: dict[Ticket, _Filing] = {}
    with store.writing(_LOCK_WAIT) as writer:
        gate = compass.gate()  # read under the lock, so that a forget cannot slip between
        for (ticket, outcome), reading in readings.items():
            if ticket not in filings:
                filings[ticket] = _Filing(writer, compass.disk, gate, ticket, reading, looks)
            candidates = extractor.judge(reading, looks, gate.banned, outcome is Outcome.WORKED)
            wanted = [c for c in candidates if c.verdict is not Verdict.IGNORED]
            if outcome is None:
                filings[ticket].begin(wanted)
            else:
                filings[ticket].end(wanted, outcome)
    for ticket, filing in filings.items():
        ticket.counted, ticket.before = frozenset(filing.counted), filing.before
    if any(filing.has_moved for filing in filings.values()):
        _sync_sheet(compass)


def _sync_sheet(compass: Compass) -> None:
    try:
        compass.sheet.sync(patient=True)
    except CompassError as error:  # no reason to hold hits back: the next query tries again
        compass.log.warning(f"Path Compass could not update the cheat sheet yet: {error}")


class _Filing:
    """One call's changes within one transaction."""

    def __init__(
        self,
        writer: Writer,
        disk: Disk,
        gate: Gate,
        ticket: Ticket,
        reading: Reading,
        looks: Mapping[str, Look],
    ) -> None:
        self._writer, self._disk, self._gate = writer, disk, gate
        self._reading, self._looks = reading, looks
        self._window = Window(reading.call.at)
        self._done: set[Identity] = set()  # the two ends of its moves
        self.counted = set(ticket.counted)
        self.before = dict(ticket.before)
        self.has_moved = False

    def begin(self, candidates: list[Candidate]) -> None:
        """The tool may have run by now, so what a move changes is left for ``end``."""
        sources = {self._place(move.source) for move in self._reading.moves}
        dests = {self._place(move.dest) for move in self._reading.moves}
        for candidate in candidates:
            place = candidate.place
            row = self._writer.record(place)
            if place in dests or (place in sources and (row is None or candidate.stat == MISSING)):
                continue
            self._count(candidate)
            if place.identity in self.counted:
                self.before[place.identity] = row

    def end(self, candidates: list[Candidate], outcome: Outcome) -> None:
        worked = outcome is Outcome.WORKED
        tracker = Tracker(self._disk, self._writer, self._place, worked, self._window)
        for move in tracker.follow(self._reading.moves):
            self._move(move, tracker)
        for candidate in candidates:
            if candidate.stat == MISSING:
                self._end_missing(candidate, tracker)
            else:
                self._end_present(candidate, outcome)

    def _end_present(self, candidate: Candidate, outcome: Outcome) -> None:
        place = candidate.place
        before = self.before.get(place.identity) or self._writer.record(place)
        self._count(candidate)
        if (id_ := self._writer.find(place)) is None:
            return
        if outcome is Outcome.REFUSED and before:  # the agent has not seen what is there now
            self._writer.restore(before.seen_as(candidate.stat)._replace(id=id_))
        else:
            self._writer.settle(id_, candidate.stat)

    def _end_missing(self, candidate: Candidate, tracker: Tracker) -> None:
        place = candidate.place
        row = self._writer.record(place)
        if self._came_and_went(candidate, row):
            self._writer.delete([row] if row else [])
            return
        self._count(candidate)
        for move in tracker.returns(place):
            self._move(move, tracker)
            self._writer.settle_at(move.new, self._disk.check([move.new.path])[0])
        self._writer.settle_at(place, MISSING)
        self._writer.bury(place.path)

    def _came_and_went(self, candidate: Candidate, row: Record | None) -> bool:
        """Whether a missing path was only a command's scratch file, as far as its folder tells."""
        if candidate.source == "exact" and not self._reading.moves:
            return False
        if row is not None:
            is_new = self.before.get(candidate.place.identity, row) is None
            if not is_new or row.is_dir or (row.mtime and not self._window.has_begun_by(row.mtime)):
                return False
        if self._writer.children(candidate.place.path, 1):
            return False
        above = filter(None, self._disk.times(paths.lineage(candidate.place.path)[1:]))
        return any(self._window.has_begun_by(times.mtime) for times in islice(above, 1))

    def _move(self, move: Moved, tracker: Tracker) -> None:
        """The call is one hit on a file that it named, whichever name that had at the time."""
        old, new, named = move
        if self._refuses(new.path):
            return
        self._writer.move(old, new, self._refuses)
        if named and self._writer.find(new) is not None:
            self._writer.hit(
                self._hit(new), counted=bool({old.identity, new.identity} & self.counted)
            )
            self._done.add(new.identity)
        self._done.add(old.identity)
        self.has_moved = True
        tracker.revive(new)

    def _refuses(self, path: str) -> bool:
        """Also by the way in which the call spelled a destination that holds ``path``."""
        dests = ((self._place(move.dest).path, move.dest.path) for move in self._reading.moves)
        spelled = (paths.rebase(path, at, text) for at, text in dests if paths.is_under(path, at))
        return self._gate.refuses(path, next(spelled, path))

    def _count(self, candidate: Candidate) -> None:
        place = candidate.place
        if place.identity in self.counted or place.identity in self._done:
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

    def _place(self, spelling: Spelling) -> Place:
        if self._reading.sandbox:
            return Place(paths.normalise(spelling.path), self._reading.sandbox)
        return Place(self._looks[spelling.path].path)

    def _hit(self, place: Place) -> Hit:
        call = self._reading.call
        return Hit(place, call.at, None, call.scope or call.chat, call.by_member, call.plugin_name)
