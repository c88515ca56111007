"""What is known of each tool: its path arguments, whom it sends to, and how its call ended."""

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache, partial
from typing import Any, Literal, NamedTuple

from ..support import limits


class Tool(NamedTuple):
    """Where one tool takes its paths, and what it does with them.

    Each string is a space-separated list of arguments; ``a.b`` is ``b`` in the items of ``a``.
    """

    paths: str = ""
    shell: str = ""
    code: str = ""
    url: str = ""
    cwd: str = ""  # the argument that names the folder it works in
    move: str = ""  # the arguments that say from where to where
    # What a relative path starts from when no argument says.
    # "server" is the folder that an MCP server was given, where its settings tell.
    base: Literal["workspace", "process", "server", "unknown"] = "unknown"
    # Whose disk it works on. "runtime" follows the chat's setting.
    side: Literal["host", "runtime", "either"] = "host"
    weak: bool = False  # the text may be anything, so only what exists counts
    vouches: bool = True  # if it worked, it used every path that it was given
    # "writes" its paths if it works; "makes" files that only the disk can tell of.
    effect: Literal["reads", "writes", "makes", "receives", "describes", "sends"] = "reads"
    sent_if: str = ""  # what its result says if it has sent; without that, it has only read
    replaces: bool = False  # nothing that its file held before stays in it
    body: str = ""  # what it writes into its file, which may be a script
    control: str = ""  # the arguments that say what to do with which running command


_astrbot = partial(Tool, base="workspace", side="runtime")
_mcp = partial(Tool, base="server")
_devkit = partial(Tool, base="process")
_TABLE = {
    # AstrBot
    "astrbot_file_read_tool astrbot_grep_tool": _astrbot("path"),
    "astrbot_file_write_tool": _astrbot("path", effect="writes", replaces=True, body="content"),
    "astrbot_file_edit_tool": _astrbot("path", effect="writes", body="new"),
    "astrbot_execute_shell": _astrbot(shell="command", effect="makes"),
    "astrbot_shell_session": Tool(
        shell="chars", weak=True, vouches=False, effect="makes", control="action session_id"
    ),
    "astrbot_execute_python astrbot_execute_ipython": _astrbot(code="code", effect="makes"),
    "astrbot_upload_file": Tool("local_path", base="process"),
    "astrbot_download_file": _astrbot("remote_path", effect="sends", sent_if="and sent to user as"),
    "send_message_to_user": _astrbot("messages.path", side="either", vouches=False, effect="sends"),
    "http_get http_post web_fetch fetch fetch_url tavily_extract_web_page"
    " firecrawl_extract_web_page exa_get_contents deepseek_fetch_web_page": Tool(
        url="url urls", vouches=False
    ),
    # The MCP filesystem server
    "read_file read_text_file read_media_file list_directory list_directory_with_sizes"
    " directory_tree search_files get_file_info": _mcp("path"),
    "write_file": _mcp("path", effect="writes", replaces=True, body="content"),
    "edit_file create_directory": _mcp("path", effect="writes", body="edits.newText"),
    "read_multiple_files": _mcp("paths", vouches=False),
    "move_file": _mcp(move="source destination"),
    # astrbot_plugin_irmia_devkit
    "safe_read rg_search es_search dir_list dir_tree file_remove": _devkit("path"),
    "safe_backups file_preview file_hash syntax_check lint_runner": _devkit("filepath"),
    "safe_write": _devkit("filepath", effect="writes", replaces=True, body="content"),
    "safe_edit safe_rollback file_patch": _devkit("filepath", effect="writes", body="content new"),
    "test_runner": _devkit("filepath", cwd="project_dir"),
    "git_diff": _devkit("filepath", cwd="cwd"),
    "db_query": _devkit("db_path"),
    "file_diff config_diff": _devkit("file_a file_b"),
    "file_zip": _devkit("files_or_dir output", effect="makes"),
    "file_unzip": _devkit("zip_file output_dir", effect="makes"),
    "file_move": _devkit(move="sources dest"),
    "multi_edit": _devkit("edits.file", effect="writes"),
    "code_diff_impact": _devkit("filepaths", cwd="project_dir"),
    "shell_exec": _devkit(shell="cmd", cwd="project_dir", effect="makes"),
    "dep_scan project_init symbol_rename": _devkit(cwd="project_dir"),
    # No disk paths, whatever their arguments look like. The last is our own.
    "http_download": Tool(effect="makes"),
    "json_query pathsearch": Tool(),
}
TOOLS = {name: tool for names, tool in _TABLE.items() for name in names.split()}
# These prefixes are shared with strangers' tools, so they apply only if the argument is there.
_FAMILIES = {"git": "cwd", "gh": "cwd", "code": "project_dir"}

UNKNOWN_TOOL = Tool("*", weak=True, vouches=False, effect="makes")
# Stands in for a tool when someone sends a file to the agent.
RECEIVING = Tool("path", weak=True, effect="receives")
# And this when they say afterwards what they have sent.
DESCRIBING = Tool("path", weak=True, effect="describes")
_FREE_TEXT = frozenset("content pattern regex query password token secret".split())
_ABSOLUTE = re.compile(r"/|~[/\\]|[A-Za-z]:[/\\]|\\\\")

