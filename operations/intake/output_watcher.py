"""Deciding where and when to look for a call's outputs, also of commands that are polled."""

from __future__ import annotations

from ...capture import Extractor, Reading
from ...support import paths, tools
from ...support.tools import Outcome
from ...support.window import Window
from ..compass import Compass
from .batch import Step
from .outputs import Leads, Outputs, find_outputs

_MOST_RUNNING = 64
_MOST_PRINTED = 500


class OutputWatcher:
    """Remembers the commands that are still running. Only the worker's thread may use it."""

    def __init__(self, compass: Compass, extractor: Extractor) -> None:
        self._compass = compass
        self._extractor = extractor
        self._running: dict[tuple[str, str], tuple[float, Leads]] = {}  # by chat and session

    def outputs(self, step: Step, reading: Reading) -> Outputs:
        """What a call made, once it has ended. A command that is still running has none yet."""
        call, result = reading.call, step.ticket.result
        start = call.at
        leads = Leads(reading.cwd, [*(s.path for s in reading.spellings), *reading.mentioned])
        session = tools.session(result)
        if session and (call.chat, session.id) in self._running:
            start, leads = self._running.pop((call.chat, session.id))
        printed = [*self._extractor.mentioned(result, leads.cwd), *leads.printed]
        leads = leads._replace(printed=printed[:_MOST_PRINTED])
        if session and session.is_running:
            self._running[call.chat, session.id] = start, leads
            if len(self._running) > _MOST_RUNNING:
                del self._running[next(iter(self._running))]
            return Outputs({})
        if call.by_member and not (call.workspace and step.outcome is Outcome.WORKED):
            return Outputs({})
        compass = self._compass
        if compass.astrbot_root:
            leads = leads._replace(shared=paths.join(compass.astrbot_root, "data/temp"))
        found = find_outputs(compass.disk, compass.gate(), leads, Window(start, step.ticket.ended))
        return self._inside(found, call.workspace or "") if call.by_member else found

    def _inside(self, outputs: Outputs, workspace: str) -> Outputs:
        """Only those in the workspace: a member's text can point at files that others wrote."""
        home, *looks = self._compass.disk.look([workspace, *outputs.made])
        found = zip(outputs.made.items(), looks, strict=True)
        made = {path: at for (path, at), look in found if paths.is_under(look.path, home.path)}
        return outputs._replace(made=made)
