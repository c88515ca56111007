"""Removing rows, and undoing it."""

import json
import resource
import threading

from helpers import ADMIN_IN_GROUP, locked, paths_in, whole, write_sheet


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
    undo = full.say("/pathclean / --yes").splitlines()[-1]
    assert (full.rows(), full.sheet.read_text()) == ({}, "")
    assert (full.home / "app/edited.py").exists()
    assert full.say(undo).endswith("added 6, merged 0, skipped 0")
    assert whole(full) == before


def test_clean_dead_leaves_the_living_and_their_notes(full):
    full.say(f"/pathnote {full.home}/app/gone.py dead one")
    assert "Removed 1 row" in full.say("/pathclean / --dead --yes")
    assert len(full.rows()) == 5 and len(full.sheet.read_text().splitlines()) == 3
    assert "No such rows" in full.say("/pathclean / --dead --yes")


def test_the_trash_keeps_the_last_ten(bot):
    for n in range(12):
        bot.seed(f"/x/{n}")
        bot.say("/pathclean /x --yes")
    kept = [json.loads(file.read_text())["path"] for file in sorted((bot.data / "trash").iterdir())]
    assert kept == [f"/x/{n}" for n in range(2, 12)]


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


def test_a_clean_gives_its_undo_even_if_the_sheet_cannot_be_written(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} noted")
    bot.sheet.write_text("prose\n" * 200_000 + bot.sheet.read_text())
    bot.rows()
    limit = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, limit[1]))
    try:
        reply = bot.say(f"/pathclean {path} --yes")
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limit)
    assert "could not be updated" in reply and reply.splitlines()[-1].startswith("/pathimport")


def test_dead_rows_of_every_drive_are_cleaned_without_a_prefix(bot):
    bot.read(kept := bot.file("a.md"))
    for path in ("/x/gone", r"C:\x\gone"):
        bot.seed(path, alive=False)
    assert "Only paths used in this group" in bot.say("/pathclean --dead", ADMIN_IN_GROUP)
    assert "Removed 2 rows" in bot.say("/pathclean --dead --yes")
    assert list(bot.rows()) == [kept]
