"""/pathget through each platform's own event class and adapter. Only its network client is ours."""

import asyncio
import os
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from events import command, event_of

pytestmark = pytest.mark.usefixtures("astrbot_root")

NAME, GROUP = "租房 合同.docx", "g1"
LOCAL = {"provider_settings": {"computer_use_runtime": "local"}}


class Wire:
    """What reached the platform. If it ``is_down``, it refuses files."""

    def __init__(self, is_down=False):
        self.is_down, self.files = is_down, []

    def take(self, name, content, answer=None):
        if self.is_down:
            raise RuntimeError("the platform refused /secret/path")
        self.files.append((name, content))
        return answer

    def take_path(self, path, name=None, answer=None):
        return self.take(name or os.path.basename(path), Path(path).read_bytes(), answer)


def later(work):
    return AsyncMock(side_effect=work)


def telegram(wire):
    client = AsyncMock()
    client.send_document = later(lambda document, filename, **_: wire.take_path(document, filename))
    return "telegram.tg_event", "TelegramPlatformEvent", client


def discord(wire):
    hook = Mock(send=later(lambda files: wire.take(files[0].filename, files[0].fp.read())))
    return "discord.discord_platform_event", "DiscordPlatformEvent", None, hook


def slack(wire):
    done = {"ok": True, "files": [{"permalink": "link"}]}

    def upload(file, filename):
        return wire.take(
            filename, file if isinstance(file, bytes) else Path(file).read_bytes(), done
        )

    return "slack.slack_event", "SlackMessageEvent", AsyncMock(files_upload_v2=later(upload))


def kook(wire):
    client = AsyncMock(upload_asset=later(lambda path: wire.take_path(path, answer="link")))
    return "kook.kook_event", "KookEvent", client


def lark(wire):
    def upload(request):
        return wire.take(request.request_body.file_name, request.request_body.file.read(), done)

    client, done = Mock(), Mock(data=SimpleNamespace(file_key="key"))
    client.im.v1.file.acreate = later(upload)
    client.im.v1.message.areply = AsyncMock(return_value=done)
    return "lark.lark_event", "LarkMessageEvent", client


def wecom(wire):
    def upload(kind, file):
        return wire.take(os.path.basename(file.name), file.read(), {"media_id": "m"})

    client = SimpleNamespace(media=SimpleNamespace(upload=upload), message=Mock())
    return "wecom.wecom_event", "WecomPlatformEvent", client


def dingtalk(wire):
    from astrbot.core.platform.sources.dingtalk.dingtalk_adapter import DingtalkPlatformAdapter

    adapter, uploaded = object.__new__(DingtalkPlatformAdapter), []
    adapter.client_id = "bot"
    adapter.upload_media = later(lambda path, kind: uploaded.append(path) or "m")
    adapter._send_group_message = later(
        lambda msg_param, **_: wire.take_path(uploaded[0], msg_param["fileName"])
    )
    return "dingtalk.dingtalk_event", "DingtalkMessageEvent", None, adapter


def mattermost(wire):
    from astrbot.core.platform.sources.mattermost.client import MattermostClient

    client = MattermostClient("unused", "unused")
    client.upload_file = later(lambda channel, content, name, kind: wire.take(name, content, "f"))
    client.create_post = AsyncMock()
    return "mattermost.mattermost_event", "MattermostMessageEvent", client


def wecom_ai_bot(wire):
    from astrbot.core.platform.sources.wecom_ai_bot import wecomai_queue_mgr, wecomai_webhook

    hook = object.__new__(wecomai_webhook.WecomAIBotWebhookClient)
    hook.upload_media = later(lambda path, kind: wire.take_path(path, answer="m"))
    hook.send_payload = AsyncMock()
    queues = wecomai_queue_mgr.WecomAIQueueMgr()
    return "wecom_ai_bot.wecomai_event", "WecomAIBotMessageEvent", None, queues, hook


def misskey(wire):
    from astrbot.core.platform.sources.misskey.misskey_adapter import MisskeyPlatformAdapter

    adapter = MisskeyPlatformAdapter({"id": "misskey"}, {}, asyncio.Queue())
    adapter.api = AsyncMock()
    adapter.api.upload_file = later(lambda path, name, _: wire.take_path(path, name, {"id": "f"}))
    return "misskey.misskey_event", "MisskeyPlatformEvent", adapter


