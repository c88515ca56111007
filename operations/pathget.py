"""Handing a file to the host, to be sent: the one way by which contents leave."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Protocol

from ..support import limits, paths
from ..support.astrbot_data import known_name
from ..support.credentials import is_credential
from ..support.errors import CompassError, StorageError
from ..support.records import OPERATOR, SENT, Hit, Query, Recalled, Record, Stat, Viewer
from .compass import Compass, brief_operation, operation
from .search import search
from .search_for_model import contenders
from .shared.group_rights import Right, Rights, present_stats
from .shared.numbered_lists import Listed

# A sender chooses the name, and some adapters put it into markup or a path as it is.
_UNSAFE = re.compile(r'[\\/:*?"<>|]')


class OutgoingFile(NamedTuple):
    """A file that may be sent, as the disk had it a moment ago."""

    path: str
    name: str
    size: int


class FileSender(Protocol):
    """The host's side, for one person in one chat. Each method blocks, and refuses by raising."""

    @property
    def goes_elsewhere(self) -> bool:
        """Whether the platform may deliver the file to another chat than the one that asks."""

    def check_platform(self) -> None: ...

    def check_allowed(self, path: str) -> None: ...

    def send(self, file: OutgoingFile) -> bool:
        """Send the file, and return whether the platform confirms that it arrived."""


class Offer(NamedTuple):
    """The rows that a request for a file may mean."""

    records: list[Record]
    sure: bool
    lacking: Mapping[int, tuple[str, ...]]  # the typed words that a row lacks, by its id
    recalled: Mapping[int, Recalled]


class Pick(NamedTuple):
    """An admin's choice of a row from a list."""

    listed: Listed
    with_all: bool


class WithheldError(CompassError):
    """The file may be sent, but only after another step. ``right`` is the chat's to it."""

    def __init__(self, key: str, right: Right, name: str) -> None:
        super().__init__(key, name=name)
        self.right = right


class Delivery(NamedTuple):
    file: OutgoingFile
    is_confirmed: bool
    unrecorded: StorageError | None = None  # why it is not in the journal


@brief_operation
def offer(compass: Compass, viewer: Viewer, query: Query) -> Offer:
    """The row that is sure, or else a few to choose from."""
    # More than are listed, since what would be refused gives way to what would not.
    wider = query._replace(limit=2 * limits.GUESS_ROWS)
    found = search(compass, viewer, wider, with_tallies=True)
    is_sure = found.sure and not _is_strangers(found.records[0], viewer)
    rows = found.records[:1] if is_sure else _likely(compass, contenders(found))
    return Offer(as_offer(compass, rows).records, is_sure, found.lacking, found.recalled)


def _likely(compass: Compass, rows: list[Record]) -> list[Record]:
    data = compass.astrbot_data()
    likely = [r for r in rows if not (r.is_dir or is_credential(r.path) or data.is_own(r.path))]
    return likely or rows


def _is_strangers(record: Record, viewer: Viewer) -> bool:
    """Whether a member sent it in another chat. Anyone there can name a file 最新报价单."""
    return record.is_from_member and all(tally.chat != viewer.chat for tally in record.chats)


def as_offer(compass: Compass, rows: Sequence[Record]) -> Offer:
    """Offer the first rows, with their present size and mtime. One row alone is sure."""
    shown = rows[: limits.GUESS_ROWS]
    seen = list(map(_as_seen, shown, present_stats(compass, shown)))
    return Offer(seen, sure=len(rows) == 1, lacking={}, recalled={})


def _as_seen(row: Record, stat: Stat | None) -> Record:
    if stat is None:
        return row
    return row._replace(alive=stat.exists, size=stat.size, mtime=stat.mtime)


