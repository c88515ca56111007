"""What programs written for releases 1.0.0 and 1.1.0 rely on."""

import importlib
import subprocess
import sys

import pytest

import released_names
from astrpathcompass.capture import Call, Extractor, Verdict
from astrpathcompass.db import PathStore, score
from astrpathcompass.frontends import arguments, chat
from astrpathcompass.support.records import OPERATOR, Hit, Place, Query, Record, Stat
from astrpathcompass.support.search.candidates import Candidates
from astrpathcompass.support.settings import Settings
from astrpathcompass.support.store import ranking
from astrpathcompass.sweeper import AliveSweeper
from helpers import READ, SCRIPT, Log, native
from project import ROOT


@pytest.mark.parametrize(("release", "module"), released_names.modules(host_facing=False))
def test_released_names_import_from_their_old_paths_and_take_their_old_calls(release, module):
    released_names.assert_they_hold(release, module)


@pytest.mark.parametrize("old", ["frontends.voice", "operations.typed", "support.query"])
def test_an_old_path_may_be_a_programs_first_import(old):
    program = f"import project; project.load(); import astrpathcompass.{old}"
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT / "scripts", check=False)
    assert done.returncode == 0


def test_a_name_that_was_never_released_is_missing():
    assert not hasattr(chat, "health")
    with pytest.raises(ModuleNotFoundError):
        importlib.import_module("astrpathcompass.frontends.nothing")


def test_a_star_import_brings_the_dropped_names():
    names = {}
    exec("from astrpathcompass.frontends.chat import *", names)
    assert {"answer", "COMMANDS", "MARKDOWN_PLATFORMS"} <= set(names)


def test_dropped_methods_work_on_todays_objects(bot):
    old, new = bot.file("old.md"), bot.file("new.md")
    bot.say(f"/pathnote {old} the plan")
    bot.compass.sheet.follow([(Place(old), Place(new))], lambda path: False)
    assert bot.compass.sheet.read().notes == {Place(new): "the plan"}
    extractor = Extractor(bot.store, Settings(), None)
    assert extractor.is_ignored(Place("/x/.git/HEAD"), "")
    assert not extractor.is_ignored(Place(old), "")
    assert "telegram" in chat.MARKDOWN_PLATFORMS and "wecom" not in chat.MARKDOWN_PLATFORMS
    search = importlib.import_module("astrpathcompass.support.query").Search
    with bot.store.selecting(OPERATOR) as rows:
        [(rank, record)] = search(Candidates(rows.db, OPERATOR, Query(), []), ["old"], 1).best()
    assert (record.path, rank.level) == (old, (0, 0, ranking.EXACT_NAME))


def test_a_writer_has_the_methods_that_went_to_its_parts(bot):
    old, new = Place(native("/x/old.md")), Place(native("/x/new.md"))
    with bot.store.writing() as writer:
        assert writer.merge(Record(old.path, hit_count=3))
        writer.move(old, new, refused=lambda path: False)
        writer.pin({new: "the plan"})
        writer.settle(writer.find(new), Stat(exists=False))
        row = writer.record(new)
        assert (writer.find(old), row.hit_count, row.note, row.alive) == (None, 3, "the plan", 0)
        writer.delete([row])
    assert bot.rows() == {}


def test_the_script_starts_without_what_only_old_callers_need(bot):
    bot.read(bot.file("a.md"))
    command = [sys.executable, "-X", "importtime", SCRIPT, "--data-dir", bot.data, "search", "a.md"]
    loaded = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr
    assert "support.store.schema" in loaded
    assert "support.schema" not in loaded and "released" not in loaded


def test_a_syntax_that_declares_no_options_has_those_of_its_usage():
    syntax = arguments.Syntax("[--role ROLE] [--all]")
    found = arguments.parse(arguments.split("--role log --all"), syntax)
    assert found.options == {"role": ["log"], "all": [""]}


def test_the_documented_api(bot):
    path = bot.file("report.md")
    store = PathStore(bot.root / "own/pathcompass.db")
    extractor = Extractor(store, Settings(), str(bot.root))
    [[found]] = extractor.candidates([extractor.read(Call.of(READ, {"path": path}, 1_000))])
    assert (found.verdict, found.score) == (Verdict.FILED, score(path, "exact", str(bot.root)))
    with store.writing() as writer:
        writer.hit(Hit(found.place, 1_000, found.stat))
    assert [row.path for row in store.search(OPERATOR, Query(("report",))).records] == [path]
    assert AliveSweeper(store, Log()).sweep().checked == 1
    assert store.export_jsonl(bot.root / "all.jsonl") == store.clean_by_prefix(str(bot.home)) == 1
