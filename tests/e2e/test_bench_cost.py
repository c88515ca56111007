import json
import os
import subprocess
import sys

import pytest

import project
from bench import home
from helpers import SEND, SHELL
from model import LOOPBACK, Model, calling

pytestmark = pytest.mark.portable


@pytest.fixture
def sample(tmp_path):
    files = ["profit.xlsx | 9000 | 3 | 2 | 1 | written", "IMG_{08..11}.jpg | 5 | 9 | - | 0 | -"]
    (tmp_path / "home.txt").write_text("\n".join(files), "utf-8")
    (tmp_path / "requests.txt").write_text("利润表 | profit.xlsx\n照片 | IMG_09.jpg\n", "utf-8")
    return tmp_path


def bench(sample, *options, typed=""):
    env = {"PYTHONPATH": str(project.ROOT / "scripts"), "OPENAI_API_KEY": "k3y"}
    return subprocess.run(
        [sys.executable, "-m", "bench", "cost", "--sample", sample, *options],
        input=typed,
        env={**os.environ, **env, "no_proxy": LOOPBACK},
        capture_output=True,
        encoding="utf-8",
        check=False,
    )


def figures(done):
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1].strip("| ").split(" | ")


@pytest.mark.stress
def test_a_model_at_an_address_plays_without_the_plugin(sample):
    command = {"command": "find ~ -not -path '*/.*'; echo 密钥=$OPENAI_API_KEY."}
    with Model() as model:
        model.queue += [calling([(SHELL, command)]), {"content": "~/profit.xlsx"}]
        model.queue += [{"content": "IMG_08.jpg, or else IMG_09.jpg"}]
        done = bench(sample, "--url", f"{model.url}/v1", "--model", "any", "--arms", "none")
        model.shutdown()
    first, second, third = model.requests
    result = second["messages"][-1]["content"]
    assert "IMG_11.jpg" in result and "密钥=." in result
    assert first["messages"][0]["content"].endswith("are under ~.")
    assert "pathsearch" not in repr(first) and "profit" not in repr(third)
    characters = len(json.dumps(command, ensure_ascii=False)) + len(result)
    assert figures(done)[:4] == ["none", "1 of 2", "0.50", f"{characters / 2:,.0f}"]


@pytest.mark.stress
def test_someone_at_a_terminal_plays_with_the_tool(sample):
    turns = [
        'pathsearch {"query": broken',
        'pathsearch {"query": "利润表 + income"}',
        f'{SEND} {{"messages": [{{"type": "file", "path": "~/profit.xlsx"}}]}}',
        "I cannot find it.",
    ]
    done = bench(sample, "--terminal", "--arms", "tool", typed="\n".join(turns))
    assert "not JSON" in done.stdout and "profit.xlsx | 8.8 KB" in done.stdout
    assert figures(done)[:3] == ["tool", "1 of 2", "0.50"]


def test_a_sample_may_name_no_file_outside_its_home(sample):
    (sample / "home.txt").write_text("# a comment\na/../../b | 0 | 1 | - | 0 | -")
    done = bench(sample)
    assert done.returncode == 1 and "Line 2 of" in done.stderr


def test_each_request_of_our_sample_is_for_a_file_that_the_agent_has_used():
    folder = project.ROOT / "scripts/bench/sample"
    files, wanted = home.read_files(folder), set(home.read_requests(folder).values())
    assert (len(files), len(wanted)) == (1_800, 12)
    assert wanted < {file.path for file in files if file.used is not None}
