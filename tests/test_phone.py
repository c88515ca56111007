"""The log, the map and notes as a person uses them from a phone."""

import os
import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from astrpathcompass.operations import pathlog_question
from astrpathcompass.support import limits
from astrpathcompass.support.records import Sight, Viewer
from helpers import (
    ADMIN,
    ADMIN_IN_GROUP,
    DAY,
    GROUP,
    MEMBER,
    SEND,
    WRITE,
    paths_in,
    shell_call,
    without_time_and_size,
)


@pytest.fixture
def workspace(bot):
    return bot.root / "data/workspaces/qq_FriendMessage_1"


@pytest.fixture
def say(bot, workspace):
    """A reply's lines, without the date and the times."""

    def say(message, viewer=ADMIN):
        reply = bot.say(message, viewer, workspace=lambda: str(workspace)).replace("\\", "/")
        lines = map(without_time_and_size, reply.splitlines())
        return [line for line in lines if not re.fullmatch(r"\d{4}-\d\d-\d\d", line)]

    return say


def write(bot, name, **context):
    bot.call(WRITE, {"path": bot.path(name)}, lambda: bot.file(name, str(time.time())), **context)


def receive(bot, name, **context):
    stem, extension = os.path.splitext(name)
    path = bot.file(bot.root / f"data/temp/fileseg_{stem.replace(' ', '_')}_9f3a1c2e{extension}")
    bot.receive(path, name, **context)
    return path


def test_the_workspace_and_received_files_go_by_those_words(bot, say, workspace):
    bot.restart(reply_language="zh")
    write(bot, workspace / "out/报表.xlsx")
    receive(bot, "租房 合同.docx")
    bot.read(bot.file(bot.root / "data/temp/tool_output.txt"))
    assert say("/pathlog")[1:] == [
        "tool_output.txt · [读取] · …/temp",
        "租房 合同.docx · [收到] · 收到的文件",
        "报表.xlsx · [写入] · 工作区/out",
    ]
    assert say("/pathmap 收到的文件")[0] == "[罗盘] 路径地图（收到的文件）:"
    assert "已备注" in say('/pathnote "收到的文件/租房 合同.docx" 押金')[0]
    assert "已备注" in say("/pathnote 工作区/out/报表.xlsx 十一月")[0]
    shown = say("/pathmap")
    assert {"✓ 收到的文件/租房 合同.docx", "▸ 工作区/out", "▸ 收到的文件"} <= set(shown)
    assert "fileseg" not in "".join(shown) and "workspaces" not in "".join(shown)
    assert say("/pathmap 工作区")[0] == "[罗盘] 路径地图（工作区）:"
    for command in ("/pathlog 工作区", "/pathlog --under 工作区/out"):
        assert say(command)[1:] == ["报表.xlsx · [写入] · 工作区/out"]
    assert say("/pathlog 收到的文件/租房 合同.docx")[1:] == [
        "✓ 收到的文件/租房 合同.docx",
        "[收到]",
    ]


def test_a_senders_name_is_shown_only_where_it_may_be(bot, say):
    path = bot.file(bot.root / "data/attachments/20261201.pdf")
    bot.receive(path, "离婚协议.pdf")
    bot.read(path, chat=GROUP, by_member=True)
    assert say("/pathlog")[1] == "离婚协议.pdf · [read, received] · received files"
    for viewer in (MEMBER, ADMIN_IN_GROUP):
        shown = "".join(say("/pathlog", viewer) + say("/pathmap", viewer))
        assert "离婚" not in shown and "20261201.pdf" in shown
        assert "nor a file" in say("/pathlog 离婚协议", viewer)[0]


def test_a_long_folder_is_written_once(bot, say):
    bot.restart(sweep_enabled=False)
    for n in range(17):
        project = ("/srv/games/minecraft/survival/src", "/mnt/backup/customers/2026/src")[n % 2]
        bot.seed(f"{project}/{'plugins/' * (n % 3 == 0)}f{n}.yml", ago=n * DAY / 4)
    for command in ("/pathmap", "/pathmap --days 9"):
        reply = "\n".join(say(command))
        assert reply.count("/srv/games") == reply.count("/mnt/backup") == 1, reply
    assert say("/pathlog")[1:3] == [
        "f0.yml · [read] · …/survival/src/plugins",
        "f1.yml · [read] · …/2026/src",
    ]
    for command in ("/pathlog 2026/src", "/pathmap 2026/src"):
        head, *lines = say(command)
        assert head.endswith("/mnt/backup/customers/2026/src:") and "/mnt" not in "".join(lines)


