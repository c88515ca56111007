"""What one tool call changes in the index, when it begins and when it ends."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from ...capture import Candidate, Reading, Verdict
from ...readers.found_paths import Spelling
from ...readers.tool_table import Outcome
from ...support import paths
from ...support.disk_probe import MISSING, Disk, Look
from ...support.exclusions import Gate
from ...support.file_times import Window
from ...support.language.case_folding import is_through_link
from ...support.records import (
    MOVED,
    READ,
    RECEIVED,
    REMOVED,
    SENT,
    UNCONFIRMED,
    WRITTEN,
    Hit,
    Place,
    Record,
    Stat,
)
from .file_moves import Moved, MoveTracker
from .file_ownership import CallSightings
from .received_copies import name_copies

Identity = tuple[str, str]
# An output's hit is dated this much before its new folder's, so that the folder wins a tie.
_SECONDS_PER_LEVEL = 1e-6
# A call may be stored after the next has run, if that came within this time.
_OVERTAKEN_SECONDS = 60


@dataclass(slots=True)
class Stored:
    """What the index holds of one call so far, carried from each of its steps to the next."""

    counted: set[Identity] = field(default_factory=set)  # the rows that have had its hit
    unowned: set[Identity] = field(default_factory=set)  # those that had it as no chat's
    logged: dict[Identity, str] = field(default_factory=dict)  # its action in each row's journal
    # Each row that the first hook counted, as it was before; None if that hook made the row.
    before: dict[Place, Record | None] = field(default_factory=dict)

    def copy(self) -> Stored:
        return Stored(set(self.counted), set(self.unowned), dict(self.logged), dict(self.before))


class CallChanges:
    """Applies one step of a call to the index, and keeps ``stored`` up to date."""

    def __init__(
        self,
        sightings: CallSightings,
        disk: Disk,
        gate: Gate,
        reading: Reading,
        looks: Mapping[str, Look],
        stored: Stored,
    ) -> None:
        self._writer, self._sightings = sightings.writer, sightings
        self._disk, self._gate, self._stored = disk, gate, stored
        self._reading, self._looks, self._call = reading, looks, reading.call
        self._window = Window(reading.call.at)
        self._moves: list[Moved] = []
        self._moved: set[Identity] = set()  # the old and new places of those moves
        self._made: Collection[str] = ()  # real paths

    @property
    def has_moved(self) -> bool:
        return bool(self._moves)

    def begin(self, candidates: list[Candidate]) -> None:
        """Count each path as read. The tool may have run already, so moves wait for ``end``."""
        sources = {self._place(move.source) for move in self._reading.moves}
        dests = {self._place(move.dest) for move in self._reading.moves}
        for candidate in candidates:
            place = candidate.place
            row = self._writer.rows.record(place)
            has_left = place in sources and (row is None or candidate.stat == MISSING)
            if place in dests or has_left or self._is_behind_a_link(candidate):
                continue
            self._count(candidate, READ)
            if place.identity in self._stored.counted:
                self._stored.before[place] = row

    def end(
        self, candidates: list[Candidate], outcome: Outcome, written: Mapping[str, float]
    ) -> None:
        """Store what the call did. ``written`` has the time of each real path that it wrote."""
        for place in self._stored.before:
            self._take_back_read(place)
        if self._call.by_member and self._call.tool.effect == "sends":
            # The tool may pass over a path, so it must not show a member a new row.
            candidates = [c for c in candidates if self._is_known_to_members(c.place)]
        worked = outcome is Outcome.WORKED
        if not worked:
            candidates = [
                c for c in candidates if c.place.path in written or not self._is_behind_a_link(c)
            ]
        self._made = written
        tracker = MoveTracker(self._disk, self._writer, self._place, worked, self._window)
        for move in tracker.follow(self._reading.moves):
            self._move(move, tracker)
        is_write = worked and self._call.tool.effect == "writes"
        for candidate in candidates:
            if candidate.stat == MISSING and is_write and self._has_changed_above(candidate.place):
                self._end_overtaken(candidate)
            elif candidate.stat == MISSING:
                self._end_missing(candidate, tracker)
            else:
                self._end_present(candidate, outcome, written.get(candidate.place.path))
        for move in self._moves:
            self._log(move.new, MOVED)
        places = [candidate.place for candidate in candidates]
        if copies := [at for at in places if self._stored.logged.get(at.identity) == WRITTEN]:
            hits = [self._hit(place, WRITTEN) for place in copies]
            name_copies(self._writer, [*{*places}.difference(copies)], hits)

    def describe(self, received: list[Candidate]) -> None:
        """Give the call's words to files that its person has just sent. That is no new use."""
        for candidate in received:
            if (id_ := self._writer.rows.find(candidate.place)) is not None:
                self._keep_words(id_, self._hit(candidate.place, RECEIVED))

    def add_late(self, outputs: list[Candidate]) -> None:
        """Store what a background command has written since. A growing file is one write."""
        self._made = {output.place.path for output in outputs}
        for output in outputs:
            place, logged = output.place, self._stored.logged.get(output.place.identity)
            row = self._writer.rows.record(place)
            # Any read since has stored the file's present state, so an older write proves nothing.
            last = max(row.last_write or 0, row.last_received or 0) if row else 0
            is_anothers = last >= int(self._call.at) and _is_accounted_for(row, output.stat)
            if output.stat == MISSING or (is_anothers and logged != WRITTEN):
                continue
            if logged == READ:
                self._take_back_read(place)
            if logged != WRITTEN:
                if row is None:  # it was named before it was there, and taken for a scratch file
                    self._stored.counted.discard(place.identity)
                self._count(output)
                self._log(place, WRITTEN)
            elif place.identity in self._stored.unowned and self._sightings.chat_for(place):
                # Its result has named the file by now.
                self._stored.unowned.remove(place.identity)
                if row:
                    self._writer.hit(self._hit(place, WRITTEN), counted=True)
            self._writer.flags.settle_at(place, output.stat)
            self._sightings.written(place, output.stat)

    def _end_present(
        self, candidate: Candidate, outcome: Outcome, written_at: float | None
    ) -> None:
        place, stat, effect = candidate.place, candidate.stat, self._call.tool.effect
        worked = outcome is Outcome.WORKED
        before = self._stored.before.get(place, self._writer.rows.record(place))
        wrote = self._wrote(candidate, before, written_at)
        is_unnamed = candidate.spelled in self._reading.unnamed
        if is_unnamed and (not wrote or _is_accounted_for(before, stat)):
            return
        self._count(candidate)
        if (id_ := self._writer.rows.find(place)) is None:
            return
        if outcome is Outcome.REFUSED and not wrote:  # the agent has not seen what is there now
            if before:
                self._writer.flags.restore(before.seen_as(stat)._replace(id=id_))
            return
        self._writer.flags.settle(id_, stat)
        if stat and self._is_in_another_case(place, before):
            self._writer.names.respell(place)
        if effect == "receives":
            self._writer.names.name_as_sent(place, self._call.sent_as)
            self._log(place, RECEIVED)
            self._sightings.shared(place, stat, self._call.owner)
        elif effect == "sends" and worked:
            self._log_send(place, stat)
        elif wrote or (effect == "writes" and worked):
            self._log(place, WRITTEN)
            self._sightings.written(place, stat)
        else:
            if place.identity not in self._moved:
                self._log(place, READ)
            self._sightings.used(place, stat, worked)

    def _log_send(self, place: Place, stat: Stat | None) -> None:
        """Log a send in the chat that got the file. If that is another, this one logs a read."""
        call = self._call
        chat = call.owner if call.sent_to is None else call.sent_to
        action = SENT if call.is_confirmed else UNCONFIRMED
        if call.sent_to is None:
            self._log(place, action)
        else:
            self._log(place, READ)
            sent = self._hit(place, action)._replace(chat=chat, by_member=False)
            self._writer.hit(sent, counted=True)
        if not call.by_member:  # a member can have the tool given a path that it passes over
            self._sightings.shared(place, stat, chat)

    def _is_behind_a_link(self, candidate: Candidate) -> bool:
        """Whether the path's row would tell a group where a link leads."""
        spelled, real = candidate.spelled, candidate.place.path
        return not self._call.is_private and is_through_link(spelled, real)

    def _is_known_to_members(self, place: Place) -> bool:
        id_, chat = self._writer.rows.find(place), self._call.owner
        return id_ is not None and self._writer.rows.is_known_to_members(id_, chat)

    def _is_in_another_case(self, place: Place, before: Record | None) -> bool:
        """Whether the file's case differs from its row's, which on Windows is no move."""
        if not (self._reading.moves and paths.is_windows(place.path)):
            return before is not None and before.path != place.path
        rows = self._writer.rows.rows_at(place, 2)
        return any(not row.path.startswith(place.path) for row in rows)

    def _wrote(self, candidate: Candidate, before: Record | None, at: float | None) -> bool:
        """Whether the write that the disk shows ``at`` that time was this call's."""
        if at is None:
            return False
        mtime = candidate.stat and candidate.stat.mtime
        is_moved = any(paths.is_under(candidate.place.path, move.new.path) for move in self._moves)
        if is_moved and not (mtime and self._window.has_begun_by(mtime)):
            return False  # a move to another disk makes new files of the old ones
        # Within a tick of the start, it may be the work of the call before.
        return not (at < self._call.at and before and before.alive and before.mtime == mtime)

    def _end_overtaken(self, candidate: Candidate) -> None:
        """Store a tool's write of a file that a later call has already moved or deleted."""
        self._count(candidate)
        self._writer.flags.settle_at(candidate.place, MISSING)
        self._log(candidate.place, WRITTEN)

    def _end_missing(self, candidate: Candidate, tracker: MoveTracker) -> None:
        place = candidate.place
        row = self._writer.rows.record(place)
        if self._was_scratch_file(candidate, row):
            self._writer.rows.delete([row] if row else [])
            return
        before = self._stored.before.get(place) or row
        self._count(candidate)
        for move in tracker.restored(place):
            self._move(move, tracker)
            self._writer.flags.settle_at(move.new, self._disk.check([move.new.path])[0])
        self._writer.flags.settle_at(place, MISSING)
        self._writer.flags.bury(place.path)
        was_there = (before and before.alive) or self._writer.rows.children(place.path, 1)
        if was_there and self._has_changed_above(place):  # else the call only found it gone
            self._log(place, REMOVED)

    def _was_scratch_file(self, candidate: Candidate, row: Record | None) -> bool:
        """Whether a missing path was only a command's scratch file, as far as its folder tells."""
        if candidate.source == "exact" and not self._reading.moves:
            return False
        if row is not None:
            is_new = self._stored.before.get(candidate.place, row) is None
            if not is_new or row.is_dir or (row.mtime and not self._window.has_begun_by(row.mtime)):
                return False
        holds_rows = self._writer.rows.children(candidate.place.path, 1)
        return not holds_rows and self._has_changed_above(candidate.place)

    def _has_changed_above(self, place: Place) -> bool:
        """Whether the nearest existing folder above gained or lost an entry during the call."""
        above = filter(None, self._disk.times(paths.lineage(place.path)[1:]))
        nearest = next(above, None)
        return nearest is not None and self._window.has_begun_by(nearest.mtime)

    def _move(self, move: Moved, tracker: MoveTracker) -> None:
        """Carry a moved path's rows over. A named file gains one hit, not one for each name."""
        old, new, named = move
        if self._refuses(new.path):
            return
        last = self._sightings.last(old)
        row = self._writer.rows.record(old) if named else None
        if row and not row.alive and row.last_hit > self._call.at - _OVERTAKEN_SECONDS:
            [stat] = self._disk.check([new.path])
            self._writer.hits.take_back_removal(row, stat)
        self._writer.moves.move(old, new, self._refuses)
        if named and self._writer.rows.find(new) is not None:
            has_its_hit = bool({old.identity, new.identity} & self._stored.counted)
            self._writer.hit(self._hit(new, ""), counted=has_its_hit)
            self._stored.counted.add(new.identity)
            if not new.sandbox:
                self._sightings.moved(old, new, self._disk.check([new.path])[0], last)
        self._moved |= {old.identity, new.identity}
        self._moves.append(move)
        tracker.revive(new)

    def _refuses(self, path: str) -> bool:
        """Whether the gate refuses ``path``, as it really is or as the call spelled it."""
        dests = ((self._place(move.dest).path, move.dest.path) for move in self._reading.moves)
        spelled = (paths.rebase(path, at, text) for at, text in dests if paths.is_under(path, at))
        return self._gate.refuses(path, next(spelled, path))

    def _count(self, candidate: Candidate, action: str = "") -> None:
        """Give the path this call's one hit, unless it has had it or may not have it."""
        place = candidate.place
        has_left = candidate.stat == MISSING and place.identity in self._moved
        if place.identity in self._stored.counted or has_left:
            return
        # Naming a file that is not there must not show a member that we have a row for it.
        if self._call.by_member and candidate.verdict is Verdict.MISSING:
            return
        hit = self._hit(place, action)._replace(stat=candidate.stat, spelled=candidate.spelled)
        if not candidate.admitted:
            if self._writer.rows.find(place) is None:
                return
            # A path too weak to index must not become visible to members because one named it.
            if hit.by_member and not self._is_known_to_members(place):
                hit = hit._replace(by_member=False)
        depth = sum(folder in self._made for folder in paths.lineage(place.path)[1:])
        self._writer.hit(hit._replace(at=hit.at - depth * _SECONDS_PER_LEVEL))
        self._stored.counted.add(place.identity)
        if not hit.chat:
            self._stored.unowned.add(place.identity)

    def _take_back_read(self, place: Place) -> None:
        self._writer.hits.take_back_read(self._hit(place, READ)._replace(chat=self._call.owner))

    def _log(self, place: Place, action: str) -> None:
        if (id_ := self._writer.rows.find(place)) is not None:
            self._writer.hits.log(id_, hit := self._hit(place, action))
            self._keep_words(id_, hit)
            self._stored.logged[place.identity] = action

    def _keep_words(self, id_: int, hit: Hit) -> None:
        call = self._call
        self._writer.said.add(id_, hit._replace(said=call.said, action=call.said_as or hit.action))

    def _place(self, spelling: Spelling) -> Place:
        return self._reading.place(spelling, self._looks)

    def _hit(self, place: Place, action: str) -> Hit:
        call, chat = self._call, self._sightings.chat_for(place)
        return Hit(place, call.at, None, chat, call.by_member, call.plugin_name, action)


def _is_accounted_for(row: Record | None, stat: Stat | None) -> bool:
    """Whether another call wrote the file as it now is, or someone sent it, during this call."""
    if row is None or stat is None or stat.mtime is None:
        return False
    return row.alive and row.mtime == stat.mtime and bool(row.last_write or row.last_received)
