"""The console page's long work. The page starts a job, and then asks how it is going."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ...operations import pathclean, pathforget
from ...operations.shared import trash
from ...support import files
from ...support.errors import CompassError
from ...support.records import OPERATOR
from .. import arguments
from ..replies import pathimport, pathsweep
from ..replies.pathclean import cleaned
from ..replies.pathforget import forget
from ..request import Request
from . import read_routes
from .request_fields import Fields

KINDS = ("sweep", "history", "clean", "forget", "restore", "import")


@dataclass
class Job:
    kind: str
    done: int = 0
    lines: list[str] | None = None  # the reply, once there is one
    failed: bool = False
    undo: str = ""  # the name of the trash file that a clean has made
    seen: bool = False  # a page has shown the reply


Work = Callable[[Request], list[str]]


def prepare(job: Job, request: Request, fields: Fields) -> Work:
    """Check the input and return the work, so that a mistake fails the request, not the job."""
    if job.kind == "sweep":
        return pathsweep.reply
    if job.kind == "history":
        return pathimport.from_history
    if job.kind == "clean":
        return _clean(job, request, fields)
    return {"forget": _forget, "restore": _restore, "import": _import}[job.kind](request, fields)


def upload_file(request: Request, upload: str) -> Path:
    if not re.fullmatch("[0-9a-f]{12}", upload):
        raise CompassError("bad_request", field="upload")
    return request.compass.data_dir / files.scratch_name(upload)


def _clean(job: Job, request: Request, fields: Fields) -> Work:
    prefix, dead_only, only = read_routes.what_to_clean(request, fields)
    _expect(fields, pathclean.preview(request.compass, OPERATOR, prefix, dead_only, only).rows)

    def work(request: Request) -> list[str]:
        done = pathclean.clean(request.compass, prefix, dead_only, only, request.progress)
        if done:
            job.done, job.undo = done.rows, done.trash.name
        return cleaned(request.voice, prefix, done)

    return work


def _forget(request: Request, fields: Fields) -> Work:
    prefix = read_routes.prefix_of(request, fields)
    found = pathforget.preview(request.compass, OPERATOR, prefix)
    _expect(fields, found.rows)
    _expect(fields, found.trashed, "trashed")
    _expect(fields, found.kept, "kept")
    return lambda request: forget(request, prefix)


def _expect(fields: Fields, rows: int, field: str = "previewed") -> None:
    """Refuse to take more rows than the operator saw in the preview."""
    previewed = fields.count(field)
    if previewed is not None and rows > previewed:
        raise CompassError("count_grew", count=rows, previewed=previewed)


def _restore(request: Request, fields: Fields) -> Work:
    known = {file.name: file for file in trash.trash_files(request.compass)}
    file = known[fields.choice("name", *known)]
    return lambda request: pathimport.from_file(request, str(file), ())


def _import(request: Request, fields: Fields) -> Work:
    file = upload_file(request, fields.text("upload"))
    if not files.exists(file):
        raise CompassError("parcel_gone")
    try:
        typed = (line.strip() for line in fields.text("map").splitlines())
        mappings, encoding = arguments.mappings([*filter(None, typed)]), fields.text("encoding")
    except CompassError:
        files.remove(file)
        raise

    def work(request: Request) -> list[str]:
        try:
            return pathimport.from_file(request, str(file), mappings, encoding.strip() or None)
        finally:
            files.remove(file)

    return work