def test_a_sandboxs_paths_get_none_of_the_hosts_names(bot, say):
    bot.read("/workspace/a.py", sandboxed=True)
    reply = bot.say("/pathlog", workspace=lambda: "/workspace")
    assert reply.endswith("[read] · in the sandbox, unchecked · /workspace")


def test_one_calls_many_files_take_a_line(bot, say):
    bot.read(script := bot.file("render.py"))
    shell_call(bot, f"python {script}", lambda: [bot.file(f"frames/{n:02}.png") for n in range(12)])
    assert say("/pathlog")[1:] == [
        "00.png, 01.png… (12 files) · [written] · ~/frames",
        "render.py · [read✕2] · ~",
    ]
    assert sum(".png" in line for line in say("/pathlog frames")) == 12
    assert bot.script("log").stdout.count(".png") == 12


def test_scratch_files_that_are_gone_are_left_out(bot, say):
    for name in ("tmp.py", "draft.csv", "part.tmp", "report.xlsx", "sent.pdf", "kept.py"):
        write(bot, name)
    bot.read(bot.path("tmp.py"))
    bot.seed(bot.file("old.yaml"), ago=5)
    write(bot, "old.yaml")
    bot.call(SEND, {"messages": [{"type": "file", "path": bot.path("sent.pdf")}]})
    for name in ("tmp.py", "draft.csv", "sent.pdf", "old.yaml"):
        bot.run(f"rm {name}")
    os.unlink(bot.path("part.tmp"))
    os.unlink(bot.path("report.xlsx"))
    for command in ("/pathlog", "/pathlog --written"):
        *lines, last = say(command)[1:]
        assert {line.partition(" · ")[0] for line in lines} == {
            "report.xlsx",
            "sent.pdf",
            "kept.py",
            "old.yaml",
        }
        assert last == "(Left out: 3 scratch files, now gone)"
    assert say("/pathlog part.tmp")[1:] == ["✗ ~/part.tmp", "[written]"]


@pytest.mark.parametrize("length", [5, 120])
def test_each_page_gives_the_command_for_the_next(bot, length):
    bot.restart(sweep_enabled=False)
    names = [f"{'长' * length}{n}.md" for n in range(50)]
    for n, name in enumerate(names):
        bot.seed(f"/x/my docs/{name}", ago=n * 1_000, chat=GROUP)
    bot.seed("/y/other.md")
    command, seen = '/pathlog 3d --under "/x/my docs" --all', []
    while command:
        reply = bot.say(command, ADMIN_IN_GROUP)
        assert len(reply) <= limits.MAP_CHARS
        seen += re.findall(r"长+\d+\.md|other", reply)
        command = reply.partition("Next page: ")[2]
    assert seen == names
    assert "no such page" in bot.say("/pathlog --page 99")


def test_a_files_history(bot, say):
    path = bot.file("mc/server.properties")
    bot.seed(path, ago=3 * DAY)
    bot.read(bot.file("mc/server.properties.bak"), path, chat=GROUP, by_member=True)
    write(bot, path)
    history = ["[Compass] Activity:", "✓ ~/mc/server.properties", "[written]", "[read]", "[read]"]
    for words in ("server.properties", "MC/Server.properties", path, "server.properties 的历史"):
        assert say(f"/pathlog {words}") == history, words
    for words in ("server.properties 今天", "today server.properties", f"{path} 1d"):
        assert say(f"/pathlog {words}") == history[:-1], words
    assert say("/pathlog when was server.properties changed?") == history[:3]
    assert say("/pathlog server.properties", MEMBER) == [*history[:2], "[read]"]
    bot.run("mv mc/server.properties mc/old.properties")
    assert say("/pathlog old.properties")[2:4] == ["It was ~/mc/server.properties", "[moved]"]


def test_a_history_by_other_words_says_if_it_is_a_guess(bot, say):
    bot.read(bot.file("shop/profit_analysis.xlsx"), bot.file("a/f.md"), bot.file("b/f.md"))
    assert say("/pathlog 利润表")[:2] == ["[Compass] Activity:", "✓ ~/shop/profit_analysis.xlsx"]
    assert "only a guess" in say("/pathlog 利润 预算")[0]
    assert say("/pathlog f.md")[1:] == ["f.md · [read] · ~/b", "f.md · [read] · ~/a"]
    assert say("/pathlog .md")[0] == "[Compass] Activity of the files with .md:"
    assert "zzz is neither a time nor a file" in say("/pathlog zzz")[0]


