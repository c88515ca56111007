"""What a file's name says of its version, and whether one file is a later version of another."""

import re

from .. import paths
from ..file_types import kind_of, original_of
from .case_folding import fold

# Patterns for a folded name.
EARLY_VERSION = r"草稿|初稿|初版|旧版?|原版|原稿|(?<![a-z])(?:draft|old|orig|original|bak)(?![a-z])"
LATE_VERSION = (
    r"最终版?|终稿|终版|定稿|最新版?|新版|修[改订][版稿]?|(?<![a-z])(?:final|new|revised)(?![a-z])"
)
FINAL_VERSION = r"(?:最终版?|终稿|终版|定稿|(?<![a-z])final)(?=[\W_\d]*$)"
# Numbers that count versions or tell a date. That of 客户007 does neither.
VERSION_NUMBER = (
    r"(?<![a-z])(?:v|ver|version|rev|r|draft)\.?\d+(?:\.\d+)*|\d+(?:\.\d+)+|\(\d+\)"
    r"|(?<!\d)(?:19|20)\d\d(?:[-_.年月]?\d\d?)*"
    r"|第?(?:\d+|[一二三四五六七八九十]+)[版稿月期周]"
)

# What marks a later version at the end of a name. A date does not: it makes another report.
_NUMBERED = r"(?<![a-z])(?:v|ver|rev)\.?\d+(?:\.\d+)*|第?[\d一二三四五六七八九十][版稿]"
_MARKS = rf"(?:[\W_]{{0,3}}(?:{LATE_VERSION}|{_NUMBERED})){{1,4}}$"
# What programs call a file when they have nothing to say about it.
_NO_WORDS = (
    r"^media_[a-z]+_\d+_[0-9a-f]+$|"  # as AstrBot saves a picture or a video
    r"[0-9a-f]{8,}|(?<![a-z])(?:out(?:put)?|result|merged?|combined|converted|compressed|resized"
    r"|cropped|rotated|edited|processed|fixed|final|new|te?mp|untitled|file|doc(?:ument)?|data"
    r"|export|download|scan|page|im(?:age|g)|photo|pic(?:ture)?|screenshot|chart|plot|figure|dsc"
    r"|vid(?:eo)?|audio|media|mmexport|wx|camera|v|copy)s?(?![a-z])"
    r"|微信图片|扫描全能王|扫描件?|截[图屏]|未命名|新建|文[件档]|图片|工作[簿表]|输出|结果|副本"
)


def says_nothing(name: str) -> bool:
    """Whether it is a name like merged.pdf, IMG_8903.JPG or a91f03c2.jpg."""
    return not re.search(r"[^\W\d_]", re.sub(_NO_WORDS, "", _stem(name)))


def family(name: str) -> str:
    """The folded name without its extension and its marks: menu for Menu_v2_final.png."""
    stem = _stem(name)
    return re.sub(_MARKS, "", original_of(stem) or stem) or stem


def start(name: str) -> str:
    """How the names of all the file's versions begin, as it is spelled."""
    first = re.match(r"[^\W_]*", name[: len(family(name))])
    return first[0] if first and first[0] else name


def is_revision(old: str, new: str) -> bool:
    """Whether ``new`` is named as ``old`` revised, like menu_v2.png, or as converted."""
    if family(old) != family(new):
        return False
    if paths.extension(old) == paths.extension(new):
        return family(new) != _stem(new)
    return not says_nothing(new) and kind_of(old) != "script"


def is_variant(old: str, new: str) -> bool:
    """Whether ``new`` is ``old`` with one more word, like poster_red.png."""
    has_one_more = re.fullmatch(rf"{re.escape(family(old))}[-_ (][^\W\d_]+\)?", family(new))
    return has_one_more is not None and paths.extension(old) == paths.extension(new)


def is_made_from(old: str, new: str) -> bool:
    """Whether ``new``, written in a turn that used ``old``, is that file again and no other."""
    if kind_of(old) != kind_of(new) or not kind_of(new):
        return is_revision(old, new)
    return says_nothing(new) or (family(old) in _stem(new) and not says_nothing(old))


def _stem(name: str) -> str:
    folded = fold(name)
    return folded.rpartition(".")[0] or folded
