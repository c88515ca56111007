"""The table of commands: each one's syntax, permission, help and handler, for chat and script."""

import importlib
from collections.abc import Sequence
from typing import NamedTuple

from ..support.errors import CompassError
from ..support.file_types import KINDS, ROLES
from ..support.records import Sight, Viewer
from .arguments import Arguments, Syntax
from .request import Request
from .text.formatting import Voice

FILTERS = "[--role ROLE] [--under DIR] [--here] [--since 3d] [--kind KIND] [--written]"


class Command(NamedTuple):
    """A command as one front end offers it."""

    handler: str  # "module:function" in this package; it takes a Request and the Arguments
    syntax: Syntax
    # The help in each language: what it does, and then the arguments of each example.
    zh: Sequence[str]
    en: Sequence[str]
    title: str = ""  # its line in the console's list of commands
    alias: str = ""  # its name in Chinese
    public: bool = False  # members may use it
    prints_data: bool = False  # it may print JSON or YAML, so the script adds no prefix
    may_create: bool = False  # the script runs it even if the data folder is not there yet

    @property
    def help(self) -> dict[str, Sequence[str]]:
        return {"zh": self.zh, "en": self.en}

    def check_open_to(self, viewer: Viewer) -> None:
        if viewer.sight is Sight.MEMBER and not self.public:
            raise CompassError("admins_only")

    def run(self, request: Request, args: Arguments) -> list[str]:
        """Call the handler. It is imported only now, so that the script starts quickly."""
        module, _, function = self.handler.partition(":")
        handler = getattr(importlib.import_module(f".{module}", __package__), function)
        return list(handler(request, args))

    def usage(self, called: str, voice: Voice) -> str:
        return f"{called} {voice.usage(self.syntax.usage)}".rstrip()

    def help_lines(self, called: str, voice: Voice) -> list[str]:
        """The reply to ``--help``, with those examples that this front end has the options for."""
        summary, *examples = self.help[voice.language]
        usage = voice.say("help_usage", usage=self.usage(called, voice))
        summary = summary.format(roles=voice.values(ROLES), kinds=voice.values(KINDS))
        lines = [summary, usage, voice.say("help_examples")]
        for example in examples:
            options = (word[2:] for word in example.split() if word.startswith("--"))
            if all(map(self.syntax.has, options)):
                lines.append(voice.literal(f"{called} {example}".strip()))
        return lines


# The slash commands.
COMMANDS = {
    "pathsearch": Command(
        "replies.pathsearch:run",
        Syntax(f"[words] {FILTERS} [--all]", most=None),
        public=True,
        alias="找文件",
        title="搜索用过的路径 / Search the paths used before",
        zh=(
            "用平常的话找文件；不带词则列出最近用过的。"
            "类别（--role）：{roles}。类型（--kind）：{kinds}。",
            "上次那个报销表",
            "*.yaml --under ~/app",
            "--kind 图片 --written --since 昨天",
        ),
        en=(
            "Finds a file from everyday words; with none, lists recent files. Roles: {roles}."
            " Kinds: {kinds}.",
            "the expense sheet",
            "*.yaml --under ~/app",
            "--kind image --written --since yesterday",
        ),
    ),
    "pathget": Command(
        "chat.pathget:run",
        Syntax(f"<words or numbers> [--original] {FILTERS} [--all]", most=None),
        alias="发文件",
        title="把文件发到这个会话 / Send a file to this chat",
        zh=(
            "把文件发到这个会话，不经过模型。拿不准是哪个就列出几个，直接回复序号即可；"
            "多个写 1 3、1-3 或 全部。图片要不压缩的，就加上“原图”。",
            "上次那个利润表",
            "我发你的那张发票 原图",
            "昨天的三张图",
            "--kind 图片 --since 昨天",
        ),
        en=(
            "Sends the file to this chat, without the model. If it is not sure which, it lists a"
            " few, and you answer with a number, or with 1 3, 1-3 or all. --original sends a"
            " picture uncompressed.",
            "the profit sheet",
            "the invoice I sent you --original",
            "--kind image --since yesterday",
        ),
    ),
    "pathmap": Command(
        "chat.pathmap:run",
        Syntax("[dir] [--days N] [--all]", most=None),
        public=True,
        title="查看置顶路径和常用目录 / Show the pins and the busiest folders",
        zh=("列出置顶的路径和用得最多的目录。在聊天里，目录只写名字也行。", "~/app", "--days 7"),
        en=(
            "Lists the pins and the busiest folders. In chat, a folder's name will do.",
            "~/app",
            "--days 7",
        ),
    ),
    "pathlog": Command(
        "chat.pathlog:run",
        Syntax("[when or name] [--under DIR] [--written] [--page N] [--all]", most=None),
        public=True,
        title="按天查看读写过的文件 / Show what was read and written, by day",
        zh=(
            "按天列出读取、写入、收到、发出、移动和删除的文件；给出名字则只看那个文件或目录。",
            "今天改了什么",
            "server.properties",
            "3d --written --under ~/app",
        ),
        en=(
            "Lists by day what was read, written, received, sent, moved and removed. With a name,"
            " it gives that file's or folder's history.",
            "what changed today",
            "server.properties",
            "3d --written --under ~/app",
        ),
    ),
    "pathnote": Command(
        "replies.pathnote:run_in_chat",
        Syntax("<path or number> <text | --remove | --undo>", least=1, most=2, free_text=True),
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
    ),
    "pathstatus": Command(
        "replies.pathstatus:run",
        Syntax("[--all]"),
        title="查看状态 / Show the status",
        zh=("显示设置和统计；有问题时给出解决办法。", ""),
        en=("Shows settings and counts, and anything wrong with its remedy.", ""),
    ),
    "pathexport": Command(
        "replies.pathexport:run",
        Syntax("<file> [prefix] [--force]", least=1, most=2),
        title="导出为 JSON Lines / Export rows as JSON Lines",
        zh=(
            "导出为 JSON Lines；只写文件名则存入 exports/。",
            "all.jsonl",
            "app.jsonl ~/app --force",
        ),
        en=(
            "Exports as JSON Lines; a bare name goes to exports/.",
            "all.jsonl",
            "app.jsonl ~/app --force",
        ),
    ),
    "pathimport": Command(
        "replies.pathimport:run",
        Syntax("<file> [--map OLD=NEW] [--encoding NAME] | --history", most=1),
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
    ),
    "pathsweep": Command(
        "replies.pathsweep:run",
        Syntax(""),
        title="立即巡检 / Check every path now",
        zh=("立即检查每条路径是否还在；只改标记，不删记录。", ""),
        en=("Checks now that each path is still there. It flips flags and deletes nothing.", ""),
    ),
    "pathclean": Command(
        "replies.pathclean:run",
        Syntax("<prefix> [--dead] [--yes]", most=1),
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
    ),
    "pathforget": Command(
        "replies.pathforget:run",
        Syntax("<prefix> [--yes | --undo]", least=1, most=1),
        title="抹去路径并不再收录 / Erase a path and never index it again",
        zh=(
            "抹去记录并不再收录，无法恢复。先预览，加 --yes 才执行。",
            "~/私人 --yes",
            "~/私人 --undo",
        ),
        en=(
            "Erases rows for good and never indexes them again. It previews until you add --yes.",
            "~/private --yes",
            "~/private --undo",
        ),
    ),
}

