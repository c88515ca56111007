"""The real MCP filesystem server. MCP_FILESYSTEM_SERVER names its dist/index.js."""

import os
import shutil

import pytest

from helpers import paths_in, unavailable

SERVER = os.environ.get("MCP_FILESYSTEM_SERVER")


@pytest.fixture(scope="module", autouse=True)
def installed():
    if not SERVER or not shutil.which("node"):
        unavailable("needs node, and MCP_FILESYSTEM_SERVER")


@pytest.fixture
def serve(host):
    def serve(*folders):
        config = {"command": "node", "args": [SERVER, *map(str, folders)]}
        host.api("POST", "/api/v1/mcp/servers", json={"name": "files", "active": True, **config})

    yield serve
    host.api("DELETE", "/api/v1/mcp/servers/files")


@pytest.mark.slow
def test_relative_paths_start_at_the_servers_first_folder(host, file, serve):
    read = file("first/read.txt")
    file("first/old.txt")
    file("second/read.txt")
    first, second = file.folder / "first", file.folder / "second"
    serve(first, second)
    results = host.agent(
        [
            ("read_text_file", {"path": "read.txt"}),
            ("write_file", {"path": "written.txt", "content": "x"}),
            ("read_text_file", {"path": "old.txt"}),
            ("move_file", {"source": "old.txt", "destination": "new.txt"}),
        ]
    )
    assert (first / "new.txt").exists(), results
    expected = {read, str(first / "written.txt"), str(first / "new.txt")}
    assert set(paths_in(host.say("/pathsearch txt"))) == expected
