"""``_ref/paths.md``, the one home of notes and pins. The database only mirrors it."""

from __future__ import annotations

import io
import os
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..db import PathStore
from ..support import failures, files, limits, paths
from ..support.disk import Disk
from ..support.errors import CompassError, StorageError
from ..support.formats import sheet
from ..support.formats.mentions import Mentions
from ..support.formats.sheet import Entry
from ..support.formats.textfile import Line, TextFile
from ..support.gate import Gate
from ..support.noise import Noise
from ..support.records import OPERATOR, Hit, Place

_WAIT = 10.0
_QUERY_WAIT = 0.2
Moves = Sequence[tuple[Place, Place]]


class Draft:
    """The sheet in memory. Lines that nobody changes are written back byte for byte."""

    def __init__(
        self, content: bytes, store: PathStore, moves: Moves = (), disk: Disk | None = None
    ) -> None:
        self._file = TextFile(io.BytesIO(content))
        lines = list(self._file.lines())
        self._raw = {line.number: line.raw for line in lines}
        self._texts = {line.number: line.text for line in lines}
        first = lines[0].raw if lines else ""
        self._bom = next((m for m in ("\ufeff", "\xef\xbb\xbf") if first.startswith(m)), "")
        self._newline = first[len(first.rstrip("\r\n")) :] or "\n"
        self.entries: dict[int, Entry] = {}
        self.problems: list[tuple[int, CompassError]] = []
        self._numbers: dict[tuple[str, str], list[int]] = {}
        self._resolve(lines, store, moves, disk or store.disk)

    @property
    def notes(self) -> dict[Place, str]:
        """Where a path has several lines, the last one counts."""
        return dict(self.entries.values())

    def put(self, place: Place, note: str) -> None:
        self._set(max(self._entries_of(place), default=len(self._raw) + 1), Entry(place, note))

    def offer(self, notes: dict[Place, str]) -> None:
        """Add ``notes`` without overwriting one that is there."""
        present = {place.identity: note for place, note in self.notes.items()}
        for place, note in notes.items():
            known = present.get(place.identity)
            if known is None or (note and not known):
                self.put(place, sheet.bounded(note))

    def remove(self, unwanted: Callable[[Place], bool]) -> int:
        numbers = [number for number, entry in self.entries.items() if unwanted(entry.place)]
        for number in numbers:
            self._drop(number)
        return len(numbers)

    def move(self, old: Place, new: Place, refused: Callable[[str], bool]) -> None:
        for number, (place, note) in list(self.entries.items()):
            moved = _after_move(place, old, new)
            if moved != place and not refused(moved.path):
                # It may have replaced a file that has a line of its own.
                replaced = self._entries_of(moved)
                theirs = [entry.note for entry in replaced.values() if entry.note != note]
                for other in replaced:
                    self._drop(other)
                notes = "; ".join(filter(None, [note, *theirs]))
                self._set(number, Entry(moved, sheet.bounded(notes)))

    def redact(self, mentions: Mentions) -> bool:
        """True if some note or prose may mention the path all the same."""
        left = []
        for number, text in self._texts.items():
            entry, redacted = self.entries.get(number), mentions.redact(text)
            left.append(mentions.redact(entry.note) if entry else redacted)
            if redacted == text:
                continue
            if entry:  # this also spells its path as it really is, not through a link
                self._set(number, entry._replace(note=left[-1]))
            else:
                self._raw[number] = self._file.to_raw(redacted) + self._newline
        unreadable = (self._raw[number] for number, text in self._texts.items() if not text)
        return any(map(mentions.may_occur, [*left, *unreadable]))

    def to_bytes(self) -> bytes:
        raws = list(self._raw.values())
        if self._bom and not "".join(raws).startswith(self._bom):
            raws.insert(0, self._bom)
        return self._file.to_bytes(raws)

    def _entries_of(self, place: Place) -> dict[int, Entry]:
        found = ((n, self.entries.get(n)) for n in self._numbers.get(place.identity, []))
        return {n: e for n, e in found if e and e.place.identity == place.identity}

    def _drop(self, number: int) -> None:
        self._raw[number] = self._texts[number] = ""
        del self.entries[number]

    def _set(self, number: int, entry: Entry) -> None:
        above = self._raw.get(number - 1, "").removeprefix(self._bom)
        if above and not above.endswith(("\r", "\n")):
            self._raw[number - 1] += self._newline
        self._raw[number] = self._file.to_raw(sheet.to_line(entry)) + self._newline
        self._keep(number, entry)

    def _keep(self, number: int, entry: Entry) -> None:
        self.entries[number] = entry
        self._numbers.setdefault(entry.place.identity, []).append(number)

    def _resolve(self, lines: list[Line], store: PathStore, moves: Moves, disk: Disk) -> None:
        readings = {}
        for line in lines:
            with self._noting_problems(line.number):
                if line.problem:
                    raise CompassError(line.problem)
                if options := sheet.readings(line.text):
                    readings[line.number] = options
        spelled = [e.place.path for each in readings.values() for e in each if not e.place.sandbox]
        looks = dict(zip(spelled, disk.look(spelled), strict=True))

        def is_known(entry: Entry) -> bool:
            look = looks[entry.place.path]
            place = Place(look.path)
            for old, new in moves:  # its row has moved already
                place = _after_move(place, old, new)
            return look.exists or bool(store.sample(OPERATOR, place.path, 1))

        for number, options in readings.items():
            with self._noting_problems(number):
                known = filter(is_known, reversed(options)) if options[1:] else iter(options)
                (path, sandbox), note = next(known, None) or sheet.likeliest(options)
                real = paths.normalise(path) if sandbox else looks[path].path
                if not paths.is_storable(real):
                    raise CompassError("line_bad_path")
                self._keep(number, Entry(Place(real, sandbox), note))

    @contextmanager
    def _noting_problems(self, number: int) -> Iterator[None]:
        try:
            yield
        except StorageError:
            raise
        except CompassError as problem:
            self.problems.append((number, problem))


