"""A command that outlasts its call: what can still be taken for its work, and until when."""

from __future__ import annotations

import math
import time

from ...readers.file_effects import MAY_WRITE, READS, WRITES, Access
from ...support import limits
from ...support.credentials import is_credential
from ...support.disk import Disk
from ...support.exclusions import Gate
from ...support.file_times import Window
from .batch import Ticket
from .output_search import Leads, written_among

_MOST_WATCHED = 500
_QUIET_SECONDS = 60  # after these, a file that was written is taken for finished


class BackgroundCommand:
    """While it runs, people go on working in its folder. So only its own files are watched."""

    def __init__(self, ticket: Ticket, leads: Leads, is_detached: bool) -> None:
        self.ticket, self.leads = ticket, leads
        self._is_detached = is_detached  # then nothing tells when its program ends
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
        return self._is_detached or not self.has_ended

    @property
    def working(self) -> Window:
        """The time in which a write may be its own."""
        return self._since if self.may_run else self.window

    def choose_files(self, disk: Disk, gate: Gate) -> None:
        """Those that it is given to write, that are not there yet, or that it has begun on."""
        leads = self.leads
        named = set(leads.named)
        spelled = [at for at in leads.writable if at in named or not is_credential(at)]
        looks = disk.look(spelled[:_MOST_WATCHED], limits.OUTPUT_SECONDS)
        begun = written_among(disk, [look.path for look in looks], self._since)
        for path, look in zip(spelled, looks, strict=False):
            access = leads.access.get(path, MAY_WRITE)
            is_its_own = access >= WRITES or not look.exists or look.path in begun
            if is_its_own and look.stat and not gate.refuses(look.path, path):
                self._own[look.path] = access
        self._watched = dict.fromkeys(self._own, 0.0)

    def news(self, disk: Disk) -> dict[str, float]:
        """Its files that were written since the last look."""
        now = time.time()
        written = written_among(disk, list(self._watched), self._since, self._own)
        news = {path: at for path, at in written.items() if at != self._watched[path]}
        self._watched |= news
        for path, at in written.items():
            if now - at > _QUIET_SECONDS:
                del self._watched[path]
        if now - self.window.start > 3_600 * limits.COMMAND_HOURS:
            self._watched.clear()
        return news

    def end(self, at: float, has_worked: bool) -> None:
        self.window = self.window._replace(end=at)
        self.has_worked = has_worked
        if not self.may_run:
            self._watched.clear()

    def last_leads(self) -> Leads:
        """Where to look once it has ended.

        A short job is searched like any call. Whatever else turned up in the folder of a server,
        or of a command that hung or failed, may be anyone's.
        """
        leads = self.leads
        is_short = self.running_at - self.window.start <= 60 * limits.COMMAND_MINUTES
        has_finished = self.has_worked and not self.is_stopped
        if is_short and has_finished:
            return leads._replace(until=self.running_at)
        return leads._replace(
            named=[*self._own, *leads.named],
            printed=leads.printed if has_finished else (),
            access=dict.fromkeys([*leads.named, *leads.hinted], READS) | self._own,
            until=self.ticket.ended,
        )
