"""What the readers collect from one call, with the limits that keep their work linear."""

from __future__ import annotations

import ntpath
import os
import re
from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from ..support import limits, paths
from .file_effects import MAY_WRITE, READS, Access, Effects

# Stands in a word for whatever only running the command would tell. No path can hold it.
UNKNOWN = "\x01"
MOST_VALUES = 64  # that one word or name may stand for, through loops and braces
Values = list[str]  # the strings that a word or an expression may stand for

_REMOTE = re.compile(r"[A-Za-z][\w+.-]*://|[\w.@-]{2,}:[/~]|[\w.-]+@[\w.-]+:")
_POSITION = re.compile(r"(?<=[^:/\\])(::[A-Za-z_].*|:\d+(?:[:-]\d+)?:?)$")
GLOB = re.compile(r"[*?]|\[[^\[\]]+\]")
_UNKNOWN_NAME = re.compile(rf"(^|[/\\]){UNKNOWN}+($|[/\\])")
_MOST_GLOBS = 20
_PATTERN_OR_LIST = re.compile(r"[*?]|.{2}[:;][/\\]")


class Spelling(NamedTuple):
    """An absolute path. It is ``doubtful`` if its text is as likely to be something else."""

    path: str
    relative: bool
    doubtful: bool = False


class Move(NamedTuple):
    """A move that a call asks for. ``into`` is true if ``dest`` is surely a folder."""

    source: Spelling
    dest: Spelling
    into: bool
    is_partial: bool = False  # ``source`` is a folder, of whose entries a glob or loop chose some


class Script(NamedTuple):
    """Text that waits for the reader of its language."""

    language: str
    text: str
    cwd: str | None
    after_writer: bool  # it runs after a program that may write any file


class ExhaustedError(Exception):
    """A reader has reached a limit. What it found until then stands."""


class Found:
    """The paths, moves and inner scripts of one call. All its readers add to the same one."""

    def __init__(self, home: str | None, windows: bool = False, file: str = "") -> None:
        self.home = home
        self.windows = windows
        self.spellings: dict[Spelling, None] = {}
        self.moves: list[Move] = []
        self.effects = Effects()
        self.file = file  # where the text is saved, if it is a script
        # Commands inside commands (sh -c, python -c) wait here for the reader of their language.
        self.scripts: deque[Script] = deque()
        self._chars_left = 8 * limits.CALL_CHARS

    @classmethod
    def on_host(cls, file: str = "") -> Found:
        return cls(os.path.expanduser("~"), os.name == "nt", file)

    def spend(self, chars: int) -> None:
        """Draw on the call's allowance of text, which variables and nesting can multiply."""
        self._chars_left -= chars
        if self._chars_left < 0:
            raise ExhaustedError

    def expand_home(self, word: str) -> str:
        if word == "~" or word.startswith(("~/", "~\\")):
            return (self.home or UNKNOWN) + word[1:]
        return word

    def locate(self, word: str, cwd: str | None) -> Spelling | None:
        """Return the absolute spelling of a word, or None if that is not certain."""
        if word.startswith("file://"):
            word = _from_file_url(word)
        if not paths.is_storable(word) or _REMOTE.match(word):
            return None
        if self.windows and word.startswith("//"):
            word = word.replace("/", "\\")
        # On Windows, /a and C:a still depend on the current drive or folder.
        if paths.is_windows(word) or (word.startswith("/") and not self.windows):
            return Spelling(word, relative=False)
        if cwd is None or (self.windows and ntpath.splitdrive(word)[0]):
            return None
        path = paths.join(cwd, word)
        self.spend(len(path))
        return Spelling(path, relative=True) if paths.is_storable(path) else None

    def folder(self, word: str, cwd: str | None) -> str | None:
        """Add the folder that a ``cd`` changes into, and return it if it is certain."""
        spelling = self.locate(word, cwd)
        if spelling is None:
            return None
        path = paths.normalise(spelling.path)  # shells resolve ".." by name, not through links
        self.keep(spelling._replace(path=path), READS)
        self.effects.folders[path] = None
        return path

    def add(
        self, word: str, cwd: str | None, doubtful: bool = False, access: Access = MAY_WRITE
    ) -> None:
        """Add a word as a path, both with and without a suffix such as :12 or ::test."""
        if len(word) > limits.PATH_CHARS:
            return
        if UNKNOWN in word:
            self.add_glob(word, cwd, access)
        bare = _POSITION.sub("", word)
        for text in dict.fromkeys((word, bare)):
            if spelling := self.locate(text, cwd):
                odd = text != bare or bool(_PATTERN_OR_LIST.search(text.removeprefix("file:")))
                self.keep(spelling._replace(doubtful=doubtful or odd), access)

    def add_glob(self, word: str, cwd: str | None, access: Access) -> None:
        """Note which files may be written, where the text gives a glob or only part of a name."""
        if access < MAY_WRITE:
            return
        globs = self.effects.globs
        glob = self.locate(word.replace(UNKNOWN, "*"), cwd)
        if glob is None or _UNKNOWN_NAME.search(word) or len(globs) >= _MOST_GLOBS:
            self.effects.open_end()
        else:
            globs[glob.path] = max(access, globs.get(glob.path, access))

    def keep(self, spelling: Spelling, access: Access = MAY_WRITE) -> None:
        if spelling not in self.spellings and len(self.spellings) >= limits.CALL_PATHS:
            raise ExhaustedError
        self.spellings[spelling] = None
        self.effects.use(spelling.path, access)

    def move(self, sources: Sequence[str], dest: str, cwd: str | None, into: bool = False) -> None:
        target = self.locate(dest, cwd)
        for word in sources:
            if folder := self._folder_of_unknown(word, cwd):
                # In a loop the destination's name is unknown too, and mostly the same.
                if dest_folder := target or self._folder_of_unknown(dest, cwd):
                    self.moves.append(Move(folder, dest_folder, into=True, is_partial=True))
            elif source := self.locate(word, cwd):
                self.keep(source)
                if target:
                    self.moves.append(Move(source, target, into or len(sources) > 1))
            if len(self.moves) > limits.CALL_PATHS:
                raise ExhaustedError
        if target:
            self.keep(target)

    def _folder_of_unknown(self, word: str, cwd: str | None) -> Spelling | None:
        """Return the folder of a path in which only the last name is unknown."""
        name = re.split(r"[/\\]" if self.windows else "/", word)[-1]
        unknown = UNKNOWN in name or (self.windows and re.search("[*?]", name))
        return self.locate(word.removesuffix(name) or ".", cwd) if unknown else None

    def note_body(self, word: str, cwd: str | None, text: str) -> None:
        """Note the text that is written to a file, which may be a script that runs later."""
        if file := self.locate(word, cwd):
            self.effects.bodies[file.path] = text

    def queue(self, language: str, text: str, cwd: str | None) -> None:
        """Leave a command or a program for the reader of its language."""
        self.spend(len(text) + 1_000)
        self.scripts.append(Script(language, text, cwd, self.effects.after_writer))


def _from_file_url(url: str) -> str:
    from urllib.parse import unquote

    server, _, rest = re.split("[?#]", url)[0].removeprefix("file://").partition("/")
    rest = unquote(rest, errors="surrogateescape")
    if server not in ("", "localhost"):
        return UNKNOWN
    return rest if paths.is_windows(rest) else f"/{rest}"
