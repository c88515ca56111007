"""Storing a batch of the hooks' steps in one transaction."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...capture import Call, Extractor, Reading, Verdict
from ...readers.found_paths import Spelling
from ...readers.tool_table import Outcome
from ...support.disk import Look
from ...support.errors import CompassError
from ...support.file_times import Window
from ...support.records import Place, Record, Stat
from ..compass import Compass
from .call_changes import CallChanges
from .file_ownership import Credit, credits_for
from .output_search import Leads, written_among

_LOCK_WAIT = 0.5
Identities = frozenset[tuple[str, str]]


@dataclass(eq=False, slots=True)
class Ticket:
    """Ties a call's two hooks together, so that it counts once for each path."""

    call: Call
    admitted: bool = False  # the queue has taken its first step
    reading: Reading | None = None
    counted: Identities = frozenset()  # the rows that have had its hit
    owner: object = None  # the recorder that it began with
    resumed: bool = False  # it began before a reload
    before: Mapping[Place, Record | None] = field(default_factory=dict)  # see CallChanges
    is_read: bool = False
    ended: float = 0
    result: str = ""  # the two ends of its text, kept until the worker has looked for outputs
    outputs: Mapping[str, float] | None = None  # None if they were not looked for
    credits: dict[str, Credit] = field(default_factory=dict)  # for each output, by real path
    at_start: Mapping[str, Stat] = field(default_factory=dict)  # its files, by real path
    ended_writing: float = 0  # later than ``ended`` if its command ran on
    leads: Leads | None = None
    is_cut: bool = False  # status has counted it
    logged: Mapping[tuple[str, str], str] = field(default_factory=dict)  # see CallChanges
    unowned: Identities = frozenset()  # see CallChanges

    @property
    def needs_look(self) -> bool:
        """Only ``at_start`` tells an edit of a group's own file from one of a changed file."""
        call = self.call
        return call.tool.effect in ("writes", "makes") and not (call.is_private or call.by_member)


class Step(NamedTuple):
    """One hook's firing, or a later look at what the call set going."""

    ticket: Ticket
    outcome: Outcome | None  # None when the call begins
    late: tuple[tuple[str, float], ...] = ()  # the outputs of a command that has outlasted it


def extractor_of(compass: Compass) -> Extractor:
    return Extractor(
        compass.store, compass.settings, compass.astrbot_root, compass.disk, compass.bans
    )


def store_steps(compass: Compass, extractor: Extractor, steps: Sequence[Step]) -> None:
    """Store ``steps`` in one transaction. If that fails, they can be given again."""
    readings = {step: reading for step in steps if (reading := _to_store(step))}
    looks = extractor.look(readings.values())
    written = {
        step: _written(compass, step, reading, looks)
        for step, reading in readings.items()
        if step.outcome
    }
    if any(reading.moves for reading in readings.values()):
        _sync_sheet(compass)  # only a note that the database knows of can follow its file
    latest: dict[Ticket, CallChanges] = {}
    with compass.store.writing(_LOCK_WAIT) as writer:
        gate = compass.gate()  # read under the lock, so that a forget cannot slip between
        for step, reading in readings.items():
            ticket, outcome = step.ticket, step.outcome
            so_far = latest.get(ticket) or ticket
            changes = latest[ticket] = CallChanges(writer, compass.disk, gate, reading, looks)
            changes.counted, changes.before = set(so_far.counted), dict(so_far.before)
            changes.logged, changes.unowned = dict(so_far.logged), set(so_far.unowned)
            changes.sightings.at_start, changes.sightings.credits = ticket.at_start, ticket.credits
            changes.sightings.until = max(ticket.ended, ticket.ended_writing)
            candidates = extractor.judge(reading, looks, gate.banned, outcome is Outcome.WORKED)
            wanted = [c for c in candidates if c.verdict is not Verdict.IGNORED]
            if (name := reading.call.sent_as) and gate.noise.is_listed(f"/{name}"):
                continue
            if outcome is None:
                changes.begin(wanted)
            elif step.late:
                changes.add_late(wanted)
            else:
                changes.end(wanted, outcome, written[step])
        writer.hits.trim_journal(compass.clock())
    for ticket, changes in latest.items():
        ticket.counted, ticket.before = frozenset(changes.counted), changes.before
        ticket.logged, ticket.unowned = changes.logged, frozenset(changes.unowned)
    if any(changes.has_moved for changes in latest.values()):
        _sync_sheet(compass)


def _to_store(step: Step) -> Reading | None:
    """The paths that the call named and, at its end, those that it made. None for no paths."""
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
    compass: Compass, step: Step, reading: Reading, looks: Mapping[str, Look]
) -> dict[str, float]:
    """The real paths that the disk shows the call to have written, each with its time."""
    ticket = step.ticket
    if reading.sandbox or step.late or reading.call.tool.effect != "makes":
        return {}
    if ticket.outputs is not None:
        return {looks[path].path: at for path, at in ticket.outputs.items()}
    uses = sorted((reading.effects.access[it.path], it.path) for it in reading.sources)
    access = {looks[path].path: how for how, path in uses}
    window = Window(reading.call.at, ticket.ended)
    written = written_among(compass.disk, [*access], window, access)
    leads = Leads(reading.cwd, [*access], access=access, edited=reading.effects.edited)
    ticket.credits = credits_for(
        compass.disk, reading.call, leads, window, written, ticket.at_start
    )
    return written


def _sync_sheet(compass: Compass) -> None:
    try:
        compass.sheet.sync(patient=True)
    except CompassError as error:  # no reason to hold hits back: the next query tries again
        compass.log.warning(f"Path Compass could not update the cheat sheet yet: {error}")
