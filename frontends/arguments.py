"""Reading a command's arguments, as typed on a phone or as a shell has split them."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..support import limits, paths
from ..support.errors import CompassError

# Keyboards pair curly quotes carelessly, so any one of a family closes any other.
_QUOTES = ('"“”＂„', "'‘’", "`", "「」", "『』")
_TOKEN = re.compile(
    r"(?P<option>[-–—－]+[A-Za-z]+[=＝])?(?:"
    + "|".join(rf"[{family}](.*?)[{family}](?=\s|$)" for family in _QUOTES)
    + r"|[“「『](.*?)[”」』])|\S+"  # Chinese goes on after a quote without a space
)
_OPTION = re.compile(r"(?:[-–—－]{2,}|[–—])([A-Za-zａ-ｚ][\w-]*)(?:[=＝](.*))?", re.DOTALL)
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)([smhdw]?|分钟|小时|天|周)")
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800, "": 86_400}
_SECONDS |= {"分钟": 60, "小时": 3_600, "天": 86_400, "周": 604_800}


class UsageError(CompassError):
    """A wrong call, to be answered with the command's usage."""


class Token(NamedTuple):
    text: str
    quoted: bool = False
    rest: str = ""  # the message from this token on, as typed


class Syntax(NamedTuple):
    """``usage`` is the one statement of a command's options: ``--name`` or ``--name VALUE``."""

    usage: str
    least: int = 0
    most: int | None = 0
    free_text: bool = False  # whatever follows the first operand is one text

    def takes_value(self, option: str) -> bool | None:
        found = re.search(rf"--{re.escape(option)}(?![\w-])( [A-Z0-9])?", self.usage)
        return bool(found[1]) if found else None


class Arguments(NamedTuple):
    operands: list[str]
    options: dict[str, list[str]]

    def has(self, option: str) -> bool:
        return option in self.options

    def value(self, option: str) -> str | None:
        return self.options[option][-1] if option in self.options else None

    def operand(self, n: int) -> str | None:
        return self.operands[n] if n < len(self.operands) else None

    def number(self, option: str, most: int, units: Sequence[str] = ()) -> int | None:
        text = self.value(option)
        for unit in units:
            text = text and text.removesuffix(unit)
        if text is not None and not (text.isdecimal() and len(text) < 9 and 1 <= int(text) <= most):
            raise UsageError("bad_value", option=f"--{option}", value=text)
        return None if text is None else int(text)


def split(message: str) -> Iterator[Token]:
    """Quotes count only around a whole word, so it's and C:\\dir\\ need no escaping."""
    if len(message) > limits.MESSAGE_CHARS:
        raise CompassError("message_too_long", most=limits.MESSAGE_CHARS)
    message = re.sub("[⟪⟫\u200b\u200e\u200f\u202a\u202c\ufeff]", "", message)
    message = re.sub(r"～(?=[/\\])", "~", message)
    for match in _TOKEN.finditer(message):
        inside = next((text for text in match.groups()[1:] if text is not None), None)
        text = match[0] if inside is None else (match["option"] or "") + inside
        yield Token(text, inside is not None and not match["option"], message[match.start() :])


def parse(tokens: Iterable[Token], syntax: Syntax) -> Arguments:
    found = Arguments([], {})
    stream = iter(tokens)
    only_operands = False
    for token in stream:
        option = None if token.quoted or only_operands else _OPTION.fullmatch(token.text)
        name = unicodedata.normalize("NFKC", option[1]).lower() if option else ""
        takes_value = syntax.takes_value(name) if option else None
        if token.text == "--" and not (token.quoted or only_operands):
            only_operands = True
        elif syntax.free_text and found.operands and takes_value is None:
            others = [other.text for other in stream]
            if not (others or token.quoted) and (option or re.fullmatch("-[a-z]+", token.text)):
                raise UsageError("unknown_option", option=token.text)  # mistyped, not a note
            as_typed = token.rest if others or not token.quoted else ""
            found.operands.append(as_typed or " ".join([token.text, *others]))
        elif option is None:
            is_path = syntax.most is not None and token.rest and not token.quoted
            if is_path and any(token.text[0] in family for family in _QUOTES):
                raise UsageError("open_quote")
            found.operands.append(token.text)
        elif takes_value is None:
            raise UsageError("unknown_option", option=f"--{name}")
        elif not takes_value and option[2] is not None:
            raise UsageError("bad_value", option=f"--{name}", value=option[2])
        else:
            value = option[2] or (next(stream, Token("")).text if takes_value else "")
            if takes_value and (not value or _OPTION.fullmatch(value)):
                raise UsageError("needs_value", option=f"--{name}")
            found.options.setdefault(name, []).append(value)
    if len(found.operands) < syntax.least:
        raise UsageError("too_few")
    if syntax.most is not None and len(found.operands) > syntax.most:
        raise UsageError("too_many")
    return found


def duration(text: str) -> float:
    """Seconds in 90m, 12h, 3d or 2w. A bare number is days."""
    match = _DURATION.fullmatch(unicodedata.normalize("NFKC", text).lower())
    if match is None:
        raise UsageError("bad_value", option="--since", value=text)
    return float(match[1]) * _SECONDS[match[2]]


def mappings(texts: Sequence[str]) -> list[tuple[str, str]]:
    """OLD=NEW pairs, the longest OLD first. A name may hold "=", but NEW starts at a root."""
    pairs = []
    for text in texts:
        cuts = [(text[: m.start()], text[m.end() :]) for m in re.finditer("[=＝]", text)]
        cuts = [(os.path.expanduser(old), os.path.expanduser(new)) for old, new in cuts]
        cut = next((cut for cut in cuts if all(map(paths.is_absolute, cut))), None)
        if cut is None or not paths.is_storable(text):
            raise UsageError("bad_value", option="--map", value=text)
        pairs.append((paths.normalise(cut[0]), paths.normalise(cut[1])))
    return sorted(pairs, key=lambda pair: -len(pair[0]))


def quote(text: str) -> str:
    """``text`` as one argument of a chat command."""
    if not re.search(r"\s", text):
        return text
    family = next((f for f in _QUOTES if not re.search(rf"[{f}]\s", text)), _QUOTES[0])
    return f"{family[0]}{text}{family[0] if family[0].isascii() else family[1]}"
