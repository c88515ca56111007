import json
import os
import re
import shutil
import time
from datetime import datetime, timedelta

import pytest
import yaml

import project
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support import limits
from helpers import (
    ADMIN,
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    SEND,
    WRITE,
    sql,
    sweep_on_day,
    without_time_and_size,
)


def log(bot, words="", viewer=ADMIN):
    """Each entry without its time and the home folder."""
    lines = bot.say(f"/pathlog {words}", viewer).splitlines()
    entries = [without_time_and_size(line) for line in lines if re.search(r"\d:\d\d \[", line)]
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
    assert log(bot)[0] == "sent.md · [received] · ~"
    assert sorted(log(bot)[1:]) == [
        "moved.md · [read, moved] · ~",
        "new.md · [written] · ~",
        "read.md · [read✕2] · ~",
        "removed.md · [read, removed] · gone · ~",
    ]
    assert log(bot, "--written") == ["new.md · [written] · ~"]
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
        assert [entry.partition(" · ")[0] for entry in log(bot, words)] == names, words
    assert f"\n{earlier:%Y-%m-%d}\n" in bot.say("/pathlog")
    assert "Usage: /pathlog" in bot.say("/pathlog 2026-02-30")


def test_who_sees_what(bot):
    shared, secret = bot.file("shared.md"), bot.file("secret.md")
    bot.read(shared, secret)
    bot.call(WRITE, {"path": shared}, chat=GROUP)
    bot.read(shared, chat=GROUP, by_member=True)
    assert log(bot, viewer=MEMBER) == ["shared.md · [read] · ~"]
    assert log(bot, viewer=ADMIN_IN_GROUP) == ["shared.md · [read, written] · ~"]
    assert log(bot, "--written", MEMBER) == [] and len(log(bot, "--all", ADMIN_IN_GROUP)) == 2
    bot.run("mv shared.md private.md")
    assert log(bot, viewer=MEMBER) == log(bot, viewer=ADMIN_IN_GROUP) == []
    bot.read(bot.home / "private.md", chat=GROUP, by_member=True)
    assert log(bot, viewer=MEMBER) == ["private.md · [read] · ~"]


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
    reply = bot.script("log").stdout.strip()
    assert 1_200 < len(reply) <= limits.MAP_CHARS and "and earlier" in reply.splitlines()[-1]
    assert "file-0.md" in reply
    for days in (91, 92):
        sweep_on_day(bot, days)
    assert sql(bot.store.file, "SELECT count(*) FROM journal") == [(0,)]


def test_a_clock_that_is_ahead_for_some_hours_erases_none_of_it(bot):
    for days in (0, 30, 89):
        bot.seed(f"/x/{days}.md", ago=days * DAY)
    before = sql(bot.store.file, "SELECT * FROM journal")
    bot.clock = lambda: time.time() + 365 * DAY
    bot.read(bot.file("a.md"))
    for days in (365.1, 365.9, 0, 0.5):
        sweep_on_day(bot, days)
    assert sql(bot.store.file, "SELECT * FROM journal WHERE path_id <= 3") == before


def test_a_clock_that_is_behind_for_some_hours_drags_none_of_it_back(bot):
    bot.seed("/x/a.md", ago=-399 * DAY)
    bot.seed("/x/a.md", ago=-400 * DAY)
    before = sql(bot.store.file, "SELECT * FROM journal"), bot.rows()["/x/a.md"].last_hit
    for days in (400.1, 401.2, 35, 35.5, 401.8):
        sweep_on_day(bot, days)
    assert (sql(bot.store.file, "SELECT * FROM journal"), bot.rows()["/x/a.md"].last_hit) == before


def test_the_map_keeps_a_file_under_each_day_of_its_use(bot):
    bot.seed("/x/a.md", ago=3 * DAY)
    bot.seed("/x/a.md", chat=GROUP, member=True)
    days = yaml.safe_load(bot.script("map", "--days", "7").stdout)["days"]
    assert [day["folders"][0]["hot"] for day in days] == [["a.md"], ["a.md"]]
    assert bot.say("/pathmap --days 7", MEMBER).count("a.md") == 1


