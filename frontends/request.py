"""Who is asking, and how they are to be answered."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..operations import search as searching
from ..operations.compass import Compass, Progress, no_progress, operation
from ..operations.shared.group_rights import present_stats
from ..operations.shared.numbered_lists import Listed, Screen, Shortlist
from ..operations.shared.typed_paths import meant
from ..support import paths
from ..support.errors import CompassError
from ..support.records import Record, Sight, Viewer
from .arguments import Arguments
from .text.formatting import Voice

if TYPE_CHECKING:
    from ..operations.pathget.send import FileSender
    from ..operations.pathimport_history import Conversation
    from .text.short_paths import ShortPaths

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
    takes_options: bool = True  # false for a model, which a stranger must not talk into --all
    # Only chat knows these.
    person: str = ""  # the sender's id
    workspace: Callable[[], str | None] | None = None
    file_sender: FileSender | None = None
    room: str = ""  # where the reply is read, if that is not just the asker's chat
    screen: Screen | None = None
    # Given what was asked and what was sent, it lets the model know of them.
    tell_model: Callable[[str, str], None] | None = None

    def path(self, text: str | None) -> str | None:
        """A path that the asker typed, made absolute."""
        return None if text is None else meant(self.compass, text, self.cwd, self.viewer)

    def places(self) -> ShortPaths:
        """The words by which a chat's replies call its folders."""
        from .text.short_paths import ShortPaths

        words = {os.path.realpath(os.path.expanduser("~")): "~"}
        if workspace := self.workspace and self.workspace():
            words[workspace] = self.voice.say("place_workspace")
        inboxes = self.compass.astrbot_data().inboxes
        named = {folder: word for folder, word in words.items() if paths.parts(folder)}
        return ShortPaths(named, inboxes, self.voice.say("place_received"))

    def keep(self, viewer: Viewer, shown: Sequence[Record], words: str = "") -> Shortlist:
        """Remember the rows as the chat's list, so that an admin can pick one by its number."""
        shortlist = Shortlist([], viewer, self.person, words)
        if self.screen and viewer.sight is not Sight.MEMBER:
            stats = present_stats(self.compass, shown)
            shortlist.rows = [Listed(it.place, stat) for it, stat in zip(shown, stats, strict=True)]
            self.screen.show(shortlist)
        return shortlist

    @property
    def can_get_files(self) -> bool:
        if self.file_sender is None or self.viewer.sight is Sight.MEMBER:
            return False
        try:
            self.file_sender.check_platform()
        except CompassError:
            return False
        return True

    def viewer_for(self, args: Arguments) -> Viewer:
        """The asker, seeing every row if they gave ``--all`` and may."""
        if not (args.has("all") and self.takes_options):
            return self.viewer
        if self.viewer.sight is Sight.MEMBER:
            raise CompassError("admins_only")
        return self.viewer._replace(sight=Sight.EVERYTHING)

    def hints(self, viewer: Viewer, nothing: bool) -> list[str]:
        """The lines that say why a reply may show less than was expected."""
        if viewer.sight is Sight.MEMBER:
            return self._session_hint() if nothing else []
        if nothing and searching.is_empty(self.compass):
            return [self.voice.say("empty_hint")]
        if viewer.sees_all or not self.takes_options:
            return []
        return [self.voice.say("personal_hint" if viewer.personal else "group_hint")]

    def _session_hint(self) -> list[str]:
        """Tell a member that ``unique_session`` may be why nothing was found.

        It rests on a setting or on the member's own past, and so tells of no one else's rows.
        """
        if self.viewer.personal:
            return [self.voice.say("sessions_split_hint")]
        platform, kind, group = self.viewer.chat.partition(":GroupMessage:")
        if not (kind and self.person):
            return []
        orders = ((self.person, group), (group, self.person))
        own = {platform + kind + joint.join(ids) for ids in orders for joint in _JOINTS}
        had_own = not own.isdisjoint(chats(self.compass))
        return [self.voice.say("sessions_joined_hint")] if had_own else []


@operation
def chats(compass: Compass) -> list[str]:
    return compass.store.chats()
