"""From a request to the file in hand: days of turns on a real AstrBot, and then the requests."""

from __future__ import annotations

import base64
import contextlib
import io
import itertools
import json
import os
import re
import shlex
import sqlite3
import time
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import unquote, urlsplit
from zoneinfo import ZoneInfo

from PIL import Image

from host import MENTION, Host
from model import Call, Json, calling

_GROUP, _ZONE = 42, "Asia/Shanghai"
_NEIGHBOURS = 180  # seconds within which two messages are sent with no time passing
_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".gif": "GIF"}
_TIMES = {
    "paths": "first_hit last_hit last_write last_received",
    "touches": "first_hit last_hit last_write last_received",
    "journal": "at",
    "said": "at",
}


def run(sample: Path, transcript: Path | None) -> None:
    turns, requests = (_read(sample / f"{name}.jsonl") for name in ("turns", "requests"))
    results: list[Json] = []
    for world in dict.fromkeys(turn["world"] for turn in turns):
        with Host() as host:
            person = _Person(host)
            person.live([turn for turn in turns if turn["world"] == world])
            results += [person.ask(it) for it in requests if it["world"] == world]
    for outcome, count in sorted(Counter(it["outcome"] for it in results).items()):
        print(f"{count:4} {outcome}")
    if transcript:
        lines = (json.dumps(result, ensure_ascii=False) + "\n" for result in results)
        transcript.write_text("".join(lines), "utf-8")


def _read(file: Path) -> list[Json]:
    return [json.loads(line) for line in file.read_text("utf-8").splitlines() if line.strip()]


def _contents(id_: str, suffix: str) -> bytes:
    """Bytes that tell which file they are, and a picture where the name says so."""
    picture = io.BytesIO()
    if kind := _FORMATS.get(suffix.lower()):
        Image.new("RGB", (64, 64), "teal").save(picture, kind)
    return picture.getvalue() + f"<<{id_}>>".encode()


def _id_in(contents: bytes) -> str:
    found = re.findall(b"<<([^<>]+)>>$", contents)
    return found[0].decode() if found else ""


