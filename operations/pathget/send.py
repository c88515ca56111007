"""Handing a file to the host, to be sent to a chat."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from enum import Enum
from typing import NamedTuple, Protocol

from ...support import paths
from ...support.errors import CompassError, StorageError
from ...support.records import PICKED, SENT, UNCONFIRMED, Hit, Place, Record, Stat, Viewer
from ..compass import Compass, operation
from ..shared import sandbox_copies
from ..shared.group_rights import Right, Rights
from ..shared.numbered_lists import Listed
from . import refusals

SCRATCH = "pathcompass-"  # how the folders begin that last for one send


class OutgoingFile(NamedTuple):
    """A file that may be sent, as the disk had it a moment ago."""

    path: str
    name: str
    size: int
    as_original: bool = False  # a picture is wanted as a file, which no platform recompresses


class Arrival(Enum):
    CONFIRMED = "confirmed"
    UNTOLD = "untold"  # the platform would not have told of a failure
    TIMED_OUT = "timed out"  # it may still arrive


class Receipt(NamedTuple):
    """What is known of a send that did not fail."""

    arrival: Arrival
    is_recompressed: bool = False  # it went as a picture, which this platform makes smaller
    can_be_original: bool = True  # it could go as a file instead


class FileSender(Protocol):
    """The host's side, for one person in one chat. Each method blocks, and refuses by raising."""

    @property
    def goes_elsewhere(self) -> bool:
        """Whether the platform may deliver the file to another chat than the one that asks."""

    @property
    def most_files(self) -> int:
        """How many files one message may be answered with."""

    def check_platform(self) -> None: ...

    def check_allowed(self, path: str) -> None: ...

    def fetch(self, place: Place, name: str, to: str) -> bool:
        """Copy a file out of its sandbox. Returns false if that is not running, or lacks it."""

    def send(self, file: OutgoingFile) -> Receipt: ...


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
    record: Record
    file: OutgoingFile
    receipt: Receipt
    copied_at: float | None = None  # when the host took it from a sandbox that no longer has it
    unrecorded: StorageError | None = None  # why it is not in the journal


def scratch_folder(compass: Compass) -> tempfile.TemporaryDirectory[str]:
    """A folder for the time of one send. It is in AstrBot's, from which any platform may send."""
    temp = compass.astrbot_data().temp
    os.makedirs(temp, exist_ok=True)
    return tempfile.TemporaryDirectory(prefix=SCRATCH, dir=temp)


def send(
    compass: Compass,
    viewer: Viewer,
    record: Record,
    file_sender: FileSender,
    pick: Pick | None,
    as_original: bool,
) -> Delivery:
    """Check a row and send its file to ``viewer``'s chat.

    This is no ``@operation``: one is run again after a repair, and would send the file twice.
    """
    data, stat = compass.astrbot_data(), None
    name = refusals.safe_name(record, data)
    refusals.check_row(compass, record, name)
    # The host's rule is asked of the place where the host had put the file.
    as_saved = paths.mapped(record.path, [(data.kept, data.temp)])
    file_sender.check_allowed(os.path.join(data.temp, name) if record.sandbox else as_saved)
    rights = Rights(compass, viewer, [record])  # it may wait, so it comes before the last look
    if not record.sandbox:
        stat = refusals.last_look(compass, record, name)
    right = rights.to(record, stat)
    if pick:
        _check_pick(pick, viewer, right, stat, name, file_sender.goes_elsewhere)
    elif right is not Right.OWN or file_sender.goes_elsewhere:
        raise WithheldError("get_needs_pick", right, name)
    with ExitStack() as stack:
        path, copied_at = record.path, None
        if record.sandbox:
            path, copied_at = stack.enter_context(_from_sandbox(compass, record, name, file_sender))
        size = (stat or refusals.last_look(compass, Record(path), name)).size or 0
        file = OutgoingFile(path, name, size, as_original)
        sent = Delivery(record, file, file_sender.send(file), copied_at)
    try:
        _count(compass, "" if file_sender.goes_elsewhere else viewer.chat, sent, stat, bool(pick))
    except StorageError as error:  # the file has gone out all the same
        return sent._replace(unrecorded=error)
    return sent


@contextmanager
def _from_sandbox(
    compass: Compass, record: Record, name: str, file_sender: FileSender
) -> Iterator[tuple[str, float | None]]:
    """The file as the sandbox has it now or else the host's copy, with the time of that copy."""
    with scratch_folder(compass) as folder:
        if file_sender.fetch(record.place, name, fetched := os.path.join(folder, name)):
            yield fetched, None
        elif copy := sandbox_copies.of_row(compass, record):
            yield copy, record.mtime
        else:
            raise CompassError("get_sandbox", name=name)


def _check_pick(
    pick: Pick, viewer: Viewer, right: Right, stat: Stat | None, name: str, goes_elsewhere: bool
) -> None:
    """Refuse a pick unless the admin has been shown this very file and told of each risk."""
    listed = pick.listed
    has_changed = stat != listed.stat
    if stat and (listed.stat is None or not _is_same_file(listed.stat, stat)):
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
def _count(compass: Compass, chat: str, sent: Delivery, stat: Stat | None, is_pick: bool) -> None:
    """Record the send as a hit, and that the chat now has this version of the file."""
    if not compass.settings.capture_enabled:
        return
    record = sent.record
    if stat:  # some platforms are given a hard link, and to make one sets the ctime
        [after] = compass.disk.check([record.path])
        if after and after._replace(ctime=stat.ctime) == stat:
            stat = after
    action = SENT if sent.receipt.arrival is Arrival.CONFIRMED else UNCONFIRMED
    hit = Hit(record.place, compass.clock(), stat, chat, False, record.plugin_name, action)
    with compass.store.writing() as writer:
        if id_ := writer.rows.find(record.place):  # it may have been forgotten meanwhile
            writer.hit(hit)
            if is_pick:
                writer.hits.log(id_, hit._replace(action=PICKED))
            writer.sightings.see(record.place, chat, stat, is_own=True)


@operation
def learn(compass: Compass, chat: str, request: str, picked: Sequence[Record]) -> None:
    """Let the request's words lead to the files that the chat has picked for it."""
    if compass.settings.capture_enabled and compass.settings.remember_words:
        with compass.store.writing() as writer:
            rows = [row for it in picked if (row := writer.rows.record(it.place))]
            writer.said.add_pick(rows, request, chat, compass.clock())
