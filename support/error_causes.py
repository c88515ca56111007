"""Turning what SQLite and the system raise into a cause that a person can act on."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import files
from .errors import DamageError, StorageError

# By text, since Python 3.10 does not expose SQLite's codes.
_CAUSES = {
    "is locked": "busy",
    "disk is full": "disk_full",
    "readonly database": "read_only",
    "interrupted": "stopped",
}
_DAMAGE = (
    "malformed",
    "corrupt",
    "not a database",
    "file format",
    "no such table",
    "vtable constructor",
    "Could not decode",
)
_VAGUE = ("unable to open", "disk I/O error", "locking protocol")
_NEARLY_FULL = 1_048_576


@contextmanager
def translated(file: Path) -> Iterator[None]:
    """Report trouble with ``file`` as a StorageError. Mistakes of our own pass through."""
    try:
        yield
    except OSError as error:
        if (held := _held_open(error)) is not None:
            raise StorageError("in_use", file=held) from error
        raise StorageError(_system_cause(error), cause=error.strerror or "?") from error
    except sqlite3.DatabaseError as error:
        text = str(error)
        if any(sign in text for sign in _DAMAGE):
            raise DamageError("damaged", cause=text.partition(" with text")[0]) from error
        key = next((key for sign, key in _CAUSES.items() if sign in text), None)
        if key is None and not any(sign in text for sign in _VAGUE):
            raise
        raise StorageError(key or obstacle(file) or "io_error", cause=text) from error


def may_be_wal(error: sqlite3.OperationalError) -> bool:
    """Whether SQLite may have failed only to set up the files that WAL needs."""
    return any(sign in str(error) for sign in (*_VAGUE, "readonly database"))


def obstacle(file: Path) -> str | None:
    """The key of whatever plainly keeps ``file`` from being written."""
    import shutil  # slow to load, and only status and failures come here

    try:
        present = [path for path in (file, file.parent) if files.exists(path)]
        if not all(os.access(path, os.W_OK) for path in present):
            return "read_only"
        if present and shutil.disk_usage(file.parent).free < _NEARLY_FULL:
            return "disk_full"
    except OSError as error:
        return _system_cause(error)
    return None


def _held_open(error: OSError) -> str | None:
    """The file that another program has open, if that is why Windows says "access denied"."""
    file = error.filename2 or error.filename
    if os.name != "nt" or not isinstance(error, PermissionError) or not file:
        return None
    return str(file) if os.path.isfile(file) and os.access(file, os.W_OK) else None


def _system_cause(error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return "disk_full"
    return "read_only" if error.errno in (errno.EROFS, errno.EACCES, errno.EPERM) else "io_error"
