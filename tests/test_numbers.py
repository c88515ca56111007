"""A number means the last list on the chat's screen, or nothing."""

import pytest

from helpers import ADMIN, ADMIN_IN_GROUP, GROUP, MEMBER, listed


@pytest.fixture(autouse=True)
def files(bot):
    bot.read(bot.file("裁员名单.xlsx"))
    bot.read(bot.file("菜单.xlsx"), chat=GROUP, by_member=True)


@pytest.mark.parametrize(
    "command",
    [
        *("/pathlog", "/pathmap", "/pathstatus", "/pathclean ~"),
        *("/pathsearch a --role nope", "/pathsearch --nope", "/pathsearch --help"),
        *("/pathget --kind nope", f"/pathsearch {'字' * 2_000}"),
    ],
    ids=lambda command: command[:30].encode("ascii", "replace").decode(),
)
@pytest.mark.parametrize("viewer", [ADMIN, ADMIN_IN_GROUP])
def test_any_other_reply_ends_a_list(bot, get, file_sender, command, viewer):
    bot.say("/pathsearch 裁员 --all", viewer)
    bot.say(command, viewer, file_sender=file_sender)
    assert "no list" in get("1 --all", viewer) and not file_sender.sent


@pytest.mark.parametrize("command", ["/pathsearch zzz", "/pathget zzz"])
def test_so_does_a_miss_whose_own_list_takes_its_place(bot, get, file_sender, command):
    bot.say("/pathsearch 裁员 --all", ADMIN_IN_GROUP)
    bot.say(command, ADMIN_IN_GROUP, file_sender=file_sender)
    get("1 --all", ADMIN_IN_GROUP)
    assert file_sender.names == ["菜单.xlsx"]


@pytest.mark.parametrize("other", [ADMIN_IN_GROUP, MEMBER])
@pytest.mark.parametrize("has_own_chat", [False, True])
def test_so_does_anyone_elses(bot, get, file_sender, other, has_own_chat):
    other = other._replace(chat="qq:GroupMessage:2_42") if has_own_chat else other
    bot.say("/pathsearch 裁员 --all", ADMIN_IN_GROUP)
    bot.say("/pathsearch", other, person="2", room=GROUP)
    assert "no list" in get("1 --all", ADMIN_IN_GROUP) and not file_sender.sent


def test_picks_and_other_chats_leave_it(bot, get, file_sender):
    bot.say("/pathsearch 菜单", ADMIN_IN_GROUP)
    bot.say("/pathlog")
    assert "has 1 row" in get("9", ADMIN_IN_GROUP)
    assert "no list" in get("1", ADMIN_IN_GROUP, person="2")
    assert "Noted" in bot.say("/pathnote 1 周五", ADMIN_IN_GROUP)
    assert "Sent" in get("1", ADMIN_IN_GROUP) and "Sent" in get("1", ADMIN_IN_GROUP)


@pytest.mark.parametrize("command", ["/pathsearch", "/pathget"])
def test_a_row_that_only_all_showed_needs_it_on_the_pick(bot, get, file_sender, command):
    bot.say(f"{command} xlsx --all", ADMIN_IN_GROUP, file_sender=file_sender)
    assert "Sent 菜单" in get("1", ADMIN_IN_GROUP)
    assert "/pathget 2 --all" in get("2", ADMIN_IN_GROUP) and len(file_sender.sent) == 1
    assert "Sent 裁员名单" in get("2 --all", ADMIN_IN_GROUP)


def test_the_list_marks_such_a_row(get):
    reply = get("xlsx --all", ADMIN_IN_GROUP)
    assert listed(reply) == ["菜单.xlsx", "裁员名单.xlsx"]
    assert ["not this group's" in line for line in reply.splitlines()[1:3]] == [False, True]
    assert "with 1 to get it" in reply and "/pathget 2 --all" in reply
