"""The plugin without its host: real files, real SQLite, the real queue and the real commands."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import pytest

import project
import shell
from astrpathcompass.capture import Call
from astrpathcompass.formats import callers
from astrpathcompass.formats.callers import Caller
from astrpathcompass.frontends.chat import dispatch
from astrpathcompass.frontends.request import Request
from astrpathcompass.frontends.text.formatting import Voice
from astrpathcompass.operations.compass import Compass
from astrpathcompass.operations.intake.call_queue import Recorder
from astrpathcompass.operations.intake.turn_words import Message
from astrpathcompass.operations.pathget.send import Arrival, Receipt
from astrpathcompass.operations.pathimport_history import Conversation
from astrpathcompass.readers.tool_table import RECEIVING, Outcome
from astrpathcompass.support import limits
from astrpathcompass.support.astrbot_data import workspace_name
from astrpathcompass.support.file_times import TICK
from astrpathcompass.support.records import (
    OPERATOR,
    WRITTEN,
    Hit,
    Place,
    Query,
    Sight,
    Stat,
    Viewer,
)
from astrpathcompass.support.settings import Settings

SCRIPT = project.ROOT / "skills/pathsearch/scripts/pathsearch.py"
PRIVATE, GROUP = "qq:FriendMessage:1", "qq:GroupMessage:42"
ADMIN = Viewer(Sight.EVERYTHING, PRIVATE)
ADMIN_IN_GROUP = Viewer(Sight.GROUP, GROUP)
MEMBER = Viewer(Sight.MEMBER, GROUP)
CONSOLE = Viewer(Sight.EVERYTHING, "webchat:FriendMessage:1")
READ, WRITE, SHELL = "astrbot_file_read_tool", "astrbot_file_write_tool", "astrbot_execute_shell"
SEND = "send_message_to_user"
DAY = 86_400
WINDOWS = os.name == "nt"


class Log(list):
    warning = exception = list.append


class FileSender:
    """Takes every file. ``before`` runs once the row is chosen, and ``during`` while it is sent."""

    def __init__(self):
        self.sent, self.originals, self.goes_elsewhere = [], [], False
        self.most_files, self.arrival = limits.SEND_FILES, Arrival.CONFIRMED
        self.before = self.during = lambda: None

    def check_platform(self):
        return None

    def check_allowed(self, path):
        self.before()

    def fetch(self, place, name, to):
        return False

    def send(self, file):
        self.during()
        self.sent.append((file.path, file.name))
        self.originals += [file.name] * file.as_original
        return Receipt(self.arrival, file.name.endswith(".jpg") and not file.as_original)

    @property
    def names(self):
        return [name for _, name in self.sent]


class Bot:
    """``root`` stands for AstrBot's root, so nothing in it scores as a system folder."""

    def __init__(self, root, **settings):
        self.root = Path(os.path.realpath(root))
        self.home = self.root / "home"
        self.data = self.root / "data/plugin_data/astrpathcompass"
        self.home.mkdir(exist_ok=True)
        self.data.mkdir(parents=True, exist_ok=True)
        self.log = Log()
        self.clock = time.time
        self.compass = None
        self.switched_off = set()
        self.restart(**settings)

    def restart(self, **saved):
        if self.compass:
            self.compass.close()
        saved = {"reply_language": "en", **saved}
        self.compass = Compass(
            self.data, Settings.read(saved), self.log, str(self.root), lambda: self.clock()
        )
        self.recorder = self.compass.recorder = Recorder(
            self.compass, lambda chat: str(self.home), lambda chat: chat not in self.switched_off
        )
        self.store = self.compass.store
        self.sheet = self.compass.sheet.file

    def file(self, name, text="x"):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")
        return str(path)

    def begin(self, tool, args, chat=PRIVATE, **context):
        return self.recorder.begin(Call.of(tool, args, time.time(), chat=chat, **context))

    def call(self, tool, args, does=None, outcome=Outcome.WORKED, late=False, **context):
        """Both hooks. ``does`` is the tool and gives its result.

        If ``late``, the worker first looks after it.
        """
        result = None
        if tool != READ:
            time.sleep(2 * TICK)  # what was done before the call must look older than it
        call = Call.of(tool, args, time.time(), **{"chat": PRIVATE, **context})
        if does and late:
            result = does()
        ticket = self.recorder.begin(call)
        if does and not late:
            assert self.recorder.flush(30)
            result = does()
        again = partial(Call.of, tool, args, time.time(), **{"chat": PRIVATE, **context})
        self.recorder.end(
            self.recorder.pair(ticket, tool, again),
            outcome,
            result if isinstance(result, str) else "",
        )
        assert self.recorder.flush(30)
        assert not self.recorder.failures, self.log

    def read(self, *paths, **context):
        for path in paths:
            self.call(READ, {"path": str(path)}, **context)

    def run(self, command, **context):
        """A shell call that is really run, in the workspace."""
        self.call(SHELL, {"command": command}, lambda: shell.run(command, self.home), **context)

    def path(self, name):
        return str(self.home / name)

    def receive(self, path, name, chat=PRIVATE, **context):
        call = Call(RECEIVING, {"path": [path]}, time.time(), chat, sent_as=name, **context)
        self.recorder.end(self.recorder.begin(call), Outcome.WORKED)
        assert self.recorder.flush(30)

    def hear(self, text, chat=PRIVATE, person="1", later=0.0, **more):
        """A message to the agent, as if ``later`` seconds had passed since the last."""
        self.recorder.hear(Message(chat, person, text, time.time() + later, **more))
        assert self.recorder.flush(30)

    def seed(self, path, hits=1, ago=0.0, alive=True, chat="", member=False):
        """Hits on a path that need not exist."""
        with self.store.writing() as writer:
            for _ in range(hits):
                writer.hit(Hit(Place(path), time.time() - ago, Stat(alive), chat, member))

    def say(self, message, viewer=ADMIN, **extra):
        settings = self.compass.settings
        voice = Voice(
            settings.reply_language, highlights=settings.highlight, now=self.clock(), detailed=True
        )
        request = Request(self.compass, viewer, voice, **{"person": "1", **extra})
        return "\n".join(voice.signed(dispatch.answer(message.split()[0][1:], message, request)))

    def rows(self, viewer=OPERATOR):
        self.compass.catch_up()
        found = self.store.search(viewer, Query(limit=10**6), with_tallies=True)
        return {record.path: record for record in found.records}

    def hits(self, viewer=OPERATOR):
        return {path: record.hit_count for path, record in self.rows(viewer).items()}

    def script(self, *args, **options):
        config = self.root / "data/config/astrpathcompass_config.json"
        config.parent.mkdir(exist_ok=True)
        if not config.exists():
            config.write_text('{"reply_language": "en"}')
        return run_script("--data-dir", self.data, *args, **options)

    def agents_script(self, viewers, *args, **options):
        """As the bot's child, started while calls of those viewers are open."""
        calling = [Caller(viewer, workspace_name(viewer.chat), False) for viewer in viewers]
        env = {**os.environ, callers.VARIABLE: callers.to_text(calling)}
        return self.script(*args, env=env, **options)

    def files_holding(self, text):
        """Names of the files in the data folder with those bytes. For when nothing is running."""
        files = (file for file in self.data.rglob("*") if file.is_file())
        return [file.name for file in files if text.encode() in file.read_bytes()]


