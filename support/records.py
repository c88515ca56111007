"""The plain values that go into and come out of the store."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from datetime import tzinfo
from enum import Enum
from types import MappingProxyType
from typing import NamedTuple

from . import paths
from .file_types import FOLDER, kind_of

_YEAR_2500 = 16_725_225_600  # a file can claim a time that no calendar has


class Sight(Enum):
    """How much of the index someone may see."""

    EVERYTHING = "everything"  # an admin in private, the console, the script run by hand
    GROUP = "group"  # an admin where strangers read the reply
    MEMBER = "member"


class Viewer(NamedTuple):
    """Who is asking, and from which chat. Every query of the store takes one."""

    sight: Sight
    chat: str = ""
    personal: bool = False  # each person in this group has a chat of their own

    @property
    def sees_all(self) -> bool:
        return self.sight is Sight.EVERYTHING


OPERATOR = Viewer(Sight.EVERYTHING)


def is_one_to_one(chat: str) -> bool:
    """Whether the chat's id is that of one person's chat with the bot."""
    return ":FriendMessage:" in chat


class Place(NamedTuple):
    """Where a row is. ``sandbox`` is the chat whose container holds it; empty on the host."""

    path: str
    sandbox: str = ""

    @property
    def identity(self) -> tuple[str, str]:
        """A key that is equal for two spellings of one row."""
        return paths.key(self.path), self.sandbox


class Stat(NamedTuple):
    """What the disk said about a path. Folders and missing files have no size or mtime."""

    exists: bool
    is_dir: bool = False
    size: int | None = None
    mtime: float | None = None
    ctime: float | None = None  # unlike the mtime, no copy, move or link can keep it
    inode: int | None = None
    links: int | None = None  # hard ones


class Sighting(NamedTuple):
    """A file as one chat last saw it."""

    size: int
    mtime: float
    ctime: float | None  # None where it is not known
    is_own: bool  # the chat made it, sent it in, or was sent it

    def is_of(self, stat: Stat | None) -> bool:
        """Whether the file is still the one that was seen."""
        return stat is not None and self.is_like(stat) and self.ctime in (None, stat.ctime)

    def is_like(self, stat: Stat | None) -> bool:
        """Whether size and mtime are as seen. The ctime may differ, as after a move or a chmod."""
        return stat is not None and (self.size, self.mtime) == (stat.size, stat.mtime)


class Tally(NamedTuple):
    """One chat's use of a path: by everyone there, or by its members alone."""

    chat: str
    members: bool
    hit_count: int
    first_hit: int
    last_hit: int
    heat: float | None = None
    last_write: int | None = None
    last_received: int | None = None
    seen: Sighting | None = None


READ, WRITTEN, RECEIVED, MOVED, REMOVED, SENT, UNCONFIRMED = ACTIONS = (
    "read",
    "written",
    "received",
    "moved",
    "removed",
    "sent",
    "sent_unconfirmed",  # the platform did not tell whether it arrived
)
SENDS = (SENT, UNCONFIRMED)
USED = "used"  # never stored: it stands for a hit of which the journal knows nothing
MENTIONED = "mentioned"  # only of words: they were said beside the file, perhaps of another
# Of words: they were a request, and the file was picked from its list. In the journal it stands
# beside that send, and is not shown.
PICKED = "picked"


class Event(NamedTuple):
    """An entry of a row's journal: what was done, how many ``times``, and last when."""

    action: str
    at: float  # to the millisecond, which keeps calls in their order
    times: int = 1
    chat: str = ""
    members: bool = False


class Said(NamedTuple):
    """The fingerprints of what someone said in a turn, and what that turn did with one row."""

    salt: bytes
    telling: bytes  # the fingerprints of the words that say what it is about, sorted and joined
    lesser: bytes  # those of the others, such as verbs and times
    chat: str
    by_member: bool | None  # None if nothing tells who said it
    at: int
    actions: tuple[str, ...]  # of READ, WRITTEN, RECEIVED, SENT, MENTIONED and PICKED
    generation: int = 0  # how many versions lie between that turn's file and this one

    @property
    def is_about_the_file(self) -> bool:
        """Whether the turn did more than read the file, as it may read any."""
        return self.actions != (READ,)


