"""Answering a chat's message: running its command, sending the reply, and telling the model."""

import asyncio
import time
from collections.abc import Callable, Sequence
from functools import partial

from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent, MessageChain

from ...operations.compass import Compass, Progress
from ...support.errors import CompassError, StorageError
from ...support.records import Viewer
from ..chat import dispatch
from ..chat.file_sender import ChatFileSender
from ..request import Request
from ..text import platform_limits
from ..text.formatting import Voice
from . import astrbot_api
from .astrbot_api import Host
from .worker_threads import off_loop

_PROGRESS_SECONDS = 10.0


class ChatReplies:
    """Use it only on the event loop. ``request`` fills in what the running AstrBot knows."""

    def __init__(
        self, compass: Compass, host: Host, request: Callable[[Viewer, Voice], Request]
    ) -> None:
        self._compass, self._host, self._request = compass, host, request
        self._tellings: set[asyncio.Task[None]] = set()

    async def command(self, name: str, event: AstrMessageEvent, message: str) -> None:
        """Answer a command. ``message`` is how it would have been typed, if it was not."""
        event.should_call_llm(True)  # despite its name, this keeps the model from answering too
        answer = partial(dispatch.answer, name, message)
        await self._reply(event, answer, name == "pathimport" and event.is_admin())

    async def sentence(self, event: AstrMessageEvent, words: str) -> bool:
        """Send the file that a plain sentence asks for. Returns false if that is left undone."""
        return await self._reply(event, partial(dispatch.answer_if_sure, event.message_str, words))

    async def _reply(
        self,
        event: AstrMessageEvent,
        answer: Callable[[Request], list[str]],
        attached: bool = False,
    ) -> bool:
        """Send what ``answer`` gives, and return whether it gave anything."""
        settings, platform = (
            self._compass.settings,
            platform_limits.named(event.get_platform_name()),
        )
        voice = Voice(settings.reply_language, None, platform.markdown, settings.highlight)
        exchanges: list[tuple[str, str]] = []
        try:
            request = self._request(astrbot_api.viewer(event), voice)._replace(
                attachment=await astrbot_api.attachment(event) if attached else None,
                progress=self._progress(event, voice),
                person=event.get_sender_id(),
                room=astrbot_api.room(event),
                tell_model=lambda asked, answered: exchanges.append((asked, answered)),
            )
            if not astrbot_api.is_disabled("pathget"):
                sender = ChatFileSender(self._compass, self._host, event)
                request = request._replace(file_sender=sender)
            lines = await off_loop(lambda: answer(request))
        except Exception as error:  # noqa: BLE001 - the host would echo its text to strangers
            lines = [explain_failure(error, voice)]
            if not (
                event.call_llm or exchanges
            ):  # a fault of ours must not cost a sentence its turn
                return False
        if not lines:
            return False
        event.should_call_llm(True)
        for exchange in exchanges:  # in the background, since it waits for a running agent
            task = asyncio.create_task(self._tell_model(event, *exchange))
            self._tellings.add(task)
            task.add_done_callback(self._tellings.discard)
        if not await _send(event, lines, voice):
            self._compass.shortlists.drop(astrbot_api.room(event))  # nobody has seen that list
        return True

    async def _tell_model(self, event: AstrMessageEvent, asked: str, answered: str) -> None:
        try:
            await self._host.add_turn(event, asked, answered)
        except Exception:
            logger.exception("Path Compass could not add a sent file to the conversation")

    def _progress(self, event: AstrMessageEvent, voice: Voice) -> Progress:
        due = time.monotonic() + _PROGRESS_SECONDS / 2
        left = platform_limits.named(event.get_platform_name()).progress_lines

        def report(done: int) -> None:
            nonlocal due, left
            if left and time.monotonic() >= due:
                try:
                    self._host.wait_for(_send(event, [voice.say("progress", count=done)], voice))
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
