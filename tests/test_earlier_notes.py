"""No command loses the text of a note."""

import time

import pytest

from helpers import (
    ADMIN_IN_GROUP,
    GROUP,
    MEMBER,
    json_lines,
    sweep_on_day,
    whole,
    write_sheet,
)


@pytest.fixture
def scan(bot):
    bot.read(path := bot.file("我的 扫描/scan_0042.pdf"), chat=GROUP, by_member=True)
    bot.say("/pathnote scan_0042.pdf zq离婚协议")
    return path


def earlier(bot, path):
    return bot.rows()[path].earlier_notes


@pytest.mark.parametrize("change", ["已打印", "--remove"])
def test_a_group_is_told_how_to_get_a_note_back_but_not_what_it_said(bot, scan, change):
    reply = bot.say(f"/pathnote scan_0042.pdf {change}", ADMIN_IN_GROUP)
    undo = next(line for line in reply.splitlines() if "--undo" in line).partition("send ")[2]
    reply += bot.say(undo, ADMIN_IN_GROUP)
    assert "Brought back" in reply and "zq" not in reply
    assert bot.rows()[scan].note == "zq离婚协议" and "zq离婚协议" in bot.sheet.read_text("utf-8")


def test_each_undo_goes_one_further_and_loses_none(bot, scan):
    for note in ("second", "third", "third"):
        bot.say(f"/pathnote scan_0042.pdf {note}", ADMIN_IN_GROUP)
    replies = [bot.say("/pathnote scan_0042.pdf --undo") for _ in range(4)]
    notes = [reply.rpartition("is now: ")[2] for reply in replies]
    assert notes == ["second", "zq离婚协议", "third", "second"]


def test_wrong_calls(bot, scan):
    assert "has no earlier note" in bot.say("/pathnote scan_0042.pdf --undo")
    assert "does not go with" in bot.say("/pathnote scan_0042.pdf --undo --remove")
    assert "Only admins" in bot.say("/pathnote scan_0042.pdf --undo", MEMBER)
    assert bot.rows()[scan].note == "zq离婚协议"


def test_the_agents_script_and_an_editor_lose_none_either(bot, scan):
    old_copy = bot.sheet.read_bytes()
    reply = bot.agents_script([ADMIN_IN_GROUP], "note", scan, "by the model").stdout
    assert "--undo" in reply and "zq" not in reply
    write_sheet(bot, old_copy)
    assert earlier(bot, scan) == ("by the model",)
    bot.sheet.unlink()
    assert earlier(bot, scan) == ("by the model", "zq离婚协议")


def test_an_overlong_or_overruled_line_is_kept_whole(bot):
    path, long = bot.file("a.md"), "长" * 600
    write_sheet(bot, f"- `{path}` overruled\n- `{path}` {long}\n")
    bot.say(f"/pathnote {path} --remove", ADMIN_IN_GROUP)
    assert earlier(bot, path) == ("overruled", long)
    bot.say(f"/pathnote {path} --undo")
    assert long in bot.sheet.read_text("utf-8")
    assert bot.say(f"/pathnote {path} --undo").endswith("overruled")
    assert earlier(bot, path) == (long,)


def test_a_line_without_a_row_is_left_to_the_editor(bot):
    bot.restart(ignore_patterns=["*.key"])
    bot.read(bot.file("a.md"))
    write_sheet(bot, line := f"- `{bot.file('a.key')}` only here\n")
    assert "nothing was done" in bot.say(f"/pathnote {bot.path('a.key')} --remove")
    assert "Removed 1 row" in bot.say("/pathclean ~ --yes")
    assert bot.sheet.read_text("utf-8") == line


def test_a_note_that_an_import_does_not_take_is_kept(bot, scan):
    undo = bot.say("/pathclean ~ --yes").splitlines()[-1]
    bot.say(f'/pathnote "{scan}" newer')
    bot.say(undo)
    assert (bot.rows()[scan].note, earlier(bot, scan)) == ("newer", ("zq离婚协议",))


def test_they_are_neither_searched_nor_shown_to_a_group(bot, scan):
    bot.say("/pathnote scan_0042.pdf 已打印")
    assert "Nothing found" in bot.say("/pathsearch 离婚协议")
    assert "zq" not in bot.agents_script([ADMIN_IN_GROUP], "search", "--json").stdout
    [row] = json_lines(bot.script("search", "--json").stdout)
    assert row["earlier_notes"] == ["zq离婚协议"]


def test_they_go_with_clean_undo_export_and_a_move(bot):
    bot.say(f"/pathnote {bot.file('a.md')} first")
    bot.say("/pathnote a.md second")
    bot.run("mv a.md b.md")
    before = whole(bot)
    assert (before[path := bot.path("b.md")].note, earlier(bot, path)) == ("second", ("first",))
    bot.say(bot.say("/pathclean ~ --yes").splitlines()[-1])
    assert whole(bot) == before
    bot.say("/pathexport all.jsonl")
    bot.say("/pathclean ~ --yes")
    for _ in range(2):
        bot.say("/pathimport all.jsonl")
        assert whole(bot) == before


@pytest.mark.parametrize("is_cleaned", [False, True])
def test_a_forget_erases_them_and_their_mentions(bot, scan, is_cleaned):
    bot.say("/pathnote scan_0042.pdf 已打印")
    hidden, other = bot.path("zq私"), bot.file("other.md")
    for note in (f"see {hidden}/a.md", f"见{hidden}里面", f"also {hidden}"):
        bot.say(f"/pathnote {other} {note}")
    if is_cleaned:
        bot.say("/pathclean ~ --yes")
    bot.say(f'/pathforget "{scan}" --yes')
    bot.say(f"/pathforget {hidden} --yes")
    assert bot.files_holding("zq") == []
    assert is_cleaned or earlier(bot, other) == ("see …", "见…里面")


def test_old_trash_keeps_the_rows_that_have_notes(bot, scan):
    bot.read(bot.file("plain.md"))
    undo = bot.say("/pathclean ~ --yes", ADMIN_IN_GROUP).splitlines()[-1]
    for _ in range(10):
        bot.read(bot.file("again.md"))
        bot.say("/pathclean ~ --yes")
    for day in (40, 42, 44):
        sweep_on_day(bot, day)
    bot.clock = time.time
    assert "added 1," in bot.say(undo) and bot.rows()[scan].note == "zq离婚协议"


def test_a_group_is_not_told_the_names_of_exports(bot, scan):
    bot.say("/pathexport zq离婚.jsonl")
    reply = bot.say(f'/pathforget "{scan}" --yes', ADMIN_IN_GROUP)
    assert "1 file that may still hold it" in reply and "zq" not in reply
    assert "zq离婚.jsonl" in bot.say(f'/pathforget "{scan}" --yes')
