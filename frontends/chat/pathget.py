"""The reply to /pathget: the file itself, or a list to pick it from."""

import re
from contextlib import suppress

from ...operations.pathget import offer, send, wording
from ...operations.pathget.offer import Offer
from ...operations.shared.group_rights import Right
from ...operations.shared.numbered_lists import Shortlist
from ...operations.shared.typed_paths import is_name
from ...search.step1_exact_matches import is_glob
from ...support import paths
from ...support.errors import CompassError
from ...support.language.case_folding import fold
from ...support.records import Query, Viewer
from .. import query_options
from ..arguments import Arguments
from ..replies.pathsearch import miss
from ..request import Request
from . import deliveries, file_list, names_and_numbers, picks

# What stands around a folder's name.
_A_FOLDER = (
    r"^(?:上次|之前)?(?:[那这]个|the |that )|(?:文件夹|目录| folder)?(?:[里下中]面?的(?:文件)?)?$"
)


def run(request: Request, args: Arguments) -> list[str]:
    viewer, query = request.viewer_for(args), query_options.query(request, args)
    deliveries.sender_of(request).check_platform()
    words, as_original = " ".join(query.words), args.has("original")
    choice = None if query_options.is_filtered(query) else picks.choice(words)
    if choice and (choice.numbers or _has_list(request)):
        choice = choice._replace(wants_original=choice.wants_original or as_original)
        return _picked(request, choice, with_all=viewer.sees_all)
    found = _offer(request, viewer, query)
    found = found._replace(wants_original=found.wants_original or as_original)
    if folder := _folder_meant(request, viewer, found, words):
        return _folder(request, viewer, query, folder, found.wants_original)
    if not found.records:
        return miss(request, viewer, query)
    if found.lacking and offer.shares_no_word(found, offer.understood(request.compass, query)):
        return miss(request, viewer, query, found.records if viewer == request.viewer else ())
    found = file_list.widened(request, query, found)
    shortlist = request.keep(viewer, found.records, words)
    # With --all in a group, the asker must see which file is about to reach everyone there.
    if found.sure and viewer == request.viewer:
        with suppress(send.WithheldError):  # then it is listed
            return deliveries.at_once(request, found, shortlist, f"/pathget {words}")
    hints = [] if found.sure else request.hints(viewer, False)
    head = _heading(request, found, shortlist)
    return [head, *file_list.offered(request, found, shortlist), *hints]


def if_sure(request: Request, sentence: str, words: str) -> list[str]:
    """Answer a plain sentence with its file. Anything less is left to the model, with no reply."""
    if not (request.can_get_files and wording.only_describes(words, request.compass.clock())):
        return []
    query = Query(tuple(words.split()), zone=request.voice.zone)
    try:
        found = offer.offer(request.compass, request.viewer, query)
        if not found.sure:
            return []
        shortlist = request.keep(request.viewer, found.records)
        return deliveries.at_once(request, found, shortlist, sentence)
    except CompassError as error:
        request.compass.log.warning(f"Path Compass leaves a request to the model: {error.key}")
        return []


def _has_list(request: Request) -> bool:
    return bool(request.screen and request.screen.has_list)


def _picked(request: Request, choice: picks.Choice, with_all: bool) -> list[str]:
    shortlist = names_and_numbers.list_on_screen(request)
    numbers = choice.among(shortlist)
    if not numbers:
        raise CompassError("no_picture_sent")
    if not all(1 <= nth <= len(shortlist.rows) for nth in numbers):
        raise CompassError("not_in_list", count=len(shortlist.rows))
    if len(numbers) > (most := deliveries.sender_of(request).most_files):
        raise CompassError("too_many_files", most=most, count=len(numbers))
    as_original = choice.wants_original or shortlist.wants_original
    if len(numbers) == 1 and (row := names_and_numbers.picked(request, numbers[0])).is_dir:
        query = Query(zone=request.voice.zone)
        return _folder(request, shortlist.viewer, query, row.path, as_original)
    return deliveries.picked(request, shortlist, numbers, with_all, as_original)


def _offer(request: Request, viewer: Viewer, query: Query) -> Offer:
    """The rows that the words may mean. A path means that very file, and not its .bak too."""
    typed = " ".join(query.words)
    if "/" in fold(typed) and not is_glob(fold(typed)):
        rows = names_and_numbers.rows_meant(request, viewer, typed)
        if rows or not is_name(typed):
            return offer.named(request.compass, rows)
    return offer.offer(request.compass, viewer, query)


def _folder_meant(request: Request, viewer: Viewer, found: Offer, words: str) -> str | None:
    """The folder whose files are wanted, whether or not it has a row of its own."""
    if found.sure:
        return found.records[0].path if found.records[0].is_dir else None
    if not (name := re.sub(_A_FOLDER, "", words)):
        return None
    if not is_name(name):
        folders = names_and_numbers.folder_at(request, viewer, name)
        return folders[0] if folders and not found.records else None
    folders = list(names_and_numbers.folders_named(request, viewer, name))
    if len(folders) != 1:
        return None
    # A file elsewhere that has the word too may be the one.
    is_all_there = all(paths.is_under(row.path, folders[0]) for row in found.records)
    return folders[0] if is_all_there or not words.endswith(name) else None


def _folder(
    request: Request, viewer: Viewer, query: Query, folder: str, as_original: bool
) -> list[str]:
    found = offer.in_folder(request.compass, viewer, query, folder)
    if not found.records:
        raise CompassError("get_folder_empty", name=paths.name(folder))
    head = request.voice.say("get_in_folder", name=paths.name(folder))
    found = found._replace(wants_original=as_original)
    return [head, *file_list.offered(request, found, request.keep(viewer, found.records))]


def _heading(request: Request, found: Offer, shortlist: Shortlist) -> str:
    say, count, words = request.voice.say, len(found.records), shortlist.words
    if not words:
        return say("found_hottest", count=count)
    if found.is_several:
        return say("get_several", count=count, words=words)
    if found.sure and file_list.rights_to(request, found.records, shortlist) == [Right.SEEN]:
        return say("get_named_first", words=words)
    return say("found_sure" if found.sure else "get_guess", words=words)
