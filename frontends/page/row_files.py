"""The routes that read a row's file. They are for the console's login alone, never an API key."""

import base64
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from astrbot.api import web

from ...operations.pathget import for_console
from ...operations.pathget.for_console import OpenFile, Picture
from ...support import limits
from .. import arguments
from ..request import Request
from .request_fields import Fields, Json

_BLOCK = 262_144
_LARGEST_ID = 10**8 - 1
# No copy may outlast a forget in a cache, and no browser may take a file for a page.
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


def _id(fields: Fields) -> int:
    return arguments.number(fields.text("id"), "id", _LARGEST_ID)


def check(request: Request, fields: Fields) -> Json:
    """Asked before a download, since the console hides why one has failed."""
    file = for_console.open_row(request.compass, _id(fields))
    file.content.close()
    return {"name": file.name, "size": file.size}


def download(request: Request, fields: Fields) -> Any:
    file = for_console.open_row(request.compass, _id(fields))
    saved_as = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(file.name)}"}
    kind = "application/octet-stream"
    return web.stream_response(_blocks(file), content_type=kind, headers=_HEADERS | saved_as)


def _blocks(file: OpenFile) -> Iterator[bytes]:
    """The file as far as it was checked: a log may grow without end."""
    with file.content:
        for start in range(0, file.size, _BLOCK):
            yield file.content.read(min(_BLOCK, file.size - start))


def contents(request: Request, fields: Fields) -> Any:
    """The page's frame cannot fetch bytes, so a picture goes as a data: address."""
    encoding = fields.choice("encoding", "", "gb18030", "big5", "cp1252")
    found = for_console.preview(request.compass, _id(fields), encoding)
    data: Json
    if isinstance(found, Picture):
        data = {
            "picture": f"data:{found.media_type};base64,{base64.b64encode(found.content).decode()}"
        }
    else:
        data = {"text": found.text, "cut_at": limits.PREVIEW_TEXT_BYTES if found.is_cut else None}
    return web.json_response({"status": "ok", "data": data}, headers=_HEADERS)
