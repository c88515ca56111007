"""The replies to a forget: its preview, what was erased, and the lifting of its ban."""

from ...operations import pathclean, pathforget
from ..arguments import Arguments, UsageError, quote
from ..request import Request
from .pathclean import sample_rows


def run(request: Request, args: Arguments) -> list[str]:
    prefix = pathclean.prefix_of(request.compass, args.operands[0])
    if args.has("undo"):
        if args.has("yes"):
            raise UsageError("conflict", option="--undo")
        return lift_ban(request, prefix)
    if args.has("yes"):
        return forget(request, prefix)
    say = request.voice.say
    preview = pathforget.preview(request.compass, request.viewer, prefix)
    head = say("forget_preview", count=preview.rows, prefix=prefix)
    trashed = [say("forget_trash", count=preview.trashed)] if preview.trashed else []
    files = say("forget_kept", count=preview.kept) if preview.kept else say("files_untouched")
    return [head, *sample_rows(request, preview), *trashed, files, say("forget_confirm")]


def forget(request: Request, prefix: str) -> list[str]:
    say = request.voice.say
    count, trashed, kept, copies, problem = pathforget.forget(request.compass, prefix)
    undo = f"/pathforget {quote(prefix)} --undo"
    lines: list[str] = [say("forgotten", count=count, undo=undo)]
    if trashed:
        lines.append(say("forgotten_trash", count=trashed))
    if kept:
        lines.append(say("forgotten_kept", count=kept))
    if copies and not request.viewer.sees_all:  # an export may be named for what it holds
        lines.append(say("forgotten_copies_in_group", count=len(copies)))
    elif copies:
        lines += [say("forgotten_copies"), *(request.voice.literal(str(copy)) for copy in copies)]
    if problem:
        lines.append(say("forget_again", cause=problem))
    return lines


def lift_ban(request: Request, prefix: str) -> list[str]:
    cause = pathforget.lift_ban(request.compass, prefix)
    return [request.voice.say("ban_lifted_in_vain" if cause else "ban_lifted", cause=cause)]
