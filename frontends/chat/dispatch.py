"""The slash commands: a message in, the lines of its reply out."""

from __future__ import annotations

from ...operations.shared.numbered_lists import Screen
from ...support.errors import CompassError
from .. import arguments, commands
from ..arguments import UsageError
from ..request import Request
from ..text import help

COMMANDS = commands.TABLE.chat


def answer(name: str, message: str, request: Request) -> list[str]:
    """The reply to ``message``, whose first word is the command under whatever name it has."""
    chat = request.viewer.chat
    screen = Screen(request.compass.shortlists, request.room or chat, chat, request.person)
    try:
        return _answer(name, message, request._replace(screen=screen))
    finally:
        screen.settle()


def _answer(name: str, message: str, request: Request) -> list[str]:
    command, voice = COMMANDS[name], request.voice
    try:
        # The console can open a command to everyone; the rows stay closed.
        command.check_open_to(request.viewer)
        tokens = list(arguments.split(message))[1:]
        if arguments.asks_for_help(tokens, command.syntax):
            return help.render(command.help, f"/{name}", command.syntax, voice)
        return command.run(request, arguments.parse(tokens, command.syntax))
    except UsageError as error:
        usage = f"/{name} {command.syntax.usage}".strip()
        return [voice.say("usage", cause=error, usage=usage)]
    except CompassError as error:
        return [voice.error(error)]
