"""Reading a command's arguments, as typed on a phone or as a shell has split them."""

import os
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..support import limits, paths
from ..support.errors import CompassError

# Keyboards pair curly quotes carelessly, so any one of a family closes any other.
_QUOTES = ('"“”＂„', "'‘’", "`", "「」", "『』")
_TOKEN = (  # as text, since the script never needs it compiled
    r"(?P<option>[-–—－]+[A-Za-z]+[=＝])?(?:"
    + "|".join(rf"[{family}](.*?)[{family}](?=[\s=＝]|$)" for family in _QUOTES)
    + r"|[“「『](.*?)[”」』])|\S+"  # Chinese goes on after a quote without a space
)
_OPTION = re.compile(r"(?:[-–—－]{2,}|[–—])([A-Za-zａ-ｚ][\w-]*)(?:[=＝](.*))?", re.DOTALL)
_PAIR_WORDS = 20
_SHOWN_OPTION = re.compile(r"--([\w-]+)( [A-Z0-9])?")
_DURATION = re.compile(r"(\d{1,6}(?:\.\d+)?)([smhdw]?|分钟|小时|天|周)")
_SECONDS = {"s": 1, "m": 60, "h": 3_600, "d": 86_400, "w": 604_800, "": 86_400}
_SECONDS |= {"分钟": 60, "小时": 3_600, "天": 86_400, "周": 604_800}


class UsageError(CompassError):
    """A wrong call, to be answered with the command's usage."""


class Token(NamedTuple):
    """One argument, and where it stands in the message."""

    text: str
    quoted: bool = False
    message: str = ""  # empty if a shell has split the arguments
    start: int = 0

    @property
    def rest(self) -> str:
        """The message from this token on, as typed."""
        return self.message[self.start :]

    @property
    def gap(self) -> str:
        """The blanks before this token, as typed."""
        before = self.message[: self.start]
        return before[len(before.rstrip()) :] if self.message else " "


class Syntax(NamedTuple):
    """What a command takes. Its options are those that ``usage`` shows."""

    usage: str
    least: int = 0  # operands
    most: int | None = 0
    free_text: bool = False  # whatever follows the first operand is one text
    lenient: bool = False  # an unknown option is just another operand

    @property
    def flags(self) -> list[str]:
        return [name for name, value in _SHOWN_OPTION.findall(self.usage) if not value]

    @property
    def valued(self) -> list[str]:
        """The options that are followed by a value, as in ``--name N``."""
        return [name for name, value in _SHOWN_OPTION.findall(self.usage) if value]

    def has(self, option: str) -> bool:
        return option in self.flags or option in self.valued


class Arguments(NamedTuple):
    """A parsed command line. Each option has a value for each time that it was given."""

    operands: list[str]
    options: dict[str, list[str]]

    def has(self, option: str) -> bool:
        return option in self.options

    def value(self, option: str) -> str | None:
        return self.options[option][-1] if option in self.options else None

    def operand(self, n: int) -> str | None:
        return self.operands[n] if n < len(self.operands) else None

    def without(self, option: str) -> list[str]:
        """The arguments as they could be typed again, less that option."""
        words = [f'"{word}"' if _option(word) else quote(word) for word in self.operands]
        for name in self.options:
            if name != option:
                words += filter(None, [f"--{name}", quote(self.options[name][-1])])
        return words

    def number(self, option: str, most: int, units: Sequence[str] = ()) -> int | None:
        text = self.value(option)
        if text is None:
            return None
        return number(text, option, most, units)


def split(message: str) -> Iterator[Token]:
    """Cut a chat message into arguments.

    Quotes count only around a whole word, so it's and C:\\dir\\ need no escaping.
    """
    if len(message) > limits.MESSAGE_CHARS:
        raise CompassError("message_too_long", most=limits.MESSAGE_CHARS)
    message = re.sub("[⟪⟫\u200b\u200e\u200f\u202a\u202c\ufeff]", "", message)
    message = re.sub(r"～(?=[/\\])", "~", message)
    for match in re.finditer(_TOKEN, message):
        inside = next((text for text in match.groups()[1:] if text is not None), None)
        text = match[0] if inside is None else (match["option"] or "") + inside
        yield Token(text, inside is not None and not match["option"], message, match.start())


def parse(tokens: Iterable[Token], syntax: Syntax) -> Arguments:
    """Sort the tokens into operands and options, or raise a UsageError."""
    found = Arguments([], {})
    stream = iter(tokens)
    only_operands = False
    for token in stream:
        literal = token.quoted or only_operands
        option = None if literal else _option(token.text)
        is_known = option is not None and syntax.has(option.name)
        if token.text == "--" and not literal:
            only_operands = True
        elif syntax.free_text and found.operands and not is_known:
            found.operands.append(_free_text(token, list(stream), looks_like_option=bool(option)))
        elif option is None or (syntax.lenient and not is_known):
            found.operands.append(_operand(token, syntax))
        else:
            found.options.setdefault(option.name, []).append(_value(option, stream, syntax))
    if len(found.operands) < syntax.least:
        raise UsageError("too_few")
    if syntax.most is not None and len(found.operands) > syntax.most:
        raise UsageError("too_many")
    return found


