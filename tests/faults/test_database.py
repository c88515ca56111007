import errno
import os
import shutil
import sqlite3
import sys
import threading
import time
from collections import Counter

import pytest

import crash
from astrpathcompass.operations import pathsweep
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.store import metadata
from astrpathcompass.support import limits
from astrpathcompass.support.records import Sight, Viewer
from helpers import DAY, READ, SHELL, locked, paths_in, sql


def test_the_database_is_made_on_first_use_in_wal_mode(bot):
    start_up(bot.compass)
    assert list(bot.data.iterdir()) == []
    bot.read(bot.file("a.md"))
    assert sql(bot.store.file, "PRAGMA journal_mode") == [("wal",)]
    assert (
        "fts5"
        in sql(bot.store.file, "SELECT sql FROM sqlite_master WHERE name = 'path_index'")[0][0]
    )


@pytest.mark.slow
def test_under_a_lock_a_write_fails_aloud_and_queued_hits_outlast_a_stop(bot):
    bot.read(path := bot.file("a.md"))
    with locked(bot.store.file):
        bot.begin(READ, {"path": path})
        assert "locked by other work" in bot.say("/pathclean / --yes")
    bot.restart()
    assert bot.hits() == {path: 2}


def truncate_to(size):
    return lambda file: os.truncate(file, size)


def scribble(file):
    with open(file, "r+b") as binary:
        binary.seek(4_096)
        binary.write(b"\xff" * (file.stat().st_size - 4_096))


def another_database(file):
    file.unlink()
    sql(file, "CREATE TABLE other (a)")


@pytest.mark.parametrize("first", ["search", "capture"])
@pytest.mark.parametrize(
    "damage",
    [
        truncate_to(0),
        truncate_to(50),
        truncate_to(20_000),
        scribble,
        another_database,
        lambda file: file.write_text("text" * 999),
    ],
)
def test_a_damaged_file_is_set_aside_and_the_snapshot_restored(bot, damage, first):
    saved, lost, later = bot.file("saved.md"), bot.file("lost.md"), bot.file("later.md")
    bot.read(saved)
    bot.say("/pathsweep")
    bot.read(lost)
    bot.say(f"/pathnote {(noted := bot.file('noted.md'))} lives in the sheet")
    damage(bot.store.file)
    damaged = bot.store.file.read_bytes()
    if first == "search":
        assert paths_in(bot.say("/pathsearch saved")) == [saved]
    bot.read(later)
    assert set(bot.rows()) == {saved, later, noted}
    [aside] = bot.data.glob("damaged-*.db")
    assert aside.read_bytes() == damaged
    assert "restored from the snapshot" in bot.say("/pathstatus")
    aside.unlink()
    assert "⚠" not in bot.say("/pathstatus")


def test_with_a_damaged_snapshot_too_the_index_begins_again(bot):
    bot.read(bot.file("a.md"))
    bot.say("/pathsweep")
    scribble(bot.store.snapshot)
    scribble(bot.store.file)
    assert "no usable snapshot" in bot.say("/pathstatus")
    assert bot.rows() == {}


def test_a_damaged_search_index_costs_no_rows(bot):
    bot.read(path := bot.file("report.md"))
    sql(bot.store.file, "UPDATE path_index_data SET block = x'ffffff' WHERE id = 10")
    assert paths_in(bot.say("/pathsearch report")) == [path]
    assert list(bot.data.glob("damaged-*")) == []


@pytest.mark.parametrize("refresh", [pathsweep.sweep, start_up])
def test_the_snapshot_is_one_whole_file_refreshed_daily(bot, refresh, tmp_path):
    def rows_in_a_backup():
        return sql(shutil.copy(bot.store.snapshot, tmp_path), "SELECT count(*) FROM paths")[0][0]

    bot.read(bot.file("a.md"))
    refresh(bot.compass)
    bot.read(bot.file("b.md"))
    refresh(bot.compass)
    assert rows_in_a_backup() == 1
    os.utime(bot.store.snapshot, (time.time() - DAY,) * 2)
    refresh(bot.compass)
    assert rows_in_a_backup() == 2


def test_deleted_means_empty_pins_aside(bot):
    old, pinned, new = bot.file("old.md"), bot.file("pinned.md"), bot.file("new.md")
    bot.read(old)
    bot.say(f"/pathnote {pinned} stays")
    bot.say("/pathsweep")
    bot.store.file.unlink()
    bot.read(new)
    assert set(bot.rows()) == {pinned, new}
    scribble(bot.store.file)  # nor does later damage bring the old rows back
    assert old not in bot.say("/pathsearch")


def test_a_swapped_or_removed_data_folder_is_noticed(bot):
    a, b = bot.file("a.md"), bot.file("b.md")
    bot.read(a)
    shutil.copytree(bot.data, bot.root / "backup")
    bot.read(b, b)
    os.rename(bot.data, bot.root / "aside")
    os.rename(bot.root / "backup", bot.data)
    bot.read(a)
    assert bot.hits() == {a: 2}
    shutil.rmtree(bot.data)
    bot.read(b)
    assert bot.hits() == {b: 1}


