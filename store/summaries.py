"""Counts over many rows: the totals, the busiest folders, and one folder's branches."""

import itertools
from collections import Counter
from typing import NamedTuple

from ..support import paths
from ..support.records import Record
from . import journal
from .visible_rows import PINS, Selection

# The start of a key up to its last slash: rtrim removes every character that is not one.
_FOLDER = "CASE WHEN p.is_dir THEN p.key || '/' ELSE rtrim(p.key, replace(p.key, '/', '')) END"
_HOTTEST_FILES = 3


class Totals(NamedTuple):
    """Numbers of rows. The changed are among the alive; the sandboxed are not."""

    alive: int
    dead: int
    changed: int
    sandboxed: int
    roles: dict[str, int]

    @property
    def rows(self) -> int:
        return self.alive + self.dead + self.sandboxed


class Folder(NamedTuple):
    """An entry of the map: a folder, and the files directly in it."""

    path: str
    sandboxed: bool
    hits: int
    roles: dict[str, int]  # files of each role
    hottest: list[Record]


class Branch(NamedTuple):
    """A file or folder directly inside another folder, with all that lies below it."""

    path: str
    is_folder: bool
    rows: int
    hits: int
    role: str  # the one with most hits


class _Share(NamedTuple):
    """The rows of one role in one branch."""

    branch: str
    role: str
    rows: int
    hits: int
    is_folder: bool
    sample: str  # any one of their paths


def totals(rows: Selection) -> Totals:
    groups = rows.select(
        "p.role, count(*) AS size, sum(NOT p.alive), sum(p.alive AND p.changed),"
        " sum(p.sandbox != '')",
        tail="GROUP BY p.role ORDER BY size DESC, p.role",
    )
    roles: dict[str, int] = {}
    dead = changed = sandboxed = 0
    for role, size, its_dead, its_changed, its_sandboxed in groups:
        roles[role] = size
        dead += its_dead
        changed += its_changed
        sandboxed += its_sandboxed
    return Totals(sum(roles.values()) - dead - sandboxed, dead, changed, sandboxed, roles)


def pins(rows: Selection, most: int) -> list[Record]:
    if not rows.viewer.sees_all:
        return []
    order = f"ORDER BY p.alive DESC, p.heat DESC, p.id DESC LIMIT {most}"
    return rows.records("pinned", order, PINS)


def last_use(rows: Selection, before: float) -> int | None:
    """The latest time before ``before`` at which a living row is known to have been used."""
    where = f"p.alive AND {rows.use}.last_hit < {rows.bind(before)}"
    by_row = rows.select(f"max({rows.use}.last_hit)", where)
    where = f"p.alive AND {journal.seen(rows, 0, before)}"
    by_journal = rows.select("max(j.at)", where, source=journal.WITH_ROWS)
    return max((at for (at,) in (*by_row, *by_journal) if at), default=None)


def busiest(rows: Selection, most: int, start: float, end: float) -> list[Folder]:
    """The folders with most hits on living rows that were used from ``start`` to ``end``."""
    use = rows.use
    # The last hit counts too: an imported or old row has no journal.
    where = (
        f"p.alive AND ({use}.last_hit >= {rows.bind(start)} AND {use}.last_hit < {rows.bind(end)}"
        f" OR p.id IN (SELECT path_id FROM journal j WHERE {journal.seen(rows, start, end)}))"
    )
    groups = rows.select(
        f"{_FOLDER} AS folder, p.sandbox, sum({use}.hit_count) AS hits, max({use}.heat) AS hottest,"
        " p.path, p.is_dir",
        where,
        f"GROUP BY folder, p.sandbox ORDER BY hits DESC, hottest DESC, folder LIMIT {most}",
    ).fetchall()
    folders = []
    for key, sandbox, hits, _, sample, is_dir in groups:
        inside = (
            f"{where} AND NOT p.is_dir AND p.sandbox = {rows.bind(sandbox)}"
            f" AND p.key > {rows.bind(key)} AND p.key < {rows.bind(key[:-1] + '0')}"
            f" AND NOT instr(substr(p.key, {len(key) + 1}), '/')"
        )
        source = "paths p INDEXED BY paths_by_key"
        by_role = "GROUP BY p.role ORDER BY count(*) DESC, p.role"
        roles = rows.select("p.role, count(*)", inside, by_role, source)
        order = f"ORDER BY {use}.heat DESC, p.id DESC LIMIT {_HOTTEST_FILES}"
        path = sample if is_dir else paths.parent(sample)
        hottest = rows.records(inside, order, source)
        folders.append(Folder(path, bool(sandbox), hits, dict(roles.fetchall()), hottest))
    return folders


def folders_having(rows: Selection, folded: str) -> dict[str, int]:
    where = f"p.alive AND NOT p.is_dir AND instr(p.folded_path, {rows.bind(folded)})"
    groups = rows.select("p.path, count(*)", where, f"GROUP BY {_FOLDER}")
    return {paths.parent(sample): files for sample, files in groups}


def branches(rows: Selection) -> tuple[str, list[Branch]]:
    """The deepest folder that holds all of ``rows``, and its branches, the busiest first."""
    # The second row counts too: /a/b-2 sorts between /a/b and /a/b/c.
    ends = [
        path
        for order in ("ASC LIMIT 2", "DESC LIMIT 1")
        for (path,) in rows.select("p.path", tail=f"ORDER BY p.key {order}")
    ]
    if not ends:
        return "", []
    # With one row in all, the folder is that row's parent.
    top = paths.common_folder([paths.parent(ends[0])] if ends[0] == ends[-1] else ends)
    depth = paths.key(top).count("/") + 1 if top else 0
    rest = f"substr(p.key, {len(paths.key(top)) + 2 if top else 1})"
    groups = rows.select(
        f"substr({rest}, 1, instr({rest} || '/', '/') - 1) AS branch, p.role, count(*),"
        f" sum({rows.use}.hit_count), max(p.is_dir OR instr({rest}, '/')), p.path",
        f"p.key != {rows.bind(paths.key(top))}",
        "GROUP BY branch, p.role ORDER BY branch",
    )
    found: list[Branch] = []
    for _, grouped in itertools.groupby(map(_Share._make, groups), key=lambda share: share.branch):
        shares = list(grouped)
        hits = Counter({share.role: share.hits for share in shares})
        line = paths.lineage(shares[0].sample)
        path = next((at for at in line if paths.key(at).count("/") == depth), line[-1])
        is_folder = any(share.is_folder for share in shares)
        count = sum(share.rows for share in shares)
        [(role, _)] = hits.most_common(1)
        found.append(Branch(path, is_folder, count, hits.total(), role))
    return top, sorted(found, key=lambda branch: (-branch.hits, branch.path))
