"""Nothing private reaches a group, on a running AstrBot."""

import itertools
import os
import sys
from pathlib import Path

import pytest

from helpers import READ, SEND, SHELL, WRITE, run_script

PYTHON = "astrbot_execute_python"
_groups = itertools.count(100)


@pytest.fixture
def group(host):
    """One that no other test has used."""
    host.files.clear()
    return next(_groups)


@pytest.fixture
def script(host):
    return host.root / "data/plugins" / host.name / "skills/pathsearch/scripts/pathsearch.py"


@pytest.fixture
def known(host, file, group):
    """A file and its note that are known in private, and one of the group's."""
    host.agent([(READ, {"path": file("私人/离婚协议.docx")})])
    host.say("/pathnote 离婚协议.docx 律师改过")
    host.agent([(READ, {"path": file("合作协议.docx")})], group=group)


def shell(command):
    return SHELL, {"command": command}


def is_the_groups_view(text):
    return "合作协议" in text and "离婚" not in text and "律师" not in text


def sent(host):
    return [file["name"] for file in host.files]


def test_the_script_shows_the_view_of_the_turn(host, group, script, known):
    run = f'python3 "{script}"'
    private = host.root / "data/workspaces/qq_FriendMessage_10001"
    private.mkdir(parents=True, exist_ok=True)
    code = "import os, subprocess, sys; os.chdir('/')\n"
    code += f"subprocess.run([sys.executable, r'{script}', 'find', '协议']{{}})"
    calls = [
        *(shell(f"{run} {words}") for words in ("find 协议", "map", "log", "search --all --json")),
        shell(f"cd {private} && {run} find 协议"),
        shell(f"cd / && env -i {sys.executable} {script} find 协议"),
        (PYTHON, {"code": code.format("")}),
        (PYTHON, {"code": code.format(", env={}")}),
    ]
    assert [it for it in host.agent(calls, group=group) if not is_the_groups_view(it)] == []
    assert [it for it in host.agent(calls) if "离婚协议" not in it] == []
    assert "律师改过" in run_script("find", "离婚协议", script=script).stdout
    assert list((host.data_dir / "callers").iterdir()) == []


def test_a_command_that_outlasts_its_call_keeps_its_view(host, file, group, script, known):
    go, out = file.folder / "go", file.folder / "out.txt"
    late = f"until [ -e {go} ]; do sleep 0.05; done; python3 {script} find 协议 >{out}.1"
    late += f"; mv {out}.1 {out}"
    host.agent([shell(f"cd / && nohup sh -c '{late}' >/dev/null 2>&1 &")], group=group)
    host.agent([shell(f"touch {go}; until [ -e {out} ]; do sleep 0.05; done")])
    assert is_the_groups_view(out.read_text("utf-8"))


@pytest.mark.parametrize("cd", ["", "cd /; "])
def test_two_chats_at_once_and_a_person_beside_them(host, file, group, script, known, cd):
    began, go, out = (file.folder / name for name in ("began", "go", "out.txt"))
    find = f"python3 {script} find 协议"
    waits = f"{cd}touch {began}; until [ -e {go} ]; do sleep 0.05; done; {find} > {out}"
    with host.meanwhile([shell(waits)], group):
        host.wait(began.exists)
        assert "离婚协议" in run_script("find", "协议", script=script).stdout
        [in_private] = host.agent([shell(cd + find)])
        go.touch()
    assert is_the_groups_view(out.read_text("utf-8"))
    assert is_the_groups_view(in_private) if cd else "离婚协议" in in_private


def test_the_script_with_capture_off(host, group, script, known):
    host.set_plugin_config({"capture_enabled": False})
    assert is_the_groups_view(*host.agent([shell(f"python3 {script} find 协议")], group=group))


def test_a_groups_own_chart_is_one_step_until_it_is_changed_elsewhere(host, group):
    chart = host.workspace(group) / "out/chart.png"
    plot = "import os\nos.makedirs('out', exist_ok=True)\nopen('out/chart.png', 'w').write('ours')"
    host.agent(
        [(WRITE, {"path": "plot.py", "content": plot}), shell("python3 plot.py")], group=group
    )
    assert "已发送 chart.png" in host.say("/pathget chart", group=group)
    host.agent([(WRITE, {"path": str(chart), "content": "mine"})])
    assert "已在别处被改动" in host.say("/pathget chart", group=group)
    assert "/pathget 1 --all" in (reply := host.say("/pathget 1", group=group))
    assert "[image]" not in reply and not host.files
    host.agent([shell("python3 plot.py")], group=group)
    assert "已发送" in host.say("/pathget chart", group=group)


def test_an_edit_in_the_group_keeps_the_right_as_it_was(host, file, group):
    path = file("report.md")
    edit = "astrbot_file_edit_tool", {"path": path, "old": "one", "new": "two"}
    host.agent([(WRITE, {"path": path, "content": "one"}), edit], group=group)
    assert "已发送" in host.say("/pathget report.md", group=group)
    file("report.md", "one, and something private")
    host.say("/pathsweep")
    host.agent([edit], group=group)
    assert "已在别处被改动" in host.say("/pathget report.md", group=group)


