"""Deciding where and when to look for a call's outputs, also after the call has returned."""

import time
from dataclasses import replace
from typing import NamedTuple

from ...capture import Call, Reading
from ...readers import free_text, tool_table
from ...readers.found_paths import Found
from ...readers.tool_table import Outcome
from ...support import limits, paths
from ...support.file_times import Window
from ..compass import Compass
from .background_commands import BackgroundCommand
from .batch import Step, Ticket
from .concurrent_calls import ConcurrentCalls
from .file_ownership import credits_for
from .script_write_targets import KnownScripts
from .written_file_scan import Leads, Outputs, OutputSearch

_MOST_PRINTED = 500
_STOPPING = {"interrupt", "terminate"}
# Seconds between looks at background commands, which grow with their age.
_SOONEST, _LATEST = 1, 30


class Exit(NamedTuple):
    """The host's notice that a command of its shell has ended."""

    chat: str
    session: str
    at: float
    has_worked: bool


class OutputWatcher:
    """Finds each call's outputs and watches its background commands, on the worker's thread."""

    def __init__(self, compass: Compass) -> None:
        self._compass = compass
        self._scripts = KnownScripts(compass)
        self._concurrent = ConcurrentCalls(compass.disk)
        self._background: dict[object, BackgroundCommand] = {}  # by (chat, session), or by call
        self._late: list[tuple[Ticket, Outputs]] = []
        self._looked_at = 0.0
        self.is_watching = False  # other threads may read this, and nothing else

    def begin(self, ticket: Ticket, reading: Reading) -> None:
        """Gather the leads of a call whose text has just been read."""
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
        """Find what a call has made by the time that it returns."""
        ticket, call = step.ticket, reading.call
        session, has_worked = tool_table.session(ticket.result), step.outcome is Outcome.WORKED
        if call.tool.control:
            if session and (command := self._background.get((call.chat, session.id))):
                self._polled(command, ticket, session.is_running, has_worked)
            return Outputs({})
        leads = _with_printed(call, ticket.leads or self._leads(reading), ticket.result)
        is_running = bool(session and session.is_running)
        if session or reading.effects.is_detached:
            command = BackgroundCommand(ticket, leads)
            if not is_running:
                command.end(ticket.ended, has_worked)
            self._watch((call.chat, session.id) if session else call, command)
            if is_running:
                return self._new_writes(command)
        return self._search(ticket, leads, Window(call.at, ticket.ended), has_worked)

    def end(self, ticket: Ticket) -> None:
        """End the call's claims against other chats, unless its command runs on."""
        if not any(it.ticket is ticket and it.may_run for it in self._background.values()):
            self._concurrent.end(ticket.call, ticket.ended)

    def exited(self, exit_: Exit) -> None:
        command = self._background.get((exit_.chat, exit_.session))
        if command and not command.has_ended:
            command.running_at = exit_.at
            command.end(exit_.at, exit_.has_worked)
            self._search_late(command)

    @property
    def next_look_in(self) -> float | None:
        """The seconds until the next look at background commands; None if none is watched."""
        starts = [it.window.start for it in self._background.values() if it.is_watched]
        if not starts:
            return None
        pause = min(max((time.time() - max(starts)) / 60, _SOONEST), _LATEST)
        return max(self._looked_at + pause - time.monotonic(), 0)

    def late(self, at_once: bool) -> list[tuple[Ticket, Outputs]]:
        """Collect what background commands have written since their calls returned."""
        if at_once or self.next_look_in == 0:
            self._looked_at = time.monotonic()
            watched = [command for command in self._background.values() if command.is_watched]
            self._late += [(command.ticket, self._new_writes(command)) for command in watched]
        self.is_watching = self.next_look_in is not None
        late, self._late = self._late, []
        return late

    def _leads(self, reading: Reading) -> Leads:
        call, root = reading.call, self._compass.astrbot_root
        named = [spelling.path for spelling in reading.spellings]
        attachments = paths.join(root, "data/temp") if root else ""
        if _is_untrusted(call):
            named = _safe(call, [*named, *reading.mentioned])
            effects = replace(reading.effects, globs={})
            return Leads(call.workspace, named, effects, attachments=attachments)
        leads = Leads(reading.cwd, named, reading.effects, attachments=attachments)
        return self._scripts.add_leads(leads, reading) if reading.effects.is_open_ended else leads

    def _watch(self, key: object, command: BackgroundCommand) -> None:
        if command.may_run:
            command.choose_files(self._compass.disk, self._compass.gate())
        self._background[key] = command
        self.is_watching |= command.is_watched
        if len(self._background) > limits.COMMANDS:  # the oldest, but first of those that are over
            oldest = min(self._background, key=lambda key: self._background[key].is_watched)
            del self._background[oldest]

    def _polled(
        self, command: BackgroundCommand, poll: Ticket, is_running: bool, has_worked: bool
    ) -> None:
        command.leads = _with_printed(command.ticket.call, command.leads, poll.result)
        if is_running and not command.has_ended:
            command.running_at = poll.ended
        elif not is_running:
            if not command.has_ended:  # the host has not said when
                command.end(poll.ended, has_worked)
            self._search_late(command)

    def _search_late(self, command: BackgroundCommand) -> None:
        ticket = command.ticket
        found = self._search(ticket, command.final_leads(), command.window, command.has_worked)
        self._late.append((ticket, found))
        if not command.may_run:
            self._concurrent.end(ticket.call, command.window.end)

    def _new_writes(self, command: BackgroundCommand) -> Outputs:
        ticket, window = command.ticket, command.writing_window
        if not (made := command.new_writes(self._compass.disk)):
            return Outputs({})
        leads = command.leads._replace(claims=self._concurrent.claims_against(ticket.call, window))
        return self._credit(ticket, leads, window, Outputs(made), command.has_worked)

    def _search(self, ticket: Ticket, leads: Leads, window: Window, has_worked: bool) -> Outputs:
        if not (leads.starting_points or leads.effects.globs):
            return Outputs({})
        leads = leads._replace(claims=self._concurrent.claims_against(ticket.call, window))
        found = OutputSearch(self._compass.disk, self._compass.gate(), leads, window).run()
        self._concurrent.end(ticket.call, made=found.made)
        return self._credit(ticket, leads, window, found, has_worked)

    def _credit(
        self, ticket: Ticket, leads: Leads, window: Window, found: Outputs, has_worked: bool
    ) -> Outputs:
        """Note how far each output is the chat's own, and return those that may be indexed."""
        disk, call = self._compass.disk, ticket.call
        ticket.credits |= credits_for(disk, call, leads, window, found.made, ticket.at_start)
        ticket.ended_writing = window.end
        if not call.by_member:
            return found
        # A member's text can point at files that others wrote, so only the workspace counts.
        if not (call.workspace and has_worked):
            return Outputs({})
        home, *looks = disk.look([call.workspace, *found.made])
        pairs = zip(found.made.items(), looks, strict=True)
        made = {path: at for (path, at), look in pairs if paths.is_under(look.path, home.path)}
        return Outputs(made, found.cut)


def _with_printed(call: Call, leads: Leads, result: str) -> Leads:
    """Add the paths in a result to the leads, unless the call can write only what it names."""
    if not (leads.effects.is_open_ended or leads.effects.globs):
        return leads
    printed = free_text.mentioned(result, [leads.cwd, *leads.other_cwds], Found.on_host())
    return leads._replace(printed=[*_safe(call, printed), *leads.printed][:_MOST_PRINTED])


def _is_untrusted(call: Call) -> bool:
    """Whether a member could have had any text passed to the tool, or echoed by it."""
    return call.by_member and not call.tool.vouches


def _safe(call: Call, leads: list[str]) -> list[str]:
    """Keep an untrusted call's leads inside its workspace: a look at a network share logs in."""
    if not _is_untrusted(call):
        return leads
    home = call.workspace
    return [path for path in map(paths.normalise, leads) if home and paths.is_under(path, home)]
