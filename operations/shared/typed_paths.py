"""The path that someone meant by what they typed."""

import ntpath
import os
import re

from ...support import paths
from ...support.errors import CompassError
from ...support.records import OPERATOR, Sight, Viewer
from ..compass import Compass, absolute

_VARIABLE = re.compile(r"%(\w+)%|\$env:(\w+)", re.IGNORECASE)
_HOME = re.compile(r"(~|%USERPROFILE%|\$env:USERPROFILE)(?=[/\\]|$)", re.IGNORECASE)
_GIT_BASH = re.compile(r"/([A-Za-z])(/.*)?")


def is_name(typed: str) -> bool:
    """Whether the text is a name or a relative path, and does not start at a root."""
    return (
        paths.is_storable(typed)
        and not typed.startswith(("/", "\\", "~", "%", "$env:"))
        and not paths.is_absolute(f"{typed}/")  # D: is a drive
    )


def meant(compass: Compass, text: str, cwd: str | None = None, viewer: Viewer = OPERATOR) -> str:
    """``text`` as an absolute path, also from Windows' other spellings. Raises if it is none.

    For a member, nothing is asked of the system: only the rows that they see decide.
    """
    is_member = viewer.sight is Sight.MEMBER
    if is_member:
        text = _from_home(text)
    if re.fullmatch("[A-Za-z]:", text):
        text += "\\"
    if os.name != "nt":
        return absolute(text, cwd)
    if not is_member:
        text = _VARIABLE.sub(lambda name: os.environ.get(name[1] or name[2], name[0]), text)
    if not text.startswith(("/", "\\")) or paths.is_windows(text):
        return absolute(text, cwd)
    # Rows of a sandbox, or from another machine, do start at a slash.
    if text.startswith("/") and compass.store.sample(viewer, absolute(text), 1):
        return text
    if (bash := _GIT_BASH.fullmatch(text)) and _has_drive(compass, viewer, f"{bash[1]}:\\"):
        return absolute(f"{bash[1]}:{bash[2] or '/'}")
    drive, _ = ntpath.splitdrive(cwd or str(compass.data_dir))
    return absolute(drive + text)


def _from_home(text: str) -> str:
    """Expand a member's ~ to the real home folder. ~name is refused: it would look up a user."""
    if home := _HOME.match(text):
        return os.path.realpath(os.path.expanduser("~")) + text[home.end() :]
    if text.startswith("~"):
        raise CompassError("not_absolute", path=text)
    return text


def _has_drive(compass: Compass, viewer: Viewer, root: str) -> bool:
    if viewer.sight is Sight.MEMBER:
        return bool(compass.store.sample(viewer, root, 1))
    return compass.disk.look([root])[0].exists
