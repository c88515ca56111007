"""The slash commands: a message in, messages out, cut and quoted to suit the platform."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..support.errors import CompassError
from ..support.records import Sight
from . import arguments, commands
from .arguments import Arguments, Syntax, UsageError
from .request import Request
from .voice import Voice


class Command(NamedTuple):
    """``public`` if members may use it."""

    run: Callable[[Request, Arguments], list[str]]
    syntax: Syntax
    public: bool = False


FILTERS = "[--role ROLE] [--under DIR] [--here] [--since 3d] [--kind KIND] [--written] [--all]"
SEARCH = Syntax(
    f"[words] {FILTERS}",
    most=None,
    flags=("here", "written", "all"),
    valued=("role", "under", "since", "kind"),
)
COMMANDS = {
    "pathsearch": Command(commands.search, SEARCH, public=True),
    "pathmap": Command(
        commands.chat_map,
        Syntax("[dir] [--days N] [--all]", most=1, flags=("all",), valued=("days",)),
        public=True,
    ),
    "pathlog": Command(
        commands.log,
        Syntax(
            "[when] [--under DIR] [--written] [--all]",
            most=3,
            flags=("written", "all"),
            valued=("under",),
        ),
        public=True,
    ),
    "pathnote": Command(
        commands.chat_note,
        Syntax("<path> <text | --remove>", 1, 2, free_text=True, flags=("remove",)),
    ),
    "pathsweep": Command(commands.sweep, Syntax("")),
    "pathstatus": Command(commands.status, Syntax("[--all]", flags=("all",))),
    "pathexport": Command(
        commands.export, Syntax("<file> [prefix] [--force]", 1, 2, flags=("force",))
    ),
    "pathimport": Command(
        commands.import_,
        Syntax(
            "<file> [--map OLD=NEW] [--encoding NAME] | --history",
            most=1,
            flags=("history",),
            valued=("map", "encoding"),
        ),
    ),
    "pathclean": Command(
        commands.clean, Syntax("<prefix> [--dead] [--yes]", most=1, flags=("dead", "yes"))
    ),
    "pathforget": Command(
        commands.forget, Syntax("<prefix> [--yes | --undo]", 1, 1, flags=("yes", "undo"))
    ),
}

# These render Markdown and cannot be asked not to. DingTalk and QQ official can.
MARKDOWN_PLATFORMS = frozenset(
    "telegram lark slack kook discord webchat mattermost misskey".split()
)
# In UTF-8 bytes, which is never less than the characters that most platforms count.
_MESSAGE_BYTES = {"discord": 1_900, "wecom": 2_000, "weixin_official_account": 1_000}
_USUAL_BYTES = 4_000


def answer(name: str, message: str, request: Request) -> list[str]:
    """The reply to ``message``, whose first word is the command under whatever name it has."""
    command, voice = COMMANDS[name], request.voice
    try:
        # The console can open a command to everyone; the rows stay closed.
        if request.viewer.sight is Sight.MEMBER and not command.public:
            raise CompassError("admins_only")
        tokens = list(arguments.split(message))[1:]
        return command.run(request, arguments.parse(tokens, command.syntax))
    except UsageError as error:
        usage = f"/{name} {command.syntax.usage}".strip()
        return [voice.say("usage", cause=error, usage=usage)]
    except CompassError as error:
        return [voice.error(error)]


def messages(lines: Sequence[str], voice: Voice, platform: str) -> Iterator[str]:
    """Sign a reply and cut it between lines, before the platform cuts it inside a path."""
    most = _MESSAGE_BYTES.get(platform, _USUAL_BYTES)
    newline = "  \n" if voice.markdown else "\n"  # Markdown joins lines that end in nothing
    again = voice.signed([voice.say("continued")])[0]
    text, *rest = (piece for line in voice.signed(lines) for piece in _pieces(line, most - 50))
    fenced = False
    for line in rest:
        if len(f"{text}{newline}{line}".encode()) > most - 4:
            yield f"{text}\n```" if fenced else text
            text = f"{again}\n```" if fenced else again
        text += ("\n" if fenced else newline) + line
        fenced ^= line in ("```", "```yaml")
    yield text


def _pieces(line: str, most: int) -> Iterator[str]:
    """Only a line that no message could hold is cut."""
    while len(line.encode()) > most:
        head = line.encode()[:most].decode(errors="ignore")
        yield head
        line = line[len(head) :]
    yield line
