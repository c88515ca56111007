"""What programs written for release 1.0.0 rely on."""

import importlib
import inspect
import json
import subprocess
import sys
from pathlib import Path

import pytest

from astrpathcompass.capture import Call, Extractor, Verdict
from astrpathcompass.db import PathStore, score
from astrpathcompass.frontends import arguments
from astrpathcompass.support.records import OPERATOR, Hit, Query
from astrpathcompass.support.settings import Settings
from astrpathcompass.sweeper import AliveSweeper
from helpers import READ, SCRIPT, Log

# The public names of that release's host-free modules, with their parameters.
RELEASED = json.loads((Path(__file__).parent / "fixtures/names-1.0.0.json").read_text("utf-8"))


@pytest.mark.parametrize("module", RELEASED)
def test_released_names_import_from_their_old_paths_and_take_their_old_calls(module):
    old = importlib.import_module(f"astrpathcompass.{module}")
    assert old is sys.modules[old.__name__]
    for name, parameters in RELEASED[module].items():
        value = old
        for part in name.split("."):
            value = getattr(value, part)
        if parameters is not None:
            signature = inspect.signature(value)
            names = parameters.split()
            assert [name for name in signature.parameters if name in names] == names, name
            added = [p for p in signature.parameters.values() if p.name not in names]
            assert all(p.default is not p.empty for p in added), name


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
