import os
import time

import pytest

from astrpathcompass.capture import Call
from astrpathcompass.readers import tool_table
from astrpathcompass.readers.tool_table import Outcome
from astrpathcompass.support.records import Hit, Place
from helpers import GROUP, MEMBER, READ, SHELL, WRITE, not_under_wine, paths_in, symlink


def test_aliases_of_one_file_share_a_row(bot):
    path = bot.file("a.md")
    symlink(path, bot.home / "link.md")
    bot.read("~/a.md", "./a.md", f" {path} ", "link.md")
    bot.read(f"{bot.home}/", bot.home)
    assert bot.hits() == {path: 4, str(bot.home): 2}


def test_a_command_that_exhausts_the_reader_keeps_the_paths_that_it_named(bot):
    path, folder = bot.file("a.md"), "/".join(["d" * 200] * 19)
    command = f"cat '{path}'; cd {folder}; cd a; cd b; run " + " ".join(["a.b"] * 1_000)
    bot.call(SHELL, {"command": command})
    assert path in bot.hits()


def test_a_call_counts_once_for_a_path(bot):
    path = bot.file("a.md")
    bot.run(f"cat a.md ./a.md {path}")
    assert bot.hits() == {path: 1}


@pytest.mark.parametrize("late", [False, True])
def test_a_written_file_is_alive_and_its_body_is_nowhere(bot, late):
    body = "/* password hunter2 */"
    bot.call(WRITE, {"path": "new.c", "content": body}, lambda: bot.file("new.c", body), late=late)
    bot.say("/pathsweep")
    assert f"✓ [code] [written] ✕1 {bot.path('⟪new⟫.c')}" in bot.say("/pathsearch new")
    assert bot.files_holding("hunter2") == []


@pytest.mark.parametrize("late", [False, True])
def test_a_removed_file_is_dead_even_with_the_sweep_off(bot, late):
    bot.restart(sweep_enabled=False)
    gone, inside = bot.file("a.md"), bot.file("dir/b.md")
    bot.read(gone, inside)
    bot.run("rm a.md; rm -r dir", late=late)
    rows = bot.rows()
    assert (rows[gone].alive, rows[gone].hit_count, rows[inside].alive) == (False, 2, False)
    bot.read(bot.file("a.md"))
    assert bot.rows()[gone].alive


def test_the_first_hook_alone_records_an_admins_call(bot):
    bot.begin(READ, {"path": (path := bot.file("a.md"))})
    assert paths_in(bot.say("/pathsearch a.md")) == [path]


def test_missing_paths(bot):
    home = bot.home
    bot.read(home / "no/dir/named.txt", "relative.txt")
    bot.run(f"cat {home}/parent-exists.txt; cat {home}/no/parent.txt; cat other.txt")
    bot.call("some_tool", {"file": f"{home}/guess.txt"})
    assert {path: row.alive for path, row in bot.rows().items()} == {
        bot.path("no/dir/named.txt"): False,
        bot.path("parent-exists.txt"): False,
    }


def test_the_threshold_keeps_out_new_paths_only(bot):
    known, new = bot.file("known.md"), bot.file("new.md")
    bot.read(known)
    bot.restart(min_importance=1.0)
    bot.read(known, new)
    assert bot.hits() == {known: 2}
    assert "above the highest score" in bot.say("/pathstatus")


def test_noise_is_never_indexed(bot):
    names = ".venv/a.py venv/a.py node_modules/a.js __pycache__/a .git/HEAD .tox/a .x_cache/a a.pyc"
    os.makedirs(bot.home / ".venv/bin")
    symlink(bot.file("real/python"), bot.home / ".venv/bin/python")
    bot.read(*map(bot.file, names.split()), bot.file("skills/pathsearch/SKILL.md"))
    bot.read("/tmp", "/dev/null", "/dev/stdin", "/proc/self/status", "/sys/kernel", "/x/a\nb")
    bot.read("https://x.example/a/b", bot.sheet, ".venv/bin/python")
    assert bot.hits() == {}


