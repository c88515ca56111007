"""What has to agree across files: texts, settings, commands and the archive."""

import ast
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
from astrpathcompass.frontends.chat.dispatch import COMMANDS
from astrpathcompass.frontends.script.cli import SUBCOMMANDS
from astrpathcompass.frontends.text.messages import LABELS, MESSAGES
from astrpathcompass.frontends.text.page_messages import ON_PAGE
from astrpathcompass.support.settings import DEFAULTS, KEYS
from project import ROOT
from sources import SOURCES, nodes, read

pytestmark = pytest.mark.portable


CHINESE = re.compile("[\u4e00-\u9fff]")


def blanks(text):
    names = (name.partition(".")[0] for _, name, _, _ in string.Formatter().parse(text) if name)
    return set(names) - {"s", *KEYS}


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


def test_the_archive_is_small_reproducible_and_complete(tmp_path):
    first = project.build_zip(tmp_path / "a")
    assert first.read_bytes() == project.build_zip(tmp_path / "b").read_bytes()
    assert first.stat().st_size < 1_200_000
    with zipfile.ZipFile(first) as archive:
        assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
        names = {name.removeprefix(f"{project.NAME}/") for name in archive.namelist()}
        logo = archive.read(f"{project.NAME}/logo.png")
    assert {"main.py", "LICENSE", "CHANGELOG.md", "pages/compass/index.html", "README.md"} <= names
    assert not {name.partition("/")[0] for name in names} & {"tests", "scripts", "pyproject.toml"}
    assert struct.unpack(">II", logo[16:24]) == (256, 256)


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
