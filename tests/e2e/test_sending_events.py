"""/pathget through each platform's own event class and adapter. Only its network client is ours."""

import asyncio
import base64
import logging
import os
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock

import pytest

from events import command, event_of, running
from helpers import SEND

pytestmark = pytest.mark.usefixtures("astrbot_root")

NAME, PHOTO, GROUP = "租房 合同.docx", "海边 合影.png", "g1"
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
)
LOCAL = {"provider_settings": {"computer_use_runtime": "local"}}
FILE, PICTURE, MB = "file", "picture", 2**20


class Wire:
    """What reached the platform. It ``refuses`` those forms with ``error``, so many ``times``."""

    def __init__(self, *refuses, error=None, times=99):
        self.refuses, self.times = refuses, times
        self.error = error or RuntimeError("the platform refused /secret/path")
        self.files, self.pictures, self.tries = [], [], []

    def _try(self, form):
        self.tries.append(form)
        if form in self.refuses and len(self.tries) <= self.times:
            raise self.error

    def take(self, name, content, answer=None):
        self._try(FILE)
        self.files.append((name, content))
        return answer

    def take_path(self, path, name=None, answer=None):
        return self.take(name or os.path.basename(path), Path(path).read_bytes(), answer)

    def show(self, content, answer=None):
        self._try(PICTURE)
        self.pictures.append(content)
        return answer


def read(address):
    from astrbot.core.utils.media_utils import file_uri_to_path

    return Path(file_uri_to_path(address)).read_bytes()


def later(work):
    return AsyncMock(side_effect=work)


def telegram(wire):
    client = AsyncMock()
    client.send_document = later(lambda document, filename, **_: wire.take_path(document, filename))
    client.send_photo = later(lambda photo, **_: wire.show(read(photo)))
    return "telegram.tg_event", "TelegramPlatformEvent", client


def discord(wire):
    hook = Mock(send=later(lambda files: wire.take(files[0].filename, files[0].fp.read())))
    return "discord.discord_platform_event", "DiscordPlatformEvent", None, hook


def slack(wire):
    done = {"ok": True, "files": [{"permalink": "link", "url_private": "link"}]}

    def upload(file, filename):
        return wire.take(
            filename, file if isinstance(file, bytes) else Path(file).read_bytes(), done
        )

    return "slack.slack_event", "SlackMessageEvent", AsyncMock(files_upload_v2=later(upload))


def kook(wire):
    def post(channel, address, chat_kind, kind, reply_id):
        if kind.name == "IMAGE":
            wire.show(read(address))
        elif kind.name == "FILE":
            wire.take_path(address)

    client = AsyncMock(upload_asset=later(lambda path: path), send_text=later(post))
    return "kook.kook_event", "KookEvent", client


def lark(wire):
    def upload(request):
        return wire.take(request.request_body.file_name, request.request_body.file.read(), done)

    client, done = Mock(), Mock(data=SimpleNamespace(file_key="key", image_key="key"))
    client.im.v1.image.acreate = later(lambda it: wire.show(it.request_body.image.read(), done))
    client.im.v1.file.acreate = later(upload)
    client.im.v1.message.areply = AsyncMock(return_value=done)
    return "lark.lark_event", "LarkMessageEvent", client


def wecom(wire):
    def upload(kind, file):
        if kind == "image":
            return wire.show(file.read(), {"media_id": "m"})
        return wire.take(os.path.basename(file.name), file.read(), {"media_id": "m"})

    client = SimpleNamespace(media=SimpleNamespace(upload=upload), message=Mock())
    return "wecom.wecom_event", "WecomPlatformEvent", client


def weixin_official_account(wire):
    module = "weixin_official_account.weixin_offacc_event"
    return module, "WeixinOfficialAccountPlatformEvent", wecom(wire)[-1], {}


