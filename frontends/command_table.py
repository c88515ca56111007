"""What a command is made of. The commands themselves are in commands.py."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple

from ..support.errors import CompassError
from ..support.records import Sight, Viewer
from .arguments import Arguments, Syntax
from .request import Request

Handler = Callable[[Request, Arguments], list[str]]
CHAT, SCRIPT = "chat", "script"


class Command(NamedTuple):
    """A command as one front end offers it."""

    run: Handler
    syntax: Syntax
    public: bool = False  # members may use it
    title: str = ""  # its line in the console's list of commands
    # By language: what it does, and then the arguments of each example.
    help: Mapping[str, Sequence[str]] = MappingProxyType({})
    prints_data: bool = False  # it may print JSON or YAML, so the script adds no prefix
    may_create: bool = False  # the script runs it even if the data folder is not there yet

    def check_open_to(self, viewer: Viewer) -> None:
        if viewer.sight is Sight.MEMBER and not self.public:
            raise CompassError("admins_only")


class Only(NamedTuple):
    """A part of a usage line that only one front end has."""

    front_end: str
    text: str


class Table:
    """Every command, under the name that chat and the script each know it by."""

    def __init__(self) -> None:
        self.chat: dict[str, Command] = {}
        self.script: dict[str, Command] = {}

    def add(
        self,
        name: str,
        *usage: str | Only,
        zh: Sequence[str],
        en: Sequence[str],
        title: str = "",
        operands: tuple[int, int | None] = (0, 0),
        free_text: bool = False,
        public: bool = False,
        only: str = "",
        in_script: Handler | None = None,
        prints_data: bool = False,
        may_create: bool = False,
    ) -> Callable[[Handler], Handler]:
        """Decorate the handler of /pathNAME and of the script's NAME, or ``only`` one of the two.

        The options that it takes are those that ``usage`` shows. ``operands`` is the least and the
        most of its other arguments. ``in_script`` is the script's handler, if that differs.
        """

        def offered(front_end: str, run: Handler) -> Command:
            syntax = Syntax(_usage_in(front_end, usage), *operands, free_text).with_options_shown()
            helps = {"zh": zh, "en": en}
            return Command(run, syntax, public, title, helps, prints_data, may_create)

        def enter(run: Handler) -> Handler:
            if only != SCRIPT:
                self.chat[f"path{name}"] = offered(CHAT, run)
            if only != CHAT:
                self.script[name] = offered(SCRIPT, in_script or run)
            return run

        return enter


def _usage_in(front_end: str, usage: Sequence[str | Only]) -> str:
    parts = []
    for part in usage:
        if isinstance(part, str):
            parts.append(part)
        elif part.front_end == front_end:
            parts.append(part.text)
    return " ".join(parts)
