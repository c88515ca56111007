"""/pathget up to the host's door. tests/e2e/test_sending.py goes through it."""

import json
import os
import re
import shutil
import sys
import time

import pytest

from astrpathcompass.support import limits
from astrpathcompass.support.errors import CompassError, StorageError
from helpers import (
    ADMIN_IN_GROUP,
    CONSOLE,
    GROUP,
    MEMBER,
    WINDOWS,
    listed,
    not_under_wine,
    paths_in,
    symlink,
)


def in_data(bot, name, text="x"):
    return bot.file(bot.root / "data" / name, text)


def test_a_sure_answer_is_sent_at_once_and_counts(bot, get, file_sender):
    bot.read(path := bot.file("shop/profit_analysis.xlsx", "x" * 48_000), bot.file("shop/a.xlsx"))
    assert get("上次那个利润表") == "[Compass] Sent profit_analysis.xlsx (~/shop, 47 KB)"
    assert file_sender.sent == [(path, "profit_analysis.xlsx")] and bot.hits()[path] == 2
    assert "[read, sent]" in bot.say("/pathlog")
    assert paths_in(bot.say("/pathsearch 你发给我的表格"))[0] == path


def test_a_whole_path_is_sure(bot, get, file_sender):
    bot.read(path := bot.file("a/报告 1.md"), bot.file("a/报告 1.md.bak"), bot.file("b/报告 1.md"))
    get(f'"{path}"')
    get(path)
    assert file_sender.sent == [(path, "报告 1.md")] * 2
    bot.say(f'/pathclean "{path}" --yes')
    assert "Nothing found" in get(f'"{path}"') and len(file_sender.sent) == 2


def test_so_is_a_path_as_the_log_writes_it(bot, get, file_sender):
    bot.read(*(bot.file(f"mc/{name}") for name in ("a.yml", "a.yml.bak", "x/b.md", "y/x/b.md")))
    assert "Sent a.yml" in get("mc/a.yml")
    assert "Sent a.yml" in get("workspace/a.yml", workspace=lambda: bot.path("mc"))
    assert listed(get("x/b.md")) == ["b.md", "b.md"] and len(file_sender.sent) == 2


def test_a_list_leaves_out_what_would_be_refused(bot, get):
    bot.read(*(bot.file(f"app/{name}") for name in ("a.yaml", "b.yaml", ".env", "token.json")))
    bot.read(bot.home / "app", bot.file("x/docs/a.md"), bot.file("y/docs/a.md"))
    assert listed(get("--under app")) == ["b.yaml", "a.yaml"]
    assert "Several folders" in get("--under docs") and "nor the name" in get("--under zzz")


def test_a_guess_is_listed_and_never_sent(bot, get, file_sender):
    bot.read(*(bot.file(f"a/b/c/report{n}.pdf", "x" * 2_000) for n in range(7)))
    bot.read(bot.file("reports/x.md").removesuffix("x.md"))
    head, *rows, hint = get("report --under ~").splitlines()
    assert head == "[Compass] Not sure which (report), so none was sent:" and "a number" in hint
    assert len(rows) == 5 and not file_sender.sent
    assert re.fullmatch(r"1\. report6\.pdf · today \d\d:\d\d · 2\.0 KB · …/c", rows[0])
    assert "Sent report5.pdf" in get("2") and "Sent report6.pdf" in get("1")


def test_a_lone_row_that_lacks_a_word_is_a_guess(bot, get, file_sender):
    bot.read(bot.file("报销单_202611.xlsx"))
    assert "[lacks 202612]" in get("报销单 202612") and not file_sender.sent


def test_the_list_has_the_disks_size_and_date_and_tells_namesakes_apart(bot, get):
    old, new = bot.file("2025/x/y/a.md"), bot.file("2026/x/y/a.md")
    bot.read(old, new)
    bot.file(old, "x" * 3_000_000)
    os.utime(old, (1_750_000_000, 1_750_000_000))
    assert re.search(r"2\. a\.md · 1\d Jun 2025 \S+ · 2\.9 MB · ~/2025/x/y", get("a.md"))


