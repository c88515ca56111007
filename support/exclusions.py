"""Which paths may not be indexed: caches and the like, ignored ones, and banned ones."""

import fnmatch
import os
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from . import paths
from .astrbot_data import KEPT
from .errors import CompassError
from .file_types import is_litter

_NOISE = re.compile(
    r"^/(dev|proc|sys)(/|$)"
    r"|/(\.?venv|node_modules|__pycache__|\.git|\.tox|\.[^/]*_cache)(/|$)"
    r"|\.pyc$"
    # Our own skill, wherever the host has copied it.
    r"|/skills/pathsearch(/|$)"
)
_LIST = re.compile("[,，、;；\n]")


class Noise:
    """Knows the built-in list of paths not worth indexing, and the ``ignore_patterns`` setting."""

    def __init__(self, data_dir: str, patterns: Iterable[str]) -> None:
        self._data_dir, self._kept = data_dir, paths.join(data_dir, KEPT)
        # A list typed into one box counts as its items, and as one name that has commas in it.
        patterns = [item.strip() for text in patterns for item in {text, *_LIST.split(text)}]
        globs = [os.path.expanduser(glob).replace("\\", "/").rstrip("/") for glob in patterns]
        # A pattern may start at any component unless it is absolute, and covers all below it.
        globs = [glob.removeprefix("**/").removesuffix("/**") for glob in globs if glob]
        globs += [glob.replace("/**/", "/") for glob in globs if "/**/" in glob]
        self._globs = [f"{glob}/*" if paths.is_absolute(glob) else f"*/{glob}/*" for glob in globs]

    def is_builtin(self, path: str) -> bool:
        return len(paths.parts(path)) < 2 or self.is_in_noise(path)

    def is_in_noise(self, path: str) -> bool:
        """Whether ``path`` is litter, or lies in a cache, a device folder or the plugin's files."""
        if _NOISE.search(paths.key(path)) or is_litter(path):
            return True
        return paths.is_under(path, self._data_dir) and not paths.is_under(path, self._kept)

    def is_listed(self, path: str) -> bool:
        """Whether the ``ignore_patterns`` setting covers ``path``."""
        if not self._globs:
            return False
        key, windows = paths.key(path) + "/", paths.is_windows(path)
        return any(fnmatch.fnmatchcase(key, g.lower() if windows else g) for g in self._globs)


class Gate(NamedTuple):
    """Decides whether a path may be indexed. Make one per transaction, to have the latest bans."""

    noise: Noise
    banned: Callable[[str], bool]

    def refusal(self, real: str, spelled: str = "", wanted: bool = False) -> CompassError | None:
        """Why a path may not be indexed, or None. One that is ``wanted`` by name may be noise.

        Both spellings count: .venv/bin/python and /dev/stdin are links to elsewhere.
        """
        names = {real, paths.normalise(spelled or real)}
        if not paths.is_storable(real):
            return CompassError("line_bad_path")
        if any(map(self.banned, names)):
            return CompassError("path_banned")
        if any(map(self.noise.is_listed, names)):
            return CompassError("path_ignored")
        if not wanted and (self.noise.is_builtin(real) or any(map(self.noise.is_in_noise, names))):
            return CompassError("line_noise")
        return None

    def refuses(self, real: str, spelled: str = "", wanted: bool = False) -> bool:
        return self.refusal(real, spelled, wanted) is not None
