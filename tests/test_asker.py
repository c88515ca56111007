"""The script shows what the person whose turn it is would see. tests/e2e has the bot's half."""

import os
import subprocess
import sys

import pytest

from astrpathcompass.formats import callers
from astrpathcompass.formats.callers import Caller
from astrpathcompass.support.astrbot_data import workspace_name
from helpers import ADMIN, ADMIN_IN_GROUP, GROUP, MEMBER

OTHER = ADMIN_IN_GROUP._replace(chat="qq:GroupMessage:7")
WORDS = ("private", "its-note", "admins", "members", "others")


@pytest.fixture(autouse=True)
def rows(bot):
    bot.read(bot.file("private.md"))
    bot.say("/pathnote private.md its-note")
    bot.read(bot.file("admins.md"), chat=GROUP)
    bot.read(bot.file("members.md"), chat=GROUP, by_member=True)
    bot.read(bot.file("others.md"), chat=OTHER.chat)


def shown(done):
    return " ".join(word for word in WORDS if word in done.stdout + done.stderr)


def workspace(bot, viewer):
    (folder := bot.root / "data/workspaces" / workspace_name(viewer.chat)).mkdir(parents=True)
    return folder


@pytest.mark.parametrize(
    "command", ["find .md", "map", "log", "log --brief", "search --all", "search --json"]
)
def test_each_view(bot, command):
    assert shown(bot.agents_script([ADMIN_IN_GROUP], *command.split())) == "admins members"
    assert shown(bot.agents_script([MEMBER], *command.split())) == "members"
    assert "private" in shown(bot.agents_script([ADMIN], *command.split()))


@pytest.mark.parametrize(
    ("viewers", "inside", "expected"),
    [
        ([ADMIN, ADMIN_IN_GROUP], None, "admins members"),
        ([ADMIN, ADMIN_IN_GROUP], ADMIN, " ".join(WORDS)),
        ([ADMIN, ADMIN_IN_GROUP, MEMBER], MEMBER, "members"),
        ([OTHER, ADMIN_IN_GROUP], OTHER, "others"),
        ([OTHER, ADMIN_IN_GROUP], None, ""),
        ([ADMIN], OTHER, ""),  # a call that no hook has seen
        ([], None, ""),
    ],
)
def test_several_chats_at_once(bot, viewers, inside, expected):
    done = bot.agents_script(viewers, "search", cwd=workspace(bot, inside) if inside else bot.home)
    assert shown(done) == expected
    assert ("cannot be told" in done.stderr) == (done.returncode == 1) == (not expected)


def test_a_command_that_may_have_gone_to_anothers_workspace(bot):
    calling = [Caller(it, workspace_name(it.chat), it is not ADMIN) for it in (ADMIN, OTHER)]
    env = {**os.environ, callers.VARIABLE: callers.to_text(calling)}
    done = bot.script("search", env=env, cwd=workspace(bot, ADMIN))
    assert shown(done) == "others" and "may show less" in done.stderr


def test_what_the_agent_may_not_do_there(bot):
    for command in ("status", "note /x/a.md text", "sweep", "export a.jsonl", "explain ls"):
        assert "Only admins" in bot.agents_script([MEMBER], *command.split()).stderr
    assert "in private" in bot.agents_script([ADMIN_IN_GROUP], "export", "a.jsonl").stderr
    assert "Rows 2:" in bot.agents_script([ADMIN_IN_GROUP], "status").stdout
    assert "Exported 4" in bot.agents_script([ADMIN], "export", "a.jsonl").stdout


def test_without_the_variable_a_note_tells_unless_it_is_old_or_anothers(bot):
    text = callers.to_text([Caller(ADMIN_IN_GROUP, workspace_name(GROUP), False)])
    note = bot.file(bot.data / callers.NOTES / "a.json", text)
    assert shown(bot.script("search")) == "admins members"
    os.utime(note, (0, 0))
    assert shown(bot.script("search")) == " ".join(WORDS)
    if sys.platform == "linux":
        with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as other:
            bot.file(note, text.replace(str(os.getpid()), str(other.pid), 1))
            assert shown(bot.script("search")) == " ".join(WORDS)
