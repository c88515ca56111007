"""Platforms that cannot be reached from here, through the host's own classes."""

import asyncio
from types import SimpleNamespace

import pytest

from helpers import READ, paths_in


@pytest.fixture(scope="module", autouse=True)
def astrbot_root(tmp_path_factory):
    """Importing AstrBot makes a data folder."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASTRBOT_ROOT", str(tmp_path_factory.mktemp("astrbot")))
        yield


def dingtalk(group, text="", session=None, role="member"):
    from astrbot.api.platform import AstrBotMessage, MessageMember, MessageType, PlatformMetadata
    from astrbot.core.platform.sources.dingtalk.dingtalk_event import DingtalkMessageEvent

    message = AstrBotMessage()
    message.type, message.group_id, message.message = MessageType.GROUP_MESSAGE, group, []
    message.sender = MessageMember("staff7")
    meta = PlatformMetadata("dingtalk", "", "ding")
    event = DingtalkMessageEvent(text, message, meta, session or group, None)
    event.role = role
    return event


def test_a_session_that_spans_groups_carries_no_row_across(bot):
    from astrpathcompass.frontends import host

    here, there = (dingtalk(group, session="staff7") for group in ("cidA", "cidB"))
    assert here.unified_msg_origin == there.unified_msg_origin
    path = bot.file("plan.md")
    context = {"chat": here.unified_msg_origin, "scope": host.scope(here), "by_member": True}
    bot.call(READ, {"path": path}, **context)
    assert paths_in(bot.say("/pathsearch plan", host.viewer(here))) == [path]
    assert paths_in(bot.say("/pathsearch plan", host.viewer(there))) == []
    assert host.session_of(host.scope(here)) == here.unified_msg_origin
    assert host.scope(dingtalk("cidA")) == "ding:GroupMessage:cidA"


def test_a_progress_line_that_cannot_be_sent_does_not_end_the_work(bot, monkeypatch):
    from astrpathcompass.frontends import bot as frontend
    from astrpathcompass.frontends.host import Host

    path = bot.file("a.md")
    event = dingtalk("cidA", f"pathimport {bot.file('list.txt', path)}", role="admin")
    sent = []

    async def send(chain):
        if "Still working" in chain.get_plain_text():
            raise ConnectionError("the platform refused")
        sent.append(chain.get_plain_text())

    async def run():
        context = SimpleNamespace(get_config=lambda chat=None: {})
        await frontend.Bot(bot.compass, Host(context), lambda: None).command("pathimport", event)

    event.send = send
    monkeypatch.setattr(frontend, "_PROGRESS_SECONDS", 0)
    asyncio.run(run())
    assert sent == ["[Compass] Import done: added 1, merged 0, skipped 0"]
