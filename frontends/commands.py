"""The commands that chat, script and tool share: arguments in, lines of text out.

Each imports its operation when it runs, so that the script starts quickly.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..operations import search as searching
from ..operations.compass import Compass, Progress, absolute, no_progress
from ..support import limits
from ..support.errors import CompassError
from ..support.records import Matches, Place, Query, Sight, Viewer
from . import arguments
from .arguments import Arguments, UsageError
from .voice import Voice, Words

if TYPE_CHECKING:
    from ..operations.cleaning import Preview
    from ..operations.history import Conversation
    from ..operations.status import Status


class Request(NamedTuple):
    """Who asks, and what only their front end knows."""

    compass: Compass
    viewer: Viewer
    voice: Voice
    cwd: str | None = None  # where relative paths start; None refuses them
    sandbox: str = ""  # the chat whose container the asker's paths may be in
    progress: Progress = no_progress
    attachment: str | None = None
    conversations: Callable[[], Iterable[Conversation]] = tuple
    host_warnings: Sequence[CompassError] = ()
    next_sweep: float | None = None
    takes_options: bool = True

    def path(self, text: str | None) -> str | None:
        return None if text is None else absolute(text, self.cwd)

    def viewer_for(self, args: Arguments) -> Viewer:
        if args.has("all") and self.viewer.sight is Sight.MEMBER:
            raise CompassError("admins_only")
        return self.viewer._replace(sight=Sight.EVERYTHING) if args.has("all") else self.viewer

    def hints(self, viewer: Viewer, nothing: bool) -> list[str]:
        if viewer.sight is Sight.MEMBER:
            return []
        if nothing and searching.is_empty(self.compass):
            return [self.voice.say("empty_hint")]
        return [] if viewer.sees_all or not self.takes_options else [self.voice.say("group_hint")]


def find(request: Request, args: Arguments, offset: int = 0) -> Matches:
    since, role = args.value("since"), args.value("role")
    query = Query(
        words=tuple(_at_home(word) for word in args.operands if word.strip()),
        role=role and role.lower(),
        under=request.path(args.value("under")),
        here=args.has("here"),
        since=None if since is None else request.compass.clock() - arguments.duration(since),
        limit=args.number("limit", limits.RESULT_ROWS) or request.compass.settings.search_limit,
    )
    viewer = request.viewer_for(args)
    return searching.search(request.compass, viewer, query, offset, with_tallies=args.has("json"))


def _at_home(word: str) -> str:
    return os.path.expanduser(word) if word.startswith(("~/", "~\\")) else word


def headline(voice: Voice, args: Arguments, found: Matches) -> str:
    words, count = " ".join(args.operands).strip(), len(found.records)
    if not count:
        return voice.say("no_match" if words else "no_rows", words=words)
    key = "found_approximate" if found.approximate else "found" if words else "found_hottest"
    return voice.say(key, count=count, words=words, guesses=" ".join(found.words))


def search(request: Request, args: Arguments) -> list[str]:
    found = find(request, args)
    return [
        headline(request.voice, args, found),
        *request.voice.rows(found.records, found.words),
        *request.hints(request.viewer_for(args), not found.records),
    ]


def yaml_map(request: Request, args: Arguments, budget: int = limits.MAP_CHARS) -> list[str]:
    """Hints are comments, so that the whole stays YAML."""
    from ..operations.mapping import atlas
    from .yaml_map import render

    viewer, under = request.viewer_for(args), request.path(args.operand(0))
    days = args.number("days", 3_650, units=("d", "天"))
    found = atlas(request.compass, viewer, under, days, request.voice.zone)
    hints = [f"# {hint}" for hint in request.hints(viewer, not any(found.folders.values()))]
    return render(found, budget - sum(len(hint) + 1 for hint in hints)) + hints


def chat_map(request: Request, args: Arguments) -> list[str]:
    lines = yaml_map(request, args, limits.MAP_CHARS - 30)  # room for the heading and the fence
    fenced = ["```yaml", *lines, "```"] if request.voice.markdown else lines
    return [request.voice.say("map"), *fenced]


def note(request: Request, args: Arguments) -> list[str]:
    from ..operations import notes

    voice, compass = request.voice, request.compass
    place = Place(named := absolute(args.operands[0], request.cwd))
    if request.sandbox and notes.is_in_sandbox(compass, place.path, request.sandbox):
        place = place._replace(sandbox=request.sandbox)
    text = args.operand(1)
    if text and not place.sandbox:
        place, text = notes.mend_split(compass, place, text)
        if place.path != named and text in ("", "--remove"):
            raise UsageError("too_many")
    if args.has("remove"):
        if text is not None:
            raise UsageError("conflict", option="--remove")
        return [voice.say("note_removed", path=notes.remove_note(compass, place).path)]
    place, stat = notes.note(compass, place, text)
    lines: list[str] = [voice.say("filed" if text is None else "noted", path=place.path)]
    return [*lines, voice.say("filed_missing")] if stat and not stat.exists else lines


def chat_note(request: Request, args: Arguments) -> list[str]:
    if len(args.operands) < 2 and not args.has("remove"):
        raise UsageError("too_few")
    return note(request, args)


def sweep(request: Request, args: Arguments) -> list[str]:
    from ..operations import upkeep

    report = upkeep.sweep(request.compass, request.progress)
    return [request.voice.say("swept", **report._asdict())]


def status(request: Request, args: Arguments) -> list[str]:
    viewer = request.viewer_for(args)
    found, warnings, facts = health(request, viewer)
    hints = request.hints(viewer, not found.totals.rows) if found.totals else []
    return [request.voice.say("status"), *(f"⚠ {text}" for text in warnings), *facts, *hints]


def health(request: Request, viewer: Viewer) -> tuple[Status, list[str], list[str]]:
    """The status, with its warnings and its other facts as sentences."""
    from ..operations.status import status

    say, settings = request.voice.say, request.compass.settings
    found = status(request.compass, viewer)
    capture, sweeping = (
        say("on" if on else "off") for on in (settings.capture_enabled, settings.sweep_enabled)
    )
    facts: list[str] = [
        say("status_switches", capture=capture, threshold=settings.min_importance, sweep=sweeping),
        say("status_database", file=request.compass.store.file),
    ]
    if totals := found.totals:
        facts.append(say("status_rows", rows=totals.rows, **totals._asdict()))
        if totals.roles:
            roles = Words(", ".join(f"{role} {count}" for role, count in totals.roles.items()))
            facts.append(say("status_roles", roles=roles))
        last = found.last_sweep
        facts.append(say("status_last_sweep", at=last.at) if last else say("status_never_swept"))
    if request.next_sweep:
        facts.append(say("status_next_sweep", at=request.next_sweep))
    return found, [request.voice.error(w) for w in (*found.warnings, *request.host_warnings)], facts


def export(request: Request, args: Arguments) -> list[str]:
    from ..operations.exporting import export

    prefix = request.path(args.operand(1))
    file, count = export(request.compass, args.operands[0], prefix, args.has("force"))
    return [request.voice.say("exported", count=count, file=file)]


def import_(request: Request, args: Arguments) -> list[str]:
    from ..operations.history import import_history
    from ..operations.importing import import_file

    say, compass = request.voice.say, request.compass
    if args.has("history"):
        if args.operands or args.has("map"):
            raise UsageError("conflict", option="--history")
        count, report = import_history(compass, request.conversations, request.progress)
        return [say("history_done", count=count, **vars(report))]
    name = args.operand(0) or request.attachment
    if name is None:
        raise UsageError("too_few")
    mappings = arguments.mappings(args.options.get("map", []))
    report = import_file(compass, name, request.cwd, mappings, request.progress)
    if not (report.added or report.merged or report.skipped):
        return [say("import_empty")]
    causes = [say("skipped_line", line=line, cause=cause) for line, cause in report.causes]
    return [say("imported", **vars(report)), *causes]


def clean(request: Request, args: Arguments) -> list[str]:
    from ..operations import cleaning

    say, compass, dead_only = request.voice.say, request.compass, args.has("dead")
    if not (args.operands or dead_only):
        raise UsageError("too_few")
    prefix = cleaning.prefix_of(compass, args.operands[0]) if args.operands else None
    if not args.has("yes"):
        preview = cleaning.preview(compass, request.viewer, prefix, dead_only)
        if preview.rows:
            head = say("clean_preview", count=preview.rows, prefix=prefix or "/")
            return [head, *_sample(request, preview), say("clean_confirm")]
    elif done := cleaning.clean(compass, prefix, dead_only):
        stale = [say("pins_left", cause=done.sheet_problem)] if done.sheet_problem else []
        undo = request.voice.literal(f"/pathimport {arguments.quote(str(done.trash))}")
        return [*stale, say("cleaned", count=done.rows), undo]
    return [say("nothing_under", prefix=prefix or "/")]


def forget(request: Request, args: Arguments) -> list[str]:
    from ..operations import cleaning, forgetting

    say, compass = request.voice.say, request.compass
    prefix = cleaning.prefix_of(compass, args.operands[0])
    if args.has("undo"):
        if args.has("yes"):
            raise UsageError("conflict", option="--undo")
        forgetting.lift_ban(compass, prefix)
        return [say("ban_lifted")]
    if not args.has("yes"):
        preview = cleaning.preview(compass, request.viewer, prefix)
        head = say("forget_preview", count=preview.rows, prefix=prefix)
        return [head, *_sample(request, preview), say("forget_confirm")]
    count, copies = forgetting.forget(compass, prefix)
    named = [request.voice.literal(str(copy)) for copy in copies]
    return [say("forgotten", count=count), *([say("forgotten_copies"), *named] if named else [])]


def _sample(request: Request, preview: Preview) -> list[str]:
    hidden = not request.viewer.sees_all and len(preview.sample) < preview.rows
    return request.voice.rows(preview.sample) + [request.voice.say("group_sample")] * hidden
