"""Making the agent's copy of a received file findable by its name and words as it was sent."""

from collections.abc import Sequence

from ...store.writer import Writer
from ...support import paths
from ...support.file_types import kind_of
from ...support.records import Hit, Place, Record


def name_copies(writer: Writer, named: Sequence[Place], written: Sequence[Hit]) -> None:
    """Name each written file after the one received file that has its size and kind, if any."""
    received = [row for row in map(writer.rows.record, named) if row and row.last_received]
    for hit in written if received else ():
        if (copy := writer.rows.record(hit.place)) is None:
            continue
        alike = [row for row in received if _is_alike(row, copy)]
        namesakes = [row for row in alike if paths.name(copy.path) in _names(row)]
        if len(originals := namesakes or alike) == 1:
            writer.names.name_as_copy(copy.place, originals[0])
            writer.said.add_copy(copy.id, hit, originals[0].id)


def _is_alike(original: Record, copy: Record) -> bool:
    kinds = {kind_of(name) for name in _names(original)}
    return bool(copy.size) and copy.size == original.size and kind_of(copy.path) in kinds


def _names(row: Record) -> list[str]:
    return [paths.name(row.path), *filter(None, [row.sent_as])]