def test_ignore_patterns(bot):
    bot.restart(ignore_patterns=["*.key", "secrets", "~/private/**", "**/build/*.o"])
    ignored = ["a.key", "x/secrets/deep/a.txt", "private/a.txt", "p/build/a.o"]
    kept = [bot.file(name) for name in ("a.keys", "no-secrets/a.txt", "x/private/a.txt")]
    bot.read(*map(bot.file, ignored), *kept)
    assert set(bot.hits()) == set(kept)


def test_relative_paths_can_be_turned_off(bot):
    bot.restart(resolve_relative=False)
    a, _, c = bot.file("p/a.md"), bot.file("p/b.md"), bot.file("c.md")
    bot.read("p/b.md", "~/c.md")
    bot.run(f"cd p && cat {a} b.md")
    assert set(bot.hits()) == {a, c}


@pytest.mark.parametrize(
    ("tool", "args", "expected"),
    [
        ("astrbot_file_edit_tool", {"path": "a.py", "old": "{b}", "new": "{b}"}, "a"),
        ("astrbot_grep_tool", {"pattern": "{b}", "glob": "{b}", "path": "{a}"}, "a"),
        (SHELL, {"command": "cat a.py", "env": {"X": "{b}"}}, "a"),
        ("astrbot_shell_session", {"chars": "cat {a} b.py {home}/pass.word"}, "a"),
        ("astrbot_execute_python", {"code": "open('a.py')"}, "a"),
        ("astrbot_upload_file", {"local_path": "{a}"}, "a"),
        ("send_message_to_user", {"messages": [{"text": "{b}"}, {"path": "a.py"}, 3]}, "a"),
        ("read_text_file", {"path": "a.py"}, ""),
        ("read_multiple_files", {"paths": ["{a}", None, "{b}"]}, "ab"),
        ("write_file", {"path": "{a}", "content": "{b}"}, "a"),
        ("safe_read", {"path": "home/a.py"}, "a"),
        ("safe_read", {"path": "a.py"}, ""),
        ("file_diff", {"file_a": "{a}", "file_b": "{b}"}, "ab"),
        ("file_zip", {"files_or_dir": ["{a}"], "output": "{b}"}, "ab"),
        ("multi_edit", {"edits": [{"file": "{a}", "new": "{b}"}]}, "a"),
        ("db_query", {"db_path": "{a}", "sql": "{b}"}, "a"),
        ("git_diff", {"cwd": "{home}", "filepath": "a.py"}, "ha"),
        ("git_commit", {"cwd": "{home}", "message": "{b}"}, "h"),
        ("code_search", {"project_dir": "{home}"}, "h"),
        ("shell_exec", {"project_dir": "{home}", "cmd": "cat b.py"}, "hb"),
        ("json_query", {"path": "{a}"}, ""),
        ("http_download", {"path": "{a}"}, ""),
        ("http_get", {"url": "{url}"}, "a"),
        ("web_fetch", {"url": "https://x.example{a}"}, ""),
        ("any_other", {"x": [{"y": "{a}"}], "z": "see {b}", "n": 1, "r": "b.py"}, "a"),
        (READ, {"path": {"not": "text"}}, ""),
        (READ, {}, ""),
    ],
)
def test_tools(bot, monkeypatch, tool, args, expected):
    bot.restart(min_importance=0.25)
    monkeypatch.chdir(bot.root)
    known = {"a": bot.file("a.py"), "b": bot.file("b.py"), "home": str(bot.home)}
    known["url"] = (bot.home / "a.py").as_uri()

    def fill(value):
        if isinstance(value, dict):
            return {key: fill(item) for key, item in value.items()}
        if isinstance(value, list):
            return [fill(item) for item in value]
        return value.format(**known) if isinstance(value, str) else value

    bot.call(tool, fill(args))
    assert set(bot.hits()) == {known.get(letter, known["home"]) for letter in expected}


