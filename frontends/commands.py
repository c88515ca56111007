"""The table of commands: each one's syntax, help, permission and handler, for chat and script.

A handler turns parsed arguments into a call of an operation, or of ``replies`` where the page or
the tool gives the same reply. It imports its operation when it runs, so the script starts quickly.
"""

from __future__ import annotations

import sys

from ..formats import export_lines
from ..operations import search as searching
from ..support import limits
from ..support.errors import CompassError
from ..support.file_types import KINDS, ROLES
from . import arguments, filters, replies
from .arguments import Arguments, UsageError
from .command_table import CHAT, SCRIPT, Only, Table
from .request import Request

TABLE = Table()
_ROLES, _KINDS = " ".join(ROLES), " ".join(KINDS)
_FILTERS = "[--role ROLE] [--under DIR] [--here] [--since 3d] [--kind KIND] [--written]"


def _script_search(request: Request, args: Arguments) -> list[str]:
    voice, viewer = request.voice, request.viewer
    query = filters.query(request, args)
    if not args.has("json"):
        return voice.signed(replies.search(request, viewer, query))
    found = searching.search(request.compass, viewer, query, with_tallies=True)
    if found.approximate:
        print(*voice.signed([replies.headline(voice, args.operands, found)]), file=sys.stderr)
    rows = enumerate(found.records)
    return [export_lines.to_line(record, {"sure": found.sure and n == 0}) for n, record in rows]


@TABLE.add(
    "search",
    "[words]",
    Only(SCRIPT, "[--limit N] [--json] [--brief]"),
    _FILTERS,
    "[--all]",
    operands=(0, None),
    public=True,
    in_script=_script_search,
    prints_data=True,
    title="搜索用过的路径 / Search the paths used before",
    zh=(
        f"用平常的话找文件；不带词则列出最近用过的。类别（--role）：{_ROLES}。类型（--kind）：{_KINDS}。",
        "上次那个报销表",
        "*.yaml --under ~/app",
        "--kind image --written --since 昨天",
    ),
    en=(
        f"Finds a file from everyday words; with none, lists recent files. Roles: {_ROLES}."
        f" Kinds: {_KINDS}.",
        "the expense sheet",
        "*.yaml --under ~/app",
        "--kind image --written --since yesterday",
    ),
)
def search(request: Request, args: Arguments) -> list[str]:
    return replies.search(request, request.viewer_for(args), filters.query(request, args))


@TABLE.add(
    "get",
    "<words or number>",
    _FILTERS,
    "[--all]",
    operands=(0, None),
    only=CHAT,
    title="把文件发到这个会话 / Send a file to this chat",
    zh=(
        "把文件发到这个会话，不经过模型。拿不准是哪个就列出几个，再用序号挑；"
        "序号也可以是刚才 /pathsearch 结果里的第几条。",
        "上次那个利润表",
        "2",
        "--kind image --since 昨天",
    ),
    en=(
        "Sends the file to this chat, without the model. If it is not sure which, it lists a few"
        " to pick by number. A number also picks a row of your last /pathsearch.",
        "the profit sheet",
        "2",
        "--kind image --since yesterday",
    ),
)
def get(request: Request, args: Arguments) -> list[str]:
    from .chat.pathget import get

    return get(request, request.viewer_for(args), filters.query(request, args))


@TABLE.add(
    "find",
    "[words] [+ likely words]",
    _FILTERS,
    operands=(0, None),
    public=True,
    only=SCRIPT,
    zh=(
        "给模型用的搜索：确定时只给一条，否则最多猜五条。+ 之后是文件名里可能有的词。",
        '"上次那个利润表" + "profit income"',
    ),
    en=(
        "Searches for a model: one row if it is sure, or else up to five guesses. After the + come"
        " words that the name may have.",
        '"the expense sheet" + "报销 费用"',
    ),
)
def script_find(request: Request, args: Arguments) -> list[str]:
    return replies.find(request, request.viewer, filters.query(request, args))


def yaml_map(request: Request, args: Arguments, budget: int = limits.MAP_CHARS) -> list[str]:
    if args.operands[1:]:  # in chat, they are the words of one name
        raise UsageError("too_many")
    under = request.path(args.operand(0))
    return replies.yaml_map(request, request.viewer_for(args), under, filters.days(args), budget)


