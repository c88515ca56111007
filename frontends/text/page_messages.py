"""The console page's own wording for the messages that speak of commands or their options."""

ON_PAGE: dict[str, tuple[str, str]] = {
    "calls_dropped": (
        "队列已满，丢弃了 {count} 次调用。可用“导入…”里的“从历史对话导入”补回。",
        'The queue was full and dropped {count} call{s}. "Fill from history" can help.',
    ),
    "restarted_empty": (
        "数据库曾损坏且没有可用的快照，已重建为空索引；可用“导入…”补回。"
        "损坏的文件在 {file}，删除后不再提示。",
        "The database was damaged and there was no usable snapshot, so the index began again;"
        ' "Import…" can refill it. The damaged file is {file}; delete it to end this notice.',
    ),
    "import_missing": (
        "其中 {count} 条在本机不存在，已标为 ✗，例如 {path}。可以在“导入…”里再导入一次："
        "名字是乱码就填“编码”（如 gbk），目录变了就填 旧目录=新目录。",
        '{count} path{s} not on this disk, kept as ✗; the first is {path}. In "Import…", fill in'
        ' "Encoding" (such as gbk) if it is garbled, or OLD=NEW if its folder has moved.',
    ),
    "import_not_utf8": (
        "第 {line} 行不是 UTF-8 文本，没有导入任何内容。请在“导入…”里填“编码”"
        "（简体中文 Windows 多为 gbk），或把文件另存为 UTF-8。",
        'Line {line} is not UTF-8, so nothing was imported. In "Import…", fill in "Encoding"'
        " (gbk on most Chinese Windows), or save the file as UTF-8.",
    ),
    "line_not_in_encoding": ("与所填的“编码”不符。", 'not in the "Encoding" that was given.'),
    "bad_map": (
        "看不懂 {value}：每行应写成 旧目录=新目录，两边都是绝对路径。",
        "{value} cannot be read: each line must be OLD=NEW, both absolute paths.",
    ),
    "cleaned": ("已清理 {count} 条记录。", "Removed {count} row{s}."),
    "forgotten": (
        "已抹去 {count} 条记录，今后不再收录。要解除，请在禁止规则那一栏输入这个路径。",
        "Erased {count} row{s}; the path will not be indexed again. To lift the ban, type the path"
        " in the box for bans.",
    ),
    "get_credential": (
        "{name} 像是密钥或凭据文件，不能查看或下载。",
        "{name} looks like a key or a credential file, and those are never shown or downloaded.",
    ),
    "get_astrbots": (
        "{name} 属于 AstrBot 或插件自己的配置和数据，不能查看或下载。",
        "{name} is among AstrBot's or a plugin's own data, which is never shown or downloaded.",
    ),
    "get_gone": ("{name} 已不存在。", "{name} is gone."),
    "get_relinked": (
        "{name} 的路径现在是指向别处的链接，不能查看或下载。",
        "The path of {name} is now a link to elsewhere, which is not followed.",
    ),
    "get_folder": ("{name} 是目录。", "{name} is a folder."),
    "get_too_large": ("{name} 超过了 {most} MB 的上限。", "{name} is over the limit of {most} MB."),
    "get_replaced": ("{name} 刚被替换，请再试一次。", "{name} has just been replaced. Try again."),
    "path_banned": ("该路径已被抹去并禁止收录。", "The path was forgotten, and so is banned."),
}
