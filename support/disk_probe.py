"""Looking at indexed paths without ever being held up by them.

A call into a hung mount cannot be interrupted. So lookups run on a disposable thread, and the
caller walks away from one that stops answering. Nothing here opens a file.
"""

import errno
import itertools
import math
import os
import threading
import time
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache, partial
from stat import S_ISDIR, S_ISLNK, S_ISREG
from typing import NamedTuple, TypeVar

from . import paths
from .file_times import Times, times_of
from .records import Stat

T = TypeVar("T")

MISSING = Stat(exists=False)
_FOLDER = Stat(exists=True, is_dir=True)
_GONE = (errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG)
# Windows: a drive that is not ready, and a name that no file can have.
_GONE_ON_WINDOWS = (21, 123)
_DEEPEST = 100  # folders that are resolved by recursion
_PATIENCE, _GRACE = 1.0, 0.02
# Stat(...) without its Python-level constructor, which costs a sweep a tenth of its time.
_new_stat = partial(tuple.__new__, Stat)


class Look(NamedTuple):
    """The disk's answer about one spelling: the real path that it leads to, and its state.

    ``stat`` is None where the disk could not tell. ``has_parent`` is true if its folder exists.
    """

    path: str
    stat: Stat | None
    has_parent: bool = False

    @property
    def exists(self) -> bool:
        return self.stat is not None and self.stat.exists


class Disk:
    """Asks about paths in batches, and remembers which folders do not answer."""

    def __init__(self) -> None:
        # Folders to stay out of, each for as long as the thread stuck in it lives.
        self._hung: dict[threading.Thread, str] = {}
        self._lock = threading.Lock()

    def check(self, real_paths: Sequence[str], within: float = math.inf) -> list[Stat | None]:
        """The state of each path; None where the disk cannot tell ``within`` those seconds."""
        return self._each(_stat, real_paths, within)

    def look(self, spellings: Sequence[str], within: float = math.inf) -> list[Look]:
        """Resolve absolute ``spellings`` to real paths, and check those."""
        looks = self._each(_Resolver().look, spellings, within)
        return [
            look or Look(paths.normalise(path), None)
            for path, look in zip(spellings, looks, strict=True)
        ]

    def times(self, real_paths: Sequence[str], within: float = math.inf) -> list[Times | None]:
        """The times of each entry; None where it is not there or the disk cannot tell."""
        return self._each(times_of, real_paths, within)

    def is_readable_file(self, real_path: str) -> bool:
        """Whether the path is surely a readable plain file, and no link, pipe or device."""
        return bool(self._each(_is_readable_file, [real_path], math.inf)[0])

    def names(self, folder: str, most: int, within: float) -> list[str]:
        """The first entries of a folder; none if it cannot be listed."""
        [found] = self._each(partial(_names, most=most), [folder], within)
        return found or []

    def hung_folders(self) -> list[str]:
        with self._lock:
            self._hung = {thread: at for thread, at in self._hung.items() if thread.is_alive()}
            return sorted(set(self._hung.values()))

    def _each(
        self, probe: Callable[[str], T | None], todo: Sequence[str], within: float
    ) -> list[T | None]:
        deadline = time.monotonic() + within
        results: list[T | None] = []
        while len(results) < len(todo) and time.monotonic() < deadline:
            results += self._until_stuck(probe, todo[len(results) :], deadline)
        return results + [None] * (len(todo) - len(results))

    def _until_stuck(
        self, probe: Callable[[str], T | None], todo: Sequence[str], deadline: float
    ) -> list[T | None]:
        hung = self.hung_folders()
        results: list[T | None] = []
        pending = list(todo)

        def warily(path: str) -> T | None:
            return None if paths.is_under_any(path, hung) else probe(path)

        def work() -> None:
            results.extend(map(warily if hung else probe, pending))  # grows one result at a time

        thread = threading.Thread(target=work, name="pathcompass-disk", daemon=True)
        thread.start()
        before = -1
        while thread.is_alive() and len(results) > before and time.monotonic() < deadline:
            before = len(results)
            thread.join(min(_PATIENCE, deadline - time.monotonic()))
        pending.clear()  # a thread that comes back finds nothing more to do
        thread.join(_GRACE)  # or one that has only run out of time would pass for stuck
        done = results[:]
        if len(done) < len(todo):
            self._stay_out(thread, todo[len(done)])
            done.append(None)
        return done

    def _stay_out(self, thread: threading.Thread, path: str) -> None:
        """Avoid a stuck path's folder, or the folder that it shares with another stuck path."""
        folder = paths.parent(path)
        shared = [paths.common_folder([folder, other]) for other in self.hung_folders()]
        folder = max((at for at in shared if paths.parts(at)), key=len, default=folder)
        with self._lock:
            self._hung[thread] = folder if paths.parts(folder) else path


