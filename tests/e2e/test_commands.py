import json
import os
import re
import sys
import time

import pytest
import yaml

from astrpathcompass.frontends.chat.dispatch import COMMANDS
from helpers import READ, SHELL, WRITE, found_in, json_lines, locked, paths_in
from model import UNSCRIPTED, calling


def read(*paths):
    return [(READ, {"path": path}) for path in paths]


def test_the_agent_works_and_an_admin_uses_every_command(host, file):
    tool, mine, old = file("agent/tool.py"), file("weather/my_tool.py"), file("old/tool.py")
    host.agent(
        [
            *read(tool, tool, old),
            (SHELL, {"command": f"cd {file.folder} && cat */x weather/my_tool.py"}),
        ]
    )
    # The worker looks at the disk after the reply, and must see the files as the agent left them.
    host.wait(lambda: "存活 4" in host.say("/pathstatus"), "the calls to be stored")
    os.unlink(old)
    file("weather/my_tool.py", "edited")
    assert host.say("/pathsweep") == "[罗盘] 巡检完成：检查 4，失效 1，恢复 0，变更 1，错误 0"
    assert host.say("/pathsearch tool.py").splitlines() == [
        "[罗盘] 命中 3 条（tool.py）:",
        f"✓ [code] ✕2 {file.folder}/agent/⟪tool.py⟫",
        f"✓ [code] [变更] ✕1 {file.folder}/weather/my_⟪tool.py⟫",
        f"✗ [code] ✕1 {file.folder}/old/⟪tool.py⟫",
        "回复序号就发给你：1. tool.py · 2. my_tool.py",
    ]
    status = host.say("/pathstatus")
    assert "存活 3，失效 1，变更 1" in status and "⚠" not in status
    assert (
        re.search(r"下次巡检：\S+ \d\d:17", status) and f"{host.data_dir}/pathcompass.db" in status
    )
    host.say(f"/pathnote {mine} 天气 插件")
    pin = mine.replace(str(host.home), "~")
    assert f"置顶:\n✓ {pin}\n  ↳ 天气 插件" in host.say("/pathmap")
    assert "已导出 4 条" in host.say("/pathexport all.jsonl")
    assert len(json_lines((host.data_dir / "exports/all.jsonl").read_text("utf-8"))) == 4
    assert "4 条记录将被清理" in host.say(f"/pathclean {file.folder}")
    undo = host.say(f"/pathclean {file.folder} —yes").splitlines()[-1]
    assert "--history" in host.say("/pathsearch tool.py")
    assert "新增 4" in host.say(undo)
    assert "已抹去 1 条" in host.say(f"/pathforget {old} --yes")
    assert paths_in(host.say("/pathsearch tool.py")) == [tool, mine]
    assert "Traceback" not in host.log


def test_arguments_arrive_whole_and_the_model_stays_out_of_it(host, file):
    path = file("My Docs/007 计划  b.txt")
    host.agent(read(path, file("decoy/7.txt")))
    asked = len(host.llm_requests)
    for words in ("007", "计划", "docs  007", "“计划  b”", f'--under "{file.folder}/My Docs"'):
        assert paths_in(host.say(f"/pathsearch {words}"))[:1] == [path], words
    assert len(host.llm_requests) == asked


def test_the_console_lists_each_command_as_the_table_has_it(host):
    listed = [c for c in host.api("GET", "/api/v1/commands")["items"] if c["plugin"] == host.name]
    # An operator's new name or permission for a command is stored under this one.
    assert {c["handler_full_name"] for c in listed} == {
        f"data.plugins.{host.name}.main_{name}" for name in COMMANDS
    }
    assert {c["effective_command"]: c["description"] for c in listed} == {
        name: command.title for name, command in COMMANDS.items()
    }
    public = {c["effective_command"] for c in listed if c["permission"] != "admin"}
    assert public == {"pathsearch", "pathmap", "pathlog"}


def test_a_group_member(host, file):
    secret, public = file("secret.md"), file("public.md")
    host.agent(read(secret))
    host.agent(read(public), group=42)
    denied, _ = host.agent(
        [*read(secret), (WRITE, {"path": "mine.md", "content": "x"})], "member", 42
    )
    assert denied.startswith("Error")
    mine = str(host.workspace(group=42) / "mine.md")
    assert host.say("/pathsearch md", "member", 42).count("✕1") == 1
    assert paths_in(host.say("/pathsearch md", "member", 42)) == [mine]
    assert paths_in(host.say("/pathsearch md", "member", 43)) == []
    assert "mine.md" in (reply := host.say("/pathmap", "member", 42)) and "public" not in reply
    assert set(paths_in(reply := host.say("/pathsearch md", group=42))) == {mine, public}
    assert "--all" in reply and secret in paths_in(host.say("/pathsearch md --all", group=42))
    for name in (name for name, command in COMMANDS.items() if not command.public):
        reply = host.say(f"/{name} {file.folder} --yes", "member", 42)
        assert "权限" in reply and UNSCRIPTED not in reply
    assert f"✕1 {secret}" in host.say("/pathsearch")


