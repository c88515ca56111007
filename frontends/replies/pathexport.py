"""The reply to an export: how many rows went to which file."""

from ...operations.pathexport import export
from ...support.errors import CompassError
from ..arguments import Arguments
from ..request import Request


def run(request: Request, args: Arguments) -> list[str]:
    if not (request.takes_options or request.viewer.sees_all):
        raise CompassError("only_in_private")
    prefix = request.path(args.operand(1))
    file, count = export(request.compass, args.operands[0], prefix, args.has("force"))
    lines: list[str] = [request.voice.say("exported", count=count, file=file)]
    if request.voice.detailed or request.compass.bans.count():
        lines.append(request.voice.say("export_has_no_bans"))
    return lines
