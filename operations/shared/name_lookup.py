"""Looking up the rows and folders that a name or a path stands for, without ranking them."""

from collections import Counter
from collections.abc import Iterable

from ...support import limits, paths
from ...support.language.case_folding import fold
from ...support.records import Place, Query, Record, Viewer
from ..compass import Compass, operation
from ..search import search

_MOST_AT_ONE_PATH = 20
_SEARCHED = 20  # rows that may tell what a folder is called in other words


@operation
def ending_in(compass: Compass, viewer: Viewer, name: str) -> list[Record]:
    """The rows whose path ends in ``name``, or that were sent under it."""
    rows = compass.store.search(viewer, Query((name,), limit=limits.RESULT_ROWS)).records
    ending = "/" + fold(name).rstrip("/")
    return [
        r for r in rows if any(f"/{fold(text)}".endswith(ending) for text in (r.path, r.sent_as))
    ]


@operation
def at_path(compass: Compass, viewer: Viewer, path: str) -> list[Record]:
    """The rows that have that whole path: the host's, and those of sandboxes."""
    keys = set(map(paths.key, compass.store.spellings(path, viewer)))
    rows = compass.store.sample(viewer, path, _MOST_AT_ONE_PATH)
    return [row for row in rows if paths.key(row.path) in keys]


@operation
def row_at(compass: Compass, viewer: Viewer, place: Place) -> Record | None:
    return next(iter(compass.store.rows_at(viewer, place)), None)


@operation
def folders_named(compass: Compass, viewer: Viewer, name: str, loosely: bool) -> dict[str, int]:
    """The folders of that name, each with the number of files below it.

    Failing those, ``loosely`` takes the ones that have it in their name, or in other words.
    """
    folded = fold(name).strip("/")
    files = _files_below(compass, viewer, folded)
    found = [at for at in files if fold(at).endswith(f"/{folded}")]
    if loosely and not found:
        found = [at for at in files if folded in fold(paths.name(at))]
    if loosely and not found:
        return files_under(compass, viewer, _outermost(_in_other_words(compass, viewer, name)))
    return {at: files[at] for at in _outermost(found)}


@operation
def files_under(compass: Compass, viewer: Viewer, folders: Iterable[str]) -> dict[str, int]:
    """The number of living files below each of the folders that has any."""
    counts = {at: _files_below(compass, viewer, f"{fold(at)}/")[at] for at in folders}
    return {at: files for at, files in counts.items() if files}


def _files_below(compass: Compass, viewer: Viewer, folded: str) -> Counter[str]:
    """Count the files below each folder whose path has that text. Other counts are partial."""
    files = Counter[str]()
    for folder, count in compass.store.folders_having(viewer, folded).items():
        files.update(dict.fromkeys(paths.lineage(folder), count))
    return files


def _in_other_words(compass: Compass, viewer: Viewer, name: str) -> list[str]:
    found = search(compass, viewer, Query(tuple(name.split()), limit=_SEARCHED))
    whole = (row for row in found.records if row.id not in found.lacking)
    above = {at for row in whole for at in paths.lineage(paths.parent(row.path))}
    return [at for at in above if any(word in fold(paths.name(at)) for word in found.words)]


def _outermost(folders: list[str]) -> list[str]:
    """The folders that lie in none of the others, since the map of app covers app/app."""
    listed = set(folders)
    return [at for at in folders if listed.isdisjoint(paths.lineage(at)[1:])]
