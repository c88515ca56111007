"""What has to agree across files: texts, settings, docs, the layers and the archive."""

import ast
import graphlib
import json
import re
import shutil
import string
import struct
import subprocess
import sys
import zipfile

import pytest
import yaml

import project
from astrpathcompass.frontends.chat import COMMANDS
from astrpathcompass.frontends.cli import SUBCOMMANDS
from astrpathcompass.frontends.text.messages import LABELS, MESSAGES
from astrpathcompass.frontends.text.page_messages import ON_PAGE
from astrpathcompass.support import limits
from astrpathcompass.support.kinds import KINDS
from astrpathcompass.support.search import everyday
from astrpathcompass.support.settings import DEFAULTS, KEYS
from astrpathcompass.support.store import fingerprint
from helpers import sql
from project import ROOT

pytestmark = pytest.mark.portable

CHINESE = re.compile("[\u4e00-\u9fff]")
SOURCES = [name for name in project.shipped_files() if name.endswith(".py")]
# A module may import from its own layer and the later ones.
LAYERS = [
    "main compat",
    "page",
    "frontends text",
    "operations intake",
    "capture sweeper",
    "db",
    "search",
    "store",
    "formats",
    "support readers",
]
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|CREATE|WHERE|VACUUM|(ORDER|GROUP) BY)\b")
HOST_FACING = {
    "main.py",
    *(f"frontends/{name}.py" for name in "bot courier host open_calls received tool".split()),
    *(f"frontends/page/{name}.py" for name in ("console", "parcels")),
}


def read(name):
    return (ROOT / name).read_text("utf-8")


def nodes(name):
    return ast.walk(ast.parse(read(name)))


def imported(name):
    """The plugin's files that ``name`` imports, also lazily or for types alone."""
    folders = name.split("/")
    for node in nodes(name):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = [*folders[: -node.level], *filter(None, (node.module or "").split("."))]
            options = [module, *([*module, alias.name] for alias in node.names)]
            yield from {"/".join(parts) + ".py" for parts in options} & {*SOURCES}


def layer(name):
    *folders, file = name.split("/")
    room = folders[-1] if folders else file.removesuffix(".py")
    return next(n for n, names in enumerate(LAYERS) if room in names.split())


def blanks(text):
    return {name for _, name, _, _ in string.Formatter().parse(text) if name} - {"s", *KEYS}


