"""The part of the upgrade to format 3 that turns a GBK cheat sheet or word list into UTF-8.

Releases up to 1.2.0 read GBK, also in a file whose other lines were UTF-8.
"""

import codecs
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from sqlite3 import Connection

from ..support import files, limits

COPY = ".before-upgrade"
_EVERYDAY_SHARE = 0.75


def convert(db: Connection, folder: Path) -> None:
    """Convert both files in ``folder``, and keep each original beside it."""
    pins = [text for row in db.execute("SELECT path, note FROM paths WHERE pinned") for text in row]
    for file in (folder / "paths.md", folder / "words.txt"):
        # The upgrade goes on without a file that it cannot change, and status names that file.
        with suppress(OSError):
            if file.stat().st_size <= limits.SHEET_BYTES:
                _convert(file, pins)


def _convert(file: Path, pins: Sequence[str]) -> None:
    original = file.read_bytes()
    if (converted := _as_utf8(original, pins)) != original:
        with files.replacing(file.with_name(file.name + COPY)) as scratch:
            scratch.chmod(file.stat().st_mode & 0o777 | 0o600)
            scratch.write_bytes(original)
        with files.replacing(Path(os.path.realpath(file))) as scratch:
            scratch.write_bytes(converted)


def _as_utf8(content: bytes, pins: Sequence[str]) -> bytes:
    """The content with its GBK lines in UTF-8; unchanged if it is in some other encoding."""
    if b"\0" in content or content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content  # UTF-16 or UTF-32
    lines = content.splitlines(keepends=True)
    texts = {line: _decoded(line, "utf-8") for line in lines if not line.isascii()}
    # A few GBK words are valid UTF-8 too, as 目录 is Ŀ¼. The pins show how those were read.
    pinned = [text.encode("gb18030") for text in pins if not text.isascii()]
    in_gbk = [line for line in texts if not texts[line] or any(pin in line for pin in pinned)]
    if in_gbk and all(max(text) < "\u0800" for text in texts.values() if text):
        in_gbk = list(texts)  # no line has Chinese in UTF-8, so the whole file is GBK
    converted = {line: text for line in in_gbk if (text := _decoded(line, "gb18030"))}
    if not _is_everyday_chinese("".join(converted.values())):
        return content
    return b"".join(converted[line].encode() if line in converted else line for line in lines)


def _decoded(line: bytes, encoding: str) -> str | None:
    try:
        return line.decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_everyday_chinese(text: str) -> bool:
    """Big5 and Latin-1 are often valid GBK too, but then give rare characters or kana."""
    codes = [char.encode("gb2312", "ignore") for char in text if not char.isascii()]
    everyday = [code for code in codes if code and not 0xA4 <= code[0] < 0xB0]
    return len(everyday) >= _EVERYDAY_SHARE * len(codes)
