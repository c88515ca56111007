"""What chat, script, tool and page share: typed values in, lines of text out.

Each imports its operation when it runs, so that the script starts quickly.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..formats.cheat_sheet import one_line
from ..operations import search as searching
from ..operations.compass import absolute
from ..operations.shared.typed_paths import meant
from ..support import limits, paths
from ..support.errors import CompassError
from ..support.records import Matches, Place, Query, Sight, Viewer
from . import arguments
from .arguments import UsageError
from .request import Request
from .text.voice import Voice, Words, size_of

if TYPE_CHECKING:
    from ..operations.pathclean import Cleaned, Preview
    from ..operations.pathstatus import Status
    from ..search.vocabulary.time_phrases import Period

_BRIDGES = 4


def search(request: Request, viewer: Viewer, query: Query) -> list[str]:
    voice = request.voice
    found = searching.search(request.compass, viewer, query)
    request.keep(viewer, found.records)
    if not found.records:
        return miss(request, viewer, query)
    lines = [
        headline(voice, query.words, found),
        *voice.rows(found.records, found.words, found.lacking),
    ]
    # To a member, a mere guess may be a miss too.
    is_guess = found.approximate and not found.sure
    hints = request.hints(viewer, is_guess and viewer.sight is Sight.MEMBER)
    if not voice.detailed:
        return lines + hints
    if found.approximate:
        hints += _unread_words(request, viewer)
    if query.words and not (found.sure or found.approximate):
        lines.append(voice.say("first_is_guess"))
    if found.more:
        return [*lines, *hints, _more(request, viewer, query)]
    return lines + hints


def miss(request: Request, viewer: Viewer, query: Query) -> list[str]:
    voice, hints = request.voice, request.hints(viewer, True)
    head = headline(voice, query.words, Matches([], (), False, []))
    if not voice.detailed:
        return [head, *hints]
    advice = [] if voice.say("empty_hint") in hints else [_what_to_try(voice, viewer, query)]
    return [head, *advice, *hints, *_unread_words(request, viewer)]


def _unread_words(request: Request, viewer: Viewer) -> list[str]:
    problems = searching.unread_words(request.compass) if viewer.sees_all else ()
    return [request.voice.error(problem) for problem in problems[:1]]


def _what_to_try(voice: Voice, viewer: Viewer, query: Query) -> str:
    """Advice after a miss. It never depends on the index, which a member must not learn of."""
    filtered = is_filtered(query)
    hint = voice.say("miss_filtered_hint" if filtered else "miss_hint")
    if viewer.sight is not Sight.MEMBER:
        return hint
    return voice.say("member_hint", hint=hint if query.words or filtered else Words()).strip()


def is_filtered(query: Query) -> bool:
    return any((query.role, query.kind, query.under, query.here, query.since, query.written))


def _more(request: Request, viewer: Viewer, query: Query) -> str:
    voice, most = request.voice, limits.RESULT_ROWS
    total, exact = searching.counts(request.compass, viewer, query)
    if exact == total:
        key = "more_brief" if voice.brief else "more_rows"
        return voice.say(key, total=Words(f"{most}+" if total > most else total), count=query.limit)
    loose = Words(f"{most - exact}+" if total > most else total - exact)
    key = "more_brief_loose" if voice.brief else "more_loose"
    return voice.say(key, exact=exact, loose=loose, count=query.limit)


def headline(voice: Voice, typed: Sequence[str], found: Matches) -> str:
    words, count = " ".join(typed).strip(), len(found.records)
    if not count:
        return voice.say("no_match" if words else "no_rows", words=words)
    loose = sum(row.is_loose for row in found.ranked[:count])
    if not (loose or found.approximate):
        key = "found" if words else "found_hottest"
        return voice.say("found_brief" if voice.brief else key, count=count, words=words)
    if bridges := ", ".join(f"{word} → {other}" for word, other in found.bridges[:_BRIDGES]):
        says_all = voice.brief or found.bridges[0][0] == words
        words = bridges if says_all else f"{words}; {bridges}"
    if not found.approximate:
        return voice.say("found_and_loose", count=count - loose, loose=loose, words=words)
    if not found.sure:
        return voice.say("found_guess", count=count, words=words)
    key = "found_sure_and_others" if count > 1 else "found_sure"
    return voice.say(key, count=count, words=words)


def find(request: Request, viewer: Viewer, query: Query) -> list[str]:
    from ..operations.search_for_model import find
    from .text.rows_for_model import rows

    voice = request.voice
    found = find(request.compass, viewer, query)
    lines, hints = rows(found, voice), request.hints(viewer, not found.records)
    if found.is_sure:
        advice = [] if found.records[0].alive else [voice.say("find_next_after_gone")]
        return [voice.say("find_sure"), *lines, *advice, *hints]
    if lines:
        key = "find_guess_of_more" if found.is_full else "find_guess"
        head = voice.say(key if query.words else "found_hottest", count=len(lines))
        return [head, *lines, voice.say("find_next"), *hints]
    hint = voice.say("miss_filtered_hint" if is_filtered(query) else "find_next_after_nothing")
    if viewer.sight is Sight.MEMBER:
        hint = voice.say("member_hint", hint=hint)
    return [voice.say("find_nothing"), hint, *hints]


def yaml_map(
    request: Request,
    viewer: Viewer,
    under: str | None,
    days: int | None = None,
    budget: int = limits.MAP_CHARS,
) -> list[str]:
    """Hints are comments, so that the whole stays YAML."""
    from ..operations.pathmap import overview
    from .text.map_as_yaml import render

    found = overview(request.compass, viewer, under, days, request.voice.zone)
    hints = [f"# {hint}" for hint in request.hints(viewer, not any(found.folders.values()))]
    return render(found, budget - size_of(hints)) + hints


def list_map(request: Request, viewer: Viewer, under: str | None, days: int | None) -> list[str]:
    from ..operations.pathmap import overview
    from .text.map_as_list import render

    voice, places = request.voice, request.places()
    found = overview(request.compass, viewer, under, days, voice.zone)
    rows = [row for listed in found.folders.values() for it in listed for row in it.hottest]
    head = voice.say("map_of", folder=places.folder(under, rows)) if under else voice.say("map")
    hints = request.hints(viewer, not any(found.folders.values()))
    taken = size_of(voice.signed([head, *hints]))
    lines = render(
        found, limits.MAP_CHARS - taken, voice, places.inside(under) if under else places
    )
    return [head, *lines, *hints] if lines else [voice.say("no_rows"), *hints]


def log(
    request: Request,
    viewer: Viewer,
    period: Period,
    under: str | None = None,
    written: bool = False,
) -> list[str]:
    from ..operations import pathlog
    from .text.log_for_script import render

    voice = request.voice
    found = pathlog.log(request.compass, viewer, period, voice.zone, under, written)
    hints = request.hints(viewer, not found.days)
    if not found.days:
        return [voice.say("log_empty", days=limits.JOURNAL_DAYS), *hints]
    return render(found, limits.MAP_CHARS - size_of(hints), voice) + hints


def note(request: Request, path: str, text: str | None) -> list[str]:
    """Without ``text``, the path is only indexed."""
    from ..operations import pathnote

    place, say = _place(request, path), request.voice.say
    if isinstance(place, list):
        return place
    if text and not place.sandbox and _number(request, path) is None:
        whole, text = pathnote.mend_split(request.compass, place, text)
        if whole != place and text in ("", "--remove", "--undo"):
            raise UsageError("too_many")
        place = whole
    old = "" if text is None else pathnote.stored(request.compass, place)
    real, stat = pathnote.note(request.compass, place, text, old)
    shown = _shown_path(request, place, real)
    lines: list[str] = [say("indexed" if text is None else "noted", path=shown)]
    if old != one_line(text or ""):
        lines += _old_note(request, shown, old)
    if stat and not stat.exists:
        lines.append(say("indexed_missing"))
    if text and not request.viewer.sees_all:
        lines.append(say("note_in_group"))
    return lines


def remove_note(request: Request, path: str) -> list[str]:
    from ..operations import pathnote

    place = _place(request, path)
    if isinstance(place, list):
        return place
    old = pathnote.stored(request.compass, place)
    shown = _shown_path(request, place, pathnote.remove_note(request.compass, place, old))
    return [request.voice.say("note_removed", path=shown), *_old_note(request, shown, old)]


def undo_note(request: Request, path: str) -> list[str]:
    from ..operations import pathnote

    place, say = _place(request, path), request.voice.say
    if isinstance(place, list):
        return place
    real, text = pathnote.undo_note(request.compass, place)
    now = say("note_is", note=text) if request.viewer.sees_all else say("note_is_hidden")
    return [say("note_restored", path=_shown_path(request, place, real)), now]


def _shown_path(request: Request, typed: Place, real: Place) -> str:
    """A group is not told where a link leads."""
    return real.path if request.viewer.sees_all else paths.normalise(typed.path)


def _old_note(request: Request, path: str, old: str) -> list[str]:
    if not old:
        return []
    if request.viewer.sees_all:
        return [request.voice.say("note_was", note=old)]
    return [request.voice.say("note_was_hidden", undo=f"/pathnote {arguments.quote(path)} --undo")]


def _place(request: Request, typed: str) -> Place | list[str]:
    """Where a path, a row's number or its name points, or else a reply that lists namesakes."""
    from ..operations import pathnote
    from .chat import names_and_numbers

    if (nth := _number(request, typed)) is not None:
        return names_and_numbers.picked(request, nth)[1].place
    if request.cwd is None and pathnote.is_name(typed):
        named = names_and_numbers.rows_meant(request, request.viewer, typed)
        if not named:
            raise CompassError("name_unknown", name=typed)
        if len(named) == 1:
            return named[0].place
        shown = named[: request.compass.settings.search_limit]
        request.keep(request.viewer, shown)
        key = "name_ambiguous_pick" if request.person else "name_ambiguous"
        return [request.voice.say(key, count=len(named), name=typed), *request.voice.rows(shown)]
    path = meant(request.compass, typed, request.cwd)
    if (
        request.sandbox
        and typed.startswith("/")
        and pathnote.is_in_sandbox(request.compass, typed, request.sandbox)
    ):
        return Place(absolute(typed), request.sandbox)
    return Place(path)


