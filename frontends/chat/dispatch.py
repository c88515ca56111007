"""Running a chat's command: a message in, the lines of its reply out."""

from ...operations.shared.numbered_lists import Screen
from ...support.errors import CompassError
from .. import arguments
from ..arguments import UsageError
from ..commands import COMMANDS
from ..request import Request
from . import pathget


def answer(name: str, message: str, request: Request) -> list[str]:
    """The reply to ``message``, whose first word is the command under whatever name it has."""
    screen, reply = _screen(request), []
    try:
        reply = _answer(name, message, request._replace(screen=screen))
    finally:
        screen.settle(reply)
    return reply


def answer_if_sure(sentence: str, words: str, request: Request) -> list[str]:
    """The reply to a plain sentence that asks for a file; none if it is left to the model."""
    screen = _screen(request)
    if reply := pathget.if_sure(request._replace(screen=screen), sentence, words):
        screen.settle(reply)
    return reply


def _screen(request: Request) -> Screen:
    chat = request.viewer.chat
    return Screen(request.compass.shortlists, request.room or chat, chat, request.person)


def _answer(name: str, message: str, request: Request) -> list[str]:
    command, voice = COMMANDS[name], request.voice
    by_alias = command.alias and message.lstrip("/").startswith(command.alias)
    called = f"/{command.alias if by_alias else name}"
    try:
        # The console can open a command to everyone; the rows stay closed.
        command.check_open_to(request.viewer)
        tokens = list(arguments.split(message))[1:]
        if arguments.asks_for_help(tokens, command.syntax):
            return command.help_lines(called, voice)
        return command.run(request, arguments.parse(tokens, command.syntax))
    except UsageError as error:
        return [voice.say("usage", cause=error, usage=command.usage(called, voice))]
    except CompassError as error:
        return [voice.error(error)]
