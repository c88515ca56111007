"""File operations that a crash or a second process cannot spoil: locks and atomic writes."""

import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from .errors import StorageError

PARTIAL = ".partial"

if sys.platform == "win32":
    import msvcrt

    def _lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def locked(folder: Path, name: str, wait: float, busy: str = "busy") -> Iterator[None]:
    """Exclude other threads and processes. The system frees the lock if its holder dies."""
    (folder / "locks").mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder / "locks" / name, os.O_RDWR | os.O_CREAT, 0o666)
    try:
        deadline = time.monotonic() + wait
        while True:
            try:
                _lock(descriptor)
                break
            except (BlockingIOError, PermissionError):
                if time.monotonic() >= deadline:
                    raise StorageError(busy) from None
                time.sleep(0.005)
        yield
    finally:
        os.close(descriptor)


def random_id() -> str:
    return os.urandom(6).hex()


def scratch_name(token: str) -> str:
    """The name of a temporary file. Start-up and the sweep clear away any that are left."""
    return f".pathcompass-{token}{PARTIAL}"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a scratch file that takes ``target``'s place, whole, if the block ends well."""
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(scratch_name(random_id()))
    try:
        scratch.touch()
        if old := stat(target):
            scratch.chmod(old.st_mode & 0o777 | 0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        _patiently(lambda: os.replace(scratch, target))
    finally:
        if exists(scratch):
            scratch.unlink()


def append(target: Path, content: bytes) -> None:
    """Add to a file, all or nothing unless the process dies in the very write."""
    if not exists(target):
        with replacing(target) as scratch:
            scratch.write_bytes(content)
        return
    size = target.stat().st_size
    try:
        with target.open("ab") as binary:
            binary.write(content)
            binary.flush()
            os.fsync(binary.fileno())
    except OSError:
        os.truncate(target, size)
        raise


def remove(path: Path) -> None:
    _patiently(lambda: path.unlink(missing_ok=True))


def _patiently(change: Callable[[], None]) -> None:
    """Retry a change for a moment on Windows, which refuses while anyone has the file open."""
    deadline = time.monotonic() + (2.0 if os.name == "nt" else 0.0)
    while True:
        try:
            return change()
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)


def stat(path: Path | str, follow: bool = True) -> os.stat_result | None:
    """A file's status, or None only if it is not there. Any other error is raised."""
    try:
        return os.stat(path, follow_symlinks=follow)
    except (FileNotFoundError, NotADirectoryError):
        return None


def exists(path: Path | str) -> bool:
    return stat(path) is not None


def is_file(path: Path | str) -> bool:
    return (found := stat(path)) is not None and S_ISREG(found.st_mode)


def is_folder(path: Path | str) -> bool:
    return (found := stat(path)) is not None and S_ISDIR(found.st_mode)


def matching(folder: Path, pattern: str) -> list[Path]:
    """The entries of a folder that fit a pattern, sorted. Unlike ``glob``, it raises on errors."""
    names = os.listdir(folder) if exists(folder) else []
    return sorted(folder / name for name in names if Path(name).match(pattern))


def below(folder: Path) -> Iterator[Path]:
    """Yield every file below a folder. One that cannot be listed raises."""
    for entry in matching(folder, "*"):
        if is_file(entry):
            yield entry
        elif is_folder(entry) and not entry.is_symlink():
            yield from below(entry)


def read_if_present(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def stamp(at: float) -> str:
    return time.strftime("%Y%m%d-%H%M%S", time.gmtime(at))


def stamp_in(name: str) -> float | None:
    """The time of the ``stamp`` in a file's name, if it has one."""
    from datetime import datetime

    found = re.search(r"\d{8}-\d{6}", name)
    try:
        return datetime.strptime(f"{found and found[0]}Z", "%Y%m%d-%H%M%S%z").timestamp()
    except ValueError:
        return None


def dated_name(folder: Path, stem: str, suffix: str, now: float) -> Path:
    """An unused name in ``folder`` that sorts after the earlier ones of its second."""
    start = f"{stem}-{stamp(now)}-"
    taken = [path.name[len(start) :][:3] for path in matching(folder, f"{start}[0-9][0-9][0-9]*")]
    return folder / f"{start}{int(max(taken, default=0)) + 1:03}{suffix}"
