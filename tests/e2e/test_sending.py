"""/pathget through a running AstrBot: to a OneBot client, and in WebChat."""

import base64
import os
import random
from importlib import metadata
from pathlib import Path
from urllib.parse import unquote, urlsplit

import httpx
import pytest

import demo
from astrpathcompass.support import limits
from helpers import READ, SEND, WRITE


def read(*paths):
    return [(READ, {"path": path}) for path in paths]


def content(sent):
    if sent["file"].startswith("base64://"):
        return base64.b64decode(sent["file"].removeprefix("base64://"))
    return Path(unquote(urlsplit(sent["file"]).path)).read_bytes()


@pytest.fixture(autouse=True)
def no_files_yet(host):
    host.files.clear()
    host.pictures.clear()
    yield
    host.refuses, host.refusal = None, "ENOENT"


def test_a_file_in_one_step_and_without_the_model(host, file):
    path, photo = file("shop/profit_analysis.xlsx"), random.Random(1).randbytes(4_500_000)
    host.agent(read(path, file("IMG_0001.jpg"), file("IMG_0002.jpg")))
    (file.folder / "IMG_0001.jpg").write_bytes(photo)
    asked = len(host.llm_requests)
    attached, line = host.say("/pathget 上次那个利润表").splitlines()
    assert attached == "[file profit_analysis.xlsx]" and "已发送 profit_analysis.xlsx" in line
    assert host.files == [{"name": "profit_analysis.xlsx", "file": Path(path).as_uri()}]
    assert "2. IMG_0001.jpg · 今天" in (reply := host.say("/pathget 照片")) and "4.3 MB" in reply
    assert "已发送 IMG_0001.jpg" in host.say("2") and content(host.pictures[0]) == photo
    assert "[file IMG_0001.jpg]" in host.say("原图") and content(host.files[1]) == photo
    assert host.say("/pathlog 今天发出了什么").count("[发出") == 2
    assert len(host.llm_requests) == asked


def test_a_received_file_goes_back_under_its_senders_name(host):
    data = {"url": host.offer_download(b"rent"), "file_name": "租房 合同.docx", "file": "x"}
    host.say("/看看这个", "member", 42, attach=[{"type": "file", "data": data}])
    host.agent([(WRITE, {"path": "摘要.md", "content": "x"})], group=42)
    assert "权限" in host.say("/pathget 合同", "member", 42) and not host.files
    assert "已发送 租房 合同.docx（收到的文件，4 B）" in host.say("/pathget 租房合同", group=42)
    assert host.files[0]["name"] == "租房 合同.docx" and content(host.files[0]) == b"rent"
    log = host.say("/pathlog", group=42)
    assert "4 B · 收到的文件" in log and "1 B · 工作区" in log and "/data/" not in log
    assert "没有找到" in host.say("/pathget 合同", group=43)


def test_a_client_in_another_container_needs_no_setting(host, file):
    host.agent(read(file("报告 1.md", "text"), film := file("film.mp4")))
    host.refuses = "file:"
    assert "已发送 报告 1.md" in host.say("/pathget 报告 1.md")
    assert [(sent["name"], content(sent)) for sent in host.files] == [("报告 1.md", b"text")]
    os.truncate(film, limits.INLINE_BYTES + 1)
    [line] = host.say("/pathget film").splitlines()
    assert "发送失败" in line and "callback_api_base" in line and "ENOENT" not in line
    assert host.say("/pathlog").count("发出") == 1
    try:
        host.configure({"callback_api_base": host.url})
        assert "已发送" in host.say("/pathget 报告 1.md")
        fetched = httpx.get(host.files[1]["file"], trust_env=False, follow_redirects=True)
        assert fetched.text == "text"
        host.refuses = "http"  # an address that the client cannot reach
        assert "已发送" in host.say("/pathget 报告 1.md") and content(host.files[2]) == b"text"
        assert "callback_api_base" not in host.say("/pathget film")
    finally:
        host.configure({"callback_api_base": ""})
    host.refuses, host.refusal = "file:", "Timeout: NTEvent serviceAndMethod:sendMsg"
    assert "仍可能送达" in host.say("/pathget 报告 1.md") and len(host.files) == 3


