"""The reply to a sweep: what it checked, and what it found."""

from ...operations.pathsweep import sweep
from ..arguments import Arguments
from ..request import Request


def run(request: Request, args: Arguments) -> list[str]:
    return reply(request)


def reply(request: Request) -> list[str]:
    return [request.voice.say("swept", **sweep(request.compass, request.progress)._asdict())]