def test_filters_and_no_words(bot, get, file_sender):
    bot.read(bot.file("plan.pdf"), sheet := bot.file("plan.xlsx"))
    assert listed(get("")) == ["plan.xlsx", "plan.pdf"]
    assert listed(get("--kind pdf")) == ["plan.pdf"] and not file_sender.sent
    get("plan --kind sheet")
    assert file_sender.sent == [(sheet, "plan.xlsx")]


@pytest.mark.parametrize(
    "typed", ["2", "２", "②", "2.", "#2", "第2个", "第二个", "二", "“2”", "2号", "发2", "要第二个"]
)
def test_a_number_picks_from_the_last_search(bot, get, file_sender, typed):
    bot.read(bot.file("a1.md"), bot.file("a2.md"), bot.file("a3.md"))
    second = paths_in(bot.say("/pathsearch .md"))[1]
    get(typed)
    assert [path for path, _ in file_sender.sent] == [second]


def test_what_is_no_pick(bot, get, file_sender):
    bot.read(bot.file("2024.md"), bot.file("007.md"))
    bot.say("/pathsearch .md")
    assert "has 2 rows" in get("3") and "has 2 rows" in get("0")
    assert "has 2 rows" in get("1 3")
    assert not file_sender.sent
    assert "Sent 2024.md" in get("2024") and "Sent 007.md" in get("007")


def test_a_list_is_one_persons_in_one_chat_for_a_few_minutes(bot, get, file_sender):
    bot.compass.shortlists._clock = lambda: bot.clock()
    bot.read(bot.file("a.md"), chat=GROUP)
    bot.say("/pathsearch")
    assert "no list" in get("1", person="2") and "no list" in get("1", ADMIN_IN_GROUP)
    bot.say("/pathsearch zzz")
    assert "no list" in get("1")
    bot.say("/pathsearch")
    bot.clock = lambda: time.time() + limits.LIST_MINUTES * 60
    assert "no list" in get("1") and not file_sender.sent
    bot.say("/pathsearch")
    bot.restart()
    assert "no list" in get("1")


def test_forget_clean_undo_and_move_reach_a_list(bot, get, file_sender):
    bot.read(path := bot.file("a.md"), other := bot.file("b.txt"))
    bot.say("/pathsearch a.md")
    undo = bot.say(f"/pathclean {path} --yes", CONSOLE).splitlines()[-1]
    assert "moved or cleaned" in get("1")
    bot.say(undo, CONSOLE)
    assert "Sent a.md" in get("1")
    bot.run("mv a.md c.md")
    assert "moved or cleaned" in get("1") and len(file_sender.sent) == 1
    bot.say("/pathsearch c.md")
    bot.say(f"/pathforget {other} --yes", CONSOLE)
    assert "no list" in get("1")


def test_a_send_goes_with_export_clean_undo_and_forget(bot, get):
    bot.read(path := bot.file("a.md"))
    get("a.md")
    bot.say("/pathexport all.jsonl")
    line = json.loads((bot.data / "exports/all.jsonl").read_text("utf-8"))
    assert [event["action"] for event in line["journal"]] == ["read", "sent"]
    bot.say(bot.say("/pathclean / --yes").splitlines()[-1])
    assert "sent]" in bot.say("/pathlog")
    bot.say(f"/pathforget {path} --yes")
    assert "No such activity" in bot.say("/pathlog")


def test_a_group_gets_its_own_files_and_others_only_by_way_of_the_list(bot, get, file_sender):
    bot.read(ours := bot.file("ours.md"), chat=GROUP, by_member=True)
    bot.read(secret := bot.file("secret.md"))
    assert get("ours.md", MEMBER) == "[Compass] Only admins may do that."
    assert "secret" not in get("", ADMIN_IN_GROUP)
    assert "Nothing found" in (reply := get("secret", ADMIN_IN_GROUP)) and "--all" in reply
    for name in ("ours.md", "secret.md"):
        reply = get(f"{name} --all", ADMIN_IN_GROUP)
        assert listed(reply) == [name] and "Everyone here will receive it" in reply
    assert not file_sender.sent
    get("1 --all", ADMIN_IN_GROUP)
    get("ours.md", ADMIN_IN_GROUP)
    get("1", ADMIN_IN_GROUP)
    get("secret.md --all")
    assert [path for path, _ in file_sender.sent] == [secret, ours, secret]
    assert bot.hits(MEMBER) == {ours: 1} and "sent" not in bot.say("/pathlog", MEMBER)


