"""What ``--help`` says of each command: what it does, and examples. Each is (Chinese, English)."""

from __future__ import annotations

from ...support.kinds import KINDS
from ...support.roles import ROLES
from ...support.settings import LANGUAGES
from ..arguments import Syntax
from .voice import Voice

_ROLES, _KINDS = " ".join(ROLES), " ".join(KINDS)

# The first line is the summary; each further one is an example's arguments.
HELP = {
    "search": (
        f"用平常的话找文件；不带词则列出最近用过的。类别（--role）：{_ROLES}。类型（--kind）：{_KINDS}。"
        "\n上次那个报销表\n*.yaml --under ~/app\n--kind image --written --since 昨天",
        f"Finds a file from everyday words; with none, lists recent files. Roles: {_ROLES}."
        f" Kinds: {_KINDS}.\nthe expense sheet\n*.yaml --under ~/app"
        "\n--kind image --written --since yesterday",
    ),
    "map": (
        "列出置顶的路径和用得最多的目录。\n~/app\n--days 7",
        "Lists the pins and the busiest folders.\n~/app\n--days 7",
    ),
    "log": (
        "按天列出读取、写入、收到、移动和删除的文件。"
        "\n昨天\n3d --written\n2026-03-09 --under ~/app",
        "Lists by day what was read, written, received, moved and removed."
        "\nyesterday\n3d --written\n2026-03-09 --under ~/app",
    ),
    "note": (
        "给路径加备注并置顶，以后凭备注也能找到。"
        "\n~/文档/q3.xlsx 三季度报销表\n~/文档/q3.xlsx --remove",
        "Notes and pins a path, so that the note finds it too."
        "\n~/docs/q3.xlsx expense sheet\n~/docs/q3.xlsx --remove",
    ),
    "sweep": (
        "立即检查每条路径是否还在；只改标记，不删记录。\n",
        "Checks now that each path is still there. It flips flags and deletes nothing.\n",
    ),
    "status": (
        "显示设置和统计；有问题时给出解决办法。\n",
        "Shows settings and counts, and anything wrong with its remedy.\n",
    ),
    "export": (
        "导出为 JSON Lines；只写文件名则存入 exports/。\nall.jsonl\napp.jsonl ~/app --force",
        "Exports as JSON Lines; a bare name goes to exports/.\nall.jsonl\napp.jsonl ~/app --force",
    ),
    "import": (
        "导入之前导出的记录，或每行一个路径的清单。"
        "\nall.jsonl --map /home/old=/home/new\nlist.txt --encoding gbk\n--history",
        "Imports an export, or a list of one path a line."
        "\nall.jsonl --map /home/old=/home/new\nlist.txt --encoding gbk\n--history",
    ),
    "clean": (
        "清理记录，不动文件。先预览，加 --yes 才执行，可以撤销。\n~/old\n~/old --yes\n--dead --yes",
        "Removes rows, never files. It previews until you add --yes, and can be undone."
        "\n~/old\n~/old --yes\n--dead --yes",
    ),
    "forget": (
        "抹去记录并不再收录，无法恢复。先预览，加 --yes 才执行。\n~/私人 --yes\n~/私人 --undo",
        "Erases rows for good and never indexes them again. It previews until you add --yes."
        "\n~/private --yes\n~/private --undo",
    ),
    "explain": (
        '说明一次调用里的路径为什么会或不会被收录。\n"cat ~/app/main.py"',
        'Tells why the paths in a call would or would not be indexed.\n"cat ~/app/main.py"',
    ),
    "check": (
        "检查数据库和搜索索引；--repair 会修复。\n--repair",
        "Verifies the database and its search index; --repair mends them.\n--repair",
    ),
}


def help_for(topic: str, command: str, syntax: Syntax, voice: Voice) -> list[str]:
    """Chat and script share a topic, and each shows the examples that it has the options for."""
    summary, *examples = HELP[topic][LANGUAGES.index(voice.language)].split("\n")

    def can_run(example: str) -> bool:
        options = (word[2:] for word in example.split() if word.startswith("--"))
        return all(syntax.takes_value(option) is not None for option in options)

    return [
        summary,
        voice.say("help_usage", usage=f"{command} {syntax.usage}".strip()),
        voice.say("help_examples"),
        *(voice.literal(f"{command} {example}".strip()) for example in filter(can_run, examples)),
    ]
