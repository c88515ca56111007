import json
import os
import re
import shlex
import shutil

import pytest
import yaml

import project
from astrpathcompass.frontends.script.cli import SUBCOMMANDS
from helpers import DAY, GROUP, SHELL, found_in, json_lines, paths_in, run_script, sql

CARD = (project.ROOT / "skills/pathsearch/SKILL.md").read_text("utf-8")
HEAD = yaml.safe_load(CARD.split("---")[1])


@pytest.fixture
def skill(bot):
    """The skill's folder in an installed plugin whose own folder has an odd name."""
    return project.copy_plugin(bot.root / "data/plugins/my compass-main") / "skills/pathsearch"


def test_the_card_is_short_and_its_rules_survive_the_wrong_code_page():
    assert len(CARD) <= 750 and len(HEAD["description"]) <= 300
    assert all(block in CARD for block in ("[铁律]", "[首页地图]", "[档案规则]"))
    assert HEAD["name"] == "pathsearch"
    rules = [line for line in CARD.split("---")[2].splitlines() if not line.startswith("#")]
    for code_page in ("gbk", "cp1252"):
        assert set(rules) <= set(CARD.encode().decode(code_page, "replace").splitlines()) | {""}


def test_every_command_in_the_card_and_its_reference_runs(bot, skill):
    bot.read(path := bot.file("config.yaml"))
    workspace = bot.root / "data/workspaces/qq_FriendMessage_1"
    workspace.mkdir(parents=True)

    def run(command):
        words = shlex.split(command)
        blanks = {"WORDS": "那个config", "PATH": path}
        done = run_script(
            *(blanks.get(w, w) for w in words),
            script=skill / "scripts/pathsearch.py",
            cwd=workspace,
        )
        assert (done.returncode, done.stderr) == (0, ""), command
        return done.stdout

    find = re.search(r'pathsearch.py" (find) "[^"]+"( \+ )"[^"]+"', HEAD["description"])
    assert found_in(run(find.expand(r"\1 WORDS\2settings"))) == [path]
    note, overview, log = re.findall("`(.+?)`", CARD)
    assert run(note) and run(log)
    assert yaml.safe_load(run(overview))["pins"][0]["note"] == "那个config"
    reference = (skill / "reference.md").read_text("utf-8")
    commands = re.findall(r"^\| `([a-z][^`]+)`", reference, re.MULTILINE)
    commands += [f"find {option}" for option in re.findall(r"`(--[^`]+)`", reference)]
    assert len(commands) == 12 and all(map(run, commands))


def test_brief_writes_a_long_shared_folder_once_and_the_plain_output_stays(bot):
    paths = [bot.file(f"app/{name}.md") for name in ("c", "b", "a")]
    for path in reversed(paths):
        bot.seed(path, ago=DAY)
    plain = bot.script("search", "md", "--limit", "2").stdout.splitlines()
    assert plain == ["[Compass] 2 found (md):", *(f"✓ [misc] ✕1 {path}" for path in paths[:2])]
    assert bot.script("search", "md", "--limit", "2", "--brief").stdout.splitlines() == [
        "[Compass] 2 found:",
        f"root: {bot.home / 'app'}",
        "✓ [misc] [yesterday] ✕1 c.md",
        "✓ [misc] [yesterday] ✕1 b.md",
        "No row is clearly the one, so the first is only a guess.",
        "3 in all.",
    ]
    assert paths_in(bot.script("search", "a.md", "--brief").stdout) == paths[2:]


@pytest.mark.parametrize("name", SUBCOMMANDS)
@pytest.mark.portable
def test_each_subcommand_has_help(bot, name):
    assert f"For example:\npathsearch.py {name}" in bot.script(name, "--help").stdout


def test_it_reads_the_saved_settings(bot, skill):
    bot.read(bot.file("a.md"), bot.file("b.md"))
    config = bot.root / "data/config/my compass-main_config.json"
    config.parent.mkdir()
    config.write_text('{"search_limit": 1, "reply_language": "en"}', "utf-8-sig")
    script = skill / "scripts/pathsearch.py"
    assert run_script("search", "md", script=script).stdout.startswith("[Compass] 1 found")
    config.write_text("{broken")
    assert "读不了设置文件" in run_script("status", script=script).stdout


def test_in_a_sandbox_it_says_what_to_switch_on(tmp_path):
    skill = shutil.copytree(project.ROOT / "skills", tmp_path / "workspace/skills") / "pathsearch"
    done = run_script("search", "a", script=skill / "scripts/pathsearch.py")
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert "llm_tool_enabled" in done.stderr


def test_search(bot):
    ours, theirs = bot.file("a/报告.md"), bot.file("b/报告.md")
    bot.read(theirs, theirs)
    bot.read(ours, chat=GROUP)
    ascii_only = {**os.environ, "PYTHONIOENCODING": "ascii"}
    assert paths_in(bot.script("search", "报告", env=ascii_only).stdout) == [theirs, ours]
    workspace = bot.root / "data/workspaces/qq_GroupMessage_42/sub"
    workspace.mkdir(parents=True)
    assert paths_in(bot.script("search", "报告", cwd=workspace).stdout) == [ours, theirs]
    assert paths_in(bot.script("search", "--under", "a", cwd=bot.home).stdout) == [ours]
    [line] = json_lines(bot.script("search", "--json", "--limit", "1").stdout)
    assert (line["path"], line["hit_count"], len(line["chats"])) == (theirs, 2, 1)
    none = bot.script("search", "--json", "zzz")
    assert (none.returncode, none.stdout, none.stderr) == (0, "", "")


