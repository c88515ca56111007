"""Reading text files as editors save them: UTF-8, UTF-16 or GBK, with any line ending."""

from __future__ import annotations

import codecs
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import BinaryIO, NamedTuple

from ..support import limits
from ..support.pacing import paced

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Blanks, and the invisible marks that copying and pasting leaves around a line.
_PADDING = " \t\r\n\f\x1a\xa0\u3000\ufeff\u200b\u200e\u200f\u202a\u202c"
_QUOTES = {'"': '"', "'": "'", "`": "`", "“": "”", "‘": "’", "「": "」", "＂": "＂"}
_NON_ASCII = re.compile(r"[^\x00-\x7f]+")


class Line(NamedTuple):
    """``raw`` is the line as stored, for writing back. ``problem`` is a message key."""

    number: int
    text: str
    raw: str
    problem: str | None = None


class TextFile:
    def __init__(self, binary: BinaryIO) -> None:
        start = binary.read(4_096)
        # Byte encodings are carried as Latin-1, which splits into lines without losing a byte.
        self.carrier = _wide_encoding(start) or "latin-1"
        self._stream = io.TextIOWrapper(binary, self.carrier, errors="replace", newline="")
        self._has_utf8 = start.startswith(codecs.BOM_UTF8)
        self._has_gbk = False
        if self.carrier == "latin-1":
            self._survey()

    def lines(self) -> Iterator[Line]:
        for number, (raw, whole) in enumerate(self._raw_lines(), 1):
            text = self._decode(raw) if whole else None
            if text is None:
                yield Line(number, "", raw, "line_encoding" if whole else "line_too_long")
            else:
                yield Line(number, text.strip(_PADDING), raw)

    def to_raw(self, text: str) -> str:
        """A new line, spelled like the rest of the file."""
        if self.carrier != "latin-1":
            return text
        return text.encode("gb18030" if self._is_gbk else "utf-8").decode("latin-1")

    def to_bytes(self, raws: Iterable[str]) -> bytes:
        """An edit can leave too little everyday Chinese to recognise GBK by; then use UTF-8."""
        raws = list(raws)
        content = "".join(raws).encode(self.carrier)
        if not self._has_gbk or TextFile(io.BytesIO(content))._has_gbk:
            return content
        texts = ((raw, self._decode(raw)) for raw in raws)
        return b"".join(text.encode() if text else raw.encode("latin-1") for raw, text in texts)

    @property
    def _is_gbk(self) -> bool:
        return self._has_gbk and not self._has_utf8

    def _raw_lines(self) -> Iterator[tuple[str, bool]]:
        self._stream.seek(0)
        most = limits.IMPORT_LINE_CHARS
        while raw := self._stream.readline(most):
            rest = raw
            while len(rest) == most and rest[-1] not in "\r\n":
                rest = self._stream.readline(most)
            yield raw, rest is raw

    def _survey(self) -> None:
        """Most bytes are valid GBK, so it is believed only if it gives everyday Chinese."""
        everyday = total = 0
        for raw, _ in paced(self._raw_lines()):
            if raw.isascii():
                continue
            utf8, gbk = _as(raw, "utf-8"), _as(raw, "gb18030")
            if utf8 is not None and not _is_jumbled(utf8):
                self._has_utf8 = self._has_utf8 or max(utf8) >= "\u0800"
            elif gbk is not None:
                chars = "".join(_NON_ASCII.findall(gbk))
                total += len(chars)
                everyday += sum(map(_is_everyday, chars))
        self._has_gbk = total > 0 and everyday >= 0.75 * total

    def _decode(self, raw: str) -> str | None:
        if self.carrier != "latin-1":
            return None if "\ufffd" in raw else raw
        if raw.isascii():
            return raw
        utf8 = _as(raw, "utf-8")
        if self._has_gbk and (utf8 is None or self._is_gbk or _is_jumbled(utf8)):
            return _as(raw, "gb18030") or utf8
        return utf8


def unquote(text: str) -> str:
    quoted = len(text) > 1 and _QUOTES.get(text[0]) == text[-1]
    return text[1:-1] if quoted else text


def split_quoted(text: str) -> tuple[str, str] | None:
    """What a quote at the start of ``text`` encloses, and the rest."""
    end = text.find(_QUOTES[text[0]], 1) if text[:1] in _QUOTES else -1
    return (text[1:end], text[end + 1 :]) if end > 0 else None


def _wide_encoding(start: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    even, odd = start[::2].count(0), start[1::2].count(0)
    if abs(even - odd) > len(start) // 8:  # UTF-16 without a mark: every other byte of ASCII is 0
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _as(raw: str, encoding: str) -> str | None:
    try:
        return raw.encode("latin-1").decode(encoding)
    except UnicodeDecodeError:
        return None


def _is_jumbled(text: str) -> bool:
    """GBK that happens to be valid UTF-8 reads as a mix of alphabets: 目录 turns into Ŀ¼."""
    if not "\u0100" <= max(text) < "\u0800":
        return False
    if not all(
        char.isascii() or _is_everyday(char) for char in text.encode().decode("gbk", "replace")
    ):
        return False
    runs = _NON_ASCII.findall(unicodedata.normalize("NFC", text))
    return any(len(_alphabets(run)) > 1 for run in runs)


def _alphabets(run: str) -> set[str]:
    """Punctuation, symbols and accents go with any alphabet."""
    letters = (char for char in run if unicodedata.category(char)[0] not in "PSMZ")
    return {unicodedata.name(char, "?").split()[0] for char in letters}


def _is_everyday(char: str) -> bool:
    """In GB 2312, as a character or punctuation rather than as a foreign letter."""
    code = char.encode("gb2312", "ignore")
    return bool(code) and not 0xA4 <= code[0] < 0xB0
