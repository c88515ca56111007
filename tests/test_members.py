"""What a stranger in a group can make the plugin do, and what they can learn from it."""

import os

import pytest

from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support import paths
from astrpathcompass.support.file_types import KINDS
from helpers import ADMIN_IN_GROUP, GROUP, MEMBER, READ, WINDOWS, paths_in, symlink

ASKING = (
    "/pathsearch --under {}",
    "/pathsearch report --under {}",
    "/pathsearch {}",
    "/pathmap {}",
    "/pathmap {} --days 3",
    "/pathlog {}",
    "/pathlog --under {}",
)


@pytest.fixture
def asked(monkeypatch):
    """What the system is asked about. Nothing named zq is passed on, so no server is contacted."""
    seen = []

    def watch(module, name):
        real = getattr(module, name)

        def watching(path=".", *args, **options):
            if "zq" in str(path):
                seen.append((name, path))
                raise FileNotFoundError(path)
            return real(path, *args, **options)

        monkeypatch.setattr(module, name, watching)

    for name in ("stat", "lstat", "listdir", "scandir", "readlink", "access"):
        watch(os, name)
    for name in ("realpath", "exists", "isdir", "isfile", "islink"):
        watch(os.path, name)
    if not WINDOWS:
        watch(pytest.importorskip("pwd"), "getpwnam")
    return seen


@pytest.mark.parametrize(
    "typed", [r"\\zqserver\share", "//zqserver/share/a", "/mnt/zq", "Z:\\zq", "~/zq", "~zq/a"]
)
def test_a_members_text_never_reaches_the_disk(bot, asked, typed):
    bot.read(bot.file("report.md"), chat=GROUP, by_member=True)
    for command in ASKING:
        assert "report.md" not in bot.say(command.format(typed), MEMBER) or "under" not in command
    assert asked == []
    member = {"chat": GROUP, "by_member": True}
    bot.call(READ, {"path": typed}, outcome=Outcome.REFUSED, **member)
    bot.call("any_plugins_tool", {"text": typed}, lambda: f"you said {typed}", **member)
    # A tool's outputs are looked for, but only inside the chat's workspace.
    assert [path for _, path in asked if not paths.is_under(path, str(bot.home))] == []
    asked.clear()
    bot.say("/pathmap ~/zq")
    assert asked  # an admin's does


def test_a_member_cannot_tell_where_a_link_leads(bot):
    bot.read(path := bot.file("real/a.md"), chat=GROUP, by_member=True)
    symlink(bot.home / "real", bot.home / "link")
    assert paths_in(bot.say("/pathsearch --under ~/link", ADMIN_IN_GROUP)) == [path]
    assert paths_in(bot.say("/pathsearch --under ~/link", MEMBER)) == []


def test_a_members_home_folder_may_be_a_link(bot, monkeypatch):
    bot.read(path := bot.file("app/a.md"), chat=GROUP, by_member=True)
    symlink(bot.home, link := bot.root / "link")
    monkeypatch.setenv("HOME", str(link))
    assert paths_in(bot.say("/pathsearch --under ~/app", MEMBER)) == [path]


@pytest.mark.skipif(not WINDOWS, reason="needs Windows")
def test_a_member_has_windows_spellings_but_none_of_the_bots_variables(bot, monkeypatch):
    monkeypatch.setenv("API_KEY", "zq123")
    bot.read(path := bot.file("app/a.md"), chat=GROUP, by_member=True)
    rootless = bot.path("app")[2:].replace("\\", "/")
    for typed in (rootless, f"/{path[0].lower()}{rootless}", "%USERPROFILE%\\app"):
        assert paths_in(bot.say(f"/pathsearch --under {typed}", MEMBER)) == [path]
    for command in ASKING:
        assert "zq123" not in bot.say(command.format("%API_KEY%"), MEMBER)


@pytest.mark.parametrize("viewer", [MEMBER, ADMIN_IN_GROUP])
def test_a_senders_name_that_is_hidden_tells_nothing(bot, viewer):
    def replies():
        kinds = [f"--kind {kind}" for kind in KINDS]
        words = ["表格", "report 表格", "工资", "gongzi", "salary", "*.xlsx", "xlsx", "salery"]
        asking = [f"/pathsearch {text}" for text in (*kinds, *words)]
        asking += ["/pathlog 今天有哪些表格", "/pathlog 工资salary.xlsx"]
        return [bot.say(text, viewer) for text in asking]

    bot.read(report := bot.file("report.bin"), bot.file("b.csv"), chat=GROUP, by_member=True)
    before = replies()
    bot.receive(bot.file("sent.dat", "a sheet of some size"), "工资salary.xlsx")
    bot.run("mv sent.dat report.bin")
    assert report in paths_in(bot.say("/pathsearch --kind sheet"))
    assert replies() == before


def test_a_kind_still_comes_from_the_own_name_or_one_that_was_seen(bot):
    bot.receive(seen := bot.file("a.dat"), "a.xlsx", chat=GROUP, by_member=True)
    bot.read(own := bot.file("b.csv"), chat=GROUP, by_member=True)
    bot.receive(own, "hidden.pdf")
    assert sorted(paths_in(bot.say("/pathsearch --kind sheet", MEMBER))) == [seen, own]
