"""A row as a line of JSON, and back. Also reads the lines of hypxtmc/astrpathcompass."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from datetime import datetime, timezone
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..support import error_causes, files, limits, paths
from ..support.errors import CompassError
from ..support.language import fingerprints
from ..support.pacing import paced
from ..support.records import (
    ACTIONS,
    MENTIONED,
    PICKED,
    READ,
    RECEIVED,
    SENT,
    WRITTEN,
    Event,
    Record,
    Said,
    Sighting,
    Tally,
)

# Far from SQLite's 64 bits, so that sums of hits cannot overflow.
_MOST_HITS = 10**12
_LARGEST = 2**62
_FRACTION = re.compile(r"(?<=:\d\d)[.,](\d+)")


def write(records: Iterable[Record], dest: Path) -> int:
    """Write the records to ``dest``, all or nothing, and return their number."""
    count = 0
    with (
        error_causes.translated(dest),
        files.replacing(dest) as scratch,
        scratch.open("w", encoding="utf-8", newline="\n") as out,
    ):
        for record in paced(records):
            out.write(to_line(record) + "\n")
            count += 1
    return count


def append(records: Iterable[Record], dest: Path) -> None:
    """Add the records to ``dest``. They are on the disk when this returns."""
    text = "".join(f"{to_line(record)}\n" for record in paced(records))
    with error_causes.translated(dest):
        files.append(dest, text.encode())


def to_line(record: Record, more: Mapping[str, Any] | None = None) -> str:
    """A record as a line of JSON. The fields in ``more`` come last, and an import ignores them."""
    fields = {
        "path": record.path,
        "role": record.role,
        **_use(record),
        "alive": None if record.sandbox else bool(record.alive),
        "changed": bool(record.changed),
        "size": record.size,
        "mtime": record.mtime,
        "note": record.note,
        "plugin_name": record.plugin_name,
        "is_dir": bool(record.is_dir),
        "sandbox": record.sandbox or None,
        "pinned": bool(record.pinned),
        "chats": list(map(_chat, record.chats)),
        **_later_use(record),
        "moved_from": record.moved_from or None,
        "sent_as": record.sent_as or None,
        "spellings": record.spellings,
        "noted_as": record.noted_as or None,
        "journal": [
            {**event._asdict(), "at": _iso(event.at), "members": bool(event.members)}
            for event in record.journal
        ],
        "earlier_notes": record.earlier_notes,
        "said": list(map(_said_fields, record.said)),
    }
    return json.dumps({**fields, **(more or {})}, ensure_ascii=False)


def from_path(path: str) -> Record:
    """The record that ``from_fields`` would make of a path alone, but far quicker."""
    return Record(path, alive=False)


def from_fields(fields: Mapping[str, Any], now: float) -> Record:
    """The record for a line's fields. Only ``path`` is required; a bad field is an error."""
    if not isinstance(fields.get("path"), str):
        raise CompassError("line_no_path")
    spellings = _items(fields, "spellings", str)
    if not all(map(paths.is_storable, spellings)):
        raise CompassError("line_bad_field", field="spellings")
    note = fields.get("note") or ""
    if not isinstance(note, str):
        raise CompassError("line_bad_field", field="note")
    mtime = _number(fields, "mtime", -_LARGEST, _LARGEST) or None  # 0 stands for unknown
    size = _number(fields, "size", -1, _LARGEST)
    hit_count, first_hit, last_hit = _read_use(fields, now)
    return Record(
        path=fields["path"],
        sandbox=_label(fields, "sandbox"),
        plugin_name=_label(fields, "plugin_name"),
        hit_count=hit_count,
        first_hit=first_hit,
        last_hit=last_hit,
        alive=_flag(fields, "alive"),
        changed=_flag(fields, "changed"),
        is_dir=_flag(fields, "is_dir"),
        size=None if size is None or mtime is None else int(size),
        mtime=None if size is None else mtime,
        note=note,
        pinned=_flag(fields, "pinned") or bool(note.strip()),
        chats=tuple(
            Tally(
                _label(chat, "chat"),
                _flag(chat, "members"),
                *_read_use(chat, now),
                _heat(chat),
                _past(chat, "last_write", now),
                _past(chat, "last_received", now),
                _sighting(chat),
            )
            for chat in _items(fields, "chats", dict)
            if chat.get("chat")
        ),
        heat=_heat(fields),
        moved_from=_label(fields, "moved_from"),
        last_write=_past(fields, "last_write", now),
        last_received=_past(fields, "last_received", now),
        sent_as=_label(fields, "sent_as"),
        spellings=tuple(spellings),
        noted_as=_label(fields, "noted_as"),
        journal=tuple(_event(event, now) for event in _items(fields, "journal", dict)),
        earlier_notes=tuple(_items(fields, "earlier_notes", str)),
        said=said_in(fields, now),
    )


def said_in(fields: Mapping[str, Any], now: float) -> tuple[Said, ...]:
    return tuple(_said(item, now) for item in _items(fields, "said", dict))


def _said_fields(said: Said) -> dict[str, object]:
    as_hex = {key: value.hex() for key, value in said._asdict().items() if isinstance(value, bytes)}
    return {**said._asdict(), **as_hex, "at": _iso(said.at)}


