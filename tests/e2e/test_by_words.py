"""From a person's words to the file in their hand, on a real AstrBot."""

import sys
from importlib import metadata

import pytest
from test_made_and_sent import attach, picture

from helpers import SEND, SHELL, WRITE, paths_in
from model import calling

pytestmark = pytest.mark.slow
KEEPS_PICTURES = not metadata.version("astrbot").startswith("4.27.")


def a_file(host, name):
    data = {"url": host.offer_download(name.encode()), "file_name": name, "file": name}
    return [{"type": "file", "data": data}]


def does(host, text, *calls):
    turns = iter([*(calling([call]) for call in calls), {"content": "done: guava"}])
    host.converse(text, lambda request: next(turns))


def test_a_caption_a_sentence_after_a_file_and_a_scripts_output_outlast_a_restart(host, file):
    host.say(
        "这是三月房租的收据", attach=attach(host, "image", picture("JPEG", (1080, 2400)), False)
    )
    host.say("今天发票发我了吗")
    host.say("", attach=a_file(host, "scan0042.pdf"))
    host.say("这是劳动合同")
    file("1.pdf")
    script = {
        "path": f"{file.folder}/join.py",
        "content": "open('merg' + 'ed.pdf', 'w').write('x')",
    }
    run = {"command": f"cd {file.folder} && {sys.executable} join.py"}
    message = {"messages": [{"type": "file", "path": f"{file.folder}/merged.pdf"}]}
    does(host, "把这几份体检报告合成一个", (WRITE, script), (SHELL, run), (SEND, message))
    host.restart()

    assert "[file merged.pdf]" in host.say("/pathget 体检报告")
    assert "[file scan0042.pdf]" in host.say("/pathget 我发你的劳动合同")
    assert "※ 今天你发来的图片 · 房租 收据" in host.say("/pathsearch 房租收据")
    assert ("[image]" in host.say("/pathget 房租收据")) == KEEPS_PICTURES
    assert paths_in(host.say("/pathsearch guava")) == []
    assert paths_in(host.say("/pathsearch 体检报告", group=42)) == []
    kept = b"".join(it.read_bytes() for it in host.data_dir.rglob("*") if it.is_file())
    assert not any(word.encode() in kept for word in ("房租", "劳动", "体检"))

    host.set_plugin_config({"remember_words": False})
    host.wait(lambda: "⚠ “记住用词”" not in host.say("/pathstatus"))
    host.set_plugin_config({"remember_words": True})
    assert paths_in(host.say("/pathsearch 劳动合同")) == []
    host.say("/pathimport --history")
    assert "scan0042" in host.say("/pathsearch 劳动合同")
    assert f"{file.folder}/merged.pdf" in paths_in(host.say("/pathsearch 体检报告"))


def test_a_quote_counts_unless_it_is_the_bots(host):
    def quoting(text, name, **sender):
        quoted = host.quote([{"type": "text", "data": {"text": text}}], 42, **sender)
        host.say("/存一下", "admin", 42, attach=[quoted, *a_file(host, name)])

    quoting("羽毛球比赛的赛程", "1.pdf")
    quoting("里面写着裁员名单", "2.pdf", by_bot=True)
    assert "1.pdf" in host.say("/pathsearch 羽毛球", group=42)
    assert paths_in(host.say("/pathsearch 裁员")) == []


def test_three_files_in_a_row_while_the_agent_is_at_work(host, file):
    wait = f"while [ ! -e {file.folder}/go ]; do sleep 0.05; done"
    file("started")
    with host.meanwhile([(SHELL, {"command": wait})], group=43):
        for name in ("一.pdf", "二.pdf", "三.pdf"):
            host.follow_up("/", 43, a_file(host, name))
        host.follow_up("/这是购房合同", 43)
        assert paths_in(host.say("/pathsearch 葡萄", group=43)) == []
        file("go")
    assert host.log.count("Follow-up ticket already consumed") >= 4
    host.wait(lambda: host.say("/pathsearch 购房合同", group=43).count("· 购房合同") == 3)
    assert len(list((host.root / "data/temp").glob("fileseg_[一二三]_*"))) == 3
    assert paths_in(host.say("/pathsearch 葡萄")) == []
