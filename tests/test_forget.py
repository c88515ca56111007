"""Erasing a path, and keeping it out."""

import os
import shutil

import pytest

from helpers import READ, conversation, native, symlink, write_sheet


def test_forget_leaves_no_trace_and_the_ban_outlasts_the_database(bot):
    secret, other = bot.file("zq绝密账/payroll.xlsx"), bot.file("zq绝密/other.md")
    folder = os.path.dirname(secret)
    bot.read(secret, other)
    bot.say(f"/pathnote {secret} payroll-note")
    bot.say(f"/pathnote {other} see {secret} too")
    bot.say(bot.say(f"/pathclean {bot.home} --yes").splitlines()[-1])
    for n in range(300):
        bot.seed(f"{folder}/{n}.txt")
    with bot.sheet.open("a", encoding="utf-8") as sheet:
        sheet.write(f"Prose about {folder}.\n")
    bot.say("/pathsweep")
    bot.say("/pathexport copy.jsonl")
    assert "301 rows under" in bot.say(f"/pathforget {folder}")
    assert secret in bot.rows()

    reply = bot.say(f"/pathforget {folder} --yes")
    assert reply.splitlines()[-1] == str(bot.data / "exports/copy.jsonl")
    for trace in ("绝密账", "密账/", "payroll", "ｐａｙ"):
        assert set(bot.files_holding(trace)) <= {"copy.jsonl"}, trace
    assert bot.rows()[other].note == "see … too"
    assert bot.store.snapshot.exists()
    bot.store.verify()

    bot.store.file.unlink()
    bot.read(secret)
    bot.say("/pathimport copy.jsonl")
    bot.say(
        "/pathimport --history", conversations=lambda: [conversation((READ, {"path": secret}, ""))]
    )
    assert "banned" in bot.say(f"/pathnote {secret} again")
    assert list(bot.rows()) == [other]
    bot.say(f"/pathforget {folder} --undo")
    bot.read(secret)
    assert secret in bot.rows()


@pytest.mark.parametrize(
    ("prefix", "note", "left", "named"),
    [
        ("/h/app", "see /h/app2/a and /h/app.bak", None, False),
        ("/data/logs", "in /mnt/nas/data/logs/a.tar", None, False),
        ("/h/私", "见/h/私/a.py，每月更新", "见…，每月更新", False),
        ("/h/a.txt", "在/h/a.txt里", "在…里", False),
        ("~/私", "参见 ~/私/工资.xlsx", "参见 …", False),
        (r"C:\Users\me", "was c:/users/ME/x.txt", "was …", False),
        ("/h/私", "参见/h/私人/别.txt", None, True),
        ("/h/私", "参见/备份/h/私/a", None, True),
    ],
)
def test_forget_redacts_sure_mentions_and_names_the_sheet_if_unsure(bot, prefix, note, left, named):
    if prefix.startswith("/"):
        bot.seed(prefix)  # so that on Windows too, the prefix means just this
    bot.say(f"/pathnote /other/a.md {note}")
    assert (str(bot.sheet) in bot.say(f"/pathforget {prefix} --yes")) == named
    assert bot.rows()[native("/other/a.md")].note == (left or note)


def test_forget_finds_a_copy_of_the_database_and_a_line_through_a_link(bot):
    bot.read(secret := bot.file("zqsecret/a.md"))
    symlink(bot.file("public.md"), link := bot.home / "zqsecret/link.md")
    write_sheet(bot, f"- `{link}` kept\n")
    copy = shutil.copy(bot.store.file, bot.data / "pathcompass.db.bak")
    assert bot.say(f"/pathforget {os.path.dirname(secret)} --yes").endswith(f":\n{copy}")
    assert bot.files_holding("zqsecret") == [copy.name]


def test_a_damaged_ban_list_stops_indexing_instead_of_lifting_the_bans(bot):
    bot.say(f"/pathforget {(secret := bot.file('secret.md'))} --yes")
    (bot.data / "bans.txt").write_text("oops")
    bot.begin(READ, {"path": secret})
    assert "ban list" in bot.say("/pathstatus")
    (bot.data / "bans.txt").unlink()
    assert bot.hits() == {secret: 1}


@pytest.mark.parametrize("encoding", ["gbk", "utf-16-be", "utf-32", "big5"])
@pytest.mark.parametrize("home", ["~", None])
def test_forget_names_a_list_in_any_encoding_that_import_reads(bot, encoding, home):
    (listing := bot.data / "exports/list.txt").parent.mkdir()
    listing.write_text(os.path.join(home or bot.home, "私人"), encoding)
    assert bot.say("/pathforget ~/私人 --yes").splitlines()[-1] == str(listing)


def test_lifting_a_ban_says_what_still_keeps_the_path_out(bot):
    secret, outer = bot.file("私人/账/a.md"), bot.path("私人")
    for prefix in ("~/私人/账", "~/私人"):
        bot.say(f"/pathforget {prefix} --yes")
    assert f"still will not be indexed: It lies in {outer}," in bot.say(
        "/pathforget ~/私人/账 --undo"
    )
    assert f"no such ban. The ban is on {outer}," in bot.say(f"/pathforget {secret} --undo")
    bot.read(secret)
    assert bot.rows() == {}
    assert "will be indexed as usual" in bot.say("/pathforget ~/私人 --undo")
    bot.read(secret)
    assert secret in bot.rows()
    bot.say("/pathforget ~/私人 --yes")
    bot.restart(ignore_patterns=["私人"])
    assert "still will not be indexed: The path is covered" in bot.say("/pathforget ~/私人 --undo")


@pytest.mark.parametrize("command", ["/pathforget", "/pathclean"])
@pytest.mark.parametrize("pattern", ["*", "**", "＊", "*.md", "a?md", "？", "{a,b}.md", "*/a.md"])
@pytest.mark.parametrize("flag", ["", "--yes"])
def test_a_wildcard_is_refused_with_the_folder_to_give(bot, command, pattern, flag):
    bot.read(path := bot.file("私人/a.md"))
    reply = bot.say(f"{command} ~/私人/{pattern} {flag}")
    assert "Wildcards do not work" in reply and f"such as {bot.path('私人')};" in reply
    assert (list(bot.rows()), bot.compass.bans.count()) == ([path], 0)


def test_a_name_that_really_has_a_wildcard_is_forgotten_and_its_ban_lifted(bot):
    bot.seed("/x/get?id=1/a.md")
    assert "Erased 1 row" in bot.say("/pathforget /x/get?id=1 --yes")
    bot.read(bot.path("为什么？.docx"))
    bot.say("/pathclean ~ --yes")
    assert "Also erased: 1" in bot.say("/pathforget ~/为什么？.docx --yes")
    bot.compass.bans.add([native("/x/私人/*")])  # as release 1.1.0 took it
    assert "ban is lifted" in bot.say("/pathforget /x/私人/* --undo")
