"""The optional function tool: search, map and note in one round trip, also from a sandbox."""

from __future__ import annotations

from typing import Any

from astrbot.api import FunctionTool

from ..support.errors import CompassError
from ..support.records import Query, Sight
from . import arguments, commands, host, replies
from .bot import Bot, explain_failure
from .request import Request
from .threads import off_loop
from .voice import Voice

NAME = "pathsearch"
_DESCRIPTION = (
    "Find files used before by part of their path or note. Try it before find or ls."
    " map: overview. note: pin path with text."
)
_PARAMETERS = {
    "type": "object",
    "properties": {
        "query": {"type": "string", "description": "Words, or empty"},
        "action": {"type": "string", "enum": ["search", "map", "note"]},
        "path": {"type": "string", "description": "Folder to look in, or file to note"},
        "text": {"type": "string"},
    },
    "required": ["query"],
}


class PathSearchTool(FunctionTool):
    """A subclass, because the host finds a tool's owner by the module of its class."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(name=NAME, description=_DESCRIPTION, parameters=_PARAMETERS)
        self._bot = bot

    async def call(self, context: Any, **given: Any) -> str:
        bot = self._bot
        voice = Voice(bot.compass.settings.reply_language)
        try:
            request = bot.request(host.viewer(context.context.event), voice)

            def answer() -> list[str]:
                cwd = None if request.sandbox else bot.host.workspace(request.viewer.chat)
                return _answer(request._replace(cwd=cwd, takes_options=False), given)

            return "\n".join(await off_loop(answer))
        except Exception as error:  # noqa: BLE001 - the model gets the cause, the log the rest
            return voice.signed([explain_failure(error, voice)])[0]


def _answer(request: Request, given: dict[str, Any]) -> list[str]:
    query, action, path, text = (
        "" if given.get(key) is None else str(given[key]).strip()
        for key in ("query", "action", "path", "text")
    )
    if action == "map":
        return replies.yaml_map(request, request.viewer, request.path(path or None))
    if action in ("", "search"):
        # Words only: a model that a stranger talks to must not be able to pass --all.
        words = commands.words_of(token.text for token in arguments.split(query))
        under, limit = request.path(path or None), request.compass.settings.search_limit
        lines = replies.search(
            request, request.viewer, Query(words, under=under, limit=limit, zone=request.voice.zone)
        )
    elif action != "note":
        raise CompassError("bad_value", option="action", value=action)
    elif request.viewer.sight is Sight.MEMBER:
        raise CompassError("admins_only")
    else:
        lines = replies.note(request, path or query, text or None)
    return request.voice.signed(lines)
