"""Nothing is lost when the plugin reloads, or AstrBot moves, in the middle of things."""

import json
import os
import shutil
import threading
import time

import pytest

from astrpathcompass.operations import recording, upkeep
from astrpathcompass.support.store.writer import Writer
from astrpathcompass.support.tools import Outcome
from helpers import GROUP, MEMBER, READ, SHELL, WRITE, Bot


def test_between_the_hooks_of_a_write(bot):
    def does():
        bot.restart()
        bot.file("new.md")

    bot.call(WRITE, {"path": "new.md"}, does)
    assert bot.hits() == {bot.path("new.md"): 1}


def test_while_a_long_move_is_written_and_hooks_still_fire(bot, monkeypatch):
    bot.read(bot.file("p/a.md"))
    later, move, started = bot.file("later.md"), Writer.move, threading.Event()

    def slow_move(*args):
        started.set()
        time.sleep(0.5)
        bot.recorder.end(bot.begin(READ, {"path": later}), Outcome.WORKED)
        move(*args)

    monkeypatch.setattr(recording, "_STOP_WAIT", 0.05)
    monkeypatch.setattr(Writer, "move", slow_move)
    ticket = bot.begin(SHELL, {"command": "mv p q"})
    os.rename(bot.home / "p", bot.home / "q")
    bot.recorder.end(ticket, Outcome.WORKED)
    assert started.wait(30)
    bot.restart()
    assert {bot.path("q/a.md"), later} <= set(bot.rows())


def test_in_an_import(bot):
    listing = bot.file("in.jsonl", json.dumps({"path": (path := bot.file("a.md")), "note": "kept"}))
    assert "reloading" in bot.say(f"/pathimport {listing}", progress=lambda _: bot.compass.close())
    bot.restart()
    assert bot.rows()[path].note == "kept" and "kept" in bot.sheet.read_text("utf-8")


@pytest.mark.parametrize("how", ["renamed", "copied"])
def test_workspace_rows_and_pins_follow_astrbot_to_a_new_root(tmp_path, how):
    (tmp_path / "old").mkdir()
    old = Bot(tmp_path / "old")
    plan, lost = (old.file(old.root / f"data/workspaces/w/{name}") for name in ("plan.md", "b.md"))
    old.read(plan, plan, lost, chat=GROUP, by_member=True)
    old.say(f"/pathnote {plan} the plan")
    old.say(f"/pathnote {lost} left behind")
    old.compass.close()
    if how == "renamed":
        os.rename(old.root, tmp_path / "new")
    else:
        shutil.copytree(old.root / "data", tmp_path / "new/data", copy_function=shutil.copy)
    os.unlink(tmp_path / "new/data/workspaces/w/b.md")
    new = Bot(tmp_path / "new")
    upkeep.start_up(new.compass)
    new.say("/pathsweep")
    moved = str(new.root / "data/workspaces/w/plan.md")
    assert new.hits(MEMBER) == {moved: 2, lost: 1}
    rows = new.rows()
    assert (rows[moved].note, rows[moved].alive, rows[moved].changed) == ("the plan", 1, 0)
    assert rows[lost].note == "left behind"
    new.compass.close()
