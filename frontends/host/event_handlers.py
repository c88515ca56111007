"""The running plugin as chat, tool and page meet it: events in, and requests made."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

from astrbot.api.event import AstrMessageEvent

from ...operations.compass import Compass
from ...operations.intake.call_queue import Recorder
from ...readers import tool_table
from ...support.errors import CompassError
from ...support.records import Viewer
from ..request import Request
from ..text.formatting import Voice, find_zone
from . import astrbot_api, ways_in
from .astrbot_api import Host
from .chat_replies import ChatReplies
from .messages_heard import Listener
from .open_calls import OpenCalls
from .worker_threads import off_loop

_OPEN_CALL = "astrpathcompass.ticket"
_SHELL, _SEND = "astrbot_execute_shell", "send_message_to_user"


class Bot:
    """Joins the ``Compass`` to the running AstrBot."""

    def __init__(
        self, compass: Compass, host: Host, next_sweep: Callable[[], float | None]
    ) -> None:
        self.compass = compass
        self.host = host
        self.open_calls = OpenCalls(compass)
        self.listener = Listener()
        self._next_sweep = next_sweep
        self._asked_back: set[str] = set()  # the chats where the model's last reply has a question
        self._replies = ChatReplies(compass, host, self.request)

    @property
    def _recorder(self) -> Recorder | None:
        recorder = self.compass.recorder
        return recorder if isinstance(recorder, Recorder) else None

    async def tool_begins(
        self, event: AstrMessageEvent, tool: Any, args: Mapping[str, Any] | None
    ) -> None:
        """Record a call's start. Calls have no id, so the event holds its one open call."""
        if recorder := self._recorder:
            with recorder.surviving():
                ticket = recorder.begin(self.host.call(event, tool, args))
                event.set_extra(_OPEN_CALL, ticket)
                if recorder.must_look_first(ticket):
                    await off_loop(recorder.await_look)
        self.speaks(event)
        if tool.name == _SEND:
            other = tool_table.other_session(args or {}, event.unified_msg_origin)
            self.compass.shortlists.drop(other or event.unified_msg_origin)
        await self.open_calls.begin(event, tool.name, args or {})

    async def tool_ends(
        self, event: AstrMessageEvent, tool: Any, args: Mapping[str, Any] | None, result: Any
    ) -> None:
        text = astrbot_api.result_text(result)
        session = tool_table.session(text) if tool.name == _SHELL else None
        running = session.id if session and session.is_running else None
        if recorder := self._recorder:
            with recorder.surviving():
                begun = event.get_extra(_OPEN_CALL)
                event.set_extra(_OPEN_CALL, None)
                ticket = recorder.pair(begun, tool.name, lambda: self.host.call(event, tool, args))
                recorder.end(ticket, astrbot_api.outcome(result), text)
                if running:
                    exited = partial(recorder.exited, ticket.call.chat, running)
                    astrbot_api.on_exit(running, exited)
        await self.open_calls.end(event, running)

    async def model_answers(self, event: AstrMessageEvent, response: Any) -> None:
        self._asked_back.discard(event.unified_msg_origin)
        if re.search("[?？]", getattr(response, "completion_text", None) or ""):
            self._asked_back.add(event.unified_msg_origin)
        self.speaks(event)
        self.listener.run_ends(event)
        await self.open_calls.end(event)  # a call that raised has had no second hook

    def speaks(self, event: AstrMessageEvent) -> None:
        """End the chat's list: what the bot says next may have numbers of its own."""
        self.compass.shortlists.drop(astrbot_api.room(event))

    def receives(self, event: AstrMessageEvent, request: Any) -> None:
        """Record a message to the agent, and the files that come with it."""
        self.speaks(event)
        if recorder := self._recorder:
            with recorder.surviving():
                self.listener.run_begins(recorder, event, request)

    async def hears(self, event: AstrMessageEvent) -> None:
        """Answer a message that is ours though it is no command, or else watch it go by."""
        if astrbot_api.is_a_command(event):
            return
        if joined := ways_in.joined_command(event, self.host):
            await self._replies.command(joined[0], event, joined[1])
            return
        if event.is_admin() and not astrbot_api.is_disabled("pathget"):
            room, chat = astrbot_api.room(event), astrbot_api.scope(event)
            shortlist = self.compass.shortlists.last_of(room, chat, event.get_sender_id())
            if shortlist and ways_in.is_pick(event, shortlist):
                await self._replies.command("pathget", event, f"pathget {event.message_str}")
                return
            if await self._answers_sentence(event):
                return
        if (recorder := self._recorder) and event.is_at_or_wake_command:
            with recorder.surviving():
                self.listener.overhears(recorder, event)

    async def _answers_sentence(self, event: AstrMessageEvent) -> bool:
        if not self.compass.settings.plain_requests or self.listener.is_at_work_for(event):
            return False
        words = ways_in.file_asked_for(event, event.unified_msg_origin in self._asked_back)
        if words is None:
            return False
        return await self._replies.sentence(event, words)

    def request(self, viewer: Viewer, voice: Voice) -> Request:
        """A request with what only the running AstrBot knows filled in."""
        settings = self.compass.settings
        runtime = self.host.runtime(viewer.chat or None)
        next_sweep = self._next_sweep()
        zone = find_zone(self.host.zone_name)
        problems = {
            "runtime_none": runtime == "none",
            "runtime_sandbox": runtime == "sandbox" and not settings.llm_tool_enabled,
            "sweep_unscheduled": settings.sweep_enabled and next_sweep is None,
        }
        return Request(
            self.compass,
            viewer,
            voice._replace(zone=zone, now=self.compass.clock(), detailed=True),
            sandbox=astrbot_api.session_of(viewer.chat) if runtime == "sandbox" else "",
            conversations=self.host.conversations,
            host_warnings=[CompassError(key) for key in problems if problems[key]],
            next_sweep=next_sweep,
            workspace=cache(partial(self.host.workspace, viewer.chat)) if viewer.chat else None,
        )

    async def command(self, name: str, event: AstrMessageEvent) -> None:
        await self._replies.command(name, event, event.message_str)
