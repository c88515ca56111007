"""AstrBot's own chat view, live in Chromium."""

from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

import demo
from browser import chromium, console, find_chromium, open_chat, send_in_chat
from helpers import READ, unavailable

pytestmark = pytest.mark.slow


@contextmanager
def after_sending(host, text):
    """The tab of a new chat in which ``text`` was sent."""
    if find_chromium() is None:
        unavailable("no Chromium on PATH or in $CHROMIUM")
    demo.admit_login(host)
    with chromium() as browser:
        tab = console(browser, host)
        open_chat(tab, host)
        send_in_chat(tab, text)
        yield tab


def test_the_demos_login_reads_a_long_reply_whole(host, file):
    host.set_plugin_config({"search_limit": 20})
    paths = [file(f"{'长' * 70}/__{n}__.py") for n in range(20)]
    host.agent([(READ, {"path": path}) for path in paths], parallel=True)
    assert len("".join(paths).encode()) > 4_000
    with after_sending(host, "/pathsearch") as tab:
        for path in (paths[0], paths[-1]):
            expect(tab.get_by_text(path, exact=True)).to_be_visible(timeout=30_000)
        text = tab.inner_text("body")
        assert all(path in text for path in paths) and text.count("[罗盘]") == 1


def test_the_line_that_names_a_file_does_not_take_its_place(host, file):
    host.agent([(READ, {"path": file("profit_analysis.xlsx")})])
    with after_sending(host, "/pathget 利润表") as tab:
        expect(tab.get_by_text("已发送")).to_be_visible(timeout=30_000)
        expect(tab.get_by_text("profit_analysis.xlsx", exact=True)).to_have_count(2)