def unavailable(reason):
    """Skip a test that this machine cannot run. CI must be able to run them all."""
    (pytest.fail if os.environ.get("PATHCOMPASS_NO_SKIPS") else pytest.skip)(reason)


def native(path):
    """A made-up absolute path, as this system spells it."""
    return os.path.abspath(path)


def not_under_wine(reason):
    return pytest.mark.skipif(WINDOWS, reason=reason)


def symlink(target, path):
    if os.name == "nt":
        pytest.skip("Wine's os.symlink makes no link")
    os.symlink(target, path)


def run_script(*args, script=SCRIPT, **options):
    command = [sys.executable, script, *map(str, args)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=False, **options)


def locked(database):
    """Another process, which holds the write lock until the ``with`` block ends."""
    hold = "import sqlite3, sys; db = sqlite3.connect(sys.argv[1]); db.execute('BEGIN IMMEDIATE')"
    command = [sys.executable, "-c", f"{hold}; print(flush=True); sys.stdin.read()", database]
    holder = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    holder.stdout.readline()
    return holder


def paths_in(reply):
    """The paths of a reply's rows, in order."""
    root = next((line[6:] for line in reply.splitlines() if line.startswith("root: ")), "")
    rows = [line for line in reply.splitlines() if line[:2] in ("✓ ", "✗ ", "? ")]
    found = (row.partition("✕")[2].partition(" ")[2] for row in rows)
    return [os.path.join(root, path.replace("⟪", "").replace("⟫", "")) for path in found]


