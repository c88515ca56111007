import os
import re
import time
from datetime import datetime, timedelta

import pytest
import yaml

from astrpathcompass.support import limits
from astrpathcompass.support.tools import Outcome
from helpers import ADMIN, ADMIN_IN_GROUP, DAY, GROUP, MEMBER, WRITE, sql


def log(bot, words="", viewer=ADMIN):
    """Each entry without its time and the home folder."""
    lines = bot.say(f"/pathlog {words}", viewer).splitlines()
    entries = [line[6:] for line in lines if re.match(r"\d\d:\d\d ", line)]
    return [entry.replace(str(bot.home), "~").replace("\\", "/") for entry in entries]


@pytest.mark.parametrize("late", [False, True])
def test_what_was_done_newest_first_with_repeats_folded(bot, late):
    read, moved, removed = bot.file("read.md"), bot.file("old.md"), bot.file("removed.md")
    bot.read(read, read, moved, removed, bot.home / "never.md")
    bot.read(read, outcome=Outcome.REFUSED)
    bot.call(WRITE, {"path": "new.md"}, lambda: bot.file("new.md"), late=late)
    bot.run("mv old.md moved.md", late=late)
    bot.run("rm removed.md", late=late)
    bot.receive(bot.file("sent.md"), "合同.md")
    assert log(bot)[0] == "✓ [received] ~/sent.md"
    assert sorted(log(bot)[1:]) == [
        "✓ [read, moved] ~/moved.md",
        "✓ [read✕2] ~/read.md",
        "✓ [written] ~/new.md",
        "✗ [read, removed] ~/removed.md",
    ]
    assert log(bot, "--written") == ["✓ [written] ~/new.md"]
    assert bot.path("new.md") in bot.script("log", "today").stdout


def test_when_and_where(bot):
    for name, days in (("a/today", 0), ("a/yesterday", 1), ("b/earlier", 5), ("b/too-old", 91)):
        bot.seed(f"/x/{name}", ago=days * DAY)
    earlier = datetime.now() - timedelta(days=5)
    for words, names in {
        "": ["today", "yesterday", "earlier"],
        "昨天": ["yesterday"],
        "Yesterday": ["yesterday"],
        "5天前": ["earlier"],
        "five days ago": ["earlier"],
        f"周{'一二三四五六日'[earlier.weekday()]}": ["earlier"],
        "3d": ["today", "yesterday"],
        f"{earlier:%Y-%m-%d}": ["earlier"],
        f"{earlier.month}月{earlier.day}日": ["earlier"],
        "--under /x/b": ["earlier"],
    }.items():
        assert [entry.rpartition("/")[2] for entry in log(bot, words)] == names, words
    assert f"\n{earlier:%Y-%m-%d}\n" in bot.say("/pathlog")
    assert "Usage: /pathlog" in bot.say("/pathlog 2026-02-30")


def test_who_sees_what(bot):
    shared, secret = bot.file("shared.md"), bot.file("secret.md")
    bot.read(shared, secret)
    bot.call(WRITE, {"path": shared}, chat=GROUP)
    bot.read(shared, chat=GROUP, by_member=True)
    assert log(bot, viewer=MEMBER) == ["✓ [read] ~/shared.md"]
    assert log(bot, viewer=ADMIN_IN_GROUP) == ["✓ [read, written] ~/shared.md"]
    assert log(bot, "--written", MEMBER) == [] and len(log(bot, "--all", ADMIN_IN_GROUP)) == 2
    bot.run("mv shared.md private.md")
    assert log(bot, viewer=MEMBER) == log(bot, viewer=ADMIN_IN_GROUP) == []
    bot.read(bot.home / "private.md", chat=GROUP, by_member=True)
    assert log(bot, viewer=MEMBER) == ["✓ [read] ~/private.md"]


def test_clean_undo_export_and_forget_reach_it(bot):
    bot.read(path := bot.file("a.md"), path, chat=GROUP, by_member=True)
    before = log(bot), log(bot, viewer=MEMBER)
    bot.say("/pathexport all.jsonl")
    undo = bot.say("/pathclean / --yes").splitlines()[-1]
    assert sql(bot.store.file, "SELECT * FROM journal") == []
    for command in (undo, "/pathimport all.jsonl"):
        bot.say(command)
        assert (log(bot), log(bot, viewer=MEMBER)) == before
    bot.say(f"/pathforget {path} --yes")
    assert sql(bot.store.file, "SELECT * FROM journal") == []


def test_it_keeps_to_its_days_its_cap_and_its_size(bot, monkeypatch):
    monkeypatch.setattr(limits, "JOURNAL_ENTRIES", 80)
    for n in range(100):
        bot.seed(f"/x/folder/file-{n}.md", ago=n * 3_600)
    bot.say("/pathsweep")
    assert sql(bot.store.file, "SELECT count(*) FROM journal") == [(80,)]
    reply = bot.say("/pathlog")
    assert 1_200 < len(reply) <= limits.MAP_CHARS and "and earlier" in reply.splitlines()[-1]
    assert "file-0.md" in reply
    bot.clock = lambda: time.time() + 91 * DAY
    bot.read(bot.file("a.md"))
    assert sql(bot.store.file, "SELECT count(*) FROM journal") == [(0,)]


def test_the_map_keeps_a_file_under_each_day_of_its_use(bot):
    bot.seed("/x/a.md", ago=3 * DAY)
    bot.seed("/x/a.md", chat=GROUP, member=True)
    days = yaml.safe_load(bot.script("map", "--days", "7").stdout)["days"]
    assert [day["folders"][0]["hot"] for day in days] == [["a.md"], ["a.md"]]
    assert bot.say("/pathmap --days 7", MEMBER).count("a.md") == 1


def test_its_marks_are_those_of_the_disk(bot):
    bot.read(path := bot.file("a.md"))
    os.unlink(path)
    assert log(bot) == ["✗ [read] ~/a.md"]
