"""Real faults: a full disk, a read-only one, a hung mount, a disk that ignores case.

Mounting takes Linux and root. Elsewhere these tests skip, except in CI, where they must run.
"""

import contextlib
import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import unavailable

_READ_ONLY, _REMOUNT, _DETACH = 1, 32, 2


def _mount(kind, folder, options, flags=0):
    if sys.platform != "linux":
        unavailable("mounting needs Linux")
    libc = ctypes.CDLL(None, use_errno=True)
    if libc.mount(b"pathcompass", bytes(folder), kind.encode(), flags, options.encode()):
        reason = os.strerror(ctypes.get_errno())
        if flags:
            pytest.fail(f"cannot remount: {reason}")
        unavailable(f"cannot mount {kind}: {reason}")


def _unmount(folder):
    assert ctypes.CDLL(None).umount2(bytes(folder), _DETACH) == 0


@contextlib.contextmanager
def small_disk(folder):
    _mount("tmpfs", folder, "size=4m")
    try:
        yield
    finally:
        _unmount(folder)


@contextlib.contextmanager
def full(folder):
    filler = folder / "filler"
    with filler.open("wb", buffering=0) as file, pytest.raises(OSError, match="No space"):
        while True:
            file.write(bytes(4_096))
    yield
    filler.unlink()


@contextlib.contextmanager
def read_only(folder):
    _mount("tmpfs", folder, "", _REMOUNT | _READ_ONLY)
    yield
    _mount("tmpfs", folder, "", _REMOUNT)


@contextlib.contextmanager
def hung_mount(folder):
    """A FUSE mount whose server never answers. Every call into it blocks until the block ends."""
    if not os.access("/dev/fuse", os.W_OK):
        unavailable("no /dev/fuse")
    with open("/dev/fuse", "r+b", buffering=0) as device:
        _mount("fuse", folder, f"fd={device.fileno()},rootmode=40000,user_id=0,group_id=0")
        try:
            yield device.fileno()
        finally:
            _unmount(folder)


@contextlib.contextmanager
def caseless_mount(folder):
    """A mount that holds Docs/Report.md and, like a Mac's disk, finds it in any case."""
    with hung_mount(folder) as device:
        program = Path(__file__).with_name("caseless_disk.py")
        server = subprocess.Popen([sys.executable, program, str(device)], pass_fds=[device])
        try:
            yield
        finally:
            server.kill()
            server.wait()
