"""A sandbox's files, through a running AstrBot and the real SDK. Only the server is a mock."""

import base64
import os

import pytest
from bay import TOKEN, Bay

from astrpathcompass.support import limits
from helpers import SEND, SHELL, WRITE

DOWNLOAD, GROUP = "astrbot_download_file", 3801


@pytest.fixture(scope="module")
def served(booted, tmp_path_factory):
    saved = booted.api("GET", "/api/v1/config-profiles/default")["config"]["provider_settings"]
    with Bay(tmp_path_factory.mktemp("bay")) as bay:
        # Without an endpoint and a token the host would look for Docker.
        sandbox = {"shipyard_neo_endpoint": bay.url, "shipyard_neo_access_token": TOKEN}
        sandbox |= {"booter": "shipyard_neo", "shipyard_neo_profile": "python-default"}
        booted.configure(
            {"provider_settings": {"computer_use_runtime": "sandbox", "sandbox": sandbox}}
        )
        try:
            yield bay
        finally:
            # The host drops a dead sandbox only on its way to the next, which this booter stops.
            bay.expired.update(bay.booted)
            booted.configure({"provider_settings": {"sandbox": {"booter": "none"}}})
            for group in (None, GROUP):
                booted.agent([(SHELL, {"command": "true"})], group=group)
            booted.configure({"provider_settings": saved})


@pytest.fixture
def bay(served, host):
    """Each chat's next call boots a new sandbox."""
    served.expired.update(served.booted)
    served.downloads.clear()
    served.forgives_prefix = False
    host.files.clear()
    yield served
    host.refuses = None
    host.files.clear()
    for copy in temp(host):
        if copy.startswith("sandbox_"):
            (host.root / "data/temp" / copy).unlink()


def temp(host):
    return set(os.listdir(host.root / "data/temp"))


def write(path, content="x"):
    return WRITE, {"path": path, "content": content}


def download(path, **more):
    return DOWNLOAD, {"remote_path": path, **more}


def send(path):
    return SEND, {"messages": [{"type": "file", "path": path}]}


def get(host, words, group=None):
    """The reply and what arrived. The client takes no path, so the bytes are in the message."""
    host.files.clear()
    host.refuses = "file:"
    reply = host.say(f"/pathget {words}", group=group)
    host.refuses = None
    sent = ((it["name"], it["file"].removeprefix("base64://")) for it in host.files)
    return reply, [(name, base64.b64decode(content).decode()) for name, content in sent]


def test_the_journal_has_the_sends_that_happened(host, bay):
    names = ["given.csv", "kept.csv", "refused.csv", "near.csv", "far.csv", "missed.csv"]
    calls = [download("given.csv"), download("kept.csv", also_send_to_user=False)]
    calls += [send("out/near.csv"), send("/workspace/missed.csv"), download("absent.csv")]
    writes = [write(f"out/{name}" if name == "near.csv" else name) for name in names]
    host.agent([*writes, *calls], parallel=True)
    bay.forgives_prefix = True
    host.agent([send("/workspace/far.csv")])
    host.refuses = ""
    assert "sending to user failed" in host.agent([download("refused.csv")])[0]
    assert [it["name"] for it in host.files] == ["given.csv", "near.csv", "far.csv"]
    log = host.say("/pathlog 今天发出了什么")
    assert [name for name in names if name in log] == ["given.csv", "near.csv", "far.csv"]
    assert "absent" not in log and "sandbox_" not in log and "未确认" not in log

    bay.expired.update(bay.booted)
    for name in names[:-1]:  # each way out of the sandbox has left a copy
        reply, sent = get(host, name)
        assert sent == [(name, "x")] and "副本" in reply, reply


def test_from_the_sandbox_while_it_lives_and_then_from_the_copy(host, bay):
    calls = [write("out/利润 表.csv", "first"), write("draft.md"), write("film.mp4")]
    host.agent([*calls, download("out/利润 表.csv", also_send_to_user=False)], parallel=True)
    box, boots, before = bay.booted[-1], len(bay.booted), temp(host)
    (box / "out/利润 表.csv").write_text("second")
    reply, sent = get(host, "利润表")
    assert sent == [("利润 表.csv", "second")] and "已发送" in reply and "副本" not in reply
    assert "利润 表.csv" in host.say("/pathlog 今天发出了什么")

    os.truncate(box / "film.mp4", limits.SEND_BYTES + 1)
    reply, sent = get(host, "film.mp4")
    assert "100 MB 的上限" in reply and not sent and "film.mp4" not in bay.downloads

    (box / "out/利润 表.csv").unlink()
    assert get(host, "利润表")[1] == [("利润 表.csv", "first")]
    bay.expired.add(box)
    reply, sent = get(host, "利润表")
    assert sent == [("利润 表.csv", "first")] and "副本" in reply and "sandbox_" not in reply
    reply, sent = get(host, "draft.md")
    assert "现在取不到，AstrBot 也没有留下副本" in reply and not sent
    assert len(bay.booted) == boots and temp(host) == before


def test_each_chat_has_its_own_sandbox_and_its_own_copies(host, bay):
    host.agent([write("plan.md", "private"), download("plan.md"), write("pay.csv", "pay")])
    [private_copy] = (name for name in temp(host) if name.endswith("_plan.md"))
    host.agent([write("plan.md", "group's")], group=GROUP)
    boots = len(bay.booted)

    reply, sent = get(host, "plan.md", GROUP)
    assert "1. plan.md" in reply and "2. " not in reply and not sent
    assert get(host, "1", GROUP)[1] == [("plan.md", "group's")]

    reply, sent = get(host, "pay.csv", GROUP)
    assert "1. pay.csv" not in reply and not sent
    reply, sent = get(host, "pay.csv --all", GROUP)
    assert "不是本群的文件" in reply and not sent
    reply, sent = get(host, "1", GROUP)
    assert "/pathget 1 --all" in reply and not sent
    assert get(host, "1 --all", GROUP)[1] == [("pay.csv", "pay")]

    def groups_plan_after_expiry():
        bay.expired.update(bay.booted)
        get(host, "plan.md", GROUP)
        return get(host, "1", GROUP)

    reply, sent = groups_plan_after_expiry()
    assert "没有留下副本" in reply and not sent and len(bay.booted) == boots

    before = temp(host)
    host.agent([write("plan.md", "GROUP'S"), download("plan.md")], group=GROUP)  # of the same size
    assert groups_plan_after_expiry()[1] == [("plan.md", "GROUP'S")]
    [own_copy] = temp(host) - before
    (host.root / "data/temp" / own_copy).unlink()
    reply, sent = groups_plan_after_expiry()
    assert "没有留下副本" in reply and not sent and private_copy in temp(host)