def _number(request: Request, typed: str) -> int | None:
    """With no list to pick from, a number that is a row's whole name means that row."""
    from .chat import names_and_numbers

    nth = names_and_numbers.number(typed) if request.person else None
    if nth is None or (request.screen and request.screen.list_to_pick_from()):
        return nth
    return None if names_and_numbers.rows_meant(request, request.viewer, typed) else nth


def sweep(request: Request) -> list[str]:
    from ..operations import pathsweep

    report = pathsweep.sweep(request.compass, request.progress)
    return [request.voice.say("swept", **report._asdict())]


def status(request: Request, viewer: Viewer) -> list[str]:
    found, warnings, facts = health(request, viewer)
    hints = request.hints(viewer, not found.totals.rows) if found.totals else []
    return [request.voice.say("status"), *(f"⚠ {text}" for text in warnings), *facts, *hints]


def health(request: Request, viewer: Viewer) -> tuple[Status, list[str], list[str]]:
    """The status, with its warnings and its other facts as sentences."""
    from ..operations.pathstatus import status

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
        if totals.roles and not request.voice.on_page:  # which has its own names for them
            roles = Words(", ".join(f"{role} {count}" for role, count in totals.roles.items()))
            facts.append(say("status_roles", roles=roles))
        last = found.last_sweep
        facts.append(say("status_last_sweep", at=last.at) if last else say("status_never_swept"))
    if request.next_sweep:
        facts.append(say("status_next_sweep", at=request.next_sweep))
    return found, [request.voice.error(w) for w in (*found.warnings, *request.host_warnings)], facts