def test_a_name_that_reads_as_a_question_is_a_name(bot, say):
    bot.read(bot.file("下载/a.zip"), bot.file("My Notes.txt"), bot.file("Notes.txt"))
    assert say("/pathlog 下载") == ["[Compass] Activity in ~/下载:", "a.zip · [read] · ~/下载"]
    assert say("/pathlog My Notes.txt")[1] == "✓ ~/My Notes.txt"


def test_what_changed_today(bot, say):
    bot.seed(bot.file("earlier.md"), ago=2 * DAY)
    bot.read(bot.file("read.md"), bot.file("old.md"))
    write(bot, "new.md")
    bot.run("rm old.md")
    for words in ("what changed today", "今天改了什么？", "今天都改了些啥"):
        assert say(f"/pathlog {words}")[1:] == [
            "old.md · [removed] · gone · ~",
            "new.md · [written] · ~",
        ]
    assert say("/pathlog 今天删了什么")[1:] == ["old.md · [removed] · gone · ~"]
    assert len(say("/pathlog 今天做了什么")[1:]) == len(say("/pathlog 最近一小时")[1:]) == 3


def test_a_question_about_a_kind_or_a_folder(bot, say):
    for name in ("店铺/a.png", "店铺/b.xlsx", "c.jpg"):
        write(bot, name)
    bot.run("cd 店铺")
    a, b, c = "a.png · [written] · ~/店铺", "b.xlsx · [written] · ~/店铺", "c.jpg · [written] · ~"
    assert say("/pathlog") == ["[Compass] Activity:", c, b, a]
    assert say("/pathlog 今天生成了哪些图片") == ["[Compass] Activity:", c, a]
    for words in ("店铺今天改了什么", "今天店铺改了什么", "店铺 1小时内"):
        assert say(f"/pathlog {words}") == ["[Compass] Activity in ~/店铺:", b, a]


@pytest.mark.parametrize(
    ("typed", "has_time", "actions", "name"),
    [
        ("what did I do today", True, "", ""),
        ("files deleted last week", True, "removed", ""),
        ("上周你发给我的文件", True, "sent sent_unconfirmed", ""),
        ("今天收到了哪些", True, "received", ""),
        ("今天改了什麼", True, "moved removed written", ""),
        ("what happened to .env", False, "", ".env"),
        ("利润表的历史", False, "", "利润表"),
        ("昨天的海报", True, "", "海报"),
        ("谁改了server.properties", False, "moved removed written", "server.properties"),
        *((name, False, "", name) for name in ("改革方案", "修改意见", "3月报表", "报销单11月")),
        *((name, False, "", name) for name in ("发票", "history.log", "2026-03-09.md", "會議紀錄")),
    ],
)
def test_how_a_question_is_read(typed, has_time, actions, name):
    asked = pathlog_question.read(typed, time.time(), None)
    assert bool(asked.period.start) is has_time
    assert (sorted(asked.actions), asked.name) == (actions.split(), name)


def test_the_map_zooms_to_a_folder_by_its_name(bot, say):
    bot.read(bot.file("电商/店铺/a.xlsx"), bot.file("电商/店铺/店铺/b.md"), bot.file("旧店铺/c.md"))
    bot.read(bot.file("店铺.md"), bot.file("My Docs/d.md"), bot.file("thesis/e.tex"))
    head, *lines = say("/pathmap 店铺")
    assert head == "[Compass] Map of ~/电商/店铺:"
    assert [line for line in lines if "▸" in line] == ["▸ ~/电商/店铺/店铺", "▸ ~/电商/店铺"]
    for words, folder in (
        ("店铺/ --days 3", "电商/店铺"),
        ("my docs", "My Docs"),
        ("论文", "thesis"),
    ):
        assert say(f"/pathmap {words}")[0] == f"[Compass] Map of ~/{folder}:"
    assert "No folder is named zzz" in say("/pathmap zzz")[0]


