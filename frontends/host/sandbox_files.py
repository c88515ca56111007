"""Taking a file out of a sandbox that is running."""

import posixpath
from typing import Any

from ...operations.pathget.refusals import check_size
from ...support import paths
from ...support.records import Place
from .astrbot_api import Host


async def fetch(host: Host, place: Place, name: str, to: str) -> bool:
    """Copy the file to the host. Returns false if the sandbox is not running, or lacks it."""
    sandbox = await host.living_sandbox(place.sandbox)
    if sandbox is None:
        return False
    remote, root = place.path, host.sandbox_root(place.sandbox)
    if root:  # its server takes only paths from that folder
        if not paths.is_under(remote, root):
            return False
        remote = posixpath.relpath(remote, root)
    size = await _size(sandbox, remote)
    if size is None:
        return False
    check_size(name, size)  # first, since the host holds the whole file in memory
    await sandbox.download_file(remote, to)
    return True


async def _size(sandbox: Any, remote: str) -> int | None:
    folder, name = posixpath.split(remote)
    listing = await sandbox.fs.list_dir(folder or ".", show_hidden=True)
    for entry in listing.get("entries") or listing.get("files") or ():
        if isinstance(entry, dict) and entry.get("name") == name and not entry.get("is_dir"):
            return entry.get("size")
    return None
