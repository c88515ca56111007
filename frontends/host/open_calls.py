"""The tool calls under way that could start the script, kept where the script will find them."""

import asyncio
import os
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from astrbot.api.event import AstrMessageEvent

from ...formats import callers
from ...formats.callers import Caller
from ...operations.compass import Compass
from ...readers import tool_table
from ...support import files, limits
from ...support.astrbot_data import workspace_name
from . import astrbot_api
from .worker_threads import off_loop

_KEY = "astrpathcompass.caller"
_MOST = 100  # Windows limits the length of a variable
# Every chat's workspace has "Message" in its name.
_LEADS_TO_A_WORKSPACE = re.compile(r"workspaces|Message|\.\.")


class _Open(NamedTuple):
    caller: Caller
    since: float
    note: Path | None


class OpenCalls:
    """Tells the script whose calls are open. Use it only on the event loop."""

    def __init__(self, compass: Compass) -> None:
        self._notes = compass.data_dir / callers.NOTES
        self._log = compass.log
        self._open: dict[str, _Open] = {}

    async def begin(self, event: AstrMessageEvent, name: str, args: Mapping[str, Any]) -> None:
        await self.end(event)
        tool = tool_table.TOOLS.get(name, tool_table.UNKNOWN_TOOL)
        if tool.effect != "makes" or tool.control:
            return
        text = str(args.get(tool.shell or tool.code, ""))
        # A WebChat project can have any folder for its workspace.
        roams = event.get_platform_name() == "webchat" or bool(_LEADS_TO_A_WORKSPACE.search(text))
        caller = Caller(astrbot_api.viewer(event), workspace_name(event.unified_msg_origin), roams)
        key = files.random_id()
        note = self._notes / f"{key}.json" if "pathsearch" in text else None
        self._open[key] = _Open(caller, time.monotonic(), note)
        # Nothing tells when a subagent in the background has finished, so its call stays open.
        if not (name.startswith("transfer_to_") and args.get("background_task")):
            event.set_extra(_KEY, key)
        self._announce()
        if note:
            await off_loop(lambda: self._write(note, caller))

    async def end(self, event: AstrMessageEvent, running: str | None = None) -> None:
        """Close the event's call. Its note stays while the shell session ``running`` goes on."""
        ended = self._open.pop(event.get_extra(_KEY), None)
        if ended is None:
            return
        self._announce()
        if (note := ended.note) is None:
            return
        if running:
            astrbot_api.on_exit(running, lambda _: self._remove(note))
        else:
            await self._remove(note)

    def _announce(self) -> None:
        """Put the callers in the environment. Even an empty list shows that the bot is there."""
        oldest = time.monotonic() - 60 * limits.OPEN_CALL_MINUTES
        self._open = {key: it for key, it in self._open.items() if it.since > oldest}
        distinct = dict.fromkeys(it.caller for it in self._open.values())
        os.environ[callers.VARIABLE] = callers.to_text(distinct if len(distinct) <= _MOST else ())

    async def reset(self) -> None:
        """Forget every call, and remove the notes that a crash may have left behind."""
        self._open.clear()
        self._announce()
        await off_loop(self._remove_all)

    def _write(self, note: Path, caller: Caller) -> None:
        try:
            with files.replacing(note) as scratch:
                scratch.write_text(callers.to_text([caller]), "ascii")
        except OSError as error:  # the variable serves all but isolated commands
            self._log.warning(f"Path Compass could not tell its script who is calling: {error}")

    def _remove(self, note: Path) -> asyncio.Future[None]:
        return off_loop(lambda: files.remove(note))

    def _remove_all(self) -> None:
        try:
            for note in files.matching(self._notes, "*.json"):
                files.remove(note)
        except OSError as error:  # the script passes over a note that is old
            self._log.warning(f"Path Compass could not clear its notes of callers: {error}")
