"""Reading a person's message: what sort it is, and which tokens of it are kept."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import cached_property

from ...store.said import CutWords
from ...support import limits
from ...support.language import hanzi, terms
from ..step2_tokenise import TIME, Word, tokenise
from ..vocabulary import everyday_words, time_phrases, turn_phrases
from ..vocabulary.glossary import Glossary
from ..vocabulary.word_keys import pieces_of
from . import secrets, tokens

# Tokens that mark a message: it tells nothing for certain; it orders a file and presents none;
# it takes something back.
MARK = "0m"
IN_DOUBT, ORDERS, CORRECTS = f"{MARK}doubt", f"{MARK}orders", f"{MARK}corrects"
# A space parts two clauses of Chinese, but not two words of English.
_CLAUSE = r"(?:[^\s,;!?。.]|\.(?=\S)|(?<=[!-~]) | (?=[!-~]))+\??"
# What a platform puts into the text for a picture, a file or a mention.
_PLACEHOLDER = (
    r"(?i)\[(?:图片|文件|视频|语音|(?:动画)?表情|image|file|video|at:|msg_id:)[^\[\]\n]{0,32}\]"
    r"|(?<![!-~])@[^\s@(]{1,32}(?:\(\d+\)|(?=\s))"
)
_FEW_WORDS = 2


class Sort(Enum):
    WORDLESS = "wordless"  # nothing in it could tell what a file is: 好的，就这样
    BRIEF = "brief"  # a word or two and no task, as in an answer: 中式的
    ASKING = "asking"  # it wants a file: 房租收据发我
    PRESENTING = "presenting"  # 这是房租收据
    OTHER = "other"


class Speech:
    """What someone said at one time."""

    def __init__(self, said: str, at: float) -> None:
        whole = hanzi.simplified(terms.composed(said[: limits.SAID_CHARS]))
        self._names_a_secret = secrets.names_a_secret(whole)
        plain = re.sub("n['’]t\\b", " not", re.sub(_PLACEHOLDER, " ; ", whole))
        self._text = text = secrets.without_secrets(plain)
        self._times = time_phrases.mentions(text, at, None)
        phrases, glossary = [Word(it.start, it.end, TIME) for it in self._times], Glossary()
        self._words = tokenise(text, pieces_of(text), phrases, glossary)
        self._tokens = list(tokens.of_words(text, self._words, glossary))

    @cached_property
    def sort(self) -> Sort:
        starts = {token.start for token in self._tokens if token.is_telling}
        telling = sum(not starts.isdisjoint(range(word.start, word.end)) for word in self._words)
        if not telling:
            return Sort.WORDLESS
        if self._has(turn_phrases.PRESENTS):
            return Sort.PRESENTING
        if self._has(turn_phrases.ASKS_FOR) and not self._has(turn_phrases.ORDERS_ONE):
            return Sort.ASKING
        is_brief = telling <= _FEW_WORDS and not self._has(turn_phrases.SETS_A_TASK)
        return Sort.BRIEF if is_brief else Sort.OTHER

    @property
    def corrects(self) -> bool:
        return self._has(turn_phrases.CORRECTS)

    def cut(self) -> CutWords:
        """The tokens to keep. Past the limit, the parts and other forms of words go first."""
        naming = self._naming()
        timed = [it for time in self._times for it in tokens.of_time(time, None)]
        others = sorted(
            self._tokens, key=lambda token: (not token.is_telling, len(token.text) == 1)
        )
        marks = list(self._marks()) if self._tokens or self.corrects else []
        every = dict.fromkeys([*marks, *naming, *timed, *(token.text for token in others)])
        kept = list(every)[: limits.SAID_WORDS]
        telling = [token for token in kept if token in naming]
        lesser = [token for token in kept if token not in naming]
        revises = self._has(turn_phrases.REVISES) and not self._has(turn_phrases.ORDERS_ONE)
        return CutWords(telling, lesser, revises, self._has(turn_phrases.SETS_A_TASK))

    def _marks(self) -> Iterator[str]:
        presenting = (it for it in self._clauses if re.search(turn_phrases.PRESENTS, it[0].lower()))
        subject = next(presenting, None) or next(iter(self._clauses), None)
        is_question = subject and re.search(turn_phrases.QUESTION, subject[0])
        is_task = self._has(turn_phrases.SETS_A_TASK)
        only_asks = self.sort is Sort.ASKING or (is_question and not is_task)
        marks = {
            IN_DOUBT: self._names_a_secret or only_asks,
            ORDERS: self.sort is not Sort.PRESENTING and self._has(turn_phrases.ORDERS_ONE),
            CORRECTS: self.corrects,
            tokens.NAMES_A_TIME: self._times,
        }
        return (mark for mark, holds in marks.items() if holds)

    def _naming(self) -> list[str]:
        """The telling tokens of every clause but those that only talk.

        Unless a clause says outright what the file is, the first with a telling word is taken to.
        """
        outright = f"{turn_phrases.PRESENTS}|{turn_phrases.ORDERS_ONE}"
        describing = (outright, turn_phrases.MAY_DESCRIBE, everyday_words.SET_ASIDE)
        naming = [tokens.DENIED] if self._has(turn_phrases.ANOTHERS) else []
        has_subject = self._has(outright)
        for clause in self._clauses:
            said, within = clause[0].lower(), range(*clause.span())
            inside = [it.text for it in self._tokens if it.is_telling and it.start in within]
            tells = any(re.search(pattern, said) for pattern in describing)
            tells |= any(token.startswith(tokens.DENIED) for token in inside)
            if tells or not has_subject or not re.search(turn_phrases.ONLY_TALKS, said):
                naming += inside
                has_subject |= bool(inside)
        return naming or [token.text for token in self._tokens if token.is_telling]

    @cached_property
    def _clauses(self) -> list[re.Match[str]]:
        return list(re.finditer(_CLAUSE, self._text))

    def _has(self, pattern: str) -> bool:
        return re.search(pattern, self._text.lower()) is not None
