"""The script's ``explain``: why a call's paths would or would not be indexed."""

import json
import sys

from ...capture import Call, Candidate
from ...operations.intake.batch import extractor_of
from ...support import paths
from ...support.errors import CompassError
from ..arguments import Arguments, UsageError
from ..request import Request


def run(request: Request, args: Arguments) -> list[str]:
    if args.has("json"):
        if args.operands:
            raise UsageError("conflict", option="--json")
        calls = [_read_line(line, n) for n, line in enumerate(sys.stdin, 1) if line.strip()]
        return [json.dumps({"paths": [*map(_fields, found)]}) for found in _judge(request, calls)]
    if not args.operands:
        raise UsageError("too_few")
    tool, text = args.value("tool"), args.operands[0]
    cwd = request.path(args.value("cwd")) or request.cwd
    try:
        if tool is None:
            call = _call("astrbot_execute_shell", {"command": text}, cwd)
        else:
            call = _call(tool, json.loads(text), cwd)
    except (ValueError, TypeError, RecursionError):
        raise UsageError("bad_arguments") from None
    voice, threshold = request.voice, request.compass.settings.min_importance
    rows = [
        f"{c.verdict.value:<15} {c.source:<5} {c.score:.2f} {voice.literal(c.place.path)}"
        for c in _judge(request, [call])[0]
    ]
    head = voice.say("explain" if rows else "explain_none", threshold=threshold)
    return voice.signed([head, *rows])


def _read_line(line: str, number: int) -> Call:
    try:
        fields = json.loads(line.lstrip("\ufeff"))
        return _call(fields["tool"], fields["args"], fields.get("cwd") or None)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CompassError("bad_call", line=number) from None


def _call(tool: object, args: object, cwd: object) -> Call:
    if not (isinstance(tool, str) and isinstance(args, dict) and isinstance(cwd, str | None)):
        raise TypeError("not a tool call")
    return Call.of(tool, args, 0, workspace=cwd if cwd and paths.is_absolute(cwd) else None)


def _judge(request: Request, calls: list[Call]) -> list[list[Candidate]]:
    compass = request.compass
    extractor = extractor_of(compass)
    # The bot's process runs in AstrBot's root. Where that is unknown, the call's folder stands in.
    readings = [extractor.read(call, compass.astrbot_root or call.workspace) for call in calls]
    return extractor.candidates(readings)


def _fields(candidate: Candidate) -> dict[str, object]:
    return {
        "path": candidate.place.path,
        "source": candidate.source,
        "score": candidate.score,
        "verdict": candidate.verdict.value,
    }
