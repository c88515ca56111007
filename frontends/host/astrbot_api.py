"""What we need to know from AstrBot, in our own terms. Only this module uses ``astrbot.core``."""

import asyncio
import os
import re
import time
from collections.abc import Callable, Coroutine, Iterator, Mapping
from pathlib import Path
from types import SimpleNamespace
from typing import Any, TypeVar

import astrbot
from astrbot.api import logger
from astrbot.api.event import AstrMessageEvent
from astrbot.api.message_components import File, Reply
from astrbot.api.star import Context

from ...capture import Call
from ...operations.compass import PLUGIN_NAME
from ...operations.pathimport_history import Conversation
from ...readers import free_text, tool_table
from ...support.errors import CompassError, StorageError
from ...support.records import Sight, Viewer, is_one_to_one
from ..text import platform_limits

try:
    from astrbot.core import workspace as workspaces
    from astrbot.core.utils.astrbot_path import get_astrbot_root
except ImportError:  # not a public API; without it, only absolute paths are indexed
    logger.warning("Path Compass cannot find this AstrBot's workspaces")
    workspaces, get_astrbot_root = None, os.getcwd

try:
    from astrbot.core.star.session_plugin_manager import SessionPluginManager
except ImportError:
    logger.warning("Path Compass cannot find this AstrBot's session rules")
    SessionPluginManager = None

T = TypeVar("T")

IS_A_TURN = f"{PLUGIN_NAME}.turn"  # marks an event whose message we have heard
_HISTORY_PAGE = 5  # the host decodes a whole page on the event loop
_HOST_WAIT = 60.0
_IN_GROUP = " in "
_RESULT_PARTS = 8
# Shipyard Neo has the model give paths relative to this folder.
_SANDBOX_ROOTS = {"shipyard_neo": "/workspace"}
_FILESYSTEM_SERVER = re.compile(r"server-filesystem(@[^/\\]+|\.cmd|[/\\]dist[/\\]index\.js)?$")