def asks_for_help(tokens: Sequence[Token], syntax: Syntax) -> bool:
    """Whether ``--help`` stands where an option could, which is not inside a note."""
    if syntax.free_text:
        tokens = tokens[:2]
    for text in (token.text for token in tokens if not token.quoted):
        if text == "--":
            break
        if (option := _option(text)) and option.name == "help":
            return True
    return False


class _Option(NamedTuple):
    name: str
    attached: str | None  # the value in --name=value


def _option(text: str) -> _Option | None:
    found = _OPTION.fullmatch(text)
    return _Option(unicodedata.normalize("NFKC", found[1]).lower(), found[2]) if found else None


def _value(option: _Option, stream: Iterator[Token], syntax: Syntax) -> str:
    if not syntax.has(option.name):
        raise UsageError("unknown_option", option=f"--{option.name}")
    if option.name in syntax.flags:
        if option.attached is not None:
            raise UsageError("takes_no_value", option=f"--{option.name}", value=option.attached)
        return ""
    value = option.attached or next(stream, Token("")).text
    if not value or _option(value):
        raise UsageError("needs_value", option=f"--{option.name}")
    return _whole_pair(value, stream) if option.name == "map" else value


def _whole_pair(text: str, stream: Iterator[Token]) -> str:
    """Join OLD=NEW again, where spaces or quotes have made several words of it."""
    for _ in range(_PAIR_WORDS):
        if _pair(text) or (token := next(stream, None)) is None or _option(token.text):
            break
        text += token.gap + token.text
    if not _pair(text):
        raise UsageError("bad_map", value=text)
    return text


def _operand(token: Token, syntax: Syntax) -> str:
    is_typed_path = syntax.most is not None and token.message and not token.quoted
    if is_typed_path and any(token.text[0] in family for family in _QUOTES):
        raise UsageError("open_quote")
    return token.text


def _free_text(first: Token, others: list[Token], looks_like_option: bool) -> str:
    """The rest of the message as typed, or of a shell's words joined again."""
    if not others:
        if first.quoted:
            return first.text
        if looks_like_option or re.fullmatch("-[a-z]+", first.text):  # mistyped, not a note
            raise UsageError("unknown_option", option=first.text)
    return first.rest or " ".join(token.text for token in (first, *others))


def number(text: str, option: str, most: int, units: Sequence[str] = ()) -> int:
    """A whole number from 1 to ``most``, as the value of ``option``. A unit may follow it."""
    digits = text
    for unit in units:
        digits = digits.removesuffix(unit)
    if not (digits.isdecimal() and len(digits) < 9 and 1 <= int(digits) <= most):
        raise UsageError("bad_number", option=f"--{option}", value=text, most=most)
    return int(digits)


def duration(text: str, option: str) -> float:
    """The seconds in a text such as 90m, 12h, 3d or 2w. A bare number is days."""
    match = _DURATION.fullmatch(unicodedata.normalize("NFKC", text).lower())
    if match is None:
        raise UsageError("bad_time", option=option, value=text)
    return float(match[1]) * _SECONDS[match[2]]


def mappings(texts: Sequence[str]) -> list[tuple[str, str]]:
    """The OLD=NEW pairs in the texts, with the longest OLD first."""
    pairs = []
    for text in texts:
        if (pair := _pair(text) or _pair(_side(text))) is None:  # or quoted as a whole
            raise UsageError("bad_map", value=text)
        pairs.append(pair)
    return sorted(pairs, key=lambda pair: -len(pair[0]))


def _pair(text: str) -> tuple[str, str] | None:
    """Split OLD=NEW at the first sign that leaves two absolute paths: a name may hold one too."""
    for sign in re.finditer("[=＝]", text[: 2 * limits.PATH_CHARS]):
        old, new = map(_side, (text[: sign.start()], text[sign.end() :]))
        if all(paths.is_absolute(side) and paths.is_storable(side) for side in (old, new)):
            return paths.normalise(old), paths.normalise(new)
    return None


def _side(text: str) -> str:
    text = text.strip()
    if any(text[:1] in family and text[-1:] in family for family in _QUOTES):
        text = text[1:-1]
    return os.path.expanduser(text) if paths.is_storable(text) else text


def quote(text: str) -> str:
    """Quote the text, if need be, so that a chat command reads it as one argument."""
    if not re.search(r"\s", text):
        return text
    family = next((f for f in _QUOTES if not re.search(rf"[{f}]\s", text)), _QUOTES[0])
    return f"{family[0]}{text}{family[0] if family[0].isascii() else family[1]}"