def test_a_noted_file_outlasts_the_temp_folder_and_is_sent_under_any_runtime(host):
    data = {"url": host.offer_download(b"rent"), "file_name": "收据.pdf", "file": "x"}
    host.say("存一下", attach=[{"type": "file", "data": data}])
    assert "不会再被 AstrBot 清理" in host.say("/pathnote 收据.pdf 押金")
    assert not list((host.root / "data/temp").glob("*收据*"))
    try:
        host.configure({"provider_settings": {"computer_use_runtime": "none"}})
        assert "已发送 收据.pdf" in host.say("/pathget 押金") and content(host.files[0]) == b"rent"
    finally:
        host.configure({"provider_settings": {"computer_use_runtime": "local"}})


def scope(name):
    policy = {"filesystem_scope": name, "allow_execution": name == "host"}
    policy["allow_network"] = policy["allow_execution"]
    return {"computer_use_local_permissions": {"admin": policy}}


@pytest.mark.parametrize(
    ("settings", "restored"),
    [
        ({"computer_use_runtime": "local"}, {}),
        ({"computer_use_runtime": "none"}, {"computer_use_runtime": "local"}),
        ({"computer_use_runtime": "sandbox"}, {"computer_use_runtime": "local"}),
        (scope("none"), scope("host")),
    ],
    ids=["local", "none", "sandbox", "no-access"],
)
def test_no_more_than_the_hosts_own_tool_would_send(host, file, settings, restored):
    if "computer_use_runtime" not in settings and metadata.version("astrbot") < "4.29":
        settings = restored = {}  # it has no permissions by role
    ours, others = host.workspace(7) / "ours.md", host.workspace(8) / "others.md"
    paths = [file("home.md"), *map(file, (ours, others, host.root / "data/temp/temp.md"))]
    host.agent(read(*paths), group=7)
    try:
        host.configure({"provider_settings": {"sandbox": {"booter": "none"}, **settings}})
        host.agent([(SEND, {"messages": [{"type": "file", "path": p}]}) for p in paths], group=7)
        by_the_host = [sent["name"] for sent in host.files]
        host.files.clear()
        replies = [host.say(f"/pathget {path} --role misc", group=7) for path in paths]
    finally:
        host.configure({"provider_settings": restored})
    assert {"ours.md", "temp.md"} <= {*by_the_host} and len(by_the_host) == (2 if restored else 4)
    assert [sent["name"] for sent in host.files] == by_the_host
    assert sum("AstrBot 只允许" in reply for reply in replies) == 4 - len(by_the_host)


def test_astrbots_real_settings_and_database_stay(host):
    for name in ("cmd_config.json", "data_v4.db", f"config/{host.name}_config.json"):
        host.agent(read(path := str(host.root / "data" / name)))
        assert "自己的配置和数据" in host.say(f"/pathget {path}")
    assert not host.files


def test_in_webchat(host, file):
    demo.admit_login(host)
    host.agent(read(file("报销 单.xlsx", "sheet"), file("a.pdf"), file("b.pdf")))
    session = host.api("GET", "/api/chat/new_session")["session_id"]

    def say(text):
        return {
            part["type"]: part["data"] for part in host.webchat(text, session) if "data" in part
        }

    reply = say("/pathget 报销单")
    stored, _, name = reply["file"].removeprefix("[FILE]").partition("|")
    assert (
        name == "报销 单.xlsx" and (host.root / "data/attachments" / stored).read_text() == "sheet"
    )
    assert "已发送 `报销 单.xlsx`" in reply["plain"]
    assert "2. `a.pdf`" in say("/pathget pdf")["plain"]
    assert say("2")["file"].endswith("|a.pdf")


def test_a_member_after_sessions_are_switched(host):
    def search(words):
        return host.say(f"/pathsearch {words}", "member", 9)

    host.agent([(WRITE, {"path": "before.md", "content": "x"})], "member", 9)
    assert "会话隔离" not in search("during") + host.say("/pathsearch zzz", "member")
    try:
        host.configure({"platform_settings": {"unique_session": True}})
        assert "开启之前用过的" in search("before")
        host.agent([(WRITE, {"path": "during.txt", "content": "x"})], "member", 9)
    finally:
        host.configure({"platform_settings": {"unique_session": False}})
    assert "开启期间用过的" in search("during")