class Host:
    """The running AstrBot. Make it on the event loop, and call what blocks from other threads."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._loop = asyncio.get_running_loop()
        self.root = os.path.realpath(get_astrbot_root())

    @property
    def zone_name(self) -> str | None:
        """AstrBot's time zone. It is read each time, since a change of it reloads no plugin."""
        return self._context.get_config().get("timezone") or None

    @property
    def has_callback(self) -> bool:
        """Whether a platform can fetch a file from AstrBot by an address."""
        return bool(self._context.get_config().get("callback_api_base"))

    def call(self, event: AstrMessageEvent, tool: Any, args: Mapping[str, Any] | None) -> Call:
        """Our record of a tool call that a hook reports."""
        chat = event.unified_msg_origin
        settings = self._provider_settings(chat)
        call = Call.of(
            tool.name,
            args or {},
            time.time(),
            chat=chat,
            by_member=not event.is_admin(),
            sandboxed=settings.get("computer_use_runtime") == "sandbox",
            sandbox_root=self.sandbox_root(chat),
            scope=scope(event),
            person=person(event),
            plugin_name=self._owner(getattr(tool, "handler_module_path", None)),
        )
        way = files_of(event)
        # Another session may be on another platform.
        is_same_platform = (call.sent_to or chat).partition(":")[0] == chat.partition(":")[0]
        call.is_confirmed = way.confirms and is_same_platform
        if way.goes_elsewhere:
            call.sent_to = ""
        if call.tool.base == "server":
            call.workspace = _server_folder(tool)
        return call

    def runtime(self, chat: str | None) -> str:
        return str(self._provider_settings(chat).get("computer_use_runtime", "none"))

    def workspace(self, chat: str) -> str | None:
        """The chat's working folder, if it is known. This blocks."""
        if workspaces is None:
            return None
        chat = session_of(chat)
        if workspaces.parse_webchat_umo(chat) is None:  # only WebChat projects can move theirs
            return str(workspaces.default_workspace_root(chat))
        try:
            return str(self.wait_for(workspaces.resolve_workspace_root_for_umo(chat)))
        except ValueError:  # a project folder that the host refuses, too
            return None

    def is_on(self, chat: str) -> bool:
        """Whether the session's rules allow this plugin; the host's hooks ignore them. Blocks."""
        if SessionPluginManager is None:
            return True
        asked = SessionPluginManager.is_plugin_enabled_for_session(session_of(chat), PLUGIN_NAME)
        return bool(self.wait_for(asked))

    def may_send(self, event: AstrMessageEvent, path: str) -> bool:
        """Ask send_message_to_user's rule, since a plugin's own send gets no check. Blocks."""
        # All that the host's rule reads of an agent's run.
        run = SimpleNamespace(context=SimpleNamespace(context=self._context, event=event))
        try:
            from astrbot.core.tools import message_tools as rule

            is_local = rule.is_local_runtime(run)
            workspace = self.wait_for(rule.workspace_root_for_context(run)) if is_local else None
            return rule._can_send_local_file(run, Path(path), workspace) is True
        except Exception as error:  # not a public API, so it may change in any way
            logger.exception("Path Compass cannot tell which files this AstrBot allows to be sent")
            raise CompassError("get_cannot_tell") from error

    def would_run(self, event: AstrMessageEvent, command: str, alias: str) -> bool:
        """Whether the host would run our command for that person, were it typed as ``alias``."""
        handler = _handler(command)
        if handler is None or not handler.enabled:
            return False
        config = self._context.get_config(event.unified_msg_origin)
        return all(
            alias in it.alias if hasattr(it, "alias") else it.filter(event, config)
            for it in handler.event_filters
        )

    async def add_turn(self, event: AstrMessageEvent, asked: str, answered: str) -> None:
        """Append an exchange to the chat's conversation, as the host does after a turn."""
        from astrbot.core.utils.session_lock import session_lock_manager

        chat, manager = event.unified_msg_origin, self._context.conversation_manager
        if not self._provider_settings(chat).get("enable", True):
            return
        async with session_lock_manager.acquire_lock(chat):  # a running agent would write over it
            current = await manager.get_curr_conversation_id(chat)
            if not (current and await manager.get_conversation(chat, current)):
                current = await manager.new_conversation(chat, event.get_platform_id())
            await manager.add_message_pair(
                current,
                {"role": "user", "content": asked},
                {"role": "assistant", "content": answered},
            )

    async def living_sandbox(self, chat: str) -> Any:
        """The chat's sandbox, if it is running. The host's own getter would boot a new one."""
        from astrbot.core.computer.computer_client import session_booter

        booter = session_booter.get(chat)
        return booter if booter and await booter.available() else None

    def sandbox_root(self, chat: str) -> str | None:
        return _SANDBOX_ROOTS.get(self._provider_settings(chat).get("sandbox", {}).get("booter"))

    def conversations(self) -> Iterator[Conversation]:
        """Yield each stored conversation once, though pages shift as chats go on. Blocks."""
        seen: set[str] = set()
        page = 0
        while items := self._history_page(page := page + 1):
            for item in items:
                if item.cid not in seen and self.is_on(item.user_id):
                    seen.add(item.cid)
                    updated = item.updated_at or time.time()
                    yield Conversation(
                        item.history or "[]",
                        item.created_at or updated,
                        updated,
                        self.workspace(item.user_id),
                        self.runtime(item.user_id) == "sandbox",
                        item.user_id,
                    )

    def wait_for(self, work: Coroutine[Any, Any, T], timeout: float | None = _HOST_WAIT) -> T:
        """Run ``work`` on the event loop, and block until it is done."""
        try:
            return asyncio.run_coroutine_threadsafe(work, self._loop).result(timeout)
        except TimeoutError as error:
            raise StorageError("busy") from error

    def _history_page(self, page: int) -> list[Any]:
        manager = self._context.conversation_manager
        items, _ = self.wait_for(manager.get_filtered_conversations(page, _HISTORY_PAGE))
        return list(items)

    def _provider_settings(self, chat: str | None) -> Any:
        return self._context.get_config(chat and session_of(chat)).get("provider_settings", {})

    def _owner(self, module: str | None) -> str:
        """The plugin that a tool came from; empty for AstrBot's own and for MCP tools."""
        for star in self._context.get_all_stars() if module else ():
            if star.module_path and f"{module}.".startswith(star.module_path.removesuffix("main")):
                return str(star.name)
        return ""


def _server_folder(tool: Any) -> str | None:
    """Where the MCP filesystem server starts a relative path: the first folder it was given."""
    client = getattr(getattr(tool, "_wrapped", tool), "mcp_client", None)
    config = getattr(client, "_mcp_server_config", None) or {}
    config = next(iter((config.get("mcpServers") or {}).values()), config)
    words = [str(word) for word in (config.get("command"), *(config.get("args") or ()))]
    if "url" in config or {"docker", "podman", "ssh"} & {*map(os.path.basename, words)}:
        return None
    named = [n for n, word in enumerate(words) if _FILESYSTEM_SERVER.search(word)]
    folders = [word for word in words[named[-1] + 1 :] if word != "--"] if named else []
    if not folders:
        return None
    own_home = "HOME" in (config.get("env") or {})
    folder = folders[0] if own_home else os.path.expanduser(folders[0])
    if folder.startswith(("-", "~")):
        return None
    return os.path.abspath(os.path.join(config.get("cwd") or "", folder))


def on_exit(session: str, report: Callable[[bool], object]) -> None:
    """Report when a running command of the host's shell ends, and whether it worked.

    The host has no event for that. Without its task, only a poll tells of the end.
    """
    try:
        from astrbot.core.computer.computer_client import get_local_booter

        task = get_local_booter().shell._sessions[session].wait_task
    except (ImportError, AttributeError, KeyError) as error:
        logger.warning(f"Path Compass cannot tell when a command will end: {error!r}")
    else:
        task.add_done_callback(lambda _: report(not task.cancelled() and task.result() == 0))


