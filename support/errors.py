"""Failures that a person can act on, named by a key so that front ends can translate them."""

from typing import Protocol


class Log(Protocol):
    """The part of the host's logger that the lower layers use."""

    def warning(self, message: str, /) -> None: ...

    def exception(self, message: str, /) -> None: ...


class CompassError(Exception):
    """A failure. ``key`` names its message in frontends/text/, and ``values`` fill the blanks."""

    def __init__(self, key: str, **values: object) -> None:
        super().__init__(f"{key} {values}" if values else key)
        self.key = key
        self.values = values


class StorageError(CompassError):
    """The data folder cannot be used just now. The same request may work later."""


class DamageError(StorageError):
    """The database file is not what was written to it."""