def test_a_file_moved_onto_its_path_or_made_where_a_read_failed(host, file, group):
    chart, plan = file("chart.png"), file.folder / "plan.md"
    host.agent([shell(f"echo ours > {chart}"), (READ, {"path": str(plan)})], group=group)
    host.agent([shell(f"mv {file('mine.png', 'mine')} {chart}; echo mine > {plan}")])
    for words, tag in (("chart", "已在别处被改动"), ("plan", "没有打开过")):
        assert tag in host.say(f"/pathget {words}", group=group)
        assert "没有发送" in host.say("/pathget 1", group=group) and not host.files
    assert "已发送 plan.md" in host.say("/pathget 1 --all", group=group)


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_a_link_between_list_and_pick(host, file, group, link):
    chart, mine = file("chart.png"), file("mine.png")
    host.agent([shell(f"echo ours > {chart}")], group=group)
    host.say("/pathsearch chart", group=group)
    os.unlink(chart)
    link(mine, chart)
    assert "没有发送" in host.say("/pathget 1", group=group) and not host.files


@pytest.mark.parametrize("job", ["cd {} && {}", "cat {}/in.csv | {}", "background"])
def test_a_bystanders_file(host, file, group, job):
    documents = Path(file("Documents/in.csv")).parent
    began, go = file.folder / "began", file.folder / "go"
    work = file("job.sh", f"touch {began}; until [ -e {go} ]; do sleep 0.05; done")
    call = shell(job.format(documents, f"sh {work}"))
    if job == "background":
        call = SHELL, {"command": f"cd {documents} && sh {work}", "yield_time_ms": 0}
    with host.meanwhile([call], group):
        host.wait(began.exists)
        file("Documents/体检报告_张伟.pdf")
        go.touch()
    host.wait(lambda: "张伟" in host.say("/pathsearch 体检"), "the row")
    replies = host.say("/pathlog", group=group) + host.say("/pathget 刚才生成的pdf", group=group)
    assert "张伟" not in replies and not host.files


@pytest.mark.parametrize(
    "between", ["/pathlog", "/pathsearch --role x", "/给我三个建议", "/sid", None]
)
def test_a_stale_number(host, file, group, between):
    host.agent([(READ, {"path": file("裁员名单.xlsx")})])
    host.say("/pathsearch 裁员 --all", group=group)
    if between:
        assert host.say(between, group=group)
    else:
        host.say("/pathsearch", "member", group)
    for pick in ("1", "1 --all"):
        assert "没有可挑的列表" in host.say(f"/pathget {pick}", group=group) and not host.files
    host.say("/pathsearch 裁员 --all", group=group)
    host.say("路过", "member", group)
    assert "/pathget 1 --all" in host.say("/pathget 1", group=group) and not host.files
    assert "已发送" in host.say("/pathget 1 --all", group=group)


def test_a_list_ends_for_the_whole_group_where_sessions_are_per_person(host, file, group):
    host.agent([(READ, {"path": file("裁员名单.xlsx")})])
    try:
        host.configure({"platform_settings": {"unique_session": True}})
        host.say("/pathsearch 裁员 --all", group=group)
        host.say("/给我三个建议", "member", group)
        assert "没有可挑的列表" in host.say("/pathget 1 --all", group=group)
    finally:
        host.configure({"platform_settings": {"unique_session": False}})


def test_secrets_and_what_the_group_only_read(host, file, group):
    names = ("服务器密码.txt", "账号密码(1).xlsx", "recovery-codes.txt", "运维备忘.txt")
    host.agent([shell(f"wc -c '{file(name)}'") for name in names], group=group)
    assert "1. 服务器密码.txt" in host.say("/pathget 服务器", group=group)
    for words in ("1", "服务器密码", "账号密码(1).xlsx", "recovery-codes.txt"):
        assert "密钥或凭据" in host.say(f"/pathget {words}", group=group)
    assert "1. 运维备忘.txt" in host.say("/pathget 运维备忘", group=group) and not host.files
    assert "已发送" in host.say("/pathget 1", group=group)


def test_a_note_replaced_in_a_group_can_be_had_again(host, file, group):
    host.agent([(READ, {"path": file("scan_0042.pdf")})], group=group)
    host.say("/pathnote scan_0042.pdf 离婚协议")
    reply = host.say("/pathnote scan_0042.pdf 已打印", group=group)
    undo = reply.partition("请发送 ")[2].splitlines()[0]
    assert "离婚" not in reply + host.say(undo, group=group)
    assert "↳ 离婚协议" in host.say("/pathsearch scan_0042")


def test_a_file_sent_to_another_chat(host, file, group):
    other = next(_groups)
    message = {"type": "file", "path": file("周报.pdf")}
    host.agent(
        [(SEND, {"messages": [message], "session": f"qq:GroupMessage:{other}"})], group=group
    )
    assert sent(host) == ["周报.pdf"]
    assert "发出" not in host.say("/pathlog", group=group)
    assert "已发送" not in host.say("/pathget 周报", group=group)
    assert "已发送" in host.say("/pathget 周报", group=other)
