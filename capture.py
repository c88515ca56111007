"""The extractor: a tool call in, candidate paths out."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from .db import PathStore, score
from .readers import dispatch, free_text, tool_table
from .readers.file_effects import Effects
from .readers.found_paths import UNKNOWN, ExhaustedError, Found, Move, Spelling
from .support import limits, paths
from .support.disk_probe import Look
from .support.exclusions import Gate, Noise
from .support.records import Place, Stat, is_one_to_one
from .support.settings import Settings

_MOST_FOLDERS = 3


@dataclass(eq=False, slots=True)
class Call:
    """What we keep of a tool call: a copy, since the host goes on using its arguments."""

    tool: tool_table.Tool
    args: tool_table.Arguments
    at: float
    chat: str = ""
    by_member: bool = False
    sandboxed: bool = False
    plugin_name: str = ""
    # Where relative paths start: on the host, and in the sandbox if that is known.
    workspace: str | None = None
    sandbox_root: str | None = None
    name: str = ""  # the tool's
    scope: str = ""  # whose hit it is, where ``chat`` spans several groups
    sent_as: str = ""  # the sender's name for a file that is received
    sent_to: str | None = None  # the other chat that it sends files to
    is_confirmed: bool = True  # the platform would tell of a send that failed
    person: str = ""  # whose turn it is; empty for a run that no message began
    said: str = ""  # that person's words, once the worker has taken the call
    said_as: str = ""  # of a received file: RECEIVED if they were surely about it, else MENTIONED

    @classmethod
    def of(cls, name: str, args: Mapping[str, Any], at: float, **context: Any) -> Call:
        call = cls(*tool_table.pick(name, args), at, name=name, **context)
        if call.tool.effect == "sends":
            call.sent_to = tool_table.recipient(args, call.chat)
        return call

    @property
    def owner(self) -> str:
        """The chat that the call's hits belong to."""
        return self.scope or self.chat

    @property
    def is_private(self) -> bool:
        """Whether an admin made the call in a chat that no one else reads."""
        return is_one_to_one(self.chat) and not self.by_member

    @property
    def runs_in_sandbox(self) -> bool:
        return self.sandboxed and self.tool.side == "runtime"

    @property
    def size(self) -> int:
        return sum(len(text) for texts in self.args.values() for text in texts)

    def values(self, arguments: str) -> list[str]:
        return [text for name in arguments.split() for text in self.args.get(name, ())]


@dataclass
class Reading:
    """What a call's text says about paths, before the disk is asked."""

    call: Call
    sandbox: str  # the chat whose container it runs in; empty on the host
    sources: dict[Spelling, str] = field(default_factory=dict)  # exact, shell, code or url
    moves: list[Move] = field(default_factory=list)
    cut: bool = False  # a limit ended the reading
    cwd: str | None = None
    mentioned: list[str] = field(default_factory=list)  # whatever else in it reads as a path
    unnamed: frozenset[str] = frozenset()  # those of its sources that only the disk has shown
    effects: Effects = field(default_factory=Effects)

    @property
    def folders(self) -> list[str]:
        """The last few folders that the call changes into, where a printed path may start."""
        return list(reversed(self.effects.folders))[:_MOST_FOLDERS]

    @property
    def spellings(self) -> list[Spelling]:
        return [*self.sources, *(end for move in self.moves for end in (move.source, move.dest))]

    def place(self, spelling: Spelling, looks: Mapping[str, Look]) -> Place:
        """Return the real place of a spelling, on the host or in the call's sandbox."""
        if self.sandbox:
            return Place(paths.normalise(spelling.path), self.sandbox)
        return Place(looks[spelling.path].path)


class Verdict(Enum):
    """Whether a path is indexed and, if not, why."""

    FILED = "filed"
    BELOW_THRESHOLD = "below-threshold"
    MISSING = "missing"
    IGNORED = "ignored"


class Candidate(NamedTuple):
    """A real path that a call named, and what is to become of it."""

    place: Place
    source: str
    score: float
    stat: Stat | None
    verdict: Verdict
    admitted: bool  # whether it is worth a new row; a known path gains a hit regardless
    spelled: str = ""


