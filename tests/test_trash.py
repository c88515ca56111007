"""What the trash says of a clean, and what a restore and a forget do with it."""

import os

import pytest

from astrpathcompass.operations.shared.trash import list_trash
from helpers import ADMIN_IN_GROUP, symlink


def clean(bot, what):
    """Returns the command that undoes it."""
    return bot.say(f"/pathclean {what} --yes").splitlines()[-1]


def entries(bot):
    return [(it.prefix, it.dead_only, it.rows, it.restored) for it in list_trash(bot.compass, 9)]


def test_an_entry_is_named_for_what_was_cleaned(bot):
    bot.read(bot.file("app/src/a.py"), bot.path("gone.md"), bot.path("old/gone.md"))
    for what in ("~/app/", "~/old --dead", "--dead"):
        clean(bot, what)
    assert entries(bot) == [
        ("", True, 1, False),
        (bot.path("old"), True, 1, False),
        (bot.path("app"), False, 1, False),
    ]


@pytest.mark.parametrize("label", [None, "{broken", "[]"])
def test_one_without_a_label_is_named_for_the_folder_of_its_rows(bot, label):
    bot.read(bot.file("app/src/a.py"), bot.file("app/b.py"))
    undo = clean(bot, "~")
    [file] = bot.data.glob("trash/*.label")
    file.write_text(label) if label else file.unlink()
    assert entries(bot) == [(bot.path("app"), False, 2, False)]
    bot.say(undo)
    assert entries(bot) == [(bot.path("app"), False, 2, True)]


def test_a_second_restore_brings_back_no_note_that_was_deleted(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} the plan")
    undo = clean(bot, path)
    assert bot.say(undo) == "[Compass] Restored from the trash: added 1, merged 0, skipped 0"
    assert entries(bot) == [(path, False, 1, True)] and bot.rows()[path].note == "the plan"
    bot.say(f"/pathnote {path} --remove")
    bot.restart()
    assert "restored before" in bot.say(undo)
    assert (bot.rows()[path].note, bot.rows()[path].pinned) == ("", False)


@pytest.mark.parametrize("slip", ["--encoding ascii", "--map ~=~/typo"])
def test_a_restore_that_went_wrong_can_be_done_again_whole(bot, slip):
    bot.say(f"/pathnote {(path := bot.file('报告.md'))} the plan")
    undo = clean(bot, path)
    bot.say(f"{undo} {slip}")
    assert path not in bot.rows() and "1 row in the trash" in bot.say(f"/pathforget {path}")
    bot.say(undo)
    assert bot.rows()[path].note == "the plan"


def test_a_restore_that_skips_a_line_counts_as_one(bot):
    bot.say(f"/pathnote {(path := bot.file('a.md'))} the plan")
    undo = clean(bot, path)
    with next(bot.data.glob("trash/*.jsonl")).open("a") as lines:
        lines.write("{broken\n")
    assert "skipped 1" in bot.say(undo)
    bot.say(f"/pathnote {path} --remove")
    bot.say(undo)
    assert bot.rows()[path].note == ""


def test_a_forget_counts_what_it_takes_from_the_trash(bot):
    bot.read(*(bot.file(name) for name in ("zqsecret/a.md", "zqsecret/b/c.md", "other.md")))
    bot.say(clean(bot, "~"))  # these are back, and count once
    clean(bot, "~/zqsecret/b")
    preview = bot.say("/pathforget ~/zqsecret")
    assert "1 row under" in preview and "So would 1 row in the trash" in preview
    clean(bot, "~")
    preview = bot.say("/pathforget ~/zqsecret", ADMIN_IN_GROUP)
    assert "0 rows under" in preview and "2 rows in the trash" in preview and ".md" not in preview
    assert "Also erased: 2 in the trash" in bot.say("/pathforget ~/zqsecret --yes")
    assert entries(bot) == [(str(bot.home), False, 1, False), (str(bot.home), False, 1, True)]
    assert bot.files_holding("zqsecret") == []


def test_a_forget_takes_its_name_off_a_label_whose_rows_stay(bot):
    bot.read(path := bot.file("real/a.md"))
    symlink(bot.home / "real", link := bot.home / "zqlink")
    clean(bot, link)
    os.unlink(link)
    bot.say(f"/pathforget {link} --yes")
    assert entries(bot) == [(path, False, 1, False)] and bot.files_holding("zqlink") == []
