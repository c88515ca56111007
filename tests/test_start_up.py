"""The bot finishes its search index in the background, whatever has left it behind."""

import os
import shutil
import time

import pytest

import project
from astrpathcompass import db
from astrpathcompass.operations.maintenance.start_up import MaintenanceThread
from astrpathcompass.store import search_index
from astrpathcompass.support import files
from helpers import Bot, paths_in

FILES = 30


@pytest.fixture
def look_after(monkeypatch):
    """With steps so small that the writes which follow do not finish the index by the way."""
    monkeypatch.setattr(db, "_INDEX_STEP", 2)
    started = []
    yield lambda bot: started.append((bot, MaintenanceThread(bot.compass)))
    for bot, maintenance in started:
        bot.compass.close()
        maintenance.stop()
        assert not maintenance._thread.is_alive()


def until(is_done):
    deadline = time.monotonic() + 30
    while not is_done():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def until_indexed(bot):
    until(lambda: "indexing" not in [it.key for it in bot.store.shortcomings()])
    bot.store.verify()


def import_files(bot):
    listing = "\n".join(bot.file(f"p/{n}.md") for n in range(FILES))
    bot.say(f"/pathimport {bot.file('list.txt', listing)}")


def test_after_a_large_move(bot, look_after):
    look_after(bot)
    import_files(bot)
    until_indexed(bot)
    bot.run("mv p q")
    until_indexed(bot)
    assert paths_in(bot.say("/pathsearch 17.md"))[0] == bot.path("q/17.md")


def test_after_astrbots_root_has_moved(tmp_path, look_after):
    (tmp_path / "old").mkdir()
    import_files(old := Bot(tmp_path / "old"))
    old.compass.close()
    os.rename(old.root, tmp_path / "new")
    look_after(new := Bot(tmp_path / "new"))
    until(lambda: new.store.state("data_dir") == str(new.data))
    until_indexed(new)
    assert set(new.rows()) == {new.path(f"p/{n}.md") for n in range(FILES)}


def test_after_a_search_has_won_the_upgrade_from_start_up(bot, look_after):
    shutil.copy(project.ROOT / "tests/fixtures/format-1.db", bot.store.file)
    with files.locked(bot.data, "database", wait=0):
        look_after(bot)
        until(lambda: any("upgrading" in line for line in bot.log))
    until(bot.store.snapshot.exists)  # the last step of start-up
    until_indexed(bot)
    assert len(bot.log) == 1


def test_after_another_process_has_left_it_behind(bot, look_after, monkeypatch):
    import_files(bot)
    look_after(bot)
    until(bot.store.snapshot.exists)
    monkeypatch.setattr(search_index, "VERSION", search_index.VERSION + 1)
    assert paths_in(bot.say("/pathsearch 17.md"))[0] == bot.path("p/17.md")
    until_indexed(bot)