def line(wire):
    client = AsyncMock(push_message=later(lambda to, sent: wire.take(sent[0]["fileName"], b"rent")))
    return "line.line_event", "LineMessageEvent", client


def satori(wire):
    def post(method, route, data, *_):
        path, name = data["content"].split('"')[1:4:2]
        return wire.take_path(path, name, answer={"id": "m"})

    adapter = SimpleNamespace(logins=[], send_http_request=later(post))
    return "satori.satori_event", "SatoriPlatformEvent", adapter


def weixin_oc(wire):
    def send(session, chain):
        wire.take_path(chain.chain[0].file, chain.chain[0].name)

    return "weixin_oc.weixin_oc_event", "WeixinOCMessageEvent", Mock(send_by_session=later(send))


def qq_official(wire):
    import base64

    def upload(route, json):
        done = {"file_uuid": "u", "file_info": "i"}
        return wire.take(json["file_name"], base64.b64decode(json["file_data"]), done)

    client = SimpleNamespace(api=AsyncMock())
    client.api._http.request = later(upload)
    return "qqofficial.qqofficial_message_event", "QQOfficialMessageEvent", client


CONFIRMING = [telegram, mattermost, weixin_oc]
OTHERS = [qq_official, discord, slack, kook, lark, wecom, dingtalk, misskey, line, satori]


def raw_message(platform):
    from botpy.message import GroupMessage

    if platform == "qq_official":
        return GroupMessage(None, "e", {"group_openid": GROUP, "author": {}})
    if platform == "dingtalk":
        fields = {"sender_id": "a", "sender_staff_id": "a", "conversation_id": GROUP}
        return SimpleNamespace(conversation_type="2", **fields)
    return None


@pytest.fixture
def received(bot, monkeypatch):
    """A file in the host's real temp folder, as a platform has delivered it."""
    from astrbot.core import astrbot_config

    monkeypatch.setenv("ASTRBOT_ROOT", str(bot.root))
    monkeypatch.setitem(astrbot_config, "callback_api_base", "")
    return bot.file(bot.root / "data/temp/fileseg_租房_合同_9f3a1c2e.docx", "rent")


def get(bot, path, platform, kind, settings=LOCAL, then=(), **where):
    """The reply's text, which is kept from the platform; the file goes to the event's own send."""
    from astrbot.api.message_components import File

    where = {"group": GROUP, "session": "room%1", "raw": raw_message(platform), **where}
    event = event_of(platform, *kind, text="pathget 租房合同", **where)
    event.message_obj.self_id = event.message_obj.session_id = "1"
    bot.receive(path, NAME, chat=event.unified_msg_origin)
    own_send, texts = event.send, []

    async def send(chain):
        if isinstance(chain.chain[0], File):
            await own_send(chain)
        elif "[Compass]" in chain.get_plain_text():
            texts.append(chain.get_plain_text().replace("`", ""))

    event.send = send
    command(bot, event, settings)
    for words in then:
        event.message_str = f"pathget {words}"
        command(bot, event, settings)
    if then:
        return texts
    [reply] = texts
    assert len(reply.splitlines()) == 1
    return reply


def through(bot, path, platform, wire):
    from astrbot.core import astrbot_config

    settings = dict(LOCAL)
    if platform is line:
        astrbot_config["callback_api_base"] = settings["callback_api_base"] = "https://bot.invalid"
    return get(bot, path, platform.__name__, platform(wire), settings)


@pytest.mark.parametrize("platform", [*CONFIRMING, *OTHERS])
def test_the_file_arrives_under_its_senders_name_and_stays(bot, received, platform):
    reply = through(bot, received, platform, wire := Wire())
    assert wire.files == [(NAME, b"rent")]
    assert reply.startswith(f"[Compass] {'Sent' if platform in CONFIRMING else 'Handed'} {NAME}")
    assert os.path.exists(received) and not list(Path(received).parent.glob("pathcompass*"))
    assert "sent]" in bot.say("/pathlog")


