"""The extractor: a tool call in, candidate paths out."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum
from typing import Any, NamedTuple

from .db import PathStore, score
from .formats.bans import Bans
from .readers import dispatch, free_text, tool_table
from .readers.file_effects import Effects
from .readers.found_paths import UNKNOWN, ExhaustedError, Found, Move, Spelling
from .support import limits, paths
from .support.disk import Disk, Look
from .support.exclusions import Gate, Noise
from .support.records import Place, Stat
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
    sent_to: str | None = None  # see ``tools.recipient``

    @classmethod
    def of(cls, name: str, args: Mapping[str, Any], at: float, **context: Any) -> Call:
        call = cls(*tool_table.pick(name, args), at, name=name, **context)
        if call.tool.effect == "sends":
            call.sent_to = tool_table.recipient(args, call.chat)
        return call

    @property
    def owner(self) -> str:
        """The chat whose hit it is."""
        return self.scope or self.chat

    @property
    def is_private(self) -> bool:
        """Whether an admin made it where no one else reads along."""
        return ":FriendMessage:" in self.chat and not self.by_member

    @property
    def size(self) -> int:
        return sum(len(text) for texts in self.args.values() for text in texts)

    def values(self, arguments: str) -> list[str]:
        return [text for name in arguments.split() for text in self.args.get(name, ())]


@dataclass
class Reading:
    """What a call's text says, before the disk is asked. ``cut`` is true if a limit ended it."""

    call: Call
    sandbox: str
    sources: dict[Spelling, str] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)
    cut: bool = False
    cwd: str | None = None
    mentioned: list[str] = field(default_factory=list)  # whatever else in it reads as a path
    unnamed: frozenset[str] = frozenset()  # those of its sources that only the disk has shown
    effects: Effects = field(default_factory=Effects)

    @property
    def folders(self) -> list[str]:
        """The last few that it changes into. A relative path in its result may start there."""
        return list(reversed(self.effects.folders))[:_MOST_FOLDERS]

    @property
    def spellings(self) -> list[Spelling]:
        return [*self.sources, *(end for move in self.moves for end in (move.source, move.dest))]


class Verdict(Enum):
    """What ``explain`` says of a path."""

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


class _Located(NamedTuple):
    place: Place
    stat: Stat | None
    plausible: bool  # there is reason enough to believe in it