def _stat(path: str, follow: bool = True) -> Stat | None:
    try:
        found = os.lstat(path)
        if not S_ISREG(found.st_mode):
            if not follow:
                return None
            found = os.stat(path) if S_ISLNK(found.st_mode) else found
            if S_ISDIR(found.st_mode):
                return _FOLDER
    except OSError as error:
        gone = error.errno in _GONE or getattr(error, "winerror", 0) in _GONE_ON_WINDOWS
        return MISSING if gone else None
    except ValueError:  # a name that this system's encoding cannot spell
        return None
    return _new_stat(
        (True, False, found.st_size, found.st_mtime, found.st_ctime, found.st_ino, found.st_nlink)
    )


def _is_readable_file(path: str) -> bool | None:
    try:
        return S_ISREG(os.lstat(path).st_mode) and os.access(path, os.R_OK)
    except (OSError, ValueError):
        return None


def _names(folder: str, most: int) -> list[str] | None:
    try:
        with os.scandir(folder) as entries:
            return [entry.name for entry in itertools.islice(entries, most)]
    except (OSError, ValueError):
        return None


class _Resolver:
    """Resolves spellings, and remembers what it learns of each folder: files come by the folder."""

    def __init__(self) -> None:
        self._listing, self._real_folder = cache(_listing), cache(self._resolved)
        self._exact: set[str] = set()  # real folders in which case matters

    def look(self, path: str) -> Look | None:
        folder, slash, _ = path.rpartition("/")
        if slash and folder in self._exact:
            found = _stat(path, follow=False)
            if found and found.size is not None:  # a plain file, which leaves nothing to resolve
                return Look(path, found, True)
        if not paths.is_absolute(path) or paths.is_windows(path) != (os.name == "nt"):
            return Look(paths.normalise(path), MISSING)
        try:
            real = paths.normalise(self._resolved(path))
        except (OSError, ValueError, RecursionError):
            return None
        found = _stat(real)
        if found is None:
            return Look(real, None)
        if found.exists:
            return Look(self._respell(real), found, True)
        folder, name = os.path.split(real)
        if _stat(folder) != _FOLDER:
            return Look(real, found)
        return Look(os.path.join(self._respell(folder), name), found, True)

    def _resolved(self, path: str) -> str:
        folder, name = os.path.split(path)
        is_plain = os.name != "nt" and name not in ("", ".", "..") and path.count("/") < _DEEPEST
        if not is_plain:
            return os.path.realpath(path)
        inside = os.path.join(self._real_folder(folder), name)
        return os.path.realpath(inside) if os.path.islink(inside) else inside

    def _respell(self, path: str) -> str:
        """Give ``path`` the case it has on disk. Only Windows' realpath does that by itself."""
        folder, names = path, list[str]()
        while os.name != "nt" and folder != "/":
            above, name = os.path.split(folder)
            if name != name.swapcase():
                if not os.path.lexists(os.path.join(above, name.swapcase())):
                    self._exact.add(above.rstrip("/"))
                    break
                entries = self._listing(above)
                name = entries.get(name) or entries.get(_caseless(name)) or name
            folder, names = above, [name, *names]
        return os.path.join(folder, *names)


def _listing(folder: str) -> dict[str, str]:
    try:
        names = os.listdir(folder)
    except OSError:  # a folder may be entered and yet not listed: the given spelling stands
        return {}
    return {_caseless(name): name for name in names} | {name: name for name in names}


def _caseless(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
