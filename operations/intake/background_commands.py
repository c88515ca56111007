"""Watching what a command writes when it runs on after its tool call has returned."""

import math
import time
from dataclasses import replace

from ...readers.file_effects import MAY_WRITE, READS, WRITES, Access
from ...support import limits
from ...support.credentials import is_credential
from ...support.disk_probe import Disk
from ...support.exclusions import Gate
from ...support.file_times import Window
from .batch import Ticket
from .written_file_scan import Leads, written_among

_MOST_WATCHED = 500
_QUIET_SECONDS = 60  # after these, a file that was written is taken for finished


class BackgroundCommand:
    """A command that outlasts its call. Only its own files are watched: others share its folder."""

    def __init__(self, ticket: Ticket, leads: Leads) -> None:
        self.ticket, self.leads = ticket, leads
        self.window = self._since = Window(ticket.call.at)
        self.running_at = ticket.ended  # when it was last known to run
        self.is_stopped = False  # the agent has ended it, as it would a server
        self.has_worked = False
        self._own: dict[str, Access] = {}  # by real path
        self._watched: dict[str, float] = {}  # each with when it was last seen written

    @property
    def is_watched(self) -> bool:
        return bool(self._watched)

    @property
    def has_ended(self) -> bool:
        return self.window.end < math.inf

    @property
    def may_run(self) -> bool:
        # Nothing tells when a detached program ends.
        return self.leads.effects.is_detached or not self.has_ended

    @property
    def writing_window(self) -> Window:
        """The time in which a write may be the command's own."""
        return self._since if self.may_run else self.window

    def choose_files(self, disk: Disk, gate: Gate) -> None:
        """Watch the files that it is told to write, that do not exist yet, or that it has begun."""
        leads = self.leads
        named = set(leads.named)
        spelled = [at for at in leads.writable if at in named or not is_credential(at)]
        looks = disk.look(spelled[:_MOST_WATCHED], limits.OUTPUT_SECONDS)
        begun = written_among(disk, [look.path for look in looks], self._since, {})
        for path, look in zip(spelled, looks, strict=False):
            access = leads.effects.access.get(path, MAY_WRITE)
            is_its_own = access >= WRITES or not look.exists or look.path in begun
            if is_its_own and look.stat and not gate.refuses(look.path, path):
                self._own[look.path] = access
        self._watched = dict.fromkeys(self._own, 0.0)

    def new_writes(self, disk: Disk) -> dict[str, float]:
        """Return the watched files that were written since the last look, each with its time."""
        now = time.time()
        written = written_among(disk, list(self._watched), self._since, self._own)
        changed = {path: at for path, at in written.items() if at != self._watched[path]}
        self._watched |= changed
        for path, at in written.items():
            if now - at > _QUIET_SECONDS:
                del self._watched[path]
        if now - self.window.start > 3_600 * limits.COMMAND_HOURS:
            self._watched.clear()
        return changed

    def end(self, at: float, has_worked: bool) -> None:
        self.window = self.window._replace(end=at)
        self.has_worked = has_worked
        if not self.may_run:
            self._watched.clear()

    def final_leads(self) -> Leads:
        """Return where to look for outputs once the command has ended.

        A short job is searched like any call. Whatever else turned up in the folder of a server,
        or of a command that hung or failed, may be anyone's.
        """
        leads = self.leads
        is_short = self.running_at - self.window.start <= 60 * limits.COMMAND_MINUTES
        has_finished = self.has_worked and not self.is_stopped
        if is_short and has_finished:
            return leads._replace(until=self.running_at)
        access = dict.fromkeys([*leads.named, *leads.hinted], READS) | self._own
        return leads._replace(
            named=[*self._own, *leads.named],
            printed=leads.printed if has_finished else (),
            effects=replace(leads.effects, access=access),
            until=self.ticket.ended,
        )
