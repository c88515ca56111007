"""Running a slash command: a message in, the lines of its reply out."""

from ...operations.shared.numbered_lists import Screen
from ...support.errors import CompassError
from .. import arguments
from ..arguments import UsageError
from ..commands import COMMANDS
from ..request import Request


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
            return command.help_lines(f"/{name}", voice)
        return command.run(request, arguments.parse(tokens, command.syntax))
    except UsageError as error:
        return [voice.say("usage", cause=error, usage=command.usage(f"/{name}"))]
    except CompassError as error:
        return [voice.error(error)]
