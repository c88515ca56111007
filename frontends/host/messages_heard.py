"""What a person says to the agent, also while it is at work."""

import asyncio
import time
from typing import Any

from astrbot.api.event import AstrMessageEvent, filter
from astrbot.api.message_components import File, Image, Reply, Video

from ...operations.intake.call_queue import Recorder
from ...operations.intake.turn_words import Message
from ...readers.tool_table import Outcome
from ...support import limits
from . import astrbot_api, received_files, ways_in

_NAME_THEIR_BOT = ("aiocqhttp", "telegram", "discord", "satori")
_CLOSE_WAIT = 5.0


class IsForTheBot(filter.CustomFilter):
    """Passes what has woken the bot, and a private chat's number, which needs no prefix."""

    def filter(self, event: AstrMessageEvent, cfg: Any) -> bool:
        if event.is_at_or_wake_command:
            return True
        return bool(event.is_private_chat()) and ways_in.looks_like_a_pick(event)


class Listener:
    """Passes messages and their files to the recorder. Use it only on the event loop."""

    def __init__(self) -> None:
        self._runs: dict[tuple[str, str], float] = {}  # when each person's run began
        self._fetches: dict[tuple[str, str], asyncio.Task[None]] = {}  # each person's last

    def run_begins(self, recorder: Recorder, event: AstrMessageEvent, request: Any) -> None:
        """Record the message that the model is about to get, and the files that came with it."""
        oldest = time.monotonic() - 60 * limits.OPEN_CALL_MINUTES
        self._runs = {key: since for key, since in self._runs.items() if since > oldest}
        self._runs[_who(event)] = time.monotonic()
        event.set_extra(astrbot_api.IS_A_TURN, True)
        recorder.hear(_message(event))
        _record(recorder, event, received_files.saved_for(request))

    def run_ends(self, event: AstrMessageEvent) -> None:
        self._runs.pop(_who(event), None)

    def is_at_work_for(self, event: AstrMessageEvent) -> bool:
        return _who(event) in self._runs

    def overhears(self, recorder: Recorder, event: AstrMessageEvent) -> None:
        """Watch a message that its sender's running agent may take in, with no hook for it."""
        if _who(event) not in self._runs or astrbot_api.is_a_command(event):
            return

        message = _message(event)._replace(interrupts=True)

        def handled(_: object) -> None:
            if not event.get_extra(astrbot_api.IS_A_TURN):
                self._fetches = {who: it for who, it in self._fetches.items() if not it.done()}
                taking_in = _take_in(recorder, event, message, self._fetches.get(_who(event)))
                self._fetches[_who(event)] = asyncio.create_task(taking_in)

        if task := asyncio.current_task():  # the host has one for each message
            task.add_done_callback(handled)

    async def close(self) -> None:
        """Give the files that are being fetched a moment, and then give them up."""
        if self._fetches:
            _, late = await asyncio.wait(self._fetches.values(), timeout=_CLOSE_WAIT)
            for fetch in late:
                fetch.cancel()


async def _take_in(
    recorder: Recorder, event: AstrMessageEvent, message: Message, before: asyncio.Task[None] | None
) -> None:
    """Have the host fetch the files that it would have, had the agent been idle."""
    if before:  # a sentence must not overtake the files that it is about
        await before
    event.set_extra(astrbot_api.IS_A_TURN, True)
    videos = []
    for part in astrbot_api.parts_of(event):
        with recorder.surviving():
            if isinstance(part, File):
                await part.get_file()
            elif isinstance(part, Video) and event.is_admin():
                videos.append(await part.convert_to_file_path())
    with recorder.surviving():
        recorder.hear(message)
        _record(recorder, event, videos)


def _record(recorder: Recorder, event: AstrMessageEvent, saved: list[str]) -> None:
    for call in received_files.files(event, saved):
        recorder.end(recorder.begin(call), Outcome.WORKED)


def _who(event: AstrMessageEvent) -> tuple[str, str]:
    return event.unified_msg_origin, event.get_sender_id()


def _message(event: AstrMessageEvent) -> Message:
    quotes = (part for part in event.get_messages() if isinstance(part, Reply))
    quoted = [quote.message_str or "" for quote in quotes if _is_a_persons(quote, event)]
    text = "\n".join([event.message_str[: limits.SAID_CHARS], *quoted])
    has_files = any(isinstance(it, File | Image | Video) for it in astrbot_api.parts_of(event))
    return Message(astrbot_api.scope(event), event.get_sender_id(), text, time.time(), has_files)


def _is_a_persons(quote: Reply, event: AstrMessageEvent) -> bool:
    """Whether the quoted message is surely not the bot's, which may tell what is inside a file."""
    sender, me = str(quote.sender_id or ""), event.get_self_id()
    if sender and sender == event.get_sender_id():
        return True
    # Telegram knows the bot by its name. Elsewhere a quote may have another id for it than ``me``.
    is_told_apart = event.get_platform_name() in _NAME_THEIR_BOT and event.get_group_id()
    return bool(is_told_apart and sender) and me not in (sender, quote.sender_nickname)