def test_a_row_that_the_group_no_longer_sees_is_not_picked(bot, get, file_sender):
    bot.read(path := bot.file("a.md"), chat=GROUP)
    bot.say("/pathsearch", ADMIN_IN_GROUP)
    bot.say(f"/pathclean {path} --yes")
    bot.read(path)
    assert "moved or cleaned" in get("1", ADMIN_IN_GROUP) and not file_sender.sent


@pytest.mark.parametrize(
    ("stored", "sent_as", "name"),
    [
        ("temp/fileseg_租房_合同_9f3a1c2e.docx", "租房 合同.docx", "租房 合同.docx"),
        ("temp/fileseg_合同_9f3a1c2e.docx", "", "合同.docx"),
        ("attachments/20261201_ab12.docx", "合同.docx", "合同.docx"),
        ("temp/x.docx", '../合同"/><at id="all.docx', ".._合同____at id=_all.docx"),
        ("workspaces/w/合同终稿.docx", "合同.docx", "合同终稿.docx"),
    ],
)
def test_it_goes_under_the_name_that_people_know(bot, get, file_sender, stored, sent_as, name):
    bot.receive(path := in_data(bot, stored), sent_as)
    bot.say("/pathsearch")
    get("1")
    assert file_sender.sent == [(path, name)]


def test_a_senders_name_stays_in_the_chat_where_it_was_sent(bot, get, file_sender):
    bot.receive(path := in_data(bot, "attachments/20261201.pdf"), "离婚协议.pdf")
    bot.read(path, chat=GROUP)
    assert "离婚" not in get("", ADMIN_IN_GROUP) + get("1", ADMIN_IN_GROUP)
    assert file_sender.sent == [(path, "20261201.pdf")]


def refusal(bot, get, file_sender, path):
    """The reply to picking that row, which a note can give to any path."""
    assert "Noted" in bot.say(f'/pathnote "{path}" wanted')
    bot.say("/pathsearch wanted")
    [line] = get("1").splitlines()
    assert not file_sender.sent and "sent]" not in bot.say("/pathlog")
    return line


@pytest.mark.parametrize(
    "name",
    [
        *(".env", ".ssh/id_rsa", "tls/server.key.bak", "credentials.json~", "账号密码.xlsx"),
        *("Chrome Passwords.csv", "AccessKey.csv", "fileseg_id_rsa_0a1b2c3d"),
    ],
)
def test_keys_are_never_sent(bot, get, file_sender, name):
    assert "a key or a credential" in refusal(bot, get, file_sender, bot.file(name))


def test_a_key_is_one_under_any_of_its_names(bot, get, file_sender):
    bot.receive(in_data(bot, "attachments/20261201.json"), "credentials.json")
    assert "a key or a credential" in get("20261201")
    bot.read(bot.file(".env"))
    bot.run("mv .env notes.txt")
    bot.read(bot.path("notes.txt"), chat=GROUP)
    assert "a key or a credential" in get("notes.txt", ADMIN_IN_GROUP)
    symlink(bot.file("dotfiles/prod"), bot.path(".netrc"))
    bot.read(bot.path(".netrc"))
    assert "a key or a credential" in get("prod") and not file_sender.sent


