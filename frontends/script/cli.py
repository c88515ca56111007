"""The command line behind the skill's script. It needs no AstrBot, and deletes nothing."""

import errno
import io
import json
import os
import re
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ...operations.compass import DATABASE, PLUGIN_NAME, Compass
from ...support import files
from ...support.errors import CompassError
from ...support.settings import DEFAULTS, Settings
from .. import arguments
from ..arguments import Syntax, Token, UsageError
from ..commands import SUBCOMMANDS, Command
from ..text.formatting import Voice, find_zone
from . import caller

_PLUGIN_DIR = Path(__file__).absolute().parents[2]


class _Quiet:
    """A log that drops everything: stderr is for a failure's one line, and ``status`` warns."""

    def warning(self, message: str, /) -> None: ...

    def exception(self, message: str, /) -> None: ...


def main(argv: Sequence[str]) -> int:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows' code pages lack ✓ and ✗
            stream.reconfigure(encoding="utf-8", errors="replace")
    given, words = _data_dir_option(list(argv))
    voice = Voice(DEFAULTS.reply_language)
    name = words[0] if words else ""
    command = SUBCOMMANDS.get(name)
    try:
        if compass := _open(given):
            voice = Voice(compass.settings.reply_language)
        if name in ("-h", "--help", "help"):
            lines = _help()
        elif command is None:
            raise UsageError("unknown_command", word=name) if name else UsageError("too_few")
        elif _asks_for_help(words[1:], command.syntax):
            lines = command.help_lines(f"pathsearch.py {name}", voice)
        elif compass is None or (given and _is_wrong(given, command)):
            raise CompassError("no_data_dir")
        else:
            lines = _run(command, words[1:], compass, voice)
    except UsageError as error:
        if command:
            usage = command.usage(f"pathsearch.py {name}", voice)
        else:
            usage = f"pathsearch.py [--data-dir DIR] {'|'.join(SUBCOMMANDS)}"
        return _fail(voice, voice.say("usage", cause=error, usage=usage), 2)
    except CompassError as error:
        return _fail(voice, voice.error(error))
    except Exception as error:  # noqa: BLE001 - a model reads this: one line, not a traceback
        return _fail(voice, voice.say("script_failed", cause=f"{type(error).__name__}: {error}"))
    _print(lines)
    return 0


def _run(command: Command, words: list[str], compass: Compass, voice: Voice) -> list[str]:
    args = arguments.parse((Token(re.sub("[⟪⟫]", "", word)) for word in words), command.syntax)
    host_settings = _read_json(compass.data_dir.parent.parent / "cmd_config.json") or {}
    voice = voice._replace(
        zone=find_zone(host_settings.get("timezone")),
        now=compass.clock(),
        brief=args.has("brief"),
        detailed=args.has("brief"),
    )
    request, is_certain = caller.request(compass, voice, _cwd())
    command.check_open_to(request.viewer)
    lines = command.run(request, args)
    if not is_certain:
        print(*voice.signed([voice.say("caller_unsure")]), file=sys.stderr)
    return lines if command.prints_data else voice.signed(lines)


def _data_dir_option(words: list[str]) -> tuple[Path | None, list[str]]:
    if words and words[0].startswith("--data-dir="):
        words[:1] = words[0].split("=", 1)
    if words[:1] == ["--data-dir"] and len(words) > 1:
        return Path(os.path.expanduser(words[1])), words[2:]
    return None, words


def _is_wrong(folder: Path, command: Command) -> bool:
    """Whether --data-dir looks like a slip, which must not pass for an empty index."""
    below = (PLUGIN_NAME, f"plugin_data/{PLUGIN_NAME}", f"data/plugin_data/{PLUGIN_NAME}")
    if any(files.exists(folder / inner / DATABASE) for inner in below):
        return not files.exists(folder / DATABASE)
    return not files.is_folder(folder) and not command.may_create


def _open(given: Path | None) -> Compass | None:
    """Open the given data folder or, for a plugin in data/plugins, its own in data/plugin_data."""
    installed = _PLUGIN_DIR.parent.name == "plugins"
    if given is None and not installed:
        return None
    data_dir = Path(os.path.abspath(given or _PLUGIN_DIR.parents[1] / "plugin_data" / PLUGIN_NAME))
    if data_dir.parent.name != "plugin_data":
        return Compass(data_dir, Settings(), _Quiet())
    data = data_dir.parent.parent
    # The host names the settings file after the plugin's folder.
    names = [_PLUGIN_DIR.name, PLUGIN_NAME] if installed else [PLUGIN_NAME]
    options = (data / "config" / f"{name}_config.json" for name in names)
    file = next(filter(files.exists, options), None)
    saved = _read_json(file) if file else {}
    settings = Settings.read(saved or {})
    if saved is None:
        settings = settings.with_problem(CompassError("settings_unreadable", file=file))
    return Compass(data_dir, settings, _Quiet(), os.path.realpath(data.parent))


def _read_json(file: Path) -> dict[str, Any] | None:
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return None
    return found if isinstance(found, dict) else None


def _cwd() -> str | None:
    try:
        return os.getcwd()
    except FileNotFoundError:  # the folder was removed under us; absolute paths still work
        return None


def _asks_for_help(words: list[str], syntax: Syntax) -> bool:
    return words[:1] == ["-h"] or arguments.asks_for_help([Token(word) for word in words], syntax)


def _help() -> list[str]:
    usages = [f"  {name} {command.syntax.usage}".rstrip() for name, command in SUBCOMMANDS.items()]
    return ["pathsearch.py [--data-dir DIR] …", *usages]


def _fail(voice: Voice, message: str, code: int = 1) -> int:
    print(*voice.signed([message]), file=sys.stderr)
    return code


def _print(lines: Iterable[str]) -> None:
    try:
        sys.stdout.writelines(f"{line}\n" for line in lines)
        sys.stdout.flush()
    except OSError as error:
        if error.errno not in (errno.EPIPE, errno.EINVAL):  # Windows' word for a closed pipe
            raise
        # "| head" has read enough. Keep Python from flushing again at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
