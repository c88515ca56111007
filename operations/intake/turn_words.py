"""Which of a person's words belong to which of their calls and files.

The words are held in memory, and only for as long as a next message could lean on them.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...capture import Call
from ...readers import tool_table
from ...search.said.message_sorts import Sort, sort_of
from ...support import limits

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
    caption: str = ""  # and for the files that come with it, or right after it
    heard_at: float = 0
    active_at: float = 0
    is_bare: bool = False  # its message was only files
    has_files: bool = False  # some call of it has used one
    unexplained: list[Call] = field(default_factory=list)  # the files that came without words


class TurnWords:
    """Follows each person's messages. Give it messages and calls in the order that they came."""

    def __init__(self) -> None:
        self._turns: dict[tuple[str, str], _Turn] = {}

    def __len__(self) -> int:
        return len(self._turns)

    def hear(self, message: Message) -> list[Call]:
        """Begin a turn. Returns the calls that give its words to the files sent just before it."""
        key, text = (message.chat, message.person), message.text
        last, sort = self._turns.pop(key, None) or _Turn(), sort_of(text, message.at)
        turn = self._turns[key] = _Turn(text, text, message.at, message.at)
        if len(self._turns) > _MOST_PEOPLE:
            del self._turns[next(iter(self._turns))]
        is_near = message.at - last.heard_at <= 60 * limits.NEIGHBOUR_MINUTES
        waiting = last.unexplained if is_near else []
        if sort is Sort.WORDLESS:
            turn.is_bare, turn.unexplained = message.has_files, waiting
            turn.said = turn.caption = last.caption if is_near else text
        elif sort is Sort.ASKING and not message.has_files:
            turn.caption = ""  # 房租收据发我 does not make the photo beside it one
        if _leans_on(last, message, sort):
            turn.said = f"{last.said}\n{text}"[: limits.SAID_CHARS]
        if message.has_files or sort in (Sort.WORDLESS, Sort.ASKING):
            return []
        turn.has_files = bool(waiting)
        return [replace(call, tool=tool_table.DESCRIBING, said=text) for call in waiting]

    def stamp(self, call: Call, has_files: bool) -> None:
        """Give a call the words of its turn. Call it while the call still has its arguments."""
        if turn := self._turns.get((call.owner, call.person)):
            is_receipt = call.tool is tool_table.RECEIVING
            call.said = turn.caption if is_receipt else turn.said
            turn.active_at, turn.has_files = call.at, turn.has_files or has_files
            if is_receipt and turn.is_bare:
                turn.unexplained = [*turn.unexplained, replace(call)][-_MOST_FILES:]

    def note_files(self, call: Call) -> None:
        if turn := self._turns.get((call.owner, call.person)):
            turn.has_files = True

    def drop_old(self, now: float) -> None:
        oldest = now - 60 * limits.OPEN_CALL_MINUTES
        self._turns = {key: turn for key, turn in self._turns.items() if turn.active_at >= oldest}

    def clear(self) -> None:
        self._turns = {}


def _leans_on(last: _Turn, message: Message, sort: Sort) -> bool:
    """Whether the agent's work goes on from the message before, as after 好的，就这样."""
    if message.interrupts:
        return True
    # A brief message after a turn that came to no file answers the agent's question.
    is_slight = sort is Sort.WORDLESS or (sort is Sort.BRIEF and not last.has_files)
    is_recent = message.at - last.active_at <= 60 * limits.TURN_MINUTES
    return is_slight and is_recent and not message.has_files