@pytest.mark.parametrize(
    "name",
    [
        *("data/cmd_config.json", "data/data_v4.db-wal", "data/config/notes.txt", "data/old.zip"),
        *("data/backups/b.zip", "data/knowledge_base/k/doc.pdf", "data/logs/astrbot.log"),
        *("data/plugin_data/weather/state.json", "data/plugins/weather/config.yaml"),
        *("data/plugin_data/astrpathcompass/_ref/words.txt", "data/temp/cmd_config.json"),
        *("home/cmd_config.json.bak", "home/copy/data_v4.db", "home/astrbot_backup_1.zip"),
    ],
)
def test_astrbots_own_files_are_never_sent(bot, get, file_sender, name):
    assert "own settings and data" in refusal(bot, get, file_sender, bot.file(bot.root / name))


@pytest.mark.parametrize(
    "name",
    [
        *("data/workspaces/w/shop.db", "data/workspaces/w/config.yaml", "data/temp/out.zip"),
        *("data/plugin_data/draw/cat.png", "data/plugins/weather/main.py", "data/report.xlsx"),
        *("home/server.properties", "home/密码学讲义.docx", "home/.env.example", "home/app.log.1"),
    ],
)
def test_peoples_files_are_sent_wherever_they_are(bot, get, name):
    bot.read(bot.file(bot.root / name))
    assert "Sent" in get(os.path.basename(name))


def test_astrbots_data_folder_may_be_a_link(bot, get, file_sender):
    symlink(os.path.dirname(path := bot.file("disk2/weather.txt")), bot.root / "data/config")
    assert "own settings and data" in refusal(bot, get, file_sender, path)


def test_a_folder_a_sandbox_row_and_a_file_that_is_gone(bot, get, file_sender):
    bot.read(gone := bot.file("photos/gone.jpg"), bot.home / "photos")
    bot.read("/workspace/plot.py", sandboxed=True)
    os.unlink(gone)
    for words, cause in (("photos", "a folder"), ("plot.py", "a sandbox"), ("gone.jpg", "is gone")):
        [line] = get(words).splitlines()
        assert cause in line
    assert "a sandbox" in get("/workspace/plot.py")
    assert "· gone ·" in get("") and "sandbox, unchecked" in get("") and not file_sender.sent


@pytest.mark.parametrize("sweep", [True, False])
def test_the_disk_has_the_last_word(bot, get, file_sender, sweep):
    bot.restart(sweep_enabled=sweep)
    bot.read(path := bot.file("a/report.md"))
    file_sender.before = lambda: os.unlink(path)
    assert "is gone" in get("report.md")
    file_sender.before = lambda: os.mkdir(path)
    assert "a folder" in get("report.md") and not file_sender.sent


@pytest.mark.parametrize("swapped", ["a/report.md", "a"])
def test_a_link_put_in_its_place_is_not_followed(bot, get, file_sender, swapped):
    bot.read(bot.file("a/report.md"))
    bot.file("private/a/report.md", "secret")
    shutil.rmtree(bot.path("a")) if swapped == "a" else os.unlink(bot.path(swapped))
    symlink(bot.path(f"private/{swapped}"), bot.path(swapped))
    assert "a link to elsewhere" in get("report.md") and not file_sender.sent


@not_under_wine("Windows has no named pipes on the disk")
def test_a_pipe_is_no_file(bot, get, file_sender):
    os.mkfifo(path := bot.path("console.in"))
    assert "not a plain file" in refusal(bot, get, file_sender, path)


def test_a_pattern_or_a_ban_that_came_later_holds(bot, get, file_sender):
    bot.read(bot.file("a.key2"), path := bot.file("b.md"))
    bot.receive(in_data(bot, "attachments/20261201.pdf"), "工资条.pdf")
    bot.restart(ignore_patterns=["*.key2", "工资*"])
    assert "is covered by" in get("a.key2") and "is covered by" in get("工资条")
    bot.compass.bans.add([path])
    assert "was banned" in get("b.md") and not file_sender.sent


def test_the_size_limit(bot, get, file_sender):
    bot.read(path := bot.file("film.mp4"))
    os.truncate(path, limits.SEND_BYTES + 1)
    assert "over the limit of 100 MB" in get("film") and not file_sender.sent
    os.truncate(path, limits.SEND_BYTES)
    assert "100 MB)" in get("film")


