"""The replies to noting a path, removing its note, and bringing back the note before."""

from ...formats.cheat_sheet import one_line
from ...operations import pathnote
from ...operations.compass import absolute
from ...operations.shared import kept_files
from ...operations.shared.typed_paths import is_name, meant
from ...support import paths
from ...support.errors import CompassError
from ...support.records import Place
from ..arguments import Arguments, UsageError, quote
from ..chat import names_and_numbers, picks
from ..request import Request


def run_in_script(request: Request, args: Arguments) -> list[str]:
    return note(request, args.operands[0], args.operand(1))


def run_in_chat(request: Request, args: Arguments) -> list[str]:
    path, text, flags = args.operands[0], args.operand(1), list(args.options)
    if not flags:
        if text is None:
            raise UsageError("too_few")
        return note(request, path, text)
    if len(flags) > 1 or text is not None:
        raise UsageError("conflict", option=f"--{flags[0]}")
    place = _place(request, path)
    if isinstance(place, list):
        return place
    return _undo(request, place) if args.has("undo") else _remove(request, place)


def note(request: Request, path: str, text: str | None) -> list[str]:
    """Note and pin a path or, without ``text``, only index it."""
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
    data = request.compass.astrbot_data()
    is_kept = paths.is_under(real.path, data.kept)
    shown = real.path if is_kept else _shown_path(request, place, real)
    lines: list[str] = [say("indexed" if text is None else "noted", path=shown)]
    if is_kept and text is not None:
        lines.append(say("note_kept"))
    if is_kept and real != place and request.tell_model:  # it knows the file by its old path
        from ..chat import deliveries  # the script has no use for the word tables that it loads

        request.tell_model(f"/pathnote {quote(place.path)}", deliveries.moved(request, real.path))
    if old != one_line(text or ""):
        lines += _old_note(request, shown, old)
    if stat and not stat.exists:
        rows = request.compass.store.rows_at(request.viewer, real)
        gone = [row._replace(alive=False) for row in rows]
        is_cleared = kept_files.cleared(request.compass, request.viewer, gone)
        lines.append(say("note_too_late" if is_cleared else "indexed_missing"))
    if text and not request.viewer.sees_all:
        lines.append(say("note_in_group"))
    return lines


def _remove(request: Request, place: Place) -> list[str]:
    old = pathnote.stored(request.compass, place)
    shown = _shown_path(request, place, pathnote.remove_note(request.compass, place, old))
    return [request.voice.say("note_removed", path=shown), *_old_note(request, shown, old)]


def _undo(request: Request, place: Place) -> list[str]:
    say = request.voice.say
    real, text = pathnote.undo_note(request.compass, place)
    now = say("note_is", note=text) if request.viewer.sees_all else say("note_is_hidden")
    return [say("note_restored", path=_shown_path(request, place, real)), now]


def _shown_path(request: Request, typed: Place, real: Place) -> str:
    """The path to name in the reply. A group is not told where a link leads."""
    return real.path if request.viewer.sees_all else paths.normalise(typed.path)


def _old_note(request: Request, path: str, old: str) -> list[str]:
    if not old:
        return []
    if request.viewer.sees_all:
        return [request.voice.say("note_was", note=old)]
    return [request.voice.say("note_was_hidden", undo=f"/pathnote {quote(path)} --undo")]


def _place(request: Request, typed: str) -> Place | list[str]:
    """Where a path, a row's number or its name points, or else a reply that lists namesakes."""
    if (nth := _number(request, typed)) is not None:
        return names_and_numbers.picked(request, nth).place
    if request.cwd is None and is_name(typed):
        named = names_and_numbers.rows_meant(request, request.viewer, typed)
        if not named:
            raise CompassError("name_unknown", name=typed)
        if len(named) == 1:
            return named[0].place
        shown = named[: request.compass.settings.search_limit]
        request.keep(request.viewer, shown)
        if not request.person:
            head = request.voice.say("name_ambiguous", count=len(named), name=typed)
            return [head, *request.voice.rows(shown)]
        from ...operations.pathget.offer import Offer
        from ..chat import file_list

        head = request.voice.say("name_ambiguous_pick", count=len(named), name=typed)
        return [head, *file_list.rows(request, Offer(shown))]
    path = meant(request.compass, typed, request.cwd)
    may_be_boxed = request.sandbox and typed.startswith("/")
    if may_be_boxed and pathnote.is_in_sandbox(request.compass, typed, request.sandbox):
        return Place(absolute(typed), request.sandbox)
    return Place(path)


def _number(request: Request, typed: str) -> int | None:
    """The pick that a text is, if any. With no list, a row that is named so comes first."""
    nth = picks.number(typed) if request.person else None
    if nth is None or (request.screen and request.screen.list_to_pick_from()):
        return nth
    return None if names_and_numbers.rows_meant(request, request.viewer, typed) else nth