def dingtalk(wire):
    from astrbot.core.platform.sources.dingtalk.dingtalk_adapter import DingtalkPlatformAdapter

    def post(msg_param, **_):
        if "photoURL" in msg_param:
            return wire.show(read(uploaded[-1]), "id")
        return wire.take_path(uploaded[-1], msg_param["fileName"], "id")

    adapter, uploaded = object.__new__(DingtalkPlatformAdapter), []
    adapter.client_id = "bot"
    adapter.upload_media = later(lambda path, kind: uploaded.append(path) or "m")
    adapter._send_group_message = later(post)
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
    """It is given an address, which it opens in its own time: ``wire.pictures`` has the paths."""
    from astrbot.core import file_token_service
    from astrbot.core.platform.sources.line.line_api import LineAPIClient

    @asynccontextmanager
    async def post(url, json, **_):
        if json.get("replyToken") == "spent":
            yield Mock(status=400, text=AsyncMock(return_value="Invalid reply token"))
            return
        token = json["messages"][0]["originalContentUrl"].rpartition("/")[2]
        wire.show(Path(await file_token_service.handle_file(token)))
        yield Mock(status=200)

    client = LineAPIClient(channel_access_token="unused", channel_secret="unused")
    client._session = Mock(closed=False, post=post)
    return "line.line_event", "LineMessageEvent", client


def satori(wire):
    def post(method, route, data, *_):
        if data["content"].startswith("<img"):
            encoded = data["content"].split('"')[1].partition(",")[2]
            return wire.show(base64.b64decode(encoded), {"id": "m"})
        path, name = data["content"].split('"')[1:4:2]
        return wire.take_path(path, name, answer={"id": "m"})

    adapter = SimpleNamespace(logins=[], send_http_request=later(post))
    return "satori.satori_event", "SatoriPlatformEvent", adapter


def weixin_oc(wire):
    def send(session, chain):
        [part] = chain.chain
        if part.type == "Image":
            return wire.show(read(part.file))
        return wire.take_path(part.file, part.name)

    return "weixin_oc.weixin_oc_event", "WeixinOCMessageEvent", Mock(send_by_session=later(send))


def qq_official(wire):
    def upload(route, json):
        done = {"file_uuid": "u", "file_info": "i"}
        if json["file_type"] == 1:
            return wire.show(base64.b64decode(json["file_data"]), done)
        return wire.take(json["file_name"], base64.b64decode(json["file_data"]), done)

    client = SimpleNamespace(api=AsyncMock())
    client.api._http.request = later(upload)
    client.api.post_message = later(lambda file_image, **_: wire.show(read(file_image)))
    return "qqofficial.qqofficial_message_event", "QQOfficialMessageEvent", client


CONFIRMING = [telegram, mattermost, weixin_oc]
OTHERS = [qq_official, discord, slack, kook, lark, wecom, dingtalk, misskey, satori]
# These have one kind of upload, and show a picture that comes by it.
ATTACHING = [discord, slack, mattermost, misskey]
RECOMPRESSING = [it for it in (*CONFIRMING, *OTHERS) if it not in ATTACHING]


def raw_message(platform):
    from botpy.message import GroupMessage

    if platform == "qq_official":
        return GroupMessage(None, "e", {"group_openid": GROUP, "author": {}})
    if platform == "dingtalk":
        fields = {"sender_id": "a", "sender_staff_id": "a", "conversation_id": GROUP}
        return SimpleNamespace(conversation_type="2", **fields)
    return {"active_send_mode": True} if platform == "weixin_official_account" else None


def guild():
    from botpy.message import Message

    return Message(None, "e", {"guild_id": "g", "author": {}, "member": {}})


@pytest.fixture
def received(bot, monkeypatch):
    """A file in the host's real temp folder, as a platform has delivered it."""
    from astrbot.core import astrbot_config

    monkeypatch.setenv("ASTRBOT_ROOT", str(bot.root))
    monkeypatch.setitem(astrbot_config, "callback_api_base", "")
    return bot.file(bot.root / "data/temp/fileseg_租房_合同_9f3a1c2e.docx", "rent")


@pytest.fixture
def photo(received):
    path = Path(received).with_name("fileseg_海边_合影_1b2c3d4e.png")
    path.write_bytes(PNG)
    return str(path)


