"""Platforms that cannot be reached from here, through the host's own classes."""

import asyncio
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from events import command, event_of, running
from helpers import READ, paths_in

pytestmark = pytest.mark.usefixtures("astrbot_root")


def dingtalk(group, text="", session=None, role="member"):
    where = {"text": text, "group": group, "session": session or group, "role": role}
    return event_of("dingtalk", "dingtalk.dingtalk_event", "DingtalkMessageEvent", None, **where)


@pytest.fixture
def long_rows(bot):
    """Twenty rows that take over 6,000 bytes, the hottest first."""
    bot.restart(search_limit=20, sweep_enabled=False, highlight=False)
    rows = [f"/文档/{'长' * 100}/__{n}__" for n in range(20)]
    for path in reversed(rows):
        bot.seed(path)
    return rows


@pytest.fixture
def eager_progress(monkeypatch):
    monkeypatch.setattr("astrpathcompass.frontends.host.chat_replies._PROGRESS_SECONDS", 0)


def test_a_wechat_official_account_gets_the_whole_reply(bot, long_rows):
    out = {}
    kind = ("weixin_official_account.weixin_offacc_event", "WeixinOfficialAccountPlatformEvent")
    command(bot, event_of("weixin_official_account", *kind, None, out, text="pathsearch"))
    assert paths_in("".join(out["cached_xml"])) == long_rows


def test_wecoms_ai_bot_gets_one_message_in_markdown(bot, long_rows, eager_progress):
    from astrbot.core.platform.sources.wecom_ai_bot.wecomai_queue_mgr import WecomAIQueueMgr

    def sent(text):
        queues, frames = WecomAIQueueMgr(), []

        async def send(request, frame):
            frames.append(frame["stream"]["content"])

        queues.set_pending_response("s", {"connection_mode": "long_connection", "req_id": "r"})
        kind = ("wecom_ai_bot.wecomai_event", "WecomAIBotMessageEvent")
        command(bot, event_of("wecom_ai_bot", *kind, None, queues, None, False, send, text=text))
        return frames

    [reply] = sent("pathsearch")
    assert [
        path.strip("` ") for path in paths_in(reply)
    ] == long_rows and f"`{long_rows[0]}`" in reply
    [reply] = sent(f"pathimport {bot.file('list.txt', '/x/a.md')}")
    assert "Import done" in reply


def test_misskey_gets_no_message_that_it_would_cut(bot, long_rows):
    sent = []

    async def send_by_session(session, chain):
        sent.append(chain.get_plain_text())

    client = SimpleNamespace(send_by_session=send_by_session, enable_file_upload=True)
    kind = ("misskey.misskey_event", "MisskeyPlatformEvent")
    command(bot, event_of("misskey", *kind, client, text="pathsearch"))
    assert max(map(len, sent)) <= 3_000 and len(paths_in("\n".join(sent))) == 20


def test_slack_gets_no_block_that_it_would_refuse(bot):
    bot.restart(search_limit=20, sweep_enabled=False, highlight=False)
    rows = [f"/docs/{'long' * 40}/{n}.md" for n in range(20)]  # a byte a character: 3,800 in all
    for path in reversed(rows):
        bot.seed(path)
    client, kind = AsyncMock(), ("slack.slack_event", "SlackMessageEvent")
    command(bot, event_of("slack", *kind, client, text="pathsearch"))
    posts = client.chat_postMessage.await_args_list
    blocks = [block["text"]["text"] for post in posts for block in post.kwargs["blocks"]]
    assert max(map(len, blocks)) <= 3_000
    assert [path.strip("` ") for path in paths_in("\n".join(blocks))] == rows


def test_qq_official_gets_five_replies_at_most_and_a_refusal_is_not_echoed(bot, eager_progress):
    listing = bot.file("list.txt", "\n".join(f"/x/{n}.sh" for n in range(4_001)))
    kind = ("qqofficial.qqofficial_message_event", "QQOfficialMessageEvent")
    event, tried = event_of("qq_official", *kind, None, text=f"pathimport {listing}"), []

    async def refuse(*args, **options):
        tried.append(event.send_buffer.get_plain_text())
        event.send_buffer = None
        raise RuntimeError("304003")

    event._post_send = refuse  # where the adapter would call QQ
    command(bot, event)
    assert len(tried) == 2 and "added 4001" in tried[-1] and "304003" not in "".join(tried)


def test_a_session_that_spans_groups_carries_no_row_across(bot):
    from astrpathcompass.frontends.host import astrbot_api

    here, there = (dingtalk(group, session="staff7") for group in ("cidA", "cidB"))
    assert here.unified_msg_origin == there.unified_msg_origin
    path = bot.file("plan.md")
    context = {"chat": here.unified_msg_origin, "scope": astrbot_api.scope(here), "by_member": True}
    bot.call(READ, {"path": path}, **context)
    assert paths_in(bot.say("/pathsearch plan", astrbot_api.viewer(here))) == [path]
    assert paths_in(bot.say("/pathsearch plan", astrbot_api.viewer(there))) == []
    assert astrbot_api.session_of(astrbot_api.scope(here)) == here.unified_msg_origin
    assert astrbot_api.scope(dingtalk("cidA")) == "dingtalk:GroupMessage:cidA"


def test_a_progress_line_that_cannot_be_sent_does_not_end_the_work(bot, eager_progress):
    event = dingtalk("cidA", f"pathimport {bot.file('list.txt', bot.file('a.md'))}", role="admin")
    sent = []

    async def send(chain):
        if "Still working" in chain.get_plain_text():
            raise ConnectionError("the platform refused")
        sent.append(chain.get_plain_text())

    event.send = send
    command(bot, event)
    assert sent == ["[Compass] Import done: added 1, merged 0, skipped 0"]


def test_a_fault_of_ours_leaves_a_plain_request_to_the_model(bot, monkeypatch):
    bot.read(bot.file("利润表.xlsx"))
    event = dingtalk("", "把上次那个利润表发我", "s", "admin")
    event.is_at_or_wake_command, event.send = True, AsyncMock()
    event.message_obj.message_str, event.message_obj.self_id = event.message_str, "bot"
    monkeypatch.setattr(bot.store, "search", broken := Mock(side_effect=RuntimeError))

    async def hear():
        await running(bot).hears(event)

    asyncio.run(hear())
    assert broken.called and not event.send.called and not event.call_llm