def listed(reply):
    """The names in a list of /pathget."""
    return re.findall(r"^\d+\. (.*?) · ", reply, re.MULTILINE)


def written(bot, viewer=OPERATOR):
    """The files that count as written, by their paths from the workspace."""
    found = (row.path for row in bot.rows(viewer).values() if row.last_write and not row.is_dir)
    return sorted(os.path.relpath(path, bot.home).replace(os.sep, "/") for path in found)


def shell_call(bot, command, does, **context):
    """``does`` stands for the command."""
    bot.call(SHELL, {"command": command}, does, **context)


def found_in(reply):
    """The paths in a reply to a model."""
    return [line.partition(" | ")[0] for line in reply.splitlines() if " | " in line]


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def sql(file, statement, *values):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(statement, values).fetchall()


def whole(bot):
    return {path: row._replace(id=0) for path, row in bot.rows().items()}


def conversation(*calls, workspace=None, **more):
    messages = [{"role": "user", "content": "hi"}, {"role": "_checkpoint"}]
    for tool, args, result in calls:
        function = {"name": tool, "arguments": args and json.dumps(args)}
        messages.append({"role": "assistant", "tool_calls": [{"id": "same", "function": function}]})
        messages.append({"role": "tool", "tool_call_id": "same", "content": result})
    return Conversation(json.dumps(messages), 1_000, 2_000, workspace, **more)


def write_sheet(bot, content):
    bot.sheet.parent.mkdir(exist_ok=True)
    bot.sheet.write_bytes(content.encode() if isinstance(content, str) else content)


def as_far_as(old, new):
    """``new`` without the fields that came after ``old`` was written."""
    if isinstance(old, dict):
        assert list(new)[: len(old)] == list(old)
        return {key: as_far_as(old[key], new[key]) for key in old}
    if isinstance(old, list):
        return [as_far_as(*pair) for pair in zip(old, new, strict=True)]
    return new


def fill(bot, rows):
    """A row is a name, its hits, and then w if it was written and the days since its use."""
    with bot.store.writing() as writer:
        for row in rows.split(", "):
            name, hits, *more = row.split()
            at = time.time() - DAY * int(next(filter(str.isdigit, more), 0))
            hit = Hit(Place(f"/h/{name}"), at, Stat(True))
            for _ in range(int(hits)):
                writer.hit(hit._replace(action=WRITTEN) if "w" in more else hit)


def turn(bot, said, files, ago=0.0, chat=PRIVATE, by_member=False):
    """Words, and what their turn did to which files under /h: "read a.pdf, sent b.png"."""
    at = bot.clock() - ago
    with bot.store.writing() as writer:
        for action, _, name in (file.partition(" ") for file in files.split(", ")):
            place = Place(name if os.path.isabs(name) else f"/h/{name}")
            writer.hit(Hit(place, at, Stat(True), chat, by_member, action=action, said=said))


def names(bot, words, *viewer):
    return [path.removeprefix("/h/") for path in paths_in(bot.say(f"/pathsearch {words}", *viewer))]


def sweep_on_day(bot, days):
    """Set the clock that far ahead, and sweep."""
    bot.clock = lambda: time.time() + days * DAY
    assert "Sweep done" in bot.say("/pathsweep")


def without_time_and_size(line):
    """A line of the journal."""
    return re.sub(r"(?<!\S)\d\d:\d\d | · [\d.]+ [KM]?B", "", line)
