"""Files that cross the chat: those that the agent sends, and its copies of those it receives."""

import os
import shutil
import sys
import time

import pytest

from astrpathcompass.capture import Call
from astrpathcompass.readers.tool_table import Outcome
from helpers import (
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    SEND,
    WRITE,
    paths_in,
    shell_call,
    whole,
)

SHEET = "a sheet of some size" * 500


def send(bot, path, **who):
    bot.call(SEND, {"messages": [{"type": "file", "path": path}]}, **who)


@pytest.fixture
def sheets(bot):
    """The one that was only written is the hottest."""
    sent, received, made = (bot.file(name) for name in ("q1.xlsx", "q2.xlsx", "q3.xlsx"))
    bot.call(WRITE, {"path": sent})
    send(bot, sent)
    bot.receive(received, "")
    bot.call(WRITE, {"path": made})
    bot.read(made, made, made)
    return {"sent": sent, "received": received, "made": made}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        *(
            (words, "sent")
            for words in (
                "你发给我的表格",
                "你发我的那个表",
                "你刚才给我发的表格",
                "你上次传给我的表格再发一下",
                "你今天发到群里的表格",
                "你发过来的表格",
                "你给我的表格",
                "发给我的表格",
                "找一下刚才发我的表格",
                "您發給我的表格",
                "the spreadsheet you sent me",
            )
        ),
        *(
            (words, "received")
            for words in (
                "我发你的",
                "我发给你的表格",
                "我刚才发的表格",
                "我今天给你传的表格",
                "你把我发的表格找一下",
                "the spreadsheet I sent you",
            )
        ),
    ],
)
def test_who_sent_it_to_whom(bot, sheets, words, expected):
    reply = bot.say(f"/pathsearch {words}")
    assert paths_in(reply)[0] == sheets[expected] and "Found it" in reply


@pytest.mark.parametrize(
    "words", ["把表格发给我", "你发给我一下表格", "发我表格", "你帮我转的表格", "他发给我的表格"]
)
def test_asking_for_a_sending_tells_of_none(bot, sheets, words):
    reply = bot.say(f"/pathsearch {words}")
    assert paths_in(reply)[0] == sheets["made"] and "Found it" not in reply


def test_what_was_never_sent_is_only_a_guess(bot):
    bot.call(WRITE, {"path": bot.file("a.xlsx")})
    assert "Only a guess" in bot.say("/pathsearch 你发给我的表格")


def test_the_day_of_a_sending_counts(bot, sheets):
    args = {"messages": [{"path": (older := bot.file("q0.xlsx"))}]}
    bot.recorder.end(bot.recorder.begin(Call.of(SEND, args, time.time() - DAY)), Outcome.WORKED)
    bot.read(older)
    assert paths_in(bot.say("/pathsearch 你昨天发我的表格"))[0] == older


def test_a_sending_is_known_only_where_it_was_made_and_survives_undo_and_a_move(bot):
    ours, private = bot.file("a.xlsx"), bot.file("b.xlsx")
    bot.read(ours, private, private, chat=GROUP, by_member=True)
    send(bot, private)
    send(bot, ours, chat=GROUP, by_member=True)
    bot.say(bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1])
    for viewer in (MEMBER, ADMIN_IN_GROUP):
        assert paths_in(reply := bot.say("/pathsearch 你发给我的", viewer)) == [ours]
        assert "Found it" in reply
    bot.run("mv a.xlsx c.xlsx")
    assert sorted(paths_in(bot.say("/pathsearch 你发给我的"))) == [private, bot.path("c.xlsx")]
    assert paths_in(bot.say("/pathsearch 你发给我的", MEMBER)) == []


@pytest.fixture
def attachment(bot):
    path = bot.file("../data/temp/fileseg_9f3a.xlsx", SHEET)
    (bot.home / "docs").mkdir()
    bot.receive(path := os.path.normpath(path), "十月工资.xlsx", GROUP, by_member=True)
    return path


@pytest.mark.parametrize(
    ("command", "copy"),
    [
        ("cp {} docs/pay.xlsx", "docs/pay.xlsx"),
        ("cp {} docs", "docs/fileseg_9f3a.xlsx"),
        (sys.executable + " -c \"import shutil; shutil.copy(r'{}', 'pay.xlsx')\"", "pay.xlsx"),
    ],
)
def test_the_senders_name_finds_the_agents_copy(bot, attachment, command, copy):
    bot.run(command.format(attachment), chat=GROUP, by_member=True)
    os.unlink(attachment)
    for viewer in ([], [MEMBER]):
        for words in ("十月工资", "我发你的表格"):
            assert paths_in(bot.say(f"/pathsearch {words}", *viewer))[0] == bot.path(copy)
    assert bot.say("/pathlog").count("received]") == 1
    before = whole(bot)
    bot.say(bot.say(f"/pathclean {bot.root} --yes").splitlines()[-1])
    assert whole(bot) == before


@pytest.mark.parametrize("late", [False, True])
def test_a_copy_whose_original_is_removed_at_once(bot, attachment, late):
    bot.run(f"cp {attachment} pay.xlsx && rm {attachment}", late=late)
    assert paths_in(bot.say("/pathsearch 十月工资")) == [bot.path("pay.xlsx"), attachment]


def test_the_name_stays_in_the_chat_where_it_was_sent(bot, attachment):
    other = ADMIN_IN_GROUP._replace(chat="qq:GroupMessage:7")
    bot.run(f"cp {attachment} pay.xlsx", chat=other.chat)
    assert bot.rows()[bot.path("pay.xlsx")].sent_as == "十月工资.xlsx"
    assert bot.rows(other)[bot.path("pay.xlsx")].sent_as == ""
    assert bot.path("pay.xlsx") not in bot.rows(MEMBER)
    bot.say(f"/pathforget {bot.root} --yes")
    assert bot.files_holding("十月工资") == []


def test_what_is_made_from_an_attachment_is_no_copy(bot, attachment):
    def does():
        bot.file("sum.xlsx", "smaller")
        shutil.copy(attachment, bot.home / "same size.png")

    shell_call(bot, f"python sum.py {attachment}", does)
    assert [row.path for row in bot.rows().values() if row.sent_as] == [attachment]
