"""The replies to an import, from a file or from AstrBot's stored conversations."""

from collections.abc import Sequence

from ...operations.pathimport import import_file
from .. import arguments
from ..arguments import Arguments, UsageError
from ..request import Request


def run(request: Request, args: Arguments) -> list[str]:
    if args.has("history"):
        if args.operands or args.has("map") or args.has("encoding"):
            raise UsageError("conflict", option="--history")
        return from_history(request)
    name = args.operand(0) or request.attachment
    if name is None:
        raise UsageError("too_few")
    mappings = arguments.mappings(args.options.get("map", []))
    return from_file(request, name, mappings, args.value("encoding"))


def from_file(
    request: Request, name: str, mappings: Sequence[tuple[str, str]], encoding: str | None = None
) -> list[str]:
    say = request.voice.say
    report = import_file(request.compass, name, request.cwd, mappings, request.progress, encoding)
    if not (report.added or report.merged or report.skipped):
        return [say("import_empty")]
    causes = [say("skipped_line", line=line, cause=cause) for line, cause in report.causes]
    key = "imported"
    if request.voice.detailed:  # programs read the script's one line of counts
        if not (report.added or report.merged):
            key = "imported_nothing"
        elif report.undoing:
            key = "undone"
    lines: list[str] = [say(key, **vars(report)), *causes]
    if report.again:
        lines.append(say("undone_before"))
    if report.missing:
        key = "import_missing" if request.viewer.sees_all else "import_missing_in_group"
        lines.append(say(key, count=report.missing, path=report.first_missing))
    return lines


def from_history(request: Request) -> list[str]:
    from ...operations.pathimport_history import import_history  # it loads every reader

    say = request.voice.say
    done = import_history(request.compass, request.conversations, request.progress)
    lines: list[str] = [say("history_done", count=done.conversations, **vars(done.rows))]
    return [*lines, say("history_words", count=done.with_words)] if done.with_words else lines