@pytest.mark.slow
def test_a_newer_database_is_left_untouched(bot):
    bot.read(path := bot.file("a.md"))
    sql(bot.store.file, "PRAGMA user_version = 99")
    before = bot.store.file.read_bytes()
    bot.begin(READ, {"path": path})
    for command in ("/pathstatus", "/pathsearch a", "/pathclean / --yes"):
        assert "newer version" in bot.say(command)
    assert "newer version" in bot.script("check", "--repair").stderr
    assert bot.store.file.read_bytes() == before
    sql(bot.store.file, f"PRAGMA user_version = {metadata.VERSION}")


@pytest.mark.slow
@pytest.mark.portable
@pytest.mark.parametrize("burst", [10_000, pytest.param(50_000, marks=pytest.mark.stress)])
def test_a_burst_is_counted_exactly(bot, burst):
    files = [bot.file(f"d{n % 10}/f{n}.py") for n in range(97)]
    chats = [f"qq:GroupMessage:{n}" for n in range(20)]
    bot.read(files[0])
    done, replies = threading.Event(), []

    def keep(doing):
        while not done.wait(0.2):
            replies.append(doing())

    others = [
        threading.Thread(target=keep, args=(doing,))
        for doing in (
            lambda: "found" in bot.say("/pathsearch f0.py"),
            lambda: "Sweep done" in bot.say("/pathsweep"),
            lambda: bot.script("search", "f0").returncode == 0,
        )
    ]
    for thread in others:
        thread.start()
    calls = [(files[n % 97], chats[n % 20], n % 3 == 0) for n in range(burst)]
    for path, chat, member in calls:
        ticket = bot.begin(READ, {"path": path}, chat=chat, by_member=member)
        bot.recorder.end(ticket, Outcome.WORKED)
    flushed = bot.recorder.flush(300)
    done.set()
    for thread in others:
        thread.join()
    assert flushed and replies and all(replies)
    assert bot.hits() == Counter([files[0], *(path for path, _, _ in calls)])
    theirs = Counter(path for path, chat, member in calls if member and chat == chats[0])
    assert bot.hits(Viewer(Sight.MEMBER, chats[0])) == theirs


@pytest.mark.parametrize(("limit", "value"), [("QUEUE_CALLS", 10), ("QUEUE_CHARS", 2_000)])
def test_past_the_queues_bound_drops_are_counted(bot, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    bot.read(path := bot.file("a.md"))
    with sqlite3.connect(bot.store.file) as db:
        db.execute("BEGIN IMMEDIATE")
        bot.begin(READ, {"path": path})
        assert not bot.recorder.flush(0.1)
        for _ in range(100):
            bot.recorder.end(bot.begin(SHELL, {"command": f"cat {path}"}), Outcome.WORKED)
    db.close()
    assert bot.recorder.flush(30)
    dropped = 102 - bot.hits()[path]
    assert 0 < dropped < 100
    assert f"dropped {dropped} calls" in bot.say("/pathstatus")


@pytest.mark.parametrize(
    "seed", [*range(4), *(pytest.param(n, marks=pytest.mark.portable) for n in range(4, 8))]
)
@pytest.mark.slow
def test_sigkill_leaves_a_sound_database(seed):
    assert crash.run(seed), "the kill came after the work"


@pytest.mark.parametrize("name", ["pathcompass.db", "snapshot.db", "paths.md", "trash"])
def test_an_io_error_for_a_moment_is_not_taken_for_a_deleted_file(bot, monkeypatch, name):
    bot.read(bot.file("a.md"), cleaned := bot.file("b.md"))
    bot.say(f"/pathnote {bot.file('c.md')} noted")
    bot.say(f"/pathclean {cleaned} --yes")
    bot.say("/pathsweep")
    before, snapshot, stat = bot.rows(), bot.store.snapshot.read_bytes(), os.stat

    def failing(path, **options):
        if os.path.basename(path) == name:
            raise OSError(errno.EIO, "Input/output error")
        return stat(path, **options)

    with monkeypatch.context() as patch:
        patch.setattr(os, "stat", failing)
        assert "Reading or writing failed" in bot.say("/pathsweep") + bot.say("/pathstatus")
    assert (bot.rows(), bot.store.snapshot.read_bytes()) == (before, snapshot)


@pytest.mark.skipif(sys.version_info < (3, 12), reason="Python cannot switch that mode before 3.12")
def test_a_damaged_index_is_rebuilt_in_defensive_mode(bot, monkeypatch):
    bot.read(path := bot.file("report.md"))
    sql(bot.store.file, "UPDATE path_index_data SET block = x'ffffff' WHERE id = 10")
    connect = sqlite3.connect

    def as_on_a_mac(*args, **options):
        db = connect(*args, **options)
        db.setconfig(sqlite3.SQLITE_DBCONFIG_DEFENSIVE, True)
        return db

    monkeypatch.setattr(sqlite3, "connect", as_on_a_mac)
    assert paths_in(bot.say("/pathsearch report")) == [path]
    assert list(bot.data.glob("damaged-*")) == []
