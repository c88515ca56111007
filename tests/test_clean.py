"""Removing rows, and undoing it."""

import json
import os
import threading
import time
from contextlib import contextmanager

import pytest

from astrpathcompass.operations.shared import trash
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    PRIVATE,
    WINDOWS,
    locked,
    paths_in,
    sweep_on_day,
    symlink,
    whole,
    write_sheet,
)


def test_a_prefix_is_a_whole_folder_or_file(bot):
    kept = ["/h/app2/a", "/h/app-x", "/h/APP/a", "/h/app.py", "/h/aXp/a"]
    for path in ["/h/app", "/h/app/a", "/h/app/b/c", "/h/a_p/a", "/h/a%/a", *kept]:
        bot.seed(path)
    assert [bot.store.clean_by_prefix(p) for p in ("/h/app/", "/h/a_p", "/h/a%", "/")] == [
        3,
        1,
        1,
        10,
    ]
    assert bot.store.clean_by_prefix("/h/app", count_only=False) == 3
    assert set(bot.rows()) == {"/h/a_p/a", "/h/a%/a", *kept}


def test_clean_previews_and_its_last_line_undoes_it(full):
    before = whole(full)
    preview = full.say(f"/pathclean {full.home}/app")
    assert "4 rows under" in preview and len(paths_in(preview)) == 4
    assert whole(full) == before
    undo = [full.say(f"/pathclean {at} --yes").splitlines()[-1] for at in ("/workspace", full.home)]
    assert (full.rows(), full.sheet.read_text("utf-8")) == ({}, "")
    assert (full.home / "app/edited.py").exists()
    for command, count in zip(undo, (1, 5), strict=True):
        assert full.say(command).endswith(f"added {count}, merged 0, skipped 0")
    assert whole(full) == before


def test_clean_dead_leaves_the_living_and_their_notes(full):
    full.say(f"/pathnote {full.home}/app/gone.py dead one")
    assert "Removed 1 row" in full.say("/pathclean ~ --dead --yes")
    assert len(full.rows()) == 5 and len(full.sheet.read_text("utf-8").splitlines()) == 3
    assert "No such rows" in full.say("/pathclean ~ --dead --yes")


def clean_rows(bot, numbers):
    """Returns what the trash holds afterwards, oldest first."""
    for n in numbers:
        bot.seed(f"/x/{n}")
        bot.say("/pathclean /x --yes")
    return [json.loads(file.read_text("utf-8"))["path"] for file in trash.trash_files(bot.compass)]


def test_the_trash_keeps_thirty_days_and_the_last_ten_for_longer(bot):
    assert clean_rows(bot, range(12)) == [f"/x/{n}" for n in range(12)]
    for days in (365, 365.5, 0):  # a clock that is ahead for some hours drops nothing
        sweep_on_day(bot, days)
        assert len(clean_rows(bot, [])) == 12
    for days in (31, 32):
        sweep_on_day(bot, days)
    assert clean_rows(bot, [12]) == [f"/x/{n}" for n in range(3, 13)]
    assert len(list((bot.data / "trash").iterdir())) == 2 * 10  # each with its label


def test_a_sweep_brings_back_what_a_clock_ahead_has_stored(bot):
    bot.clock = lambda: time.time() + 365 * DAY
    clean_rows(bot, [0])
    os.utime(trash.trash_files(bot.compass)[0], (bot.clock(), bot.clock()))
    bot.seed(stray := bot.file("stray.md"), ago=-365 * DAY, chat=PRIVATE)
    bot.clock = time.time
    bot.say("/pathsweep")
    bot.read(usual := bot.file("usual.md"), usual)
    assert paths_in(bot.say("/pathsearch md")) == [usual, stray]
    assert bot.rows()[stray].last_hit <= time.time()
    time.sleep(1)  # names count whole seconds
    assert clean_rows(bot, [1]) == ["/x/0", "/x/1"]


def test_a_clock_that_was_reset_drags_no_row_back(bot):
    bot.read(path := bot.file("a.md"))
    before = bot.rows()[path]
    bot.clock = lambda: 1_000
    bot.say("/pathsweep")
    assert bot.rows()[path] == before


def test_undo_brings_heat_back_as_it_was(bot):
    bot.restart(sweep_enabled=False)
    bot.seed("/x/old.md", hits=50, ago=60 * DAY, chat=GROUP, member=True)
    bot.seed("/x/old.md", ago=DAY, chat=GROUP, member=True)
    bot.seed("/x/new.md", hits=2, chat=GROUP, member=True)
    bot.say(bot.say("/pathclean /x --yes").splitlines()[-1])
    assert list(bot.rows()) == list(bot.rows(MEMBER)) == ["/x/new.md", "/x/old.md"]


@pytest.mark.parametrize("command", ["pathclean", "pathforget"])
def test_a_chats_id_goes_with_its_last_row(bot, command):
    bot.read(bot.file("kept.md"))
    bot.read(path := bot.file("a.md"), chat=GROUP, by_member=True)
    bot.say(f"/{command} {path} --yes")
    assert bot.store.chats() == [PRIVATE]


@pytest.mark.parametrize("way_back", ["/pathimport all.jsonl", "undo"])
def test_chats_stay_behind_when_a_path_leads_elsewhere_by_now(bot, way_back):
    bot.read(plan := bot.file("plan.md"), chat=GROUP, by_member=True)
    bot.say("/pathexport all.jsonl")
    undo = bot.say("/pathclean / --yes").splitlines()[-1]
    os.replace(plan, private := bot.file("private/list.md"))
    symlink(private, plan)
    bot.say(undo if way_back == "undo" else way_back)
    assert (bot.hits(), bot.hits(MEMBER), bot.hits(ADMIN_IN_GROUP)) == ({private: 1}, {}, {})


def test_the_undo_restores_rows_that_are_ignored_by_now(full):
    before = set(full.rows())
    full.restart(ignore_patterns=["app"])
    full.say(full.say("/pathclean / --yes").splitlines()[-1])
    assert set(full.rows()) == before


def test_a_clean_saves_a_hand_edit_that_no_query_could_take_in(bot):
    bot.read(path := bot.file("a.md"))
    write_sheet(bot, f"- `{path}` by hand\n")
    with locked(bot.store.file) as holder:
        threading.Timer(0.8, holder.stdin.close).start()
        undo = bot.say(f"/pathclean {path} --yes").splitlines()[-1]
    bot.say(undo)
    assert bot.rows()[path].note == "by hand"


@contextmanager
def unwritable(file):
    """Windows replaces no file that is open. Elsewhere, no file may be as large."""
    if WINDOWS:
        with file.open():
            yield
        return
    import resource

    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limit[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)


def test_a_clean_gives_its_undo_even_if_the_sheet_cannot_be_written(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} noted")
    bot.sheet.write_text(("prose " * 50 + "\n") * 4_000 + bot.sheet.read_text("utf-8"))
    bot.rows()
    with unwritable(bot.sheet):
        reply = bot.say(f"/pathclean {path} --yes")
    assert "stopped early" in reply and reply.splitlines()[-1].startswith("/pathimport")


def test_dead_rows_of_every_drive_are_cleaned_without_a_prefix(bot):
    bot.read(kept := bot.file("a.md"))
    for path in ("/x/gone", r"C:\x\gone"):
        bot.seed(path, alive=False)
    assert "Only paths used in this chat" in bot.say("/pathclean --dead", ADMIN_IN_GROUP)
    assert "Removed 2 rows" in bot.say("/pathclean --dead --yes")
    assert list(bot.rows()) == [kept]
