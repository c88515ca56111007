"""The routes behind the console page. The host lets only its logged-in operator reach them."""

from __future__ import annotations

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from astrbot.api import web
from astrbot.api.star import Context

from ...operations import exporting
from ...operations.compass import PLUGIN_NAME
from ...support import failures, files, limits
from ...support.errors import CompassError, StorageError
from ...support.records import OPERATOR
from ...support.settings import LANGUAGES
from ..bot import Bot, explain_failure
from ..request import Request
from ..text.voice import Voice
from ..threads import off_loop
from . import jobs, views
from .fields import Fields
from .jobs import Job
from .views import Json

_BLOCK = 262_144
_VIEW_FIELDS = ("q", "role", "kind", "since", "written", "under", "folder", "page", "tab")


class Console:
    """Registers the routes, and runs the page's one long job."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._job: Job | None = None
        self._task: asyncio.Task[None] | None = None
        # The page's frame has no storage, so what it shows is kept here, in memory alone.
        self._view: dict[str, str] = {}

    def register(self, context: Context) -> None:
        for method, route, view in (
            ("GET", "search", _in_thread(views.search)),
            ("GET", "tree", _in_thread(views.tree)),
            ("GET", "health", _in_thread(views.health)),
            ("GET", "log", _in_thread(views.log)),
            ("GET", "trash", _in_thread(views.trash)),
            ("GET", "bans", _in_thread(views.bans)),
            ("GET", "export", _export),
            ("GET", "job", self._job_state),
            ("GET", "view", self._last_view),
            ("POST", "remember", self._remember),
            ("POST", "note", _in_thread(views.note)),
            ("POST", "preview", _in_thread(views.preview)),
            ("POST", "lift", _in_thread(views.lift)),
            ("POST", "upload", _upload),
            ("POST", "start", self._start),
        ):
            handler = self._handler(view)
            context.register_web_api(f"/{PLUGIN_NAME}/{route}", handler, [method], route)

    def _handler(
        self, view: Callable[[Request, Fields], Awaitable[Any]]
    ) -> Callable[[], Awaitable[Any]]:
        async def handle() -> Any:
            compass = self._bot.compass
            voice = Voice(compass.settings.reply_language)
            try:
                posted = web.request.method == "POST" and view is not _upload
                given = await web.request.json() if posted else dict(web.request.query.items())
                if not isinstance(given, dict):
                    raise CompassError("bad_request", field="JSON")
                fields = Fields(given)
                voice = Voice(fields.choice("lang", "", *LANGUAGES) or voice.language)
                compass.store.stop_if_closing()  # the host keeps routes after disable and uninstall
                answer = await view(self._bot.request(OPERATOR, voice), fields)
            except Exception as error:  # noqa: BLE001 - every failure gets a sentence
                return web.error_response(explain_failure(error, voice), status_code=_status(error))
            if isinstance(answer, dict):
                return web.json_response({"status": "ok", "data": answer})
            return answer

        return handle

    async def _start(self, request: Request, fields: Fields) -> Json:
        job = Job(fields.choice("kind", *jobs.KINDS))
        work = await off_loop(lambda: jobs.prepare(job, request, fields))
        if self._job and self._job.lines is None:
            raise CompassError("job_running")
        self._job = job
        if job.kind == "forget":
            self._view = {}
        request = request._replace(progress=lambda done: setattr(job, "done", done))

        async def finish() -> None:
            try:
                job.lines = await off_loop(lambda: work(request))
            except Exception as error:  # noqa: BLE001 - the page shows it
                job.failed, job.lines = True, [explain_failure(error, request.voice)]

        self._task = asyncio.create_task(finish())
        return {"job": vars(job)}

    async def _job_state(self, request: Request, fields: Fields) -> Json:
        return {"job": self._job and vars(self._job)}

    async def _last_view(self, request: Request, fields: Fields) -> Json:
        return {"view": self._view}

    async def _remember(self, request: Request, fields: Fields) -> Json:
        self._view = {name: fields.text(name)[: limits.PATH_CHARS] for name in _VIEW_FIELDS}
        return {}


def _status(error: Exception) -> int:
    if isinstance(error, StorageError):
        return 503
    return 400 if isinstance(error, CompassError) else 500


def _in_thread(
    view: Callable[[Request, Fields], Json],
) -> Callable[[Request, Fields], Awaitable[Json]]:
    return lambda request, fields: off_loop(lambda: view(request, fields))


async def _upload(request: Request, fields: Fields) -> Json:
    sent = (await web.request.files()).get("file")
    if sent is None:
        raise CompassError("bad_request", field="file")
    upload = os.urandom(6).hex()
    file, size = jobs.upload_file(request, upload), 0
    await off_loop(partial(_append, file, b""))
    while block := await sent.read(_BLOCK):
        if (size := size + len(block)) > limits.IMPORT_BYTES:
            await off_loop(file.unlink)
            raise CompassError("file_too_large", most=limits.IMPORT_BYTES // 2**20)
        await off_loop(partial(_append, file, block))
    return {"upload": upload}


def _append(file: Path, block: bytes) -> None:
    with failures.translated(file):
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("ab") as binary:
            binary.write(block)


async def _export(request: Request, fields: Fields) -> Any:
    prefix = request.path(fields.text("under") or None)
    name = f".pathcompass-{os.urandom(6).hex()}{files.PARTIAL}"
    file, _ = await off_loop(lambda: exporting.export(request.compass, name, prefix, False))
    headers = {"Content-Disposition": 'attachment; filename="pathcompass.jsonl"'}
    return web.stream_response(_drain(file), content_type="application/x-ndjson", headers=headers)


def _drain(file: Path) -> Iterator[bytes]:
    """Read the file and then delete it, so that no copy outlasts a /pathforget."""
    try:
        with file.open("rb") as binary:
            yield from iter(lambda: binary.read(_BLOCK), b"")
    finally:
        file.unlink()