class CheatSheet:
    """Reads and edits the file, and keeps the database's mirror of it true."""

    def __init__(
        self,
        store: PathStore,
        disk: Disk | None = None,
        gate: Callable[[], Gate] | None = None,
        clock: Callable[[], float] | None = None,
    ) -> None:
        self._store = store
        self._disk = disk or store.disk
        self._gate = gate or (lambda: Gate(Noise(str(store.file.parent), ()), store.bans.matcher()))
        self._clock = clock or store.clock
        self.file = store.file.parent / "_ref" / "paths.md"

    def sync(self, patient: bool = False) -> None:
        """Bring the database up to date with a hand edit. Cheap when there was none."""
        if (self._store.state("sheet_stamp") or _stamp(b"")) != _stamp(self._content()):
            with self.editing(_WAIT if patient else _QUERY_WAIT):
                pass

    def read(self) -> Draft:
        return Draft(self._content(), self._store, disk=self._disk)

    def follow(self, moves: Moves, refused: Callable[[str], bool]) -> None:
        """Carry the notes of files that have moved over to their new paths."""
        if moves and self.file.exists():
            with self.editing(moves=moves) as draft:
                for old, new in moves:
                    draft.move(old, new, refused)

    @contextmanager
    def editing(self, wait: float = _WAIT, moves: Moves = ()) -> Iterator[Draft]:
        """Change the sheet, one thread or process at a time, and mirror the result."""
        with failures.translated(self.file), files.locked(self._store.file.parent, "sheet", wait):
            content = self._content()
            draft = Draft(content, self._store, moves, self._disk)
            before = draft.to_bytes()
            unsaved = self._store.state("unsaved_notes") or {}
            draft.offer({Place(path): note for path, note in unsaved.items()})
            yield draft
            if (after := draft.to_bytes()) != before:
                if len(after) > limits.SHEET_BYTES:
                    raise StorageError("sheet_too_large", most=limits.SHEET_BYTES // 2**20)
                with files.replacing(Path(os.path.realpath(self.file))) as scratch:
                    scratch.write_bytes(content := after)
            self._mirror(draft.notes, _stamp(content), wait)

    def _mirror(self, notes: dict[Place, str], stamp: str, wait: float) -> None:
        store = self._store
        on_host = [place.path for place in notes if not place.sandbox]
        stats = dict(zip(map(Place, on_host), self._disk.check(on_host), strict=True))
        with store.writing(wait) as writer:
            banned = self._gate().banned
            for place in notes:
                if writer.find(place) is None and not banned(place.path):
                    writer.hit(Hit(place, self._clock(), stats.get(place)))
            writer.pin(notes)
            writer.set_state("sheet_stamp", stamp)
            writer.set_state("unsaved_notes", None)

    def _content(self) -> bytes:
        with failures.translated(self.file):
            if self.file.exists() and self.file.stat().st_size > limits.SHEET_BYTES:
                raise StorageError("sheet_too_large", most=limits.SHEET_BYTES // 2**20)
            return files.read_if_present(self.file)


def _after_move(place: Place, old: Place, new: Place) -> Place:
    if place.sandbox == old.sandbox and paths.is_under(place.path, old.path):
        return place._replace(path=paths.rebase(place.path, old.path, new.path))
    return place


def _stamp(content: bytes) -> str:
    """Of the content, since an edit within one tick of the clock leaves the mtime as it was."""
    return f"{len(content)}:{zlib.crc32(content):08x}"
