"""Writing rows to a file of JSON Lines."""

import os
from pathlib import Path

from ..support import files, paths
from ..support.errors import CompassError
from .compass import Compass, absolute, operation

_PLUGIN_DIR = Path(__file__).absolute().parents[1]


def exports_folder(compass: Compass) -> Path:
    return compass.data_dir / "exports"


@operation
def export(compass: Compass, name: str, prefix: str | None, force: bool) -> tuple[Path, int]:
    """Write the rows to a file, and return it and their number. A bare name goes to exports/."""
    folders = [str(exports_folder(compass)), str(compass.data_dir), str(_PLUGIN_DIR)]
    looks = compass.disk.look([absolute(name, folders[0]), *folders])
    dest, exports, data, plugin = (look.path for look in looks)
    if looks[0].stat is None:
        raise CompassError("unreachable", path=dest)
    if not paths.is_under(dest, exports) or dest == exports:
        if paths.is_under(dest, data) or paths.is_under(dest, plugin):
            raise CompassError("export_own_data")
        if not paths.is_absolute(os.path.expanduser(name)):
            raise CompassError("export_outside")
        if not files.is_folder(os.path.dirname(dest)):
            raise CompassError("no_folder", path=paths.parent(dest))
    is_taken = files.stat(dest, follow=False) is not None
    if name.endswith(("/", "\\")) or (is_taken and not files.is_file(dest)):
        raise CompassError("not_a_file", path=dest)
    if is_taken and not force:
        raise CompassError("export_exists", path=dest)
    return Path(dest), compass.store.export_jsonl(dest, prefix)