def _said(fields: Mapping[str, Any], now: float) -> Said:
    try:
        salt, telling, lesser = (bytes.fromhex(fields[key]) for key in Said._fields[:3])
    except (KeyError, TypeError, ValueError):
        raise CompassError("line_bad_field", field="said") from None
    at, actions = _past(fields, "at", now), _items(fields, "actions", str)
    is_whole = not (len(telling) % fingerprints.BYTES or len(lesser) % fingerprints.BYTES)
    is_bounded = 0 < len(telling + lesser) <= fingerprints.BYTES * limits.SAID_WORDS
    is_known = actions and {*actions} <= {READ, WRITTEN, RECEIVED, SENT, MENTIONED, PICKED}
    if (
        at is None
        or len(salt) != fingerprints.SALT_BYTES
        or not (is_whole and is_bounded and is_known)
    ):
        raise CompassError("line_bad_field", field="said")
    by_member = None if fields.get("by_member") is None else _flag(fields, "by_member")
    generation = int(_number(fields, "generation", 0, _MOST_HITS) or 0)
    chat = _label(fields, "chat")
    return Said(salt, telling, lesser, chat, by_member, at, tuple(actions), generation)


def _chat(tally: Tally) -> dict[str, object]:
    return {
        "chat": tally.chat,
        "members": bool(tally.members),
        **_use(tally),
        **_later_use(tally),
        "seen": tally.seen and tally.seen._asdict(),
    }


def _sighting(chat: Mapping[str, Any]) -> Sighting | None:
    seen = chat.get("seen") or {}
    if not isinstance(seen, dict):
        raise CompassError("line_bad_field", field="seen")
    size, mtime, ctime = (_number(seen, key, -_LARGEST, _LARGEST) for key in Sighting._fields[:3])
    if size is None or mtime is None:
        return None
    return Sighting(int(size), mtime, ctime, _flag(seen, "is_own"))


def _use(of: Record | Tally) -> dict[str, object]:
    return {
        "hit_count": of.hit_count,
        "first_hit": _iso(of.first_hit),
        "last_hit": _iso(of.last_hit),
    }


def _later_use(of: Record | Tally) -> dict[str, object]:
    """The fields of a row's use that format 2 added."""
    return {
        "heat": of.heat,
        "last_write": _iso(of.last_write),
        "last_received": _iso(of.last_received),
    }


def _iso(at: float | None) -> str | None:
    return None if at is None else datetime.fromtimestamp(at, timezone.utc).isoformat()


def _items(fields: Mapping[str, Any], key: str, kind: type) -> list[Any]:
    if not (items := fields.get(key)):
        return []
    if not isinstance(items, list) or not all(isinstance(item, kind) for item in items):
        raise CompassError("line_bad_field", field=key)
    return items


def _event(fields: Mapping[str, Any], now: float) -> Event:
    at, times = _time(fields, "at"), _number(fields, "times", 1, _MOST_HITS) or 1
    if at is None or fields.get("action") not in (*ACTIONS, PICKED):
        raise CompassError("line_bad_field", field="journal")
    at = round(max(0, min(at, now)), 3)
    return Event(fields["action"], at, int(times), _label(fields, "chat"), _flag(fields, "members"))


def _past(fields: Mapping[str, Any], key: str, now: float) -> int | None:
    """The time in a field, but never a future one, which would keep its row on top."""
    at = None if fields.get(key) is None else _time(fields, key)
    return None if at is None else max(0, int(min(at, now)))


def _heat(fields: Mapping[str, Any]) -> float | None:
    return _number(fields, "heat", 0, _LARGEST)


def _read_use(fields: Mapping[str, Any], now: float) -> tuple[int, int, int]:
    hits = _number(fields, "hit_count", 0, _MOST_HITS)
    if hits is not None and hits != int(hits):
        raise CompassError("line_bad_field", field="hit_count")
    known = list(filter(None, [_past(fields, "first_hit", now), _past(fields, "last_hit", now)]))
    if not known:  # an import is no use of a file, so 0 stands for a time that no field gives
        known = [max(_past(fields, key, now) or 0 for key in ("last_write", "last_received"))]
    return 1 if hits is None else int(hits), min(known), max(known)


def _number(fields: Mapping[str, Any], key: str, low: float, high: float) -> float | None:
    value = fields.get(key)
    if value is None or value == "":
        return None
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not low <= number <= high:
        raise CompassError("line_bad_field", field=key)
    return number


def _time(fields: Mapping[str, Any], key: str) -> float | None:
    value = fields.get(key)
    if not isinstance(value, str) or not value:
        return _number(fields, key, 0, 10**11)
    try:
        return _seconds(value)
    except (ValueError, OverflowError):
        raise CompassError("line_bad_field", field=key) from None


@lru_cache(maxsize=16)  # a line repeats its times
def _seconds(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:  # Python 3.10 reads neither "Z", nor "+0800", nor fractions of any length
        text = re.sub("[Zz]$", "+00:00", text.strip())
        text = _FRACTION.sub(lambda found: f".{found[1]:0<6.6}", text)
        moment = datetime.fromisoformat(re.sub(r"(:[\d.]+[+-]\d\d)(\d\d)$", r"\1:\2", text))
    return (moment if moment.tzinfo else moment.replace(tzinfo=timezone.utc)).timestamp()


def _flag(fields: Mapping[str, Any], key: str) -> bool:
    if isinstance(value := fields.get(key), bool):
        return value
    text = str(value).lower()
    if text not in ("true", "1", "1.0", "false", "0", "0.0", "none", ""):
        raise CompassError("line_bad_field", field=key)
    return text in ("true", "1", "1.0")


def _label(fields: Mapping[str, Any], key: str) -> str:
    value = fields.get(key) or ""
    if not isinstance(value, str) or (value and not paths.is_storable(value)):
        raise CompassError("line_bad_field", field=key)
    return value
