"""What is never sent: by its row, and by what the disk says of it at the last moment."""

import os
import re

from ...support import limits, paths
from ...support.astrbot_data import AstrBotData, known_name
from ...support.credentials import is_credential
from ...support.errors import CompassError
from ...support.records import OPERATOR, Record, Stat
from ..compass import Compass, operation
from ..shared import kept_files

# A sender chooses the name, and some adapters put it into markup or a path as it is.
_UNSAFE = re.compile(r'[\\/:*?"<>|]')


def safe_name(record: Record, data: AstrBotData) -> str:
    """The name under which a row's file leaves."""
    return _UNSAFE.sub("_", known_name(record, data.inboxes))


@operation
def check_row(compass: Compass, record: Record, name: str) -> None:
    """Refuse a banned or ignored file, a key, and AstrBot's data."""
    # With the names that a group is not shown: a key stays one under any of them.
    whole = next(iter(compass.store.rows_at(OPERATOR, record.place)), record)
    data, gate = compass.astrbot_data(), compass.gate()
    as_sent = paths.join(paths.parent(record.path), known_name(whole, data.inboxes))
    for spelled in (as_sent, *whole.spellings):
        if refusal := gate.refusal(record.path, spelled, wanted=True):
            raise refusal
    names = [record.path, as_sent, *whole.spellings, *filter(None, [whole.moved_from])]
    if any(map(is_credential, [*names, f"/{whole.sent_as}"])):
        raise CompassError("get_credential", name=name)
    is_ours = paths.is_under(record.path, os.path.realpath(compass.data_dir))
    if (is_ours and not paths.is_under(record.path, data.kept)) or any(map(data.is_own, names)):
        raise CompassError("get_astrbots", name=name)


def last_look(compass: Compass, record: Record, name: str) -> Stat:
    """The file's present state, unless the disk shows that it cannot be sent."""
    [look] = compass.disk.look([record.path])
    if look.stat is None:
        raise CompassError("unreachable", path=name)
    if not look.stat.exists:
        is_cleared = kept_files.cleared(compass, OPERATOR, [record._replace(alive=False)])
        raise CompassError("get_cleared" if is_cleared else "get_gone", name=name)
    if paths.key(look.path) != paths.key(record.path):
        raise CompassError("get_relinked", name=name)
    if look.stat.is_dir:
        raise CompassError("get_folder", name=name)
    if not compass.disk.is_readable_file(record.path):
        raise CompassError("not_a_file", path=name)
    check_size(name, look.stat.size or 0)
    return look.stat


def check_size(name: str, size: int) -> None:
    if size > limits.SEND_BYTES:
        raise CompassError("get_too_large", name=name, most=limits.SEND_BYTES // 2**20)
