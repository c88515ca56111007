"""Files that a person renames or moves, outside any call."""

import os
import shutil
import time

import pytest

from astrpathcompass.operations.maintenance import follow_renames
from astrpathcompass.support.file_times import TICK
from helpers import ADMIN_IN_GROUP, GROUP, MEMBER, WINDOWS, not_under_wine, paths_in

posix = not_under_wine("Windows keeps no time of a rename, and Wine no time of creation")


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    """On a busy machine a search would give up too soon. The script's keeps the real limit."""
    monkeypatch.setattr(follow_renames, "_SEARCH_SECONDS", 10)


@pytest.fixture
def plan(bot):
    path = bot.file("docs/plan.md", "the text")
    bot.read(path, path, chat=GROUP, by_member=True)
    bot.read(bot.file("papers/2026/other.md", "another text"))
    bot.say(f"/pathnote {path} 季度计划")
    time.sleep(2 * TICK)
    return path


def notes(bot):
    return {row.path: (row.note, bool(row.alive)) for row in bot.rows().values() if row.pinned}


@pytest.mark.parametrize(
    "by", ["/pathsweep", "/pathsearch 季度计划", "/pathsearch final", "script"]
)
@pytest.mark.parametrize(
    ("old", "new", "file"),
    [
        ("docs/plan.md", "docs/final.md", "docs/final.md"),
        ("docs/plan.md", "papers/2026/final.md", "papers/2026/final.md"),
        ("docs/plan.md", "papers/final.md", "papers/final.md"),
        ("docs", "final", "final/plan.md"),
    ],
)
def test_hits_and_note_follow_and_chats_stay_behind(bot, plan, by, old, new, file):
    os.rename(bot.home / old, bot.home / new)
    time.sleep(2 * TICK)
    bot.file("later.txt")
    reply = bot.script("search", "季度计划").stdout if by == "script" else bot.say(by)
    assert "dead 0" in reply or paths_in(reply) == [bot.path(file)], reply
    row = bot.rows()[bot.path(file)]
    assert (row.hit_count, row.changed, row.moved_from) == (2, False, plan)
    assert notes(bot) == {bot.path(file): ("季度计划", True)}
    assert bot.sheet.read_text("utf-8") == f"- `{bot.path(file)}` 季度计划\n"
    assert plan not in bot.rows() and bot.hits(MEMBER) == bot.hits(ADMIN_IN_GROUP) == {}


def test_a_members_search_shows_no_new_name(bot, plan):
    os.rename(plan, bot.home / "docs/离婚.md")
    assert "离婚" not in bot.say("/pathsearch md", MEMBER) + bot.say("/pathlog", MEMBER)
    assert list(notes(bot)) == [bot.path("docs/离婚.md")]


@posix
def test_a_download_without_a_note_and_a_file_with_a_backup(bot, plan):
    os.utime(paper := bot.file("dl/paper.pdf", "pages"), (1_500_000_000, 1_500_000_000))
    bot.read(paper)
    shutil.copy2(plan, bot.home / "docs/plan.bak")
    time.sleep(2 * TICK)
    os.rename(paper, bot.home / "dl/论文.pdf")
    os.rename(plan, bot.home / "docs/final.md")
    bot.say("/pathsweep")
    assert list(notes(bot)) == [bot.path("docs/final.md")]
    assert bot.path("dl/论文.pdf") in bot.rows() and paper not in bot.rows()


def test_the_agent_has_met_the_new_name_first(bot, plan):
    os.rename(plan, new := bot.path("docs/final.md"))
    bot.read(plan, new)
    bot.say("/pathsweep")
    assert list(notes(bot)) == [plan if WINDOWS else new]


@pytest.mark.parametrize(
    "what",
    [
        pytest.param("backup", marks=posix),
        "same size",
        "edited",
        "unknown folder",
        "banned",
        pytest.param("two links", marks=posix),
    ],
)
def test_where_there_is_doubt_the_note_stays(bot, plan, what):
    new = bot.home / "docs/final.md"
    if what == "backup":
        shutil.copy2(plan, new)
        time.sleep(3 * TICK)
    elif what == "same size":
        new.write_text("THE TEXT")
    elif what == "two links":
        os.link(plan, new)
        os.link(plan, bot.home / "papers/copy.md")
    else:
        if what == "unknown folder":
            (new := bot.root / "far/away/final.md").parent.mkdir(parents=True)
        if what == "banned":
            bot.say(f"/pathforget {new} --yes")
        os.rename(plan, new)
        if what == "edited":
            new.write_text("the new text")
    if os.path.exists(plan):
        os.unlink(plan)
    assert "dead 1" in bot.say("/pathsweep")
    assert notes(bot) == {plan: ("季度计划", False)}


@posix
def test_of_twins_one_is_deleted_and_the_other_renamed(bot):
    twins = [bot.file("a.md"), bot.file("b.md")]
    for path in twins:
        os.utime(path, (1_500_000_000, 1_500_000_000))
        bot.say(f"/pathnote {path} about {path[-4]}")
    os.unlink(twins[0])
    os.rename(twins[1], bot.home / "c.md")
    bot.say("/pathsearch a.md")
    assert sorted(notes(bot)) == twins


def test_with_the_sweep_off_nothing_is_looked_for(bot, plan):
    bot.restart(sweep_enabled=False)
    os.rename(plan, bot.home / "docs/final.md")
    assert paths_in(bot.say("/pathsearch 季度计划")) == [plan]


@pytest.mark.parametrize(
    ("old", "new", "file"),
    [("docs/plan.md", "docs/final.md", "docs/final.md"), ("docs", "final", "final/plan.md")],
)
def test_a_crowded_folder_above_does_not_hide_the_new_name(bot, plan, old, new, file):
    for n in range(1_500):
        (bot.home.parent / f"d{n}").mkdir()
    time.sleep(2 * TICK)
    os.rename(bot.home / old, bot.home / new)
    assert paths_in(bot.say("/pathsearch 季度计划")) == [bot.path(file)]
