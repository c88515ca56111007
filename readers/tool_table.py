"""Which arguments of which tools hold paths, and how to tell whether a call worked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from enum import Enum
from functools import cache
from typing import Any, Literal, NamedTuple

from ..support import limits


class Tool(NamedTuple):
    """Arguments are listed with spaces between them; ``a.b`` is ``b`` inside the items of ``a``."""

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
    effect: Literal["reads", "writes", "makes", "receives", "sends"] = "reads"
    replaces: bool = False  # nothing that its file held before stays in it
    body: str = ""  # what it writes into its file, which may be a script
    control: str = ""  # the arguments that say what to do with which running command


_FILE_TOOL = Tool("path", base="workspace", side="runtime")
_DEVKIT = Tool(base="process")
_TABLE = {
    # AstrBot
    "astrbot_file_read_tool astrbot_grep_tool": _FILE_TOOL,
    "astrbot_file_write_tool": _FILE_TOOL._replace(effect="writes", replaces=True, body="content"),
    "astrbot_file_edit_tool": _FILE_TOOL._replace(effect="writes", body="new"),
    "astrbot_execute_shell": Tool(
        shell="command", base="workspace", side="runtime", effect="makes"
    ),
    "astrbot_shell_session": Tool(
        shell="chars", weak=True, vouches=False, effect="makes", control="action session_id"
    ),
    "astrbot_execute_python astrbot_execute_ipython": Tool(
        code="code", base="workspace", side="runtime", effect="makes"
    ),
    "astrbot_upload_file": Tool("local_path", base="process"),
    "astrbot_download_file": Tool("remote_path", base="workspace", side="runtime"),
    "send_message_to_user": Tool(
        "messages.path", base="workspace", side="either", vouches=False, effect="sends"
    ),
    "http_get http_post web_fetch fetch fetch_url tavily_extract_web_page"
    " firecrawl_extract_web_page exa_get_contents deepseek_fetch_web_page": Tool(
        url="url urls", vouches=False
    ),
    # The MCP filesystem server
    "read_file read_text_file read_media_file list_directory list_directory_with_sizes"
    " directory_tree search_files get_file_info": Tool("path", base="server"),
    "write_file": Tool("path", base="server", effect="writes", replaces=True, body="content"),
    "edit_file create_directory": Tool(
        "path", base="server", effect="writes", body="edits.newText"
    ),
    "read_multiple_files": Tool("paths", base="server", vouches=False),
    "move_file": Tool(move="source destination", base="server"),
    # astrbot_plugin_irmia_devkit
    "safe_read rg_search es_search dir_list dir_tree file_remove": _DEVKIT._replace(paths="path"),
    "safe_backups file_preview file_hash syntax_check lint_runner": _DEVKIT._replace(
        paths="filepath"
    ),
    "safe_write": _DEVKIT._replace(
        paths="filepath", effect="writes", replaces=True, body="content"
    ),
    "safe_edit safe_rollback file_patch": _DEVKIT._replace(
        paths="filepath", effect="writes", body="content new"
    ),
    "test_runner": _DEVKIT._replace(paths="filepath", cwd="project_dir"),
    "git_diff": _DEVKIT._replace(paths="filepath", cwd="cwd"),
    "db_query": _DEVKIT._replace(paths="db_path"),
    "file_diff config_diff": _DEVKIT._replace(paths="file_a file_b"),
    "file_zip": _DEVKIT._replace(paths="files_or_dir output", effect="makes"),
    "file_unzip": _DEVKIT._replace(paths="zip_file output_dir", effect="makes"),
    "file_move": _DEVKIT._replace(move="sources dest"),
    "multi_edit": _DEVKIT._replace(paths="edits.file", effect="writes"),
    "code_diff_impact": _DEVKIT._replace(paths="filepaths", cwd="project_dir"),
    "shell_exec": _DEVKIT._replace(shell="cmd", cwd="project_dir", effect="makes"),
    "dep_scan project_init symbol_rename": _DEVKIT._replace(cwd="project_dir"),
    # No disk paths, whatever their arguments look like. The last is our own.
    "http_download": Tool(effect="makes"),
    "json_query pathsearch": Tool(),
}
TOOLS = {name: tool for names, tool in _TABLE.items() for name in names.split()}
# These prefixes are shared with strangers' tools, so they apply only if the argument is there.
_FAMILIES = {"git": "cwd", "gh": "cwd", "code": "project_dir"}

UNKNOWN_TOOL = Tool("*", weak=True, vouches=False, effect="makes")
# No tool: it stands for someone sending a file to the agent.
RECEIVING = Tool("path", weak=True, effect="receives")
_FREE_TEXT = frozenset("content pattern regex query password token secret".split())
_ABSOLUTE = re.compile(r"/|~[/\\]|[A-Za-z]:[/\\]|\\\\")

Arguments = dict[str, list[str]]


def pick(name: str, args: Mapping[str, Any]) -> tuple[Tool, Arguments]:
    """Copy out the strings that matter. This runs in the hook, so it does nothing else."""
    tool = TOOLS.get(name)
    if tool is None and (cwd := _FAMILIES.get(name.partition("_")[0])) and cwd in args:
        tool = _DEVKIT._replace(cwd=cwd)
    if tool is None:
        return UNKNOWN_TOOL, {"*": list(_whole_paths(args))}
    picked = {}
    for argument, outer, inner, most in _arguments(tool):
        value = args.get(outer)
        items = value[: limits.CALL_PATHS + 1] if isinstance(value, list) else [value]
        if inner:
            items = [item.get(inner) for item in items if isinstance(item, dict)]
        picked[argument] = [item[:most] for item in items if isinstance(item, str)]
    return tool, picked


@cache
def _arguments(tool: Tool) -> list[tuple[str, str, str, int | None]]:
    """Each with its two names, and how many of its characters are kept."""
    whole = (tool.paths, tool.shell, tool.code, tool.url, tool.cwd, tool.move, tool.control)
    kept: dict[str, int | None] = dict.fromkeys(" ".join(whole).split())
    kept |= dict.fromkeys(tool.body.split(), limits.SCRIPT_CHARS)
    return [(name, *name.partition(".")[::2], most) for name, most in kept.items()]


def _whole_paths(args: Mapping[str, Any]) -> Iterator[str]:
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
    """The chat that send_message_to_user writes to, unless that is ``chat``."""
    session = str(args.get("session") or chat)
    if ":" not in session:  # the host takes a bare id for a chat of the same platform and type
        session = ":".join([*chat.split(":")[:2], session])
    return None if session == chat else session


def recipient(args: Mapping[str, Any], chat: str) -> str | None:
    """The other chat that gets the files of send_message_to_user. None if ``chat`` gets them.

    It is empty unless each goes as a file under its own name: a row would tell that chat more.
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
    """Built-in tools report failure only in their text."""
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
    found = _SESSION.match(result)
    return found and Session(found[1], _EXITED.search(result) is None)
