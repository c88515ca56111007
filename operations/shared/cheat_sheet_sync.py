"""``_ref/paths.md``, the one home of notes and pins. The database only mirrors it."""

import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...db import PathStore
from ...formats import text_lines
from ...support import error_causes, files, limits
from ...support.errors import CompassError, StorageError
from ...support.exclusions import Gate
from ...support.records import Hit, Place, SheetChange
from .cheat_sheet_editor import NAME, Draft

_WAIT = 10.0
_QUERY_WAIT = 0.2


class CheatSheet:
    """Reads and edits the file, and keeps the database's mirror of it true."""

    def __init__(self, store: PathStore, gate: Callable[[], Gate]) -> None:
        self._store = store
        self._gate = gate
        self.file = store.file.parent / "_ref" / "paths.md"

    def sync(self, patient: bool = False) -> None:
        """Take in a hand edit, and what the database has queued. Cheap when there is neither."""
        stamp, _, has_links = (self._store.state("sheet_stamp") or _stamp(b"")).partition(" ")
        if stamp != _stamp(self._content()) or (has_links and self._links_have_changed()):
            with self.editing(_WAIT if patient else _QUERY_WAIT):
                pass

    def _links_have_changed(self) -> bool:
        led_to = self._store.linked_pins()
        looks = zip(led_to.values(), self._store.disk.look(list(led_to)), strict=True)
        return any(look.stat is not None and look.path != real for real, look in looks)

    def reconsider(self) -> None:
        """Have the next operation read the sheet again, since a refused line may be allowed now."""
        if self._content():
            with self._store.writing() as writer:
                writer.pins.mark_stale()

    def check_readable(self) -> None:
        """Raise StorageError, with the cause, if the file cannot be read as a whole."""
        text_lines.decode(self._content(), NAME)

    def read(self) -> Draft:
        return Draft(self._content(), self._store)

    def problems(self) -> list[tuple[int, CompassError]]:
        """The lines that were not taken in, by number, each with its cause."""
        draft, gate = self.read(), self._gate()
        refused = {
            number: refusal
            for number, entry in draft.entries.items()
            if (refusal := gate.refusal(entry.place.path, draft.spellings[number], wanted=True))
        }
        with_rows = self._store.holding(draft.entries[number].place.path for number in refused)
        found = [(n, refused[n]) for n in refused if draft.entries[n].place.path not in with_rows]
        return sorted(draft.problems + found, key=lambda problem: problem[0])

    @contextmanager
    def editing(self, wait: float = _WAIT) -> Iterator[Draft]:
        """Change the sheet, one thread or process at a time, and mirror the result."""
        with (
            error_causes.translated(self.file),
            files.locked(self._store.file.parent, "sheet", wait),
        ):
            queued = self._store.sheet_queue()  # first, since an upgrade may convert the file
            content = self._content()
            waiting = [(c.place, c.place._replace(path=c.moved_to)) for c in queued if c.moved_to]
            draft = Draft(content, self._store, waiting)
            before = draft.to_bytes()
            _take_in(draft, queued)
            yield draft
            if (after := draft.to_bytes()) != before:
                if len(after) > limits.SHEET_BYTES:
                    raise StorageError("sheet_too_large", most=limits.SHEET_BYTES // 2**20)
                self._save(draft, content, after)
                content = after  # if others wrote too, the next query sees that the file differs
            self._mirror(draft, _stamp(content), queued[-1].id if queued else 0, wait)

    def _save(self, draft: Draft, read: bytes, edited: bytes) -> None:
        """Write the sheet, and keep what an editor or ``>>`` wrote meanwhile without the lock."""
        real = Path(os.path.realpath(self.file))
        with ExitStack() as stack:
            # Windows replaces no file that is open, which also keeps a writer from being lost.
            old = None
            if os.name != "nt" and files.exists(real):
                old = stack.enter_context(real.open("rb"))
            with files.replacing(real) as scratch:
                _write_through(scratch, edited)
                if (latest := self._content()) != read:
                    scratch.write_bytes(draft.onto(latest))
            if old and (late := old.read()).startswith(latest) and late != latest:
                with real.open("ab") as new:
                    new.write(late[len(latest) :])

    def _mirror(self, draft: Draft, stamp: str, queued: int, wait: float) -> None:
        on_host = [place.path for place in draft.notes if not place.sandbox]
        stats = dict(zip(map(Place, on_host), self._store.disk.check(on_host), strict=True))
        with self._store.writing(wait) as writer:
            if not writer.pins.dequeue_notes(queued):
                return  # a noted file has just moved, and its old line must not get a new row
            gate = self._gate()
            for number, (place, _) in draft.entries.items():
                spelled = draft.spellings[number]
                is_new = writer.rows.find(place) is None
                if is_new and not gate.refuses(place.path, spelled, wanted=True):
                    hit = Hit(
                        place, self._store.clock(), stats.get(place), action="", spelled=spelled
                    )
                    writer.hit(hit)
            for place, note in draft.unshown:
                if (id_ := writer.rows.find(place)) is not None:
                    writer.earlier_notes.keep(id_, [note])
            writer.pins.pin(draft.notes, draft.links)
            writer.set_state("sheet_stamp", f"{stamp} links" if draft.links else stamp)

    def _content(self) -> bytes:
        with error_causes.translated(self.file):
            if (found := files.stat(self.file)) and found.st_size > limits.SHEET_BYTES:
                raise StorageError("sheet_too_large", most=limits.SHEET_BYTES // 2**20)
            return files.read_if_present(self.file)


def _take_in(draft: Draft, queued: Sequence[SheetChange]) -> None:
    for _, place, note, moved_to, spelled in queued:
        if moved_to:
            _move_line(draft, place, place._replace(path=moved_to), spelled)
        else:
            draft.offer({place: note}, spelled)


def _move_line(draft: Draft, old: Place, new: Place, spelled: str) -> None:
    """Move one path's line. Each line below a folder has a queued change of its own."""
    draft.move(old, new, refused=lambda path: path != new.path)
    if spelled and new in draft.notes:
        draft.put(new, draft.notes[new], spelled)


def _write_through(file: Path, content: bytes) -> None:
    """The slow part of saving, done before the last look at the file that is replaced."""
    with file.open("wb") as binary:
        binary.write(content)
        binary.flush()
        os.fsync(binary.fileno())


def _stamp(content: bytes) -> str:
    """A checksum that tells of any edit. One within a tick of the clock keeps the mtime."""
    return f"{len(content)}:{zlib.crc32(content):08x}"
