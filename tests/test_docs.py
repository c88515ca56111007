"""The docs name every setting, option, limit and column, and their links hold."""

import re
import subprocess
import sys
import zipfile

import pytest

import project
from astrpathcompass.frontends.chat.dispatch import COMMANDS
from astrpathcompass.frontends.script.cli import SUBCOMMANDS
from astrpathcompass.search.vocabulary import everyday_words
from astrpathcompass.support import limits
from astrpathcompass.support.file_types import KINDS
from astrpathcompass.support.settings import KEYS
from helpers import sql
from project import ROOT
from sources import read

pytestmark = pytest.mark.portable


def anchors(page):
    headings = re.findall("^#+ (.+)", page.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_the_readme_gives_each_reader_the_steps_and_commands_without_a_link():
    """The console shows that file alone, and a link to another leads to an error page."""
    registered = re.findall(r'(\w+) = _slash_command\("\1"\)', read("main.py"))
    assert sorted(registered) == sorted(COMMANDS)
    chinese, english, _ = re.split("(?m)^## (?:In English|手册 Manual)$", read("README.md"))
    for half in (chinese, english):
        assert not re.search(r"\]\((?!https:|#|docs/chat[\w-]*\.png)", half)
        assert "`data/plugins/`" in half
        assert set(re.findall(r"`/([a-z]+)", half)) == {*COMMANDS, "sid"}  # that is AstrBot's


def test_every_setting_is_documented():
    assert set(re.findall(r"(?m)^\| `(\w+)`", read("docs/settings.md"))) == set(KEYS)


@pytest.mark.parametrize(("commands", "prefix"), [(COMMANDS, "/"), (SUBCOMMANDS, "")])
def test_every_option_is_documented(commands, prefix):
    text = read("docs/find-and-get.md").replace("\\|", "|")
    for name, command in commands.items():
        assert f"`{prefix}{name} {command.syntax.usage}".strip() + "`" in text


def test_every_limit_is_documented():
    for name, value in vars(limits).items():
        if name.isupper():
            assert re.search(rf"\| {value:,} .*`{name}`", read("docs/settings.md")), name


def test_every_column_is_documented(bot):
    bot.store.prepare()
    text = read("docs/formats.md")
    for table in re.findall(r"CREATE TABLE (\w+)", read("store/migrations.py")):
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


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_has_everyday_words_a_label_on_the_page_and_its_docs(kind):
    assert kind in " ".join(everyday_words.KINDS.values()).split()
    assert f'"kind_{kind}"' in read(".astrbot-plugin/i18n/en-US.json")
    assert re.search(rf"\b{kind}\b", read("docs/find-and-get.md"))


def test_the_example_of_the_api_prints_what_it_says(tmp_path):
    project.copy_plugin(tmp_path / "data/plugins" / project.NAME)
    [code] = re.findall(r"(?s)```python\n(.*?)```", read("docs/api.md"))
    (tmp_path / "example.py").write_text(code, "utf-8")
    printed = subprocess.check_output([sys.executable, "example.py"], cwd=tmp_path, text=True)
    assert printed == code.rpartition("# ")[2]


def test_unicodes_notice_ships_where_its_data_says():
    assert "NOTICE" in project.shipped_files()
    assert "notice is in NOTICE" in read("support/language/hanzi.txt")
    assert "Permission is hereby granted" in read("NOTICE")


def test_the_readme_in_the_archive_has_the_guide_and_no_link_to_another_file(tmp_path):
    with zipfile.ZipFile(project.build_zip(tmp_path)) as archive:
        text = archive.read(f"{project.NAME}/README.md").decode()
        named = {f"{project.NAME}/{name}" for name in re.findall(r"\(`([\w/]+\.md)`\)", text)}
        assert named and named <= {*archive.namelist()}
    assert not re.search(r"!\[|\]\((?!https:|#)", text)
    titles = re.findall("^# (.+)", text, re.MULTILINE)
    assert titles == ["路径罗盘 Path Compass", "使用指南"]