def event_on(platform, kind, text="", **where):
    where = {"group": GROUP, "session": "room%1", "raw": raw_message(platform), **where}
    event = event_of(platform, *kind, text=text, **where)
    event.message_obj.self_id = event.message_obj.session_id = "1"
    return event


def replies(bot, event, requests, settings=LOCAL):
    """The replies' texts, which are kept from the platform; a file goes to the event's own send."""
    from astrbot.api.message_components import Plain

    own_send, texts = event.send, []

    async def send(chain):
        if not isinstance(chain.chain[0], Plain):
            await own_send(chain)
        elif "[Compass]" in chain.get_plain_text():
            texts.append(chain.get_plain_text().replace("`", ""))

    event.send = send
    for words in requests:
        event.message_str = f"pathget {words}"
        command(bot, event, settings)
    return texts


def get(bot, path, platform, kind, settings=LOCAL, then=(), name=None, more="", **where):
    """Ask for a file that the chat has sent in. With ``then``, all the replies."""
    event = event_on(platform, kind, **where)
    name = name or (PHOTO if path.endswith(".png") else NAME)
    bot.receive(path, name, chat=event.unified_msg_origin)
    texts = replies(bot, event, [f"{name} {more}", *then], settings)
    if then:
        return texts
    [reply] = texts
    return reply


def through(bot, path, platform, wire, **options):
    from astrbot.core import astrbot_config

    settings = dict(LOCAL)
    if platform is line:
        astrbot_config["callback_api_base"] = settings["callback_api_base"] = "https://bot.invalid"
    return get(bot, path, platform.__name__, platform(wire), settings, **options)


def journalled(bot):
    log = bot.say("/pathlog")
    return "unconfirmed" if "unconfirmed" in log else "sent" if "sent]" in log else None


@pytest.mark.parametrize("platform", [*CONFIRMING, *OTHERS])
def test_the_file_arrives_under_its_senders_name_and_stays(bot, received, platform):
    [reply] = through(bot, received, platform, wire := Wire()).splitlines()
    assert wire.files == [(NAME, b"rent")]
    assert reply.startswith(f"[Compass] {'Sent' if platform in CONFIRMING else 'Handed'} {NAME}")
    assert os.path.exists(received) and not list(Path(received).parent.glob("pathcompass*"))
    assert journalled(bot) == ("sent" if platform in CONFIRMING else "unconfirmed")


@pytest.mark.parametrize("platform", [*CONFIRMING, *OTHERS])
def test_a_refused_file_is_never_reported_as_sent(bot, received, platform):
    reply = through(bot, received, platform, Wire(FILE))
    assert os.path.exists(received) and "/secret" not in reply
    if platform is misskey:  # its adapter does not even log that
        assert "does not tell if it arrived" in reply and journalled(bot) == "unconfirmed"
    else:
        assert "could not be sent" in reply or "probably did not arrive" in reply
        assert not journalled(bot)


@pytest.mark.parametrize("platform", RECOMPRESSING)
def test_a_picture_goes_as_one_and_its_original_as_a_file(bot, photo, platform):
    reply = through(bot, photo, platform, wire := Wire())
    assert (wire.pictures, wire.files) == ([PNG], []) and "For the uncompressed file" in reply
    for more in ("--original", "原图"):
        reply = through(bot, photo, platform, wire := Wire(), more=more)
        assert (wire.pictures, wire.files) == ([], [(PHOTO, PNG)]) and "compressed" not in reply


@pytest.mark.parametrize("platform", ATTACHING)
def test_an_attached_picture_has_its_name_and_no_path(bot, photo, platform):
    reply = through(bot, photo, platform, wire := Wire())
    assert wire.files == [(PHOTO, PNG)] and "compressed" not in reply and os.path.exists(photo)


