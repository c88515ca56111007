"""A row's other names: the sender's, and paths through links."""

import os
import time

import pytest

from helpers import ADMIN_IN_GROUP, GROUP, MEMBER, PRIVATE, paths_in, symlink


def test_a_received_file_is_found_by_its_name_by_those_who_saw_it_sent(bot):
    private, public = bot.file("temp/9f3a"), bot.file("temp/77b1")
    bot.receive(private, "工资表.xlsx")
    bot.receive(public, "报名表.xlsx", chat=GROUP, by_member=True)
    bot.read(private, chat=GROUP, by_member=True)
    for _ in range(2):
        assert paths_in(bot.say("/pathsearch 工资")) == [private]
        assert paths_in(bot.say("/pathsearch 报名表", MEMBER)) == [public]
        for viewer in (MEMBER, ADMIN_IN_GROUP):
            assert paths_in(bot.say("/pathsearch 工资", viewer)) == []
            assert "工资" not in bot.say("/pathsearch 9f3a", viewer)
        bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    bot.run("mv temp/77b1 kept")
    assert paths_in(bot.say("/pathsearch 报名表")) == [bot.path("kept")]
    assert paths_in(bot.say("/pathsearch 报名表", MEMBER)) == []
    bot.say(f"/pathforget {private} --yes")
    assert bot.files_holding("工资") == []
    bot.store.verify()


def test_the_senders_name_can_be_ignored_and_an_address_is_no_file(bot):
    bot.restart(ignore_patterns=["*.key"])
    bot.receive(bot.file("temp/9f3a"), "server.key")
    bot.receive("https://x.example/a.png", "")
    bot.receive(bot.path("missing.md"), "a.md")
    assert bot.rows() == {}


@pytest.fixture
def todo(bot):
    """Read as ~/handbook/todo.md."""
    path = bot.file("store/vol7/todo.md")
    symlink("store/vol7", bot.home / "handbook")
    bot.read("~/handbook/todo.md", chat=GROUP, by_member=True)
    return path


def test_a_spelling_finds_its_row_for_as_long_as_it_leads_there(bot, todo):
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert paths_in(bot.say("/pathsearch handbook")) == list(bot.rows()) == [todo]
    for viewer in (MEMBER, ADMIN_IN_GROUP):
        assert paths_in(bot.say("/pathsearch handbook", viewer)) == []
    os.unlink(bot.home / "handbook")
    assert paths_in(bot.say("/pathsearch handbook")) == []
    bot.store.verify()


def test_only_the_last_few_spellings_are_kept(bot, todo):
    for name in ("one", "two", "three"):
        symlink("store/vol7", bot.home / name)
        bot.read(f"{name}/todo.md")
    assert [os.path.dirname(path)[-3:] for path in bot.rows()[todo].spellings] == [
        "ree",
        "two",
        "one",
    ]


def test_forget_reaches_a_spelling(bot, todo):
    bot.say("/pathnote ~/handbook/todo.md noted")
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    os.unlink(bot.home / "handbook")
    bot.say("/pathforget ~/handbook --yes")
    assert bot.files_holding("handbook") == [] and todo in bot.rows()


def test_a_note_made_through_a_link_follows_it(bot):
    old, new = bot.file("v1/settings.toml"), bot.file("v2/settings.toml")
    symlink("v1", current := bot.home / "current")
    bot.say(f"/pathnote {current}/settings.toml first")
    bot.say(f"/pathnote {old} live settings")
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    current.unlink()
    symlink("v2", current)
    assert {row.path: row.note for row in bot.rows().values()} == {old: "", new: "live settings"}
    assert "Removed the note" in bot.say(f"/pathnote {current}/settings.toml --remove")
    assert bot.sheet.read_text("utf-8") == ""


@pytest.mark.parametrize("second", ["表.xlsx", ""])
def test_a_file_that_is_sent_again_shows_no_chat_the_others_name(bot, second):
    path = bot.file("temp/9f3a")
    bot.receive(path, "工资表.xlsx")
    bot.say("/pathexport first.jsonl")
    time.sleep(1.1)
    bot.receive(path, second, chat=GROUP, by_member=True)
    private = ADMIN_IN_GROUP._replace(chat=PRIVATE)
    for _ in range(2):
        assert bot.rows()[path].sent_as == bot.rows(MEMBER)[path].sent_as == second
        assert bot.rows(private)[path].sent_as == ""
        assert paths_in(bot.say("/pathsearch 工资", MEMBER)) == []
        bot.say("/pathimport first.jsonl")
    bot.store.verify()


def test_map_moves_a_rows_other_paths_too(bot):
    bot.file("old/v1/settings.toml")
    symlink("v1", bot.home / "old/current")
    bot.say(f"/pathnote {bot.path('old/current/settings.toml')} live")
    bot.say("/pathexport all.jsonl")
    bot.say("/pathclean / --yes")
    os.rename(bot.path("old"), bot.path("new"))
    bot.say(f"/pathimport all.jsonl --map {bot.path('old')}={bot.path('new')}")
    [row] = bot.rows().values()
    assert (row.note, row.noted_as) == ("live", bot.path("new/current/settings.toml"))
    assert row.spellings == (row.noted_as,)