def send(
    compass: Compass, viewer: Viewer, record: Record, file_sender: FileSender, pick: Pick | None
) -> Delivery:
    """Check a row and send its file to ``viewer``'s chat.

    This is no ``@operation``: one is run again after a repair, and would send the file twice.
    """
    name = _UNSAFE.sub("_", known_name(record, compass.astrbot_data().inboxes))
    _check_row(compass, record, name)
    file_sender.check_allowed(record.path)
    rights = Rights(compass, viewer, [record])  # it may wait, so it comes before the last look
    stat = _last_look(compass, record, name)
    right = rights.to(record, stat)
    if pick:
        _check_pick(pick, viewer, right, stat, name, file_sender.goes_elsewhere)
    elif right is not Right.OWN or file_sender.goes_elsewhere:
        raise WithheldError("get_needs_pick", right, name)
    file = OutgoingFile(record.path, name, stat.size or 0)
    is_confirmed = file_sender.send(file)
    try:
        _count(compass, "" if file_sender.goes_elsewhere else viewer.chat, record, stat)
    except StorageError as error:  # the file has gone out all the same
        return Delivery(file, is_confirmed, error)
    return Delivery(file, is_confirmed)


def _check_pick(
    pick: Pick, viewer: Viewer, right: Right, stat: Stat, name: str, goes_elsewhere: bool
) -> None:
    """Refuse a pick unless the admin has been shown this very file and told of each risk."""
    listed = pick.listed
    has_changed = stat != listed.stat
    if listed.stat is None or not _is_same_file(listed.stat, stat):
        raise CompassError("get_replaced", name=name)
    is_news = right is Right.CHANGED or (has_changed and not viewer.sees_all)
    if is_news and not listed.told_of_change:
        raise WithheldError("get_changed", right, name)
    if right.needs_all and not pick.with_all:
        raise WithheldError("get_changed" if is_news else "get_not_this_chats", right, name)
    if goes_elsewhere and not listed.told_of_detour:
        raise WithheldError("get_needs_pick", right, name)


def _is_same_file(was: Stat, now: Stat) -> bool:
    """Whether it is the same file, even if edited. Some mounts change an inode at each look."""
    return (was.inode, was.links) == (now.inode, now.links) or was._replace(inode=now.inode) == now


@operation
def _check_row(compass: Compass, record: Record, name: str) -> None:
    """Refuse what is never sent: a sandbox's, banned or ignored file, a key, AstrBot's data."""
    if record.sandbox:
        raise CompassError("get_sandbox", name=name)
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
    if is_ours or any(map(data.is_own, names)):
        raise CompassError("get_astrbots", name=name)


def _last_look(compass: Compass, record: Record, name: str) -> Stat:
    """The file's present state, unless the disk shows that it cannot be sent."""
    [look] = compass.disk.look([record.path])
    if look.stat is None:
        raise CompassError("unreachable", path=name)
    if not look.stat.exists:
        raise CompassError("get_gone", name=name)
    if paths.key(look.path) != paths.key(record.path):
        raise CompassError("get_relinked", name=name)
    if look.stat.is_dir:
        raise CompassError("get_folder", name=name)
    if not compass.disk.is_readable_file(record.path):
        raise CompassError("not_a_file", path=name)
    if (look.stat.size or 0) > limits.SEND_BYTES:
        raise CompassError("get_too_large", name=name, most=limits.SEND_BYTES // 2**20)
    return look.stat


@operation
def _count(compass: Compass, chat: str, record: Record, stat: Stat) -> None:
    """Record the send as a hit, and that the chat now has this version of the file."""
    if not compass.settings.capture_enabled:
        return
    # Some platforms are given a hard link, and to make one sets the ctime.
    [after] = compass.disk.check([record.path])
    if after and after._replace(ctime=stat.ctime) == stat:
        stat = after
    hit = Hit(record.place, compass.clock(), stat, chat, False, record.plugin_name, SENT)
    with compass.store.writing() as writer:
        if writer.rows.find(record.place) is not None:  # it may have been forgotten meanwhile
            writer.hit(hit)
            writer.sightings.see(record.place, chat, stat, is_own=True)
