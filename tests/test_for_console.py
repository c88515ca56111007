"""What the console may open and show of a row's file."""

import os

import pytest

from astrpathcompass.operations.pathget import for_console, refusals
from astrpathcompass.support import limits
from astrpathcompass.support.errors import CompassError
from astrpathcompass.support.records import Record
from helpers import symlink


def refusal(bot, id_, action=for_console.open_row):
    with pytest.raises(CompassError) as caught:
        action(bot.compass, id_)
    return caught.value.key


def indexed(bot, name, content=b"x"):
    with open(path := bot.file(name), "wb") as file:
        file.write(content)
    bot.read(path)
    return bot.rows()[path].id


@pytest.mark.parametrize(
    ("name", "key"),
    [
        (".ssh/id_rsa", "get_credential"),
        ("文档/各网站密码.txt", "get_credential"),
        ("../data/cmd_config.json", "get_astrbots"),
    ],
)
def test_what_pathget_never_sends_is_not_opened(bot, name, key):
    bot.seed(path := os.path.realpath(bot.file(name)))
    assert refusal(bot, bot.rows()[path].id) == key


def test_only_a_living_row_on_this_machine_is_opened(bot):
    id_ = indexed(bot, "docs/a.md")
    path = bot.path("docs/a.md")
    bot.read(bot.home / "docs")
    bot.read("/workspace/a.md", sandboxed=True)
    assert refusal(bot, bot.rows()[bot.path("docs")].id) == "get_folder"
    assert refusal(bot, bot.rows()["/workspace/a.md"].id) == "only_in_its_chat"
    bot.restart(ignore_patterns=["docs"])
    assert refusal(bot, id_) == "path_ignored"
    bot.restart()
    os.truncate(path, limits.SEND_BYTES + 1)
    assert refusal(bot, id_) == "get_too_large"
    os.unlink(path)
    assert refusal(bot, id_) == "get_gone"


@pytest.mark.parametrize("command", ["pathclean", "pathforget"])
def test_a_row_that_was_removed_is_not_opened(bot, command):
    id_ = indexed(bot, "docs/a.md")
    bot.say(f"/{command} ~/docs --yes")
    indexed(bot, "other/b.md")
    assert refusal(bot, id_) == "row_is_gone"


@pytest.mark.parametrize("link", ["docs", "docs/a.md"])
@pytest.mark.parametrize("is_late", [False, True])
def test_a_link_is_not_followed_even_if_it_comes_after_the_check(bot, link, is_late, monkeypatch):
    id_, look = indexed(bot, "docs/a.md"), refusals.last_look
    bot.file("private/docs/a.md", "private")

    def swap():
        os.rename(bot.path(link), bot.path("aside"))
        symlink(bot.path(f"private/{link}"), bot.path(link))

    if is_late:
        monkeypatch.setattr(refusals, "last_look", lambda *args: (look(*args), swap())[0])
    else:
        swap()
    assert refusal(bot, id_) in (("get_replaced", "unreadable") if is_late else ("get_relinked",))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_is_shown_up_to_its_limit_and_no_character_is_split(bot, encoding):
    short, long = "报销单\r\n", "a" + "报销" * limits.PREVIEW_TEXT_BYTES
    assert for_console.preview(bot.compass, indexed(bot, "a.csv", short.encode(encoding))) == (
        short,
        False,
    )
    text, is_cut = for_console.preview(bot.compass, indexed(bot, "b.csv", long.encode(encoding)))
    assert is_cut and long.startswith(text) and len(text) > limits.PREVIEW_TEXT_BYTES // 4


@pytest.mark.parametrize("content", ["报销单".encode("gbk"), b"PK\3\4\24\0\0\0", bytes(9)])
def test_what_is_no_text_is_not_shown_garbled(bot, content):
    assert refusal(bot, indexed(bot, "a.txt", content), for_console.preview) == "no_preview"


def test_a_picture_has_a_limit(bot):
    id_ = indexed(bot, "a.JPG", bytes(limits.PREVIEW_PICTURE_BYTES + 1))
    assert refusal(bot, id_, for_console.preview) == "picture_too_large"


@pytest.mark.parametrize(
    ("path", "sent_as", "shown"),
    [
        ("/h/a.JPG", "", "picture"),
        ("/h/a91f03c2", "发票.png", "picture"),
        ("/h/a.svg", "a.png", "text"),
        ("/h/a.html", "", "text"),
        ("/h/Makefile", "", "text"),
        ("/h/a.csv", "", "text"),
        ("/h/a.xlsx", "", ""),
        ("/h/a.psd", "", ""),
        ("/h/a.db", "", ""),
        ("/h/a91f03c2", "合同.pdf", ""),
    ],
)
def test_how_a_row_is_shown(path, sent_as, shown):
    assert for_console.shown_as(Record(path, sent_as=sent_as)) == shown


def test_a_webchat_upload_leaves_under_the_name_that_it_came_with(bot):
    stamped = "20261231233922035_ce3e_发票.jpg"
    bot.receive(uploaded := os.path.realpath(bot.file(f"../data/attachments/{stamped}")), "")
    bot.read(other := bot.file(stamped))
    rows = bot.rows()
    assert [
        refusals.safe_name(rows[it], bot.compass.astrbot_data()) for it in (uploaded, other)
    ] == [
        "发票.jpg",
        stamped,
    ]