def test_the_hook_copies_its_arguments(bot):
    args = {"paths": [path := bot.file("a.py")]}
    bot.begin("read_multiple_files", args)
    args["paths"][0] = bot.file("b.py")
    assert bot.hits() == {path: 1}


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        ("plain contents", Outcome.WORKED),
        ("", Outcome.WORKED),
        ("Error: Read access is restricted", Outcome.REFUSED),
        ("Error reading file: no", Outcome.REFUSED),
        ("error: Permission denied", Outcome.REFUSED),
        ('{"ok": false, "error": "no"}', Outcome.REFUSED),
        ('{"error": "no"}', Outcome.REFUSED),
        ('{"error": null}', Outcome.WORKED),
        ("Failed to read it", Outcome.REFUSED),
        ("错误：没有权限", Outcome.REFUSED),
        ('{"ok": true, "text": "\\"ok\\": false"}', Outcome.WORKED),
        ("Command completed with exit code 0 (wall time: 1s).\nOutput:\nError: x", Outcome.WORKED),
        ("Command completed with exit code 1 (wall time: 1s).", Outcome.UNSURE),
        ('{"stdout": "' + "x" * 5_000 + '", "exit_code": 2}', Outcome.UNSURE),
        ('{"status": "running", "exit_code": null}', Outcome.UNSURE),
        ('{"exit_code": 0}', Outcome.WORKED),
    ],
    ids=lambda value: str(value)[:30],
)
def test_outcome(result, expected):
    assert tool_table.outcome(result) is expected


def test_only_a_members_successful_call_on_a_real_file_is_recorded(bot):
    secret, gone = bot.file("secret.md"), bot.file("gone.md")
    bot.read(gone)
    os.unlink(gone)
    member = {"chat": GROUP, "by_member": True}
    bot.begin(READ, {"path": secret}, **member)
    bot.read(secret, outcome=Outcome.REFUSED, **member)
    bot.read(secret, outcome=Outcome.UNSURE, **member)
    bot.call("web_search", {"words": secret}, **member)
    bot.run(f"cat {gone} || true", **member)
    assert (bot.hits(), bot.hits(MEMBER)) == ({gone: 1}, {})


def test_a_member_gains_no_row_through_a_tool_that_may_ignore_its_path(bot):
    bot.read(secret := bot.file("secret.md"))
    for tool, args in {
        "send_message_to_user": {"messages": [{"type": "plain", "text": "hi", "path": secret}]},
        "read_multiple_files": {"paths": [secret]},
        "web_fetch": {"url": secret},
    }.items():
        bot.call(tool, args, chat=GROUP, by_member=True)
    assert bot.hits(MEMBER) == {}


def test_the_threshold_does_not_tell_a_member_what_admins_have_indexed(bot):
    theirs, ours = bot.file("theirs.md"), bot.file("ours.md")
    bot.read(theirs)
    bot.read(ours, chat=GROUP, by_member=True)
    bot.restart(min_importance=1.0)
    bot.read(theirs, ours, chat=GROUP, by_member=True)
    assert (bot.hits(), bot.hits(MEMBER)) == ({theirs: 2, ours: 2}, {ours: 2})


def test_sandbox_paths_belong_to_their_chat(bot):
    on_host = bot.file("a.py")
    bot.read(on_host)
    bot.read(on_host, "/workspace/a.py", sandboxed=True)
    bot.read("/workspace/a.py", sandboxed=True, chat=GROUP)
    bot.call(SHELL, {"command": "cat ~/x.py b.py"}, sandboxed=True, sandbox_root="/workspace")
    assert "checked 1," in bot.say("/pathsweep")
    assert bot.say("/pathsearch workspace").count("? [code] [sandbox] ✕1 /⟪workspace⟫/a.py") == 2
    assert paths_in(bot.say("/pathsearch --here")).count(on_host) == 2
    assert "Rows 4:" in bot.say("/pathstatus")


