"""What a question to the journal asks for: a time, what was done, and perhaps to which file."""

import itertools
import re
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from typing import NamedTuple

from ..search import step3_parse
from ..search.step2_tokenise import ACTION, EARLIER, FILLER, KIND, TIME, Word
from ..search.vocabulary import everyday_words, time_phrases
from ..search.vocabulary.periods import Period
from ..support.language import hanzi
from ..support.records import MOVED, READ, RECEIVED, REMOVED, SENDS, SENT, WRITTEN

# What a word asks for. In a search, 做 would be a write and 删 part of a name.
_DOINGS = {
    "改 改过 改动 修改 变 变过 变化 变动 变更 更新 change changed changes modified updated": (
        WRITTEN,
        MOVED,
        REMOVED,
    ),
    "写 写入 write edit create": (WRITTEN,),
    "读 读过 读取 看了 看过 打开了 打开过 read opened viewed": (READ,),
    "新 新的 新增 new": (WRITTEN, RECEIVED),
    "收 收到 接收 receive": (RECEIVED,),
    "发出": SENDS,
    "发了 发过 发送 传了 send sent": (*SENDS, RECEIVED),  # whoever sent it
    "移 移动 挪 改名 重命名 move moved rename renamed": (MOVED,),
    "删 删除 删掉 移除 delete deleted remove removed": (REMOVED,),
    "做 干 弄 搞 动 动过 碰 发生 处理 操作 记录 历史 动态 活动 事 事情 所有 全部 到底 一共 机器人"
    " agent bot happen happened done touch touched work history activity anything everything": (),
}
_ASKS = {word: actions for words, actions in _DOINGS.items() for word in words.split()}
# A path or a file's name, which may well have a date or a verb in it.
_NAME = re.compile(r"(?<!\S)\S*[/\\]\S*|(?<![!-~])[!-~]*\.[A-Za-z0-9]+")
_DATE = re.compile(r"[\d一二三四五六七八九十] ?(?:[年号日]|月份?)$")
_PUNCTUATION = " ,;:!?。、'"


class Question(NamedTuple):
    period: Period = Period()
    actions: frozenset[str] = frozenset()  # none is any
    name: str = ""
    kinds: frozenset[str] = frozenset()  # as everyday_words.KINDS has them; none is any
    text: str = ""  # all of it, which may be a name too


class _Part(NamedTuple):
    start: int
    end: int
    is_of_name: bool = False
    actions: tuple[str, ...] = ()
    period: Period | None = None
    kinds: str = ""


def read(typed: str, now: float, zone: tzinfo | None) -> Question:
    """Parse a question. The name is what is left when everyday words are taken off both ends."""
    request = step3_parse.parse([typed], now, zone)
    text = hanzi.simplified(request.text)
    times = {time.start: time.exact for time in time_phrases.mentions(text, now, zone)}
    parts = list(_parts(text, request.words, times))
    before = list(itertools.takewhile(lambda part: not part.is_of_name, parts))
    name = parts[len(before) :]
    after = list(itertools.takewhile(lambda part: not part.is_of_name, reversed(name)))[::-1]
    name = name[: len(name) - len(after)]
    if name and before and before[-1].end == name[0].start and _may_start(before[-1], text):
        name.insert(0, before.pop())
    if name and after and after[0].start == name[-1].end and _may_end(after[0], text):
        name.append(after.pop(0))
    asked = Question(
        next((part.period for part in (*before, *after) if part.period), Period()),
        frozenset(action for part in (*before, *after) for action in part.actions),
        text=typed,
    )
    if all(part.kinds for part in name):
        return asked._replace(kinds=frozenset(" ".join(part.kinds for part in name).split()))
    start, end = before[-1].end if before else 0, after[0].start if after else len(text)
    return asked._replace(name=request.text[start:end].strip(_PUNCTUATION))


def _may_start(part: _Part, text: str) -> bool:
    """Whether a word right before a name is part of it, as in 3月报表 and 修改意见."""
    return bool(part.actions or _DATE.search(text, part.start, part.end))


def _may_end(part: _Part, text: str) -> bool:
    """Whether a word right after a name is part of it, as in 报销单11月 but not 配置改过吗."""
    is_character = part.end - part.start == 1 and text[part.start] not in _ASKS
    return bool((part.actions and is_character) or _DATE.search(text, part.start, part.end))


def _parts(text: str, words: Iterable[Word], times: dict[int, Period]) -> Iterator[_Part]:
    """Tag each word. One of ``_DOINGS`` counts only where it cuts no other, as 改 would 改革."""
    names = [range(*found.span()) for found in _NAME.finditer(text)]
    left = list(words)
    while left:
        first, taken = left[0], 1
        part = _Part(first.start, first.end)
        spans = [(n, text[first.start : word.end].lower()) for n, word in enumerate(left[:3], 1)]
        doing = next(((n, word) for n, word in reversed(spans) if word in _ASKS), None)
        if any(first.start in name for name in names):
            part = part._replace(is_of_name=True)
        elif doing:
            taken = doing[0]
            part = part._replace(end=left[taken - 1].end, actions=_ASKS[doing[1]])
        elif first.sort == ACTION:
            part = part._replace(actions=SENDS if first.meaning == SENT else (first.meaning,))
        elif first.sort == TIME:
            part = part._replace(period=times[first.start])
        elif first.sort == KIND:
            part = part._replace(is_of_name=True, kinds=first.meaning)
        elif first.sort != EARLIER:
            part = part._replace(is_of_name=not _is_filler(spans[0][1], first))
        yield part
        del left[:taken]


def _is_filler(typed: str, word: Word) -> bool:
    """Whether a word is filler, or two such that the glossary knows as one, like "did I"."""
    is_phrase = " " in typed and set(typed.split()) <= set(everyday_words.FILLER.split())
    return word.sort == FILLER or is_phrase
