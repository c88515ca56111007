"""The replies to a clean: its preview, and what was removed with the way to undo that."""

from ...operations import pathclean
from ..arguments import Arguments, UsageError, quote
from ..request import Request
from ..text.formatting import Voice


def run(request: Request, args: Arguments) -> list[str]:
    compass, say, dead_only = request.compass, request.voice.say, args.has("dead")
    if not (args.operands or dead_only):
        raise UsageError("too_few")
    prefix = pathclean.prefix_of(compass, args.operands[0]) if args.operands else None
    if args.has("yes"):
        return cleaned(request.voice, prefix, pathclean.clean(compass, prefix, dead_only))
    preview = pathclean.preview(compass, request.viewer, prefix, dead_only)
    if not preview.rows:
        return [say("nothing_under", prefix=prefix or "/")]
    head = say("clean_preview", count=preview.rows, prefix=prefix or "/")
    return [head, *sample_rows(request, preview), say("clean_confirm")]


def cleaned(voice: Voice, prefix: str | None, done: pathclean.Cleaned | None) -> list[str]:
    say = voice.say
    if done is None:
        return [say("nothing_under", prefix=prefix or "/")]
    stopped = [say("clean_stopped", cause=done.problem)] if done.problem else []
    undo = voice.literal(f"/pathimport {quote(str(done.trash))}")
    return [*stopped, say("cleaned", count=done.rows), *([] if voice.on_page else [undo])]


def sample_rows(request: Request, preview: pathclean.Preview) -> list[str]:
    """The lines for a preview's few rows, and in a group a word on those that it hides."""
    lines = request.voice.rows(preview.sample)
    if not request.viewer.sees_all and len(preview.sample) < preview.rows:
        lines.append(request.voice.say("group_sample"))
    return lines
