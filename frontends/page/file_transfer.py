"""Files on their way to and from the page: uploads and exports. None of them stays."""

import asyncio
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from astrbot.api import logger, web

from ...operations import pathexport
from ...support import error_causes, files, limits
from ...support.errors import CompassError
from ..host.worker_threads import off_loop
from ..request import Request
from . import jobs
from .request_fields import Fields, Json

_BLOCK = 262_144


class Transfers:
    """Holds each file for a few minutes unless it is claimed. Use it only on the event loop."""

    def __init__(self) -> None:
        self._waiting: dict[str, tuple[Path, asyncio.TimerHandle]] = {}

    async def upload(self, request: Request, fields: Fields) -> Json:
        sent = (await web.request.files()).get("file")
        if sent is None:
            raise CompassError("bad_request", field="file")
        name = files.random_id()
        file, size = jobs.upload_file(request, name), 0
        self._hold(name, file)
        await off_loop(partial(_append, file, b""))
        while block := await sent.read(_BLOCK):
            if (size := size + len(block)) > limits.IMPORT_BYTES:
                await self._drop(name)
                raise CompassError("file_too_large", most=limits.IMPORT_BYTES // 2**20)
            await off_loop(partial(_append, file, block))
        return {"upload": name}

    async def pack(self, request: Request, fields: Fields) -> Json:
        """Write an export before its download, since the console hides why a download failed."""
        name = files.random_id()

        def export() -> tuple[Path, int]:
            prefix = request.path(fields.text("under") or None)
            return pathexport.export(request.compass, files.scratch_name(name), prefix, False)

        file, count = await off_loop(export)
        self._hold(name, file)
        return {"parcel": name, "count": count}

    async def download(self, request: Request, fields: Fields) -> Any:
        name = fields.text("parcel") or (await self.pack(request, fields))["parcel"]
        if (file := self.claim(name)) is None:
            raise CompassError("parcel_gone")
        self._hold(files.random_id(), file)  # in case the reader hangs up before the first byte
        headers = {"Content-Disposition": 'attachment; filename="pathcompass.jsonl"'}
        kind = "application/x-ndjson"
        return web.stream_response(_drain(file), content_type=kind, headers=headers)

    async def discard(self, request: Request, fields: Fields) -> Json:
        await self._drop(fields.text("upload"))
        return {}

    def claim(self, name: str) -> Path | None:
        """Take over a waiting file. The caller must then delete it."""
        if name not in self._waiting:
            return None
        file, timer = self._waiting.pop(name)
        timer.cancel()
        return file

    async def close(self) -> None:
        for name in list(self._waiting):
            await self._drop(name)

    def _hold(self, name: str, file: Path) -> None:
        loop = asyncio.get_running_loop()
        self._waiting[name] = file, loop.call_later(60 * limits.PARCEL_MINUTES, self._drop, name)

    def _drop(self, name: str) -> asyncio.Future[None]:
        return off_loop(partial(_remove, self.claim(name)))


def _remove(file: Path | None) -> None:
    try:
        if file:
            files.remove(file)
    except OSError as error:
        logger.warning(f"Path Compass left a scratch file to the sweep: {error}")


def _append(file: Path, block: bytes) -> None:
    with error_causes.translated(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as binary:
            binary.write(block)


def _drain(file: Path) -> Iterator[bytes]:
    """Read the file and then delete it, so that no copy outlasts a /pathforget."""
    try:
        with file.open("rb") as binary:
            yield from iter(lambda: binary.read(_BLOCK), b"")
    finally:
        _remove(file)