@pytest.mark.parametrize("platform", [telegram, lark])  # one raises, and one only logs
def test_each_form_stands_in_for_the_other(bot, photo, platform):
    through(bot, photo, platform, wire := Wire(FILE, PICTURE))
    assert wire.tries == [PICTURE, FILE] and not journalled(bot)
    reply = through(bot, photo, platform, wire := Wire(PICTURE))
    assert wire.files == [(PHOTO, PNG)] and "compressed" not in reply and journalled(bot)
    reply = through(bot, photo, platform, wire := Wire(FILE), more="--original")
    assert wire.pictures == [PNG] and "so it went as a picture" in reply
    assert "For the uncompressed file" not in reply


@pytest.mark.parametrize("platform", [qq_official, weixin_official_account, line])
def test_a_chat_that_takes_only_pictures(bot, received, photo, platform):
    where = {"raw": guild()} if platform is qq_official else {"group": ""}
    ask = partial(through, bot, platform=platform, wire=(wire := Wire()), **where)
    assert "cannot be sent files, only pictures" in ask(received) and not journalled(bot)
    reply = ask(photo)
    assert f"Handed {PHOTO}" in reply and "compressed" not in reply
    assert "so it went as a picture" in ask(photo, more="--original")
    assert wire.pictures == [Path(photo) if platform is line else PNG] * 2
    os.truncate(photo, 10**7 + 1)
    assert "only pictures of up to 10 MB" in ask(photo) and wire.tries == [PICTURE] * 2


def test_line_pushes_when_the_reply_is_refused(bot, photo):
    """A reply token serves once, so this is the way of every picture but the first."""
    spent = {"replyToken": "spent"}
    assert "probably did not arrive" in through(bot, photo, line, Wire(PICTURE), raw=spent)
    assert "Handed" in through(bot, photo, line, wire := Wire(), raw=spent) and wire.pictures


def test_line_can_still_open_a_sandboxs_picture_after_the_send(bot, photo, monkeypatch):
    from astrbot.core import astrbot_config
    from astrbot.core.computer.computer_client import session_booter

    event = event_on("line", line(wire := Wire()), group="")
    sandbox = AsyncMock(download_file=later(lambda remote, to: Path(to).write_bytes(PNG)))
    sandbox.fs.list_dir.return_value = {"entries": [{"name": "chart.png", "size": len(PNG)}]}
    monkeypatch.setitem(session_booter, event.unified_msg_origin, sandbox)
    bot.read("/workspace/chart.png", sandboxed=True, chat=event.unified_msg_origin)
    astrbot_config["callback_api_base"] = "https://bot.invalid"
    settings = {**LOCAL, "callback_api_base": "https://bot.invalid"}
    assert "Handed chart.png" in replies(bot, event, ["chart.png"], settings)[0]
    assert [path.read_bytes() for path in wire.pictures] == [PNG]


@pytest.mark.parametrize("is_builtin", [False, True])
def test_after_a_timeout_it_may_still_arrive(bot, photo, is_builtin):
    from telegram.error import TimedOut

    wire = Wire(FILE, PICTURE, error=TimeoutError() if is_builtin else TimedOut())
    assert "may still arrive" in through(bot, photo, telegram, wire)
    assert wire.tries == [PICTURE] and journalled(bot) == "unconfirmed"


def test_not_if_the_request_never_left(bot, received):
    import httpx
    from telegram.error import TimedOut

    for cause in (httpx.ConnectTimeout(""), httpx.PoolTimeout("")):
        error = TimedOut()
        error.__cause__ = cause
        assert "could not be sent" in through(bot, received, telegram, Wire(FILE, error=error))
    assert not journalled(bot)


@pytest.mark.parametrize("platform", [telegram, dingtalk])
def test_a_files_name_or_the_platforms_advice_does_not_excuse_a_failure(bot, received, platform):
    path = bot.file(Path(received).with_name("fileseg_timeout_1b2c3d4e.log"))
    for text in (f"timeout.log was refused: {path}", "系统繁忙，请稍后重试"):
        wire = Wire(FILE, error=RuntimeError(text))
        reply = through(bot, path, platform, wire, name="timeout.log")
        assert "could not be sent" in reply or "probably did not arrive" in reply
    assert not journalled(bot)


