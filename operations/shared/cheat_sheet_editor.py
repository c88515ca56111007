"""The cheat sheet in memory, while it is read or edited."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from ...db import PathStore
from ...formats import cheat_sheet, text_lines
from ...formats.cheat_sheet import Entry
from ...formats.redact_paths import Mentions
from ...support import paths
from ...support.errors import CompassError
from ...support.language.case_folding import is_through_link
from ...support.records import Place

Moves = Sequence[tuple[Place, Place]]
NAME = "_ref/paths.md"


class Draft:
    """The sheet's lines and entries. Lines that nobody changes are written back as they were.

    ``moves`` are those of noted rows that ``content`` does not show yet.
    """

    def __init__(self, content: bytes, store: PathStore, moves: Moves = ()) -> None:
        self._encoding = text_lines.encoding_of(content)
        self._raw = dict(enumerate(text_lines.decode(content, NAME), 1))
        self._as_read = dict(self._raw)
        self._texts = {number: raw.strip(text_lines.PADDING) for number, raw in self._raw.items()}
        first = self._raw.get(1, "")
        self._newline = first[len(first.rstrip("\r\n")) :] or "\n"
        self.entries: dict[int, Entry] = {}
        self.spellings: dict[int, str] = {}  # each entry's path as its line has it
        self.problems: list[tuple[int, CompassError]] = []
        self._numbers: dict[tuple[str, str], list[int]] = {}
        self._below: dict[tuple[str, str], set[int]] = {}  # the lines that were ever under a folder
        self._resolve(store, moves)

    @property
    def notes(self) -> dict[Place, str]:
        """The note of each path. Where a path has several lines, the last one counts."""
        return {place: cheat_sheet.bounded(note) for place, note in self.entries.values()}

    @property
    def unshown(self) -> list[Entry]:
        """The lines whose text ``notes`` does not have: an overruled one, or an overlong one."""
        notes = self.notes
        return [entry for entry in self.entries.values() if entry.note != notes[entry.place]]

    @property
    def links(self) -> dict[Place, str]:
        """The entries whose line names them through a link, and so follows that link."""
        spelled = {entry.place: self.spellings[number] for number, entry in self.entries.items()}
        return {at: path for at, path in spelled.items() if is_through_link(path, at.path)}

    def note_at(self, place: Place) -> str:
        entries = self._entries_of(place)
        return cheat_sheet.bounded(entries[max(entries)].note) if entries else ""

    def put(self, place: Place, note: str, spelled: str = "") -> None:
        """Set a path's note. Its line spells the path through a link if it is or was given so."""
        number = max(self._entries_of(place), default=len(self._raw) + 1)
        options = filter(None, (spelled, self.spellings.get(number)))
        link = next((path for path in options if is_through_link(path, place.path)), "")
        self._set(number, Entry(place, note), link and paths.normalise(link))

    def offer(self, notes: dict[Place, str], spelled: str = "") -> None:
        """Add ``notes`` without overwriting one that is there."""
        for place, note in notes.items():
            if not self._entries_of(place) or (note and not self.note_at(place)):
                self.put(place, cheat_sheet.bounded(note), spelled)

    def remove(self, unwanted: Callable[[Place], bool]) -> int:
        numbers = [number for number, entry in self.entries.items() if unwanted(entry.place)]
        for number in numbers:
            self._drop(number)
        return len(numbers)

    def move(self, old: Place, new: Place, refused: Callable[[str], bool]) -> None:
        for number in sorted(self._below.get(old.identity, ())):
            place, note = self.entries.get(number) or Entry(Place(""), "")
            if not paths.is_under(place.path, old.path):
                continue
            moved = place._replace(path=paths.rebase(place.path, old.path, new.path))
            if moved != place and not refused(moved.path):
                # It may have replaced a file that has a line of its own.
                replaced = self._entries_of(moved)
                replaced.pop(number, None)
                theirs = [entry.note for entry in replaced.values() if entry.note != note]
                for other in replaced:
                    self._drop(other)
                notes = "; ".join(filter(None, [note, *theirs]))
                self._set(number, Entry(moved, notes))

    def redact(self, mentions: Mentions) -> bool:
        """Erase the mentions of a path. Returns true if some text may still be about it."""
        left = []
        for number, text in self._texts.items():
            entry, redacted = self.entries.get(number), mentions.redact(text)
            left.append(mentions.redact(entry.note) if entry else redacted)
            if redacted == text:
                continue
            if entry:  # this also spells its path as it really is, not through a link
                self._set(number, entry._replace(note=left[-1]))
            else:
                self._raw[number] = redacted + self._newline
        return any(map(mentions.may_occur, left))

    def to_bytes(self) -> bytes:
        return "".join(self._raw.values()).encode(self._encoding)

    def onto(self, content: bytes) -> bytes:
        """Our changes, made to what someone else has saved since this draft was read."""
        ends = "\r\n"
        changed = {
            raw.rstrip(ends): self._raw[number]
            for number, raw in self._as_read.items()
            if raw != self._raw[number]
        }
        raws = [changed.pop(raw.rstrip(ends), raw) for raw in text_lines.decode(content, NAME)]
        added = [raw for number, raw in self._raw.items() if number not in self._as_read]
        if added and raws and raws[-1].rstrip(ends) == raws[-1] != "":
            raws[-1] += self._newline
        return "".join([*raws, *added]).encode(text_lines.encoding_of(content))

    def _entries_of(self, place: Place) -> dict[int, Entry]:
        found = ((n, self.entries.get(n)) for n in self._numbers.get(place.identity, []))
        return {n: e for n, e in found if e and e.place.identity == place.identity}

    def _drop(self, number: int) -> None:
        self._raw[number] = self._texts[number] = ""
        del self.entries[number]

    def _set(self, number: int, entry: Entry, link: str = "") -> None:
        above = self._raw.get(number - 1, "")
        if above and not above.endswith(("\r", "\n")):
            self._raw[number - 1] += self._newline
        path = self.spellings[number] = link or entry.place.path
        line = cheat_sheet.to_line(entry._replace(place=entry.place._replace(path=path)))
        self._raw[number] = line + self._newline
        self._keep(number, entry)

    def _keep(self, number: int, entry: Entry) -> None:
        self.entries[number] = entry
        self._numbers.setdefault(entry.place.identity, []).append(number)
        key, sandbox = entry.place.identity
        for end in (*(at for at, char in enumerate(key) if char == "/"), len(key)):
            self._below.setdefault((key[:end], sandbox), set()).add(number)

    def _resolve(self, store: PathStore, moves: Moves) -> None:
        readings = {}
        for number, text in self._texts.items():
            with self._noting_problems(number):
                if options := cheat_sheet.readings(text):
                    readings[number] = options
        spelled = [e.place.path for each in readings.values() for e in each if not e.place.sandbox]
        looks = dict(zip(spelled, store.disk.look(spelled), strict=True))

        unsure = (e for each in readings.values() if each[1:] for e in each)
        with_rows = store.holding({looks[entry.place.path].path for entry in unsure})
        with_rows |= {at for old, _ in moves for at in paths.lineage(old.path)}

        def is_known(entry: Entry) -> bool:
            look = looks[entry.place.path]
            return look.exists or look.path in with_rows

        for number, options in readings.items():
            with self._noting_problems(number):
                known = filter(is_known, reversed(options)) if options[1:] else iter(options)
                (path, sandbox), note = next(known, None) or cheat_sheet.likeliest(options)
                real = paths.normalise(path) if sandbox else looks[path].path
                if not paths.is_storable(real):
                    raise CompassError("line_bad_path")
                self.spellings[number] = path
                self._keep(number, Entry(Place(real, sandbox), note))

    @contextmanager
    def _noting_problems(self, number: int) -> Iterator[None]:
        try:
            yield
        except CompassError as problem:
            self.problems.append((number, problem))
