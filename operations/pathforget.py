"""Erasing a path that should never have been indexed, and keeping it out."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..formats import roots_file
from ..formats.redact_paths import Mentions, forms_of
from ..support import error_causes, files, paths
from ..support.errors import CompassError, StorageError
from ..support.records import Viewer
from .compass import Compass, operation
from .pathclean import PREVIEW_ROWS, Preview
from .shared import kept_files, trash

_BLOCK = 1_048_576
# What an import reads by itself, and the code pages that --encoding is mostly given for.
_ENCODINGS = "utf-8 utf-16-le utf-16-be utf-32-le utf-32-be gb18030 big5 shift_jis cp1252".split()


class Forgotten(NamedTuple):
    rows: int
    trashed: int  # paths that were erased from the trash
    kept: int  # files that a note had kept, and that were deleted
    copies: list[Path]  # other files in the data folder that may still hold the text
    problem: StorageError | None  # why the snapshot is among them


@operation
def preview(compass: Compass, viewer: Viewer, prefix: str) -> Preview:
    """Count all that a forget would erase, and sample the rows that ``viewer`` may see."""
    under = _spellings(compass, prefix)
    rows, sample = compass.store.count_and_sample(viewer, under, PREVIEW_ROWS)
    kept = len(kept_files.under(compass, under))
    return Preview(rows, sample, trash.count_under(compass, under), kept)


@operation
def forget(compass: Compass, prefix: str) -> Forgotten:
    """Ban the prefix and erase it everywhere. If a run is cut short, the next finishes it."""
    with trash.locked(compass):
        return _forget(compass, prefix)


def _forget(compass: Compass, prefix: str) -> Forgotten:
    store = compass.store
    compass.former_roots.record()
    under = _spellings(compass, prefix)
    mentions = Mentions(under)
    trashed = trash.count_under(compass, under)
    compass.bans.add(under)
    # Words about a forgotten file would still tell of it on the other files of their turn.
    turns = {said for said in trash.said_under(compass, under) if said.is_about_the_file}
    with compass.sheet.editing() as draft:
        rows = 0
        with store.writing() as writer:
            for chunk in writer.rows.chunks(under):
                said = writer.said.of_rows([row.id for row in chunk])
                turns.update(it for it in said if it.is_about_the_file)
                writer.rows.delete(chunk)
                rows += len(chunk)
            writer.names.erase_mentions(under)
            writer.said.erase(turns)
        compass.shortlists.clear()
        for listener in compass.on_forget:
            listener(under)
        draft.remove(lambda place: paths.is_under_any(place.path, under))
        doubtful = [compass.sheet.file] if draft.redact(mentions) else []
    with store.writing() as writer:  # only now, since the redacted notes have just been replaced
        writer.earlier_notes.redact(lambda note: mentions.redact(note, unclear_too=True))
    kept = kept_files.under(compass, under)
    for file in kept:
        files.remove(file)
    if turns:
        trash.erase_words(compass, turns)
    doubtful += [file for file in trash.trash_files(compass) if trash.scrub(file, under, mentions)]
    problem = None
    try:
        store.scrub()
    except StorageError as error:
        if error.key != "in_use":
            raise
        problem, doubtful = error, [store.snapshot, *doubtful]
    return Forgotten(rows, trashed, len(kept), doubtful + _copies(compass, under), problem)


@operation
def lift_ban(compass: Compass, prefix: str) -> CompassError | None:
    """Lift the prefix's ban, and return what keeps it out all the same, if anything does."""
    spellings = kept_files.with_kept(compass, compass.store.spellings(prefix))
    was_banned = compass.bans.lift(roots_file.with_former(spellings, compass.former_roots.moves()))
    is_banned = compass.bans.matcher()
    # The outermost, since lifting any other would not be enough either.
    above = (at for path in spellings for at in reversed(paths.lineage(path)[1:]))
    wider = next(filter(is_banned, above), None)
    if not was_banned:
        raise CompassError("no_ban_but_wider", folder=wider) if wider else CompassError("no_ban")
    compass.sheet.reconsider()
    if wider:
        return CompassError("wider_ban", folder=wider)
    return compass.gate().refusal(spellings[0], prefix, wanted=True)


def is_forgotten(compass: Compass, path: str) -> bool:
    with error_causes.translated(compass.store.file):
        return paths.is_absolute(path) and compass.bans.matcher()(paths.normalise(path))


def _spellings(compass: Compass, prefix: str) -> list[str]:
    """Each spelling of the prefix, also under AstrBot's former roots, which old rows still have."""
    spellings = kept_files.with_kept(compass, compass.store.spellings(prefix))
    return compass.former_roots.with_former(spellings)


def _copies(compass: Compass, under: Sequence[str]) -> list[Path]:
    """The files in the data folder that a forget does not scrub, and that hold a prefix's text."""
    store = compass.store
    # As plain text, and as the two ways in which JSON may spell it.
    spelled = [form for prefix in under for form in forms_of(prefix)]
    spelled += [form.replace("\\", "/") for form in spelled]
    texts = {t for p in spelled for t in (p, json.dumps(p)[1:-1], p.replace("\\", "\\\\"))}
    needles = {needle for text in texts for needle in _encoded(text)}
    scrubbed = {store.file, *store.journals, store.snapshot, compass.sheet.file}
    scrubbed.update(trash.trash_files(compass))
    scrubbed.add(compass.former_roots.file)  # it names only AstrBot's folders, and bans need it
    scrubbed.update(files.below(Path(compass.astrbot_data().kept)))  # no file's contents are read
    others = (file for file in files.below(compass.data_dir) if file not in scrubbed)
    return sorted(file for file in others if _holds(file, needles))


def _encoded(text: str) -> Iterator[bytes]:
    """The text's bytes in each encoding that can spell it."""
    for encoding in _ENCODINGS:
        encoded = text.encode(encoding, "ignore")
        if encoded.decode(encoding) == text:
            yield encoded


def _holds(file: Path, needles: set[bytes]) -> bool:
    overlap, window = max(map(len, needles)), b""
    with file.open("rb") as binary:
        while block := binary.read(_BLOCK):
            window = window[-overlap:] + block
            if any(needle in window for needle in needles):
                return True
    return False
