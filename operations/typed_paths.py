"""The path that someone meant by what they typed."""

from __future__ import annotations

import ntpath
import os
import re

from ..support import paths
from .compass import Compass, absolute

_VARIABLE = re.compile(r"%(\w+)%|\$env:(\w+)", re.IGNORECASE)
_GIT_BASH = re.compile(r"/([A-Za-z])(/.*)?")


def meant(compass: Compass, text: str, cwd: str | None = None) -> str:
    """``text`` as an absolute path, also from Windows' other spellings. Raises if it is none."""
    if re.fullmatch("[A-Za-z]:", text):
        text += "\\"
    if os.name != "nt":
        return absolute(text, cwd)
    text = _VARIABLE.sub(lambda name: os.environ.get(name[1] or name[2], name[0]), text)
    if not text.startswith(("/", "\\")) or paths.is_windows(text):
        return absolute(text, cwd)
    # Rows of a sandbox, or from another machine, do start at a slash.
    if text.startswith("/") and compass.store.holding([paths.normalise(absolute(text))]):
        return text
    if (bash := _GIT_BASH.fullmatch(text)) and compass.disk.look([f"{bash[1]}:\\"])[0].exists:
        return absolute(f"{bash[1]}:{bash[2] or '/'}")
    drive, _ = ntpath.splitdrive(cwd or str(compass.data_dir))
    return absolute(drive + text)
