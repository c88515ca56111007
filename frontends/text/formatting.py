"""Turning messages and rows into text for one reader."""

import os
import re
import time
from collections.abc import Mapping, Sequence
from datetime import date, datetime, tzinfo
from typing import NamedTuple

from ...formats.cheat_sheet import code_span
from ...support import paths
from ...support.errors import CompassError
from ...support.file_types import FOLDER, kind_of
from ...support.language.case_folding import fold, split_matches
from ...support.language.mangled_names import readable
from ...support.records import (
    MOVED,
    PICKED,
    READ,
    RECEIVED,
    REMOVED,
    SENT,
    UNCONFIRMED,
    USED,
    WRITTEN,
    Recalled,
    Record,
)
from ...support.settings import LANGUAGES
from .messages import BLANKS, LABELS, MESSAGES, SORTS
from .page_messages import ON_PAGE

_ECHO_CHARS = 300
_UNITS = ("KB", "MB", "GB", "TB")
_ACTIONS = {
    READ: "did_read",
    WRITTEN: "did_write",
    RECEIVED: "did_receive",
    SENT: "did_send",
    UNCONFIRMED: "did_hand_over",
    MOVED: "did_move",
    REMOVED: "did_remove",
    USED: "did_use",
}
# How a file came, for anyone and for the person with whom it was exchanged.
_CAME = {
    RECEIVED: ("came_received", "came_from_you"),
    SENT: ("came_sent", "came_to_you"),
    WRITTEN: ("came_written", "came_written"),
    READ: ("came_read", "came_read"),
    PICKED: ("came_picked", "came_picked"),
}
_NOUNS = {
    "image": "noun_image",
    "video": "noun_video",
    "audio": "noun_audio",
    "sheet": "noun_sheet",
    "document": "noun_document",
    "slides": "noun_slides",
    "archive": "noun_archive",
    "script": "noun_script",
    FOLDER: "noun_folder",
}


class Words(str):
    """Our own words, which unlike a path or a user's text need no protecting."""


