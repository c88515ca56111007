"""A checksum of the rules and tables that derived columns and the search index follow from.

An edit to any of these files changes it, so nobody has to remember to raise a version.
"""

from __future__ import annotations

import os
import zlib

# Under support/. A test fails if derived.py or index.py comes to depend on a file not listed.
SOURCES = (
    "folding.py",
    "hanzi.py",
    "hanzi.txt",
    "kinds.py",
    "limits.py",
    "paths.py",
    "roles.py",
    "terms.py",
    "store/derived.py",
    "store/index.py",
    "store/tokens.py",
)


def of_sources() -> int:
    """Call it on import: later the files may be newer than the code that is running."""
    support, checksum = os.path.dirname(os.path.dirname(__file__)), 0
    for name in SOURCES:
        with open(os.path.join(support, name), "rb") as file:
            checksum = zlib.crc32(file.read(), checksum)
    return checksum
