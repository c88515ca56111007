"""Outputs and received files, through the host's real tools and messages."""

import base64
import json
import os
import sys
from importlib import metadata

import pytest

import project
from helpers import SHELL, paths_in

pytestmark = pytest.mark.slow


def test_what_real_commands_make(host, file):
    folder = os.path.dirname(file("a.txt"))
    url = host.offer_download(b"a report")
    code = f"import os; print(p := os.path.join({folder!r}, 'chart' + '.png')); open(p, 'w')"
    host.agent(
        [
            (SHELL, {"command": f"cd {folder} && tar czf b-$(date +%Y).tgz a.txt && ls"}),
            (SHELL, {"command": f"mkdir -p dl && cd dl && curl -sS --noproxy '*' -O {url}"}),
            ("astrbot_execute_python", {"code": code}),
        ]
    )
    names = {os.path.basename(path)[:2] for path in paths_in(host.say("/pathsearch --written"))}
    assert names == {"b-", "dl", url.rpartition("/")[2][:2], "ch"}
    assert "[写入]" in host.say("/pathlog 今天 --written")


def test_a_command_that_is_polled(host, file):
    folder = os.path.dirname(file("a.txt"))
    wait = "import os, time\nwhile not os.path.exists('../go'): time.sleep(0.05)\n"
    script = file("slow.py", f"{wait}open('film' + '.mp4', 'w')")
    os.mkdir(f"{folder}/out")
    command = f"cd {folder}/out && {sys.executable} {script}"
    [started] = host.agent([(SHELL, {"command": command, "yield_time_ms": 200})])
    file("go")
    poll = {"action": "poll", "session_id": json.loads(started)["session_id"]}
    host.agent([("astrbot_shell_session", poll)])
    assert paths_in(host.say("/pathsearch mp4")) == [f"{folder}/out/film.mp4"]


def test_a_file_that_is_sent(host):
    def send(name, who):
        data = {"url": host.offer_download(b"x"), "file_name": name, "file": name}
        host.say("/看看这个", who, 42, attach=[{"type": "file", "data": data}])

    send("报名 表.xlsx", "member")
    send("工资.xlsx", "admin")
    [path] = paths_in(reply := host.say("/pathsearch xlsx", "member", 42))
    assert os.path.isfile(path) and "报名" in reply
    assert paths_in(host.say('/pathsearch "报名 表.xlsx"', "member", 42)) == [path]
    assert len(paths_in(host.say("/pathsearch xlsx", group=42))) == 2
    assert "[收到]" in host.say("/pathlog", "member", 42)
    assert len(list((host.root / "data/temp").glob("*报名*"))) == 1


@pytest.mark.skipif(
    metadata.version("astrbot").startswith("4.27."), reason="it deletes a picture after the reply"
)
def test_pictures_count_only_from_admins(host):
    logo = base64.b64encode((project.ROOT / "logo.png").read_bytes()).decode()
    picture = [{"type": "image", "data": {"file": f"base64://{logo}"}}]
    host.say("/这是什么", "member", 42, attach=picture)
    assert paths_in(host.say("/pathsearch")) == []
    host.say("/这是什么", "admin", 42, attach=picture)
    [path] = paths_in(host.say("/pathsearch"))
    assert os.path.isfile(path)
