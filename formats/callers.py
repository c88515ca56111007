"""How the bot tells the script whose tool calls were under way when the script was started.

The bot keeps them in a variable of its own environment, which every command inherits as it was at
that instant. For a command that is given another environment, there is a note in the data folder.
"""

import json
import os
from collections.abc import Iterable
from typing import NamedTuple

from ..support.records import Sight, Viewer

VARIABLE = "PATHCOMPASS_CALLERS"
NOTES = "callers"  # the folder


class Caller(NamedTuple):
    viewer: Viewer
    workspace: str  # the name of the folder in data/workspaces in which its commands start
    roams: bool  # its command may be found in another of those


def to_text(callers: Iterable[Caller]) -> str:
    listed = [[it.viewer.sight.value, it.viewer.chat, it.workspace, it.roams] for it in callers]
    return json.dumps({"bot": os.getpid(), "callers": listed})


def from_text(text: str) -> tuple[int, list[Caller]]:
    """Read the bot's process id and the callers from the variable or a note."""
    saved = json.loads(text)
    callers = [Caller(Viewer(Sight(sight), chat), *rest) for sight, chat, *rest in saved["callers"]]
    return saved["bot"], callers