def test_a_send_that_fails_is_neither_reported_nor_counted(bot, get, file_sender):
    def fail():
        raise CompassError("get_failed", name="a.md")

    bot.read(path := bot.file("a.md"))
    file_sender.during = fail
    assert "could not be sent" in get("a.md") and bot.hits() == {path: 1}


def test_a_send_that_cannot_be_stored_is_still_reported_once(bot, get, file_sender, monkeypatch):
    def full(*args):
        raise StorageError("disk_full")

    bot.read(bot.file("a.md"))
    file_sender.during = lambda: monkeypatch.setattr(bot.store, "writing", full)
    sent, unrecorded = get("a.md").splitlines()
    assert "Sent a.md" in sent and "not in the journal: The disk is full" in unrecorded
    assert len(file_sender.sent) == 1


def test_a_file_forgotten_while_it_is_sent_gets_no_new_row(bot, get, file_sender):
    bot.read(path := bot.file("a.md"))
    file_sender.during = lambda: bot.say(f"/pathforget {path} --yes")
    assert "Sent" in get("a.md") and bot.rows() == {}


def test_with_capture_off_nothing_is_recorded(bot, get):
    bot.read(path := bot.file("a.md"))
    bot.restart(capture_enabled=False)
    assert "Sent" in get("a.md") and bot.hits() == {path: 1}


@pytest.mark.skipif(WINDOWS, reason="It compares the audit hook's paths as POSIX spells them")
def test_the_plugin_never_opens_the_file(bot, get):
    bot.read(path := bot.file("a.md"))
    opened = []
    sys.addaudithook(lambda name, args: name == "open" and args[0] == path and opened.append(args))
    assert "Sent" in get("a.md") and opened == []
    assert bot.file("a.md") and opened


def test_what_a_member_sent_elsewhere_is_listed_first(bot, get, file_sender):
    bot.read(bot.file("报价单_v3.xlsx"))
    theirs = in_data(bot, "temp/fileseg_报价单_最终版_9f3a1c2e.xlsx")
    bot.receive(theirs, "报价单_最终版.xlsx", GROUP, by_member=True)
    reply = get("最新的报价单")
    assert len(listed(reply)) == 2 and not file_sender.sent
    assert ["sent by a member" in line for line in reply.splitlines()[1:3]] == [True, False]
    assert "Sent" in get("1") and "sent by a member" in get("最新的报价单")
    bot.read(theirs)
    assert "Sent" in get("最新的报价单")
    assert "Sent" in get("最新的报价单", ADMIN_IN_GROUP)
    assert {path for path, _ in file_sender.sent} == {theirs}


def test_a_file_sent_at_once_replaces_the_list(bot, get, file_sender):
    bot.read(*map(bot.file, ("a.pdf", "b.pdf")), sent := bot.file("profit.xlsx"))
    assert len(listed(get("pdf"))) == 2 and "Sent" in get("利润表")
    assert "Sent" not in get("2")
    bot.say("/pathnote 1 年报")
    assert bot.rows()[sent].note == "年报"


def test_a_folder_without_indexed_files_is_still_known_by_its_name(bot, get):
    bot.read(os.path.dirname(bot.file("商品图/1.jpg")))
    assert "is a folder" in get("商品图")
    assert listed(get("--under 商品图")) == ["商品图"]
    assert "No rows to show" in bot.say("/pathmap 商品图")
    for viewer in (MEMBER, ADMIN_IN_GROUP):
        assert "nor the name of a folder" in bot.say("/pathsearch --under 商品图", viewer)


def test_a_kind_and_a_role_may_be_named_in_chinese(bot, get):
    bot.read(*map(bot.file, ("a.xlsx", "b.docx", "c.py")))
    for option, name in (("kind 表格", "a.xlsx"), ("kind 文档", "b.docx"), ("role 代码", "c.py")):
        assert listed(get(f"--{option}")) == [name]
    assert "There is no kind 代码" in get("--kind 代码")
