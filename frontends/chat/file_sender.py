"""Sending a file to the chat of one event, in the first form that its platform takes."""

import base64
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum
from typing import Any

from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent, MessageChain
from astrbot.api.message_components import File, Image

from ...operations.compass import Compass
from ...operations.pathget.send import SCRATCH, Arrival, OutgoingFile, Receipt, scratch_folder
from ...support import limits, paths
from ...support.errors import CompassError, StorageError
from ...support.records import Place
from ..host import astrbot_api, sandbox_files, send_faults
from ..host.astrbot_api import Host
from ..text import platform_limits

_CALLBACK = "callback_api_base"
_PICTURES = ("png", "jpg", "jpeg", "gif", "webp")  # what every chat program shows
_ADDRESS_SECONDS = 300  # for which the host serves a file by its callback
_one_in_memory = threading.Lock()


class _Form(Enum):
    PICTURE = "a picture"
    PATH = "a file"
    BYTES = "a file's contents"


class _Contents(File):
    """A file that is given whole. The host would take it for a path, if it has a callback."""

    async def to_dict(self) -> dict[str, Any]:
        return {"type": "file", "data": {"name": self.name, "file": self.url}}


class ChatFileSender:
    """Sends files for /pathget. Its methods block, so call them off the event loop."""

    def __init__(self, compass: Compass, host: Host, event: AstrMessageEvent) -> None:
        self._compass, self._host, self._event = compass, host, event
        self._way = astrbot_api.files_of(event)

    @property
    def goes_elsewhere(self) -> bool:
        return self._way.goes_elsewhere

    @property
    def most_files(self) -> int:
        return min(self._way.most_files, limits.SEND_FILES)

    def check_platform(self) -> None:
        event, needs = self._event, self._way.needs
        # In each of these cases the adapter would drop the file without a word.
        if needs == platform_limits.CALLBACK and not self._host.has_callback:
            raise CompassError("get_needs_option", option=_CALLBACK)
        if needs == platform_limits.UPLOADS and not getattr(
            event.client, "enable_file_upload", True
        ):
            raise CompassError("get_needs_option", option="misskey_enable_file_upload")
        mode = "active_send_mode"
        if needs == platform_limits.ACTIVE_MODE and not event.message_obj.raw_message.get(mode):
            raise CompassError("get_needs_option", option=mode)
        if needs == platform_limits.WEBHOOK and not event.webhook_client:
            raise CompassError("get_needs_webhook")
        if needs == platform_limits.WEBHOOK and event.is_private_chat():
            raise CompassError("get_webhook_is_groups")

    def check_allowed(self, path: str) -> None:
        if not self._host.may_send(self._event, path):
            raise CompassError("get_not_allowed")

    def fetch(self, place: Place, name: str, to: str) -> bool:
        try:
            return self._host.wait_for(sandbox_files.fetch(self._host, place, name, to))
        except Exception as error:  # each sandbox has errors of its own
            if isinstance(error, CompassError) and not isinstance(error, StorageError):
                raise
            logger.exception("Path Compass could not take a file out of a sandbox")
            return False

    def send(self, file: OutgoingFile) -> Receipt:
        way, has_raised = self._way, False
        for form in self._forms(file):
            faults, has_raised = self._try(form, file)
            is_recompressed = form is _Form.PICTURE and way.recompresses
            can_be_original = way.takes_files and not file.as_original
            if not faults:
                arrival = Arrival.CONFIRMED if way.confirms else Arrival.UNTOLD
                return Receipt(arrival, is_recompressed, can_be_original)
            if send_faults.is_timeout(faults, file.name):  # a second try could bring it twice
                return Receipt(Arrival.TIMED_OUT, is_recompressed, can_be_original)
        if way.takes_bytes and file.size > limits.INLINE_BYTES and not self._host.has_callback:
            most = limits.INLINE_BYTES // 2**20
            raise CompassError("get_out_of_reach", name=file.name, most=most, option=_CALLBACK)
        raise CompassError("get_failed" if has_raised else "get_probably_failed", name=file.name)

    def _forms(self, file: OutgoingFile) -> list[_Form]:
        """The forms in which the file can go, the best first."""
        way = self._way
        if file.size > way.most_bytes:
            raise CompassError("get_over_platform", name=file.name, most=way.most_bytes // 2**20)
        is_picture = paths.extension(file.name) in _PICTURES and way.takes_pictures
        pictures = [_Form.PICTURE] if is_picture and 0 < file.size <= limits.PICTURE_BYTES else []
        files = [_Form.PATH] if way.takes_files else []
        if way.takes_bytes and file.size <= limits.INLINE_BYTES:
            files.append(_Form.BYTES)
        if not (pictures or files):
            most = limits.PICTURE_BYTES // 10**6
            raise CompassError("get_only_pictures", name=file.name, most=most)
        return files + pictures if file.as_original else pictures + files

    def _try(self, form: _Form, file: OutgoingFile) -> tuple[list[str], bool]:
        """Send it in one form. Returns what went wrong, and whether that is beyond doubt."""
        try:
            with self._part(form, file) as part:
                complaints = self._host.wait_for(self._upload(part), timeout=None)
        except Exception as error:  # each adapter has errors of its own, whose text may name paths
            logger.exception(f"Path Compass could not send {form.value}")
            return send_faults.described(error), True
        return [] if self._way.confirms else complaints, False

    async def _upload(self, part: Any) -> list[str]:
        with send_faults.complaints() as heard:
            await self._event.send(MessageChain([part]))
        return heard

    @contextmanager
    def _part(self, form: _Form, file: OutgoingFile) -> Iterator[Any]:
        if form is _Form.BYTES:
            with _one_in_memory:
                yield _Contents(file.name, url=f"base64://{_encoded(file)}")
            return
        with self._path_of(form, file) as path:
            yield Image.fromFileSystem(path) if form is _Form.PICTURE else File(file.name, path)

    @contextmanager
    def _path_of(self, form: _Form, file: OutgoingFile) -> Iterator[str]:
        """The file's path or, where the adapter would misname or delete it, that of a hard link."""
        temp = self._compass.astrbot_data().temp
        is_scratch = paths.name(paths.parent(file.path)).startswith(SCRATCH)
        if is_scratch and self._way.needs == platform_limits.CALLBACK:
            yield _lasting_copy(file, temp)
            return
        # A picture carries no name, and where it is kept whole, the one on the disk is shown.
        ignores_disk = self._way.recompresses if form is _Form.PICTURE else self._way.takes_name
        is_misnamed = not ignores_disk and paths.name(file.path) != file.name
        is_at_risk = self._way.deletes_temp and paths.is_under(file.path, temp)
        if not (is_misnamed or is_at_risk):
            yield file.path
            return
        with scratch_folder(self._compass) as folder:
            path = os.path.join(folder, file.name)
            try:
                os.link(file.path, path)
            except OSError as error:
                if is_at_risk:
                    raise
                logger.warning(f"Path Compass sends a file under its name on disk: {error}")
                path = file.path
            yield path


def _lasting_copy(file: OutgoingFile, temp: str) -> str:
    """For a platform that is given an address, and opens it only after the send."""
    folder = tempfile.mkdtemp(prefix=SCRATCH, dir=temp)
    removal = threading.Timer(_ADDRESS_SECONDS, shutil.rmtree, [folder], {"ignore_errors": True})
    removal.daemon = True
    removal.start()
    return shutil.copyfile(file.path, os.path.join(folder, file.name))


def _encoded(file: OutgoingFile) -> str:
    with open(file.path, "rb") as binary:
        contents = binary.read(limits.INLINE_BYTES + 1)
    if len(contents) > limits.INLINE_BYTES:
        raise OSError("the file has grown since it was checked")
    return base64.b64encode(contents).decode()
