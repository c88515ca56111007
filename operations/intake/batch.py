"""A call's ticket and its steps, and storing a batch of steps in one transaction."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...capture import Call, Extractor, Reading, Verdict
from ...readers.file_effects import Effects
from ...readers.found_paths import Spelling
from ...readers.tool_table import Outcome
from ...support import paths
from ...support.disk_probe import Disk, Look
from ...support.errors import CompassError
from ...support.file_times import Window
from ...support.records import Stat
from ..compass import Compass
from ..shared import sandbox_copies
from .file_ownership import CallSightings, Credit, credits_for
from .row_updates import CallChanges, Stored
from .written_file_scan import Leads, written_among

_LOCK_WAIT = 0.5


@dataclass(eq=False, slots=True)
class Ticket:
    """The state of one call from its first hook to its last write, so that it counts once."""

    call: Call
    owner: object = None  # the recorder that it began with
    resumed: bool = False  # it began before a reload
    admitted: bool = False  # the queue has taken its first step
    is_read: bool = False
    is_cut: bool = False  # /pathstatus has counted it as read only in part
    reading: Reading | None = None
    leads: Leads | None = None
    at_start: Mapping[str, Stat] = field(default_factory=dict)  # its files, by real path
    ended: float = 0
    ended_writing: float = 0  # later than ``ended`` if its command ran on
    result: str = ""  # the two ends of its text, kept until the worker has looked for outputs
    outputs: Mapping[str, float] | None = None  # None if they were not looked for
    credits: dict[str, Credit] = field(default_factory=dict)  # for each output, by real path
    copies: Mapping[str, Stat] = field(default_factory=dict)  # of a sandbox's files, by name
    stored: Stored = field(default_factory=Stored)

    @property
    def needs_look(self) -> bool:
        """Whether to check its files before it runs, to tell if a group edits its own file."""
        call = self.call
        return call.tool.effect in ("writes", "makes") and not (call.is_private or call.by_member)

    @property
    def may_move_files(self) -> bool:
        call = self.call
        return bool(call.tool.effect == "makes" or call.tool.move) and not call.runs_in_sandbox


class Step(NamedTuple):
    """One unit of the worker's work: a call's start, its end, or outputs that came later."""

    ticket: Ticket
    outcome: Outcome | None  # None when the call begins
    late: tuple[tuple[str, float], ...] = ()  # the outputs of a command that has outlasted it


def extractor_of(compass: Compass) -> Extractor:
    return Extractor(compass.store, compass.settings, compass.astrbot_root)


def copies_left_by(compass: Compass, ticket: Ticket) -> dict[str, Stat]:
    """The host's copies of the files that a call has taken out of its sandbox, by their names."""
    call, window = ticket.call, Window(ticket.call.at, ticket.ended)
    takes_out = call.tool.effect == "sends" or call.tool.sent_if
    if not (ticket.reading and call.sandboxed and takes_out):
        return {}
    found = {
        paths.name(it.path): sandbox_copies.made_by_call(compass, it.path, window, ticket.result)
        for it in ticket.reading.sources
    }
    return {name: stat for name, stat in found.items() if stat}


def store_steps(compass: Compass, extractor: Extractor, steps: Sequence[Step]) -> None:
    """Store steps in one transaction, which can be retried if it fails."""
    readings = {step: reading for step in steps if (reading := _to_store(step))}
    looks = extractor.look(readings.values())
    written = {
        step: _written(compass.disk, step, reading, looks)
        for step, reading in readings.items()
        if step.outcome
    }
    if any(reading.moves for reading in readings.values()):
        _sync_sheet(compass)  # only a note that the database knows of can follow its file
    # Copies, so that a transaction that fails leaves the tickets as they were.
    stored = {step.ticket: step.ticket.stored.copy() for step in readings}
    has_moved = False
    with compass.store.writing(_LOCK_WAIT) as writer:
        gate = compass.gate()  # read under the lock, so that a forget cannot slip between
        for step, reading in readings.items():
            ticket, outcome, call = step.ticket, step.outcome, reading.call
            if call.sent_as and gate.noise.is_listed(f"/{call.sent_as}"):
                continue
            candidates = extractor.judge(reading, looks, gate, outcome is Outcome.WORKED)
            wanted = [c for c in candidates if c.verdict is not Verdict.IGNORED]
            until = max(ticket.ended, ticket.ended_writing)
            sightings = CallSightings(writer, call, ticket.at_start, ticket.credits, until)
            changes = CallChanges(sightings, compass.disk, gate, reading, looks, stored[ticket])
            if call.tool.effect == "describes":
                changes.describe(wanted)
            elif outcome is None:
                changes.begin(wanted)
            elif step.late:
                changes.add_late(wanted)
            else:
                changes.end(wanted, outcome, written[step])
                for place in (it.place for it in wanted if it.place.sandbox):
                    writer.flags.settle_at(place, ticket.copies.get(paths.name(place.path)))
            has_moved |= changes.has_moved
        writer.hits.trim_journal(compass.clock())
    for ticket in stored:
        ticket.stored = stored[ticket]
    if has_moved:
        _sync_sheet(compass)


def _to_store(step: Step) -> Reading | None:
    """Return the paths that a step stores, if any: those named and, at the end, those made."""
    reading, outputs = step.ticket.reading, step.ticket.outputs
    if reading is None:
        return None
    if step.late:
        reading, outputs = Reading(reading.call, reading.sandbox), dict(step.late)
    # A member can have any text passed to any tool. Only some tools prove that they used it.
    tool = reading.call.tool
    is_proven = (tool.vouches or tool.effect == "sends") and step.outcome is Outcome.WORKED
    if reading.call.by_member and not is_proven:
        reading = replace(reading, sources={}, moves=[])
    if step.outcome and outputs:
        # An output scores as high as a tool's own argument.
        made = {Spelling(path, relative=False): "exact" for path in outputs}
        unnamed = frozenset(outputs) - {spelling.path for spelling in reading.sources}
        reading = replace(reading, sources=reading.sources | made, unnamed=unnamed)
    return reading if reading.spellings else None


def _written(
    disk: Disk, step: Step, reading: Reading, looks: Mapping[str, Look]
) -> dict[str, float]:
    """Return the real paths that the disk shows the call to have written, each with its time."""
    ticket = step.ticket
    if reading.sandbox or step.late or reading.call.tool.effect != "makes":
        return {}
    if ticket.outputs is not None:
        return {looks[path].path: at for path, at in ticket.outputs.items()}
    uses = sorted((reading.effects.access[it.path], it.path) for it in reading.sources)
    access = {looks[path].path: how for how, path in uses}
    window = Window(reading.call.at, ticket.ended)
    written = written_among(disk, [*access], window, access)
    leads = Leads(reading.cwd, [*access], Effects(access, edited=reading.effects.edited))
    ticket.credits = credits_for(disk, ticket.call, leads, window, written, ticket.at_start)
    return written


def _sync_sheet(compass: Compass) -> None:
    try:
        compass.sheet.sync(patient=True)
    except CompassError as error:  # no reason to hold hits back: the next query tries again
        compass.log.warning(f"Path Compass could not update the cheat sheet yet: {error}")