def import_file(
    request: Request, name: str, mappings: Sequence[tuple[str, str]], encoding: str | None = None
) -> list[str]:
    from ..operations.pathimport import import_file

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


def import_history(request: Request) -> list[str]:
    from ..operations.pathimport_history import import_history

    count, report = import_history(request.compass, request.conversations, request.progress)
    return [request.voice.say("history_done", count=count, **vars(report))]


def clean_preview(request: Request, prefix: str | None, dead_only: bool) -> list[str]:
    from ..operations import pathclean

    say = request.voice.say
    preview = pathclean.preview(request.compass, request.viewer, prefix, dead_only)
    if not preview.rows:
        return [say("nothing_under", prefix=prefix or "/")]
    head = say("clean_preview", count=preview.rows, prefix=prefix or "/")
    return [head, *_sample(request, preview), say("clean_confirm")]


def clean(request: Request, prefix: str | None, dead_only: bool) -> list[str]:
    from ..operations import pathclean

    return cleaned(request.voice, prefix, pathclean.clean(request.compass, prefix, dead_only))


def cleaned(voice: Voice, prefix: str | None, done: Cleaned | None) -> list[str]:
    say = voice.say
    if done is None:
        return [say("nothing_under", prefix=prefix or "/")]
    stale = [say("pins_left", cause=done.sheet_problem)] if done.sheet_problem else []
    undo = voice.literal(f"/pathimport {arguments.quote(str(done.trash))}")
    return [*stale, say("cleaned", count=done.rows), *([] if voice.on_page else [undo])]


def forget_preview(request: Request, prefix: str) -> list[str]:
    from ..operations import pathforget

    say = request.voice.say
    preview = pathforget.preview(request.compass, request.viewer, prefix)
    head = say("forget_preview", count=preview.rows, prefix=prefix)
    trashed = [say("forget_trash", count=preview.trashed)] if preview.trashed else []
    return [head, *_sample(request, preview), *trashed, say("forget_confirm")]


def forget(request: Request, prefix: str) -> list[str]:
    from ..operations import pathforget

    say = request.voice.say
    count, trashed, copies, problem = pathforget.forget(request.compass, prefix)
    undo = f"/pathforget {arguments.quote(prefix)} --undo"
    lines: list[str] = [say("forgotten", count=count, undo=undo)]
    if trashed:
        lines.append(say("forgotten_trash", count=trashed))
    if copies and not request.viewer.sees_all:  # an export may be named for what it holds
        lines.append(say("forgotten_copies_in_group", count=len(copies)))
    elif copies:
        lines += [say("forgotten_copies"), *(request.voice.literal(str(copy)) for copy in copies)]
    if problem:
        lines.append(say("forget_again", cause=problem))
    return lines


def lift_ban(request: Request, prefix: str) -> list[str]:
    from ..operations import pathforget

    cause = pathforget.lift_ban(request.compass, prefix)
    return [request.voice.say("ban_lifted_in_vain" if cause else "ban_lifted", cause=cause)]


def _sample(request: Request, preview: Preview) -> list[str]:
    lines = request.voice.rows(preview.sample)
    if not request.viewer.sees_all and len(preview.sample) < preview.rows:
        lines.append(request.voice.say("group_sample"))
    return lines