def test_its_marks_are_those_of_the_disk(bot):
    bot.read(path := bot.file("a.md"))
    os.unlink(path)
    assert log(bot) == ["a.md · [read] · gone · ~"]


def import_rows(bot, *rows):
    """Lines without a journal, as other programs and release 1.0.0 export. Times are days ago."""
    noon = datetime.now().replace(hour=12, minute=0).timestamp()

    def timed(fields):
        times = {k: noon - DAY * v for k, v in fields.items() if k.startswith(("first_", "last_"))}
        return fields | times | {"chats": [timed(chat) for chat in fields.get("chats", ())]}

    (bot.root / "rows.jsonl").write_text("\n".join(json.dumps(timed(row)) for row in rows))
    assert "skipped 0" in bot.say(f'/pathimport "{bot.root / "rows.jsonl"}"')


def day(ago):
    return f"{datetime.now() - timedelta(days=ago):%Y-%m-%d}"


def test_a_row_without_a_journal_is_listed_by_its_own_times(bot):
    import_rows(
        bot,
        {"path": bot.file("a.md"), "first_hit": 20, "last_write": 15, "last_hit": 12},
        {"path": bot.file("b.md"), "first_hit": 200, "last_received": 200, "last_hit": 200},
        {"path": bot.path("gone.md"), "last_hit": 3},
    )
    assert log(bot, day(12)) == log(bot, day(20)) == ["a.md · [used] · ~"]
    assert log(bot, day(15)) == log(bot, "--written") == ["a.md · [written] · ~"]
    assert log(bot, day(200)) == ["b.md · [received] · ~"]
    assert log(bot, day(3)) == ["gone.md · [used] · gone · ~"]
    assert log(bot, day(13)) == [] and len(log(bot)) == 4
    assert bot.path("a.md") in bot.script("log", day(12)).stdout
    bot.read(bot.path("a.md"))
    assert log(bot, "today") == ["a.md · [read] · ~"]
    assert log(bot, day(15)) == ["a.md · [written] · ~"]


def test_own_times_are_those_that_the_reader_may_know(bot):
    chats = [
        {"chat": GROUP, "members": False, "first_hit": 7, "last_hit": 5, "last_write": 5},
        {"chat": GROUP, "members": True, "last_hit": 7},
    ]
    import_rows(
        bot,
        {"path": bot.file("ours.md"), "last_hit": 2, "last_write": 2, "chats": chats},
        {"path": bot.file("secret.md"), "last_hit": 7},
    )
    assert log(bot, viewer=MEMBER) == log(bot, day(7), MEMBER) == ["ours.md · [used] · ~"]
    assert log(bot, day(5), ADMIN_IN_GROUP) == ["ours.md · [written] · ~"]
    assert log(bot, day(2), ADMIN_IN_GROUP) == []


def test_a_database_of_release_1_0_0_has_activity(bot):
    shutil.copy(project.ROOT / "tests/fixtures/format-1.db", bot.store.file)
    row = next(row for row in bot.rows().values() if row.size is not None)
    reply = bot.say(f"/pathlog {datetime.fromtimestamp(row.last_hit):%Y-%m-%d}")
    assert f"{row.path.rpartition('/')[2]} · " in reply


def test_a_file_that_the_agent_sends(bot):
    sent, refused = bot.file("sent.md"), bot.file("refused.md")
    bot.read(sent, chat=GROUP, by_member=True)
    bot.call(SEND, {"messages": [{"type": "file", "path": sent}]})
    bot.call(SEND, {"messages": [{"type": "file", "path": refused}]}, outcome=Outcome.REFUSED)
    assert sorted(log(bot)) == ["refused.md · [used] · ~", "sent.md · [read, sent] · ~"]
    assert log(bot, viewer=MEMBER) == log(bot, viewer=ADMIN_IN_GROUP) == ["sent.md · [read] · ~"]