def test_true_state_and_moves(host, file):
    body = "/* password hunter2 */"
    host.agent([(WRITE, {"path": "notes/a.c", "content": body})])
    host.agent([(SHELL, {"command": f"mv notes/a.c {file('x').removesuffix('x')}"})])
    host.say("/pathsweep")
    assert host.say("/pathsearch a.c").splitlines()[1:-1] == [
        f"✓ [code] [写入] ✕2 {file.folder}/⟪a.c⟫"
    ]
    assert not any(b"hunter2" in f.read_bytes() for f in host.data_dir.rglob("*") if f.is_file())


def test_the_model_reads_the_card_and_searches_in_one_call(host, file):
    host.agent(read(path := file("profit_analysis.xlsx")))
    prompt = host.llm_requests[-1]["messages"][0]["content"]
    listing = r'\*\*pathsearch\*\*: .*(cat .* find) ".*\n +File: `(.*)/SKILL.md`'
    command, folder = re.search(listing, prompt).groups()
    command = command.replace("DIR", folder).replace("python3", sys.executable)
    [result] = host.agent([(SHELL, {"command": f'{command} "上次那个利润表" + "income" --here'})])
    assert "[铁律]" in result and "确定是这个" in result and found_in(result) == [path]
    assert "✕1" in host.say("/pathsearch profit")
    assert paths_in(host.say("/pathsearch --under " + str(host.root / "data"))) == []


def test_history_and_an_attached_file(host, file):
    path = file("past.md")
    host.agent([*read(path), (SHELL, {"command": f"wc {path}"})], group=77)
    for n in range(7):  # more than one page of conversations
        host.say("/hello", group=100 + n)
    host.say("/pathclean / --yes")
    for _ in range(2):
        assert "段历史对话" in host.say("/pathimport --history")
        assert f"✕2 {file.folder}/⟪past.md⟫" in host.say("/pathsearch past.md")
    assert paths_in(host.say("/pathsearch past.md", group=77)) == []

    listed = file("listed.md")
    url = host.offer_download(f"{listed}\n".encode())
    attached = [{"type": "file", "data": {"url": url, "file_name": "list.txt", "file": "list.txt"}}]
    assert "新增 1" in host.say("/pathimport", attach=attached)
    assert paths_in(host.say("/pathsearch listed")) == [listed]


def test_every_setting_takes_effect(host, file):
    a, b, key = file("a.md"), file("b.md"), file("c.key")
    host.set_plugin_config({"capture_enabled": False, "reply_language": "en"})
    host.agent(read(a))
    assert "Capture: off" in host.say("/pathstatus") and "Nothing found" in host.say(
        "/pathsearch a.md"
    )
    host.set_plugin_config({"capture_enabled": True, "min_importance": 0.99})
    host.agent(read(a))
    assert paths_in(host.say("/pathsearch")) == []
    host.set_plugin_config(
        {"min_importance": 0.4, "ignore_patterns": ["*.key"], "resolve_relative": False}
    )
    host.agent([*read(a, a, key), (SHELL, {"command": f"cd {file.folder}; cat b.md"})])
    assert paths_in(host.say("/pathsearch .md .key")) == [a]
    host.set_plugin_config({"search_limit": 1, "sweep_cron": "5 3 * * *"})
    host.agent(read(b))
    assert paths_in(host.say("/pathsearch .md")) == [a]
    [job] = host.cron_jobs()
    assert (job["cron_expression"], job["timezone"]) == ("5 3 * * *", "Asia/Shanghai")
    os.unlink(a)
    assert host.run_cron(job)["status"] == "completed"
    assert "dead 1" in host.say("/pathstatus")
    host.set_plugin_config({"sweep_enabled": False})
    assert host.cron_jobs() == [] and "sweep is off" in host.say("/pathsweep")


@pytest.mark.parametrize("cron", ["nonsense", "5-1 * * * *", "0 0 30 2 *"])
def test_bad_settings_fall_back_and_are_named(host, cron):
    config = host.root / f"data/config/{host.name}_config.json"
    bad = {
        "sweep_cron": cron,
        "search_limit": "many",
        "ignore_patterns": 3,
        "capture_enabled": "no",
    }
    config.write_text(json.dumps(json.loads(config.read_text("utf-8-sig")) | bad))
    host.reload_plugin()
    assert all(key in host.say("/pathstatus") for key in bad)
    assert [job["cron_expression"] for job in host.cron_jobs()] == ["17 * * * *"]


