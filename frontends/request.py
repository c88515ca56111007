"""Who is asking, and how they are to be answered."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..operations import search as searching
from ..operations.compass import Compass, Progress, no_progress, operation
from ..operations.typed_paths import meant
from ..support.errors import CompassError
from ..support.records import Sight, Viewer
from .arguments import Arguments
from .text.voice import Voice

if TYPE_CHECKING:
    from ..operations.history import Conversation


class Request(NamedTuple):
    """All that a command needs besides its arguments. A front end fills in what it knows."""

    compass: Compass
    viewer: Viewer
    voice: Voice
    cwd: str | None = None  # where relative paths start; None refuses them
    sandbox: str = ""  # the chat whose container the asker's paths may be in
    progress: Progress = no_progress
    # Only the running bot knows these.
    attachment: str | None = None
    conversations: Callable[[], Iterable[Conversation]] = tuple
    host_warnings: Sequence[CompassError] = ()
    next_sweep: float | None = None
    takes_options: bool = True  # false for the tool, which is never told of --all

    def path(self, text: str | None) -> str | None:
        """A path that the asker typed, made absolute."""
        return None if text is None else meant(self.compass, text, self.cwd)

    def viewer_for(self, args: Arguments) -> Viewer:
        """The asker, seeing every row if they gave ``--all`` and may."""
        if not args.has("all"):
            return self.viewer
        if self.viewer.sight is Sight.MEMBER:
            raise CompassError("admins_only")
        return self.viewer._replace(sight=Sight.EVERYTHING)

    def viewer_by_folder(self) -> Viewer:
        """The asker, in the chat whose workspace holds ``cwd``. The script has no other clue."""
        # A chat's commands run in data/workspaces/<the chat's id, with odd characters as _>.
        inside = re.search(r"[/\\]workspaces[/\\]([^/\\]+)", self.cwd or "")
        if inside is None:
            return self.viewer
        chats = operation(lambda compass: compass.store.chats())(self.compass)
        same = (chat for chat in chats if re.sub(r"[^A-Za-z0-9._-]+", "_", chat) == inside[1])
        return self.viewer._replace(chat=next(same, inside[1]))

    def hints(self, viewer: Viewer, nothing: bool) -> list[str]:
        """Why a reply may show less than was expected."""
        if viewer.sight is Sight.MEMBER:
            return []
        if nothing and searching.is_empty(self.compass):
            return [self.voice.say("empty_hint")]
        if viewer.sees_all or not self.takes_options:
            return []
        return [self.voice.say("personal_hint" if viewer.personal else "group_hint")]