class Record(NamedTuple):
    """A row. Times are Unix seconds. Nobody can check a sandbox row, so it counts as alive."""

    path: str
    sandbox: str = ""
    role: str = "misc"
    plugin_name: str = ""
    hit_count: int = 1
    first_hit: int = 0  # both are 0 for a row that only a list has brought
    last_hit: int = 0
    alive: bool = True
    changed: bool = False
    is_dir: bool = False
    size: int | None = None
    mtime: float | None = None
    note: str = ""
    pinned: bool = False
    id: int = 0
    chats: tuple[Tally, ...] = ()
    heat: float | None = None  # None: as if all its hits were made at the last
    moved_from: str = ""
    last_write: int | None = None
    last_received: int | None = None
    sent_as: str = ""  # the sender's name for a received file
    spellings: tuple[str, ...] = ()  # the last few paths that led to it through a link
    noted_as: str = ""  # the path on its line of the cheat sheet, if that is through a link
    journal: tuple[Event, ...] = ()
    earlier_notes: tuple[str, ...] = ()  # oldest first
    said: tuple[Said, ...] = ()

    @property
    def place(self) -> Place:
        return Place(self.path, self.sandbox)

    @property
    def dated(self) -> float:
        """When the file was last changed or, failing that, used."""
        return self.mtime if self.mtime and 0 < self.mtime < _YEAR_2500 else self.last_hit

    @property
    def is_from_member(self) -> bool:
        """Whether someone who is no admin sent the file. It needs the row's ``chats``."""
        return any(tally.members and tally.last_received for tally in self.chats)

    def is_of(self, sorts: Collection[str]) -> bool:
        """Whether it has one of those kinds, roles or extensions, the last with their dot."""
        names = (self.path, self.sent_as)
        has = {self.role, *map(kind_of, names), *(f".{paths.extension(name)}" for name in names)}
        return FOLDER in sorts if self.is_dir else not has.isdisjoint(sorts)

    def seen_as(self, stat: Stat | None) -> Record:
        """This row after a check of the disk. ``changed`` stays set until the next hit."""
        if stat is None:
            return self
        changed = self.changed or self._differs(stat)
        if stat.exists == self.alive and changed == self.changed:
            return self
        return self._replace(alive=stat.exists, changed=changed)

    def with_paths(self, change: Callable[[str], str]) -> Record:
        """This row, with each of the other paths it remembers changed. An empty one is dropped."""
        if not (self.moved_from or self.noted_as or self.spellings):
            return self
        return self._replace(
            moved_from=self.moved_from and change(self.moved_from),
            noted_as=self.noted_as and change(self.noted_as),
            spellings=tuple(filter(None, map(change, self.spellings))),
        )

    def _differs(self, stat: Stat) -> bool:
        if stat.mtime is None or self.mtime is None:
            return False
        # Other programs' exports keep whole seconds only.
        return stat.size != self.size or self.mtime not in (stat.mtime, int(stat.mtime))


class Mark(NamedTuple):
    """Enough of a row to tell, later, whether it has been used or noted."""

    id: int
    hit_count: int
    pinned: bool
    note: str

    @classmethod
    def of(cls, record: Record) -> Mark:
        return cls(record.id, record.hit_count, record.pinned, record.note)


# What the sweep compares with the disk: id, path, alive, changed, size and mtime.
Baseline = tuple[int, str, bool, bool, int | None, float | None]


class Hit(NamedTuple):
    """One call's use of one path. ``stat`` is None where the disk could not tell."""

    place: Place
    at: float
    stat: Stat | None = None
    chat: str = ""
    by_member: bool = False
    plugin_name: str = ""
    action: str = READ  # for the journal; empty for no entry
    spelled: str = ""  # the path as the call had it
    said: str = ""  # the words of the person whose turn it is; only their fingerprints are stored


class SheetChange(NamedTuple):
    """What the cheat sheet has yet to take in: a note, or that a noted file has moved."""

    id: int
    place: Place
    note: str
    moved_to: str
    spelled: str


class Query(NamedTuple):
    """What to search for. The words order the rows; the other fields filter them."""

    words: tuple[str, ...] = ()
    role: str | None = None
    under: str | None = None
    here: bool = False
    since: float | None = None
    limit: int = 8
    written: bool = False
    kind: str | None = None
    # What "yesterday" among the words means. None is the present, and the system's zone.
    now: float | None = None
    zone: tzinfo | None = None


class Ranked(NamedTuple):
    """A row of a search. Smaller is better in both keys, and neither minds whether it is alive."""

    record: Record
    rank: tuple[float, ...]  # its place in the order
    fit: tuple[int, float]  # how well it matches, whatever its heat

    @property
    def is_loose(self) -> bool:
        """Whether the row lacks a word as it was typed."""
        return bool(self.fit[0])


class Recalled(NamedTuple):
    """Why a row was found by what was said: the asker's own words, and when and how it came."""

    words: tuple[str, ...]
    at: int
    action: str
    is_askers: bool  # it was said in the private chat that is asking


class Matches(NamedTuple):
    """The rows that a search found, with the folded ``words`` that matched.

    ``approximate`` is true if the first row does not hold every word as typed. ``sure`` is true
    if it accounts for every telling word, in whatever words, and clearly leads.
    """

    records: list[Record]
    words: tuple[str, ...] = ()
    approximate: bool = False
    more: bool = False  # whether rows follow this page
    ranked: tuple[Ranked, ...] = ()  # the records, and after them the best dead row that is not one
    lacking: Mapping[int, tuple[str, ...]] = MappingProxyType({})  # typed words, by row id
    sure: bool = False
    bridges: tuple[tuple[str, str], ...] = ()  # a typed word, and a row's other word for it
    recalled: Mapping[int, Recalled] = MappingProxyType({})  # by row id


class Counts(NamedTuple):
    """How many rows match, and how many of them hold every word as typed."""

    total: int
    exact: int