def test_the_map_lists_the_folders_that_share_a_name(bot, say):
    bot.read(bot.file("a/店铺/x.md"), bot.file("b/店铺/x.md"), bot.file("b/店铺/y/z.md"))
    assert say("/pathmap 店铺")[1:] == ["▸ ~/b/店铺 (2 files)", "▸ ~/a/店铺 (1 file)"]
    assert say("/pathmap 店")[1:] == say("/pathmap 店铺")[1:] == say("/pathlog 店铺")[1:]
    assert say("/pathmap a/店铺")[0] == say("/pathmap ~/a/店铺")[0] == "[Compass] Map of ~/a/店铺:"
    bot.read(*(bot.file(f"{n}/店铺/x.md") for n in range(11)))
    assert say("/pathmap 店铺")[-1] == "…and 3 more."


def test_a_name_tells_a_member_of_no_other_folder_or_file(bot, say):
    commands = ("/pathmap 店铺", "/pathmap workspace", "/pathlog 店铺", "/pathlog x.md", "/pathlog")
    bot.read(bot.file("ours/店铺/a.txt"), chat=GROUP, by_member=True)
    before = [say(command, MEMBER) for command in commands]
    bot.read(bot.file("secret/店铺/x.md"), bot.file("ours/店铺/x.md"), chat=GROUP)
    write(bot, "tmp.py", chat=GROUP)
    bot.run("rm tmp.py", chat=GROUP)
    assert [say(command, MEMBER) for command in commands] == before


def test_a_note_by_number(bot):
    bot.read(bot.file("a.md"), bot.file("b.md"))
    assert "no list" in bot.say("/pathnote 2 the plan")
    second = paths_in(bot.say("/pathsearch .md"))[1]
    bot.file(f"{second} the")
    assert bot.say("/pathnote 2 the plan") == f"[Compass] Noted and pinned {second}"
    assert bot.rows()[second].note == "the plan"
    assert bot.say("/pathnote ２ --remove").splitlines()[0].endswith(second)
    assert "has 2 rows" in bot.say("/pathnote 3 x")


def test_namesakes_of_a_note_are_the_new_list(bot):
    bot.read(bot.file("other.md"), bot.file("a/f.md"), bot.file("b/f.md"), named := bot.file("7"))
    assert bot.say("/pathnote 7 with no list, a name").endswith(named)
    bot.say("/pathsearch other")
    assert bot.say("/pathnote f.md x").splitlines()[1].endswith("b")
    assert bot.say("/pathnote 1 x").endswith(bot.path("b/f.md"))


def test_a_note_in_a_group_says_where_it_is_searched(bot):
    bot.read(bot.file("a.md"), chat=GROUP)
    assert "searched only in private" in bot.say("/pathnote a.md budget", ADMIN_IN_GROUP)
    assert "private" not in bot.say("/pathnote a.md budget").replace(str(bot.root), "")
    assert "searched" not in bot.say("/pathnote a.md --remove", ADMIN_IN_GROUP)


@pytest.mark.parametrize("own", ["1_42", "1%42", "42_1", "1 in 42"])
def test_a_member_is_told_of_a_switch_of_sessions(bot, own):
    alone = Viewer(Sight.MEMBER, f"qq:GroupMessage:{own}", personal=True)
    bot.read(bot.file("before.md"), chat=GROUP, by_member=True)
    assert "unique_session" not in bot.say("/pathsearch zzz", MEMBER)
    assert "before it was switched on" in bot.say("/pathsearch before", alone)
    bot.read(bot.file("during.txt"), chat=alone.chat, by_member=True)
    assert "unique_session" not in bot.say("/pathsearch during", alone)
    assert "no longer per person" in bot.say("/pathsearch during", MEMBER)
    assert "unique_session" not in bot.say("/pathsearch before", MEMBER)
    assert "unique_session" not in bot.say("/pathsearch during", MEMBER, person="2")


PIECES = [
    *"今天 3月 9日 改了 删 的 店铺 图片 工作区 a.md . / ~ \\ * 2 3d".split(),
    *"半小时内 第 不 what changed".split(),
    *("--page", "--under", " ", " ", '"', "%", "ﬁ", "İ", "①", "\U0001f600", "\x00", "%41"),
]


@settings(max_examples=150)
@given(
    st.sampled_from(["log", "map", "search --under"]), st.lists(st.sampled_from(PIECES), max_size=7)
)
@pytest.mark.portable
def test_any_text_gets_a_reply(bot, command, pieces):
    if not bot.rows():
        bot.read(bot.file("店铺/a.md"), chat=GROUP, by_member=True)
    reply = bot.say(f"/path{command} {''.join(pieces)}", MEMBER)
    assert reply.startswith("[Compass] ") and len(reply) <= limits.MAP_CHARS