@pytest.fixture
def server_error(monkeypatch):
    """QQ's 500, which the host tries again: here without its pauses."""
    from botpy.errors import ServerError
    from tenacity import wait_exponential

    monkeypatch.setattr(wait_exponential, "__call__", lambda self, retry_state: 0)
    return ServerError("500")


def test_a_retry_that_worked_is_a_success(bot, received, photo, server_error):
    for path, form in ((received, FILE), (photo, PICTURE)):
        wire = Wire(form, error=server_error, times=1)
        assert "Handed" in through(bot, path, qq_official, wire) and wire.tries == [form] * 2
    assert journalled(bot) == "unconfirmed"


def test_qqs_failed_file_does_not_go_again_with_the_reply(bot, received, server_error):
    kind = qq_official(wire := Wire(FILE, error=server_error))
    event = event_on("qq_official", kind, "pathget 租房合同")
    bot.receive(received, NAME, chat=event.unified_msg_origin)
    command(bot, event, LOCAL)
    posted = kind[-1].api.post_group_message.call_args.kwargs
    assert "could not be sent" in posted["content"] or "did not arrive" in posted["content"]
    assert wire.tries == [FILE] * 5 and not journalled(bot)


@pytest.mark.parametrize(
    ("platform", "most"),
    [(discord, 10), (dingtalk, 20), (wecom, 20), (wecom_ai_bot, 20), (lark, 30), (telegram, 50)],
)
def test_a_file_over_the_platforms_limit_is_not_uploaded(bot, received, platform, most):
    os.truncate(received, most * MB + 1)
    then = ["1"] * (platform is wecom_ai_bot)
    reply = through(bot, received, platform, wire := Wire(), then=then)
    assert f"this platform's limit of {most} MB" in "".join(reply)
    assert not wire.tries and not journalled(bot)


def test_a_file_at_the_limit_goes(bot, received):
    os.truncate(received, 10 * MB)
    assert "Handed" in through(bot, received, discord, wire := Wire()) and wire.files


@pytest.mark.parametrize("number", ["1", "2"])
def test_wecoms_ai_bot_says_where_the_file_will_go_and_waits(bot, received, number):
    wire = Wire()
    asked, answer = get(bot, received, "wecom_ai_bot", wecom_ai_bot(wire), then=[number])
    assert "push webhook, which may not be this one" in asked
    assert wire.files == [(NAME, b"rent")] * (number == "1")
    assert ("to the group of the push webhook" in answer) == (number == "1")


def test_a_picture_goes_by_that_webhook_too(bot, photo):
    """As a picture, it would be dropped on a long connection."""
    through(bot, photo, wecom_ai_bot, wire := Wire(), then=["1"])
    assert wire.files == [(PHOTO, PNG)]


@pytest.mark.parametrize(
    ("platform", "action"), [(telegram, "sent"), (lark, "unconfirmed"), (misskey, "unconfirmed")]
)
def test_the_agents_send_is_as_sure_as_its_platform(bot, received, platform, action):
    event = event_on(platform.__name__, platform(Wire()))
    call = event, SimpleNamespace(name=SEND), {"messages": [{"type": "file", "path": received}]}
    result = SimpleNamespace(content=[SimpleNamespace(text="Message sent to session s")])

    async def run():
        plugin = running(bot, LOCAL)
        await plugin.tool_begins(*call)
        await plugin.tool_ends(*call, result)

    asyncio.run(run())
    assert bot.recorder.flush(30) and journalled(bot) == action


def test_what_the_agent_sends_by_the_webhook_is_not_sent_to_this_chat(bot, received):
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