# The script's commands, in the order of its --help.
SUBCOMMANDS = {
    "search": COMMANDS["pathsearch"]._replace(
        handler="replies.pathsearch:run_in_script",
        syntax=Syntax(f"[words] [--limit N] [--json] [--brief] {FILTERS} [--all]", most=None),
        prints_data=True,
    ),
    "find": Command(
        "replies.search_for_model:run",
        Syntax(f"[words] [+ likely words] {FILTERS}", most=None),
        public=True,
        zh=(
            "给模型用的搜索：确定时只给一条，否则最多猜五条。+ 之后是文件名里可能有的词。",
            '"上次那个利润表" + "profit income"',
        ),
        en=(
            "Searches for a model: one row if it is sure, or else up to five guesses. After the +"
            " come words that the name may have.",
            '"the expense sheet" + "报销 费用"',
        ),
    ),
    "map": COMMANDS["pathmap"]._replace(
        handler="replies.map_for_model:run",
        syntax=Syntax("[dir] [--days N]", most=1),
        prints_data=True,
    ),
    "log": Command(
        "replies.log_for_model:run",
        Syntax("[when] [--under DIR] [--written] [--brief]", most=6),
        public=True,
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
    ),
    "note": COMMANDS["pathnote"]._replace(
        handler="replies.pathnote:run_in_script",
        syntax=Syntax("<path> [text]", least=1, most=2, free_text=True),
        may_create=True,
    ),
    "status": COMMANDS["pathstatus"]._replace(syntax=Syntax("")),
    "explain": Command(
        "script.explain_capture:run",
        Syntax("[command] [--tool NAME] [--cwd DIR] [--json]", most=1),
        prints_data=True,
        may_create=True,
        zh=("说明一次调用里的路径为什么会或不会被收录。", '"cat ~/app/main.py"'),
        en=("Tells why the paths in a call would or would not be indexed.", '"cat ~/app/main.py"'),
    ),
    "export": COMMANDS["pathexport"],
    "import": COMMANDS["pathimport"]._replace(
        syntax=Syntax("<file> [--map OLD=NEW] [--encoding NAME]", most=1), may_create=True
    ),
    "sweep": COMMANDS["pathsweep"],
    "check": Command(
        "replies.pathstatus:run_check",
        Syntax("[--repair]"),
        zh=("检查数据库和搜索索引；--repair 会修复。", "--repair"),
        en=("Verifies the database and its search index; --repair mends them.", "--repair"),
    ),
}
