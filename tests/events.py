"""Events of the host's own classes, for platforms that cannot be reached from here."""

import asyncio
import importlib
from types import SimpleNamespace
from unittest.mock import AsyncMock


def event_of(platform, module, name, *more, text="", group="", session="s", role="admin", raw=None):
    """An event of the host's own class for that platform."""
    from astrbot.api.platform import AstrBotMessage, MessageMember, MessageType, PlatformMetadata

    message = AstrBotMessage()
    message.type = MessageType.GROUP_MESSAGE if group else MessageType.FRIEND_MESSAGE
    message.group_id, message.message, message.message_id = group, [], "m1"
    message.sender, message.raw_message = MessageMember("staff7"), raw or {}
    kind = getattr(importlib.import_module(f"astrbot.core.platform.sources.{module}"), name)
    event = kind(text, message, PlatformMetadata(platform, "", platform), session, *more)
    event.role = role
    return event


def running(bot, settings=None):
    """The plugin as the host's events meet it. ``settings`` are AstrBot's own. Needs a loop."""
    from astrpathcompass.frontends.host.astrbot_api import Host
    from astrpathcompass.frontends.host.event_handlers import Bot

    context = SimpleNamespace(
        get_config=lambda umo=None: settings or {}, conversation_manager=AsyncMock()
    )
    return Bot(bot.compass, Host(context), lambda: None)


def command(bot, event, settings=None):
    async def run():
        await running(bot, settings).command(event.message_str.split()[0], event)

    asyncio.run(run())
