"""What sort of thing a message says, which decides whose neighbours its words are lent to."""

import re
from enum import Enum

from ..vocabulary import everyday_words
from ..vocabulary.glossary import Glossary
from . import tokens

_FEW_WORDS = 2


class Sort(Enum):
    WORDLESS = "wordless"  # nothing in it could tell what a file is: 好的，就这样
    BRIEF = "brief"  # a word or two and no task, as in an answer: 中式的
    ASKING = "asking"  # it wants a file: 房租收据发我
    TELLING = "telling"


def sort_of(said: str, at: float) -> Sort:
    text, _, words = tokens.read(said, at)
    starts = {it.start for it in tokens.of_words(text, words, Glossary()) if it.is_telling}
    telling = sum(not starts.isdisjoint(range(word.start, word.end)) for word in words)
    if not telling:
        return Sort.WORDLESS
    if re.search(everyday_words.ASKS_FOR, text.lower()):
        return Sort.ASKING
    is_task = re.search(f"{everyday_words.PRESENTS}|{everyday_words.SETS_A_TASK}", text.lower())
    return Sort.BRIEF if telling <= _FEW_WORDS and not is_task else Sort.TELLING