def test_a_relative_sandbox_path_needs_a_known_root_and_a_call_that_worked(bot):
    bot.read("a.py", sandboxed=True)
    bot.read("b.py", sandboxed=True, sandbox_root="/workspace", outcome=Outcome.REFUSED)
    bot.read("c.py", sandboxed=True, sandbox_root="/workspace")
    assert bot.hits() == {"/workspace/c.py": 1}


def test_tools_that_run_on_the_host_do_so_in_a_sandboxed_chat(bot):
    a, b = bot.file("a.py"), bot.file("b.py")
    bot.call("safe_read", {"path": a}, sandboxed=True)
    messages = [{"path": b}, {"path": "/workspace/out.png"}]
    bot.call("send_message_to_user", {"messages": messages}, sandboxed=True)
    boxed = {path: bool(row.sandbox) for path, row in bot.rows().items()}
    assert boxed == {a: False, b: False, "/workspace/out.png": True}


def test_windows_spellings_share_a_row(bot):
    bot.read(r"C:\Staff\Li\报告.md", "c:/staff/li/报告.MD", r"\\?\C:\Staff\x\..\Li\报告.md")
    bot.read(r"\\NAS\Share\a.md", r"\\nas\share\A.md")
    assert bot.hits() == {r"C:\Staff\Li\报告.md": 3, r"\\NAS\Share\a.md": 2}
    assert "Removed 1 row" in bot.say("/pathclean c:/STAFF --yes")


@not_under_wine("Wine makes no links, and no names that are not Unicode")
def test_odd_names_do_not_cost_the_other_paths(bot):
    good = bot.file("good.md")
    not_utf8 = bot.file(os.fsdecode(b"caf\xe9.md"))
    symlink(not_utf8, bot.home / "to-bytes.md")
    symlink("loop", bot.home / "loop")
    odd = [not_utf8, "to-bytes.md", "loop/x", "a\0b", "n" * 5_000, "n" * 300]
    bot.call("read_multiple_files", {"paths": [f"{bot.home}/{name}" for name in odd] + [good]})
    bot.call(SHELL, {"command": f"cat {' '.join(odd)} good.md"})
    assert {path: row.hit_count for path, row in bot.rows().items() if row.alive} == {good: 2}


def test_a_failure_is_logged_and_shown_and_costs_only_its_own_call(bot):
    bot.begin(READ, {"path": bot.file("bad.md")}, plugin_name=object())
    bot.begin(READ, {"path": (good := bot.file("good.md"))})
    assert bot.hits() == {good: 1}
    assert "1 call could not be recorded" in bot.say("/pathstatus")
    assert bot.log == ["Path Compass could not record a tool call"]


def test_hits_out_of_order_keep_the_first_and_last_times(bot):
    with bot.store.writing() as writer:
        for at in (200, 300, 100):
            writer.hit(Hit(Place("/x/a"), at))
    assert bot.rows()["/x/a"][4:7] == (3, 100, 300)


def test_the_second_hook_alone_or_of_another_tool_is_a_hit_of_its_own(bot):
    a, b = bot.file("a.md"), bot.file("b.md")
    for begun in (None, bot.begin(WRITE, {"path": a})):
        ticket = bot.recorder.pair(begun, READ, lambda: Call.of(READ, {"path": b}, time.time()))
        bot.recorder.end(ticket, Outcome.WORKED)
    assert bot.hits() == {a: 1, b: 2}


def test_a_reload_between_the_hooks_counts_the_call_once(bot):
    bot.call(READ, {"path": (path := bot.file("a.md"))}, bot.restart)
    assert bot.hits() == {path: 1}


@pytest.mark.parametrize("swept", [False, True])
def test_a_refused_read_keeps_the_changed_tag(bot, swept):
    bot.read(path := bot.file("a.md"))
    bot.file("a.md", "edited by someone")
    if swept:
        bot.say("/pathsweep")
    bot.read(path, outcome=Outcome.REFUSED)
    assert "[changed]" in bot.say("/pathsearch a.md")
    bot.read(path)
    assert "[changed]" not in bot.say("/pathsearch a.md")
