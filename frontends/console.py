"""The routes behind the console page. The host lets only its logged-in operator reach them."""

from __future__ import annotations

import asyncio
import os
import re
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from astrbot.api import web
from astrbot.api.star import Context

from ..operations import cleaning, exporting, mapping, notes, search
from ..operations.compass import PLUGIN_NAME, absolute
from ..support import files, limits, paths
from ..support.errors import CompassError, StorageError
from ..support.folding import split_matches
from ..support.records import OPERATOR, Place, Record
from ..support.settings import LANGUAGES
from . import arguments, commands, replies
from .arguments import Syntax
from .bot import Bot, explain_failure
from .request import Request
from .threads import off_loop
from .voice import Voice

Json = dict[str, Any]
_PAGE_ROWS = 25
_QUERY = Syntax(
    "[words] [--role ROLE] [--under DIR] [--since 3d] [--kind KIND] [--written]",
    most=None,
    flags=("written",),
    valued=("role", "under", "since", "kind"),
)
_SURROGATE = re.compile("[\ud800-\udfff]")  # JSON can spell one, and SQLite cannot take it


class Fields:
    """A request's input. Each field is checked as it is read."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        self._given = given

    def text(self, name: str) -> str:
        value = self._given.get(name, "")
        if not isinstance(value, str) or _SURROGATE.search(value):
            raise CompassError("bad_request", field=name)
        return value

    def flag(self, name: str) -> bool:
        value = self._given.get(name, False)
        if not isinstance(value, bool):
            raise CompassError("bad_request", field=name)
        return value

    def choice(self, name: str, *choices: str) -> str:
        if self.text(name) not in choices:
            raise CompassError("bad_request", field=name)
        return self.text(name)

    def options(self, *names: str) -> dict[str, list[str]]:
        return {name: [self.text(name)] for name in names if self.text(name)}


@dataclass
class Job:
    """Long work. The page starts it, and then asks how it is going."""

    kind: str
    done: int = 0
    lines: list[str] | None = None  # the reply, once there is one
    failed: bool = False


class Console:
    """Registers the routes, and runs the page's one long job."""

    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._job: Job | None = None
        self._task: asyncio.Task[None] | None = None

    def register(self, context: Context) -> None:
        for method, route, view in (
            ("GET", "search", _in_thread(_search)),
            ("GET", "tree", _in_thread(_tree)),
            ("GET", "health", _in_thread(_health)),
            ("GET", "export", _export),
            ("GET", "job", self._job_state),
            ("POST", "note", _in_thread(_note)),
            ("POST", "preview", _in_thread(_preview)),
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
                posted = web.request.method == "POST"
                given = await web.request.json() if posted else dict(web.request.query.items())
                if not isinstance(given, dict):
                    raise CompassError("bad_request", field="JSON")
                fields = Fields(given)
                voice = Voice(fields.choice("lang", "", *LANGUAGES) or voice.language)
                compass.store.stop_if_closing()  # the host keeps routes after disable and uninstall
                answer = await view(self._bot.request(OPERATOR, voice), fields)
            except Exception as error:  # noqa: BLE001 - every failure gets a sentence
                known = isinstance(error, CompassError)
                status = 503 if isinstance(error, StorageError) else 400 if known else 500
                return web.error_response(explain_failure(error, voice), status_code=status)
            if isinstance(answer, dict):
                return web.json_response({"status": "ok", "data": answer})
            return answer

        return handle

    async def _start(self, request: Request, fields: Fields) -> Json:
        kind = fields.choice("kind", "sweep", "history", "clean", "forget")
        run = await off_loop(lambda: _work(kind, request, fields))
        if self._job and self._job.lines is None:
            raise CompassError("job_running")
        job = self._job = Job(kind)
        request = request._replace(progress=lambda done: setattr(job, "done", done))

        async def finish() -> None:
            try:
                job.lines = await off_loop(lambda: run(request))
            except Exception as error:  # noqa: BLE001 - the page shows it
                job.failed, job.lines = True, [explain_failure(error, request.voice)]

        self._task = asyncio.create_task(finish())
        return {"job": vars(job)}

    async def _job_state(self, request: Request, fields: Fields) -> Json:
        return {"job": self._job and vars(self._job)}


def _work(kind: str, request: Request, fields: Fields) -> Callable[[Request], list[str]]:
    """A job's input is checked before it starts, so that a mistake is an error of the request."""
    if kind == "sweep":
        return replies.sweep
    if kind == "history":
        return replies.import_history
    prefix, dead_only = _prefix(request, fields), fields.flag("dead")
    if kind == "clean":
        return lambda request: replies.clean(request, prefix, dead_only)
    return lambda request: replies.forget(request, prefix)


def _in_thread(
    view: Callable[[Request, Fields], Json],
) -> Callable[[Request, Fields], Awaitable[Json]]:
    return lambda request, fields: off_loop(lambda: view(request, fields))


def _search(request: Request, fields: Fields) -> Json:
    pages = limits.RESULT_ROWS // _PAGE_ROWS
    page = arguments.number(fields.text("page") or "1", "page", pages)
    typed = arguments.parse(arguments.split(fields.text("q")), _QUERY)
    chosen = fields.options(*_QUERY.valued)  # with the page's controls; what is typed wins
    query = commands.query(request, typed._replace(options=chosen | typed.options))
    offset = (page - 1) * _PAGE_ROWS
    found = search.search(request.compass, OPERATOR, query._replace(limit=_PAGE_ROWS), offset)
    return {
        "rows": _rows(found.records, found.words),
        "guesses": found.words if found.approximate else [],
        "more": found.more and page < pages,
    }


def _tree(request: Request, fields: Fields) -> Json:
    under = request.path(fields.text("under") or None)
    top, branches = mapping.branches(request.compass, OPERATOR, under)
    trail = [{"path": at, "name": paths.name(at) or at} for at in reversed(paths.lineage(top))]
    return {
        "trail": trail if top else [],
        "branches": [{**b._asdict(), "name": paths.name(b.path) or b.path} for b in branches],
    }


def _health(request: Request, fields: Fields) -> Json:
    found, warnings, facts = replies.health(request, OPERATOR)
    totals = found.totals and {**found.totals._asdict(), "rows": found.totals.rows}
    return {"warnings": warnings, "facts": facts, "totals": totals}


def _note(request: Request, fields: Fields) -> Json:
    place = Place(absolute(fields.text("path")), fields.text("sandbox"))
    if place.sandbox and not request.compass.store.has(OPERATOR, place):
        raise CompassError("bad_request", field="sandbox")
    if fields.flag("remove"):
        notes.remove_note(request.compass, place)
    else:
        notes.note(request.compass, place, fields.text("text"))
    return {}


def _prefix(request: Request, fields: Fields) -> str:
    return cleaning.prefix_of(request.compass, fields.text("prefix"))


def _preview(request: Request, fields: Fields) -> Json:
    prefix = _prefix(request, fields)
    count, sample = cleaning.preview(request.compass, OPERATOR, prefix, fields.flag("dead"))
    return {"count": count, "rows": _rows(sample)}


async def _export(request: Request, fields: Fields) -> Any:
    prefix = request.path(fields.text("under") or None)
    name = f".pathcompass-{os.urandom(6).hex()}{files.PARTIAL}"
    file, _ = await off_loop(lambda: exporting.export(request.compass, name, prefix, False))
    headers = {"Content-Disposition": 'attachment; filename="pathcompass.jsonl"'}
    return web.stream_response(_drain(file), content_type="application/x-ndjson", headers=headers)


def _drain(file: Path) -> Iterator[bytes]:
    """A download leaves no copy behind for /pathforget to worry about."""
    try:
        with file.open("rb") as binary:
            yield from iter(lambda: binary.read(262_144), b"")
    finally:
        file.unlink()


def _rows(records: Sequence[Record], words: Sequence[str] = ()) -> list[Json]:
    return [
        {
            **record._asdict(),
            "path_pieces": split_matches(record.path, words),
            "note_pieces": split_matches(record.note, words),
        }
        for record in records
    ]