class _Person:
    """One made-up admin, with an AstrBot of their own."""

    def __init__(self, host: Host) -> None:
        self._host = host
        self._names: dict[str, str] = {}  # each file's name in a list, by its id
        host.configure({"timezone": _ZONE})

    def live(self, turns: list[Json]) -> None:
        midnight = datetime.now(ZoneInfo(_ZONE)).replace(hour=0, minute=0, second=0)
        times = []
        for turn in turns:
            hours, minutes = map(int, turn["time"].split(":"))
            day = midnight - timedelta(days=turn["day"])
            times.append(day.replace(hour=hours, minute=minutes).timestamp())
        owed = 0.0
        for turn, (at, then) in zip(turns, itertools.pairwise([*times, time.time()]), strict=True):
            self._take(turn)
            owed += then - at
            if then - at > _NEIGHBOURS:
                self._let_pass(int(owed))
                owed = 0

    def _take(self, turn: Json) -> None:
        group = _GROUP if turn["chat"] == "group" else None
        parts = [*[MENTION] * bool(group), *map(self._attachment, turn["attach"])]
        steps = self._steps(turn, self._host.workspace(_GROUP) if group else None)
        self._host.converse(turn["said"], lambda _: next(steps), group, parts)

    def _attachment(self, sent: Json) -> Json:
        name = sent.get("name") or "photo.jpg"
        url = self._host.offer_download(_contents(sent["id"], Path(name).suffix))
        if sent["kind"] == "picture":
            return {"type": "image", "data": {"file": url, "url": url}}
        self._names[sent["id"]] = name
        return {"type": "file", "data": {"url": url, "file_name": name, "file": name}}

    def _steps(self, turn: Json, workspace: Path | None) -> Iterator[Json]:
        """The model's messages. It is first asked once the host has saved the attachments."""
        workspace = workspace or self._host.root / "data/workspaces/qq_FriendMessage_10001"
        saved = (it for it in (self._host.root / "data/temp").iterdir() if it.is_file())
        received = {_id_in(file.read_bytes()): file for file in saved}
        self._names = {id_: file.name for id_, file in received.items()} | self._names
        for step in turn["agent"]:
            id_ = step["file"]
            file = received.get(id_) or workspace / id_
            self._names.setdefault(id_, file.name)
            if step["did"] != "wrote" and not file.exists():  # it was on the disk before
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(_contents(id_, file.suffix))
                time.sleep(0.1)
            yield calling([_call(step["did"], id_, file)])
        yield from itertools.repeat({"content": turn["reply"] or "好的"})

    def _let_pass(self, seconds: int) -> None:
        """Date all that is stored and saved back. A reload drops what is only in memory."""
        self._host.reload_plugin()
        if not (file := self._host.data_dir / "pathcompass.db").exists():
            return
        with contextlib.closing(sqlite3.connect(file, timeout=30)) as db, db:
            for table, columns in _TIMES.items():
                earlier = ", ".join(f"{it} = {it} - {seconds}" for it in columns.split())
                db.execute(f"UPDATE {table} SET {earlier}")
            db.execute("UPDATE OR REPLACE journal SET slot = CAST(at AS INTEGER) / 900")
            for table in ("paths", "touches"):
                db.execute(f"UPDATE {table} SET heat = heat - ?", (seconds / (3 * 86_400),))
            for id_, path in db.execute("SELECT id, path FROM paths WHERE size").fetchall():
                if os.path.exists(path) and path.startswith(str(self._host.root)):
                    _date_back(db, id_, path, seconds)

    def ask(self, request: Json) -> Json:
        """Make the request, and pick the wanted file if it is listed."""
        group = _GROUP if request["chat"] == "group" else None
        reply, got = self._say(request["message"], group, [])
        rows = [self._ids_named(name) for name in _listed(reply)]
        wanted, first = set(request["wanted"]), bool(got)
        numbers = [str(n) for n, ids in enumerate(rows, 1) if ids & wanted]
        if numbers and not got:
            pick = " ".join(numbers if request.get("all") else numbers[:1])
            _, got = self._say(pick, group, [MENTION] if group else [])
        if got - wanted:
            outcome = "a wrong file, " + ("at once" if first else "picked")
        elif not wanted:
            outcome = "not there, and nothing sent"
        elif got == wanted or (got and not request.get("all")):
            outcome = "in hand, " + ("at once" if first else "after a pick")
        else:
            outcome = "missed"
        return {**request, "reply": reply, "rows": [*map(sorted, rows)], "outcome": outcome}

    def _say(self, text: str, group: int | None, attach: list[Json]) -> tuple[str, set[str]]:
        host = self._host
        host.files.clear()
        host.pictures.clear()
        reply = host.say(text, "admin", group, attach)
        files = [Path(unquote(urlsplit(it["file"]).path)).read_bytes() for it in host.files]
        files += [base64.b64decode(it["file"].removeprefix("base64://")) for it in host.pictures]
        return reply, set(map(_id_in, files))

    def _ids_named(self, shown: str) -> set[str]:
        start, _, end = shown.partition("…")
        fits = re.compile(f"{re.escape(start)}.*{re.escape(end)}" if end else re.escape(shown))
        return {id_ for id_, name in self._names.items() if fits.fullmatch(name)}


def _call(did: str, id_: str, file: Path) -> Call:
    if did == "sent":
        kind = "image" if file.suffix.lower() in _FORMATS else "file"
        return "send_message_to_user", {"messages": [{"type": kind, "path": str(file)}]}
    command = f"wc -c {shlex.quote(str(file))}"
    if did == "wrote":
        file.parent.mkdir(parents=True, exist_ok=True)
        encoded = base64.b64encode(_contents(id_, file.suffix)).decode()
        command = f"echo {encoded} | base64 -d > {shlex.quote(str(file))}"
    return "astrbot_execute_shell", {"command": command}


def _date_back(db: sqlite3.Connection, id_: int, path: str, seconds: int) -> None:
    was = os.stat(path)
    os.utime(path, ns=(was.st_atime_ns, was.st_mtime_ns - seconds * 10**9))
    now = os.stat(path)
    update = "UPDATE paths SET mtime = ? WHERE id = ? AND mtime = ?"
    db.execute(update, (now.st_mtime, id_, was.st_mtime))
    db.execute(
        "UPDATE touches SET seen_mtime = ?, seen_ctime = ? WHERE path_id = ? AND seen_ctime = ?",
        (now.st_mtime, now.st_ctime, id_, was.st_ctime),
    )


def _listed(reply: str) -> list[str]:
    """The names that a number picks, from a list of /pathget or the last line of /pathsearch."""
    rows = re.findall(r"^(\d+)\. (.*?) · ", reply, re.MULTILINE)
    if line := re.search(r"：(1\. .*)", reply):
        rows += re.findall(r"(?:^| · )(\d+)\. (.*?)(?: \([^()]*\))?(?= · |$)", line[1])
    elif lone := re.search(r"^✓ .*/(.*)(?:\n  ← (.*))?", reply, re.MULTILINE):
        rows.append(("1", re.sub("[⟪⟫]", "", lone[2] or lone[1])))
    return [name for _, name in sorted(rows, key=lambda row: int(row[0]))]