@pytest.mark.parametrize("platform", [*CONFIRMING, *OTHERS])
def test_a_refused_file_is_never_reported_as_sent(bot, received, platform):
    reply = through(bot, received, platform, Wire(is_down=True))
    assert os.path.exists(received) and "/secret" not in reply
    if platform is misskey:  # its adapter does not even log that
        assert "does not tell if it arrived" in reply
    else:
        assert "could not be sent" in reply or "probably did not arrive" in reply
        assert "sent]" not in bot.say("/pathlog")


@pytest.mark.parametrize("number", ["1", "2"])
def test_wecoms_ai_bot_says_where_the_file_will_go_and_waits(bot, received, number):
    wire = Wire()
    asked, answer = get(bot, received, "wecom_ai_bot", wecom_ai_bot(wire), then=[number])
    assert "push webhook, which may not be this one" in asked
    assert wire.files == [(NAME, b"rent")] * (number == "1")
    assert ("to the group of the push webhook" in answer) == (number == "1")


def test_nor_is_what_the_agent_sends_there_sent_to_this_chat(bot, received):
    from astrpathcompass.frontends.host import astrbot_api

    async def call_in(event):
        context = SimpleNamespace(get_config=lambda umo=None: LOCAL)
        args = {"messages": [{"type": "file", "path": received}]}
        return astrbot_api.Host(context).call(
            event, SimpleNamespace(name="send_message_to_user"), args
        )

    for platform, recipient in ((wecom_ai_bot, ""), (telegram, None)):
        event = event_of(platform.__name__, *platform(Wire()), group=GROUP)
        assert asyncio.run(call_in(event)).sent_to == recipient
    event = event_of("wecom_ai_bot", *wecom_ai_bot(Wire()))
    assert astrbot_api.viewer(event).sees_all
    event.only_use_webhook_url_to_send = True
    assert not astrbot_api.viewer(event).sees_all


def test_a_hard_link_for_the_platform_does_not_make_the_file_another(bot, received):
    wire = Wire()
    get(bot, received, "lark", lark(wire), then=["租房合同"])
    assert wire.files == [(NAME, b"rent")] * 2


def test_another_tasks_fault_is_not_ours(astrbot_root):
    from astrbot import logger

    from astrpathcompass.frontends.host import astrbot_api

    async def complain(text):
        await asyncio.sleep(0)
        logger.error(text)

    async def run():
        other = asyncio.create_task(complain("theirs"))
        with astrbot_api.complaints() as heard:
            await asyncio.gather(other, complain("ours"))
        return heard

    filters = list(logger.filters)
    assert asyncio.run(run()) == ["ours"] and logger.filters == filters


def test_a_chat_that_cannot_be_sent_files_is_told_why(bot, received):
    from botpy.message import Message

    wire = Wire()
    wechat = ("weixin_official_account.weixin_offacc_event", "WeixinOfficialAccountPlatformEvent")
    channel = Message(None, "e", {"guild_id": "g", "author": {}, "member": {}})
    for cause, platform, kind, where in (
        ("cannot be sent files", "weixin_official_account", (*wechat, None, {}), {"group": ""}),
        ("cannot be sent files", "qq_official", qq_official(wire), {"raw": channel}),
        ("callback_api_base", "line", line(wire), {}),
        ("webhook is set", "wecom_ai_bot", wecom_ai_bot(wire)[:-1], {}),
        ("not to a private chat", "wecom_ai_bot", wecom_ai_bot(wire), {"group": ""}),
    ):
        assert cause in get(bot, received, platform, kind, **where), platform
    Path(received).write_text("")
    assert "is empty" in through(bot, received, line, wire) and not wire.files


def test_a_disk_without_hard_links(bot, received, monkeypatch):
    monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    assert "Handed" in through(bot, received, lark, wire := Wire())
    assert "could not be sent" in through(bot, received, misskey, wire)
    assert wire.files == [(os.path.basename(received), b"rent")] and os.path.exists(received)


def test_without_the_hosts_rule_nothing_is_sent(bot, received, monkeypatch):
    monkeypatch.delattr("astrbot.core.tools.message_tools._can_send_local_file")
    assert "cannot be told" in through(bot, received, telegram, wire := Wire()) and not wire.files
