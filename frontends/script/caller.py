"""Who is running the script: a person by hand, or the agent in some chat's turn."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...formats import callers
from ...formats.callers import Caller
from ...operations.compass import Compass
from ...support import files, limits, paths
from ...support.astrbot_data import workspace_name
from ...support.errors import CompassError
from ...support.records import OPERATOR, Sight, Viewer
from ..request import Request, chats
from ..text.formatting import Voice


def request(compass: Compass, voice: Voice, cwd: str | None) -> tuple[Request, bool]:
    """The request of whoever runs the script, and whether it surely shows all that they may see."""
    workspace = _workspace_at(compass, cwd)
    possible = _callers(compass)
    if possible is None:
        return Request(compass, _by_hand(compass, workspace), voice, cwd), True
    if workspace:
        possible = [it for it in possible if it.roams or it.workspace == workspace]
    viewers = {it.viewer for it in possible}
    viewer = _narrowest(viewers)
    is_certain = viewer.sees_all or len(viewers) == 1
    return Request(compass, viewer, voice, cwd, takes_options=False), is_certain


def _callers(compass: Compass) -> list[Caller] | None:
    """Those whose open tool call may have started this process; None if the bot did not."""
    if text := os.environ.get(callers.VARIABLE):
        return callers.from_text(text)[1]
    return list(_noted(compass.data_dir / callers.NOTES)) or None


def _noted(folder: Path) -> Iterator[Caller]:
    """The callers in the bot's notes, which serve where the environment is not passed on."""
    oldest = time.time() - 60 * limits.OPEN_CALL_MINUTES
    for note in files.matching(folder, "*.json"):
        with suppress(FileNotFoundError):  # its call has just ended
            bot, noted = callers.from_text(note.read_text("ascii"))
            if note.stat().st_mtime > oldest and _may_descend_from(bot):
                yield from noted


def _may_descend_from(bot: int) -> bool:
    """Whether the bot may be an ancestor of this process.

    Only Linux can say no, and not to an isolated command, from which the bot is hidden.
    """
    pid = os.getpid()
    try:
        _parent_of(bot)
        while pid not in (0, bot):
            pid = _parent_of(pid)
    except OSError:
        return True
    return pid == bot


def _parent_of(pid: int) -> int:
    return int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])


def _narrowest(viewers: set[Viewer]) -> Viewer:
    """A viewer who is shown nothing that any of ``viewers`` may not see."""
    limited = [viewer for viewer in viewers if not viewer.sees_all]
    if viewers and not limited:
        return next(iter(viewers)) if len(viewers) == 1 else OPERATOR
    if len({viewer.chat for viewer in limited}) != 1:
        raise CompassError("caller_unknown")
    return next((viewer for viewer in limited if viewer.sight is Sight.MEMBER), limited[0])


def _workspace_at(compass: Compass, cwd: str | None) -> str:
    """The name of the chat's workspace that holds ``cwd``, if one does."""
    workspaces = paths.key(compass.astrbot_data().workspaces)
    above = paths.lineage(os.path.realpath(cwd)) if cwd else []
    return next((paths.name(at) for at in above if paths.key(paths.parent(at)) == workspaces), "")


def _by_hand(compass: Compass, workspace: str) -> Viewer:
    """The viewer for a run by hand: it sees every row, and --here means the workspace's chat."""
    known = chats(compass) if workspace else []
    chat = next((chat for chat in known if workspace_name(chat) == workspace), workspace)
    return OPERATOR._replace(chat=chat)
