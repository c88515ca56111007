"""Checking the database, keeping a snapshot of it, and recovering from damage."""

import time
from collections.abc import Callable
from typing import Literal, TypeVar

from ...db import PathStore
from ...support import error_causes, files
from ...support.errors import DamageError, Log

T = TypeVar("T")

_DAY = 86_400


def recovering(store: PathStore, log: Log, work: Callable[[], T]) -> T:
    """Do ``work``; if it meets damage, recover and do it once more."""
    try:
        return work()
    except DamageError as damage:
        log.warning(f"Path Compass found its database damaged: {damage}")
        recover(store, log)
        return work()


def recover(store: PathStore, log: Log) -> bool:
    """Rebuild the search index or, if that is not enough, replace the file and return true."""
    folder = store.file.parent
    # Whoever comes second finds a sound file, and only rebuilds its index once more.
    with error_causes.translated(store.file), files.locked(folder, "recovery", wait=10):
        try:
            store.rebuild_index()
            return False
        except DamageError:
            aside = files.dated_name(folder, "damaged", ".db", time.time())
        restored = store.replace_damaged(aside)
        taken = store.snapshot.stat().st_mtime if restored else None
        with store.writing() as writer:
            writer.set_state("recovery", {"file": aside.name, "snapshot_at": taken})
        log.warning(f"Path Compass set {aside.name} aside; snapshot restored: {restored}")
        return True


def refresh_snapshot(store: PathStore) -> None:
    """Take a new snapshot if the last one is a day old."""
    with error_causes.translated(store.snapshot):
        taken = files.stat(store.snapshot)
    if taken is None or abs(time.time() - taken.st_mtime) >= _DAY:  # a clock can be set back too
        store.take_snapshot()


def clear_leftovers(store: PathStore) -> None:
    """Remove scratch files that a killed process left. Young ones may still be in use."""
    with error_causes.translated(store.file):
        for scratch in store.file.parent.rglob(files.scratch_name("*") + "*"):
            if (found := files.stat(scratch)) and time.time() - found.st_mtime > 3_600:
                scratch.unlink(missing_ok=True)


def check(store: PathStore, log: Log, repair: bool) -> Literal["sound", "reindexed", "replaced"]:
    """Verify the database, after a repair if one is asked for. Damage that is left is an error."""
    replaced = repair and recover(store, log)
    store.verify()
    if replaced:
        return "replaced"
    return "reindexed" if repair else "sound"
