"""A row's file for the person at the console: whole, or as a picture or text to look at."""

import codecs
import os
from typing import BinaryIO, NamedTuple

from ...formats import text_lines
from ...support import limits, paths
from ...support.errors import CompassError
from ...support.file_types import kind_of, role_of
from ...support.records import OPERATOR, Record
from ..compass import Compass, brief_operation
from . import refusals

PICTURE, TEXT = "picture", "text"
# Only pixels, which cannot hold a script. So an SVG is text.
_PICTURE_TYPES = {
    **{name: f"image/{name}" for name in "png jpeg gif webp bmp avif heic heif".split()},
    "jpg": "image/jpeg",
    "ico": "image/x-icon",
}
_TEXT_KINDS = ("", "script", "webpage", "subtitles")
_TEXT_EXTENSIONS = "svg csv tsv md markdown txt rst tex".split()
# Should the path have become a link or a pipe since it was checked, neither is followed.
_OPEN_FLAGS = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)


class OpenFile(NamedTuple):
    """A file that has passed the refusals. Whoever gets it closes ``content``."""

    record: Record
    name: str
    size: int
    content: BinaryIO


class Picture(NamedTuple):
    media_type: str
    content: bytes


class Text(NamedTuple):
    text: str
    is_cut: bool


def shown_as(record: Record) -> str:
    """PICTURE or TEXT, by the row's names; empty for a file that can only be downloaded."""
    if _picture_type(record):
        return PICTURE
    name = _name_with_a_kind(record)
    is_text = kind_of(name) in _TEXT_KINDS or paths.extension(name) in _TEXT_EXTENSIONS
    return TEXT if is_text and role_of(name) != "db" else ""


def _picture_type(record: Record) -> str:
    return _PICTURE_TYPES.get(paths.extension(_name_with_a_kind(record)), "")


def _name_with_a_kind(record: Record) -> str:
    return record.path if kind_of(record.path) else record.sent_as or record.path


@brief_operation
def open_row(compass: Compass, id_: int) -> OpenFile:
    """Open a living row's file, unless /pathget would refuse it."""
    record = compass.store.row(OPERATOR, id_)
    if record is None:
        raise CompassError("row_is_gone")
    name = refusals.safe_name(record, compass.astrbot_data())
    if record.sandbox:  # its path would name another file on this machine
        raise CompassError("only_in_its_chat", name=name)
    refusals.check_row(compass, record, name)
    stat = refusals.last_look(compass, record, name)
    if not record.alive:
        raise CompassError("get_gone", name=name)
    try:
        content = open(record.path, "rb", opener=_no_link)  # noqa: SIM115 - the caller closes it
    except OSError as error:
        raise CompassError("unreadable", path=name, cause=error.strerror) from error
    # A folder above it may have been swapped for a link in between.
    opened = os.fstat(content.fileno())
    if opened.st_ino != stat.inode and (opened.st_size, opened.st_mtime) != (stat.size, stat.mtime):
        content.close()
        raise CompassError("get_replaced", name=name)
    return OpenFile(record, name, stat.size or 0, content)


def _no_link(path: str, flags: int) -> int:
    return os.open(path, flags | _OPEN_FLAGS)


def preview(compass: Compass, id_: int, encoding: str = "") -> Picture | Text:
    file = open_row(compass, id_)
    with file.content:
        if media_type := _picture_type(file.record):
            if file.size > (most := limits.PREVIEW_PICTURE_BYTES):
                raise CompassError("picture_too_large", most=most // 2**20)
            return Picture(media_type, file.content.read(file.size))
        start = file.content.read(min(file.size, limits.PREVIEW_TEXT_BYTES))
    is_cut = len(start) < file.size
    decoder = codecs.getincrementaldecoder(encoding or text_lines.encoding_of(start))()
    try:
        text = decoder.decode(start, final=not is_cut)  # the cut may have split a character
    except UnicodeError:
        raise CompassError("no_preview") from None
    if "\0" in text:
        raise CompassError("no_preview")
    return Text(text, is_cut)
