"""The direction of imports, and what each layer may touch."""

import ast
import graphlib
import re
import sys
from collections import Counter

import pytest

import project
from astrpathcompass.store import search_index
from sources import SOURCES, nodes, read

pytestmark = pytest.mark.portable

# Each layer, and those right below it. A module may import from its own layer and all below.
BELOW = {
    "main": ["frontends"],
    "frontends": ["operations"],
    "operations": ["capture", "sweeper"],
    "capture": ["db", "readers"],
    "sweeper": ["db"],
    "db": ["search"],
    "search": ["store"],
    "store": ["formats"],
    "formats": ["support"],
    "readers": ["support"],
    "support": [],
}
MOST_MODULES = 15
SQL = re.compile(r"\b(SELECT|INSERT|UPDATE|DELETE|PRAGMA|CREATE|WHERE|VACUUM|(ORDER|GROUP) BY)\b")
HOST_FACING = re.compile(
    r"main|frontends/(host/\w+|tool|chat/file_sender|page/(route_table|file_transfer|row_files))"
)


def imported(name):
    """The plugin's files that ``name`` imports, also lazily or for types alone."""
    folders = name.split("/")
    for node in nodes(name):
        if isinstance(node, ast.ImportFrom) and node.level:
            module = [*folders[: -node.level], *filter(None, (node.module or "").split("."))]
            options = [module, *([*module, alias.name] for alias in node.names)]
            files = {"/".join(parts) + ".py" for parts in options} & {*SOURCES}
            yield from files or ["/".join([*module, "__init__.py"])]


def layer(name):
    return name.partition("/")[0].removesuffix(".py")


def reach(top):
    return {top}.union(*map(reach, BELOW[top]))


@pytest.mark.parametrize("name", [name for name in SOURCES if not name.startswith("skills/")])
def test_imports_run_one_way(name):
    assert [other for other in imported(name) if layer(other) not in reach(layer(name))] == []
    outside = []
    for node in nodes(name):
        if isinstance(node, ast.ImportFrom) and not node.level:
            outside.append(node.module)
        elif isinstance(node, ast.Import):
            outside += [alias.name for alias in node.names]
    allowed = sys.stdlib_module_names - {"logging", "socket", "http", "subprocess"}
    allowed |= {"astrbot"} if HOST_FACING.fullmatch(name.removesuffix(".py")) else set()
    assert {module.partition(".")[0] for module in outside} <= allowed
    uses_core = any("astrbot.core" in module for module in outside)
    assert uses_core == (name == "frontends/host/astrbot_api.py")
    assert name == "db.py" or "sqlite3.connect" not in read(name)


def test_no_folder_has_too_many_modules():
    folders = Counter(name.rpartition("/")[0] for name in SOURCES if "__init__" not in name)
    assert max(folders.values()) <= MOST_MODULES, folders


def test_no_imports_run_in_a_circle():
    graph = {name: set(imported(name)) for name in SOURCES}
    assert "operations/intake/batch.py" in graph["operations/intake/call_queue.py"]
    assert sorted(graphlib.TopologicalSorter(graph).static_order()) == SOURCES


def test_the_fingerprint_covers_all_that_derived_columns_and_the_index_follow_from():
    """If this fails, add the file to SOURCES in store/search_index.py."""
    # These only hold the tables and the errors.
    apart = {"support/errors.py", "store/metadata.py", "store/bulk.py"}
    needed = ["store/derived_columns.py", "store/search_index.py"]
    for name in needed:  # grows while it is read
        needed += set(imported(name)) - apart - set(needed)
    code = "".join(map(read, needed))
    data = (name for name in project.shipped_files() if re.fullmatch(r"support/.*(?<!\.py)", name))
    needed += [name for name in data if name.rpartition("/")[2] in code]
    assert sorted(needed) == sorted(search_index.SOURCES)


def test_sql_and_connections_stay_in_the_store():
    def speaks_sql(name):
        texts = (node.value for node in nodes(name) if isinstance(node, ast.Constant))
        in_text = any(isinstance(text, str) and SQL.search(text) for text in texts)
        return in_text or re.search(r"\.(execute|selecting)\(|\bSelection\b", read(name))

    places = {layer(name) for name in SOURCES if speaks_sql(name)}
    assert places == {"db", "store", "search"}