def test_the_optional_tool(host, file):
    def ask(who="admin", group=None, **args):
        return host.agent([("pathsearch", {"query": "", **args})], who, group)[0]

    host.agent(read(secret := file("secret.md")))
    without = host.llm_requests[-1]["tools"]
    host.set_plugin_config({"llm_tool_enabled": True})
    assert "已备注" in ask(action="note", path=secret, text="budget")
    [schema] = [tool for tool in host.llm_requests[-1]["tools"] if tool not in without]
    assert len(json.dumps(schema)) < 600
    assert found_in(ask(query="budget")) == [secret]
    assert yaml.safe_load(ask(action="map"))["pins"][0]["note"] == "budget"
    assert found_in(ask(query="secret --role log")) == []
    assert found_in(ask(query="secret --role misc --since today --nope")) == [secret]
    assert secret in ask(action="log", query="今天") and secret not in ask(
        "member", 5, action="log"
    )
    assert "✕1" in host.say("/pathsearch secret") and "不能是" in ask(action="clean")
    host.agent([(WRITE, {"path": "ours.md", "content": "x"})], "member", 5)
    assert found_in(ask("member", 5, query=".md --all")) == [
        str(host.workspace(group=5) / "ours.md")
    ]
    assert "secret" not in ask("member", 5, action="map") + ask("admin", 5, query=".md --all")
    assert "--all" not in ask("admin", 5, query=".md")
    assert "只有管理员" in ask("member", 5, action="note", path=secret, text="x")
    host.set_enabled(False)
    host.agent([])
    assert host.llm_requests[-1]["tools"] == without
    host.set_enabled(True)
    assert found_in(ask(query="budget")) == [secret]
    host.set_plugin_config({"llm_tool_enabled": False})
    host.agent([])
    assert host.llm_requests[-1]["tools"] == without


def test_under_skills_like_the_tools_parameters_explain_themselves(host, file):
    def set_mode(mode):
        setting = {"tool_schema_mode": mode}
        if "agent_runner" in host.api("GET", "/api/v1/config-profiles/default")["config"]:
            host.configure({"agent_runner": {"config": {"misc": setting}}})
        else:
            host.configure({"provider_settings": setting})

    def model(request):
        if request["messages"][-1]["role"] == "tool":
            return {"content": "done"}
        return calling([("pathsearch", {"query": "那个利润表 + income"})])

    host.agent(read(path := file("profit_analysis.xlsx")))
    host.set_plugin_config({"llm_tool_enabled": True})
    set_mode("skills_like")
    try:
        host.converse("那个利润表", model)
    finally:
        set_mode("full")
    _, choosing_arguments, answering = host.llm_requests[-3:]
    [tool] = (tool["function"] for tool in choosing_arguments["tools"])
    told = {name: field["description"] for name, field in tool["parameters"]["properties"].items()}
    assert not tool.get("description") and all(told.values())
    assert "' + '" in told["query"] and "other language" in told["query"]
    assert found_in(answering["messages"][-1]["content"]) == [path]


def test_the_hosts_own_settings(host, file):
    host.agent(read(*(file(f"{'long' * 30}/{n}.md") for n in range(8))))
    try:
        host.configure({"t2i": True, "provider_settings": {"computer_use_runtime": "none"}})
        assert "运行环境是 none" in host.say("/pathstatus")
        reply = host.say("/pathsearch .md")
        assert reply.startswith("[罗盘]") and len(paths_in(reply)) == 8
        assert not any("t2i" in url for url in host.outbound if "generate" in url)
        # No sandbox is set up, so the tool fails; the first hook has the path all the same.
        host.configure(
            {
                "provider_settings": {
                    "computer_use_runtime": "sandbox",
                    "sandbox": {"booter": "none"},
                }
            }
        )
        host.agent(read("/workspace/a.py"))
        host.say("/pathsweep")
        assert "\n? [code] [沙箱] ✕1 /workspace/⟪a.py⟫\n" in host.say("/pathsearch a.py")
    finally:
        host.configure({"t2i": False, "provider_settings": {"computer_use_runtime": "local"}})


@pytest.mark.slow
@pytest.mark.portable
def test_thirty_seconds_under_another_process_lock(host, file):
    host.agent(read(path := file("a.md")))
    host.say("/pathsearch")
    calls = 1
    with locked(host.data_dir / "pathcompass.db"):
        until = time.monotonic() + 30
        while time.monotonic() < until:  # the lock is held until these have answered
            assert "x" in host.agent(read(path))[0]
            assert f"✕1 {path}" in host.say("/pathsearch")
            calls += 1
        assert "正在排队" in host.say("/pathstatus")
    host.wait(lambda: f"✕{calls} {path}" in host.say("/pathsearch"))


def test_with_a_session_for_each_person_the_hint_says_so(host, file):
    host.agent(read(file("everyones.md")), group=42)
    assert "只显示本群" in host.say("/pathsearch", group=42)
    try:
        host.configure({"platform_settings": {"unique_session": True}})
        host.agent(read(mine := file("mine.md")), group=42)
        reply = host.say("/pathsearch", group=42)
        assert paths_in(reply) == [mine] and "会话隔离" in reply
        assert paths_in(host.say("/pathsearch", group=43)) == []
    finally:
        host.configure({"platform_settings": {"unique_session": False}})


def test_highlights_can_be_turned_off_and_a_new_time_zone_needs_no_reload(host, file):
    host.agent(read(path := file("a.md")))
    host.set_plugin_config({"highlight": False})
    assert f" {path}\n" in host.say("/pathsearch a.md")
    before = host.say("/pathlog")
    try:
        host.configure({"timezone": "Asia/Kathmandu"})
        assert host.say("/pathlog") != before
    finally:
        host.configure({"timezone": "Asia/Shanghai"})
