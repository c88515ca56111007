"""Paths that are never worth indexing."""

from __future__ import annotations

import fnmatch
import os
import re
from collections.abc import Iterable

from . import paths

_NOISE = re.compile(
    r"^/(dev|proc|sys)(/|$)"
    r"|/(\.?venv|node_modules|__pycache__|\.git|\.tox|\.[^/]*_cache)(/|$)"
    r"|\.pyc$"
    # Our own skill, wherever the host has copied it.
    r"|/skills/pathsearch(/|$)"
)
_LIST = re.compile("[,，、;；\n]")


class Noise:
    """What the ``Gate`` asks: the built-in list, and the ``ignore_patterns`` setting."""

    def __init__(self, data_dir: str, patterns: Iterable[str]) -> None:
        self._data_dir = data_dir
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
        """Whether ``path`` lies in a cache, a device folder or the plugin's own files."""
        return _NOISE.search(paths.key(path)) is not None or paths.is_under(path, self._data_dir)

    def is_listed(self, path: str) -> bool:
        """Whether the ``ignore_patterns`` setting covers ``path``."""
        if not self._globs:
            return False
        key, windows = paths.key(path) + "/", paths.is_windows(path)
        return any(fnmatch.fnmatchcase(key, g.lower() if windows else g) for g in self._globs)
