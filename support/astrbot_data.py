"""What lies in AstrBot's data folder: the files that people sent, and AstrBot's own."""

import os
import re
from collections.abc import Iterable

from . import paths
from .file_types import kind_of
from .language.mangled_names import unzipped
from .records import Record

KEPT = "kept"  # in the plugin's folder: the received files that a note has saved from data/temp
# The name under which the host saves a file that it has fetched.
_FETCHED = re.compile(r"fileseg_(.+)_[0-9a-f]{8}(\.[^.]*)?")
# And one that was uploaded in WebChat.
_UPLOADED = re.compile(r"\d{17}_[0-9a-f]{4}_(.+)")
# These count wherever they are: a copy, or another AstrBot's, holds the same keys.
_OWN_NAME = re.compile(
    r"cmd_config|mcp_server\.json|abconf_|astrbot_backup|astrbot_plugin_.*_config\.json"
    r"|shared_preferences\.json|(data_v\d+|pathcompass)\.db"
)


class AstrBotData:
    """The folders in AstrBot's ``data/``. Making one asks the disk, since any may be a link."""

    def __init__(self, root: str, own_folder: str) -> None:
        def real(*names: str) -> list[str]:
            return [os.path.realpath(os.path.join(root, "data", name)) for name in names]

        [self._data, self.temp, self.workspaces] = real("", "temp", "workspaces")
        self.kept = os.path.join(os.path.realpath(own_folder), KEPT)
        self.inboxes = [self.temp, *real("attachments"), self.kept]
        self._peoples = [*self.inboxes, self.workspaces]
        self._closed = real("config", "backups", "knowledge_base", "logs")
        self._plugins = real("plugins", "plugin_data")

    def is_own(self, path: str) -> bool:
        """Whether it may hold AstrBot's or a plugin's settings, keys or chats.

        Plugins keep those under any name, so there only documents, media and scripts are clear.
        """
        if _OWN_NAME.search(paths.name(path).lower()) or paths.is_under_any(path, self._closed):
            return True
        if paths.is_under_any(path, self._peoples):
            return False
        is_inside = paths.is_under_any(path, [self._data, *self._plugins])
        return is_inside and kind_of(path) in ("", "archive")


def workspace_name(session: str) -> str:
    """What the host calls that chat's folder in data/workspaces."""
    return re.sub(r"[^A-Za-z0-9._-]+", "_", session)


def known_name(record: Record, inboxes: Iterable[str]) -> str:
    """The file's own name as it was meant or, where the host has made that up, its sender's."""
    name = unzipped(paths.name(record.path))
    if fetched := _FETCHED.fullmatch(name):
        return record.sent_as or fetched.expand(r"\1\2")
    if not paths.is_under_any(record.path, inboxes):
        return name
    name = record.sent_as or name
    uploaded = _UPLOADED.fullmatch(name)
    return uploaded[1] if uploaded else name


def is_as_received(record: Record) -> bool:
    """Whether someone sent the file in, by its row or else by the name that the host gave it."""
    return bool(record.last_received or _FETCHED.fullmatch(paths.name(record.path)))