class Voice(NamedTuple):
    """How one reader is spoken to: language, time zone, and what their screen does to text."""

    language: str
    zone: tzinfo | None = None
    markdown: bool = False  # the platform would turn __init__.py into a bold "init"
    highlights: bool = False
    now: float | None = None  # tags such as "yesterday" count from here; None is the present
    brief: bool = False  # for a model, which pays for each character
    # Whether rows have tags of age and use, and replies say what to try. The script's plain
    # output has neither, since programs parse it.
    detailed: bool = False
    on_page: bool = False  # the reader has buttons and boxes, not commands and options

    def say(self, key: str, **values: object) -> Words:
        """The message ``key``, with ``values`` in its blanks."""
        texts = ON_PAGE if self.on_page and key in ON_PAGE else MESSAGES
        template = texts[key][LANGUAGES.index(self.language)]
        shown = {name: self._show(name, value) for name, value in values.items()}
        shown |= {name: self._setting(name) for name in LABELS if f"{{{name}}}" in template}
        return Words(template.format(**shown, s="" if values.get("count") == 1 else "s"))

    def values(self, roles_or_kinds: Sequence[str]) -> Words:
        return Words(" ".join(map(self.value, roles_or_kinds)))

    def value(self, role_or_kind: str) -> str:
        """A role or a kind, as this reader may type it."""
        return self.sort(role_or_kind) if self.language == "zh" else role_or_kind

    def sort(self, role_or_kind: str) -> Words:
        return Words(SORTS[role_or_kind][LANGUAGES.index(self.language)])

    def usage(self, syntax: str) -> str:
        """A command's syntax, with what stands for its arguments in this reader's language."""
        if self.language != "zh":
            return syntax
        return re.sub(r"(?<![-\w])[A-Za-z]+(?: [a-z]+)*", lambda it: BLANKS[it[0]], syntax)

    def error(self, error: CompassError) -> Words:
        """The error's message. A long text that someone typed is echoed only in part."""
        values = {
            name: f"{v[:_ECHO_CHARS]}…" if isinstance(v, str) and len(v) > _ECHO_CHARS else v
            for name, v in error.values.items()
        }
        return self.say(error.key, **values)

    def signed(self, lines: Sequence[str]) -> list[str]:
        """The lines, with the plugin's name before the first."""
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
        recalled: Mapping[int, Recalled] | None = None,
    ) -> list[str]:
        """The rows' lines, with ``words`` marked. ``lacking`` has the typed words each lacks."""
        root = self.shared_folder([record.path for record in records])
        lines = [f"root: {root}"] if root else []
        for record in records:
            tags = self._tags(record, (lacking or {}).get(record.id, ()))
            path = self._marked(paths.relative(record.path, root), words)
            columns = [mark(record), f"[{record.role}]", *tags, f"✕{record.hit_count}", path]
            lines.append(" ".join(columns))
            if record.note:
                lines.append(f"  ↳ {self._marked(record.note, words)}")
            lines += [f"  ← {self._marked(name, words)}" for name in other_names(record, words)]
            if how := (recalled or {}).get(record.id):
                lines.append(f"  ※ {self.recalled(record, how)}")
        return lines

    def recalled(self, record: Record, how: Recalled) -> Words:
        """When and how a file came, and which of the asker's words were said of it."""
        kind = FOLDER if record.is_dir else kind_of(record.path) or kind_of(record.sent_as)
        key = _CAME[how.action][how.is_askers]
        came = self.say(key, day=self._day(how.at), kind=self.say(_NOUNS.get(kind, "noun_file")))
        return Words(f"{came} · {self.literal(' '.join(how.words))}")

    def _day(self, at: float) -> Words:
        day = self._date(at)
        key = "on_day" if day.year == self._today.year else "on_day_of_year"
        key = {0: "on_today", 1: "on_yesterday"}.get(self._days_since(at), key)
        return self.say(key, day=day)

    def shared_folder(self, listed: Sequence[str]) -> str:
        """For a brief reply, the folder that is worth a line of its own, if any is."""
        if not self.brief:
            return ""
        root = paths.best_root([paths.parent(path) for path in listed])
        saved = sum(len(path) - len(paths.relative(path, root)) for path in listed)
        return root if saved > len(f"root: {root}\n") else ""

    def _tags(self, record: Record, lacking: Sequence[str]) -> list[str]:
        has = {
            "tag_sandbox": record.sandbox,
            "tag_changed": record.alive and record.changed,
            "tag_pinned": record.pinned,
        }
        days = 0
        if self.detailed:
            days = self._days_since(record.last_hit) if record.last_hit else 0
            has |= {
                "tag_folder": record.is_dir,
                "tag_written": record.last_write is not None,
                "tag_received": record.last_received is not None,
                "tag_yesterday": days == 1,
                "tag_days_ago": days > 1,
            }
        has["tag_lacking"] = bool(lacking)
        return [self.say(tag, count=days, words=" ".join(lacking)) for tag in has if has[tag]]

    def _days_since(self, at: float) -> int:
        """The calendar days since then, so that last night is one day ago."""
        return (self._today - self._date(at)).days

    @property
    def _today(self) -> date:
        return self._date(time.time() if self.now is None else self.now)

    def _date(self, at: float) -> date:
        return datetime.fromtimestamp(at, self.zone).date()

    def action(self, action: str) -> Words:
        return self.say(_ACTIONS[action])

    def done(self, actions: Mapping[str, int]) -> str:
        """What was done to a file, as in "[read✕2, written]"."""
        return f"[{', '.join(self._times(action, n) for action, n in actions.items())}]"

    def _times(self, action: str, count: int) -> str:
        if count == 1:
            return self.action(action)
        if self.detailed and not self.brief:
            return self.say("times", action=self.action(action), count=count)
        return f"{self.action(action)}✕{count}"  # programs parse the script's output

    def moment(self, at: float) -> Words:
        """The day and the time, as a person says them."""
        return Words(f"{self._day(at).removeprefix('on ')} {self.clock(at)}")

    def when(self, at: float) -> Words:
        """A date or, for today and yesterday, that word and the time: a model may know neither."""
        if key := {0: "today_at", 1: "yesterday_at"}.get(self._days_since(at)):
            return self.say(key, clock=Words(self.clock(at)))
        return Words(self._date(at))

    def clock(self, at: float) -> str:
        return datetime.fromtimestamp(at, self.zone).strftime("%H:%M")

    def _marked(self, text: str, words: Sequence[str]) -> str:
        pieces = split_matches(text, words) if self.highlights and words else [text]
        return self.literal("".join(f"⟪{p}⟫" if n % 2 else p for n, p in enumerate(pieces)))

    def _setting(self, name: str) -> Words:
        label = LABELS[name][LANGUAGES.index(self.language)]
        template = "“{}”（{}）" if self.language == "zh" else '"{}" ({})'
        return Words(template.format(label, self.literal(name)))

    def _show(self, name: str, value: object) -> object:
        if isinstance(value, CompassError):
            return self.error(value)
        if name in ("roles", "kinds") and isinstance(value, tuple):
            return self.values(value)
        if name == "setting":
            return self._setting(str(value))
        if name == "at" and isinstance(value, int | float):
            return datetime.fromtimestamp(value, self.zone).strftime("%Y-%m-%d %H:%M")
        if isinstance(value, str | os.PathLike) and not isinstance(value, Words):
            return self.literal(str(value))
        return value


def other_names(record: Record, words: Sequence[str]) -> list[str]:
    """A row's other names: the sender's, and another spelling if that is what matched."""
    unseen = [word for word in words if word not in fold(record.path)]
    others = [*record.spellings, readable(record.path)]
    matched = [path for path in others if any(word in fold(path) for word in unseen)]
    return [*filter(None, [record.sent_as]), *matched[:1]]


def mark(record: Record) -> str:
    if record.sandbox:
        return "?"
    return "✓" if record.alive else "✗"


def file_size(count: int) -> str:
    size, unit = float(count), "B"
    for larger in _UNITS:
        if size >= 999.5:
            size, unit = size / 1_024, larger
    return f"{size:.1f} {unit}" if unit != "B" and size < 9.95 else f"{size:.0f} {unit}"


def clipped(text: str, most: int) -> str:
    """The text or, if it is longer, its two ends."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[1 - most // 2 :]}"


def size_of(lines: Sequence[str]) -> int:
    """The characters that the lines take of a reply's budget, each with its line break."""
    return sum(len(line) + 1 for line in lines)


def find_zone(name: object) -> tzinfo | None:
    """AstrBot's time zone. Like the host, use the system's (None) if it names none we know."""
    if not (isinstance(name, str) and name):
        return None
    from zoneinfo import ZoneInfo

    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        return None
