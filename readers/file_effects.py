"""What a call's text says that it could do to files. Only the disk can say that it did."""

from dataclasses import dataclass, field
from enum import IntEnum


class Access(IntEnum):
    """What a program does with a path. Of several uses of one path, the highest counts."""

    READS = 0  # it cannot write there
    MAY_WRITE = 1
    WRITES = 2  # that is what it was given the path for
    REPLACES = 3  # and nothing that the file held before stays in it


READS, MAY_WRITE, WRITES, REPLACES = Access


def redirected(sign: str) -> Access:
    """What a redirection such as ``<``, ``2>`` or ``>>`` does to its file."""
    if ">" not in sign:
        return READS
    return REPLACES if sign.lstrip("0123456789&*") in (">", ">|") else WRITES


@dataclass
class Effects:
    """What one call could do to each of its paths, and to files that it does not name."""

    access: dict[str, Access] = field(default_factory=dict)  # by absolute spelling
    globs: dict[str, Access] = field(default_factory=dict)  # of files that it may write
    folders: dict[str, None] = field(default_factory=dict)  # that it changes into, in order
    bodies: dict[str, str] = field(default_factory=dict)  # text that it writes to a file
    edited: set[str] = field(default_factory=set)  # rewritten in place, so they only look new
    lists_folders: bool = False  # it may print the names of files that are not its work
    is_open_ended: bool = False  # it runs a program that can write files that it is not given
    is_detached: bool = False  # it leaves a program running
    after_writer: bool = False  # the text being read comes after such a program

    def use(self, path: str, access: Access) -> None:
        """Note one use of a path, keeping the highest access so far."""
        if path in self.access:  # what it writes may be what it has just read there
            access = min(access, WRITES)
        if self.after_writer:  # as in "python gen.py && cat report.csv"
            access = max(access, MAY_WRITE)
        self.access[path] = max(access, self.access.get(path, READS))

    def open_end(self) -> None:
        """Note a program that may write any file, including those named after it."""
        self.is_open_ended = self.after_writer = True
