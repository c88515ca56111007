"""The slash commands: a message in, the lines of its reply out."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..compat import add_released_names
from ..support.errors import CompassError
from ..support.records import Sight
from . import arguments, commands
from .arguments import Arguments, Syntax, UsageError
from .request import Request


class Command(NamedTuple):
    """``public`` if members may use it."""

    run: Callable[[Request, Arguments], list[str]]
    syntax: Syntax
    public: bool = False


FILTERS = "[--role ROLE] [--under DIR] [--here] [--since 3d] [--kind KIND] [--written] [--all]"
SEARCH = Syntax(
    f"[words] {FILTERS}",
    most=None,
    flags=("here", "written", "all"),
    valued=("role", "under", "since", "kind"),
)
COMMANDS = {
    "pathsearch": Command(commands.search, SEARCH, public=True),
    "pathmap": Command(
        commands.chat_map,
        Syntax("[dir] [--days N] [--all]", most=1, flags=("all",), valued=("days",)),
        public=True,
    ),
    "pathlog": Command(
        commands.log,
        Syntax(
            "[when] [--under DIR] [--written] [--all]",
            most=3,
            flags=("written", "all"),
            valued=("under",),
        ),
        public=True,
    ),
    "pathnote": Command(
        commands.chat_note,
        Syntax("<path> <text | --remove>", 1, 2, free_text=True, flags=("remove",)),
    ),
    "pathsweep": Command(commands.sweep, Syntax("")),
    "pathstatus": Command(commands.status, Syntax("[--all]", flags=("all",))),
    "pathexport": Command(
        commands.export, Syntax("<file> [prefix] [--force]", 1, 2, flags=("force",))
    ),
    "pathimport": Command(
        commands.import_,
        Syntax(
            "<file> [--map OLD=NEW] [--encoding NAME] | --history",
            most=1,
            flags=("history",),
            valued=("map", "encoding"),
        ),
    ),
    "pathclean": Command(
        commands.clean, Syntax("<prefix> [--dead] [--yes]", most=1, flags=("dead", "yes"))
    ),
    "pathforget": Command(
        commands.forget, Syntax("<prefix> [--yes | --undo]", 1, 1, flags=("yes", "undo"))
    ),
}


def answer(name: str, message: str, request: Request) -> list[str]:
    """The reply to ``message``, whose first word is the command under whatever name it has."""
    command, voice = COMMANDS[name], request.voice
    try:
        # The console can open a command to everyone; the rows stay closed.
        if request.viewer.sight is Sight.MEMBER and not command.public:
            raise CompassError("admins_only")
        tokens = list(arguments.split(message))[1:]
        if arguments.asks_for_help(tokens, command.syntax):
            from .text.help import help_for

            return help_for(name.removeprefix("path"), f"/{name}", command.syntax, voice)
        return command.run(request, arguments.parse(tokens, command.syntax))
    except UsageError as error:
        usage = f"/{name} {command.syntax.usage}".strip()
        return [voice.say("usage", cause=error, usage=usage)]
    except CompassError as error:
        return [voice.error(error)]


add_released_names(__name__)