class Extractor:
    """Reads a call's paths, checks them on disk and judges each. It writes nothing."""

    def __init__(self, store: PathStore, settings: Settings, astrbot_root: str | None) -> None:
        self._store, self._settings, self._root = store, settings, astrbot_root
        self._noise = Noise(os.path.realpath(store.file.parent), settings.ignore_patterns)

    def read(self, call: Call, process_cwd: str | None = None) -> Reading:
        """Find the paths in a call's text. ``process_cwd`` stands in for the bot's own folder."""
        tool, in_sandbox = call.tool, call.runs_in_sandbox
        process_cwd = process_cwd or os.getcwd()
        bases = {"workspace": call.workspace, "server": call.workspace, "process": process_cwd}
        cwd = call.sandbox_root if in_sandbox else bases.get(tool.base)
        windows = paths.is_windows(cwd) if cwd else os.name == "nt" and not in_sandbox
        found = Found(None if in_sandbox else os.path.expanduser("~"), windows)
        reading = Reading(call, call.chat if in_sandbox else "", effects=found.effects)
        for source in ("exact", "shell", "code", "url"):
            try:
                if source == "exact":
                    cwd = _read_path_arguments(call, cwd, found)
                elif source == "url":
                    _add_paths(call, tool.url, cwd, found)
                else:
                    _read_scripts(source, reading, cwd, found)
            except ExhaustedError:
                reading.cut = True
            for spelling in found.spellings:
                if self._may_resolve(spelling):
                    reading.sources.setdefault(spelling, source)
        reading.moves = [m for m in found.moves if all(map(self._may_resolve, (m.source, m.dest)))]
        reading.cwd = cwd or call.workspace
        if tool.effect == "makes" and (reading.cut or not (tool.shell or tool.code)):
            found.effects.open_end()  # no text says what it does
        if body := "\n".join(call.values(tool.body)):
            found.effects.bodies |= {spelling.path: body for spelling in reading.sources}
        if self.looks_for_outputs(call) and found.effects.is_open_ended:
            text = free_text.bounded("\n".join(call.values(f"{tool.shell} {tool.code}")))
            cwds = [reading.cwd, *reading.folders]
            reading.mentioned = free_text.mentioned(text, cwds, Found.on_host())
            found.effects.lists_folders = free_text.lists_folders(text)
        return reading

    def looks_for_outputs(self, call: Call) -> bool:
        makes_files = call.tool.effect == "makes" and not call.runs_in_sandbox
        return self._settings.capture_outputs and makes_files

    def look(self, readings: Iterable[Reading]) -> dict[str, Look]:
        """Ask the disk about all the host paths of ``readings`` in one go."""
        wanted = list({s.path: None for r in readings if not r.sandbox for s in r.spellings})
        return dict(zip(wanted, self._store.disk.look(wanted), strict=True))

    def judge(
        self, reading: Reading, looks: Mapping[str, Look], gate: Gate, worked: bool = False
    ) -> list[Candidate]:
        """Score each real path of a call. ``worked`` is true if the call surely succeeded."""
        best: dict[tuple[str, str], Candidate] = {}
        for spelling, source in reading.sources.items():
            place, stat, plausible = _locate(reading, spelling, source, looks, worked)
            value = score(place.path, source, None if place.sandbox else self._root)
            is_important = value >= self._settings.min_importance
            if gate.refuses(place.path, spelling.path):
                verdict = Verdict.IGNORED
            elif not (plausible if place.sandbox else stat is not None and stat.exists):
                verdict = Verdict.MISSING
            elif not is_important:
                verdict = Verdict.BELOW_THRESHOLD
            else:
                verdict = Verdict.FILED
            admitted = plausible and is_important and verdict is not Verdict.IGNORED
            same = place.identity
            if same not in best or (admitted, value) > (best[same].admitted, best[same].score):
                best[same] = Candidate(place, source, value, stat, verdict, admitted, spelling.path)
        return list(best.values())

    def candidates(self, readings: Sequence[Reading]) -> list[list[Candidate]]:
        """Check the paths of several calls on disk, and return each call's candidates."""
        looks, gate = self.look(readings), Gate(self._noise, self._store.bans.matcher())
        return [self.judge(reading, looks, gate) for reading in readings]

    def _may_resolve(self, spelling: Spelling) -> bool:
        return self._settings.resolve_relative or not spelling.relative


def _words(call: Call, arguments: str, found: Found) -> list[str]:
    return [found.expand_home(text.strip()) for text in call.values(arguments) if text.strip()]


def _read_path_arguments(call: Call, cwd: str | None, found: Found) -> str | None:
    """Add the paths and moves that a tool is given outright, and return the folder it works in."""
    tool = call.tool
    if folders := _words(call, tool.cwd, found):
        cwd = found.folder(folders[0], cwd)
    if tool.move:
        sources, dests = (_words(call, argument, found) for argument in tool.move.split())
        found.move(sources, dests[0] if dests else "", cwd)
    _add_paths(call, tool.paths, cwd, found)
    return cwd


def _add_paths(call: Call, arguments: str, cwd: str | None, found: Found) -> None:
    may_be_in_sandbox = call.sandboxed and call.tool.side == "either"
    for word in _words(call, arguments, found):
        if may_be_in_sandbox and found.windows and word.startswith("/"):
            found.keep(Spelling(word, relative=False))  # the container does not run Windows
        elif spelling := found.locate(word, cwd):
            found.keep(spelling)


def _read_scripts(source: str, reading: Reading, cwd: str | None, found: Found) -> None:
    """Add the paths in a call's Python code or shell commands, as ``source`` says."""
    call = reading.call
    language, arguments = "python", call.tool.code
    if source == "shell":
        language, arguments = "powershell" if found.windows else "shell", call.tool.shell
    for text in call.values(arguments):
        if len(text) > limits.CALL_CHARS:
            reading.cut = True
            text = text[: limits.CALL_CHARS] + UNKNOWN  # a word cut short is not a path
        found.queue(language, text, cwd)
    dispatch.read_waiting(found)


def _locate(
    reading: Reading, spelling: Spelling, source: str, looks: Mapping[str, Look], worked: bool
) -> tuple[Place, Stat | None, bool]:
    """Return where a spelling leads, what is there, and whether it is plausibly a real path."""
    call = reading.call
    named = source == "exact" and not call.tool.weak
    certain = not (spelling.relative or spelling.doubtful or call.tool.weak)
    if reading.sandbox:
        # Nothing can look into the container, but a tool that worked has found its file.
        return reading.place(spelling, looks), None, certain or (named and worked)
    look = looks[spelling.path]
    if look.exists or look.stat is None:
        return Place(look.path), look.stat, look.exists
    if call.sandboxed and call.tool.side == "either":
        if certain:
            return Place(paths.normalise(spelling.path), call.chat), None, True
        if worked and call.workspace and call.sandbox_root:
            inside = paths.mapped(spelling.path, [(call.workspace, call.sandbox_root)])
            return Place(paths.normalise(inside), call.chat), None, inside != spelling.path
    return Place(look.path), look.stat, certain and (named or look.has_parent)