class Extractor:
    """``read`` a call's text, ``look`` at the disk, then ``judge`` each path. It writes nothing."""

    def __init__(
        self,
        store: PathStore,
        settings: Settings,
        astrbot_root: str | None,
        disk: Disk | None = None,
        bans: Bans | None = None,
    ) -> None:
        self._disk = disk or store.disk
        self._bans = bans or store.bans
        self._settings = settings
        self._root = astrbot_root
        self._noise = Noise(os.path.realpath(store.file.parent), settings.ignore_patterns)

    def read(self, call: Call, process_cwd: str | None = None) -> Reading:
        """The paths that the call spells. ``process_cwd`` stands in for the bot's own folder."""
        tool = call.tool
        boxed = call.sandboxed and tool.side == "runtime"
        bases = {
            "workspace": call.workspace,
            "server": call.workspace,
            "process": process_cwd or os.getcwd(),
        }
        cwd = call.sandbox_root if boxed else bases.get(tool.base)
        windows = paths.is_windows(cwd) if cwd else os.name == "nt" and not boxed
        found = Found(None if boxed else os.path.expanduser("~"), windows)
        reading = Reading(call, call.chat if boxed else "", effects=found.effects)
        for source in ("exact", "shell", "code", "url"):
            try:
                cwd = self._read_source(source, reading, cwd, found)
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
            reading.mentioned = self.mentioned(text, reading.cwd, reading.folders)
            found.effects.lists_folders = free_text.lists_folders(text)
        return reading

    def looks_for_outputs(self, call: Call) -> bool:
        on_host = not (call.sandboxed and call.tool.side == "runtime")
        return self._settings.capture_outputs and call.tool.effect == "makes" and on_host

    def mentioned(self, text: str, cwd: str | None, others: Sequence[str] = ()) -> list[str]:
        """What reads as a path of the host in free text, starting at ``cwd`` or at ``others``."""
        found = Found(os.path.expanduser("~"), os.name == "nt")
        return free_text.mentioned(text, cwd, found, others)

    def look(self, readings: Iterable[Reading]) -> dict[str, Look]:
        """Ask the disk about all the host paths of ``readings`` in one go."""
        wanted = list({s.path: None for r in readings if not r.sandbox for s in r.spellings})
        return dict(zip(wanted, self._disk.look(wanted), strict=True))

    def judge(
        self,
        reading: Reading,
        looks: Mapping[str, Look],
        banned: Callable[[str], bool],
        worked: bool = False,
    ) -> list[Candidate]:
        """One candidate for each real path. ``worked`` is true if the call surely succeeded."""
        gate = Gate(self._noise, banned)
        best: dict[tuple[str, str], Candidate] = {}
        for spelling, source in reading.sources.items():
            place, stat, plausible = self._locate(reading, spelling, source, looks, worked)
            value = score(place.path, source, None if place.sandbox else self._root)
            if gate.refuses(place.path, spelling.path):
                verdict = Verdict.IGNORED
            elif not (plausible if place.sandbox else stat is not None and stat.exists):
                verdict = Verdict.MISSING
            elif value < self._settings.min_importance:
                verdict = Verdict.BELOW_THRESHOLD
            else:
                verdict = Verdict.FILED
            admitted = plausible and value >= self._settings.min_importance
            admitted = admitted and verdict is not Verdict.IGNORED
            same = place.identity
            if same not in best or (admitted, value) > (best[same].admitted, best[same].score):
                best[same] = Candidate(place, source, value, stat, verdict, admitted, spelling.path)
        return list(best.values())

    def candidates(self, readings: Sequence[Reading]) -> list[list[Candidate]]:
        """``look`` and ``judge`` in one."""
        looks, banned = self.look(readings), self._bans.matcher()
        return [self.judge(reading, looks, banned) for reading in readings]

    def _may_resolve(self, spelling: Spelling) -> bool:
        return self._settings.resolve_relative or not spelling.relative

    def _read_source(
        self, source: str, reading: Reading, cwd: str | None, found: Found
    ) -> str | None:
        """Read the arguments of one source into ``found``; returns the folder to go on from."""
        tool, values = reading.call.tool, reading.call.values

        def words(arguments: str) -> list[str]:
            return [found.expand_home(text.strip()) for text in values(arguments) if text.strip()]

        if source == "exact":
            for word in words(tool.cwd)[:1]:
                cwd = found.folder(word, cwd)
            if tool.move:
                sources, dests = map(words, tool.move.split())
                found.move(sources, dests[0] if dests else "", cwd)
        if source in ("exact", "url"):
            for word in words(tool.paths if source == "exact" else tool.url):
                if (
                    reading.call.sandboxed
                    and tool.side == "either"
                    and word.startswith("/")
                    and found.windows
                ):
                    found.keep(Spelling(word, relative=False))  # the container is no Windows
                elif spelling := found.locate(word, cwd):
                    found.keep(spelling)
            return cwd
        language = "python" if source == "code" else "powershell" if found.windows else "shell"
        for text in values(tool.code if source == "code" else tool.shell):
            if len(text) > limits.CALL_CHARS:
                reading.cut = True
                text = text[: limits.CALL_CHARS] + UNKNOWN  # a word cut short is not a path
            found.run(language, text, cwd)
        dispatch.read_waiting(found)
        return cwd

    @staticmethod
    def _locate(
        reading: Reading, spelling: Spelling, source: str, looks: Mapping[str, Look], worked: bool
    ) -> _Located:
        call = reading.call
        named = source == "exact" and not call.tool.weak
        certain = not (spelling.relative or spelling.doubtful or call.tool.weak)
        if reading.sandbox:
            # Nothing can look into the container, but a tool that worked has found its file.
            place = Place(paths.normalise(spelling.path), reading.sandbox)
            return _Located(place, None, certain or (named and worked))
        look = looks[spelling.path]
        if look.exists or look.stat is None:
            return _Located(Place(look.path), look.stat, look.exists)
        if call.sandboxed and call.tool.side == "either" and certain:
            return _Located(Place(paths.normalise(spelling.path), call.chat), None, True)
        return _Located(Place(look.path), look.stat, certain and (named or look.has_parent))
