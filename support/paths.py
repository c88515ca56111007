"""Rules for the spelling of a path.

They follow the shape of the path, not the running system, and never touch the disk. So a
Windows export opens on Linux, and the Windows rules can be tested there.
"""

import ntpath
import posixpath
import re
from collections import Counter
from collections.abc import Iterable

from . import limits

_WINDOWS = re.compile(r"[A-Za-z]:[\\/]|\\\\[^\\/]+[\\/][^\\/]")
_VERBATIM = re.compile(r"^\\\\\?\\(?:(UNC)\\)?", re.IGNORECASE)
# Lone surrogates stand for bytes that are not UTF-8; SQLite cannot store them.
CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def is_windows(path: str) -> bool:
    return not path.startswith("/") and _WINDOWS.match(path) is not None


def is_absolute(path: str) -> bool:
    return path.startswith("/") or is_windows(path)


def is_storable(path: str) -> bool:
    return 0 < len(path) <= limits.PATH_CHARS and not CONTROL.search(path)


def normalise(path: str) -> str:
    if not is_windows(path):
        path = posixpath.normpath(path)
        return path[1:] if path.startswith("//") else path
    path = ntpath.normpath(_VERBATIM.sub(lambda m: "\\\\" if m[1] else "", path))
    return path[0].upper() + path[1:]


def key(path: str) -> str:
    """The form in which paths are compared. For Windows it is caseless, with forward slashes."""
    return (path.replace("\\", "/").lower() if is_windows(path) else path).rstrip("/")


def separator(path: str) -> str:
    return "\\" if is_windows(path) else "/"


def parts(path: str) -> list[str]:
    """The components below the root, the drive or the server."""
    if is_windows(path):
        return [part for part in re.split(r"[\\/]", path) if part][1:]
    return [part for part in path.split("/") if part]


def name(path: str) -> str:
    return ntpath.basename(path) if is_windows(path) else path.rpartition("/")[2]


def parent(path: str) -> str:
    return ntpath.dirname(path) if is_windows(path) else posixpath.dirname(path)


def extension(path: str) -> str:
    stem, _, ending = name(path).rpartition(".")
    return ending.lower() if stem.strip(".") else ""


def join(base: str, *more: str) -> str:
    return ntpath.join(base, *more) if is_windows(base) else posixpath.join(base, *more)


def is_under(path: str, prefix: str) -> bool:
    """Whether ``path`` is ``prefix`` or lies inside it. /h/app2 is not under /h/app."""
    return f"{key(path)}/".startswith(f"{key(prefix)}/")


def is_under_any(path: str, prefixes: Iterable[str]) -> bool:
    return any(is_under(path, prefix) for prefix in prefixes)


def rebase(path: str, old: str, new: str) -> str:
    """Move ``path`` from under ``old`` to under ``new``, also from one system to another."""
    return join(new, *parts(path)[len(parts(old)) :])


def mapped(path: str, moves: Iterable[tuple[str, str]]) -> str:
    """``path`` after the first of ``moves``, each from a folder to another, that concerns it."""
    clean = normalise(path)
    return next((rebase(clean, old, new) for old, new in moves if is_under(clean, old)), path)


def lineage(path: str) -> list[str]:
    """``path`` and then each folder above it, up to the root."""
    line = [path]
    while (above := parent(line[-1])) and above != line[-1]:
        line.append(above)
    return line


def common_folder(paths: list[str]) -> str:
    """The deepest path that holds all of ``paths``; empty if they share no root."""
    above = lineage(paths[0]) if paths else []
    return next((folder for folder in above if all(is_under(p, folder) for p in paths)), "")


def best_root(folders: Iterable[str]) -> str:
    """The folder whose name saves most by being written once; empty if none is shared."""
    uses = Counter(above for folder in folders for above in lineage(folder))
    shared = [at for at, count in uses.items() if count > 1 and parts(at)]
    return max(shared, key=lambda at: (uses[at] - 1) * len(at), default="")


def relative(path: str, root: str) -> str:
    """The path from ``root`` on. A path outside ``root`` stays absolute."""
    if not root or not is_under(path, root):
        return path
    return separator(path).join(parts(path)[len(parts(root)) :]) or "."