@TABLE.add(
    "map",
    "[dir] [--days N]",
    Only(CHAT, "[--all]"),
    operands=(0, None),
    public=True,
    in_script=yaml_map,
    prints_data=True,
    title="查看置顶路径和常用目录 / Show the pins and the busiest folders",
    zh=("列出置顶的路径和用得最多的目录。在聊天里，目录只写名字也行。", "~/app", "--days 7"),
    en=(
        "Lists the pins and the busiest folders. In chat, a folder's name will do.",
        "~/app",
        "--days 7",
    ),
)
def chat_map(request: Request, args: Arguments) -> list[str]:
    from ..operations.pathnote import is_name
    from .chat.pathlog_pathmap import zoomed_map

    viewer, days, typed = request.viewer_for(args), filters.days(args), " ".join(args.operands)
    if is_name(typed):
        return zoomed_map(request, viewer, typed, days)
    return replies.list_map(request, viewer, request.path(typed or None), days)


@TABLE.add(
    "log",
    "[when or name] [--under DIR] [--written] [--page N] [--all]",
    operands=(0, None),
    public=True,
    only=CHAT,
    title="按天查看读写过的文件 / Show what was read and written, by day",
    zh=(
        "按天列出读取、写入、收到、发出、移动和删除的文件；给出名字则只看那个文件或目录。",
        "今天改了什么",
        "server.properties",
        "3d --written --under ~/app",
    ),
    en=(
        "Lists by day what was read, written, received, sent, moved and removed. With a name, it"
        " gives that file's or folder's history.",
        "what changed today",
        "server.properties",
        "3d --written --under ~/app",
    ),
)
def chat_log(request: Request, args: Arguments) -> list[str]:
    from .chat import pathlog_pathmap

    return pathlog_pathmap.log(request, request.viewer_for(args), args)


@TABLE.add(
    "log",
    "[when] [--under DIR] [--written] [--brief]",
    operands=(0, 6),
    public=True,
    only=SCRIPT,
    zh=(
        "按天列出读取、写入、收到、发出、移动和删除的文件。",
        "昨天",
        "3d --written",
        "2026-03-09 --under ~/app",
    ),
    en=(
        "Lists by day what was read, written, received, sent, moved and removed.",
        "yesterday",
        "3d --written",
        "2026-03-09 --under ~/app",
    ),
)
def log(request: Request, args: Arguments) -> list[str]:
    when = filters.period(request, " ".join(args.operands), request.voice.say("when"))
    under = request.path(args.value("under"))
    return replies.log(request, request.viewer_for(args), when, under, args.has("written"))


def note(request: Request, args: Arguments) -> list[str]:
    return replies.note(request, args.operands[0], args.operand(1))


@TABLE.add(
    "note",
    Only(CHAT, "<path or number> <text | --remove | --undo>"),
    Only(SCRIPT, "<path> [text]"),
    operands=(1, 2),
    free_text=True,
    in_script=note,
    may_create=True,
    title="给路径加备注并置顶 / Note and pin a path",
    zh=(
        "给路径加备注并置顶，以后凭备注也能找到。在聊天里也可以写文件名，或刚才列表里的序号。"
        "--undo 换回上一条备注。",
        "~/文档/q3.xlsx 三季度报销表",
        "~/文档/q3.xlsx --remove",
    ),
    en=(
        "Notes and pins a path, so that the note finds it too. In chat, a name or a number from"
        " your last list will do. --undo brings back the note before.",
        "~/docs/q3.xlsx expense sheet",
        "~/docs/q3.xlsx --remove",
    ),
)
def chat_note(request: Request, args: Arguments) -> list[str]:
    flags = list(args.options)
    if not flags:
        if len(args.operands) < 2:
            raise UsageError("too_few")
        return note(request, args)
    if flags[1:] or args.operands[1:]:
        raise UsageError("conflict", option=f"--{flags[0]}")
    reply = replies.undo_note if args.has("undo") else replies.remove_note
    return reply(request, args.operands[0])


@TABLE.add(
    "status",
    Only(CHAT, "[--all]"),
    title="查看状态 / Show the status",
    zh=("显示设置和统计；有问题时给出解决办法。", ""),
    en=("Shows settings and counts, and anything wrong with its remedy.", ""),
)
def status(request: Request, args: Arguments) -> list[str]:
    return replies.status(request, request.viewer_for(args))


@TABLE.add(
    "explain",
    "[command] [--tool NAME] [--cwd DIR] [--json]",
    operands=(0, 1),
    only=SCRIPT,
    prints_data=True,
    may_create=True,
    zh=("说明一次调用里的路径为什么会或不会被收录。", '"cat ~/app/main.py"'),
    en=("Tells why the paths in a call would or would not be indexed.", '"cat ~/app/main.py"'),
)
def explain(request: Request, args: Arguments) -> list[str]:
    from .script.explain import explain

    return explain(request, args, sys.stdin)