@pytest.fixture
def plugins_adapter(monkeypatch):
    """Makes the event of a plugin's adapter, which only logs. ``printed`` is what got through."""
    import astrbot
    from astrbot.api.event import AstrMessageEvent
    from astrbot.core.star.star import StarMetadata, star_map

    from astrpathcompass.frontends.host import astrbot_api

    module = "data.plugins.pigeon.main"
    monkeypatch.setitem(star_map, module, StarMetadata(name="pigeon", module_path=module))
    # The host picks the log by the module that calls.
    scope = {"__name__": module, "logger": astrbot.api.logger}
    exec("def log(level, text): logger.log(level, text)", scope)

    def make(level):
        event = event_on("pigeon", telegram(Wire()))
        event.__class__ = AstrMessageEvent
        event.send = later(lambda chain: scope["log"](level, "no carrier"))
        return event

    handler, level = logging.Handler(), astrbot.logger.level
    make.printed, make.logs = [], astrbot_api.loggers()
    handler.emit = lambda record: make.printed.append((record.name, record.getMessage()))
    for log in make.logs:
        log.addHandler(handler)
    yield make
    astrbot.logger.setLevel(level)
    for log in make.logs:
        log.removeHandler(handler)


@pytest.mark.parametrize("level", [logging.INFO, logging.WARNING, logging.ERROR])
def test_a_plugins_adapter_is_heard_whatever_is_printed(bot, received, plugins_adapter, level):
    for log in plugins_adapter.logs:
        log.setLevel(logging.ERROR)
    event = plugins_adapter(level)
    bot.receive(received, NAME, chat=event.unified_msg_origin)
    [reply] = replies(bot, event, ["租房合同"])
    assert ("Handed" if level == logging.INFO else "probably did not arrive") in reply
    own_log = plugins_adapter.logs[-1].name
    assert plugins_adapter.printed == [(own_log, "no carrier")] * (level == logging.ERROR)


def test_the_hosts_own_adapter_too(bot, received, plugins_adapter):
    plugins_adapter.logs[0].setLevel(logging.ERROR)
    assert "probably did not arrive" in through(bot, received, dingtalk, Wire(FILE))
    assert not plugins_adapter.printed


def test_two_sends_hear_their_own_faults_and_leave_the_logs_as_they_were(plugins_adapter):
    from astrpathcompass.frontends.host import send_faults

    logs = plugins_adapter.logs

    def state():
        return [(log.level, [*log.filters], [*log.handlers], {*vars(log)}) for log in logs]

    async def complain(text, after):
        for _ in range(after):
            await asyncio.sleep(0)
        logs[-1].warning(text)

    async def send(text, after):
        with send_faults.complaints() as heard:
            await asyncio.create_task(complain(text, after))
        return heard

    async def run():  # the first to begin is the first to end
        return await asyncio.gather(send("a", 1), send("b", 9), complain("theirs", 2))

    for log in logs:
        log.setLevel(logging.ERROR)
    before = state()
    assert asyncio.run(run()) == [["a"], ["b"], None] and not plugins_adapter.printed
    with pytest.raises(OSError), send_faults.complaints():
        raise OSError
    assert state() == before


def test_a_chat_that_cannot_be_sent_anything_is_told_why(bot, photo):
    wire, passive = Wire(), {"group": "", "raw": {"active_send_mode": False}}
    no_uploads = misskey(wire)
    no_uploads[-1].enable_file_upload = False
    for cause, platform, kind, where in (
        ("active_send_mode", "weixin_official_account", weixin_official_account(wire), passive),
        ("misskey_enable_file_upload", "misskey", no_uploads, {}),
        ("callback_api_base", "line", line(wire), {}),
        ("webhook is set", "wecom_ai_bot", wecom_ai_bot(wire)[:-1], {}),
        ("not to a private chat", "wecom_ai_bot", wecom_ai_bot(wire), {"group": ""}),
    ):
        assert cause in get(bot, photo, platform, kind, **where), platform
    assert not wire.tries and not journalled(bot)


def test_a_disk_without_hard_links(bot, received, monkeypatch):
    monkeypatch.setattr(os, "link", Mock(side_effect=PermissionError))
    assert "Handed" in through(bot, received, lark, wire := Wire())
    assert "could not be sent" in through(bot, received, misskey, wire)
    assert wire.files == [(os.path.basename(received), b"rent")] and os.path.exists(received)


def test_without_the_hosts_rule_nothing_is_sent(bot, received, monkeypatch):
    monkeypatch.delattr("astrbot.core.tools.message_tools._can_send_local_file")
    assert "cannot be told" in through(bot, received, telegram, wire := Wire()) and not wire.files
