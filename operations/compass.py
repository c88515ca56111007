"""One data folder with its settings: what every operation works on."""

import functools
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Concatenate, ParamSpec, Protocol, TypeVar

from ..db import PathStore
from ..formats.bans import Bans
from ..support import error_causes, limits, paths
from ..support.astrbot_data import AstrBotData
from ..support.errors import CompassError, DamageError, Log, StorageError
from ..support.exclusions import Gate, Noise
from ..support.settings import Settings
from ..sweeper import AliveSweeper
from .maintenance import recovery
from .maintenance.former_roots import FormerRoots
from .shared.cheat_sheet_sync import CheatSheet
from .shared.numbered_lists import Shortlists

P = ParamSpec("P")
T = TypeVar("T")

PLUGIN_NAME = "astrpathcompass"
DATABASE = "pathcompass.db"
_REFRESH_SECONDS = 1.0
# Called now and then with the number of items done.
Progress = Callable[[int], None]


def no_progress(done: int) -> None:
    """Ignore a report of progress."""


class Capturing(Protocol):
    """What operations need of the ``Recorder``, which they cannot import since it imports them."""

    dropped: int
    cut: int
    failures: int
    last_failure: str
    blocked_by: StorageError | None

    def flush(self) -> bool: ...

    def stop(self) -> None: ...


class Compass:
    """The parts of one data folder, joined up. Making one touches no file."""

    def __init__(
        self,
        data_dir: Path,
        settings: Settings,
        log: Log,
        astrbot_root: str | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self.data_dir = data_dir.absolute()
        self.settings = settings
        self.log = log
        self.astrbot_root = astrbot_root
        self.clock = clock
        self.store = PathStore(data_dir / DATABASE, clock, settings.remember_words)
        self.disk = self.store.disk
        self.former_roots = FormerRoots(self.store)
        self.bans = self.store.bans = Bans(self.data_dir, self.former_roots.moves)
        self.sweeper = AliveSweeper(self.store, log)
        self.sheet = CheatSheet(self.store, self.gate)
        self.shortlists = Shortlists(clock)
        # Whoever holds paths in memory asks here to be told which prefixes are forgotten.
        self.on_forget: list[Callable[[Sequence[str]], None]] = []
        self.recorder: Capturing | None = None  # only in the bot, and only while capture is on

    def gate(self, ignoring: bool = True) -> Gate:
        """A gate with the present bans and, unless ``ignoring`` is false, the ignore patterns."""
        patterns = self.settings.ignore_patterns if ignoring else ()
        return Gate(Noise(os.path.realpath(self.data_dir), patterns), self.bans.matcher())

    def astrbot_data(self) -> AstrBotData:
        root = self.astrbot_root or str(self.data_dir.parent.parent.parent)
        return AstrBotData(root, str(self.data_dir))

    def catch_up(self) -> None:
        """Let a read see the calls, the hand edits and the changes of rules made before it."""
        if self.recorder:
            self.recorder.flush()
        with self._if_storage_allows("take in the cheat sheet"):
            self.sheet.sync()
        with self._if_storage_allows("bring its rows up to date"):
            self.store.refresh_columns(_REFRESH_SECONDS)

    @contextmanager
    def _if_storage_allows(self, doing: str) -> Iterator[None]:
        try:
            yield
        except DamageError:
            raise
        except StorageError as error:  # status reports it; the rows can be read all the same
            self.log.warning(f"Path Compass could not {doing}: {error}")

    def close(self) -> None:
        """Write what is queued, then stop whatever else is running."""
        if self.recorder:
            self.recorder.stop()
        self.store.closing.set()


def operation(
    work: Callable[Concatenate[Compass, P], T], brief: bool = False
) -> Callable[Concatenate[Compass, P], T]:
    """Make ``work`` start from fresh rows, recover from damage, and fail with CompassError."""

    @functools.wraps(work)
    def run(compass: Compass, /, *args: P.args, **kwargs: P.kwargs) -> T:
        def attempt() -> T:
            reading = compass.store.reading_often() if brief else nullcontext()
            with error_causes.translated(compass.store.file), reading:
                compass.catch_up()
                return work(compass, *args, **kwargs)

        return recovery.recovering(compass.store, compass.log, attempt)

    return run


def brief_operation(
    work: Callable[Concatenate[Compass, P], T],
) -> Callable[Concatenate[Compass, P], T]:
    """An ``operation`` that is so short that its reads may share one connection."""
    return operation(work, brief=True)


def absolute(text: str, cwd: str | None = None) -> str:
    """A path that someone typed, made absolute or refused."""
    if len(text) > limits.PATH_CHARS:
        raise CompassError("path_too_long", most=limits.PATH_CHARS)
    if not paths.is_storable(text):
        raise CompassError("bad_path")
    path = os.path.expanduser(text)
    if paths.is_absolute(path):
        return path
    if cwd is None:
        raise CompassError("not_absolute", path=text)
    return paths.join(cwd, path)
