"""Asking from a phone, on a real AstrBot: aliases, bare numbers, sentences, and what follows."""

import json

import pytest

from helpers import READ, SHELL, WRITE
from host import MENTION
from model import UNSCRIPTED


@pytest.fixture
def got(host, file):
    """Says something, and returns the names of the files that came, or else the reply."""
    host.agent([(READ, {"path": file(name)}) for name in ("b.pdf", "a.pdf", "利润表.xlsx")])

    def got(*message, **how):
        host.files.clear()
        reply = host.say(*message, **how)
        return [sent["name"] for sent in host.files] or reply

    yield got
    host.reload_plugin()  # or the next test's "go on" would lean on what was said here


def test_the_aliases_with_and_without_a_space(host, got):
    for typed in ("/发文件 利润表", "/发文件利润表", "/发文件：利润表", "发文件　利润表"):
        assert got(typed) == ["利润表.xlsx"], typed
    for typed in ("/找文件 利润表", "/找文件利润表"):
        assert got(typed).count("命中 1 条（利润表）") == 1
    assert "[罗盘]" in got("/发文件给老板的利润表")
    assert "用法：/发文件 <词或序号>" in got("/发文件 --nope")
    assert "没有找到" in got("/找文件利润表", "member", 42)
    for typed in (
        "发文件的时候要注意什么",
        "/找文件夹里的重复照片",
        "/发文件给张三",
        "/发文件失败了怎么办",
    ):
        assert got(typed) == UNSCRIPTED
    assert isinstance(got("/发文件利润表", "member", 42), str)


def test_a_bare_number_in_private(host, got):
    got("/发文件 pdf")
    assert got("第二个") == ["b.pdf"] and got("１") == ["a.pdf"]
    assert sorted(got("全部")) == ["a.pdf", "b.pdf"]
    assert got("2", "member") == got("9") == UNSCRIPTED
    assert got("2") == UNSCRIPTED  # the model has spoken since
    got("/找文件 利润表")
    assert got("1") == ["利润表.xlsx"]
    got("/发文件 利润表")
    assert got("1") == UNSCRIPTED  # nothing was listed, and in Chinese 1 says "got it"


def test_in_a_group_it_takes_a_mention_or_a_quote_of_that_list(host, got):
    host.agent([(WRITE, {"path": name, "content": "x"}) for name in ("g2.md", "g1.md")], group=42)

    def quoting(text):
        return [host.quote([{"type": "text", "data": {"text": text}}], 42, by_bot=True)]

    older, shown = got("/发文件 g2 g9", group=42), got("/发文件 .md", group=42)
    other = {"type": "at", "data": {"qq": "20002"}}
    assert got("1", group=42) == got("1", group=42, attach=[other]) == ""
    assert len(got("1", group=42, attach=[MENTION])) == 1
    assert len(got("1-2", group=42, attach=quoting(shown))) == 2
    for who, attach in (
        ("member", [MENTION]),
        ("admin", [MENTION, other]),
        ("admin", quoting("要哪种？1. 横版 2. 竖版")),
        ("admin", quoting(older)),
        ("admin", [MENTION, host.quote([{"type": "face", "data": {"id": "1"}}], 42)]),
    ):
        got("/发文件 .md", group=42)
        assert UNSCRIPTED in got("1", who, 42, attach)
    got("/发文件 利润表 --all", group=42)
    assert "--all" in got("1", group=42, attach=[MENTION])
    assert got("1 —all", group=42, attach=[MENTION]) == ["利润表.xlsx"]


def test_the_model_then_knows_the_file_and_its_prefix_holds(host, got, file):
    host.say("你好")
    before = host.llm_requests[-1]["messages"]
    got("/找文件 pdf")
    assert got("把上次那个利润表发我") == ["利润表.xlsx"] and len(before) == len(
        host.llm_requests[-1]["messages"]
    )
    host.say("把它改成横版")
    *earlier, _, asked, answered, _ = host.llm_requests[-1]["messages"]
    assert earlier == before and asked["content"] == "把上次那个利润表发我"
    assert json.dumps(str(file.folder / "利润表.xlsx"), ensure_ascii=False) in str(
        answered["content"]
    )
    assert got("把上次那个pdf发我") == UNSCRIPTED
    host.set_plugin_config({"plain_requests": False})
    assert got("把上次那个利润表发我") == UNSCRIPTED


def test_a_running_agent_does_not_write_over_it(host, got, file):
    host.agent([(WRITE, {"path": "菜单.md", "content": "x"})], group=43)
    began, done = file.folder / "began", file.folder / "go"
    waits = f"touch {began}; until [ -e {done} ]; do sleep 0.05; done"
    with host.meanwhile([(SHELL, {"command": waits})], 43):
        host.wait(began.exists)
        assert got("/发文件 菜单", group=43) == ["菜单.md"]
        done.touch()
    host.say("/把它改成横版", group=43)
    assert "已发送文件" in str(host.llm_requests[-1]["messages"][-2])


def test_a_command_that_the_operator_has_switched_off_has_no_other_way_in(host, got):
    [name] = [
        it["handler_full_name"]
        for it in host.api("GET", "/api/commands")["items"]
        if it["handler_full_name"].endswith("_pathget")
    ]
    try:
        host.api("POST", "/api/commands/toggle", json={"handler_full_name": name, "enabled": False})
        assert "就发给你" not in got("/找文件 利润表")
        assert got("1") == got("/发文件利润表") == got("把上次那个利润表发我") == UNSCRIPTED
    finally:
        host.api("POST", "/api/commands/toggle", json={"handler_full_name": name, "enabled": True})