def anchors(page):
    headings = re.findall("^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def flatten(tree, above=""):
    if not isinstance(tree, dict):
        return {above: tree}
    return {k: v for key in tree for k, v in flatten(tree[key], f"{above}/{key}").items()}


def test_every_message_is_in_both_languages_with_the_same_blanks():
    for key, (chinese, english) in MESSAGES.items():
        assert CHINESE.search(chinese) and english and not CHINESE.search(english), key
        assert blanks(chinese) == blanks(english), key


def test_every_message_is_used_and_every_one_used_exists():
    code = [node for name in SOURCES if "messages" not in name for node in nodes(name)]
    assert set(MESSAGES) <= {node.value for node in code if isinstance(node, ast.Constant)}
    for call in (node for node in code if isinstance(node, ast.Call) and node.args):
        speaks = re.search(r"(\bsay|(Compass|Usage|Storage|Damage)Error)$", ast.unparse(call.func))
        if speaks and isinstance(call.args[0], ast.Constant):
            given = {keyword.arg for keyword in call.keywords}
            wanted = blanks(MESSAGES[call.args[0].value][1])
            assert None in given or wanted <= given, ast.unparse(call)


def test_the_consoles_texts_are_in_both_languages():
    chinese, english = (
        flatten(json.loads(read(f".astrbot-plugin/i18n/{locale}.json")))
        for locale in ("zh-CN", "en-US")
    )
    assert chinese.keys() == english.keys()
    assert {f"/config/{key}/{part}" for key in KEYS for part in ("description", "hint")} <= {
        *english
    }
    page = "".join(file.read_text("utf-8") for file in (ROOT / "pages/compass").iterdir())
    for key in re.findall(r'(?:\bt\(|data-text=|data-label=)"(\w+)"', page):
        name = f"/pages/compass/{key}"
        assert blanks(chinese[name]) == blanks(english[name]), key
    assert not re.search(r"https?:|innerHTML", page)


def test_english_says_indexed_not_filed():
    texts = [english for _, english in (*MESSAGES.values(), *ON_PAGE.values())]
    texts += [
        f"{command.title} {command.help}" for command in (*COMMANDS.values(), *SUBCOMMANDS.values())
    ]
    texts.append(read(".astrbot-plugin/i18n/en-US.json"))
    filing = r"\b(filed|filing|never file|files an?)\b"
    assert [text for text in texts if re.search(filing, text, re.IGNORECASE)] == []


def test_a_message_names_a_setting_as_the_console_does():
    for n, locale in enumerate(("zh-CN", "en-US")):
        config = json.loads(read(f".astrbot-plugin/i18n/{locale}.json"))["config"]
        assert {key: LABELS[key][n] for key in KEYS} == {
            k: config[k]["description"] for k in config
        }
    assert not re.search(rf"(?<!{{)\b({'|'.join(KEYS)})", str(MESSAGES), re.ASCII)


def test_the_settings_page_shows_the_real_defaults():
    shown = {key: item["default"] for key, item in json.loads(read("_conf_schema.json")).items()}
    assert shown == json.loads(json.dumps({key: getattr(DEFAULTS, key) for key in KEYS}))


def test_the_readme_gives_each_reader_the_steps_and_commands_without_a_link():
    """The console shows that file alone, and a link to another leads to an error page."""
    registered = re.findall(r'(\w+) = _slash_command\("\1"\)', read("main.py"))
    assert sorted(registered) == sorted(COMMANDS)
    chinese, english, _ = re.split("(?m)^## (?:In English|手册 Manual)$", read("README.md"))
    for half in (chinese, english):
        assert not re.search(r"\]\((?!https:|#)", half)
        assert "`data/plugins/`" in half
        assert set(re.findall(r"`/(\w+)", half)) == set(COMMANDS)


def test_every_setting_is_documented():
    assert set(re.findall(r"(?m)^\| `(\w+)`", read("docs/settings.md"))) == set(KEYS)


@pytest.mark.parametrize(
    ("page", "commands", "prefix"), [("commands", COMMANDS, "/"), ("script", SUBCOMMANDS, "")]
)
def test_every_option_is_documented(page, commands, prefix):
    text = read(f"docs/{page}.md").replace("\\|", "|")
    for name, command in commands.items():
        assert f"`{prefix}{name} {command.syntax.usage}".strip() + "`" in text


def test_every_limit_is_documented():
    for name, value in vars(limits).items():
        if name.isupper():
            assert re.search(rf"\| {value:,} .*`{name}`", read("docs/limits.md")), name


def test_every_column_is_documented(bot):
    bot.store.prepare()
    text = read("docs/storage.md")
    for table in re.findall(r"CREATE TABLE (\w+)", read("support/store/migrations.py")):
        for _, column, *_ in sql(bot.store.file, f"PRAGMA table_info({table})"):
            assert f"`{table}`" in text and f"`{column}`" in text, (table, column)


def test_links_in_the_docs_stay_inside_the_archive():
    shipped = {ROOT / name for name in project.shipped_files()}
    for page in (file for file in shipped if file.suffix == ".md"):
        for name, part in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
            target = (page.parent / name).resolve() if name else page
            assert target in shipped and (not part or part in anchors(target)), (page, name, part)
    for page in (ROOT / "docs").glob("*.md"):
        assert f"(docs/{page.name})" in read("README.md"), page.name


@pytest.mark.parametrize("name", [name for name in SOURCES if not name.startswith("skills/")])
def test_imports_run_one_way(name):
    assert [other for other in imported(name) if layer(other) < layer(name)] == []
    outside = []
    for node in nodes(name):
        if isinstance(node, ast.ImportFrom) and not node.level:
            outside.append(node.module)
        elif isinstance(node, ast.Import):
            outside += [alias.name for alias in node.names]
    allowed = sys.stdlib_module_names - {"logging", "socket", "http", "subprocess"}
    allowed |= {"astrbot"} if name in HOST_FACING else set()
    assert {module.partition(".")[0] for module in outside} <= allowed
    assert name == "frontends/host.py" or not any("astrbot.core" in module for module in outside)
    assert name == "db.py" or "sqlite3.connect" not in read(name)


def test_no_imports_run_in_a_circle():
    graph = {name: set(imported(name)) for name in SOURCES}
    assert "operations/intake/batch.py" in graph["operations/intake/recorder.py"]
    assert sorted(graphlib.TopologicalSorter(graph).static_order()) == SOURCES


def test_the_fingerprint_covers_all_that_derived_columns_and_the_index_follow_from():
    """If this fails, add the file to SOURCES in support/store/fingerprint.py."""
    # These only hold the tables, and the version itself.
    apart = {"support/errors.py", "support/store/schema.py", "support/store/fingerprint.py"}
    needed = ["support/store/derived.py", "support/store/index.py"]
    for name in needed:  # grows while it is read
        needed += set(imported(name)) - apart - set(needed)
    code = "".join(map(read, needed))
    data = (name for name in project.shipped_files() if re.fullmatch(r"support/.*(?<!\.py)", name))
    needed += [name for name in data if name.rpartition("/")[2] in code]
    assert sorted(needed) == sorted(f"support/{name}" for name in fingerprint.SOURCES)


def test_sql_and_connections_stay_in_the_store():
    def speaks_sql(name):
        texts = (node.value for node in nodes(name) if isinstance(node, ast.Constant))
        in_text = any(isinstance(text, str) and SQL.search(text) for text in texts)
        return in_text or re.search(r"\.(execute|selecting)\(|\bSelection\b", read(name))

    places = {name.rpartition("/")[0] or name for name in SOURCES if speaks_sql(name)}
    assert places == {"db.py", "support/store", "support/search"}


def test_the_store_lends_its_parts_only_as_defaults_for_old_callers():
    for name in SOURCES:
        for line in re.findall(r".*\bstore\.(?:disk|bans|clock)\b.*", read(name)):
            assert " or " in line, (name, line)


@pytest.mark.parametrize("command", [*COMMANDS.values(), *SUBCOMMANDS.values()])
def test_a_usage_shows_the_options_that_are_declared(command):
    shown = dict(re.findall(r"--(\w+)( [A-Z0-9])?", command.syntax.usage))
    assert {name for name in shown if shown[name]} == set(command.syntax.valued)
    assert {name for name in shown if not shown[name]} == set(command.syntax.flags)


@pytest.mark.parametrize("command", [*COMMANDS.values(), *SUBCOMMANDS.values()])
def test_no_option_shows_a_value_that_is_not_read_as_one(command):
    """Write ``[--top N]``: in ``[--top n]`` or ``[--top <n>]`` it would be a flag."""
    for flag in command.syntax.flags:
        assert re.search(rf"--{flag}([]>]| \||$)", command.syntax.usage), flag


def test_every_chat_command_has_a_title_for_the_console():
    assert [name for name, command in COMMANDS.items() if not command.title] == []


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_everyday_words_a_label_on_the_page_and_its_docs(kind):
    assert kind in " ".join(everyday.KINDS.values()).split()
    assert f'"kind_{kind}"' in read(".astrbot-plugin/i18n/en-US.json")
    assert re.search(rf"\b{kind}\b", read("docs/search.md"))


def test_the_archive_is_small_reproducible_and_complete(tmp_path):
    first = project.build_zip(tmp_path / "a")
    assert first.read_bytes() == project.build_zip(tmp_path / "b").read_bytes()
    assert first.stat().st_size < 1_000_000
    with zipfile.ZipFile(first) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        names = {name.removeprefix(f"{project.NAME}/") for name in archive.namelist()}
        logo = archive.read(f"{project.NAME}/logo.png")
    assert {"main.py", "LICENSE", "CHANGELOG.md", "pages/compass/index.html", "README.md"} <= names
    assert not {name.partition("/")[0] for name in names} & {"tests", "scripts", "pyproject.toml"}
    assert struct.unpack(">II", logo[16:24]) == (256, 256)


def test_the_readme_in_the_archive_has_the_guide_and_no_link_to_another_file(tmp_path):
    with zipfile.ZipFile(project.build_zip(tmp_path)) as archive:
        text = archive.read(f"{project.NAME}/README.md").decode()
        named = {f"{project.NAME}/{name}" for name in re.findall(r"\(`([\w/]+\.md)`\)", text)}
        assert named and named <= {*archive.namelist()}
    assert not re.search(r"!\[|\]\((?!https:|#)", text)
    titles = re.findall("^# (.+)", text, re.MULTILINE)
    assert titles == ["路径罗盘 Path Compass", "使用指南"]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        (None, None),
        ("https://github.com/owner/name", "https://github.com/owner/name"),
        (" https://github.com/owner/name.git/ ", "https://github.com/owner/name"),
        ("http://www.GitHub.com/owner/my.plugin", "https://github.com/owner/my.plugin"),
    ],
)
def test_the_archive_has_an_address_only_if_given_one(tmp_path, typed, written):
    assert make_zip(tmp_path, *(["--repo", typed] if typed else [])).returncode == 0
    [file] = (tmp_path / "dist").iterdir()
    with zipfile.ZipFile(file) as archive:
        metadata = yaml.safe_load(archive.read(f"{project.NAME}/metadata.yaml"))
    ours = yaml.safe_load(read("metadata.yaml"))
    assert metadata == ({**ours, "repo": written} if written else ours)


