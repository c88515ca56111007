"""The routes behind the console page. The host admits its login, and API keys for plugins."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

from astrbot.api import web
from astrbot.api.star import Context

from ...formats.redact_paths import Mentions
from ...operations import pathforget
from ...operations.compass import PLUGIN_NAME
from ...support import limits
from ...support.errors import CompassError, StorageError
from ...support.records import OPERATOR
from ...support.settings import LANGUAGES
from ..host.chat_replies import explain_failure
from ..host.event_handlers import Bot
from ..host.worker_threads import off_loop
from ..request import Request
from ..text.formatting import Voice
from . import jobs, note_dialog, read_routes, row_files
from .file_transfer import Transfers
from .jobs import Job
from .request_fields import Fields, Json
from .saved_state import SavedState

_View = Callable[[Request, Fields], Awaitable[Any]]
_VIEW_FIELDS = "q role kind since written under folder page tab layout reader".split()


class Routes:
    """Registers the routes, and runs the page's one long job."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._job: Job | None = None
        self._task: asyncio.Task[None] | None = None
        self._saved = SavedState()
        self._transfers = Transfers()

    def register(self, context: Context) -> None:
        saved, transfers = self._saved, self._transfers
        self._bot.compass.on_forget.append(self._forget)
        for method, route, view in (
            ("GET", "search", _in_thread(partial(read_routes.search, saved=saved))),
            ("GET", "tree", _in_thread(read_routes.tree)),
            ("GET", "health", _in_thread(read_routes.health)),
            ("GET", "log", _in_thread(read_routes.log)),
            ("GET", "trash", _in_thread(read_routes.trash)),
            ("GET", "bans", _in_thread(read_routes.bans)),
            ("GET", "noted", _in_thread(partial(note_dialog.current, saved=saved))),
            ("GET", "file", _for_login(context, row_files.check)),
            ("GET", "contents", _for_login(context, row_files.contents)),
            ("GET", "download", _for_login(context, row_files.download)),
            ("GET", "export", transfers.download),
            ("GET", "job", self._job_state),
            ("GET", "view", self._last_view),
            ("POST", "remember", _in_thread(self._remember)),
            ("POST", "note", _in_thread(partial(note_dialog.save, saved=saved))),
            ("POST", "draft", _in_thread(partial(note_dialog.keep_draft, saved=saved))),
            ("POST", "preview", _in_thread(read_routes.preview)),
            ("POST", "lift", _in_thread(read_routes.lift)),
            ("POST", "pack", transfers.pack),
            ("POST", "upload", transfers.upload),
            ("POST", "discard", transfers.discard),
            ("POST", "start", self._start),
            ("POST", "seen", self._job_seen),
        ):
            handler = self._handler(view)
            context.register_web_api(f"/{PLUGIN_NAME}/{route}", handler, [method], route)

    async def close(self) -> None:
        await self._transfers.close()

    def _handler(self, view: _View) -> Callable[[], Awaitable[Any]]:
        async def handle() -> Any:
            compass = self._bot.compass
            voice = Voice(compass.settings.reply_language, on_page=True)
            try:
                posted = web.request.method == "POST" and view != self._transfers.upload
                given = await web.request.json() if posted else dict(web.request.query.items())
                if not isinstance(given, dict):
                    raise CompassError("bad_request", field="JSON")
                fields = Fields(given)
                if language := fields.choice("lang", "", *LANGUAGES):
                    voice = voice._replace(language=language)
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
        if job.kind == "import":
            self._transfers.claim(fields.text("upload"))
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

    async def _job_seen(self, request: Request, fields: Fields) -> Json:
        if self._job and self._job.lines is not None:
            self._job.seen = True
        return {}

    async def _last_view(self, request: Request, fields: Fields) -> Json:
        typing = self._saved.left_open()
        return {"view": self._saved.view, "typing": typing and typing._asdict()}

    def _remember(self, request: Request, fields: Fields) -> Json:
        view = {name: fields.text(name)[: limits.PATH_CHARS] for name in _VIEW_FIELDS}
        # A tab that was open during a forget must not bring the name back.
        gone = {name for name in view if pathforget.is_forgotten(request.compass, view[name])}
        if not gone:
            self._saved.view = view
        return {"forgotten": not gone.isdisjoint({"under", "folder"})}

    def _forget(self, under: Sequence[str]) -> None:
        self._saved.forget(under)
        if (job := self._job) and job.lines:
            job.lines = list(map(Mentions(under).redact, job.lines))


def _status(error: Exception) -> int:
    if isinstance(error, StorageError):
        return 503
    if isinstance(error, CompassError) and error.key == "login_only":
        return 403
    return 400 if isinstance(error, CompassError) else 500


def _in_thread(view: Callable[[Request, Fields], Any]) -> _View:
    return lambda request, fields: off_loop(lambda: view(request, fields))


def _for_login(context: Context, view: Callable[[Request, Fields], Any]) -> _View:
    """A view that refuses API keys. The host gives a key a name of its own, never the account's."""

    async def guarded(request: Request, fields: Fields) -> Any:
        account = context.get_config().get("dashboard", {}).get("username")
        if not account or web.request.username != account:
            raise CompassError("login_only")
        return await _in_thread(view)(request, fields)

    return guarded
