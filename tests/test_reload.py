"""Nothing is lost when the plugin reloads, or AstrBot moves, in the middle of things."""

import json
import os
import shutil
import threading
import time

import pytest

from astrpathcompass.operations.intake import call_queue
from astrpathcompass.operations.maintenance.start_up import start_up
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.store.writer.moves import Moves
from helpers import GROUP, MEMBER, READ, SHELL, WRITE, Bot, symlink


def test_between_the_hooks_of_a_write(bot):
    def does():
        bot.restart()
        bot.file("new.md")

    bot.call(WRITE, {"path": "new.md"}, does)
    assert bot.hits() == {bot.path("new.md"): 1}


def test_while_a_long_move_is_written_and_hooks_still_fire(bot, monkeypatch):
    bot.read(bot.file("p/a.md"))
    later, move, started = bot.file("later.md"), Moves.move, threading.Event()

    def slow_move(*args):
        started.set()
        time.sleep(0.5)
        bot.recorder.end(bot.begin(READ, {"path": later}), Outcome.WORKED)
        move(*args)

    monkeypatch.setattr(call_queue, "_STOP_WAIT", 0.05)
    monkeypatch.setattr(Moves, "move", slow_move)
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


def relocated(old, how, name="new"):
    """The bot after its root has got that name, before it has started."""
    old.compass.close()
    new = old.root.parent / name
    if how == "copied":
        shutil.copytree(old.root / "data", new / "data", symlinks=True, copy_function=shutil.copy)
    elif how == "copied whole":
        shutil.copytree(old.root, new)
    else:
        os.rename(old.root, new)
    if how == "linked":
        symlink(new, old.root)
    return Bot(new)


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    return Bot(tmp_path / "old")


@pytest.mark.parametrize("how", ["renamed", "copied"])
def test_workspace_rows_and_pins_follow_astrbot_to_a_new_root(old, how):
    plan, lost = (old.file(old.root / f"data/workspaces/w/{name}") for name in ("plan.md", "b.md"))
    old.read(plan, plan, lost, chat=GROUP, by_member=True)
    old.say(f"/pathnote {plan} the plan")
    old.say(f"/pathnote {lost} left behind")
    new = relocated(old, how)
    os.unlink(new.root / "data/workspaces/w/b.md")
    start_up(new.compass)
    new.say("/pathsweep")
    moved = str(new.root / "data/workspaces/w/plan.md")
    assert new.hits(MEMBER) == {moved: 2, lost: 1}
    rows = new.rows()
    assert (rows[moved].note, rows[moved].alive, rows[moved].changed) == ("the plan", 1, 0)
    assert rows[lost].note == "left behind"
    new.compass.close()


@pytest.mark.parametrize("how", ["renamed", "copied"])
def test_bans_follow_astrbot_to_a_new_root(old, how):
    names = ["data/workspaces/w/secrets/key.pem", "data/workspaces/w/open.md"]
    old.read(*(old.file(old.root / name) for name in names))
    old.say(f"/pathforget {old.root / 'data/workspaces/w/secrets'} --yes")
    new = relocated(old, how)
    start_up(new.compass)
    new.read(*(new.root / name for name in names))
    assert list(new.rows()) == [str(new.root / names[1])]
    assert "ban is lifted" in new.say(f"/pathforget {(new.root / names[0]).parent} --undo")
    new.compass.close()


@pytest.mark.parametrize("how", ["renamed", "copied"])
def test_a_note_made_through_a_link_follows_astrbot_to_a_new_root(old, how):
    old.file(old.root / "data/w/v1/settings.toml")
    symlink("v1", old.root / "data/w/current")
    old.say(f"/pathnote {old.root}/data/w/current/settings.toml live")
    new = relocated(old, how)
    start_up(new.compass)
    [row] = new.rows().values()
    link = f"{new.root}/data/w/current/settings.toml"
    assert (row.path, row.note) == (f"{new.root}/data/w/v1/settings.toml", "live")
    assert (row.noted_as, row.spellings) == (link, (link,))
    new.compass.close()


