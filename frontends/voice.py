"""Turning messages and rows into text for one reader."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from datetime import datetime, tzinfo
from typing import NamedTuple

from ..support import paths
from ..support.errors import CompassError
from ..support.folding import fold, split_matches
from ..support.formats.sheet import code_span
from ..support.records import ACTIONS, Record
from ..support.settings import LANGUAGES
from .messages import MESSAGES

_ECHO_CHARS = 300
_ACTIONS = dict(
    zip(ACTIONS, ("did_read", "did_write", "did_receive", "did_move", "did_remove"), strict=True)
)


class Words(str):
    """Our own words, which unlike a path or a user's text need no protecting."""


class Voice(NamedTuple):
    """How one reader is spoken to: language, time zone, and what their screen does to text."""

    language: str
    zone: tzinfo | None = None
    markdown: bool = False  # the platform would turn __init__.py into a bold "init"
    highlights: bool = False

    def say(self, key: str, **values: object) -> Words:
        """The message ``key``, with ``values`` in its blanks."""
        template = MESSAGES[key][LANGUAGES.index(self.language)]
        shown = {name: self._show(name, value) for name, value in values.items()}
        return Words(template.format(**shown, s="" if values.get("count") == 1 else "s"))

    def error(self, error: CompassError) -> Words:
        """What someone typed is echoed, but not at any length."""
        values = {
            name: f"{v[:_ECHO_CHARS]}…" if isinstance(v, str) and len(v) > _ECHO_CHARS else v
            for name, v in error.values.items()
        }
        return self.say(error.key, **values)

    def signed(self, lines: Sequence[str]) -> list[str]:
        """With the plugin's name before the first line."""
        return [f"{self.say('prefix')} {lines[0]}", *lines[1:]]

    def literal(self, text: str) -> str:
        """A path or a user's text, protected so that it arrives as it is."""
        text = paths.CONTROL.sub("\ufffd", text)
        return code_span(text) if self.markdown and text else text

    def rows(
        self,
        records: Sequence[Record],
        words: Sequence[str] = (),
        lacking: Mapping[int, Sequence[str]] | None = None,
    ) -> list[str]:
        """``words`` are highlighted. ``lacking`` has the typed numbers that a row is without."""
        lines = []
        for record in records:
            tags = {
                "tag_sandbox": record.sandbox,
                "tag_changed": record.alive and record.changed,
                "tag_pinned": record.pinned,
            }
            fields = [mark(record), f"[{record.role}]", *(self.say(t) for t in tags if tags[t])]
            if numbers := (lacking or {}).get(record.id):
                fields.append(self.say("tag_lacking", numbers=Words(" ".join(numbers))))
            lines.append(
                f"{' '.join(fields)} ✕{record.hit_count} {self._marked(record.path, words)}"
            )
            if record.note:
                lines.append(f"  ↳ {self._marked(record.note, words)}")
            lines += [f"  ← {self._marked(name, words)}" for name in _other_names(record, words)]
        return lines

    def activity(self, record: Record, at: float, actions: Mapping[str, int]) -> str:
        """A line of the journal: time, mark, what was done, and the path last."""
        done = (self.say(_ACTIONS[a]) + (f"✕{n}" if n > 1 else "") for a, n in actions.items())
        clock = datetime.fromtimestamp(at, self.zone).strftime("%H:%M")
        return f"{clock} {mark(record)} [{', '.join(done)}] {self.literal(record.path)}"

    def _marked(self, text: str, words: Sequence[str]) -> str:
        pieces = split_matches(text, words) if self.highlights and words else [text]
        return self.literal("".join(f"⟪{p}⟫" if n % 2 else p for n, p in enumerate(pieces)))

    def _show(self, name: str, value: object) -> object:
        if isinstance(value, CompassError):
            return self.error(value)
        if name == "at" and isinstance(value, int | float):
            return datetime.fromtimestamp(value, self.zone).strftime("%Y-%m-%d %H:%M")
        if isinstance(value, str | os.PathLike) and not isinstance(value, Words):
            return self.literal(str(value))
        return value


def _other_names(record: Record, words: Sequence[str]) -> list[str]:
    """The sender's name for it, and a path through a link if that is what matched."""
    unseen = [word for word in words if word not in fold(record.path)]
    links = [path for path in record.spellings if any(word in fold(path) for word in unseen)]
    return [*filter(None, [record.sent_as]), *links[:1]]


def mark(record: Record) -> str:
    return "?" if record.sandbox else "✓" if record.alive else "✗"


def find_zone(name: object) -> tzinfo | None:
    """AstrBot's time zone. Like the host, use the system's (None) if it names none we know."""
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name) if isinstance(name, str) and name else None
    except (KeyError, ValueError, OSError):
        return None
