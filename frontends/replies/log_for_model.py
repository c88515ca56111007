"""The journal for the script and the tool: a line for each file and day, cut to size."""

from ...operations import pathlog
from ...search.vocabulary.periods import Period
from ...support import limits, paths
from .. import query_options
from ..arguments import Arguments
from ..request import Request
from ..text.formatting import Voice, mark, size_of

_ACTIVITIES = 100  # more than the size budget can show


def run(request: Request, args: Arguments) -> list[str]:
    period = query_options.period(request, " ".join(args.operands), request.voice.say("when"))
    return reply(request, period, request.path(args.value("under")), args.has("written"))


def reply(request: Request, period: Period, under: str | None, written: bool) -> list[str]:
    voice, viewer = request.voice, request.viewer
    found = pathlog.log(request.compass, viewer, period, voice.zone, under, written, _ACTIVITIES)
    hints = request.hints(viewer, not found.days)
    if not found.days:
        return [voice.say("log_empty", days=limits.JOURNAL_DAYS), *hints]
    return _fitted(found, limits.MAP_CHARS - size_of(hints), voice) + hints


def _fitted(log: pathlog.Log, budget: int, voice: Voice) -> list[str]:
    """As many entries as fit, and the first one however long it is."""
    activities = [(day, activity) for day in log.days for activity in log.days[day]]
    root = voice.shared_folder([activity.record.path for _, activity in activities])
    lines: list[str] = [voice.say("log")]
    if root:
        lines.append(f"root: {root}")
    more = voice.say("log_more")
    room = budget - size_of(voice.signed([*lines, more]))
    last_day = None
    for day, (record, at, actions) in activities:
        entry = [str(day)] if day != last_day else []  # so a day's heading is never shown alone
        path = voice.literal(paths.relative(record.path, root))
        entry.append(f"{voice.clock(at)} {mark(record)} {voice.done(actions)} {path}")
        room -= size_of(entry)
        if room < 0 and last_day is not None:
            return [*lines, more]
        lines += entry
        last_day = day
    return [*lines, more] if log.more else lines
