"""How far time has surely come, so that a clock that is wrong for a while destroys nothing."""

from sqlite3 import Connection

from . import metadata

_PROBATION = 86_400


def reached(db: Connection) -> float:
    """The latest time that the clock had not gone back on a day later; 0 until there is one."""
    return float(metadata.get_state(db, "clock_reached") or 0)


def observe(db: Connection, now: float) -> None:
    seen = metadata.get_state(db, "clock_seen")
    if seen is None or now < seen:
        metadata.set_state(db, "clock_seen", now)
    elif now >= seen + _PROBATION:
        metadata.set_state(db, "clock_reached", seen)
        metadata.set_state(db, "clock_seen", now)