def test_note_files_a_path_whatever_its_score(bot):
    path = bot.file("a.md")
    bot.script("note", "/tmp/x")
    bot.script("note", "a.md", "two", "words", cwd=bot.home)
    assert {p: (row.pinned, row.note) for p, row in bot.rows().items()} == {
        os.path.realpath("/tmp/x"): (False, ""),
        path: (True, "two words"),
    }


def test_export_import_sweep(bot):
    bot.read(path := bot.file("a.md"))
    assert "Exported 1 row" in bot.script("export", "all.jsonl").stdout
    bot.store.file.unlink()
    assert "added 1" in bot.script("import", "all.jsonl").stdout
    os.unlink(path)
    assert "dead 1" in bot.script("sweep").stdout


def test_explain_gives_verdicts_and_writes_nothing(bot):
    a, noise = bot.file("a.py"), bot.file("node_modules/b.js")
    calls = [
        {
            "tool": SHELL,
            "args": {"command": f"cat a.py; cat {noise}; cat {bot.home}/no.py"},
            "cwd": str(bot.home),
        },
        {"tool": "http_get", "args": {"url": a}, "cwd": None},
        {"tool": SHELL, "args": {"command": "cat a.py"}},
    ]
    done = bot.script("explain", "--json", input="\n".join(map(json.dumps, calls)), cwd=bot.home)
    first, second, third = (answer["paths"] for answer in json_lines(done.stdout))
    assert [found["verdict"] for found in first] == ["filed", "ignored", "missing"]
    assert second == [{"path": a, "source": "url", "score": 0.32, "verdict": "below-threshold"}]
    assert third == []
    assert re.search(
        rf"filed +shell 0.\d\d {re.escape(a)}",
        bot.script("explain", "cat a.py", cwd=bot.home).stdout,
    )
    as_tool = bot.script("explain", "--tool", "read_file", json.dumps({"path": a}))
    assert re.search(rf"filed +exact 0.\d\d {re.escape(a)}", as_tool.stdout)
    assert list(bot.data.iterdir()) == []


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM path_index_data WHERE id > 10",
        "UPDATE path_index_data SET block = x'ffffff' WHERE id = 10",
        "INSERT INTO path_index (path_index) VALUES ('delete-all')",
        "INSERT INTO path_index (rowid, text) SELECT 99, char(1, 65295, 1)",
    ],
)
@pytest.mark.portable
def test_check_finds_a_bad_index_and_repair_mends_it(bot, damage):
    bot.read(path := bot.file("report.md"))
    assert "are sound" in bot.script("check").stdout
    sql(bot.store.file, damage)
    assert bot.script("check").returncode == 1
    assert "index was rebuilt" in bot.script("check", "--repair").stdout
    assert paths_in(bot.script("search", "report").stdout) == [path]
    assert list(bot.data.glob("damaged*")) == []


def test_repair_makes_paths_that_were_edited_by_hand_findable(bot):
    a, b, c = bot.file("a.md"), bot.file("b.md"), bot.file("c.md")
    bot.read(a, b, c)
    edit = "UPDATE paths SET path = ? WHERE path = ?"
    sql(bot.store.file, edit, new := bot.file("Settings.yaml"), a)
    sql(bot.store.file, edit, c, b)
    assert "edited by hand" in bot.script("check").stderr
    assert bot.script("check", "--repair").returncode == 0
    assert paths_in(bot.script("search", "settings", "--role", "config").stdout) == [new]
    assert bot.hits() == {new: 1, c: 2}


@pytest.mark.parametrize(
    "args",
    [
        [],
        ["clean", "/"],
        ["note"],
        ["note", "/x/a", "--remove"],
        ["search", "--limit", "0"],
        ["search", "--here"],
        ["import", "nope"],
        ["explain", "--json"],
        ["explain", "--tool", "x", "[]"],
    ],
)
@pytest.mark.portable
def test_failure_is_one_line_on_stderr(bot, args):
    done = bot.script(*args, input="not json\n")
    assert done.returncode and done.stdout == ""
    assert len(done.stderr.splitlines()) == 1 and done.stderr.startswith("[Compass] ")


def test_a_wrong_data_folder_is_a_failure_not_an_empty_index(tmp_path):
    assert run_script("--data-dir", tmp_path / "typo", "search", "a").returncode == 1
    assert list(tmp_path.iterdir()) == []


def test_a_folder_above_the_data_folder_is_refused(bot):
    bot.read(bot.file("a.md"))
    done = run_script("--data-dir", bot.root / "data", "search", "a.md")
    assert done.returncode == 1 and not (bot.root / "data/pathcompass.db").exists()
