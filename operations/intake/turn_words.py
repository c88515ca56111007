"""Which of a person's words belong to which of their calls and files.

The words are held in memory, and only for as long as a next message could lean on them.
"""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...capture import Call
from ...readers import tool_table
from ...search.said.messages import Sort, Speech
from ...support import limits
from ...support.records import MENTIONED, RECEIVED

_MOST_PEOPLE, _MOST_FILES = 1_000, 100


class Message(NamedTuple):
    """What a person has said to the agent. The files that came with it follow as calls."""

    chat: str
    person: str
    text: str
    at: float
    has_files: bool = False
    interrupts: bool = False  # it came while the agent was at work for them


@dataclass(slots=True)
class _Turn:
    said: str = ""  # what counts for its tool calls
    heard_at: float = 0
    active_at: float = 0
    caption: str = ""  # what counts for the files that are sent
    caption_as: str = RECEIVED  # how surely, for those that come with it
    lends_as: str = MENTIONED  # and for those that come right after it
    is_bare: bool = False  # its message was only files
    has_files: bool = False  # some call of it has used one
    unexplained: list[Call] = field(default_factory=list)  # the files that came without words
    last_files: list[Call] = field(default_factory=list)  # those that a correction may be about


class TurnWords:
    """Follows each person's messages. Give it messages and calls in the order that they came."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, str], _Turn] = {}

    def __len__(self) -> int:
        return len(self._turns)

    def hear(self, message: Message) -> list[Call]:
        """Begin a turn. Returns the calls that give its words to the files sent just before it."""
        key, speech = (message.chat, message.person), Speech(message.text, message.at)
        last = self._turns.pop(key, None) or _Turn()
        is_near = message.at - last.heard_at <= 60 * limits.NEIGHBOUR_MINUTES
        before = last if is_near else _Turn()
        # A lone word after the agent's question may be a password.
        text, is_lone = message.text, re.fullmatch(r"\s*[!-~]+\s*", message.text)
        if is_lone and not (message.has_files or before.unexplained):
            text = ""
        turn = self._turns[key] = _Turn(text, message.at, message.at, text)
        if len(self._turns) > _MOST_PEOPLE:
            del self._turns[next(iter(self._turns))]
        described = []
        if speech.sort is Sort.WORDLESS and (message.has_files or not speech.corrects):
            turn.is_bare = message.has_files
            turn.said = turn.caption = _joined(before.caption, text)
            turn.caption_as = turn.lends_as = before.lends_as
            turn.unexplained, turn.last_files = before.unexplained, before.last_files
        elif not message.has_files:
            described = _lend(turn, before, speech)
        if _leans_on(last, message, speech.sort):
            turn.said = _joined(last.said, text)
        return described

    def stamp(self, call: Call, has_files: bool) -> None:
        """Give a call the words of its turn. Call it while the call still has its arguments."""
        if (turn := self._turns.get((call.owner, call.person))) is None:
            return
        call.said, turn.active_at = turn.said, call.at
        turn.has_files |= has_files
        if call.tool is tool_table.RECEIVING:
            call.said, call.said_as = turn.caption, turn.caption_as
            turn.last_files = [*turn.last_files, replace(call)][-_MOST_FILES:]
            if turn.is_bare:
                turn.unexplained = [*turn.unexplained, replace(call)][-_MOST_FILES:]

    def note_files(self, call: Call) -> None:
        if turn := self._turns.get((call.owner, call.person)):
            turn.has_files = True

    def drop_old(self, now: float) -> None:
        oldest = now - 60 * limits.OPEN_CALL_MINUTES
        self._turns = {key: turn for key, turn in self._turns.items() if turn.active_at >= oldest}

    def clear(self) -> None:
        self._turns = {}


def _joined(earlier: str, text: str) -> str:
    return f"{earlier}\n{text}".strip()[: limits.SAID_CHARS]


def _lend(turn: _Turn, before: _Turn, speech: Speech) -> list[Call]:
    """Lend a sentence to the files before it, and say how it goes to those after it.

    Only 这是发票 surely tells of them, and between two files only of the one with no such sentence.
    """
    if speech.sort is Sort.ASKING:  # 房租收据发我 does not make the photo beside it one
        turn.caption = ""
        return []
    files = before.last_files if speech.corrects else before.unexplained
    presents = speech.sort is Sort.PRESENTING
    is_theirs = (
        presents and bool(files) and not any(it.said and it.said_as == RECEIVED for it in files)
    )
    turn.lends_as = RECEIVED if presents and not is_theirs else MENTIONED
    turn.has_files, turn.last_files = bool(files), files
    said_as, at = RECEIVED if is_theirs else MENTIONED, turn.heard_at
    tool = tool_table.DESCRIBING
    return [replace(call, tool=tool, at=at, said=turn.said, said_as=said_as) for call in files]


def _leans_on(last: _Turn, message: Message, sort: Sort) -> bool:
    """Whether the agent's work goes on from the message before, as after 好的，就这样."""
    if message.interrupts:
        return True
    # A brief message after a turn that came to no file answers the agent's question.
    is_slight = sort is Sort.WORDLESS or (sort is Sort.BRIEF and not last.has_files)
    is_recent = message.at - last.active_at <= 60 * limits.TURN_MINUTES
    return is_slight and is_recent and not message.has_files