@pytest.mark.parametrize("how", ["renamed", "linked", "copied whole"])
@pytest.mark.parametrize("first", ["start", "call", "call without a database"])
def test_a_ban_holds_from_the_first_call_after_a_move(old, how, first):
    names = ["data/w/secrets/key.pem", "home/私人/a.md", "home/later.md", "home/open.md"]
    old.read(*(old.file(old.root / name) for name in names[:2]))
    for banned in ("data/w/secrets", "home/私人", "home/later.md"):
        old.say(f"/pathforget {old.root / banned} --yes")
    new = relocated(old, how)
    if first == "start":
        start_up(new.compass)
    elif first == "call without a database":
        new.store.file.unlink()
    for _ in range(2):
        new.read(*(new.file(new.root / name) for name in names))
        assert list(new.rows()) == [str(new.root / names[-1])]
        start_up(new.compass)
    assert "ban is lifted" in new.say(f"/pathforget {new.path('私人')} --undo")
    new.read(again := new.path("私人/a.md"))
    assert again in new.rows()
    new.compass.close()


def test_the_bans_of_an_older_release_hold_through_two_moves(old):
    old.say(f"/pathforget {old.path('私人')} --yes")
    (old.data / "roots.json").unlink(missing_ok=True)
    for name in ("new", "newer"):
        old = relocated(old, "renamed", name)
        old.read(old.file("私人/a.md"))
        start_up(old.compass)
        assert old.rows() == {}
    old.compass.close()


@pytest.mark.parametrize("how", ["renamed", "copied", "linked"])
@pytest.mark.parametrize("started", [True, False])
def test_forgetting_the_new_path_erases_what_was_under_the_old_root(old, how, started):
    folder = old.root / "data/w/zqsecret"
    kept = old.file(old.root / "data/w/kept.md")
    there, gone, cleaned = (old.file(folder / name) for name in ("a.md", "b.md", "c.md"))
    old.read(there, gone, cleaned)
    old.say(f"/pathnote {gone} noted")
    old.say(f"/pathnote {kept} see {there}")
    old.say(f"/pathclean {cleaned} --yes")
    os.unlink(gone)
    new = relocated(old, how)
    if started:
        start_up(new.compass)
    assert "1 row in the trash" in new.say(f"/pathforget {new.root}/data/w/zqsecret")
    new.say(f"/pathforget {new.root}/data/w/zqsecret --yes")
    start_up(new.compass)
    assert [row.note for row in new.rows().values()] == ["see …"]
    assert new.files_holding("zqsecret") == []
    new.compass.close()


def test_forgetting_a_former_root_leaves_the_present_one_alone(old):
    old.read(old.file("a.md"))
    for name in ("new", "old", "newer"):
        left, old = old.root, relocated(old, "renamed", name)
        start_up(old.compass)
        old.seed(str(left / "gone.md"), alive=False)
        assert "Erased 1 row" in old.say(f"/pathforget {left} --yes")
        old.read(old.path("a.md"))
        assert old.hits()[old.path("a.md")] > 1
        old.say(f"/pathforget {left} --undo")
    old.compass.close()


def test_a_damaged_record_of_the_moves_stops_indexing_instead_of_lifting_bans(bot):
    bot.say("/pathforget ~/私人 --yes")
    (bot.data / "roots.json").write_text("{")
    assert "roots.json is damaged" in bot.say("/pathstatus")
    assert "roots.json is damaged" in bot.say(f"/pathimport {bot.file('list.txt', '/x/a.md')}")


def test_a_forget_spares_a_folder_that_lives_on_under_the_old_root_until_it_goes(old):
    old.read(original := old.file("zqsecret/a.md"))
    new = relocated(old, "copied whole")
    start_up(new.compass)
    new.say(f"/pathforget {new.path('zqsecret')} --yes")
    assert list(new.rows()) == [original]
    shutil.rmtree(old.home)
    new.say(f"/pathforget {new.path('zqsecret')} --yes")
    assert new.files_holding("zqsecret") == []
    new.compass.close()


@pytest.mark.parametrize("how", ["renamed", "linked"])
def test_a_clean_from_before_two_moves_is_restored_under_the_new_root(old, how):
    old.read(path := old.file("a.md"), chat=GROUP, by_member=True)
    old.say(f"/pathnote {path} noted")
    old.say(f"/pathclean {path} --yes")
    for name in ("new", "newer"):
        old = relocated(old, how, name)
        start_up(old.compass)
    old.say(f"/pathimport {next(old.data.glob('trash/*.jsonl'))}")
    assert [(r.path, r.alive, r.note) for r in old.rows().values()] == [
        (old.path("a.md"), 1, "noted")
    ]
    assert old.hits(MEMBER) == {old.path("a.md"): 1}
    old.compass.close()
