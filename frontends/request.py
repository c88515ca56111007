"""Who is asking, and how they are to be answered."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..operations import search as searching
from ..operations.compass import Compass, Progress, no_progress, operation
from ..operations.typed_paths import meant
from ..support import paths
from ..support.errors import CompassError
from ..support.records import Record, Sight, Viewer
from .arguments import Arguments
from .text.voice import Voice

if TYPE_CHECKING:
    from ..operations.history import Conversation
    from ..operations.sending import Courier
    from .text.places import Places

# What unique_session puts between a person's id and their group's, by platform.
_JOINTS = ("_", "%", " in ")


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
    # Only chat knows these.
    person: str = ""  # the sender's id
    workspace: Callable[[], str | None] | None = None
    courier: Courier | None = None

    def path(self, text: str | None) -> str | None:
        """A path that the asker typed, made absolute."""
        return None if text is None else meant(self.compass, text, self.cwd, self.viewer)

    def places(self) -> Places:
        """The words by which a chat's replies call its folders."""
        from .text.places import Places

        words = {os.path.realpath(os.path.expanduser("~")): "~"}
        if workspace := self.workspace and self.workspace():
            words[workspace] = self.voice.say("place_workspace")
        inboxes = self.compass.astrbot_data().inboxes
        named = {folder: word for folder, word in words.items() if paths.parts(folder)}
        return Places(named, inboxes, self.voice.say("place_received"))

    def keep(self, viewer: Viewer, shown: Sequence[Record]) -> None:
        """Let a number pick from these rows. The commands that take one are for admins."""
        if self.person and viewer.sight is not Sight.MEMBER:
            self.compass.shortlists.keep(viewer, self.person, shown)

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
        chats = _chats(self.compass)
        same = (chat for chat in chats if re.sub(r"[^A-Za-z0-9._-]+", "_", chat) == inside[1])
        return self.viewer._replace(chat=next(same, inside[1]))

    def hints(self, viewer: Viewer, nothing: bool) -> list[str]:
        """Why a reply may show less than was expected."""
        if viewer.sight is Sight.MEMBER:
            return self._session_hint() if nothing else []
        if nothing and searching.is_empty(self.compass):
            return [self.voice.say("empty_hint")]
        if viewer.sees_all or not self.takes_options:
            return []
        return [self.voice.say("personal_hint" if viewer.personal else "group_hint")]

    def _session_hint(self) -> list[str]:
        """It rests on a setting or on the member's own past, and so tells of no one else's rows."""
        if self.viewer.personal:
            return [self.voice.say("sessions_split_hint")]
        platform, kind, group = self.viewer.chat.partition(":GroupMessage:")
        if not (kind and self.person):
            return []
        orders = ((self.person, group), (group, self.person))
        own = {platform + kind + joint.join(ids) for ids in orders for joint in _JOINTS}
        had_own = not own.isdisjoint(_chats(self.compass))
        return [self.voice.say("sessions_joined_hint")] if had_own else []


@operation
def _chats(compass: Compass) -> list[str]:
    return compass.store.chats()
