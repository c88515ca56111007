"""The running plugin as chat, tool and page meet it: events in, requests made, replies sent."""

import asyncio
import re
import time
from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent, MessageChain

from ...operations.compass import Compass, Progress
from ...operations.intake.call_queue import Recorder
from ...readers import tool_table
from ...support.errors import CompassError, StorageError
from ...support.records import Viewer
from ..chat import dispatch
from ..chat.file_sender import ChatFileSender
from ..request import Request
from ..text import platform_limits
from ..text.formatting import Voice, find_zone
from . import astrbot_api, ways_in
from .astrbot_api import Host
from .messages_heard import Listener
from .open_calls import OpenCalls
from .worker_threads import off_loop

_OPEN_CALL = "astrpathcompass.ticket"
_PROGRESS_SECONDS = 10.0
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
        self._tellings: set[asyncio.Task[None]] = set()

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
                if ticket.admitted and ticket.needs_look:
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
            await self.command(joined[0], event, joined[1])
            return
        if event.is_admin() and not astrbot_api.is_disabled("pathget"):
            room, chat = astrbot_api.room(event), astrbot_api.scope(event)
            shortlist = self.compass.shortlists.last_of(room, chat, event.get_sender_id())
            if shortlist and ways_in.is_pick(event, shortlist):
                await self.command("pathget", event, f"pathget {event.message_str}")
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
        return await self._reply(event, partial(dispatch.answer_if_sure, event.message_str, words))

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

    async def command(self, name: str, event: AstrMessageEvent, message: str = "") -> None:
        """Answer a command. ``message`` is how it would have been typed, if it was not."""
        event.should_call_llm(True)  # despite its name, this keeps the model from answering too
        answer = partial(dispatch.answer, name, message or event.message_str)
        await self._reply(event, answer, name == "pathimport" and event.is_admin())

    async def _reply(
        self,
        event: AstrMessageEvent,
        answer: Callable[[Request], list[str]],
        attached: bool = False,
    ) -> bool:
        """Send what ``answer`` gives, and return whether it gave anything."""
        settings, platform = self.compass.settings, platform_limits.named(event.get_platform_name())
        voice = Voice(settings.reply_language, None, platform.markdown, settings.highlight)
        exchanges: list[tuple[str, str]] = []
        try:
            request = self.request(astrbot_api.viewer(event), voice)._replace(
                attachment=await astrbot_api.attachment(event) if attached else None,
                progress=self._progress(event, voice),
                person=event.get_sender_id(),
                room=astrbot_api.room(event),
                tell_model=lambda asked, answered: exchanges.append((asked, answered)),
            )
            if not astrbot_api.is_disabled("pathget"):
                sender = ChatFileSender(self.compass, self.host, event)
                request = request._replace(file_sender=sender)
            lines = await off_loop(lambda: answer(request))
        except Exception as error:  # noqa: BLE001 - the host would echo its text to strangers
            lines = [explain_failure(error, voice)]
        if not lines:
            return False
        event.should_call_llm(True)
        for exchange in exchanges:  # in the background, since it waits for a running agent
            task = asyncio.create_task(self._tell_model(event, *exchange))
            self._tellings.add(task)
            task.add_done_callback(self._tellings.discard)
        if not await _send(event, lines, voice):
            self.speaks(event)  # a list that did not arrive is none to pick from
        return True

    async def _tell_model(self, event: AstrMessageEvent, asked: str, answered: str) -> None:
        try:
            await self.host.add_turn(event, asked, answered)
        except Exception:
            logger.exception("Path Compass could not add a sent file to the conversation")

    def _progress(self, event: AstrMessageEvent, voice: Voice) -> Progress:
        due = time.monotonic() + _PROGRESS_SECONDS / 2
        left = platform_limits.named(event.get_platform_name()).progress_lines

        def report(done: int) -> None:
            nonlocal due, left
            if left and time.monotonic() >= due:
                try:
                    self.host.wait_for(_send(event, [voice.say("progress", count=done)], voice))
                except StorageError:  # the work matters more than word of it
                    logger.warning("Path Compass gave up waiting to send a progress line")
                due, left = time.monotonic() + _PROGRESS_SECONDS, left - 1

        return report


def explain_failure(error: Exception, voice: Voice) -> str:
    """A sentence for the error being handled. Of a surprise, only the type leaves the log."""
    if isinstance(error, CompassError):
        return voice.error(error)
    logger.exception("Path Compass could not answer a request")
    return voice.say("unexpected", kind=type(error).__name__)


async def _send(event: AstrMessageEvent, lines: Sequence[str], voice: Voice) -> bool:
    """Send a reply, and tell whether all of it went.

    The handler does not return it, since a result could go to the text-to-image service.
    """
    is_whole = True
    for text in platform_limits.messages(lines, voice, event.get_platform_name()):
        try:
            chain = MessageChain().message(text).use_t2i(False).use_markdown(voice.markdown)
            await event.send(chain)
        except Exception:
            logger.exception("Path Compass could not send a message")
            is_whole = False
    return is_whole
