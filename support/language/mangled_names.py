"""Names that a download or an unpacking has left unreadable, as they were meant."""

import re

_BOX = "[\u2500-\u259f]"


def readable(path: str) -> str:
    """The path with its escapes read and its names mended: %E6%8B%9B is 招."""
    if "%" in path:
        from urllib.parse import unquote

        path = unquote(path)
    return unzipped(path)


def unzipped(path: str) -> str:
    """Undo Python's reading of a zip file's names as cp437: ╘▒╣ñ is 员工.

    Chinese Windows writes those names in GBK and macOS in UTF-8, and neither says so.
    """
    # In cp437, their first bytes are box-drawing signs or these Greek letters.
    if path.isascii() or not re.search(f"{_BOX}|[ΣσµτΦΘ]", path):
        return path
    return re.sub(r"[^/\\]+", lambda name: _recoded(name[0]), path)


def _recoded(name: str) -> str:
    written = name.encode("cp437", "ignore")
    # 5µm and a rule of ── are valid GBK too, but are meant as they stand.
    may_be_gbk = re.search(_BOX, name) and len(set(re.findall("[^ -~]", name))) > 1
    for encoding in ("utf-8", "gbk") if may_be_gbk else ("utf-8",):
        meant = written.decode(encoding, "replace")
        if len(written) == len(name) and "\ufffd" not in meant:
            return meant
    return name