@TABLE.add(
    "export",
    "<file> [prefix] [--force]",
    operands=(1, 2),
    title="导出为 JSON Lines / Export rows as JSON Lines",
    zh=("导出为 JSON Lines；只写文件名则存入 exports/。", "all.jsonl", "app.jsonl ~/app --force"),
    en=(
        "Exports as JSON Lines; a bare name goes to exports/.",
        "all.jsonl",
        "app.jsonl ~/app --force",
    ),
)
def export(request: Request, args: Arguments) -> list[str]:
    from ..operations.pathexport import export

    if not (request.takes_options or request.viewer.sees_all):
        raise CompassError("only_in_private")
    prefix = request.path(args.operand(1))
    file, count = export(request.compass, args.operands[0], prefix, args.has("force"))
    lines: list[str] = [request.voice.say("exported", count=count, file=file)]
    if request.voice.detailed or request.compass.bans.count():
        lines.append(request.voice.say("export_has_no_bans"))
    return lines


@TABLE.add(
    "import",
    "<file> [--map OLD=NEW] [--encoding NAME]",
    Only(CHAT, "| --history"),
    operands=(0, 1),
    may_create=True,
    title="从文件或历史对话导入 / Import a file or past chats",
    zh=(
        "导入之前导出的记录，或每行一个路径的清单。",
        "all.jsonl --map /home/old=/home/new",
        "list.txt --encoding gbk",
        "--history",
    ),
    en=(
        "Imports an export, or a list of one path a line.",
        "all.jsonl --map /home/old=/home/new",
        "list.txt --encoding gbk",
        "--history",
    ),
)
def import_(request: Request, args: Arguments) -> list[str]:
    if args.has("history"):
        if args.operands or args.has("map") or args.has("encoding"):
            raise UsageError("conflict", option="--history")
        return replies.import_history(request)
    name = args.operand(0) or request.attachment
    if name is None:
        raise UsageError("too_few")
    mappings = arguments.mappings(args.options.get("map", []))
    return replies.import_file(request, name, mappings, args.value("encoding"))


@TABLE.add(
    "sweep",
    title="立即巡检 / Check every path now",
    zh=("立即检查每条路径是否还在；只改标记，不删记录。", ""),
    en=("Checks now that each path is still there. It flips flags and deletes nothing.", ""),
)
def sweep(request: Request, args: Arguments) -> list[str]:
    return replies.sweep(request)


@TABLE.add(
    "check",
    "[--repair]",
    only=SCRIPT,
    zh=("检查数据库和搜索索引；--repair 会修复。", "--repair"),
    en=("Verifies the database and its search index; --repair mends them.", "--repair"),
)
def check(request: Request, args: Arguments) -> list[str]:
    from ..operations.maintenance.recovery import check

    compass = request.compass
    return [request.voice.say(check(compass.store, compass.log, args.has("repair")))]


@TABLE.add(
    "clean",
    "<prefix> [--dead] [--yes]",
    operands=(0, 1),
    only=CHAT,
    title="清理记录，可撤销 / Remove rows, with undo",
    zh=(
        "清理记录，不动文件。先预览，加 --yes 才执行，可以撤销。",
        "~/old",
        "~/old --yes",
        "--dead --yes",
    ),
    en=(
        "Removes rows, never files. It previews until you add --yes, and can be undone.",
        "~/old",
        "~/old --yes",
        "--dead --yes",
    ),
)
def clean(request: Request, args: Arguments) -> list[str]:
    from ..operations import pathclean

    if not (args.operands or args.has("dead")):
        raise UsageError("too_few")
    prefix = pathclean.prefix_of(request.compass, args.operands[0]) if args.operands else None
    reply = replies.clean if args.has("yes") else replies.clean_preview
    return reply(request, prefix, args.has("dead"))


@TABLE.add(
    "forget",
    "<prefix> [--yes | --undo]",
    operands=(1, 1),
    only=CHAT,
    title="抹去路径并不再收录 / Erase a path and never index it again",
    zh=("抹去记录并不再收录，无法恢复。先预览，加 --yes 才执行。", "~/私人 --yes", "~/私人 --undo"),
    en=(
        "Erases rows for good and never indexes them again. It previews until you add --yes.",
        "~/private --yes",
        "~/private --undo",
    ),
)
def forget(request: Request, args: Arguments) -> list[str]:
    from ..operations import pathclean

    prefix = pathclean.prefix_of(request.compass, args.operands[0])
    if args.has("undo"):
        if args.has("yes"):
            raise UsageError("conflict", option="--undo")
        return replies.lift_ban(request, prefix)
    reply = replies.forget if args.has("yes") else replies.forget_preview
    return reply(request, prefix)