def loggers() -> list[Any]:
    """The host's log, and each plugin's own, to which an adapter from that plugin writes."""
    from astrbot.core.log import LogManager
    from astrbot.core.star.star import star_map

    of_plugin = getattr(LogManager, "get_plugin_logger", None)  # earlier hosts have one log
    own = [of_plugin(star.name) for star in star_map.values() if star.name] if of_plugin else []
    return [astrbot.logger, *own]


def _handler(command: str) -> Any:
    from astrbot.core.star.star_handler import star_handlers_registry

    plugin = __name__.removesuffix(".frontends.host.astrbot_api")
    return star_handlers_registry.get_handler_by_full_name(f"{plugin}.main_{command}")


def is_disabled(command: str) -> bool:
    """Whether the operator has switched one of our commands off in the console."""
    handler = _handler(command)
    return handler is not None and not handler.enabled


def _is_in_guild(event: AstrMessageEvent) -> bool:
    is_official = event.get_platform_name().startswith("qq_official")
    return is_official and bool(getattr(event.message_obj.raw_message, "guild_id", None))


def files_of(event: AstrMessageEvent) -> platform_limits.Files:
    """How files are sent to the event's chat."""
    way = platform_limits.files_on(event.get_platform_name())
    return way._replace(takes_files=False) if _is_in_guild(event) else way


def scope(event: AstrMessageEvent) -> str:
    """The chat that hits are kept under: the session, and its group where the id leaves that out.

    With ``unique_session`` on, DingTalk gives a person one session for all their groups.
    """
    chat, group = event.unified_msg_origin, event.get_group_id()
    spans_groups = group and group != event.session_id == event.get_sender_id()
    return f"{chat}{_IN_GROUP}{group}" if spans_groups else chat


def person(event: AstrMessageEvent) -> str:
    """Whose turn it is. A scheduled run is nobody's: its message is the model's own."""
    return str(event.get_sender_id()) if event.get_extra(IS_A_TURN) else ""


def is_a_command(event: AstrMessageEvent) -> bool:
    return bool(event.get_extra("handlers_parsed_params"))


def room(event: AstrMessageEvent) -> str:
    """Where a reply is read: with ``unique_session`` on, several chats share a group's screen."""
    group = event.get_group_id()
    return f"{event.get_platform_id()}:GroupMessage:{group}" if group else event.unified_msg_origin


def session_of(chat: str) -> str:
    """The host's own id for a ``scope``."""
    return chat.partition(_IN_GROUP)[0]


def _is_personal(event: AstrMessageEvent) -> bool:
    """Whether ``unique_session`` has put the sender's id into the session's."""
    sender = re.escape(event.get_sender_id())
    return bool(sender and re.search(f"(^|_){sender}($|[_%])", event.session_id))


def viewer(event: AstrMessageEvent) -> Viewer:
    """Who sent the event, and so how much of the index the reply may show."""
    chat = scope(event)
    if not event.is_admin():
        return Viewer(Sight.MEMBER, chat, bool(event.get_group_id()) and _is_personal(event))
    # A scheduled run has an event of its own making, so the chat's id must agree.
    private = event.is_private_chat() and is_one_to_one(chat)
    # WeCom's AI bot can be set to post every reply to its webhook's group.
    if getattr(event, "only_use_webhook_url_to_send", False):
        private = False
    return Viewer(Sight.EVERYTHING if private else Sight.GROUP, chat, _is_personal(event))


def outcome(result: Any) -> tool_table.Outcome:
    if result is None:
        return tool_table.Outcome.UNSURE
    if getattr(result, "isError", False):
        return tool_table.Outcome.REFUSED
    first = next(iter(getattr(result, "content", None) or ()), None)
    return tool_table.outcome(getattr(first, "text", ""))


def result_text(result: Any) -> str:
    parts = (getattr(result, "content", None) or ())[:_RESULT_PARTS]
    return "\n".join(free_text.bounded(getattr(part, "text", None) or "") for part in parts)


def parts_of(event: AstrMessageEvent) -> list[Any]:
    """The parts of the message, and of the one that it quotes."""
    parts = list(event.get_messages())
    quoted = (inner for part in parts if isinstance(part, Reply) for inner in part.chain or ())
    return [*parts, *quoted]


async def attachment(event: AstrMessageEvent) -> str | None:
    """The local copy of a file sent with the message, or with the one that it quotes."""
    file = next((part for part in parts_of(event) if isinstance(part, File)), None)
    if file is None:
        return None
    try:
        path = await file.get_file()
    except Exception as error:
        logger.exception("Path Compass could not fetch an attachment")
        raise CompassError("no_attachment") from error
    if not path:
        raise CompassError("no_attachment")
    return str(path)
