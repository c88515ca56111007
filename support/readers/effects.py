"""What a call's text says that it could do to files. Only the disk can say that it did."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum


class Access(IntEnum):
    """What a program does with a path. Of several uses of one path, the highest counts."""

    READS = 0  # it cannot write there
    MAY_WRITE = 1
    WRITES = 2  # that is what it was given the path for


READS, MAY_WRITE, WRITES = Access


@dataclass
class Effects:
    """Paths are absolute spellings."""

    access: dict[str, Access] = field(default_factory=dict)
    globs: dict[str, Access] = field(default_factory=dict)  # of files that it may write
    folders: dict[str, None] = field(default_factory=dict)  # that it changes into, in order
    bodies: dict[str, str] = field(default_factory=dict)  # text that it writes to a file
    is_open_ended: bool = False  # it runs a program that can write files that it is not given
    is_detached: bool = False  # it leaves a program running
    after_writer: bool = False  # the text being read comes after such a program

    def use(self, path: str, access: Access) -> None:
        if self.after_writer:  # as in "python gen.py && cat report.csv"
            access = max(access, MAY_WRITE)
        self.access[path] = max(access, self.access.get(path, READS))

    def open_end(self) -> None:
        """Call after the program's own paths have been used."""
        self.is_open_ended = self.after_writer = True
