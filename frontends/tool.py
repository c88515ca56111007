"""The optional function tool: search, map, log and note in one round trip, also from a sandbox."""

from typing import Any

from astrbot.api import FunctionTool

from ..support.errors import CompassError
from . import arguments, query_options
from .arguments import Syntax
from .commands import COMMANDS, FILTERS
from .host import astrbot_api
from .host.chat_replies import explain_failure
from .host.event_handlers import Bot
from .host.worker_threads import off_loop
from .replies import log_for_model, map_for_model, pathnote, search_for_model
from .request import Request
from .text.formatting import Voice

NAME = "pathsearch"
_DESCRIPTION = "Find a file from earlier work. Also map, log, note."
_ACTIONS = ["search", "map", "log", "note"]
# Under skills_like the host shows these without the description, so each explains itself.
_PARAMETERS = {
    "type": "object",
    "properties": {
        "query": {
            "type": "string",
            "description": "User's words as said, then ' + ' and likely name words in the"
            " other language too. log: a date",
        },
        "action": {
            "type": "string",
            "enum": _ACTIONS,
            "description": "map: overview. log: activity",
        },
        "path": {"type": "string", "description": "Folder, or file to note"},
        "text": {"type": "string", "description": "The note"},
    },
    "required": ["query"],
}
# The tool knows --all only to drop it: a model that a stranger talks to must not widen its view.
_QUERY = Syntax(f"[words] {FILTERS} [--all] [--days N]", most=None, lenient=True)


class PathSearchTool(FunctionTool):
    """The tool. It is a subclass because the host finds its owner by the module of its class."""

    def __init__(self, bot: Bot) -> None:
        super().__init__(name=NAME, description=_DESCRIPTION, parameters=_PARAMETERS)
        self._bot = bot

    async def call(self, context: Any, **given: Any) -> str:
        bot = self._bot
        voice = Voice(bot.compass.settings.reply_language, brief=True)
        try:
            request = bot.request(astrbot_api.viewer(context.context.event), voice)

            def answer() -> list[str]:
                if not bot.host.is_on(request.viewer.chat):
                    raise CompassError("off_here")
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
    if action == "note":
        COMMANDS["pathnote"].check_open_to(request.viewer)
        return request.voice.signed(pathnote.note(request, path or query, text or None))
    typed = arguments.parse(arguments.split(query), _QUERY)
    under = request.path(path or typed.value("under"))
    if action == "map":
        return map_for_model.reply(request, under, query_options.days(typed))
    if action == "log":
        when = " ".join(typed.operands) or typed.value("since") or ""
        period = query_options.period(request, when, "query")
        lines = log_for_model.reply(request, period, under, typed.has("written"))
    elif action in ("", "search"):
        lines = search_for_model.reply(
            request, query_options.query(request, typed)._replace(under=under)
        )
    else:
        raise CompassError("bad_value", option="action", value=action, choices=" ".join(_ACTIONS))
    return request.voice.signed(lines)
