"""What a request says beside which file it is: how many, in what form, and whether it asks."""

import re
from typing import NamedTuple

from ...search import step3_parse
from ...search.step2_tokenise import ACTION, FILLER, LIGHT, NEGATION, TIME, Word
from ...search.step3_parse import ParsedRequest
from ...support.language import hanzi, numerals, terms

# 草原图片 is a picture of grassland, and "the original contract" an earlier version.
_ORIGINAL = re.compile(
    r"(?<![草平高太中还還复復病抗雪荒冰])原[图圖](?![片纸紙像])"
    r"|\buncompressed\b|(?<=\s)(?<!the\s)original$",
    re.IGNORECASE,
)
_IN_WORDS = "two three four five six seven eight nine ten".split()
# 第三张 is one file, and 三个月 and 两个人 count something else.
_HOW_MANY = re.compile(
    r"前?(?<![第\d十百.])(?P<count>[1-9]\d|[2-9]|十[一二三四五六七八九]?|[两兩二三四五六七八九几幾])"
    r"(?:[张張份]|[个個](?![人月班小季星]))|[那这這]些|所有(?![权權者人])的?|全部的?"
    rf"|\ball(?:\sof)?\b|\bboth\b|\bthose\b"
    rf"|\b(?P<word>{'|'.join(_IN_WORDS)})(?=\s(?:[a-z]+\s)?(?:photo|pic|image|file|scan)[a-z]*s\b)",
    re.IGNORECASE,
)

# A whole sentence that asks for a file and for nothing else.
_TO_ME, _SOFTLY = "(?:[发传]给?我|给我[发传])", "(?:一?[下份遍次])?"
_SENTENCES = (
    rf"(?:请|麻烦你?|帮我)?把?(?P<file>.+?)再?{_TO_ME}{_SOFTLY}(?:[吧呗哈啊呀]|,?谢谢)*",
    rf"(?:请|麻烦你?)?再?{_TO_ME}{_SOFTLY}(?P<file>[^的过].+?)(?:[吧呗哈啊呀]|,?谢谢)*",
    r"(?:please )?(?:send me|resend(?: me)?) (?P<file>.+?)(?: again)?(?:,? please)?",
)
_SENT_IN = r"(?P<file>我[^\s,]{0,4}[发传]给?你的那[个张份].+)"
# It must point back at a file: 把天气发我 wants something new.
_POINTS_BACK = (
    r"那[个张份篇段首]|上次|上回|之前|刚才|昨|前天|上周|[我你].{0,4}[发传做画写].{0,3}的"
    r"|\.[a-z]\w{1,3}$|\b(?:that|yesterday|earlier|(?:i|you) (?:sent|made|wrote|drew))\b"
)
# Filler that only points. Other filler may want something else of the file: 的内容, "the path of".
_POINTING = r"[那这][个张份篇段首]?|[我你的个张份篇段首给]+|文件|the|that|my|from|i|you|me|file"
_SENTENCE_CHARS = 80


class Wording(NamedTuple):
    """A request without the words that are about the sending."""

    words: tuple[str, ...]
    cut: tuple[str, ...] = ()  # what was taken out
    wants_original: bool = False
    how_many: int | None = None  # 0 for several


def read(words: tuple[str, ...]) -> Wording:
    text = "\n".join(words)
    original, several = _ORIGINAL.search(text), _HOW_MANY.search(text)
    if original:
        text = text.replace(original[0], "\n图", 1)
    if several:
        text = text.replace(several[0], "\n", 1)
    cut = tuple(found[0] for found in (original, several) if found)
    rest = tuple(filter(str.strip, text.split("\n")))
    return Wording(rest, cut, bool(original), _count(several) if several else None)


def _count(found: re.Match[str]) -> int:
    if found["word"]:
        return _IN_WORDS.index(found["word"].lower()) + 2
    if found["count"] in (None, "几", "幾"):
        return 0
    return numerals.value_of(hanzi.simplified(found["count"]))


def file_asked_for(sentence: str, may_be_an_answer: bool) -> str | None:
    """The words for the file, if the sentence asks for an earlier one and for nothing more.

    我发你的那张发票 asks too, unless it ``may_be_an_answer`` to the agent's question.
    """
    if len(sentence) > _SENTENCE_CHARS:
        return None
    text = hanzi.simplified(terms.composed(sentence)).strip(" .。!~")
    for form in _SENTENCES if may_be_an_answer else (*_SENTENCES, _SENT_IN):
        found = re.fullmatch(form, text, re.IGNORECASE)
        if found and re.search(_POINTS_BACK, found["file"], re.IGNORECASE):
            return found["file"].strip(" ,")
    return None


def only_describes(words: str, now: float) -> bool:
    """Whether the words set no task, as those of 把那张图改一下发我 do."""
    request = step3_parse.parse([words], now, None)
    *before, last = request.words or [Word(0, 0)]
    tells_of_it = before and (before[-1].sort == ACTION or words.lower().count(" from "))
    if last.sort == TIME and not tells_of_it:  # 把那个表晚上发我 says when to send it
        return False
    return all(_describes(word, request) for word in request.words)


def _describes(word: Word, request: ParsedRequest) -> bool:
    if word.sort == FILLER:
        return bool(re.fullmatch(_POINTING, request.text[word.start : word.end].lower()))
    if word.sort in (ACTION, LIGHT) and not request.text.isascii():
        return "的" in request.text[word.start : word.end + 2]  # 你改的, unlike 改成
    return word.sort != NEGATION
