"""Sending a file to the chat of one event, through the host, which alone opens it."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent, MessageChain
from astrbot.api.message_components import File

from ...operations.compass import Compass
from ...operations.pathget import OutgoingFile
from ...support import paths
from ...support.errors import CompassError
from ..host import astrbot_api
from ..host.astrbot_api import Host
from ..text import platform_limits

_CALLBACK = "callback_api_base"


class ChatFileSender:
    """Sends files for /pathget. Its methods block, so call them off the event loop."""

    def __init__(self, compass: Compass, host: Host, event: AstrMessageEvent) -> None:
        self._compass, self._host, self._event = compass, host, event
        self._way = platform_limits.files_on(event.get_platform_name())

    @property
    def goes_elsewhere(self) -> bool:
        return self._way.goes_elsewhere

    def check_platform(self) -> None:
        event, needs = self._event, self._way.needs
        # In each of these cases the adapter would drop the file without a word.
        if needs == platform_limits.IMPOSSIBLE:
            raise CompassError("get_platform_cannot")
        if needs == platform_limits.CALLBACK and not self._host.has_callback:
            raise CompassError("get_needs_callback", option=_CALLBACK)
        if needs == platform_limits.NO_GUILD and getattr(
            event.message_obj.raw_message, "guild_id", None
        ):
            raise CompassError("get_platform_cannot")
        if needs == platform_limits.WEBHOOK and not event.webhook_client:
            raise CompassError("get_needs_webhook")
        if needs == platform_limits.WEBHOOK and event.is_private_chat():
            raise CompassError("get_webhook_is_groups")

    def check_allowed(self, path: str) -> None:
        if not self._host.may_send(self._event, path):
            raise CompassError("get_not_allowed")

    def send(self, file: OutgoingFile) -> bool:
        if not (file.size or self._way.takes_empty):
            raise CompassError("get_empty", name=file.name)
        try:
            with self._path_of(file) as path:
                upload = self._upload(File(name=file.name, file=path))
                complaints = self._host.wait_for(upload, timeout=None)
        except Exception as error:  # each adapter has errors of its own, whose text may name paths
            logger.exception("Path Compass could not send a file")
            raise CompassError(self._way.failure, name=file.name, option=_CALLBACK) from error
        if complaints and not self._way.confirms:
            raise CompassError("get_probably_failed", name=file.name)
        return self._way.confirms

    async def _upload(self, part: File) -> list[str]:
        with astrbot_api.complaints() as heard:
            await self._event.send(MessageChain([part]))
        return heard

    @contextmanager
    def _path_of(self, file: OutgoingFile) -> Iterator[str]:
        """The file's path or, where the adapter would misname or delete it, that of a hard link."""
        temp = self._compass.astrbot_data().temp
        is_misnamed = not self._way.takes_name and paths.name(file.path) != file.name
        is_at_risk = self._way.deletes_temp and paths.is_under(file.path, temp)
        if not (is_misnamed or is_at_risk):
            yield file.path
            return
        with tempfile.TemporaryDirectory(prefix="pathcompass-", dir=temp) as folder:
            path = os.path.join(folder, file.name)
            try:
                os.link(file.path, path)
            except OSError as error:
                if is_at_risk:
                    raise
                logger.warning(f"Path Compass sends a file under its name on disk: {error}")
                path = file.path
            yield path