Arguments = dict[str, list[str]]


def pick(name: str, args: Mapping[str, Any]) -> tuple[Tool, Arguments]:
    """Look up a tool and copy the arguments that matter. This runs in the hook, so it is cheap."""
    tool = TOOLS.get(name)
    if tool is None and (cwd := _FAMILIES.get(name.partition("_")[0])) and cwd in args:
        tool = _devkit(cwd=cwd)
    if tool is None:
        return UNKNOWN_TOOL, {"*": list(_whole_paths(args))}
    picked = {}
    for argument, most in _chars_to_keep(tool).items():
        outer, _, inner = argument.partition(".")
        value = args.get(outer)
        items = value[: limits.CALL_PATHS + 1] if isinstance(value, list) else [value]
        if inner:
            items = [item.get(inner) for item in items if isinstance(item, dict)]
        picked[argument] = [item[:most] for item in items if isinstance(item, str)]
    return tool, picked


@cache
def _chars_to_keep(tool: Tool) -> dict[str, int | None]:
    """Map each of a tool's arguments that matter to the length that is kept; None for all."""
    whole = (tool.paths, tool.shell, tool.code, tool.url, tool.cwd, tool.move, tool.control)
    kept: dict[str, int | None] = dict.fromkeys(" ".join(whole).split())
    return kept | dict.fromkeys(tool.body.split(), limits.SCRIPT_CHARS)


def _whole_paths(args: Mapping[str, Any]) -> Iterator[str]:
    """Yield the strings, at any depth of an unknown tool's arguments, that are absolute paths."""
    pending: list[object] = [args]
    for value in pending:  # grows while it is read
        room = max(0, limits.CALL_PATHS + 2 - len(pending))
        if isinstance(value, str):
            if len(value) <= limits.PATH_CHARS and _ABSOLUTE.match(value):
                yield value
        elif isinstance(value, list):
            pending += value[:room]
        elif isinstance(value, Mapping):
            items = zip(range(room), value.items(), strict=False)
            pending += [item for _, (key, item) in items if key not in _FREE_TEXT]


def other_session(args: Mapping[str, Any], chat: str) -> str | None:
    """Return the chat that send_message_to_user writes to, or None if it is the calling chat."""
    session = str(args.get("session") or chat)
    if ":" not in session:  # the host takes a bare id for a chat of the same platform and type
        session = ":".join([*chat.split(":")[:2], session])
    return None if session == chat else session


def recipient(args: Mapping[str, Any], chat: str) -> str | None:
    """Return the chat that gets the files of send_message_to_user, or None for the calling chat.

    It is "" unless each goes as a file under its own name, as a row would tell that chat more.
    """
    session, messages = other_session(args, chat), args.get("messages")
    if session is None or not isinstance(messages, list):
        return session
    files = [it for it in messages[: limits.CALL_PATHS] if isinstance(it, dict) and it.get("path")]
    return session if all(map(_shows_its_name, files)) else ""


def _shows_its_name(message: Mapping[str, Any]) -> bool:
    name = re.split(r"[/\\]", str(message["path"]))[-1]
    return str(message.get("type")).lower() == "file" and message.get("text") in (None, "", name)


class Outcome(Enum):
    WORKED = "worked"
    UNSURE = "unsure"  # it ran, and failed or has not finished
    REFUSED = "refused"  # denied, or failed in a way that looks the same


_ENDS = 200  # a result tells how the call went at its start or, as JSON, at either end
_REFUSAL = re.compile(
    r"\s*(error\b[^:\n]{0,40}:|failed to |(permission|access) denied|错误[:：])", re.IGNORECASE
)
_JSON_REFUSAL = re.compile(r'(?<!\\)"(ok|success)":\s*false|^\s*\{\s*"error":\s*("[^"]|\{)')
_JSON_FAILURE = re.compile(r'(?<!\\)"(exit_code|returncode)":\s*(?!0\b)\S')
_EXIT_CODE = re.compile(r"Command completed with exit code (?!0\b)")


def outcome(result: str) -> Outcome:
    """Tell how a call went from its result's text, the only place where built-in tools say."""
    if len(result) > 2 * _ENDS:
        result = f"{result[:_ENDS]} {result[-_ENDS:]}"
    as_json = result.lstrip().startswith("{")
    if _REFUSAL.match(result) or (as_json and _JSON_REFUSAL.search(result)):
        return Outcome.REFUSED
    failed = _JSON_FAILURE.search(result) if as_json else _EXIT_CODE.match(result)
    return Outcome.UNSURE if failed else Outcome.WORKED


_SESSION = re.compile(r'\{\s*"session_id":\s*"([\w-]{1,64})"')
# On AstrBot 4.27, writing to a running command is answered without any exit code.
_EXITED = re.compile(r'(?<!\\)"exit_code":\s*-?\d')


class Session(NamedTuple):
    """A command of AstrBot's shell that can outlast its call, and is then polled."""

    id: str
    is_running: bool


def session(result: str) -> Session | None:
    """Return the shell session that a result reports on, if any."""
    found = _SESSION.match(result)
    return found and Session(found[1], _EXITED.search(result) is None)
