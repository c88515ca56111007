"""Deciding where and when to look for a call's outputs, also after the call has returned."""

from __future__ import annotations

import time
from typing import NamedTuple

from ...capture import Call, Extractor, Reading
from ...readers import tool_table
from ...readers.file_effects import READS
from ...readers.tool_table import Outcome
from ...support import limits, paths
from ...support.file_times import Window
from ..compass import Compass
from .background_commands import BackgroundCommand
from .batch import Step, Ticket
from .concurrent_calls import ConcurrentCalls
from .file_ownership import credits_for
from .output_search import Leads, Outputs, find_outputs
from .script_outputs import Scripts

_MOST_PRINTED = 500
_STOPPING = {"interrupt", "terminate"}
# Seconds between looks at lasting commands, which grow with their age.
_SOONEST, _LATEST = 1, 30


class Exit(NamedTuple):
    """The host's word that a command of its shell has ended."""

    chat: str
    session: str
    at: float
    has_worked: bool


class OutputWatcher:
    """Only the worker's thread may use it, but for ``is_watching``."""

    def __init__(self, compass: Compass, extractor: Extractor) -> None:
        self._compass = compass
        self._extractor = extractor
        self._scripts = Scripts(compass)
        self._concurrent = ConcurrentCalls(compass.disk)
        self._background: dict[
            object, BackgroundCommand
        ] = {}  # by chat and session, or else by call
        self._late: list[tuple[Ticket, Outputs]] = []
        self._looked_at = 0.0
        self.is_watching = False

    def begin(self, ticket: Ticket, reading: Reading) -> None:
        """Take in a call whose text has just been read."""
        call = reading.call
        if reading.sandbox or (call.tool.effect in ("reads", "sends") and not reading.moves):
            return
        if _STOPPING.intersection(control := call.values(call.tool.control)):
            for key in self._background.keys() & {(call.chat, word) for word in control}:
                self._background[key].is_stopped = True
        self._scripts.learn(reading)
        leads = ticket.leads = self._leads(reading)
        self._concurrent.begin(call, leads.writable, leads.starting_points)

    def outputs(self, step: Step, reading: Reading) -> Outputs:
        """What a call has made by the time it returns. What follows comes from ``late``."""
        ticket, call = step.ticket, reading.call
        session, has_worked = tool_table.session(ticket.result), step.outcome is Outcome.WORKED
        if call.tool.control:
            if session and (command := self._background.get((call.chat, session.id))):
                self._polled(command, ticket, session.is_running, has_worked)
            return Outputs({})
        leads = self._with_printed(call, ticket.leads or self._leads(reading), ticket.result)
        is_running = bool(session and session.is_running)
        if session or reading.effects.is_detached:
            command = BackgroundCommand(ticket, leads, reading.effects.is_detached)
            if not is_running:
                command.end(ticket.ended, has_worked)
            self._keep((call.chat, session.id) if session else call, command)
            if is_running:
                return self._news(command)
        return self._search(ticket, leads, Window(call.at, ticket.ended), has_worked)

    def end(self, ticket: Ticket) -> None:
        """Other chats need no longer reckon with the call, unless its command runs on."""
        if not any(it.ticket is ticket and it.may_run for it in self._background.values()):
            self._concurrent.end(ticket.call, ticket.ended)

    def exited(self, exit_: Exit) -> None:
        command = self._background.get((exit_.chat, exit_.session))
        if command and not command.has_ended:
            command.running_at = exit_.at
            command.end(exit_.at, exit_.has_worked)
            self._search_late(command)

    @property
    def patience(self) -> float | None:
        """The seconds until ``late`` should be asked again; None if nothing is watched."""
        starts = [it.window.start for it in self._background.values() if it.is_watched]
        if not starts:
            return None
        pause = min(max((time.time() - max(starts)) / 60, _SOONEST), _LATEST)
        return max(self._looked_at + pause - time.monotonic(), 0)

    def late(self, at_once: bool) -> list[tuple[Ticket, Outputs]]:
        """What commands have written since their calls returned."""
        if at_once or self.patience == 0:
            self._looked_at = time.monotonic()
            watched = [command for command in self._background.values() if command.is_watched]
            self._late += [(command.ticket, self._news(command)) for command in watched]
        self.is_watching = self.patience is not None
        late, self._late = self._late, []
        return late

    def _leads(self, reading: Reading) -> Leads:
        effects, root = reading.effects, self._compass.astrbot_root
        leads = Leads(
            reading.cwd,
            [spelling.path for spelling in reading.spellings],
            shared=paths.join(root, "data/temp") if root else "",
            access=effects.access,
            globs=effects.globs,
            is_open_ended=effects.is_open_ended,
            edited=effects.edited,
            lists_folders=effects.lists_folders,
        )
        if _is_hearsay(reading.call):
            named = _safe(reading.call, [*leads.named, *reading.mentioned])
            return leads._replace(cwd=reading.call.workspace, named=named, globs={})
        if not effects.is_open_ended:
            return leads
        scripts = self._scripts.leads(reading)
        access = {at: max(how, effects.access.get(at, READS)) for at, how in scripts.paths.items()}
        return leads._replace(
            hinted=[*scripts.paths, *reading.mentioned],
            access=effects.access | access,
            globs=scripts.globs | effects.globs,
            other_cwds=list(dict.fromkeys([*reading.folders, *scripts.folders[:1]])),
            recalled={*scripts.recalled}.difference(leads.named, reading.mentioned),
        )

    def _with_printed(self, call: Call, leads: Leads, result: str) -> Leads:
        if not (leads.is_open_ended or leads.globs):
            return leads
        printed = _safe(call, self._extractor.mentioned(result, leads.cwd, leads.other_cwds))
        return leads._replace(printed=[*printed, *leads.printed][:_MOST_PRINTED])

    def _keep(self, key: object, command: BackgroundCommand) -> None:
        if command.may_run:
            command.choose_files(self._compass.disk, self._compass.gate())
        self._background[key] = command
        self.is_watching |= command.is_watched
        if len(self._background) > limits.COMMANDS:  # the oldest, but first of those that are over
            del self._background[
                min(self._background, key=lambda key: self._background[key].is_watched)
            ]

    def _polled(
        self, command: BackgroundCommand, poll: Ticket, is_running: bool, has_worked: bool
    ) -> None:
        command.leads = self._with_printed(command.ticket.call, command.leads, poll.result)
        if is_running and not command.has_ended:
            command.running_at = poll.ended
        elif not is_running:
            if not command.has_ended:  # the host has not said when
                command.end(poll.ended, has_worked)
            self._search_late(command)

    def _search_late(self, command: BackgroundCommand) -> None:
        ticket = command.ticket
        found = self._search(ticket, command.last_leads(), command.window, command.has_worked)
        self._late.append((ticket, found))
        if not command.may_run:
            self._concurrent.end(ticket.call, command.window.end)

    def _news(self, command: BackgroundCommand) -> Outputs:
        call, found = command.ticket.call, Outputs(command.news(self._compass.disk))
        if found.made:
            claims = self._concurrent.claims_against(call, command.working)
            self._credit(
                command.ticket, command.leads._replace(claims=claims), command.working, found
            )
        return self._a_members(call, found, command.has_worked) if call.by_member else found

    def _search(self, ticket: Ticket, leads: Leads, window: Window, has_worked: bool) -> Outputs:
        if not (leads.starting_points or leads.globs):
            return Outputs({})
        call = ticket.call
        leads = leads._replace(claims=self._concurrent.claims_against(call, window))
        found = find_outputs(self._compass.disk, self._compass.gate(), leads, window)
        self._concurrent.end(call, made=found.made)
        self._credit(ticket, leads, window, found)
        return self._a_members(call, found, has_worked) if call.by_member else found

    def _credit(self, ticket: Ticket, leads: Leads, window: Window, found: Outputs) -> None:
        disk, call = self._compass.disk, ticket.call
        ticket.credits |= credits_for(disk, call, leads, window, found.made, ticket.at_start)
        ticket.ended_writing = window.end

    def _a_members(self, call: Call, outputs: Outputs, has_worked: bool) -> Outputs:
        """Only those in the workspace: a member's text can point at files that others wrote."""
        if not (call.workspace and has_worked):
            return Outputs({})
        home, *looks = self._compass.disk.look([call.workspace, *outputs.made])
        found = zip(outputs.made.items(), looks, strict=True)
        made = {path: at for (path, at), look in found if paths.is_under(look.path, home.path)}
        return outputs._replace(made=made)


def _is_hearsay(call: Call) -> bool:
    """A member can have any text passed to a tool that never opens it, or echoed by one."""
    return call.by_member and not call.tool.vouches


def _safe(call: Call, leads: list[str]) -> list[str]:
    """Hearsay may lead only into the workspace: to look at \\\\server\\share is to log in there."""
    if not _is_hearsay(call):
        return leads
    home = call.workspace
    return [path for path in map(paths.normalise, leads) if home and paths.is_under(path, home)]
