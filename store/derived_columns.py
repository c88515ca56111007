"""The columns that follow from a row's path, note and other names."""

import math
import posixpath
import re
from collections.abc import Iterator
from sqlite3 import Connection
from typing import NamedTuple

from ..support import paths
from ..support.file_types import LITTER, is_litter, kind_of, role_of
from ..support.language import terms
from ..support.language.case_folding import fold
from ..support.language.numerals import digits_of


class Derived(NamedTuple):
    """The values of those columns of ``paths`` for one row."""

    key: str
    role: str
    folded_path: str
    folded_name: str
    folded_stem: str
    folded_note: str
    folded_sent_as: str
    folded_spellings: str
    name_words: str
    kind: str


COLUMNS = ", ".join(Derived._fields)
VALUES = ", ".join(f":{field}" for field in Derived._fields)


def derive(path: str, note: str = "", sent_as: str = "", spellings: str = "") -> Derived:
    name = fold(paths.name(path))
    stem = posixpath.splitext(name)[0]
    return Derived(
        paths.key(path),
        role_of(path),
        fold(path),
        name,
        stem,
        fold(note),
        fold(sent_as),
        fold(spellings),
        name_words(path),
        LITTER if is_litter(path) else kind_of(path) or kind_of(sent_as),
    )


def name_words(path: str) -> str:
    """The words and numbers of a file's name, with a space on both sides of each."""
    name = paths.name(path)
    numbers = map(digits_of, re.findall("[0-9]+", terms.composed(name)))
    return f" {' '.join([*terms.words(name), *numbers])} "


def stale(
    db: Connection, after: float = 0, upto: float = math.inf
) -> Iterator[tuple[int, Derived]]:
    """The rows in that range of ids whose derived columns are wrong, with the right values."""
    rows = db.execute(
        f"SELECT id, path, note, sent_as, spellings, {COLUMNS} FROM paths WHERE id > ? AND id <= ?",
        (after, upto),
    )
    for id_, path, note, sent_as, spellings, *stored in rows:
        if (derived := derive(path, note, sent_as, spellings)) != tuple(stored):
            yield id_, derived