def test_an_address_given_replaces_the_one_that_a_publisher_filled_in(tmp_path, monkeypatch):
    monkeypatch.setattr(project, "ROOT", project.copy_plugin(tmp_path / "copy"))
    with (project.ROOT / "metadata.yaml").open("a") as metadata:
        metadata.write("repo: https://github.com/old/name")
    with zipfile.ZipFile(project.build_zip(tmp_path, "https://github.com/new/name")) as archive:
        text = archive.read(f"{project.NAME}/metadata.yaml").decode()
    assert re.findall("^repo: (.*)", text, re.MULTILINE) == ["https://github.com/new/name"]


@pytest.mark.parametrize(
    "typed",
    [
        "owner/name",
        "git@github.com:a/b",
        "https://gitee.com/owner/name",
        "https://github.com.example.org/owner/name",
        "https://github.com/owner/..",
        "https://github.com/a/b\nname: x",
    ],
)
def test_an_address_that_is_not_a_github_repository_is_refused(tmp_path, typed):
    done = make_zip(tmp_path, "--repo", typed)
    assert done.returncode == 2 and b"https://github.com/OWNER/NAME" in done.stderr
    assert not (tmp_path / "dist").exists()


def make_zip(folder, *options):
    """In a copy, since it writes to dist/."""
    shutil.copytree(ROOT / "scripts", project.copy_plugin(folder) / "scripts")
    command = [sys.executable, folder / "scripts/dev.py", "zip", *options]
    return subprocess.run(command, capture_output=True, check=False)


def test_the_metadata():
    metadata = yaml.safe_load(read("metadata.yaml"))
    tags = metadata.pop("tags")
    assert all(isinstance(value, str) for value in (*metadata.values(), *tags))
    assert any(map(CHINESE.search, tags)) and any(map(str.isascii, tags))
    assert metadata["name"] == project.NAME
    assert metadata["category"] == "productivity"
    assert metadata.get("repo", "https://github.com/").startswith("https://github.com/")
    assert re.findall(r"(?m)^## (\d.+)", read("CHANGELOG.md"))[0] == metadata["version"]


def test_the_pages_own_wording_names_no_command_and_needs_no_more_values():
    for key, texts in ON_PAGE.items():
        assert blanks(texts[0]) == blanks(texts[1]) <= blanks(MESSAGES[key][1]), key
        assert not re.search(r"--\w|/path", str(texts)), key
